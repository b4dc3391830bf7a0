//! Speaks each agent's hook dialect, and connects it to Sayso.
//!
//! `adapters` describes each agent, mostly as data. `dialect` reads and answers hooks from that description,
//! and `connection` installs them.

mod adapters;
mod agent;
mod allow_list;
mod connection;
mod dialect;
pub mod mcp;

pub use adapters::AGENTS;
pub use agent::{Agent, Heard, Reply};
pub use allow_list::Allowance;
pub use connection::{Change, Connection, ConnectionError, Standing};

/// The agent with this key: `claude-code`.
pub fn find(key: &str) -> Option<&'static Agent> {
    AGENTS.iter().copied().find(|agent| agent.key == key)
}
