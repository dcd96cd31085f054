//! Between a session and a verdicts file: [`Carrier`] brings the file's decisions in, and [`amend`] takes the session's out.

mod amend;
mod carry;
mod unmatched;

pub use amend::amend;
pub use carry::{Carrier, FROM_FILE};
pub use unmatched::unmatched;

use super::matching::{Found, Matcher};
use crate::model::{MseId, MseRuling};

fn mses_of(matcher: &Matcher, ruling: &MseRuling) -> Found<MseId> {
    matcher.mses(&ruling.page, &ruling.label, Some(&ruling.section), ruling.kind)
}
