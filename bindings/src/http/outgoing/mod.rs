//! `OutgoingMessage` and `ServerResponse`: their state, and the methods that every message calls.

mod body;
mod chunking;
mod head;
mod headers;
mod properties;
mod wire;

use std::cell::OnceCell;

use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::{Exports, Hidden, HiddenState, host, invoke, library};

use super::field_values::{Strictness, elements};
use super::framing::{Head, Policy, mentions};
use super::parser::Parser;
use crate::events;

minode_host::hidden_instance! {
    /// A request on a client, or a response on a server.
    pub(super) struct Outgoing(Sending);
}

/// The constructor options that the native half reads.
#[derive(Clone, Default, Trace, Finalize)]
pub(super) struct Options {
    /// Headers whose values share one line.
    unique_headers: Vec<JsString>,
    /// Whether a body is an error, rather than ignored, where none is allowed.
    refuses_forbidden_body: bool,
    #[unsafe_ignore_trace]
    strictness: Strictness,
}

impl Options {
    pub(super) fn read(options: &JsValue, context: &mut Context) -> JsResult<Self> {
        let strictness = Strictness::of(options, context)?;
        let Some(options) = options.as_object() else { return Ok(Self::default()) };
        let unique = elements(&options.read(js_string!("uniqueHeaders"), context)?, context)?.unwrap_or_default();
        Ok(Self {
            strictness,
            unique_headers: unique.iter().filter_map(JsValue::as_string).collect(),
            refuses_forbidden_body: options.read(js_string!("rejectNonStandardBodyWrites"), context)?.to_boolean(),
        })
    }
}

/// A header that was set by name.
#[derive(Clone, Trace, Finalize)]
struct Header {
    name: JsString,
    value: JsValue,
}

#[derive(Default, Trace, Finalize, JsData)]
pub(super) struct Sending {
    /// `None` until one is set, and so for as long as `writeHead` may bypass the list.
    headers: Option<Vec<Header>>,
    socket: Option<JsObject>,
    request: JsValue,
    errored: Option<JsValue>,
    /// The connection that is told when this response has been sent.
    pub(super) connection: Option<Parser>,
    options: Options,
    open_chunk: chunking::OpenChunk,
    output: wire::Output,
    /// The callbacks given to `end`.
    end_callbacks: Vec<JsObject>,
    #[unsafe_ignore_trace]
    pub(super) policy: Policy,
    /// The head, once it is settled.
    #[unsafe_ignore_trace]
    head: Option<Vec<u8>>,
    #[unsafe_ignore_trace]
    trailers: Vec<u8>,
    body_bytes: u64,
    corks: u32,
    head_sent: bool,
    /// `end` was called.
    finished: bool,
    /// Everything has been handed to the kernel.
    flushed: bool,
    pub(super) destroyed: bool,
    closed: bool,
    needs_drain: bool,
    checks_length: bool,
    expects_continue: bool,
    sent_continue: bool,
}

impl HiddenState for Sending {
    const CLASS: &'static str = "OutgoingMessage";
}

impl Sending {
    fn new(options: Options) -> Self {
        let mut state = Self::default();
        state.options = options;
        state.policy = Policy { keep_alive: true, has_body: true, may_chunk: true, ..Policy::default() };
        state
    }

    fn answer(&mut self, request: JsValue, asker: Asker) {
        self.request = request;
        self.policy.send_date = true;
        self.policy.has_body = !asker.wants_head_only;
        self.policy.may_chunk = !asker.is_old || asker.accepts_chunks;
        self.policy.keep_alive = !asker.is_old;
    }
}

/// What a request means for its response.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    wants_head_only: bool,
    /// It speaks a version before 1.1.
    is_old: bool,
    accepts_chunks: bool,
}

impl Asker {
    pub(super) fn of_head(head: &Head) -> Self {
        let is_old = head.version.0 < 1 || head.version.1 < 1;
        let accepts_chunks = is_old && head.fields.named("te").any(|codings| mentions(codings, "chunked"));
        Self { wants_head_only: head.method == "HEAD", is_old, accepts_chunks }
    }

    /// For a response that a program constructs, whose request may be any object.
    fn of_object(request: &JsObject, context: &mut Context) -> JsResult<Self> {
        let major = request.read(js_string!("httpVersionMajor"), context)?.to_number(context)?;
        let minor = request.read(js_string!("httpVersionMinor"), context)?.to_number(context)?;
        let is_old = major < 1.0 || minor < 1.0;
        let mut accepts_chunks = false;
        if is_old && let Some(headers) = request.read(js_string!("headers"), context)?.as_object() {
            let codings = headers.read(js_string!("te"), context)?.to_string(context)?;
            accepts_chunks = mentions(codings.to_std_string_lossy().as_bytes(), "chunked");
        }
        let wants_head_only = request.read(js_string!("method"), context)?.as_string() == Some(js_string!("HEAD"));
        Ok(Self { wants_head_only, is_old, accepts_chunks })
    }
}

/// What the library file of `ServerResponse` hands over when it loads.
#[derive(Clone)]
struct ResponseClass {
    prototype: JsObject,
    status_codes: JsObject,
}

#[derive(Default)]
struct Classes {
    response: OnceCell<ResponseClass>,
    /// `stream.getDefaultHighWaterMark`.
    default_mark: OnceCell<JsObject>,
}

fn response_class(context: &mut Context) -> JsResult<ResponseClass> {
    let classes = host().state::<Classes>();
    if classes.response.get().is_none() {
        library::http_response::FILE.load(context)?;
    }
    classes.response.get().cloned().ok_or_else(|| boa_engine::js_error!(Error: "ServerResponse is still being defined"))
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("defineOutgoing", |prototype: JsObject, default_mark: JsObject, context: &mut Context| {
            host().state::<Classes>().default_mark.get_or_init(|| default_mark);
            properties::define(&prototype, context);
            Exports::on(&prototype, context).part(headers::methods).part(head::methods).part(body::methods);
        })
        .function("defineResponse", |prototype: JsObject, status_codes: JsObject, context: &mut Context| {
            Exports::on(&prototype, context).part(head::response_methods);
            host().state::<Classes>().response.get_or_init(|| ResponseClass { prototype, status_codes });
        })
        .function("handOver", |message: JsValue, context: &mut Context| {
            Outgoing::of(&message, context)?.hand_over_open_chunk(context)
        })
        .function("initOutgoing", |message: JsObject, options: JsValue, context: &mut Context| {
            Outgoing::init(message, &options, context).map(drop)
        })
        .function("initResponse", |response: JsValue, request: JsValue, context: &mut Context| {
            let asker = Asker::of_object(&request.to_object(context)?, context)?;
            Outgoing::of(&response, context)?.state().answer(request, asker);
            JsResult::Ok(())
        })
        .function("attachSocket", |message: JsValue, socket: JsObject, context: &mut Context| {
            Outgoing::of(&message, context)?.attach_socket(&socket, context)
        })
        .function("closeChunk", |message: JsValue, context: &mut Context| {
            Outgoing::of(&message, context)?.send_open_chunk(context)
        })
        .function("emitDrain", |message: JsValue, context: &mut Context| {
            Outgoing::of(&message, context)?.emit_drain(context)
        })
        .function("emitClose", |message: JsValue, context: &mut Context| {
            Outgoing::of(&message, context)?.emit_close(context)
        });
}

impl Outgoing {
    /// The work of the constructor.
    pub(super) fn init(object: JsObject, given: &JsValue, context: &mut Context) -> JsResult<Self> {
        let options = Options::read(given, context)?;
        events::init(&object, context)?;
        let message = Hidden::attach(object, Sending::new(options), context).map(Self)?;
        let Some(given) = given.as_object() else { return Ok(message) };
        let mark = given.read(js_string!("highWaterMark"), context)?;
        if !mark.is_undefined() {
            message.object.assign(js_string!("_highWaterMark"), mark, context)?;
        }
        Ok(message)
    }

    /// The message that `this` is. An object that borrows the methods without the constructor gets its state now.
    pub(super) fn of(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(message) = Self::find(this, context)? {
            return Ok(message);
        }
        let object = this.to_object(context)?;
        let mut state = Sending::new(Options::default());
        state.head = properties::head_from(&object.read(js_string!("_header"), context)?, context)?;
        Hidden::attach(object, state, context).map(Self)
    }

    /// Makes a plain `ServerResponse` to `request`.
    pub(super) fn response(request: JsValue, asker: Asker, options: Options, context: &mut Context) -> JsResult<Self> {
        let mut state = Sending::new(options);
        state.answer(request, asker);
        let response = Hidden::create(response_class(context)?.prototype, state, context).map(Self)?;
        if events::captures_by_default() {
            events::init(&response.object, context)?;
        }
        Ok(response)
    }

    /// Gives the message its turn on `socket`, and sends what it has written so far.
    pub(super) fn attach_socket(&self, socket: &JsObject, context: &mut Context) -> JsResult<()> {
        socket.assign(js_string!("_httpMessage"), self.value(), context)?;
        self.set_socket(Some(socket.clone()), context)?;
        self.emit_if_heard(js_string!("socket"), &[socket.clone().into()], context)?;
        self.flush_backlog(context)
    }

    /// Ends the message's turn on its socket.
    pub(super) fn detach_socket(&self, socket: &JsObject, context: &mut Context) -> JsResult<()> {
        socket.assign(js_string!("_httpMessage"), JsValue::null(), context)?;
        self.set_socket(None, context)
    }

    /// Corks move with the message from one socket to the next.
    pub(super) fn set_socket(&self, socket: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        let previous = std::mem::replace(&mut self.state().socket, socket.clone());
        let corks = self.state().corks;
        for (socket, method) in [(socket, js_string!("cork")), (previous, js_string!("uncork"))] {
            let Some(socket) = socket else { continue };
            (0..corks).try_for_each(|_| invoke(&socket, method.clone(), &[], context).map(drop))?;
        }
        Ok(())
    }

    /// Emits 'close', once.
    pub(super) fn emit_close(&self, context: &mut Context) -> JsResult<()> {
        if std::mem::replace(&mut self.state().closed, true) {
            return Ok(());
        }
        self.state().destroyed = true;
        events::emit(&self.object, js_string!("close"), &[], context).map(drop)
    }

    fn emit_drain(&self, context: &mut Context) -> JsResult<()> {
        if !self.state().finished && std::mem::take(&mut self.state().needs_drain) {
            events::emit(&self.object, js_string!("drain"), &[], context)?;
        }
        Ok(())
    }

    /// For events that every message has and almost nothing listens to.
    fn emit_if_heard(&self, event: JsString, args: &[JsValue], context: &mut Context) -> JsResult<()> {
        if events::has_any_listener(&self.object, context)? {
            events::emit(&self.object, event, args, context)?;
        }
        Ok(())
    }
}
