//! A notebook edit names a cell, not the text that it replaces, so that text is looked up for the card.

use std::fs;
use std::path::{Path, PathBuf};

use sayso_effects::{Call, Replacement};
use serde_json::Value;

use crate::dialect::Fields;

const MAX_NOTEBOOK_BYTES: u64 = 64 << 20;

pub fn edit(fields: Fields, folder: &Path) -> Result<Call, String> {
    let path = PathBuf::from(fields.text("notebook_path")?);
    let (cell, source) = (fields.optional("cell_id")?, fields.optional("new_source")?.unwrap_or_default());
    let present = || cell.and_then(|id| cell_source(&folder.join(&path), &id)).unwrap_or_default();
    let (old, new) = match fields.optional("edit_mode")?.as_deref() {
        Some("insert") => (String::new(), source),
        Some("delete") => (present(), String::new()),
        _ => (present(), source),
    };
    Ok(Call::Edit { path, replacements: vec![Replacement { old, new, all: false }] })
}

/// A cell goes by its id or, in notebooks without ids, by its position: `cell-0`.
fn cell_source(notebook: &Path, id: &str) -> Option<String> {
    fs::metadata(notebook).ok().filter(|file| file.is_file() && file.len() <= MAX_NOTEBOOK_BYTES)?;
    let notebook: Value = serde_json::from_slice(&fs::read(notebook).ok()?).ok()?;
    let cells = notebook["cells"].as_array()?;
    let by_position = || cells.get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
    match &cells.iter().find(|cell| cell["id"] == id).or_else(by_position)?["source"] {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect()),
        source => source.as_str().map(String::from),
    }
}
