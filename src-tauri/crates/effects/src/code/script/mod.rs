//! Reads general-purpose languages: `syntax` lowers each to one tree, `walk` follows it, and `calls/` says what
//! each library call does.

mod bind;
mod call;
mod effects;
mod functions;
mod invoke;
mod scopes;
mod syntax;
mod table;
mod tree;
mod value;
mod walk;

use std::path::Path;

#[cfg(test)]
pub use table::SOURCES;

use crate::deed::{Deed, Language};
use crate::word::Word;

/// A function is followed anew for each call, so the work is capped in proportion to the script's length.
const STEPS_PER_BYTE: usize = 8;
const SPARE_STEPS: usize = 50_000;

pub fn deeds(language: Language, source: &str, arguments: &[Word], file: Option<&Path>) -> Vec<Deed> {
    let tree = syntax::parse(language, source);
    let mut walker =
        walk::Walker::new(language, arguments, file, SPARE_STEPS + source.len() * STEPS_PER_BYTE);
    walker.eval(&tree);
    walker.finish()
}
