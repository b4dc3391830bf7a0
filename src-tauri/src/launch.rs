//! What a start of the program asks for. Any process can start it, so nothing here can approve or resume.

use clap::Parser;
use sayso_gate::api::Id;

use crate::coordinator::{Inbox, Message};

/// Sayso's tray, notifications and window.
#[derive(Debug, Parser)]
#[command(version)]
pub struct Launch {
    /// Start in the tray, with no window
    #[arg(long)]
    background: bool,
    /// Pause all bots, with no window
    #[arg(long)]
    pause: bool,
    /// Print what this desktop lacks as JSON, and exit
    #[arg(long, exclusive = true)]
    pub diagnose: bool,
    /// Show a request: sayso://request/ID
    #[arg(value_name = "LINK", value_parser = request_in)]
    request: Option<Id>,
}

impl Launch {
    pub fn carry_out(&self, inbox: &Inbox) {
        if self.pause {
            inbox.send(Message::Pause(true));
        }
        if self.request.is_some() || !(self.background || self.pause) {
            inbox.send(Message::Open(self.request));
        }
    }
}

pub fn request_in(link: &str) -> Result<Id, String> {
    link.to_ascii_lowercase()
        .strip_prefix("sayso://request/")
        .map(|id| id.strip_suffix('/').unwrap_or(id))
        .filter(|id| id.bytes().all(|byte| byte.is_ascii_digit()))
        .and_then(|id| id.parse().ok())
        .ok_or_else(|| "a link looks like sayso://request/12".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_a_request() {
        for link in ["sayso://request/12", "sayso://request/12/", "SAYSO://Request/012"] {
            assert_eq!(request_in(link), Ok(12), "{link}");
        }
    }

    #[test]
    fn a_link_that_says_anything_more_is_refused() {
        for link in [
            "sayso://request/",
            "sayso://request/-1",
            "sayso://request/12/allow",
            "sayso://request/12?answer=allow",
            "sayso://request/99999999999999999999",
            "sayso://allow/12",
            "https://request/12",
        ] {
            assert!(request_in(link).is_err(), "{link}");
        }
    }
}
