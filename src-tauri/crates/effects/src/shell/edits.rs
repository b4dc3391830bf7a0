//! Files that a program edits in place, whose new text a later step of the line may run.

use super::reader::Reader;
use super::stream::Stream;
use crate::deed::Deed;
use crate::word::Word;

/// They write to a file and leave its text alone.
const KEEP_TEXT: &[&str] = &["chmod", "chown", "chgrp", "touch", "mkdir", "dos2unix", "xattr", "tee"];

/// An edit that holds none of these, as a word, is taken to add no delete or send.
#[rustfmt::skip]
const GRAVE_WORDS: &[&str] = &[
    "rm", "rmdir", "rmtree", "rmsync", "rimraf", "unlink", "unlinksync", "remove", "delete", "del", "drop",
    "truncate", "shred", "destroy", "purge", "prune", "dd", "git", "gh", "publish", "deploy", "post", "put",
    "send", "sendmail", "mail", "upload", "curl", "wget", "scp", "ssh", "rsync", "eval", "exec", "execsync",
    "system", "subprocess",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Mild,
    /// What it adds can't be seen, or speaks of deleting or sending.
    Grave,
}

impl Reader<'_> {
    pub fn track_edits(&mut self, words: &[Word], deeds: &[Deed], input: &Stream) {
        let Some((program, arguments)) = words.split_first() else { return };
        let package = Word::literal("package.json");
        let sets_package = matches!(arguments, [pkg, set, ..] if pkg.text == "pkg" && set.text == "set");
        let written =
            deeds.iter().filter_map(|deed| if let Deed::Write(file) = deed { Some(file) } else { None });
        let files: Vec<_> = written.chain(sets_package.then_some(&package)).collect();
        if files.is_empty() || !self.is_local() || KEEP_TEXT.contains(&program.file_name()) {
            return;
        }
        // A file's own name tells nothing of the edit.
        let is_grave_argument =
            |word: &Word| is_grave(&word.text) && !files.iter().take(64).any(|it| *it == word);
        let is_grave = match input {
            Stream::Text(text) => is_grave(&text.text),
            Stream::Absent => program.file_name() == "patch",
            _ => true,
        } || self.carried.foreign
            || arguments.iter().any(is_grave_argument);
        let edit = if is_grave { Edit::Grave } else { Edit::Mild };
        for path in files.iter().flat_map(|file| self.judge.real_paths(file, self.scope.folder.as_deref())) {
            let known = self.edited.entry(path).or_insert(edit);
            *known = edit.max(*known);
        }
    }
}

fn is_grave(text: &str) -> bool {
    // An editor's `\n` is no part of the word that follows it.
    let text = text.replace("\\n", " ").replace("\\t", " ");
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|word| GRAVE_WORDS.iter().any(|grave| grave.eq_ignore_ascii_case(word)))
}
