//! Which module's body runs when: imports first, and an importer as soon as the last `await` that it waits for is over.
//!
//! Boa's own order loses an error that is thrown after a top-level `await` of an import, and stalls in a cycle that has
//! one. So Boa is asked to run one body at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::builtins::promise::{PromiseState, ResolvingFunctions};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsResult, JsValue};

use super::graph::{Record, handled, ignore_rejection};
use crate::host;

/// What a body threw, if it did.
type Outcome = Result<(), JsValue>;

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Unvisited,
    /// On the walk's stack, with the earliest place there that it is known to reach.
    Visited {
        reaches: usize,
    },
    /// For its own `await` or for an import's.
    Waiting,
    Over(Outcome),
}

/// How far a module's evaluation has come.
#[derive(Default)]
pub(super) struct Progress {
    stage: RefCell<Stage>,
    /// Its place among the modules that have had to wait, if it has.
    turn: Cell<Option<usize>>,
    /// How many of its imports it still waits for.
    blockers: Cell<usize>,
    waiters: RefCell<Vec<Rc<Record>>>,
    /// The module through which its cycle was entered, if that is another.
    entrance: RefCell<Option<Rc<Record>>>,
    /// Only if its end has been asked for.
    promise: RefCell<Option<(JsPromise, ResolvingFunctions)>>,
}

#[derive(Default)]
struct Running {
    turns: Cell<usize>,
    /// The bodies that stand at an `await`, with Boa's promise for each.
    bodies: RefCell<Vec<(Rc<Record>, JsPromise)>>,
}

thread_local! {
    /// Whether there are any such bodies. Every promise job asks.
    static HAS_BODIES: Cell<bool> = const { Cell::new(false) };
}

fn stage(record: &Record) -> Stage {
    record.progress.stage.borrow().clone()
}

/// The module that stands for the cycle of this one.
fn entrance(record: &Rc<Record>) -> Rc<Record> {
    record.progress.entrance.borrow().clone().unwrap_or_else(|| record.clone())
}

/// Evaluates a linked module and what it imports.
pub(super) fn evaluate(record: &Rc<Record>, context: &mut Context) -> JsResult<JsPromise> {
    let record = entrance(record);
    let mut stack = Vec::new();
    let outcome = visit(&record, &mut stack, context)?;
    // These have failed with it, or belong to a cycle whose evaluation lies further up the call stack.
    for member in stack {
        leave(&member, outcome.clone(), context)?;
    }
    if let Some((promise, _)) = &*record.progress.promise.borrow() {
        return Ok(promise.clone());
    }
    let (promise, settlers) = JsPromise::new_pending(context);
    record.progress.promise.replace(Some((promise.clone(), settlers)));
    if let Stage::Over(outcome) = stage(&record) {
        end(&record, outcome, context)?;
    }
    handled(promise, context)
}

fn visit(record: &Rc<Record>, stack: &mut Vec<Rc<Record>>, context: &mut Context) -> JsResult<Outcome> {
    match stage(record) {
        Stage::Unvisited => {}
        Stage::Over(outcome) => return Ok(outcome),
        Stage::Visited { .. } | Stage::Waiting => return Ok(Ok(())),
    }
    let (progress, place) = (&record.progress, stack.len());
    let mut earliest = place;
    progress.stage.replace(Stage::Visited { reaches: place });
    stack.push(record.clone());
    for (_, import) in record.edges() {
        if let Err(error) = visit(&import, stack, context)? {
            return Ok(Err(error));
        }
        let import = entrance(&import);
        match stage(&import) {
            Stage::Over(Err(error)) => return Ok(Err(error)),
            Stage::Over(Ok(())) => continue,
            Stage::Visited { reaches } => earliest = earliest.min(reaches),
            Stage::Unvisited | Stage::Waiting => {}
        }
        if import.progress.turn.get().is_some() {
            progress.blockers.set(progress.blockers.get() + 1);
            import.progress.waiters.borrow_mut().push(record.clone());
        }
    }
    progress.stage.replace(Stage::Visited { reaches: earliest });
    if progress.blockers.get() > 0 || record.top_level_await().is_some() {
        let running = host().state::<Running>();
        progress.turn.set(Some(running.turns.replace(running.turns.get() + 1)));
    }
    if progress.blockers.get() == 0
        && let Some(Err(error)) = run_body(record, context)?
    {
        return Ok(Err(error));
    }
    if earliest == place {
        for member in stack.split_off(place) {
            member.progress.entrance.replace(Some(record.clone()).filter(|first| !Rc::ptr_eq(first, &member)));
            leave(&member, Ok(()), context)?;
        }
    }
    Ok(Ok(()))
}

/// Takes a module off the walk's stack.
fn leave(record: &Record, outcome: Outcome, context: &mut Context) -> JsResult<()> {
    if outcome.is_ok() && record.progress.turn.get().is_some() {
        record.progress.stage.replace(Stage::Waiting);
        return Ok(());
    }
    end(record, outcome, context)
}

fn end(record: &Record, outcome: Outcome, context: &mut Context) -> JsResult<()> {
    record.progress.stage.replace(Stage::Over(outcome.clone()));
    let Some((_, settlers)) = record.progress.promise.borrow().clone() else { return Ok(()) };
    match outcome {
        Ok(()) => settlers.resolve.call(&JsValue::undefined(), &[], context),
        Err(error) => settlers.reject.call(&JsValue::undefined(), &[error], context),
    }
    .map(drop)
}

fn outcome_of(body: &JsPromise) -> Option<Outcome> {
    match body.state() {
        PromiseState::Pending => None,
        PromiseState::Fulfilled(_) => Some(Ok(())),
        PromiseState::Rejected(error) => Some(Err(error)),
    }
}

/// Gives `None` for a body that goes on later.
fn run_body(record: &Rc<Record>, context: &mut Context) -> JsResult<Option<Outcome>> {
    let body = record.run_alone(context)?;
    let outcome = outcome_of(&body);
    if outcome != Some(Ok(())) {
        ignore_rejection(&body, context)?;
    }
    if outcome.is_none() {
        host().state::<Running>().bodies.borrow_mut().push((record.clone(), body));
        HAS_BODIES.set(true);
    }
    Ok(outcome)
}

/// Called after each promise job. If that has ended a body, what waited for it runs in the same job, as in V8.
#[inline]
pub(crate) fn after_job(context: &mut Context) -> JsResult<()> {
    if HAS_BODIES.get() { notice_ended_body(context) } else { Ok(()) }
}

fn notice_ended_body(context: &mut Context) -> JsResult<()> {
    let running = host().state::<Running>();
    let mut bodies = running.bodies.borrow_mut();
    let ended = bodies.iter().enumerate().find_map(|(place, (_, body))| Some((place, outcome_of(body)?)));
    let Some((place, outcome)) = ended else { return Ok(()) };
    let (record, _) = bodies.swap_remove(place);
    HAS_BODIES.set(!bodies.is_empty());
    drop(bodies);
    match outcome {
        _ if matches!(stage(&record), Stage::Over(_)) => Ok(()),
        Ok(()) => release_waiters(&record, context),
        Err(error) => fail(&record, &error, context),
    }
}

fn release_waiters(record: &Rc<Record>, context: &mut Context) -> JsResult<()> {
    end(record, Ok(()), context)?;
    // A module with no `await` of its own ends at once, so its waiters are free too.
    let (mut free, mut ending) = (Vec::new(), vec![record.clone()]);
    while let Some(blocker) = ending.pop() {
        for waiter in blocker.progress.waiters.borrow().iter() {
            let blockers = &waiter.progress.blockers;
            blockers.set(blockers.get() - 1);
            if blockers.get() == 0 && !matches!(stage(&entrance(waiter)), Stage::Over(Err(_))) {
                free.push(waiter.clone());
                ending.extend(waiter.top_level_await().is_none().then(|| waiter.clone()));
            }
        }
    }
    free.sort_by_key(|waiter| waiter.progress.turn.get());
    for waiter in free.iter().filter(|waiter| !matches!(stage(waiter), Stage::Over(_))) {
        match run_body(waiter, context)? {
            Some(Ok(())) => end(waiter, Ok(()), context)?,
            Some(Err(error)) => fail(waiter, &error, context)?,
            None => {}
        }
    }
    Ok(())
}

/// As in V8, those that wait for it are rejected before it.
fn fail(record: &Record, error: &JsValue, context: &mut Context) -> JsResult<()> {
    if matches!(stage(record), Stage::Over(_)) {
        return Ok(());
    }
    for waiter in record.progress.waiters.take() {
        fail(&waiter, error, context)?;
    }
    end(record, Err(error.clone()), context)
}
