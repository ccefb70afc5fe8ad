//! `for await` over a `ReadableStream`.

use std::cell::Cell;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_host::{Exports, This};

use super::outlet::Outlet;
use super::steps::{Deferred, Reaction, handler};
use super::taker::{Taker, read_result};
use super::{held_by, inside, instance};

inside! {
    /// The inside of a stream's iterator, whose calls run in order.
    struct Iteration(State);
}

#[derive(Trace, Finalize)]
pub(super) struct State {
    /// Gone once the iteration is over.
    outlet: GcRefCell<Option<Outlet>>,
    prevents_cancel: bool,
    has_begun: Cell<bool>,
    /// The call that the next one has to wait for.
    previous: GcRefCell<Option<JsPromise>>,
    /// How many calls are waiting for their turn.
    waiting: Cell<usize>,
}

/// A call of `next` or of `return`, with its argument.
#[derive(Trace, Finalize)]
struct Call {
    iteration: Iteration,
    #[unsafe_ignore_trace]
    step: Reaction<Iteration, JsPromise>,
    value: JsValue,
}

/// `new Iteration(outlet, preventCancel)`
pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let outlet: Outlet = held_by(args.get_or_undefined(0))?;
    outlet.acquire(context)?;
    let iteration = Iteration(Gc::new(State {
        outlet: GcRefCell::new(Some(outlet)),
        prevents_cancel: args.get_or_undefined(1).to_boolean(),
        has_begun: Cell::default(),
        previous: GcRefCell::default(),
        waiting: Cell::default(),
    }));
    instance(new_target, iteration, context).map(Into::into)
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    type Own = This<Iteration>;
    prototype.function("next", |This(iteration): Own, context: &mut Context| iteration.next(context)).function(
        "leave",
        |This(iteration): Own, value: JsValue, context: &mut Context| {
            iteration.in_turn(Iteration::leave, value, context)
        },
    );
}

impl Iteration {
    /// A read is over. The next call need not wait, unless it would overtake one that does.
    pub fn has_read(&self) {
        if self.waiting.get() == 0 {
            *self.previous.borrow_mut() = None;
        }
    }

    pub fn has_read_last(&self, context: &mut Context) -> JsResult<()> {
        self.release(context)?;
        self.has_read();
        Ok(())
    }

    fn outlet(&self) -> Option<Outlet> {
        self.outlet.borrow().clone()
    }

    fn next(&self, context: &mut Context) -> JsResult<JsPromise> {
        let is_first = !self.has_begun.replace(true);
        if self.previous.borrow().is_none() {
            if is_first {
                // The stream gets a microtask in which to start.
                let started = JsPromise::resolve(JsValue::undefined(), context)?;
                *self.previous.borrow_mut() = Some(started);
            } else if let Some(outlet) = self.outlet().filter(Outlet::has_chunk) {
                return outlet.next_result(context);
            }
        }
        self.in_turn(|iteration, _, context| iteration.read(context), JsValue::undefined(), context)
    }

    fn in_turn(&self, step: Reaction<Self, JsPromise>, value: JsValue, context: &mut Context) -> JsResult<JsPromise> {
        let previous = self.previous.borrow().clone();
        let result = match previous {
            None => step(self, value, context)?,
            Some(previous) => {
                self.waiting.set(self.waiting.get() + 1);
                let begin = |call: &Call, _, context: &mut Context| {
                    call.iteration.waiting.set(call.iteration.waiting.get() - 1);
                    (call.step)(&call.iteration, call.value.clone(), context)
                };
                let begin = handler(Call { iteration: self.clone(), step, value }, begin, context);
                previous.then(Some(begin.clone()), Some(begin), context)?
            }
        };
        *self.previous.borrow_mut() = Some(result.clone());
        Ok(result)
    }

    fn read(&self, context: &mut Context) -> JsResult<JsPromise> {
        let Some(outlet) = self.outlet() else {
            return JsPromise::resolve(read_result(JsValue::undefined(), true, context), context);
        };
        let read = Deferred::new(context);
        let promise = read.promise.clone();
        outlet.read(Taker::Iteration(self.clone(), read), context)?;
        Ok(promise)
    }

    fn leave(&self, value: JsValue, context: &mut Context) -> JsResult<JsPromise> {
        let outlet = self.outlet().filter(|_| !self.prevents_cancel);
        let cancelling = outlet.map(|outlet| outlet.cancel(value.clone(), context)).transpose()?;
        self.release(context)?;
        let result = read_result(value, true, context);
        let Some(cancelling) = cancelling else { return JsPromise::resolve(result, context) };
        cancelling.then(Some(handler(result, |result, _, _| Ok(result.clone()), context)), None, context)
    }

    fn release(&self, context: &mut Context) -> JsResult<()> {
        let outlet = self.outlet.borrow_mut().take();
        outlet.map_or(Ok(()), |outlet| outlet.release(false, context))
    }
}
