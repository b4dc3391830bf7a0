//! What an agent's own settings already allow, as targets for Sayso's rules.

use sayso_policy::Target;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// As the agent's settings spell it.
    pub entry: String,
    pub target: Target,
}

/// Reads a list of `Tool` and `Tool(detail)` entries. Those that no rule of Sayso's matches are left out.
pub fn entries(
    list: &Value,
    target: fn(tool: &str, detail: Option<&str>) -> Option<Target>,
) -> Vec<Allowance> {
    let read = |entry: &str| {
        let parts = entry.strip_suffix(')').and_then(|rest| rest.split_once('('));
        let (tool, detail) = parts.map_or((entry, None), |(tool, detail)| (tool, Some(detail)));
        Some(Allowance { entry: entry.into(), target: target(tool, detail)? })
    };
    list.as_array().into_iter().flatten().filter_map(|entry| read(entry.as_str()?)).collect()
}

/// Commands that start with these words.
pub fn prefix(line: &str) -> Option<Target> {
    Some(Target::Command { words: words(line)? })
}

/// `git status *` for commands that start so, and `git status` for just that.
pub fn pattern(line: &str) -> Option<Target> {
    match line.strip_suffix(" *").or(line.strip_suffix(":*")) {
        Some(start) => prefix(start),
        None => Some(Target::ExactCommand { words: words(line)?, folder: None, paths: Vec::new() }),
    }
}

pub fn site(host: &str) -> Option<Target> {
    is_plain(host).then(|| Target::Site { host: host.into() })
}

pub fn tool(tool: &str) -> Option<Target> {
    is_plain(tool).then(|| Target::Tool { app: None, tool: tool.into() })
}

/// One tool of an app, or all of them for `*`.
pub fn app_tool(app: &str, tool: &str) -> Option<Target> {
    let app = Some(app).filter(|app| is_plain(app))?.into();
    match tool {
        "*" => Some(Target::App { app }),
        _ => is_plain(tool).then(|| Target::Tool { app: Some(app), tool: tool.into() }),
    }
}

fn words(line: &str) -> Option<Vec<String>> {
    shlex::split(line).filter(|words| is_plain(line) && !words.is_empty())
}

/// It has no wildcard, and nothing that a shell would expand or split at.
fn is_plain(text: &str) -> bool {
    !text.is_empty()
        && !text.contains(['*', '?', '[', '{', '$', '`', '&', '|', ';', '<', '>', '(', '#', '\n'])
}
