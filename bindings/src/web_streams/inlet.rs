//! The inside of a `WritableStream`: the state of the stream, of its controller and of its writer.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::{error_value, record};
use minode_host::{Exports, This, Truthy, invoke, library};

use super::junction::Junction;
use super::outcome::Outcome;
use super::pump::Pump;
use super::steps::{
    Deferred, Handlers, Stepper, after_start, call, invalid_state, last_step, member, throw_invalid_state, when,
};
use super::strategy::{Strategy, checked_size};
use super::{inside, instance};

inside! {
    /// The public objects only check their arguments and pass them on to this, and js-lib does without them.
    struct Inlet(State);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Writable,
    /// It waits for the sink to finish what it is doing.
    Erroring,
    Errored,
    Closed,
}

/// Who is told how one write went.
#[derive(Trace, Finalize)]
pub(super) enum Receipt {
    Promise(Deferred),
    Pump(Pump),
    /// An object of js-lib with `resolve` and `reject`.
    Library(JsObject),
}

impl Receipt {
    fn settle(&self, result: Result<(), JsValue>, context: &mut Context) -> JsResult<()> {
        match (self, result) {
            (Self::Promise(written), Ok(())) => written.fulfil(context),
            (Self::Promise(written), Err(error)) => written.reject(error, context),
            (Self::Pump(pump), _) => {
                pump.has_written(context);
                Ok(())
            }
            (Self::Library(receipt), Ok(())) => invoke(receipt, js_string!("resolve"), &[], context).map(drop),
            (Self::Library(receipt), Err(error)) => invoke(receipt, js_string!("reject"), &[error], context).map(drop),
        }
    }
}

#[derive(Trace, Finalize)]
struct Write {
    chunk: JsValue,
    size: f64,
    receipt: Receipt,
}

/// What the holder of the lock is told.
#[derive(Clone, Trace, Finalize)]
struct Lock {
    ready: Outcome,
    closed: Outcome,
    /// Runs as soon as back-pressure ends, before `ready` can say so.
    pump: Option<Pump>,
}

/// An abort that waits for the sink.
#[derive(Clone, Trace, Finalize)]
struct Abort {
    result: Deferred,
    reason: JsValue,
    tells_sink: bool,
}

#[derive(Trace, Finalize)]
pub(super) struct State {
    #[unsafe_ignore_trace]
    stage: Cell<Stage>,
    error: GcRefCell<JsValue>,
    lock: GcRefCell<Option<Lock>>,
    /// Settles with the stream, whoever holds the lock.
    outcome: GcRefCell<Option<Outcome>>,
    writes: GcRefCell<VecDeque<Write>>,
    /// The write that the sink has.
    current: GcRefCell<Option<Write>>,
    /// The sum of the sizes of the writes that are not finished.
    total: Cell<f64>,
    high_water_mark: f64,
    is_full: Cell<bool>,
    measure: GcRefCell<Option<JsObject>>,
    /// Set from the call of `close` until the sink has answered it.
    closing: GcRefCell<Option<Deferred>>,
    abort: GcRefCell<Option<Abort>>,
    /// The `AbortController` behind the controller's signal, once there is a use for it.
    aborter: GcRefCell<Option<JsObject>>,
    sink: Sink,
    /// Takes the chunks in place of the sink's `write`.
    junction: GcRefCell<Option<Junction>>,
    /// What the sink's `write` is given.
    controller: GcRefCell<JsValue>,
    /// The sink is starting, writing or closing.
    is_busy: Cell<bool>,
    handlers: Handlers,
}

#[derive(Trace, Finalize)]
struct Sink {
    write: Option<JsObject>,
    close: Option<JsObject>,
    abort: Option<JsObject>,
}

/// `new Inlet(sink, strategy)`
pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut method = |name| member(args.get_or_undefined(0), name, context);
    let sink = Sink {
        write: method(js_string!("write"))?,
        close: method(js_string!("close"))?,
        abort: method(js_string!("abort"))?,
    };
    let Strategy { high_water_mark, measure } = Strategy::read(args.get_or_undefined(1), context)?;
    let inlet = Inlet(Gc::new(State {
        stage: Cell::new(Stage::Writable),
        error: GcRefCell::default(),
        lock: GcRefCell::default(),
        outcome: GcRefCell::default(),
        writes: GcRefCell::default(),
        current: GcRefCell::default(),
        total: Cell::default(),
        high_water_mark,
        is_full: Cell::new(high_water_mark <= 0.0),
        measure: GcRefCell::new(measure),
        closing: GcRefCell::default(),
        abort: GcRefCell::default(),
        aborter: GcRefCell::default(),
        sink,
        junction: GcRefCell::default(),
        controller: GcRefCell::default(),
        is_busy: Cell::new(true),
        handlers: Handlers::default(),
    }));
    instance(new_target, inlet, context).map(Into::into)
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    type Own = This<Inlet>;
    prototype
        .getter("state", |This(inlet): Own| inlet.state())
        .getter("error", |This(inlet): Own| inlet.error())
        .getter("isOver", |This(inlet): Own| inlet.is_over())
        .getter("isLocked", |This(inlet): Own| inlet.lock.borrow().is_some())
        .getter("closing", |This(inlet): Own| inlet.closing.borrow().as_ref().map(|closing| closing.promise.clone()))
        .getter("desiredSize", |This(inlet): Own| inlet.desired_size())
        .getter("aborter", |This(inlet): Own, context: &mut Context| inlet.aborter(context))
        .getter("outcome", |This(inlet): Own, context: &mut Context| inlet.outcome().to_object(context))
        .function("setController", |This(inlet): Own, controller: JsValue| *inlet.controller.borrow_mut() = controller)
        .function("start", start)
        .function("acquire", |This(inlet): Own, context: &mut Context| inlet.acquire(context))
        .function("release", |This(inlet): Own, Truthy(is_watched), context: &mut Context| {
            inlet.release(is_watched, context)
        })
        .function("write", |This(inlet): Own, chunk: JsValue, receipt: JsObject, context: &mut Context| {
            inlet.write(chunk, Receipt::Library(receipt), context)
        })
        .function("send", |This(inlet): Own, chunk: JsValue, context: &mut Context| inlet.send(chunk, context))
        .function("close", |This(inlet): Own, context: &mut Context| inlet.close(context))
        .function("fail", |This(inlet): Own, error: JsValue, context: &mut Context| inlet.fail(error, context))
        .function("abort", |This(inlet): Own, reason: JsValue, context: &mut Context| inlet.abort(reason, context));
}

/// `result` is what the sink's `start` has returned.
fn start(
    This(inlet): This<Inlet>,
    This(object): This<JsObject>,
    result: JsValue,
    context: &mut Context,
) -> JsResult<JsObject> {
    let started = |inlet: &Inlet, _, context: &mut Context| {
        inlet.is_busy.set(false);
        inlet.advance(context)
    };
    after_start(result, &inlet, started, Inlet::sink_failed, context)?;
    Ok(object)
}

impl Stepper for Inlet {
    fn handlers(&self) -> &Handlers {
        &self.handlers
    }

    /// The sink has written a chunk.
    fn step_done(&self, context: &mut Context) -> JsResult<()> {
        let Some(write) = self.current.borrow_mut().take() else { return Ok(()) };
        self.is_busy.set(false);
        write.receipt.settle(Ok(()), context)?;
        // Rounding can take a sum of fractions below zero.
        self.total.set((self.total.get() - write.size).max(0.0));
        if self.total.get() < self.high_water_mark
            && self.is_open()
            && self.is_full.take()
            && let Some(lock) = self.lock()
        {
            lock.ready.fulfil(context)?;
            lock.pump.as_ref().map_or(Ok(()), |pump| pump.run(context))?;
        }
        self.advance(context)
    }

    fn step_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        let write = self.current.borrow_mut().take();
        write.map_or(Ok(()), |write| write.receipt.settle(Err(error.clone()), context))?;
        self.sink_failed(error, context)
    }
}

impl Inlet {
    pub fn write_to(&self, junction: Junction) {
        *self.junction.borrow_mut() = Some(junction);
    }

    /// Has `pump`, whose pipe holds the lock, run whenever back-pressure ends.
    pub fn be_fed_by(&self, pump: Pump) {
        if let Some(lock) = &mut *self.lock.borrow_mut() {
            lock.pump = Some(pump);
        }
    }

    pub fn has_room(&self) -> bool {
        !self.is_full.get() && self.is_open()
    }

    pub fn is_erroring(&self) -> bool {
        self.stage.get() == Stage::Erroring
    }

    pub fn error(&self) -> JsValue {
        self.error.borrow().clone()
    }

    fn is_open(&self) -> bool {
        self.stage.get() == Stage::Writable && !self.is_closing()
    }

    fn is_closing(&self) -> bool {
        self.closing.borrow().is_some()
    }

    fn is_over(&self) -> bool {
        matches!(self.stage.get(), Stage::Closed | Stage::Errored)
    }

    fn lock(&self) -> Option<Lock> {
        self.lock.borrow().clone()
    }

    fn state(&self) -> JsString {
        match self.stage.get() {
            Stage::Writable => js_string!("writable"),
            Stage::Erroring => js_string!("erroring"),
            Stage::Errored => js_string!("errored"),
            Stage::Closed => js_string!("closed"),
        }
    }

    fn desired_size(&self) -> JsValue {
        match self.stage.get() {
            Stage::Writable => (self.high_water_mark - self.total.get()).into(),
            Stage::Closed => 0.into(),
            Stage::Erroring | Stage::Errored => JsValue::null(),
        }
    }

    fn aborter(&self, context: &mut Context) -> JsResult<JsObject> {
        if let Some(aborter) = &*self.aborter.borrow() {
            return Ok(aborter.clone());
        }
        let aborter =
            library::abort::AbortController.get(context)?.to_object(context)?.construct(&[], None, context)?;
        *self.aborter.borrow_mut() = Some(aborter.clone());
        Ok(aborter)
    }

    fn current_outcome(&self) -> Outcome {
        Outcome::new(self.is_over().then(|| if self.stage.get() == Stage::Closed { Ok(()) } else { Err(self.error()) }))
    }

    fn outcome(&self) -> Outcome {
        self.outcome.borrow_mut().get_or_insert_with(|| self.current_outcome()).clone()
    }

    /// Gives `{ ready, closed }`.
    fn acquire(&self, context: &mut Context) -> JsResult<JsObject> {
        if self.lock.borrow().is_some() {
            return throw_invalid_state("WritableStream is locked", context);
        }
        let ready = Outcome::new(match self.stage.get() {
            Stage::Erroring | Stage::Errored => Some(Err(self.error())),
            Stage::Writable if self.is_full.get() && !self.is_closing() => None,
            Stage::Writable | Stage::Closed => Some(Ok(())),
        });
        let closed = self.current_outcome();
        let outcomes = vec![ready.to_object(context).into(), closed.to_object(context).into()];
        *self.lock.borrow_mut() = Some(Lock { ready, closed, pump: None });
        let prototype = context.intrinsics().constructors().object().prototype();
        Ok(record(prototype, &js_string!("ready,closed"), outcomes, context))
    }

    /// `is_watched` is whether anybody can see the lock's outcomes.
    fn release(&self, is_watched: bool, context: &mut Context) -> JsResult<()> {
        let Some(lock) = self.lock.borrow_mut().take().filter(|_| is_watched) else { return Ok(()) };
        let error = invalid_state("Writer has been released", context);
        lock.ready.reject(error.clone(), context)?;
        lock.closed.reject(error, context)
    }

    /// One write, as a writer's `write()` gives it.
    fn send(&self, chunk: JsValue, context: &mut Context) -> JsResult<JsPromise> {
        let written = Deferred::new(context);
        let promise = written.promise.clone();
        self.write(chunk, Receipt::Promise(written), context)?;
        Ok(promise)
    }

    pub fn write(&self, chunk: JsValue, receipt: Receipt, context: &mut Context) -> JsResult<()> {
        let ready = self.lock.borrow().as_ref().map(|lock| lock.ready.clone());
        let size = self.measured(&chunk, context)?;
        if let Some(error) = self.refusal(ready.as_ref(), context) {
            return receipt.settle(Err(error), context);
        }
        let size = match checked_size(size, context) {
            Ok(size) => size,
            Err(error) => {
                // The write is rejected with the others, once the sink is free.
                self.writes.borrow_mut().push_back(Write { chunk, size: 0.0, receipt });
                return self.fail(error_value(error, context)?, context);
            }
        };
        // Converting the size can have run a program's code.
        if self.is_over() {
            return receipt.settle(Err(self.error()), context);
        }
        self.writes.borrow_mut().push_back(Write { chunk, size, receipt });
        self.total.set(self.total.get() + size);
        if self.total.get() >= self.high_water_mark
            && !self.is_full.replace(true)
            && let Some(ready) = ready
        {
            ready.reopen();
        }
        self.advance(context)
    }

    /// What the strategy says of a chunk. If it throws, the stream fails.
    fn measured(&self, chunk: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        let Some(measure) = self.measure.borrow().clone() else { return Ok(1.into()) };
        call(&measure, std::slice::from_ref(chunk), context)
            .or_else(|error| self.fail(error_value(error, context)?, context).map(|()| 1.into()))
    }

    /// Why a write cannot be taken from the holder of the lock that has `ready`.
    fn refusal(&self, ready: Option<&Outcome>, context: &mut Context) -> Option<JsValue> {
        let is_held = ready.is_none_or(|ready| self.lock.borrow().as_ref().is_some_and(|lock| lock.ready.is(ready)));
        match self.stage.get() {
            _ if !is_held => Some(invalid_state("Mismatched WritableStreams", context)),
            Stage::Writable if !self.is_closing() => None,
            Stage::Erroring if !self.is_closing() => Some(self.error()),
            Stage::Errored => Some(self.error()),
            _ => Some(invalid_state("WritableStream is closed", context)),
        }
    }

    /// Gives the sink its next job, if it is free.
    fn advance(&self, context: &mut Context) -> JsResult<()> {
        if self.is_busy.get() || self.is_over() {
            return Ok(());
        }
        if self.is_erroring() {
            return self.finish_erroring(context);
        }
        if let Some(write) = self.first_write() {
            self.is_busy.set(true);
            let chunk = write.chunk.clone();
            *self.current.borrow_mut() = Some(write);
            self.hand_over(chunk, context)
        } else if self.is_closing() {
            self.is_busy.set(true);
            *self.measure.borrow_mut() = None;
            let closed = last_step(self.sink.close.as_ref(), JsValue::undefined(), context)?;
            when(&closed, self, |inlet, _, context| inlet.closed(context), Self::close_failed, context)
        } else {
            Ok(())
        }
    }

    fn first_write(&self) -> Option<Write> {
        self.writes.borrow_mut().pop_front()
    }

    fn hand_over(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        let junction = self.junction.borrow().clone();
        if let Some(junction) = junction {
            return junction.write(chunk, context);
        }
        let args = [chunk, self.controller.borrow().clone()];
        let result = self.sink.write.as_ref().map_or(Ok(JsValue::undefined()), |write| call(write, &args, context));
        self.report(result, context)
    }

    fn sink_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.is_busy.set(false);
        if self.stage.get() == Stage::Writable { self.fail(error, context) } else { self.finish_erroring(context) }
    }

    fn close(&self, context: &mut Context) -> JsResult<JsPromise> {
        if self.is_over() {
            return JsPromise::reject(
                JsError::from_opaque(invalid_state("WritableStream is closed", context)),
                context,
            );
        }
        let closing = Deferred::new(context);
        *self.closing.borrow_mut() = Some(closing.clone());
        if let Some(lock) = self.lock().filter(|_| self.is_full.get() && !self.is_erroring()) {
            lock.ready.fulfil(context)?;
        }
        self.advance(context)?;
        Ok(closing.promise.clone())
    }

    /// The results of the `close` and of the `abort` that wait for the sink to close.
    fn take_endings(&self) -> impl Iterator<Item = Deferred> + use<> {
        let abort = self.abort.borrow_mut().take();
        self.closing.borrow_mut().take().into_iter().chain(abort.map(|abort| abort.result.clone()))
    }

    /// A close that succeeds wins over an error or an abort that came while it ran.
    fn closed(&self, context: &mut Context) -> JsResult<()> {
        self.take_endings().try_for_each(|ending| ending.fulfil(context))?;
        self.stage.set(Stage::Closed);
        *self.error.borrow_mut() = JsValue::undefined();
        let watchers = [self.lock().map(|lock| lock.closed.clone()), self.outcome.borrow().clone()];
        watchers.iter().flatten().try_for_each(|watcher| watcher.fulfil(context))
    }

    fn close_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.take_endings().try_for_each(|ending| ending.reject(error.clone(), context))?;
        self.sink_failed(error, context)
    }

    fn abort(&self, reason: JsValue, context: &mut Context) -> JsResult<JsPromise> {
        if !self.is_over() {
            invoke(&self.aborter(context)?, js_string!("abort"), std::slice::from_ref(&reason), context)?;
        }
        // A listener of the signal may have ended the stream.
        if self.is_over() {
            return JsPromise::resolve(JsValue::undefined(), context);
        }
        if let Some(abort) = &*self.abort.borrow() {
            return Ok(abort.result.promise.clone());
        }
        let result = Deferred::new(context);
        let promise = result.promise.clone();
        *self.abort.borrow_mut() = Some(Abort { result, reason: reason.clone(), tells_sink: !self.is_erroring() });
        self.fail(reason, context)?;
        Ok(promise)
    }

    pub fn fail(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        if self.stage.get() != Stage::Writable {
            return Ok(());
        }
        self.stage.set(Stage::Erroring);
        *self.error.borrow_mut() = error.clone();
        *self.measure.borrow_mut() = None;
        self.lock().map_or(Ok(()), |lock| lock.ready.reject(error, context))?;
        self.advance(context)
    }

    fn finish_erroring(&self, context: &mut Context) -> JsResult<()> {
        self.stage.set(Stage::Errored);
        self.total.set(0.0);
        while let Some(write) = self.first_write() {
            write.receipt.settle(Err(self.error()), context)?;
        }
        let Some(abort) = self.abort.borrow_mut().take() else { return self.announce_error(context) };
        if !abort.tells_sink {
            abort.result.reject(self.error(), context)?;
            return self.announce_error(context);
        }
        when(
            &last_step(self.sink.abort.as_ref(), abort.reason.clone(), context)?,
            &(self.clone(), abort.result.clone()),
            |(inlet, result), _, context| result.fulfil(context).and_then(|()| inlet.announce_error(context)),
            |(inlet, result), error, context| {
                result.reject(error, context).and_then(|()| inlet.announce_error(context))
            },
            context,
        )
    }

    fn announce_error(&self, context: &mut Context) -> JsResult<()> {
        let closing = self.closing.borrow_mut().take();
        closing.map_or(Ok(()), |closing| closing.reject(self.error(), context))?;
        let closed = self.lock().map(|lock| lock.closed.clone()).filter(Outcome::is_pending);
        let watchers = [self.outcome.borrow().clone(), closed];
        watchers.iter().flatten().try_for_each(|watcher| watcher.reject(self.error(), context))
    }
}
