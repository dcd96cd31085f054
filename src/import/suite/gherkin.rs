//! Gherkin: features, rules, backgrounds, scenarios and outlines.

use super::columns::Column;
use super::{MAX_CASE_TEXT, Parsed, Suite, fault_at, line, prose};
use crate::model::Script;

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
    Given,
    When,
    Then,
    And,
}

const WORDS: [Word; 9] = {
    use Word::*;
    [Feature, Rule, Background, Scenario, Examples, Given, When, Then, And]
};
/// The words before this one end in a colon.
const HEADINGS: usize = 5;

type Language = [&'static str; 9];

/// Each in the order of [`WORDS`], with `|` between spellings and the longer ones first.
#[rustfmt::skip]
const LANGUAGES: [(&str, Language); 5] = [
    ("en", [
        "Feature|Business Need|Ability", "Rule", "Background", "Scenario Outline|Scenario Template|Scenario|Example",
        "Examples|Scenarios", "Given ", "When ", "Then ", "And |But |* ",
    ]),
    ("de", [
        "Funktionalität|Funktion", "Regel|Rule", "Grundlage|Hintergrund|Voraussetzungen|Vorbedingungen",
        "Szenariogrundriss|Szenarien|Szenario|Beispiel", "Beispiele", "Angenommen |Gegeben seien |Gegeben sei ", "Wenn ",
        "Dann ", "Und |Aber |* ",
    ]),
    ("es", [
        "Característica|Necesidad del negocio|Requisito", "Regla de negocio|Regla", "Antecedentes",
        "Esquema del escenario|Escenario|Ejemplo", "Ejemplos", "Dados |Dadas |Dado |Dada ", "Cuando ", "Entonces ",
        "Y |E |Pero |* ",
    ]),
    ("fr", [
        "Fonctionnalité", "Règle", "Contexte", "Plan du scénario|Plan du Scénario|Scénario|Exemple", "Exemples",
        "Soit |Sachant que |Sachant qu'|Sachant |Étant donné que |Étant donné qu'|Étant donné |Étant donnée |Étant donnés |\
         Étant données |Etant donné que |Etant donné qu'|Etant donné |Etant donnée |Etant donnés |Etant données ",
        "Quand |Lorsque |Lorsqu'", "Alors |Donc ", "Et que |Et qu'|Et |Mais que |Mais qu'|Mais |* ",
    ]),
    ("zh-CN", ["功能", "规则|Rule", "背景", "场景大纲|剧本大纲|场景|剧本", "例子", "假如|假设|假定", "当", "那么", "而且|并且|同时|但是|* "]),
];

fn keyword<'a>(language: &Language, text: &'a str) -> Option<(Word, &'a str)> {
    language.iter().enumerate().find_map(|(index, spellings)| {
        let after = |spelling| text.strip_prefix(spelling);
        let ends =
            |rest: &'a str| if index < HEADINGS { rest.trim_start().strip_prefix([':', '：']) } else { Some(rest) };
        spellings.split('|').filter_map(after).find_map(ends).map(|rest| (WORDS[index], rest.trim()))
    })
}

pub fn is_gherkin(text: &str) -> bool {
    let has = |wanted: &[Word]| {
        text.lines().any(|text| keyword(&LANGUAGES[0].1, text.trim()).is_some_and(|(word, _)| wanted.contains(&word)))
    };
    text.trim_start().starts_with("# language:") || (has(&[Word::Scenario]) && has(&[Word::When, Word::Given]))
}

#[derive(Clone)]
struct Step {
    word: Word,
    text: String,
    data: String,
}

fn push_step(steps: &mut Vec<Step>, word: Word, text: &str) {
    let word = if word == Word::And { steps.last().map_or(Word::When, |last| last.word) } else { word };
    steps.push(Step { word, text: text.into(), data: String::new() });
}

fn append(case: &mut Script, steps: &[Step], fill: impl Fn(&str) -> String) {
    for Step { word, text, data } in steps {
        let (text, data) = (fill(text), fill(data));
        let column = match word {
            // A Given after an action is one more thing to do.
            Word::Given if case.steps.is_empty() => Column::Precondition,
            Word::Then => Column::Expected,
            _ => Column::Action,
        };
        if column == Column::Action || data.is_empty() {
            prose::append(case, column, &text);
            prose::append(case, Column::Data, &data);
        } else {
            prose::append(case, column, &format!("{text} \"{data}\""));
        }
    }
}

/// The steps in a test manager's cell.
pub fn append_steps(case: &mut Script, cell: &str) {
    let mut steps = Vec::new();
    for (word, text) in cell.lines().filter_map(|text| keyword(&LANGUAGES[0].1, text.trim())) {
        if WORDS[HEADINGS..].contains(&word) {
            push_step(&mut steps, word, text);
        }
    }
    append(case, &steps, str::to_owned);
}

fn cells(row: &str) -> Vec<String> {
    let (mut cells, mut cell, mut letters) = (Vec::new(), String::new(), row.chars().skip(1));
    while let Some(letter) = letters.next() {
        match letter {
            '|' => cells.push(std::mem::take(&mut cell).trim().to_owned()),
            '\\' => match letters.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            letter => cell.push(letter),
        }
    }
    cells
}

#[derive(Default)]
struct Scenario {
    case: Script,
    line: usize,
    steps: Vec<Step>,
    /// Each row of its examples, as names and values.
    examples: Option<Vec<Vec<(String, String)>>>,
    names: Option<Vec<String>>,
}

#[derive(Default)]
struct Reader {
    /// The feature's and the rule's.
    titles: [String; 2],
    backgrounds: [Vec<Step>; 2],
    in_rule: bool,
    in_background: bool,
    /// A tag such as `@C41`.
    id: String,
    scenario: Option<Scenario>,
}

pub fn read(text: &str, suite: &mut Suite) -> Parsed {
    let (mut reader, mut language) = (Reader::default(), &LANGUAGES[0].1);
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty());
    while let Some((number, text)) = lines.next() {
        let wrong = |cause: String| fault_at(line(number), cause);
        if let Some(comment) = text.strip_prefix('#') {
            if let Some(("language", name)) = comment.split_once(':').map(|(key, name)| (key.trim(), name.trim())) {
                let known = LANGUAGES.iter().find(|(code, _)| code.eq_ignore_ascii_case(name));
                let codes = LANGUAGES.map(|(code, _)| code).join(", ");
                language = &known.ok_or_else(|| wrong(format!("the language \"{name}\" is not known. Use {codes}")))?.1;
            }
        } else if let Some(fence) = ["\"\"\"", "```"].into_iter().find(|fence| text.starts_with(fence)) {
            let mut closed = false;
            let inside = lines.by_ref().map(|(_, text)| text).take_while(|text| {
                closed = text.starts_with(fence);
                !closed
            });
            let data = Vec::from_iter(inside).join("\n");
            closed
                .then(|| reader.add_data(&data))
                .ok_or_else(|| wrong(format!("this {fence} never closes. Close it")))?;
        } else if text.starts_with('@') {
            let id = |tag: &str| prose::titled(&format!("{}: ", tag.trim_start_matches('@'))).id;
            reader.id = text.split_whitespace().map(id).rfind(|id| !id.is_empty()).unwrap_or(reader.id);
        } else if text.starts_with('|') {
            reader.add_row(cells(text)).map_err(wrong)?;
        } else if let Some((word, rest)) = keyword(language, text) {
            reader.take(word, rest, number, suite)?;
        } else if reader.takes_steps() && reader.steps().is_some_and(|steps| !steps.is_empty()) {
            return Err(wrong(
                "this is no step. Start it with Given, When, Then or And, or with # as a comment".into(),
            ));
        }
    }
    reader.close(suite)
}

impl Reader {
    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        let background = self.in_background.then_some(&mut self.backgrounds[usize::from(self.in_rule)]);
        self.scenario.as_mut().map(|scenario| &mut scenario.steps).or(background)
    }

    fn takes_steps(&self) -> bool {
        self.scenario.as_ref().is_none_or(|scenario| scenario.examples.is_none())
    }

    fn add_data(&mut self, data: &str) {
        if let Some(step) = self.steps().and_then(|steps| steps.last_mut()) {
            step.data += if step.data.is_empty() { "" } else { "; " };
            step.data += data;
        }
    }

    fn add_row(&mut self, cells: Vec<String>) -> Result<(), String> {
        let Some(Scenario { examples: Some(examples), names, .. }) = &mut self.scenario else {
            self.add_data(&cells.join(": "));
            return Ok(());
        };
        match names {
            None => *names = Some(cells),
            Some(names) if names.len() == cells.len() => examples.push(names.iter().cloned().zip(cells).collect()),
            Some(names) => {
                return Err(format!(
                    "this row has {} cells, and its header {}. Even them up",
                    cells.len(),
                    names.len()
                ));
            }
        }
        Ok(())
    }

    fn take(&mut self, word: Word, text: &str, number: usize, suite: &mut Suite) -> Parsed {
        let id = std::mem::take(&mut self.id);
        if matches!(word, Word::Feature | Word::Rule | Word::Background | Word::Scenario) {
            self.close(suite)?;
            self.in_background = word == Word::Background;
        }
        match (word, &mut self.scenario) {
            (Word::Feature, _) => *self = Self { titles: [text.into(), String::new()], ..Self::default() },
            (Word::Rule, _) => (self.titles[1], self.backgrounds[1], self.in_rule) = (text.into(), Vec::new(), true),
            (Word::Background, _) => {}
            (Word::Scenario, _) => {
                let titles = Vec::from_iter(self.titles.iter().map(String::as_str).filter(|title| !title.is_empty()));
                let case = Script { section: titles.join(" > "), ..prose::titled(text) };
                let case = if id.is_empty() { case } else { Script { id, ..case } };
                self.scenario = Some(Scenario { case, line: number, ..Scenario::default() });
            }
            (Word::Examples, Some(scenario)) => (scenario.names, _) = (None, scenario.examples.get_or_insert_default()),
            (Word::Examples, None) => {
                return Err(fault_at(line(number), "these examples have no scenario. Put one above them"));
            }
            // Outside a scenario, it is a description that happens to start with such a word.
            _ => self.steps().into_iter().for_each(|steps| push_step(steps, word, text)),
        }
        Ok(())
    }

    fn close(&mut self, suite: &mut Suite) -> Parsed {
        let Some(Scenario { case, line: number, steps, examples, .. }) = self.scenario.take() else { return Ok(()) };
        if examples.as_ref().is_some_and(Vec::is_empty) {
            suite.skipped.push(format!("the outline on {} has no examples, and is left out", line(number)));
        }
        for (index, row) in (1..).zip(examples.unwrap_or(vec![Vec::new()])) {
            let mut own = Script { text: fill(&case.text, &row), ..case.clone() };
            if !row.is_empty() && own.text == case.text {
                own.text += &format!(" ({})", Vec::from_iter(row.iter().map(|(_, value)| value.as_str())).join(", "));
            }
            if !row.is_empty() && !own.id.is_empty() {
                own.id += &format!(".{index}");
            }
            self.backgrounds.iter().for_each(|steps| append(&mut own, steps, str::to_owned));
            append(&mut own, &steps, |text| fill(text, &row));
            suite.add(own, &line(number))?;
        }
        Ok(())
    }
}

/// In one pass, so that a value that looks like a name stays as it is.
fn fill(text: &str, row: &[(String, String)]) -> String {
    let mut pieces = text.split('<');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = |(name, rest)| row.iter().find(|(known, _)| known == name).map(|(_, value)| (value.as_str(), rest));
        let (start, rest) =
            piece.split_once('>').filter(|_| filled.len() <= MAX_CASE_TEXT).and_then(value).unwrap_or(("<", piece));
        filled = filled + start + rest;
    }
    filled
}
