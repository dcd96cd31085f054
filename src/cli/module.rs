//! `--within`: confines a run to one module of an app.

use clap::Args;

use super::error::{Error, Outcome};
use super::output;
use crate::model::{Ending, Knowledge, Pattern, Settings};

/// The most names offered in place of one that matched nothing.
const MAX_NAMED: usize = 12;

#[derive(Args, Clone, Default)]
pub struct ModuleOptions {
    /// Explore only the activities or the page with this name, where * stands for anything. It may repeat
    #[arg(long, value_name = "PATTERN", value_parser = |text: &str| Pattern::try_from(text.to_owned()))]
    within: Vec<Pattern>,
}

impl ModuleOptions {
    pub fn patterns(&self, earlier: Option<&Settings>) -> Vec<Pattern> {
        earlier.filter(|_| self.within.is_empty()).map_or(&self.within, |it| &it.within).clone()
    }
}

/// Names the patterns that matched nothing. If none matched, the run has tested nothing, which is an error.
pub fn check_found(knowledge: &Knowledge, may_fail: bool) -> Outcome<()> {
    let unmatched = knowledge.unmatched_patterns();
    let was_cut = knowledge.ending.as_ref().is_none_or(|(why, _)| matches!(why, Ending::Interrupted | Ending::Failed));
    if unmatched.is_empty() || was_cut {
        return Ok(());
    }
    let list = |names: Vec<&str>| {
        let rest = if names.len() > MAX_NAMED { ", …" } else { "" };
        format!("{}{rest}", names[..names.len().min(MAX_NAMED)].join(", "))
    };
    let message = format!(
        "--within \"{}\" matched no activity and no page title in {} events. Check its spelling, give a larger budget, \
         or take over and open the module by hand.\nActivities seen: {}\nPages seen: {}",
        Vec::from_iter(unmatched.iter().map(|it| it.as_str())).join("\", \""),
        knowledge.explored_events(),
        list(knowledge.activities().into_iter().collect()),
        list(knowledge.live_pages().filter(|page| !page.overlay).map(|page| page.title.as_str()).collect()),
    );
    if may_fail && unmatched.len() == knowledge.within().len() {
        return Err(Error::usage(message));
    }
    output::progress(&message);
    Ok(())
}
