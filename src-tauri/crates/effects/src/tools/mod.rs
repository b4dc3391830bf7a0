//! What tools other than a shell do.

use crate::call::Call;
use crate::reading::{Reading, Surroundings};

/// Reads any call but `Call::Shell`.
pub fn read(call: &Call, surroundings: &Surroundings) -> Reading {
    let _ = (call, surroundings);
    Reading::default()
}
