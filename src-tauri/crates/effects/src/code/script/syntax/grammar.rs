//! What the languages with a tree-sitter grammar share.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::code::MAX_DEPTH;
use crate::code::script::tree::Expr;

/// A node of the syntax tree, with the means to lower what is below it.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    node: Node<'a>,
    source: &'a str,
    depth: usize,
    lower: fn(Syntax<'_>) -> Expr,
}

/// Lowers `source` with the first of `grammars` that accepts it.
pub fn parse(source: &str, grammars: &[tree_sitter::Language], lower: fn(Syntax<'_>) -> Expr) -> Expr {
    let mut broken = None;
    let as_written = grammars.iter().filter_map(|grammar| tree(source, grammar));
    let with_names = grammars
        .iter()
        .take(1)
        .filter(|_| source.contains('$'))
        .filter_map(|grammar| tree(&mask_substitutions(source), grammar));
    for tree in as_written.chain(with_names) {
        if !tree.root_node().has_error() {
            return lower(Syntax { node: tree.root_node(), source, depth: 0, lower });
        }
        broken = Some(tree);
    }
    let readable = broken.map(|tree| lower(Syntax { node: tree.root_node(), source, depth: 0, lower }));
    Expr::Block(readable.into_iter().chain([Expr::Unreadable]).collect())
}

/// Makes the shell's `$N`, `${N}` and `$(date)` parse as names. No byte moves, so nodes still point into the source.
fn mask_substitutions(source: &str) -> String {
    let mut parts = source.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |masked, part| {
        let close = part
            .find(['}', ')', '\'', '"', '\n'])
            .filter(|close| part.starts_with(['{', '(']) && part[*close..].starts_with(['}', ')']));
        let length = close.map_or(0, |close| close + 1);
        masked + &"_".repeat(length + 1) + &part[length..]
    })
}

fn tree(source: &str, grammar: &tree_sitter::Language) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    // Recovering from errors can take more than linear time. The parser reports every hundred steps.
    let mut reports = 100 + source.len() / 10;
    let mut progress = |_: &ParseState| {
        reports = reports.saturating_sub(1);
        if reports == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
}

impl<'a> Syntax<'a> {
    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    fn below(self, node: Node<'a>) -> Self {
        Self { node, depth: self.depth + 1, ..self }
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.below(node))
    }

    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.named_children(&mut cursor).filter(|node| node.kind() != "comment");
        children.map(|node| self.below(node)).collect()
    }

    pub fn lower(self) -> Expr {
        if self.depth > MAX_DEPTH { Expr::Unreadable } else { (self.lower)(self) }
    }

    /// The lowered field.
    pub fn get(self, name: &str) -> Expr {
        self.field(name).map_or(Expr::UNKNOWN, Self::lower)
    }

    /// The lowered children.
    pub fn all(self) -> Vec<Expr> {
        self.children().into_iter().map(Self::lower).collect()
    }

    /// The lowered children of a field.
    pub fn all_in(self, name: &str) -> Vec<Expr> {
        self.field(name).map(Self::all).unwrap_or_default()
    }

    pub fn first(self) -> Expr {
        self.children().first().map_or(Expr::UNKNOWN, |child| child.lower())
    }

    /// A statement that is only a shell's substitution, and so may be any code.
    pub fn is_substitution(self) -> bool {
        self.text().starts_with('$') && matches!(&self.children()[..], [only] if only.kind() == "identifier")
    }

    pub fn binary(self) -> Expr {
        self.get("left").binary(self.field_text("operator"), self.get("right"))
    }

    /// `x += y`. Only a plain target is lowered twice, which keeps the work linear.
    pub fn update(self) -> Expr {
        let is_plain = self.field("left").is_some_and(|left| left.children().is_empty());
        let earlier = if is_plain { self.get("left") } else { Expr::UNKNOWN };
        self.get("left")
            .assign(earlier.binary(self.field_text("operator").trim_end_matches('='), self.get("right")))
    }

    /// `condition ? consequence : alternative`
    pub fn choice(self) -> Expr {
        Expr::Block(vec![
            self.get("condition"),
            Expr::Branches(vec![self.get("consequence"), self.get("alternative")]),
        ])
    }
}
