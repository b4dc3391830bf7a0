//! Previews of real folders and repositories. The lines are only read, never run.

mod deletes;
mod edits;
mod git;
mod sends;
mod wording;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::*;
use crate::call::Shell;

struct Scene {
    surroundings: Surroundings,
    _scratch: tempfile::TempDir,
}

fn shell(line: &str) -> Call {
    Call::Shell { command: line.into(), shell: Shell::Bash }
}

impl Scene {
    /// A project in a home folder. Each file holds its own name and a line break.
    fn new(files: &[&str]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("pat");
        let surroundings = Surroundings {
            folder: home.join("app"),
            home,
            agent: "claude-code".into(),
            ..Surroundings::default()
        };
        fs::create_dir_all(&surroundings.folder).unwrap();
        let scene = Self { surroundings, _scratch: scratch };
        files.iter().for_each(|name| scene.write(name, &format!("{name}\n")));
        scene
    }

    fn committed(files: &[&str]) -> Self {
        let scene = Self::new(files);
        scene.run("git init -qb main && git add -A && git commit -qm First");
        scene
    }

    fn path(&self, name: &str) -> PathBuf {
        self.surroundings.folder.join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Runs a line that sets the scene up, or asks a real program what it would select.
    fn run(&self, line: &str) -> String {
        let identity = ["AUTHOR", "COMMITTER"].into_iter().flat_map(|role| {
            [(format!("GIT_{role}_NAME"), "Test"), (format!("GIT_{role}_EMAIL"), "test@example.invalid")]
        });
        let output = (Command::new("bash").args(["-c", line]).current_dir(&self.surroundings.folder))
            .env_clear()
            .envs(identity)
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &self.surroundings.home)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn preview(&self, call: &Call) -> Preview {
        preview(call, &crate::read(call, &self.surroundings), &[], &self.surroundings)
    }

    fn line(&self, line: &str) -> Preview {
        self.preview(&shell(line))
    }

    /// The sentence, less its opening.
    fn says(&self, line: &str) -> String {
        self.line(line).sentence.strip_prefix("If you allow it, it ").unwrap().to_owned()
    }

    fn touched(&self, line: &str) -> (Vec<String>, bool) {
        let Touched { mut paths, complete } =
            touched(&crate::read(&shell(line), &self.surroundings), &self.surroundings);
        paths.sort();
        (paths.iter().map(|path| words::short_path(path, &self.surroundings.folder)).collect(), complete)
    }
}

impl Preview {
    fn files(&self) -> Vec<String> {
        let listed = self.sections.iter().flat_map(|section| match section {
            Section::Files { files, .. } => files.as_slice(),
            _ => &[],
        });
        let mut names: Vec<_> = listed.map(|file| file.path.display().to_string()).collect();
        names.sort();
        names
    }

    fn cautions(&self) -> String {
        let text = |section: &Section| {
            if let Section::Caution { text } = section { Some(text.clone()) } else { None }
        };
        self.sections.iter().filter_map(text).collect::<Vec<_>>().join("\n")
    }

    fn fields(&self) -> Vec<(&str, &str)> {
        let fields = self.sections.iter().flat_map(|section| match section {
            Section::Fields { fields, .. } => fields.as_slice(),
            _ => &[],
        });
        fields.map(|field| (field.label.as_str(), field.value.as_str())).collect()
    }

    /// Each line as its number, its sign, and its text with the stressed parts in brackets.
    fn diff(&self) -> Vec<String> {
        let hunks = self.sections.iter().flat_map(|section| match section {
            Section::Diff { hunks, .. } => hunks.as_slice(),
            _ => &[],
        });
        let line = |line: &DiffLine| {
            let number =
                line.new_number.or(line.old_number).map_or(String::new(), |number| number.to_string());
            let piece =
                |piece: &Piece| if piece.stressed { format!("[{}]", piece.text) } else { piece.text.clone() };
            format!(
                "{number}{}{}",
                [" ", "+", "-"][line.change as usize],
                line.pieces.iter().map(piece).collect::<String>()
            )
        };
        hunks.flatten().map(line).collect()
    }

    fn mentions(&self, text: &str) -> bool {
        serde_json::to_string(self).unwrap().contains(text)
    }
}

fn sorted_lines(output: &str) -> Vec<String> {
    let name = |line: &str| Path::new(line.trim_start_matches("./")).display().to_string();
    let mut lines: Vec<_> = output.lines().map(name).collect();
    lines.sort();
    lines
}
