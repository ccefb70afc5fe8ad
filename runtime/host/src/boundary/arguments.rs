//! Types for the parameters of a native function, beside those that Boa converts by itself.

use boa_engine::interop::TryFromJsArgument;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsValue};

use super::lossy;

/// What a method can take its `this` as.
pub trait Receiver: Sized {
    /// Fails as the method should when it is called on the wrong kind of value.
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self>;
}

impl Receiver for JsValue {
    fn from_this(this: &JsValue, _: &mut Context) -> JsResult<Self> {
        Ok(this.clone())
    }
}

impl Receiver for JsObject {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        this.to_object(context)
    }
}

/// The receiver of a method, as the first of its parameters.
pub struct This<T>(pub T);

impl<'a, T: Receiver> TryFromJsArgument<'a> for This<T> {
    #[inline]
    fn try_from_js_argument(
        this: &'a JsValue,
        rest: &'a [JsValue],
        context: &mut Context,
    ) -> JsResult<(Self, &'a [JsValue])> {
        Ok((Self(T::from_this(this, context)?), rest))
    }
}

/// Any value as text, as `${value}` gives it. Lone surrogates become U+FFFD.
pub struct Text(pub String);

impl TryFromJs for Text {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Ok(Self(lossy(&value.to_string(context)?)))
    }
}

/// Any value as a condition, as `!!value` gives it.
pub struct Truthy(pub bool);

impl TryFromJs for Truthy {
    fn try_from_js(value: &JsValue, _: &mut Context) -> JsResult<Self> {
        Ok(Self(value.to_boolean()))
    }
}

/// A function, if one was given.
pub struct Callback(pub Option<JsObject>);

impl TryFromJs for Callback {
    fn try_from_js(value: &JsValue, _: &mut Context) -> JsResult<Self> {
        Ok(Self(value.as_callable()))
    }
}
