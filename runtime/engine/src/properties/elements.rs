//! The elements of arrays that have no holes and no special attributes.

use boa_engine::object::IndexedProperties;
use boa_engine::{Context, JsObject, JsValue, js_string};

use super::route::Found;
use super::{Key, with_route};
use crate::patch::visible;
use crate::private_fields::{header, header_mut, map_mut};

/// An element of such an array.
#[inline]
pub fn dense_element(array: &JsObject, index: usize) -> Option<JsValue> {
    match &header(&array.borrow()).storage.elements {
        _ if !array.is_array() => None,
        IndexedProperties::DenseI32(elements) => elements.get(index).copied().map(JsValue::from),
        IndexedProperties::DenseF64(elements) => elements.get(index).copied().map(JsValue::from),
        IndexedProperties::DenseElement(elements) => elements.get(index).cloned(),
        IndexedProperties::SparseElement(_) | IndexedProperties::SparseProperty(_) => None,
    }
}

/// Does what `array.push(value)` does and gives the new length, unless anything could refuse or see that.
pub(crate) fn append_element(array: &JsObject, value: &JsValue, context: &Context) -> Option<i32> {
    let constructors = context.intrinsics().constructors();
    let (parent, root) = (constructors.array().prototype(), constructors.object().prototype());
    let is_below = |child: &JsObject, parent: &JsObject| {
        child.prototype().as_ref() == Some(parent) && parent.borrow().properties().index_property_keys().len() == 0
    };
    if !array.is_array() || !is_below(array, &parent) || !is_below(&parent, &root) {
        return None;
    }
    let key = js_string!("length");
    let found = with_route(array, key.identity(), &key, |route| route.found_for(array));
    let Found::Data { slot, is_writable: true, .. } = found else { return None };
    let mut array = array.borrow_mut();
    let index = header(&array).storage.slots[slot as usize].as_i32().filter(|_| header(&array).is_extensible)?;
    let length = index.checked_add(1)?;
    map_mut(&mut array).insert(&index.into(), visible(value.clone()));
    header_mut(&mut array).storage.slots[slot as usize] = length.into();
    Some(length)
}
