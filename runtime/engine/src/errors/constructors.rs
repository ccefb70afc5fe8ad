//! Error constructors that capture a stack as V8's do.

use boa_engine::builtins::error::{Error, ErrorKind};
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

use super::{frames, polish_error};
use crate::builtins::iterate::collect;
use crate::patch::{Itself, Patch, describe, hidden, new_array, own_value, prototype_for, type_error, visible};

type Intrinsic = fn(&StandardConstructors) -> &StandardConstructor;

const SUBCLASSES: [(ErrorKind, Intrinsic); 7] = [
    (ErrorKind::Aggregate, StandardConstructors::aggregate_error),
    (ErrorKind::Eval, StandardConstructors::eval_error),
    (ErrorKind::Range, StandardConstructors::range_error),
    (ErrorKind::Reference, StandardConstructors::reference_error),
    (ErrorKind::Syntax, StandardConstructors::syntax_error),
    (ErrorKind::Type, StandardConstructors::type_error),
    (ErrorKind::Uri, StandardConstructors::uri_error),
];

/// Returns Boa's own `Error` and its getter of a backtrace.
pub(crate) fn install(context: &Context) -> (JsObject, JsObject) {
    let replace = |kind, intrinsic: Intrinsic| {
        let body = move |new_target: &JsValue, args: &[JsValue], context: &mut Context| {
            let prototype =
                prototype_for(new_target, intrinsic(context.intrinsics().constructors()).prototype(), context)?;
            construct(kind, prototype, new_target.as_object(), args, context).map(JsValue::from)
        };
        Patch::new(intrinsic(context.intrinsics().constructors()).constructor(), context)
            .exchange(Itself, NativeFunction::from_copy_closure(body))
    };
    for (kind, intrinsic) in SUBCLASSES {
        replace(kind, intrinsic);
    }
    let original = replace(ErrorKind::Error, StandardConstructors::error);

    let error = context.intrinsics().constructors().error();
    Patch::new(error.constructor(), context).add("captureStackTrace", 2, capture_stack_trace);
    error.constructor().insert_property(js_string!("stackTraceLimit"), visible(10));
    let backtrace = Patch::new(error.prototype(), context).exchange("stack", NativeFunction::from_fn_ptr(late_stack));
    (original, backtrace)
}

fn construct(
    kind: ErrorKind,
    prototype: JsObject,
    new_target: Option<JsObject>,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsObject> {
    let error = JsObject::new(context.root_shape(), prototype, Error::new(kind)).upcast();
    error.insert_property(js_string!("stack"), hidden(JsValue::undefined()));
    let is_aggregate = kind == ErrorKind::Aggregate;
    let details = args.get(usize::from(is_aggregate)..).unwrap_or_default();
    if !details.get_or_undefined(0).is_undefined() {
        error.insert_property(js_string!("message"), hidden(details[0].to_string(context)?));
    }
    if let Some(options) = details.get_or_undefined(1).as_object()
        && options.has_property(js_string!("cause"), context)?
    {
        error.insert_property(js_string!("cause"), hidden(options.get(js_string!("cause"), context)?));
    }
    if is_aggregate {
        let errors = collect(args.get_or_undefined(0), context)?;
        error.insert_property(js_string!("errors"), hidden(new_array(errors, context)));
    }
    let frames = frames::capture(new_target.as_ref(), context);
    error.insert_property(js_string!("stack"), hidden(frames::stack_of(&error, frames, context)?));
    Ok(error)
}

fn capture_stack_trace(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    let object = target.as_object().ok_or_else(|| type_error(format!("Invalid argument {}", describe(target))))?;
    let frames = frames::capture(args.get_or_undefined(1).as_callable().as_ref(), context);
    let stack = frames::stack_of(&object, frames, context)?;
    object.define_property_or_throw(js_string!("stack"), hidden(stack), context)?;
    Ok(JsValue::undefined())
}

/// Reached only by errors that Boa made and that nothing has polished yet.
fn late_stack(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    polish_error(this, context);
    Ok(this.as_object().and_then(|error| own_value(&error, &js_string!("stack").into())).unwrap_or_default())
}
