//! `tar`, whose first argument may be a cluster of options with no dash.

use crate::deed::{Deed, Place, Which};
use crate::programs::folder::within;
use crate::programs::line::{Rest, after};
use crate::programs::perform::{is_stream, remove, send, shell};
use crate::word::Word;

use super::transfer::is_remote;

const PROGRAM_OPTIONS: &str =
    "-I|--use-compress-program|--to-command|-F|--info-script|--new-volume-script|--rsh-command";

pub fn tar(rest: &Rest) -> Vec<Deed> {
    let line = rest.line;
    if line.positions.first() == Some(&0) {
        return vec![Deed::Run { words: with_dashes(line.arguments), place: Place::Here }];
    }
    let archive = line.values("-f|--file").next_back().filter(|file| !is_stream(file));
    let folder = line.values("-C|--directory").next_back().cloned().unwrap_or_else(|| Word::literal("."));
    let members = || rest.operands.iter().map(|member| within(&folder, member));
    let checkpoints = line.values("--checkpoint-action").filter_map(|action| after(action, "exec="));
    let programs = line.values(PROGRAM_OPTIONS).cloned().chain(checkpoints);
    let mut deeds: Vec<Deed> = programs.map(|program| shell(program, Place::Here)).collect();
    deeds.extend(line.values("--index-file|-g|--listed-incremental").cloned().map(Deed::Write));

    if line.has("-c|--create|-r|--append|-u|--update|-A|--catenate|--concatenate") {
        deeds.extend(members().chain(line.values("-T|--files-from").cloned()).map(Deed::Read));
        deeds.extend(archive.map(|archive| match is_remote(archive) && !line.has("--force-local") {
            true => send(format!("writes an archive to {}", archive.text), Some(archive.clone())),
            false => Deed::Write(archive.clone()),
        }));
        if line.has("--remove-files") {
            let listed = rest.operands.is_empty().then(|| Word::unknown("the archived files"));
            deeds.extend(members().chain(listed).map(|member| remove(&member, Which::Tree)));
        }
        return deeds;
    }
    deeds.extend(archive.cloned().map(Deed::Read));
    let name = archive.map_or("an archive", |archive| &archive.text);
    if line.has("--delete") {
        deeds.push(Deed::Destroy { what: format!("deletes files from {name}") });
    } else if line.has("-x|--extract|--get") && !line.has("-O|--to-stdout") {
        deeds.push(Deed::ChangeFiles { what: format!("unpacks {name} into {}", folder.text) });
        deeds.extend(members().chain([folder.clone()]).map(Deed::Write));
        if line.has("--recursive-unlink") {
            deeds
                .push(remove(&folder, Which::Some { described: format!("folders that are also in {name}") }));
        }
    }
    deeds
}

/// `tar czf out.tgz src` as `tar -c -z -f out.tgz src`.
fn with_dashes(arguments: &[Word]) -> Vec<Word> {
    let mut words = vec![Word::literal("tar")];
    let mut others = arguments.iter().skip(1).cloned();
    for letter in arguments.iter().take(1).flat_map(|cluster| cluster.text.chars()) {
        words.push(Word::literal(format!("-{letter}")));
        if "bCfFgHIKLNTVX".contains(letter) {
            words.extend(others.next());
        }
    }
    // An empty cluster leaves no option, and the line must not be read as old-style again.
    words.insert(1, Word::literal("-v"));
    words.extend(others);
    words
}
