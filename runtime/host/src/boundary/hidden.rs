//! The second kind of native state: a Rust value behind an object that programs see.
//!
//! Where Node's class has private fields, the state is the object's own data, and nothing else has it. Where Node's class
//! is an ordinary function, packages subclass it in the old style, swap its prototype and wrap it in proxies. There the
//! state also hangs on a symbol, which all of those lead to.

use std::marker::PhantomData;

use boa_engine::object::{NativeObject, Object, RefMut};
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string,
};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;

use super::errors::ERR_INVALID_THIS;
use super::{Receiver, native_function};
use crate::host;

/// The state of a public class's instances. The collector traces it.
pub trait HiddenState: NativeObject {
    /// The name of the class.
    const CLASS: &'static str;

    /// What a method throws when it is called on something else.
    fn wrong_receiver(context: &mut Context) -> JsError {
        ERR_INVALID_THIS.with([&Self::CLASS]).into_js(context)
    }
}

/// An object together with its state.
#[derive(Trace, Finalize)]
pub struct Hidden<T: HiddenState> {
    /// What the program holds.
    pub object: JsObject,
    state: JsObject<T>,
}

impl<T: HiddenState> Clone for Hidden<T> {
    fn clone(&self) -> Self {
        Self { object: self.object.clone(), state: self.state.clone() }
    }
}

/// The symbol that leads to a `T`.
struct Link<T>(JsSymbol, PhantomData<T>);

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self(JsSymbol::new(Some(js_string!("state"))).expect("fewer than 2^64 symbols exist"), PhantomData)
    }
}

impl<T: HiddenState> Hidden<T> {
    /// Makes an instance whose state is private to it.
    pub fn private(prototype: impl Into<Option<JsObject>>, state: T, context: &Context) -> Self {
        let state = JsObject::new(context.root_shape(), prototype, state);
        Self { object: state.clone().upcast(), state }
    }

    /// Makes an instance, without running its constructor, whose state its heirs and proxies share.
    pub fn create(prototype: JsObject, state: T, context: &mut Context) -> JsResult<Self> {
        Self::private(prototype, state, context).linked(context)
    }

    /// Gives its state to an object that a constructor in JavaScript has been called on.
    pub fn attach(object: JsObject, state: T, context: &mut Context) -> JsResult<Self> {
        if let Ok(holder) = object.clone().downcast::<T>() {
            *holder.borrow_mut().data_mut() = state;
            return Ok(Self { object, state: holder });
        }
        Self { object, state: JsObject::new(context.root_shape(), None, state) }.linked(context)
    }

    fn linked(self, context: &mut Context) -> JsResult<Self> {
        self.object.define_hidden(&host().state::<Link<T>>().0, self.state.clone().upcast(), context)?;
        Ok(self)
    }

    /// The state that `value` holds by itself. No JavaScript runs.
    pub fn own(value: &JsValue) -> Option<Self> {
        let object = value.as_object()?;
        Some(Self { state: object.clone().downcast().ok()?, object })
    }

    /// Looks at the state that `object` holds by itself. No JavaScript runs.
    #[inline]
    pub fn peek<R>(object: &JsObject, look: impl FnOnce(&T) -> R) -> Option<R> {
        object.downcast_ref::<T>().map(|state| look(&state))
    }

    /// The state that `value` holds or leads to. A prototype, for one, has none.
    pub fn find(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        if let Some(own) = Self::own(value) {
            return Ok(Some(own));
        }
        let Some(object) = value.as_object() else { return Ok(None) };
        let state = object.read(&host().state::<Link<T>>().0, context)?.as_object();
        Ok(state.and_then(|state| state.downcast().ok()).map(|state| Self { object, state }))
    }

    /// Borrows the state. The borrow must end before any JavaScript runs, or any property of the object is used.
    pub fn state(&self) -> RefMut<'_, T> {
        RefMut::map(self.state.borrow_mut(), Object::data_mut)
    }

    /// The object, as a value.
    pub fn value(&self) -> JsValue {
        self.object.clone().into()
    }

    /// Adds an accessor for some of the state. On an object with no state it behaves as a property that was never set.
    pub fn reveal<Instance: From<Self>>(
        prototype: &JsObject,
        name: &'static str,
        get: impl Fn(&Instance, &mut Context) -> JsResult<JsValue> + Copy + 'static,
        set: impl Fn(&Instance, &JsValue, &mut Context) -> JsResult<()> + Copy + 'static,
        context: &Context,
    ) {
        let getter = NativeFunction::from_copy_closure(move |this, _, context| {
            Self::find(this, context)?.map_or(Ok(JsValue::undefined()), |hidden| get(&hidden.into(), context))
        });
        let setter = NativeFunction::from_copy_closure(move |this, args, context| {
            let value = args.get_or_undefined(0);
            if let Some(hidden) = Self::find(this, context)? {
                set(&hidden.into(), value, context)?;
            } else {
                minode_engine::hide_accessor(&this.to_object(context)?, name.into(), value.clone(), context)?;
            }
            Ok(JsValue::undefined())
        });
        let property = PropertyDescriptor::builder()
            .get(native_function(name, 0, getter, context))
            .set(native_function(name, 1, setter, context));
        prototype.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
    }
}

impl<T: HiddenState> Receiver for Hidden<T> {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::find(this, context)?.ok_or_else(|| T::wrong_receiver(context))
    }
}

/// Declares a type that is a [`Hidden`] and can have methods of its own, which Rust allows only in a type's own crate.
#[macro_export]
macro_rules! hidden_instance {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident($state:ty);) => {
        $(#[$doc])*
        #[derive(Clone, boa_gc::Trace, boa_gc::Finalize)]
        $visibility struct $name($crate::Hidden<$state>);

        impl std::ops::Deref for $name {
            type Target = $crate::Hidden<$state>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl From<$crate::Hidden<$state>> for $name {
            fn from(hidden: $crate::Hidden<$state>) -> Self {
                Self(hidden)
            }
        }

        impl $name {
            $visibility fn find(value: &boa_engine::JsValue, context: &mut boa_engine::Context) -> boa_engine::JsResult<Option<Self>> {
                Ok($crate::Hidden::find(value, context)?.map(Self))
            }
        }
    };
}
