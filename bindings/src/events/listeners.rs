//! Adding and removing listeners, with the `newListener` and `removeListener` events.

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{examination, host, invoke, library, native_function};

use super::table::{self, Entry, Table};
use super::{Shared, emit};

/// Where a new listener goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    First,
    Last,
}

pub(super) fn add(
    emitter: &JsObject,
    event: &JsValue,
    listener: &JsValue,
    place: Place,
    context: &mut Context,
) -> JsResult<()> {
    let key = event.to_property_key(context)?;
    let mut table = Table::of_or_new(emitter, context)?;
    if !table.get(js_string!("newListener"), context)?.is_empty() {
        emit(emitter, js_string!("newListener"), &[event.clone(), unwrapped(listener, context)?], context)?;
        table = Table::of_or_new(emitter, context)?;
    }

    let entry = table.get(&key, context)?;
    let count = entry.len(context)?;
    if examination::is_observing() {
        let (owner, key) = (emitter.clone(), key.clone());
        let list = move |context: &mut Context| Ok(table::entry(&owner, &key, context)?.snapshot(context)?.into_vec());
        examination::note_listener(emitter, event, (listener, count + 1), list, context);
    }
    match &entry {
        Entry::Empty => return table.open(&key, listener, context),
        Entry::Many(array) if place == Place::Last => {
            array.create_data_property(count, listener.clone(), context)?;
        }
        _ => {
            let index = if place == Place::First { 0 } else { count };
            table.splice(&key, &entry, index..index, Some(listener), context)?;
        }
    }

    let limit = max_listeners(emitter, context)?.to_number(context)?;
    if limit > 0.0
        && count as f64 + 1.0 > limit
        && let Entry::Many(array) = table.get(&key, context)?
        && !array.read(js_string!("warned"), context)?.to_boolean()
    {
        array.define(js_string!("warned"), true, context)?;
        library::mishaps::warnOfLeak(emitter.clone(), event.clone(), count + 1, limit, context)?;
    }
    Ok(())
}

pub(super) fn max_listeners(emitter: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let own = emitter.read(js_string!("_maxListeners"), context)?;
    Ok(if own.is_undefined() { host().state::<Shared>().default_max_listeners.get().into() } else { own })
}

/// The function that was given to `once`, or `listener` itself if it is no wrapper.
pub(super) fn unwrapped(listener: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let Some(function) = listener.as_object() else { return Ok(listener.clone()) };
    let inner = function.read(js_string!("listener"), context)?;
    Ok(if inner.is_null_or_undefined() { listener.clone() } else { inner })
}

/// Whether `stored` is `wanted` or wraps it.
pub(super) fn stands_for(stored: &JsValue, wanted: &JsValue, context: &mut Context) -> JsResult<bool> {
    Ok(stored.strict_equals(wanted) || unwrapped(stored, context)?.strict_equals(wanted))
}

/// Removes the latest registration of `listener`.
pub(super) fn remove(emitter: &JsObject, event: &JsValue, listener: &JsValue, context: &mut Context) -> JsResult<()> {
    let Some(table) = Table::of(emitter, context)? else { return Ok(()) };
    let key = event.to_property_key(context)?;
    let entry = table.get(&key, context)?;
    let Some(index) = position(&entry, listener, context)? else { return Ok(()) };
    // Node looks inside a wrapper only if it was the event's last listener.
    let reported =
        if entry.len(context)? == 1 { unwrapped(&entry.at(0, context)?, context)? } else { listener.clone() };
    table.splice(&key, &entry, index..index + 1, None, context)?;
    if removal_is_watched(&table, context)? {
        emit(emitter, js_string!("removeListener"), &[event.clone(), reported], context)?;
    }
    Ok(())
}

/// Where the latest registration of `listener` is.
fn position(entry: &Entry, listener: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    // Each wrapper from `once` is registered once, and they remove themselves from the front as they are called.
    let is_native = listener.as_object().is_some_and(|function| function.is::<NativeFunctionObject>());
    if is_native && entry.at(0, context)? == *listener && unwrapped(listener, context)? != *listener {
        return Ok(Some(0));
    }
    for index in (0..entry.len(context)?).rev() {
        if stands_for(&entry.at(index, context)?, listener, context)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn removal_is_watched(table: &Table, context: &mut Context) -> JsResult<bool> {
    Ok(!table.get(js_string!("removeListener"), context)?.is_empty())
}

/// Removes the listeners of one event, the latest first.
pub(super) fn clear_event(emitter: &JsObject, event: &JsValue, context: &mut Context) -> JsResult<()> {
    let Some(table) = Table::of(emitter, context)? else { return Ok(()) };
    let key = event.to_property_key(context)?;
    let entry = table::entry(emitter, &key, context)?;
    if !entry.is_empty() && !removal_is_watched(&table, context)? {
        return table.close(&key, context);
    }
    for listener in entry.snapshot(context)?.into_iter().rev() {
        invoke(emitter, js_string!("removeListener"), &[event.clone(), listener], context)?;
    }
    Ok(())
}

/// Removes every listener. Those of `removeListener` go last, so that they hear of the others.
pub(super) fn clear(emitter: &JsObject, context: &mut Context) -> JsResult<()> {
    let Some(table) = Table::of(emitter, context)? else { return Ok(()) };
    if removal_is_watched(&table, context)? {
        let last = PropertyKey::from(js_string!("removeListener"));
        let names = table.names(context)?;
        for name in names.iter().filter(|name| **name != last).chain([&last]) {
            invoke(emitter, js_string!("removeAllListeners"), &[name.into()], context)?;
        }
    }
    Table::install(emitter, context).map(drop)
}

#[derive(Trace, Finalize)]
struct Once {
    emitter: JsObject,
    event: JsValue,
    listener: JsObject,
    /// Taken by the first call.
    wrapper: GcRefCell<Option<JsObject>>,
}

/// A function that removes itself from `emitter` and then calls `listener`, the first time it is called.
pub(super) fn wrap_once(
    emitter: &JsObject,
    event: &JsValue,
    listener: JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let once = Gc::new(Once {
        emitter: emitter.clone(),
        event: event.clone(),
        listener: listener.clone(),
        wrapper: GcRefCell::default(),
    });
    let body = NativeFunction::from_copy_closure_with_captures(
        |_, args, once: &Gc<Once>, context| {
            let Some(wrapper) = once.wrapper.borrow_mut().take() else { return Ok(JsValue::undefined()) };
            invoke(&once.emitter, js_string!("removeListener"), &[once.event.clone(), wrapper.into()], context)?;
            once.listener.run(&once.emitter.clone().into(), args, context)
        },
        once.clone(),
    );
    let wrapper: JsObject = native_function(js_string!("wrapper"), 0, body, context).into();
    wrapper.define(js_string!("listener"), listener, context)?;
    *once.wrapper.borrow_mut() = Some(wrapper.clone());
    Ok(wrapper.into())
}
