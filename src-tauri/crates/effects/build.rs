//! Indexes the tables in `programs/*.toml` by name, so that a lookup parses only the table it needs.
//!
//! The index holds offsets rather than pointers, which would each cost a relocation when `sayso` starts.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=programs");
    let mut files: Vec<PathBuf> = fs::read_dir("programs")?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let mut text = String::new();
    let mut tables: Vec<(usize, usize)> = Vec::new();
    let mut names = BTreeMap::new();
    for file in &files {
        for line in fs::read_to_string(file)?.lines() {
            let start = text.len();
            text.extend([line, "\n"]);
            if let Some(header) = line.strip_prefix('[') {
                let mut offset = start + 1 + usize::from(header.starts_with('"'));
                for name in header.trim_end().trim_matches(['"', ']']).split(", ") {
                    if names.insert(name.to_owned(), (offset, offset + name.len(), tables.len())).is_some() {
                        println!("cargo::error={}: `{name}` already has a table", file.display());
                    }
                    offset += name.len() + ", ".len();
                }
                tables.push((start, start));
            }
            if let Some((_, end)) = tables.last_mut() {
                *end = text.len();
            }
        }
    }

    let names: Vec<_> = names.into_values().collect();
    let index = format!(
        "static NAMES: [(u32, u32, u16); {}] = {names:?};\nconst TABLE_COUNT: usize = {};\n\
         static TABLES: [(u32, u32); TABLE_COUNT] = {tables:?};\n",
        names.len(),
        tables.len(),
    );
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("programs.toml"), text)?;
    Ok(fs::write(out.join("program_index.rs"), index)?)
}
