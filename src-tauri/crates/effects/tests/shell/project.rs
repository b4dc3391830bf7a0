//! A scratch home folder with a project in it. Lines are only read, never run.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use sayso_effects::{Call, Reading, Shell, Surroundings, read};
use sayso_policy::{Kind, Mark, Step};
use tempfile::TempDir;

pub const GATE_PROCESS: u32 = 4242;

pub struct Project {
    pub surroundings: Surroundings,
    _root: TempDir,
}

impl Project {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        let home = root.path().canonicalize().unwrap().join("pat");
        fs::create_dir_all(home.join("app")).unwrap();
        let surroundings = Surroundings {
            folder: home.join("app"),
            agent: "claude-code".into(),
            gate_paths: vec![home.join(".local/share/sayso")],
            gate_process: Some(GATE_PROCESS),
            private_paths: vec![home.join("diary")],
            home,
            ..Surroundings::default()
        };
        Self { surroundings, _root: root }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/") {
            Some(name) => self.surroundings.home.join(name),
            None => self.surroundings.folder.join(name),
        }
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.with_parent(name), content).unwrap();
        self
    }

    pub fn link(self, name: &str, target: &str) -> Self {
        std::os::unix::fs::symlink(self.path(target), self.with_parent(name)).unwrap();
        self
    }

    pub fn read(&self, line: &str) -> Reading {
        read(&Call::Shell { command: line.into(), shell: Shell::Bash }, &self.surroundings)
    }

    /// The first step of that kind.
    pub fn step(&self, line: &str, kind: Kind) -> Step {
        let steps = self.read(line).steps;
        steps.iter().find(|step| step.is(kind)).unwrap_or_else(|| panic!("{line}: {steps:#?}")).clone()
    }

    /// The kinds, marks and hazards of all steps, or else `reads` if all are read-only and `runs` if not.
    pub fn summary(&self, line: &str) -> BTreeSet<String> {
        let steps = self.read(line).steps;
        let mut names = BTreeSet::new();
        for step in &steps {
            let all = serde_json::json!([step.kinds, step.marks, step.hazards]);
            names.extend(serde_json::from_value::<Vec<Vec<String>>>(all).unwrap().concat());
        }
        names.retain(|name| !["this-pc", "run-commands", "read-only"].contains(&name.as_str()));
        if names.is_empty() {
            let only_reads = steps.iter().all(|step| step.marked(Mark::ReadOnly));
            names.insert(if only_reads { "reads" } else { "runs" }.into());
        }
        names
    }

    /// Every line's summary is exactly the names in `expected`, or includes them if it ends in `…`.
    #[track_caller]
    pub fn check(&self, expected: &str, lines: &[&str]) {
        let names: BTreeSet<_> =
            expected.trim_end_matches('…').split_whitespace().map(String::from).collect();
        let fits = |found: &BTreeSet<String>| {
            *found == names || expected.ends_with('…') && found.is_superset(&names)
        };
        let wrong: Vec<_> =
            lines.iter().map(|line| (line, self.summary(line))).filter(|it| !fits(&it.1)).collect();
        assert!(
            wrong.is_empty(),
            "expected {expected}:\n{}",
            wrong.iter().map(|it| format!("{it:?}\n")).collect::<String>()
        );
    }

    /// What the line's Delete steps remove, relative to the project.
    pub fn deleted(&self, line: &str) -> Vec<String> {
        let steps = self.read(line).steps.into_iter().filter(|step| step.is(Kind::Delete));
        let relative = |path: PathBuf| match path.strip_prefix(&self.surroundings.folder) {
            Ok(inside) => inside.display().to_string(),
            Err(_) => path.display().to_string().replace(self.surroundings.home.to_str().unwrap(), "~"),
        };
        let names =
            |step: Step| step.paths.into_iter().map(relative).chain(step.unresolved.then(|| "?".into()));
        steps.flat_map(names).collect()
    }

    fn with_parent(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

/// The same cases on every run, and others with `PROPTEST_RNG_SEED`.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let default = Config::default();
    let is_chosen = default.rng_seed != RngSeed::Random;
    let (rng_seed, cases) =
        if is_chosen { (default.rng_seed, default.cases) } else { (RngSeed::Fixed(1), cases) };
    Config { cases, rng_seed, failure_persistence: None, ..default }
}
