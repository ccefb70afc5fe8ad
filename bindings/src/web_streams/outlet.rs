//! The inside of a `ReadableStream`: the state of the stream, of its controller and of its reader.

use std::cell::Cell;
use std::collections::VecDeque;
use std::mem::take;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::error_value;
use minode_host::{Exports, This, Truthy, call_method};

use super::junction::Junction;
use super::outcome::Outcome;
use super::steps::{
    Deferred, Handlers, Stepper, after_start, call, ignore, invalid_state, last_step, member, throw_invalid_state,
};
use super::strategy::{Strategy, checked_size};
use super::taker::Taker;
use super::{inside, instance};

inside! {
    /// The public objects only check their arguments and pass them on to this, and js-lib does without them.
    struct Outlet(State);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Readable,
    /// The source has closed, and the queue is still to be read.
    Closing,
    Closed,
    Errored,
}

#[derive(Clone, Trace, Finalize)]
enum Pull {
    Function(JsObject),
    Junction(Junction),
}

#[derive(Trace, Finalize)]
pub(super) struct State {
    #[unsafe_ignore_trace]
    stage: Cell<Stage>,
    error: GcRefCell<JsValue>,
    is_disturbed: Cell<bool>,
    /// While the stream is locked, the `closed` of whoever holds the lock.
    lock: GcRefCell<Option<Outcome>>,
    /// Settles with the stream, whoever holds the lock.
    outcome: GcRefCell<Option<Outcome>>,
    takers: GcRefCell<VecDeque<Taker>>,
    /// The values of a stream of values, with their sizes.
    chunks: GcRefCell<VecDeque<(JsValue, f64)>>,
    /// The `ByteOutlet` of a byte stream, which keeps the queue itself.
    bytes: GcRefCell<Option<JsObject>>,
    /// The sum of the sizes in the queue.
    total: Cell<f64>,
    high_water_mark: f64,
    measure: Option<JsObject>,
    /// The source's two methods, dropped once it has nothing more to do.
    pull: GcRefCell<Option<Pull>>,
    cancel: GcRefCell<Option<JsObject>>,
    /// What `pull` is given.
    controller: GcRefCell<JsValue>,
    /// A `start` or `pull` has not finished.
    is_busy: Cell<bool>,
    is_pull_owed: Cell<bool>,
    handlers: Handlers,
}

/// `new Outlet(source, strategy, isBytes)`
pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = args.get_or_undefined(0);
    let Strategy { high_water_mark, measure } = Strategy::read(args.get_or_undefined(1), context)?;
    let outlet = Outlet(Gc::new(State {
        stage: Cell::new(Stage::Readable),
        error: GcRefCell::default(),
        is_disturbed: Cell::default(),
        lock: GcRefCell::default(),
        outcome: GcRefCell::default(),
        takers: GcRefCell::default(),
        chunks: GcRefCell::default(),
        bytes: GcRefCell::default(),
        total: Cell::default(),
        high_water_mark,
        measure,
        pull: GcRefCell::new(member(source, js_string!("pull"), context)?.map(Pull::Function)),
        cancel: GcRefCell::new(member(source, js_string!("cancel"), context)?),
        controller: GcRefCell::default(),
        is_busy: Cell::new(true),
        is_pull_owed: Cell::new(true),
        handlers: Handlers::default(),
    }));
    let object = instance(new_target, outlet.clone(), context)?;
    *outlet.bytes.borrow_mut() = args.get_or_undefined(2).to_boolean().then(|| object.clone());
    Ok(object.into())
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    type Own = This<Outlet>;
    prototype
        .getter("state", |This(outlet): Own| outlet.state())
        .getter("error", |This(outlet): Own| outlet.error())
        .getter("isOpen", |This(outlet): Own| outlet.is_open())
        .getter("isBytes", |This(outlet): Own| outlet.bytes.borrow().is_some())
        .getter("isLocked", |This(outlet): Own| outlet.lock.borrow().is_some())
        .getter("isDisturbed", |This(outlet): Own| outlet.is_disturbed.get())
        .getter("waiting", |This(outlet): Own| outlet.takers.borrow().len())
        .getter("desiredSize", |This(outlet): Own| outlet.desired_size())
        .getter("controller", |This(outlet): Own| outlet.controller.borrow().clone())
        .getter("outcome", |This(outlet): Own, context: &mut Context| outlet.outcome().to_object(context))
        .function("setController", |This(outlet): Own, controller: JsValue| {
            *outlet.controller.borrow_mut() = controller
        })
        .function("start", start)
        .function("disturb", |This(outlet): Own| outlet.is_disturbed.set(true))
        .function("acquire", |This(outlet): Own, context: &mut Context| {
            JsResult::Ok(outlet.acquire(context)?.to_object(context))
        })
        .function("release", |This(outlet): Own, Truthy(is_watched), context: &mut Context| {
            outlet.release(is_watched, context)
        })
        .function("read", |This(outlet): Own, taker: JsObject, context: &mut Context| {
            outlet.read(Taker::Library(taker), context)
        })
        .function("nextResult", |This(outlet): Own, context: &mut Context| outlet.next_result(context))
        .function("enqueue", |This(outlet): Own, chunk: JsValue, context: &mut Context| outlet.enqueue(chunk, context))
        .function("close", |This(outlet): Own, context: &mut Context| outlet.close(context))
        .function("fail", |This(outlet): Own, error: JsValue, context: &mut Context| outlet.fail(error, context))
        .function("cancel", |This(outlet): Own, reason: JsValue, context: &mut Context| outlet.cancel(reason, context))
        .part(methods_for_bytes);
}

/// What `ByteOutlet` needs to keep its own queue.
fn methods_for_bytes(prototype: &mut Exports<'_>) {
    type Own = This<Outlet>;
    prototype
        .getter("total", |This(outlet): Own| outlet.total.get())
        .function("count", |This(outlet): Own, bytes: f64| outlet.total.set(outlet.total.get() + bytes))
        .function("refill", |This(outlet): Own, context: &mut Context| outlet.refill(context))
        .function("drained", |This(outlet): Own, context: &mut Context| outlet.drained(context))
        .function("enlist", |This(outlet): Own, taker: JsObject| {
            outlet.takers.borrow_mut().push_back(Taker::Library(taker))
        })
        .function("give", |This(outlet): Own, chunk: JsValue, context: &mut Context| {
            outlet.first_taker().map_or(Ok(()), |taker| taker.take(chunk, context))
        })
        .function("giveEnd", |This(outlet): Own, view: JsValue, context: &mut Context| {
            outlet.first_taker().map_or(Ok(()), |taker| taker.end(view, context))
        });
}

/// `result` is what the source's `start` has returned.
fn start(
    This(outlet): This<Outlet>,
    This(object): This<JsObject>,
    result: JsValue,
    context: &mut Context,
) -> JsResult<JsObject> {
    after_start(result, &outlet, |outlet, _, context| outlet.step_done(context), Outlet::fail, context)?;
    Ok(object)
}

impl Stepper for Outlet {
    fn handlers(&self) -> &Handlers {
        &self.handlers
    }

    /// A `start` or `pull` has finished.
    fn step_done(&self, context: &mut Context) -> JsResult<()> {
        self.is_busy.set(false);
        if self.is_pull_owed.take() { self.refill(context) } else { Ok(()) }
    }

    fn step_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.fail(error, context)
    }
}

impl Outlet {
    pub fn pull_from(&self, junction: Junction) {
        *self.pull.borrow_mut() = Some(Pull::Junction(junction));
    }

    /// Whether the source may still enqueue and close.
    pub fn is_open(&self) -> bool {
        self.stage.get() == Stage::Readable
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage.get(), Stage::Closed | Stage::Errored)
    }

    /// Whether a read is waiting or the queue has room.
    pub fn wants_more(&self) -> bool {
        self.total.get() < self.high_water_mark || !self.takers.borrow().is_empty()
    }

    pub fn has_chunk(&self) -> bool {
        if self.bytes.borrow().is_some() { self.total.get() > 0.0 } else { !self.chunks.borrow().is_empty() }
    }

    pub fn error(&self) -> JsValue {
        self.error.borrow().clone()
    }

    fn state(&self) -> JsString {
        match self.stage.get() {
            Stage::Readable | Stage::Closing => js_string!("readable"),
            Stage::Closed => js_string!("closed"),
            Stage::Errored => js_string!("errored"),
        }
    }

    fn desired_size(&self) -> JsValue {
        match self.stage.get() {
            Stage::Readable | Stage::Closing => (self.high_water_mark - self.total.get()).into(),
            Stage::Closed => 0.into(),
            Stage::Errored => JsValue::null(),
        }
    }

    fn current_outcome(&self) -> Outcome {
        Outcome::new(self.is_over().then(|| if self.stage.get() == Stage::Closed { Ok(()) } else { Err(self.error()) }))
    }

    fn outcome(&self) -> Outcome {
        self.outcome.borrow_mut().get_or_insert_with(|| self.current_outcome()).clone()
    }

    fn watchers(&self) -> impl Iterator<Item = Outcome> + use<> {
        self.outcome.borrow().clone().into_iter().chain(self.lock.borrow().clone())
    }

    fn first_taker(&self) -> Option<Taker> {
        self.takers.borrow_mut().pop_front()
    }

    /// Calls a method of the `ByteOutlet`, if this is one.
    fn ask_bytes(&self, method: JsString, context: &mut Context) -> JsResult<JsValue> {
        let bytes = self.bytes.borrow().clone();
        bytes.map_or(Ok(JsValue::undefined()), |bytes| call_method(&bytes, method, &[], context))
    }

    pub fn acquire(&self, context: &mut Context) -> JsResult<Outcome> {
        if self.lock.borrow().is_some() {
            return throw_invalid_state("ReadableStream is locked", context);
        }
        let closed = self.current_outcome();
        *self.lock.borrow_mut() = Some(closed.clone());
        Ok(closed)
    }

    /// `is_watched` is whether anybody can see the lock's outcome.
    pub fn release(&self, is_watched: bool, context: &mut Context) -> JsResult<()> {
        self.ask_bytes(js_string!("onRelease"), context)?;
        let lock = self.lock.borrow_mut().take();
        if let Some(closed) = lock.filter(|_| is_watched) {
            closed.reject(invalid_state("Reader released", context), context)?;
        }
        if self.takers.borrow().is_empty() {
            return Ok(());
        }
        self.fail_takers(&invalid_state("Releasing reader", context), context)
    }

    pub fn read(&self, taker: Taker, context: &mut Context) -> JsResult<()> {
        self.is_disturbed.set(true);
        match self.stage.get() {
            Stage::Closed => taker.end(JsValue::undefined(), context),
            Stage::Errored => taker.fail(self.error(), context),
            _ if self.has_chunk() => taker.take(self.shift(context)?, context),
            _ => {
                if let Err(error) = self.ask_bytes(js_string!("onWait"), context) {
                    return taker.fail(error_value(error, context)?, context);
                }
                self.takers.borrow_mut().push_back(taker);
                self.refill(context)
            }
        }
    }

    /// One read, as a reader's `read()` gives it.
    pub fn next_result(&self, context: &mut Context) -> JsResult<JsPromise> {
        let read = Deferred::new(context);
        let promise = read.promise.clone();
        self.read(Taker::Promise(read), context)?;
        Ok(promise)
    }

    fn shift(&self, context: &mut Context) -> JsResult<JsValue> {
        let Some(chunk) = self.dequeue() else { return self.ask_bytes(js_string!("shift"), context) };
        self.drained(context)?;
        Ok(chunk)
    }

    /// The first queued value. The caller has to call `drained` when it has taken all that it wants.
    pub fn dequeue(&self) -> Option<JsValue> {
        let (chunk, size) = self.chunks.borrow_mut().pop_front()?;
        // Rounding can take a sum of fractions below zero.
        self.total.set((self.total.get() - size).max(0.0));
        Some(chunk)
    }

    /// After something has left the queue.
    pub fn drained(&self, context: &mut Context) -> JsResult<()> {
        self.is_disturbed.set(true);
        if self.stage.get() == Stage::Closing && !self.has_chunk() {
            self.finish(context)
        } else {
            self.refill(context)
        }
    }

    /// Asks the source for more, if that is wanted.
    fn refill(&self, context: &mut Context) -> JsResult<()> {
        let Some(pull) = self.pull.borrow().clone().filter(|_| self.is_open() && self.wants_more()) else {
            return Ok(());
        };
        if self.is_busy.replace(true) {
            self.is_pull_owed.set(true);
            return Ok(());
        }
        match &pull {
            Pull::Function(pull) => {
                let controller = self.controller.borrow().clone();
                self.report(call(pull, &[controller], context), context)
            }
            Pull::Junction(junction) => {
                junction.unblock(context);
                Ok(())
            }
        }
    }

    pub fn enqueue(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        if !self.is_open() {
            return Ok(());
        }
        if let Some(taker) = self.first_taker() {
            taker.take(chunk, context)?;
        } else {
            let size = self.size_of(&chunk, context)?;
            if self.is_over() {
                return Ok(());
            }
            self.chunks.borrow_mut().push_back((chunk, size));
            self.total.set(self.total.get() + size);
        }
        self.refill(context)
    }

    fn size_of(&self, chunk: &JsValue, context: &mut Context) -> JsResult<f64> {
        let Some(measure) = &self.measure else { return Ok(1.0) };
        call(measure, std::slice::from_ref(chunk), context).and_then(|size| checked_size(size, context)).or_else(
            |error| {
                let error = error_value(error, context)?;
                self.fail(error.clone(), context)?;
                Err(JsError::from_opaque(error))
            },
        )
    }

    /// The source has no more.
    fn close(&self, context: &mut Context) -> JsResult<()> {
        if !self.is_open() {
            return Ok(());
        }
        self.stage.set(Stage::Closing);
        if self.has_chunk() { Ok(()) } else { self.finish(context) }
    }

    fn end(&self, stage: Stage) {
        self.stage.set(stage);
        *self.pull.borrow_mut() = None;
        *self.cancel.borrow_mut() = None;
    }

    fn finish(&self, context: &mut Context) -> JsResult<()> {
        self.end(Stage::Closed);
        self.watchers().try_for_each(|watcher| watcher.fulfil(context))?;
        // Memory that is still lent comes back when the source responds.
        if !self.ask_bytes(js_string!("isLending"), context)?.to_boolean() {
            while let Some(taker) = self.first_taker() {
                taker.end(JsValue::undefined(), context)?;
            }
        }
        Ok(())
    }

    fn clear(&self, context: &mut Context) -> JsResult<()> {
        self.total.set(0.0);
        *self.chunks.borrow_mut() = VecDeque::new();
        self.ask_bytes(js_string!("onClear"), context).map(drop)
    }

    pub fn fail(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        if self.is_over() {
            return Ok(());
        }
        self.clear(context)?;
        self.end(Stage::Errored);
        *self.error.borrow_mut() = error.clone();
        self.watchers().try_for_each(|watcher| watcher.reject(error.clone(), context))?;
        self.fail_takers(&error, context)
    }

    fn fail_takers(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let takers = take(&mut *self.takers.borrow_mut());
        takers.iter().try_for_each(|taker| taker.fail(error.clone(), context))
    }

    pub fn cancel(&self, reason: JsValue, context: &mut Context) -> JsResult<JsPromise> {
        self.is_disturbed.set(true);
        match self.stage.get() {
            Stage::Closed => JsPromise::resolve(JsValue::undefined(), context),
            Stage::Errored => JsPromise::reject(JsError::from_opaque(self.error()), context),
            Stage::Readable | Stage::Closing => {
                let cancel = self.cancel.borrow().clone();
                self.clear(context)?;
                self.finish(context)?;
                last_step(cancel.as_ref(), reason, context)?.then(Some(ignore(context)), None, context)
            }
        }
    }
}
