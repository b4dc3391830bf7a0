//! The small tree that every general-purpose language is lowered to.

use std::rc::Rc;

#[derive(Debug)]
pub enum Expr {
    /// A string, number or other constant.
    Text(String),
    Name(String),
    /// `self`, `this`.
    This,
    /// Loads a module.
    Import(String),
    /// Text made of parts.
    Join(Vec<Expr>),
    List(Vec<Expr>),
    /// Holds `Named` and `Spread` entries.
    Map(Vec<Expr>),
    /// A keyword argument or a map's entry.
    Named(String, Box<Expr>),
    Spread(Box<Expr>),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// `+`, `/` or `%`, which may join lists, paths or text.
    Operator(char, Box<Expr>, Box<Expr>),
    /// Also a parameter with its default. A `local` assignment hides an outer variable instead of changing it.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        local: bool,
    },
    /// Any one item of a collection.
    Element(Box<Expr>),
    Function(Rc<Function>),
    Class(String, Vec<Expr>),
    Return(Box<Expr>),
    /// Runs in order, and has the value of its last part.
    Block(Vec<Expr>),
    /// Each part may or may not run, and any may give the value.
    Branches(Vec<Expr>),
    /// Its parts run, and its value is unknown.
    Other(Vec<Expr>),
    /// Doesn't parse, or is nested too deeply.
    Unreadable,
}

#[derive(Debug)]
pub struct Function {
    pub name: Option<String>,
    pub parameters: Vec<Expr>,
    pub body: Expr,
}

impl Expr {
    pub const UNKNOWN: Self = Self::Other(Vec::new());

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub fn function(name: Option<&str>, parameters: Vec<Self>, body: Self) -> Self {
        Self::Function(Rc::new(Function { name: name.map(Into::into), parameters, body }))
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(self.into(), name.into())
    }

    pub fn index(self, key: Self) -> Self {
        Self::Index(self.into(), key.into())
    }

    pub fn call(self, arguments: Vec<Self>) -> Self {
        Self::Call(self.into(), arguments)
    }

    pub fn named(self, name: &str) -> Self {
        Self::Named(name.into(), self.into())
    }

    pub fn element(self) -> Self {
        Self::Element(self.into())
    }

    pub fn declare(self, value: Self) -> Self {
        Self::Assign { target: self.into(), value: value.into(), local: true }
    }

    pub fn assign(self, value: Self) -> Self {
        Self::Assign { target: self.into(), value: value.into(), local: false }
    }

    /// A map's entry. One whose key is computed could be any entry.
    pub fn entry(key: Self, value: Self) -> Self {
        match key {
            Self::Text(key) => value.named(&key),
            key => Self::Block(vec![key, value]).named(ANY_KEY),
        }
    }

    pub fn join(mut parts: Vec<Self>) -> Self {
        match parts.as_mut_slice() {
            [Self::Text(text)] => Self::Text(std::mem::take(text)),
            _ => Self::Join(parts),
        }
    }

    pub fn binary(self, operator: &str, right: Self) -> Self {
        match operator {
            "+" | "<<" => Self::Operator('+', self.into(), right.into()),
            "/" => Self::Operator('/', self.into(), right.into()),
            "%" => Self::Operator('%', self.into(), right.into()),
            "||" | "or" | "??" | "&&" | "and" => Self::Branches(vec![self, right]),
            _ => Self::Other(vec![self, right]),
        }
    }

    /// Runs `body` with `target` standing for each item.
    pub fn each(target: Self, items: Self, body: Self) -> Self {
        Self::Branches(vec![Self::Block(vec![target.declare(items.element()), body])])
    }
}

/// Stands for a key or member whose name is only known when the code runs.
pub const ANY_KEY: &str = "…";
