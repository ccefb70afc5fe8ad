//! The part of `pipeTo` that moves chunks.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_host::{Exports, This, queue_microtask};

use super::inlet::{Inlet, Receipt};
use super::outlet::Outlet;
use super::steps::later;
use super::taker::Taker;
use super::{held_by, inside, instance};

inside! {
    /// Moves chunks between two locked streams while there is room for them.
    struct Pump(State);
}

#[derive(Trace, Finalize)]
pub(super) struct State {
    outlet: Outlet,
    inlet: Inlet,
    is_reading: Cell<bool>,
    /// It reads no more, but still writes a chunk that it has taken.
    is_stopping: Cell<bool>,
    is_over: Cell<bool>,
    unfinished_writes: Cell<usize>,
    on_written: GcRefCell<Option<JsObject>>,
}

/// `new Pump(outlet, inlet)`
pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let pump = Pump(Gc::new(State {
        outlet: held_by(args.get_or_undefined(0))?,
        inlet: held_by(args.get_or_undefined(1))?,
        is_reading: Cell::default(),
        is_stopping: Cell::default(),
        is_over: Cell::default(),
        unfinished_writes: Cell::default(),
        on_written: GcRefCell::default(),
    }));
    instance(new_target, pump, context).map(Into::into)
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    type Own = This<Pump>;
    prototype
        .function("start", |This(pump): Own, context: &mut Context| {
            pump.inlet.be_fed_by(pump.clone());
            pump.run(context)
        })
        .function("stop", |This(pump): Own| !pump.is_stopping.replace(true))
        .function("afterWrites", |This(pump): Own, then: JsObject, context: &mut Context| {
            *pump.on_written.borrow_mut() = Some(then);
            pump.report_if_written(context);
        })
        .function("finish", |This(pump): Own| pump.is_over.set(true));
}

impl Pump {
    /// Queued values are written at once, and only then is the source asked for more.
    pub fn run(&self, context: &mut Context) -> JsResult<()> {
        let mut has_moved = false;
        while self.has_room()
            && let Some(chunk) = self.outlet.dequeue()
        {
            has_moved = true;
            self.write(chunk, context)?;
        }
        if has_moved && !self.outlet.is_over() {
            self.outlet.drained(context)?;
        }
        if !self.has_room() {
            return Ok(());
        }
        self.is_reading.set(true);
        self.outlet.read(Taker::Pump(self.clone()), context)
    }

    /// The sink must not run inside the source's call of `enqueue`.
    pub fn take(&self, chunk: JsValue, context: &Context) {
        let pump = self.clone();
        let pass_on = move |context: &mut Context| {
            if pump.is_over.get() {
                return Ok(());
            }
            pump.write(chunk, context)?;
            pump.is_reading.set(false);
            pump.run(context)
        };
        later(pass_on, context);
    }

    /// A write is over, whether or not it went well.
    pub fn has_written(&self, context: &Context) {
        self.unfinished_writes.set(self.unfinished_writes.get() - 1);
        self.report_if_written(context);
    }

    fn report_if_written(&self, context: &Context) {
        let then = self.on_written.borrow_mut().take_if(|_| self.unfinished_writes.get() == 0);
        if let Some(then) = then {
            queue_microtask(then, context);
        }
    }

    fn has_room(&self) -> bool {
        !self.is_reading.get() && !self.is_stopping.get() && self.inlet.has_room()
    }

    fn write(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        self.unfinished_writes.set(self.unfinished_writes.get() + 1);
        self.inlet.write(chunk, Receipt::Pump(self.clone()), context)
    }
}
