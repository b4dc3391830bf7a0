use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use sayso_gate::api::{Answer, Command, Id, Shown, Status};

use crate::show::{card, say};
use crate::{passphrase, settings};

#[derive(Args)]
pub struct Options {
    /// The request, as `sayso pending` lists it
    id: Id,
    #[arg(ignore_case = true)]
    answer: Choice,
    /// With deny: let the bot carry on, and tell it what should change
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// With allow: take one of the card's `offers`, by its key
    #[arg(long, value_name = "KEY")]
    grant: Option<String>,
    /// Fail if the request is no longer at this `revision`, as when it has been edited
    #[arg(long, value_name = "NUMBER")]
    revision: Option<u32>,
    #[command(flatten)]
    passphrase: passphrase::Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// Exactly this action runs, once
    Allow,
    /// It doesn't run, and the turn ends
    Deny,
}

pub fn main(options: Options) -> Result<()> {
    let answer = match (options.answer, options.note, options.grant) {
        (Choice::Allow, None, None) => Answer::AllowOnce,
        (Choice::Allow, None, Some(key)) => Answer::Grant { key },
        (Choice::Deny, None, None) => Answer::Deny,
        (Choice::Deny, Some(note), None) => Answer::DenyAndSend { note },
        _ => bail!("`--note` goes with deny, and `--grant` with allow."),
    };
    let control = settings::open_running()?;
    let request = settings::card(&control, options.id)?;
    let summary = &request.summary;
    let how = summary.ending.as_ref().map_or(&summary.because, |ending| &ending.how);
    ensure!(summary.status == Status::Pending, "Request {} has already ended: {how}", options.id);
    if options.passphrase.file().is_none() {
        card::in_full(&request)?;
        say!("")?;
    }
    let request = Shown { id: options.id, revision: options.revision.unwrap_or(request.revision) };
    control.command(Command::Answer { request, answer }, &options.passphrase.get()?)?;
    Ok(card::on_one_line(&settings::card(&control, options.id)?.summary)?)
}
