//! The terminal's way to the gate's state and settings.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use sayso_agents::AGENTS;
use sayso_gate::Home;
use sayso_gate::api::{Bot, Card, Command, ErrorCode, Id, Overview, Query, Response, Space};
use sayso_gate::client::Control;

use crate::launch;
use crate::show::note;

/// Sends a query, and takes a field from the response of the same name.
macro_rules! query {
    ($control:expr, $query:expr, $response:pat => $fields:expr) => {
        match $control.query($query) {
            Ok($response) => Ok($fields),
            Ok(_) => Err(anyhow::anyhow!("The gate answered another question than it was asked.")),
            Err(error) => Err(error.into()),
        }
    };
}
pub(crate) use query;

/// Connects to the gate, starting it if need be.
pub fn open() -> Result<Control> {
    let home = Home::locate()?;
    launch::reach(|| Control::connect(&home), None)
}

/// Connects to the gate for the sake of its waiting requests, which a new gate would not have.
pub fn open_running() -> Result<Control> {
    Control::connect(&Home::locate()?).map_err(|error| match error.code {
        ErrorCode::Unreachable => anyhow!("{error} No request can be waiting."),
        _ => error.into(),
    })
}

pub fn overview(control: &Control) -> Result<Overview> {
    query!(control, Query::Overview, Response::Overview { overview } => overview)
}

pub fn pending(control: &Control) -> Result<Vec<Card>> {
    query!(control, Query::Pending, Response::Pending { cards } => cards)
}

pub fn card(control: &Control, id: Id) -> Result<Card> {
    query!(control, Query::Card { id }, Response::Card { card } => *card)
}

/// Carries out a command that makes something, and returns its id.
pub fn make(control: &Control, command: Command, passphrase: &str) -> Result<Id> {
    match control.command(command, passphrase)? {
        Response::Done { id: Some(id) } => Ok(id),
        _ => Err(anyhow!("The gate did not say what it made.")),
    }
}

/// A known agent's key or name stands for that agent's bot. Any other name is its own key.
pub fn key_and_name(bot: &str) -> (String, String) {
    let known = AGENTS
        .iter()
        .find(|agent| [agent.key, agent.name].iter().any(|it| it.eq_ignore_ascii_case(bot.trim())));
    known.map_or((bot.into(), bot.into()), |agent| (agent.key.into(), agent.name.into()))
}

/// The bot with this key or name. It is added if it hasn't acted yet, so that it can be set up beforehand.
pub fn bot_or_new(control: &Control, bot: &str, passphrase: &str) -> Result<Id> {
    let (agent, name) = key_and_name(bot);
    let (before, is_agent) = (overview(control)?.bots, sayso_agents::find(&agent).is_some());
    let id = make(control, Command::AddBot { agent, name }, passphrase)?;
    if !is_agent && before.iter().all(|known| known.id != id) {
        note(&format!("No bot was called `{bot}`, so this made one. `sayso level` lists them all."));
    }
    Ok(id)
}

pub fn bot(control: &Control, name: &str) -> Result<Bot> {
    let bots = overview(control)?.bots;
    let by_name = || bots.iter().find(|bot| bot.name.to_lowercase() == name.to_lowercase());
    let found = bots.iter().find(|bot| bot.agent == key_and_name(name).0).or_else(by_name);
    found.cloned().with_context(|| format!("No bot is called `{name}`. `sayso level` lists them."))
}

pub fn space(control: &Control, folder: &Path) -> Result<Space> {
    let resolved = folder.canonicalize().unwrap_or_else(|_| folder.into());
    overview(control)?.spaces.into_iter().find(|space| space.folder == resolved).with_context(|| {
        format!(
            "{0} follows the defaults. Customize it first: `sayso level --space {0} LEVEL`.",
            folder.display()
        )
    })
}
