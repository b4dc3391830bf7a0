//! How an agent's settings name a hook, and what can switch it off.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::change::read_if_present;
use super::{Connection, Hook, splice};
use crate::Allowance;
use crate::dialect::Moment;

pub struct Setup {
    /// The agent's own program, as found on the `PATH`.
    pub program: &'static str,
    /// The folder of its settings.
    pub folder: fn(home: &Path) -> PathBuf,
    /// The file in that folder that gets the hook.
    pub file: &'static str,
    pub hooks: HookFile,
    pub switch: Option<Switch>,
    /// What else keeps hooks that are in place from running, and how to mend that.
    pub obstacle: fn(&Connection, &[Hook]) -> Option<String>,
    pub allow_list: fn(folder: &Path) -> Vec<Allowance>,
}

pub enum HookFile {
    List(HookList),
    /// The source of a file that is all Sayso's.
    Plugin(&'static str),
}

/// JSON with a list for each event under `hooks`.
pub struct HookList {
    /// Each entry is a group with `hooks` of its own. Otherwise it is a handler, and the file has a `version`.
    pub grouped: bool,
    pub comments: bool,
    pub handler: fn(command: &str, Moment, timeout: Duration) -> Value,
}

/// A setting that switches every hook off.
pub struct Switch {
    /// With dots between its levels.
    pub key: &'static str,
    /// The value that does so.
    pub off: bool,
    /// Relative to the agent's folder.
    pub files: &'static [&'static str],
    /// Relative to a project, the one that wins first.
    pub project_files: &'static [&'static str],
}

impl Switch {
    /// Why hooks don't run, if the first of `files` that has the setting switches them off.
    pub fn problem(&self, folder: &Path, files: &[&str]) -> Option<String> {
        let (file, value) = files.iter().map(|name| folder.join(name)).find_map(|file| {
            let settings = read_settings(&file);
            Some((file, self.key.split('.').fold(&settings, |value, key| &value[key]).as_bool()?))
        })?;
        (value == self.off).then(|| {
            format!(
                "`{}` in {} switches every hook off, Sayso's too. Remove that setting.",
                self.key,
                file.display()
            )
        })
    }
}

/// What a JSON or TOML file holds, for looking only. One that is absent or broken holds nothing.
pub fn read_settings(file: &Path) -> Value {
    let text = read_if_present(file).ok().flatten().unwrap_or_default();
    if file.extension().is_some_and(|extension| extension == "toml") {
        toml::from_str(splice::body(&text)).unwrap_or_default()
    } else {
        jsonc_parser::parse_to_serde_value(&text, &jsonc_parser::ParseOptions::default()).unwrap_or_default()
    }
}
