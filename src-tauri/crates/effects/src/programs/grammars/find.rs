//! `find` and `fd`, which can delete what they find or run a command on it.

use crate::deed::{Deed, Place, Which};
use crate::programs::catalog::plain_name;
use crate::programs::line::Rest;
use crate::programs::pattern::fits;
use crate::programs::perform::remove;
use crate::word::Word;

use super::repeat::substitute;

const TESTS_WITH_VALUE: &str = "-*name|-*path|-*regex|-regextype|-type|-xtype|-*newer*|-size|-perm|-user|-group|\
    -uid|-gid|-*time|-*min|-maxdepth|-mindepth|-links|-inum|-samefile|-fstype|-used|-context|-files0-from";
/// More start folders than this are named together, so that the work stays linear.
const MOST_STARTS: usize = 64;

pub fn find(rest: &Rest) -> Vec<Deed> {
    let mut arguments = rest.line.arguments;
    while let [option, others @ ..] = arguments
        && matches!(
            option.text.as_str(),
            "-H" | "-L" | "-P" | "-E" | "-X" | "-d" | "-s" | "-x" | "-O3" | "--"
        )
    {
        arguments = others;
    }
    let is_start = |word: &&Word| !word.text.starts_with(['-', '(', '!']);
    let mut starts: Vec<Word> = arguments.iter().take_while(is_start).cloned().collect();
    let mut words = arguments[starts.len()..].iter();
    if starts.is_empty() {
        starts.push(Word::literal("."));
    }
    let mut deeds: Vec<Deed> = starts.iter().cloned().map(Deed::List).collect();
    // After a folder, a bare variable may as well be `-delete`.
    let is_bare = |word: &Word| word.unknown && word.text.starts_with(['$', '`']) && !word.text.contains('/');
    if starts.iter().skip(1).any(is_bare) {
        deeds.push(Deed::Execute { what: "runs find with arguments that aren't known yet".into() });
    }
    if starts.len() > MOST_STARTS {
        starts = vec![Word::unknown(format!("{} folders", starts.len()))];
    }

    let mut expression = Vec::new();
    let mut commands = Vec::new();
    let mut deletes = false;
    while let Some(word) = words.next() {
        match word.text.trim() {
            "-delete" => deletes = true,
            "-exec" | "-execdir" | "-ok" | "-okdir" => commands.push(until_end(&mut words)),
            "-fprint" | "-fprint0" | "-fls" => deeds.extend(words.next().cloned().map(Deed::Write)),
            "-fprintf" => {
                deeds.extend(words.next().cloned().map(Deed::Write));
                words.next();
            }
            "-printf" => drop(words.next()),
            "-print" | "-print0" | "-ls" => {}
            test => {
                expression.push(word.clone());
                if fits(TESTS_WITH_VALUE, test) {
                    expression.extend(words.next().cloned());
                }
            }
        }
    }

    let found = found_word(&starts, &expression);
    for command in commands {
        // The preview can list what a plain `rm {}` removes, as it does for `-delete`.
        match removes_only_found(&command) {
            true => deletes = true,
            false => deeds.extend(run_on(&command, &found)),
        }
    }
    if deletes {
        let which = Which::Found { expression };
        deeds.extend(starts.iter().map(|start| remove(start, which.clone())));
    }
    deeds
}

pub fn fd(rest: &Rest) -> Vec<Deed> {
    let line = rest.line;
    let Some(exec) = line.find("-x|--exec|-X|--exec-batch").next() else { return Vec::new() };
    let mut command = until_end(&mut line.arguments[exec.position + 1..].iter());
    command.splice(..0, exec.value.clone());
    if !command.iter().any(|word| word.text.contains('{')) {
        command.push(Word::literal("{}"));
    }
    for word in &mut command {
        word.unknown |= word.text.contains('{');
    }
    run_on(&command, "{}").into_iter().collect()
}

fn until_end<'a>(words: &mut impl Iterator<Item = &'a Word>) -> Vec<Word> {
    let mut command: Vec<Word> = Vec::new();
    for word in words {
        if word.text == ";" || word.text == "+" && command.last().is_some_and(|last| last.text.contains("{}"))
        {
            break;
        }
        command.push(word.clone());
    }
    command
}

fn removes_only_found(command: &[Word]) -> bool {
    let Some((program, arguments)) = command.split_first() else { return false };
    plain_name(&program.text) == "rm"
        && arguments.iter().any(|word| word.text == "{}")
        && arguments.iter().all(|word| fits("{}|-f|-v|-i|-r|-rf|-fr|--recursive|--force|--", &word.text))
}

/// Stands for each file found. It keeps the folder and name, which may show that the files are secrets.
fn found_word(starts: &[Word], expression: &[Word]) -> String {
    let negated = expression.iter().any(|word| fits("!|-not|-prune", &word.text));
    let name = expression.windows(2).find(|pair| !negated && fits("-name|-iname", &pair[0].text));
    let start = starts.first().map_or(".", |start| start.text.trim_end_matches('/'));
    let found = format!("{start}/{}", name.map_or("*", |pair| &pair[1].text));
    let is_plain = |c: char| c.is_alphanumeric() || "/.*_-".contains(c);
    if starts.len() == 1 && found.len() < 256 && found.chars().all(is_plain) { found } else { "{}".into() }
}

fn run_on(command: &[Word], found: &str) -> Option<Deed> {
    (!command.is_empty()).then(|| Deed::Run { words: substitute(command, "{}", found), place: Place::Here })
}
