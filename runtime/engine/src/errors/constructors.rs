//! Error constructors that capture a stack as V8's do.

use boa_engine::builtins::error::{Error, ErrorKind};
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

use super::frames::Backtrace;
use super::{attach_stack, polish_error, stack};
use crate::builtins::iterate::collect;
use crate::objects;
use crate::patch::{Itself, Patch, describe, hidden, new_array, own_property, prototype_for, type_error, visible};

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
    attach_stack(&error, Backtrace::capture(new_target.as_ref(), context), context);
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
    Ok(error)
}

fn capture_stack_trace(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    let object = target.as_object().ok_or_else(|| type_error(format!("Invalid argument {}", describe(target))))?;
    let backtrace = Backtrace::capture(args.get_or_undefined(1).as_callable().as_ref(), context);
    objects::define(&object, js_string!("stack").into(), stack::property(&object, backtrace, context), context)?;
    Ok(JsValue::undefined())
}

/// Reached only by errors that Boa made and that nothing has polished yet.
fn late_stack(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    polish_error(this, context);
    let getter = this
        .as_object()
        .filter(JsObject::is::<Error>)
        .and_then(|error| own_property(&error, &js_string!("stack").into())?.get()?.as_callable());
    getter.map_or(Ok(JsValue::undefined()), |getter| getter.call(this, &[], context))
}
