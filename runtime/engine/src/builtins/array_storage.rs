//! Array operations that work on the stored elements as a whole, where Boa moves them one property at a time.

use std::ops::Range;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::typed_array::TypedArray;
use boa_engine::object::IndexedProperties::{self, DenseElement, DenseF64, DenseI32, SparseElement, SparseProperty};
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, Trace,
    js_string,
};
use thin_vec::ThinVec;

use super::iterate;
use crate::calls::Callable;
use crate::memory::note_allocation;
use crate::patch::{Patch, accessor, new_array, new_object, own_property, relative_index, type_error};
use crate::private_fields::{header, header_mut};
use crate::properties::Properties;
use crate::realm::engine;

/// Boa shortens an array of this length quickly enough.
const SHORT: usize = 16;

pub(crate) struct Originals {
    values: JsValue,
    next: JsValue,
    /// The prototype of what [`resizable`] returns.
    resizer: JsObject,
}

pub(super) fn install(context: &Context) -> Originals {
    let prototype = Patch::new(context.intrinsics().constructors().array().prototype(), context);
    prototype
        .wrap("pop", pop)
        .wrap("shift", shift)
        .wrap("slice", slice)
        .wrap("splice", splice)
        .wrap("unshift", unshift);
    let iterator = Patch::new(context.intrinsics().objects().iterator_prototypes().array(), context);
    let resizer = new_object(None, context);
    let (get, set) = (NativeFunction::from_fn_ptr(get_length), NativeFunction::from_fn_ptr(set_length));
    resizer.insert_property(js_string!("length"), accessor(get, Some(set), context.realm()));
    Originals { values: prototype.function("values").into(), next: iterator.function("next").into(), resizer }
}

fn dense_count(elements: &IndexedProperties) -> Option<usize> {
    match elements {
        DenseI32(elements) => Some(elements.len()),
        DenseF64(elements) => Some(elements.len()),
        DenseElement(elements) => Some(elements.len()),
        SparseElement(_) | SparseProperty(_) => None,
    }
}

/// The length of an array, if it may be assigned.
fn writable_length(array: &JsObject) -> Option<usize> {
    let length = own_property(array, &js_string!("length").into()).filter(|_| array.is_array())?;
    Some(length.value().filter(|_| length.expect_writable())?.as_number()? as usize)
}

/// An array without holes, whose elements are stored in order and can change without any script refusing or seeing it.
struct Dense {
    array: JsObject,
    length: usize,
}

impl Dense {
    fn of(value: &JsValue) -> Option<Self> {
        let array = value.as_object().filter(JsObject::is_array)?;
        let length = writable_length(&array)?;
        let has_elements = |object: JsObject| {
            object.is::<Proxy>()
                || object.is::<TypedArray>()
                || object.is::<JsString>()
                || object.borrow().properties().index_property_keys().len() > 0
        };
        if std::iter::successors(array.prototype(), JsObject::prototype).any(has_elements) {
            return None;
        }
        let is_dense = {
            let array = &mut *array.borrow_mut();
            let header = header_mut(array);
            // An array that was not filled in order is stored as a table, even once it is full.
            if let SparseElement(table) = &mut header.storage.elements
                && table.len() == length
            {
                header.storage.elements = DenseElement((0..length as u32).filter_map(|at| table.remove(&at)).collect());
            }
            header.is_extensible && dense_count(&header.storage.elements) == Some(length)
        };
        is_dense.then_some(Self { array, length })
    }

    /// Puts `items` in the place of `range`, and returns what was there.
    fn replace(&self, range: Range<usize>, items: &[JsValue]) -> IndexedProperties {
        let array = &mut *self.array.borrow_mut();
        let storage = &mut header_mut(array).storage;
        storage.slots[0] = (self.length - range.len() + items.len()).into();
        replace(&mut storage.elements, range, items)
    }

    /// Removes one element.
    fn take(&self, index: usize) -> JsValue {
        values(&self.replace(index..index + 1, &[])).pop().unwrap_or_default()
    }
}

fn values(elements: &IndexedProperties) -> ThinVec<JsValue> {
    match elements {
        DenseI32(elements) => elements.iter().copied().map(JsValue::from).collect(),
        DenseF64(elements) => elements.iter().copied().map(JsValue::from).collect(),
        DenseElement(elements) => elements.clone(),
        SparseElement(_) | SparseProperty(_) => unreachable!("the array is dense"),
    }
}

/// Numbers stay in their compact form for as long as the new items fit it.
fn replace(elements: &mut IndexedProperties, range: Range<usize>, items: &[JsValue]) -> IndexedProperties {
    match elements {
        DenseI32(numbers) if let Some(items) = items.iter().map(JsValue::as_i32).collect::<Option<Vec<_>>>() => {
            DenseI32(numbers.splice(range, items).collect())
        }
        DenseF64(numbers) if let Some(items) = items.iter().map(JsValue::as_number).collect::<Option<Vec<_>>>() => {
            DenseF64(numbers.splice(range, items).collect())
        }
        DenseElement(all) => DenseElement(all.splice(range, items.iter().cloned()).collect()),
        numbers => {
            *numbers = DenseElement(values(numbers));
            replace(numbers, range, items)
        }
    }
}

/// Gives a new, empty array its elements.
fn adopt(array: &JsObject, elements: IndexedProperties) {
    let array = &mut *array.borrow_mut();
    let storage = &mut header_mut(array).storage;
    storage.slots[0] = dense_count(&elements).unwrap_or(0).into();
    storage.elements = elements;
}

/// Puts `items` in the place of `range` of an array without holes, and tells whether it was one that allows that.
pub(crate) fn splice_elements(array: &JsObject, range: Range<usize>, items: &[JsValue]) -> bool {
    Dense::of(&array.clone().into())
        .filter(|dense| range.end <= dense.length)
        .map(|dense| dense.replace(range, items))
        .is_some()
}

/// Boa is quick only for an array that has no other property and is of no subclass.
fn pop(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let is_plain = this.as_object().is_some_and(|array| is_like_a_literal(&array, context));
    match (!is_plain).then(|| Dense::of(this)).flatten() {
        Some(dense) if dense.length > 0 => Ok(dense.take(dense.length - 1)),
        _ => original.run(this, args, context),
    }
}

fn is_like_a_literal(array: &JsObject, context: &Context) -> bool {
    header(&array.borrow()).storage.slots.len() == 1
        && array.prototype() == Some(context.intrinsics().constructors().array().prototype())
}

fn shift(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let is_long = |array: JsObject| array.borrow().properties().index_property_keys().len() > SHORT;
    match this.as_object().is_some_and(is_long).then(|| Dense::of(this)).flatten() {
        Some(dense) => Ok(dense.take(0)),
        None => original.run(this, args, context),
    }
}

fn unshift(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(dense) = Dense::of(this) else { return original.run(this, args, context) };
    dense.replace(0..0, args);
    Ok((dense.length + args.len()).into())
}

/// Whether the methods of `array` return plain arrays. No script runs unless a getter has been put in the way.
fn has_plain_species(array: &JsObject, context: &mut Context) -> JsResult<bool> {
    let plain = context.intrinsics().constructors().array().constructor();
    let is_class_plain =
        array.read(js_string!("constructor"), context)?.as_object().is_some_and(|class| class == plain);
    Ok(is_class_plain && plain.read(JsSymbol::species(), context)?.as_object() == Some(plain))
}

/// The array that `this` is, if its methods return plain arrays and converting `bounds` runs no script.
fn plain_dense(this: &JsValue, bounds: &[JsValue], context: &mut Context) -> JsResult<Option<Dense>> {
    let array = this.as_object().filter(|array| array.is_array() && !bounds.iter().any(JsValue::is_object));
    let is_plain = match array {
        Some(array) if !array.owns(js_string!("constructor"), context)? => has_plain_species(&array, context)?,
        _ => false,
    };
    Ok(is_plain.then(|| Dense::of(this)).flatten())
}

fn slice(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(dense) = plain_dense(this, args, context)? else { return original.run(this, args, context) };
    let start = relative_index(args.get_or_undefined(0), dense.length, context)?;
    let end = args.get(1).filter(|end| !end.is_undefined());
    let end = end.map_or(Ok(dense.length), |end| relative_index(end, dense.length, context))?.max(start);
    let part = match &header(&dense.array.borrow()).storage.elements {
        DenseI32(elements) => DenseI32(elements[start..end].into()),
        DenseF64(elements) => DenseF64(elements[start..end].into()),
        DenseElement(elements) => DenseElement(elements[start..end].into()),
        SparseElement(_) | SparseProperty(_) => unreachable!("the array is dense"),
    };
    note_allocation((end - start) * size_of::<JsValue>());
    let copy = new_array([], context);
    adopt(&copy, part);
    Ok(copy.into())
}

fn splice(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let (bounds, items) = args.split_at(args.len().min(2));
    let dense = plain_dense(this, bounds, context)?.filter(|_| !bounds.is_empty());
    let Some(dense) = dense else { return original.run(this, args, context) };
    let start = relative_index(&bounds[0], dense.length, context)?;
    let count = bounds.get(1).map_or(Ok(i64::MAX), |count| crate::patch::integer(count, context))?;
    let count = count.clamp(0, (dense.length - start) as i64) as usize;
    let removed = new_array([], context);
    adopt(&removed, dense.replace(start..start + count, items));
    Ok(removed.into())
}

/// Stands for an array while its `length` is assigned.
#[derive(Trace, Finalize, JsData)]
struct Resizer(JsObject);

/// The helper around the object in an assignment to `length`. To shorten an array, Boa lists all of its elements.
pub(super) fn resizable(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    let array = given.as_object().filter(|array| {
        array.is_array()
            && array.borrow().properties().index_property_keys().len() > SHORT
            && !matches!(header(&array.borrow()).storage.elements, SparseProperty(_))
            && writable_length(array).is_some()
    });
    let Some(array) = array else { return Ok(given.clone()) };
    let prototype = engine(context).originals.array.resizer.clone();
    Ok(JsObject::new(context.root_shape(), prototype, Resizer(array)).upcast().into())
}

fn resized(this: &JsValue) -> JsResult<JsObject> {
    let array = this.as_object().and_then(|resizer| Some(resizer.downcast_ref::<Resizer>()?.0.clone()));
    array.ok_or_else(|| type_error("Illegal invocation"))
}

fn get_length(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    resized(this)?.read(js_string!("length"), context)
}

fn set_length(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (array, length) = (resized(this)?, args.get_or_undefined(0));
    let wanted = length.as_i32().and_then(|length| usize::try_from(length).ok());
    let is_done =
        wanted.zip(writable_length(&array)).is_some_and(|(new, old)| new <= old && truncate(&array, new..old));
    if !is_done {
        array.set(js_string!("length"), length.clone(), true, context)?;
    }
    Ok(JsValue::undefined())
}

/// Drops the end of an array, unless some element might refuse.
fn truncate(array: &JsObject, end: Range<usize>) -> bool {
    let array = &mut *array.borrow_mut();
    let storage = &mut header_mut(array).storage;
    match &mut storage.elements {
        DenseI32(elements) => elements.truncate(end.start),
        DenseF64(elements) => elements.truncate(end.start),
        DenseElement(elements) => elements.truncate(end.start),
        SparseElement(table) if end.len() < table.len() => end.clone().for_each(|at| drop(table.remove(&(at as u32)))),
        SparseElement(table) => table.retain(|&at, _| (at as usize) < end.start),
        SparseProperty(_) => return false,
    }
    storage.slots[0] = end.start.into();
    true
}

/// The helper for `...iterable` in an array literal. It takes the part of the literal that came before.
pub(super) fn spread(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let iterable = args.get_or_undefined(1);
    if let Some(array) = iterable.as_object().filter(JsObject::is_array)
        && iterates_plainly(&array, context)
        && Dense::of(iterable).is_some()
    {
        return extend(this, args, context);
    }
    let items = iterate::collect(iterable, context)?;
    extend(this, &[args.get_or_undefined(0).clone(), new_array(items, context).into()], context)
}

fn iterates_plainly(array: &JsObject, context: &Context) -> bool {
    let originals = &engine(context).originals.array;
    let holds = |object: &JsObject, key, original: &JsValue| {
        own_property(object, &key).map(|property| property.value() == Some(original))
    };
    let mut chain = std::iter::successors(Some(array.clone()), JsObject::prototype);
    let iterator = context.intrinsics().objects().iterator_prototypes().array();
    chain.find_map(|holder| holds(&holder, JsSymbol::iterator().into(), &originals.values)) == Some(true)
        && holds(&iterator, js_string!("next").into(), &originals.next) == Some(true)
}

/// The helper that joins two parts of an array literal, which have no holes, and returns the first.
pub(super) fn extend(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (whole, part) = (args.get_or_undefined(0).to_object(context)?, args.get_or_undefined(1).to_object(context)?);
    let count = {
        let (whole, part) = (&mut *whole.borrow_mut(), part.borrow());
        let storage = &mut header_mut(whole).storage;
        append(&mut storage.elements, &header(&part).storage.elements);
        let count = dense_count(&storage.elements).unwrap_or(0);
        storage.slots[0] = count.into();
        count
    };
    note_allocation(count * size_of::<JsValue>());
    Ok(whole.into())
}

fn append(elements: &mut IndexedProperties, more: &IndexedProperties) {
    match (elements, more) {
        (DenseI32(numbers), DenseI32(more)) => append_numbers(numbers, more),
        (DenseF64(numbers), DenseF64(more)) => append_numbers(numbers, more),
        (DenseElement(all), DenseElement(more)) => all.extend_from_slice(more),
        (elements, more) => {
            let end = dense_count(elements).unwrap_or(0);
            replace(elements, end..end, &values(more));
        }
    }
}

/// A `ThinVec` would copy them one at a time. Some room is left, since a literal tends to go on.
fn append_numbers<T: Copy>(numbers: &mut ThinVec<T>, more: &[T]) {
    if more.is_empty() {
        return;
    }
    if numbers.capacity() - numbers.len() < more.len() {
        numbers.reserve(more.len() + 4);
    }
    // SAFETY: there is room for `more`, which is borrowed from elsewhere, and all of it is written.
    unsafe {
        numbers.as_mut_ptr().add(numbers.len()).copy_from_nonoverlapping(more.as_ptr(), more.len());
        numbers.set_len(numbers.len() + more.len());
    }
}
