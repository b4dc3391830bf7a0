//! One program's, or one subcommand's, table: how it reads options, and its rules.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::action::Action;
use super::line::Line;
use super::pattern::Pattern;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// `-abc` is three options, and long options are written in full.
    #[default]
    Clusters,
    /// Clusters, and a long option may be cut short.
    Getopt,
    /// `-name` and `--name` are the same single option.
    Go,
    /// `/name` and `/name:value`, in any case. Tables write them as `-name`.
    Windows,
}

/// What follows an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// A value only if it is joined on: `-i.bak`.
    Joined,
    Value,
    TwoValues,
}

#[derive(Debug)]
pub struct Rule {
    pub when: Pattern,
    pub actions: Vec<Action>,
    #[cfg(test)]
    pub examples: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Table {
    /// The first of its names, which its subcommands' tables start with.
    pub name: String,
    pub style: Style,
    /// Options end at this operand, counted from 1.
    pub stop: Option<usize>,
    /// Options end after one of these: `python -m pytest -c x`.
    pub last: String,
    /// Every option that the table mentions.
    pub options: BTreeMap<String, Takes>,
    /// The options that change the working folder, as `-C|--directory`.
    pub folder: String,
    help: String,
    pub rules: Vec<Rule>,
    pub has_subcommands: bool,
    pub has_flag_rules: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    style: Style,
    stop: Option<usize>,
    #[serde(default)]
    last: String,
    #[serde(default)]
    values: String,
    #[serde(default)]
    folder: String,
    help: Option<String>,
    rules: Vec<Vec<String>>,
}

impl Table {
    pub fn parse(source: &str) -> Result<Self, String> {
        let mut tables: BTreeMap<String, Written> = toml::from_str(source).map_err(|e| e.to_string())?;
        let (names, written) = tables.pop_first().ok_or("no table")?;
        let rules: Vec<Rule> = written.rules.iter().map(|rule| parse_rule(rule)).collect::<Result<_, _>>()?;

        let mut options = BTreeMap::new();
        let mut note = |names: &str, takes| {
            options.extend(names.split('|').filter(|n| !n.is_empty()).map(|name| (name.to_owned(), takes)));
        };
        let tested = || rules.iter().flat_map(|rule| rule.when.options());
        tested().for_each(|(names, _)| note(names, Takes::Nothing));
        tested().filter(|(_, valued)| *valued).for_each(|(names, _)| note(names, Takes::Value));
        let picked = rules.iter().flat_map(|rule| &rule.actions).flat_map(Action::options);
        picked.for_each(|names| note(names, Takes::Value));
        note(&written.folder, Takes::Value);
        for option in written.values.split_whitespace() {
            match (option.strip_suffix('?'), option.strip_suffix(":2")) {
                (Some(name), _) => note(name, Takes::Joined),
                (_, Some(name)) => note(name, Takes::TwoValues),
                _ => note(option, Takes::Value),
            }
        }

        let usual_help = if written.style == Style::Go { "-help" } else { "--help" };
        Ok(Self {
            name: names.split(", ").next().unwrap_or_default().to_owned(),
            style: written.style,
            stop: written.stop,
            last: written.last,
            options,
            folder: written.folder,
            help: written.help.unwrap_or_else(|| usual_help.to_owned()),
            has_subcommands: rules.iter().any(|rule| {
                rule.when.names_subcommand() && rule.actions.iter().any(|action| action.verb.stops())
            }),
            has_flag_rules: rules.iter().any(|rule| {
                rule.when.options().next().is_some() || rule.actions.iter().any(Action::depends_on_options)
            }),
            rules,
        })
    }

    pub fn asks_for_help(&self, line: &Line) -> bool {
        let only_version = matches!(line.arguments, [only] if only.text == "--version");
        let Some(help) = line.find(&self.help).next() else { return only_version && !self.help.is_empty() };
        // It may be the value of an option that the table doesn't list.
        let after_option = line.flags.iter().any(|flag| {
            flag.position + 1 == help.position
                && flag.value.is_none()
                && !self.options.contains_key(&flag.name)
        });
        // BSD tools take everything after an operand as a file.
        let after_operand = self.style == Style::Getopt
            && !self.name.contains(' ')
            && line.positions.first().is_some_and(|&first| first < help.position);
        !after_option && !after_operand
    }
}

fn parse_rule(written: &[String]) -> Result<Rule, String> {
    let [when, does, _, ..] = written else { return Err(format!("the rule {written:?} has no example")) };
    Ok(Rule {
        when: Pattern::parse(when)?,
        actions: does.split("; ").map(Action::parse).collect::<Result<_, _>>()?,
        #[cfg(test)]
        examples: written[2..].to_vec(),
    })
}
