//! `internalBinding('errors')`. Its functions return the error, for js-lib to throw or to pass on.

use boa_engine::interop::JsRest;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_error};

use super::catalogue::Entry;
use super::{ERR_NOT_IMPLEMENTED, ERRNOS, Failure, errno_message, errno_name};
use crate::{Exports, Text};

/// One name or an array of names.
fn names(value: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    if value.is_object() { value.try_js_into(context) } else { Ok(vec![value.try_js_into(context)?]) }
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn invalid_arg_type(name: Text, expected: JsValue, actual: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let expected = names(&expected, context)?;
    super::invalid_arg_type(&name.0, &borrowed(&expected), &actual, context).into_opaque(context)
}

fn invalid_arg_value(name: Text, value: JsValue, reason: Option<Text>, context: &mut Context) -> JsResult<JsValue> {
    let reason = reason.as_ref().map_or("is invalid", |reason| &reason.0);
    super::invalid_arg_value(&name.0, &value, reason, context).into_opaque(context)
}

fn out_of_range(name: Text, range: Text, value: JsValue, context: &mut Context) -> JsResult<JsValue> {
    super::out_of_range(&name.0, &range.0, &value, context).into_opaque(context)
}

fn missing_args(arguments: JsRest<'_>, context: &mut Context) -> JsResult<JsValue> {
    let arguments = arguments.iter().map(|argument| names(argument, context)).collect::<JsResult<Vec<_>>>()?;
    let arguments: Vec<_> = arguments.iter().map(|names| borrowed(names)).collect();
    super::missing_args(&arguments.iter().map(Vec::as_slice).collect::<Vec<_>>(), context).into_opaque(context)
}

fn listed(code: &str, values: &[JsValue], context: &mut Context) -> JsResult<Failure> {
    let values = values.iter().map(|value| crate::text_of(value, context)).collect::<JsResult<Vec<_>>>()?;
    let failure = Entry::named(code).and_then(|entry| entry.fill(&values));
    failure.ok_or_else(|| js_error!(TypeError: "minode's catalogue has no {} with {} holes", code, values.len()))
}

fn node_error(code: String, values: JsRest<'_>, context: &mut Context) -> JsResult<JsObject> {
    Ok(listed(&code, values.0, context)?.to_object(context))
}

fn node_error_as(class: JsObject, code: String, values: JsRest<'_>, context: &mut Context) -> JsResult<JsObject> {
    Ok(listed(&code, values.0, context)?.to_instance_of(&class, context))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("nodeError", node_error)
        .function("nodeErrorAs", node_error_as)
        .function("invalidArgType", invalid_arg_type)
        .function("invalidArgValue", invalid_arg_value)
        .function("outOfRange", out_of_range)
        .function("missingArgs", missing_args)
        .function("abortError", |cause: JsValue, context: &mut Context| {
            super::abort_error(&cause, context).into_opaque(context)
        })
        .function("notBuilt", |api: Text, context: &mut Context| ERR_NOT_IMPLEMENTED.with([&api.0]).to_object(context))
        .function("received", |value: JsValue, context: &mut Context| super::received(&value, context))
        .function("errnoError", |errno: i32, syscall: Text, detail: Option<Text>, context: &mut Context| {
            super::errno_error(errno, &syscall.0, detail.as_ref().map(|detail| &*detail.0)).to_object(context)
        })
        .function("errnoName", errno_name)
        .function("errnoMessage", errno_message)
        .function("errnoTable", || ERRNOS.to_vec());
}
