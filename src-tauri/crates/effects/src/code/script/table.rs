//! What a language's calls do, from the data in `calls/`. `calls/README.md` describes the format.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use crate::deed::Language;

pub const SOURCES: [(Language, &str); 7] = [
    (Language::Python, include_str!("calls/python.txt")),
    (Language::JavaScript, include_str!("calls/javascript.txt")),
    (Language::Mongo, concat!(include_str!("calls/javascript.txt"), include_str!("calls/mongo.txt"))),
    (Language::Ruby, include_str!("calls/ruby.txt")),
    (Language::Perl, include_str!("calls/perl.txt")),
    (Language::Php, include_str!("calls/php.txt")),
    (Language::PowerShell, include_str!("calls/powershell.txt")),
];

/// The effects of a rule, as written after its `=>`.
pub type Rule = &'static str;

#[derive(Default)]
pub struct Table {
    rules: HashMap<Cow<'static, str>, Rule>,
    /// The first part of every dotted name: the modules whose loading is known to be harmless.
    roots: HashSet<&'static str>,
    /// Rules for a method of any receiver.
    methods: HashMap<Cow<'static, str>, Rule>,
}

impl Table {
    pub fn of(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Table>; SOURCES.len()] = [const { OnceLock::new() }; SOURCES.len()];
        let position = SOURCES.iter().position(|(known, _)| *known == language).unwrap_or(0);
        TABLES[position].get_or_init(|| Self::parse(SOURCES[position].1, language == Language::PowerShell))
    }

    fn parse(source: &'static str, ignore_case: bool) -> Self {
        let mut table = Self::default();
        let key = |name: &'static str| if ignore_case { name.to_lowercase().into() } else { Cow::from(name) };
        let rules = source.lines().filter(|line| !line.starts_with([' ', '#']));
        for (names, rule) in rules.filter_map(|line| line.split_once(" => ")) {
            let mut owner = "";
            for name in names.split(' ') {
                match name.strip_suffix(':') {
                    Some(prefix) => {
                        owner = prefix;
                        table.roots.insert(root(prefix));
                    }
                    None if owner == "*" => _ = table.methods.insert(key(name), rule),
                    None if owner.is_empty() => {
                        table.roots.extend(name.contains('.').then(|| root(name)));
                        table.rules.insert(key(name), rule);
                    }
                    None => _ = table.rules.insert([&key(owner), ".", &key(name)].concat().into(), rule),
                }
            }
        }
        table
    }

    pub fn exact(&self, name: &str) -> Option<Rule> {
        self.rules.get(name).copied()
    }

    pub fn knows(&self, name: &str) -> bool {
        self.roots.contains(root(name))
    }

    /// The rule for `name`, or else for the nearest module around it.
    pub fn function(&self, name: &str, arity: usize) -> Option<Rule> {
        self.exact(&format!("{name}/{arity}")).or_else(|| self.exact(name)).or_else(|| {
            name.rmatch_indices(['.', '-']).find_map(|(end, _)| self.exact(&[&name[..=end], "*"].concat()))
        })
    }

    pub fn method(&self, name: &str, arity: usize) -> Option<Rule> {
        self.methods.get(&*format!("{name}/{arity}")).or_else(|| self.methods.get(name)).copied()
    }
}

fn root(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// One effect of a rule: `copy 0|src 1|dst`, `http url=0 method='POST'`.
pub struct Effect {
    pub verb: &'static str,
    operands: Vec<&'static str>,
}

impl Effect {
    pub fn all(rule: Rule) -> impl Iterator<Item = Self> {
        rule.split("; ").map(|effect| {
            let mut quoted = false;
            let mut words = effect.split(|c| {
                quoted ^= c == '\'';
                c == ' ' && !quoted
            });
            Self { verb: words.next().unwrap_or_default(), operands: words.collect() }
        })
    }

    /// Empty when there is none.
    pub fn operand(&self, position: usize) -> &'static str {
        self.plain().nth(position).unwrap_or_default()
    }

    pub fn plain(&self) -> impl Iterator<Item = &'static str> {
        self.operands.iter().copied().filter(|operand| !operand.contains('='))
    }

    /// Empty when there is none.
    pub fn option(&self, name: &str) -> &'static str {
        self.operands
            .iter()
            .find_map(|operand| operand.strip_prefix(name)?.strip_prefix('='))
            .unwrap_or_default()
    }
}
