//! Lowers Ruby.

use super::grammar::Syntax;
use super::unescape;
use crate::code::script::tree::Expr;

pub fn lower(node: Syntax<'_>) -> Expr {
    match node.kind() {
        "program"
        | "body_statement"
        | "block_body"
        | "then"
        | "else"
        | "do"
        | "begin"
        | "interpolation"
        | "in"
        | "parenthesized_statements" => Expr::Block(node.all()),
        "if" | "unless" | "elsif" | "while" | "until" | "case" | "if_modifier" | "unless_modifier"
        | "while_modifier" | "until_modifier" | "rescue" | "rescue_modifier" => Expr::Branches(node.all()),
        "identifier" | "constant" | "global_variable" => Expr::name(node.text()),
        "instance_variable" | "class_variable" => Expr::This.member(node.text()),
        "self" => Expr::This,
        "integer" | "float" | "true" | "false" | "nil" | "string_content" | "hash_key_symbol" => {
            Expr::text(node.text())
        }
        "simple_symbol" => Expr::text(node.text().trim_start_matches(':')),
        "escape_sequence" => Expr::Text(unescape(node.text())),
        "string" | "bare_string" | "chained_string" | "delimited_symbol" => Expr::join(node.all()),
        "subshell" => Expr::name("system").call(vec![Expr::join(node.all())]),
        "heredoc_beginning" if node.text().contains('`') => Expr::Unreadable,
        "array"
        | "string_array"
        | "left_assignment_list"
        | "right_assignment_list"
        | "destructured_parameter" => Expr::List(node.all()),
        "hash" => Expr::Map(node.all()),
        "pair" => Expr::entry(node.get("key"), node.get("value")),
        "splat_argument" | "hash_splat_argument" | "splat_parameter" => Expr::Spread(node.first().into()),
        // `&:unlink` calls that method on each item.
        "block_argument" if let Some(method) = node.text().strip_prefix("&:") => {
            Expr::function(None, vec![Expr::name("it")], Expr::name("it").member(method).call(Vec::new()))
        }
        "block_argument" => node.first(),
        "scope_resolution" if node.field("scope").is_none() => node.get("name"),
        "scope_resolution" => node.get("scope").member(node.field_text("name")),
        "element_reference" => element(node),
        "call" => call(node),
        "binary" => node.binary(),
        "conditional" => node.choice(),
        "assignment" => node.get("left").assign(node.get("right")),
        "operator_assignment" => node.update(),
        "optional_parameter" | "keyword_parameter" => node.get("name").declare(node.get("value")),
        "for" => Expr::each(node.get("pattern"), node.get("value"), node.get("body")),
        "method" | "singleton_method" => {
            Expr::function(Some(node.field_text("name")), node.all_in("parameters"), node.get("body"))
        }
        "block" | "do_block" if node.field("parameters").is_none() => {
            let body = Expr::Block(vec![Expr::name("_1").declare(Expr::name("it")), node.get("body")]);
            Expr::function(None, vec![Expr::name("it")], body)
        }
        "block" | "do_block" => Expr::function(None, node.all_in("parameters"), node.get("body")),
        "lambda" => Expr::function(
            None,
            node.all_in("parameters"),
            node.field("body").map_or(Expr::UNKNOWN, |b| b.get("body")),
        ),
        "class" | "module" => Expr::Class(node.field_text("name").into(), node.all_in("body")),
        "return" => {
            Expr::Return(Expr::Block(node.children().into_iter().flat_map(Syntax::all).collect()).into())
        }
        _ => Expr::Other(node.all()),
    }
}

fn element(node: Syntax<'_>) -> Expr {
    let mut parts = node.all().into_iter();
    let owner = parts.next().unwrap_or(Expr::UNKNOWN);
    if node.field_text("object") == "Dir" {
        return owner.member("glob").call(parts.collect());
    }
    owner.index(Expr::Block(parts.collect()))
}

fn call(node: Syntax<'_>) -> Expr {
    let method = node.field("method").map_or("call", Syntax::text);
    let mut arguments = node.all_in("arguments");
    arguments.extend(node.field("block").map(Syntax::lower));
    node.field("receiver")
        .map_or_else(|| Expr::name(method), |owner| owner.lower().member(method))
        .call(arguments)
}
