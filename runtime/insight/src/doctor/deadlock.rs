//! Tells a chain of waits that is stuck on itself from one that is stuck on something else.
//!
//! A cycle of promises shows in the census. A limiter's or a lock's does not, since its last step is a function kept in
//! a queue, so those are known by their shape.

use minode_loop::examination::WaitKind;
use minode_loop::trace::Position;

use super::Finale;
use super::site::Spot;
use super::waits::{Chains, Knot, is_own_await};

/// How many links of its own a limiter may have at the end of a chain.
const LONGEST_GATE: usize = 3;
/// What the functions are called that take a lock or a slot, and those that give it back.
const TAKERS: [&str; 6] = ["acquire", "lock", "connect", "getConnection", "obtain", "enter"];
const GIVERS: [&str; 3] = ["release", "unlock", "leave"];

pub(super) struct Deadlock {
    pub at: Spot,
    pub headline: String,
    pub reason: String,
    pub fix: &'static str,
}

pub(super) fn find(chains: &Chains<'_>, knot: &Knot, finale: Finale) -> Option<Deadlock> {
    if knot.is_cycle {
        return Some(cycle(chains, knot));
    }
    is_parked(chains, knot, finale).then_some(())?;
    re_entry(chains, knot, finale).or_else(|| held_lock(chains, knot, finale))
}

/// Whether all that a knot waits for is promises that only other code of the program could settle, and for long.
pub(super) fn is_parked(chains: &Chains<'_>, knot: &Knot, finale: Finale) -> bool {
    let mut ends = knot.members.iter().map(|&wait| &chains.waits[wait]).filter(|wait| wait.on.is_empty());
    ends.all(|end| end.kind == WaitKind::Parked && finale.has_outlasted(end.age))
}

/// Whether some call of the function that starts at `start` may yet go on, and so give back what it holds.
fn may_go_on(chains: &Chains<'_>, start: Option<Position>, finale: Finale) -> bool {
    let is_in = |knot: &&Knot| knot.members.iter().any(|&wait| chains.waits[wait].start == start);
    let is_alive = |knot: &Knot| {
        knot.members.iter().any(|&wait| chains.waits[wait].on.is_empty() && chains.waits[wait].kind != WaitKind::Parked)
    };
    finale != Finale::Dry && chains.knots.iter().filter(is_in).any(is_alive)
}

/// The innermost of the user's `await`s among some waits.
fn own_await(chains: &Chains<'_>, waits: &[usize]) -> Option<usize> {
    waits.iter().copied().rfind(|&wait| is_own_await(&chains.waits[wait]))
}

fn verdict(chains: &Chains<'_>, knot: &Knot) -> &'static str {
    if knot.path.iter().any(|wait| chains.inferred.contains(wait)) { "likely a deadlock" } else { "deadlock" }
}

fn cycle(chains: &Chains<'_>, knot: &Knot) -> Deadlock {
    let at = chains.spot(own_await(chains, &knot.path).or(own_await(chains, &knot.members)).unwrap_or(knot.path[0]));
    Deadlock {
        headline: format!("{}: the await at {at} waits for itself", verdict(chains, knot)),
        at,
        reason: "The chain leads back into itself, so none of its links can go first.".into(),
        fix: "break the cycle: do not wait for something that is itself waiting for this function's result.",
    }
}

/// A function that is waiting for the work that it was given, and that this work has called again.
fn re_entry(chains: &Chains<'_>, knot: &Knot, finale: Finale) -> Option<Deadlock> {
    let (path, wait) = (&knot.path, |place: usize| &chains.waits[knot.path[place]]);
    let is_re_entry = |&(outer, inner): &(usize, usize)| {
        let (first, second) = (wait(outer), wait(inner));
        let calls_itself = || {
            let call = format!("{}(", first.function);
            !first.function.is_empty() && chains.spot(path[outer]).source().is_some_and(|line| line.contains(&call))
        };
        // The outer call is past the point at which the inner one stands.
        let is_past = match (&first.kind, &second.kind) {
            (WaitKind::Await, WaitKind::Await) => first.at != second.at && !calls_itself(),
            (WaitKind::Await, _) => false,
            _ => second.kind != WaitKind::Await,
        };
        first.start.is_some() && first.start == second.start && is_past
    };
    let inner_places = (path.len().saturating_sub(LONGEST_GATE)..path.len()).rev();
    let (outer, inner) =
        inner_places.flat_map(|inner| (0..inner).rev().map(move |outer| (outer, inner))).find(is_re_entry)?;
    if may_go_on(chains, wait(outer).start, finale) {
        return None;
    }
    let at = chains.spot(own_await(chains, &path[outer + 1..inner]).or(own_await(chains, path)).unwrap_or(path[inner]));
    let queued = chains.spot(path[inner]);
    Some(Deadlock {
        headline: format!("{}: the await at {at} waits for a limiter or a lock from inside it", verdict(chains, knot)),
        at,
        reason: format!(
            "The outer calls keep their slots until the inner ones end, which are queued for a slot at {queued}."
        ),
        fix: "give the inner calls a limiter of their own, or limit only the innermost work. More slots only put it off.",
    })
}

/// Whether a line awaits a call that takes a lock or a slot.
pub(super) fn takes(line: &str) -> bool {
    let callee = line.split_once("await ").and_then(|(_, rest)| rest.split_once('(')).map(|(callee, _)| callee);
    callee.and_then(|callee| callee.rsplit('.').next()).is_some_and(|name| TAKERS.iter().any(|it| name.starts_with(it)))
}

/// The earlier line on which the function of an `await` has taken something, and not given it back.
fn held_by(chains: &Chains<'_>, wait: usize) -> Option<Spot> {
    let mut lines = chains.spot(wait).lines_from(chains.waits[wait].start?.line);
    lines.pop();
    let gives = |line: &str| !takes(line) && GIVERS.iter().any(|giver| line.contains(&format!("{giver}(")));
    lines.into_iter().rev().take_while(|(_, line)| !gives(line)).find(|(_, line)| takes(line)).map(|(spot, _)| spot)
}

/// A function that has taken a lock and waits for one. Only the text tells of this, so it is not claimed as certain.
fn held_lock(chains: &Chains<'_>, knot: &Knot, finale: Finale) -> Option<Deadlock> {
    let awaits = || knot.path.iter().copied().filter(|&wait| is_own_await(&chains.waits[wait])).rev();
    let at = awaits()
        .take(LONGEST_GATE)
        .map(|wait| chains.spot(wait))
        .find(|at| at.source().is_some_and(|it| takes(&it)))?;
    let (holder, held) = awaits().find_map(|wait| Some((wait, held_by(chains, wait)?)))?;
    (!may_go_on(chains, chains.waits[holder].start, finale)).then(|| Deadlock {
        headline: format!("likely a deadlock: the await at {at} waits for a lock or a slot while it holds one"),
        at,
        reason: format!("What was taken at {held} is given back only once this wait is over."),
        fix: "pass on what is already held, or give it back first. Where two are needed, take them in one order everywhere.",
    })
}
