//! The first part of a rule: which command lines it is for.

use super::line::Line;
use crate::wildcard;
use crate::word::Word;

#[derive(Debug, Default)]
pub struct Pattern {
    /// Later rules are still tried.
    pub adds: bool,
    path: Vec<String>,
    /// Each with the result that it must have.
    conditions: Vec<(Condition, bool)>,
}

#[derive(Debug)]
enum Condition {
    Option(String),
    Value { option: String, choices: String },
    AnyOperand(String),
    AtLeast(usize),
    Piped,
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Self, String> {
        let mut pattern = Self::default();
        for term in written.split_whitespace() {
            let bare = term.trim_start_matches('!');
            let condition = if term == "+" {
                pattern.adds = true;
                continue;
            } else if bare == "<" {
                Condition::Piped
            } else if let Some(count) = bare.strip_prefix('#') {
                Condition::AtLeast(count.parse().map_err(|_| format!("`{term}` is not a count"))?)
            } else if let Some(choices) = bare.strip_prefix('~') {
                Condition::AnyOperand(choices.into())
            } else if !bare.starts_with('-') {
                pattern.path.push(term.into());
                continue;
            } else if let Some((option, choices)) = bare.split_once('=') {
                Condition::Value { option: option.into(), choices: choices.into() }
            } else {
                Condition::Option(bare.into())
            };
            pattern.conditions.push((condition, term == bare));
        }
        Ok(pattern)
    }

    /// How many operands its subcommand path uses, if the line matches.
    pub fn matches(&self, line: &Line) -> Option<usize> {
        let mut used = 0;
        let mut skipping = false;
        for choices in &self.path {
            if choices == "**" {
                skipping = true;
                continue;
            }
            let reach = if std::mem::take(&mut skipping) { usize::MAX } else { 1 };
            used +=
                1 + line.operands[used..].iter().take(reach).position(|word| fits(choices, &word.text))?;
        }
        let operands = &line.operands[used..];
        self.conditions.iter().all(|(test, wanted)| test.holds(line, operands) == *wanted).then_some(used)
    }

    /// The options that it tests, and whether it tests their values.
    pub fn options(&self) -> impl Iterator<Item = (&str, bool)> {
        self.conditions.iter().filter_map(|(condition, _)| match condition {
            Condition::Option(option) => Some((option.as_str(), false)),
            Condition::Value { option, .. } => Some((option.as_str(), true)),
            _ => None,
        })
    }

    pub fn names_subcommand(&self) -> bool {
        self.path.first().is_some_and(|first| !first.starts_with('*'))
    }
}

impl Condition {
    fn holds(&self, line: &Line, operands: &[Word]) -> bool {
        match self {
            Self::Option(option) => line.has(option),
            Self::Value { option, choices } => line.values(option).any(|value| fits(choices, &value.text)),
            Self::AnyOperand(choices) => operands.iter().any(|operand| fits(choices, &operand.text)),
            Self::AtLeast(count) => operands.len() >= *count,
            Self::Piped => line.piped,
        }
    }
}

/// Whether `text` is one of `a|b-*|c`, in any case.
pub fn fits(choices: &str, text: &str) -> bool {
    choices.split('|').any(|choice| match choice.contains('*') {
        true => wildcard::matches(&choice.to_ascii_lowercase(), &text.to_ascii_lowercase()),
        false => choice.eq_ignore_ascii_case(text),
    })
}
