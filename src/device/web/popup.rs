//! What the browser draws outside the page: a script's dialog, and the list of a `<select>`. Each is shown as a window.

use crate::device::cdp::Dropdown;
use crate::screen::{Bounds, Node, Point, Tree};

const ROW: i32 = 32;
const WIDTH: i32 = 400;

pub enum Popup {
    Dialog { message: String, can_cancel: bool, answer: Option<String> },
    List(Dropdown),
}

pub enum Answer {
    Accept,
    Dismiss,
    /// The index of an option.
    Choose(usize),
}

impl Popup {
    pub fn dialog(kind: &str, message: &str, offered: &str) -> Self {
        let answer = (kind == "prompt").then(|| offered.to_owned());
        Self::Dialog { message: message.to_owned(), can_cancel: kind != "alert", answer }
    }

    /// What is typed into a prompt.
    pub fn typed(&mut self) -> Option<&mut String> {
        if let Self::Dialog { answer, .. } = self { answer.as_mut() } else { None }
    }

    pub fn tree(&self, size: (i32, i32)) -> Tree {
        let rows: Vec<Node> = self.rows(size).into_iter().map(|(node, _)| node).collect();
        let bottom = rows.last().map_or(ROW, |row| row.bounds.bottom);
        let bounds = Bounds { bottom, ..place(size, 0) };
        let window = Node { class: "web.Popup".into(), bounds, ..Node::default() };
        Tree { nodes: std::iter::once(window).chain(rows).collect() }
    }

    pub fn answer_at(&self, size: (i32, i32), point: Point) -> Option<Answer> {
        self.rows(size).into_iter().find(|(node, _)| node.bounds.contains(point))?.1
    }

    fn rows(&self, size: (i32, i32)) -> Vec<(Node, Option<Answer>)> {
        let node = |class: &str, id: &str, text: &str| Node {
            depth: 1,
            class: format!("web.{class}"),
            id: id.into(),
            text: text.into(),
            clickable: class != "TextView",
            ..Node::default()
        };
        let mut rows = Vec::new();
        match self {
            Self::Dialog { message, can_cancel, answer } => {
                rows.push((node("TextView", "message", message), None));
                let field = |text: &String| Node {
                    editable: true,
                    focused: true,
                    hint: message.clone(),
                    ..node("EditText", "answer", text)
                };
                rows.extend(answer.as_ref().map(|text| (field(text), None)));
                // The ids are those of Android's own dialogs.
                rows.extend(can_cancel.then(|| (node("Button", "button2", "Cancel"), Some(Answer::Dismiss))));
                rows.push((node("Button", "button1", "OK"), Some(Answer::Accept)));
            }
            Self::List(list) => {
                let usable = list.choices.iter().enumerate().filter(|(_, choice)| !choice.disabled);
                rows.extend(usable.map(|(index, choice)| {
                    let row =
                        Node { checkable: true, checked: choice.selected, ..node("RadioButton", "", &choice.label) };
                    (row, Some(Answer::Choose(index)))
                }));
            }
        }
        rows.iter_mut().zip(0..).for_each(|((node, _), row)| node.bounds = place(size, row));
        rows
    }
}

/// A long list runs on below the viewport, since no touch has to reach it.
fn place((width, _): (i32, i32), row: i32) -> Bounds {
    let left = ((width - WIDTH) / 2).max(1);
    Bounds::from([left, ROW * (row + 1), width - left, ROW * (row + 2)])
}
