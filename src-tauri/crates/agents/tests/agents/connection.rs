use std::fs;

use proptest::prelude::*;
use sayso_agents::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::seeded;

const THEIRS: &str = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit sayso hook"}]}"#;

struct Scratch {
    folder: TempDir,
    connection: Connection,
}

impl Scratch {
    fn new(settings: Option<&str>) -> Self {
        Self::of("claude-code", settings)
    }

    fn of(agent: &str, settings: Option<&str>) -> Self {
        let agent = sayso_agents::find(agent).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("it's here").join(format!("sayso{}", std::env::consts::EXE_SUFFIX));
        fs::create_dir(program.parent().unwrap()).unwrap();
        fs::write(&program, "").unwrap();
        fs::set_permissions(&program, std::env::current_exe().unwrap().metadata().unwrap().permissions())
            .unwrap();
        let connection =
            Connection::new(agent, folder.path().into(), program, Some(folder.path().join("my data")));
        fs::create_dir_all(connection.settings.parent().unwrap()).unwrap();
        settings.iter().for_each(|text| fs::write(&connection.settings, text).unwrap());
        Self { folder, connection }
    }

    fn connect(&self) -> String {
        self.connection.connecting().unwrap().apply().unwrap();
        self.text().unwrap()
    }

    fn disconnect(&self) -> Option<String> {
        self.connection.disconnecting().unwrap().apply().unwrap();
        self.text()
    }

    fn text(&self) -> Option<String> {
        fs::read_to_string(&self.connection.settings).ok()
    }

    fn edit(&self, from: &str, to: &str) {
        let text = self.text().unwrap();
        assert!(text.contains(from));
        fs::write(&self.connection.settings, text.replacen(from, to, 1)).unwrap();
    }

    fn problem(&self) -> String {
        self.connection.standing().problem.unwrap()
    }
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap()
}

fn round_trips(original: &str) {
    let scratch = Scratch::new(Some(original));
    let connected = scratch.connect();
    let mut kept = connected.chars();
    assert!(original.chars().all(|byte| kept.any(|other| other == byte)), "{original:?} lost bytes");
    let ours =
        parse(&connected)["hooks"]["PreToolUse"].as_array().unwrap().last().unwrap()["hooks"][0].clone();
    assert_eq!((&ours["onFailure"], &ours["timeout"]), (&json!("block"), &json!(86400)));
    assert_eq!(scratch.connection.standing().problem, None);
    assert!(scratch.connection.connecting().unwrap().is_empty());
    assert_eq!(scratch.disconnect().unwrap(), original);
    assert_eq!(fs::read_dir(scratch.folder.path()).unwrap().count(), 2, "something was left behind");
}

#[test]
fn connecting_only_inserts_and_disconnecting_restores_every_byte() {
    for original in [
        "",
        "\n",
        "\u{feff}",
        "{}",
        "{ }\n",
        "{\n}\n",
        r#"{"a":1.50,"b":"\u00e9"}"#,
        "\u{feff}{\r\n\t\"model\": \"é\"\r\n}\r\n",
        r#"{"hooks": {}}"#,
        r#"{"hooks": {"Stop": [], "PreToolUse": [ ]}}"#,
        r#"{"hooks": {"Stop": 1}, "hooks": {}}"#,
        &format!(
            "{{\n    \"hooks\": {{\n        \"PreToolUse\": [\n            {THEIRS}\n        ]\n    }}\n}}"
        ),
    ] {
        round_trips(original);
    }
}

#[test]
fn the_addition_follows_the_files_layout() {
    let connected = Scratch::new(Some("{\r\n\t\"a\": 1\r\n}\r\n")).connect();
    assert!(connected.starts_with("{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{"));
    assert!(!connected.replace("\r\n", "").contains('\n'));
    let fresh = Scratch::new(None).connect();
    assert_eq!(fresh, format!("{:#}\n", parse(&fresh)));
}

#[test]
fn every_agents_new_file_is_made_once_and_removed_again() {
    for agent in sayso_agents::AGENTS {
        let scratch = Scratch::of(agent.key, None);
        assert_eq!(scratch.disconnect(), None);
        assert_eq!(scratch.connect(), scratch.connect());
        let standing = scratch.connection.standing();
        assert!(standing.connected && standing.problem.is_some() == (agent.key == "codex"), "{standing:?}");
        scratch.edit("my data", "elsewhere");
        scratch.problem();
        assert_eq!(scratch.disconnect(), None, "{}", agent.key);
    }
}

#[test]
fn comments_stay_with_what_they_are_about() {
    for original in [
        "{ // only this, with a comma\n}",
        "{\n  \"a\": 1 // about a\n}\n",
        "{ \"a\": 1 /* one */ }",
        "// top\n{\"hooks\": { /* none, yet */ \"BeforeTool\": [ // none\n] } // hooks\n}",
    ] {
        let scratch = Scratch::of("gemini", Some(original));
        let connected = scratch.connect();
        assert_eq!(connected.contains("1, // about a"), original.contains("about a"));
        assert_eq!(scratch.disconnect().unwrap(), original);

        scratch.connect();
        fs::remove_file(scratch.folder.path().join("settings.json.before-sayso")).unwrap();
        let dense = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(dense(&scratch.disconnect().unwrap()), dense(original));
    }
}

#[test]
fn a_flat_list_gets_its_version_and_keeps_its_other_hooks() {
    let original = r#"{"hooks": {"stop": [{"command": "./audit.sh"}]}}"#;
    let scratch = Scratch::of("cursor", Some(original));
    let connected = parse(&scratch.connect());
    assert_eq!(
        (&connected["version"], &connected["hooks"]["preToolUse"][0]["failClosed"]),
        (&json!(1), &json!(true))
    );
    assert_eq!(connected["hooks"]["stop"][0]["command"], "./audit.sh");
    assert_eq!(scratch.disconnect().unwrap(), original);
}

#[test]
fn a_plugin_that_is_not_saysos_is_left_alone() {
    let connection = Scratch::of("opencode", Some("export const Mine = async () => ({})"));
    assert!(connection.connection.connecting().is_err() && connection.connection.disconnecting().is_err());
}

#[test]
fn each_agents_own_switches_are_noticed() {
    for (agent, file, text, expected) in [
        ("codex", "config.toml", "[features]\nhooks = false", "features.hooks"),
        ("codex", "config.toml", "", "/hooks"),
        ("gemini", "settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig.enabled"),
        ("gemini", "settings.json", r#"{"hooksConfig": {"disabled": ["sayso"]}}"#, "disabled"),
        ("copilot", "settings.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
    ] {
        let scratch = Scratch::of(agent, None);
        fs::write(scratch.folder.path().join(file), text).unwrap();
        scratch.connect();
        assert!(scratch.problem().contains(expected), "{text}");
    }
}

#[test]
fn allow_lists_become_targets_and_what_has_no_match_is_left_out() {
    let claude = r#"{"permissions": {"allow": ["Bash(npm test:*)", "Bash(git diff *)", "Bash(make)", "Bash(*)",
        "Bash(git * main)", "Bash(a && b)", "Edit(/src/**)", "WebFetch(domain:a.test)", "mcp__mail", "WebSearch"]}}"#;
    let codex = "prefix_rule(pattern=[\"ls\", \"-l\"], decision=\"allow\")\r\nprefix_rule(pattern=[\"rm\"], decision=\"prompt\")";
    let starts = |words: &[&str]| json!({ "type": "command", "words": words });
    let from_claude = json!([
        starts(&["npm", "test"]),
        starts(&["git", "diff"]),
        { "type": "exact-command", "words": ["make"], "folder": null, "paths": [] },
        { "type": "site", "host": "a.test" },
        { "type": "app", "app": "mail" },
        { "type": "tool", "app": null, "tool": "WebSearch" },
    ]);
    let git = json!([starts(&["git"])]);
    for (agent, file, text, expected) in [
        ("claude-code", "settings.json", claude, from_claude),
        ("codex", "rules/default.rules", codex, json!([starts(&["ls", "-l"])])),
        ("gemini", "settings.json", r#"{"tools": {"allowed": ["run_shell_command(git)"]}}"#, git.clone()),
        (
            "cursor",
            "cli-config.json",
            r#"{"permissions": {"allow": ["Shell(git)", "Read(a)"]}}"#,
            git.clone(),
        ),
        (
            "opencode",
            "opencode.jsonc",
            r#"{"permission": {"bash": {"*": "allow", "git *": "allow", "rm *": "ask",}}}"#,
            git,
        ),
    ] {
        let scratch = Scratch::of(agent, None);
        fs::create_dir(scratch.folder.path().join("rules")).unwrap();
        fs::write(scratch.folder.path().join(file), text).unwrap();
        let targets: Vec<_> =
            scratch.connection.allow_list().into_iter().map(|allowance| allowance.target).collect();
        assert_eq!(json!(targets), expected, "{agent}");
    }
}

#[test]
fn what_the_person_added_since_survives() {
    let scratch = Scratch::new(Some("{\n  \"a\": 1\n}\n"));
    scratch.connect();
    scratch.edit("\"a\": 1", "\"a\": 2");
    scratch.edit("\"hooks\": [", r#""hooks": [{"type": "command", "command": "beside ours"},"#);
    scratch.edit("\"Stop\": [", &format!("\"Stop\": [{THEIRS},"));
    let beside = json!([{ "hooks": [{ "type": "command", "command": "beside ours" }] }]);
    let expected = json!({ "a": 2, "hooks": { "PreToolUse": beside, "Stop": [parse(THEIRS)] } });
    assert_eq!(parse(&scratch.disconnect().unwrap()), expected);
}

#[test]
fn a_moved_program_is_noticed_and_replaced() {
    let mut scratch = Scratch::new(Some("{ }"));
    scratch.connect();
    let moved = scratch.folder.path().join(scratch.connection.program.file_name().unwrap());
    fs::rename(&scratch.connection.program, &moved).unwrap();
    scratch.connection.program = moved;
    assert!(scratch.problem().contains("no longer there"));
    assert_eq!(parse(&scratch.connect())["hooks"]["PreToolUse"].as_array().unwrap().len(), 1);
    assert_eq!(scratch.connection.standing().problem, None);
    assert_eq!(scratch.disconnect().unwrap(), "{ }");
}

#[test]
fn a_hook_that_is_not_in_force_is_a_problem() {
    for (from, to, expected) in [
        ("{", r#"{"disableAllHooks": true,"#, "disableAllHooks"),
        ("\"PreToolUse\"", "\"Unused\"", "missing or were changed"),
        ("86400", "5", "missing or were changed"),
        ("\"hooks\": [", r#""matcher": "Read", "hooks": ["#, "missing or were changed"),
        ("my data", "elsewhere", "another data folder"),
    ] {
        let scratch = Scratch::new(None);
        scratch.connect();
        scratch.edit(from, to);
        assert!(scratch.problem().contains(expected), "{to}: {}", scratch.problem());
    }
}

#[test]
fn a_broken_file_is_refused_with_the_cause() {
    for (text, cause) in [
        ("{\n  // mine\n}", "Comments are not allowed on line 2"),
        ("{\"a\": 1,}", "Trailing commas"),
        ("{\"a\": ", "line 1"),
        ("[]", "no JSON object"),
        ("{\"hooks\": []}", "`hooks` is not an object"),
        ("{\"hooks\": {\"Stop\": {}}}", "`hooks.Stop` is not a list"),
        (&"[".repeat(100_000), "line 1"),
    ] {
        let error = Scratch::new(Some(text)).connection.connecting().err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_changed_since_the_preview_is_left_alone() {
    let scratch = Scratch::new(Some("{}"));
    let change = scratch.connection.connecting().unwrap();
    scratch.edit("{}", "{\"a\": 1}");
    assert!(change.apply().is_err());
    assert_eq!(scratch.text().unwrap(), "{\"a\": 1}");
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new(None);
    let real = scratch.folder.path().join("dotfile.json");
    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink("dotfile.json", &scratch.connection.settings).unwrap();
    let backup = scratch.connection.connecting().unwrap().backup().unwrap();
    assert_eq!(scratch.connect(), fs::read_to_string(&real).unwrap());
    assert_eq!(fs::read_to_string(&backup).unwrap(), "{}");
    assert!(scratch.connection.settings.is_symlink());
    for file in [real, backup] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

fn settings_texts() -> impl Strategy<Value = String> {
    let space = || prop::sample::select(vec!["", " ", "\n", "\n  ", "\r\n\t", "\n\n    "]);
    let join = move |members: Vec<String>, open: char, close: char| {
        (space(), space(), space())
            .prop_map(move |(a, b, c)| format!("{open}{a}{}{c}{close}", members.join(&format!("{c},{b}"))))
    };
    let list = move || (0..3usize).prop_flat_map(move |count| join(vec![THEIRS.into(); count], '[', ']'));
    let events = (list(), list(), 0..3usize).prop_flat_map(move |(first, second, count)| {
        join([format!("\"Stop\":{first}"), format!("\"PreToolUse\" : {second}")][..count].into(), '{', '}')
    });
    events.prop_flat_map(move |events| {
        let members = vec!["\"a\": [1, {}]".into(), format!("\"hooks\": {events}"), "\"z\": \"}\"".into()];
        prop::sample::subsequence(members, 0..=3).prop_flat_map(move |members| join(members, '{', '}'))
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_layout_round_trips(original in settings_texts()) {
        round_trips(&original);
    }
}
