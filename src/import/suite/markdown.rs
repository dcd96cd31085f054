//! Markdown: bullets that are cases, headings with their steps, tables, and blocks of Gherkin.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::columns::Column;
use super::table::{self, Row};
use super::{Parsed, Suite, gherkin, line, prose};
use crate::model::Script;

enum Block {
    Heading(usize, String),
    Line(String),
    /// Its depth from 1, and whether it is numbered.
    Item(usize, bool, String),
    Table(Vec<Row>),
    Gherkin(String),
}

fn blocks(source: &str) -> Vec<(usize, Block)> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let line_ends: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
    let (mut blocks, mut lists, mut ignored): (Vec<(usize, Block)>, Vec<bool>, _) = (Vec::new(), Vec::new(), false);
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        let at = line_ends.partition_point(|end| *end < range.start) + 1;
        let last = blocks.last_mut().map(|(_, block)| block);
        let mut text: Option<&str> = None;
        match (&event, last) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                blocks.push((at, Block::Heading(*level as usize, String::new())))
            }
            (Event::Start(Tag::List(first)), _) => lists.push(first.is_some()),
            (Event::End(TagEnd::List(_)), _) => _ = lists.pop(),
            (Event::Start(Tag::Item), _) => {
                blocks.push((at, Block::Item(lists.len(), lists.last() == Some(&true), String::new())))
            }
            (Event::Start(Tag::Paragraph) | Event::SoftBreak | Event::HardBreak, _) if !lists.is_empty() => {
                text = Some("\n")
            }
            (Event::Start(Tag::Paragraph) | Event::SoftBreak | Event::HardBreak, _) => {
                blocks.push((at, Block::Line(String::new())))
            }
            (Event::Start(Tag::Table(_)), _) => blocks.push((at, Block::Table(Vec::new()))),
            (Event::Start(Tag::TableHead | Tag::TableRow), Some(Block::Table(rows))) => {
                rows.push(Row { place: line(at), cells: Vec::new() })
            }
            (Event::Start(Tag::TableCell), Some(Block::Table(rows))) => {
                rows.last_mut().into_iter().for_each(|row| row.cells.push(String::new()))
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), _)
                if ["gherkin", "feature", "cucumber"].contains(&&**name) =>
            {
                // The empty lines keep its line numbers those of the file.
                blocks.push((at, Block::Gherkin("\n".repeat(at))));
            }
            (Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_) | Tag::Image { .. }), _) => ignored = true,
            (Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_) | TagEnd::Image), _) => ignored = false,
            (Event::Text(more), _) => text = Some(more),
            (Event::InlineHtml(tag), _) if !tag.starts_with("<!--") => text = Some(tag),
            _ => {}
        }
        // Code is a value to type, so it gets the quotes that say so.
        let quoted = if let Event::Code(code) = &event { Some(format!("\"{code}\"")) } else { None };
        let open = blocks.last_mut().filter(|_| !ignored).and_then(|(_, block)| block.open_text());
        open.zip(text.or(quoted.as_deref())).into_iter().for_each(|(open, more)| open.push_str(more));
    }
    blocks
}

impl Block {
    fn open_text(&mut self) -> Option<&mut String> {
        match self {
            Self::Heading(_, text) | Self::Line(text) | Self::Item(.., text) | Self::Gherkin(text) => Some(text),
            Self::Table(rows) => rows.last_mut()?.cells.last_mut(),
        }
    }

    /// `## Steps` and `**Expected:** …` say what follows.
    fn label(&self) -> Option<(Column, &str)> {
        let (Self::Heading(_, text) | Self::Line(text)) = self else { return None };
        let label = prose::labelled(text).or(Column::named(text).map(|column| (column, "")));
        label.filter(|(column, _)| column.is_part_of_a_case())
    }
}

pub fn read(source: &str, suite: &mut Suite) -> Parsed {
    let blocks = blocks(source);
    let starts = |block: &Block| matches!(block, Block::Heading(..)) && block.label().is_none();
    let sections: Vec<&[(usize, Block)]> = blocks.chunk_by(|_, next| !starts(&next.1)).collect();
    let level = |section: &[(usize, Block)]| if let Block::Heading(level, _) = section[0].1 { level } else { 0 };
    let mut above: Vec<(usize, &str)> = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let Some(((at, Block::Heading(own, title)), body)) = section.split_first() else {
            read_list(section, "", sections.len() == 1, suite)?;
            continue;
        };
        above.retain(|(level, _)| level < own);
        let is_leaf = sections.get(index + 1).is_none_or(|next| level(next) <= *own);
        let case = Script { section: above.last().map_or("", |it| it.1).into(), ..prose::titled(title) };
        let is_document = sections.len() == 1 && *own == 1;
        if is_case(body, !case.id.is_empty(), is_leaf && !is_document) {
            suite.add(read_case(case, body)?, &line(*at))?;
        } else {
            read_list(body, title, is_document, suite)?;
        }
        above.push((*own, title));
    }
    Ok(())
}

fn has_steps(rows: &[Row]) -> bool {
    let names =
        |column| rows.first().is_some_and(|row| row.cells.iter().any(|name| Column::named(name) == Some(column)));
    names(Column::Action) && !names(Column::Title)
}

/// A heading is a case if it has an id, labelled parts, or, with no heading under it, anything but a list of cases.
fn is_case(body: &[(usize, Block)], has_id: bool, is_leaf: bool) -> bool {
    let lists_cases = |block: &Block| match block {
        Block::Table(rows) => !has_steps(rows),
        Block::Item(1, numbered, text) => !numbered && prose::labelled(text).is_none_or(|it| !it.0.is_part_of_a_case()),
        block => matches!(block, Block::Gherkin(_)),
    };
    let blocks = || body.iter().map(|(_, block)| block);
    has_id || blocks().any(|block| block.label().is_some()) || (is_leaf && !blocks().any(lists_cases))
}

fn read_case(mut case: Script, body: &[(usize, Block)]) -> Parsed<Script> {
    let has_list = body.iter().any(|(_, block)| !matches!(block, Block::Line(_)) || block.label().is_some());
    let mut labelled = None;
    for (_, block) in body {
        match (block.label(), block) {
            (Some((column, rest)), _) => {
                labelled = Some(column);
                prose::append(&mut case, column, rest);
            }
            (_, Block::Line(text)) if labelled.is_some() || !has_list => match text.split_once(": ") {
                // `Priority: high` is about the case, and no part of it.
                Some((label, _)) if !label.contains(' ') => labelled = None,
                _ => prose::append(&mut case, labelled.unwrap_or(Column::Action), text),
            },
            (_, Block::Item(.., text)) => append_item(&mut case, labelled.unwrap_or(Column::Action), text),
            (_, Block::Table(rows)) if has_steps(rows) => {
                let mut steps = Suite::default();
                table::read(rows, "", &mut steps)?;
                case.steps.extend(steps.cases.into_iter().flat_map(|row| row.steps));
            }
            (_, Block::Gherkin(text)) => gherkin::append_steps(&mut case, text),
            _ => {}
        }
    }
    Ok(case)
}

/// An item may wrap, and may have a labelled line of its own.
fn append_item(case: &mut Script, column: Column, text: &str) {
    prose::items(&format!("- {}", text.trim())).iter().for_each(|(_, text)| prose::append(case, column, text));
}

/// Each item is a case, and those under it are its steps. In a file with no structure, so is each line.
fn read_list(body: &[(usize, Block)], section: &str, is_whole: bool, suite: &mut Suite) -> Parsed {
    let only_lines = is_whole && body.iter().all(|(_, block)| matches!(block, Block::Line(_)));
    for group in body.chunk_by(|_, next| matches!(next.1, Block::Item(2.., ..))) {
        let (at, first) = &group[0];
        match first {
            Block::Line(text)
                if !only_lines && text.contains("- ") && body.iter().any(|it| matches!(it.1, Block::Item(..))) =>
            {
                suite.skipped.push(format!("{} is no item of its list, and is left out", line(*at)));
            }
            Block::Line(_) if !only_lines => {}
            Block::Item(.., text) | Block::Line(text) => {
                let mut lines = prose::items(&format!("- {}", text.trim())).into_iter().map(|(_, text)| text);
                let mut case = Script { section: section.into(), ..prose::titled(&lines.next().unwrap_or_default()) };
                lines.for_each(|text| prose::append(&mut case, Column::Action, &text));
                suite.add(read_case(case, &group[1..])?, &line(*at))?;
            }
            Block::Table(rows) if table::find_header(rows).is_some() => table::read(rows, section, suite)?,
            Block::Table(_) => {
                suite.skipped.push(format!("the table on {} has no Title or Steps column, and is left out", line(*at)))
            }
            Block::Gherkin(text) => gherkin::read(text, suite)?,
            Block::Heading(..) => {}
        }
    }
    Ok(())
}
