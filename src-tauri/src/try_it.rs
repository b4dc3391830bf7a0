//! "Try it": a real request about a scratch file, through the same path as any agent's.

use std::{
    env, fs, io,
    path::PathBuf,
    process::{Command, Stdio},
};

use sayso_gate::api::{Event, GateError, Id, Query, Response};
use tauri::async_runtime::spawn_blocking;
use tokio::sync::broadcast::error::RecvError;

use crate::bridge::{Shell, failure};

const FILE: &str = "scratch-note.txt";
const CONTENT: &str = "Sayso made this file so that you can try a request. Nothing needs it.\n";

/// Returns once the request waits. `sayso run` lives on until it is answered.
pub async fn request(shell: &Shell) -> Result<Id, GateError> {
    let folder =
        scratch_folder().map_err(|error| failure(format!("A scratch file couldn't be made: {error}")))?;
    let remove: &[&str] = if cfg!(windows) { &["cmd", "/c", "del", FILE] } else { &["rm", FILE] };
    let program =
        env::current_exe().map_err(failure)?.with_file_name(format!("sayso{}", env::consts::EXE_SUFFIX));
    let mut run = Command::new(&program);
    run.args(["run", "--bot", "Demo bot", "--"]).args(remove).current_dir(&folder).stdin(Stdio::null());

    let mut events = shell.gate.subscribe();
    let mut ended = spawn_blocking(move || run.output());
    loop {
        tokio::select! {
            output = &mut ended => {
                let output = output
                    .map_err(failure)?
                    .map_err(|error| failure(format!("`{}` couldn't be run: {error}", program.display())))?;
                let said = String::from_utf8_lossy(&output.stderr);
                return Err(failure(format!("The demo ended without a request. {}", said.trim())));
            }
            event = events.recv() => if matches!(event, Ok(Event::Requested { .. }) | Err(RecvError::Lagged(_)))
                && let Response::Pending { cards } = shell.with_gate(|gate| gate.query(Query::Pending)).await?
                && let Some(card) = cards.iter().find(|card| card.folder.file_name() == folder.file_name())
            {
                return Ok(card.summary.id);
            },
        }
    }
}

/// The folder outlives the request, so that Undo has somewhere to put the file back.
fn scratch_folder() -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("try-it-").tempdir()?.keep();
    fs::write(folder.join(FILE), CONTENT)?;
    Ok(folder)
}
