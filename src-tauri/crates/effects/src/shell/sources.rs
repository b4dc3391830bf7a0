//! Gets the text of code that is about to run: from a word, a pipe, the disk, or a file that the line wrote.

use std::path::Path;

use super::follow::ScriptFile;
use super::reader::Reader;
use super::scripts::is_installed;
use super::stream::Stream;
use crate::deed::{Deed, Language, Place, Source, Written};
use crate::judge;
use crate::reading::Script;
use crate::text_file::{self, Unread};
use crate::word::Word;

pub enum Fetched {
    Code(Word, Option<ScriptFile>),
    /// The code can't be had, and this deed stands for it.
    Instead(Deed),
}

impl Reader<'_> {
    /// Where the code of `source` comes from, each with the name of its file.
    pub fn sources(
        &mut self,
        source: &Source,
        place: &Place,
        input: &Stream,
        own: &mut Vec<Deed>,
    ) -> Vec<(Stream, Option<Word>)> {
        let file = match source {
            Source::Text(text) => return vec![(self.text_stream(text.clone()), None)],
            Source::Stdin => return vec![(input.clone(), None)],
            Source::File(file) if judge::is_stream(file) => return vec![(self.content(file, input), None)],
            Source::File(file) => file,
        };
        own.push(Deed::Execute { what: format!("runs {}", file.text) });
        let located = match place {
            Place::Folder(folder) if !Path::new(&file.text).has_root() => {
                let text = format!("{}/{}", folder.text, file.text);
                Word { text, unknown: folder.unknown || file.unknown, ..file.clone() }
            }
            Place::Container(_) => return vec![(Stream::Absent, Some(file.clone()))],
            _ => file.clone(),
        };
        own.push(Deed::Read(located.clone()));
        if located.glob && self.is_local() {
            let paths = self.judge.real_paths(&located, self.scope.folder.as_deref());
            let names = paths.iter().map(|path| Word::literal(path.to_string_lossy()));
            return names.map(|name| (self.content(&name, input), Some(name))).collect();
        }
        let is_named = !file.file_name().contains(['$', '`', ')', '{']) && !self.carried.foreign;
        let content = match self.content(&located, input) {
            // A script that has a name, somewhere that can't be told, is like one that is missing.
            Stream::Unseen if is_named && self.path_of(&located).is_none() => Stream::Absent,
            content => content,
        };
        vec![(content, Some(file.clone()))]
    }

    /// The code in a stream. `name` is that of its file.
    pub fn fetch(&mut self, stream: Stream, name: Option<&Word>, language: Language) -> Fetched {
        let runs =
            Deed::Execute { what: format!("runs {}", name.map_or("what it is given", |name| &name.text)) };
        Fetched::Instead(match stream {
            Stream::Absent => runs,
            Stream::Foreign => {
                Deed::Opaque { what: "runs downloaded or decoded code that can't be seen beforehand".into() }
            }
            Stream::Text(text) if !text.is_all_unknown() => {
                let path = name.and_then(|name| self.path_of(name));
                return Fetched::Code(text, path.map(|path| ScriptFile { path, is_on_disk: false }));
            }
            Stream::File(path) if is_installed(&path) || judge::is_secret(&path, self.surroundings) => runs,
            Stream::File(path) => match text_file::read(&path) {
                Ok(content) => {
                    self.show_script(&path, &content);
                    return Fetched::Code(
                        Word::literal(content),
                        Some(ScriptFile { path, is_on_disk: true }),
                    );
                }
                Err(Unread::TooLarge) => Deed::Opaque {
                    what: format!("runs {}, which is larger than Sayso reads", path.display()),
                },
                Err(_) => runs,
            },
            _ if matches!(language, Language::Sed | Language::Awk) => runs,
            _ => self.unclear_deed("runs code that is only known when it runs"),
        })
    }

    /// Notes what a program leaves in files, for a later command that runs them.
    pub fn track_files(
        &mut self,
        words: &[Word],
        deeds: &[Deed],
        input: &Stream,
        output: &Stream,
    ) -> Option<Written> {
        let is_tee = words.first().is_some_and(|program| program.file_name() == "tee");
        let fetches = deeds.iter().any(|deed| matches!(deed, Deed::Fetch(_)));
        let mut written = None;
        for deed in deeds {
            match deed {
                Deed::Write(file) if judge::is_stream(file) => {}
                Deed::Write(file) if is_tee => {
                    let append = words.iter().any(|word| word.text == "-a" || word.text == "--append");
                    written = self.remember(file, output, append);
                }
                Deed::Write(file) if *output == Stream::Foreign && (fetches || !self.carried.foreign) => {
                    drop(self.remember(file, output, false))
                }
                Deed::Copy { from, to } | Deed::Move { from, to } => {
                    let content = self.content(from, input);
                    let is_folder = self.path_of(to).is_some_and(|path| path.is_dir());
                    let inside = Word { text: format!("{}/{}", to.text, from.file_name()), ..to.clone() };
                    self.remember(if is_folder { &inside } else { to }, &content, false);
                }
                _ => {}
            }
        }
        written
    }

    pub fn show_script(&mut self, path: &Path, content: &str) {
        let script = Script { path: path.to_owned(), content: content.to_owned() };
        if self.budget.text(content.len()) && !self.judge.reading.scripts.contains(&script) {
            self.judge.reading.scripts.push(script);
        }
    }
}
