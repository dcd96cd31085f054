//! The page graph with its dependencies, for Graphviz, Mermaid and the report.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::{Findings, short};
use crate::analysis::cues;
use crate::model::{Knowledge, PageId, Step};
use crate::screen::Verb;

const MAX_LABEL: usize = 40;

pub struct Drawing {
    pub pages: BTreeSet<PageId>,
    /// The first press that led from one page to another. Ways back are left out.
    pub ways: BTreeMap<(PageId, PageId), String>,
    /// From a cause's page to the effect's.
    pub dependencies: Vec<(PageId, PageId, String)>,
    pub crashes: BTreeSet<PageId>,
}

impl Drawing {
    /// For one finding, only the pages that it is about.
    pub fn of(knowledge: &Knowledge, findings: &Findings) -> Self {
        let way = |step: &Step| {
            let at = knowledge.target_of(step).filter(|_| step.crash.is_none() && step.action.verb != Verb::Input)?;
            let (from, to, widget) = (knowledge.page_of(at.state)?, knowledge.page_of(step.to)?, knowledge.widget(at));
            let closes = knowledge.pages[from].overlay && knowledge.graph[to].arrivals.first() != Some(&step.id);
            (from != to && !closes && !cues::is_way_back(widget)).then(|| ((from, to), short(&widget.label, MAX_LABEL)))
        };
        let mut ways: BTreeMap<_, _> = knowledge.steps.iter().rev().filter_map(way).collect();
        let mut dependencies = Vec::new();
        for dependency in &findings.dependencies {
            let to = knowledge.page_at(dependency.effect.state);
            let label = |cause| format!("{}: {}", dependency.id, short(&knowledge.describe_setting(cause), MAX_LABEL));
            dependencies
                .extend(dependency.causes.iter().map(|cause| (knowledge.mse_page(cause.mse), to, label(cause))));
        }
        let crashed = knowledge.steps.iter().filter(|step| findings.crashes.iter().any(|it| step.crash == Some(it.id)));
        let crashes: BTreeSet<PageId> = crashed.filter_map(|step| knowledge.page_of(step.from?)).collect();
        let mut pages: BTreeSet<PageId> = knowledge.live_pages().map(|page| page.id).collect();
        if findings.only.is_some() {
            let flows = findings.crashes.iter().flat_map(|it| &it.flow).flat_map(|flow| knowledge.flow_steps(flow));
            let cases =
                findings.cases.iter().flat_map(|it| &it.mapping.steps).filter_map(|step| Some(step.target.at?.state));
            let passed = flows.filter_map(|step| step.from).chain(cases).filter_map(|state| knowledge.page_of(state));
            pages = passed
                .chain(dependencies.iter().flat_map(|(from, to, _)| [*from, *to]))
                .chain(crashes.clone())
                .collect();
            ways.retain(|(from, to), _| pages.contains(from) && pages.contains(to));
        }
        Self { pages, ways, dependencies, crashes }
    }

    pub fn dot(&self, target: &str, knowledge: &Knowledge) -> String {
        // Graphviz reads backslashes and entities inside a label.
        let quoted =
            |text: &str| format!("\"{}\"", text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\""));
        let mut dot = format!("digraph {} {{\n  rankdir=LR;\n  node [shape=box];\n", quoted(&short(target, 200)));
        for page in self.pages.iter().map(|page| &knowledge.pages[*page]) {
            let shape = if page.overlay { ", style=rounded" } else { "" };
            let colour = if self.crashes.contains(&page.id) { ", color=red" } else { "" };
            writeln!(dot, "  {} [label={}{shape}{colour}];", page.id, quoted(&short(&page.title, MAX_LABEL))).ok();
        }
        for ((from, to), label) in &self.ways {
            writeln!(dot, "  {from} -> {to} [label={}];", quoted(label)).ok();
        }
        for (from, to, label) in &self.dependencies {
            writeln!(dot, "  {from} -> {to} [label={}, style=dashed, color=blue, fontcolor=blue];", quoted(label)).ok();
        }
        dot + "}\n"
    }

    pub fn mermaid(&self, knowledge: &Knowledge) -> String {
        // Mermaid reads HTML, Markdown, maths and directives inside quotes, so every sign is written by its number.
        let quoted = |text: &str| {
            let plain = |c: char| if c.is_ascii_punctuation() { format!("#{};", u32::from(c)) } else { c.to_string() };
            format!("\"{}\"", if text.is_empty() { " ".to_owned() } else { text.chars().map(plain).collect() })
        };
        let mut chart = "flowchart LR\n".to_owned();
        for page in self.pages.iter().map(|page| &knowledge.pages[*page]) {
            let (open, close) = if page.overlay { ('(', ')') } else { ('[', ']') };
            writeln!(chart, "  {}{open}{}{close}", page.id, quoted(&short(&page.title, MAX_LABEL))).ok();
        }
        for ((from, to), label) in &self.ways {
            writeln!(chart, "  {from} -->|{}| {to}", quoted(label)).ok();
        }
        for (from, to, label) in &self.dependencies {
            writeln!(chart, "  {from} -.->|{}| {to}", quoted(label)).ok();
        }
        chart.extend(self.crashes.iter().map(|page| format!("  style {page} stroke:#d00,stroke-width:2px\n")));
        chart
    }
}
