//! What the terminal says about itself.

/// Its name and version, the size of a cell, and its attributes. Every terminal answers the last, and answers in order.
pub const QUESTIONS: &str = "\x1b[>q\x1b[16t\x1b[c";
/// Pixels. A larger cell is a wrong answer.
const MAX_CELL: u32 = 256;

#[derive(Debug, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Answer {
    Name(String),
    Cell(u32, u32),
    Attributes { sixel: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplexer {
    Tmux,
    /// On the other side of SSH, where its command cannot reach.
    RemoteTmux,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Abilities {
    /// Such as `kitty(0.41.1)`.
    pub name: String,
    /// Width and height in pixels.
    pub cell: Option<(u32, u32)>,
    pub sixel: bool,
    pub multiplexer: Option<Multiplexer>,
}

impl Abilities {
    pub fn from_environment() -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let term = std::env::var("TERM").unwrap_or_default();
        let multiplexer = match () {
            () if is_set("TMUX") => Some(Multiplexer::Tmux),
            () if term.starts_with("tmux") => Some(Multiplexer::RemoteTmux),
            () => (term.starts_with("screen") || is_set("ZELLIJ")).then_some(Multiplexer::Other),
        };
        let mut abilities = Self { multiplexer, ..Self::default() };
        abilities.measure_cell();
        abilities
    }

    /// For a terminal that tells the system its size in pixels. An answer, which is more exact, replaces it.
    pub fn measure_cell(&mut self) {
        if let Ok(window) = crossterm::terminal::window_size() {
            let each = |pixels: u16, cells: u16| pixels.checked_div(cells).unwrap_or(0).into();
            self.hear(Answer::Cell(each(window.width, window.columns), each(window.height, window.rows)));
        }
    }

    pub fn hear(&mut self, answer: Answer) {
        match answer {
            Answer::Name(name) => {
                if name.starts_with("tmux") && self.multiplexer != Some(Multiplexer::Tmux) {
                    self.multiplexer = Some(Multiplexer::RemoteTmux);
                }
                self.name = name;
            }
            Answer::Cell(width @ 1..=MAX_CELL, height @ 1..=MAX_CELL) => self.cell = Some((width, height)),
            Answer::Cell(..) => {}
            Answer::Attributes { sixel } => self.sixel = sixel,
        }
    }
}
