//! Small pieces of English.

use super::{make_visible, mask_secrets};

/// "1 file", "2,500 files".
pub fn count(number: u64, noun: &str) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "12 bytes", "2.3 MB", in the decimal units that file managers use.
pub fn size(bytes: u64) -> String {
    if bytes < 1000 {
        return count(bytes, "byte");
    }
    let mut amount = bytes as f64 / 1000.0;
    for unit in ["kB", "MB", "GB"] {
        if amount < 999.5 {
            return format!("{amount:.*} {unit}", usize::from(amount < 9.95));
        }
        amount /= 1000.0;
    }
    format!("{amount:.1} TB")
}

/// "a", "a and b", "a, b and c".
pub fn list(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [one] => one.clone(),
        [most @ .., last] if most.iter().any(|part| part.contains([',', ';']) || part.contains(" and ")) => {
            format!("{}, and {last}", most.join(", "))
        }
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "push to origin" for "pushes to origin". `None` when the phrase doesn't start with such a verb.
pub fn imperative(phrase: &str) -> Option<String> {
    let (verb, rest) = phrase.split_once(' ')?;
    let stem = verb.strip_suffix('s').filter(|stem| stem.len() > 2)?;
    let verb = match stem.strip_suffix("ie") {
        Some(root) => format!("{root}y"),
        None if ["she", "che", "sse", "xe", "oe"].iter().any(|ending| stem.ends_with(ending)) => {
            stem.trim_end_matches('e').to_owned()
        }
        None => stem.to_owned(),
    };
    Some(format!("{verb} {rest}"))
}

/// Text from an agent, fit for one line of at most about `most` characters.
pub fn one_line(text: &str, most: usize) -> String {
    // Masking comes before the cut, which could leave half of a secret unrecognised.
    let ample = text.trim().floor_char_boundary(most * 4 + 1024);
    let masked = mask_secrets(&text.trim()[..ample]);
    let mut line = String::with_capacity(masked.len());
    for letter in masked.chars() {
        match letter {
            ' ' | '\t' if line.ends_with(' ') => {}
            '\t' => line.push(' '),
            '\n' if line.ends_with("↵ ") => {}
            '\n' => line.push_str(if line.ends_with(' ') { "↵ " } else { " ↵ " }),
            _ => line.push(letter),
        }
    }
    let cut = line.char_indices().nth(most).map(|(at, _)| at);
    if cut.is_some() || ample < text.trim().len() {
        line.truncate(cut.unwrap_or(line.len()));
        line.push('…');
    }
    make_visible(&line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([count(1, "file"), count(100, "file")], ["1 file", "100 files"]);
        assert_eq!([count(1000, "file"), count(1234567, "file")], ["1,000 files", "1,234,567 files"]);
        assert_eq!(
            [size(1), size(2_300_000), size(999_999), size(45_000)],
            ["1 byte", "2.3 MB", "1.0 MB", "45 kB"]
        );
    }

    #[test]
    fn phrases_turn_into_orders() {
        for (phrase, order) in [("pushes x", "push x"), ("empties x", "empty x"), ("erases x", "erase x")] {
            assert_eq!(imperative(phrase).as_deref(), Some(order));
        }
        assert_eq!(imperative("may delete x"), None);
    }

    #[test]
    fn a_cut_is_always_marked() {
        assert_eq!(one_line("a\n\n  b\tc", 20), "a ↵ b c");
        assert_eq!(one_line("abcdef", 3), "abc…");
        assert_eq!(one_line(&format!("ls{}; rm x", " ".repeat(5000)), 20), "ls …");
    }
}
