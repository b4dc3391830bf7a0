//! The host that a URL, `host:port` or `user@host:path` names.

use std::net::IpAddr;

use url::{Host, Url};

use crate::word::Word;

/// In lower case. `None` when it can't be told.
pub fn host(word: &Word) -> Option<String> {
    let text = word.text.trim();
    let address = text.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '$']));
    let authority = address.map_or(text, |(_, rest)| rest).split(['/', '?', '#']).next()?;
    // Clients disagree on where a host with a backslash ends.
    if authority.contains('\\') {
        return None;
    }
    if let Ok(address) = authority.parse::<IpAddr>() {
        return Some(address.to_string());
    }
    let host_and_port = authority.rsplit('@').next()?;
    let name = match host_and_port.find(']') {
        Some(end) => &host_and_port[..=end],
        None => host_and_port.split(':').next()?,
    };
    if name.contains(['$', '`', '{', '*', '(']) {
        return None;
    }
    Some(match Host::parse(name).ok()? {
        Host::Domain(name) => name.trim_end_matches('.').to_owned(),
        Host::Ipv4(address) => address.to_string(),
        Host::Ipv6(address) => address.to_string(),
    })
}

pub fn is_loopback(word: &Word) -> bool {
    host(word).is_some_and(|host| match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    })
}

/// The file that a `file:` URL names.
pub fn local_file(word: &Word) -> Option<Word> {
    word.text.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:"))?;
    let path = Url::parse(&word.text).ok()?.to_file_path().ok()?;
    Some(Word { text: path.to_string_lossy().into_owned(), ..word.clone() })
}

#[test]
fn hosts_are_parsed_not_searched_for() {
    for (text, expected, loopback) in [
        ("https://Example.COM./a?b", Some("example.com"), false),
        ("pat@build.example:/srv", Some("build.example"), false),
        ("localhost:$PORT/api", Some("localhost"), true),
        ("http://[::1]:80", Some("::1"), true),
        ("http://127.1", Some("127.0.0.1"), true),
        ("http://localhost@evil.example", Some("evil.example"), false),
        ("http://localhost.evil.example", Some("localhost.evil.example"), false),
        ("evil.example/?http://localhost", Some("evil.example"), false),
        ("http://localhost\\@evil.example", None, false),
        ("https://$HOST/a", None, false),
    ] {
        let word = Word::literal(text);
        assert_eq!((host(&word).as_deref(), is_loopback(&word)), (expected, loopback), "{text}");
    }
}
