//! Makes hidden characters show.

use std::fmt::Write;

/// Spells out invisible, control and direction-changing characters. Line breaks and tabs stay.
pub fn make_visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut before = ' ';
    for letter in text.chars() {
        // One selector after a symbol only picks its emoji form.
        let emoji_form = letter == '\u{fe0f}' && before >= '\u{2190}' && !is_hidden(before);
        if is_hidden(letter) && !emoji_form {
            let _ = write!(shown, "‹U+{:04X}›", u32::from(letter));
        } else {
            shown.push(letter);
        }
        before = letter;
    }
    shown
}

/// Controls, Unicode's default-ignorable characters, and blanks that pass for a space.
fn is_hidden(letter: char) -> bool {
    match letter {
        '\n' | '\t' | ' '..='~' => false,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' => true,
        '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => true,
        '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => true,
        '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}' => true,
        '\u{e0000}'..='\u{e0fff}' => true,
        _ => letter.is_control() || letter.is_whitespace(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelt_out() {
        assert_eq!(make_visible("a\u{202e}b\u{1b}[2K\r\u{a0}"), "a‹U+202E›b‹U+001B›[2K‹U+000D›‹U+00A0›");
        assert_eq!(make_visible("x\u{e0041}\u{fe0f}"), "x‹U+E0041›‹U+FE0F›");
    }

    #[test]
    fn ordinary_text_stays() {
        let text = "naïve 日本語 שלום ❤\u{fe0f}\n\tnext";
        assert_eq!(make_visible(text), text);
    }
}
