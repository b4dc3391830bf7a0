//! The agents as MCP clients: what each calls itself, and how long it waits for a tool.

use std::time::Duration;

/// What the official SDKs wait.
const USUAL_TIMEOUT: Duration = Duration::from_mins(1);
/// A client that progress keeps waiting is given up on after this long.
pub const LONGEST_WAIT: Duration = Duration::from_hours(24);
const LONGEST_NAME: usize = 60;

pub struct KnownClient {
    pub key: &'static str,
    pub name: &'static str,
    /// How its `clientInfo.name` starts.
    introduction: &'static str,
    timeout: Duration,
    progress_restarts_it: bool,
}

const fn known(
    key: &'static str,
    name: &'static str,
    introduction: &'static str,
    minutes: u64,
    progress_restarts_it: bool,
) -> KnownClient {
    KnownClient { key, name, introduction, timeout: Duration::from_mins(minutes), progress_restarts_it }
}

pub const CLAUDE_CODE: KnownClient = known("claude-code", "Claude Code", "claude-code", 30, true);
pub const CODEX: KnownClient = known("codex", "Codex", "codex-mcp-client", 5, false);
pub const GEMINI: KnownClient = known("gemini", "Gemini CLI", "gemini-cli", 10, false);
pub const COPILOT: KnownClient = known("copilot", "Copilot CLI", "copilot-cli", 3, true);
pub const OPENCODE: KnownClient = known("opencode", "OpenCode", "opencode", 1, true);
pub const CURSOR: KnownClient = known("cursor", "Cursor", "cursor", 1, false);

/// The client at the other end of the proxy.
#[derive(Default)]
pub struct Client {
    known: Option<&'static KnownClient>,
    own_name: Option<String>,
}

impl Client {
    pub fn called(name: &str) -> Self {
        let all = [&CLAUDE_CODE, &CODEX, &GEMINI, &COPILOT, &OPENCODE, &CURSOR];
        let known = all.into_iter().find(|known| name.to_lowercase().starts_with(known.introduction));
        let own_name: String = name.trim().chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
        Self { known, own_name: Some(own_name).filter(|name| !name.is_empty()) }
    }

    /// Its bot's key and name.
    pub fn bot(&self) -> (String, String) {
        let own_name = self.own_name.as_deref().unwrap_or("MCP client");
        let (key, name) = self.known.map_or((own_name, own_name), |known| (known.key, known.name));
        (key.into(), name.into())
    }

    /// How long a call may wait for its answer.
    pub fn patience(&self, hears_progress: bool) -> Duration {
        short_of(match self.known {
            Some(known) if known.progress_restarts_it && hears_progress => LONGEST_WAIT,
            Some(known) => known.timeout,
            None => USUAL_TIMEOUT,
        })
    }
}

/// Leaves a call that is allowed at the last moment some time to run.
pub fn short_of(timeout: Duration) -> Duration {
    timeout - (timeout / 6).min(Duration::from_mins(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_client_is_refused_before_it_gives_up() {
        for (name, key, plain, with_progress) in [
            ("claude-code", "claude-code", 1740, 86340),
            ("codex-mcp-client", "codex", 250, 250),
            ("gemini-cli-mcp-client", "gemini", 540, 540),
            ("copilot-cli", "copilot", 150, 86340),
            ("opencode", "opencode", 50, 86340),
            ("cursor-vscode", "cursor", 50, 50),
            ("My\n agent", "My agent", 50, 50),
            (" ", "MCP client", 50, 50),
        ] {
            let client = Client::called(name);
            let seconds = |progress| client.patience(progress).as_secs();
            assert_eq!((client.bot().0.as_str(), seconds(false), seconds(true)), (key, plain, with_progress));
        }
    }
}
