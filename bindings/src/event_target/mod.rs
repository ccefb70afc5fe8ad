//! The state and methods of `Event` and `EventTarget`, whose constructors are in js-lib.

mod event;
mod list;
mod registry;
mod target;

use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};
use minode_engine::symbol_for;
use minode_host::{Exports, host};

use registry::Registry;
pub(crate) use registry::have_same_listeners;

/// The keys under which events and targets keep things. The first two are enumerable, so that comparisons see them.
struct Keys {
    event_type: JsSymbol,
    registry: JsSymbol,
    /// The option for a listener that `stopImmediatePropagation` cannot keep from running.
    insistent: JsSymbol,
}

impl Default for Keys {
    fn default() -> Self {
        let symbol = |name| JsSymbol::new(Some(name)).expect("fewer than 2^64 symbols exist");
        Self {
            event_type: symbol(js_string!("type")),
            registry: symbol(js_string!("listeners")),
            insistent: symbol_for("minode.insistent"),
        }
    }
}

fn keys() -> Rc<Keys> {
    host().state::<Keys>()
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("addEventMethods", |prototype: JsObject, context: &mut Context| {
            Exports::on(&prototype, context).part(event::methods).finish()
        })
        .function("addTargetMethods", |prototype: JsObject, context: &mut Context| {
            Exports::on(&prototype, context).part(target::methods).finish()
        })
        .function("initEvent", event::init)
        .function("initTarget", Registry::attach)
        .function("trust", event::trust)
        .function("addBareListener", target::add_bare_listener)
        .function("findRegistry", |target: JsValue, context: &mut Context| -> JsResult<JsValue> {
            Ok(Registry::find(&target, context)?.map(|registry| registry.value()).unwrap_or_default())
        })
        .function("registryOf", |target: JsValue, context: &mut Context| {
            Registry::of(&target, context).map(|registry| registry.value())
        });
}
