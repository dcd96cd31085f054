//! An app while it is being written. Its parts are pieces of TOML.

pub struct Draft {
    rng: fastrand::Rng,
    pub pages: Vec<PageDraft>,
    pub planted: Vec<String>,
    variables: Vec<String>,
}

#[derive(Default)]
pub struct PageDraft {
    /// Whole lines, such as the title's.
    pub keys: Vec<String>,
    pub locals: Vec<String>,
    pub on_open: Vec<String>,
    pub actions: Vec<String>,
    pub items: Vec<String>,
}

impl Draft {
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), pages: Vec::new(), planted: Vec::new(), variables: Vec::new() }
    }

    /// Draws 32 bits on every platform, so that a name means one app everywhere.
    pub fn below(&mut self, limit: usize) -> usize {
        self.rng.u32(..limit as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())]
    }

    pub fn shuffled<T>(&mut self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut all = Vec::from_iter(all);
        for last in 1..all.len() {
            let other = self.below(last + 1);
            all.swap(last, other);
        }
        all
    }

    /// Declares a persistent variable, and returns its name. Resource ids come from it, so it tells nothing.
    pub fn variable(&mut self, first_value: &str) -> String {
        let name = format!("pref{}", self.variables.len());
        self.variables.push(format!("{name} = {first_value}"));
        name
    }

    /// Returns the page's number. Its id is `p` and that number.
    pub fn page(&mut self, keys: Vec<String>) -> usize {
        self.pages.push(PageDraft { keys, ..PageDraft::default() });
        self.pages.len() - 1
    }

    pub fn add(&mut self, page: usize, item: String) {
        self.pages[page].items.push(item);
    }

    /// Adds an item at any height, so that its place does not give it away.
    pub fn mix_in(&mut self, page: usize, item: String) {
        let at = self.below(self.pages[page].items.len() + 1);
        self.pages[page].items.insert(at, item);
    }

    pub fn into_toml(self, package: &str) -> String {
        let mut text = format!("name = 'Workdesk'\npackage = '{package}'\nversion = '1.0'\nstart = 'p0'\n");
        text += &format!("[vars]\n{}\n", self.variables.join("\n"));
        for (number, page) in self.pages.iter().enumerate() {
            text +=
                &format!("[pages.p{number}]\n{}\nlocals = {{ {} }}\n", page.keys.join("\n"), page.locals.join(", "));
            for (key, tables) in [("on_open", &page.on_open), ("actions", &page.actions), ("items", &page.items)] {
                let tables: String = tables.iter().map(|table| format!("  {{ {table} }},\n")).collect();
                text += &format!("{key} = [\n{tables}]\n");
            }
        }
        text + &self.planted.concat()
    }
}
