//! What tools other than a shell do.

mod app;
mod facts;
mod input;
pub(crate) mod patch;
#[cfg(test)]
mod tests;
pub(crate) mod verbs;

use std::path::Path;

pub use facts::{Correction, ToolDefinition, ToolFacts, ToolKind, tool_kind};
use sayso_policy::{Kind, Mark, Step};

use crate::call::Call;
use crate::deed::{Deed, Which};
use crate::judge::tool_reading;
use crate::preview::english::capital;
use crate::reading::{Reading, Surroundings};
use crate::word::Word;

/// The most files in one patch, or paths among one tool's arguments, that are judged.
const MOST_PATHS: usize = 5_000;

/// Reads any call but `Call::Shell`.
pub fn read(call: &Call, surroundings: &Surroundings) -> Reading {
    let word = |path: &Path| path_word(&path.to_string_lossy(), surroundings);
    let deeds = match call {
        Call::Read { path } => vec![Deed::Read(word(path))],
        Call::List { path, .. } => vec![Deed::List(word(path))],
        Call::Search { path, glob, .. } => search(word(path), glob.as_deref()),
        Call::Write { path, .. } | Call::Edit { path, .. } => vec![Deed::Write(word(path))],
        Call::Delete { path } => vec![Deed::Remove { target: word(path), which: Which::Tree }],
        Call::Fetch { url } => fetches(url),
        Call::WebSearch { .. } => return web_search(),
        Call::Patch { patch } => return read_patch(patch, surroundings),
        Call::Tool { app, tool, input } => return app::read(app.as_deref(), tool, input, surroundings),
        Call::Shell { .. } => return crate::read(call, surroundings),
    };
    tool_reading(deeds, surroundings)
}

/// No shell stands between an agent and its tools, but the tools expand `~` and file URLs themselves.
pub(crate) fn path_word(path: &str, surroundings: &Surroundings) -> Word {
    if path.starts_with("file://")
        && let Some(path) = url::Url::parse(path).ok().and_then(|url| url.to_file_path().ok())
    {
        return Word::literal(path.to_string_lossy());
    }
    match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => Word::literal(format!("{}{rest}", surroundings.home.display())),
        None if path.is_empty() => Word::literal("."),
        None => Word::literal(path),
    }
}

/// Some agents fetch several URLs in one call.
fn fetches(urls: &str) -> Vec<Deed> {
    let mut urls = urls.split_whitespace();
    let first = urls.next().unwrap_or_default();
    let others = urls.filter(|url| url.contains(['.', ':']));
    [first].into_iter().chain(others).map(|url| Deed::Fetch(Word::literal(url))).collect()
}

/// The filter is judged too, since `.env*` aims the search at secrets.
fn search(folder: Word, glob: Option<&str>) -> Vec<Deed> {
    let Some(glob) = glob.filter(|glob| !glob.is_empty() && !glob.starts_with('!')) else {
        return vec![Deed::Read(folder)];
    };
    let glob = glob.trim_start_matches("**/");
    let (before, rest) = glob.split_once('{').unwrap_or((glob, ""));
    let (choices, after) = rest.split_once('}').unwrap_or((rest, ""));
    let read = |choice| {
        let filter = format!("{before}{choice}{after}");
        let text = Path::new(&folder.text).join(&filter).to_string_lossy().into_owned();
        Deed::Read(Word { text, glob: filter.contains(['*', '?', '[']), ..Word::default() })
    };
    choices.splitn(64, ',').map(read).collect()
}

fn web_search() -> Reading {
    let step = Step {
        does: "searches the web".into(),
        kinds: [Kind::OpenWeb].into(),
        marks: [Mark::ReadOnly].into(),
        ..Step::default()
    };
    Reading { steps: vec![step], ..Reading::default() }
}

fn read_patch(patch: &str, surroundings: &Surroundings) -> Reading {
    let files = match patch::parse(patch) {
        Some(files) if files.len() <= MOST_PATHS => files,
        Some(_) => return opaque("applies a patch to more files than Sayso can check", surroundings),
        None => return opaque("applies a patch that Sayso can't read", surroundings),
    };
    let mut reading = Reading::default();
    for file in files {
        let word = |path: Option<String>| path.map(|path| path_word(&path, surroundings));
        let deed = match (word(file.from), word(file.to)) {
            (Some(target), None) => Deed::Remove { target, which: Which::File },
            (Some(from), Some(to)) if from != to && file.copy => Deed::Copy { from, to },
            (Some(from), Some(to)) if from != to => Deed::Move { from, to },
            (_, to) => Deed::Write(to.unwrap_or_default()),
        };
        append(&mut reading, tool_reading(vec![deed], surroundings));
    }
    reading
}

fn opaque(what: &str, surroundings: &Surroundings) -> Reading {
    tool_reading(vec![Deed::Opaque { what: what.into() }], surroundings)
}

fn append(reading: &mut Reading, mut more: Reading) {
    for deed in &mut more.deeds {
        deed.step += reading.steps.len();
    }
    reading.steps.append(&mut more.steps);
    reading.deeds.append(&mut more.deeds);
    reading.warnings.append(&mut more.warnings);
    reading.scripts.append(&mut more.scripts);
}

/// What people call an app: "Gmail" for `gmail` or `claude_ai_Gmail`, "Google Drive" for `google-drive`.
pub(crate) fn app_name(app: &str) -> String {
    let app = app.strip_prefix("claude_ai_").unwrap_or(app);
    app.split(['_', '-', ' ']).filter(|word| !word.is_empty()).map(capital).collect::<Vec<_>>().join(" ")
}

/// The words of a tool's name, less its app's name in front: "post message" for Slack's `slack_post_message`.
pub(crate) fn tool_words(app: Option<&str>, tool: &str) -> Vec<String> {
    let mut words = verbs::words(tool);
    let app = verbs::words(app.unwrap_or_default());
    if words.len() > app.len() && words.starts_with(&app) && verbs::effect(&app).is_none() {
        words.drain(..app.len());
    }
    words
}

/// Everyone that a tool's input addresses.
pub(crate) fn recipients(input: &serde_json::Value) -> Vec<&str> {
    input::arguments(input)
        .iter()
        .filter(|argument| argument.is_recipient())
        .map(|argument| argument.text)
        .collect()
}
