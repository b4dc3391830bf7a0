//! The `sayso` program: the hook that agents run, and the person's command line.

mod arguments;
mod commands;
mod hook;
mod input;
mod launch;
mod passphrase;
mod settings;
mod show;
mod submit;
mod system;

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // The hook starts for every tool call, so it doesn't wait for the whole command line to be described.
    let words: Vec<_> = env::args_os().skip(1).collect();
    match words.split_first() {
        Some((first, rest))
            if first == "hook" && !rest.iter().any(|word| word == "-h" || word == "--help") =>
        {
            hook::main(rest)
        }
        _ => {
            #[cfg(static_glibc)]
            system::use_built_in_name_services();
            commands::main()
        }
    }
}
