//! Preview change: the history, replayed under a rule that isn't saved yet.

use sayso_policy::{Rule, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Id, Summary};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum RuleChange {
    Add {
        rule: Rule,
    },
    /// Switching a rule off is the same as removing it.
    Switch {
        id: Id,
        enabled: bool,
    },
}

/// An action that today's settings decide one way, and the changed ones another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Difference {
    pub action: Summary,
    pub now: Verdict,
    pub then: Verdict,
}

/// One stretch of the history, the newest first. The caller adds the stretches up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Replay {
    pub replayed: u32,
    pub would_allow: u32,
    pub would_ask: u32,
    pub would_block: u32,
    /// The first few of those.
    pub examples: Vec<Difference>,
    /// How much of the history is done, from 0 to 1.
    pub progress: f64,
    /// The `before` of the next stretch. Absent at the end.
    pub next: Option<Id>,
}
