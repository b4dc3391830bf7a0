//! Actions, levels and rules, and the pure function that decides between them. No I/O and no clock.

mod action;
mod decision;
mod level;
mod rule;

pub use action::{Action, Hazard, Kind, Mark, Step};
pub use decision::{Decision, Reason, Safeguard, Verdict};
pub use level::Level;
pub use rule::{Rows, Rule, Ruling, Scope, Target};
