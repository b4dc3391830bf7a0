//! Finds things in TOML.

use serde_json::Value;
use toml_edit::{Document, Item};

use super::Member;

pub fn value(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not TOML ({} on line {})", error.message().trim(), before.split('\n').count())
    })
}

pub fn member(text: &str, path: &[&str], key: &str) -> Option<Member> {
    let document = Document::parse(text).ok()?;
    let entry = path.iter().try_fold(document.as_item(), |item, key| item.get(key))?;
    let (key, item) = entry.as_table_like()?.get_key_value(key)?;
    let key = key.span()?;
    let own = item.span().unwrap_or(key.clone());
    let below = item.as_table().into_iter().flatten().filter_map(|(_, item): (_, &Item)| item.span());
    Some(Member {
        value: own.start..below.map(|span| span.end).fold(own.end, usize::max),
        items: item.as_array().into_iter().flatten().filter_map(|item| Some(item.span()?.start)).collect(),
        in_braces: entry.is_inline_table(),
        key,
    })
}
