//! Node's globals. Each is loaded when it is first read.

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use minode_host::{builtins, define_lazy};

/// Where a global is defined, under its own name.
#[derive(Clone, Copy)]
enum Home {
    Binding(&'static str),
    File(&'static str),
}

use Home::{Binding, File};

const GLOBALS: &[(&str, Home)] = &[
    ("fetch", File("internal/fetch")),
    ("structuredClone", File("internal/worker/clone")),
    ("atob", File("buffer")),
    ("btoa", File("buffer")),
    ("performance", File("perf_hooks")),
    ("crypto", File("internal/crypto/webcrypto")),
    ("navigator", File("internal/navigator")),
    ("console", Binding("console")),
    ("Buffer", Binding("buffer")),
    ("Blob", File("buffer")),
    ("File", File("buffer")),
    ("TextEncoder", File("internal/buffer/text")),
    ("TextDecoder", File("internal/buffer/text")),
    ("URL", Binding("url")),
    ("URLSearchParams", Binding("url")),
    ("DOMException", File("internal/events/dom-exception")),
    ("AbortController", File("internal/events/abort")),
    ("AbortSignal", File("internal/events/abort")),
    ("Event", File("internal/events/event-target")),
    ("EventTarget", File("internal/events/event-target")),
    ("CustomEvent", File("internal/events/event-target")),
    ("BroadcastChannel", File("worker_threads")),
    ("MessageChannel", File("worker_threads")),
    ("MessagePort", File("worker_threads")),
    ("MessageEvent", File("internal/worker/message-event")),
    ("Performance", File("perf_hooks")),
    ("PerformanceEntry", File("perf_hooks")),
    ("PerformanceMark", File("perf_hooks")),
    ("PerformanceMeasure", File("perf_hooks")),
    ("PerformanceObserver", File("perf_hooks")),
    ("PerformanceObserverEntryList", File("perf_hooks")),
    ("Crypto", File("internal/crypto/webcrypto")),
    ("CryptoKey", File("internal/crypto/webcrypto")),
    ("SubtleCrypto", File("internal/crypto/webcrypto")),
];

/// The first so many of [`GLOBALS`] are enumerable.
const ENUMERABLE: usize = 7;

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let global = context.global_object();
    for (index, &(name, _)) in GLOBALS.iter().enumerate() {
        define_lazy(&global, name.into(), index < ENUMERABLE, load, &[index.into()], context)?;
    }
    Ok(())
}

fn load(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match GLOBALS[args.get_or_undefined(0).to_u32(context)? as usize] {
        (name, Binding(binding)) => builtins::binding(binding, context)?.get(JsString::from(name), context),
        (name, File(id)) => builtins::require_export(id, name, context),
    }
}
