//! How a Buffer shows itself: `inspect` and `toJSON`.

use std::cell::Cell;
use std::fmt::Write;

use crate::bytes::Bytes;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::Properties;
use minode_host::{Exports, Receiver, host, inspect_symbol, native_function, new_object, validate};

/// `buffer.INSPECT_MAX_BYTES`.
struct MaxBytes(Cell<f64>);

impl Default for MaxBytes {
    fn default() -> Self {
        Self(Cell::new(50.0))
    }
}

pub(super) fn define(prototype: &mut Exports<'_>) {
    let inspect = native_function("inspect", 2, NativeFunction::from_fn_ptr(inspect), prototype.context());
    prototype.raw("toJSON", to_json).value("inspect", inspect.clone());
    prototype.keyed(inspect_symbol(), inspect);
}

pub(super) fn define_limit(module: &mut Exports<'_>) {
    module.accessor(
        "INSPECT_MAX_BYTES",
        |_, _, _| Ok(host().state::<MaxBytes>().0.get().into()),
        Some(|_, args, context| {
            let limit =
                validate::number_within(args.get_or_undefined(0), "INSPECT_MAX_BYTES", Some(0.0), None, context)?;
            host().state::<MaxBytes>().0.set(limit);
            Ok(JsValue::undefined())
        }),
    );
}

fn inspect(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = Bytes::from_this(this, context)?;
    let shown = bytes.slice(0, host().state::<MaxBytes>().0.get() as usize);
    let mut body = shown.read(context).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ");
    let hidden = bytes.len() - shown.len();
    if hidden > 0 {
        let _ = write!(body, " ... {hidden} more byte{}", if hidden == 1 { "" } else { "s" });
    }
    let buffer = this.to_object(context)?;
    if let Some(properties) = own_properties(&buffer, args, context)? {
        let _ = write!(body, "{}{properties}", if bytes.is_empty() { "" } else { ", " });
    }
    let class = buffer.read(js_string!("constructor"), context)?.to_object(context)?;
    let name = class.read(js_string!("name"), context)?.to_string(context)?.to_std_string_lossy();
    Ok(JsString::from(format!("<{name} {body}>")).into())
}

/// What was added to `buffer`, on one line. `args` are those that `util.inspect` passes to a custom inspector.
fn own_properties(buffer: &JsObject, args: &[JsValue], context: &mut Context) -> JsResult<Option<String>> {
    // The shape has only the named properties, where listing own keys would go through every index.
    let keys = buffer.borrow().shape().keys();
    let Some(inspect) = args.get_or_undefined(2).as_callable().filter(|_| !keys.is_empty()) else { return Ok(None) };
    let properties = new_object(context);
    for key in keys {
        if let Some(descriptor) = buffer.borrow().properties().get(&key) {
            properties.insert_property(key, descriptor);
        }
    }
    let options = new_object(context);
    options.copy_data_properties(args.get_or_undefined(1), Vec::<JsString>::new(), context)?;
    Exports::on(&options, context).value("breakLength", f64::INFINITY).value("compact", true);
    let text = inspect.call(&JsValue::undefined(), &[properties.into(), options.into()], context)?;
    let text = text.to_string(context)?.to_std_string_lossy();
    Ok(text.strip_prefix("{ ").and_then(|text| text.strip_suffix(" }")).map(str::to_owned))
}

fn to_json(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let data = JsArray::from_iter(Bytes::from_this(this, context)?.to_vec().into_iter().map(JsValue::from), context);
    Ok(Exports::on(&new_object(context), context)
        .value("type", js_string!("Buffer"))
        .value("data", data)
        .finish()?
        .into())
}
