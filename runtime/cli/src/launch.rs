//! Running a program on the main thread.

use minode_bindings::run_program;
use minode_host::{Runtime, Setup};
use minode_world::Seal;

pub use crate::invocation::Invocation;

/// Node's exit code for a command line that it cannot use.
const INVALID_ARGUMENT: i32 = 9;

/// Ends the process over a bad command line.
pub fn refuse(problem: &str) -> ! {
    eprintln!("minode: {problem}");
    std::process::exit(INVALID_ARGUMENT)
}

/// The setup of a plain run. A tool replaces its `trace` or its `schedule`.
pub fn setup() -> Setup {
    Setup::new(minode_bindings::SERVICES)
}

/// The same for a run that is to be explained.
pub fn narrating() -> Setup {
    let mut setup = setup();
    setup.options.narrates = true;
    setup
}

/// Runs the program and ends the process.
pub fn launch(invocation: &Invocation, setup: Setup) -> ! {
    minode_engine::on_big_stack(|| run(&mut prepare(invocation, setup), invocation))
}

/// Builds the runtime, inside `on_big_stack`. It starts no thread, so the process can still fork.
pub fn prepare(invocation: &Invocation, mut setup: Setup) -> Runtime {
    if let Err(problem) = crate::commands::explore::apply_schedule(invocation, &mut setup) {
        refuse(&problem);
    }
    setup.options.rejections = invocation.startup.rejection_mode().unwrap_or_default();
    // A report on tests names the line of each.
    if setup.trace.is_on() || invocation.is_test() || std::env::var_os("NODE_TEST_CONTEXT").is_some() {
        minode_engine::mark_positions();
    }
    let runtime = Runtime::new(setup).unwrap_or_else(|error| {
        eprintln!("minode: cannot start: {error}");
        std::process::exit(1)
    });
    invocation.startup.clone().apply();
    runtime
}

fn seal(rules: Seal) -> std::io::Result<()> {
    if rules.has_files_for_streams {
        rustix::stdio::dup2_stdin(minode_world::captured_stdin()?)?;
    }
    minode_world::seal(rules)
}

/// Runs the program on a prepared runtime and ends the process.
pub fn run(runtime: &mut Runtime, invocation: &Invocation) -> ! {
    if let Some(Err(error)) = invocation.seal().map(seal) {
        refuse(&format!("cannot seal the run: {error}"));
    }
    let entry = invocation.entry().unwrap_or_else(|error| refuse(&format!("cannot read standard input: {error}")));
    std::process::exit(runtime.run(|context| run_program(entry, context)))
}
