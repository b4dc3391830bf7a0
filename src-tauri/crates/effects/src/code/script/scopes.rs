//! A script's variables.

use std::collections::HashMap;

use super::value::Value;

pub struct Scopes {
    all: Vec<Scope>,
    pub current: usize,
    branch: usize,
    branches: usize,
}

#[derive(Default)]
struct Scope {
    outer: Option<usize>,
    /// Each value with the branch that set it.
    variables: HashMap<String, (Value, usize)>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self { all: vec![Scope::default()], current: 0, branch: 0, branches: 0 }
    }
}

impl Scopes {
    /// Starts a scope inside `outer`, and returns the one to go back to.
    pub fn enter(&mut self, outer: usize) -> usize {
        self.all.push(Scope { outer: Some(outer), ..Scope::default() });
        std::mem::replace(&mut self.current, self.all.len() - 1)
    }

    /// Starts code that may not run, and returns the branch to go back to.
    pub fn enter_branch(&mut self) -> usize {
        self.branches += 1;
        std::mem::replace(&mut self.branch, self.branches)
    }

    pub fn leave_branch(&mut self, outer: usize) {
        self.branch = outer;
    }

    fn holder(&self, name: &str) -> Option<usize> {
        std::iter::successors(Some(self.current), |scope| self.all[*scope].outer)
            .find(|scope| self.all[*scope].variables.contains_key(name))
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.all[self.holder(name)?].variables.get(name).map(|(value, _)| value.clone())
    }

    /// Inside a branch, the variable may also keep the value that it had outside.
    pub fn set(&mut self, name: &str, value: Value, local: bool) {
        let scope = if local { self.current } else { self.holder(name).unwrap_or(self.current) };
        let variables = &mut self.all[scope].variables;
        let entry = match variables.remove(name) {
            Some((earlier, branch)) if branch != self.branch && self.branch != 0 && !earlier.is_false() => {
                (Value::either([earlier, value]), branch)
            }
            _ => (value, self.branch),
        };
        variables.insert(name.into(), entry);
    }

    /// Replaces a collection with one that holds more.
    pub fn grow(&mut self, name: &str, value: Value) {
        if let Some(entry) = self.holder(name).and_then(|scope| self.all[scope].variables.get_mut(name)) {
            entry.0 = value;
        }
    }
}
