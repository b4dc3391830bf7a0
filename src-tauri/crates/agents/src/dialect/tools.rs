//! An agent's tools as calls, and edited calls as its tools' inputs.

use std::path::{Path, PathBuf};

use sayso_effects::{Call, Replacement, Shell};
use serde_json::{Value, json};

type Field = &'static str;

/// What a tool does, with the names of the fields of its input that say how.
#[derive(Clone)]
pub enum Tool {
    /// Its `command` runs in the folder that `folder` names, if any.
    Shell {
        shell: Shell,
        folder: Option<Field>,
    },
    Read {
        path: Field,
    },
    /// Looks for its `pattern` in names.
    List {
        path: Field,
    },
    /// Looks for its `pattern` in contents.
    Search {
        path: Field,
        glob: Field,
    },
    Write {
        path: Field,
        content: Field,
    },
    Edit {
        path: Field,
        old: Field,
        new: Field,
        all: Field,
    },
    Patch {
        patch: Field,
    },
    /// Opens its `url`.
    Fetch,
    /// Searches the web for its `query`.
    WebSearch,
    /// One of a kind, and not to be edited. It is given the folder that it runs in.
    Special(fn(Fields, &Path) -> Result<Call, String>),
    /// A connected app's tool, or one that Sayso doesn't know.
    Other {
        app: Option<String>,
        tool: String,
    },
}

impl Tool {
    pub const BASH: Self = Self::Shell { shell: Shell::Bash, folder: None };
    pub const POWERSHELL: Self = Self::Shell { shell: Shell::PowerShell, folder: None };

    pub fn call(&self, fields: Fields, folder: &Path) -> Result<Call, String> {
        if !fields.input.is_object() {
            return Err(format!("the input of `{}` is not an object", fields.tool));
        }
        let start =
            |path| Ok::<_, String>(fields.optional(path)?.map_or_else(|| folder.into(), PathBuf::from));
        Ok(match *self {
            Self::Shell { shell, .. } => Call::Shell { command: fields.text("command")?, shell },
            Self::Read { path } => Call::Read { path: fields.text(path)?.into() },
            Self::List { path } | Self::Search { path, .. } if fields.has_several(path) => fields.unknown(),
            Self::List { path } => Call::List { path: start(path)?, pattern: fields.optional("pattern")? },
            Self::Search { path, glob } => Call::Search {
                path: start(path)?,
                pattern: fields.text("pattern")?,
                glob: fields.optional(glob)?,
            },
            Self::Write { path, content } => {
                Call::Write { path: fields.text(path)?.into(), content: fields.text(content)? }
            }
            Self::Edit { path, old, new, all } => Call::Edit {
                path: fields.text(path)?.into(),
                replacements: vec![fields.replacement(old, new, all)?],
            },
            Self::Patch { patch } => Call::Patch { patch: fields.text(patch)? },
            Self::Fetch => Call::Fetch { url: fields.text("url")? },
            Self::WebSearch => Call::WebSearch { query: fields.text("query")? },
            Self::Special(read) => read(fields, folder)?,
            Self::Other { ref app, ref tool } => {
                Call::Tool { app: app.clone(), tool: tool.clone(), input: fields.input.clone() }
            }
        })
    }

    pub fn folder(&self, fields: Fields) -> Result<Option<String>, String> {
        match self {
            Self::Shell { folder: Some(field), .. } => fields.optional(field),
            _ => Ok(None),
        }
    }

    pub fn stated_reason(&self, fields: Fields) -> Option<String> {
        let field = match self {
            Self::Shell { .. } | Self::Special(_) => "description",
            Self::Edit { .. } => "instruction",
            Self::Fetch => "prompt",
            _ => return None,
        };
        fields.optional(field).ok()?
    }

    pub fn changes_files(&self) -> bool {
        matches!(self, Self::Write { .. } | Self::Edit { .. } | Self::Patch { .. })
    }

    pub fn is_editable(&self) -> bool {
        self.changes_files()
            || matches!(self, Self::Shell { .. } | Self::Fetch | Self::WebSearch | Self::Other { .. })
    }

    /// `input`, with the fields that `edited` is made of replaced.
    pub fn with_edit(&self, mut input: Value, edited: &Call) -> Option<Value> {
        let changes = match (self, edited) {
            (Self::Other { .. }, Call::Tool { input, .. }) => return Some(input.clone()),
            (Self::Shell { .. }, Call::Shell { command, .. }) => json!({ "command": command }),
            (Self::Write { path: at, content: text }, Call::Write { path, content }) => {
                json!({ *at: path.to_str()?, *text: content })
            }
            (Self::Edit { path: at, old, new, all }, Call::Edit { path, replacements }) => {
                let first = replacements.first()?;
                let mut changes = json!({ *at: path.to_str()?, *old: first.old, *new: first.new });
                if !all.is_empty() {
                    changes[all] = first.all.into();
                }
                changes
            }
            (Self::Patch { patch: field }, Call::Patch { patch }) => json!({ *field: patch }),
            (Self::Fetch, Call::Fetch { url }) => json!({ "url": url }),
            (Self::WebSearch, Call::WebSearch { query }) => json!({ "query": query }),
            _ => return None,
        };
        input.as_object_mut()?.extend(changes.as_object()?.clone());
        Some(input)
    }
}

/// A tool's input.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub tool: &'a str,
    pub input: &'a Value,
}

impl Fields<'_> {
    /// A list of one text is that text.
    pub fn optional(self, name: &str) -> Result<Option<String>, String> {
        let value = &self.input[name];
        match value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            [] | [Value::Null] => Ok(None),
            [Value::String(text)] => Ok(Some(text.clone())),
            _ => Err(format!("the `{name}` of `{}` is not text", self.tool)),
        }
    }

    pub fn text(self, name: &str) -> Result<String, String> {
        self.optional(name)?.ok_or_else(|| format!("`{}` came without `{name}`", self.tool))
    }

    pub fn has_several(self, name: &str) -> bool {
        self.input[name].as_array().is_some_and(|items| items.len() > 1)
    }

    pub fn replacement(self, old: &str, new: &str, all: &str) -> Result<Replacement, String> {
        let all = self.input[all] == true || self.input[all] == "true";
        Ok(Replacement { old: self.text(old)?, new: self.text(new)?, all })
    }

    /// Leaves the call to be judged by its name and inputs.
    pub fn unknown(self) -> Call {
        Call::Tool { app: None, tool: self.tool.into(), input: self.input.clone() }
    }

    /// Reading a resource from the app that `server` names.
    pub fn resource(self, server: &str) -> Result<Call, String> {
        Ok(Call::Tool {
            app: self.optional(server)?,
            tool: "read_resource".into(),
            input: self.input.clone(),
        })
    }
}
