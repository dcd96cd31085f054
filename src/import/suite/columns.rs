//! What a header, a label or a key means. Teams and test managers each have their own names.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Id,
    Title,
    Section,
    Precondition,
    Action,
    Data,
    Expected,
    /// Xray's steps, as JSON.
    StepsJson,
    Gherkin,
}

/// Where a table has several for one column, the earlier name wins.
#[rustfmt::skip]
const NAMES: [(Column, &[&str]); 9] = [
    (Column::Id, &[
        "case id", "test case id", "testcase id", "tcid", "tc id", "test id", "test case identifier", "issue key", "test key",
        "key", "id", "no", "nr", "number", "#", "编号", "用例编号",
    ]),
    (Column::Title, &[
        "title", "test case title", "test summary", "summary", "test case name", "test name", "name", "test case", "testcase",
        "case", "scenario", "test scenario", "test", "text", "test case description", "test description", "description",
        "objective", "titel", "testfall", "título", "caso de prueba", "titre", "cas de test", "标题", "用例标题", "用例名称",
    ]),
    (Column::Section, &[
        "section hierarchy", "section", "folder", "test repository path", "module", "feature", "component", "suite", "模块",
    ]),
    (Column::Precondition, &[
        "precondition", "pre condition", "prerequisite", "pre requisite", "given", "vorbedingung", "vorbedingungen",
        "precondición", "precondiciones", "précondition", "前置条件",
    ]),
    (Column::Action, &[
        "steps step", "test script step by step step", "action", "step action", "step description", "test step", "step",
        "steps to reproduce", "test script plain text", "procedure", "when", "do", "schritte", "testschritte", "aktion",
        "pasos", "étapes", "步骤", "操作步骤", "测试步骤",
    ]),
    (Column::Data, &[
        "test script step by step test data", "test data", "data", "input", "input data", "testdaten", "datos", "données",
        "测试数据",
    ]),
    (Column::Expected, &[
        "steps expected result", "test script step by step expected result", "expected result", "expected", "expect",
        "expected outcome", "expected behaviour", "expected behavior", "step expected", "then", "result",
        "erwartetes ergebnis", "resultado esperado", "résultat attendu", "预期结果", "期望结果",
    ]),
    (Column::StepsJson, &["custom field manual test steps", "manual test steps"]),
    (Column::Gherkin, &[
        "test script bdd", "gherkin definition", "gherkin", "custom field cucumber scenario", "cucumber scenario", "bdd scenario",
    ]),
];

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        Self::ranked(name).map(|(column, _)| column)
    }

    /// With the name's place among that column's.
    pub fn ranked(name: &str) -> Option<(Self, usize)> {
        let lower = name.chars().take(80).collect::<String>().to_lowercase();
        let words: Vec<&str> =
            lower.split(|c: char| !c.is_alphanumeric() && c != '#').filter(|it| !it.is_empty()).collect();
        let name = words.join(" ");
        let is_it = |known: &&str| *known == name || Some(*known) == name.strip_suffix('s');
        NAMES.iter().find_map(|(column, names)| Some((*column, names.iter().position(is_it)?)))
    }

    pub fn is_part_of_a_case(self) -> bool {
        matches!(self, Self::Precondition | Self::Action | Self::Data | Self::Expected)
    }
}
