//! Reads a patch: a unified diff, with or without Git's headers, or the `*** Begin Patch` form.

use std::iter::Peekable;
use std::str::Lines;

use crate::preview::LineChange;

/// What a patch does to one file. It creates the file without `from`, and deletes it without `to`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilePatch<'a> {
    pub from: Option<String>,
    pub to: Option<String>,
    /// `from` stays, although `to` is another path.
    pub copy: bool,
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk<'a> {
    /// The numbers of its first old and new lines, where the patch gives them.
    pub start: Option<(u32, u32)>,
    pub lines: Vec<(LineChange, &'a str)>,
}

/// `None` when it names no file, or has a part that could be read in two ways.
pub fn parse(patch: &str) -> Option<Vec<FilePatch<'_>>> {
    let patch = patch.trim_start_matches('\u{feff}');
    let opening = |line: &&str| line.trim_start().starts_with("*** Begin Patch") || line.starts_with("--- ");
    let enveloped = patch.lines().find(opening).is_some_and(|line| !line.starts_with("--- "));
    let files = if enveloped { envelope(patch)? } else { unified(patch)? };
    let named = |file: &FilePatch| {
        let mut names = file.from.iter().chain(&file.to).peekable();
        names.peek().is_some() && names.all(|name| !name.is_empty())
    };
    (!files.is_empty() && files.iter().all(named)).then_some(files)
}

fn hunk_line(line: &str) -> Option<(LineChange, &str)> {
    match line.split_at_checked(1) {
        Some(("+", text)) => Some((LineChange::Added, text)),
        Some(("-", text)) => Some((LineChange::Removed, text)),
        Some((" ", text)) => Some((LineChange::Same, text)),
        _ => line.is_empty().then_some((LineChange::Same, "")),
    }
}

fn envelope(patch: &str) -> Option<Vec<FilePatch<'_>>> {
    let mut files: Vec<FilePatch> = Vec::new();
    for line in patch.lines() {
        // Agents accept an indented header, so it is never taken for a line of context.
        if let Some(header) = line.trim().strip_prefix("*** ") {
            let (verb, path) = header.split_once(':').unwrap_or((header, ""));
            let path = Some(path.trim().to_owned());
            match verb {
                "Add File" => files.push(FilePatch { to: path, ..FilePatch::default() }),
                "Delete File" => files.push(FilePatch { from: path, ..FilePatch::default() }),
                "Update File" => {
                    files.push(FilePatch { from: path.clone(), to: path, ..FilePatch::default() })
                }
                "Move to" => files.last_mut()?.to = path,
                "Begin Patch" | "End Patch" | "End of File" => {}
                _ if line.starts_with(' ') => push_line(files.last_mut()?, hunk_line(line)?),
                _ => return None,
            }
        } else if let Some(file) = files.last_mut() {
            if line.starts_with("@@") {
                file.hunks.push(Hunk::default());
            } else if let Some(line) = hunk_line(line) {
                push_line(file, line);
            }
        }
    }
    Some(files)
}

fn push_line<'a>(file: &mut FilePatch<'a>, line: (LineChange, &'a str)) {
    match file.hunks.last_mut() {
        Some(hunk) => hunk.lines.push(line),
        None => file.hunks.push(Hunk { start: None, lines: vec![line] }),
    }
}

fn unified(patch: &str) -> Option<Vec<FilePatch<'_>>> {
    let mut files: Vec<FilePatch> = Vec::new();
    let mut lines = patch.lines().peekable();
    // A `diff --git` line has opened a file whose `---` and `+++` lines may still come.
    let mut opened = false;
    while let Some(line) = lines.next() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            let name = git_header_name(names);
            files.push(FilePatch { from: Some(name.clone()), to: Some(name), ..FilePatch::default() });
            opened = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.peek().and_then(|next| next.strip_prefix("+++ "))
        {
            lines.next();
            let (from, to) = file_names(old, new);
            let copy = std::mem::take(&mut opened) && files.pop()?.copy;
            files.push(FilePatch { from, to, copy, hunks: Vec::new() });
        } else if line.starts_with("@@") {
            files.last_mut()?.hunks.push(hunk(line, &mut lines));
            opened = false;
        } else if opened {
            git_header(line, files.last_mut()?);
        }
    }
    Some(files)
}

fn git_header(line: &str, file: &mut FilePatch) {
    let mut words = line.splitn(3, ' ');
    match (words.next(), words.next(), words.next()) {
        (Some("new"), Some("file"), _) => file.from = None,
        (Some("deleted"), Some("file"), _) => file.to = None,
        (Some(verb @ ("rename" | "copy")), Some("from" | "old"), Some(name)) => {
            file.from = Some(unquote(name));
            file.copy = verb == "copy";
        }
        (Some("rename" | "copy"), Some("to" | "new"), Some(name)) => file.to = Some(unquote(name)),
        _ => {}
    }
}

/// The two names are the same unless a `rename` or `copy` line follows, so the second half is the name.
fn git_header_name(names: &str) -> String {
    let name = unquote(names.get(names.len() / 2 + 1..).unwrap_or_default());
    name.strip_prefix("b/").unwrap_or(&name).to_owned()
}

fn file_names(old: &str, new: &str) -> (Option<String>, Option<String>) {
    let name = |header: &str| {
        let (name, time) = header.split_once('\t').unwrap_or((header, ""));
        // `diff -N` dates a missing file at the epoch.
        let missing = name.trim_end() == "/dev/null" || time.starts_with("1970-01-01 00:00:00");
        (!missing).then(|| unquote(name.trim_end()))
    };
    let (old, new) = (name(old), name(new));
    let has = |name: &Option<String>, prefix| name.as_ref().is_none_or(|name| name.starts_with(prefix));
    if has(&old, "a/") && has(&new, "b/") {
        let strip = |name: Option<String>| name.map(|mut name| name.split_off(2));
        return (strip(old), strip(new));
    }
    (old, new)
}

/// Models often miscount a hunk's lines, so the counts only settle whether `--- ` starts the next file.
fn hunk<'a>(header: &str, lines: &mut Peekable<Lines<'a>>) -> Hunk<'a> {
    let range = |sign: char| -> Option<(u32, u32)> {
        let range = header.split(' ').take(3).find_map(|word| word.strip_prefix(sign))?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        Some((start.parse().ok()?, count.parse().ok()?))
    };
    let ranges = range('-').zip(range('+'));
    let (mut old_left, mut new_left) = ranges.map_or((0, 0), |(old, new)| (old.1, new.1));
    let mut hunk = Hunk { start: ranges.map(|(old, new)| (old.0, new.0)), lines: Vec::new() };
    while let Some(&line) = lines.peek() {
        let mut ahead = lines.clone().skip(1);
        let next_file = line.starts_with("--- ")
            && ahead.next().is_some_and(|next| next.starts_with("+++ "))
            && (old_left == 0 || ahead.next().is_some_and(|next| next.starts_with("@@")));
        let trailer =
            old_left == 0 && new_left == 0 && (line == "-- " || line.is_empty() && ranges.is_some());
        match hunk_line(line) {
            _ if next_file || trailer => break,
            Some(read) => {
                old_left = old_left.saturating_sub(u32::from(read.0 != LineChange::Added));
                new_left = new_left.saturating_sub(u32::from(read.0 != LineChange::Removed));
                hunk.lines.push(read);
            }
            None if line.starts_with('\\') => {}
            None => break,
        }
        lines.next();
    }
    hunk
}

/// Git writes an unusual name as a C string, with bytes in octal.
fn unquote(name: &str) -> String {
    let Some(inner) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return name.to_owned();
    };
    let mut bytes = Vec::new();
    let mut rest = inner.bytes();
    while let Some(byte) = rest.next() {
        bytes.push(match if byte == b'\\' { rest.next() } else { None } {
            None => byte,
            Some(b'n') => b'\n',
            Some(b't') => b'\t',
            Some(b'r') => b'\r',
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first - b'0', |value, digit| value << 3 | digit & 7)
            }
            Some(other) => other,
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn files(patch: &str) -> Vec<String> {
        let name = |name: Option<String>| name.unwrap_or("-".into());
        let line = |file: FilePatch| {
            let lines: usize = file.hunks.iter().map(|hunk| hunk.lines.len()).sum();
            format!("{} > {} {lines}", name(file.from), name(file.to))
        };
        parse(patch).unwrap().into_iter().map(line).collect()
    }

    #[test]
    fn the_envelope_adds_updates_moves_and_deletes() {
        let patch = "*** Begin Patch\n*** Add File: a.txt\n+one\n*** Update File: b.txt\n*** Move to: c d.txt\n\
                     @@ fn main\n x\n-y\n+z\n  *** Delete File: e.txt\n*** End Patch\n";
        let expected = ["- > a.txt 1", "b.txt > c d.txt 3", "e.txt > - 0"];
        assert_eq!(files(patch), expected);
        assert_eq!(files(&format!("\u{feff}{}", patch.replace('\n', "\r\n"))), expected);
    }

    #[test]
    fn git_headers_alone_rename_create_and_delete() {
        let patch = "diff --git a/old b/new name\nsimilarity index 100%\nrename from old\nrename to new name\n\
                     diff --git a/my pic.png b/my pic.png\ndeleted file mode 100644\nBinary files differ\n\
                     diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\nnew file mode 100644\n";
        assert_eq!(files(patch), ["old > new name 0", "my pic.png > - 0", "- > café 0"]);
    }

    #[test]
    fn a_removed_line_that_looks_like_a_header_stays_a_line() {
        let patch = "--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n select 1\n";
        assert_eq!(files(patch), ["q.sql > q.sql 3"]);
    }

    #[test]
    fn a_miscounted_hunk_does_not_hide_the_next_file() {
        let patch = "--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-a\n+b\n--- a/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-c\n";
        assert_eq!(files(patch), ["x > x 2", "y > - 1"]);
    }

    #[test]
    fn what_names_no_file_is_not_read() {
        for patch in ["", "hello", "@@ -1 +1 @@\n-a\n+b", "*** Begin Patch\n*** Shred File: x\n*** End Patch"]
        {
            assert_eq!(parse(patch), None, "{patch}");
        }
    }

    const FRAGMENT: &str = "(--- |\\+\\+\\+ |@@ -[0-9]{1,11},[0-9] \\+[0-9] @@|diff --git |rename (from|to) |\
        \\*\\*\\* (Begin Patch|Add File:|Update File:|Move to:)|[-+ ])?(a/|b/|/dev/null|\"|\\\\[0-9]|é|\t|\r| |x){0,5}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_or_refused(lines in prop::collection::vec(FRAGMENT, 0..10)) {
            for file in parse(&lines.join("\n")).unwrap_or_default() {
                prop_assert!(file.from.is_some() || file.to.is_some());
            }
        }

        #[test]
        fn a_real_diff_gives_back_both_texts(old in "([-+ a@]{0,3}\n){0,8}", new in "([-+ a@]{0,3}\n){1,8}") {
            prop_assume!(old != new);
            let diff = similar::TextDiff::from_lines(&old, &new);
            let patch = diff.unified_diff().context_radius(20).header("a/f", "b/f").to_string();
            let read = parse(&patch).unwrap();
            let without = |change| -> String {
                let lines = read[0].hunks[0].lines.iter().filter(|line| line.0 != change);
                lines.map(|line| format!("{}\n", line.1)).collect()
            };
            prop_assert_eq!((without(LineChange::Added), without(LineChange::Removed)), (old.clone(), new.clone()));
        }
    }
}
