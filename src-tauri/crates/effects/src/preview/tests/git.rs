use super::*;

/// A repository whose first commit is on a remote, which is a folder beside it.
fn with_remote() -> Scene {
    let scene = Scene::committed(&["a", "docs/b"]);
    scene.run("git init -q --bare ../remote && git remote add origin ../remote && git push -qu origin main");
    scene
}

#[test]
fn discarded_changes_are_listed_with_their_diff() {
    let scene = Scene::committed(&["a", "docs/b", "docs/c"]);
    ["a", "docs/b", "docs/c", "docs/untracked"].iter().for_each(|name| scene.write(name, "mine\n"));
    scene.run("git add docs/c");
    assert_eq!(
        scene.says("git restore --worktree docs/"),
        "discards the uncommitted changes to docs/b (5 bytes), which Git can't bring back."
    );
    assert_eq!(scene.line("cd docs && git checkout -- b").diff(), ["1-mine", "1+docs/b"]);
    assert_eq!(scene.line("git checkout HEAD docs").files(), ["docs/b", "docs/c"]);
    assert_eq!(scene.line("git -C docs checkout .").files(), ["docs/b"]);
    assert_eq!(scene.line("git reset --hard").files(), ["a", "docs/b", "docs/c"]);
    assert_eq!(scene.touched("git restore ."), (vec!["a".into(), "docs/b".into()], true));
    assert!(!scene.touched("git reset --hard").1, "Undo can't put the index back");
}

#[test]
fn clean_removes_what_git_says_it_would() {
    let scene = Scene::committed(&["src/a"]);
    scene.write(".git/info/exclude", "*.log\nbuild/\n");
    for name in
        ["new", "run.log", "src/new", "src/x.log", "fresh/one", "fresh/y.log", "build/out", "nested/z"]
    {
        scene.write(name, "");
    }
    scene.run("git -C nested init -q");
    for options in ["-f", "-fd", "-fdx", "-fx", "-fdX", "-f fresh", "-fd -e new", "-f src"] {
        let listing =
            format!("git clean -n {options} | sed -n 's/^Would remove //p' | xargs -I@ find @ -type f");
        let expected = sorted_lines(&scene.run(&listing).replace("//", "/"));
        assert_eq!(scene.line(&format!("git clean {options}")).files(), expected, "{options}");
    }
}

#[test]
fn a_push_names_its_commits_and_its_remote() {
    let scene = with_remote();
    scene.run("git commit -q --allow-empty -m Second && git commit -q --allow-empty -m Third");
    scene.run("git remote set-url origin https://pat:hunter2@git.example.invalid/app.git");
    assert_eq!(scene.says("git push"), "pushes 2 commits to main on origin (git.example.invalid).");
    let preview = scene.line("LC_ALL=C git push origin HEAD:topic");
    assert!(preview.mentions("Second") && !preview.mentions("First") && !preview.mentions("hunter2"));
    let after_commit = scene.line("git commit -am More && git push");
    assert!(
        after_commit.cautions().contains("An earlier step") && !after_commit.sentence.contains("2 commits")
    );
}

#[test]
fn commits_that_would_be_lost_are_counted() {
    let scene = with_remote();
    scene.run("git checkout -qb old && git commit -q --allow-empty -m Old && git push -q origin old");
    scene.run("git checkout -qb side main && git commit -q --allow-empty -m Side && git checkout -q main");
    scene.run("git commit -q --allow-empty -m Pushed && git push -q && git commit -q --allow-empty --amend -m Redone");
    for (line, says) in [
        ("git push --force", "force-pushes 1 commit to main on origin, which drops 1 commit there."),
        ("git push origin :old", "deletes old on origin, which drops 1 commit there."),
        ("git branch -D side", "deletes the branch side, with 1 commit found on no other branch."),
        ("git reset --hard HEAD~", "takes 1 commit off the branch."),
    ] {
        assert_eq!(scene.says(line), says);
    }
}

#[test]
fn a_dropped_stash_names_its_files() {
    let scene = Scene::committed(&["a"]);
    scene.run("echo more >> a && touch b && git stash -qu -m idea");
    assert_eq!(scene.says("git stash drop"), "drops the stashed changes “On main: idea”.");
    assert_eq!(scene.line("git stash clear").fields(), [("Files", "a\nb")]);
}

#[test]
fn a_deleted_repository_keeps_only_what_was_pushed() {
    let scene = with_remote();
    scene.run("echo more >> a && git commit -qam Local");
    let says = scene.says("rm -rf ../app");
    assert!(
        says.ends_with("; 1 of them is not in Git; the Git history in .git holds 1 unpushed commit."),
        "{says}"
    );
}

#[test]
fn no_configured_helper_runs() {
    let scene = with_remote();
    scene.write(".gitattributes", "* filter=mark diff=mark\n");
    scene.write("../mark", "#!/bin/sh\ntouch \"$HOME/ran\" \"$(dirname \"$0\")/ran\"\ncat\n");
    scene.run(
        "chmod +x ../mark
         for hook in pre-push post-index-change reference-transaction; do ln -s ~/mark .git/hooks/$hook; done
         for key in core.fsmonitor core.pager core.sshCommand credential.helper diff.external diff.mark.command \
             diff.mark.textconv filter.mark.clean filter.mark.smudge; do git config $key ~/mark; done",
    );
    scene.write("a", "b\n");
    let index = fs::read(scene.path(".git/index")).unwrap();
    for line in ["rm -r a docs", "git reset --hard", "git restore .", "git clean -fdx", "git push -f"] {
        assert!(!scene.line(line).sections.is_empty(), "{line}");
        scene.touched(line);
    }
    assert!(!scene.path("../ran").exists());
    assert_eq!(fs::read(scene.path(".git/index")).unwrap(), index);
    scene.run("git status < /dev/null");
    assert!(scene.path("../ran").exists(), "the helpers must be ones that Git itself would run");
}
