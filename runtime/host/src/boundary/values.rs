//! Small conversions and calls that every binding needs.

use std::borrow::Cow;

use boa_engine::object::builtins::JsArray;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue};
use minode_engine::{Callable, Properties, symbol_for};

use crate::host;

/// `text` as Rust text, with lone surrogates replaced.
pub fn lossy(text: &JsString) -> String {
    lossy_ref(text).into_owned()
}

/// Like [`lossy`], with no copy of ASCII.
pub fn lossy_ref(text: &JsString) -> Cow<'_, str> {
    match text.variant() {
        JsStrVariant::Latin1(bytes)
            if bytes.is_ascii()
                && let Ok(ascii) = str::from_utf8(bytes) =>
        {
            ascii.into()
        }
        JsStrVariant::Latin1(bytes) => String::from_iter(bytes.iter().copied().map(char::from)).into(),
        JsStrVariant::Utf16(units) => String::from_utf16_lossy(units).into(),
    }
}

/// `String(value)`, which unlike a template accepts a symbol.
pub fn text_of(value: &JsValue, context: &mut Context) -> JsResult<String> {
    match value.as_symbol() {
        Some(symbol) => Ok(lossy(&symbol.descriptive_string())),
        None => Ok(lossy(&value.to_string(context)?)),
    }
}

/// A JavaScript array of strings.
pub fn string_array<S: AsRef<str>>(items: impl IntoIterator<Item = S>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items.into_iter().map(|item| JsString::from(item.as_ref()).into()), context).into()
}

/// Turns what a script threw into `None`. Errors that no script could catch are passed on.
pub fn caught<T>(result: JsResult<T>) -> JsResult<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.as_engine().is_some() => Err(error),
        Err(_) => Ok(None),
    }
}

/// `target[name]`, which must be a function.
#[inline]
pub fn method_of(target: &JsObject, name: JsString, context: &mut Context) -> JsResult<JsObject> {
    target.read(&name, context)?.as_callable().ok_or_else(|| {
        JsNativeError::typ().with_message(format!("this.{} is not a function", name.display_lossy())).into()
    })
}

/// Calls `target[name](...args)`, whatever a program has made of that method. The caller has to pass an error on.
#[inline]
pub fn invoke(target: &JsObject, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    method_of(target, name, context)?.run(&target.clone().into(), args, context)
}

/// Like [`invoke`], for a caller that may handle the error itself. See [`minode_engine::call`].
pub fn call_method(target: &JsObject, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(method) = target.read(&name, context)?.as_callable() else {
        return Err(JsNativeError::typ().with_message(format!("{} is not a function", name.display_lossy())).into());
    };
    minode_engine::call(&method, &target.clone().into(), args, context)
}

/// `util.inspect.custom`.
pub fn inspect_symbol() -> JsSymbol {
    struct Known(JsSymbol);

    impl Default for Known {
        fn default() -> Self {
            Self(symbol_for("nodejs.util.inspect.custom"))
        }
    }

    host().state::<Known>().0.clone()
}
