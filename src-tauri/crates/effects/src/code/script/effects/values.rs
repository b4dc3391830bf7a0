//! Effects that only work out a value: paths, text, arguments and the environment.

use crate::code::script::call::Call;
use crate::code::script::table::Effect;
use crate::code::script::value::{Text, Value};
use crate::code::script::walk::Walker;

impl Walker<'_> {
    pub(super) fn compute(&mut self, effect: &Effect, call: &Call) -> Option<Value> {
        let operand = |position| call.get(effect.operand(position)).unwrap_or_default();
        let each =
            |change: &dyn Fn(&Text) -> Text| operand(0).combine(&Value::Unknown, |text, _| change(text));
        Some(match effect.verb {
            "gives" => operand(0),
            "text" => each(&Text::clone),
            "content" => Value::Content(operand(0).text()),
            "path" | "resolve" | "matches" => {
                let parts = effect.plain().filter_map(|place| Some((place, call.get(place)?)));
                let parts = parts.flat_map(|(place, value)| match &value {
                    Value::List(parts) if place.ends_with("..") => parts.to_vec(),
                    _ => vec![value],
                });
                let path = parts.fold(Value::literal(""), |path, part| {
                    path.combine(&part, |path, part| {
                        let restarts = effect.verb == "resolve" && part.is_absolute();
                        if restarts { part.clone() } else { path.below(part) }
                    })
                });
                path.combine(&Value::Unknown, |path, _| Text {
                    glob: path.glob || effect.verb == "matches",
                    ..if path.text.is_empty() { Text::literal(".") } else { path.clone() }
                })
            }
            "parent" => each(&parent),
            "scratch" => {
                self.execute("uses a temporary file");
                Value::Text(Text {
                    scratch: true,
                    ..Text::literal("/tmp/").then(&Text::unknown("temporary"))
                })
            }
            "variable" => self.variable(operand(0).known().unwrap_or("value")),
            "environment" => {
                self.reveal_environment();
                Value::Unknown
            }
            "format" => fill(&operand(0), operand(1).parts()),
            "split" => match (operand(0), operand(1).known()) {
                (Value::Text(text), None | Some(" "))
                    if !text.starts_unknown() && !text.text.contains(['"', '\'']) =>
                {
                    let word =
                        |word: &str| Text { unknown: text.unknown && word.contains("${"), ..text.with(word) };
                    Value::list(text.text.split_whitespace().map(|part| Value::Text(word(part))))
                }
                _ => Value::Unknown,
            },
            "glue" => match (operand(0), operand(1).text()) {
                (Value::List(items), glue) if !items.is_empty() => {
                    let texts = items.iter().map(Value::text);
                    Value::Text(texts.reduce(|all, next| all.then(&glue).then(&next)).unwrap_or_default())
                }
                _ => Value::Unknown,
            },
            "slice" => match (operand(0), operand(1).known().and_then(|start| start.parse().ok())) {
                (Value::List(items), Some(start)) => Value::list(items.iter().skip(start).cloned()),
                _ => Value::Unknown,
            },
            _ => return None,
        })
    }

    /// The value that an `is` rule gives `name`.
    pub fn constant(&mut self, rule: &str, name: &str, subject: Option<Text>) -> Value {
        let script = || {
            self.file.map_or_else(|| Text::unknown("script"), |file| Text::literal(&file.to_string_lossy()))
        };
        match rule.split_once(' ').unwrap_or((rule, "")) {
            ("arguments", skipped) => {
                // Node leaves out the script's own name when the code is inline.
                let inline = usize::from(self.file.is_none() && skipped == "2");
                let own = vec![Value::Text(script()); skipped.parse().unwrap_or(0) - inline];
                Value::list(own.into_iter().chain(self.arguments.iter().map(Value::from)))
            }
            ("script", _) => Value::Text(script()),
            ("script-folder", _) => Value::Text(parent(&script())),
            ("parent", _) => Value::Object("Path".into(), subject.as_ref().map(parent)),
            ("subject", _) => subject.map(Value::Text).unwrap_or_default(),
            ("data", _) => Value::Unknown,
            ("global", _) => Value::Object("".into(), None),
            ("own", _) => Value::Object(name.rsplit('.').next().unwrap_or(name).into(), subject),
            _ if rule.starts_with('\'') => Value::literal(rule.trim_matches('\'')),
            _ => Value::Object(rule.into(), subject),
        }
    }

    pub fn variable(&mut self, name: &str) -> Value {
        let upper = name.to_uppercase();
        if crate::shell::looks_secret(&upper) {
            self.secret = Some(format!("shows {name}"));
        }
        Value::Text(match upper.as_str() {
            "HOME" | "USERPROFILE" => Text::literal("~"),
            "PWD" => Text::literal("."),
            _ => Text::unknown(name),
        })
    }
}

fn parent(path: &Text) -> Text {
    match path.text.rsplit_once('/') {
        Some((folder, name)) if !name.contains("${") && !matches!(name, "." | "..") => Text {
            scratch: path.scratch && folder.contains("${"),
            ..path.with(if folder.is_empty() { "/" } else { folder })
        },
        None if !path.unknown && !matches!(&*path.text, "." | ".." | "~") => Text::literal("."),
        _ => path.below(&Text::literal("..")),
    }
}

/// Puts values in the place of `%s`, `%d`, `{}` and `{name}`, in order.
fn fill<'a>(template: &Value, mut values: impl Iterator<Item = &'a Value>) -> Value {
    let Some(mut rest) = template.known() else { return Value::Unknown };
    let mut filled = Text::default();
    while let Some(start) = rest.find(['%', '{']) {
        let tail = &rest[start..];
        let is_brace = tail.starts_with('{');
        let end = tail
            .char_indices()
            .take(32)
            .find(|(_, c)| if is_brace { *c == '}' } else { c.is_ascii_alphabetic() });
        let Some((end, _)) = end else { break };
        let in_order = !is_brace || end == 1;
        let value = values.next().filter(|_| in_order).cloned().unwrap_or_default();
        filled = filled.then(&Text::literal(&rest[..start])).then(&value.text());
        rest = &tail[end + 1..];
    }
    Value::Text(filled.then(&Text::literal(rest)))
}

pub fn operate(operator: char, left: &Value, right: &Value) -> Value {
    let is_number = |value: &Value| value.known().is_some_and(|text| text.parse::<f64>().is_ok());
    match (operator, left, right) {
        (_, Value::Either(all), _) => Value::either(all.iter().map(|left| operate(operator, left, right))),
        ('+', Value::List(items), Value::List(more)) => Value::list(items.iter().chain(more.iter()).cloned()),
        ('+', Value::List(items), more) => Value::list(items.iter().cloned().chain([more.element()])),
        ('+', _, Value::List(more)) => Value::list([left.element()].into_iter().chain(more.iter().cloned())),
        _ if is_number(left) && is_number(right) => Value::Unknown,
        ('+', ..) => left.combine(right, Text::then),
        ('/', ..) if !is_number(right) => left
            .combine(right, |path, part| if part.is_absolute() { part.clone() } else { path.below(part) })
            .typed("Path"),
        ('%', _, Value::List(values)) => fill(left, values.iter()),
        ('%', _, value) => fill(left, std::iter::once(value)),
        _ => Value::Unknown,
    }
}
