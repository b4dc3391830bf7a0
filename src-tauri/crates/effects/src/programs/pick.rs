//! Picks words out of a command line (`$2..`, `$-o|--output`), and fills them into phrases.

use super::line::Rest;
use crate::word::Word;

/// How many words a phrase lists before it counts the others.
const MOST_LISTED: usize = 6;

/// The words of the first of `$a:-$b:-text` that has any. `None` for a name that isn't a pick.
pub fn try_pick(written: &str, rest: &Rest) -> Option<Vec<Word>> {
    for choice in written.split(":-") {
        let words = match choice.strip_prefix('$') {
            Some(name) => named(name, rest)?,
            None => vec![Word::literal(choice)],
        };
        if !words.is_empty() {
            return Some(words);
        }
    }
    Some(Vec::new())
}

pub fn pick(written: &str, rest: &Rest) -> Vec<Word> {
    try_pick(written, rest).unwrap_or_default()
}

fn named(name: &str, rest: &Rest) -> Option<Vec<Word>> {
    let Rest { line, path, operands } = *rest;
    Some(match name {
        "0" => vec![Word::literal(rest.name())],
        "@" => operands.to_vec(),
        "*" => {
            let start = path.len().checked_sub(1).map_or(0, |last| line.positions[last] + 1);
            line.arguments[start..].to_vec()
        }
        "--" => rest.after_dashes().to_vec(),
        "sub" => path.last().cloned().into_iter().collect(),
        "last" => operands.last().cloned().into_iter().collect(),
        "most" => operands.split_last().map_or(Vec::new(), |(_, most)| most.to_vec()),
        "urls" => operands
            .iter()
            .filter(|word| word.text.contains("://") || word.text.starts_with("git@"))
            .cloned()
            .collect(),
        _ if name.starts_with('-') => line.values(name).cloned().collect(),
        _ => {
            let first = name.trim_end_matches("..").parse::<usize>().ok()?.checked_sub(1)?;
            let count = if name.ends_with("..") { usize::MAX } else { 1 };
            operands.iter().skip(first).take(count).cloned().collect()
        }
    })
}

/// Replaces each `{pick}`, whose `$` is left out.
pub fn fill(phrase: &str, rest: &Rest) -> String {
    let mut parts = phrase.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for (name, following) in parts.filter_map(|part| part.split_once('}')) {
        let words = listed(&pick(&format!("${name}"), rest));
        if words.is_empty() {
            filled.truncate(filled.trim_end().len());
        }
        filled.extend([&words, following]);
    }
    filled
}

/// The picks inside a phrase.
pub fn in_phrase(phrase: &str) -> impl Iterator<Item = &str> {
    phrase.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0))
}

pub fn listed(words: &[Word]) -> String {
    let shown = joined(&words[..words.len().min(MOST_LISTED)], " ").text;
    match words.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        others => format!("{shown} and {others} more"),
    }
}

pub fn joined(words: &[Word], separator: &str) -> Word {
    if let [only] = words {
        return only.clone();
    }
    let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(separator);
    Word { unknown: words.iter().any(|word| word.unknown), ..Word::literal(text) }
}
