//! Runs the examples that stand beside each rule.

use super::{outcome, words};
use crate::programs::table::Table;
use crate::programs::{applying, catalog, levels};

fn uses_rule(command: &str, table: &Table, rule: usize) -> bool {
    let (words, piped) = words(command);
    let Some(first) = catalog::program(&words[0].text) else { return false };
    levels(first, &words[0], &words[1..], piped).iter().any(|(used, line)| {
        used.name == table.name
            && applying(used, line).iter().any(|(applied, _)| std::ptr::eq(*applied, &used.rules[rule]))
    })
}

#[test]
fn every_example_uses_its_rule_and_has_its_outcome() {
    let mut faults = Vec::new();
    for source in catalog::sources() {
        let table = match Table::parse(source) {
            Ok(table) => table,
            Err(error) => {
                faults.push(format!("{}: {error}", source.lines().next().unwrap()));
                continue;
            }
        };
        for (number, rule) in table.rules.iter().enumerate() {
            for example in &rule.examples {
                let (command, expected) = example.rsplit_once(" => ").unwrap_or((example, "an outcome"));
                if !uses_rule(command, &table, number) {
                    faults.push(format!("{example}: doesn't use its rule"));
                } else if outcome(command) != expected {
                    faults.push(format!("{example}: got {}", outcome(command)));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
