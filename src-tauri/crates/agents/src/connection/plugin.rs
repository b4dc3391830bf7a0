//! A plugin file that is all Sayso's, but for the one line that says where Sayso is.

use super::hook_command::HookCommand;

const LINE_START: &str = "\nconst SAYSO = ";

pub fn write(source: &str, hook: &HookCommand) -> Result<String, String> {
    let place = serde_json::to_string(hook).map_err(|error| error.to_string())?;
    Ok(source.replacen(&format!("{LINE_START}{{}}"), &format!("{LINE_START}{place}"), 1))
}

/// Fails for a file that isn't Sayso's.
pub fn read(text: &str) -> Result<HookCommand, String> {
    let line = text.split_once(LINE_START).and_then(|(_, rest)| rest.lines().next());
    let hook = line.and_then(|line| serde_json::from_str(line.trim_end_matches(';')).ok());
    hook.ok_or_else(|| "it is not the plugin that Sayso wrote".into())
}
