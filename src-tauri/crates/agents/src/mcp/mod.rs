//! Connected apps: the proxy that gates an MCP server's tool calls, and the settings that lead to it.

mod clients;
mod proxy;
mod settings;

pub use proxy::{MAX_LINE_BYTES, Proxy, ProxyOptions};
pub use settings::{AppServer, AppServers, Apps, AppsError, ServerKey, Switch};
