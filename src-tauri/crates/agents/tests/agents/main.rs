#![allow(clippy::unwrap_used, clippy::panic)]

mod claude_code;
mod connection;
mod dialects;
mod spellings;

fn claude() -> &'static sayso_agents::Agent {
    sayso_agents::find("claude-code").unwrap()
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
