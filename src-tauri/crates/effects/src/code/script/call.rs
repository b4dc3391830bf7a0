//! One call's operands, and how a rule picks among them.

use std::rc::Rc;

use super::value::Value;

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
    pub fn arity(&self) -> usize {
        if self.named.is_empty() { self.positional.len() } else { usize::MAX }
    }

    pub fn method(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}
