//! `setImmediate`, and the `Immediate` objects that it returns.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::immediates::Immediate;
use crate::{Exports, host, validate};

pub(super) fn set_immediate(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let callback = validate::function(args.get_or_undefined(0), "callback", context)?;
    let host = host();
    Ok(host.immediates.push(&host, Some(callback), &args[1..], context).upcast().into())
}

pub(super) fn clear_immediate(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    dispose(args.get_or_undefined(0), &[], context)
}

fn as_immediate(value: &JsValue) -> Option<JsObject<Immediate>> {
    value.as_object()?.downcast().ok()
}

fn dispose(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if let Some(entry) = as_immediate(this) {
        let host = host();
        host.immediates.clear(&host, &entry);
    }
    Ok(JsValue::undefined())
}

fn set_referenced(this: &JsValue, referenced: bool) -> JsResult<JsValue> {
    if let Some(entry) = as_immediate(this) {
        let host = host();
        host.immediates.set_referenced(&host, &entry, referenced);
    }
    Ok(this.clone())
}

fn read(this: &JsValue, field: impl FnOnce(&Immediate) -> JsValue) -> JsResult<JsValue> {
    Ok(as_immediate(this).map(|entry| field(entry.borrow().data())).unwrap_or_default())
}

pub(super) fn make_prototype(context: &mut Context) -> JsObject {
    let prototype = super::class_prototype("Immediate", &["_destroyed"], dispose, context);
    Exports::on(&prototype, context)
        .enumerable(false)
        .raw("ref", |this, _, _| set_referenced(this, true))
        .raw("unref", |this, _, _| set_referenced(this, false))
        .raw("hasRef", |this, _, _| read(this, |immediate| immediate.referenced.into()))
        .accessor(
            "_onImmediate",
            |this, _, _| read(this, |immediate| immediate.callback.clone().map_or(JsValue::null(), Into::into)),
            None,
        )
        .accessor("_destroyed", |this, _, _| read(this, |immediate| immediate.destroyed.into()), None);
    prototype
}
