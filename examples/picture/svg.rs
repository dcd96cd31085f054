//! Draws a terminal's screen as SVG. Lines and blocks are shapes and each word has its place, so any font will do.

use std::collections::BTreeMap;

use vt100::{Cell, Color, Screen};

/// Of a cell. Monospace fonts are close to 0.6 of their size in width.
const WIDTH: u16 = 9;
const HEIGHT: u16 = 18;
const FONT_SIZE: u16 = 15;
const BASELINE: u16 = 14;
const MARGIN: u16 = 14;
const FONTS: &str = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

#[derive(Default)]
struct Drawing {
    /// Path data, by the attributes that it is painted with.
    backgrounds: BTreeMap<String, String>,
    shapes: BTreeMap<String, String>,
    text: String,
}

pub fn draw(screen: &Screen, columns: u16, rows: u16) -> String {
    let page = screen.cell(rows - 1, columns - 1).map(|cell| colours(cell).1).unwrap_or_default();
    let mut drawing = Drawing::default();
    for row in 0..rows {
        let cells: Vec<_> = (0..columns).filter_map(|at| Some((at * WIDTH, screen.cell(row, at)?))).collect();
        drawing.row(&cells, row * HEIGHT, &page);
    }
    let (width, height) = (columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN);
    let paths = drawing.backgrounds.iter().chain(&drawing.shapes);
    let paths: String = paths.map(|(paint, data)| format!("<path {paint} d=\"{data}\"/>\n")).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\">\n\
         <title>The epiweave workbench, with a plan waiting for approval</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"10\" fill=\"{page}\"/>\n\
         <g transform=\"translate({MARGIN} {MARGIN})\">\n{paths}{}</g>\n</svg>\n",
        drawing.text
    )
}

impl Drawing {
    fn row(&mut self, cells: &[(u16, &Cell)], y: u16, page: &str) {
        for run in cells.chunk_by(|(_, one), (_, other)| colours(one).1 == colours(other).1) {
            let ((x, first), width) = (run[0], run.len() as u16 * WIDTH);
            if colours(first).1 != page && !first.is_wide_continuation() {
                let data = self.backgrounds.entry(fill(&colours(first).1)).or_default();
                *data += &format!("M{x} {y}h{width}v{HEIGHT}h-{width}z");
            }
        }
        // Any sign but ASCII may come from a font of another width, so it stands alone.
        let in_word = |cell: &Cell| matches!(cell.contents().as_bytes(), [b'!'..=b'~']);
        let alike = |one: &Cell, other: &Cell| colours(one).0 == colours(other).0 && one.bold() == other.bold();
        for word in cells.chunk_by(|(_, one), (_, other)| in_word(one) && in_word(other) && alike(one, other)) {
            let ((x, first), text) = (word[0], String::from_iter(word.iter().map(|(_, cell)| cell.contents())));
            let colour = colours(first).0;
            if let Some((paint, data)) = text.parse().ok().and_then(|sign| shape(sign, x, y, &colour)) {
                *self.shapes.entry(paint).or_default() += &data;
            } else if !text.trim().is_empty() {
                let width = word.len() as u16 * WIDTH;
                let place = match word.len() {
                    1 => {
                        format!("x=\"{}\" text-anchor=\"middle\"", f32::from(x + u16::from(first.is_wide()) * 4) + 4.5)
                    }
                    _ => format!("x=\"{x}\" textLength=\"{width}\""),
                };
                let bold = if first.bold() { " font-weight=\"bold\"" } else { "" };
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                self.text += &format!("<text {place} y=\"{}\" fill=\"{colour}\"{bold}>{text}</text>", y + BASELINE);
            }
        }
        self.text.push('\n');
    }
}

/// Foreground and background. The theme gives every cell both, in true colour.
fn colours(cell: &Cell) -> (String, String) {
    let [front, back] = [cell.fgcolor(), cell.bgcolor()].map(|colour| match colour {
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => "none".to_owned(),
    });
    if cell.inverse() { (back, front) } else { (front, back) }
}

fn fill(colour: &str) -> String {
    format!("fill=\"{colour}\" shape-rendering=\"crispEdges\"")
}

/// The paint and the path of a block or a piece of a box.
fn shape(sign: char, x: u16, y: u16, colour: &str) -> Option<(String, String)> {
    let (x, y, width, height) = (f32::from(x), f32::from(y), f32::from(WIDTH), f32::from(HEIGHT));
    let block = |left: f32, top: f32, across: f32, down: f32| {
        Some((fill(colour), format!("M{} {}h{across}v{down}h-{across}z", x + left, y + top)))
    };
    match sign {
        '▀' => return block(0.0, 0.0, width, height / 2.0),
        '▐' => return block(width / 2.0, 0.0, width / 2.0, height),
        '▁'..='█' => {
            let filled = height * (sign as u32 - '▀' as u32) as f32 / 8.0;
            return block(0.0, height - filled, width, filled);
        }
        _ => {}
    }
    let (middle_x, middle_y) = (x + width / 2.0, y + height / 2.0 + 0.5);
    let arms = [
        ("│┃┊╰╯└┘┗┛├┤┴┼┣┫┻╋", middle_x, y),
        ("│┃┊╭╮┌┐┏┓├┤┬┼┣┫┳╋", middle_x, y + height),
        ("─━┄╮╯┐┘┓┛┤┬┴┼┫┳┻╋", x, middle_y),
        ("─━┄╭╰┌└┏┗├┬┴┼┣┳┻╋", x + width, middle_y),
    ];
    let ends = arms.iter().filter(|(signs, ..)| signs.contains(sign)).map(|(_, x, y)| format!("{x} {y}"));
    let ends: Vec<String> = ends.collect();
    let data = match ends.as_slice() {
        [] => return None,
        [from, to] if "╭╮╰╯".contains(sign) => format!("M{from}Q{middle_x} {middle_y} {to}"),
        [from, to] if "│┃┊─━┄".contains(sign) => format!("M{from}L{to}"),
        [from, others @ ..] => others.iter().map(|to| format!("M{from}L{middle_x} {middle_y}L{to}")).collect(),
    };
    let style = match sign {
        '┄' | '┊' => " stroke-dasharray=\"2 1\"",
        _ if "━┃┏┓┗┛┣┫┳┻╋".contains(sign) => " stroke-width=\"2\"",
        _ => "",
    };
    Some((format!("fill=\"none\" stroke=\"{colour}\"{style}"), data))
}
