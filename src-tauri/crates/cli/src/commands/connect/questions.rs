//! What `connect` asks in a terminal.

use std::io::{self, Write};

use anyhow::{Result, bail};
use sayso_policy::Level;

use crate::arguments;
use crate::show::{FAINT, PLAIN, STRONG, say, styled};

pub fn pick_level(name: &str, present: Level) -> Result<Level> {
    say!("\n{name}: {}", styled(STRONG, "How should actions be approved?"))?;
    for (number, level) in (1..).zip(Level::ALL) {
        let label = styled(if level == present { STRONG } else { PLAIN }, format!("{:16}", level.label()));
        say!("  {number}  {label}  {}", styled(FAINT, arguments::what_it_asks(level)))?;
    }
    loop {
        let typed = prompt(&format!("Level [{}]:", present.label()))?;
        let mut levels = (1..).zip(Level::ALL);
        match levels.find(|(number, level)| typed == number.to_string() || typed == level.id()) {
            Some((_, level)) => return Ok(level),
            None if typed.is_empty() => return Ok(present),
            None => say!("Type a number from 1 to {}.", Level::ALL.len())?,
        }
    }
}

pub fn confirm(question: &str, default: bool) -> Result<bool> {
    let typed = prompt(&format!("{question} {}", if default { "[Y/n]" } else { "[y/N]" }))?;
    Ok(if typed.is_empty() { default } else { typed == "y" || typed == "yes" })
}

fn prompt(question: &str) -> Result<String> {
    write!(io::stdout(), "{question} ")?;
    io::stdout().flush()?;
    match io::stdin().lines().next() {
        Some(typed) => Ok(typed?.trim().to_lowercase()),
        None => bail!("The terminal closed before you answered."),
    }
}
