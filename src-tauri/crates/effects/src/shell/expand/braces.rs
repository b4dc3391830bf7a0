//! Brace expansion: `a{b,c}` and `{1..3}`.

use std::rc::Rc;

use crate::shell::limits::{MAX_ALTERNATIVES, MAX_NESTING};
use crate::shell::syntax::{Expansion, Parameter, Part, Phrase, is_name_char};

/// A longer run of numbers is one unknown number.
const MAX_SEQUENCE: u64 = 256;
const MAX_GROUPS: usize = 128;
/// Of all the alternatives of one word together.
const MAX_ATOMS: usize = 1 << 20;

#[derive(Clone)]
enum Atom {
    Char(char),
    Other(Rc<Part>),
}

pub fn has_braces(phrase: &Phrase) -> bool {
    let has = |text: &str| phrase.iter().any(|part| matches!(part, Part::Bare(bare) if bare.contains(text)));
    has("{") && (has(",") || has(".."))
}

/// `None` past the limits.
pub fn expand(phrase: &Phrase) -> Option<Vec<Phrase>> {
    let mut atoms = Vec::new();
    for part in phrase {
        match part {
            Part::Bare(text) => atoms.extend(text.chars().map(Atom::Char)),
            other => atoms.push(Atom::Other(Rc::new(other.clone()))),
        }
    }
    Some(alternatives(&atoms, 0)?.iter().map(|atoms| assemble(atoms)).collect())
}

fn alternatives(atoms: &[Atom], depth: usize) -> Option<Vec<Vec<Atom>>> {
    (depth <= MAX_NESTING).then_some(())?;
    let (mut done, mut from) = (vec![Vec::new()], 0);
    for bounds in groups(atoms)? {
        let (&open, &close) = (bounds.first()?, bounds.last()?);
        if open < from {
            continue;
        }
        let mut choices = Vec::new();
        if bounds.len() == 2 {
            let Some(numbers) = sequence(&atoms[open + 1..close]) else { continue };
            choices = numbers;
        } else {
            for pair in bounds.windows(2) {
                choices.extend(alternatives(&atoms[pair[0] + 1..pair[1]], depth + 1)?);
                (choices.len() <= MAX_ALTERNATIVES).then_some(())?;
            }
        }
        let count = done.len() * choices.len();
        (count <= MAX_ALTERNATIVES && count * atoms.len() <= MAX_ATOMS).then_some(())?;
        let between = &atoms[from..open];
        let extended =
            |start: &Vec<Atom>| choices.iter().map(|it| [start, between, it].concat()).collect::<Vec<_>>();
        done = done.iter().flat_map(extended).collect();
        from = close + 1;
    }
    done.iter_mut().for_each(|atoms_so_far| atoms_so_far.extend_from_slice(&atoms[from..]));
    Some(done)
}

/// The positions of each pair of braces and of its own commas, in the order that they open.
fn groups(atoms: &[Atom]) -> Option<Vec<Vec<usize>>> {
    let (mut open, mut closed): (Vec<Vec<usize>>, Vec<_>) = (Vec::new(), Vec::new());
    for (at, atom) in atoms.iter().enumerate() {
        match (atom, open.last_mut()) {
            (Atom::Char('{'), _) => open.push(vec![at]),
            (Atom::Char(c @ (',' | '}')), Some(bounds)) => {
                bounds.push(at);
                closed.extend(open.pop_if(|_| *c == '}'));
            }
            _ => {}
        }
        (open.len() <= MAX_NESTING && closed.len() <= MAX_GROUPS).then_some(())?;
    }
    closed.sort();
    Some(closed)
}

fn sequence(atoms: &[Atom]) -> Option<Vec<Vec<Atom>>> {
    let text = atoms.iter().map(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None });
    let text = text.collect::<Option<String>>()?;
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = step.parse::<i64>().ok()?.unsigned_abs().max(1);
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| c as i64);
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    let count = from.abs_diff(to) / step;
    if count >= MAX_SEQUENCE {
        let what = Rc::new(Expansion::Arithmetic(Vec::new()));
        let number = Part::Expansion { what, written: format!("{{{text}}}").into(), quoted: true };
        return Some(vec![vec![Atom::Other(Rc::new(number))]]);
    }
    let is_padded =
        |text: &str| text.trim_start_matches('-').strip_prefix('0').is_some_and(|it| !it.is_empty());
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()).min(64) } else { 0 };
    let values = (0..=count).map(|turn| {
        let value = i128::from(from) + i128::from(turn * step) * if from <= to { 1 } else { -1 };
        let text =
            if letters.is_some() { char::from(value as u8).into() } else { format!("{value:0width$}") };
        text.chars().map(Atom::Char).collect()
    });
    Some(values.collect())
}

fn assemble(atoms: &[Atom]) -> Phrase {
    let mut phrase = Phrase::new();
    for atom in atoms {
        match (atom, phrase.last_mut()) {
            (Atom::Other(part), _) => phrase.push(Part::clone(part)),
            (Atom::Char(c), Some(Part::Bare(text))) => text.push(*c),
            // Braces expand before variables do, so `$a{b,c}` names `$ab` and `$ac`.
            (Atom::Char(c), Some(Part::Expansion { what, written, quoted: false }))
                if is_name_char(*c)
                    && written.len() < 256
                    && crate::shell::syntax::is_name(&written[1..]) =>
            {
                let name = format!("{}{c}", &written[1..]);
                *written = format!("${name}").into();
                *what = Rc::new(Expansion::Parameter(Parameter { name, ..Parameter::default() }));
            }
            (Atom::Char(c), _) => phrase.push(Part::Bare(c.to_string())),
        }
    }
    phrase
}
