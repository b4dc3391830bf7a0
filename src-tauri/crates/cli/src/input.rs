//! Reads an agent's request from standard input, within limits of size and time.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sayso_gate::MAX_MESSAGE_BYTES;

use crate::system;

/// A host that leaves standard input open has said all that it will after this much silence.
const SILENCE: Duration = Duration::from_secs(5);
const FOR_EVER: Duration = Duration::from_hours(24 * 365);

/// Without a deadline it waits for the input's end. On failure `input` holds what had come so far.
pub fn read(input: &mut Vec<u8>, deadline: Option<Instant>) -> Result<()> {
    loop {
        // Half of the time is kept for judging what has come.
        let patience =
            deadline.map_or(FOR_EVER, |end| SILENCE.min(end.saturating_duration_since(Instant::now()) / 2));
        if system::read_input(input, patience).context("The request can't be read")? == 0 {
            break;
        }
        ensure!(
            input.len() <= MAX_MESSAGE_BYTES,
            "The request is larger than {} MiB",
            MAX_MESSAGE_BYTES >> 20
        );
    }
    if input.starts_with("\u{feff}".as_bytes()) {
        input.drain(..3);
    }
    ensure!(!input.trim_ascii().is_empty(), "No request came on standard input");
    Ok(())
}
