use proptest::prelude::*;
use serde_json::json;

use super::super::formats::FORMATS;
use super::*;

/// Each holds a server called `mail`. Every `note` is in a comment.
const FILES: &[(&str, &str)] = &[
    ("claude-code", r#"{"n":1.50,"mcpServers":{"mail":{"command":"m\u0061il"}}}"#),
    (
        "claude-code",
        "{\n  \"mcpServers\": {\n    \"mail\": {\n      \"type\": \"http\",\n      \"url\": \"https://mail.example/mcp\",\n      \"headers\": {\n        \"X-Key\": \"${KEY}\"\n      },\n      \"timeout\": 5e3\n    }\n  }\n}\n",
    ),
    (
        "gemini",
        "// note\n{\n\t\"mcpServers\": { \"mail\": {\n\t\t\"args\": [ // note\n\t\t\t\"é\", /* note */ \"b\"\n\t\t],\n\t\t\"command\": \"mail\" // note,\n\t} }\n}",
    ),
    ("gemini", r#"{"mcpServers":{"mail":{"httpUrl":"https://mail.example/mcp","trust":true}}}"#),
    ("copilot", r#"{"mcpServers":{"mail":{"tools":["*"],"type":"local","command":"mail","args":[]}}}"#),
    ("cursor", r#"{"mcpServers":{"mail":{"url":"https://mail.example/mcp","headers":{"A":"b"},"env":{}}}}"#),
    ("opencode", "{\"mcp\":{\"mail\":{\"type\":\"local\",\"command\":[\"mail\",/* note */\"x\",],},},}"),
    (
        "opencode",
        "{\"mcp\":{\"mail\":{\n\"oauth\":false,\n\"type\":\"remote\", // note\n\"url\":\"https://mail.example\",\"headers\":{\"A\":\"{env:B}\"}}}}",
    ),
    (
        "codex",
        "# note\n[mcp_servers.mail] # note\ncommand = 'C:\\mail' # note\nargs = [\n  'a', # note\n]\ntool_timeout_sec = 1_0.5\n\n[other]\nat = 2026-01-01\n\n[mcp_servers.mail.env]\nK = 'v'",
    ),
    ("codex", "mcp_servers.mail.command = \"mail\"\nmodel = \"x\"\n"),
    (
        "codex",
        "[mcp_servers]\nmail = { url = \"https://mail.example\", bearer_token_env_var = \"T\" } # note\n",
    ),
    (
        "codex",
        "[mcp_servers.\"mail\"]\nbearer_token_env_var = \"T\"\nurl = \"https://mail.example\"\n\n[mcp_servers.mail.env_http_headers]\nB = \"C\"\n\n[mcp_servers.mail.http_headers]\nA = \"b\" # note\n",
    ),
];

fn sayso() -> Sayso {
    Sayso { program: "/opt/my \"apps\"/sayso".into(), data_folder: Some("/data".into()) }
}

fn open(agent: &str, text: &str) -> (Place<'static>, Document) {
    let format = FORMATS.iter().find(|format| format.client.key == agent).unwrap();
    let document = Document::parse(format.syntax, text.into()).unwrap();
    (Place { format, path: vec![format.servers, "mail"] }, document)
}

#[test]
fn every_layout_keeps_its_comments_and_comes_back_to_the_byte() {
    for (agent, clean) in FILES {
        for text in [clean.to_string(), clean.replace('\n', "\r\n"), format!("\u{feff}{clean}")] {
            let (place, before) = open(agent, &text);
            let (wrapped, original) = place.put_behind(&before, &sayso()).expect(&text);
            let [old, new] = [&before, &wrapped].map(|document| document.entry(&place.path).unwrap());
            assert_eq!(place.format.wrapper(new).unwrap().sayso, sayso());
            assert_eq!(place.format.target(new), place.format.target(old));
            assert_eq!(wrapped.text.matches("note").count(), text.matches("note").count());
            assert!(!text.contains('\r') || !wrapped.text.replace("\r\n", "").contains('\n'));
            assert_eq!(place.take_out(&wrapped, Some(&original)).unwrap().text, text);
        }
    }
}

#[test]
fn without_its_original_an_entry_still_leads_to_the_same_server() {
    for (agent, text) in FILES {
        let (place, before) = open(agent, text);
        let plain = place.take_out(&place.put_behind(&before, &sayso()).unwrap().0, None).expect(text);
        let [old, new] = [&before, &plain].map(|document| document.entry(&place.path).unwrap());
        assert!(place.format.wrapper(new).is_none());
        assert_eq!(place.format.target(new), place.format.target(old));
        for key in [place.format.headers, "env_http_headers", "bearer_token_env_var", "tools", "trust"] {
            assert_eq!(new.get(key), old.get(key), "{key} in {text}");
        }
        assert_eq!(plain.text.matches("note").count(), text.matches("note").count());
    }
}

#[test]
fn later_changes_survive_taking_a_server_out() {
    let (place, before) = open("gemini", r#"{"mcpServers":{"mail":{"command":"mail","timeout":9000}}}"#);
    let (wrapped, original) = place.put_behind(&before, &sayso()).unwrap();
    let mut rewritten = wrapped.value;
    rewritten["mcpServers"]["mail"]["env"] = json!({ "KEY": "new" });
    let plain = place.take_out(&open("gemini", &format!("{rewritten:#}")).1, Some(&original)).unwrap();
    assert_eq!(
        plain.value["mcpServers"]["mail"],
        json!({ "command": "mail", "timeout": 9000, "env": { "KEY": "new" } })
    );
}

#[test]
fn an_original_that_was_tampered_with_is_not_believed() {
    let (place, before) = open("cursor", r#"{"mcpServers":{"mail":{"command":"mail","args":[]}}}"#);
    let (wrapped, original) = place.put_behind(&before, &sayso()).unwrap();
    let mut forged = Original { was: original.was.replace("mail", "other"), ..original };
    forged.entry["command"] = json!("other");
    assert_eq!(place.take_out(&wrapped, Some(&forged)).unwrap().value, before.value);
}

#[test]
fn a_key_that_is_there_twice_is_never_half_changed() {
    let (place, before) = open("cursor", r#"{"mcpServers":{"mail":{"url":"https://a","url":"https://b"}}}"#);
    let (wrapped, _) = place.put_behind(&before, &sayso()).unwrap();
    let entry = wrapped.entry(&place.path).unwrap();
    assert!(!entry.contains_key("url"));
    assert_eq!(place.format.target(entry), Some(("https://b".into(), true)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: prop::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_with_anything_spliced_in_is_refused_or_comes_back_to_the_byte(
        (agent, text) in prop::sample::select(FILES),
        splices in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
            " ", "\n", "\r\n", "/* , */", "// ,\n", "# ,\n", ",", "\"", "é", "\\u007f", "\"cwd\":\"x\",", "\ncwd = 'x'\n",
        ])), 1..4),
    ) {
        let place = open(agent, text).0;
        let mut text = text.to_owned();
        for (at, piece) in splices {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), piece);
        }
        if let Ok(before) = Document::parse(place.format.syntax, text.clone())
            && let Ok((wrapped, original)) = place.put_behind(&before, &sayso())
        {
            prop_assert_eq!(place.take_out(&wrapped, Some(&original)).map(|plain| plain.text), Ok(text));
        }
    }
}
