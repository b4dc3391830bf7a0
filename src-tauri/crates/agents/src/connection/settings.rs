//! A settings file that lists hooks as `{"hooks": {EVENT: [{"hooks": [{"command": …}]}]}}`.

use serde_json::Value;

use super::hook_command::HookCommand;
use super::splice::{self, Step};

pub struct Settings {
    agent: &'static str,
    text: String,
    value: Value,
}

/// Where one of Sayso's hooks stands.
struct Found<'a> {
    event: &'a str,
    group: usize,
    handler: usize,
    command: HookCommand,
}

impl Settings {
    pub fn parse(agent: &'static str, mut text: String) -> Result<Self, String> {
        if splice::body(&text).trim().is_empty() {
            text.push_str("{}\n");
        }
        splice::check(&text)?;
        let value: Value = serde_json::from_str(splice::body(&text)).map_err(|error| error.to_string())?;
        if !value.is_object() {
            return Err("it holds no JSON object".into());
        }
        Ok(Self { agent, text, value })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.value.as_object().is_some_and(serde_json::Map::is_empty)
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        self.value[key].as_bool()
    }

    pub fn our_commands(&self) -> Vec<HookCommand> {
        self.ours().map(|found| found.command).collect()
    }

    /// Sayso's hooks are these entries and no others.
    pub fn holds_exactly(&self, entries: &[(&str, Value)]) -> bool {
        self.ours().count() == entries.len()
            && entries
                .iter()
                .all(|(event, entry)| items(&self.value["hooks"][event]).any(|(_, group)| group == entry))
    }

    pub fn with(self, entries: &[(&str, Value)]) -> Result<Self, String> {
        entries.iter().try_fold(self, |settings, (event, entry)| {
            Self::parse(settings.agent, splice::append(&settings.text, &["hooks", event], entry)?)
        })
    }

    pub fn without_ours(&self) -> Result<Self, String> {
        let mut settings = Self::parse(self.agent, self.text.clone())?;
        loop {
            let Some(Found { event, group, handler, .. }) = settings.ours().next() else { break };
            let mut path = vec![Step::Key("hooks"), Step::Key(event), Step::Index(group)];
            if items(&settings.value["hooks"][event][group]["hooks"]).count() > 1 {
                path.extend([Step::Key("hooks"), Step::Index(handler)]);
            }
            settings = Self::parse(self.agent, splice::remove(&settings.text, &path)?)?;
        }
        Ok(settings)
    }

    fn ours(&self) -> impl Iterator<Item = Found<'_>> {
        let events = self.value["hooks"].as_object().into_iter().flatten();
        let groups = events.flat_map(|(event, groups)| items(groups).map(move |group| (event, group)));
        groups.flat_map(move |(event, (group, entry))| {
            items(&entry["hooks"]).filter_map(move |(handler, hook)| {
                let command = HookCommand::read(hook["command"].as_str()?, self.agent)?;
                Some(Found { event, group, handler, command })
            })
        })
    }
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}
