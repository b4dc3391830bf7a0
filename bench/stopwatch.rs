//! Times whole processes in turn, so that all of them meet the same load.
//!
//! Reads a `Race` as JSON and prints each command's median in milliseconds. Unlike a general tool, it gives every
//! run an input of its own, as an agent does, and checks every answer.

use std::{
    fs::{self, File},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
struct Race {
    warm_ups: usize,
    runs: usize,
    /// Standard input for every command, with `{run}` replaced by the run's number.
    input: String,
    commands: Vec<Runner>,
}

#[derive(Deserialize)]
struct Runner {
    words: Vec<String>,
    /// Must occur in what it prints.
    prints: String,
}

fn main() -> Result<()> {
    let race: Race = serde_json::from_reader(std::io::stdin().lock())?;
    let input = tempfile::NamedTempFile::new()?;
    let mut times = vec![Vec::new(); race.commands.len()];
    for run in 0..race.warm_ups + race.runs {
        fs::write(&input, race.input.replace("{run}", &run.to_string()))?;
        for (runner, times) in race.commands.iter().zip(&mut times) {
            let time = time(runner, File::open(&input)?)?;
            times.extend((run >= race.warm_ups).then_some(time));
        }
    }
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(race.runs / 2, f64::total_cmp).1;
    println!("{}", serde_json::json!(times.into_iter().map(median).collect::<Vec<_>>()));
    Ok(())
}

fn time(runner: &Runner, input: File) -> Result<f64> {
    let (program, arguments) = runner.words.split_first().context("a command has no words")?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(input);
    let start = Instant::now();
    let output = command.output()?;
    let elapsed = start.elapsed();
    let printed = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.success() && printed.contains(&runner.prints),
        "{:?} gave {output:?}",
        runner.words
    );
    Ok(elapsed.as_secs_f64() * 1000.0)
}
