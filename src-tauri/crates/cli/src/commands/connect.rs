use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail, ensure};
use clap::Args;
use sayso_agents::{AGENTS, Agent, Connection};
use sayso_policy::Level;

use super::level;
use crate::show::{DANGER, FAINT, GOOD, PLAIN, STRONG, card, line, say, styled};
use crate::{arguments, passphrase, settings};

#[derive(Args)]
#[command(after_help = "In a terminal it asks first, then lets you pick a level and set a passphrase.")]
pub struct Options {
    /// [default: every agent that is installed]
    #[arg(value_parser = arguments::agent())]
    agent: Option<&'static Agent>,
    /// Show the change to the agent's settings, and make none
    #[arg(long)]
    dry_run: bool,
}

pub fn main(options: Options) -> Result<()> {
    let agents = options.agent.map_or(AGENTS.to_vec(), |agent| vec![agent]);
    let mut connections = agents.into_iter().map(Connection::locate).collect::<Result<Vec<_>, _>>()?;
    connections.retain(|connection| options.agent.is_some() || connection.standing().installed);
    let known: Vec<_> = AGENTS.iter().map(|agent| agent.key).collect();
    ensure!(
        !connections.is_empty(),
        "No agent was found. Name one to connect it anyway: {}.",
        known.join(", ")
    );
    connections.iter().try_for_each(|connection| connect(connection, options.dry_run))
}

fn connect(connection: &Connection, dry_run: bool) -> Result<()> {
    let Agent { key, name, .. } = connection.agent;
    let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
    let change = connection.connecting()?;
    let file = line(connection.settings.display());
    if change.is_empty() {
        say!("{name} is already connected, in {file}.")?;
    } else {
        if dry_run || interactive {
            say!("{}", styled(STRONG, &file))?;
            show_diff(&change.diff())?;
        }
        if dry_run || (interactive && !confirm(&format!("Connect {name}?"))?) {
            return Ok(say!("Nothing was changed.")?);
        }
        change.apply()?;
        say!("{name} is connected: Sayso's hook is in {file}. Restart {name} if it is running.")?;
        if let Some(backup) = change.backup() {
            say!("The file as it was is kept in {}.", line(backup.display()))?;
        }
    }
    connection.standing().problem.iter().try_for_each(|problem| card::warning(problem))?;
    match (dry_run, interactive) {
        (true, _) => Ok(()),
        (false, true) => set_up(connection.agent),
        (false, false) => Ok(say!(
            "Requests are answered in Sayso's window, or with a passphrase in `sayso inbox`. To set the \
             passphrase and pick a level, run `sayso connect {key}` in a terminal."
        )?),
    }
}

pub(super) fn show_diff(diff: &str) -> io::Result<()> {
    diff.lines().try_for_each(|text| {
        let style = match text.chars().next() {
            Some('+') => GOOD,
            Some('-') => DANGER,
            _ => FAINT,
        };
        say!("{}", styled(style, line(text)))
    })
}

/// The first passphrase, and the level.
fn set_up(agent: &Agent) -> Result<()> {
    let control = settings::open()?;
    let overview = settings::overview(&control)?;
    let mut known_passphrase = None;
    if !overview.settings.has_passphrase {
        if overview.settings.window_used {
            return Ok(say!("Pick its level in Sayso's window, which is also where a passphrase is set.")?);
        }
        say!("")?;
        let set = passphrase::choose(|chosen| {
            control.set_first_passphrase(chosen)?;
            known_passphrase = Some(chosen.to_owned());
            Ok(())
        })?;
        if !set {
            return Ok(say!("With no passphrase, only Sayso's window can answer requests or set a level.")?);
        }
    }
    let present =
        overview.bots.iter().find(|bot| bot.agent == agent.key).map(|bot| bot.level).unwrap_or_default();
    let chosen = pick_level(present)?;
    if chosen == present {
        say!("{} is on {}.", agent.name, present.label())?;
    } else {
        level::set(&control, agent.key, chosen, &known_passphrase.map_or_else(passphrase::ask, Ok)?)?;
    }
    Ok(say!("Answer its requests in Sayso's window, or with `sayso inbox`.")?)
}

fn pick_level(present: Level) -> Result<Level> {
    say!("\n{}", styled(STRONG, "How should actions be approved?"))?;
    for (number, level) in (1..).zip(Level::ALL) {
        let label = styled(if level == present { STRONG } else { PLAIN }, format!("{:16}", level.label()));
        say!("  {number}  {label}  {}", styled(FAINT, arguments::what_it_asks(level)))?;
    }
    loop {
        let typed = prompt(&format!("Level [{}]:", present.label()))?;
        let mut levels = (1..).zip(Level::ALL);
        match levels.find(|(number, level)| typed == number.to_string() || typed == level.id()) {
            Some((_, level)) => return Ok(level),
            None if typed.is_empty() => return Ok(present),
            None => say!("Type a number from 1 to {}.", Level::ALL.len())?,
        }
    }
}

fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(prompt(&format!("{question} [Y/n]"))?.as_str(), "" | "y" | "yes"))
}

fn prompt(question: &str) -> Result<String> {
    write!(io::stdout(), "{question} ")?;
    io::stdout().flush()?;
    match io::stdin().lines().next() {
        Some(typed) => Ok(typed?.trim().to_lowercase()),
        None => bail!("The terminal closed before you answered."),
    }
}
