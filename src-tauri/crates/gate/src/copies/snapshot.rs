//! What some paths hold at one moment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{CopyError, Limits, TooLarge};

/// A path that isn't in `nodes` didn't exist.
#[derive(Default)]
pub struct Snapshot {
    pub roots: Vec<PathBuf>,
    pub nodes: BTreeMap<PathBuf, Node>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub content: Content,
    pub mode: u32,
    /// Nanoseconds from 1970, which may be negative.
    pub modified: i128,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// `hash` is absent where the file wasn't read. `at` is where the pack holds its bytes.
    File {
        bytes: u64,
        hash: Option<String>,
        at: u64,
    },
    Folder,
    Link(OsString),
    /// A pipe, socket or device, which is never opened, copied or removed.
    Special,
}

impl Node {
    pub fn new(path: &Path, metadata: &Metadata) -> io::Result<Self> {
        let content = match metadata.file_type() {
            kind if kind.is_file() => Content::File { bytes: metadata.len(), hash: None, at: 0 },
            kind if kind.is_dir() => Content::Folder,
            kind if kind.is_symlink() => Content::Link(fs::read_link(path)?.into()),
            _ => Content::Special,
        };
        let modified = match metadata.modified()?.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        Ok(Self { content, mode: mode(metadata), modified })
    }

    /// Reads the file for its hash, if it can be read.
    pub fn hashed(mut self, path: &Path) -> Self {
        if let Content::File { hash, .. } = &mut self.content {
            *hash = File::open(path).and_then(hash_of).ok();
        }
        self
    }

    pub fn time(&self) -> SystemTime {
        let distance = std::time::Duration::from_nanos_u128(self.modified.unsigned_abs());
        if self.modified < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }
    }

    pub fn is_folder(&self) -> bool {
        self.content == Content::Folder
    }

    pub fn bytes(&self) -> u64 {
        if let Content::File { bytes, .. } = self.content { bytes } else { 0 }
    }

    /// The same but for its time.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (
                Content::File { bytes, hash, .. },
                Content::File { bytes: other_bytes, hash: other_hash, .. },
            ) => {
                (bytes, hash, self.mode) == (other_bytes, other_hash, other.mode)
                    && (hash.is_some() || self.modified == other.modified)
            }
            (Content::Folder, Content::Folder) => self.mode == other.mode,
            (one, other) => one == other,
        }
    }
}

pub fn hash_of(reader: impl io::Read) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(reader)?.finalize().to_string())
}

/// The real paths to copy, none inside another. A path whose folder is missing becomes that folder,
/// which the action would create too.
pub fn roots(paths: &[PathBuf]) -> Vec<PathBuf> {
    let real = |path: &PathBuf| {
        path.ancestors().find_map(|path| match path.file_name() {
            Some(name) => Some(path.parent()?.canonicalize().ok().filter(|real| real.is_dir())?.join(name)),
            None => path.canonicalize().ok(),
        })
    };
    let mut roots: Vec<_> = paths.iter().filter_map(real).collect();
    roots.sort();
    roots.dedup_by(|later, earlier| later.starts_with(earlier));
    roots
}

/// Visits all that exists at or below `roots`, without following links.
pub fn walk(
    roots: &[PathBuf],
    limits: Limits,
    mut visit: impl FnMut(PathBuf, Node) -> Result<(), CopyError>,
) -> Result<(), CopyError> {
    let (mut bytes, mut entries) = (0, 0);
    for root in roots {
        for entry in walkdir::WalkDir::new(root).follow_root_links(false) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path());
            let path = path.to_owned();
            let metadata = entry.and_then(|entry| entry.metadata()).map_err(io::Error::from);
            let node = match metadata.and_then(|metadata| Node::new(&path, &metadata)) {
                Ok(node) => node,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(source) => return Err(CopyError::Unreadable { path, source }),
            };
            (bytes, entries) = (bytes + node.bytes(), entries + 1);
            if bytes > limits.action_bytes {
                return Err(TooLarge::Bytes(limits.action_bytes).into());
            } else if entries > limits.action_entries {
                return Err(TooLarge::Entries(limits.action_entries).into());
            }
            visit(path, node)?;
        }
    }
    Ok(())
}

/// Whether the folders above `path`, as far as they exist, are folders and not links.
pub fn has_real_parents(path: &Path) -> bool {
    let nearest = path.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok());
    nearest.is_none_or(|folder| folder.is_dir() && folder.canonicalize().is_ok_and(|real| real == folder))
}

#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o500 } else { 0o700 }
}

#[cfg(not(unix))]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

/// A new file that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}
