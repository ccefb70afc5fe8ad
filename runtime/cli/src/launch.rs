//! Running a script on the main thread.

use minode_host::{Runtime, Setup};

/// A script to run, with its flags and arguments.
pub struct Invocation {
    /// The script's path.
    pub script: String,
}

/// The setup of a plain run. A tool replaces its `trace` or its `schedule`.
pub fn setup() -> Setup {
    Setup::new(minode_bindings::SERVICES)
}

/// Runs the script and ends the process.
pub fn launch(invocation: &Invocation, setup: Setup) -> ! {
    minode_engine::on_big_stack(|| run(&mut prepare(invocation, setup), invocation))
}

/// Builds the runtime, inside `on_big_stack`. It starts no thread, so the process can still fork.
pub fn prepare(_: &Invocation, setup: Setup) -> Runtime {
    Runtime::new(setup).unwrap_or_else(|error| {
        eprintln!("minode: cannot start: {error}");
        std::process::exit(1)
    })
}

/// Runs the script on a prepared runtime and ends the process.
pub fn run(runtime: &mut Runtime, invocation: &Invocation) -> ! {
    std::process::exit(runtime.run(|context| minode_host::modules::run_file(&invocation.script, context)))
}
