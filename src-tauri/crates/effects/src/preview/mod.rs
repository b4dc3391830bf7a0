//! Shows an action's effect: in words at once, and from the disk in bounded time.

mod git;
mod model;
mod words;

pub use model::*;
pub use words::{english, make_visible, mask_secrets, wording};

use crate::call::Call;
use crate::reading::{Reading, Surroundings};

/// May take up to a second or two, so a card shows first and this fills in. Runs nothing.
pub fn preview(_call: &Call, _reading: &Reading, _asked: &[usize], _surroundings: &Surroundings) -> Preview {
    Preview::default()
}

/// What Undo must keep a copy of.
pub fn touched(_reading: &Reading, _surroundings: &Surroundings) -> Touched {
    Touched::default()
}
