//! Which construct of the program each promise job comes from.
//!
//! Boa's jobs are anonymous, and its hook shows only a handler. So the methods of `Promise` say when they are being
//! called, and the rest is told from the handler and from where the running code stands.

use std::cell::{Cell, RefCell};

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::{FrameMark, Suspension, UserFunction, UserPosition};
use minode_loop::trace::{Construct, Event, Position, Route};

use crate::{Host, host, method_of};

/// A method of `Promise` that has not returned.
#[derive(Clone, Copy)]
struct Call {
    /// The outermost: `catch` and `all` do their work by calling `then`.
    construct: Construct,
    depth: usize,
    is_in_then: bool,
}

/// The latest handler, which the next may be the other half of.
#[derive(Clone)]
struct Latest {
    subscription: Subscription,
    mark: FrameMark,
    is_whole: bool,
}

#[derive(Default)]
struct Promises {
    reactions: Cell<u64>,
    call: Cell<Option<Call>>,
    latest: RefCell<Option<Latest>>,
    /// The latest `return` of something to wait for.
    returned: RefCell<Option<(UserPosition, FrameMark)>>,
    /// The handlers that stand in for a missing one, for a value and for an error.
    stand_ins: RefCell<Option<[JsObject; 2]>>,
}

/// What a handler remembers for the trace.
#[derive(Clone)]
pub(crate) struct Subscription {
    reaction: u64,
    route: Route,
    has_own_line: bool,
    /// The function that it resumes, in a narrated run.
    resumes: Option<UserFunction>,
}

impl Subscription {
    /// Whether the program has given no handler, so that nothing but the trace may learn of this one.
    pub(crate) fn is_stand_in(&self) -> bool {
        matches!(self.route, Route::PastValue | Route::PastError)
    }
}

pub(super) fn watch_methods(context: &mut Context) -> JsResult<()> {
    let class = context.intrinsics().constructors().promise();
    let (statics, prototype) = (class.constructor(), class.prototype());
    let methods = [
        (&prototype, "then", Construct::Then),
        (&prototype, "catch", Construct::Catch),
        (&prototype, "finally", Construct::Finally),
        (&statics, "all", Construct::All),
        (&statics, "allSettled", Construct::AllSettled),
        (&statics, "any", Construct::Any),
        (&statics, "race", Construct::Race),
    ];
    for (holder, name, construct) in methods {
        let method = method_of(holder, JsString::from(name), context)?;
        minode_engine::intercept(&method, move |original, this, args, context| {
            call_method(construct, original, this, args, context)
        });
    }
    if super::is_on() {
        let pass = NativeFunction::from_fn_ptr(|_, args, _| Ok(args.get_or_undefined(0).clone()));
        let rethrow =
            NativeFunction::from_fn_ptr(|_, args, _| Err(JsError::from_opaque(args.get_or_undefined(0).clone())));
        let stand_ins = [pass, rethrow].map(|body| body.to_js_function(context.realm()).into());
        host().state::<Promises>().stand_ins.replace(Some(stand_ins));
    }
    Ok(())
}

fn call_method(
    method: Construct,
    original: &NativeFunction,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let promises = host().state::<Promises>();
    let (outer, depth) = (promises.call.get(), FrameMark::here(context).depth);
    let construct = outer.filter(|outer| outer.depth == depth).map_or(method, |outer| outer.construct);
    let is_in_then = method == Construct::Then;
    promises.call.set(Some(Call { construct, depth, is_in_then }));
    promises.latest.take();
    // A job with no handler takes its place in the queue like any other, but would pass no hook.
    let stand_ins = promises.stand_ins.borrow().clone().filter(|_| is_in_then);
    let handlers = stand_ins.map(|stand_ins| {
        [0, 1].map(|index| args.get_or_undefined(index).as_callable().unwrap_or(stand_ins[index].clone()).into())
    });
    let result = original.call(this, handlers.as_ref().map_or(args, |handlers| handlers), context);
    promises.latest.take();
    promises.call.set(outer);
    result
}

pub(super) fn note_return(at: UserPosition, context: &Context) {
    host().state::<Promises>().returned.replace(Some((at, FrameMark::here(context))));
}

pub(super) fn forget_return(host: &Host) {
    host.state::<Promises>().returned.take();
}

/// The name of a native function.
fn native_name(function: &JsObject) -> Option<JsString> {
    function.is::<NativeFunctionObject>().then_some(())?;
    minode_engine::own_value(function, &js_string!("name").into())?.as_string()
}

impl Promises {
    /// The `return` that is being carried out: of the async function on top, or of a handler that has just left.
    fn take_return(&self, mark: FrameMark) -> Option<UserPosition> {
        let is_this = |(_, earlier): &(UserPosition, FrameMark)| match mark.depth {
            0 => earlier.depth == 1,
            _ => {
                earlier.depth == mark.depth && mark.async_function.is_some_and(|it| earlier.async_function == Some(it))
            }
        };
        self.returned.take().filter(is_this).map(|(at, _)| at)
    }

    /// Also gives the construct's place, if that is not where the running code stands.
    fn construct_of(
        &self,
        handler: &JsObject,
        mark: FrameMark,
        context: &Context,
    ) -> (Construct, Option<UserPosition>) {
        if let Some(call) = self.call.get().filter(|call| call.is_in_then && call.depth == mark.depth) {
            return (call.construct, None);
        }
        let (name, returned) = (native_name(handler), self.take_return(mark));
        // The handlers of an `await` have no name. Any other is the `then` of what a promise is resolved with.
        if name.as_ref().is_some_and(JsString::is_empty) {
            return match (returned.filter(|_| mark.depth > 0), minode_engine::suspension(context)) {
                (Some(at), _) => (Construct::GeneratorReturn, Some(at)),
                (_, Some((Suspension::Await, at))) => (Construct::Await, Some(at)),
                (_, Some((Suspension::Yield, at))) => (Construct::Yield, Some(at)),
                (_, Some((Suspension::ForAwait, at))) => (Construct::ForAwait, Some(at)),
                (None, None) => (Construct::Other, None),
            };
        }
        match returned {
            _ if mark.depth == 0 => (Construct::HandlerReturn, returned),
            Some(_) => (Construct::AsyncReturn, returned),
            None if name.is_some() => (Construct::Resolve, None),
            None => (Construct::Then, None),
        }
    }

    /// The handlers for a value and for an error come one after the other, and are one reaction.
    fn other_half(&self, mark: FrameMark) -> Option<Subscription> {
        let mut latest = self.latest.borrow_mut();
        let latest = latest.as_mut().filter(|latest| !latest.is_whole && latest.mark == mark)?;
        latest.is_whole = true;
        Some(Subscription { route: Route::Error, ..latest.subscription.clone() })
    }

    fn begin_reaction(&self, host: &Host, handler: &JsObject, mark: FrameMark, context: &Context) -> Subscription {
        let (construct, place) = self.construct_of(handler, mark, context);
        let at = match (place.map(|place| host.position_at(place)), host.position(context)) {
            (Some(exact), running) => Some(Position { own: exact.own.or(running.and_then(|at| at.own)), ..exact }),
            (None, running) => running,
        };
        self.reactions.update(|count| count + 1);
        let reaction = self.reactions.get();
        host.event_loop().emit(|| Event::Subscribed { reaction, construct, at });
        if construct.awaits() {
            crate::examination::note_await(handler, at);
        }
        let resumes = (construct.awaits() && super::is_on()).then(|| UserFunction::running(context)).flatten();
        let has_own_line = at.is_some_and(|at| at.own.is_some());
        let subscription = Subscription { reaction, route: Route::Value, has_own_line, resumes };
        self.latest.replace(Some(Latest { subscription: subscription.clone(), mark, is_whole: false }));
        subscription
    }
}

/// Reports that `handler` is being attached to a promise.
#[cold]
pub(crate) fn subscribe(host: &Host, handler: &JsObject, context: &Context) -> Subscription {
    let (promises, mark) = (host.state::<Promises>(), FrameMark::here(context));
    let subscription =
        promises.other_half(mark).unwrap_or_else(|| promises.begin_reaction(host, handler, mark, context));
    let route = match &*promises.stand_ins.borrow() {
        Some([pass, _]) if pass == handler => Route::PastValue,
        Some([_, rethrow]) if rethrow == handler => Route::PastError,
        _ => subscription.route,
    };
    Subscription { route, ..subscription }
}

/// Hears that a job is being queued. If nothing has moved since the latest handler was attached, it is that one's.
#[cold]
pub(crate) fn note_job(host: &Host, context: &Context) {
    let latest = host.state::<Promises>().latest.take();
    if let Some(Latest { subscription, .. }) = latest.filter(|latest| latest.mark == FrameMark::here(context)) {
        host.event_loop().emit(|| Event::AlreadySettled { reaction: subscription.reaction });
    }
}

/// Reports that `handler` is about to be called with `args`.
#[cold]
pub(crate) fn react(host: &Host, subscription: &Subscription, handler: &JsObject, args: &[JsValue]) {
    let Subscription { reaction, route, has_own_line, ref resumes } = *subscription;
    host.state::<Promises>().latest.take();
    // A `then` is given two functions, and a handler one outcome.
    let route = if args.len() == 2 && native_name(handler).is_none() { Route::Thenable } else { route };
    let find_waiter = || UserPosition::of_waiters(handler).find_map(|place| host.own_line(place));
    let waiter = if has_own_line { None } else { find_waiter() };
    host.event_loop().emit(|| Event::Reacted { reaction, route, waiter });
    if let Some(function) = resumes {
        super::name_function(function.clone());
    }
}
