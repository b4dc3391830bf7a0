//! Connecting agents, and putting their MCP servers behind Sayso, from the window.

use sayso_agents::{
    AGENTS, Agent, Change, Connection,
    mcp::{AppServers, Apps, ServerKey, Switch},
};
use sayso_gate::{
    Gate,
    api::{Approver, Command, GateError, Response},
};
use sayso_policy::Level;

use crate::{
    api::{AgentState, Allowance, DesktopIntent},
    bridge::failure,
};

pub fn states() -> Result<Vec<AgentState>, GateError> {
    let state = |agent: &'static Agent| {
        let connection = Connection::locate(agent).map_err(failure)?;
        let allowed = connection.allow_list().into_iter();
        let allow_list = allowed.map(|one| Allowance { entry: one.entry, target: one.target }).collect();
        let standing = connection.standing();
        Ok(AgentState {
            agent: agent.key.to_owned(),
            name: agent.name.to_owned(),
            installed: standing.installed,
            connected: standing.connected,
            settings: connection.settings,
            problem: standing.problem,
            unseen: agent.unseen.iter().map(ToString::to_string).collect(),
            allow_list,
        })
    };
    AGENTS.iter().copied().map(state).collect()
}

pub fn app_servers() -> Result<AppServers, GateError> {
    Ok(Apps::locate().map_err(failure)?.list())
}

pub fn connect(gate: &Gate, key: &str, level: Level) -> Result<(), GateError> {
    let (agent, change) = (find(key)?, connecting(key)?);
    // The level comes first, so that no thread can start under another.
    let add = Command::AddBot { agent: agent.key.to_owned(), name: agent.name.to_owned() };
    if let Response::Done { id: Some(bot) } = gate.command(add, Approver::Window)? {
        gate.command(Command::SetBotLevel { bot, level }, Approver::Window)?;
    }
    change.apply().map_err(failure)
}

pub fn disconnect(key: &str) -> Result<(), GateError> {
    disconnecting(key)?.apply().map_err(failure)
}

pub fn switch_server(key: &ServerKey, behind_sayso: bool) -> Result<(), GateError> {
    switching(key, behind_sayso)?.apply().map_err(failure)
}

/// The unified diff that `intent` would make to an agent's settings. It is empty where nothing would change.
pub fn preview(intent: &DesktopIntent) -> Result<String, GateError> {
    let change = match intent {
        DesktopIntent::Connect { agent, .. } => connecting(agent)?,
        DesktopIntent::Disconnect { agent } => disconnecting(agent)?,
        DesktopIntent::SwitchAppServer { key, behind_sayso } => switching(key, *behind_sayso)?.settings,
        _ => return Ok(String::new()),
    };
    Ok(change.diff())
}

fn connecting(key: &str) -> Result<Change, GateError> {
    Connection::locate(find(key)?).and_then(|connection| connection.connecting()).map_err(failure)
}

fn disconnecting(key: &str) -> Result<Change, GateError> {
    Connection::locate(find(key)?).and_then(|connection| connection.disconnecting()).map_err(failure)
}

fn switching(key: &ServerKey, behind_sayso: bool) -> Result<Switch, GateError> {
    Apps::locate().and_then(|apps| apps.switching(key, behind_sayso)).map_err(failure)
}

fn find(key: &str) -> Result<&'static Agent, GateError> {
    sayso_agents::find(key).ok_or_else(|| failure(format!("Sayso can't connect `{key}`.")))
}
