//! A request's time on its socket: from getting it, through the response, to handing it back.
//!
//! The listeners are shared by all sockets, and find their request in `socket._httpMessage`.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, next_tick_native, raw_function};

use super::super::incoming::Incoming;
use super::super::members::Members;
use super::super::outgoing::Outgoing;
use super::super::parser::Parser;
use super::{hand_over, handed};
use crate::events;

struct Library {
    /// The functions for what is not ordinary, which the parser calls too.
    handlers: JsObject,
    on_socket: SocketListeners,
    on_request_finish: JsObject,
    on_response_end: JsObject,
}

struct SocketListeners {
    error: JsObject,
    data: JsObject,
    end: JsObject,
    close: JsObject,
    drain: JsObject,
    connect: JsObject,
    request_timeout: JsObject,
    response_timeout: JsObject,
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("defineExchange", define)
        .function("stopParsing", |socket: JsObject, at_end: bool, context: &mut Context| {
            if at_end && let Some(parser) = socket.child(js_string!("parser"), context)? {
                parser.tell(js_string!("finish"), &[], context)?;
            }
            stop_parsing(&socket, context)
        })
        .function("leaveSocket", |socket: JsObject, context: &mut Context| leave(&socket, context))
        .function("watchTimeout", |request: JsObject, context: &mut Context| watch_timeout(&request, context));
}

fn define(handlers: JsObject, listeners: JsObject, context: &mut Context) -> JsResult<()> {
    let mut listener = |name| listeners.required(name, context);
    let on_socket = SocketListeners {
        error: listener(js_string!("onError"))?,
        data: listener(js_string!("onData"))?,
        end: listener(js_string!("onEnd"))?,
        close: listener(js_string!("onClose"))?,
        drain: listener(js_string!("onDrain"))?,
        connect: listener(js_string!("onConnect"))?,
        response_timeout: listener(js_string!("emitResponseTimeout"))?,
        request_timeout: raw_function("emitRequestTimeout", 0, emit_request_timeout, context),
    };
    let on_request_finish = raw_function("onRequestFinish", 0, on_request_finish, context);
    let on_response_end = raw_function("onResponseEnd", 0, on_response_end, context);
    hand_over(Library { handlers, on_socket, on_request_finish, on_response_end });
    Ok(())
}

/// A tick with a request, its socket, and perhaps the reason why there is no usable one.
pub(super) fn begin(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let library = handed::<Library>()?;
    let request = Outgoing::of(args.get_or_undefined(0), context)?;
    let is_wanted =
        !args.get_or_undefined(2).to_boolean() && !request.object.is_set(js_string!("destroyed"), context)?;
    let Some(socket) = args.get_or_undefined(1).as_object().filter(|_| is_wanted) else {
        return library.handlers.tell(js_string!("abandon"), args, context);
    };
    let parser = Parser::for_request(&request.object, socket.clone(), library.handlers.clone(), context)?;
    request.object.assign(js_string!("parser"), parser.value(), context)?;
    socket.assign(js_string!("parser"), parser.value(), context)?;
    request.set_socket(Some(socket.clone()), context)?;
    let listeners = &library.on_socket;
    socket.listen(js_string!("error"), &listeners.error, context)?;
    socket.listen(js_string!("data"), &listeners.data, context)?;
    socket.listen(js_string!("end"), &listeners.end, context)?;
    socket.listen(js_string!("close"), &listeners.close, context)?;
    socket.listen(js_string!("drain"), &listeners.drain, context)?;
    // A socket that is still connecting may yet change its handle.
    if socket.is_set(js_string!("connecting"), context)? {
        socket.tell(js_string!("once"), &[js_string!("connect").into(), listeners.connect.clone().into()], context)?;
    } else {
        parser.consume(context)?;
    }
    if has_timeout(&request.object, context)? {
        watch_timeout(&request.object, context)?;
    }
    request.attach_socket(&socket, context)
}

fn has_timeout(request: &JsObject, context: &mut Context) -> JsResult<bool> {
    if !request.read(js_string!("timeout"), context)?.is_undefined() {
        return Ok(true);
    }
    let Some(agent) = request.child(js_string!("agent"), context)? else { return Ok(false) };
    let options = agent.child(js_string!("options"), context)?;
    options.map_or(Ok(false), |options| options.is_set(js_string!("timeout"), context))
}

/// Passes the socket's next 'timeout' on to the request.
fn watch_timeout(request: &JsObject, context: &mut Context) -> JsResult<()> {
    if request.is_set(js_string!("timeoutCb"), context)? {
        return Ok(());
    }
    let listener = handed::<Library>()?.on_socket.request_timeout.clone();
    request.assign(js_string!("timeoutCb"), listener.clone(), context)?;
    match request.child(js_string!("socket"), context)? {
        Some(socket) => socket.listen(js_string!("timeout"), &listener, context),
        None => {
            let args = [request.clone().into(), listener.into()];
            handed::<Library>()?.handlers.tell(js_string!("awaitTimeout"), &args, context)
        }
    }
}

/// Removes itself, as a listener from `once` would, without a wrapper for each request.
fn emit_request_timeout(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let socket = this.to_object(context)?;
    socket.unlisten(js_string!("timeout"), &handed::<Library>()?.on_socket.request_timeout, context)?;
    if let Some(request) = socket.child(js_string!("_httpMessage"), context)? {
        events::emit(&request, js_string!("timeout"), &[], context)?;
    }
    Ok(JsValue::undefined())
}

/// Gives the request on `socket` its response.
pub(in super::super) fn answer(
    socket: &JsObject,
    response: &Incoming,
    keep_alive: bool,
    context: &mut Context,
) -> JsResult<()> {
    let library = handed::<Library>()?;
    let request = Outgoing::of(&socket.read(js_string!("_httpMessage"), context)?, context)?;
    request.object.assign(js_string!("res"), response.value(), context)?;
    response.object.assign(js_string!("req"), request.value(), context)?;
    request.state().policy.keep_alive &= keep_alive;
    if events::diagnostics_active() {
        library.handlers.tell(js_string!("publishResponse"), &[request.value(), response.value()], context)?;
    }
    response.object.listen(js_string!("end"), &library.on_response_end, context)?;
    request.object.listen(js_string!("finish"), &library.on_request_finish, context)?;
    socket.listen(js_string!("timeout"), &library.on_socket.response_timeout, context)?;
    let is_heard = !request.object.is_set(js_string!("aborted"), context)?
        && events::emit(&request.object, js_string!("response"), &[response.value()], context)?;
    if is_heard { Ok(()) } else { response.object.tell(js_string!("_dump"), &[], context) }
}

/// Takes the parser off a socket.
pub(in super::super) fn stop_parsing(socket: &JsObject, context: &mut Context) -> JsResult<()> {
    let Some(parser) = socket.child(js_string!("parser"), context)? else { return Ok(()) };
    parser.tell(js_string!("free"), &[], context)?;
    socket.assign(js_string!("parser"), JsValue::null(), context)?;
    if let Some(request) = socket.child(js_string!("_httpMessage"), context)? {
        request.assign(js_string!("parser"), JsValue::null(), context)?;
    }
    let listeners = &handed::<Library>()?.on_socket;
    socket.unlisten(js_string!("data"), &listeners.data, context)?;
    socket.unlisten(js_string!("end"), &listeners.end, context)?;
    socket.unlisten(js_string!("connect"), &listeners.connect, context)
}

/// Removes the listeners that outlast the parser.
fn leave(socket: &JsObject, context: &mut Context) -> JsResult<()> {
    let listeners = &handed::<Library>()?.on_socket;
    socket.unlisten(js_string!("close"), &listeners.close, context)?;
    socket.unlisten(js_string!("error"), &listeners.error, context)?;
    socket.unlisten(js_string!("drain"), &listeners.drain, context)?;
    socket.unlisten(js_string!("timeout"), &listeners.request_timeout, context)
}

fn on_request_finish(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let request = Outgoing::of(this, context)?;
    if request.object.is_set(js_string!("shouldKeepAlive"), context)? {
        release_if_done(&request, context)?;
    }
    Ok(JsValue::undefined())
}

fn on_response_end(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let library = handed::<Library>()?;
    let request = Outgoing::of(&this.to_object(context)?.read(js_string!("req"), context)?, context)?;
    let Some(socket) = request.object.child(js_string!("socket"), context)? else { return Ok(JsValue::undefined()) };
    socket.unlisten(js_string!("timeout"), &library.on_socket.request_timeout, context)?;
    socket.unlisten(js_string!("timeout"), &library.on_socket.response_timeout, context)?;
    if request.object.is_set(js_string!("shouldKeepAlive"), context)? {
        release_if_done(&request, context)?;
    } else if socket.is_set(js_string!("writable"), context)? {
        library.handlers.tell(js_string!("closeAfterWrites"), &[socket.into()], context)?;
    }
    Ok(JsValue::undefined())
}

/// Frees the socket for another request once both messages are over, whichever ends last.
fn release_if_done(message: &Outgoing, context: &mut Context) -> JsResult<()> {
    let request = &message.object;
    let (response, socket) =
        (request.child(js_string!("res"), context)?, request.child(js_string!("socket"), context)?);
    let (Some(response), Some(socket)) = (response, socket) else { return Ok(()) };
    let mut holds = |object: &JsObject, name: JsString| object.is_set(name, context);
    let is_done = !holds(request, js_string!("closed"))?
        && holds(&response, js_string!("socket"))?
        && holds(request, js_string!("writableFinished"))?
        && holds(&response, js_string!("readableEnded"))?
        && !holds(&response, js_string!("aborted"))?;
    if !is_done {
        return Ok(());
    }
    if request.is_set(js_string!("timeoutCb"), context)? {
        socket.tell(js_string!("setTimeout"), &[0.into()], context)?;
    }
    request.assign(js_string!("timeoutCb"), JsValue::null(), context)?;
    stop_parsing(&socket, context)?;
    leave(&socket, context)?;
    message.state().destroyed = true;
    response.assign(js_string!("socket"), JsValue::null(), context)?;
    // A tick later, so that the other listeners of the response's 'end' run first.
    next_tick_native(hand_back, &[message.value(), socket.into()], context);
    Ok(())
}

/// A tick with a request that is over, and its socket.
fn hand_back(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    Outgoing::of(args.get_or_undefined(0), context)?.emit_close(context)?;
    events::emit(&args.get_or_undefined(1).to_object(context)?, js_string!("free"), &[], context).map(drop)
}
