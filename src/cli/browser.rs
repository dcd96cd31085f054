//! The options for web apps.

use std::path::PathBuf;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

const HEADING: &str = "Web apps";
const SIDES: std::ops::RangeInclusive<i32> = 200..=4000;

#[derive(Args, Clone, Default)]
pub struct BrowserOptions {
    /// Chromium, Chrome or Edge [default: the first on PATH]
    #[arg(long, value_name = "PROGRAM", help_heading = HEADING)]
    pub browser: Option<PathBuf>,
    /// One more argument for the browser, such as --browser-arg=--lang=de. It may repeat
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = HEADING)]
    pub browser_arg: Vec<String>,
    /// Show the browser's window
    #[arg(long, help_heading = HEADING)]
    pub show_browser: bool,
    /// The size of the page, in pixels [default: 1280x900]
    #[arg(long, value_name = "WxH", value_parser = viewport, help_heading = HEADING)]
    pub viewport: Option<(i32, i32)>,
    /// Another origin whose pages may be loaded, such as that of the login. It may repeat
    #[arg(long, value_name = "URL", help_heading = HEADING)]
    pub origin: Vec<String>,
    /// Leave the scripts whose address holds this text, such as /vendor/, out of the coverage. It may repeat
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new(), help_heading = HEADING)]
    pub coverage_exclude: Vec<String>,
}

impl BrowserOptions {
    pub fn viewport(&self) -> (i32, i32) {
        self.viewport.unwrap_or((1280, 900))
    }
}

fn viewport(text: &str) -> Result<(i32, i32), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("give a size such as 1280x900, with sides from 200 to 4000")
}
