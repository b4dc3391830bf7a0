//! What programs do, from the data in `programs/*.toml`.

use crate::deed::Deed;
use crate::word::Word;

/// What the command `words` (program first) does. `piped` says that it is given standard input.
pub fn deeds(words: &[Word], _piped: bool) -> Vec<Deed> {
    let program = words.first().map_or("", |word| word.text.as_str());
    vec![Deed::Execute { what: format!("runs {program}") }]
}

/// Other spellings of the command for Ask and Block rules to match: `git push` for `/bin/git -C app push`.
pub fn other_words(_words: &[Word]) -> Vec<Vec<String>> {
    Vec::new()
}
