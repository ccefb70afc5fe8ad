//! JavaScript objects that stand for a Rust value.

use std::cell::{OnceCell, RefCell};
use std::marker::PhantomData;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue, js_error};
use boa_gc::{Finalize, Trace, empty_trace};
use minode_host::{Exports, host, new_object};

/// A cheaply cloned value that js-lib holds as an object with methods.
pub(crate) trait Class: Clone + 'static {
    /// Fills in the prototype.
    fn methods(prototype: &mut Exports<'_>);
}

/// The object's data. Whatever JavaScript values `T` holds stay alive as long as it does.
struct Wrapped<T>(RefCell<Option<T>>);

impl<T> JsData for Wrapped<T> {}

impl<T> Finalize for Wrapped<T> {
    /// A reference to a JavaScript value is released here, but not when it is dropped by the sweep.
    fn finalize(&self) {
        self.0.take();
    }
}

// SAFETY: an untraced reference counts as a root, so nothing that `T` holds is collected before it.
unsafe impl<T> Trace for Wrapped<T> {
    empty_trace!();
}

struct Prototype<T>(OnceCell<JsObject>, PhantomData<T>);

impl<T> Default for Prototype<T> {
    fn default() -> Self {
        Self(OnceCell::new(), PhantomData)
    }
}

/// Makes an object for `value`.
pub(crate) fn wrap<T: Class>(value: T, context: &mut Context) -> JsObject {
    let known = host().state::<Prototype<T>>();
    let prototype =
        known.0.get_or_init(|| Exports::on(&new_object(context), context).part(T::methods).object().clone());
    JsObject::new(context.root_shape(), prototype.clone(), Wrapped(RefCell::new(Some(value)))).upcast()
}

/// The value behind an object made by [`wrap`].
pub(crate) fn unwrap<T: Class>(value: &JsValue) -> JsResult<T> {
    let wrapped = value.as_object().and_then(|object| object.downcast_ref::<Wrapped<T>>()?.0.borrow().clone());
    wrapped.ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
}

/// The receiver of a method, as the first of its typed arguments.
pub(crate) struct This<T>(pub(crate) T);

impl<'a, T: Class> boa_engine::interop::TryFromJsArgument<'a> for This<T> {
    fn try_from_js_argument(
        this: &'a JsValue,
        rest: &'a [JsValue],
        _: &mut Context,
    ) -> JsResult<(Self, &'a [JsValue])> {
        Ok((Self(unwrap(this)?), rest))
    }
}

/// Any value as text, as `${value}` gives it. Lone surrogates become U+FFFD.
pub(crate) struct Text(pub(crate) String);

impl TryFromJs for Text {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Ok(Self(value.to_string(context)?.to_std_string_lossy()))
    }
}
