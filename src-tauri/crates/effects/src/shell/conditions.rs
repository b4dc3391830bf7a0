//! The result of `test`, `[` and `[[`, where the line tells it.

use super::reader::Reader;
use super::syntax::{Part, Phrase};
use crate::wildcard::has_wildcard;
use crate::word::Word;

impl Reader<'_> {
    pub fn double_bracket_test(&mut self, phrases: &[Phrase]) -> Option<bool> {
        let is =
            |phrase: &Phrase, operator: &str| matches!(&phrase[..], [Part::Bare(text)] if text == operator);
        let mut alternatives = Vec::new();
        for alternative in phrases.split(|phrase| is(phrase, "||")) {
            let results = alternative.split(|phrase| is(phrase, "&&")).map(|comparison| {
                let words: Vec<_> = comparison.iter().map(|phrase| self.expand_text(phrase)).collect();
                self.test(&words)
            });
            alternatives.push(decide(&results.collect::<Vec<_>>(), false));
        }
        decide(&alternatives, true).filter(|_| !phrases.iter().any(|phrase| is(phrase, "(")))
    }

    pub fn test(&mut self, words: &[Word]) -> Option<bool> {
        words.iter().filter(|word| !word.unknown).for_each(|word| self.check_index(&word.text));
        let texts = words.iter().map(|word| (!word.unknown && !word.glob).then_some(word.text.as_str()));
        let texts = texts.collect::<Option<Vec<_>>>()?;
        match texts.as_slice() {
            ["!", rest @ ..] if rest.len() != 2 || rest[0].starts_with('-') => compare(rest).map(|it| !it),
            texts => compare(texts),
        }
    }
}

/// The result of joining with "or" (`deciding` is true) or with "and".
fn decide(results: &[Option<bool>], deciding: bool) -> Option<bool> {
    if results.contains(&Some(deciding)) {
        Some(deciding)
    } else {
        (!results.contains(&None)).then_some(!deciding)
    }
}

fn compare(texts: &[&str]) -> Option<bool> {
    match *texts {
        [text] | ["-n", text] => Some(!text.is_empty()),
        ["-z", text] => Some(text.is_empty()),
        [left, operator @ ("=" | "==" | "!="), right] if !has_wildcard(right) && !right.contains('(') => {
            Some((left == right) != (operator == "!="))
        }
        [left, operator, right] => {
            let order = left.parse::<i64>().ok()?.cmp(&right.parse().ok()?);
            match operator {
                "-eq" => Some(order.is_eq()),
                "-ne" => Some(order.is_ne()),
                "-lt" => Some(order.is_lt()),
                "-le" => Some(order.is_le()),
                "-gt" => Some(order.is_gt()),
                "-ge" => Some(order.is_ge()),
                _ => None,
            }
        }
        _ => None,
    }
}
