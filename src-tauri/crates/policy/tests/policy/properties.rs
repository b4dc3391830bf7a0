use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use sayso_policy::*;

use crate::words;

// Small pools, so that rules and steps often meet.
const COMMANDS: &[&str] = &["git", "git push", "git push --force", "cat", "cat .env", "rm"];
const PATHS: &[&str] = &["/app", "/app/src", "/app/.env", "/other"];
const HOSTS: &[&str] = &["example.com", "docs.example.com", "example.org"];
const RULINGS: &[Ruling] = &[Ruling::Allow, Ruling::Ask, Ruling::Block];

#[derive(Clone, Debug)]
struct Case {
    steps: Vec<Step>,
    level: Level,
    rows: Rows,
    rules: Vec<Rule>,
    switches: [bool; 6],
}

impl Case {
    fn verdict(&self) -> Verdict {
        let rules = (1..).zip(self.rules.iter().cloned()).collect();
        let [first_command, ask_each_action, after_denial, started_from_outside, has_outside_content, cloud] =
            self.switches;
        let context = Context {
            bot: Some(1),
            thread: Some(1),
            first_command,
            ask_each_action,
            after_denial,
            run: Run { started_from_outside, has_outside_content },
            place: if cloud { Place::Cloud } else { Place::ThisPc },
            ..Context::new(self.level, &self.rows, &rules)
        };
        decide(&Action { tool: "run", app: Some("box"), steps: &self.steps }, &context).verdict
    }
}

prop_compose! {
    fn any_step()(
        kinds in subsequence(Kind::ALL.to_vec(), 1..=3),
        marks in subsequence(vec![Mark::ReadOnly, Mark::Opaque, Mark::Secret, Mark::Irreversible], 0..=1),
        hazard in proptest::option::weighted(0.1, select(vec![Hazard::PlantsCode, Hazard::OwnInstructions])),
        line in select(COMMANDS),
        other in select(COMMANDS),
        paths in subsequence(PATHS, 0..=2),
        hosts in subsequence(HOSTS, 0..=2),
        shell: bool,
    ) -> Step {
        Step {
            shell,
            hazards: hazard.into_iter().collect(),
            words: words(line),
            other_words: vec![words(other)],
            secrets: paths.iter().filter(|path| path.ends_with(".env")).map(Into::into).collect(),
            paths: paths.into_iter().map(Into::into).collect(),
            hosts: hosts.into_iter().map(Into::into).collect(),
            ..crate::step(&kinds, &marks)
        }
    }
}

prop_compose! {
    fn any_rule()(
        ruling in select(RULINGS),
        target in prop_oneof![
            Just(Target::App { app: "box".into() }),
            Just(Target::Tool { app: Some("box".into()), tool: "run".into() }),
            select(HOSTS).prop_map(|host| Target::Site { host: host.into() }),
            select(COMMANDS).prop_map(|line| Target::Command { words: words(line) }),
            select(PATHS).prop_map(|path| Target::Folder { path: path.into() }),
        ],
        scope in select(vec![Scope::Thread { thread: 1 }, Scope::Bot { bot: 1 }, Scope::Everywhere]),
        covers in subsequence(vec![Kind::Send, Kind::Delete], 0..=2),
    ) -> Rule {
        Rule { ruling, target, scope, covers }
    }
}

prop_compose! {
    fn any_case()(
        steps in vec(any_step(), 1..3),
        level in select(Level::ALL.to_vec()),
        rows in btree_map(select(Kind::ALL.to_vec()), select(RULINGS), 0..3),
        rules in vec(any_rule(), 1..6),
        switches in proptest::array::uniform6(proptest::bool::weighted(0.1)),
    ) -> Case {
        Case { steps, level, rows, rules, switches }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tightening_a_rule_never_loosens_a_result(case in any_case(), which: Index, ruling in select(RULINGS)) {
        let mut tighter = case.clone();
        let rule = which.get_mut(&mut tighter.rules);
        rule.ruling = rule.ruling.max(ruling);
        prop_assert!(tighter.verdict() >= case.verdict());
    }

    #[test]
    fn tightening_a_row_never_loosens_a_result(case in any_case(), kind in select(Kind::ALL.to_vec())) {
        let verdicts = [Some(Ruling::Allow), None, Some(Ruling::Ask), Some(Ruling::Block)].map(|ruling| {
            let mut case = case.clone();
            case.rows.remove(&kind);
            case.rows.extend(ruling.map(|ruling| (kind, ruling)));
            case.verdict()
        });
        prop_assert!(verdicts.is_sorted(), "{verdicts:?}");
    }

    #[test]
    fn a_looser_level_allows_all_that_a_stricter_one_does(case in any_case()) {
        let allowed = Level::ALL.map(|level| Case { level, ..case.clone() }.verdict() == Verdict::Allow);
        prop_assert!(allowed.is_sorted(), "{allowed:?}");
    }

    #[test]
    fn a_row_on_block_holds_at_every_level(mut case in any_case()) {
        case.rows.extend(case.steps[0].kinds.first().map(|kind| (*kind, Ruling::Block)));
        prop_assert_eq!(case.verdict(), Verdict::Block);
    }

    #[test]
    fn a_rule_that_blocks_at_one_level_blocks_at_all(case in any_case()) {
        if (Case { level: Level::AskForApproval, ..case.clone() }).verdict() == Verdict::Block {
            prop_assert_eq!(case.verdict(), Verdict::Block);
        }
    }

    #[test]
    fn no_rule_or_row_skips_a_safeguard(mut case in any_case(), which in 0..4usize) {
        case.rows = Kind::ALL.map(|kind| (kind, Ruling::Allow)).into();
        case.rules.iter_mut().for_each(|rule| rule.ruling = Ruling::Allow);
        case.steps[0].shell = true;
        case.switches[5] = false;
        match which {
            0 | 1 => case.switches[which] = true,
            2 => case.steps[0].hazards = [Hazard::AltersGate].into(),
            _ => case.steps[0].hazards = [Hazard::Wipes].into(),
        }
        prop_assert_ne!(case.verdict(), Verdict::Allow);
    }

    #[test]
    fn an_action_gets_the_strictest_verdict_of_its_steps(case in any_case()) {
        let alone = case.steps.iter().map(|step| Case { steps: vec![step.clone()], ..case.clone() }.verdict());
        prop_assert_eq!(alone.max(), Some(case.verdict()));
    }
}
