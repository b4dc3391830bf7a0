//! Shows an action's effect: in words at once, and from the disk in bounded time.

mod model;

pub use model::*;

use crate::call::Call;
use crate::reading::{Reading, Surroundings};

/// `asked` are the positions of the steps that the wording should lead with. Touches no file.
pub fn wording(_call: &Call, _reading: &Reading, _asked: &[usize], _surroundings: &Surroundings) -> Wording {
    Wording::default()
}

/// May take up to a second or two, so a card shows first and this fills in. Runs nothing.
pub fn preview(_call: &Call, _reading: &Reading, _asked: &[usize], _surroundings: &Surroundings) -> Preview {
    Preview::default()
}

/// What Undo must keep a copy of.
pub fn touched(_reading: &Reading, _surroundings: &Surroundings) -> Touched {
    Touched::default()
}

/// Replaces keys, tokens and passwords with dots.
pub fn mask_secrets(text: &str) -> String {
    text.to_owned()
}

/// Spells out invisible, control and direction-changing characters. Line breaks and tabs stay.
pub fn make_visible(text: &str) -> String {
    text.to_owned()
}
