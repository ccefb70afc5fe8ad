//! `EventEmitter`, over the `_events`, `_eventsCount` and `_maxListeners` properties that packages read and write.

mod dispatch;
mod listeners;
mod mailbox;
mod methods;
mod table;

use std::cell::{Cell, OnceCell};

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, This, host, invoke, validate};
use smallvec::SmallVec;

use dispatch::Emission;
use table::Table;

/// What all emitters of one thread share.
struct Shared {
    prototype: OnceCell<JsObject>,
    default_max_listeners: Cell<f64>,
    capture_by_default: Cell<bool>,
    diagnostics_active: Cell<bool>,
    /// Marks an emitter whose listeners' rejections become `error` events.
    captures: JsSymbol,
    error_monitor: JsSymbol,
}

impl Default for Shared {
    fn default() -> Self {
        let symbol = |name| JsSymbol::new(Some(name)).expect("fewer than 2^64 symbols exist");
        Self {
            prototype: OnceCell::new(),
            default_max_listeners: Cell::new(10.0),
            capture_by_default: Cell::new(false),
            diagnostics_active: Cell::new(false),
            captures: symbol(js_string!("kCapture")),
            error_monitor: symbol(js_string!("events.errorMonitor")),
        }
    }
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    let prototype = emitter_prototype(exports.context());
    let shared = host().state::<Shared>();
    exports
        .value("prototype", prototype)
        .value("errorMonitor", shared.error_monitor.clone())
        .value("captures", shared.captures.clone())
        .method("init", 1, |This(emitter): This<JsObject>, options: JsValue, context: &mut Context| {
            init_with(&emitter, &options, context)
        })
        .function("mailbox", mailbox::create)
        .function("defaultMaxListeners", default_max_listeners)
        .function("setDefaultMaxListeners", |limit: f64| host().state::<Shared>().default_max_listeners.set(limit))
        .function("capturesByDefault", captures_by_default)
        .function("captureByDefault", capture_by_default)
        .function("diagnosticsActive", diagnostics_active)
        .function("activateDiagnostics", || host().state::<Shared>().diagnostics_active.set(true));
}

/// `EventEmitter.prototype`. It gains its `constructor` when the `events` module loads.
pub(crate) fn emitter_prototype(context: &mut Context) -> JsObject {
    host().state::<Shared>().prototype.get_or_init(|| methods::prototype(context)).clone()
}

/// Does what `EventEmitter.call(target)` does. Listeners that `target` already has are kept.
pub(crate) fn init(target: &JsObject, context: &mut Context) -> JsResult<()> {
    init_with(target, &JsValue::undefined(), context)
}

/// Does what `EventEmitter.call(target, options)` does.
pub(crate) fn init_with(target: &JsObject, options: &JsValue, context: &mut Context) -> JsResult<()> {
    if !Table::is_owned_by(target, context)? {
        Table::install(target, context)?;
    }
    let limit = target.read(js_string!("_maxListeners"), context)?;
    let limit = if limit.to_boolean() { limit } else { JsValue::undefined() };
    target.define(js_string!("_maxListeners"), limit, context)?;

    let asked = match options.as_object() {
        Some(options) => options.read(js_string!("captureRejections"), context)?,
        None => JsValue::undefined(),
    };
    if asked.to_boolean() {
        validate::boolean(&asked, "options.captureRejections", context)?;
    }
    let shared = host().state::<Shared>();
    target.define(&shared.captures, asked.to_boolean() || shared.capture_by_default.get(), context)
}

/// An emitter that skipped the constructor inherits the setting.
fn capture_by_default(on: bool, context: &mut Context) -> JsResult<()> {
    let shared = host().state::<Shared>();
    shared.capture_by_default.set(on);
    emitter_prototype(context).define_hidden(shared.captures.clone(), on, context)
}

/// Calls `target.emit(name, ...args)`, so a replaced `emit` sees the event. Tells whether anything listened.
pub(crate) fn emit(target: &JsObject, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<bool> {
    if target.has_native(js_string!("emit"), dispatch::emit) {
        let (this, event) = (&target.clone().into(), &PropertyKey::String(name));
        return Emission { emitter: target, this, event, given: None, payload: args }.run(context);
    }
    let all: SmallVec<[JsValue; 4]> = std::iter::once(name.into()).chain(args.iter().cloned()).collect();
    Ok(invoke(target, js_string!("emit"), &all, context)?.to_boolean())
}

/// How many listeners `target` has for `name`.
pub(crate) fn listener_count(target: &JsObject, name: JsString, context: &mut Context) -> JsResult<usize> {
    table::entry(target, &PropertyKey::String(name), context)?.len(context)
}

/// Whether `target` has a listener for any event.
pub(crate) fn has_any_listener(target: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(target.read(js_string!("_eventsCount"), context)?.to_boolean())
}

/// How many listeners of one event a new emitter or target takes without a warning.
pub(crate) fn default_max_listeners() -> f64 {
    host().state::<Shared>().default_max_listeners.get()
}

/// Whether any diagnostics channel has ever had a subscriber or a store.
pub(crate) fn diagnostics_active() -> bool {
    host().state::<Shared>().diagnostics_active.get()
}

/// Whether new emitters turn their listeners' rejections into `error` events.
pub(crate) fn captures_by_default() -> bool {
    host().state::<Shared>().capture_by_default.get()
}
