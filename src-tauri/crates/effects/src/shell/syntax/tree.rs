//! Has tree-sitter-bash parse an outline, and puts back what the outline left out.

use std::cell::RefCell;
use std::rc::Rc;

use tree_sitter::{Node, Parser};

use super::outline::{Head, Outline};
use super::{Arm, Command, Fault, Form, Joint};

thread_local! {
    static PARSER: RefCell<Option<Parser>> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().map(|()| parser)
    });
}

pub fn parse(mut outline: Outline) -> Result<Vec<Command>, Fault> {
    // Recovering from an error can take quadratic time, and nothing of that tree would be used.
    let mut stop_at_error = |state: &tree_sitter::ParseState| match state.has_error() {
        true => std::ops::ControlFlow::Break(()),
        false => std::ops::ControlFlow::Continue(()),
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        let parser = parser.as_mut()?;
        parser.reset();
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut stop_at_error);
        let mut text = |at: usize, _| outline.text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut text, None, Some(options))
    });
    let tree = tree.filter(|tree| !tree.root_node().has_error());
    tree.and_then(|tree| outline.list(tree.root_node()))
        .filter(|_| outline.heads.is_empty() && outline.tails.is_empty())
        .ok_or_else(|| "has an unfinished or misplaced `if`, loop, `case`, bracket or pipe".into())
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

/// Each method gives `None` for a node that isn't what the scanner saw there.
impl Outline {
    fn list(&mut self, parent: Node) -> Option<Vec<Command>> {
        self.commands(&children(parent))
    }

    fn commands(&mut self, nodes: &[Node]) -> Option<Vec<Command>> {
        let mut commands = Vec::new();
        // A long chain nests to the left as deeply as it is long, so this doesn't recurse.
        let mut pending: Vec<_> = nodes.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            if node.kind() == "list" {
                pending.extend(children(node).into_iter().rev());
            } else if node.is_named() {
                commands.push(self.command(node)?);
            }
        }
        Some(commands)
    }

    fn command(&mut self, node: Node) -> Option<Command> {
        let form = match (node.kind(), self.heads.pop_front()?) {
            ("command", Head::Whole(form)) if node.byte_range().len() == 1 => form,
            ("compound_statement", Head::Block) => Form::Group(self.list(node)?),
            ("subshell", Head::Block) => Form::Subshell(self.list(node)?),
            ("if_statement", Head::Block) => Form::If(self.branches(node)?),
            ("while_statement", Head::Block) => {
                let nodes = children(node);
                let (body, condition) = nodes.split_last()?;
                let until = condition.first()?.kind() == "until";
                Form::While { until, condition: self.commands(condition)?, body: self.list(*body)? }
            }
            ("for_statement", Head::For(variable, values)) => {
                Form::For { variable, values, body: self.list(node.child_by_field_name("body")?)? }
            }
            ("case_statement", Head::Case(subject)) => {
                let arms = children(node).into_iter().filter(|child| child.kind() == "case_item");
                Form::Case { subject, arms: arms.map(|arm| self.arm(arm)).collect::<Option<_>>()? }
            }
            ("function_definition", Head::Function(name)) => {
                let mut body = self.command(node.child_by_field_name("body")?)?;
                let (joint, span) = (std::mem::replace(&mut body.joint, Joint::Then), body.span.clone());
                let form = Form::Function { name, body: Rc::new(body) };
                return Some(Command { form, redirects: Vec::new(), negated: false, joint, span });
            }
            _ => return None,
        };
        let tail = self.tails.pop_front()?;
        Some(Command {
            form,
            redirects: tail.redirects,
            negated: tail.negated,
            joint: tail.joint,
            span: tail.span,
        })
    }

    fn branches(&mut self, node: Node) -> Option<Vec<(Vec<Command>, Vec<Command>)>> {
        let (clauses, own): (Vec<_>, Vec<_>) = children(node)
            .into_iter()
            .partition(|child| matches!(child.kind(), "elif_clause" | "else_clause"));
        let branches = [own].into_iter().chain(clauses.into_iter().map(children)).map(|nodes| {
            let (condition, body) =
                nodes.split_at(nodes.iter().position(|it| it.kind() == "then").unwrap_or(0));
            Some((self.commands(condition)?, self.commands(body)?))
        });
        branches.collect()
    }

    fn arm(&mut self, node: Node) -> Option<Arm> {
        let Head::Patterns(patterns) = self.heads.pop_front()? else { return None };
        let nodes = children(node);
        let falls_through = nodes.last()?.kind().ends_with('&');
        Some(Arm { patterns, body: self.commands(nodes.get(1..)?)?, falls_through })
    }
}
