//! Reads code in languages other than bash.

use crate::deed::{Deed, Language};
use crate::word::Word;

/// What `source` does when run with `arguments`. Commands that it starts come back as `Run` or `RunCode`.
pub fn deeds(_language: Language, _source: &str, _arguments: &[Word]) -> Vec<Deed> {
    vec![Deed::Opaque { what: "runs code that Sayso can't read".into() }]
}
