//! The `stack` property. As in V8, frames are captured at once and the text is made when it is first read.

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Trace, js_str, js_string};
use boa_gc::{Gc, GcRefCell};

use super::call_site;
use super::frames::{self, Backtrace, Frame};
use crate::calls::call;
use crate::patch::accessor;
use crate::realm::engine;

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Stack {
    Pending { error: JsObject, backtrace: Backtrace, limit: usize },
    Settled(JsValue),
}

type Slot = Gc<GcRefCell<Stack>>;

/// The `stack` property for `error`.
pub(super) fn property(error: &JsObject, backtrace: Backtrace, context: &Context) -> PropertyDescriptor {
    let stack = match frames::limit(context) {
        Some(limit) => Stack::Pending { error: error.clone(), backtrace, limit },
        None => Stack::Settled(JsValue::undefined()),
    };
    let slot = Gc::new(GcRefCell::new(stack));
    let get = NativeFunction::from_copy_closure_with_captures(get, slot.clone());
    accessor(get, Some(NativeFunction::from_copy_closure_with_captures(set, slot)), context.realm())
}

fn get(_: &JsValue, _: &[JsValue], slot: &Slot, context: &mut Context) -> JsResult<JsValue> {
    let stack = slot.borrow().clone();
    let (error, backtrace, limit) = match stack {
        Stack::Settled(value) => return Ok(value),
        Stack::Pending { error, backtrace, limit } => (error, backtrace, limit),
    };
    let mut frames = backtrace.frames(context);
    frames.truncate(limit);
    let value = prepare(&error, &frames, context).unwrap_or_else(|| Ok(describe(&error, &frames, context)))?;
    *slot.borrow_mut() = Stack::Settled(value.clone());
    Ok(value)
}

fn set(_: &JsValue, args: &[JsValue], slot: &Slot, _: &mut Context) -> JsResult<JsValue> {
    *slot.borrow_mut() = Stack::Settled(args.get_or_undefined(0).clone());
    Ok(JsValue::undefined())
}

fn describe(error: &JsObject, frames: &[Frame], context: &mut Context) -> JsValue {
    let header = call(&engine(context).originals.error_to_string, &error.clone().into(), &[], context);
    let header = header.ok().and_then(|header| header.as_string()).unwrap_or_else(|| js_str!("<error>").into());
    frames::format(&header, frames).into()
}

/// `Error.prepareStackTrace(error, callSites)`, if there is one and it is not running already.
fn prepare(error: &JsObject, frames: &[Frame], context: &mut Context) -> Option<JsResult<JsValue>> {
    let constructor = context.intrinsics().constructors().error().constructor();
    let prepare = constructor.get(js_string!("prepareStackTrace"), context).ok()?.as_callable()?;
    let engine = engine(context);
    if engine.errors.is_preparing.replace(true) {
        return None;
    }
    let sites = call_site::to_array(frames, context);
    let stack = call(&prepare, &constructor.into(), &[error.clone().into(), sites.into()], context);
    engine.errors.is_preparing.set(false);
    Some(stack)
}
