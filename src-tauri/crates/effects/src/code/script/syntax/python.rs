//! Lowers Python.

use super::grammar::Syntax;
use super::unescape;
use crate::code::script::tree::Expr;

/// Decorators after which a function runs only when called, or when a server gets a request.
const PASSIVE_DECORATORS: &str = "staticmethod classmethod property setter cache lru_cache cached_property wraps \
    contextmanager dataclass abstractmethod overload route get post put patch delete websocket fixture parametrize";

pub fn lower(node: Syntax<'_>) -> Expr {
    match node.kind() {
        "expression_statement" if node.is_substitution() => Expr::Unreadable,
        "module"
        | "block"
        | "expression_statement"
        | "parenthesized_expression"
        | "await"
        | "with_statement"
        | "with_clause"
        | "with_item"
        | "as_pattern_target" => Expr::Block(node.all()),
        "if_statement" | "elif_clause" | "while_statement" | "try_statement" | "match_statement"
        | "case_clause" => Expr::Branches(node.all()),
        "identifier" if matches!(node.text(), "self" | "cls") => Expr::This,
        "identifier" => Expr::name(node.text()),
        "integer" | "float" | "true" | "false" | "none" => Expr::text(node.text()),
        "string" => string(node),
        "concatenated_string" => Expr::Join(node.all()),
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
            Expr::List(node.all())
        }
        "dictionary" => Expr::Map(node.all()),
        "pair" => Expr::entry(node.get("key"), node.get("value")),
        "keyword_argument" => node.get("value").named(node.field_text("name")),
        "list_splat" | "dictionary_splat" | "list_splat_pattern" => Expr::Spread(node.first().into()),
        "dictionary_splat_pattern" => node.first().named("**"),
        "attribute" => node.get("object").member(node.field_text("attribute")),
        "subscript" => subscript(node),
        "call" => call(node),
        "binary_operator" | "boolean_operator" => node.binary(),
        "conditional_expression" => conditional(node),
        "assignment" => node.get("left").declare(node.get("right")),
        "augmented_assignment" => node.update(),
        "named_expression" | "default_parameter" | "typed_default_parameter" => {
            node.get("name").declare(node.get("value"))
        }
        "typed_parameter" => node.first(),
        "as_pattern" => node.field("alias").map_or(Expr::UNKNOWN, Syntax::first).declare(node.first()),
        "global_statement" | "nonlocal_statement" => {
            Expr::Branches(node.all().into_iter().map(|name| name.assign(Expr::UNKNOWN)).collect())
        }
        "for_statement" => Expr::each(
            node.get("left"),
            node.get("right"),
            Expr::Block(vec![node.get("body"), node.get("alternative")]),
        ),
        "for_in_clause" => node.get("left").declare(node.get("right").element()),
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(node)
        }
        "function_definition" | "lambda" => function(node),
        "class_definition" => class(node),
        "decorated_definition" => decorated(node),
        "return_statement" => Expr::Return(node.first().into()),
        "import_statement" | "import_from_statement" => import(node),
        "future_import_statement" | "type" => Expr::UNKNOWN,
        "exec_statement" => Expr::name("exec").call(node.all()),
        _ => Expr::Other(node.all()),
    }
}

fn string(node: Syntax<'_>) -> Expr {
    let is_raw = node.text().chars().take_while(char::is_ascii_alphabetic).any(|c| c == 'r' || c == 'R');
    let parts = node.children().into_iter().filter_map(|part| match part.kind() {
        "string_content" if is_raw => Some(Expr::text(part.text())),
        "string_content" => Some(Expr::Text(unescape(part.text()))),
        "interpolation" => {
            let mut inside = part.all();
            inside.reverse();
            Some(Expr::Block(inside))
        }
        _ => None,
    });
    Expr::join(parts.collect())
}

fn subscript(node: Syntax<'_>) -> Expr {
    match node.field("subscript") {
        Some(slice) if slice.kind() == "slice" && slice.text().ends_with(':') => {
            Expr::name("slice-from").call(vec![node.get("value"), slice.first()])
        }
        _ if node.children().len() > 2 => Expr::Other(node.all()),
        _ => node.get("value").index(node.get("subscript")),
    }
}

fn call(node: Syntax<'_>) -> Expr {
    let arguments = match node.field("arguments") {
        Some(generator) if generator.kind() == "generator_expression" => vec![generator.lower()],
        _ => node.all_in("arguments"),
    };
    node.get("function").call(arguments)
}

fn conditional(node: Syntax<'_>) -> Expr {
    let mut parts = node.all();
    let condition = if parts.len() == 3 { parts.remove(1) } else { Expr::UNKNOWN };
    Expr::Block(vec![condition, Expr::Branches(parts)])
}

/// Its variables are its own, as in a function.
fn comprehension(node: Syntax<'_>) -> Expr {
    let mut parts = node.all().into_iter();
    let item = Expr::List(parts.next().into_iter().collect());
    Expr::function(None, Vec::new(), Expr::Block(parts.chain([item]).collect())).call(Vec::new())
}

fn function(node: Syntax<'_>) -> Expr {
    let mut parameters = node.all_in("parameters");
    parameters.retain(|parameter| !matches!(parameter, Expr::This | Expr::Other(_)));
    Expr::function(node.field("name").map(Syntax::text), parameters, node.get("body"))
}

fn class(node: Syntax<'_>) -> Expr {
    let statements = node.field("body").map(Syntax::children).unwrap_or_default();
    let body = statements
        .into_iter()
        .map(|part| if part.kind() == "expression_statement" { part.first() } else { part.lower() });
    Expr::Class(node.field_text("name").into(), body.chain([node.get("superclasses")]).collect())
}

fn decorated(node: Syntax<'_>) -> Expr {
    let definition = node.field("definition");
    let name = definition.map_or("", |definition| definition.field_text("name"));
    let mut parts = vec![node.get("definition")];
    for decorator in node.children().into_iter().filter(|child| child.kind() == "decorator") {
        let called = decorator.text().split('(').next().unwrap_or_default();
        let called = called.rsplit(['.', '@']).next().unwrap_or_default().trim();
        let is_passive = PASSIVE_DECORATORS.split(' ').any(|passive| passive == called);
        parts.push(if is_passive {
            decorator.first()
        } else {
            decorator.first().call(vec![Expr::name(name)])
        });
    }
    parts.push(Expr::name(name));
    Expr::Block(parts)
}

fn import(node: Syntax<'_>) -> Expr {
    let from = node.field("module_name").map(Syntax::text);
    let names = node.children().into_iter().skip(usize::from(from.is_some())).map(|item| {
        let alias = item.field("alias").map(Syntax::text);
        let name = item.field("name").unwrap_or(item).text();
        match (from, alias) {
            (Some(module), _) if name == "*" => {
                Expr::name("*").declare(Expr::Branches(vec![Expr::Import(module.into()), Expr::name("*")]))
            }
            (Some(module), _) => {
                Expr::name(alias.unwrap_or(name)).declare(Expr::Import(module.into()).member(name))
            }
            (None, Some(alias)) => Expr::name(alias).declare(Expr::Import(name.into())),
            (None, None) => {
                let root = name.split('.').next().unwrap_or(name);
                Expr::name(root).declare(Expr::Import(root.into()))
            }
        }
    });
    Expr::Block(names.collect())
}
