mod levels;
mod properties;
mod rules;

use sayso_policy::*;

fn step(kinds: &[Kind], marks: &[Mark]) -> Step {
    Step { kinds: kinds.iter().copied().collect(), marks: marks.iter().copied().collect(), ..Step::default() }
}

fn command(line: &str, kinds: &[Kind], marks: &[Mark]) -> Step {
    let mut step = Step { shell: true, words: words(line), ..step(kinds, marks) };
    step.kinds.insert(Kind::ThisPc);
    step
}

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(String::from).collect()
}

fn verdict(step: &Step, context: &Context) -> Verdict {
    decide(&Action { tool: "Bash", app: None, steps: std::slice::from_ref(step) }, context).verdict
}
