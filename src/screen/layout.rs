//! Which nodes of a hierarchy are shown, and what region each is in.

use super::{Bounds, Node, PAGE_CLASS, Tree, short_hash};

/// What a node inherits from its ancestors.
#[derive(Clone, Copy, Default)]
pub struct Region {
    pub shown: bool,
    /// The nearest list or scrolling view above it.
    pub list: Option<usize>,
    pub in_bar: bool,
    pub in_snackbar: bool,
}

pub struct Layout<'a> {
    pub nodes: &'a [Node],
    pub parents: Vec<Option<usize>>,
    /// One past each node's last descendant.
    pub ends: Vec<usize>,
    pub regions: Vec<Region>,
    pub window: Bounds,
    pub overlay: bool,
}

impl<'a> Layout<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let nodes = tree.nodes.as_slice();
        let mut parents = vec![None; nodes.len()];
        let mut ends = vec![nodes.len(); nodes.len()];
        let mut open: Vec<usize> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            while let Some(closed) = open.pop_if(|last| nodes[*last].depth >= node.depth) {
                ends[closed] = index;
            }
            parents[index] = open.last().copied();
            open.push(index);
        }
        let regions = vec![Region::default(); nodes.len()];
        let mut layout = Self { nodes, parents, ends, regions, window: Bounds::default(), overlay: false };
        if let Some(root) = layout.front_window() {
            layout.mark(root);
        }
        layout
    }

    /// The root, if the hierarchy is a web page's alone.
    pub fn web_page(&self) -> Option<&'a Node> {
        self.nodes.first().filter(|root| root.class == PAGE_CLASS)
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.ends[index];
        let first = Some(index + 1).filter(|first| *first < end);
        std::iter::successors(first, move |child| Some(self.ends[*child]).filter(|next| *next < end))
    }

    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[index], |node| self.parents[*node])
    }

    pub fn shown(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|index| self.regions[*index].shown)
    }

    /// The app's topmost window: not the status bar or the keyboard, unless there is nothing else.
    fn front_window(&self) -> Option<usize> {
        let roots: Vec<usize> = (0..self.nodes.len()).filter(|index| self.parents[*index].is_none()).collect();
        let is_system = |root: &usize| {
            let package = &self.nodes[*root].package;
            package == "com.android.systemui"
                || ["inputmethod", "keyboard", "honeyboard"].iter().any(|p| package.contains(p))
        };
        let size = |root: &usize| self.ends[*root] - root;
        let own = roots.iter().copied().filter(|root| !is_system(root));
        own.max_by_key(|root| (floats(self.nodes[*root].bounds) && size(root) > 2, size(root)))
            .or_else(|| roots.iter().copied().max_by_key(size))
    }

    /// An open navigation drawer, which hides the content beside it.
    fn open_drawer(&self, root: usize) -> Option<usize> {
        let holder = (root..self.ends[root]).find(|index| self.nodes[*index].short_class() == "DrawerLayout")?;
        let whole = self.nodes[holder].bounds;
        self.children(holder).find(|child| {
            let bounds = self.nodes[*child].bounds.intersection(whole);
            let narrower = bounds.width() * 3 > whole.width() && bounds.width() < whole.width();
            !self.nodes[*child].hidden && narrower && bounds.height() * 2 > whole.height()
        })
    }

    fn mark(&mut self, window: usize) {
        let drawer = self.open_drawer(window);
        let root = drawer.unwrap_or(window);
        self.window = self.nodes[root].bounds;
        self.overlay = drawer.is_some() || floats(self.window);
        for index in root..self.ends[root] {
            let node = &self.nodes[index];
            let mut region = Region::default();
            if let Some(parent) = self.parents[index].filter(|_| index != root) {
                region = self.regions[parent];
                if is_list(&self.nodes[parent]) && !self.is_inside_of_pager(parent) {
                    region.list = Some(parent);
                }
            }
            let id = node.short_id();
            region.shown = !node.hidden && node.bounds.area() > 0 && !id.ends_with("BarBackground");
            region.in_bar |= self.is_bar(node);
            region.in_snackbar |= self.children(index).any(|child| self.nodes[child].short_id() == "snackbar_text");
            self.overlay |= region.shown && matches!(id, "parentPanel" | "design_bottom_sheet" | "touch_outside");
            self.regions[index] = region;
        }
    }

    /// A `ViewPager2` keeps its slides in a nameless `RecyclerView`, which each of them fills.
    pub fn is_inside_of_pager(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        node.id.is_empty()
            && node.class.ends_with("RecyclerView")
            && self.parents[index].is_some_and(|parent| is_pager(&self.nodes[parent]))
            && self.children(index).any(|slide| self.nodes[slide].bounds == node.bounds)
    }

    fn is_bar(&self, node: &Node) -> bool {
        let name = format!("{} {}", node.short_class(), node.short_id()).to_lowercase().replace('_', "");
        let named = ["toolbar", "actionbar", "titlebar", "topbar", "appbar"].iter().any(|word| name.contains(word));
        let height = self.window.height();
        named && node.bounds.height() * 5 < height && (node.bounds.top - self.window.top) * 5 < height
    }
}

/// The far edges say nothing, since the keyboard and the navigation bar move them.
fn floats(window: Bounds) -> bool {
    (window.left > 0 && window.top > 0) || window.top * 8 > window.bottom
}

pub fn is_pager(node: &Node) -> bool {
    node.short_class().contains("Pager")
}

/// A pager scrolls, but what it holds is a page's own content.
pub fn is_list(node: &Node) -> bool {
    (node.scrollable && !is_pager(node)) || node.class.ends_with("RecyclerView") || is_adapter(node)
}

/// Its rows take taps without saying so.
pub fn is_adapter(node: &Node) -> bool {
    node.class.ends_with("ListView") || node.class.ends_with("GridView")
}

/// A hash of the class and the id.
pub fn kind_of(node: &Node) -> u32 {
    short_hash([node.short_class(), node.short_id()])
}
