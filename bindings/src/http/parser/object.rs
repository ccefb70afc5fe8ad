//! A parser as JavaScript sees it.

use std::cell::OnceCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_error, js_string};
use minode_engine::Properties;
use minode_host::{Exports, Hidden, Receiver, Task, TaskKind, This, host, new_object};

use super::super::framing::{Decoder, Side};
use super::{Parser, Reading, Role, options, server};
use crate::bytes::{Bytes, Encoding, encode};

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

pub(in super::super) fn exports(exports: &mut Exports) {
    exports.part(options::exports).function(
        "createServerParser",
        |socket: JsObject, handlers: JsObject, server: JsObject, given: JsObject, context: &mut Context| {
            let role = Role::Server(server::Connection::new(server.clone(), given, context)?);
            create(socket, handlers, &server, role, context).map(|parser| parser.value())
        },
    );
}

/// `owner` is the server or the request, which has the options.
pub(super) fn create(
    socket: JsObject,
    handlers: JsObject,
    owner: &JsObject,
    role: Role,
    context: &mut Context,
) -> JsResult<Parser> {
    let (side, label) = match role {
        Role::Server(_) => (Side::Requests, "http.createServer"),
        Role::Client(_) => (Side::Responses, "http.request"),
    };
    let (rules, merging) = (options::rules(owner, side, context)?, options::merging(owner, context)?);
    let state = Reading {
        socket,
        own_socket: None,
        handlers,
        task: Task::new(TaskKind::Handle, label, context),
        role,
        incoming: None,
        decoder: Decoder::new(rules),
        merging,
        waiting_input: Vec::new(),
        // A connection that never sends anything runs into the same timeouts as one that stalls.
        // The loop's time is too early for the first one, which has waited for the library to compile.
        began_ms: Some(host().event_loop().now().as_millis() as u64),
        has_head: false,
        has_expired: false,
        is_parsing: false,
        is_free: false,
        is_refused: false,
        upgrade_was_declined: false,
        reads_stream: false,
        body_waits: false,
        responses_wait: false,
    };
    let prototype = host().state::<Prototype>().0.get_or_init(|| prototype(context)).clone();
    Ok(Parser(Hidden::private(prototype, state, context)))
}

impl Receiver for Parser {
    fn from_this(this: &JsValue, _: &mut Context) -> JsResult<Self> {
        Hidden::own(this).map(Self).ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
    }
}

fn prototype(context: &mut Context) -> JsObject {
    let free = |this: This<Parser>, context: &mut Context| this.0.free(context);
    Exports::on(&new_object(context), context)
        .function("consume", |this: This<Parser>, context: &mut Context| this.0.consume(context))
        .function("execute", execute)
        .function("finish", |this: This<Parser>, context: &mut Context| this.0.finish(context))
        .function("free", free)
        .function("close", free)
        .function("relieve", |this: This<Parser>, context: &mut Context| this.0.check_responses(context))
        .function("isIdle", |this: This<Parser>| this.0.state().began_ms.is_none())
        .function("expire", expire)
        .function("requests", |this: This<Parser>, context: &mut Context| {
            list(&this.0, |exchange| exchange.request.value(), context)
        })
        .function("responses", |this: This<Parser>, context: &mut Context| {
            list(&this.0, |exchange| exchange.response.value(), context)
        })
        .getter("socket", |this: This<Parser>| this.0.socket())
        .getter("maxHeaderPairs", |this: This<Parser>| this.0.state().merging.limit.saturating_mul(2))
        .getter("incoming", incoming)
        .object()
        .clone()
}

fn execute(This(parser): This<Parser>, chunk: JsValue, context: &mut Context) -> JsResult<()> {
    let packet = match Bytes::from_value(&chunk, context) {
        Some(bytes) => bytes.to_vec(),
        None => encode(&chunk.to_string(context)?, Encoding::Utf8).into_owned(),
    };
    parser.execute(packet, context)
}

/// Takes the limits for a head and for a whole message, and tells, once, that the message being read is past one.
fn expire(This(parser): This<Parser>, head_limit: f64, message_limit: f64) -> bool {
    let mut state = parser.state();
    let Some(began_ms) = state.began_ms.filter(|_| !state.has_expired) else { return false };
    let is_past = |limit: f64| limit > 0.0 && host().event_loop().time().saturating_sub(began_ms) as f64 > limit;
    state.has_expired = is_past(message_limit) || (!state.has_head && is_past(head_limit));
    state.has_expired
}

fn list(parser: &Parser, pick: fn(&server::Exchange) -> JsValue, context: &mut Context) -> JsResult<JsValue> {
    Ok(JsArray::from_iter(parser.exchanges()?.iter().map(pick), context).into())
}

/// The message whose head was read last, until it is over.
fn incoming(This(parser): This<Parser>, context: &mut Context) -> JsResult<JsValue> {
    let Some(message) = parser.state().incoming.clone() else { return Ok(JsValue::null()) };
    let is_over = message.state().discarded || message.object.read(js_string!("destroyed"), context)?.to_boolean();
    Ok(if is_over { JsValue::null() } else { message.value() })
}
