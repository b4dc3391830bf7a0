mod choice;

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::Args;
use sayso_gate::api::{Card, ErrorCode, Id, Status};
use sayso_gate::client::Control;
use sayso_policy::Mark;

use self::choice::Choice;
use crate::show::{FAINT, card, line, say, styled};
use crate::{passphrase, settings, system};

const ARMING_TIME: Duration = Duration::from_millis(500);
const IRREVERSIBLE_ARMING_TIME: Duration = Duration::from_secs(1);
/// A printed card can't fill in, so its preview gets this long to arrive first.
const PREVIEW_TIME: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    passphrase: passphrase::Source,
}

enum Stir {
    Typed { text: String, at: Instant },
    TerminalClosed,
    GateChanged,
    GateClosed,
}

struct Inbox {
    control: Control,
    passphrase: String,
    stirs: Receiver<Stir>,
    skipped: HashSet<Id>,
}

/// Whether to go on to the next request.
type GoOn = bool;

pub fn main(options: Options) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "The inbox needs a terminal. In a script, use `sayso pending --json` and `sayso answer`."
    );
    let control = settings::open()?;
    let passphrase = options.passphrase.get()?;
    control.check_passphrase(&passphrase)?;
    let stirs = listen(&control)?;
    let mut inbox = Inbox { control, passphrase, stirs, skipped: HashSet::new() };
    while inbox.next()? {}
    Ok(())
}

fn listen(control: &Control) -> Result<Receiver<Stir>> {
    let (from_gate, stirs) = mpsc::channel();
    let from_terminal = from_gate.clone();
    let events = control.watch()?;
    thread::spawn(move || {
        let changes = events.map_while(Result::ok).map(|_| Stir::GateChanged);
        changes.chain([Stir::GateClosed]).try_for_each(|stir| from_gate.send(stir))
    });
    thread::spawn(move || {
        let lines =
            io::stdin().lines().map_while(Result::ok).map(|text| Stir::Typed { text, at: Instant::now() });
        lines.chain([Stir::TerminalClosed]).try_for_each(|stir| from_terminal.send(stir))
    });
    Ok(stirs)
}

impl Inbox {
    fn next(&mut self) -> Result<GoOn> {
        let mut said_idle = false;
        loop {
            let waiting = settings::overview(&self.control)?.waiting;
            if let Some(position) = waiting.iter().position(|request| !self.skipped.contains(&request.id)) {
                say!("\n{}", styled(FAINT, format!("──── {} of {} ────", position + 1, waiting.len())))?;
                return self.present(waiting[position].id);
            }
            if !std::mem::replace(&mut said_idle, true) {
                let state = match waiting.len() {
                    0 => "Nothing is waiting.".into(),
                    count => format!("{count} skipped; Enter shows them again."),
                };
                say!("\n{}", styled(FAINT, format!("{state} New requests appear here. Type q to quit.")))?;
            }
            match self.stir()? {
                Stir::TerminalClosed => return Ok(false),
                Stir::Typed { text, .. } if text.trim() == "q" => return Ok(false),
                Stir::Typed { .. } => self.skipped.clear(),
                _ => {}
            }
        }
    }

    fn stir(&self) -> Result<Stir> {
        match self.stirs.recv() {
            Ok(Stir::GateClosed) | Err(_) => bail!("The gate has stopped. Nothing that waited was allowed."),
            Ok(stir) => Ok(stir),
        }
    }

    /// Keeps one request on screen until it is answered, skipped, changed or over.
    fn present(&mut self, id: Id) -> Result<GoOn> {
        let mut shown = settings::card(&self.control, id)?;
        if shown.preview.is_none() {
            thread::sleep(PREVIEW_TIME);
            shown = settings::card(&self.control, id)?;
        }
        card::in_full(&shown)?;
        choice::list(&shown)?;
        let armed = arm(&shown)?;
        loop {
            let text = match self.stir()? {
                Stir::Typed { text, at } if at >= armed => text,
                Stir::TerminalClosed => return Ok(false),
                _ => {
                    let now = settings::card(&self.control, id)?;
                    if now.summary.status != Status::Pending {
                        return self.show_ending(id, "\n");
                    } else if (now.revision, &now.preview) != (shown.revision, &shown.preview) {
                        say!("\nThere is more to see on this request.")?;
                        return Ok(true);
                    }
                    continue;
                }
            };
            match Choice::read(&text, &shown) {
                Some(Choice::Quit) => return Ok(false),
                Some(Choice::Skip) => {
                    self.skipped.insert(id);
                    return Ok(true);
                }
                Some(Choice::Send(command)) => match self.control.command(command, &self.passphrase) {
                    Ok(_) => return self.show_ending(id, ""),
                    Err(error) if error.code == ErrorCode::Unreachable => return Err(error.into()),
                    Err(error) => {
                        card::warning(&error.message)?;
                        return Ok(true);
                    }
                },
                None => prompt("That is none of the answers above. Your answer: ")?,
            }
        }
    }

    fn show_ending(&self, id: Id, lead: &str) -> Result<GoOn> {
        let action = settings::card(&self.control, id)?.summary;
        write!(io::stdout(), "{lead}")?;
        card::on_one_line(&action)?;
        action.ending.iter().try_for_each(|ending| say!("       {}", styled(FAINT, line(&ending.how))))?;
        Ok(true)
    }
}

/// Waits until the card has been on screen for a moment, and forgets all that was typed before then.
fn arm(card: &Card) -> io::Result<Instant> {
    let irreversible = card.summary.marks.contains(&Mark::Irreversible);
    thread::sleep(if irreversible { IRREVERSIBLE_ARMING_TIME } else { ARMING_TIME });
    system::discard_typed_input();
    let armed = Instant::now();
    prompt("\r\x1b[KYour answer: ")?;
    Ok(armed)
}

fn prompt(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())?;
    io::stdout().flush()
}
