//! `internalBinding('errors')`. Its functions return the error, for js-lib to throw or to pass on.

use boa_engine::interop::JsRest;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};

use super::{ERRNOS, errno_message, errno_name};
use crate::Exports;

/// Text for a message, which may hold a user's lone surrogates.
struct Text(String);

impl TryFromJs for Text {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Ok(Self(value.to_string(context)?.to_std_string_lossy()))
    }
}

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

fn maker(
    make: fn(&str, &str, &mut Context) -> JsError,
) -> impl Fn(Text, Text, &mut Context) -> JsResult<JsValue> + Copy {
    move |code, message, context| make(&code.0, &message.0, context).into_opaque(context)
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("error", maker(super::error))
        .function("typeError", maker(super::type_error))
        .function("rangeError", maker(super::range_error))
        .function("coded", |class: JsObject, code: Text, message: Text, context: &mut Context| {
            super::coded(&class, &code.0, &message.0, context)
        })
        .function("invalidArgType", invalid_arg_type)
        .function("invalidArgValue", invalid_arg_value)
        .function("outOfRange", out_of_range)
        .function("missingArgs", missing_args)
        .function("abortError", |cause: JsValue, context: &mut Context| {
            super::abort_error(&cause, context).into_opaque(context)
        })
        .function("notBuilt", |api: Text, context: &mut Context| super::not_built(&api.0, context).into_opaque(context))
        .function("received", |value: JsValue, context: &mut Context| super::received(&value, context))
        .function("errnoError", |errno: i32, syscall: Text, detail: Option<Text>, context: &mut Context| {
            super::errno_error(errno, &syscall.0, detail.as_ref().map(|detail| &*detail.0), context)
        })
        .function("errnoName", errno_name)
        .function("errnoMessage", errno_message)
        .function("errnoTable", || ERRNOS.to_vec());
}
