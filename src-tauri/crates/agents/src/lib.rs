//! Speaks each agent's hook dialect, and connects it to Sayso.
//!
//! An agent is one [`Agent`] value, defined in its own folder and listed in [`AGENTS`].

mod agent;
mod claude_code;
mod connection;
pub mod mcp;

pub use agent::{Agent, Heard, Reply};
pub use connection::{Change, Connection, ConnectionError, Standing};

pub static AGENTS: &[&Agent] = &[&claude_code::AGENT];

/// The agent with this key: `claude-code`.
pub fn find(key: &str) -> Option<&'static Agent> {
    AGENTS.iter().copied().find(|agent| agent.key == key)
}
