//! The `await`s that have not resumed, the promises that their makers have not settled, and what waits for what.
//!
//! They are held strongly, because what is stuck for good is garbage.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_engine::{Dependent, FunctionCode, Properties, Suspended, dependents_of};
use minode_loop::examination::{Wait, WaitKind};
use minode_loop::trace::Position;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{current, is_observing, now};
use crate::host;

/// Those that have gone on are cleared out whenever the list has doubled, and is at least this long.
const FEWEST_SWEPT: usize = 256;
/// With more than this many waiting, a crowded line keeps only its oldest and its newest.
const MOST_WAITS: usize = 10_000;
const KEPT_AT_EACH_END: usize = 100;
/// A promise that has been parked for this long may be part of a deadlock.
const LONG_PARKED: Duration = Duration::from_millis(300);

struct Entry {
    /// The handler of an `await`, or else a promise.
    object: JsObject,
    kind: WaitKind,
    at: Option<Position>,
    /// The function that made the promise.
    maker: Option<FunctionCode>,
    /// When a census first saw it.
    seen: Option<Duration>,
}

impl Entry {
    fn is_waiting(&self) -> bool {
        if self.kind == WaitKind::Await { Suspended::behind(&self.object).is_some() } else { is_pending(&self.object) }
    }
}

fn is_pending(promise: &JsObject) -> bool {
    JsPromise::from_object(promise.clone()).is_ok_and(|promise| matches!(promise.state(), PromiseState::Pending))
}

#[derive(Default)]
pub(super) struct Waits {
    /// From the oldest.
    entries: RefCell<Vec<Entry>>,
    sweep_at: Cell<usize>,
    /// What each executor in progress has started so far.
    executors: RefCell<Vec<WaitKind>>,
}

/// Tells of an `await`, which `handler` will resume.
pub(crate) fn note_await(handler: &JsObject, at: Option<Position>) {
    if is_observing() {
        current().waits.add(Entry { object: handler.clone(), kind: WaitKind::Await, at, maker: None, seen: None });
    }
}

/// From now on, notes each promise that its maker is to settle.
pub(super) fn observe_promises(context: &Context) {
    let class = context.intrinsics().constructors().promise().constructor();
    let with_resolvers = minode_engine::own_value(&class, &js_string!("withResolvers").into());
    for function in with_resolvers.and_then(|it| it.as_object()).into_iter().chain([class]) {
        minode_engine::intercept(&function, make_promise);
    }
}

/// Makes a promise, or the object of `Promise.withResolvers`.
fn make_promise(
    original: &NativeFunction,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    // The engine makes its own promises with a native executor.
    if args.first().and_then(JsValue::as_object).is_some_and(|executor| executor.is::<NativeFunctionObject>()) {
        return original.call(this, args, context);
    }
    let examination = current();
    let waits = &examination.waits;
    waits.executors.borrow_mut().push(WaitKind::Parked);
    let older = waits.entries.borrow().len();
    let made = original.call(this, args, context);
    let started = waits.executors.borrow_mut().pop().unwrap_or(WaitKind::Parked);
    waits.note_source(|| started.clone());
    let made = made?;
    let promise = match made.as_object() {
        Some(resolvers) if made.as_promise().is_none() => resolvers.read(js_string!("promise"), context)?.as_object(),
        promise => promise,
    };
    if let Some(object) = promise.filter(is_pending) {
        let at = host().position(context);
        let is_library = !at.is_some_and(|at| at.direct);
        let kind = if is_library && started == WaitKind::Parked { WaitKind::Library } else { started };
        waits.add(Entry { object, kind, at, maker: FunctionCode::running(context), seen: None });
        // It is older than whatever its executor has made.
        if let Some(newer @ [_, ..]) = waits.entries.borrow_mut().get_mut(older..) {
            newer.rotate_right(1);
        }
    }
    Ok(made)
}

impl Waits {
    /// Tells of something that could settle the promise that is being made, if one is. The first counts.
    pub(super) fn note_source(&self, source: impl FnOnce() -> WaitKind) {
        if let Some(started @ WaitKind::Parked) = self.executors.borrow_mut().last_mut() {
            *started = source();
        }
    }

    fn add(&self, entry: Entry) {
        let mut entries = self.entries.borrow_mut();
        if entries.len() >= self.sweep_at.get() {
            sweep(&mut entries);
            self.sweep_at.set(FEWEST_SWEPT.max(2 * entries.len()));
        }
        entries.push(entry);
    }

    pub(super) fn survey(&self, is_last: bool) -> Vec<Wait> {
        let (mut entries, now) = (self.entries.borrow_mut(), now());
        sweep(&mut entries);
        let mut may_be_deadlocked = false;
        for entry in entries.iter_mut() {
            let age = now - *entry.seen.get_or_insert(now);
            may_be_deadlocked |= entry.kind == WaitKind::Parked && age >= LONG_PARKED;
        }
        if is_last || may_be_deadlocked { describe(&entries, now) } else { Vec::new() }
    }
}

fn sweep(entries: &mut Vec<Entry>) {
    entries.retain(Entry::is_waiting);
    if entries.len() > MOST_WAITS {
        let mut lines = FxHashMap::<Option<Position>, (usize, usize)>::default();
        entries.iter().for_each(|entry| lines.entry(entry.at).or_default().1 += 1);
        entries.retain(|entry| {
            let (before, after) = lines.entry(entry.at).or_default();
            *before += 1;
            *after -= 1;
            *before <= KEPT_AT_EACH_END || *after < KEPT_AT_EACH_END
        });
    }
}

fn describe(entries: &[Entry], now: Duration) -> Vec<Wait> {
    let places: FxHashMap<_, _> = entries.iter().enumerate().map(|(place, entry)| (&entry.object, place)).collect();
    let mut functions = FxHashMap::default();
    let (mut waits, mut links) = (Vec::new(), Vec::new());
    for (place, entry) in entries.iter().enumerate() {
        let suspension = Suspended::behind(&entry.object);
        let (function, start, end) = functions.entry(entry.at).or_insert_with(|| {
            let code = suspension.as_ref().map(|it| &it.code).or(entry.maker.as_ref());
            let origin = code.and_then(FunctionCode::origin);
            origin
                .map(|origin| {
                    (origin.name, Some(host().position_at(origin.start)), Some(host().position_at(origin.end)))
                })
                .unwrap_or_default()
        });
        let (kind, age) = (entry.kind.clone(), now - entry.seen.unwrap_or(now));
        waits.push(Wait {
            kind,
            at: entry.at,
            function: function.clone(),
            start: *start,
            end: *end,
            age,
            on: Vec::new(),
        });
        let promise = suspension.map_or_else(|| Some(entry.object.clone()), |suspension| suspension.promise);
        links.extend(waiters_of(promise, &places).into_iter().map(|waiter| (waiter, place as u32)));
    }
    links.into_iter().for_each(|(waiter, awaited)| waits[waiter].on.push(awaited));
    waits
}

/// The entries that wait for `promise`, through any promises that are not entries themselves.
fn waiters_of(promise: Option<JsObject>, places: &FxHashMap<&JsObject, usize>) -> Vec<usize> {
    let (mut waiters, mut passed) = (Vec::new(), FxHashSet::default());
    let mut ahead = Vec::from_iter(promise);
    while let Some(promise) = ahead.pop() {
        for dependent in dependents_of(&promise) {
            let (Dependent::Await(object) | Dependent::Promise(object)) = &dependent;
            match (places.get(object), dependent) {
                (Some(&place), _) => waiters.push(place),
                (None, Dependent::Promise(next)) if passed.insert(next.clone()) => ahead.push(next),
                // A function of the library waits here, so whatever waits for that does too.
                (None, Dependent::Await(handler)) if passed.insert(handler.clone()) => {
                    ahead.extend(Suspended::behind(&handler).and_then(|suspension| suspension.promise));
                }
                _ => {}
            }
        }
    }
    waiters
}
