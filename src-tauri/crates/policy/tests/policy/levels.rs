use sayso_policy::{Kind::*, Mark::*, Verdict::*, *};

use crate::{command, step, verdict};

fn at_each_level(step: &Step, rows: &[(Kind, Ruling)], adjust: impl Fn(&mut Context)) -> [Verdict; 5] {
    let (rows, rules) = (rows.iter().copied().collect(), Rulebook::default());
    Level::ALL.map(|level| {
        let mut context = Context::new(level, &rows, &rules);
        adjust(&mut context);
        verdict(step, &context)
    })
}

fn hazardous(kind: Kind, hazard: Hazard) -> Step {
    Step { hazards: [hazard].into(), ..step(&[kind, ThisPc], &[]) }
}

fn fetch() -> Step {
    Step { hosts: vec!["example.com".into()], ..command("curl", &[OpenWeb], &[ReadOnly]) }
}

#[test]
fn default_rows_follow_the_level() {
    let reads = [Ask, Allow, Allow, Allow, Allow];
    let changes = [Ask, Ask, Ask, Allow, Allow];
    let stops = [Ask, Ask, Ask, Ask, Allow];
    let cases = [
        (step(&[EverythingElse, ThisPc], &[ReadOnly]), reads),
        (command("git log", &[RunCommands], &[ReadOnly]), reads),
        (step(&[OpenWeb], &[ReadOnly]), reads),
        (fetch(), changes),
        (step(&[OpenWeb], &[]), changes),
        (step(&[ChangeFiles, ThisPc], &[]), changes),
        (command("npm test", &[RunCommands], &[]), changes),
        (step(&[EverythingElse], &[]), changes),
        (command("cat .env", &[RunCommands], &[ReadOnly, Secret]), stops),
        (command("rm -r target", &[Delete], &[]), stops),
        (command("git push origin :old", &[Send, Delete], &[Irreversible]), stops),
        (step(&[Send], &[]), stops),
        (step(&[EverythingElse], &[Opaque]), stops),
        (step(&[], &[]), stops),
        (step(&[OwnSetup, ThisPc], &[]), [Allow; 5]),
        (hazardous(OwnSetup, Hazard::OwnInstructions), changes),
        (hazardous(ChangeFiles, Hazard::PlantsCode), stops),
        (hazardous(ChangeFiles, Hazard::OtherBotsSetup), stops),
        (hazardous(ChangeFiles, Hazard::AltersGate), [Ask; 5]),
        (hazardous(Delete, Hazard::Wipes), [Ask; 5]),
    ];
    for (step, expected) in cases {
        assert_eq!(at_each_level(&step, &[], |_| ()), expected, "{step:?}");
    }
}

#[test]
fn a_site_asks_once_in_a_thread() {
    let (rows, rules, known) = (Rows::new(), Rulebook::default(), ["example.com".to_owned()].into());
    let context = Context { known_sites: &known, ..Context::new(Level::AskToChange, &rows, &rules) };
    assert_eq!(verdict(&fetch(), &context), Allow);
    assert_eq!(verdict(&Step { unresolved: true, ..fetch() }, &context), Ask);
}

#[test]
fn rows_on_allow_cover_only_what_they_name() {
    let at_ask_to_change = |step: &Step, allowed: &[Kind]| {
        let rows: Vec<_> = allowed.iter().map(|kind| (*kind, Ruling::Allow)).collect();
        at_each_level(step, &rows, |_| ())[1]
    };
    let opaque = command("eval", &[RunCommands], &[Opaque]);
    assert_eq!(at_ask_to_change(&command("npm test", &[RunCommands], &[]), &[RunCommands]), Allow);
    assert_eq!(at_ask_to_change(&command("rm a", &[Delete], &[]), &[RunCommands, ThisPc]), Ask);
    assert_eq!(at_ask_to_change(&command("dropdb a", &[Delete], &[Irreversible]), &[Delete]), Allow);
    assert_eq!(at_ask_to_change(&command("cat .env", &[RunCommands], &[Secret]), &Kind::ALL), Ask);
    assert_eq!(at_ask_to_change(&opaque, &[RunCommands, Delete]), Ask);
    assert_eq!(at_ask_to_change(&opaque, &[RunCommands, Delete, Send]), Allow);
}

#[test]
fn use_this_pc_adds_a_question_only_at_ask_for_approval() {
    let test = command("npm test", &[RunCommands], &[]);
    let (commands, this_pc) = ((RunCommands, Ruling::Allow), (ThisPc, Ruling::Allow));
    assert_eq!(at_each_level(&test, &[commands], |_| ()), [Ask, Allow, Allow, Allow, Allow]);
    assert_eq!(at_each_level(&test, &[commands, this_pc], |_| ()), [Allow; 5]);
    assert_eq!(at_each_level(&test, &[this_pc], |_| ()), [Ask, Ask, Ask, Allow, Allow]);
}

#[test]
fn ask_or_block_on_run_commands_covers_every_shell_step() {
    let edit = command("sed -i", &[ChangeFiles], &[]);
    assert_eq!(at_each_level(&edit, &[(RunCommands, Ruling::Block)], |_| ()), [Block; 5]);
    assert_eq!(at_each_level(&edit, &[(RunCommands, Ruling::Ask)], |_| ()), [Ask; 5]);
}

#[test]
fn safeguards_hold_what_they_name() {
    let list = command("ls", &[RunCommands], &[ReadOnly]);
    let read = step(&[EverythingElse, ThisPc], &[ReadOnly]);
    assert_eq!(at_each_level(&list, &[], |c| c.first_command = true), [Ask; 5]);
    assert_eq!(at_each_level(&read, &[], |c| c.first_command = true)[1], Allow);
    assert_eq!(at_each_level(&read, &[], |c| c.ask_each_action = true), [Ask; 5]);
    assert_eq!(at_each_level(&list, &[], |c| c.after_denial = true)[4], Allow);
    assert_eq!(
        at_each_level(&command("make", &[RunCommands], &[]), &[], |c| c.after_denial = true),
        [Ask; 5]
    );
}

#[test]
fn access_limits_cloud_and_outside_runs() {
    let (edit, list) = (step(&[ChangeFiles], &[]), step(&[EverythingElse], &[ReadOnly]));
    let secret = step(&[EverythingElse], &[ReadOnly, Secret]);
    assert_eq!(at_each_level(&list, &[], |c| c.access = Access::Disabled), [Block; 5]);
    assert_eq!(at_each_level(&edit, &[], |c| c.access = Access::ReadOnly), [Block; 5]);
    assert_eq!(at_each_level(&list, &[], |c| c.access = Access::ReadOnly)[1], Allow);
    assert_eq!(at_each_level(&edit, &[], |c| c.place = Place::Cloud), [Ask, Allow, Allow, Allow, Allow]);
    assert_eq!(at_each_level(&edit, &[], |c| c.run.started_from_outside = true), [Ask, Ask, Ask, Ask, Allow]);
    assert_eq!(
        at_each_level(&secret, &[], |c| c.run.has_outside_content = true),
        [Ask, Ask, Ask, Ask, Block]
    );
}

#[test]
fn the_gravest_of_the_strictest_steps_gives_the_reason() {
    let steps = [
        command("ls", &[RunCommands], &[ReadOnly]),
        command("npm test", &[RunCommands], &[]),
        command("git push", &[Send], &[]),
    ];
    let (rows, rules) = (Rows::new(), Rulebook::default());
    let decision = decide(
        &Action { tool: "Bash", app: None, steps: &steps },
        &Context::new(Level::AutoReview, &rows, &rules),
    );
    assert_eq!(decision.steps, [2, 1]);
    assert_eq!(
        decision.because(),
        "Asked because Auto review has no model, so it acts as Ask to change and stops before anything is sent or posted."
    );
}
