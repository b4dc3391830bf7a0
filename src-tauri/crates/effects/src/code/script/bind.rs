//! Assignments: to variables, patterns, entries and fields.

use super::tree::{ANY_KEY, Expr};
use super::value::{Text, Value};
use super::walk::Walker;
use crate::deed::Language;

impl Walker<'_> {
    pub fn bind(&mut self, target: &Expr, value: &Value, local: bool) {
        match target {
            Expr::Name(name) if matches!(value, Value::Unknown) => {
                self.scopes.set(name, Value::Text(Text::unknown(name)), local);
            }
            Expr::Name(name) => self.scopes.set(name, value.clone(), local),
            Expr::List(targets) => {
                for (position, target) in targets.iter().enumerate() {
                    let item = self.index(value, &Value::literal(&position.to_string()));
                    self.bind(target, &item, local);
                }
            }
            Expr::Map(targets) => targets.iter().for_each(|target| self.bind(target, value, local)),
            Expr::Named(key, target) => {
                let item = self.member(value, key);
                self.bind(target, &item, local);
            }
            Expr::Assign { target, value: default, .. } => {
                self.eval(default);
                self.bind(target, value, local);
            }
            Expr::Spread(target) => self.bind(target, &Value::Unknown, local),
            Expr::Member(owner, key) => self.store(owner, key, value),
            Expr::Index(owner, key) => {
                let key = self.eval(key);
                self.store(owner, key.known().unwrap_or(ANY_KEY), value);
            }
            other => _ = self.eval(other),
        }
    }

    fn store(&mut self, owner: &Expr, key: &str, value: &Value) {
        match (owner, self.eval(owner)) {
            (_, Value::Instance) => self.add_member(key, value.clone()),
            (Expr::Name(name), Value::Map(entries)) => {
                self.scopes.grow(name, Value::map([&entries[..], &[(key.into(), value.clone())]].concat()));
            }
            (Expr::Name(name), Value::List(_)) => self.scopes.grow(name, Value::Unknown),
            (_, Value::Object(name, _)) if &*name != "process" => {
                self.execute(&format!("sets {key} of {name}"))
            }
            _ if self.language == Language::PowerShell => self.execute(&format!("sets {key}")),
            _ => {}
        }
    }

    pub fn add_member(&mut self, name: &str, value: Value) {
        let earlier = self.members.remove(name).filter(|earlier| !earlier.is_false());
        self.members.insert(name.into(), Value::either(earlier.into_iter().chain([value])));
    }
}
