//! The `closed` and `ready` of a stream or of its lock.

use std::cell::OnceCell;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_host::{Exports, Hidden, This, host, new_object};

use super::inside;
use super::steps::{Deferred, ignore};

inside! {
    /// An outcome whose promise is made only if somebody asks, and is never reported as an unhandled rejection.
    struct Outcome(State);
}

#[derive(Default, Trace, Finalize)]
pub(super) struct State {
    /// None while it is pending.
    settled: GcRefCell<Option<Result<(), JsValue>>>,
    asked: GcRefCell<Option<Deferred>>,
}

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

impl Outcome {
    pub fn new(settled: Option<Result<(), JsValue>>) -> Self {
        Self(Gc::new(State { settled: GcRefCell::new(settled), asked: GcRefCell::default() }))
    }

    pub fn is(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_pending(&self) -> bool {
        self.settled.borrow().is_none()
    }

    pub fn fulfil(&self, context: &mut Context) -> JsResult<()> {
        *self.settled.borrow_mut() = Some(Ok(()));
        self.tell(context)
    }

    /// An outcome that was already settled gets a new promise.
    pub fn reject(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        if !self.is_pending() {
            self.reopen();
        }
        *self.settled.borrow_mut() = Some(Err(error));
        self.tell(context)
    }

    pub fn reopen(&self) {
        *self.settled.borrow_mut() = None;
        *self.asked.borrow_mut() = None;
    }

    /// An object whose `promise` follows this outcome.
    pub fn to_object(&self, context: &mut Context) -> JsObject {
        let known = host().state::<Prototype>();
        let prototype = known.0.get_or_init(|| {
            let promise = |This(outcome): This<Self>, context: &mut Context| outcome.promise(context);
            Exports::on(&new_object(context), context).getter("promise", promise).object().clone()
        });
        Hidden::private(prototype.clone(), self.clone(), context).object.clone()
    }

    fn promise(&self, context: &mut Context) -> JsResult<JsPromise> {
        if let Some(asked) = &*self.asked.borrow() {
            return Ok(asked.promise.clone());
        }
        let asked = Deferred::new(context);
        *self.asked.borrow_mut() = Some(asked.clone());
        self.tell(context)?;
        Ok(asked.promise.clone())
    }

    /// Settles the promise, if there is one and the outcome is known.
    fn tell(&self, context: &mut Context) -> JsResult<()> {
        let Some(asked) = self.asked.borrow().clone() else { return Ok(()) };
        let Some(settled) = self.settled.borrow().clone() else { return Ok(()) };
        let Err(error) = settled else { return asked.fulfil(context) };
        asked.promise.catch(ignore(context), context)?;
        asked.reject(error, context)
    }
}
