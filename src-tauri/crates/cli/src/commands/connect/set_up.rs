//! What follows connecting: the first passphrase, each bot's level, and its own allow list.

use anyhow::Result;
use sayso_agents::Connection;
use sayso_gate::api::Command;
use sayso_gate::client::Control;
use sayso_policy::{Rule, Ruling, Scope};

use super::questions::{confirm, pick_level};
use crate::commands::level;
use crate::show::{line, say};
use crate::{passphrase, settings};

pub fn ask_the_person(connections: &[&Connection], source: &passphrase::Source) -> Result<()> {
    let control = settings::open()?;
    let overview = settings::overview(&control)?;
    let mut known = None;
    if !overview.settings.has_passphrase {
        if overview.settings.window_used {
            return Ok(say!("Pick a level in Sayso's window, which is also where a passphrase is set.")?);
        }
        say!("")?;
        let set = passphrase::choose(|chosen| {
            control.set_first_passphrase(chosen)?;
            known = Some(chosen.to_owned());
            Ok(())
        })?;
        if !set {
            return Ok(say!("With no passphrase, only Sayso's window can answer requests or set a level.")?);
        }
    }
    // It is asked for once, and only if something is to change.
    let mut passphrase = || -> Result<String> {
        let passphrase = known.take().map_or_else(|| source.get(), Ok)?;
        Ok(known.insert(passphrase).clone())
    };
    for connection in connections {
        let (key, name) = (connection.agent.key, connection.agent.name);
        let present =
            overview.bots.iter().find(|bot| bot.agent == key).map(|bot| bot.level).unwrap_or_default();
        let chosen = pick_level(name, present)?;
        if chosen != present {
            level::set(&control, key, chosen, &passphrase()?)?;
        }
        let allowed = connection.allow_list();
        if !allowed.is_empty() {
            say!(
                "\n{name}'s own settings allow these. As Sayso's rules, none would cover a send or a delete."
            )?;
            allowed.iter().try_for_each(|allowance| say!("  {}", line(&allowance.target)))?;
            if confirm("Import them?", false)? {
                save_rules(&control, connection, &passphrase()?)?;
            }
        }
    }
    Ok(say!("Answer requests in Sayso's window, or with `sayso inbox`.")?)
}

pub fn import(connections: &[&Connection], passphrase: &str) -> Result<()> {
    let control = settings::open()?;
    connections.iter().try_for_each(|connection| save_rules(&control, connection, passphrase))
}

fn save_rules(control: &Control, connection: &Connection, passphrase: &str) -> Result<()> {
    let bot = settings::bot_or_new(control, connection.agent.key, passphrase)?;
    for allowance in connection.allow_list() {
        let rule = Rule {
            ruling: Ruling::Allow,
            target: allowance.target,
            scope: Scope::Bot { bot },
            covers: Vec::new(),
        };
        match control.command(Command::AddRule { rule }, passphrase) {
            Ok(_) => say!("Imported {}", line(allowance.entry))?,
            Err(error) => say!("Left out {}: {}", line(allowance.entry), line(error))?,
        }
    }
    Ok(())
}
