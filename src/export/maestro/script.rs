//! The commands of one flow.

use super::selector::{Selector, by_text, percent, quoted};
use crate::export::short;
use crate::model::{Reset, Step, WidgetRef, references};
use crate::screen::{Bounds, Role, Verb};
use crate::session::Session;

/// Maestro erases no more at once.
const MAX_ERASED: usize = 100;

pub struct Script<'s> {
    session: &'s Session,
    lines: Vec<String>,
    /// Where none shows, `hideKeyboard` would go back.
    has_keyboard: bool,
    is_typing: bool,
}

impl<'s> Script<'s> {
    pub fn new(session: &'s Session, name: &str, tag: &str) -> Self {
        // Maestro runs what is in `${…}` here too.
        let name = quoted(&short(name, 120).replace('$', "＄"));
        let lines = vec![format!(
            "appId: {}\nname: {name}\ntags: [epiweave, {tag}]\n---",
            quoted(&session.header.target.replace('$', ""))
        )];
        let has_keyboard = session.knowledge.steps.iter().any(|step| step.action.verb == Verb::HideKeyboard);
        Self { session, lines, has_keyboard, is_typing: false }
    }

    pub fn finish(self) -> String {
        self.lines.join("\n") + "\n"
    }

    pub fn comment(&mut self, text: &str) {
        self.lines.push(format!("# {}", short(text, 300)));
    }

    pub fn command(&mut self, command: &str) {
        if std::mem::take(&mut self.is_typing) && self.has_keyboard && !command.starts_with("pressKey") {
            self.lines.push("- hideKeyboard".into());
        }
        self.lines.push(format!("- {command}"));
    }

    pub fn may_wipe(&self) -> bool {
        self.session.knowledge.settings.as_ref().is_some_and(|settings| settings.reset == Reset::Clear)
    }

    pub fn launch(&mut self, wipes: bool) {
        self.is_typing = false;
        self.command(if wipes { "launchApp: {clearState: true}" } else { "launchApp" });
    }

    fn display(&self, at: WidgetRef) -> Bounds {
        let size = self.session.knowledge.devices.last().map(|device| [0, 0, device.size.0, device.size.1]);
        size.map_or(self.session.knowledge.screen(at.state).bounds, Bounds::from)
    }

    /// Scrolls to a row, and gives its selector.
    fn find(&mut self, at: WidgetRef) -> Selector {
        let (knowledge, selector) = (&self.session.knowledge, Selector::of(self.session, at));
        let scrolls = knowledge.widget(at).in_list && knowledge.screen(at.state).main_list().is_some();
        if let Some(sign) = selector.sign.as_ref().filter(|_| scrolls) {
            self.command(&format!("scrollUntilVisible: {{element: {{{sign}}}, direction: DOWN}}"));
        }
        selector
    }

    pub fn touch(&mut self, command: &str, at: WidgetRef) {
        let centre = self.session.knowledge.widget(at).bounds.centre();
        let point = format!("point: {}", percent(centre.x, centre.y, self.display(at)));
        let keys = self.find(at).keys.unwrap_or(point);
        self.command(&format!("{command}: {{{keys}}}"));
    }

    pub fn type_into(&mut self, field: WidgetRef, text: &str) {
        self.touch("tapOn", field);
        let is_password = self.session.knowledge.widget(field).password;
        self.type_text(if text.is_empty() && is_password { "${PASSWORD}" } else { text });
    }

    /// A secret stays a variable, for `maestro test -e`.
    pub fn type_text(&mut self, text: &str) {
        self.command(&format!("eraseText: {MAX_ERASED}"));
        if !text.is_ascii() {
            self.comment("Older versions of Maestro cannot type text beyond ASCII on Android.");
        }
        let is_secret = references(text).next().is_some_and(|name| text == format!("${{{name}}}"));
        if !text.is_empty() {
            self.command(&format!("inputText: {}", quoted(&if is_secret { text.to_owned() } else { defused(text) })));
        }
        self.is_typing = true;
    }

    /// Types what the fields held when the button was seen.
    pub fn fill_form(&mut self, button: WidgetRef) {
        let widgets = self.session.knowledge.screen(button.state).widgets.iter().enumerate();
        for (widget, field) in widgets.filter(|(_, it)| it.role == Role::Input && !it.detail.is_empty()) {
            let is_hidden = field.password && references(&field.detail).next().is_none();
            let typed = || {
                let knowledge = &self.session.knowledge;
                let into_it =
                    |step: &&Step| knowledge.target_of(step).is_some_and(|at| knowledge.widget(at).key == field.key);
                knowledge.steps.iter().filter(into_it).find_map(|step| step.action.text.as_deref()).unwrap_or_default()
            };
            self.type_into(WidgetRef { widget, ..button }, if is_hidden { typed() } else { &field.detail });
        }
    }

    pub fn drag(&mut self, slider: WidgetRef, to: i32) {
        self.find(slider);
        let (bounds, display) = (self.session.knowledge.widget(slider).bounds, self.display(slider));
        let (middle, end) =
            (bounds.centre(), bounds.left.saturating_add((i64::from(bounds.width()) * i64::from(to) / 100) as i32));
        self.command(&format!(
            "swipe: {{start: {}, end: {}}}",
            percent(middle.x, middle.y, display),
            percent(end, middle.y, display)
        ));
    }

    pub fn swipe(&mut self, list: WidgetRef, verb: Verb) {
        let (bounds, display) = (self.session.knowledge.widget(list).bounds, self.display(list));
        let (y, [near, far]) =
            (bounds.centre().y, [bounds.left + bounds.width() / 6, bounds.right - bounds.width() / 6]);
        let (start, end) = if verb == Verb::ScrollRight { (far, near) } else { (near, far) };
        self.command(&format!("swipe: {{start: {}, end: {}}}", percent(start, y, display), percent(end, y, display)));
    }

    pub fn repeat(&mut self, step: &Step) {
        match (step.action.verb, self.session.knowledge.target_of(step)) {
            (Verb::Tap, Some(at)) => self.touch("tapOn", at),
            (Verb::LongPress, Some(at)) => self.touch("longPressOn", at),
            (Verb::Input, Some(at)) => self.type_into(at, step.action.text.as_deref().unwrap_or_default()),
            (Verb::Drag, Some(at)) => self.drag(at, step.action.percent().map_or(100, i32::from)),
            (verb, Some(at)) if verb.is_sideways() => self.swipe(at, verb),
            (Verb::ScrollUp, _) => self.command("swipe: {direction: DOWN}"),
            (Verb::Back, _) => self.command("back"),
            (Verb::Enter, _) => self.command("pressKey: Enter"),
            (Verb::Resume, _) => self.command("launchApp: {stopApp: false}"),
            (verb @ (Verb::Restart | Verb::Wipe), _) => self.launch(verb == Verb::Wipe),
            // Each touch scrolls to its own widget, and closes the keyboard first.
            _ => {}
        }
    }

    /// Tells whether the widget has anything to be known by.
    pub fn assert_visible(&mut self, at: WidgetRef) -> bool {
        let widget = self.session.knowledge.widget(at);
        let enabled = if widget.role.is_interactive() && !widget.disabled { ", enabled: true" } else { "" };
        let sign = self.find(at).sign;
        sign.inspect(|sign| self.command(&format!("assertVisible: {{{sign}{enabled}}}"))).is_some()
    }

    pub fn assert_text(&mut self, text: &str) {
        self.command(&format!("assertVisible: {{{}}}", by_text(text)));
    }

    pub fn assert_alive(&mut self) {
        self.comment("A crash leaves the system's notice or the launcher in front.");
        self.command("assertNotVisible: {id: \"android:id/aerr_close\"}");
        let (knowledge, session) = (&self.session.knowledge, self.session);
        let trees = knowledge.states.iter().take(20).filter_map(|state| session.blobs.tree(state.tree.as_ref()?).ok());
        let prefix = format!("{}:id/", session.header.target);
        let has_ids = trees.flat_map(|tree| tree.nodes).any(|node| node.id.starts_with(&prefix));
        let pattern = session.header.target.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', ".");
        match has_ids {
            true => self.command(&format!("assertVisible: {{id: \"{pattern}:id/.*\"}}")),
            false => self.command("assertNotVisible: {id: \".*launcher.*:id/.*\"}"),
        }
    }
}

/// Maestro runs each `${…}` with no `$` inside, unless a backslash comes before it.
fn defused(text: &str) -> String {
    let mut parts = text.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        format!("{done}{}${part}", if part.starts_with('{') && part.contains('}') { "\\" } else { "" })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_maestro_would_run_is_defused() {
        assert_eq!(super::defused("Pay ${rent} of $5, ${a${b} ${"), r"Pay \${rent} of $5, ${a\${b} ${");
    }
}
