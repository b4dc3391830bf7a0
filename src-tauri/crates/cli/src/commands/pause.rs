use anyhow::Result;
use sayso_gate::api::Command;

use crate::show::say;
use crate::{passphrase, settings};

pub fn main(paused: bool, source: &passphrase::Source) -> Result<()> {
    let passphrase = source.get()?;
    settings::open()?.command(Command::Pause { paused }, &passphrase)?;
    Ok(if paused { say!("All bots are paused until `sayso resume`.") } else { say!("Bots can act again.") }?)
}
