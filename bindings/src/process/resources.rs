//! What holds the loop open, as `process` lists it.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsValue};
use minode_host::{Exports, host, string_array, timers};
use minode_loop::Tag;

pub(super) fn methods(process: &mut Exports<'_>) {
    process
        .raw("getActiveResourcesInfo", |_, _, context| Ok(names(context)))
        .raw("_getActiveHandles", |_, _, context| Ok(owners(host().event_loop().referenced_handles(), context)))
        .raw("_getActiveRequests", |_, _, context| Ok(owners(host().event_loop().requests(), context)));
}

fn names(context: &mut Context) -> JsValue {
    let event_loop = host().event_loop().clone();
    let (timeouts, immediates) = timers::referenced_counts();
    let tagged = event_loop.requests().into_iter().chain(event_loop.referenced_handles());
    let names = tagged.map(|tag| tag.name).filter(|name| !name.is_empty());
    let timers = std::iter::repeat_n("Timeout", timeouts).chain(std::iter::repeat_n("Immediate", immediates));
    string_array(names.chain(timers), context)
}

/// A native request has no object of its own, so one that bears its name stands for it.
fn owners(tags: Vec<Tag>, context: &mut Context) -> JsValue {
    let mut objects = Vec::new();
    for tag in tags.into_iter().filter(|tag| !tag.name.is_empty()) {
        let owner = tag.owner.and_then(|owner| owner.downcast_ref::<JsObject>().cloned());
        objects.push(owner.unwrap_or_else(|| stand_in(tag.name, context)).into());
    }
    JsArray::from_iter(objects, context).into()
}

fn stand_in(name: &str, context: &mut Context) -> JsObject {
    let body = boa_engine::NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
    let class = minode_host::native_function(name, 0, body, context);
    let (prototype, object) = (minode_host::new_object(context), minode_host::new_object(context));
    Exports::on(&class, context).enumerable(false).value("prototype", prototype.clone());
    Exports::on(&prototype, context).enumerable(false).value("constructor", class);
    object.set_prototype(Some(prototype));
    object
}
