//! Merges the nodes of a hierarchy into widgets.

use std::collections::BTreeSet;

use super::captions::{is_dropdown, is_slider, name_controls};
use super::layout::{Layout, is_adapter, kind_of};
use super::regions::{drop_cut_rows, group, mark_bare_chrome, mark_tools};
use super::text::clean;
use super::{Kind, Node, Role, Screen, Tree, Widget, naming, pickers, sideways};

/// Longer texts are cut: they are content, and the stored hierarchy has them whole.
const MAX_TEXT: usize = 200;

impl Screen {
    pub fn from_tree(tree: &Tree) -> Self {
        let layout = Layout::new(tree);
        let mut widgets = merge(&layout, &roles(&layout));
        drop_cut_rows(&layout, &mut widgets);
        pickers::mark(&layout, &mut widgets);
        sideways::mark(&layout, &mut widgets);
        mark_bare_chrome(&layout, &mut widgets);
        name_controls(&layout, &mut widgets);
        naming::borrow_labels(&layout, &mut widgets);
        group(&layout, &mut widgets);
        mark_tools(&mut widgets);
        if layout.web_page().is_some() {
            naming::key_items_by_position(&mut widgets);
        }
        naming::assign_keys(&mut widgets);
        let tab = naming::selected_tabs(&layout, &widgets);
        let lasting = layout.shown().filter(|index| !layout.regions[*index].in_snackbar);
        let structure: BTreeSet<u32> = lasting.map(|index| kind_of(&layout.nodes[index])).collect();
        Self {
            title: naming::title(&layout, &widgets),
            overlay: layout.overlay,
            tab,
            busy: layout.shown().any(|index| is_spinner(&layout.nodes[index])),

            bounds: layout.window,
            structure: structure.into_iter().collect(),
            widgets,
        }
    }

    /// Takes a list for a pager, which only a swipe has shown it to be.
    pub fn make_pager(&mut self, list: usize) {
        let bounds = self.widgets[list].bounds;
        self.widgets[list].kind = Kind::Pager;
        let is_inside = |widget: &&mut Widget| widget.in_list && bounds.contains(widget.bounds.centre());
        let in_outer_list = self.widgets[list].in_list;
        for widget in self.widgets[list + 1..].iter_mut().take_while(is_inside) {
            (widget.slides, widget.in_list) = (true, in_outer_list);
        }
    }

    /// Takes the rows of a menu for the options of a choice that has this value.
    pub fn make_options(&mut self, rows: &[usize], value: &str) {
        for row in rows {
            let row = &mut self.widgets[*row];
            (row.role, row.group, row.on) = (Role::Radio, Some(1), row.label == value);
            (row.key, row.long_press) = (String::new(), false);
        }
        naming::assign_keys(&mut self.widgets);
    }
}

/// A long, thin bar shows progress that may stand still for good.
fn is_spinner(node: &Node) -> bool {
    node.class.ends_with("ProgressBar") && node.bounds.width() < node.bounds.height() * 3
}

pub fn line(text: &str) -> String {
    let mut line = clean(text);
    if let Some((end, _)) = line.char_indices().nth(MAX_TEXT) {
        line.truncate(end);
    }
    line
}

/// Compose gives a control's class to a child of the node that is checkable.
fn checkable_role(nodes: &[Node]) -> Role {
    let is_single = |node: &Node| node.short_class() == "CheckedTextView" && !node.short_id().contains("check");
    let is_radio = nodes.iter().take(6).any(|node| node.short_class().contains("Radio") || is_single(node));
    if is_radio { Role::Radio } else { Role::Switch }
}

/// The role of each node that a person can act on.
fn roles(layout: &Layout) -> Vec<Option<Role>> {
    let mut roles = vec![None; layout.nodes.len()];
    for index in layout.shown() {
        let node = &layout.nodes[index];
        let parent = layout.parents[index].map(|parent| &layout.nodes[parent]);
        let is_row = parent.is_some_and(is_adapter);
        // The numbers of the platform's clock take taps without saying so.
        roles[index] = if is_dropdown(layout, index) || node.class.ends_with("RadialPickerTouchHelper") {
            Some(Role::Button)
        } else if node.editable {
            Some(Role::Input)
        } else if is_slider(node) {
            (!parent.is_some_and(is_slider)).then_some(Role::Slider)
        } else if node.scrollable {
            (!(parent.is_some_and(|it| it.scrollable) && layout.is_inside_of_pager(index))).then_some(Role::List)
        } else if node.checkable {
            Some(checkable_role(&layout.nodes[index..layout.ends[index]]))
        } else if (node.clickable || node.long_clickable || is_row) && !is_adapter(node) {
            Some(Role::Button)
        } else {
            None
        };
    }
    // A backdrop takes taps only to keep them from what is behind it.
    for index in layout.shown() {
        let large = layout.nodes[index].bounds.area() * 2 > layout.window.area();
        if roles[index] == Some(Role::Button)
            && large
            && roles[index + 1..layout.ends[index]].iter().any(Option::is_some)
        {
            roles[index] = None;
        }
    }
    for parent in layout.shown() {
        mark_tabs(layout, parent, &mut roles);
    }
    roles
}

/// Tabs are siblings on one line, of which one is selected. That one is often not clickable.
fn mark_tabs(layout: &Layout, parent: usize, roles: &mut [Option<Role>]) {
    let nodes = layout.nodes;
    let is_tab = |child: &usize| {
        let plain = roles[*child].is_none() && nodes[*child].selected;
        layout.regions[*child].shown && (plain || roles[*child] == Some(Role::Button))
    };
    let Some(selected) = layout.children(parent).filter(is_tab).find(|child| nodes[*child].selected) else { return };
    let line = nodes[selected].bounds;
    let is_beside = |child: &usize| {
        nodes[*child].bounds.same_line(line)
            && (nodes[*child].bounds.height() - line.height()).abs() * 4 <= line.height()
    };
    let tabs: Vec<usize> = layout.children(parent).filter(is_tab).filter(is_beside).collect();
    let others = || tabs.iter().filter(|tab| **tab != selected);
    if tabs.len() >= 2 && others().all(|tab| !nodes[*tab].selected) {
        tabs.iter().for_each(|tab| roles[*tab] = Some(Role::Tab));
    }
}

fn merge(layout: &Layout, roles: &[Option<Role>]) -> Vec<Widget> {
    let mut widgets: Vec<Widget> = Vec::new();
    // For each node, the widget that takes its texts.
    let mut owners: Vec<Option<usize>> = vec![None; layout.nodes.len()];
    let mut texts: Vec<Vec<(bool, usize, String)>> = Vec::new();
    for (index, node) in layout.nodes.iter().enumerate() {
        let inherited = layout.parents[index].and_then(|parent| owners[parent]);
        owners[index] = inherited;
        if !layout.regions[index].shown {
            continue;
        }
        let (text, description) = (line(&node.text), line(&node.description));
        let row = inherited.filter(|row| widgets[*row].role == Role::Button && node.checkable && !node.clickable);
        let is_error = matches!(node.short_id(), "snackbar_text" | "textinput_error");
        let role = match roles[index] {
            _ if is_error => Some(Role::Message),
            None if inherited.is_none() && !text.is_empty() => Some(Role::Text),
            // Flutter and Compose give static text as the description of a bare view.
            None if inherited.is_none() && node.short_class() == "View" && !description.is_empty() => Some(Role::Text),
            role => role,
        };
        if let (Some(row), Some(role)) = (row, role) {
            widgets[row].role = role;
            widgets[row].on = node.checked;
            widgets[row].disabled |= node.disabled;
        } else if let Some(role) = role {
            owners[index] = Some(widgets.len());
            widgets.push(blank(layout, index, role));
            texts.push(Vec::new());
        }
        let Some(owner) = owners[index] else { continue };
        if node.editable {
            describe_input(layout, index, &mut widgets[owner]);
        } else if widgets[owner].role != Role::List {
            let says_value = node.checkable
                && widgets[owner].role != Role::Radio
                && ["on", "off"].contains(&text.to_lowercase().as_str());
            texts[owner].extend([(false, index, text)].into_iter().filter(|_| !says_value));
            // Flutter joins a row's title and its value into one description, a line each.
            texts[owner].extend(node.description.splitn(2, '\n').map(|part| (true, index, line(part))));
        }
        if matches!(role, Some(Role::List | Role::Text)) {
            owners[index] = None;
        }
    }
    for (widget, texts) in widgets.iter_mut().zip(texts) {
        take_texts(widget, texts);
    }
    widgets.retain(|widget| widget.role.is_interactive() || !widget.label.is_empty());
    widgets
}

fn blank(layout: &Layout, index: usize, role: Role) -> Widget {
    let (node, region) = (&layout.nodes[index], layout.regions[index]);
    Widget {
        role,
        id: line(node.short_id()),
        bounds: node.bounds,
        node: index,
        on: if role == Role::Tab { node.selected } else { node.checkable && node.checked },
        disabled: node.disabled && role.is_interactive(),
        long_press: node.long_clickable && matches!(role, Role::Button | Role::Switch),
        password: node.password,
        focused: node.focused && role == Role::Input,
        in_list: region.list.is_some() && role != Role::Tab,
        in_bar: region.in_bar,
        fleeting: region.in_snackbar,
        ..Widget::default()
    }
}

/// An empty field often shows its hint as its text, so the text is the label of last resort.
fn describe_input(layout: &Layout, index: usize, widget: &mut Widget) {
    let node = &layout.nodes[index];
    let frame = layout.ancestors(index).take(2).find(|frame| layout.nodes[*frame].class.ends_with("TextInputLayout"));
    let framed = frame.map(|frame| &layout.nodes[frame]).map(|frame| [&frame.hint, &frame.text]);
    let named = [&node.hint, &node.description].into_iter().chain(framed.into_iter().flatten());
    let name = named.map(|text| line(text)).find(|text| !text.is_empty());
    let text = line(&node.text);
    widget.label = name.clone().or_else(|| layout.web_page().is_none().then(|| text.clone())).unwrap_or_default();
    widget.label_node = Some(index);
    widget.detail = if name.as_ref() == Some(&text) { String::new() } else { text };
}

/// Visible text comes before descriptions, and words before a lone initial or number.
fn take_texts(widget: &mut Widget, mut texts: Vec<(bool, usize, String)>) {
    texts.retain(|(_, _, text)| !text.is_empty());
    let is_token = |text: &str| !text.chars().any(char::is_alphabetic) || text.len() == 1;
    // The key of a dial pad is read by its digit, and not by the letters under it.
    let is_key = matches!(&texts[..], [(_, _, digit), (_, _, letters)]
        if digit.len() == 1 && digit.parse::<u8>().is_ok() && letters.len() <= 4 && !letters.contains(char::is_lowercase));
    texts.sort_by_key(|(described, _, text)| (is_token(text) && !is_key, *described));
    let mut texts = texts.into_iter();
    let Some((_, node, label)) = texts.next() else { return };
    let repeats_label = |text: &str| text.strip_prefix(&label).is_some_and(|rest| ["", " ON", " OFF"].contains(&rest));
    let rest: Vec<String> = texts.map(|(_, _, text)| text).filter(|text| !repeats_label(text)).take(6).collect();
    widget.detail = line(&rest.join(" · "));
    // Some switches describe themselves as "Autoplay ON".
    let name = ["ON", "OFF"]
        .iter()
        .find_map(|value| label.strip_suffix(value)?.strip_suffix(' '))
        .filter(|_| widget.role == Role::Switch);
    widget.label = name.unwrap_or(&label).to_owned();
    widget.detail = widget.detail.split(" · ").filter(|part| *part != widget.label).collect::<Vec<_>>().join(" · ");
    widget.label_node = Some(node);
}
