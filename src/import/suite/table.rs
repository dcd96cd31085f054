//! Cases in rows under a header, from CSV, a workbook or a Markdown table.

use serde_json::Value;

use super::columns::Column;
use super::{Parsed, Suite, fault, fault_at, gherkin, prose};
use crate::model::Script;

/// The header is looked for among this many rows that are not empty.
pub const HEADER_ROWS: usize = 30;
/// What a column called Result holds when it is a run's and no expectation.
const OUTCOMES: [&str; 9] = ["pass", "passed", "fail", "failed", "ok", "blocked", "untested", "not run", "n/a"];

pub struct Row {
    /// `row 7`.
    pub place: String,
    pub cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

/// The header's row, and how many kinds of column it names.
pub fn find_header(rows: &[Row]) -> Option<(usize, usize)> {
    let score = |(index, row): (usize, &Row)| {
        let mut columns: Vec<u8> = row.filled().filter_map(Column::named).map(|column| column as u8).collect();
        columns.sort();
        columns.dedup();
        let has_cases =
            [Column::Title, Column::Action, Column::StepsJson].iter().any(|it| columns.contains(&(*it as u8)));
        has_cases.then_some((index, columns.len(), row.filled().count()))
    };
    let top = rows.iter().enumerate().filter(|(_, row)| row.filled().next().is_some()).take(HEADER_ROWS);
    let best = top.filter_map(score).min_by_key(|(_, kinds, cells)| std::cmp::Reverse((*kinds, (*cells).min(2))));
    best.map(|(index, kinds, _)| (index, kinds))
}

struct Header(Vec<(Column, usize, usize)>);

impl Header {
    fn of(row: &Row) -> Self {
        let ranked = |(index, name): (usize, &String)| Column::ranked(name).map(|(column, rank)| (column, rank, index));
        let mut columns: Vec<_> = row.cells.iter().enumerate().filter_map(ranked).collect();
        columns.sort_by_key(|(_, rank, _)| *rank);
        Self(columns)
    }

    /// A name or an id comes from one column. A step comes from the first that has one, as templates differ by case.
    fn cell(&self, row: &Row, column: Column) -> String {
        let is_outcome = |text: &str| column == Column::Expected && OUTCOMES.contains(&text.to_lowercase().as_str());
        let is_step_number = |text: &str| column == Column::Action && text.trim_end_matches('.').parse::<u32>().is_ok();
        let most = if matches!(column, Column::Id | Column::Title) { 1 } else { usize::MAX };
        let cells =
            self.0.iter().filter(|it| it.0 == column).take(most).filter_map(|(.., index)| row.cells.get(*index));
        let text =
            cells.map(|cell| cell.trim()).find(|text| !text.is_empty() && !is_outcome(text) && !is_step_number(text));
        let is_code = matches!(column, Column::StepsJson | Column::Gherkin);
        text.map(|text| if is_code { text.to_owned() } else { prose::plain(text) }).unwrap_or_default()
    }

    fn has(&self, column: Column) -> bool {
        self.0.iter().any(|it| it.0 == column)
    }
}

pub fn read(rows: &[Row], section: &str, suite: &mut Suite) -> Parsed {
    let Some((at, _)) = find_header(rows) else { return read_bare(rows, section, suite) };
    let header = Header::of(&rows[at]);
    let grouped = header.has(Column::Id) || header.has(Column::Title);
    let has_steps = [Column::Action, Column::Expected].into_iter().any(|column| header.has(column));
    let mut open: Option<(Script, &str)> = None;
    for row in rows[at + 1..].iter().filter(|row| row.filled().next().is_some() && !row.filled().eq(rows[at].filled()))
    {
        let (id, title) = (header.cell(row, Column::Id), header.cell(row, Column::Title));
        let same = |new: &str, old: &str| new.is_empty() || new == old;
        let continues =
            |(case, _): &(Script, &str)| grouped && has_steps && same(&id, &case.id) && same(&title, &case.text);
        if let Some((case, place)) = open.take_if(|open| !continues(open)) {
            suite.add(case, place)?;
        }
        let is_new = open.is_none();
        let section = Some(header.cell(row, Column::Section)).filter(|own| !own.is_empty()).unwrap_or(section.into());
        let (case, _) = open.get_or_insert((Script { id, text: title, section, ..Script::default() }, &row.place));
        let before = (case.steps.len(), case.steps.last().cloned(), case.preconditions.len());
        add_steps(case, &header, row)?;
        if !is_new && before == (case.steps.len(), case.steps.last().cloned(), case.preconditions.len()) {
            suite.skipped.push(format!("{} has neither a title nor a step, and is left out", row.place));
        }
    }
    open.map_or(Ok(()), |(case, place)| suite.add(case, place))
}

/// With no header, only a single column is clear.
fn read_bare(rows: &[Row], section: &str, suite: &mut Suite) -> Parsed {
    if let Some(row) = rows.iter().find(|row| row.filled().count() > 1) {
        let names =
            Vec::from_iter(row.filled().take(6).map(|name| name.chars().take(30).collect::<String>())).join(" | ");
        return Err(fault(format!(
            "no header names the cases' column ({} has: {names}). Call it Title, and others ID, Steps and Expected Result",
            row.place
        )));
    }
    let mut texts = rows.iter().filter_map(|row| Some((row.filled().next()?, &row.place)));
    texts.try_for_each(|(text, place)| {
        suite.add(Script { section: section.into(), ..prose::titled(&prose::plain(text)) }, place)
    })
}

fn add_steps(case: &mut Script, header: &Header, row: &Row) -> Parsed {
    let cell = |column| header.cell(row, column);
    for (_, text) in prose::items(&cell(Column::Precondition)) {
        if !case.preconditions.contains(&text) {
            case.preconditions.push(text);
        }
    }
    prose::append_row(case, &cell(Column::Action), &cell(Column::Data), &cell(Column::Expected));
    gherkin::append_steps(case, &cell(Column::Gherkin));
    let json = cell(Column::StepsJson);
    if !json.is_empty() {
        let damaged =
            |error| fault_at(&row.place, format!("its steps are not Xray's JSON: {error}. Export the cases again"));
        for step in serde_json::from_str::<Vec<Value>>(&json).map_err(damaged)? {
            let fields = step.get("fields").unwrap_or(&step).as_object().into_iter().flatten();
            let field = |column| {
                let text =
                    fields.clone().find(|(name, _)| Column::named(name) == Some(column)).and_then(|it| it.1.as_str());
                prose::plain(text.unwrap_or_default())
            };
            prose::append_row(case, &field(Column::Action), &field(Column::Data), &field(Column::Expected));
        }
    }
    Ok(())
}
