//! `setImmediate`, and the `Immediate` objects that it returns.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::immediates::Immediate;
use crate::{Exports, host, resources, validate};

pub(super) fn set_immediate(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let callback = validate::function(args.get_or_undefined(0), "callback", context)?;
    let host = host();
    let immediate = JsValue::from(host.immediates.push(&host, Some(callback), &args[1..], context).upcast());
    resources::announce(|| immediate.clone(), context);
    Ok(immediate)
}

pub(super) fn clear_immediate(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    dispose(args.get_or_undefined(0), &[], context)
}

fn as_immediate(value: &JsValue, context: &mut Context) -> Option<JsObject<Immediate>> {
    super::unwrapped(value, context)?.downcast().ok()
}

fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(entry) = as_immediate(this, context) {
        let host = host();
        host.immediates.clear(&host, &entry);
        let record = entry.borrow().data().task.record.clone();
        resources::cancel(record, context);
    }
    Ok(JsValue::undefined())
}

fn set_referenced(this: &JsValue, context: &mut Context, referenced: bool) -> JsResult<JsValue> {
    if let Some(entry) = as_immediate(this, context) {
        let host = host();
        host.immediates.set_referenced(&host, &entry, referenced);
    }
    Ok(this.clone())
}

fn read(this: &JsValue, context: &mut Context, field: impl FnOnce(&Immediate) -> JsValue) -> JsResult<JsValue> {
    Ok(as_immediate(this, context).map(|entry| field(entry.borrow().data())).unwrap_or_default())
}

pub(super) fn make_prototype(context: &mut Context) -> JsObject {
    let prototype = super::class_prototype("Immediate", &["_destroyed"], dispose, context);
    Exports::on(&prototype, context)
        .enumerable(false)
        .raw("ref", |this, _, context| set_referenced(this, context, true))
        .raw("unref", |this, _, context| set_referenced(this, context, false))
        .raw("hasRef", |this, _, context| read(this, context, |immediate| immediate.referenced.into()))
        .accessor(
            "_onImmediate",
            |this, _, context| {
                read(this, context, |immediate| immediate.callback.clone().map_or(JsValue::null(), Into::into))
            },
            None,
        )
        .accessor("_destroyed", |this, _, context| read(this, context, |immediate| immediate.destroyed.into()), None);
    prototype
}
