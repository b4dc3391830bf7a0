//! What can be typed under a card. Each answer is a line, so that no single key, held or not, approves.

use std::io;

use sayso_effects::Call;
use sayso_gate::api::{Answer, Card, Command, Shown};
use sayso_policy::Kind;

use crate::show::{FAINT, STRONG, line, say, styled};

pub enum Choice {
    Send(Command),
    Skip,
    Quit,
}

impl Choice {
    pub fn read(typed: &str, card: &Card) -> Option<Self> {
        let typed = typed.trim();
        let (word, rest) = typed.split_once(' ').unwrap_or((typed, ""));
        let answer = match (word.to_lowercase().as_str(), rest.trim()) {
            ("y" | "yes", "") => Answer::AllowOnce,
            ("n" | "no", "") => Answer::Deny,
            ("n" | "no", note) => Answer::DenyAndSend { note: note.into() },
            ("c", "") => return Some(Self::Send(Command::CancelTurn { thread: card.summary.thread })),
            ("s", "") => return Some(Self::Skip),
            ("q", "") => return Some(Self::Quit),
            ("y", number) => {
                let offer = card.offers.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
                Answer::Grant { key: offer.key.clone() }
            }
            _ => return None,
        };
        let request = Shown { id: card.summary.id, revision: card.revision };
        Some(Self::Send(Command::Answer { request, answer }))
    }
}

pub fn list(card: &Card) -> io::Result<()> {
    let is_message = matches!(card.call, Some(Call::Tool { .. })) && card.summary.kinds.contains(&Kind::Send);
    let (allow, deny_and_send) =
        if is_message { ("Send", "Discard") } else { ("Allow once", "Deny and send") };
    let entry = |keys: &str, label: &str, more: &str| {
        say!("  {} {}  {}", styled(STRONG, format!("{keys:7}")), line(label), styled(FAINT, line(more)))
    };
    say!("")?;
    entry("y", allow, "")?;
    for (number, offer) in (1..).zip(&card.offers) {
        entry(&format!("y {number}"), &offer.label, &offer.covers)?;
    }
    entry("n", "Deny", "The turn ends.")?;
    entry("n NOTE", deny_and_send, "What should change? The bot carries on with your note.")?;
    entry("c", "Cancel turn", "")?;
    entry("s, q", "Skip, Quit", "The request keeps waiting.")
}
