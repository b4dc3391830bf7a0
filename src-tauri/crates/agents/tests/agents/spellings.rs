//! One action, however the agent spells it.

use std::fs;
use std::path::Path;

use sayso_agents::Heard;
use sayso_effects::{Call, Shell};
use serde_json::{Value, json};

use crate::dialects::{and, before, submission};

fn call_of(agent: &str, input: &str, home: &Path) -> Call {
    let heard = sayso_agents::find(agent).unwrap().hear(input.as_bytes(), home).unwrap();
    let Heard::Action { submission, .. } = heard else { panic!("no action from {agent}") };
    submission.call
}

/// The app and tool of a call, with this one file in the home folder.
fn app_of(agent: &str, payload: Value, file: &str, settings: &str) -> (String, String) {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join(file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, settings).unwrap();
    let payload = and(payload, json!({ "cwd": home.path().join("project") }));
    let Call::Tool { app, tool, .. } = call_of(agent, &payload.to_string(), home.path()) else { panic!() };
    (app.unwrap(), tool)
}

#[test]
fn an_app_keeps_the_name_that_its_settings_give_it() {
    let names = ["a.b", "my-mail", "my", "x.y", "x_y", "p__q", "mail (work)"];
    let toml = names.map(|name| format!("[mcp_servers.'{name}']\n")).concat();
    let json = json!({ "mcpServers": names.map(|name| (name.to_owned(), json!({}))).into_iter().collect::<serde_json::Map<_, _>>() }).to_string();
    for (spelt, app) in [
        ("a_b", "a.b"),
        ("my_mail", "my-mail"),
        ("x_y", "x_y"),
        ("p__q", "p__q"),
        ("mail__work_", "mail (work)"),
    ] {
        let prefixed = before("codex", &format!("mcp__{spelt}__list_all"), json!({}));
        let plugin =
            and(before("opencode", &format!("{spelt}_list_all"), json!({})), json!({ "apps": names }));
        for (agent, payload, file, settings) in [
            ("codex", prefixed.clone(), ".codex/config.toml", &toml),
            ("codex", prefixed.clone(), "project/.codex/config.toml", &toml),
            ("claude-code", prefixed.clone(), ".claude.json", &json),
            ("claude-code", prefixed, "project/.mcp.json", &json),
            (
                "copilot",
                before("copilot", &format!("{spelt}-list_all"), json!({})),
                ".copilot/mcp-config.json",
                &json,
            ),
            ("opencode", plugin, "unused", &json),
        ] {
            assert_eq!(
                app_of(agent, payload, file, settings),
                (app.into(), "list_all".into()),
                "{agent} {file}"
            );
        }
    }
    let unlisted = before("codex", "mcp__c_d__list", json!({}));
    assert_eq!(app_of("codex", unlisted, ".codex/config.toml", "broken [").0, "c_d");
}

#[test]
fn cursor_never_names_an_app_after_its_keys() {
    let settings = json!({ "mcpServers": {
        "web": { "url": "https://a.test/SECRET" },
        "local": { "command": "npx", "args": ["server", "SECRET"] },
    } });
    let app = |field: &str, target: &str| {
        let payload = and(
            before("cursor", "list", json!({})),
            json!({ "hook_event_name": "beforeMCPExecution", field: target }),
        );
        app_of("cursor", payload, ".cursor/mcp.json", &settings.to_string()).0
    };
    assert_eq!(app("url", "https://a.test/SECRET"), "web");
    assert_eq!(app("command", "npx server SECRET"), "local");
    assert_eq!(app("command", "mail"), "mail");
    for (field, target, start) in [
        ("url", "https://me:SECRET@b.test/SECRET?key=SECRET", "b.test-"),
        ("command", "KEY=SECRET /bin/npx other SECRET", "npx-"),
    ] {
        let name = app(field, target);
        assert!(name.starts_with(start) && !name.contains("SECRET"), "{name}");
    }
    assert_ne!(app("command", "npx one"), app("command", "npx two"));
}

#[test]
fn punctuation_is_no_part_of_a_host() {
    for (prompt, url) in [
        ("See https://a.test, please", "https://a.test"),
        ("(\"https://a.test:81\").", "https://a.test:81"),
        ("Is it https://a.test?", "https://a.test"),
        ("**https://a.test**。", "https://a.test"),
        ("[https://a.test](https://b.test)", "https://a.test https://b.test"),
        ("http://[::1]:80;", "http://[::1]:80"),
        ("https://a.test/x_(y)?q=1,2", "https://a.test/x_(y)?q=1,2"),
        ("https://a.test,@b.test!", "https://a.test,@b.test"),
        ("https://a.test,.b.test/x", "https://a.test https://a.test,.b.test/x"),
        ("file:///etc/hosts", "file:///etc/hosts"),
    ] {
        let payload = before("gemini", "web_fetch", json!({ "prompt": prompt }));
        assert_eq!(submission("gemini", payload).call, Call::Fetch { url: url.into() });
    }
}

#[test]
fn a_here_document_is_a_patch_when_the_shell_would_do_nothing_else() {
    for (line, patch, is_patch) in [
        ("apply_patch <<THE_END", "P", true),
        ("apply_patch<<\"THE_END\" ", "$P", true),
        ("\n applypatch << \\THE_END", "$P", true),
        ("cd . && apply_patch <<-'THE_END'", "P", true),
        ("cd '/project/' && apply_patch <<'THE_END'", "P", true),
        ("apply_patch <<THE_END", "$(rm a)", false),
        ("apply_patch <<-THE_END", "\tTHE_END\nrm a", false),
        ("apply_patch <<'THE_END' && rm a", "P", false),
        ("rm a && apply_patch <<'THE_END'", "P", false),
        ("cd /other && apply_patch <<'THE_END'", "P", false),
    ] {
        let command = format!("{line}\n{patch}\nTHE_END\n");
        let call = submission("codex", before("codex", "Bash", json!({ "command": command }))).call;
        let expected = if is_patch {
            Call::Patch { patch: patch.into() }
        } else {
            Call::Shell { command, shell: Shell::Bash }
        };
        assert_eq!(call, expected);
    }
}

#[test]
fn half_an_emoji_is_read_as_a_replacement_character() {
    for (escaped, command) in [
        (r"a\ud83d", "a\u{fffd}"),
        (r"\uDE00\ud83d\ud83d\ude00\n", "\u{fffd}\u{fffd}😀\n"),
        (r"\\ud83d", r"\ud83d"),
    ] {
        let args = format!(r#"{{"command":"{escaped}"}}"#);
        for args in [json!(args).to_string(), args] {
            let input = format!(r#"{{"cwd":"/project","toolName":"bash","toolArgs":{args}}}"#);
            let expected = Call::Shell { command: command.into(), shell: Shell::Bash };
            assert_eq!(call_of("copilot", &input, Path::new("/nobody")), expected);
        }
    }
}

#[test]
fn keys_typed_into_a_program_are_a_command_where_that_is_graver() {
    let typed = |tool, keys| submission("copilot", before("copilot", tool, json!({ "input": keys }))).call;
    for (tool, keys, command, shell) in [
        ("write_bash", "rm -rf a.txt\r", "rm -rf a.txt\n", Shell::Bash),
        ("write_bash", "ls{enter}git push{enter}", "ls\ngit push\n", Shell::Bash),
        ("write_powershell", "Remove-Item a.txt", "Remove-Item a.txt", Shell::PowerShell),
    ] {
        assert_eq!(typed(tool, keys), Call::Shell { command: command.into(), shell });
    }
    for keys in ["", "{enter}", "y{enter}", "ls\n"] {
        assert!(matches!(typed("write_bash", keys), Call::Tool { app: None, .. }), "{keys}");
    }
}
