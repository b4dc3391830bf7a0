//! Follows a script's values from top to bottom. `invoke` handles the calls that it meets.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::scopes::Scopes;
use super::table::Table;
use super::tree::{ANY_KEY, Expr, Function};
use super::value::{Text, Value};
use crate::code::{MAX_DEPTH, is_among, unreadable};
use crate::deed::{Deed, Language, Which};
use crate::word::Word;

/// The library object that stands for the environment's variables.
pub const ENVIRONMENT: &str = "Environment";
const REACHABLE_MODULES: &str = "os sys io subprocess shutil codecs builtins importlib";
const MAX_NAME: usize = 200;

pub struct Walker<'a> {
    pub language: Language,
    pub table: &'static Table,
    pub arguments: &'a [Word],
    pub file: Option<&'a Path>,
    pub deeds: Vec<Deed>,
    pub scopes: Scopes,
    /// The methods and fields of all the script's classes, by name.
    pub members: HashMap<String, Value>,
    /// How often each function that was defined has been followed.
    pub visits: HashMap<*const Function, usize>,
    pub running: Vec<*const Function>,
    pub returned: Value,
    /// Where the script has moved to.
    pub folder: Option<Text>,
    /// Where the script's sockets are connected to.
    pub host: Option<Text>,
    pub written: HashSet<Rc<str>>,
    /// Files that were opened for overwriting, and given nothing so far.
    pub emptied: HashMap<Rc<str>, Word>,
    pub secret: Option<String>,
    /// How many more expressions may be followed.
    pub fuel: usize,
    depth: usize,
}

impl<'a> Walker<'a> {
    pub fn new(language: Language, arguments: &'a [Word], file: Option<&'a Path>, fuel: usize) -> Self {
        Self {
            language,
            table: Table::of(language),
            arguments,
            file,
            deeds: Vec::new(),
            scopes: Scopes::default(),
            members: HashMap::new(),
            visits: HashMap::new(),
            running: Vec::new(),
            returned: Value::Unknown,
            folder: None,
            host: None,
            written: HashSet::new(),
            emptied: HashMap::new(),
            secret: None,
            fuel,
            depth: 0,
        }
    }

    pub fn finish(mut self) -> Vec<Deed> {
        if self.visits.values().any(|visits| *visits == 0) {
            self.execute("defines code that may run later");
        }
        // Code that does nothing else with a secret can only be showing it.
        let only_looks = self.deeds.iter().all(|deed| matches!(deed, Deed::Read(_) | Deed::List(_)));
        self.deeds.extend(self.secret.filter(|_| only_looks).map(|what| Deed::Secret { what }));
        let mut emptied: Vec<_> = self.emptied.into_values().collect();
        emptied.sort_by(|a, b| a.text.cmp(&b.text));
        self.deeds.extend(emptied.into_iter().map(|target| Deed::Remove { target, which: Which::Content }));
        self.deeds
    }

    /// One unknown call says as much as many.
    pub fn execute(&mut self, what: &str) {
        if !self.deeds.iter().rev().take(64).any(|deed| matches!(deed, Deed::Execute { .. })) {
            self.deeds.push(Deed::Execute { what: what.into() });
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Value {
        if self.fuel == 0 {
            return Value::Unknown;
        }
        self.fuel -= 1;
        if self.fuel == 0 || self.depth >= MAX_DEPTH {
            self.deeds.push(unreadable(self.language));
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.step(expr);
        self.depth -= 1;
        value
    }

    fn step(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Text(text) => Value::literal(text),
            Expr::Name(name) => self.name(name),
            Expr::This => Value::Instance,
            Expr::Import(module) => self.import(module),
            Expr::Join(parts) => self.join(parts),
            Expr::List(items) => Value::list(self.operands(items).0),
            Expr::Map(entries) => self.map(entries),
            Expr::Named(_, inner) | Expr::Spread(inner) => self.eval(inner),
            Expr::Member(owner, name) => {
                let owner = self.eval(owner);
                self.member(&owner, name)
            }
            Expr::Index(owner, key) => {
                let (owner, key) = (self.eval(owner), self.eval(key));
                self.index(&owner, &key)
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments),
            Expr::Operator(operator, left, right) => {
                super::effects::operate(*operator, &self.kept(left), &self.kept(right))
            }
            Expr::Assign { target, value, local } => {
                let value = self.eval(value);
                self.bind(target, &value, *local);
                value
            }
            Expr::Element(items) => self.kept(items).element(),
            Expr::Function(function) => self.define(function),
            Expr::Class(name, body) => self.class(name, body),
            Expr::Return(value) => {
                let value = self.eval(value);
                self.returned = Value::either([std::mem::take(&mut self.returned), value]);
                Value::Either([].into())
            }
            Expr::Block(parts) => self.block(parts),
            Expr::Branches(parts) => self.branches(parts),
            Expr::Other(parts) => {
                parts.iter().for_each(|part| _ = self.kept(part));
                Value::Unknown
            }
            Expr::Unreadable => {
                self.deeds.push(unreadable(self.language));
                Value::Unknown
            }
        }
    }

    /// Evaluates something that goes where it can't be followed.
    pub fn kept(&mut self, expr: &Expr) -> Value {
        let value = self.eval(expr);
        for value in value.alternatives() {
            match value {
                Value::Object(name, _) if &**name == ENVIRONMENT => self.reveal_environment(),
                Value::Object(_, Some(subject)) => _ = self.emptied.remove(&subject.text),
                Value::Object(name, None) if self.table.exact(&format!("{name}.*")) == Some("runs") => {
                    self.execute(&format!("uses {name}"));
                }
                _ => {}
            }
        }
        value
    }

    pub fn reveal_environment(&mut self) {
        self.secret = Some("shows the environment's variables".into());
    }

    /// Positional and named values, with spreads opened.
    pub fn operands(&mut self, exprs: &[Expr]) -> (Vec<Value>, Vec<(Rc<str>, Value)>) {
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        for expr in exprs {
            match (expr, self.kept(expr)) {
                (Expr::Named(name, _), value) => named.push((name.as_str().into(), value)),
                (Expr::Spread(_), Value::List(items)) => positional.extend(items.iter().cloned()),
                (Expr::Spread(_), Value::Map(entries)) => named.extend(entries.iter().cloned()),
                (Expr::Spread(_), value) => positional.push(value.element()),
                (_, value) => positional.push(value),
            }
        }
        (positional, named)
    }

    fn map(&mut self, entries: &[Expr]) -> Value {
        let (unopened, mut named) = self.operands(entries);
        named.extend(unopened.first().map(|_| (ANY_KEY.into(), Value::Unknown)));
        Value::map(named)
    }

    fn join(&mut self, parts: &[Expr]) -> Value {
        parts.iter().fold(Value::literal(""), |joined, part| joined.combine(&self.kept(part), Text::then))
    }

    fn block(&mut self, parts: &[Expr]) -> Value {
        if !matches!(self.language, Language::Python | Language::Ruby | Language::PowerShell) {
            parts
                .iter()
                .filter(|part| matches!(part, Expr::Function(_)))
                .for_each(|part| _ = self.eval(part));
        }
        parts.iter().fold(Value::Unknown, |_, part| self.eval(part))
    }

    fn branches(&mut self, parts: &[Expr]) -> Value {
        let mut values = Vec::new();
        for part in parts {
            let outer = self.scopes.enter_branch();
            values.push(self.eval(part));
            self.scopes.leave_branch(outer);
        }
        Value::either(values)
    }

    fn name(&mut self, name: &str) -> Value {
        match self.scopes.get(name) {
            // Ruby calls a method by naming it.
            Some(Value::Function(function, scope))
                if self.language == Language::Ruby && function.name.is_some() =>
            {
                self.follow(&function, scope, &[], &[])
            }
            Some(value) => value,
            None if name.starts_with(['$', '@']) && self.table.exact(name).is_none() => {
                Value::Text(Text::unknown(name))
            }
            None => self.global(name),
        }
    }

    /// A name that the script didn't define: built in, or from `from module import *`.
    pub fn global(&mut self, name: &str) -> Value {
        let imported = self.scopes.get("*").unwrap_or_default();
        let qualified = imported.alternatives().iter().find_map(|module| match module {
            Value::Object(module, _) => {
                Some(format!("{module}.{name}")).filter(|name| self.table.exact(name).is_some())
            }
            _ => None,
        });
        self.object(qualified.as_deref().unwrap_or(name), None)
    }

    pub fn import(&mut self, module: &str) -> Value {
        let name = module.trim_start_matches("node:").replace('/', ".");
        if !self.table.knows(&name) {
            self.execute(&format!("loads {module}"));
        }
        self.object(&name, None)
    }

    /// A library's object, or the value that an `is` rule gives its name.
    pub fn object(&mut self, name: &str, subject: Option<Text>) -> Value {
        match self.table.exact(name).and_then(|rule| rule.strip_prefix("is ")) {
            Some(rule) => self.constant(rule, name, subject),
            None if name.len() > MAX_NAME => Value::Unknown,
            None => Value::Object(name.into(), subject),
        }
    }

    pub fn member(&mut self, owner: &Value, name: &str) -> Value {
        if is_among(name, "__globals__ __self__ __loader__ __base__ f_globals f_builtins") {
            self.execute("reaches into the interpreter");
        }
        match owner {
            Value::Either(owners) => Value::either(owners.iter().map(|owner| self.member(owner, name))),
            Value::Object(owner, _) if &**owner == ENVIRONMENT => self.variable(name),
            Value::Object(owner, subject) if owner.is_empty() => self.object(name, subject.clone()),
            // Python's modules hold the modules that they import: `random._os`.
            Value::Object(_, None)
                if self.language == Language::Python
                    && is_among(name.trim_matches('_'), REACHABLE_MODULES) =>
            {
                self.object(name.trim_matches('_'), None)
            }
            Value::Object(_, None) if name == "default" || name == "__dict__" => owner.clone(),
            Value::Object(owner, subject) => self.object(&format!("{owner}.{name}"), subject.clone()),
            Value::Instance => self.members.get(name).cloned().unwrap_or_default(),
            Value::Text(text) if text.scratch || (text.glob && name == "fullname") => owner.clone(),
            _ => owner.get(name).unwrap_or_default(),
        }
    }

    pub fn index(&mut self, owner: &Value, key: &Value) -> Value {
        match (owner, key.known()) {
            (Value::Either(owners), _) => Value::either(owners.iter().map(|owner| self.index(owner, key))),
            (Value::List(items), key) => match key.and_then(|key| items.get(key.parse::<usize>().ok()?)) {
                Some(item) if !items.iter().any(|item| matches!(item, Value::Text(text) if text.glob)) => {
                    item.clone()
                }
                _ => Value::either([owner.element(), Value::Unknown]),
            },
            (Value::Text(_), _) => owner.element(),
            (_, key) => self.member(owner, key.unwrap_or(ANY_KEY)),
        }
    }
}
