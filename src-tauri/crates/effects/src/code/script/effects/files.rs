//! Effects on files.

use crate::code::script::call::Call;
use crate::code::script::table::Effect;
use crate::code::script::value::{Text, Value};
use crate::code::script::walk::Walker;
use crate::deed::{Deed, Language, Which};
use crate::word::Word;

impl Walker<'_> {
    pub(super) fn touch_files(&mut self, effect: &Effect, call: &Call) -> Option<Value> {
        let place = effect.operand(0);
        match effect.verb {
            "read" if call.get(place).is_none() => {}
            "read" => {
                let (urls, paths): (Vec<_>, Vec<_>) = self
                    .paths(call, place)
                    .into_iter()
                    .partition(|path| path.text.starts_with("http") && path.text.contains("://"));
                self.deeds.extend(urls.iter().map(|url| Deed::Fetch(url.word())));
                let paths: Vec<_> =
                    paths.into_iter().filter(|path| !matches!(&*path.text, "0" | "php://stdin")).collect();
                self.deeds
                    .extend(paths.iter().filter(|path| !path.scratch).map(|path| Deed::Read(path.word())));
                return Some(Value::either(paths.into_iter().map(Value::Content)));
            }
            "list" => {
                self.paths(call, place).iter().for_each(|path| self.deeds.push(Deed::List(path.word())))
            }
            "write"
                if call.get(effect.option("content")).is_some_and(|content| content.known() == Some("")) =>
            {
                self.remove(call, place, &Which::Content);
            }
            "write" => self.paths(call, place).iter().for_each(|path| self.write(path)),
            "open" => return Some(self.open(effect, call)),
            "open-by-sign" => self.open_by_sign(call),
            "children" => return Some(self.children(effect, call)),
            "read-piped" if matches!(call.get("self"), Some(Value::Text(files)) if files.glob) => {
                self.paths(call, "self").iter().for_each(|path| self.deeds.push(Deed::Read(path.word())));
            }
            "read-piped" => {}
            "remove" if call.is_set(effect.option("tree")) => self.remove(call, place, &Which::Tree),
            "remove" => self.remove(call, place, &Which::File),
            "remove-tree" => self.remove(call, place, &Which::Tree),
            "remove-folder" => self.remove(call, place, &Which::EmptyFolder),
            "empty" => self.remove(call, place, &Which::Content),
            "wipe" => {
                self.paths(call, place).iter().for_each(|disk| self.deeds.push(Deed::WipeDisk(disk.word())))
            }
            "copy" | "move" | "link" => self.transfer(effect, call),
            "enter" => self.folder = Some(self.path(&call.get(place).unwrap_or_default().text())),
            _ => return None,
        }
        Some(Value::Unknown)
    }

    /// The path as seen from the folder that the script started in.
    pub fn path(&self, path: &Text) -> Text {
        let mut path = path.clone();
        if self.language == Language::PowerShell {
            path = Text { glob: path.text.contains(['*', '?']), ..path.with(&path.text.replace('\\', "/")) };
        }
        match &self.folder {
            Some(folder) if !path.is_absolute() && !path.starts_unknown() => folder.below(&path),
            _ => path,
        }
    }

    fn paths(&self, call: &Call, place: &str) -> Vec<Text> {
        call.get(place).unwrap_or_default().texts().iter().map(|path| self.path(path)).collect()
    }

    fn write(&mut self, path: &Text) {
        if path.scratch {
            self.execute("uses a temporary file");
        } else if !matches!(&*path.text, "1" | "2") {
            self.written.insert(path.text.clone());
            self.deeds.push(Deed::Write(path.word()));
        }
    }

    fn remove(&mut self, call: &Call, place: &str, which: &Which) {
        for path in self.paths(call, place) {
            let name = path.text.rsplit('/').next().unwrap_or_default();
            let temporary = ["tmp", "temp", ".lock"].iter().any(|mark| name.contains(mark));
            let in_script = self.file.is_some() && !path.is_absolute();
            let may_be_own = if *which == Which::File {
                temporary || (in_script && !path.unknown)
            } else {
                temporary && in_script
            };
            if path.scratch || (may_be_own && self.written.contains(&path.text)) {
                self.execute("clears up its own temporary files");
            } else if let Some(deed) = self.provider_removal(&path) {
                self.deeds.push(deed);
            } else {
                self.deeds.push(Deed::Remove { target: path.word(), which: which.clone() });
            }
        }
    }

    /// PowerShell's paths also name variables, registry keys and certificates.
    fn provider_removal(&self, path: &Text) -> Option<Deed> {
        let (drive, _) = path.text.split_once(':').filter(|_| self.language == Language::PowerShell)?;
        match drive.to_lowercase().as_str() {
            "env" | "variable" | "alias" | "function" => {
                Some(Deed::Execute { what: format!("unsets {}", path.text) })
            }
            "hkcu" | "hklm" | "registry" | "cert" => {
                Some(Deed::Destroy { what: format!("deletes {}", path.text) })
            }
            _ => None,
        }
    }

    fn transfer(&mut self, effect: &Effect, call: &Call) {
        let targets = self.paths(call, effect.operand(1));
        for from in self.paths(call, effect.operand(0)) {
            for to in &targets {
                if from.scratch {
                    self.write(to);
                    continue;
                }
                let (from, to): (Word, Word) = (from.word(), to.word());
                self.deeds.push(match effect.verb {
                    "copy" => Deed::Copy { from, to },
                    "move" => Deed::Move { from, to },
                    _ => Deed::Link { target: from, link: to },
                });
            }
        }
    }

    /// PowerShell's listing: what a pattern matches, or what is in a folder.
    fn children(&mut self, effect: &Effect, call: &Call) -> Value {
        let filter = call.get(effect.operand(1)).unwrap_or_default().texts();
        let mut found = Vec::new();
        for path in call.get(effect.operand(0)).unwrap_or_default().texts() {
            if path.text.to_lowercase().starts_with("env:") {
                self.reveal_environment();
                continue;
            }
            self.deeds.push(Deed::List(self.path(&path).word()));
            let name = path.text.rsplit(['/', '\\']).next().unwrap_or_default();
            let names_files = name.contains('*') || name.trim_matches('.').contains('.') || name == ".env";
            let inside = if call.is_set("recurse") { path.below(&Text::literal("**")) } else { path.clone() };
            let matches =
                filter.iter().map(|filter| if names_files { path.clone() } else { inside.below(filter) });
            found.extend(matches.map(|path| Value::Text(Text { glob: true, ..path })));
        }
        Value::either(found)
    }

    /// Perl's `open`, where signs say whether it reads, writes or runs a command.
    fn open_by_sign(&mut self, call: &Call) {
        let written = call.get("1").unwrap_or_default().text();
        let bare = written.text.trim_matches([' ', '<', '>', '+', '|']);
        let positional = call
            .get("2..")
            .map_or_else(|| vec![Value::Text(written.with(bare))], |rest| rest.parts().cloned().collect());
        let rule = match written.text.trim() {
            signs if signs.starts_with(['|', '-']) || signs.ends_with('|') => "run 0..",
            signs if signs.starts_with(['>', '+']) => "write 0",
            signs if written.unknown && !signs.starts_with('<') => "runs; read 0",
            _ => "read 0",
        };
        self.apply(rule, &Call { positional, ..call.clone() });
    }

    fn open(&mut self, effect: &Effect, call: &Call) -> Value {
        let mode = call.get(effect.option("mode")).filter(|mode| !matches!(mode, Value::Map(_)));
        let mode = mode.map_or_else(|| Text::literal("r"), |mode| mode.text());
        let letters = mode.text.split(':').next().unwrap_or_default();
        let reads_only = !mode.unknown && letters.chars().all(|letter| "rbtsU".contains(letter));
        let paths = self.paths(call, effect.operand(0));
        for path in &paths {
            if !letters.starts_with(['w', 'a', 'x']) && !path.scratch && &*path.text != "0" {
                self.deeds.push(Deed::Read(path.word()));
            }
            if !reads_only {
                self.write(path);
            }
            if letters.starts_with('w') && !path.scratch && !path.unknown && self.file.is_none() {
                self.emptied.insert(path.text.clone(), path.word());
            }
        }
        Value::either(paths.into_iter().map(Value::Text)).typed("Handle")
    }
}
