//! The part of a `TransformStream` that moves chunks.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::error_value;
use minode_host::{Exports, This};

use super::inlet::Inlet;
use super::outlet::Outlet;
use super::steps::{Handlers, Stepper, call, later, throw_invalid_state};
use super::{held_by, inside, instance};

inside! {
    /// Joins an inlet to an outlet. It takes the writes of the one and the pulls of the other.
    struct Junction(State);
}

#[derive(Trace, Finalize)]
pub(super) struct State {
    inlet: Inlet,
    outlet: Outlet,
    /// Without it, chunks pass as they are.
    transform: Option<JsObject>,
    /// What `transform` is given.
    controller: GcRefCell<JsValue>,
    /// The stream has failed or is ending, so the transformer is called no more.
    is_retired: Cell<bool>,
    /// The readable side has not asked for more.
    is_blocked: Cell<bool>,
    /// A chunk that waits for that.
    held: GcRefCell<Option<JsValue>>,
    handlers: Handlers,
}

/// `new Junction(inlet, outlet, transform)`
pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let junction = Junction(Gc::new(State {
        inlet: held_by(args.get_or_undefined(0))?,
        outlet: held_by(args.get_or_undefined(1))?,
        transform: args.get_or_undefined(2).as_callable(),
        controller: GcRefCell::default(),
        is_retired: Cell::default(),
        is_blocked: Cell::new(true),
        held: GcRefCell::default(),
        handlers: Handlers::default(),
    }));
    junction.inlet.write_to(junction.clone());
    junction.outlet.pull_from(junction.clone());
    instance(new_target, junction, context).map(Into::into)
}

pub(super) fn methods(prototype: &mut Exports<'_>) {
    type Own = This<Junction>;
    prototype
        .getter("isBlocked", |This(junction): Own| junction.is_blocked.get())
        .function("setController", |This(junction): Own, controller: JsValue| {
            *junction.controller.borrow_mut() = controller
        })
        .function("retire", |This(junction): Own| !junction.is_retired.replace(true))
        .function("enqueue", |This(junction): Own, chunk: JsValue, context: &mut Context| {
            junction.enqueue(chunk, context)
        })
        .function("fail", |This(junction): Own, error: JsValue, context: &mut Context| junction.fail(error, context))
        .function("failInput", |This(junction): Own, error: JsValue, context: &mut Context| {
            junction.fail_input(error, context)
        });
}

impl Stepper for Junction {
    fn handlers(&self) -> &Handlers {
        &self.handlers
    }

    /// A chunk has been transformed.
    fn step_done(&self, context: &mut Context) -> JsResult<()> {
        self.inlet.report(Ok(JsValue::undefined()), context)
    }

    fn step_failed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.fail(error.clone(), context)?;
        self.inlet.report(Err(JsError::from_opaque(error)), context)
    }
}

impl Junction {
    pub fn write(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        if !self.is_blocked.get() {
            return self.transform(chunk, context);
        }
        *self.held.borrow_mut() = Some(chunk);
        Ok(())
    }

    /// The readable side pulls. That pull lasts until the junction is blocked again.
    pub fn unblock(&self, context: &Context) {
        self.is_blocked.set(false);
        let Some(chunk) = self.held.borrow_mut().take() else { return };
        let junction = self.clone();
        let resume = move |context: &mut Context| match junction.inlet.is_erroring() {
            true => junction.inlet.report(Err(JsError::from_opaque(junction.inlet.error())), context),
            false => junction.transform(chunk, context),
        };
        later(resume, context);
    }

    fn transform(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        // The readable side is being cancelled, so nobody wants the chunk.
        if self.is_retired.get() {
            return self.step_done(context);
        }
        let controller = self.controller.borrow().clone();
        let result = match &self.transform {
            Some(transform) => call(transform, &[chunk, controller], context),
            None => self.enqueue(chunk, context).map(|()| JsValue::undefined()),
        };
        self.report(result, context)
    }

    fn enqueue(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        if !self.outlet.is_open() {
            return throw_invalid_state("Unable to enqueue", context);
        }
        if let Err(error) = self.outlet.enqueue(chunk, context) {
            self.fail_input(error_value(error, context)?, context)?;
            return Err(JsError::from_opaque(self.outlet.error()));
        }
        if self.outlet.wants_more() || self.is_blocked.replace(true) {
            return Ok(());
        }
        self.outlet.report(Ok(JsValue::undefined()), context)
    }

    fn fail(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.outlet.fail(error.clone(), context)?;
        self.fail_input(error, context)
    }

    fn fail_input(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.is_retired.set(true);
        self.inlet.fail(error, context)?;
        self.unblock(context);
        Ok(())
    }
}
