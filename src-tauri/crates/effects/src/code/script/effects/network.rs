//! Effects on other computers.

use crate::code::script::call::Call;
use crate::code::script::table::Effect;
use crate::code::script::value::{Text, Value};
use crate::code::script::walk::Walker;
use crate::deed::Deed;
use crate::word::Word;

const READING_VERBS: &str = "get list describe head read fetch find search query scan download retrieve count \
    exists select test wait connect disconnect import measure format convert";
const DELETING_VERBS: &str = "delete del remove destroy terminate purge drop truncate unregister deregister \
    clear erase prune flush flushall flushdb unlink rmdir rmd";
const SENDING_VERBS: &str = "put post create send upload publish update patch insert upsert write set add modify \
    start stop reboot restart invoke run merge edit reply attach detach deploy cancel refund charge copy \
    revoke enable disable submit push tweet comment apply replace scale new register grant restore move";

impl Walker<'_> {
    pub(super) fn use_network(&mut self, effect: &Effect, call: &Call) -> Option<Value> {
        match effect.verb {
            "http" => self.request(effect, call),
            "send" => {
                let what = effect.operand(0).trim_matches('\'').into();
                let to = call.get(effect.option("to")).map(|to| address(&to));
                let to = to
                    .or_else(|| self.host.clone().filter(|_| effect.option("to") == "self"))
                    .map(|to| to.word());
                let (data, files) = self.payload(effect, call);
                self.deeds.push(Deed::Send { what, to, data, files });
            }
            "connect" => {
                self.execute("opens a connection");
                let host = address(&call.get(effect.operand(0)).unwrap_or_default());
                let is_only = self.host.as_ref().is_none_or(|earlier| *earlier == host);
                self.host = Some(if is_only { host } else { Text::unknown("host") });
            }
            "service" => {
                self.service(effect.operand(0).trim_matches('\''), call);
                return Some(call.chained());
            }
            "address" => return Some(Value::Text(address(&call.get(effect.operand(0)).unwrap_or_default()))),
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn payload(&self, effect: &Effect, call: &Call) -> (Vec<Word>, Vec<Word>) {
        let (mut data, mut files) = (Vec::new(), Vec::new());
        let body = call.get(effect.option("body")).unwrap_or_default();
        for part in std::iter::once(&body).chain(body.parts()) {
            match part {
                Value::Text(text) => data.push(text.word()),
                Value::Content(path) => files.push(path.word()),
                Value::Object(name, Some(path)) if &**name == "Handle" => files.push(path.word()),
                _ => {}
            }
        }
        files.extend(
            call.get(effect.option("file")).iter().flat_map(Value::texts).map(|path| self.path(&path).word()),
        );
        (data, files)
    }

    fn request(&mut self, effect: &Effect, call: &Call) {
        let has_body = call.is_set(effect.option("body")) || call.is_set(effect.option("file"));
        let hidden_options =
            call.get(effect.option("options")).is_some_and(|options| !matches!(options, Value::Map(_)));
        let method = match effect.option("method") {
            "name" => Some(Value::literal(call.method())),
            places => call.get(places),
        };
        let method = method.filter(|method| !method.is_false()).map(|method| method.text());
        let method = method.as_ref().map_or(Some(if has_body { "POST" } else { "GET" }), Text::known);
        let method = method.filter(|_| !hidden_options).map(str::to_uppercase);
        let base = call.get("self").filter(|_| effect.option("url") != "self" && !call.abbreviated);
        let (data, files) = self.payload(effect, call);
        for url in call.get(effect.option("url")).unwrap_or_default().alternatives() {
            let mut url = address(url);
            if let Some(base) = base.as_ref().filter(|_| url.text.starts_with('/')) {
                url = base.text().then(&url);
            }
            let is_query = url.text.contains("graphql")
                && data.iter().any(|body| body.text.contains('{'))
                && data.iter().all(|body| !body.unknown && !body.text.contains("mutation"));
            let reads = matches!(method.as_deref(), Some("GET" | "HEAD" | "OPTIONS"));
            if let Some(path) = url.text.strip_prefix("file://") {
                self.deeds.push(Deed::Read(url.with(path).word()));
            } else if is_query || (reads && (!has_body || call.abbreviated)) {
                self.deeds.push(Deed::Fetch(url.word()));
            } else {
                let what = format!("sends a {} request", method.as_deref().unwrap_or("web"));
                self.deeds.push(Deed::Send {
                    what,
                    to: Some(url.word()),
                    data: data.clone(),
                    files: files.clone(),
                });
                if method.as_deref() == Some("DELETE") {
                    self.deeds.push(Deed::Destroy { what: format!("deletes {}", url.text) });
                }
            }
        }
    }

    /// Clients of online services have too many calls to list, but name them by verb.
    pub fn service(&mut self, service: &str, call: &Call) {
        let method = call.method();
        // A class only sets a client up, unless it is a command; `send(command)` then adds nothing.
        let is_class = method.starts_with(char::is_uppercase) && !method.ends_with("Command");
        let passes_command =
            matches!(call.positional.first(), Some(Value::Object(name, _)) if name.ends_with("Command"));
        let words =
            if call.abbreviated { words(method).into_iter().take(1).collect() } else { words(method) };
        let has = |verbs: &str, words: &[String]| {
            verbs.split(' ').any(|verb| words.iter().any(|word| word == verb))
        };
        let acts = !is_class && !passes_command && !has(READING_VERBS, words.get(..1).unwrap_or_default());
        let deletes = acts && has(DELETING_VERBS, &words);
        if deletes || (acts && has(SENDING_VERBS, &words)) {
            let what = format!("calls {method} on {service}");
            self.deeds.push(Deed::Send { what, to: None, data: Vec::new(), files: Vec::new() });
        } else {
            self.execute(&format!("calls {method} on {service}"));
        }
        if deletes {
            self.deeds.push(Deed::Destroy { what: format!("deletes something on {service}") });
        }
    }
}

/// A URL, or the host of a `(host, port)` pair or of a map of options.
fn address(value: &Value) -> Text {
    match value {
        Value::List(parts) => parts.first().cloned().unwrap_or_default().text(),
        Value::Map(_) => ["url", "baseURL", "hostname", "host", "socketPath"]
            .iter()
            .find_map(|key| value.get(key))
            .map_or_else(|| Text::literal("localhost"), |host| host.text()),
        value => value.text(),
    }
}

/// `deleteObject`, `delete_object` and `delete-object` all give `delete` and `object`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        spaced.extend(c.is_uppercase().then_some(' '));
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(Into::into).collect()
}
