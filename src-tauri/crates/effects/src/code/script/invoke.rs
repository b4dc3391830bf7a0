//! Calls: a script's own functions are followed when they are used, and a library's are looked up.

use std::rc::Rc;

use super::table::Rule;
use super::tree::{ANY_KEY, Expr, Function};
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

#[derive(Clone, Default)]
pub struct Call {
    pub name: Rc<str>,
    /// The object of a method, or what a pipeline passes in.
    pub receiver: Option<Value>,
    pub positional: Vec<Value>,
    pub named: Vec<(Rc<str>, Value)>,
    /// Names may be shortened, as in PowerShell.
    pub abbreviated: bool,
}

impl Call {
    /// The first of the `|`-separated places that holds something.
    pub fn get(&self, places: &str) -> Option<Value> {
        places.split('|').filter(|place| !place.is_empty()).find_map(|place| self.at(place))
    }

    fn at(&self, place: &str) -> Option<Value> {
        if let Some(text) = place.strip_prefix('\'') {
            return Some(Value::literal(text.trim_end_matches('\'')));
        }
        if let Some(start) = place.strip_suffix("..") {
            let rest = self.positional.iter().skip(start.parse().ok()?);
            let rest: Vec<_> =
                rest.filter(|value| !matches!(value, Value::Map(_) | Value::Function(..))).collect();
            return (!rest.is_empty()).then(|| Value::list(rest.into_iter().cloned()));
        }
        match (place, place.parse::<usize>()) {
            ("self", _) => match self.receiver.as_ref()? {
                Value::Object(_, subject) => subject.clone().map(Value::Text),
                receiver => Some(receiver.clone()),
            },
            (_, Ok(position)) => {
                self.positional.get(position).filter(|v| !matches!(v, Value::Function(..))).cloned()
            }
            _ => {
                let is_meant = |name: &str| name == place || (self.abbreviated && place.starts_with(name));
                let named =
                    self.named.iter().find(|(name, _)| is_meant(name)).map(|(_, value)| value.clone());
                named.or_else(|| self.positional.iter().rev().find_map(|options| options.get(place)))
            }
        }
    }

    pub fn is_set(&self, places: &str) -> bool {
        self.get(places).is_some_and(|value| !value.is_false())
    }

    /// A call with keywords matches no rule that is for a number of arguments.
    fn arity(&self) -> usize {
        if self.named.is_empty() { self.positional.len() } else { usize::MAX }
    }

    pub fn method(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl Walker<'_> {
    pub fn define(&mut self, function: &Rc<Function>) -> Value {
        self.visits.entry(Rc::as_ptr(function)).or_default();
        let value = Value::Function(function.clone(), self.scopes.current);
        if let Some(name) = &function.name {
            self.scopes.set(name, value.clone(), true);
        }
        value
    }

    pub fn class(&mut self, name: &str, body: &[Expr]) -> Value {
        self.scopes.set(name, Value::Instance, true);
        let outer = self.scopes.enter(self.scopes.current);
        for part in body {
            let value = self.eval(part);
            match (part, &value) {
                (_, Value::Function(function, _)) if let Some(name) = &function.name => {
                    // A method doesn't see its siblings as variables, except in Ruby.
                    let scope = if self.language == Language::Ruby { self.scopes.current } else { outer };
                    self.add_member(name, Value::Function(function.clone(), scope));
                }
                (Expr::Assign { target, .. }, _) if let Expr::Name(name) = &**target => {
                    self.add_member(name, value)
                }
                _ => {}
            }
        }
        self.scopes.current = outer;
        Value::Instance
    }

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
                let receiver = subject.as_ref().map(|_| function.clone()).or_else(|| call.receiver.clone());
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
        if !rule.starts_with("serves") {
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

    pub fn follow(
        &mut self,
        function: &Rc<Function>,
        scope: usize,
        positional: &[Value],
        named: &[(Rc<str>, Value)],
    ) -> Value {
        let id = Rc::as_ptr(function);
        // The second round of a recursive function shows what it does with its own arguments.
        if self.running.iter().filter(|running| **running == id).count() > usize::from(self.visits[&id] < 4) {
            return Value::Unknown;
        }
        *self.visits.entry(id).or_default() += 1;
        self.running.push(id);
        let (caller, branch) = (self.scopes.enter(scope), self.scopes.enter_branch());
        let returned = std::mem::replace(&mut self.returned, Value::Either([].into()));
        for (position, parameter) in function.parameters.iter().enumerate() {
            let (target, default) = match parameter {
                Expr::Assign { target, value, .. } => (&**target, Some(value)),
                target => (target, None),
            };
            let by_name = named.iter().find(
                |(given, _)| matches!(target, Expr::Name(name) if name.trim_start_matches('$') == &**given),
            );
            match (target, by_name.map(|(_, value)| value).or(positional.get(position))) {
                (Expr::Spread(rest), _) => {
                    self.bind(rest, &Value::list(positional.iter().skip(position).cloned()), true)
                }
                (Expr::Named(_, rest), _) => self.bind(rest, &Value::map(named.to_vec()), true),
                (_, Some(value)) => self.bind(target, value, true),
                (_, None) => {
                    let value = default.map(|default| self.eval(default)).unwrap_or_default();
                    self.bind(target, &value, true);
                }
            }
        }
        let last = self.eval(&function.body);
        self.scopes.current = caller;
        self.scopes.leave_branch(branch);
        self.running.pop();
        Value::either([std::mem::replace(&mut self.returned, returned), last])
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
