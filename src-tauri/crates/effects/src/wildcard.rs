//! The shell's `*`, `?` and `[…]`. Each pattern is used once, so compiling it would cost more than matching.

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?']) || text.find('[').is_some_and(|open| text[open..].contains(']'))
}

/// Whether all of `text` matches. A backslash makes the next character literal.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern, text);
    let mut last_star: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            last_star = Some((rest, text));
            continue;
        }
        let Some(next) = text.chars().next() else { return pattern.is_empty() };
        if let Some(rest) = consume(pattern, next) {
            (pattern, text) = (rest, &text[next.len_utf8()..]);
            continue;
        }
        let Some((after_star, from)) = last_star else { return false };
        let mut skipped = from.chars();
        skipped.next();
        (pattern, text) = (after_star, skipped.as_str());
        last_star = Some((pattern, text));
    }
}

/// The same for a file name, whose leading dot only a dot matches.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    (pattern.starts_with('.') || !name.starts_with('.')) && matches(pattern, name)
}

/// The rest of the pattern, if its first element matches `next`.
fn consume(pattern: &str, next: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let matched = match rest.next()? {
        '?' => true,
        '\\' => rest.next().unwrap_or('\\') == next,
        '[' => match class(rest.as_str(), next) {
            Some((matched, after)) => return matched.then_some(after),
            None => next == '[',
        },
        literal => literal == next,
    };
    matched.then_some(rest.as_str())
}

/// Whether the class that `pattern` starts inside holds `next`, and what follows it.
fn class(pattern: &str, next: char) -> Option<(bool, &str)> {
    let negated = pattern.starts_with(['!', '^']);
    let mut rest = &pattern[usize::from(negated)..];
    let (mut found, mut first) = (false, true);
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|named| named.split_once(":]")) {
            found |= match name {
                "alpha" => next.is_alphabetic(),
                "alnum" => next.is_alphanumeric(),
                "digit" => next.is_ascii_digit(),
                "lower" => next.is_lowercase(),
                "upper" => next.is_uppercase(),
                "space" | "blank" => next.is_whitespace(),
                "punct" => next.is_ascii_punctuation(),
                _ => true,
            };
            rest = after;
        } else {
            let mut chars = rest.chars();
            let low = chars.next()?;
            rest = chars.as_str();
            if low == ']' && !first {
                return Some((found != negated, rest));
            }
            let mut high = low;
            if let (Some('-'), Some(end)) = (chars.next(), chars.next().filter(|&end| end != ']')) {
                (high, rest) = (end, chars.as_str());
            }
            found |= (low..=high).contains(&next);
        }
        first = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_the_shell_does() {
        for (pattern, text, expected) in [
            ("*.rs", "main.rs", true),
            ("*.rs", "main.rsx", false),
            ("a*b*c", "aXbXbXc", true),
            ("?é", "xé", true),
            ("[a-c]x", "bx", true),
            ("[!a-c]x", "bx", false),
            ("[]]", "]", true),
            ("[[:digit:]]", "7", true),
            ("[", "[", true),
            ("\\*", "a", false),
            ("*", "", true),
        ] {
            assert_eq!(matches(pattern, text), expected, "{pattern} on {text}");
        }
        assert!(!matches_name("*", ".env") && matches_name(".e*", ".env"));
    }
}
