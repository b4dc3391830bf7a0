//! Shows an action's effect: in words at once, and from the disk in bounded time.

mod diff;
mod edits;
mod files;
mod git;
mod look;
mod model;
mod report;
mod sends;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod touched;
mod words;

pub use model::*;
pub use touched::touched;
pub use words::{english, make_visible, mask_secrets, wording};

use crate::call::Call;
use crate::reading::{Reading, Surroundings};

/// May take up to a second or two, so a card shows first and this fills in. Runs nothing.
pub fn preview(call: &Call, reading: &Reading, asked: &[usize], surroundings: &Surroundings) -> Preview {
    let owned = (call.clone(), reading.clone(), asked.to_vec(), surroundings.clone());
    look::patiently(move || report::make(&owned.0, &owned.1, &owned.2, &owned.3)).unwrap_or_else(|| Preview {
        sentence: wording(call, reading, asked, surroundings).sentence,
        sections: vec![Section::Caution { text: "Sayso couldn't look at what this would touch.".into() }],
        partial: true,
    })
}
