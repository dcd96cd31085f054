//! Chooses among the terminal's ways to show a picture, and encodes for the one chosen.

use std::sync::atomic::{AtomicU32, Ordering};

use image::{DynamicImage, RgbImage};
use ratatui::layout::Size;
pub use ratatui_image::protocol::Protocol as Encoded;
use ratatui_image::protocol::iterm2::Iterm2;
use ratatui_image::protocol::kitty::Kitty;
use ratatui_image::protocol::sixel::Sixel;

use super::terminal::{Abilities, Multiplexer};

/// For a terminal that is told to use graphics, and does not say how large its cells are.
const USUAL_CELL: (u32, u32) = (10, 20);
/// Pixels each way. xterm cuts off the rest.
const XTERM_LIMIT: u32 = 1000;
/// The first kitty that places a picture by placeholder characters, which is how it is done here.
const OLDEST_KITTY: (u32, u32) = (0, 28);
/// Pictures take these many ids in turn, so that a new one replaces an old one in the terminal's memory.
const KITTY_IDS: u32 = 4;

/// The config's `images`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Images {
    Auto,
    Kitty,
    Sixel,
    Iterm2,
    Blocks,
}

impl Images {
    pub(super) const NAMES: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("kitty", Self::Kitty),
        ("sixel", Self::Sixel),
        ("iterm2", Self::Iterm2),
        ("blocks", Self::Blocks),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Protocol {
    Kitty,
    Sixel,
    Iterm2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graphics {
    protocol: Protocol,
    /// In pixels.
    pub cell: (u32, u32),
    pub longest_side: u32,
    in_tmux: bool,
}

impl Graphics {
    /// None means half blocks.
    pub fn choose(images: Images, terminal: &Abilities) -> Option<Self> {
        let protocol = match images {
            Images::Auto => detect(terminal)?,
            Images::Kitty => Protocol::Kitty,
            Images::Sixel => Protocol::Sixel,
            Images::Iterm2 => Protocol::Iterm2,
            Images::Blocks => return None,
        };
        Some(Self {
            protocol,
            cell: terminal.cell.unwrap_or(USUAL_CELL),
            longest_side: if terminal.name.starts_with("XTerm") { XTERM_LIMIT } else { u32::MAX },
            in_tmux: matches!(terminal.multiplexer, Some(Multiplexer::Tmux | Multiplexer::RemoteTmux)),
        })
    }

    /// `picture` fills `cells` exactly.
    pub fn encode(self, picture: RgbImage, cells: Size) -> Option<Encoded> {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let picture = DynamicImage::from(picture);
        match self.protocol {
            Protocol::Kitty => {
                let id = kitty_id(MADE.fetch_add(1, Ordering::Relaxed));
                let (compressed, in_shared_memory) = (true, false);
                Kitty::new(picture, cells, id, self.in_tmux, compressed, in_shared_memory).map(Encoded::Kitty)
            }
            // Sixels come in bands of six rows, and the last must not spill over the border. tmux draws them itself.
            Protocol::Sixel => {
                let whole_bands = picture.crop_imm(0, 0, picture.width(), (picture.height() / 6 * 6).max(1));
                Sixel::new(whole_bands, cells, false).map(Encoded::Sixel)
            }
            Protocol::Iterm2 => Iterm2::new(picture, cells, self.in_tmux).map(Encoded::ITerm2),
        }
        .ok()
    }

    /// Frees the pictures that the terminal keeps.
    pub fn farewell(self) -> String {
        let delete = |turn| format!("\x1b_Ga=d,d=I,i={},q=2\x1b\\", kitty_id(turn));
        let past_tmux = |sequence: String| match self.in_tmux {
            true => format!("\x1bPtmux;{}\x1b\\", sequence.replace('\x1b', "\x1b\x1b")),
            false => sequence,
        };
        (0..KITTY_IDS).filter(|_| self.protocol == Protocol::Kitty).map(delete).map(past_tmux).collect()
    }
}

/// Never 0, and apart from those of a workbench in another pane.
fn kitty_id(turn: u32) -> u32 {
    (1 + std::process::id() % 0x3f_0000) * KITTY_IDS + turn % KITTY_IDS
}

/// Goes by name, since several terminals answer kitty's own query and lack its placeholders.
fn detect(terminal: &Abilities) -> Option<Protocol> {
    // A multiplexer answers for itself, whatever the terminal around it can show.
    if terminal.multiplexer.is_some() {
        return None;
    }
    let is = |name: &str| terminal.name.starts_with(name);
    let mut numbers = terminal.name.split(|letter: char| !letter.is_ascii_digit()).filter_map(|it| it.parse().ok());
    if is("ghostty") || (is("kitty") && numbers.next().zip(numbers.next()) >= Some(OLDEST_KITTY)) {
        return Some(Protocol::Kitty);
    }
    // The others are drawn pixel for pixel, so a guess at the cell's size would misplace every click.
    terminal.cell?;
    if ["iTerm2", "WezTerm", "mintty"].into_iter().any(is) {
        return Some(Protocol::Iterm2);
    }
    terminal.sixel.then_some(Protocol::Sixel)
}
