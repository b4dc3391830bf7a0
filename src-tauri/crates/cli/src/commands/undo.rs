use anyhow::Result;
use clap::Args;
use sayso_gate::api::{Command, Id};

use crate::show::{card, say};
use crate::{passphrase, settings};

#[derive(Args)]
pub struct Options {
    /// The action, as `sayso log` lists it
    id: Id,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

pub fn main(options: Options) -> Result<()> {
    let passphrase = options.passphrase.get()?;
    let control = settings::open()?;
    let request = settings::make(&control, Command::Undo { action: options.id }, &passphrase)?;
    card::in_full(&settings::card(&control, request)?)?;
    Ok(say!("\nNothing has changed yet. To go ahead: sayso answer {request} allow")?)
}
