//! Lets steps, which run with no access to JavaScript, see an `AbortSignal`.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, JsError, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::{errors, library, native_function};

use super::call::{Failure, Outcome};

#[derive(Clone, Trace, Finalize)]
struct Flag(#[unsafe_ignore_trace] Rc<Cell<bool>>);

/// A call's signal, if it has one, and whether that has fired.
#[derive(Clone, Default)]
pub(super) struct Abort(Option<(JsObject, Flag)>);

/// A listener on the signal.
pub(super) struct Subscription(Option<JsObject>);

impl Abort {
    pub(super) fn new(signal: Option<JsObject>, context: &mut Context) -> JsResult<Self> {
        let Some(signal) = signal else { return Ok(Self(None)) };
        let aborted = signal.read(js_string!("aborted"), context)?.to_boolean();
        Ok(Self(Some((signal, Flag(Rc::new(Cell::new(aborted)))))))
    }

    /// Fails if the signal has fired.
    pub(super) fn check(&self) -> Outcome<()> {
        match &self.0 {
            Some((signal, aborted)) if aborted.0.get() => Err(Failure::Aborted(signal.clone())),
            _ => Ok(()),
        }
    }

    /// Keeps [`check`](Self::check) up to date until the subscription is cancelled.
    pub(super) fn subscribe(&self, context: &mut Context) -> JsResult<Subscription> {
        let Some((signal, aborted)) = &self.0 else { return Ok(Subscription(None)) };
        let raise = |_: &JsValue, _: &[JsValue], aborted: &Flag, _: &mut Context| {
            aborted.0.set(true);
            Ok(JsValue::undefined())
        };
        let listener = NativeFunction::from_copy_closure_with_captures(raise, aborted.clone());
        let args = [signal.clone().into(), native_function("onAbort", 0, listener, context).into()];
        let add_listener = library::abort_listener::FILE.load(context)?;
        Ok(Subscription(minode_engine::call(&add_listener, &JsValue::undefined(), &args, context)?.as_object()))
    }
}

impl Subscription {
    pub(super) fn cancel(self, context: &mut Context) -> JsResult<()> {
        let Some(disposable) = self.0 else { return Ok(()) };
        let dispose = disposable.read(JsSymbol::dispose(), context)?.to_object(context)?;
        minode_engine::call(&dispose, &disposable.into(), &[], context).map(drop)
    }
}

/// The `AbortError` for a signal that has fired.
pub(super) fn error_for(signal: &JsObject, context: &mut Context) -> JsError {
    signal
        .read(js_string!("reason"), context)
        .map_or_else(|error| error, |reason| errors::abort_error(&reason, context))
}
