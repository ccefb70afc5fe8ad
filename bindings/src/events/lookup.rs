//! Reading properties of emitters and streams from Rust, where Boa's inline caches do not reach.
//!
//! Every event looks up `emit` afresh, because programs replace it. On a socket that passes five objects which lack it.

use std::cell::RefCell;
use std::hash::BuildHasher;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::shape::Shape;
use boa_engine::property::{DescriptorKind, PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_host::host;
use rustc_hash::FxBuildHasher;

const ROUTES: usize = 1024;

/// The way up a prototype chain to the first object that may have `name`.
///
/// A shared shape fixes an object's keys and its prototype, so the route holds while the shapes along it do.
struct Route {
    name: JsString,
    start: Shape,
    passed: Vec<(JsObject, Shape)>,
    /// `None` if the object at the start is the one.
    end: Option<JsObject>,
}

/// The latest route for each hash of a shape and a name.
struct Routes(RefCell<Vec<Option<Route>>>);

impl Default for Routes {
    fn default() -> Self {
        Self(RefCell::new(std::iter::repeat_with(|| None).take(ROUTES).collect()))
    }
}

fn shape_id(object: &JsObject) -> usize {
    object.borrow().shape().to_addr_usize()
}

/// The prototype of `object`, if its shape proves that it lacks `key`.
fn skip(object: &JsObject, key: &PropertyKey) -> Option<JsObject> {
    let inner = object.borrow();
    let lacks = inner.shape().is_shared() && !inner.properties().contains_key(key) && !object.is::<Proxy>();
    lacks.then(|| inner.prototype()).flatten()
}

impl Route {
    fn trace(object: &JsObject, name: &JsString) -> Self {
        let key = PropertyKey::String(name.clone());
        let shape_of = |object: &JsObject| object.borrow().shape().clone();
        let mut above: Vec<_> = std::iter::successors(skip(object, &key), |object| skip(object, &key)).collect();
        let end = above.pop();
        let passed = above.into_iter().map(|object| (object.clone(), shape_of(&object))).collect();
        Self { name: name.clone(), start: shape_of(object), passed, end }
    }

    fn holds_for(&self, start: usize, name: &JsString) -> bool {
        self.start.to_addr_usize() == start
            && self.name == *name
            && self.passed.iter().all(|(object, shape)| shape_id(object) == shape.to_addr_usize())
    }
}

/// `object[key]`, given what `holder`, the first object of its chain that may have the key, stores under it.
fn value_of(
    property: Option<PropertyDescriptor>,
    holder: &JsObject,
    object: &JsObject,
    key: PropertyKey,
    context: &mut Context,
) -> JsResult<JsValue> {
    match property.as_ref().map(PropertyDescriptor::kind) {
        Some(DescriptorKind::Data { value: Some(value), .. }) => Ok(value.clone()),
        Some(DescriptorKind::Accessor { get: Some(get), .. }) if let Some(get) = get.as_object() => {
            get.call(&object.clone().into(), &[], context)
        }
        None if ends_chain(holder, context) => Ok(JsValue::undefined()),
        _ => object.get(key, context),
    }
}

/// Whether a key that `object` does not store is certain to be absent.
fn ends_chain(object: &JsObject, context: &Context) -> bool {
    let is_plain = object.is_ordinary() || *object == context.intrinsics().constructors().object().prototype();
    is_plain && object.prototype().is_none()
}

/// `object[key]`, for a property that the object usually has itself.
pub(crate) fn field(object: &JsObject, key: PropertyKey, context: &mut Context) -> JsResult<JsValue> {
    let own = object.borrow().properties().get(&key);
    match key {
        PropertyKey::String(name) if own.is_none() && !ends_chain(object, context) => member(object, name, context),
        key => value_of(own, object, object, key, context),
    }
}

/// `object[name]`, for a property that is usually inherited. `name` is no array index.
pub(crate) fn member(object: &JsObject, name: JsString, context: &mut Context) -> JsResult<JsValue> {
    let start = shape_id(object);
    let hash = FxBuildHasher.hash_one((start, name.len(), name.code_unit_at(0), name.code_unit_at(2))) as usize;
    let end = {
        let routes = host().state::<Routes>();
        let slot = &mut routes.0.borrow_mut()[hash % ROUTES];
        slot.take_if(|route| !route.holds_for(start, &name));
        slot.get_or_insert_with(|| Route::trace(object, &name)).end.clone()
    };
    let key = PropertyKey::String(name);
    // A proxy can have the same shape as a plain object.
    let holder = end.as_ref().filter(|_| !object.is::<Proxy>()).unwrap_or(object);
    let property = holder.borrow().properties().get(&key);
    value_of(property, holder, object, key, context)
}

/// `object[name] = value`, for a property that the object usually has itself. A refusal is ignored.
pub(crate) fn assign(
    object: &JsObject,
    name: JsString,
    value: impl Into<JsValue>,
    context: &mut Context,
) -> JsResult<()> {
    let key = PropertyKey::from(name);
    let own = object.is_ordinary().then(|| object.borrow().properties().get(&key)).flatten();
    let Some(own) = own.filter(|own| own.writable() == Some(true)) else {
        return object.set(key, value.into(), false, context).map(drop);
    };
    let property = PropertyDescriptor::builder().value(value).writable(true);
    object.insert_property(key, property.enumerable(own.expect_enumerable()).configurable(own.expect_configurable()));
    Ok(())
}
