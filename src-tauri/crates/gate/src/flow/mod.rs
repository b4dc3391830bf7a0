//! What happens to an action: it is admitted, may wait, and ends exactly once.

mod admit;
mod allow;
mod apps;
mod card;
mod commands;
mod grants;
mod judge;
mod keeping;
mod precedents;
mod queries;
mod refuse;
mod repeats;
mod replay;
mod revise;
mod rules;
mod spaces;
mod state;
mod tidy;
mod turns;
mod undo;

pub(crate) use admit::Admission;
pub(crate) use judge::{action_of, read_safely};
pub(crate) use repeats::Way;
pub(crate) use spaces::spaces_around;
pub(crate) use state::State;
