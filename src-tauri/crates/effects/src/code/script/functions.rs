//! A script's own functions and classes, which are followed each time they are used.

use std::rc::Rc;

use super::tree::{Expr, Function};
use super::value::Value;
use super::walk::Walker;
use crate::deed::Language;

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
