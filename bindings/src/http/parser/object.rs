//! A parser as JavaScript sees it.

use std::cell::OnceCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, Task, TaskKind, host, new_object};

use super::super::framing::{Decoder, Rules, Side};
use super::super::incoming::{Incoming, Merging};
use super::{Parser, Role, State, client, server};
use crate::bytes::{Bytes, Encoding, encode};

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

pub(in super::super) fn exports(exports: &mut Exports) {
    exports
        .function(
            "createServerParser",
            |socket: JsObject,
             handlers: JsObject,
             options: JsObject,
             server: JsObject,
             given: JsObject,
             context: &mut Context| {
                let role = Role::Server(server::Connection::new(server, given, context)?);
                create(socket, handlers, &options, role, context)
            },
        )
        .function(
            "createClientParser",
            |socket: JsObject, handlers: JsObject, options: JsObject, method: String, context: &mut Context| {
                create(socket, handlers, &options, Role::Client(client::Exchange::new(&method)), context)
            },
        );
}

fn create(
    socket: JsObject,
    handlers: JsObject,
    options: &JsObject,
    role: Role,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut option = |name: JsString| options.get(name, context);
    let (side, label) = match role {
        Role::Server(_) => (Side::Requests, "http.createServer"),
        Role::Client(_) => (Side::Responses, "http.request"),
    };
    let rules = Rules {
        side,
        max_head_bytes: option(js_string!("maxHeaderSize"))?.as_number().unwrap_or_default() as usize,
        lenient: option(js_string!("lenient"))?.to_boolean(),
        relaxed: option(js_string!("relaxed"))?.to_boolean(),
    };
    let merging = Merging {
        limit: option(js_string!("maxHeadersCount"))?.as_number().unwrap_or_default() as usize,
        joins_all: option(js_string!("joinDuplicateHeaders"))?.to_boolean(),
    };
    let state = State {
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
        reads_stream: false,
        body_waits: false,
        responses_wait: false,
    };
    let prototype = host().state::<Prototype>().0.get_or_init(|| prototype(context)).clone();
    Ok(JsObject::new(context.root_shape(), prototype, state).upcast().into())
}

fn parser(this: &JsValue) -> JsResult<Parser> {
    let state = this.as_object().and_then(|object| object.downcast().ok());
    state.map(Parser).ok_or_else(|| boa_engine::js_error!(TypeError: "Illegal invocation"))
}

fn nothing(_: ()) -> JsValue {
    JsValue::undefined()
}

fn prototype(context: &mut Context) -> JsObject {
    let prototype = new_object(context);
    let free = |this: &JsValue, _: &[JsValue], context: &mut Context| parser(this)?.free(context).map(nothing);
    Exports::on(&prototype, context)
        .raw("consume", |this, _, context| parser(this)?.consume(context).map(nothing))
        .raw("execute", execute)
        .raw("finish", |this, _, context| parser(this)?.finish(context).map(JsValue::from))
        .raw("free", free)
        .raw("close", free)
        .raw("relieve", |this, _, context| parser(this)?.check_responses(context).map(nothing))
        .raw("isIdle", |this, _, _| Ok(parser(this)?.state().began_ms.is_none().into()))
        .raw("expire", expire)
        .raw("requests", |this, _, context| list(this, |exchange| exchange.request.value(), context))
        .raw("responses", |this, _, context| list(this, |exchange| exchange.response.value(), context))
        .accessor("incoming", incoming, None);
    prototype
}

fn execute(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chunk = args.get_or_undefined(0);
    let packet = match Bytes::from_value(chunk, context) {
        Some(bytes) => bytes.to_vec(),
        None => encode(&chunk.to_string(context)?, Encoding::Utf8).into_owned(),
    };
    parser(this)?.execute(packet, context).map(nothing)
}

/// Takes the limits for a head and for a whole message, and tells, once, that the message being read is past one.
fn expire(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let head_limit = args.get_or_undefined(0).to_number(context)?;
    let message_limit = args.get_or_undefined(1).to_number(context)?;
    let parser = parser(this)?;
    let mut state = parser.state();
    let Some(began_ms) = state.began_ms.filter(|_| !state.has_expired) else { return Ok(false.into()) };
    let is_past = |limit: f64| limit > 0.0 && host().event_loop().time().saturating_sub(began_ms) as f64 > limit;
    state.has_expired = is_past(message_limit) || (!state.has_head && is_past(head_limit));
    Ok(state.has_expired.into())
}

fn list(this: &JsValue, pick: fn(&server::Exchange) -> JsValue, context: &mut Context) -> JsResult<JsValue> {
    Ok(JsArray::from_iter(parser(this)?.exchanges()?.iter().map(pick), context).into())
}

/// The message whose head was read last, until it is over.
fn incoming(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(message): Option<Incoming> = parser(this)?.state().incoming.clone() else { return Ok(JsValue::null()) };
    let is_over = message.state().discarded || message.object.read(js_string!("destroyed"), context)?.to_boolean();
    Ok(if is_over { JsValue::null() } else { message.value() })
}
