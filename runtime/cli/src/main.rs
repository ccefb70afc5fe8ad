//! The `minode` command.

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
static ALLOCATOR: Metered<MiMalloc> = Metered { inner: MiMalloc, on_large_block: minode_loop::huge_pages::advise };

fn main() {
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
}
