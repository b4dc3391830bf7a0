use super::*;
use crate::deed::{Deed, Which};
use crate::word::Word;

#[test]
fn a_delete_is_counted_and_checked_against_git() {
    let scene = Scene::committed(&["papers/a", "papers/b", "papers/c"]);
    assert_eq!(
        scene.says("rm -r papers"),
        "deletes 3 files (27 bytes) in papers; Git has a copy of all of them."
    );
    scene.write(".gitignore", "*.log");
    scene.write("papers/new", "");
    scene.write("papers/run.log", "");
    assert_eq!(scene.says("rm -r papers"), "deletes 5 files (27 bytes) in papers; 2 of them are not in Git.");
    assert_eq!(scene.line("git rm -r papers").files(), ["papers/a", "papers/b", "papers/c"]);
    assert_eq!(scene.says(": > papers/b"), "empties papers/b (9 bytes). Git has a copy of the emptied file.");
    scene.write("papers/a", "same size");
    assert_eq!(scene.says("rm papers/a"), "deletes papers/a (9 bytes); it has changes that are not in Git.");
    assert_eq!(
        scene.says("rm papers/new; rm papers/b papers/new; touch x"),
        "deletes 2 files (9 bytes) in papers and writes to x; 1 of the deleted files is not in Git."
    );
}

#[test]
fn globs_match_what_bash_matches() {
    let mut scene =
        Scene::new(&["[id]/draft1.txt", "[id]/lease-draft.txt", "[id]/.draft", "[id]/b.md", "[id]/d/e.md"]);
    scene.surroundings.folder.push("[id]");
    for pattern in ["./*draft*", "*.{md,txt}", "[a-c]*", "*/*.md", ".d*", "?.md"] {
        assert_eq!(
            scene.line(&format!("rm {pattern}")).files(),
            sorted_lines(&scene.run(&format!("ls -d {pattern}"))),
            "{pattern}"
        );
    }
    assert_eq!(
        scene.says("rm '*.md'"),
        "deletes *.md. At the moment there is nothing there that it would delete."
    );
}

#[test]
fn find_selects_what_find_selects() {
    let scene = Scene::new(&["a.csv", "B.CSV", "in/c.csv", "in/deep/d.txt", "skip/e.csv"]);
    scene.write("in/empty", "");
    scene.write("in/big", &"x".repeat(3000));
    scene.run("touch -t 200001010000 a.csv");
    for expression in [
        "-type f -name '*.csv'",
        "-iname '*.csv' ! -path './in/*'",
        "-maxdepth 1 -type f",
        "-type f \\( -empty -o -size +2k \\)",
        "-type f -mtime +30",
        "-type f -mmin -60 -newer a.csv",
        "-path ./skip -prune -o -name '*.csv'",
    ] {
        let expected = sorted_lines(&scene.run(&format!("find . {expression} -print")));
        assert_eq!(
            scene.line(&format!("find . {expression} -exec rm {{}} +")).files(),
            expected,
            "{expression}"
        );
    }
    assert_eq!(scene.line("find . -name in -delete").files(), Vec::<String>::new());
    assert_eq!(scene.line("find . -name deep | xargs rm -r").files(), ["in/deep/d.txt"]);
    assert!(scene.line("find . -type f -user kim -delete").cautions().contains("may delete fewer"));
}

#[test]
fn a_mirror_deletes_what_is_only_in_the_destination() {
    let scene = Scene::new(&["staging/same", "projects/same", "projects/own/a", "projects/staging/old"]);
    let mirror = |source: &str| {
        let which = Which::NotIn { sources: vec![Word::literal(source)] };
        let deeds = vec![Deed::Remove { target: Word::literal("projects/"), which }];
        let mut reading = crate::judge::tool_reading(deeds, &scene.surroundings);
        reading.steps[0].words = vec!["rsync".into()];
        preview(&shell(""), &reading, &[], &scene.surroundings)
    };
    assert_eq!(mirror("./staging/").files(), ["projects/own/a", "projects/staging/old"]);
    assert_eq!(mirror("staging").files(), ["projects/staging/old"]);
    assert!(mirror("missing/").cautions().contains("can't see the source"));
}

#[test]
fn hidden_targets_are_spelt_out() {
    let scene = Scene::new(&["site/~/x", "../taxes/2026"]);
    let home = scene.surroundings.home.display();
    assert!(
        scene
            .line("cd ./site && rm -r ~")
            .cautions()
            .starts_with(&format!("This deletes your whole home folder, {home},"))
    );
    assert!(scene.line("rm -r \"$DIR/cache\"").cautions().contains("If DIR is empty, this deletes /cache."));
    scene.run("ln -s ../taxes link");
    assert!(scene.says("rm -r link").starts_with("deletes the link link, but not what it leads to"));
    let through = scene.line("rm -r link/");
    assert_eq!(through.files(), [format!("{home}/taxes/2026")]);
    assert!(
        through.cautions().contains("through a link") && through.cautions().contains("outside the project")
    );
}

#[test]
fn an_earlier_step_is_owned_up_to_only_when_it_matters() {
    let scene = Scene::new(&["a", "old/b"]);
    assert!(scene.line("mv a old/ && rm -r old").cautions().contains("An earlier step"));
    assert_eq!(scene.line("touch c && rm -r old").cautions(), "");
}

#[test]
fn a_huge_tree_is_listed_in_part_and_a_pipe_is_never_opened() {
    let scene = Scene::committed(&["d/pipe"]);
    (0..300).for_each(|number| scene.write(&format!("d/{number}"), ""));
    scene.run("rm d/pipe && mkfifo d/pipe");
    let preview = scene.line("rm -r d");
    assert!(preview.sentence.contains("301 files") && preview.files().len() == 200);
    for line in ["echo x > d/pipe", "curl -T d/pipe https://example.invalid", "git checkout ."] {
        assert!(!scene.line(line).cautions().contains("couldn't look"), "{line}");
    }
    let mut late = look::Look::new(&scene.surroundings);
    late.deadline = std::time::Instant::now();
    assert!(late.tree(&scene.path("d")).is_empty() && late.partial);
}

#[test]
fn undo_copies_what_changes_and_knows_when_that_is_not_all() {
    let scene = Scene::new(&["a.log", "b.log", "d/c", "real"]);
    scene.run("ln -s real link");
    for (line, paths, complete) in [
        ("rm *.log", &["a.log", "b.log"][..], true),
        ("mv a.log d", &["a.log", "d/a.log"], true),
        ("mkdir -p d e && echo x > link", &["e", "link", "real"], true),
        ("find d -type f -delete", &["d/c"], true),
        ("rm a.log; npm test", &["a.log"], false),
        ("rm a.log \"$X\"", &["a.log"], false),
        ("ssh box rm a.log", &[], false),
        ("cat a.log > /dev/null", &[], true),
    ] {
        assert_eq!(
            scene.touched(line),
            (paths.iter().map(|&path| path.into()).collect(), complete),
            "{line}"
        );
    }
}

#[test]
fn mirrors_and_found_folders_are_listed_and_kept_for_undo() {
    let scene = Scene::new(&["from/same", "to/same", "to/old/a", "lib/cache/b"]);
    let mirror = "rsync -a --delete from/ to/";
    assert!(scene.line(mirror).files().contains(&"to/old/a".into()));
    assert_eq!(scene.touched(mirror).0, ["to"]);
    for line in [
        "find . -name cache -exec rm -r {} +",
        "find . -name cache | xargs rm -rf",
        "find . -name cache -exec /bin/rm -rf {} \\;",
    ] {
        assert_eq!(scene.line(line).files(), ["lib/cache/b"], "{line}");
        assert_eq!(scene.touched(line), (vec!["lib/cache".into()], true), "{line}");
    }
}
