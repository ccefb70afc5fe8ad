//! What waits for a promise.
//!
//! Boa's handlers are closures, which are told apart by their tables of methods. Those tables are learnt, and these
//! mirrors confirmed, from a small script in a context of its own. That takes too long to do at start-up, so it is done
//! when the first stack needs them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ptr;
use std::rc::Rc;
use std::sync::OnceLock;

use boa_engine::builtins::async_generator::AsyncGenerator;
use boa_engine::builtins::promise::{Promise, PromiseState, ResolvingFunctions};
use boa_engine::job::JobCallback;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsFunction;
use boa_engine::vm::CallFrame;
use boa_engine::{Context, JsError, JsObject, JsValue, NativeFunction, Source};
use boa_gc::{Finalize, Gc, Trace, empty_trace};

use super::native;
use super::vm::promise_of;

/// Boa's `Promise`.
pub(super) struct Pending {
    pub(super) state: PromiseState,
    on_fulfilled: Vec<Reaction>,
    on_rejected: Vec<Reaction>,
    _is_handled: bool,
}

/// Boa's `ReactionRecord`.
struct Reaction {
    derived: Option<Capability>,
    _is_for_rejection: bool,
    handler: Option<JobCallback>,
}

/// Boa's `PromiseCapability`.
struct Capability {
    promise: JsObject,
    _functions: ResolvingFunctions,
}

/// Boa's `GeneratorContext`.
struct Suspended {
    stack: Vec<JsValue>,
    frame: Option<CallFrame>,
}

/// Boa's `AsyncGenerator`.
struct Generator {
    _state: GeneratorState,
    _suspended: Option<Suspended>,
    requests: VecDeque<Request>,
}

#[expect(dead_code, reason = "only Boa makes these")]
enum GeneratorState {
    SuspendedStart,
    SuspendedYield,
    Executing,
    DrainingQueue,
    Completed,
}

/// Boa's `AsyncGeneratorRequest`.
struct Request {
    _completion: Completion,
    capability: Capability,
}

#[expect(dead_code, reason = "only Boa makes these")]
enum Completion {
    Normal(JsValue),
    Return(JsValue),
    Throw(JsError),
}

/// What the handler captures that `Promise.all` gives to one of its promises.
struct Element {
    _is_called: Rc<Cell<bool>>,
    index: usize,
    _values: Gc<()>,
    resolve: JsFunction,
    _remaining: Rc<Cell<i32>>,
}

/// Lets a `Gc` of Boa's be read as one of a mirror. The collector goes by the allocation's own table, never by this.
struct Mirrored<T>(T);

impl<T> Finalize for Mirrored<T> {}

// SAFETY: no value of this type is ever made, so none is traced.
unsafe impl<T> Trace for Mirrored<T> {
    empty_trace!();
}

/// What the handlers of an `await`, and the functions that settle a promise, capture. It is emptied when one is called.
type Shared<T> = Gc<Mirrored<Cell<Option<T>>>>;

const _: () = assert!(size_of::<Pending>() == size_of::<Promise>());
const _: () = assert!(size_of::<Generator>() == size_of::<AsyncGenerator>());
const _: () = assert!(size_of::<[usize; 2]>() == size_of::<NativeFunction>());

/// The addresses of the tables of Boa's closures.
struct Closures {
    resume: [usize; 2],
    resolve: usize,
    element: usize,
    /// That of `Promise.allSettled`, which captures the same as that of `Promise.all`.
    settled_element: usize,
}

pub(crate) enum Waiter {
    /// A function that stands at an `await`, with the promise that it will settle.
    Function { frame: CallFrame, promise: Option<JsObject> },
    /// A `Promise.all`, with the place of the awaited promise in its list.
    All { index: usize, promise: Option<JsObject> },
    /// A promise that follows the awaited one, or that `then` has derived from it.
    Promise(JsObject),
}

impl Waiter {
    pub(crate) fn promise(&self) -> Option<&JsObject> {
        match self {
            Self::Function { promise, .. } | Self::All { promise, .. } => promise.as_ref(),
            Self::Promise(promise) => Some(promise),
        }
    }
}

impl Pending {
    pub(super) fn of(promise: &Promise) -> &Self {
        // SAFETY: the two have one layout.
        unsafe { &*ptr::from_ref(promise).cast() }
    }

    pub(super) fn has_reactions(&self) -> bool {
        !self.on_fulfilled.is_empty() || !self.on_rejected.is_empty()
    }
}

/// `Promise.resolve(value)` for a value that has no `then`. Boa would make three functions on the way.
pub fn fulfilled_promise(value: JsValue, context: &Context) -> JsObject {
    let state = PromiseState::Fulfilled(value);
    let mirror = Pending { state, on_fulfilled: Vec::new(), on_rejected: Vec::new(), _is_handled: false };
    // SAFETY: the two have one layout, which is checked at start-up, and the lists are empty.
    let promise = unsafe { std::mem::transmute::<Pending, Promise>(mirror) };
    let prototype = context.intrinsics().constructors().promise().prototype();
    let promise = JsObject::new(context.root_shape(), prototype, promise).upcast();
    crate::objects::route_reads(&promise);
    promise
}

/// The one thing that waits for `promise`, if there is exactly one.
pub(crate) fn waiter_for(promise: &JsObject) -> Option<Waiter> {
    let (handler, derived) = only_reaction(promise, |pending| &pending.on_fulfilled)?;
    handler.as_ref().and_then(waiter_behind).or(derived.map(Waiter::Promise))
}

/// All that waits for `promise` to be fulfilled, each with its handler.
pub(crate) fn waiters_for(promise: &JsObject) -> Vec<(Option<JsObject>, Waiter)> {
    let reactions = |promise: &Promise| Vec::from_iter(Pending::of(promise).on_fulfilled.iter().map(Reaction::parts));
    let waiter = |(handler, derived): (Option<JsObject>, Option<JsObject>)| {
        let waiter = handler.as_ref().and_then(waiter_behind).or(derived.map(Waiter::Promise))?;
        Some((handler, waiter))
    };
    promise.downcast_ref().map(|promise| reactions(&promise)).into_iter().flatten().filter_map(waiter).collect()
}

/// What goes on when `handler` is called, if that is one of Boa's.
pub(crate) fn waiter_behind(handler: &JsObject) -> Option<Waiter> {
    static CLOSURES: OnceLock<Option<Closures>> = OnceLock::new();
    handler.is::<NativeFunctionObject>().then_some(())?;
    CLOSURES.get_or_init(learn_closures).as_ref()?.waiter_behind(handler)
}

impl Reaction {
    /// The handler and the derived promise.
    fn parts(&self) -> (Option<JsObject>, Option<JsObject>) {
        let handler = self.handler.as_ref().map(|handler| handler.callback().clone().into());
        (handler, self.derived.as_ref().map(|derived| derived.promise.clone()))
    }
}

fn only_reaction(
    promise: &JsObject,
    list: fn(&Pending) -> &Vec<Reaction>,
) -> Option<(Option<JsObject>, Option<JsObject>)> {
    let promise: &Promise = &*promise.downcast_ref()?;
    let [reaction] = list(Pending::of(promise)).as_slice() else { return None };
    Some(reaction.parts())
}

/// The promise of the `next` that an async generator is answering.
pub(super) fn promise_of_generator(generator: &JsObject) -> Option<JsObject> {
    let generator: &AsyncGenerator = &*generator.downcast_ref()?;
    // SAFETY: the two have one layout.
    let generator: &Generator = unsafe { &*ptr::from_ref(generator).cast() };
    generator.requests.front().map(|request| request.capability.promise.clone())
}

/// The body of a native function. A closure is a pointer to its captures, and then one to its table.
fn body_of(function: &JsObject) -> Option<NativeFunction> {
    Some(native(&*function.downcast_ref()?).body.clone())
}

fn table_of(body: &NativeFunction) -> usize {
    // SAFETY: either kind of body fills two words.
    unsafe { *ptr::from_ref(body).cast::<usize>().add(1) }
}

/// # Safety
/// `body` must be a closure that captures a `T`.
unsafe fn captures<T: 'static>(body: &NativeFunction) -> &T {
    // SAFETY: the first word is the pointer of a `Gc`, and the closure itself takes no room beside its captures.
    let captured: &Gc<Mirrored<T>> = unsafe { &*ptr::from_ref(body).cast() };
    &captured.0
}

/// # Safety
/// `body` must be a closure that captures a [`Shared<T>`].
unsafe fn shared<T: 'static>(body: &NativeFunction) -> Option<&T> {
    // SAFETY: the cell changes only when the closure is called, which nothing in this file does.
    unsafe { &*captures::<Shared<T>>(body).0.as_ptr() }.as_ref()
}

impl Closures {
    fn waiter_behind(&self, handler: &JsObject) -> Option<Waiter> {
        let body = body_of(handler)?;
        let table = table_of(&body);
        if self.resume.contains(&table) {
            // SAFETY: the table says which closure it is.
            let suspended = unsafe { shared::<Suspended>(&body) }?;
            let frame = suspended.frame.as_ref()?;
            Some(Waiter::Function { frame: frame.clone(), promise: promise_of(frame, &suspended.stack) })
        } else if table == self.element {
            // SAFETY: as above.
            let element = unsafe { captures::<Element>(&body) };
            let whole = self.waiter_behind(&element.resolve);
            Some(Waiter::All { index: element.index, promise: whole.as_ref().and_then(Waiter::promise).cloned() })
        } else if table == self.settled_element {
            // SAFETY: as above.
            self.waiter_behind(&unsafe { captures::<Element>(&body) }.resolve)
        } else if table == self.resolve {
            // SAFETY: as above.
            unsafe { shared::<JsObject>(&body) }.cloned().map(Waiter::Promise)
        } else {
            None
        }
    }
}

/// `None` if anything is not as expected, in which case stacks do without `async` frames.
fn learn_closures() -> Option<Closures> {
    const SCRIPT: &str = "const [a, b, c, d] = [0, 0, 0, 0].map(() => Promise.withResolvers());
        [a.promise, (async () => { await a.promise })(), b.promise, Promise.all([0, b.promise]), a.resolve,
            c.promise, (async function* () { await c.promise })().next(), d.promise, Promise.allSettled([d.promise])]";
    let context = &mut Context::default();
    let made = context.eval(Source::from_bytes(SCRIPT)).ok()?.as_object()?;
    let mut item = |index: u32| made.get(index, context).ok()?.as_object();
    let table = |promise: &JsObject, list| Some(table_of(&body_of(&only_reaction(promise, list)?.0?)?));
    let (awaited, listed) = (item(0)?, item(2)?);
    let closures = Closures {
        resume: [table(&awaited, |it| &it.on_fulfilled)?, table(&awaited, |it| &it.on_rejected)?],
        resolve: table_of(&body_of(&item(4)?)?),
        element: table(&listed, |it| &it.on_fulfilled)?,
        settled_element: table(&item(7)?, |it| &it.on_fulfilled)?,
    };
    let leads_to = |from: &JsObject, to: JsObject| {
        let waiter = closures.waiter_behind(&only_reaction(from, |it| &it.on_fulfilled)?.0?)?;
        (waiter.promise() == Some(&to)).then_some(())
    };
    leads_to(&awaited, item(1)?)?;
    leads_to(&listed, item(3)?)?;
    leads_to(&item(5)?, item(6)?)?;
    leads_to(&item(7)?, item(8)?)?;
    Some(closures)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mirrors_match() {
        assert!(super::learn_closures().is_some());
    }
}
