//! Where each agent lists its MCP servers, and in what words.

use std::env;
use std::path::{Path, PathBuf};

use super::document::Syntax;
use crate::mcp::clients::{self, KnownClient};

pub struct Format {
    pub client: &'static KnownClient,
    pub files: fn(home: &Path) -> Vec<PathBuf>,
    pub syntax: Syntax,
    /// The key that holds the servers.
    pub servers: &'static str,
    /// `command` lists the arguments too, and there is no `args`.
    pub one_list: bool,
    pub env: &'static str,
    pub headers: &'static str,
    /// The `type` of a local server and of a remote one, where there are types.
    pub types: Option<[&'static str; 2]>,
    /// The key of a call's time-out, and how many of its units make a second.
    pub timeout: Option<(&'static str, u64)>,
    /// A server gets only the variables that `env_vars` names, and headers can be taken from variables.
    pub names_variables: bool,
    /// What comes before a variable's name, and its closing brace, in a value.
    pub variable_start: &'static str,
}

const USUAL: Format = Format {
    client: &clients::CURSOR,
    files: |home| vec![home.join(".cursor/mcp.json")],
    syntax: Syntax::JsonWithComments,
    servers: "mcpServers",
    one_list: false,
    env: "env",
    headers: "headers",
    types: Some(["stdio", "http"]),
    timeout: Some(("timeout", 1000)),
    names_variables: false,
    variable_start: "${",
};

pub static FORMATS: [Format; 6] = [
    Format {
        client: &clients::CLAUDE_CODE,
        files: |home| vec![folder("CLAUDE_CONFIG_DIR", home).join(".claude.json")],
        syntax: Syntax::Json,
        ..USUAL
    },
    Format {
        client: &clients::CODEX,
        files: |home| vec![folder("CODEX_HOME", &home.join(".codex")).join("config.toml")],
        syntax: Syntax::Toml,
        servers: "mcp_servers",
        headers: "http_headers",
        types: None,
        timeout: Some(("tool_timeout_sec", 1)),
        names_variables: true,
        ..USUAL
    },
    Format {
        client: &clients::GEMINI,
        files: |home| vec![folder("GEMINI_CLI_HOME", home).join(".gemini/settings.json")],
        ..USUAL
    },
    Format {
        client: &clients::COPILOT,
        files: |home| vec![folder("COPILOT_HOME", &home.join(".copilot")).join("mcp-config.json")],
        types: Some(["local", "http"]),
        ..USUAL
    },
    Format {
        client: &clients::OPENCODE,
        files: |home| {
            let folder = folder("XDG_CONFIG_HOME", &home.join(".config")).join("opencode");
            ["opencode.jsonc", "opencode.json", "config.json"].map(|name| folder.join(name)).into()
        },
        servers: "mcp",
        one_list: true,
        variable_start: "{env:",
        env: "environment",
        types: Some(["local", "remote"]),
        ..USUAL
    },
    Format { timeout: None, variable_start: "${env:", ..USUAL },
];

fn folder(variable: &str, usual: &Path) -> PathBuf {
    env::var_os(variable).filter(|folder| !folder.is_empty()).map_or(usual.into(), PathBuf::from)
}
