//! Native state behind an ordinary JavaScript object.
//!
//! Packages subclass messages in the old style, swap their prototypes and wrap them in proxies, so the state cannot be
//! the object's own data. It hangs on a symbol instead, and accessors on the prototype reveal it. That also keeps a new
//! message cheap: the engine charges for every own property. A message made here is its own state's holder, and its
//! symbol leads back to it for the sake of wrappers.

use boa_engine::object::{NativeObject, Object, RefMut};
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::native_function;

use crate::events;

thread_local! {
    static STATE_KEY: JsSymbol = JsSymbol::new(Some(js_string!("state"))).expect("fewer than 2^64 symbols exist");
}

/// An object together with its state.
#[derive(Trace, Finalize)]
pub(super) struct Hidden<T: NativeObject> {
    pub(super) object: JsObject,
    state: JsObject<T>,
}

impl<T: NativeObject> Clone for Hidden<T> {
    fn clone(&self) -> Self {
        Self { object: self.object.clone(), state: self.state.clone() }
    }
}

impl<T: NativeObject> Hidden<T> {
    /// Gives `object` its state.
    pub(super) fn attach(object: JsObject, state: T, context: &mut Context) -> JsResult<Self> {
        if let Ok(holder) = object.clone().downcast::<T>() {
            *holder.borrow_mut().data_mut() = state;
            return Ok(Self { object, state: holder });
        }
        Self::link(object, JsObject::new(context.root_shape(), None, state), context)
    }

    fn link(object: JsObject, state: JsObject<T>, context: &mut Context) -> JsResult<Self> {
        STATE_KEY.with(|key| object.define_hidden(key, state.clone().upcast(), context))?;
        Ok(Self { object, state })
    }

    /// Makes an instance of a class without running its constructor.
    pub(super) fn create(prototype: JsObject, state: T, context: &mut Context) -> JsResult<Self> {
        let state = JsObject::new(context.root_shape(), prototype, state);
        Self::link(state.clone().upcast(), state, context)
    }

    /// The state of `value`, which a prototype, for one, does not have.
    pub(super) fn find(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        let Some(object) = value.as_object() else { return Ok(None) };
        if let Ok(state) = object.clone().downcast() {
            return Ok(Some(Self { object, state }));
        }
        let state = STATE_KEY.with(|key| object.read(key, context))?.as_object();
        Ok(state.and_then(|state| state.downcast().ok()).map(|state| Self { object, state }))
    }

    /// Borrows the state. The borrow must end before any JavaScript runs, or any property of the object is used.
    pub(super) fn state(&self) -> RefMut<'_, T> {
        RefMut::map(self.state.borrow_mut(), Object::data_mut)
    }

    pub(super) fn has_listeners(&self, context: &mut Context) -> JsResult<bool> {
        events::has_any_listener(&self.object, context)
    }

    pub(super) fn value(&self) -> JsValue {
        self.object.clone().into()
    }
}

/// Adds an accessor for some of the state. On an object with no state it behaves as a property that was never set.
pub(super) fn define_accessor<T: NativeObject>(
    prototype: &JsObject,
    name: &'static str,
    get: impl Fn(&Hidden<T>, &mut Context) -> JsResult<JsValue> + Copy + 'static,
    set: impl Fn(&Hidden<T>, &JsValue, &mut Context) -> JsResult<()> + Copy + 'static,
    context: &Context,
) {
    let getter = NativeFunction::from_copy_closure(move |this, _, context| {
        Hidden::find(this, context)?.map_or(Ok(JsValue::undefined()), |hidden| get(&hidden, context))
    });
    let setter = NativeFunction::from_copy_closure(move |this, args, context| {
        let value = args.get_or_undefined(0);
        if let Some(hidden) = Hidden::find(this, context)? {
            set(&hidden, value, context)?;
        } else {
            this.to_object(context)?.create_data_property(JsString::from(name), value.clone(), context)?;
        }
        Ok(JsValue::undefined())
    });
    let property = PropertyDescriptor::builder()
        .get(native_function(name, 0, getter, context))
        .set(native_function(name, 1, setter, context));
    prototype.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
}
