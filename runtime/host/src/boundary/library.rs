//! Every place where Rust enters js-lib. A file is compiled when one of its entries is first used.
//!
//! Each row names a file, then in brackets the exports that Rust hands on to programs, then in braces the functions that
//! Rust calls. Both keep their JavaScript names, so that one search finds both sides.

#![allow(non_snake_case, non_upper_case_globals, reason = "the names are JavaScript's")]

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction};

use super::lazy;
use crate::builtins;

/// A file of js-lib.
#[derive(Clone, Copy, Debug)]
pub struct Source(&'static str);

impl Source {
    /// Whether anything has needed it yet.
    pub fn is_loaded(self) -> bool {
        builtins::is_loaded(self.0)
    }

    /// Its `module.exports`.
    pub fn load(self, context: &mut Context) -> JsResult<JsObject> {
        builtins::require(self.0, context)?.to_object(context)
    }
}

/// One thing that a file exports.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    file: Source,
    /// Its name there.
    pub name: &'static str,
}

impl Export {
    /// Its value.
    pub fn get(self, context: &mut Context) -> JsResult<JsValue> {
        self.file.load(context)?.get(JsString::from(self.name), context)
    }

    /// Calls it with a program's own arguments.
    pub fn call(self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        super::call_method(&self.file.load(context)?, self.name.into(), args, context)
    }

    /// A function body that passes its arguments on to it.
    pub fn forwarder(self) -> NativeFunction {
        NativeFunction::from_copy_closure(move |_, args, context| self.call(args, context))
    }

    /// Gives `target` a property of the same name, which loads the file when it is first read.
    pub fn define_value(self, target: &JsObject, context: &mut Context) -> JsResult<()> {
        lazy::lazy_values(target.clone(), self.file.0.into(), vec![self.name.into()], context).map(drop)
    }

    /// Gives `target` a function of the same name, which loads the file when it is first called.
    pub fn define_function(self, target: &JsObject, context: &mut Context) -> JsResult<()> {
        lazy::lazy_functions(target.clone(), self.file.0.into(), vec![self.name.into()], context).map(drop)
    }
}

/// A name without the `r#` that a keyword of Rust needs.
const fn plain(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

macro_rules! library {
    ($(
        $module:ident = $id:literal
        $([$($export:ident),+])?
        $({ $(fn $function:ident($($parameter:ident: $type:ty),*);)+ })?;
    )+) => {
        $(
            #[doc = concat!("`js-lib/lib/", $id, ".js`")]
            #[allow(missing_docs, reason = "each is documented in its file")]
            pub mod $module {
                use super::*;

                pub const FILE: Source = Source($id);
                $($(pub const $export: Export = Export { file: FILE, name: plain(stringify!($export)) };)+)?
                $($(
                    pub fn $function($($parameter: $type,)* context: &mut Context) -> JsResult<JsValue> {
                        Export { file: FILE, name: stringify!($function) }.call(&[$($parameter.into()),*], context)
                    }
                )+)?
            }
        )+

        /// Every file of the table, with the names that Rust expects it to export.
        pub const EXPECTED: &[(Source, &[&str])] =
            &[$(($module::FILE, &[$($(plain(stringify!($export)),)+)? $($(stringify!($function),)+)?])),+];
    };
}

library! {
    abort = "internal/events/abort" [AbortController, AbortSignal];
    abort_listener = "internal/events/abort-listener";
    dom_exception = "internal/events/dom-exception" [DOMException];
    event_target = "internal/events/event-target" [Event, EventTarget, CustomEvent] {
        fn callHandleEvent(listener: JsObject, event: JsValue);
        fn removeOnAbort(signal: JsObject, registry: JsValue, kind: JsString, callback: JsObject, captures: bool);
        fn watchForRejection(result: JsObject);
    };
    mishaps = "internal/events/mishaps" {
        fn warnOfLeak(emitter: JsObject, event: JsValue, count: usize, limit: f64);
        fn warnOfTargetLeak(target: JsValue, kind: JsString, count: usize, limit: f64);
        fn warnOfNoListener(target: JsValue, kind: JsValue, given: JsValue);
        fn throwOnNextTick(error: JsValue);
        fn unhandledError(reason: JsValue);
        fn captureRejection(emitter: JsObject, result: JsValue, args: JsObject);
    };

    add_abort_signal = "internal/stream/add-abort-signal";
    stream_errors = "internal/stream/errors" { fn combine(later: JsValue, first: JsValue); };
    string_decoder = "string_decoder" [StringDecoder];

    buffer = "buffer" [atob, btoa, Blob, File];
    text = "internal/buffer/text" [TextEncoder, TextDecoder];
    object_urls = "internal/url/object_urls" [createObjectURL, revokeObjectURL];
    url_inspect = "internal/url/inspect" [showUrl, showParams, showIterator];

    fetch = "internal/web/fetch/fetch" [fetch];
    web_interface = "internal/web/interface" { fn valueOutOfRange(name: JsString, value: JsValue); };
    web_readable = "internal/web/streams/readable"
        [ReadableStream, ReadableStreamDefaultReader, ReadableStreamDefaultController];
    web_byob = "internal/web/streams/byob"
        [ReadableStreamBYOBReader, ReadableStreamBYOBRequest, ReadableByteStreamController];
    web_writable = "internal/web/streams/writable"
        [WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController];
    web_transform = "internal/web/streams/transform" [TransformStream, TransformStreamDefaultController];
    web_strategies = "internal/web/streams/strategies" [ByteLengthQueuingStrategy, CountQueuingStrategy];
    web_text = "internal/web/streams/text" [TextEncoderStream, TextDecoderStream];
    web_compression = "internal/web/streams/compression" [CompressionStream, DecompressionStream];
    form_data = "internal/web/fetch/form-data" [FormData];
    headers = "internal/web/fetch/headers" [Headers];
    request = "internal/web/fetch/request" [Request];
    response = "internal/web/fetch/response" [Response];
    socket_events = "internal/web/socket/events" [CloseEvent];
    web_socket = "internal/web/socket/web-socket" [WebSocket];
    event_source = "internal/web/event-source" [EventSource];
    url_pattern = "internal/web/url-pattern/class" [URLPattern];

    console = "console";
    console_class = "internal/console/class" [Console];
    console_outlet = "internal/console/outlet" { fn outletFor(stream: JsValue); fn clearScreen(stream: JsValue); };
    console_table = "internal/console/table" { fn tabulate(data: JsValue, columns: JsValue, colors: bool); };

    fs_copy = "internal/fs/copy" [cp, cpSync];
    fs_dir = "internal/fs/dir" [Dir, opendir, opendirSync];
    fs_file_handle = "internal/fs/file-handle" [readFile, writeFile, appendFile];
    fs_glob = "internal/fs/glob" [glob, globSync];
    fs_glob_pattern = "internal/fs/glob-pattern" { fn matches(path: JsString, pattern: JsString); };
    fs_open_as_blob = "internal/fs/open-as-blob" [openAsBlob];
    fs_promises = "fs/promises";
    fs_read_stream = "internal/fs/read-stream" [ReadStream, FileReadStream, createReadStream];
    fs_remove = "internal/fs/remove" [rm, rmSync, mkdtempDisposableSync, rmdir, rmdirSync, rmdirPromise];
    fs_utf8_stream = "internal/fs/utf8-stream" [Utf8Stream];
    fs_watch = "internal/fs/watch" [watch];
    fs_watch_file = "internal/fs/watch-file" [watchFile, unwatchFile];
    fs_write_stream = "internal/fs/write-stream" [WriteStream, FileWriteStream, createWriteStream];

    http_incoming = "internal/http/incoming";
    http_response = "internal/http/response";

    child_parent = "internal/child_process/parent" { fn connect(); };
    env_file = "internal/process/env-file" [loadEnvFile] { fn loadFromFlags(); };
    navigator = "internal/navigator" [navigator, Navigator];
    process_extras = "internal/process/extras"
        [binding, execve, openStdin, r#ref, unref, setSourceMapsEnabled, finalization, allowedNodeEnvironmentFlags];
    process_report = "internal/process/report" [report];
    signals = "internal/signals" { fn startListening(signal: JsValue); fn stopListening(signal: JsValue); };
    stdio = "internal/stdio" [getStdin, getStdout, getStderr];
    warnings = "internal/process/warnings" [emitWarning, _rawDebug, printWarning] { fn traceExit(); fn warnAtOnce(message: JsString); };
    webcrypto = "internal/crypto/webcrypto" [crypto, Crypto];
    subtle = "internal/crypto/subtle/methods" [SubtleCrypto];
    crypto_key = "internal/crypto/subtle/key" [CryptoKey];

    module_hooks = "internal/module/hooks" {
        fn resolveImport(specifier: JsString, parent: JsValue, attributes: JsObject);
        fn loadImport(resolved: JsObject);
        fn resolveRequired(request: JsString, parent: JsValue, is_main: bool, options: JsValue);
        fn loadRequired(filename: JsString);
    };
    module_hooks_client = "internal/module/register" { fn registerLoaders(specifiers: JsValue); };
    module_wasm = "internal/module/wasm" { fn wrap(url: JsString, bytes: JsValue); };
    webassembly = "internal/wasm/namespace" [WebAssembly] { fn newError(class: JsString, message: JsString); };
    perf_hooks = "perf_hooks" [
        performance, Performance, PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceObserver,
        PerformanceObserverEntryList
    ];
    test_files = "internal/test/files" { fn runTestFiles(patterns: JsValue); };
    perf_observer = "internal/perf/observer" { fn noteCollection(start: f64, end: f64); };
    timers_promises = "timers/promises";

    clone = "internal/worker/clone" [structuredClone];
    message_event = "internal/worker/message-event" [MessageEvent];
    worker_errors = "internal/worker/errors" { fn report(error: JsValue); };
    worker_inside = "internal/worker/inside" { fn start(data: JsValue, ports: JsObject); };
    worker_port = "internal/worker/port" { fn wrapPort(id: JsValue); };
    worker_stdio = "internal/worker/stdio" [getStdin, getStdout, getStderr];
    worker_threads = "worker_threads" [BroadcastChannel, MessageChannel, MessagePort];
}
