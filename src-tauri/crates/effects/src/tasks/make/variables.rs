//! Make's variables and functions. What can't be worked out becomes a shell variable, and so stays unknown.

use std::collections::{HashMap, HashSet};

use crate::code::Scanner;
use crate::tasks::{MAX_DEPTH, MAX_FILE};

const BUILT_IN: [(&str, &str); 7] = [
    ("RM", "rm -f"),
    ("MAKE", "make"),
    ("CC", "cc"),
    ("CXX", "g++"),
    ("AR", "ar"),
    ("CURDIR", "."),
    ("SHELL", "sh"),
];

#[derive(Default)]
pub struct Variables {
    /// As written, to be expanded when used.
    values: HashMap<String, String>,
    /// Set on the command line, so that the file can't change them.
    fixed: HashSet<String>,
    /// What `$(shell …)` has run.
    pub commands: Vec<String>,
    spent: usize,
    depth: usize,
}

impl Variables {
    pub fn new(settings: &[&str]) -> Self {
        let settings = settings.iter().filter_map(|setting| setting.split_once('='));
        Self {
            fixed: settings.clone().map(|(name, _)| name.into()).collect(),
            values: BUILT_IN
                .into_iter()
                .chain(settings)
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            ..Self::default()
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > 4 * MAX_FILE as usize
    }

    pub fn spend(&mut self, work: usize, depth: usize) -> bool {
        self.spent = self.spent.saturating_add(if depth > MAX_DEPTH { usize::MAX } else { work });
        !self.is_exhausted()
    }

    /// `left` is all that stands before the `=`: the name, and perhaps `:`, `?`, `+` or `!`.
    pub fn assign(&mut self, left: &str, value: &str) {
        let left = left.trim();
        let operator = left.chars().next_back().filter(|_| left.len() > 1);
        let name = self.expand(if left.len() > 1 {
            left.trim_end_matches([':', '?', '+', '!', ' ', '\t'])
        } else {
            left
        });
        if self.fixed.contains(&name) {
            return;
        }
        let value = match operator {
            Some(':') => self.expand(value).replace('$', "$$"),
            Some('!') => self.expand(&format!("$(shell {value})")).replace('$', "$$"),
            Some('?') if self.values.contains_key(&name) => return,
            Some('+') if let Some(earlier) = self.values.get_mut(&name) => {
                return earlier.extend([" ", value]);
            }
            _ => value.into(),
        };
        self.values.insert(name, value);
    }

    pub fn get(&mut self, name: &str) -> Option<String> {
        let value = self.values.get(name)?.clone();
        Some(self.expand(&value))
    }

    /// Whether a conditional holds, if that can be told without the environment.
    pub fn test(&mut self, line: &str) -> Option<bool> {
        let (kind, operands) = line.trim().split_once([' ', '\t'])?;
        let holds = if kind.ends_with("def") {
            !self.get(operands.trim())?.is_empty()
        } else {
            let operands = operands.trim().strip_prefix('(')?.strip_suffix(')')?;
            let comma = outside_brackets(operands, &[','])?;
            let sides = [&operands[..comma], &operands[comma + 1..]].map(|side| self.expand(side.trim()));
            sides.iter().all(|side| !side.contains('$')).then_some(sides[0] == sides[1])?
        };
        Some(holds != kind.starts_with("ifn"))
    }

    /// An unset variable before a command, such as `$(Q)` or `$(SUDO)`, is taken to be empty.
    pub fn command(&mut self, line: &str) -> String {
        let line = line.trim_start_matches([' ', '\t', '@', '-', '+']);
        let unset = line.strip_prefix("$(").and_then(|rest| rest.split_once(')')).filter(|(name, _)| {
            name.chars().all(|c| c.is_ascii_uppercase() || c == '_') && !self.values.contains_key(*name)
        });
        self.expand(unset.map_or(line, |(_, rest)| rest))
    }

    pub fn expand(&mut self, text: &str) -> String {
        let (mut text, mut expanded) = (Scanner::new(text), String::new());
        self.depth += 1;
        let has_room = self.spend(text.rest.len() + 16, self.depth);
        while let Some(before) = text.until("$").filter(|_| has_room && !self.is_exhausted()) {
            expanded += before;
            let part = match text.next() {
                Some('$') | None => "$".into(),
                Some(open @ ('(' | '{')) => match text.quoted(open, if open == '(' { ')' } else { '}' }) {
                    Some(inside) => self.reference(inside),
                    None => String::new(),
                },
                Some(letter) => self.reference(&letter.to_string()),
            };
            self.spend(part.len(), 0);
            expanded += &part;
        }
        self.depth -= 1;
        expanded + text.rest
    }

    fn reference(&mut self, inside: &str) -> String {
        if let Some((function, operands)) =
            inside.split_once([' ', '\t']).filter(|(name, _)| !name.contains(['$', ':']))
        {
            return self.function(function, operands.trim_start());
        }
        let name = self.expand(inside);
        if let Some((name, (from, to))) =
            name.split_once(':').and_then(|(name, rule)| Some((name, rule.split_once('=')?)))
        {
            let percent = if from.contains('%') { "" } else { "%" };
            return self.function("patsubst", &format!("{percent}{from},{percent}{to},$({name})"));
        }
        self.get(&name).unwrap_or_else(|| unknown(&name))
    }

    fn function(&mut self, name: &str, mut text: &str) -> String {
        if name == "shell" {
            let command = self.expand(text);
            let output = format!("$({command})");
            self.commands.push(command);
            return output;
        }
        let mut written = Vec::new();
        while let Some(comma) = outside_brackets(text, &[',']) {
            written.push(&text[..comma]);
            text = &text[comma + 1..];
        }
        written.push(text);
        let operands: Vec<_> = written.iter().map(|operand| self.expand(operand)).collect();
        let mut each = |words: &str, growth: usize, change: &dyn Fn(&str) -> String| {
            let words = words.split_whitespace().take_while(|_| self.spend(growth, 0));
            words.map(change).collect::<Vec<_>>().join(" ")
        };
        match (name, &operands[..]) {
            ("info" | "warning" | "error" | "eval", _) => String::new(),
            ("strip" | "sort" | "wildcard" | "abspath" | "realpath" | "or", [text, ..]) => text.trim().into(),
            ("addprefix", [prefix, words]) => each(words, prefix.len(), &|word| format!("{prefix}{word}")),
            ("addsuffix", [suffix, words]) => each(words, suffix.len(), &|word| format!("{word}{suffix}")),
            ("patsubst", [from, to, words]) if let Some((start, end)) = from.split_once('%') => {
                each(words, to.len(), &|word| {
                    let stem = word.strip_prefix(start).and_then(|word| word.strip_suffix(end));
                    stem.map_or(word.into(), |stem| to.replacen('%', stem, 1))
                })
            }
            ("if", [condition, _, otherwise @ ..]) if condition.trim().is_empty() => otherwise.concat(),
            ("if", [_, then, ..]) | ("foreach", [_, _, then]) => then.clone(),
            ("call", [function, arguments @ ..]) => {
                for (position, argument) in arguments.iter().enumerate() {
                    self.values.insert((position + 1).to_string(), argument.replace('$', "$$"));
                }
                self.get(function.trim()).unwrap_or_default()
            }
            _ => unknown(name),
        }
    }
}

fn unknown(name: &str) -> String {
    let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    format!("${{{}}}", if name.starts_with(char::is_alphabetic) { &name } else { "value" })
}

pub fn outside_brackets(text: &str, marks: &[char]) -> Option<usize> {
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        depth == 0 && marks.contains(&c)
    })
}
