//! `--jsonl`: one verdict for each line, whatever the line holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sayso_effects::{Call, Shell};
use sayso_gate::{Checker, MAX_MESSAGE_BYTES};
use serde::Deserialize;
use serde_json::json;

use crate::show;

#[derive(Deserialize)]
#[serde(expecting = "an object with a `command`")]
struct Line {
    command: String,
    shell: Option<String>,
}

pub fn check(checker: &Checker, file: &Path, shell: Shell, folder: &Path) -> Result<()> {
    let unreadable = || format!("{} can't be read", file.display());
    let mut input: Box<dyn BufRead> = if file == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(file).with_context(unreadable)?))
    };
    let start = input.fill_buf().with_context(unreadable)?;
    let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..]);
    ensure!(!is_utf16, "{} is saved as UTF-16. Save it as UTF-8.", file.display());
    for number in 1u64.. {
        let Some(line) = next_line(&mut input).with_context(unreadable)? else { break };
        show::json(&match call(&line, shell) {
            Ok(call) => super::verdict(&checker.check(&call, folder)),
            Err(fault) => {
                let reason = format!("Asked because line {number} can't be read: {fault:#}.");
                json!({ "verdict": "ask", "kinds": [], "reason": reason })
            }
        })?;
    }
    Ok(())
}

/// Of a line that is too long, only enough is kept to tell so.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.by_ref().take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn call(line: &[u8], default_shell: Shell) -> Result<Call> {
    ensure!(line.len() <= MAX_MESSAGE_BYTES, "it is longer than {} MiB", MAX_MESSAGE_BYTES >> 20);
    let text = str::from_utf8(line).ok().context("it is not UTF-8")?.trim_start_matches('\u{feff}').trim();
    ensure!(!text.is_empty(), "it is empty");
    ensure!(text.starts_with('{'), "it is not a JSON object");
    let Line { command, shell } = serde_json::from_str(text)?;
    let shell = shell.map_or(Ok(default_shell), |name| super::shell(&name)).map_err(anyhow::Error::msg)?;
    Ok(Call::Shell { command, shell })
}
