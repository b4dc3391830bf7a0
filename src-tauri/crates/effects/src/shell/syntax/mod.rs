//! Bash text becomes a tree of commands.
//!
//! tree-sitter-bash gets words and heredocs wrong without reporting an error: it can take a line for the
//! arguments of the one before, or miss a substitution. So a scanner splits the text into tokens as bash
//! does, and `tree` has the grammar parse their outline, in which each simple command is one word.

mod clauses;
mod outline;
mod phrase;
mod redirect;
mod scanner;
mod tree;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use self::scanner::{is_name, is_name_char};

/// Why a text can't be read, as a phrase that follows "it".
pub type Fault = String;

/// The lines before the first fault, which bash would run, and that fault.
pub fn parse(text: &str) -> (Vec<Command>, Option<Fault>) {
    let mut commands = Vec::new();
    let fault = scanner::Scanner::new(text).commands(false, &mut commands).err();
    (commands, fault)
}

#[derive(Debug)]
pub struct Command {
    pub form: Form,
    pub redirects: Vec<Redirect>,
    pub negated: bool,
    /// How it is joined to the next command.
    pub joint: Joint,
    /// Absent inside backticks and heredocs, whose text differs from the source.
    pub span: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Then,
    Background,
    And,
    Or,
    Pipe,
}

#[derive(Debug)]
pub enum Form {
    Simple(Simple),
    /// `[[ … ]]`.
    Test(Vec<Phrase>),
    /// `(( … ))`.
    Arithmetic(Part),
    Group(Vec<Command>),
    Subshell(Vec<Command>),
    /// Conditions and their bodies. An `else` has an empty condition.
    If(Vec<(Vec<Command>, Vec<Command>)>),
    While {
        until: bool,
        condition: Vec<Command>,
        body: Vec<Command>,
    },
    /// Without a variable, `values` is the header of `for (( … ))`.
    For {
        variable: Option<String>,
        values: Vec<Phrase>,
        body: Vec<Command>,
    },
    Case {
        subject: Phrase,
        arms: Vec<Arm>,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
}

#[derive(Debug, Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Phrase>,
    /// The assignments among the arguments of `export`, `local` and the like.
    pub declared: Vec<Assignment>,
}

#[derive(Debug)]
pub struct Arm {
    pub patterns: Vec<Phrase>,
    pub body: Vec<Command>,
    pub falls_through: bool,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub index: Option<Phrase>,
    pub append: bool,
    pub value: Assigned,
}

#[derive(Debug)]
pub enum Assigned {
    One(Phrase),
    Array(Vec<Phrase>),
}

#[derive(Debug)]
pub struct Redirect {
    pub descriptor: Option<u32>,
    pub kind: Redirection,
    pub span: Option<Range<usize>>,
}

#[derive(Debug)]
pub enum Redirection {
    From(Phrase),
    To {
        file: Phrase,
        append: bool,
    },
    /// `>&x`: a descriptor if `x` is a number or `-`, and otherwise a file.
    Duplicate(Phrase),
    HereString(Phrase),
    /// Filled in when the scanner reaches the end of the line.
    Heredoc(Rc<OnceCell<Phrase>>),
}

/// A word before it is expanded.
pub type Phrase = Vec<Part>;

#[derive(Clone, Debug)]
pub enum Part {
    Bare(String),
    Quoted(String),
    Expansion { what: Rc<Expansion>, written: Rc<str>, quoted: bool },
}

#[derive(Debug)]
pub enum Expansion {
    Parameter(Parameter),
    Command(Vec<Command>),
    Process(Vec<Command>),
    Arithmetic(Phrase),
}

#[derive(Debug, Default)]
pub struct Parameter {
    pub name: String,
    /// `#` for a length, `!` for indirection.
    pub prefix: Option<char>,
    pub index: Option<Phrase>,
    pub operator: &'static str,
    pub operand: Phrase,
}
