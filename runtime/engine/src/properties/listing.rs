//! An object's own keys in order, for code that walks all of its properties.

use std::rc::Rc;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::shape::Shape;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue};

use super::{cache, slot_of};
use crate::private_fields::header;

/// One own property.
pub struct Field {
    /// Its key.
    pub key: PropertyKey,
    stored: Stored,
}

/// What a shared shape says of a property.
#[derive(Clone, Copy)]
enum Stored {
    /// It is an enumerable data property, in this slot.
    Plain(u32),
    Hidden,
    Unknown,
}

/// The own keys that an object had at one moment, in the order of `Reflect.ownKeys`.
pub struct Listing {
    shape: Shape,
    fields: Vec<Field>,
}

impl Listing {
    /// Lists them all, which runs a proxy's trap.
    pub fn of(object: &JsObject, context: &mut Context) -> JsResult<Rc<Self>> {
        if object.is_ordinary() && object.borrow().properties().index_property_keys().len() == 0 {
            return Ok(Self::named(object));
        }
        let keys = object.own_property_keys(context)?;
        Ok(Rc::new(Self::new(object.borrow().shape(), keys, |_| Stored::Unknown)))
    }

    /// Lists those that are not indices, at no cost per element. A proxy or a module's namespace has none.
    pub fn named(object: &JsObject) -> Rc<Self> {
        let object = object.borrow();
        let (shape, slot_count) = (object.shape(), header(&object).storage.slots.len());
        if shape.is_unique() {
            return Rc::new(Self::new(shape, shape.keys(), |_| Stored::Unknown));
        }
        let find = |key: &PropertyKey| match cache::locate(shape, slot_count, key) {
            Some((_, property)) if !property.expect_enumerable() => Stored::Hidden,
            Some((slot, property)) if property.is_data_descriptor() => Stored::Plain(slot),
            _ => Stored::Unknown,
        };
        cache::listing(shape, || Self::new(shape, shape.keys(), find))
    }

    fn new(shape: &Shape, keys: Vec<PropertyKey>, find: impl Fn(&PropertyKey) -> Stored) -> Self {
        let fields = keys.into_iter().map(|key| Field { stored: find(&key), key });
        Self { shape: shape.clone(), fields: fields.collect() }
    }

    /// The properties.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The value of a field that is known to be an enumerable data property of `object`, as it is of any object with
    /// the listed shape. With `None`, the object has to be asked.
    #[inline]
    pub fn plain_value(&self, field: &Field, object: &JsObject) -> Option<JsValue> {
        let Stored::Plain(slot) = self.stored(field, object) else { return None };
        Some(slot_of(object, slot))
    }

    #[inline]
    fn stored(&self, field: &Field, object: &JsObject) -> Stored {
        let has_shape = object.borrow().shape().to_addr_usize() == self.shape.to_addr_usize();
        if has_shape { field.stored } else { Stored::Unknown }
    }

    /// `object[field.key]`.
    #[inline]
    pub fn read(&self, field: &Field, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        self.plain_value(field, object).map_or_else(|| object.get(field.key.clone(), context), Ok)
    }

    /// Whether the field is an own enumerable property of `object`.
    pub fn is_enumerable(&self, field: &Field, object: &JsObject, context: &mut Context) -> JsResult<bool> {
        Ok(match self.stored(field, object) {
            Stored::Plain(_) => true,
            Stored::Hidden => false,
            Stored::Unknown => {
                OrdinaryObject::property_is_enumerable(&object.clone().into(), &[(&field.key).into()], context)?
                    .to_boolean()
            }
        })
    }
}
