//! An action on one short line, for lists and notifications.

use std::path::Path;

use serde_json::Value;

use super::english::one_line;
use super::short_path;
use crate::call::Call;
use crate::reading::Surroundings;
use crate::tools::{app_name, patch, recipients};

const LENGTH: usize = 160;
/// Enough of a long text to recognise a secret that the line's end would cut.
const AMPLE_BYTES: usize = 2048;

pub fn of(call: &Call, sends: bool, surroundings: &Surroundings) -> String {
    let short = |path: &Path| short_path(path, &surroundings.folder);
    let text = match call {
        Call::Shell { command, .. } => return one_line(command, LENGTH),
        Call::Read { path } => format!("Read {}", short(path)),
        Call::List { path, pattern: Some(pattern) } => format!("Find {pattern} in {}", short(path)),
        Call::List { path, pattern: None } => format!("List {}", short(path)),
        Call::Search { path, pattern, .. } => format!("Search {} for {pattern}", short(path)),
        Call::Write { path, .. } => format!("Write {}", short(path)),
        Call::Edit { path, .. } => format!("Edit {}", short(path)),
        Call::Delete { path } => format!("Delete {}", short(path)),
        Call::Fetch { url } => format!("Fetch {url}"),
        Call::WebSearch { query } => format!("Search the web for {query}"),
        Call::Patch { patch } => {
            let files =
                patch::parse(patch).unwrap_or_default().into_iter().filter_map(|file| file.to.or(file.from));
            format!("Patch {}", files.map(|file| short(Path::new(&file))).collect::<Vec<_>>().join(", "))
        }
        Call::Tool { app, tool, input } => {
            let app = app.as_deref().map_or(String::new(), |app| format!("{}: ", app_name(app)));
            let inputs = || format!("{tool} {}", pairs(input));
            format!("{app}{}", sends.then(|| message(input)).flatten().unwrap_or_else(inputs))
        }
    };
    one_line(&text, LENGTH)
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(AMPLE_BYTES)]
}

/// "To kim@example.com +2: Figures for March"
fn message(input: &Value) -> Option<String> {
    let recipients = recipients(input);
    let (first, others) = recipients.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" +{}", others.len()) };
    let about =
        ["subject", "title", "text", "body", "message"].iter().find_map(|key| input.get(key)?.as_str());
    Some(format!(
        "To {}{more}{}",
        opening(first),
        about.map_or(String::new(), |about| format!(": {}", opening(about)))
    ))
}

/// "path: a.txt, lines: 1, 2", at the same cost for an input of any size.
fn pairs(input: &Value) -> String {
    fn write(value: &Value, text: &mut String) {
        let inner: Box<dyn Iterator<Item = (Option<&String>, &Value)>> = match value {
            // Quotes tell the mask where a secret of several words ends.
            Value::String(string) if string.chars().take(AMPLE_BYTES).any(|letter| letter == ' ') => {
                return text.extend(["\"", opening(string), "\""]);
            }
            Value::String(string) => return text.push_str(opening(string)),
            Value::Array(items) => Box::new(items.iter().map(|item| (None, item))),
            Value::Object(fields) => Box::new(fields.iter().map(|(key, value)| (Some(key), value))),
            other => return text.push_str(&other.to_string()),
        };
        for (at, (key, value)) in inner.enumerate() {
            if text.len() > AMPLE_BYTES {
                break;
            }
            text.push_str(if at == 0 { "" } else { ", " });
            text.extend(key.map(|key| format!("{}: ", opening(key))));
            write(value, text);
        }
    }
    let mut text = String::new();
    if !input.is_null() {
        write(input, &mut text);
    }
    text
}
