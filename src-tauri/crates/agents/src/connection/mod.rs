//! Puts Sayso's hook into an agent's settings, takes it out again, and says whether it is in force.

pub(crate) mod change;
mod hook_command;
mod settings;
pub(crate) mod splice;

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, io};

pub use self::change::Change;
use self::change::{backup_of, read_if_present};
use self::hook_command::HookCommand;
use self::settings::Settings;
use crate::agent::Agent;

/// How long the agent waits for the hook. The hook gives up first, so that its refusal is what counts.
const HOST_TIMEOUT: Duration = Duration::from_hours(24);
const HOOK_DEADLINE: Duration = HOST_TIMEOUT.saturating_sub(Duration::from_mins(1));

#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("Sayso can't tell where {0} is.")]
    Lost(&'static str),
    #[error("The `sayso` program is not at {}. Install Sayso again.", .0.display())]
    NoProgram(PathBuf),
    #[error("{} can't be written into a settings file, as it is not valid Unicode.", .0.display())]
    Unwritable(PathBuf),
    #[error("{} can't be used as it is: {cause}. Sayso left it untouched; mend it and try again.", .path.display())]
    Broken { path: PathBuf, cause: String },
    #[error("{} changed in the meantime. Sayso left it untouched; try again.", .0.display())]
    Changed(PathBuf),
    #[error("Sayso can't {verb} {}: {cause}.", .path.display())]
    File { verb: &'static str, path: PathBuf, cause: io::Error },
}

/// Whether an agent is guarded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub installed: bool,
    pub connected: bool,
    /// Why it isn't guarded although it should be, and how to mend that.
    pub problem: Option<String>,
}

/// One agent's settings, and the Sayso that they should lead to.
pub struct Connection {
    pub agent: &'static Agent,
    /// The file that connecting changes.
    pub settings: PathBuf,
    /// The `sayso` program.
    pub program: PathBuf,
    /// `SAYSO_HOME`, where it is set.
    pub data_folder: Option<PathBuf>,
}

impl Connection {
    /// For this person, and the `sayso` that is, or lies beside, the running program.
    pub fn locate(agent: &'static Agent) -> Result<Self, ConnectionError> {
        let home = env::home_dir().ok_or(ConnectionError::Lost("your home folder"))?;
        let running = env::current_exe().map_err(|_| ConnectionError::Lost("its own program"))?;
        let data_folder = env::var_os("SAYSO_HOME").filter(|folder| !folder.is_empty()).map(path::absolute);
        Ok(Self {
            agent,
            settings: (agent.setup.settings)(&home),
            program: running.with_file_name(format!("sayso{}", env::consts::EXE_SUFFIX)),
            data_folder: data_folder.transpose().map_err(|_| ConnectionError::Lost("SAYSO_HOME"))?,
        })
    }

    /// The change that connects the agent. Nothing is written until it is applied.
    pub fn connecting(&self) -> Result<Change, ConnectionError> {
        if !self.program.is_file() {
            return Err(ConnectionError::NoProgram(self.program.clone()));
        }
        let entries = self.entries(&self.program)?;
        let before = read_if_present(&self.settings)?;
        let settings = self.parse(before.as_deref())?;
        let after = if settings.holds_exactly(&entries) {
            settings.text().to_owned()
        } else {
            let connected = settings.without_ours().and_then(|rest| rest.with(&entries));
            connected.map_err(|cause| self.broken(cause))?.text().to_owned()
        };
        let keep_backup = before.is_some() && settings.our_commands().is_empty();
        Ok(Change { path: self.settings.clone(), before, after: Some(after), keep_backup })
    }

    /// The change that disconnects the agent. Nothing is written until it is applied.
    pub fn disconnecting(&self) -> Result<Change, ConnectionError> {
        let before = read_if_present(&self.settings)?;
        let settings = self.parse(before.as_deref())?;
        let after = if settings.our_commands().is_empty() {
            before.clone()
        } else {
            self.as_it_was(settings.without_ours().map_err(|cause| self.broken(cause))?)
        };
        Ok(Change { path: self.settings.clone(), before, after, keep_backup: false })
    }

    /// Taking the hook out can't tell whether an empty `hooks`, or the file itself, was there before.
    /// The backup can, so long as nothing else has changed.
    fn as_it_was(&self, rest: Settings) -> Option<String> {
        let Ok(Some(backup)) = read_if_present(&backup_of(&self.settings)) else {
            return (!rest.is_empty() || self.settings.is_symlink()).then(|| rest.text().to_owned());
        };
        let round_trip = || {
            let entries = self.entries(&self.program).ok()?;
            self.parse(Some(&backup)).ok()?.with(&entries).ok()?.without_ours().ok()
        };
        let unchanged = round_trip().is_some_and(|again| again.text() == rest.text());
        Some(if unchanged { backup } else { rest.text().to_owned() })
    }

    pub fn standing(&self) -> Standing {
        let installed = self.settings.parent().is_some_and(Path::is_dir)
            || which::which(self.agent.setup.program).is_ok();
        match read_if_present(&self.settings).and_then(|text| self.parse(text.as_deref())) {
            Ok(settings) => Standing {
                installed,
                connected: !settings.our_commands().is_empty(),
                problem: self.problem(&settings),
            },
            Err(error) => Standing { installed, connected: false, problem: Some(error.to_string()) },
        }
    }

    /// Why the hook doesn't run in this project, if the project's own settings switch it off.
    pub fn problem_in(&self, project: &Path) -> Option<String> {
        let (path, off) = self.agent.setup.project_settings.iter().find_map(|name| {
            let path = project.join(name);
            let text = read_if_present(&path).ok()?;
            let off = self.parse(text.as_deref()).ok()?.switch(self.agent.setup.off_switch)?;
            Some((path, off))
        })?;
        off.then(|| self.switched_off(&path))
    }

    fn problem(&self, settings: &Settings) -> Option<String> {
        let hook = settings.our_commands().into_iter().next()?;
        let fault = if settings.switch(self.agent.setup.off_switch) == Some(true) {
            return Some(self.switched_off(&self.settings));
        } else if which::which(&hook.program).is_err() {
            format!("Its hook runs {}, which is no longer there.", hook.program.display())
        } else if hook.data_folder != self.data_folder {
            "Its hook leads to a Sayso with another data folder.".into()
        } else if !settings.holds_exactly(&self.entries(&hook.program).ok()?) {
            "Some of Sayso's hooks are missing or were changed.".into()
        } else {
            return None;
        };
        Some(format!("{fault} Connect it again: `sayso connect {}`.", self.agent.key))
    }

    fn switched_off(&self, file: &Path) -> String {
        let key = self.agent.setup.off_switch;
        format!("`{key}` in {} switches every hook off, Sayso's too. Remove that setting.", file.display())
    }

    fn entries(&self, program: &Path) -> Result<Vec<(&'static str, serde_json::Value)>, ConnectionError> {
        let hook = HookCommand { program: program.into(), data_folder: self.data_folder.clone() };
        Ok((self.agent.setup.entries)(&hook.write(self.agent.key, HOOK_DEADLINE)?, HOST_TIMEOUT))
    }

    fn parse(&self, text: Option<&str>) -> Result<Settings, ConnectionError> {
        Settings::parse(self.agent.key, text.unwrap_or_default().into()).map_err(|cause| self.broken(cause))
    }

    fn broken(&self, cause: String) -> ConnectionError {
        ConnectionError::Broken { path: self.settings.clone(), cause }
    }
}
