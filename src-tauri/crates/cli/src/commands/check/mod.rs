mod lines;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use sayso_effects::{Call, Shell, preview, wording};
use sayso_gate::{Checked, Checker, Home};
use sayso_policy::{Kind, Level, Verdict};
use serde_json::{Value, json};

use crate::show::{self, CAUTION, DANGER, GOOD, card, line, say, styled};
use crate::{arguments, submit};

#[derive(Args)]
#[command(after_help = "Example:\n  sayso check --level approve-for-me -- 'npm test && git push'")]
pub struct Options {
    /// Judge at this level [default: the bot's, or ask-to-change]
    #[arg(long, value_parser = arguments::level(), ignore_case = true)]
    level: Option<Level>,
    /// Use this bot's level, rows and rules
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// The line's language: bash, powershell or cmd
    #[arg(long, value_parser = shell, default_value = "bash")]
    shell: Shell,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    /// Judge each `{"command", "shell"?}` line of this file, or of standard input for `-`
    #[arg(long, value_name = "FILE", conflicts_with = "line")]
    jsonl: Option<PathBuf>,
    /// The command line, in quotes. Several words are taken as one command and its arguments
    #[arg(required_unless_present = "jsonl", trailing_var_arg = true)]
    line: Vec<String>,
}

fn shell(name: &str) -> Result<Shell, String> {
    serde_json::from_value(name.to_lowercase().into())
        .map_err(|_| format!("`{name}` is not bash, powershell or cmd"))
}

pub fn main(options: Options) -> Result<()> {
    let checker = Checker::open(&Home::locate()?, options.bot.as_deref(), options.level)?;
    let folder = submit::current_folder()?;
    if let Some(file) = &options.jsonl {
        return lines::check(&checker, file, options.shell, &folder);
    }
    let command = match &options.line[..] {
        [line] => line.clone(),
        words => shlex::try_join(words.iter().map(String::as_str))?,
    };
    ensure!(!command.trim().is_empty(), "The command line is empty.");
    explain(&checker, &Call::Shell { command, shell: options.shell }, &folder, options.json)
}

fn verdict(checked: &Checked) -> Value {
    let kinds: BTreeSet<&Kind> = checked.reading.steps.iter().flat_map(|step| &step.kinds).collect();
    json!({ "verdict": checked.decision.verdict, "kinds": kinds, "reason": checked.because })
}

fn explain(checker: &Checker, call: &Call, folder: &Path, as_json: bool) -> Result<()> {
    let checked = checker.check(call, folder);
    let Checked { decision, because, reading } = &checked;
    let surroundings = checker.surroundings(folder);
    let wording = wording(call, reading, &decision.steps, &surroundings);
    let preview = preview(call, reading, &decision.steps, &surroundings);
    let sentence = if preview.sentence.is_empty() { &wording.sentence } else { &preview.sentence };
    if as_json {
        let mut report = verdict(&checked);
        report["marks"] = json!(reading.steps.iter().flat_map(|step| &step.marks).collect::<BTreeSet<_>>());
        report["question"] = json!(wording.question);
        report["sentence"] = json!(sentence);
        report["warnings"] = json!(reading.warnings);
        report["steps"] = serde_json::to_value(&reading.steps)?;
        report["preview"] = serde_json::to_value(&preview)?;
        return show::json(&report);
    }
    let title = match decision.verdict {
        Verdict::Allow => styled(GOOD.bold(), "Allow"),
        Verdict::Ask => format!("{}: {}", styled(CAUTION.bold(), "Ask"), line(&wording.question)),
        Verdict::Block => styled(DANGER.bold(), "Block"),
    };
    say!("{title}\n{}\n", line(because))?;
    for (position, step) in reading.steps.iter().enumerate() {
        let decisive = decision.verdict != Verdict::Allow && decision.steps.contains(&position);
        card::step(&step.does, &step.kinds, &step.marks, decisive)?;
    }
    if decision.verdict == Verdict::Ask {
        say!("\n{}", line(sentence))?;
    }
    reading.warnings.iter().try_for_each(|text| card::warning(text))?;
    Ok(show::preview::show(&preview)?)
}
