//! Finds a program's table by name, and parses it on first use.

use std::sync::OnceLock;

use super::table::Table;

include!(concat!(env!("OUT_DIR"), "/program_index.rs"));
static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/programs.toml"));
static PARSED: [OnceLock<Option<Box<Table>>>; TABLE_COUNT] = [const { OnceLock::new() }; TABLE_COUNT];

fn text(start: u32, end: u32) -> &'static str {
    &TEXT[start as usize..end as usize]
}

/// The table with exactly this name: `git` or `git push`.
pub fn table(name: &str) -> Option<&'static Table> {
    let found = NAMES.binary_search_by(|&(start, end, _)| text(start, end).cmp(name)).ok()?;
    let number = usize::from(NAMES[found].2);
    let (start, end) = TABLES[number];
    PARSED[number].get_or_init(|| Table::parse(text(start, end)).ok().map(Box::new)).as_deref()
}

/// The table for a program as it was typed: `/usr/bin/python3.12`, `mkfs.ext4`, `vercel@latest`.
pub fn program(typed: &str) -> Option<&'static Table> {
    let name = plain_name(typed);
    if name.contains(' ') {
        return None;
    }
    table(&name)
        .or_else(|| table(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-')))
        .or_else(|| table(&format!("{}.*", name.split_once('.')?.0)))
}

/// Without folder, package version or Windows extension. Case goes too, as macOS and Windows ignore it.
pub fn plain_name(typed: &str) -> String {
    let unversioned = match typed.rsplit_once('@') {
        Some((package, version)) if !package.is_empty() && !version.contains('/') => package,
        _ => typed,
    };
    let scoped = unversioned.starts_with('@');
    let file = unversioned.rsplit(['/', '\\']).next().filter(|_| !scoped).unwrap_or(unversioned);
    let name = file.to_ascii_lowercase();
    [".exe", ".cmd"].iter().find_map(|end| name.strip_suffix(end)).map(str::to_owned).unwrap_or(name)
}

#[cfg(test)]
pub fn sources() -> impl Iterator<Item = &'static str> {
    TABLES.iter().map(|&(start, end)| text(start, end))
}
