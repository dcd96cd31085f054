//! Tasks that pay in some apps and not in others. Each kind counts as fresh for as long as it pays.

use std::collections::BTreeMap;

use super::Tier;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gamble {
    ToggleBack,
    FlipBack,
    OtherOption,
    EmptyForm,
    LongPress,
    SharedButton,
    /// Enter in a field that has no button to submit it.
    Enter,
    /// A control of a pane that has been used on another page.
    SharedPane,
    /// A drawing surface once more, after a press that may have picked a tool.
    Surface,
}

/// How often each gamble was taken, and how often it paid.
#[derive(Default)]
pub struct Winnings(BTreeMap<Gamble, (u32, u32)>);

impl Winnings {
    pub fn settle(&mut self, gamble: Gamble, paid: bool) {
        let (taken, won) = self.0.entry(gamble).or_default();
        (*taken, *won) = (*taken + 1, *won + u32::from(paid));
    }

    pub(super) fn tier_of(&self, gamble: Gamble) -> Tier {
        let (taken, won) = self.0.get(&gamble).copied().unwrap_or_default();
        // Most controls are shared, so that one must pay more often than not.
        let stake = if gamble == Gamble::SharedPane { won + won / 2 + 1 } else { won * 3 + 2 };
        if stake > taken { Tier::Fresh } else { Tier::Similar }
    }
}
