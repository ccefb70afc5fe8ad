//! The REPL: Node's, with a loop that can be paused and stepped.
//!
//! A thread reads one line at a time and posts it to the loop's thread, which answers with the next prompt. While the
//! loop runs, lines arrive in its poll phase. While it is paused, its thread waits for them wherever it stopped.

mod colours;
mod commands;
mod complete;
mod editor;
mod evaluate;
mod history;
mod screen;
mod session;
mod stepping;
mod watcher;

use std::io::IsTerminal;
use std::rc::Rc;
use std::sync::Arc;

use minode_insight::controlled::Steered;
use minode_loop::trace::Trace;

use crate::launch::{self, Invocation};
use session::Session;
use watcher::Watcher;

/// Whether the command line asks for the REPL.
pub fn is_wanted(invocation: &Invocation) -> bool {
    let flags = &invocation.startup.flags;
    let runs_code = flags.value("--eval").is_some()
        || flags.is_on("--check")
        || flags.is_on("--test")
        || !invocation.startup.args.is_empty();
    invocation.script.is_none() && (flags.is_on("--interactive") || (!runs_code && std::io::stdin().is_terminal()))
}

/// Runs the REPL and ends the process.
pub fn run(invocation: &Invocation) -> ! {
    if invocation.sealed {
        launch::refuse("--sealed needs a script");
    }
    if invocation.replay.is_some() || invocation.virtual_time {
        launch::refuse("--replay and --virtual-time need a script; in the REPL, use .pause");
    }
    let (schedule, watcher) = (Rc::new(Steered::default()), Arc::new(Watcher::default()));
    let mut setup = launch::narrating();
    (setup.schedule, setup.trace) = (schedule.clone(), Trace::to(watcher.clone()));
    std::process::exit(minode_engine::on_big_stack(|| {
        launch::prepare(invocation, setup).drive(|context| match Session::open(schedule, watcher) {
            Ok(session) => session.drive(invocation, context),
            Err(error) => launch::refuse(&format!("cannot start the REPL: {error}")),
        })
    }))
}
