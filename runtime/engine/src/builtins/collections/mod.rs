//! `Map` and `Set`. Boa's take linear time to delete, and their iterators miss what is added after `clear`.

mod set_algebra;
mod table;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string};

use super::iterate::for_each;
use crate::headroom::provide_for;
use crate::patch::{Patch, callable, describe, length_of, new_array, prototype_for, type_error};
use table::{Cursor, Table};

/// A set is a map of each member to itself.
#[derive(Trace, Finalize)]
struct Collection<const IS_MAP: bool>(Table);

impl<const IS_MAP: bool> JsData for Collection<IS_MAP> {}

const MAP: bool = true;
const SET: bool = false;

type Handle<const IS_MAP: bool> = JsObject<Collection<IS_MAP>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Yields {
    Keys,
    Values,
    Entries,
}

#[derive(Trace, Finalize)]
struct Iteration<const IS_MAP: bool> {
    /// `None` once it has ended.
    collection: Option<Handle<IS_MAP>>,
    #[unsafe_ignore_trace]
    cursor: Cursor,
    #[unsafe_ignore_trace]
    yields: Yields,
}

impl<const IS_MAP: bool> JsData for Iteration<IS_MAP> {}

pub(super) fn install(context: &Context) {
    let (constructors, iterators) =
        (context.intrinsics().constructors(), context.intrinsics().objects().iterator_prototypes());

    Patch::new(constructors.map().constructor(), context).replace("groupBy", group_by);
    Patch::new(iterators.map(), context).replace("next", next::<MAP>);
    Patch::new(iterators.set(), context).replace("next", next::<SET>);
    install_shared::<MAP>(context)
        .replace("get", |this, args, _| {
            Ok(receiver::<MAP>(this, "get")?
                .borrow()
                .data()
                .0
                .get(args.get_or_undefined(0))
                .cloned()
                .unwrap_or_default())
        })
        .replace("keys", |this, _, context| iterate::<MAP>(this, Yields::Keys, context))
        .replace("set", |this, args, _| {
            let value = args.get_or_undefined(1).clone();
            grow(&receiver::<MAP>(this, "set")?, |table| table.insert(args.get_or_undefined(0), value));
            Ok(this.clone())
        });
    let set = install_shared::<SET>(context);
    set.replace("add", |this, args, _| {
        grow(&receiver::<SET>(this, "add")?, |table| table.add(args.get_or_undefined(0)));
        Ok(this.clone())
    });
    set_algebra::install(&set);
}

fn install_shared<const IS_MAP: bool>(context: &Context) -> Patch {
    let patch = Patch::new(prototype::<IS_MAP>(context), context);
    patch
        .replace("clear", |this, _, _| {
            receiver::<IS_MAP>(this, "clear")?.borrow_mut().data_mut().0.clear();
            Ok(JsValue::undefined())
        })
        .replace("constructor", construct::<IS_MAP>)
        .replace("delete", |this, args, _| {
            Ok(receiver::<IS_MAP>(this, "delete")?.borrow_mut().data_mut().0.remove(args.get_or_undefined(0)).into())
        })
        .replace("entries", |this, _, context| iterate::<IS_MAP>(this, Yields::Entries, context))
        .replace("forEach", visit_each::<IS_MAP>)
        .replace("has", |this, args, _| {
            Ok(receiver::<IS_MAP>(this, "has")?.borrow().data().0.contains(args.get_or_undefined(0)).into())
        })
        .replace("size", |this, _, _| Ok(receiver::<IS_MAP>(this, "size")?.borrow().data().0.len().into()))
        .replace("values", |this, _, context| iterate::<IS_MAP>(this, Yields::Values, context));
    patch
}

fn grow<const IS_MAP: bool>(collection: &Handle<IS_MAP>, add: impl FnOnce(&mut Table)) {
    add(&mut collection.borrow_mut().data_mut().0);
    let size = collection.borrow().data().0.len();
    provide_for(2 * size);
}

const fn class_name(is_map: bool) -> &'static str {
    if is_map { "Map" } else { "Set" }
}

fn prototype<const IS_MAP: bool>(context: &Context) -> JsObject {
    let constructors = context.intrinsics().constructors();
    if IS_MAP { constructors.map().prototype() } else { constructors.set().prototype() }
}

fn create<const IS_MAP: bool>(table: Table, context: &Context) -> JsObject {
    JsObject::new(context.root_shape(), prototype::<IS_MAP>(context), Collection::<IS_MAP>(table)).upcast()
}

fn receiver<const IS_MAP: bool>(this: &JsValue, method: &str) -> JsResult<Handle<IS_MAP>> {
    this.as_object().and_then(|object| object.downcast().ok()).ok_or_else(|| {
        let getter = if method == "size" { "get " } else { "" };
        let class = class_name(IS_MAP);
        type_error(format!(
            "Method {getter}{class}.prototype.{method} called on incompatible receiver {}",
            describe(this)
        ))
    })
}

fn construct<const IS_MAP: bool>(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if new_target.is_undefined() {
        return Err(type_error(format!("Constructor {} requires 'new'", class_name(IS_MAP))));
    }
    let prototype = prototype_for(new_target, prototype::<IS_MAP>(context), context)?;
    let collection = JsObject::new(context.root_shape(), prototype, Collection::<IS_MAP>(Table::default())).upcast();
    let this = JsValue::from(collection.clone());
    if args.get_or_undefined(0).is_null_or_undefined() {
        return Ok(this);
    }
    let adder: JsString = if IS_MAP { js_string!("set") } else { js_string!("add") };
    let adder = callable(&collection.get(adder, context)?)?;
    for_each(&args[0], context, |item, context| {
        if !IS_MAP {
            return adder.call(&this, &[item], context).map(drop);
        }
        let entry = item
            .as_object()
            .ok_or_else(|| type_error(format!("Iterator value {} is not an entry object", describe(&item))))?;
        adder.call(&this, &[entry.get(0, context)?, entry.get(1, context)?], context).map(drop)
    })?;
    Ok(this)
}

fn group_by(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let classify = callable(args.get_or_undefined(1))?;
    let (mut groups, mut count) = (Table::default(), 0_u64);
    for_each(args.get_or_undefined(0), context, |item, context| {
        let key = classify.call(&JsValue::undefined(), &[item.clone(), count.into()], context)?;
        count += 1;
        match groups.get(&key).and_then(JsValue::as_object) {
            Some(group) => _ = group.create_data_property(length_of(&group, context)?, item, context)?,
            None => groups.insert(&key, new_array([item], context).into()),
        }
        Ok(())
    })?;
    Ok(create::<MAP>(groups, context).into())
}

/// The next entry. The borrow ends before any script can run.
fn step<const IS_MAP: bool>(collection: &Handle<IS_MAP>, cursor: &mut Cursor) -> Option<(JsValue, JsValue)> {
    collection.borrow().data().0.next(cursor)
}

fn visit_each<const IS_MAP: bool>(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let collection = receiver::<IS_MAP>(this, "forEach")?;
    let visit = callable(args.get_or_undefined(0))?;
    let mut cursor = Cursor::default();
    while let Some((key, value)) = step(&collection, &mut cursor) {
        visit.call(args.get_or_undefined(1), &[value, key, this.clone()], context)?;
    }
    Ok(JsValue::undefined())
}

fn iterate<const IS_MAP: bool>(this: &JsValue, yields: Yields, context: &mut Context) -> JsResult<JsValue> {
    let method = match yields {
        Yields::Keys => "keys",
        Yields::Values => "values",
        Yields::Entries => "entries",
    };
    let iteration =
        Iteration { collection: Some(receiver::<IS_MAP>(this, method)?), cursor: Cursor::default(), yields };
    let prototypes = context.intrinsics().objects().iterator_prototypes();
    let prototype = if IS_MAP { prototypes.map() } else { prototypes.set() };
    Ok(JsObject::new(context.root_shape(), prototype, iteration).upcast().into())
}

fn next<const IS_MAP: bool>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = this.as_object();
    let Some(mut borrowed) = object.as_ref().and_then(JsObject::downcast_mut::<Iteration<IS_MAP>>) else {
        return Err(type_error(format!(
            "Method {} Iterator.prototype.next called on incompatible receiver",
            class_name(IS_MAP)
        )));
    };
    let iteration = &mut *borrowed;
    let entry = iteration.collection.as_ref().and_then(|collection| step(collection, &mut iteration.cursor));
    let yields = iteration.yields;
    iteration.collection.take_if(|_| entry.is_none());
    drop(borrowed);
    let item = entry.map(|(key, value)| match yields {
        Yields::Keys => key,
        Yields::Values => value,
        Yields::Entries => new_array([key, value], context).into(),
    });
    let is_done = item.is_none();
    Ok(create_iter_result_object(item.unwrap_or_default(), is_done, context))
}

/// Whether `object` is a `Map`. Boa's own `JsMap` does not recognise one.
pub fn is_map(object: &JsObject) -> bool {
    object.is::<Collection<MAP>>()
}

/// Whether `object` is a `Set`. Boa's own `JsSet` does not recognise one.
pub fn is_set(object: &JsObject) -> bool {
    object.is::<Collection<SET>>()
}

/// The keys and values of a `Map`.
pub fn map_entries(object: &JsObject) -> Option<Vec<(JsValue, JsValue)>> {
    Some(object.downcast_ref::<Collection<MAP>>()?.0.rest(Cursor::default()))
}

/// The members of a `Set`.
pub fn set_values(object: &JsObject) -> Option<Vec<JsValue>> {
    let members = object.downcast_ref::<Collection<SET>>()?.0.rest(Cursor::default());
    Some(members.into_iter().map(|(member, _)| member).collect())
}

/// An empty `Map`.
pub fn new_map(context: &mut Context) -> JsObject {
    create::<MAP>(Table::default(), context)
}

/// An empty `Set`.
pub fn new_set(context: &mut Context) -> JsObject {
    create::<SET>(Table::default(), context)
}

/// Sets an entry of `map`, if it is a `Map`.
pub fn map_set(map: &JsObject, key: JsValue, value: JsValue) {
    if let Some(mut map) = map.downcast_mut::<Collection<MAP>>() {
        map.0.insert(&key, value);
    }
}

/// Adds a member to `set`, if it is a `Set`.
pub fn set_add(set: &JsObject, member: JsValue) {
    if let Some(mut set) = set.downcast_mut::<Collection<SET>>() {
        set.0.add(&member);
    }
}

/// What an iterator of a `Map` or `Set` has yet to yield.
#[derive(Debug)]
pub struct IteratorPreview {
    /// Whether it iterates a `Map`.
    pub of_map: bool,
    /// Whether it yields entries. If not, each item holds the yielded value twice.
    pub pairs: bool,
    /// In order.
    pub items: Vec<(JsValue, JsValue)>,
}

/// Looks ahead in an iterator of a `Map` or `Set` without advancing it.
pub fn iterator_preview(iterator: &JsObject) -> Option<IteratorPreview> {
    preview::<MAP>(iterator).or_else(|| preview::<SET>(iterator))
}

fn preview<const IS_MAP: bool>(iterator: &JsObject) -> Option<IteratorPreview> {
    let iteration = iterator.downcast_ref::<Iteration<IS_MAP>>()?;
    let rest = iteration.collection.iter().flat_map(|collection| collection.borrow().data().0.rest(iteration.cursor));
    let items = rest.map(|(key, value)| match iteration.yields {
        Yields::Keys => (key.clone(), key),
        Yields::Values => (value.clone(), value),
        Yields::Entries => (key, value),
    });
    Some(IteratorPreview { of_map: IS_MAP, pairs: iteration.yields == Yields::Entries, items: items.collect() })
}
