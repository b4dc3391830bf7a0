//! A settings file that lists hooks under `hooks`, event by event.

use jsonc_parser::ParseOptions;
use serde_json::{Value, json};

use super::hook_command::HookCommand;
use super::setup::HookList;
use super::splice::{self, Step};

#[derive(Clone)]
pub struct Settings {
    agent: &'static str,
    list: &'static HookList,
    text: String,
    value: Value,
}

/// One of Sayso's hooks, and where it stands.
pub struct Hook {
    pub event: String,
    pub group: usize,
    pub position: usize,
    pub handler: Value,
    pub(super) command: HookCommand,
}

impl Settings {
    pub fn parse(agent: &'static str, list: &'static HookList, mut text: String) -> Result<Self, String> {
        if splice::body(&text).trim().is_empty() {
            text.push_str("{}\n");
        }
        let value: Value = splice::parse(&text, &syntax(list))?.into();
        if !value.is_object() {
            return Err("it holds no JSON object".into());
        }
        Ok(Self { agent, list, text, value })
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// It has no more than connecting puts into a new file.
    pub fn is_bare(&self) -> bool {
        let dense: String = self.text.split_whitespace().collect();
        dense == if self.list.grouped { "{}" } else { r#"{"version":1}"# }
    }

    /// Sayso's hooks are these handlers and no others.
    pub fn holds_exactly(&self, handlers: &[(&str, Value)]) -> bool {
        let is_there = |(event, handler): &(&str, Value)| {
            items(&self.value["hooks"][event]).any(|(_, entry)| *entry == self.entry(handler))
        };
        self.ours().len() == handlers.len() && handlers.iter().all(is_there)
    }

    pub fn with(mut self, handlers: &[(&str, Value)]) -> Result<Self, String> {
        let syntax = syntax(self.list);
        if !self.list.grouped && self.value.get("version").is_none() {
            self = self.reading(splice::add_property(&self.text, &syntax, "version", &json!(1))?)?;
        }
        handlers.iter().try_fold(self, |settings, (event, handler)| {
            settings.reading(splice::append(
                &settings.text,
                &syntax,
                &["hooks", event],
                &settings.entry(handler),
            )?)
        })
    }

    pub fn without_ours(mut self) -> Result<Self, String> {
        while let Some(Hook { event, group, position, .. }) = self.ours().pop() {
            let mut path = vec![Step::Key("hooks"), Step::Key(&event), Step::Index(group)];
            if self.list.grouped && items(&self.value["hooks"][&event][group]["hooks"]).count() > 1 {
                path.extend([Step::Key("hooks"), Step::Index(position)]);
            }
            self = self.reading(splice::remove(&self.text, &syntax(self.list), &path)?)?;
        }
        Ok(self)
    }

    pub fn ours(&self) -> Vec<Hook> {
        let mut ours = Vec::new();
        for (event, entries) in self.value["hooks"].as_object().into_iter().flatten() {
            for (group, entry) in items(entries) {
                let handlers =
                    if self.list.grouped { items(&entry["hooks"]).collect() } else { vec![(0, entry)] };
                ours.extend(handlers.into_iter().filter_map(|(position, handler)| {
                    let line = handler.get("command").or(handler.get("bash"))?.as_str()?;
                    let command = HookCommand::read(line, self.agent)?;
                    Some(Hook { event: event.clone(), group, position, handler: handler.clone(), command })
                }));
            }
        }
        ours
    }

    fn entry(&self, handler: &Value) -> Value {
        if self.list.grouped { json!({ "hooks": [handler] }) } else { handler.clone() }
    }

    fn reading(&self, text: String) -> Result<Self, String> {
        Self::parse(self.agent, self.list, text)
    }
}

fn syntax(list: &HookList) -> ParseOptions {
    ParseOptions { allow_comments: list.comments, ..splice::STRICT }
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}
