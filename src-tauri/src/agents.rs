//! Connecting agents from the window.

use sayso_agents::{AGENTS, Agent, Connection};
use sayso_gate::{
    Gate,
    api::{Approver, Command, GateError, Response},
};
use sayso_policy::Level;

use crate::{api::AgentState, bridge::failure};

pub fn states() -> Result<Vec<AgentState>, GateError> {
    let state = |agent: &'static Agent| {
        let connection = Connection::locate(agent).map_err(failure)?;
        let standing = connection.standing();
        Ok(AgentState {
            agent: agent.key.to_owned(),
            name: agent.name.to_owned(),
            installed: standing.installed,
            connected: standing.connected,
            settings: connection.settings,
            problem: standing.problem,
        })
    };
    AGENTS.iter().copied().map(state).collect()
}

pub fn connect(gate: &Gate, key: &str, level: Level) -> Result<(), GateError> {
    let agent = find(key)?;
    let change = Connection::locate(agent).and_then(|connection| connection.connecting()).map_err(failure)?;
    // The level comes first, so that no thread can start under another.
    let add = Command::AddBot { agent: agent.key.to_owned(), name: agent.name.to_owned() };
    if let Response::Done { id: Some(bot) } = gate.command(add, Approver::Window)? {
        gate.command(Command::SetBotLevel { bot, level }, Approver::Window)?;
    }
    change.apply().map_err(failure)
}

pub fn disconnect(key: &str) -> Result<(), GateError> {
    Connection::locate(find(key)?).and_then(|connection| connection.disconnecting()?.apply()).map_err(failure)
}

fn find(key: &str) -> Result<&'static Agent, GateError> {
    sayso_agents::find(key).ok_or_else(|| failure(format!("Sayso can't connect `{key}`.")))
}
