//! Finds things in JSON.

use jsonc_parser::ParseOptions;
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde_json::{Value, json};

use super::{Member, Syntax};
use crate::connection::splice::{self, Step};

fn parse(text: &str, syntax: Syntax) -> Result<Node<'_>, String> {
    let loose = syntax == Syntax::JsonWithComments;
    splice::parse(
        text,
        &ParseOptions { allow_comments: loose, allow_trailing_commas: loose, ..splice::STRICT },
    )
}

pub fn value(text: &str, syntax: Syntax) -> Result<Value, String> {
    if splice::body(text).trim().is_empty() {
        return Ok(json!({}));
    }
    Some(Value::from(parse(text, syntax)?)).filter(Value::is_object).ok_or("it holds no JSON object".into())
}

pub fn member(text: &str, syntax: Syntax, path: &[&str], key: &str) -> Option<Member> {
    let root = parse(text, syntax).ok()?;
    let entry = path.iter().try_fold(&root, |node, key| Some(splice::child(node, Step::Key(key))?.1))?;
    let (position, value) = splice::child(entry, Step::Key(key))?;
    let name = &entry.as_object()?.properties.get(position)?.name;
    Some(Member {
        key: name.start()..name.end(),
        value: value.start()..value.end(),
        items: value.as_array().into_iter().flat_map(|list| &list.elements).map(Ranged::start).collect(),
        in_braces: true,
    })
}
