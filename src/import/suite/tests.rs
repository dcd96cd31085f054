use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::*;

/// `id|title|preconditions|action/data/expected,…` for each case.
fn gist(bytes: impl AsRef<[u8]>, extension: &str) -> Vec<String> {
    let describe = |case: Script| {
        let steps = Vec::from_iter(case.steps.iter().map(|it| format!("{}/{}/{}", it.action, it.data, it.expected)));
        format!("{}|{}|{}|{}", case.id, case.text, case.preconditions.join(","), steps.join(","))
    };
    parse(bytes.as_ref(), extension).unwrap().cases.into_iter().map(describe).collect()
}

fn refusal(bytes: impl AsRef<[u8]>, extension: &str) -> String {
    SuiteError { path: "f".into(), fault: parse(bytes.as_ref(), extension).unwrap_err() }.to_string()
}

const TWO: [&str; 2] = ["C1|Läuft gut|A song exists|Open search//,Type it/007/One, or more", "C2|Log out||"];

const CSV: &str = "ID,Title,Preconditions,Steps (Step),Test Data,Steps (Expected Result)\n\
    C1,Läuft gut,A song exists,Open search,,\n,,,Type it,007,\"One, or more\"\nC2,Log out,,,,\n";

fn workbook(sheets: &[&[&[&str]]]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let each = |make: fn(usize) -> String| (0..sheets.len()).map(make).collect::<String>();
    let links = each(|n| format!(r#"<Relationship Id="r{n}" Type="x/worksheet" Target="worksheets/s{n}.xml"/>"#));
    let names = each(|n| format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#));
    add("_rels/.rels", r#"<Relationships><Relationship Id="r" Type="x/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#.into());
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add("xl/workbook.xml", format!(r#"<workbook xmlns:r="r"><sheets>{names}</sheets></workbook>"#));
    for (n, rows) in sheets.iter().enumerate() {
        let cell = |text: &&str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
        let rows: String =
            rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
        add(&format!("xl/worksheets/s{n}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_form_gives_the_same_cases() {
    let xray = "TCID;Test Summary;Precondition;Action;Data;Result\nC1;Läuft gut;A song exists;Open search;;\n\
        C1;;;Type it;007;One, or more\nC2;Log out;;;;";
    let jira = r#"Issue key;Summary;Description;Precondition;Custom field (Manual Test Steps)
C1;Läuft gut;Why;A song exists;"[{""fields"":{""Action"":""Open search""}},{""fields"":{""Action"":""Type it"",""Data"":""007"",""Expected Result"":""One, or more""}}]"
C2;Log out;;;"#;
    let zephyr = "Key,Name,Precondition,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Test Data,\
        Test Script (Step-by-Step) - Expected Result\nC1,Läuft gut,<p>A song&nbsp;exists</p>,Open <b>search</b>,,\n\
        ,,,Type it,007,\"One, or more\"\nC2,Log out,,,,";
    let one_cell = "ID,Case ID,Title,Preconditions,Steps,Test data,Expected Result,Result\nT8,C1,Läuft gut,A song exists,\
        \"1. Open\nsearch\n2) Type it\",007,\"1. One, or more\",Pass\nT9,C2,Log out,,,,,Fail";
    let yaml = "cases:\n- id: C1\n  title: Läuft gut\n  given: A song exists\n  steps:\n  - Open search\n  \
        - {action: Type it, data: 007, expected: 'One, or more'}\n- C2: Log out";
    let gherkin = "Feature: Songs\n  When in doubt, ask.\n@smoke @C1\nScenario: Läuft gut\n  Given A song exists\n  \
        When Open search\n  And Type it\n  \"\"\"\n  007\n  \"\"\"\n  Then One, or more\n# No steps yet\nScenario: C2: Log out";
    let headings = "# Songs\n\nAbout.\n\n## C1: Läuft gut\n\n**Preconditions:** A song exists\n\n### Steps\n\n\
        1. Open *search*\n2. Type it\n   Data: 007\n\n**Expected:** One, or more\nPriority: high\n\n## C2 - Log out\n";
    let bullets = "# Songs\n\n- [ ] C1: Läuft gut\n  - Given: A song exists\n  1. Open search\n  2. Type it\n  \
        - Data: 007\n  - Expected: One, or more\n- [x] C2: Log out\n";
    let table = "| ID | Title | Preconditions | Steps | Data | Expected |\n|-|-|-|-|-|-|\n\
        | C1 | Läuft gut | A song exists | Open search<br>Type it | 007 | One, or more |\n| C2 | Log out | | | | |";
    let forms = [
        (CSV, "csv"),
        (CSV, "txt"),
        (xray, "csv"),
        (jira, "csv"),
        (zephyr, "csv"),
        (one_cell, "csv"),
        (yaml, "yml"),
        (gherkin, "feature"),
        (gherkin, "txt"),
        (headings, "md"),
        (bullets, "md"),
        (&bullets.replace("- [", "-\u{a0}["), "md"),
        (table, "md"),
    ];
    for (text, extension) in forms {
        assert_eq!(gist(text, extension), TWO, "{text}");
    }
    let cases: &[&[&str]] = &[
        &["Test cases"],
        &[],
        &["", "ID", "Title", "Preconditions", "Step", "Action", "Data", "Expected"],
        &["", "C1", "Läuft gut", "A song exists", "1", "Open search"],
        &["", "", "", "", "2", "Type it", "007", "One, or more"],
        &["", "C2", "Log out"],
    ];
    assert_eq!(gist(workbook(&[&[&["Owner", "QA"]], cases]), "xlsx"), TWO);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let header = CSV.lines().next().unwrap();
    let saved = [
        format!("\u{feff}{}", CSV.replace('\n', "\r\n")).into_bytes(),
        CSV.replace('\n', "\r").into_bytes(),
        format!("sep=;\n{}", CSV.replace(',', ";").replace("One;", "One,")).into_bytes(),
        CSV.replace(',', "\t").replace("One\t", "One,").into_bytes(),
        format!("Test cases,,,,,\n\n,,,,,\n{}", CSV.replace("\nC2", &format!("\n,,,,,\n{header}\nC2"))).into_bytes(),
        CSV.chars().map(|letter| letter as u8).collect(),
        utf16,
    ];
    for bytes in saved {
        assert_eq!(gist(&bytes, "csv"), TWO, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn lines_lose_their_bullets_but_not_their_numbers_and_ids_stay_unique() {
    let text = "# Smoke\n\n1. Set 7:30, then save\n- TC-2: Wait\n3.5 stars show\n[TC-2] Again\n---\nNote: not an id";
    let cases =
        ["1|Set 7:30, then save||", "TC-2|Wait||", "3|3.5 stars show||", "TC-2-4|Again||", "5|Note: not an id||"];
    assert_eq!(gist(text, "txt"), cases);
}

#[test]
fn numbered_results_go_to_their_steps() {
    let csv = "Title,Steps,Expected\nT,\"1. a\n2. b\n3. c\",\"1. x\n3. z\"";
    assert_eq!(gist(csv, "csv"), ["1|T||a//x,b//,c//z"]);
}

#[test]
fn an_outline_gives_a_case_a_row_after_the_backgrounds() {
    let text = "# language: de\nFunktion: F\nGrundlage:\n Angenommen a\nRegel: R\nGrundlage:\n Wenn b\n@K1\n\
        Szenariogrundriss: S\n Wenn c <x> <y>\n Dann d\n Und e\nBeispiele:\n|x|\n|1 \\| <x>|\nBeispiele:\n|x|\n|2|";
    let cases = ["K1.1|S (1 | <x>)|a|b//,c 1 | <x> <y>//d,//e", "K1.2|S (2)|a|b//,c 2 <y>//d,//e"];
    assert_eq!(gist(text, "feature"), cases);
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let aliases =
        (1..30).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let refusals = [
        ("Title\nA\n\n\"B\nC", "csv", "f, line 4: a quote opens here"),
        ("ID,Title\n1,Open it, then close it", "csv", "f, line 2: it has more cells than the header"),
        ("Nummer,Was\n1,Go", "csv", "f: no header names the cases' column (line 1 has: Nummer | Was)"),
        ("Summary;Manual Test Steps\nA;[oops", "csv", "f, line 2: its steps are not Xray's JSON"),
        ("# language: tlh\n", "feature", "f, line 1: the language \"tlh\" is not known"),
        ("Scenario: A\n When a\n Thne b", "feature", "f, line 3: this is no step"),
        ("Scenario: A\n When a\n ```\n b", "feature", "f, line 3: this ``` never closes"),
        ("- a\n b: [", "yaml", "f, line 2: "),
        (&aliases, "yaml", "has over 5000000 items"),
        (&"[".repeat(100), "yaml", "nested over 32 levels"),
        (&"x".repeat(200_000), "txt", "f, line 1: this case is over"),
        ("PK\x03\x04 cut short", "xlsx", "f: it is no XLSX workbook"),
        ("a\0\0\0b", "txt", "f: it is not text"),
        ("\n\n", "md", "f: it holds no test case"),
    ];
    for (text, extension, expected) in refusals {
        let message = refusal(text, extension);
        assert!(message.contains(expected), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::screen::seeded(300))]

    #[test]
    fn any_text_gives_clean_cases_with_unique_ids_or_a_refusal(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "\n", "\n", " ", ",", ";", "\"", "|", "- ", "1. ", "# ", ": ", "<", ">", "<p>", "&amp;", "é", "\x1b", "C1", "Title", "ID",
            "Steps", "Scenario: ", "When ", "Examples:", "```", "@", "[", "]", "*a", "&a ", "\\",
        ]), 0..40),
    ) {
        for extension in ["txt", "csv", "md", "yaml", "feature"] {
            let Ok(suite) = parse(pieces.concat().as_bytes(), extension) else { continue };
            let ids: HashSet<&String> = suite.cases.iter().map(|case| &case.id).collect();
            prop_assert_eq!(ids.len(), suite.cases.len());
            prop_assert!(suite.cases.iter().all(|it| !it.text.is_empty() && !it.text.contains(char::is_control)));
        }
    }
}
