//! The `minode` command.

// Rust's own entry reads /proc to guard a stack on which no script runs, which takes 3% of a small run.
#![cfg_attr(not(test), no_main)]

mod commands;
mod cpu_prof;
mod empty_slices;
mod help;
mod inheritance;
mod invocation;
mod launch;
mod repl;

use std::ffi::{c_char, c_int};
use std::io::Write;

use invocation::Invocation;
use mimalloc::MiMalloc;
use minode_engine::Metered;

#[global_allocator]
static ALLOCATOR: Metered<MiMalloc> = Metered(MiMalloc);

/// # Safety
/// Only the C library calls this, with the command line.
#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, allow(dead_code, reason = "the test harness has an entry of its own"))]
unsafe extern "C" fn main(argc: c_int, argv: *const *mut c_char) -> c_int {
    inheritance::settle();
    // SAFETY: the caller's promise. Without Rust's own entry, only glibc would fill `std::env::args`.
    let args = &unsafe { inheritance::arguments(argc, argv) };
    if let Some(command) = args.first().and_then(|name| commands::find(name)) {
        std::process::exit((command.run)(&args[1..]));
    }
    let invocation = Invocation::parse(args).unwrap_or_else(|problem| launch::refuse(&problem));
    let flags = &invocation.startup.flags;
    let answer = if flags.is_on("--version") {
        format!("minode {}\n", env!("CARGO_PKG_VERSION"))
    } else if flags.is_on("--help") {
        help::usage()
    } else if let Some(shell) = flags.value("--completion") {
        help::completions(shell).unwrap_or_else(|| launch::refuse("--completion takes bash, zsh or fish"))
    } else if repl::is_wanted(&invocation) {
        repl::run(&invocation)
    } else if let Some(profiles) = cpu_prof::wanted(&invocation).unwrap_or_else(|problem| launch::refuse(&problem)) {
        cpu_prof::run(&invocation, profiles)
    } else {
        launch::launch(&invocation, launch::setup())
    };
    // A reader such as `head` may have left already.
    let _ = std::io::stdout().write_all(answer.as_bytes());
    std::process::exit(0)
}
