//! OpenCode. It has no command hooks, so a plugin calls `sayso hook` and acts on the answer.

use std::path::Path;
use std::time::Duration;

use sayso_effects::Shell;
use serde_json::json;

use crate::connection::{HookFile, Setup, read_settings};
use crate::dialect::{Decision, Dialect, Moment, Payload, Tool};
use crate::{Agent, Allowance, Reply, allow_list};

pub static AGENT: Agent = Agent {
    key: "opencode",
    name: "OpenCode",
    unseen: &[
        "It loads no plugin when started with --pure, and OpenCode 2 doesn't load this one.",
        "Files that you mention with @, and commands that you type after !, are not tool calls.",
    ],
    default_deadline: Duration::from_hours(24),
    dialect: Dialect {
        events: &[
            ("tool.execute.before", Moment::Call),
            ("tool.execute.after", Moment::CallEnded),
            ("chat.message", Moment::Prompted),
            ("session.idle", Moment::TurnEnded),
        ],
        normalize,
        tools: &[
            ("bash", Tool::Shell { shell: Shell::Bash, folder: Some("workdir") }),
            ("read", Tool::Read { path: "filePath" }),
            ("lsp", Tool::Read { path: "filePath" }),
            ("list", Tool::List { path: "path" }),
            ("glob", Tool::List { path: "path" }),
            ("grep", Tool::Search { path: "path", glob: "include" }),
            ("write", Tool::Write { path: "filePath", content: "content" }),
            ("edit", Tool::Edit { path: "filePath", old: "oldString", new: "newString", all: "replaceAll" }),
            ("apply_patch", Tool::Patch { patch: "patchText" }),
            ("webfetch", Tool::Fetch),
            ("websearch", Tool::WebSearch),
        ],
        bookkeeping: "invalid plan_enter plan_exit question skill task todoread todowrite",
        say,
        needs_output: true,
        merges_edits: false,
    },
    setup: Setup {
        program: "opencode",
        folder: |home| {
            super::folder_from("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("opencode")
        },
        file: "plugins/sayso.js",
        hooks: HookFile::Plugin(include_str!("plugin.js")),
        switch: None,
        obstacle: |_, _| None,
        allow_list,
    },
};

fn normalize(payload: &mut Payload, _: &Path) {
    let name = payload.text("tool_name");
    if !AGENT.dialect.tools.iter().any(|(tool, _)| Some(*tool) == name) {
        let apps = payload.take("apps");
        payload.find_app_among(apps.as_array().into_iter().flatten().filter_map(|app| app.as_str()), "_");
    }
}

fn say(_: Moment, decision: Decision) -> Reply {
    Some(match decision {
        Decision::Allow { edited, asked, .. } => {
            json!({ "decision": "allow", "asked": asked, "args": edited })
        }
        Decision::Deny { reason, end_turn } => {
            json!({ "decision": "deny", "reason": reason, "end_turn": end_turn })
        }
    })
}

fn allow_list(folder: &Path) -> Vec<Allowance> {
    let files = ["opencode.json", "opencode.jsonc"].map(|name| read_settings(&folder.join(name)));
    let rules = files.iter().filter_map(|settings| settings["permission"]["bash"].as_object()).flatten();
    let allowed = rules.filter(|(_, ruling)| *ruling == "allow").map(|(line, _)| line);
    allowed
        .filter_map(|line| Some(Allowance { entry: line.clone(), target: allow_list::pattern(line)? }))
        .collect()
}
