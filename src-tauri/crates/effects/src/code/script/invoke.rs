//! Finds what a call refers to: one of the script's own functions, or a rule for a library's.

use super::call::Call;

use super::table::Rule;
use super::tree::{ANY_KEY, Expr};
use super::value::Value;
use super::walk::{ENVIRONMENT, Walker};
use crate::deed::{Deed, Language};

/// Methods that a runtime calls without the script naming them.
const IMPLICIT_METHODS: [&str; 10] = [
    "__init__",
    "__post_init__",
    "__enter__",
    "__exit__",
    "__del__",
    "__call__",
    "constructor",
    "initialize",
    "__construct",
    "__destruct",
];

impl Walker<'_> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Value {
        let (owner, method) = match callee {
            Expr::Member(owner, method) => (&**owner, Some(method.as_str())),
            callee => (callee, None),
        };
        let target = match owner {
            Expr::Name(name) if method.is_none() => {
                self.scopes.get(name).unwrap_or_else(|| self.global(name))
            }
            owner => self.eval(owner),
        };
        let (positional, mut named) = self.operands(arguments);
        let piped =
            named.iter().position(|(name, _)| &**name == "|").map(|position| named.remove(position).1);
        let abbreviated = self.language == Language::PowerShell;
        let call =
            Call { name: method.unwrap_or_default().into(), receiver: piped, positional, named, abbreviated };
        let Some(method) = method else { return self.invoke(&target, &call) };
        if let (Expr::Name(name), Some(grown)) = (owner, grown(&target, &call)) {
            self.scopes.grow(name, grown);
            return Value::Unknown;
        }
        Value::either(
            target.alternatives().iter().map(|owner| self.method(owner, method, &call)).collect::<Vec<_>>(),
        )
    }

    fn method(&mut self, owner: &Value, method: &str, call: &Call) -> Value {
        let call = Call { receiver: Some(owner.clone()), ..call.clone() };
        match owner {
            Value::Object(name, _) if &**name == ENVIRONMENT => {
                self.library(Call { name: format!("{name}.{method}").into(), ..call })
            }
            Value::Function(..) | Value::Object(_, None)
                if matches!(method, "call" | "apply" | "bind") && self.is_callable(owner) =>
            {
                let skipped = usize::from(self.language != Language::Ruby);
                let mut positional: Vec<_> = call.positional.iter().skip(skipped).cloned().collect();
                if method == "apply" {
                    positional = positional.iter().flat_map(Value::parts).cloned().collect();
                }
                if method == "bind" {
                    owner.clone()
                } else {
                    self.invoke(owner, &Call { positional, ..call })
                }
            }
            // A promise stands for what it gives.
            Value::Object(..) if method == "then" => self.apply_or_execute(Some("pure"), &call),
            Value::Object(_, subject) => {
                if let Some(subject) = subject.as_ref().filter(|_| method != "close") {
                    self.emptied.remove(&subject.text);
                }
                let function = self.member(owner, method);
                self.invoke(&function, &call)
            }
            Value::Instance if method == "new" => self.invoke(owner, &call),
            Value::Instance if let Some(function) = self.members.get(method).cloned() => {
                self.invoke(&function, &call)
            }
            Value::Map(_)
                if let Some(function @ (Value::Function(..) | Value::Object(..))) = owner.get(method) =>
            {
                self.invoke(&function, &call)
            }
            _ => {
                // Anything unknown may be one of the script's own objects; starting a thread runs it.
                let own = if method == "start" { "run" } else { method };
                if let Some(function) = self.members.get(own).cloned().filter(|_| owner.known().is_none()) {
                    self.invoke(&function, &call);
                }
                self.apply_or_execute(self.table.method(method, call.arity()), &call)
            }
        }
    }

    fn is_callable(&self, value: &Value) -> bool {
        match value {
            Value::Object(name, _) => self.table.exact(name).is_some(),
            value => matches!(value, Value::Function(..)),
        }
    }

    pub fn invoke(&mut self, function: &Value, call: &Call) -> Value {
        match function {
            Value::Either(functions) => Value::either(
                functions.iter().map(|function| self.invoke(function, call)).collect::<Vec<_>>(),
            ),
            Value::Function(function, scope) => self.follow(function, *scope, &call.positional, &call.named),
            Value::Object(name, subject) => {
                let receiver = call.receiver.clone().or_else(|| subject.as_ref().map(|_| function.clone()));
                self.library(Call { name: name.clone(), receiver, ..call.clone() })
            }
            Value::Instance => {
                for method in IMPLICIT_METHODS {
                    for function in self.members.get(method).cloned().unwrap_or_default().alternatives() {
                        if let Value::Function(function, scope) = function {
                            self.follow(function, *scope, &call.positional, &call.named);
                        }
                    }
                }
                Value::Instance
            }
            _ => self.apply_or_execute(None, call),
        }
    }

    pub fn library(&mut self, call: Call) -> Value {
        if call.method() == ANY_KEY && (self.file.is_none() || self.table.knows(&call.name)) {
            let what = "calls a function whose name is only known when it runs".into();
            self.deeds.push(Deed::Opaque { what });
        }
        let arity = call.arity();
        let rule = self.table.function(&call.name, arity).or_else(|| {
            let rule = self.table.method(call.name.rsplit_once('.')?.1, arity)?;
            // A name that is harmless on data says nothing about a library that isn't known.
            if !self.table.knows(&call.name) {
                self.execute(&format!("calls {}", call.name));
            }
            Some(rule)
        });
        self.apply_or_execute(rule, &call)
    }

    fn apply_or_execute(&mut self, rule: Option<Rule>, call: &Call) -> Value {
        let rule = rule.unwrap_or("runs");
        let result = self.apply(rule, call);
        if !matches!(rule, "serves" | "shows") {
            let item = match (&result, &call.receiver) {
                (Value::Unknown, Some(receiver)) => receiver.element(),
                (Value::Unknown, None) => call
                    .positional
                    .iter()
                    .rfind(|value| !self.is_callable(value))
                    .map(Value::element)
                    .unwrap_or_default(),
                (result, _) => result.element(),
            };
            let given = call.positional.iter().chain(call.named.iter().map(|(_, value)| value));
            let takes_names = self.language != Language::Php || call.name.starts_with("array_");
            given
                .filter(|value| takes_names || !matches!(value, Value::Text(_)))
                .for_each(|value| self.call_back(value, &item));
        }
        result
    }

    /// A function that is handed to a library is taken to run.
    fn call_back(&mut self, value: &Value, item: &Value) {
        match value {
            Value::Function(function, scope) => {
                _ = self.follow(function, *scope, std::slice::from_ref(item), &[])
            }
            Value::Object(name, _) if self.is_callable(value) && self.table.exact(name) != Some("runs") => {
                let item = if matches!(item, Value::Object(_, None)) { Value::Unknown } else { item.clone() };
                self.invoke(value, &Call { positional: vec![item], ..Call::default() });
            }
            // PHP names its callbacks with strings.
            Value::Text(name) if self.language == Language::Php && self.table.exact(&name.text).is_some() => {
                self.call_back(&Value::Object(name.text.clone(), None), item);
            }
            value => value.parts().for_each(|part| self.call_back(part, item)),
        }
    }
}

/// The list after a call that adds to it.
fn grown(list: &Value, call: &Call) -> Option<Value> {
    let Value::List(items) = list else { return None };
    let added = call.positional.iter().cloned();
    Some(match &*call.name {
        "append" | "push" | "add" | "insert" => Value::list(items.iter().cloned().chain(added)),
        "unshift" => Value::list(added.chain(items.iter().cloned())),
        "extend" => super::effects::operate('+', list, call.positional.first()?),
        _ => return None,
    })
}
