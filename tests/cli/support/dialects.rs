//! Writes a run on the demo phone again as each explorer would have recorded it. The files are synthetic.

use epiweave::model::{StateId, Step};
use epiweave::screen::{Node, Tree, Verb};
use epiweave::session::Session;
use serde_json::{Value, json};

use super::Sandbox;

pub struct Trace {
    session: Session,
    /// The steps that stay in the app, up to the first that leaves it.
    steps: Vec<Step>,
}

fn children(tree: &Tree, parent: usize) -> Vec<usize> {
    tree.subtree(parent).filter(|node| tree.nodes[*node].depth == tree.nodes[parent].depth + 1).collect()
}

fn view(tree: &Tree, index: usize) -> Value {
    let node = &tree.nodes[index];
    let [left, top, right, bottom] = node.bounds.into();
    let parent = tree.nodes[..index].iter().rposition(|other| other.depth < node.depth).map_or(-1, |it| it as i64);
    json!({
        "temp_id": index, "parent": parent, "class": node.class, "resource_id": node.id, "package": node.package,
        "text": node.text, "content_description": node.description, "bounds": [[left, top], [right, bottom]],
        "clickable": node.clickable, "long_clickable": node.long_clickable, "checkable": node.checkable,
        "checked": node.checked, "scrollable": node.scrollable, "editable": node.editable, "selected": node.selected,
        "enabled": !node.disabled, "visible": true,
    })
}

fn tag(node: &Node) -> &'static str {
    let tags = [
        (node.checkable, "checkbox"),
        (node.editable, "input"),
        (node.scrollable, "scroller"),
        (node.clickable, "button"),
    ];
    tags.into_iter().find(|(applies, _)| *applies).map_or("p", |(_, tag)| tag)
}

/// As LLMDroid does, it merges an only child that is plain into its parent.
fn html(tree: &Tree, index: usize, depth: usize) -> String {
    let (node, mut merged, mut below) = (&tree.nodes[index], vec![&tree.nodes[index]], children(tree, index));
    while let [only] = below[..]
        && tag(&tree.nodes[only]) == "p"
    {
        merged.push(&tree.nodes[only]);
        below = children(tree, only);
    }
    let attribute =
        |name: &str, value: &str| if value.is_empty() { String::new() } else { format!("{name}=\"{value}\" ") };
    let (name, tabs) = (tag(node), "\t".repeat(depth));
    let texts: Vec<&str> = merged.iter().map(|node| node.text.as_str()).filter(|text| !text.is_empty()).collect();
    let head = [
        if name == "p" { String::new() } else { format!("id={index} ") },
        attribute("class", node.short_class()),
        attribute("resource-id", merged.iter().map(|node| node.short_id()).find(|id| !id.is_empty()).unwrap_or("")),
        attribute("content-desc", &node.description),
    ];
    let inside: String = below.iter().map(|child| html(tree, *child, depth + 1)).collect();
    let inside = if below.is_empty() { inside } else { format!("\n{inside}{tabs}") };
    format!("{tabs}<{name} {}>{}{inside}</{name}>\n", head.concat(), texts.join(" <br> "))
}

fn xml(tree: &Tree, index: usize) -> String {
    let node = &tree.nodes[index];
    let [left, top, right, bottom] = node.bounds.into();
    let texts = [
        ("text", &node.text),
        ("resource-id", &node.id),
        ("class", &node.class),
        ("package", &node.package),
        ("content-desc", &node.description),
    ];
    let flags = [
        ("checkable", node.checkable),
        ("checked", node.checked),
        ("clickable", node.clickable),
        ("enabled", !node.disabled),
        ("scrollable", node.scrollable),
        ("long-clickable", node.long_clickable),
        ("selected", node.selected),
    ];
    let texts = texts.map(|(name, text)| format!("{name}=\"{}\" ", quick_xml::escape::escape(text.as_str())));
    let flags = flags.map(|(name, flag)| format!("{name}=\"{flag}\" "));
    let inside: String = children(tree, index).into_iter().map(|child| xml(tree, child)).collect();
    format!("<node {}{}bounds=\"[{left},{top}][{right},{bottom}]\">\n{inside}</node>\n", texts.concat(), flags.concat())
}

impl Trace {
    pub fn of(session: Session) -> Self {
        let knowledge = &session.knowledge;
        let steps = knowledge.steps.iter().take_while(|step| knowledge.page_of(step.to).is_some()).cloned().collect();
        Self { session, steps }
    }

    pub fn events(&self) -> usize {
        self.steps.len()
    }

    pub fn states(&self) -> usize {
        self.steps.iter().map(|step| step.to.0 as usize).max().unwrap()
    }

    fn tree(&self, state: StateId) -> Tree {
        let blob = self.session.knowledge.states[state].tree.as_ref().unwrap();
        serde_json::from_slice(&self.session.blobs.get(blob).unwrap()).unwrap()
    }

    /// `tool` is `kea`, `llmdroid`, `llm-explorer` or `fastbot`, and names the folder too.
    pub fn write(&self, sandbox: &Sandbox, tool: &str) {
        if tool == "fastbot" {
            return self.write_fastbot(sandbox);
        }
        let (knowledge, package) = (&self.session.knowledge, &self.session.header.target);
        let id = |state: StateId| format!("{:01$x}", state.0, if tool == "llm-explorer" { 6 } else { 32 });
        for state in knowledge.states.iter().take(self.states()) {
            let tree = self.tree(state.id);
            let views: Value = match tool {
                "llmdroid" => html(&tree, 0, 0).into(),
                _ => (0..tree.nodes.len()).map(|index| view(&tree, index)).collect(),
            };
            let parent = if tool == "llm-explorer" && state.screen.overlay { "000001/" } else { "" };
            let file = json!({"state_str": format!("{parent}{}", id(state.id)), "views": views, "foreground_activity": format!("{package}/{}", state.location)});
            let folder = if tool == "kea" { "all_states" } else { "states" };
            sandbox.write(&format!("{tool}/{folder}/state_{}.json", state.id.0), file.to_string());
        }
        for step in &self.steps {
            let mut event = match step.action.verb {
                Verb::Tap => json!({"event_type": "touch"}),
                Verb::LongPress => json!({"event_type": "long_touch"}),
                Verb::Input => json!({"event_type": "set_text", "text": step.action.text}),
                Verb::Back | Verb::HideKeyboard => json!({"event_type": "key", "name": "BACK"}),
                Verb::Enter => json!({"event_type": "key", "name": "ENTER"}),
                verb if verb.is_scroll() => json!({"event_type": "scroll", "direction": verb.name()[7..]}),
                _ => json!({"event_type": "intent", "intent": format!("am start {package}/.Main")}),
            };
            if let Some(at) = knowledge.target_of(step) {
                event["view"] = view(&self.tree(at.state), knowledge.widget(at).node);
            }
            let file = json!({"event": event, "start_state": step.from.map(id), "stop_state": id(step.to)});
            sandbox.write(&format!("{tool}/events/event_{}.json", step.id.0), file.to_string());
        }
    }

    /// It saves the screen before each step, and the first launch is no step.
    fn write_fastbot(&self, sandbox: &Sandbox) {
        let knowledge = &self.session.knowledge;
        let mut lines = vec!["// Monkey: seed=1 count=1000".to_owned()];
        for (number, step) in self.steps.iter().enumerate().skip(1) {
            let from = step.from.unwrap();
            let kind = match step.action.verb {
                Verb::Tap | Verb::Input => "CLICK",
                Verb::LongPress => "LONG_CLICK",
                Verb::Back | Verb::HideKeyboard => "BACK",
                Verb::ScrollDown => "SCROLL_BOTTOM_UP",
                Verb::ScrollUp => "SCROLL_TOP_DOWN",
                verb if verb.is_launch() => "RESTART",
                _ => "NOP",
            };
            lines.push(format!("// current activity is {}", knowledge.states[from].location));
            lines.push(format!("action type: {kind}"));
            lines.extend(step.action.text.iter().map(|text| format!("Input text is {text}")));
            let point = knowledge.target_of(step).map(|at| knowledge.widget(at).bounds.centre());
            lines.extend(point.map(|point| format!(":Sending Touch (ACTION_DOWN): 0:({}.0,{}.0)", point.x, point.y)));
            let tree =
                format!("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n{}", xml(&self.tree(from), 0));
            sandbox.write(&format!("fastbot/run/step-{number}-g0s{}-g0a1-17000000{number:05}.xml", from.0), tree);
        }
        let lines = lines.iter().map(|line| format!("[Fastbot][2024-01-02 03:04:05.678] {line}\n"));
        sandbox.write("fastbot/fastbot.log", lines.collect::<String>());
    }
}
