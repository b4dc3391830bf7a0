//! Turns a rule's effects into deeds and a value.

mod files;
mod network;
mod processes;
mod values;

pub use values::operate;

use super::call::Call;
use super::table::{Effect, Rule};
use super::value::Value;
use super::walk::Walker;
use crate::deed::Deed;

impl Walker<'_> {
    pub fn apply(&mut self, rule: Rule, call: &Call) -> Value {
        let mut result = Value::Unknown;
        for effect in Effect::all(rule) {
            let (wanted, unwanted) = (effect.option("if"), effect.option("unless"));
            if (!wanted.is_empty() && !call.is_set(wanted)) || call.is_set(unwanted) {
                continue;
            }
            let phrase = || effect.operand(0).trim_matches('\'').to_owned();
            match effect.verb {
                "pure" | "shows" | "is" => {}
                "runs" | "serves" => {
                    let name = if call.name.is_empty() { "a function" } else { &call.name };
                    self.execute(&format!("calls {name}"));
                    result = call.chained();
                }
                "changes" => self.deeds.push(Deed::ChangeFiles { what: phrase() }),
                "destroy" => self.deeds.push(Deed::Destroy { what: phrase() }),
                "irreversible" => self.deeds.push(Deed::Irreversible { why: phrase() }),
                "opaque" => self.deeds.push(Deed::Opaque { what: phrase() }),
                "plant" => self.deeds.push(Deed::PlantCode { what: phrase() }),
                "secret" => self.deeds.push(Deed::Secret { what: phrase() }),
                "as" => {
                    let subject =
                        if effect.operand(1).is_empty() { Some(result) } else { call.get(effect.operand(1)) };
                    let subject =
                        subject.filter(|subject| !matches!(subject, Value::Unknown | Value::Object(_, None)));
                    let name = effect.operand(0);
                    result = subject
                        .map_or_else(|| Value::Object(name.into(), None), |subject| subject.typed(name));
                }
                _ => {
                    let value = (self.compute(&effect, call))
                        .or_else(|| self.touch_files(&effect, call))
                        .or_else(|| self.use_network(&effect, call))
                        .or_else(|| self.start(&effect, call));
                    debug_assert!(value.is_some(), "a rule names the unknown effect {}", effect.verb);
                    result = value.filter(|value| !matches!(value, Value::Unknown)).unwrap_or(result);
                }
            }
        }
        result
    }
}

impl Call {
    /// What a library's call returns keeps its name, so that `client().bucket().delete()` can be looked up.
    fn chained(&self) -> Value {
        match &self.receiver {
            Some(Value::Object(_, subject)) => Value::Object(self.name.clone(), subject.clone()),
            None if !self.name.is_empty() => Value::Object(self.name.clone(), None),
            _ => Value::Unknown,
        }
    }
}
