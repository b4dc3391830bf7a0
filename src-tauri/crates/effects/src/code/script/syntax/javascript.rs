//! Lowers JavaScript and TypeScript.

use super::grammar::Syntax;
use super::unescape;
use crate::code::script::tree::Expr;

pub fn lower(node: Syntax<'_>) -> Expr {
    match node.kind() {
        "expression_statement" if node.is_substitution() => Expr::Unreadable,
        "program"
        | "statement_block"
        | "expression_statement"
        | "parenthesized_expression"
        | "await_expression"
        | "sequence_expression"
        | "lexical_declaration"
        | "variable_declaration"
        | "template_substitution"
        | "export_statement"
        | "computed_property_name" => Expr::Block(node.all()),
        "if_statement" | "while_statement" | "do_statement" | "for_statement" | "try_statement"
        | "switch_body" => Expr::Branches(node.all()),
        "as_expression" | "satisfies_expression" | "non_null_expression" => node.first(),
        "type_annotation" | "interface_declaration" | "type_alias_declaration" | "regex" => Expr::UNKNOWN,
        "identifier" => Expr::name(node.text()),
        "import" => Expr::name("require"),
        "meta_property" => Expr::name("import").member("meta"),
        "this" => Expr::This,
        "number" | "true" | "false" | "null" | "undefined" | "property_identifier" | "string_fragment" => {
            Expr::text(node.text())
        }
        "escape_sequence" => Expr::Text(unescape(node.text())),
        "string" | "template_string" => Expr::join(node.all()),
        "array" | "array_pattern" => Expr::List(node.all()),
        "object" | "object_pattern" => Expr::Map(node.children().into_iter().map(entry).collect()),
        "spread_element" | "rest_pattern" => Expr::Spread(node.first().into()),
        "member_expression" => node.get("object").member(node.field_text("property")),
        "subscript_expression" => node.get("object").index(node.get("index")),
        "call_expression" => call(node),
        "new_expression" => node.get("constructor").call(node.all_in("arguments")),
        "binary_expression" => node.binary(),
        "ternary_expression" => node.choice(),
        "variable_declarator" if node.field("value").is_none() => {
            node.get("name").declare(Expr::text("undefined"))
        }
        "variable_declarator" => node.get("name").declare(node.get("value")),
        "assignment_expression" | "assignment_pattern" => node.get("left").assign(node.get("right")),
        "augmented_assignment_expression" => node.update(),
        "update_expression" => node.get("argument").assign(Expr::UNKNOWN),
        "required_parameter" | "optional_parameter" => node.get("pattern").declare(node.get("value")),
        "field_definition" => Expr::name(node.field_text("property")).declare(node.get("value")),
        "public_field_definition" => Expr::name(node.field_text("name")).declare(node.get("value")),
        "for_in_statement" => Expr::each(node.get("left"), node.get("right"), node.get("body")),
        "catch_clause" => Expr::each(node.get("parameter"), Expr::UNKNOWN, node.get("body")),
        "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "function_expression"
        | "generator_function"
        | "arrow_function" => function(node, node.field("name").map(Syntax::text)),
        "class_declaration" | "class" => Expr::Class(node.field_text("name").into(), node.all_in("body")),
        "return_statement" => Expr::Return(node.first().into()),
        "import_statement" => import(node),
        _ => Expr::Other(node.all()),
    }
}

fn entry(node: Syntax<'_>) -> Expr {
    match node.kind() {
        "pair" | "pair_pattern" => Expr::entry(node.get("key"), node.get("value")),
        "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
            Expr::name(node.text()).named(node.text())
        }
        "object_assignment_pattern" => {
            Expr::name(node.field_text("left")).declare(node.get("right")).named(node.field_text("left"))
        }
        "method_definition" => function(node, None).named(node.field_text("name")),
        _ => node.lower(),
    }
}

fn call(node: Syntax<'_>) -> Expr {
    let arguments = match node.field("arguments") {
        Some(template) if template.kind() == "template_string" => vec![template.lower()],
        _ => node.all_in("arguments"),
    };
    node.get("function").call(arguments)
}

fn function(node: Syntax<'_>, name: Option<&str>) -> Expr {
    let parameters =
        node.field("parameter").map_or_else(|| node.all_in("parameters"), |only| vec![only.lower()]);
    Expr::function(name, parameters, node.get("body"))
}

fn import(node: Syntax<'_>) -> Expr {
    let module = || Expr::name("require").call(vec![node.get("source")]);
    let mut parts = vec![module()];
    let clauses = node.children().into_iter().filter(|child| child.kind() == "import_clause");
    for clause in clauses.flat_map(Syntax::children) {
        parts.push(match clause.kind() {
            "named_imports" => {
                let names = clause.children().into_iter().map(|item| {
                    let name = item.field_text("name");
                    Expr::name(item.field("alias").map_or(name, Syntax::text)).named(name)
                });
                Expr::Map(names.collect()).declare(module())
            }
            "namespace_import" => clause.first().declare(module()),
            _ => clause.lower().declare(module()),
        });
    }
    Expr::Block(parts)
}
