//! Merges the nodes of a hierarchy into widgets.

use std::collections::{BTreeSet, HashMap};

use super::layout::{Layout, is_adapter};
use super::text::clean;
use super::{Node, Role, Screen, Tree, Widget, naming, short_hash};

/// Longer texts are cut: they are content, and the stored hierarchy has them whole.
const MAX_TEXT: usize = 200;

impl Screen {
    pub fn from_tree(tree: &Tree) -> Self {
        let layout = Layout::new(tree);
        let mut widgets = merge(&layout, &roles(&layout));
        naming::borrow_labels(&layout, &mut widgets);
        group(&layout, &mut widgets);
        naming::assign_keys(&mut widgets);
        let selected = widgets.iter().filter(|widget| widget.role == Role::Tab && widget.on);
        let tab = selected.map(|widget| widget.label.as_str()).collect::<Vec<_>>().join(" / ");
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
}

fn kind_of(node: &Node) -> u32 {
    short_hash([node.short_class(), node.short_id()])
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

fn checkable_role(node: &Node) -> Role {
    let class = node.short_class();
    let single = class == "CheckedTextView" && !node.short_id().contains("check");
    if class.contains("Radio") || single { Role::Radio } else { Role::Switch }
}

/// The role of each node that a person can act on.
fn roles(layout: &Layout) -> Vec<Option<Role>> {
    let mut roles = vec![None; layout.nodes.len()];
    for index in layout.shown() {
        let node = &layout.nodes[index];
        let is_row = layout.parents[index].is_some_and(|parent| is_adapter(&layout.nodes[parent]));
        let class = node.short_class();
        roles[index] = if node.editable {
            Some(Role::Input)
        } else if class.ends_with("SeekBar") || class.ends_with("RatingBar") {
            Some(Role::Slider)
        } else if node.scrollable && class != "Spinner" {
            Some(Role::List)
        } else if node.checkable {
            Some(checkable_role(node))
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
    let tabs: Vec<usize> = layout.children(parent).filter(is_tab).collect();
    let one_line = tabs.windows(2).all(|pair| {
        nodes[pair[0]].class == nodes[pair[1]].class && nodes[pair[0]].bounds.same_line(nodes[pair[1]].bounds)
    });
    let selected = tabs.iter().filter(|tab| nodes[**tab].selected).count();
    if tabs.len() >= 2 && one_line && selected == 1 && tabs.iter().any(|tab| roles[*tab].is_some()) {
        tabs.into_iter().for_each(|tab| roles[tab] = Some(Role::Tab));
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
            let says_value = node.checkable && ["on", "off"].contains(&text.to_lowercase().as_str());
            texts[owner].extend([(false, index, text)].into_iter().filter(|_| !says_value));
            texts[owner].push((true, index, description));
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
    widget.label = name.clone().unwrap_or_else(|| text.clone());
    widget.label_node = Some(index);
    widget.detail = if name.as_ref() == Some(&text) { String::new() } else { text };
}

/// Visible text comes before descriptions, and words before a lone initial or number.
fn take_texts(widget: &mut Widget, mut texts: Vec<(bool, usize, String)>) {
    texts.retain(|(_, _, text)| !text.is_empty());
    let is_token = |text: &str| !text.chars().any(char::is_alphabetic) || text.len() == 1;
    texts.sort_by_key(|(described, _, text)| (is_token(text), *described));
    let mut texts = texts.into_iter();
    let Some((_, node, label)) = texts.next() else { return };
    let rest: Vec<String> = texts.map(|(_, _, text)| text).filter(|text| *text != label).take(6).collect();
    widget.detail = line(&rest.join(" · "));
    widget.label = label;
    widget.label_node = Some(node);
}

fn group(layout: &Layout, widgets: &mut [Widget]) {
    let shape = |widget: &Widget| {
        let inside = layout.nodes[widget.node..layout.ends[widget.node]].iter().take(64);
        let kinds: BTreeSet<u32> = inside.map(kind_of).collect();
        kinds.into_iter().fold(short_hash([widget.role.name()]), |hash, kind| hash.rotate_left(5) ^ kind)
    };
    // Buttons side by side are a toolbar's kind of thing; rows are stacked.
    let mut lines: HashMap<(Option<usize>, u32), BTreeSet<i32>> = HashMap::new();
    for widget in widgets.iter() {
        lines.entry((layout.parents[widget.node], shape(widget))).or_default().insert(widget.bounds.top);
    }
    let mut radio_group = 0;
    let mut previous: Option<(Role, usize)> = None;
    for widget in widgets {
        let parent = layout.parents[widget.node];
        if widget.role == Role::Radio {
            let own_holder = parent.is_some_and(|parent| layout.nodes[parent].class.ends_with("RadioGroup"));
            let continues =
                previous.is_some_and(
                    |(role, node)| {
                        if own_holder { layout.parents[node] == parent } else { role == Role::Radio }
                    },
                );
            radio_group += u32::from(!continues);
            widget.group = Some(radio_group);
        } else if matches!(widget.role, Role::Button | Role::Switch) && !widget.in_bar {
            let stacked = lines.get(&(parent, shape(widget))).is_some_and(|tops| tops.len() >= 3);
            let list = layout.regions[widget.node].list.map(|list| &layout.nodes[list]);
            let recycled = list.is_some_and(|list| !list.class.ends_with("ScrollView"));
            widget.group = (recycled || stacked).then(|| shape(widget));
        }
        previous = Some((widget.role, widget.node));
    }
}
