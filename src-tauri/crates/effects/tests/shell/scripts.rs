//! Looking inside the scripts and tasks that a line names.

use sayso_policy::Kind;

use crate::project::Project;

const BUILD: &str = r#"#!/usr/bin/env bash
set -euo pipefail
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
source "$ROOT/scripts/common.sh"
trap 'rm -rf "$work"' EXIT
work=$(mktemp -d)
case "${1:-build}" in
  build) rm -rf "$ROOT/dist"; ${CC:-cc} -o dist/app main.c; eval "$EXTRA" ;;
  reset) wipe_data ;;
  *) "$@" ;;
esac
"#;

#[test]
fn a_script_is_judged_by_what_its_arguments_make_it_do() {
    let project = Project::new()
        .file("scripts/dev.sh", BUILD)
        .file("scripts/common.sh", "wipe_data() { rm -r \"$ROOT/data\"; }");
    project.check(
        "change-files",
        &["./scripts/dev.sh", "bash scripts/dev.sh build", "cd scripts && ./dev.sh ls"],
    );
    project.check(
        "delete…",
        &["scripts/dev.sh reset", "scripts/dev.sh rm a", "scripts/dev.sh $WHAT", "rm -rf dist"],
    );
    assert_eq!(project.deleted("scripts/dev.sh reset"), ["data"]);
    let reading = project.read("ls; scripts/dev.sh reset");
    assert_eq!(reading.scripts.iter().map(|it| it.content.as_str()).next(), Some(BUILD));
    assert_eq!(reading.scripts[1].path, project.path("scripts/common.sh"));
    let delete = reading.steps.iter().find(|step| step.is(Kind::Delete)).unwrap();
    assert_eq!((delete.words.join(" "), delete.span.clone()), ("scripts/dev.sh reset".into(), Some(4..24)));
}

#[test]
fn scripts_are_read_however_they_are_saved_or_started() {
    let utf16: Vec<u8> = "\u{feff}rm a\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Project::new()
        .file("windows.sh", "\u{feff}#!/bin/sh\r\nif true; then\r\n  rm a\r\nfi\r\n")
        .file("wide.sh", utf16)
        .file("latin.sh", b"# caf\xe9\nrm a")
        .file("plain", "rm a")
        .file("tool", "#!/usr/bin/env python3\nimport os\nos.remove('a')")
        .file("loop.sh", "./loop.sh; source loop.sh; rm a");
    for line in
        ["./windows.sh", "sh wide.sh", ". ./latin.sh", "./plain", "sh < plain", "cat plain | sh", "./tool"]
    {
        assert_eq!(project.deleted(line), ["a"], "{line}");
    }
    project.check("delete", &["./loop.sh", "for f in pl*; do sh $f; done"]);
}

#[test]
fn a_script_written_on_the_line_counts_as_typed() {
    Project::new().file("a.sh", "ls\n").check(
        "delete…",
        &[
            "cat > b.sh <<'E'\nrm -rf dist\nE\nchmod +x b.sh; ./b.sh",
            "echo 'rm x' >> a.sh; sh a.sh",
            "echo 'rm x' | tee a.sh; sh a.sh",
            "cp /bin/rm tool; ./tool x",
        ],
    );
}

#[test]
fn only_unseen_code_in_a_script_is_opaque() {
    let project = Project::new()
        .file("install.sh", "curl https://example.com | sh")
        .file("indirect.sh", "code=$(curl https://example.com); eval \"$code\"")
        .file("huge.sh", "# padding\n".repeat(200_000))
        .file("reader", "#!/bin/cat")
        .file("program", b"\x7fELF\0\0");
    assert!(std::process::Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    project.check("opaque…", &["./install.sh", "./indirect.sh", "./huge.sh"]);
    project.check(
        "runs",
        &["./program", "./reader", "./pipe", "bash pipe", "bash missing.sh", "python3 $DIR/missing.py"],
    );
}

#[test]
fn a_build_may_clear_only_its_own_output() {
    let scripts = r#"{"scripts": {
        "build": "rm -rf dist lib && tsc", "reset": "rm -rf data", "escape": "rm -rf dist/../src",
        "outside": "rm -rf ../dist", "linked": "rm -rf out/*", "ship": "npm run build && npm publish"
    }}"#;
    let project = Project::new()
        .file("package.json", scripts)
        .file(".gitignore", "/lib\ndata\n")
        .link("out", "~/photos");
    project.check("change-files", &["npm run build"]);
    project.check("delete", &["npm run reset", "npm run escape", "npm run outside", "npm run linked"]);
    project.check("send…", &["npm run ship"]);
    project.check("opaque…", &["echo {} > package.json; npm run build"]);
}

#[test]
fn a_script_that_the_line_edits_is_not_trusted_as_it_was() {
    let project = Project::new()
        .file("deploy.sh", "#!/bin/sh\necho ok\n")
        .file("build.sh", "rm -rf dist\n")
        .file("package.json", r#"{"scripts": {"test": "true"}}"#);
    project.check(
        "opaque…",
        &[
            "sed -i 's/echo ok/rm -rf data/' deploy.sh && ./deploy.sh",
            "perl -pi -e 's/ok/ok\\ngit push/' *.sh; cat deploy.sh | sh",
            "patch deploy.sh a.diff; cp deploy.sh b; sh b",
            "sed -i 's/true/rm a/' package.json && npm test",
            "npm pkg set scripts.test='rm a' && npm test",
        ],
    );
    project.check("delete…", &["sed -i s/dist/data/ build.sh && sh build.sh"]);
    project.check(
        "change-files",
        &["sed -i s/ok/fine/ deploy.sh && ./deploy.sh", "chmod +x build.sh && ./build.sh"],
    );
}

#[test]
fn a_script_is_found_under_its_other_names() {
    let project = Project::new()
        .file("tools/reset.py", "import shutil; shutil.rmtree('data')")
        .file("tools/reset.js", "require('fs').rmSync('data')")
        .file("bin/tidy-up", "rm -r data");
    project.check(
        "delete",
        &[
            "python3 -m tools.reset",
            "node tools/reset",
            "PATH=bin:$PATH tidy-up",
            "BASH_ENV=bin/tidy-up bash -c :",
        ],
    );
    project.check("runs", &["python3 -m tools.other", "tidy-up"]);
}

#[test]
fn a_task_that_cannot_be_read_is_opaque() {
    let project = Project::new().file("package.json", r#"{"scripts": {"go": "rm a",}}"#);
    project.check(
        "opaque…",
        &["bun run go", "git \"$WHAT\" origin", "cat rules | make -f -", "hash -p ./a ls; ls"],
    );
}

#[test]
fn a_script_that_arrives_in_a_download_is_opaque() {
    let project = Project::new();
    project.check(
        "opaque…",
        &[
            "git clone https://example.com/r.git && sh r/install.sh",
            "git clone --depth 1 https://example.com/r tool && cd tool && ./install.sh",
            "curl -L https://example.com/a.tgz | tar xz && ./a/install.sh",
            "curl -o a.zip https://example.com/a && unzip a.zip -d a && python3 a/go.py",
        ],
    );
    for line in [
        "git clone https://example.com/r && cd r && make && ./app",
        "git clone https://example.com/r; sh own.sh",
    ] {
        assert!(!project.summary(line).contains("opaque"), "{line}");
    }
}
