use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;
use sayso_effects::{Call, Shell};
use sayso_gate::api::{Happening, Origin, Outcome, Submission};

use crate::show::note;
use crate::submit::{self, Caller, REFUSED};
use crate::system;

const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

#[derive(Args)]
#[command(after_help = "The exit status is the command's own, or 77 when it is refused.")]
pub struct Options {
    #[command(flatten)]
    caller: Caller,
    /// The program and its arguments. No shell reads them; for a whole line, use `sh -c 'LINE'`
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn main(options: Options) -> ExitCode {
    let call_id = submit::new_call_id();
    let words = &options.command;
    let origin = match approval(&options, &call_id) {
        Ok(origin) => origin,
        Err(reason) => {
            note(&format!("sayso: {reason}"));
            return ExitCode::from(REFUSED);
        }
    };
    let ended = system::run_in_place(Command::new(&words[0]).args(&words[1..]));
    let _gate_is_gone = submit::report(origin, Happening::CallEnded { call_id }, None);
    ended.map_or_else(
        |error| {
            note(&format!("sayso: `{}` could not be run: {error}", words[0].display()));
            ExitCode::from(if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN })
        },
        system::end_like,
    )
}

fn approval(options: &Options, call_id: &str) -> Result<Origin, String> {
    let submission =
        submission(options, call_id).map_err(|error| submit::not_checked(format_args!("{error:#}")))?;
    let origin = submission.origin.clone();
    let on_waiting = |id| {
        if io::stderr().is_terminal() {
            note(&format!(
                "sayso: Waiting for an answer to request {id}, in Sayso's window or `sayso inbox`."
            ));
        }
    };
    match submit::submit(submission, options.caller.deadline(), on_waiting) {
        Outcome::Allow { edited: None, .. } => Ok(origin),
        Outcome::Allow { .. } => Err(submit::not_checked("What was allowed is an edited command")),
        Outcome::Refuse { reason, .. } => Err(reason),
    }
}

fn submission(Options { caller, command }: &Options, call_id: &str) -> Result<Submission> {
    let words: Option<Vec<_>> = command.iter().map(|word| word.to_str()).collect();
    let words = words.context("An argument is not valid Unicode, so no card could show it")?;
    Ok(Submission {
        origin: caller.origin()?,
        tool: "shell".into(),
        call: Call::Shell { command: shlex::try_join(words)?, shell: Shell::Bash },
        call_id: Some(call_id.into()),
        second_look: false,
        reason: caller.reason.clone(),
        patience_ms: None,
        editable: false,
        by_person: caller.bot.is_none() && io::stdin().is_terminal(),
    })
}
