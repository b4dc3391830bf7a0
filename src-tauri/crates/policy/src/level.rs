//! The answers to "How should actions be approved?".

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Ordered from the strictest to the loosest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    AskForApproval,
    #[default]
    AskToChange,
    AutoReview,
    ApproveForMe,
    NeverAsk,
}

impl Level {
    pub const ALL: [Self; 5] =
        [Self::AskForApproval, Self::AskToChange, Self::AutoReview, Self::ApproveForMe, Self::NeverAsk];

    /// The name used in JSON and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::AskForApproval => "ask-for-approval",
            Self::AskToChange => "ask-to-change",
            Self::AutoReview => "auto-review",
            Self::ApproveForMe => "approve-for-me",
            Self::NeverAsk => "never-ask",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::AskForApproval => "Ask for approval",
            Self::AskToChange => "Ask to change",
            Self::AutoReview => "Auto review",
            Self::ApproveForMe => "Approve for me",
            Self::NeverAsk => "Never ask",
        }
    }
}
