//! `emit`.

use std::cell::Cell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, js_error, js_str, js_string};
use minode_engine::{Callable, Properties};
use minode_host::{host, invoke, library, narration};

use super::Shared;
use super::table::{self, Entry};

/// About as deep as Node gets. The engine counts only JavaScript calls, and listeners can be native all the way down.
const MAX_NESTING: u32 = 3000;

thread_local! {
    static NESTING: Cell<u32> = const { Cell::new(0) };
}

/// One call of `emit`.
pub(super) struct Emission<'a> {
    pub(super) emitter: &'a JsObject,
    pub(super) this: &'a JsValue,
    pub(super) event: &'a PropertyKey,
    /// The event as a script gave it.
    pub(super) given: Option<&'a JsValue>,
    pub(super) payload: &'a [JsValue],
}

/// `args` is the event followed by what its listeners receive.
pub(super) fn emit(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let emitter = &this.to_object(context)?;
    let given = args.get_or_undefined(0);
    let (event, payload) = (&given.to_property_key(context)?, args.get(1..).unwrap_or_default());
    Emission { emitter, this, event, given: Some(given), payload }.run(context).map(JsValue::from)
}

impl Emission<'_> {
    /// Calls the listeners, and tells whether there were any.
    #[inline]
    pub(super) fn run(&self, context: &mut Context) -> JsResult<bool> {
        let outer = NESTING.get();
        if outer >= MAX_NESTING {
            return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
        }
        NESTING.set(outer + 1);
        let result = self.dispatch(context);
        NESTING.set(outer);
        result
    }

    fn dispatch(&self, context: &mut Context) -> JsResult<bool> {
        let error = js_str!("error");
        let is_error = matches!(self.event, PropertyKey::String(name) if name.len() == error.len() && *name == error);
        if is_error {
            tell_monitors(self.emitter, self.payload, context)?;
        }
        match table::entry(self.emitter, self.event, context)? {
            Entry::Empty if is_error => return Err(unhandled(self.payload, context)?),
            Entry::Empty => return Ok(false),
            Entry::One(listener) => self.tell(&listener, context)?,
            many => {
                for listener in many.snapshot(context)? {
                    let listener = listener.as_callable();
                    self.tell(&listener.ok_or_else(|| js_error!(TypeError: "listener is not a function"))?, context)?;
                }
            }
        }
        Ok(true)
    }

    #[inline]
    fn tell(&self, listener: &JsObject, context: &mut Context) -> JsResult<()> {
        let result = narration::emitting(self.emitter, self.event, || listener.run(self.this, self.payload, context))?;
        if result.is_object() { self.watch_for_rejection(result, context) } else { Ok(()) }
    }

    fn watch_for_rejection(&self, result: JsValue, context: &mut Context) -> JsResult<()> {
        if self.emitter.read(&host().state::<Shared>().captures, context)?.to_boolean() {
            let event = self.given.cloned().unwrap_or_else(|| self.event.into());
            let args = JsArray::from_iter([event].into_iter().chain(self.payload.iter().cloned()), context).into();
            library::mishaps::captureRejection(self.emitter.clone(), result, args, context)?;
        }
        Ok(())
    }
}

fn tell_monitors(emitter: &JsObject, payload: &[JsValue], context: &mut Context) -> JsResult<()> {
    let monitor = host().state::<Shared>().error_monitor.clone();
    if !table::entry(emitter, &monitor.clone().into(), context)?.is_empty() {
        invoke(emitter, js_string!("emit"), &[&[monitor.into()], payload].concat(), context)?;
    }
    Ok(())
}

/// What an `error` event that nobody listens to throws.
fn unhandled(payload: &[JsValue], context: &mut Context) -> JsResult<JsError> {
    let reason = payload.get_or_undefined(0).clone();
    let error_class = context.intrinsics().constructors().error().constructor();
    if reason.instance_of(&error_class.into(), context)? {
        return Ok(JsError::from_opaque(reason));
    }
    library::mishaps::unhandledError(reason, context).map(JsError::from_opaque)
}
