//! Copies where either end may be remote: `scp`, `rsync`, `rclone`, `aws s3`, `kubectl cp`.

use crate::deed::{Deed, Which};
use crate::programs::line::Rest;
use crate::programs::perform::{destroy_remote, is_stream, remove};
use crate::programs::pick::listed;
use crate::word::Word;

/// `host:path`, `user@host:path` or a URL, but not `./a:b` or `C:\a`.
pub fn is_remote(path: &Word) -> bool {
    let Some((host, after)) = path.text.split_once(':') else { return false };
    let is_drive = host.len() == 1 && after.starts_with('\\');
    !host.contains('/') && !is_drive && host != "file"
}

pub fn copy(rest: &Rest) -> Vec<Deed> {
    let Some((to, sources)) = rest.operands.split_last() else { return Vec::new() };
    if sources.is_empty() {
        return vec![Deed::List(to.clone())];
    }
    // A bare variable at the end may well be a host.
    let unseen = to.unknown && to.text.starts_with('$') && !to.text.contains('/');
    if is_remote(to) || unseen {
        let files = sources.iter().filter(|from| !is_remote(from) && !is_stream(from)).cloned().collect();
        let what = format!("copies {} to {}", listed(sources), to.text);
        return vec![Deed::Send { what, to: Some(to.clone()), data: Vec::new(), files }];
    }
    let mut deeds = Vec::new();
    for from in sources {
        if !is_remote(from) {
            deeds.push(Deed::Copy { from: from.clone(), to: to.clone() });
        } else if !is_stream(to) {
            deeds.extend([
                Deed::Write(to.clone()),
                Deed::Execute { what: format!("downloads {}", from.text) },
            ]);
        }
    }
    deeds
}

/// Also removes what only the destination has.
pub fn mirror(rest: &Rest) -> Vec<Deed> {
    let Some((to, sources)) = rest.operands.split_last() else { return Vec::new() };
    let missing = format!("files that aren't in {}", listed(sources));
    if is_remote(to) {
        destroy_remote(format!("deletes {missing} from {}", to.text), Some(to.clone())).into()
    } else if sources.iter().any(is_remote) {
        vec![remove(to, Which::Some { described: missing })]
    } else {
        vec![remove(to, Which::NotIn { sources: sources.to_vec() })]
    }
}

/// Also removes the sources.
pub fn take_away(rest: &Rest) -> Vec<Deed> {
    let sources = rest.operands.split_last().map_or(&[][..], |(_, sources)| sources);
    (sources.iter())
        .flat_map(|from| match is_remote(from) {
            true => destroy_remote(format!("deletes {} once copied", from.text), Some(from.clone())).into(),
            false => vec![remove(from, Which::Tree)],
        })
        .collect()
}
