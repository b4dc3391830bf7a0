//! Scans commands into an outline for the grammar, keeping aside what the outline leaves out.

use std::collections::VecDeque;

use super::scanner::{Scanned, Scanner, ends_word};
use super::{Command, Form, Joint, Part, Phrase, Redirect, Simple, tree};

const DECLARATIONS: &[&str] = &["export", "local", "declare", "typeset", "readonly"];

/// What is known of a command, or an arm of a `case`, at its start.
pub enum Head {
    Whole(Form),
    /// The grammar tells which kind of block it is.
    Block,
    For(Option<String>, Vec<Phrase>),
    Case(Phrase),
    Patterns(Vec<Phrase>),
    Function(String),
}

/// What is known of a command at its end.
pub struct Tail {
    pub redirects: Vec<Redirect>,
    pub negated: bool,
    pub joint: Joint,
    pub span: Option<std::ops::Range<usize>>,
}

#[derive(Default)]
pub struct Outline {
    pub text: String,
    pub heads: VecDeque<Head>,
    pub tails: VecDeque<Tail>,
    /// Where each unfinished block starts, and whether it is negated.
    open: Vec<(usize, bool)>,
    negated: bool,
    expects_patterns: bool,
}

impl Scanner<'_> {
    /// Scans to the end of the text or, in a substitution, up to its `)`.
    pub fn commands(&mut self, in_substitution: bool, commands: &mut Vec<Command>) -> Scanned<()> {
        let mut outline = Outline::default();
        loop {
            self.skip_blanks();
            let at_line_end = self.peek() == Some('\n');
            self.skip_lines()?;
            let is_outermost = outline.open.is_empty();
            let ends = self.peek().is_none_or(|c| c == ')' && in_substitution && is_outermost);
            // Bash runs each line before it reads the next, so a later fault mustn't hide this one.
            if ends || at_line_end && is_outermost && outline.text.ends_with("; ") {
                commands.extend(tree::parse(std::mem::take(&mut outline))?);
            }
            if ends {
                return Ok(());
            }
            self.token(&mut outline)?;
        }
    }

    fn token(&mut self, outline: &mut Outline) -> Scanned<()> {
        let start = self.at;
        if std::mem::take(&mut outline.expects_patterns) {
            return if self.eat_word("esac") { self.close(outline, "esac") } else { self.patterns(outline) };
        }
        if let Some(end) = self.eat_any(&[";;&", ";;", ";&"]) {
            outline.expects_patterns = true;
            outline.text.extend([end, " "]);
            return Ok(());
        }
        if let Some(sum) = self.arithmetic(start)? {
            return self.whole(outline, start, Form::Arithmetic(sum), Vec::new());
        }
        let first = self.eat_any(&["(", ")"]).unwrap_or_else(|| self.eat_while(|c| !ends_word(c)));
        match first {
            "(" | "{" | "if" | "while" | "until" => self.open(outline, start, Head::Block, first),
            ")" | "}" | "fi" | "done" | "esac" => self.close(outline, first),
            "then" | "elif" | "else" | "do" => {
                outline.text.extend([first, " "]);
                Ok(())
            }
            "for" | "select" => {
                let head = self.loop_header()?;
                self.open(outline, start, head, "for v ;")
            }
            "case" => {
                self.skip_blanks();
                let subject = self.word()?;
                self.skip_lines()?;
                self.expect("in")?;
                outline.expects_patterns = true;
                self.open(outline, start, Head::Case(subject), "case w in")
            }
            "function" => {
                self.skip_blanks();
                let name = self.eat_while(|c| !ends_word(c));
                self.eat_function_brackets();
                outline.define(name);
                Ok(())
            }
            "[[" => {
                let test = self.test()?;
                self.whole(outline, start, Form::Test(test), Vec::new())
            }
            "!" => {
                outline.negated = !outline.negated;
                Ok(())
            }
            "time" | "coproc" if !self.starts_time_option() => Ok(()),
            _ if !first.is_empty()
                && !first.contains(['=', '$', '\\', '"', '\'', '`', '#'])
                && self.eat_function_brackets() =>
            {
                outline.define(first);
                Ok(())
            }
            _ => {
                self.at = start;
                self.simple(outline)
            }
        }
    }

    /// Options other than `-p` belong to the program `time`, which another shell would run.
    fn starts_time_option(&mut self) -> bool {
        self.skip_blanks();
        !self.eat_word("-p") && self.peek() == Some('-')
    }

    fn eat_function_brackets(&mut self) -> bool {
        let start = self.at;
        let found = ["(", ")"].iter().all(|bracket| {
            self.skip_blanks();
            self.eat(bracket)
        });
        if !found {
            self.at = start;
        }
        found
    }

    fn open(&mut self, outline: &mut Outline, start: usize, head: Head, text: &str) -> Scanned<()> {
        outline.open.push((start, std::mem::take(&mut outline.negated)));
        outline.heads.push_back(head);
        outline.text.extend([text, " "]);
        self.descend()
    }

    fn close(&mut self, outline: &mut Outline, closer: &str) -> Scanned<()> {
        let (start, negated) =
            outline.open.pop().ok_or_else(|| format!("has a `{closer}` that closes nothing"))?;
        self.ascend();
        outline.text += closer;
        outline.negated = negated;
        self.tail(outline, start, Vec::new())
    }

    fn whole(
        &mut self,
        outline: &mut Outline,
        start: usize,
        form: Form,
        redirects: Vec<Redirect>,
    ) -> Scanned<()> {
        outline.heads.push_back(Head::Whole(form));
        outline.text += "c";
        self.tail(outline, start, redirects)
    }

    fn tail(&mut self, outline: &mut Outline, start: usize, mut redirects: Vec<Redirect>) -> Scanned<()> {
        let span = self.span(start..self.at);
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            self.skip_blanks();
        }
        let ends_arm = self.rest().starts_with(";;") || self.rest().starts_with(";&");
        let joint = match if ends_arm { None } else { self.eat_any(&["&&", "||", "|&", "|", "&", ";"]) } {
            Some("&&") => Joint::And,
            Some("||") => Joint::Or,
            Some("|" | "|&") => Joint::Pipe,
            Some("&") => Joint::Background,
            _ => Joint::Then,
        };
        // The grammar's pipelines are ambiguous, so every joint that needs a next command is shown alike.
        outline.text += if matches!(joint, Joint::Then | Joint::Background) { " ; " } else { " && " };
        outline.tails.push_back(Tail {
            redirects,
            negated: std::mem::take(&mut outline.negated),
            joint,
            span,
        });
        Ok(())
    }

    fn simple(&mut self, outline: &mut Outline) -> Scanned<()> {
        let (start, mut end) = (self.at, self.at);
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        loop {
            let declares = matches!(
                simple.words.first().map(Vec::as_slice),
                Some([Part::Bare(program)]) if DECLARATIONS.contains(&program.as_str())
            );
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.starts_word() {
                break;
            } else if (declares || simple.words.is_empty())
                && let Some(assignment) = self.assignment()?
            {
                if declares { &mut simple.declared } else { &mut simple.assignments }.push(assignment);
            } else {
                simple.words.push(self.word()?);
            }
            end = self.at;
            self.skip_blanks();
        }
        if end == start || self.peek() == Some('(') {
            return Err(self.unexpected());
        }
        self.at = end;
        self.whole(outline, start, Form::Simple(simple), redirects)
    }

    fn patterns(&mut self, outline: &mut Outline) -> Scanned<()> {
        let mut patterns = Vec::new();
        self.eat("(");
        while patterns.is_empty() || self.eat("|") {
            self.skip_blanks();
            patterns.push(self.word()?);
            self.skip_blanks();
        }
        outline.heads.push_back(Head::Patterns(patterns));
        outline.text += "p) ";
        self.expect(")")
    }
}

impl Outline {
    fn define(&mut self, function: &str) {
        self.heads.push_back(Head::Function(function.into()));
        self.text += "f() ";
    }
}
