//! Puts an action into words without looking at the disk.

pub mod english;
mod mask;
mod question;
mod visible;

use std::path::Path;

pub use mask::mask_secrets;
use sayso_policy::{Hazard, Kind, Mark, Step};
use serde_json::Value;
pub use visible::make_visible;

use self::english::{capital, count, list, one_line};
use super::Wording;
use crate::call::Call;
use crate::reading::{Reading, Surroundings};
use crate::tools::{app_name, patch};

const HEADLINE_LENGTH: usize = 160;
const PHRASE_LENGTH: usize = 300;
const OPENING_BYTES: usize = 2048;
const MOST_PHRASES: usize = 4;

/// `asked` are the positions of the steps that the wording should lead with. Touches no file.
pub fn wording(call: &Call, reading: &Reading, asked: &[usize], surroundings: &Surroundings) -> Wording {
    let asked = by_risk(reading, asked);
    let order = one_line(&question::order(call, reading, &asked), 80);
    let phrases = worth_telling(reading, &asked).into_iter().map(|at| reading.steps[at].does.clone());
    Wording {
        question: format!("{}?", capital(&order)),
        intent: format!("wants to {order}"),
        headline: headline(call, surroundings),
        sentence: sentence(phrases),
    }
}

/// Lower is graver.
fn risk(step: &Step) -> usize {
    let gravest_first = [
        step.risks(Hazard::Wipes),
        step.risks(Hazard::AltersGate),
        step.is(Kind::Send) && step.marked(Mark::Secret),
        step.marked(Mark::Irreversible),
        step.is(Kind::Send),
        step.is(Kind::Delete),
        step.marked(Mark::Opaque),
        !step.hazards.is_empty(),
        step.marked(Mark::Secret),
        step.is(Kind::ChangeFiles) || step.is(Kind::OwnSetup),
        !step.marked(Mark::ReadOnly),
        step.is(Kind::OpenWeb),
    ];
    gravest_first.iter().take_while(|applies| !**applies).count()
}

/// The asked steps, or all when none is, with the riskiest first.
pub(super) fn by_risk(reading: &Reading, asked: &[usize]) -> Vec<usize> {
    let mut steps: Vec<_> = asked.iter().copied().filter(|&at| at < reading.steps.len()).collect();
    if steps.is_empty() {
        steps.extend(0..reading.steps.len());
    }
    steps.sort_by_key(|&at| (risk(&reading.steps[at]), at));
    steps.dedup();
    steps
}

/// The asked steps and then every other that does more than read, since allowing the action runs those too.
pub(super) fn worth_telling(reading: &Reading, asked: &[usize]) -> Vec<usize> {
    let matters = |at: &usize| {
        let step = &reading.steps[*at];
        !step.marked(Mark::ReadOnly) || step.marked(Mark::Secret) || step.is(Kind::OpenWeb)
    };
    let mut seen = vec![false; reading.steps.len()];
    let all = asked.iter().copied().chain(by_risk(reading, &[]));
    let mut steps: Vec<_> = all.filter(|&at| !std::mem::replace(&mut seen[at], true)).collect();
    if steps.iter().any(matters) {
        steps.retain(matters);
    }
    steps
}

/// Joins phrases that follow "it".
pub(super) fn sentence(phrases: impl Iterator<Item = String>) -> String {
    let mut told: Vec<String> = Vec::new();
    let mut untold = 0;
    for phrase in phrases.filter(|phrase| !phrase.is_empty()) {
        if told.len() == MOST_PHRASES {
            untold += 1;
            continue;
        }
        let phrase = one_line(&phrase, PHRASE_LENGTH);
        if !told.contains(&phrase) {
            told.push(phrase);
        }
    }
    if untold > 0 {
        told.push(format!("takes {}", count(untold, "more step")));
    }
    if told.is_empty() {
        told.push("changes nothing".into());
    }
    format!("If you allow it, it {}.", list(&told))
}

/// A path as the person knows it: from the action's folder when inside it, and otherwise in full.
pub(super) fn short_path(path: &Path, folder: &Path) -> String {
    let inside = path.strip_prefix(folder).ok().filter(|rest| !rest.as_os_str().is_empty());
    inside.unwrap_or(path).to_string_lossy().into_owned()
}

/// The start of a value as JSON, at the same cost for any size.
fn opening(value: &Value) -> String {
    fn trimmed(value: &Value, room: &mut usize) -> Value {
        let cut = |text: &str| text[..text.floor_char_boundary(OPENING_BYTES)].to_owned();
        *room = room.saturating_sub(1);
        match value {
            Value::String(text) => cut(text).into(),
            Value::Array(items) => {
                items.iter().map_while(|item| (*room > 0).then(|| trimmed(item, room))).collect()
            }
            Value::Object(fields) => fields
                .iter()
                .map_while(|(key, value)| (*room > 0).then(|| (cut(key), trimmed(value, room))))
                .collect(),
            other => other.clone(),
        }
    }
    // Each value takes a character or more, so what is left out would be cut anyway.
    trimmed(value, &mut { HEADLINE_LENGTH }).to_string()
}

fn headline(call: &Call, surroundings: &Surroundings) -> String {
    let short = |path: &Path| short_path(path, &surroundings.folder);
    let text = match call {
        Call::Shell { command, .. } => return one_line(command, HEADLINE_LENGTH),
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
            let has_input = input.as_object().map_or(!input.is_null(), |fields| !fields.is_empty());
            format!("{app}{tool} {}", if has_input { opening(input) } else { String::new() })
        }
    };
    one_line(&text, HEADLINE_LENGTH)
}
