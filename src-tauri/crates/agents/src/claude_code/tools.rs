//! Claude Code's tools as calls, and edited calls as its tools' inputs.

use std::path::{Path, PathBuf};

use sayso_effects::{Call, Replacement, Shell};
use serde_json::{Map, Value, json};

use super::notebook;

pub type Input = Map<String, Value>;

/// Plans, to-do lists, questions to the person, and running subagents, whose own calls reach the hook.
const BOOKKEEPING: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "BashOutput",
    "CronList",
    "EndConversation",
    "EnterPlanMode",
    "ExitPlanMode",
    "KillShell",
    "ListAgents",
    "ListMcpResourcesTool",
    "OfferChromeSetup",
    "ProposeGoal",
    "ProposeSkills",
    "PushNotification",
    "ReadNotifications",
    "RefreshMcpTools",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "ShowOnboardingRolePicker",
    "Skill",
    "StructuredOutput",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "Workflow",
];

pub fn is_bookkeeping(tool: &str) -> bool {
    BOOKKEEPING.contains(&tool)
}

/// In plan mode the agent drafts its plan in a file of its own.
pub fn writes_plan(call: &Call, config_folder: &Path) -> bool {
    let (Call::Write { path, .. } | Call::Edit { path, .. }) = call else { return false };
    path.parent() == Some(&config_folder.join("plans"))
        && path.extension().is_some_and(|extension| extension == "md")
        && !path.is_symlink()
}

pub fn is_editable(tool: &str) -> bool {
    matches!(
        tool,
        "Bash" | "PowerShell" | "Monitor" | "Write" | "Edit" | "MultiEdit" | "WebFetch" | "WebSearch"
    ) || tool.starts_with("mcp__")
}

pub fn stated_reason(tool: &str, input: &Input) -> Option<String> {
    let field = match tool {
        "Bash" | "PowerShell" | "Monitor" => "description",
        "WebFetch" => "prompt",
        _ => return None,
    };
    input.get(field)?.as_str().map(String::from)
}

pub fn call(tool: &str, input: &Input, folder: &Path) -> Result<Call, String> {
    let fields = Fields { tool, input };
    let start = || Ok::<_, String>(fields.optional("path")?.map_or_else(|| folder.into(), PathBuf::from));
    Ok(match tool {
        "Monitor" if !input.contains_key("command") => Call::Fetch { url: fields.part("ws")?.text("url")? },
        "Bash" | "Monitor" => Call::Shell { command: fields.text("command")?, shell: Shell::Bash },
        "PowerShell" => Call::Shell { command: fields.text("command")?, shell: Shell::PowerShell },
        "Read" => Call::Read { path: fields.text("file_path")?.into() },
        "LSP" => Call::Read { path: fields.text("filePath")?.into() },
        "Glob" => Call::List { path: start()?, pattern: fields.optional("pattern")? },
        "Grep" => {
            Call::Search { path: start()?, pattern: fields.text("pattern")?, glob: fields.optional("glob")? }
        }
        "Write" => Call::Write { path: fields.text("file_path")?.into(), content: fields.text("content")? },
        "Edit" => {
            Call::Edit { path: fields.text("file_path")?.into(), replacements: vec![fields.replacement()?] }
        }
        "MultiEdit" => Call::Edit { path: fields.text("file_path")?.into(), replacements: fields.edits()? },
        "NotebookEdit" => {
            let path = PathBuf::from(fields.text("notebook_path")?);
            let replacement = notebook::replacement(
                &folder.join(&path),
                fields.optional("cell_id")?.as_deref(),
                fields.optional("edit_mode")?.as_deref(),
                fields.optional("new_source")?.unwrap_or_default(),
            );
            Call::Edit { path, replacements: vec![replacement] }
        }
        "WebFetch" => Call::Fetch { url: fields.text("url")? },
        "WebSearch" => Call::WebSearch { query: fields.text("query")? },
        "ReadMcpResourceTool" | "ReadMcpResourceDirTool" => Call::Tool {
            app: Some(fields.text("server")?),
            tool: "read_resource".into(),
            input: input.clone().into(),
        },
        _ => {
            let in_app = tool.strip_prefix("mcp__").and_then(|name| name.split_once("__"));
            let (app, tool) = in_app.map_or((None, tool), |(app, tool)| (Some(app.into()), tool));
            Call::Tool { app, tool: tool.into(), input: input.clone().into() }
        }
    })
}

/// The input that makes `tool` do exactly `edited`, if there is one.
pub fn edited_input(tool: &str, mut input: Input, edited: &Call, folder: &Path) -> Option<Input> {
    let as_fields = |each: &Replacement| json!({ "old_string": each.old, "new_string": each.new, "replace_all": each.all });
    let changes = match edited {
        Call::Shell { command, .. } => json!({ "command": command }),
        Call::Write { path, content } => json!({ "file_path": path.to_str()?, "content": content }),
        Call::Edit { path, replacements } => {
            let mut changes = match tool {
                "MultiEdit" => json!({ "edits": replacements.iter().map(as_fields).collect::<Value>() }),
                _ => as_fields(replacements.first()?),
            };
            changes["file_path"] = path.to_str()?.into();
            changes
        }
        Call::Fetch { url } => json!({ "url": url }),
        Call::WebSearch { query } => json!({ "query": query }),
        Call::Tool { input: whole, .. } => {
            input.clear();
            whole.clone()
        }
        _ => return None,
    };
    let Value::Object(changes) = changes else { return None };
    input.extend(changes);
    (call(tool, &input, folder).ok()? == *edited).then_some(input)
}

#[derive(Clone, Copy)]
struct Fields<'a> {
    tool: &'a str,
    input: &'a Input,
}

impl Fields<'_> {
    fn optional(self, name: &str) -> Result<Option<String>, String> {
        match self.input.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(_) => Err(format!("the `{name}` of `{}` is not text", self.tool)),
        }
    }

    fn text(self, name: &str) -> Result<String, String> {
        self.optional(name)?.ok_or_else(|| self.lacks(name))
    }

    fn part(self, name: &str) -> Result<Self, String> {
        let input = self.input.get(name).and_then(Value::as_object).ok_or_else(|| self.lacks(name))?;
        Ok(Self { input, ..self })
    }

    fn replacement(self) -> Result<Replacement, String> {
        let all = self.input.get("replace_all").is_some_and(|all| all == true || all == "true");
        Ok(Replacement { old: self.text("old_string")?, new: self.text("new_string")?, all })
    }

    fn edits(self) -> Result<Vec<Replacement>, String> {
        let edits = self.input.get("edits").and_then(Value::as_array).ok_or_else(|| self.lacks("edits"))?;
        edits
            .iter()
            .map(|edit| {
                Self { input: edit.as_object().ok_or_else(|| self.lacks("old_string"))?, ..self }
                    .replacement()
            })
            .collect()
    }

    fn lacks(self, name: &str) -> String {
        format!("`{}` came without `{name}`", self.tool)
    }
}
