//! Refusing what a sealed run cannot undo, before it happens.

use std::cell::RefCell;
use std::fmt::Arguments;

use minode_host::errors::{self, Outcome};
use minode_host::host;
use rustc_hash::FxHashSet;

/// The refusals that this thread has reported.
#[derive(Default)]
struct Reported(RefCell<FxHashSet<String>>);

/// Checks that this run may start `program`.
pub(crate) fn start_program(program: &str) -> Outcome<()> {
    let is_allowed = minode_world::rules().is_none_or(|rules| rules.allow_child);
    if is_allowed { Ok(()) } else { refuse(format_args!("start {program}"), "--allow-child") }
}

/// Checks that this run may act on the process that the program calls `id`, and gives the kernel's id for it.
pub(crate) fn affect_process(id: i32) -> Outcome<i32> {
    if !minode_world::process::may_affect(id) {
        refuse(format_args!("act on process {id}"), "--allow-child")?;
    }
    Ok(minode_world::process::real_id(id))
}

/// Checks that this run may reach a peer outside the script, whose timing no schedule controls.
pub(crate) fn reach_outside(peer: Arguments<'_>) -> Outcome<()> {
    if minode_world::rules().is_some_and(|rules| !rules.allow_net) {
        return refuse(format_args!("reach {peer}"), "--allow-net");
    }
    host().event_loop().note_outside("a peer on the network");
    Ok(())
}

/// The script may catch the error and go on, so the user and the schedule are told as well.
fn refuse(action: Arguments<'_>, flag: &'static str) -> Outcome<()> {
    let host = host();
    let refusal = format!("to {action}, which {flag} allows");
    if host.state::<Reported>().0.borrow_mut().insert(refusal.clone()) {
        eprintln!("minode: this sealed run tried {refusal}");
    }
    host.event_loop().note_refused(&refusal);
    Err(errors::ERR_SEALED.with([&action, &flag]))
}
