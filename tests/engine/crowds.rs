//! An editor on a tablet: a sidebar of tabs, a row of tools, and panes that open in place. No browser is involved.

use std::collections::BTreeSet;

use epiweave::device::{Device, DeviceError, DeviceInfo, Front, Input, Launch, Look, Signals};
use epiweave::model::{Knowledge, Reset, Status, Strategy};
use epiweave::screen::{Node, Tree};

use crate::tester::{Tester, settings};

const TABS: [&str; 3] = ["Outline", "Options", "History"];
const TOOLS: [&str; 16] = [
    "Pen", "Brush", "Shapes", "Lasso", "Crop", "Hand", "Zoom", "Grid", "Fill", "Pick", "Blur", "Smudge", "Dodge",
    "Burn", "Heal", "Stamp",
];
const SHAPES: [&str; 4] = ["Star", "Oval", "Arrow", "Cloud"];

#[derive(Default)]
struct Memory {
    tab: usize,
    shows_shapes: bool,
    is_typing: bool,
    author: String,
    ruler: bool,
}

struct Editor {
    info: DeviceInfo,
    memory: Memory,
    logged: BTreeSet<String>,
    unread: Vec<String>,
}

impl Editor {
    fn explore(strategy: Strategy, events: u64) -> Knowledge {
        let (id, name) = ("tablet".to_owned(), "Tablet".to_owned());
        let info = DeviceInfo { id, name, app_version: None, size: (2000, 1200), restart_keeps_data: true };
        let editor = Self { info, memory: Memory::default(), logged: BTreeSet::new(), unread: Vec::new() };
        Tester::start(editor, settings(strategy, Reset::Clear, events), None).join()
    }

    fn nodes(&self) -> Vec<Node> {
        let node = |class: &str, text: &str, depth, [left, top, width]: [i32; 3]| Node {
            class: class.into(),
            text: text.into(),
            depth,
            clickable: !matches!(class, "TextView" | "Layout"),
            bounds: [left, top, left + width, top + 60].into(),
            ..Node::default()
        };
        let Memory { tab, shows_shapes, is_typing, author, ruler } = &self.memory;
        let mut nodes = vec![Node { bounds: [0, 0, 2000, 1200].into(), ..node("Layout", "", 0, [0; 3]) }];
        nodes.push(node("TextView", "Sketch", 1, [0, 0, 300]));
        let tools = TOOLS.iter().chain(ruler.then_some(&"Measure"));
        nodes.extend((0..).zip(tools).map(|(at, tool)| node("Button", tool, 1, [400 + at * 70, 200, 60])));
        let shapes = SHAPES.iter().filter(|_| *shows_shapes);
        nodes.extend((0..).zip(shapes).map(|(at, shape)| node("Button", shape, 1, [400 + at * 200, 300, 190])));
        nodes.push(node("Layout", "", 1, [0, 500, 900]));
        let tabs = TABS.iter().enumerate();
        nodes.extend(
            tabs.map(|(at, name)| Node { selected: at == *tab, ..node("Tab", name, 2, [at as i32 * 300, 500, 290]) }),
        );
        match TABS[*tab] {
            "Options" => nodes.extend([
                Node { checkable: true, checked: *ruler, ..node("Switch", "Show ruler", 1, [0, 600, 600]) },
                Node {
                    editable: true,
                    focused: *is_typing,
                    hint: "Author".into(),
                    ..node("EditText", author, 1, [0, 700, 600])
                },
            ]),
            "History" => nodes.push(node("TextView", &format!("Drawn by {author}"), 1, [0, 600, 600])),
            _ => {}
        }
        nodes
    }
}

impl Device for Editor {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        let Memory { author, ruler, .. } = std::mem::take(&mut self.memory);
        if how != Launch::Wipe {
            (self.memory.author, self.memory.ruler) = (author, ruler);
        }
        self.logged.clear();
        Ok(())
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        match input {
            Input::Text(text) if self.memory.is_typing => self.memory.author.push_str(text),
            Input::Erase(_) if self.memory.is_typing => self.memory.author.clear(),
            Input::Tap(point) => {
                let Some(node) = self.nodes().into_iter().rfind(|it| it.clickable && it.bounds.contains(*point)) else {
                    return Ok(());
                };
                let memory = &mut self.memory;
                memory.tab = TABS.iter().position(|tab| *tab == node.text).unwrap_or(memory.tab);
                (memory.shows_shapes, memory.is_typing) = (node.text == "Shapes", node.editable);
                memory.ruler ^= node.checkable;
                self.unread.extend(Some(node.text).filter(|text| !node.editable && self.logged.insert(text.clone())));
            }
            _ => {}
        }
        Ok(())
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        let (location, owner) = ("Editor".into(), "toy".into());
        Ok(Look { tree: Tree { nodes: self.nodes() }, location, owner, front: Front::App, keyboard: false })
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        Ok(Signals { methods: std::mem::take(&mut self.unread), crashes: Vec::new() })
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        Err(DeviceError::Unsupported("no pictures".into()))
    }
}

fn presses(knowledge: &Knowledge, label: &str) -> usize {
    knowledge
        .steps
        .iter()
        .filter_map(|step| knowledge.target_of(step))
        .filter(|at| knowledge.label(*at) == label)
        .count()
}

#[test]
fn each_tool_is_tried_and_so_is_each_item_of_a_menu_that_closes() {
    for strategy in [Strategy::Forward, Strategy::Full] {
        let knowledge = Editor::explore(strategy, 70);
        assert!(SHAPES.iter().all(|shape| presses(&knowledge, shape) > 0), "{strategy:?}");
        assert!(TOOLS.iter().all(|tool| presses(&knowledge, tool) > 0), "{strategy:?}");
        assert_eq!(knowledge.pages.len(), TABS.len());
    }
}

#[test]
fn what_is_typed_and_ticked_in_one_pane_is_proven_to_show_with_another() {
    let knowledge = Editor::explore(Strategy::Full, 300);
    let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
    let mut found: Vec<(String, &str)> = confirmed
        .map(|it| (knowledge.describe_setting(&it.causes[0]), knowledge.effect_label(it.effect).unwrap_or_default()))
        .map(|(cause, effect)| (cause, effect.split(' ').next().unwrap()))
        .collect();
    found.sort();
    assert_eq!(found, [("Author = filled".into(), "Drawn"), ("Show ruler = on".into(), "Measure")]);
}
