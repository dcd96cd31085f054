//! Touches and keys, as the mouse and the keyboard give them.

use serde_json::{Value, json};

use super::Web;
use super::popup::{Answer, Popup};
use crate::device::Input;
use crate::device::cdp::CdpError;
use crate::screen::{Bounds, Point};

type Sent = Result<(), CdpError>;

const CHOOSE: &str = "function (index) {
    this.selectedIndex = index;
    for (const type of ['input', 'change']) this.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}";
/// A field for a date, a number or a colour does not take every text, so it is set. What it cannot read becomes a value that it can.
const SET_PICKER: &str = "text => {
    let field = document.activeElement;
    for (let inner; (inner = (field?.shadowRoot ?? field?.contentDocument)?.activeElement); ) field = inner;
    const usual = { number: field?.min || '5', date: '2030-01-15', time: '09:30', 'datetime-local': '2030-01-15T09:30', month: '2030-01', week: '2030-W03', color: '#3366cc' }[field?.type];
    if (typeof usual !== 'string') return false;
    const set = value => Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value);
    set(text);
    if (field.value !== text) set(usual);
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
}";
const DRAG_STEPS: i32 = 4;

impl Web {
    pub(super) fn deliver(&mut self, input: &Input) -> Sent {
        if self.tab.activity.dialog.is_some() || self.list.is_some() {
            return self.deliver_to_popup(input);
        }
        match *input {
            Input::Tap(point) => self.tap(point),
            Input::LongPress(point) if self.shown.context_menus.iter().any(|it| it.contains(point)) => {
                self.click(point, "right", 1)
            }
            Input::LongPress(point) => self.click(point, "left", 1).and_then(|()| self.click(point, "left", 2)),
            Input::Swipe { from, to, .. } if self.is_slider(from, to) => self.drag(from, to),
            Input::Swipe { from, to, .. } => {
                self.mouse("mouseWheel", from, json!({ "deltaX": from.x - to.x, "deltaY": from.y - to.y }))?;
                self.park_mouse()
            }
            Input::Text(ref text) => self.type_text(text),
            Input::Erase(_) => {
                self.key("a", 65, json!({ "commands": ["selectAll"] }))?;
                self.key("Backspace", 8, json!({}))
            }
            Input::Enter => self.key("Enter", 13, json!({ "text": "\r" })),
            Input::Back => self.go_back(),
        }
    }

    fn deliver_to_popup(&mut self, input: &Input) -> Sent {
        let Some(popup) = self.tab.activity.dialog.as_mut().or(self.list.as_mut()) else { return Ok(()) };
        match (input, popup.typed()) {
            (Input::Text(text), Some(typed)) => typed.push_str(text),
            (Input::Erase(_), Some(typed)) => typed.clear(),
            _ => {}
        }
        let answer = match input {
            Input::Tap(point) => popup.answer_at(self.info.size, *point),
            Input::Back => Some(Answer::Dismiss),
            Input::Enter => Some(Answer::Accept),
            _ => None,
        };
        let Some(answer) = answer else { return Ok(()) };
        match (self.list.take(), answer) {
            (Some(Popup::List(list)), Answer::Choose(index)) => {
                let node = self.tab.call("DOM.resolveNode", json!({ "backendNodeId": list.backend_id }))?;
                let call = json!({ "objectId": node["object"]["objectId"], "functionDeclaration": CHOOSE, "arguments": [{ "value": index }] });
                self.tab.call("Runtime.callFunctionOn", call).map(drop)
            }
            (_, answer) => self.tab.answer_dialog(matches!(answer, Answer::Accept)),
        }
    }

    fn tap(&mut self, point: Point) -> Sent {
        if let Some(list) = self.shown.dropdowns.iter().find(|list| list.bounds.contains(point)) {
            self.list = Some(Popup::List(list.clone())).filter(|_| list.choices.iter().any(|it| !it.disabled));
            return Ok(());
        }
        if let Some(canvas) = self.shown.canvases.iter().find(|canvas| canvas.contains(point)) {
            let (x, y) = (canvas.width() / 12, canvas.height() / 12);
            return self.drag(Point { x: point.x - x, y: point.y - y }, Point { x: point.x + x, y: point.y + y });
        }
        let changes = self.tab.pulse()?.map(|pulse| pulse.changes);
        self.click(point, "left", 1)?;
        // After a click that did nothing the mouse stays, so that what shows on hover can be used.
        let is_field = self.shown.tree.nodes.iter().any(|node| node.editable && node.bounds.contains(point));
        if is_field || self.tab.pulse()?.map(|pulse| pulse.changes) != changes { self.park_mouse() } else { Ok(()) }
    }

    /// Otherwise a screen would depend on where the last click was.
    pub(super) fn park_mouse(&mut self) -> Sent {
        self.mouse("mouseMoved", Point { x: -1, y: -1 }, json!({}))
    }

    fn is_slider(&self, from: Point, to: Point) -> bool {
        let holds = |bounds: Bounds| bounds.contains(from) && bounds.contains(to);
        self.shown.tree.nodes.iter().any(|node| node.class.ends_with("SeekBar") && holds(node.bounds))
    }

    fn mouse(&mut self, kind: &str, point: Point, mut params: Value) -> Sent {
        (params["type"], params["x"], params["y"]) = (kind.into(), point.x.into(), point.y.into());
        self.tab.call("Input.dispatchMouseEvent", params).map(drop)
    }

    fn click(&mut self, point: Point, button: &str, count: u8) -> Sent {
        self.mouse("mouseMoved", point, json!({}))?;
        self.mouse("mousePressed", point, json!({ "button": button, "clickCount": count }))?;
        self.mouse("mouseReleased", point, json!({ "button": button, "clickCount": count }))
    }

    fn drag(&mut self, from: Point, to: Point) -> Sent {
        self.mouse("mouseMoved", from, json!({}))?;
        self.mouse("mousePressed", from, json!({ "button": "left", "buttons": 1, "clickCount": 1 }))?;
        for step in 1..=DRAG_STEPS {
            let along = |from: i32, to: i32| from + (to - from) * step / DRAG_STEPS;
            let point = Point { x: along(from.x, to.x), y: along(from.y, to.y) };
            self.mouse("mouseMoved", point, json!({ "button": "left", "buttons": 1 }))?;
        }
        self.mouse("mouseReleased", to, json!({ "button": "left", "clickCount": 1 }))?;
        self.park_mouse()
    }

    fn key(&mut self, key: &str, code: u32, mut down: Value) -> Sent {
        (down["type"], down["key"], down["windowsVirtualKeyCode"]) = ("keyDown".into(), key.into(), code.into());
        self.tab.call("Input.dispatchKeyEvent", down)?;
        self.tab
            .call("Input.dispatchKeyEvent", json!({ "type": "keyUp", "key": key, "windowsVirtualKeyCode": code }))
            .map(drop)
    }

    /// The last letter is a real key, for the apps that listen to keys and not to input.
    fn type_text(&mut self, text: &str) -> Sent {
        let expression = format!("({SET_PICKER})({})", Value::from(text));
        let reply = self.tab.call("Runtime.evaluate", json!({ "expression": expression, "silent": true }))?;
        if reply["result"]["value"] == true {
            return Ok(());
        }
        let last = text.chars().last().filter(char::is_ascii_alphanumeric);
        let rest = &text[..text.len() - usize::from(last.is_some())];
        if !rest.is_empty() {
            self.tab.call("Input.insertText", json!({ "text": rest }))?;
        }
        last.map_or(Ok(()), |last| {
            self.key(&last.to_string(), last.to_ascii_uppercase().into(), json!({ "text": last }))
        })
    }

    /// Back closes what is open, and never leaves the app.
    fn go_back(&mut self) -> Sent {
        let history = self.tab.call("Page.getNavigationHistory", json!({}))?;
        let index = history["currentIndex"].as_u64().and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
        let earlier = index.map(|index| &history["entries"][index]);
        let earlier = earlier.filter(|entry| self.tab.site.has_address(entry["url"].as_str().unwrap_or_default()));
        if let Some(entry) = earlier.filter(|_| !self.shown.has_modal) {
            return self.tab.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).map(drop);
        }
        let changes = self.tab.pulse()?.map(|pulse| pulse.changes);
        self.key("Escape", 27, json!({}))?;
        let corner = Point { x: 2, y: self.info.size.1 - 2 };
        let is_backdrop = self.shown.tree.nodes.first().is_some_and(|window| !window.bounds.contains(corner));
        if self.shown.has_modal && is_backdrop && Some(self.tab.come_to_rest()?.changes) == changes {
            self.click(corner, "left", 1)?;
            self.park_mouse()?;
        }
        Ok(())
    }
}
