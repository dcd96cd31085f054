//! The journal's records, and the knowledge that folding them gives. No I/O.

mod annotation;
mod case;
mod check;
mod graph;
mod history;
mod ids;
mod inquiry;
mod knowledge;
mod passwords;
mod pattern;
mod playbook;
mod portable;
mod query;
mod record;
mod run;
mod secrets;
mod trace;
mod vetting;

pub use annotation::*;
pub use case::*;
pub use check::Invalid;
pub use graph::{Candidate, Graph, Move, Node};
pub use history::History;
pub use ids::*;
pub use inquiry::*;
pub use knowledge::{Knowledge, Progress};
pub use passwords::is_left_out;
pub use pattern::*;
pub use playbook::*;
pub use portable::*;
pub use query::Ranked;
pub use record::{Entry, Record};
pub use run::{DeviceFacts, Ending, Import, Reset, Risk, Settings, Skipped, Stage, Strategy};
pub use secrets::*;
pub use trace::*;
pub use vetting::*;
