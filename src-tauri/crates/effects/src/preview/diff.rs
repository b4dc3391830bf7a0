//! Turns two texts into a diff with the changed words stressed.

use std::time::Instant;

use similar::{ChangeTag, TextDiff};

use super::{DiffLine, LineChange, Piece, make_visible};

const CONTEXT: usize = 3;

/// Which part of a file two texts are.
#[derive(Clone, Copy)]
pub enum Extent {
    /// All of it, so unchanged stretches are left out.
    Whole,
    /// A part, which starts at these old and new lines if they are known.
    Part(Option<(u32, u32)>),
}

pub fn hunks(old: &str, new: &str, extent: Extent, deadline: Instant) -> Vec<Vec<DiffLine>> {
    let (old, new) = (lines(old), lines(new));
    let (old, new): (Vec<_>, Vec<_>) =
        (old.iter().map(String::as_str).collect(), new.iter().map(String::as_str).collect());
    let diff = TextDiff::configure().deadline(deadline).diff_slices(&old, &new);
    let (groups, start) = match extent {
        Extent::Whole => (diff.grouped_ops(CONTEXT), Some((1, 1))),
        Extent::Part(start) => (vec![diff.ops().to_vec()], start),
    };
    let number =
        |index: Option<usize>, first: Option<u32>| first?.max(1).checked_add(index?.try_into().ok()?);
    let hunk = |group: &Vec<similar::DiffOp>| {
        let changes = group.iter().flat_map(|op| diff.iter_inline_changes_deadline(op, Some(deadline)));
        let line = |change: similar::InlineChange<str>| DiffLine {
            change: match change.tag() {
                ChangeTag::Equal => LineChange::Same,
                ChangeTag::Insert => LineChange::Added,
                ChangeTag::Delete => LineChange::Removed,
            },
            old_number: number(change.old_index(), start.map(|start| start.0)),
            new_number: number(change.new_index(), start.map(|start| start.1)),
            pieces: pieces(change.values()),
        };
        changes.map(line).collect::<Vec<_>>()
    };
    groups.iter().map(hunk).filter(|lines| !lines.is_empty()).collect()
}

/// Hidden characters are spelt out first, so that a change to one shows as a change.
fn lines(text: &str) -> Vec<String> {
    text.trim_start_matches('\u{feff}').lines().map(|line| make_visible(line) + "\n").collect()
}

/// Stress only helps where part of the line stayed the same.
fn pieces(values: &[(bool, &str)]) -> Vec<Piece> {
    let in_part = values.iter().any(|(stressed, text)| !stressed && !text.trim().is_empty());
    let piece = |&(stressed, text): &(bool, &str)| Piece {
        text: text.trim_end_matches('\n').into(),
        stressed: stressed && in_part,
    };
    values.iter().map(piece).filter(|piece| !piece.text.is_empty()).collect()
}
