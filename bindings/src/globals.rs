//! Node's globals. Each is loaded when it is first read.

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use minode_host::{builtins, define_lazy, library};

use crate::process::Flags;
use Home::{Library, Native};

/// Where a global is defined, under its own name.
#[derive(Clone, Copy)]
enum Home {
    Native { binding: &'static str, name: &'static str },
    Library(library::Export),
}

struct Global {
    home: Home,
    is_enumerable: bool,
}

const fn shown(home: Home) -> Global {
    Global { home, is_enumerable: true }
}

const fn hidden(home: Home) -> Global {
    Global { home, is_enumerable: false }
}

const GLOBALS: &[Global] = &[
    shown(Library(library::fetch::fetch)),
    shown(Library(library::clone::structuredClone)),
    shown(Library(library::buffer::atob)),
    shown(Library(library::buffer::btoa)),
    shown(Library(library::perf_hooks::performance)),
    shown(Library(library::webcrypto::crypto)),
    shown(Library(library::navigator::navigator)),
    hidden(Native { binding: "console", name: "console" }),
    hidden(Native { binding: "buffer", name: "Buffer" }),
    hidden(Library(library::navigator::Navigator)),
    hidden(Library(library::buffer::Blob)),
    hidden(Library(library::buffer::File)),
    hidden(Library(library::text::TextEncoder)),
    hidden(Library(library::text::TextDecoder)),
    hidden(Native { binding: "url", name: "URL" }),
    hidden(Native { binding: "url", name: "URLSearchParams" }),
    hidden(Library(library::webassembly::WebAssembly)),
    hidden(Library(library::dom_exception::DOMException)),
    hidden(Library(library::abort::AbortController)),
    hidden(Library(library::abort::AbortSignal)),
    hidden(Library(library::event_target::Event)),
    hidden(Library(library::event_target::EventTarget)),
    hidden(Library(library::event_target::CustomEvent)),
    hidden(Library(library::web_readable::ReadableStream)),
    hidden(Library(library::web_readable::ReadableStreamDefaultReader)),
    hidden(Library(library::web_readable::ReadableStreamDefaultController)),
    hidden(Library(library::web_byob::ReadableStreamBYOBReader)),
    hidden(Library(library::web_byob::ReadableStreamBYOBRequest)),
    hidden(Library(library::web_byob::ReadableByteStreamController)),
    hidden(Library(library::web_writable::WritableStream)),
    hidden(Library(library::web_writable::WritableStreamDefaultWriter)),
    hidden(Library(library::web_writable::WritableStreamDefaultController)),
    hidden(Library(library::web_transform::TransformStream)),
    hidden(Library(library::web_transform::TransformStreamDefaultController)),
    hidden(Library(library::web_strategies::ByteLengthQueuingStrategy)),
    hidden(Library(library::web_strategies::CountQueuingStrategy)),
    hidden(Library(library::web_text::TextEncoderStream)),
    hidden(Library(library::web_text::TextDecoderStream)),
    hidden(Library(library::web_compression::CompressionStream)),
    hidden(Library(library::web_compression::DecompressionStream)),
    hidden(Library(library::form_data::FormData)),
    hidden(Library(library::headers::Headers)),
    hidden(Library(library::request::Request)),
    hidden(Library(library::response::Response)),
    hidden(Library(library::socket_events::CloseEvent)),
    hidden(Library(library::web_socket::WebSocket)),
    hidden(Library(library::url_pattern::URLPattern)),
    hidden(Library(library::worker_threads::BroadcastChannel)),
    hidden(Library(library::worker_threads::MessageChannel)),
    hidden(Library(library::worker_threads::MessagePort)),
    hidden(Library(library::message_event::MessageEvent)),
    hidden(Library(library::perf_hooks::Performance)),
    hidden(Library(library::perf_hooks::PerformanceEntry)),
    hidden(Library(library::perf_hooks::PerformanceMark)),
    hidden(Library(library::perf_hooks::PerformanceMeasure)),
    hidden(Library(library::perf_hooks::PerformanceObserver)),
    hidden(Library(library::perf_hooks::PerformanceObserverEntryList)),
    hidden(Library(library::webcrypto::Crypto)),
    hidden(Library(library::crypto_key::CryptoKey)),
    hidden(Library(library::subtle::SubtleCrypto)),
];

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let object = context.global_object();
    for (index, global) in GLOBALS.iter().enumerate() {
        let (Native { name, .. } | Library(library::Export { name, .. })) = global.home;
        define_lazy(&object, name.into(), global.is_enumerable, load, &[index.into()], context)?;
    }
    Ok(())
}

/// Adds and removes the globals that depend on a flag.
pub(crate) fn apply_flags(flags: &Flags, context: &mut Context) -> JsResult<()> {
    let object = context.global_object();
    if flags.is_on("--experimental-eventsource") {
        let load = |_: &[JsValue], context: &mut Context| library::event_source::EventSource.get(context);
        define_lazy(&object, "EventSource".into(), false, load, &[], context)?;
    }
    let optional = [
        ("--experimental-websocket", ["WebSocket", "CloseEvent"]),
        ("--experimental-global-navigator", ["navigator", "Navigator"]),
    ];
    for name in optional.into_iter().filter(|(flag, _)| flags.is_off(flag)).flat_map(|(_, names)| names) {
        object.delete_property_or_throw(JsString::from(name), context)?;
    }
    Ok(())
}

fn load(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match GLOBALS[args.get_or_undefined(0).to_u32(context)? as usize].home {
        Native { binding, name } => builtins::binding(binding, context)?.get(JsString::from(name), context),
        Library(export) => export.get(context),
    }
}
