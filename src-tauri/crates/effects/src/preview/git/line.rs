//! Splits the arguments of a Git command.

use crate::tools::verbs::among;
use crate::word::Word;

#[derive(Default)]
pub struct GitLine<'a> {
    /// Each option without its dashes, with its value if it takes one.
    options: Vec<(&'a str, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// How many of the operands come before `--`.
    pub before_dashes: Option<usize>,
}

impl<'a> GitLine<'a> {
    /// `with_value` names the options that take a value: "o push-option".
    pub fn read(arguments: &'a [Word], with_value: &str) -> Self {
        let mut line = Self::default();
        let mut words = arguments.iter().map(|word| word.text.as_str());
        while let Some(word) = words.next() {
            if line.before_dashes.is_some() || !word.starts_with('-') || word == "-" {
                line.operands.push(word);
            } else if word == "--" {
                line.before_dashes = Some(line.operands.len());
            } else if let Some(long) = word.strip_prefix("--") {
                line.options.push(match long.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None => (long, among(with_value, long).then(|| words.next()).flatten()),
                });
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, rest) = word[at..].split_at(letter.len_utf8());
                    if among(with_value, name) {
                        line.options.push((name, if rest.is_empty() { words.next() } else { Some(rest) }));
                        break;
                    }
                    line.options.push((name, None));
                }
            }
        }
        line
    }

    pub fn has(&self, names: &str) -> bool {
        self.times(names) > 0
    }

    pub fn times(&self, names: &str) -> usize {
        self.options.iter().filter(|(name, _)| among(names, name)).count()
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        self.options.iter().filter(|(name, _)| among(names, name)).filter_map(|(_, value)| *value).collect()
    }
}

pub struct PushLine<'a> {
    pub line: GitLine<'a>,
    pub remote: Option<&'a str>,
    pub refspecs: Vec<&'a str>,
}

impl<'a> PushLine<'a> {
    pub fn read(arguments: &'a [Word]) -> Self {
        let line = GitLine::read(arguments, "o push-option repo receive-pack exec");
        let remote = line.operands.first().copied().or(line.values("repo").pop());
        Self { remote, refspecs: line.operands.iter().skip(1).copied().collect(), line }
    }

    pub fn forces_all(&self) -> bool {
        self.line.has("f force force-with-lease mirror")
    }

    pub fn forces(&self) -> bool {
        self.forces_all() || self.refspecs.iter().any(|refspec| refspec.starts_with('+'))
    }

    pub fn deletes(&self) -> bool {
        self.line.has("d delete")
            || self.refspecs.iter().any(|refspec| refspec.len() > 1 && refspec.starts_with(':'))
    }
}
