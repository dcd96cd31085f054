//! How much of a view tree each UI toolkit exposes to accessibility services.

use super::View;
use super::view::{BUTTON, EDIT_TEXT, FRAME, IMAGE, LINEAR, PROGRESS, SPINNER, TEXT};
use crate::demo::app::Toolkit;

const PLAIN: &str = "android.view.View";

pub fn expose(toolkit: Toolkit, root: View) -> View {
    let (host, semantics): (_, fn(&mut View)) = match toolkit {
        Toolkit::Views => return root,
        Toolkit::Compose => ("androidx.compose.ui.platform.ComposeView", as_compose),
        Toolkit::Flutter => (FRAME, as_flutter),
    };
    let mut content = View::new(PLAIN, "", root.bounds).with_children(without_layouts(root));
    content.visit(&semantics);
    content.wrapped_in(&[(FRAME, ""), (LINEAR, ""), (FRAME, "android:id/content"), (host, "")])
}

/// Keeps the views that say or do something, with no ids.
fn without_layouts(mut view: View) -> Vec<View> {
    let children: Vec<_> = std::mem::take(&mut view.children).into_iter().flat_map(without_layouts).collect();
    let says = !view.text.is_empty()
        || !view.description.is_empty()
        || view.class == PROGRESS
        || view.progress.is_some()
        || view.drag.is_some();
    if says || view.tap.is_some() || view.checked.is_some() || view.is_scrollable() {
        return vec![View { id: String::new(), hides_click: false, children, ..view }];
    }
    children
}

/// The clickable node is a plain view that holds the state; its text and its role are children.
fn as_compose(view: &mut View) {
    // Compose has no wheel of its own, so apps embed the platform's.
    if view.class == EDIT_TEXT || view.class.ends_with("NumberPicker") || (view.tap.is_none() && !view.is_scrollable())
    {
        return;
    }
    if let Some(toggle) = view.children.iter().position(|child| child.checked.is_some() && child.tap.is_none()) {
        view.checked = view.children.remove(toggle).checked;
    }
    if view.class == SPINNER {
        view.says_it_scrolls = false;
        view.children.extend(view.text.is_empty().then(|| View::new(SPINNER, "", view.bounds)));
    }
    if !view.text.is_empty() {
        let label = View { text: std::mem::take(&mut view.text), ..View::new(TEXT, "", view.bounds) };
        view.children.extend([label, View::new(view.class, "", view.bounds)]);
    }
    view.class = PLAIN;
}

/// A control's texts are merged into its description, a line each.
fn as_flutter(view: &mut View) {
    if view.class == EDIT_TEXT {
        if view.text == view.hint {
            view.text.clear();
        }
        return;
    }
    let mut lines = vec![std::mem::take(&mut view.description), std::mem::take(&mut view.text)];
    if view.tap.is_some() {
        for child in std::mem::take(&mut view.children) {
            if child.checked.is_some() {
                (view.checked, view.class) = (child.checked, child.class);
            }
            lines.extend([child.description, child.text]);
        }
    }
    lines.retain(|line| !line.is_empty());
    lines.dedup();
    view.description = lines.join("\n");
    if view.is_scrollable() {
        view.class = "android.widget.ScrollView";
    } else if view.checked.is_none() && ![BUTTON, IMAGE, PROGRESS].contains(&view.class) {
        view.class = PLAIN;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::ui::{Rect, Touch};

    fn switch_row() -> View {
        let bounds = Rect::new(0, 0, 100, 20);
        let text = |text: &str| View { text: text.to_owned(), ..View::new(TEXT, "android:id/title", bounds) };
        let switch = View { checked: Some(true), ..View::new("android.widget.Switch", "switchWidget", bounds) };
        let children = [text("Autoplay").wrapped_in(&[(LINEAR, "texts")]), text("Keep going"), switch];
        View::new(LINEAR, "row", bounds).on_tap(Touch::Absorb).with_children(children)
    }

    fn exposed_row(toolkit: Toolkit) -> View {
        expose(toolkit, switch_row()).at((1, 1), &|view| view.tap.is_some()).unwrap().clone()
    }

    #[test]
    fn compose_puts_the_state_on_the_row_and_keeps_texts_as_children() {
        let row = exposed_row(Toolkit::Compose);
        assert_eq!((row.class, row.id.as_str(), row.checked), (PLAIN, "", Some(true)));
        assert_eq!(Vec::from_iter(row.children.iter().map(|child| child.text.as_str())), ["Autoplay", "Keep going"]);
    }

    #[test]
    fn flutter_merges_a_row_into_one_node() {
        let row = exposed_row(Toolkit::Flutter);
        assert_eq!((row.description.as_str(), row.checked), ("Autoplay\nKeep going", Some(true)));
        assert!(row.children.is_empty() && row.id.is_empty());
    }
}
