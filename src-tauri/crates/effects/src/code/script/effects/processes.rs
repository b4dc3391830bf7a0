//! Effects that run other programs or more code.

use crate::code::script::call::Call;
use crate::code::script::table::Effect;
use crate::code::script::tree::ANY_KEY;
use crate::code::script::value::{Text, Value};
use crate::code::script::walk::Walker;
use crate::code::{cmd, run_code, sql};
use crate::deed::{Deed, Language, Place, Source};
use crate::word::Word;

impl Walker<'_> {
    pub(super) fn start(&mut self, effect: &Effect, call: &Call) -> Option<Value> {
        let first = call.get(effect.operand(0));
        let each = first.as_ref().map(Value::alternatives).unwrap_or_default();
        match effect.verb {
            "run" => each.iter().for_each(|command| self.run(command, effect, call)),
            "eval" => each.iter().for_each(|code| self.evaluate(code, effect.option("in"))),
            "program" => self.program(effect, call),
            "include" => each.iter().for_each(|path| self.include(&path.text())),
            "sql" if call.get("self").is_some_and(|database| database.known() == Some(":memory:")) => {
                self.execute("uses a database in memory")
            }
            "sql" => each.iter().for_each(|query| self.query(query)),
            "stop" => self
                .deeds
                .extend(first.unwrap_or_default().texts().iter().map(|name| Deed::Stop(name.word()))),
            "import" => {
                return Some(Value::either(each.iter().map(|name| self.load(name)).collect::<Vec<_>>()));
            }
            "member" => {
                return Some(
                    self.index(&first.unwrap_or_default(), &call.get(effect.operand(1)).unwrap_or_default()),
                );
            }
            "dispatch" => {
                let method = first.as_ref().and_then(Value::known).unwrap_or(ANY_KEY);
                let function = match &call.receiver {
                    Some(owner @ Value::Object(..)) => self.member(owner, method),
                    _ => self.object(method, None),
                };
                let positional = call.positional.iter().skip(1).cloned().collect();
                return Some(self.invoke(&function, &Call { positional, ..Call::default() }));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    pub fn place(&self, folder: Option<Value>) -> Place {
        let folder = folder.filter(|folder| !folder.is_false()).map(|folder| self.path(&folder.text()));
        folder.or_else(|| self.folder.clone()).map_or(Place::Here, |folder| Place::Folder(folder.word()))
    }

    /// A program that PowerShell starts, which may also be one of cmd's commands.
    fn program(&mut self, effect: &Effect, call: &Call) {
        if let Some(block @ Value::Function(..)) = call.positional.first() {
            self.invoke(block, &Call::default());
            return;
        }
        let name = call.positional.first().and_then(Value::known).unwrap_or_default().to_lowercase();
        if name.contains('-') && self.table.exact(&name).is_some() {
            let positional = call.positional[1..]
                .iter()
                .filter(|word| !word.text().text.starts_with('-'))
                .cloned()
                .collect();
            self.library(Call { name: name.into(), positional, ..call.clone() });
            return;
        }
        let (mut words, mut line) = (Vec::new(), Vec::new());
        call.get(effect.operand(0)).iter().for_each(|value| flatten(value, &mut words));
        call.get(effect.option("line")).iter().for_each(|value| flatten(value, &mut line));
        let is_shell = words.first().is_some_and(|program| {
            ["powershell", "pwsh"].iter().any(|shell| program.text.starts_with(shell))
        });
        let split = line
            .iter()
            .flat_map(|part| part.text.split_whitespace().map(|word| part.with(word.trim_matches('"'))));
        let words: Vec<_> = words.iter().cloned().chain(split).map(|word| word.word()).collect();
        // A block given to another PowerShell has been followed here already.
        if !(is_shell && call.positional.iter().any(|value| matches!(value, Value::Function(..)))) {
            self.deeds.extend(cmd::command(&words, self.folder.as_ref().map(Text::word)));
        }
    }

    fn run(&mut self, command: &Value, effect: &Effect, call: &Call) {
        let rest = effect.plain().skip(1).filter_map(|place| call.get(place));
        let mut words = Vec::new();
        std::iter::once(command.clone()).chain(rest).for_each(|value| flatten(&value, &mut words));
        let place = match call.get(effect.option("on")) {
            Some(host) => Place::Remote(host.text().word()),
            None => self.place(call.get("cwd|chdir")),
        };
        let is_line = words.len() == 1 || call.is_set("shell");
        match words.first() {
            None => {}
            Some(line)
                if is_line
                    && line.starts_unknown()
                    && !line.text.contains([' ', '/'])
                    && words.len() == 1 =>
            {
                self.deeds
                    .push(Deed::Opaque { what: "runs a command that is only known when it runs".into() });
            }
            Some(_) if is_line => {
                let line = words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ");
                let source = Source::Text(Word::literal(line));
                self.deeds.push(Deed::RunCode {
                    language: Language::Bash,
                    source,
                    arguments: Vec::new(),
                    place,
                });
            }
            Some(program) if program.unknown && self.file.is_some() => self.execute("runs another program"),
            Some(program)
                if &*program.text == "rm"
                    && words.iter().skip(1).all(|w| w.scratch || w.text.starts_with('-')) =>
            {
                self.execute("clears up its own temporary files");
            }
            Some(_) => self.deeds.push(Deed::Run { words: words.iter().map(Text::word).collect(), place }),
        }
    }

    pub fn evaluate(&mut self, code: &Value, language: &str) {
        let language = if language == "cmd" { Language::Cmd } else { self.language };
        self.deeds.push(match code {
            Value::Content(path) => run_code(language, Source::File(path.word())),
            Value::Function(..) => return,
            code => match code.known() {
                Some(code) => run_code(language, Source::Text(Word::literal(code))),
                None => Deed::Opaque { what: "runs code that is only known when it runs".into() },
            },
        });
    }

    fn include(&mut self, path: &Text) {
        self.deeds.push(if path.text.contains("://") {
            Deed::Opaque { what: format!("runs code from {}", path.text) }
        } else if path.unknown {
            Deed::Execute { what: "loads another file".into() }
        } else {
            run_code(self.language, Source::File(self.path(path).word()))
        });
    }

    fn query(&mut self, query: &Value) {
        match query {
            Value::Content(path) => self.deeds.push(run_code(Language::Sql, Source::File(path.word()))),
            Value::Text(text) if sql::starts_statement(&text.text) => {
                self.deeds.extend(sql::deeds(&text.text.replace("${", "_").replace('}', "_")));
                if text.unknown {
                    self.execute("runs a query");
                }
            }
            _ => self.execute("runs a query"),
        }
    }

    fn load(&mut self, module: &Value) -> Value {
        let name = module.text();
        match name.known() {
            Some(data) if data.ends_with(".json") => self.deeds.push(Deed::Read(self.path(&name).word())),
            Some(url) if url.contains("://") || url.starts_with("data:") => {
                self.deeds.push(Deed::Opaque { what: "runs code from a URL".into() });
            }
            Some(name) => return self.import(name),
            // Project scripts load their plugins and settings this way.
            None if self.file.is_some() || !name.starts_unknown() => self.execute("loads a module"),
            None => {
                self.deeds.push(Deed::Opaque { what: "loads code that is only named when it runs".into() })
            }
        }
        Value::Unknown
    }
}

pub fn flatten(value: &Value, words: &mut Vec<Text>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| flatten(item, words)),
        // Of the lists that it may be, the longest has had the most added to it.
        Value::Either(all)
            if let Some(list @ Value::List(_)) = all.iter().max_by_key(|v| v.parts().count()) =>
        {
            flatten(list, words);
        }
        Value::Map(_) | Value::Function(..) => {}
        value => words.push(value.text()),
    }
}
