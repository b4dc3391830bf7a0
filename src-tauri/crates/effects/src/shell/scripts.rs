//! Looks inside the scripts and tasks that a line names.

use std::path::{Path, PathBuf};

use super::follow::{Body, Inner, ScriptFile};
use super::reader::{InScript, Outcome, Reader};
use super::scope::ARGUMENTS;
use super::stream::Stream;
use crate::deed::{Deed, Language, Place, Runner, Source, Written};
use crate::judge::{self, tidy};
use crate::reading::Script;
use crate::tasks;
use crate::text_file::{self, Unread};
use crate::word::Word;

/// A program in one of these is what its name says.
const SYSTEM_FOLDERS: &[&str] =
    &["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin"];

/// Installed or generated tools. They are judged by name, like the compiled programs beside them.
#[rustfmt::skip]
const INSTALLED: &[&str] = &[
    "node_modules", "site-packages", ".venv", "venv", ".nvm", ".cargo", ".rvm", ".rbenv", ".pyenv", ".asdf",
    ".sdkman", "google-cloud-sdk", "miniconda3", "anaconda3", "gradlew", "mvnw", "configure",
];

#[rustfmt::skip]
const EXTENSIONS: &[(&str, Language)] = &[
    ("py", Language::Python), ("js", Language::JavaScript), ("mjs", Language::JavaScript),
    ("cjs", Language::JavaScript), ("ts", Language::JavaScript), ("rb", Language::Ruby), ("pl", Language::Perl),
    ("php", Language::Php), ("ps1", Language::PowerShell), ("bat", Language::Cmd), ("cmd", Language::Cmd),
];

impl Reader<'_> {
    /// Runs a program that is named by its path.
    pub fn run_path(&mut self, words: &[Word], input: &Stream) -> Outcome {
        let [program, arguments @ ..] = words else { return Outcome::default() };
        let is_system =
            |path: &Path| path.parent().is_some_and(|it| SYSTEM_FOLDERS.iter().any(|f| it == Path::new(f)));
        let content = self.content(program, input);
        let is_untouched = matches!(content, Stream::File(_)) || !self.is_local();
        if is_untouched && is_system(&tidy(program.text.as_ref())) {
            let name = program.file_name();
            return self.builtin(name, words, input).unwrap_or_else(|| self.run_program(words, input));
        }
        let runs = Deed::Execute { what: format!("runs {}", program.text) };
        let text = match &content {
            // A link to a system program, or a copy of one.
            Stream::File(path) if is_system(path) => {
                let words = [&[Word::literal(path.to_string_lossy())], arguments].concat();
                return self.perform(
                    std::slice::from_ref(program),
                    vec![runs, Deed::Run { words, place: Place::Here }],
                    input,
                );
            }
            Stream::File(path) if is_installed(path) => None,
            Stream::File(path) => {
                text_file::read(path).map_or_else(|why| (why == Unread::TooLarge).then(String::new), Some)
            }
            Stream::Text(text) => Some(text.text.clone()),
            Stream::Unseen if self.path_of(program).is_none() => None,
            _ => Some(String::new()),
        };
        let Some(text) = text.filter(|text| self.budget.text(text.len())) else {
            let mut deeds = self.deeds_of(words, input);
            deeds.extend((!deeds.iter().any(|deed| matches!(deed, Deed::Execute { .. }))).then_some(runs));
            return self.perform(words, deeds, input);
        };
        self.in_frame(|reader| {
            reader.name_steps(words);
            if let Some(shebang) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
                let interpreter = shebang.split_whitespace().enumerate().map(|(position, word)| {
                    Word::literal(if position == 0 { word.rsplit('/').next().unwrap_or(word) } else { word })
                });
                let words: Vec<_> = interpreter.chain(words.iter().cloned()).collect();
                reader.emit(&words, vec![runs]);
                return reader.once(format!("#!{}", program.text), |it| {
                    it.in_subshell(|it| it.run_directly(&words, input))
                });
            }
            let extension = program.text.rsplit('.').next().unwrap_or_default().to_lowercase();
            let language =
                EXTENSIONS.iter().find(|(it, _)| *it == extension).map_or(Language::Bash, |it| it.1);
            let (source, arguments) = (Source::File(program.clone()), arguments.to_vec());
            reader.perform(
                words,
                vec![Deed::RunCode { language, source, arguments, place: Place::Here }],
                input,
            )
        })
    }

    /// `source` and `.`, which read a script into the current shell.
    pub fn source(&mut self, words: &[Word], operands: &[Word], input: &Stream) -> Outcome {
        let [name, arguments @ ..] = operands else { return self.quietly(words, Outcome::default()) };
        let mut own = Vec::new();
        let sources = self.sources(&Source::File(name.clone()), &Place::Here, input, &mut own);
        let fetched: Vec<_> =
            sources.into_iter().map(|(it, name)| self.fetch(it, name.as_ref(), Language::Bash)).collect();
        own.extend(fetched.iter().filter_map(|result| result.as_ref().err().cloned()));
        self.emit(words, own);
        let step = self.judge.reading.steps.len().saturating_sub(1);
        for (text, file) in fetched.into_iter().flatten() {
            let hidden = ["BASH_SOURCE", ARGUMENTS].map(|name| (name, self.scope.slot(name)));
            self.scope.set_plain("BASH_SOURCE", vec![name.clone()]);
            if !arguments.is_empty() {
                self.set_arguments(arguments.to_vec());
            }
            let read = |reader: &mut Self| {
                reader.frame.origin = None;
                reader.nested(|reader| reader.code_and_traps(&text.text, input))
            };
            self.in_frame(|reader| match &file {
                Some(file) => {
                    reader.once(file.path.display().to_string(), |it| it.in_script(file, words, step, read))
                }
                None => read(reader),
            });
            hidden.into_iter().take(1 + arguments.len()).for_each(|(name, slot)| self.scope.put(name, slot));
        }
        Outcome::default()
    }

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

    /// The code in a stream, or the deed that stands for it when it can't be had.
    pub fn fetch(
        &mut self,
        stream: Stream,
        name: Option<&Word>,
        language: Language,
    ) -> Result<(Word, Option<ScriptFile>), Deed> {
        let runs =
            || Deed::Execute { what: format!("runs {}", name.map_or("what it is given", |name| &name.text)) };
        let is_filter = matches!(language, Language::Sed | Language::Awk);
        match stream {
            Stream::Absent => Err(runs()),
            Stream::Foreign => Err(Deed::Opaque {
                what: "runs downloaded or decoded code that can't be seen beforehand".into(),
            }),
            Stream::Text(text) if !text.is_all_unknown() => {
                let path = name.and_then(|name| self.path_of(name));
                Ok((text, path.map(|path| ScriptFile { path, is_on_disk: false })))
            }
            Stream::File(path) if is_installed(&path) || judge::is_secret(&path, self.surroundings) => {
                Err(runs())
            }
            Stream::File(path) => match text_file::read(&path) {
                Ok(content) => {
                    self.show_script(&path, &content);
                    Ok((Word::literal(content), Some(ScriptFile { path, is_on_disk: true })))
                }
                Err(Unread::TooLarge) => Err(Deed::Opaque {
                    what: format!("runs {}, which is larger than Sayso reads", path.display()),
                }),
                Err(_) => Err(runs()),
            },
            _ if is_filter => Err(runs()),
            _ => Err(self.unclear_deed("runs code that is only known when it runs")),
        }
    }

    pub fn find_task(
        &mut self,
        runner: Runner,
        name: Option<&Word>,
        arguments: &[Word],
        folder: Option<&Word>,
        file: Option<&Word>,
        own: &mut Vec<Deed>,
    ) -> Vec<Inner> {
        if !own.iter().any(|deed| matches!(deed, Deed::Execute { .. })) {
            let what =
                name.map_or("runs the default task".into(), |name| format!("runs the task {}", name.text));
            own.push(Deed::Execute { what });
        }
        let Some(folder) = self.path_of(folder.unwrap_or(&Word::literal("."))) else { return Vec::new() };
        let file = file.map(|file| tidy(&folder.join(&file.text)));
        let arguments: Vec<_> = arguments.iter().map(|word| word.text.clone()).collect();
        let (name, home) = (name.map(|name| name.text.as_str()), &self.surroundings.home);
        let task = self
            .budget
            .deeds(16)
            .then(|| tasks::find(runner, name, &arguments, &folder, file.as_deref(), home));
        let task = task.flatten();
        let is_rewritten = |path: &PathBuf| {
            Some(path) == file.as_ref()
                || task.as_ref().is_some_and(|task| *path == task.file)
                || path.parent() == Some(&folder) && is_task_file(runner, path)
        };
        if self.made.keys().any(is_rewritten) {
            own.push(self.unclear_deed("runs a task from a file that the same line writes"));
        }
        let Some(task) = task else { return Vec::new() };
        self.show_script(&task.file, &task.scripts.join("\n"));
        let file = Some(ScriptFile { path: task.file.clone(), is_on_disk: true });
        vec![Inner { body: Body::Task(task), place: Place::Here, file }]
    }

    /// Reads the inside of a script that the command `words`, recorded as `step`, runs.
    pub fn in_script(
        &mut self,
        file: &ScriptFile,
        words: &[Word],
        step: usize,
        read: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.name_steps(words);
        self.frame.origin = None;
        if !file.is_on_disk {
            self.frame.script = None;
        } else if self.frame.script.is_none() {
            let started_in = &self.surroundings.folder;
            let elsewhere = self.scope.folder.as_deref().filter(|folder| !folder.starts_with(started_in));
            self.frame.script = Some(InScript { project: elsewhere.unwrap_or(started_in).to_owned(), step });
        }
        read(self)
    }

    pub fn code_and_traps(&mut self, text: &str, input: &Stream) -> Outcome {
        let (earlier, jumped) = (self.traps.len(), self.jumped);
        let outcome = self.code(text, input);
        for trap in self.traps.split_off(earlier) {
            self.read_for_later(&trap);
        }
        self.jumped = jumped;
        outcome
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

    /// Rules see the steps inside a script as the command that names it.
    fn name_steps(&mut self, words: &[Word]) {
        let typed = self.frame.prefix.iter().cloned().chain(words.iter().map(|word| word.text.clone()));
        self.frame.named_by = self.frame.named_by.take().or_else(|| Some(typed.collect()));
    }

    fn show_script(&mut self, path: &Path, content: &str) {
        let script = Script { path: path.to_owned(), content: content.to_owned() };
        if self.budget.text(content.len()) && !self.judge.reading.scripts.contains(&script) {
            self.judge.reading.scripts.push(script);
        }
    }
}

fn is_installed(path: &Path) -> bool {
    path.starts_with("/usr") && !path.starts_with("/usr/src")
        || path.iter().any(|name| INSTALLED.iter().any(|it| name == *it))
}

fn is_task_file(runner: Runner, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(match runner {
        Runner::PackageJson => "package.json",
        Runner::Make => "makefile",
        Runner::Just => "justfile",
        Runner::Mise => "mise.toml",
        Runner::GitAlias => ".gitconfig",
    })
}
