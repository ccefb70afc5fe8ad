//! The `minode` command.

// Rust's own entry reads /proc to guard a stack on which no script runs, which takes 3% of a small run.
#![cfg_attr(not(test), no_main)]

mod commands;
mod empty_slices;
mod help;
mod invocation;
mod launch;
mod repl;

use std::io::Write;

use invocation::Invocation;
use mimalloc::MiMalloc;
use minode_engine::Metered;

#[global_allocator]
static ALLOCATOR: Metered<MiMalloc> = Metered(MiMalloc);

#[cfg_attr(not(test), unsafe(no_mangle))]
extern "C" fn main() -> std::ffi::c_int {
    launch::settle_process();
    let args: Vec<String> = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    if let Some(command) = args.first().and_then(|name| commands::find(name)) {
        std::process::exit((command.run)(&args[1..]));
    }
    let invocation = Invocation::parse(&args).unwrap_or_else(|problem| launch::refuse(&problem));
    let flags = &invocation.startup.flags;
    let answer = if flags.is_on("--version") {
        format!("minode {}\n", env!("CARGO_PKG_VERSION"))
    } else if flags.is_on("--help") {
        help::usage()
    } else if let Some(shell) = flags.value("--completion") {
        help::completions(shell).unwrap_or_else(|| launch::refuse("--completion takes bash, zsh or fish"))
    } else if repl::is_wanted(&invocation) {
        repl::run(&invocation)
    } else {
        launch::launch(&invocation, launch::setup())
    };
    // A reader such as `head` may have left already.
    let _ = std::io::stdout().write_all(answer.as_bytes());
    std::process::exit(0)
}
