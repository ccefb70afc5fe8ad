//! The first kind of native state: a Rust value that a class of js-lib holds, and drives through its methods.

use std::cell::{OnceCell, RefCell};
use std::marker::PhantomData;

use boa_engine::{Context, JsData, JsObject, JsResult, JsValue, js_error};
use boa_gc::{Finalize, Trace, empty_trace};

use super::{Exports, Receiver, new_object};
use crate::host;

/// A cheaply cloned value that js-lib holds as an object with methods.
///
/// JavaScript values inside it stay alive for as long as it does, so one that leads back to the handle has to be let go
/// when the handle is closed.
pub trait Handle: Clone + 'static {
    /// Fills in the prototype. Each method takes `This<Self>` first.
    fn methods(prototype: &mut Exports<'_>);

    /// Makes the object that stands for this value.
    fn into_object(self, context: &mut Context) -> JsObject {
        let known = host().state::<Prototype<Self>>();
        let prototype =
            known.0.get_or_init(|| Exports::on(&new_object(context), context).part(Self::methods).object().clone());
        JsObject::new(context.root_shape(), prototype.clone(), Wrapped(RefCell::new(Some(self)))).upcast()
    }

    /// The value that such an object stands for.
    fn from_object(value: &JsValue) -> JsResult<Self> {
        let wrapped = value.as_object().and_then(|object| object.downcast_ref::<Wrapped<Self>>()?.0.borrow().clone());
        wrapped.ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
    }
}

impl<T: Handle> Receiver for T {
    fn from_this(this: &JsValue, _: &mut Context) -> JsResult<Self> {
        Self::from_object(this)
    }
}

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
