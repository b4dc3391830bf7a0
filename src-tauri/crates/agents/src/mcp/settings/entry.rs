//! One server's entry, as it is and as it reads behind Sayso.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::formats::Format;
use crate::mcp::clients::{LONGEST_WAIT, short_of};

pub type Entry = Map<String, Value>;

const DATA_FOLDER: &str = "SAYSO_HOME=";
const URL_KEYS: [&str; 2] = ["httpUrl", "url"];
/// Ways of logging in that only the agent has.
const OWN_LOGINS: [&str; 8] = [
    "auth",
    "authProviderType",
    "headersHelper",
    "http_headers_helper",
    "oauth",
    "oauthClientId",
    "oauth_resource",
    "oidc",
];
/// What the proxy needs to find the keyring, the network and the desktop.
const SESSION: [&str; 6] =
    ["DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "HTTPS_PROXY", "NO_PROXY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

/// The Sayso that an entry leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sayso {
    pub program: String,
    pub data_folder: Option<String>,
}

/// An entry's command, if that is `sayso mcp`.
pub struct Wrapper {
    pub sayso: Sayso,
    options: Vec<(String, String)>,
    server: Vec<String>,
}

impl Wrapper {
    fn all(&self, option: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter(move |(name, _)| name == option).map(|(_, value)| value.as_str())
    }
}

fn strings(value: Option<&Value>) -> Option<Vec<String>> {
    value.map_or(Some(Vec::new()), |value| serde_json::from_value(value.clone()).ok())
}

fn url(entry: &Entry) -> Option<&str> {
    URL_KEYS.iter().find_map(|key| entry.get(*key)?.as_str())
}

fn is_set(value: &Value) -> bool {
    ![Value::Null, json!(false), json!({})].contains(value)
}

impl Format {
    fn words(&self, entry: &Entry) -> Option<Vec<String>> {
        let command = entry.get("command")?;
        let words = match self.one_list {
            true => strings(Some(command))?,
            false => [vec![command.as_str()?.into()], strings(entry.get("args"))?].concat(),
        };
        Some(words).filter(|words| !words.is_empty())
    }

    fn set_words(&self, entry: &mut Entry, words: &[String]) {
        if let (false, [program, arguments @ ..]) = (self.one_list, words) {
            entry.extend([("command".into(), json!(program)), ("args".into(), json!(arguments))]);
        } else {
            entry.insert("command".into(), json!(words));
        }
    }

    pub fn wrapper(&self, entry: &Entry) -> Option<Wrapper> {
        let mut words = self.words(entry)?.into_iter().peekable();
        let data_folder = match words.next_if_eq("env") {
            Some(_) => Some(words.next()?.strip_prefix(DATA_FOLDER)?.to_owned()),
            None => None,
        };
        let program = words.next()?;
        if Path::new(&program).file_stem()? != "sayso" || words.next()? != "mcp" {
            return None;
        }
        let mut options = Vec::new();
        while let Some(word) = words.next().filter(|word| word != "--") {
            let joined = word.split_once('=').map(|(name, value)| (name.into(), value.into()));
            options.push(joined.or_else(|| Some((word, words.next()?)))?);
        }
        Some(Wrapper { sayso: Sayso { program, data_folder }, options, server: words.collect() })
    }

    /// The server's address or command line, and whether it is remote.
    pub fn target(&self, entry: &Entry) -> Option<(String, bool)> {
        let (url, words) = match self.wrapper(entry) {
            Some(wrapper) => (wrapper.all("--url").next().map(String::from), Some(wrapper.server.clone())),
            None => (url(entry).map(String::from), self.words(entry)),
        };
        url.map(|url| (url, true)).or_else(|| Some((words?.join(" "), false)))
    }

    /// The error says why this server can't go behind Sayso.
    pub fn wrapped(&self, name: &str, entry: &Entry, sayso: &Sayso) -> Result<Entry, String> {
        let mut wrapped = entry.clone();
        let setting =
            sayso.data_folder.iter().flat_map(|folder| ["env".into(), format!("{DATA_FOLDER}{folder}")]);
        let mut words: Vec<String> = setting.collect();
        words.extend([&sayso.program, "mcp", "--app", name].map(String::from));
        if let Some((key, per_second)) = self.timeout {
            let longest = LONGEST_WAIT.as_secs() * per_second;
            if entry.get(key).and_then(Value::as_f64).is_none_or(|own| own < longest as f64) {
                wrapped.insert(key.into(), longest.into());
            }
            words.extend(["--deadline".into(), short_of(LONGEST_WAIT).as_secs().to_string()]);
        }
        match (url(entry), self.words(entry)) {
            (Some(url), None) => words.extend(self.made_local(url, &mut wrapped)?),
            (None, Some(server)) => words.extend([vec!["--".into()], server].concat()),
            _ => return Err("Its settings should give either a command or an address.".into()),
        }
        self.set_words(&mut wrapped, &words);
        Ok(wrapped)
    }

    /// Turns a remote entry into a local one, and returns the proxy's options. Headers become variables,
    /// since any user of the computer can read a command line.
    fn made_local(&self, url: &str, entry: &mut Entry) -> Result<Vec<String>, String> {
        let kind = entry.get("type").and_then(Value::as_str);
        if matches!(kind, Some("sse" | "ws")) || url.trim_end_matches('/').ends_with("/sse") {
            return Err("It uses an older transport than streamable HTTP.".into());
        }
        if let Some(key) = OWN_LOGINS.iter().find(|key| entry.get(**key).is_some_and(is_set)) {
            return Err(format!("It logs in through `{key}`, which only {} can use.", self.client.name));
        }
        entry.retain(|key, _| !URL_KEYS.contains(&key.as_str()) && !OWN_LOGINS.contains(&key.as_str()));
        if let (Some(kind), Some([local, _])) = (entry.get_mut("type"), self.types) {
            *kind = local.into();
        }
        let mut options = vec!["--url".to_owned(), url.into()];
        if let Some(headers) = entry.shift_remove(self.headers) {
            let names = headers.as_object().ok_or("Its headers are not names with values.")?.keys();
            options.extend(names.flat_map(|name| ["--header-env".into(), name.clone()]));
            if entry.insert(self.env.into(), headers).as_ref().is_some_and(is_set) {
                return Err(format!("It has `{}`, which a remote server has no use for.", self.env));
            }
        }
        if self.names_variables {
            let mut variables: Vec<String> = SESSION.map(String::from).into();
            if let Some(Value::String(variable)) = entry.shift_remove("bearer_token_env_var") {
                options.extend(["--bearer-env".into(), variable.clone()]);
                variables.push(variable);
            }
            let named = entry.shift_remove("env_http_headers").unwrap_or_default();
            for (header, variable) in named.as_object().into_iter().flatten() {
                let variable = variable.as_str().ok_or("Its headers are not names with values.")?;
                options.extend(["--header-env".into(), format!("{header}={variable}")]);
                variables.push(variable.into());
            }
            entry.insert("env_vars".into(), json!(variables));
        }
        Ok(options)
    }

    /// What a wrapped entry stands for, going by that alone.
    pub fn unwrapped(&self, entry: &Entry, wrapper: &Wrapper) -> Entry {
        let mut plain = entry.clone();
        if let Some((key, per_second)) = self.timeout {
            plain.retain(|name, value| name != key || *value != json!(LONGEST_WAIT.as_secs() * per_second));
        }
        let Some(url) = wrapper.all("--url").next() else {
            self.set_words(&mut plain, &wrapper.server);
            return plain;
        };
        let variables = plain.shift_remove(self.env).unwrap_or_default();
        plain.retain(|key, _| !["command", "args", "cwd", "env_vars"].contains(&key.as_str()));
        plain.insert("url".into(), url.into());
        plain.extend(self.types.map(|[_, remote]| ("type".into(), remote.into())));
        let mut add = |table: &str, header: &str, value: Value| {
            plain.entry(table).or_insert(json!({}))[header] = value;
        };
        for (header, value) in wrapper.all("--header").filter_map(|header| header.split_once(':')) {
            add(self.headers, header, value.trim().into());
        }
        for option in wrapper.all("--header-env") {
            let (header, variable) = option.split_once('=').unwrap_or((option, option));
            match variables.get(variable) {
                Some(value) => add(self.headers, header, value.clone()),
                None if self.names_variables => add("env_http_headers", header, variable.into()),
                None => add(self.headers, header, self.reference(variable).into()),
            }
        }
        if let Some(variable) = wrapper.all("--bearer-env").next() {
            match variables.get(variable).and_then(Value::as_str) {
                Some(token) => add(self.headers, "Authorization", format!("Bearer {token}").into()),
                None if self.names_variables => {
                    drop(plain.insert("bearer_token_env_var".into(), variable.into()))
                }
                None => {
                    add(self.headers, "Authorization", format!("Bearer {}", self.reference(variable)).into())
                }
            }
        }
        plain
    }

    fn reference(&self, variable: &str) -> String {
        format!("{}{variable}}}", self.variable_start)
    }
}
