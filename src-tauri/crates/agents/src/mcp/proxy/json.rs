//! Reads JSON so that no other reader could take it to mean something else.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// serde_json reads an object with such a key as the JSON inside its value, so a card would show that instead.
const RESERVED_KEY: &str = "$serde_json::private::";

/// An object's members in order, repeats included, with their values unread.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// The members that could be taken for `name`. Go matches keys whatever their case, and C stops at a NUL.
    fn like(&self, name: &str) -> impl Iterator<Item = &(String, &'a RawValue)> {
        self.0.iter().filter(move |(key, _)| resembles(key, name))
    }

    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| *value)
    }

    pub fn read<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.get(name)?.get()).ok()
    }

    pub fn object(&self, name: &str) -> Option<Self> {
        self.read(name)
    }

    /// Fails if one of `names` is there twice, or under another spelling.
    pub fn check(&self, names: &[&str]) -> Result<(), String> {
        let unclear = |name: &&&str| self.like(name).count() > usize::from(self.get(name).is_some());
        names.iter().find(unclear).map_or(Ok(()), |name| Err(format!("`{name}` is repeated or misspelt")))
    }

    /// The object as text, with `value` as its member `name`.
    pub fn with(&self, name: &str, value: &str) -> String {
        let others = self.0.iter().filter(|(key, _)| key != name).map(|(key, raw)| (key.as_str(), raw.get()));
        let members: Vec<_> =
            others.chain([(name, value)]).map(|(key, text)| format!("{}:{text}", Value::from(key))).collect();
        format!("{{{}}}", members.join(","))
    }
}

pub fn resembles(text: &str, name: &str) -> bool {
    let text = text.split('\0').next().unwrap_or_default().trim();
    let folded = text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.eq(name.chars().map(|letter| letter.to_ascii_lowercase()))
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collect;
        impl<'de> Visitor<'de> for Collect {
            type Value = Members<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
            }
        }
        deserializer.deserialize_map(Collect)
    }
}

/// The value that `text` holds, if a card can show all of it as it is.
pub fn exact(text: &str) -> Result<Value, String> {
    let Exact(value) = serde_json::from_str(text).map_err(|error| error.to_string())?;
    match has_huge_number(&value).then(|| rounded_integer(text)).flatten() {
        Some(number) => Err(format!("the number {number} is too long to show exactly; pass it as a string")),
        None => Ok(value),
    }
}

fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64() && number.as_f64().is_some_and(|number| number.abs() > 9e18),
        Value::Array(items) => items.iter().any(has_huge_number),
        Value::Object(members) => members.values().any(has_huge_number),
        _ => false,
    }
}

/// The first integer in `text` that loses digits when it is read.
fn rounded_integer(text: &str) -> Option<String> {
    let unescaped = text.replace(r"\\", "").replace(r#"\""#, "");
    let outside_strings = unescaped.split('"').step_by(2);
    let mut tokens = outside_strings.flat_map(|part| part.split(|c: char| ",:[]{} \t".contains(c)));
    let rounded = |token: &&str| {
        token.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
            && token.parse::<i64>().is_err()
            && token.parse::<u64>().is_err()
            && token.parse::<f64>().is_ok_and(|number| number.to_string() != *token)
    };
    tokens.find(rounded).map(String::from)
}

struct Exact(Value);

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Build).map(Self)
    }
}

struct Build;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for Build {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let next = || items.next_element().map(|item| item.map(|Exact(item)| item)).transpose();
        std::iter::from_fn(next).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some((key, Exact(value))) = map.next_entry::<String, _>()? {
            if members.contains_key(&key) || key.starts_with(RESERVED_KEY) {
                return Err(de::Error::custom(format_args!("the key `{key}` is repeated or reserved")));
            }
            members.insert(key, value);
        }
        Ok(members.into())
    }
}
