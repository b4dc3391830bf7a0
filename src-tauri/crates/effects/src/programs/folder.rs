//! Applies an option such as `-C app`, which makes a program start from another folder.

use crate::deed::{Deed, Place, Which};
use crate::word::Word;

pub fn move_into(folder: &Word, deed: &mut Deed) {
    let rebase = |path: &mut Word| *path = within(folder, path);
    match deed {
        Deed::Remove { target, which: Which::NotIn { sources } } => {
            sources.iter_mut().chain([target]).for_each(rebase);
        }
        Deed::Read(path) | Deed::List(path) | Deed::Write(path) | Deed::Remove { target: path, .. } => {
            rebase(path);
        }
        Deed::Copy { from, to } | Deed::Move { from, to } => [from, to].into_iter().for_each(rebase),
        Deed::Link { link, .. } => rebase(link),
        Deed::Send { files, .. } => files.iter_mut().for_each(rebase),
        Deed::Git { folder: inner, .. } | Deed::RunTask { folder: inner, .. } => {
            *inner = Some(inner.as_ref().map_or_else(|| folder.clone(), |inner| within(folder, inner)));
        }
        Deed::Run { place, .. } | Deed::RunCode { place, .. } => match place {
            Place::Here => *place = Place::Folder(folder.clone()),
            Place::Folder(inner) => rebase(inner),
            _ => {}
        },
        _ => {}
    }
}

pub fn within(folder: &Word, path: &Word) -> Word {
    if path.text.starts_with('/') || (path.unknown && path.text.starts_with('$')) {
        return path.clone();
    }
    if path.text == "." {
        return folder.clone();
    }
    let join = |folder: &str| format!("{}/{}", folder.trim_end_matches('/'), path.text);
    Word {
        text: join(&folder.text),
        unknown: folder.unknown || path.unknown,
        glob: folder.glob || path.glob,
        if_empty: folder.if_empty.as_deref().filter(|folder| !folder.is_empty()).map(join),
    }
}
