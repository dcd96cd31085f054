//! A card for each crash, dependency and case.

use super::pictures::{Album, LARGE};
use crate::export::{markup, short};
use crate::model::*;

/// Of a crash with no flow, this many steps before it are listed.
const MAX_STEPS: usize = 12;

fn card(id: &str, title: &str, badges: &[(&str, &str)], text: &str, pictures: &str) -> String {
    let badges: String =
        badges.iter().map(|(tone, text)| format!(" <span class=\"badge {tone}\">{}</span>", markup(text))).collect();
    format!(
        "<article id=\"{id}\"><h3><span class=\"dim\">{id}</span> {}{badges}</h3>\n<div class=\"card\"><div class=\"text\">{text}</div><div class=\"shots\">{pictures}</div></div></article>\n",
        markup(title)
    )
}

fn paragraph(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<p>{}</p>", markup(text)) }
}

fn comment(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<blockquote>{}</blockquote>", markup(text)) }
}

fn item(what: &str, typed: Option<&String>, page: &str) -> String {
    let typed =
        typed.filter(|text| !text.is_empty()).map(|text| format!(" <code>{}</code>", markup(&short(text, 200))));
    let page = if page.is_empty() {
        String::new()
    } else {
        format!(" <span class=\"dim\">on {}</span>", markup(&short(page, 80)))
    };
    format!("<li>{}{}{page}</li>", markup(what), typed.unwrap_or_default())
}

fn picture(album: &mut Album, state: StateId, marked: Option<usize>, caption: &str) -> String {
    format!(
        "<figure>{}<figcaption>{}</figcaption></figure>",
        album.show(state, LARGE, marked, "class=\"shot\""),
        markup(caption)
    )
}

pub fn crash(knowledge: &Knowledge, crash: &Crash, album: &mut Album) -> String {
    let first = knowledge.steps.iter().find(|step| step.crash == Some(crash.id));
    let (steps, preface): (Vec<&Step>, _) = match (&crash.flow, first) {
        (Some(flow), _) if flow.fresh => {
            (knowledge.flow_steps(flow).collect(), "Clear the app's data, start it, and then:")
        }
        (Some(flow), _) => (knowledge.flow_steps(flow).collect(), "Start the app, and then:"),
        (None, Some(step)) => (
            knowledge.leading_to(step.id, crash.steps.min(MAX_STEPS)),
            "The last steps before it, which may not be enough:",
        ),
        (None, None) => (Vec::new(), ""),
    };
    let needs: Vec<String> =
        crash.flow.iter().flat_map(|flow| &flow.settings).map(|it| knowledge.describe_setting(it)).collect();
    let line = |step: &&Step| {
        let typed = step.action.text.as_ref().filter(|_| step.action.percent().is_none());
        let page = step.from.filter(|_| !step.action.verb.is_launch()).map_or("", |from| knowledge.place_name(from));
        item(&knowledge.describe(step), typed, page)
    };
    let (triage, stack) = (knowledge.triage(crash.id), crash.stack.iter().map(|frame| markup(frame) + "\n"));
    let text = format!(
        "{}{}{}{}<ol>{}</ol><details open><summary>Stack</summary><pre>{}</pre></details>",
        paragraph(&crash.message),
        comment(&triage.comment),
        paragraph(&if needs.is_empty() { String::new() } else { format!("Needs {}.", needs.join(" and ")) }),
        paragraph(if steps.is_empty() { "It comes as the app starts." } else { preface }),
        String::from_iter(steps.iter().map(line)),
        String::from_iter(stack),
    );
    let last = steps.last().and_then(|step| Some((step.from?, step.action.widget)));
    let picture =
        last.map(|(state, widget)| picture(album, state, widget, "Just before the crash")).unwrap_or_default();
    let flow = knowledge.describe_flow(crash);
    let badges = [(if crash.reproduced { "bad" } else { "open" }, flow.as_str())]
        .into_iter()
        .chain(triage.known.then_some(("open", "known")));
    card(&crash.id.to_string(), &crash.exception, &Vec::from_iter(badges), &text, &picture)
}

pub fn dependency(knowledge: &Knowledge, dependency: &Dependency, album: &mut Album) -> String {
    let Vetting { verdict, comment: remark, .. } = knowledge.vetting(dependency.id);
    let cause = |cause: &Setting| {
        let mse = &knowledge.mses[cause.mse];
        item(&format!("set \"{}\" to {}", mse.label, cause.value), None, knowledge.place_name(mse.at.state))
    };
    let look = knowledge.effect_label(dependency.effect).map_or("look".into(), |label| format!("look at \"{label}\""));
    let mut text = format!(
        "{}{}<ol>{}{}</ol>",
        paragraph(&dependency.reason),
        comment(&remark),
        String::from_iter(dependency.causes.iter().map(cause)),
        item(&look, None, knowledge.place_name(dependency.effect.state)),
    );
    let mut pictures = String::new();
    if let Some(Evidence { treated, controls, methods }) = &dependency.evidence {
        let key = dependency.effect.widget.map(|widget| &knowledge.screen(dependency.effect.state).widgets[widget].key);
        let without = controls
            .iter()
            .zip(&dependency.causes)
            .map(|(step, it)| (step, format!("Without {}", knowledge.describe_setting(it))));
        for (step, caption) in
            without.chain([(treated, if dependency.causes.len() > 1 { "With all" } else { "With it" }.to_owned())])
        {
            let state = knowledge.steps[*step].to;
            pictures +=
                &picture(album, state, key.and_then(|key| knowledge.screen(state).position(key)), &short(&caption, 80));
        }
        if !methods.is_empty() {
            text += &paragraph(&format!(
                "Code that ran only with the causes: {} of the {}s.",
                methods.len(),
                knowledge.totals.unit()
            ));
        }
    }
    let tone = if dependency.status == Status::Confirmed && dependency.proof == Some(Proof::Control) {
        "good"
    } else {
        "open"
    };
    let status =
        dependency.proof.map_or(dependency.status.to_string(), |proof| format!("{} by {proof}", dependency.status));
    let badges = [(tone, status.as_str())].into_iter().chain(verdict.map(|verdict| ("open", verdict.name())));
    card(
        &dependency.id.to_string(),
        &knowledge.describe_dependency(dependency),
        &Vec::from_iter(badges),
        &text,
        &pictures,
    )
}

/// One that passed is folded, unless the page is about it.
pub fn case(knowledge: &Knowledge, case: &Case, is_alone: bool, album: &mut Album) -> String {
    let run = knowledge.case_runs.get(&case.id);
    let (verdict, reason) =
        run.map_or((case.mapping.verdict(), &case.mapping.reason), |run| (run.verdict, &run.reason));
    let tone = match verdict {
        CaseVerdict::Passed => "good",
        CaseVerdict::Failed | CaseVerdict::Flaky | CaseVerdict::Blocked => "bad",
        _ => "open",
    };
    let line = |step: &CaseStep| {
        let label = if step.target.label.is_empty() { String::new() } else { format!(" \"{}\"", step.target.label) };
        item(&format!("{}{label}", step.action.name().replace('_', " ")), step.text.as_ref(), &step.target.page)
    };
    let judged = run.iter().flat_map(|run| &run.judgements).filter_map(|it| {
        let expected = &case.mapping.expectations.get(it.expectation)?.text;
        let result = it.holds.map_or("could not be judged", |holds| if holds { "holds" } else { "does not hold" });
        Some(format!("\"{expected}\" {result}: {}", it.reason))
    });
    let notes = run.iter().flat_map(|run| &run.healings).map(Healing::to_string).chain(judged);
    let is_open = is_alone || tone == "bad";
    let text = format!(
        "{}<details{}><summary>Steps</summary><ol>{}</ol>{}</details>",
        paragraph(reason),
        if is_open { " open" } else { "" },
        String::from_iter(case.mapping.steps.iter().map(line)),
        String::from_iter(notes.map(|note| paragraph(&note))),
    );
    let end = run.and_then(|run| run.span).filter(|_| is_open).map(|(_, last)| knowledge.steps[last].to);
    let picture = end.map(|state| picture(album, state, None, "Where it ended")).unwrap_or_default();
    card(&markup(&case.script.id), &case.script.text, &[(tone, verdict.name())], &text, &picture)
}
