//! Replaces built-in functions, and the small tools that the replacements share.

use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::shape::RootShape;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::realm::Realm;
use boa_engine::value::IntegerOrInfinity;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};

use crate::headroom::provide_for;
use crate::private_fields::native_mut;
use crate::properties::Properties;

/// A replacement that is also given Boa's own function.
pub(crate) type Wrapper = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

/// Changes the functions of one built-in object.
///
/// A function is replaced by exchanging its native body, so it keeps its identity, its properties and its place among
/// the realm's intrinsics. Boa is pinned, so a name that is missing is a mistake here and panics at start-up.
pub(crate) struct Patch {
    object: JsObject,
    realm: Realm,
    root_shape: RootShape,
}

impl Patch {
    pub(crate) fn new(object: JsObject, context: &Context) -> Self {
        Self { object, realm: context.realm().clone(), root_shape: context.root_shape().clone() }
    }

    /// The method or getter under `key`.
    pub(crate) fn function(&self, key: impl Target) -> JsObject {
        key.find(&self.object)
    }

    /// Gives the method or getter under `key` a new body, and returns a function with the old one.
    pub(crate) fn exchange(&self, key: impl Target, body: NativeFunction) -> JsObject {
        let target = self.function(key);
        let original = self.copy_of(&target);
        set_body(&target, body);
        original
    }

    pub(crate) fn replace(&self, key: impl Target, body: NativeFunctionPointer) -> &Self {
        self.replace_closure(key, NativeFunction::from_fn_ptr(body))
    }

    pub(crate) fn replace_closure(&self, key: impl Target, body: NativeFunction) -> &Self {
        set_body(&self.function(key), body);
        self
    }

    pub(crate) fn wrap(&self, key: impl Target, wrapper: Wrapper) -> &Self {
        self.wrap_with(key, wrapper);
        self
    }

    /// Like `wrap` for a closure. Returns Boa's own function.
    pub(crate) fn wrap_with<F>(&self, key: impl Target, wrapper: F) -> JsObject
    where
        F: Fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue> + Copy + 'static,
    {
        let target = self.function(key);
        let original = self.copy_of(&target);
        set_body(&target, NativeFunction::from_copy_closure_with_captures(wrapper, original.clone()));
        original
    }

    /// A function with the body of `target`, and none of its properties.
    fn copy_of(&self, target: &JsObject) -> JsObject {
        let native = target.downcast_ref::<NativeFunctionObject>().expect("built-ins are native").clone();
        JsObject::new(&self.root_shape, None, native).upcast()
    }

    /// Adds a method.
    pub(crate) fn add(&self, name: &str, length: usize, body: NativeFunctionPointer) -> &Self {
        self.add_closure(name, length, NativeFunction::from_fn_ptr(body))
    }

    pub(crate) fn add_closure(&self, name: &str, length: usize, body: NativeFunction) -> &Self {
        let name = JsString::from(name);
        let function = FunctionObjectBuilder::new(&self.realm, body).name(name.clone()).length(length).build();
        self.object.insert_property(name, hidden(function));
        self
    }

    /// Adds a getter.
    pub(crate) fn add_getter(&self, name: &str, get: NativeFunction) -> &Self {
        self.add_accessor(name, get, None)
    }

    pub(crate) fn add_accessor(&self, name: &str, get: NativeFunction, set: Option<NativeFunction>) -> &Self {
        self.object.insert_property(JsString::from(name), accessor(get, set, &self.realm));
        self
    }
}

fn set_body(target: &JsObject, body: NativeFunction) {
    native_mut(&mut target.downcast_mut().expect("built-ins are native")).body = body;
}

/// An accessor that is not enumerable.
pub(crate) fn accessor(get: NativeFunction, set: Option<NativeFunction>, realm: &Realm) -> PropertyDescriptor {
    let set = set.map_or_else(JsValue::undefined, |set| set.to_js_function(realm).into());
    PropertyDescriptor::builder().get(get.to_js_function(realm)).set(set).enumerable(false).configurable(true).build()
}

/// Names a function: a method or getter of the patched object, or the function itself.
pub(crate) trait Target {
    fn find(self, object: &JsObject) -> JsObject;
}

fn function_under(object: &JsObject, key: &PropertyKey) -> JsObject {
    let property = own_property(object, key).expect("the built-in exists");
    property.value().or(property.get()).and_then(JsValue::as_object).expect("the built-in is a function")
}

impl Target for &str {
    fn find(self, object: &JsObject) -> JsObject {
        function_under(object, &PropertyKey::String(self.into()))
    }
}

impl Target for boa_engine::JsSymbol {
    fn find(self, object: &JsObject) -> JsObject {
        function_under(object, &self.into())
    }
}

/// The setter of an accessor.
pub(crate) struct Setter(pub(crate) &'static str);

impl Target for Setter {
    fn find(self, object: &JsObject) -> JsObject {
        let property = own_property(object, &js_string!(self.0).into()).expect("the built-in exists");
        property.set().and_then(JsValue::as_object).expect("the built-in has a setter")
    }
}

/// The patched object itself.
pub(crate) struct Itself;

impl Target for Itself {
    fn find(self, object: &JsObject) -> JsObject {
        object.clone()
    }
}

/// Calls or constructs Boa's own constructor, as the replacement was. Natives receive `new.target` as `this`.
pub(crate) fn forward_constructor(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    match new_target.as_object() {
        Some(new_target) => original.construct(args, Some(&new_target), context).map(JsValue::from),
        None => original.call(&JsValue::undefined(), args, context),
    }
}

/// The prototype for an instance of `new_target`.
pub(crate) fn prototype_for(new_target: &JsValue, default: JsObject, context: &mut Context) -> JsResult<JsObject> {
    let Some(new_target) = new_target.as_object() else { return Ok(default) };
    Ok(new_target.read(js_string!("prototype"), context)?.as_object().unwrap_or(default))
}

/// An own property as stored, without running getters or traps.
pub(crate) fn own_property(object: &JsObject, key: &PropertyKey) -> Option<PropertyDescriptor> {
    object.borrow().properties().get(key)
}

/// The value of an own data property. It runs no getter and no trap.
pub fn own_value(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    own_property(object, key)?.value().cloned()
}

/// A property that can be written and deleted.
pub(crate) fn descriptor(value: JsValue, enumerable: bool) -> PropertyDescriptor {
    PropertyDescriptor::builder().value(value).writable(true).enumerable(enumerable).configurable(true).build()
}

/// An ordinary property.
pub(crate) fn visible(value: impl Into<JsValue>) -> PropertyDescriptor {
    descriptor(value.into(), true)
}

/// A property that is not enumerable, as methods are.
pub(crate) fn hidden(value: impl Into<JsValue>) -> PropertyDescriptor {
    descriptor(value.into(), false)
}

/// An empty object with a shared shape.
pub(crate) fn new_object(prototype: Option<JsObject>, context: &Context) -> JsObject {
    JsObject::new(context.root_shape(), prototype, boa_engine::builtins::object::OrdinaryObject).upcast()
}

/// `{}`.
pub(crate) fn plain_object(context: &Context) -> JsObject {
    new_object(Some(context.intrinsics().constructors().object().prototype()), context)
}

pub(crate) fn new_array(items: impl IntoIterator<Item = JsValue>, context: &mut Context) -> JsObject {
    let items = Vec::from_iter(items);
    if items.last().is_some_and(JsValue::is_string) {
        provide_for(items.len());
    }
    boa_engine::object::builtins::JsArray::from_iter(items, context).into()
}

pub(crate) fn length_of(object: &JsObject, context: &mut Context) -> JsResult<u64> {
    object.read(js_string!("length"), context)?.to_length(context)
}

/// An integer argument, saturated.
pub(crate) fn integer(value: &JsValue, context: &mut Context) -> JsResult<i64> {
    Ok(match value.to_integer_or_infinity(context)? {
        IntegerOrInfinity::Integer(integer) => integer,
        IntegerOrInfinity::PositiveInfinity => i64::MAX,
        IntegerOrInfinity::NegativeInfinity => i64::MIN,
    })
}

/// A position argument that counts from the end when it is negative.
pub(crate) fn relative_index(value: &JsValue, length: usize, context: &mut Context) -> JsResult<usize> {
    let index = integer(value, context)?;
    let from_start = if index < 0 { index.saturating_add(length as i64) } else { index };
    Ok(from_start.clamp(0, length as i64) as usize)
}

/// A number in the form that indexes arrays quickly whenever it is whole.
pub(crate) fn number(value: f64) -> JsValue {
    let number = JsValue::from(value);
    number.as_i32().map_or(number, JsValue::from)
}

pub(crate) fn type_error(message: impl Into<String>) -> JsError {
    JsNativeError::typ().with_message(message.into()).into()
}

pub(crate) fn range_error(message: impl Into<String>) -> JsError {
    JsNativeError::range().with_message(message.into()).into()
}

pub(crate) fn stack_overflow() -> JsError {
    range_error("Maximum call stack size exceeded")
}

/// A value as V8 shows it in an error message, without running any of its code.
pub(crate) fn describe(value: &JsValue) -> String {
    let Some(object) = value.as_object() else {
        return value.as_string().map_or_else(|| value.display().to_string(), |text| text.to_std_string_lossy());
    };
    format!("#<{}>", constructor_name(&object))
}

pub(crate) fn constructor_name(object: &JsObject) -> String {
    let name = std::iter::successors(object.prototype(), JsObject::prototype)
        .find_map(|prototype| own_value(&prototype, &js_string!("constructor").into()))
        .and_then(|constructor| own_value(&constructor.as_object()?, &js_string!("name").into())?.as_string());
    name.map_or_else(|| "Object".to_owned(), |name| name.to_std_string_lossy())
}

pub(crate) fn callable(value: &JsValue) -> JsResult<JsObject> {
    value.as_callable().ok_or_else(|| type_error(format!("{} is not a function", describe(value))))
}
