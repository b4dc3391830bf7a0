//! Wording that the tray and notifications share.

use sayso_gate::api::Summary;

/// "Claude Code: Delete a file?"
pub fn title(request: &Summary) -> String {
    format!("{}: {}", bot_name(request), one_line(&request.wording.question, 80))
}

pub fn bot_name(request: &Summary) -> String {
    one_line(&request.bot, 40)
}

/// "3 requests are waiting"
pub fn waiting(count: usize) -> String {
    match count {
        0 => "Nothing is waiting".to_owned(),
        1 => "1 request is waiting".to_owned(),
        _ => format!("{count} requests are waiting"),
    }
}

/// At most `limit` characters that can't start a new line or reorder what follows. A cut is marked.
pub fn one_line(text: &str, limit: usize) -> String {
    let moves_text = |c: char| {
        c.is_control()
            || matches!(c, '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let mut line: String = text.chars().take(limit).map(|c| if moves_text(c) { '�' } else { c }).collect();
    if text.chars().nth(limit).is_some() {
        line.pop();
        line.push('…');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::one_line;

    #[test]
    fn a_cut_is_marked_and_counts_characters() {
        assert_eq!(one_line("déjà", 4), "déjà");
        assert_eq!(one_line("déjà vu", 4), "déj…");
    }

    #[test]
    fn text_cannot_forge_a_line_or_turn_round() {
        assert_eq!(one_line("a\nQuit\u{202E}b\0", 20), "a�Quit�b�");
    }
}
