//! The methods of `http.Agent` that lend a socket to a request and take it back.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Callable, Listing, Properties, intern, substring};
use minode_host::{Exports, This, invoke, lossy_ref, new_object, raw_function, validate};

use super::super::incoming::Incoming;
use super::super::members::Members;
use super::lists::{self, List};
use super::{hand_over, handed};
use crate::events;
use crate::net::address::parse_ip;

struct Library {
    /// The functions for making sockets and for queues.
    handlers: JsObject,
    on_idle_error: JsObject,
    /// [`assign`], for a queued request's async context to call.
    assign: JsObject,
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("defineAgent", define)
        .function("socketOptions", |agent: JsObject, request: JsObject, requested: JsValue, context: &mut Context| {
            socket_options(&agent, &request, &requested, context)
        })
        .function("joinOptions", join_options)
        .raw("assignSocketTo", assign_arguments)
        .function("unqueue", |agent: JsObject, name: JsValue, request: JsValue, context: &mut Context| {
            let name = name.to_property_key(context)?;
            List::of(&agent, js_string!("requests"), &name, context)?.remove(&request, context)
        })
        .raw_with_length("onAgentFree", 2, |this, args, context| {
            let (socket, options) = (args.get_or_undefined(0).to_object(context)?, args.get_or_undefined(1));
            take_back(&this.to_object(context)?, &socket, options, context).map(JsValue::from)
        })
        .raw("onSocketFree", |this, _, context| {
            let pool = this.to_object(context)?.required(js_string!("_pool"), context)?;
            let args = [this.clone(), pool.read(js_string!("options"), context)?];
            events::emit(&pool.required(js_string!("agent"), context)?, js_string!("free"), &args, context)?;
            Ok(JsValue::undefined())
        });
}

fn define(prototype: JsObject, handlers: JsObject, context: &mut Context) -> JsResult<()> {
    let on_idle_error = handlers.required(js_string!("onIdleError"), context)?;
    hand_over(Library { handlers, on_idle_error, assign: raw_function("assign", 3, assign_arguments, context) });
    Exports::on(&prototype, context)
        .function("getName", name_of)
        .raw_with_length("addRequest", 4, add_request)
        .method("removeSocket", 2, remove_socket)
        .method("keepSocketAlive", 1, keep_socket_alive)
        .method("reuseSocket", 2, reuse_socket);
    Ok(())
}

/// The key under which sockets that can serve `options` are pooled.
fn name_of(options: JsValue, context: &mut Context) -> JsResult<JsString> {
    let options = if options.is_undefined() { new_object(context) } else { options.to_object(context)? };
    let mut part = |name, default: JsString| options.read_or(name, default, context)?.to_string(context);
    let host = part(js_string!("host"), js_string!("localhost"))?;
    let port = part(js_string!("port"), js_string!())?;
    let local_address = part(js_string!("localAddress"), js_string!())?;
    let path = part(js_string!("socketPath"), js_string!())?;
    let family = match options.read(js_string!("family"), context)?.as_number() {
        Some(4.0) => js_string!(":4"),
        Some(6.0) => js_string!(":6"),
        _ => js_string!(),
    };
    let colon = js_string!(":");
    let before_path = if path.is_empty() { js_string!() } else { colon.clone() };
    Ok(intern(js_string!(&host, &colon, &port, &colon, &local_address, &family, &before_path, &path).as_str()))
}

/// The options that `names` lists, joined by colons. `spell` is given each that is there, and its name.
fn join_options(options: JsObject, names: JsObject, spell: JsObject, context: &mut Context) -> JsResult<JsString> {
    let mut parts = Vec::new();
    for index in 0..lists::length(&names, context)? {
        if index > 0 {
            parts.push(js_string!(":"));
        }
        let name = names.element(index as u32, context)?;
        let value = options.read(name.to_string(context)?, context)?;
        if !value.is_undefined() {
            parts.push(spell.run(&JsValue::undefined(), &[value, name], context)?.to_string(context)?);
        }
    }
    Ok(JsString::concat_array(&parts.iter().map(JsString::as_str).collect::<Vec<_>>()))
}

/// The name of the origin that a socket was made for with `options`.
fn pooled_name(agent: &JsObject, options: &JsValue, context: &mut Context) -> JsResult<PropertyKey> {
    let mut name = options.to_object(context)?.read(js_string!("_agentKey"), context)?;
    if name.is_null_or_undefined() {
        name = invoke(agent, js_string!("getName"), std::slice::from_ref(options), context)?;
    }
    name.to_property_key(context)
}

/// The options that a socket for `request` is made with. The agent's own win.
fn socket_options(
    agent: &JsObject,
    request: &JsObject,
    requested: &JsValue,
    context: &mut Context,
) -> JsResult<JsObject> {
    let options = new_object(context);
    options.spread(requested, context)?;
    options.spread(&agent.read(js_string!("options"), context)?, context)?;
    let path = options.read(js_string!("socketPath"), context)?;
    if path.to_boolean() {
        options.assign(js_string!("path"), path, context)?;
    }
    let name = options.read(js_string!("servername"), context)?;
    if !name.to_boolean() && !name.is_string() {
        let host = options.read(js_string!("host"), context)?;
        options.assign(js_string!("servername"), server_name(request, host, context)?, context)?;
    }
    Ok(options)
}

/// The name that TLS should ask for: that of the Host header, unless it is an address.
fn server_name(request: &JsObject, host: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let header = invoke(request, js_string!("getHeader"), &[js_string!("host").into()], context)?;
    let name = if header.to_boolean() {
        without_port(&validate::string(&header, "options.headers.host", context)?).into()
    } else {
        host
    };
    let is_address = name.as_string().is_some_and(|name| parse_ip(&lossy_ref(&name)).is_ok());
    Ok(if is_address { js_string!().into() } else { name })
}

fn without_port(header: &JsString) -> JsString {
    let find = |wanted: u8| header.iter().position(|unit| unit == u16::from(wanted));
    match (find(b'['), find(b']')) {
        (Some(0), Some(end)) => substring(header, 1..end),
        _ => substring(header, 0..find(b':').unwrap_or(header.len())),
    }
}

/// `addRequest(request, options)`. The old form has a host, a port and a local address in place of options.
fn add_request(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (agent, request) = (this.to_object(context)?, args.get_or_undefined(0).to_object(context)?);
    let mut requested = args.get_or_undefined(1).clone();
    if requested.is_string() {
        let target = new_object(context);
        for (index, name) in (1..).zip([js_string!("host"), js_string!("port"), js_string!("localAddress")]) {
            target.define(name, args.get_or_undefined(index).clone(), context)?;
        }
        requested = target.into();
    }
    let options = JsValue::from(socket_options(&agent, &request, &requested, context)?);
    let name = invoke(&agent, js_string!("getName"), std::slice::from_ref(&options), context)?;
    let key = name.to_property_key(context)?;
    let busy = List::of(&agent, js_string!("sockets"), &key, context)?.open(context)?;
    if let Some(socket) = take_free_socket(&agent, &key, context)? {
        agent.tell(js_string!("reuseSocket"), &[socket.clone().into(), request.clone().into()], context)?;
        assign(&agent, &request, &socket.clone().into(), context)?;
        return lists::push(&busy, socket.into(), context).map(JsValue::from);
    }
    let has_room = (lists::length(&busy, context)? as f64) < agent.number(js_string!("maxSockets"), context)?
        && agent.number(js_string!("totalSocketCount"), context)?
            < agent.number(js_string!("maxTotalSockets"), context)?;
    let handler = if has_room { js_string!("connect") } else { js_string!("enqueue") };
    let args = [agent.into(), request.into(), options, name];
    handed::<Library>()?.handlers.tell(handler, &args, context).map(JsValue::from)
}

fn take_free_socket(agent: &JsObject, name: &PropertyKey, context: &mut Context) -> JsResult<Option<JsObject>> {
    let free = List::of(agent, js_string!("freeSockets"), name, context)?;
    let takes_oldest = agent.read(js_string!("scheduling"), context)? == js_string!("fifo").into();
    while let Some(socket) = free.take(takes_oldest, context)? {
        let Some(socket) = socket.into_object() else { continue };
        if socket.is_set(js_string!("destroyed"), context)? {
            continue;
        }
        if ask_handle(&socket, js_string!("hasUnreadInput"), &[], context)?.to_boolean() {
            socket.tell(js_string!("destroy"), &[], context)?;
            continue;
        }
        ask_handle(&socket, js_string!("expectSilence"), &[false.into()], context)?;
        return Ok(Some(socket));
    }
    Ok(None)
}

/// `socket._handle?.[method]?.(...args)`.
fn ask_handle(socket: &JsObject, method: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let handle = socket.child(js_string!("_handle"), context)?;
    handle.map_or(Ok(JsValue::undefined()), |handle| handle.ask(method, args, context))
}

fn reuse_socket(socket: JsObject, request: JsObject, context: &mut Context) -> JsResult<()> {
    let library = handed::<Library>()?;
    library.handlers.ask(js_string!("logReuse"), &[request.clone().into()], context)?;
    socket.unlisten(js_string!("error"), &library.on_idle_error, context)?;
    socket.ask(js_string!("ref"), &[], context)?;
    request.assign(js_string!("reusedSocket"), true, context)
}

/// `agent.options.timeout || 0`.
fn usual_timeout(agent: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    agent.required(js_string!("options"), context)?.read_or(js_string!("timeout"), 0, context)
}

fn assign(agent: &JsObject, request: &JsObject, socket: &JsValue, context: &mut Context) -> JsResult<()> {
    request.tell(js_string!("onSocket"), std::slice::from_ref(socket), context)?;
    let timeout = request.read(js_string!("timeout"), context)?;
    if timeout.is_undefined() || timeout.strict_equals(&usual_timeout(agent, context)?) {
        return Ok(());
    }
    socket.to_object(context)?.tell(js_string!("setTimeout"), &[timeout], context)
}

fn assign_arguments(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (agent, request) = (args.get_or_undefined(0).to_object(context)?, args.get_or_undefined(1).to_object(context)?);
    assign(&agent, &request, args.get_or_undefined(2), context).map(JsValue::from)
}

/// Gives a socket that has finished a request to the next in line, keeps it for later, or closes it.
fn take_back(agent: &JsObject, socket: &JsObject, options: &JsValue, context: &mut Context) -> JsResult<()> {
    let library = handed::<Library>()?;
    let (name, value) = (pooled_name(agent, options, context)?, JsValue::from(socket.clone()));
    // Bytes beyond the response would be taken for the next one.
    let is_usable =
        socket.is_set(js_string!("writable"), context)? && !socket.is_set(js_string!("readableLength"), context)?;
    let queue = List::of(agent, js_string!("requests"), &name, context)?;
    if is_usable && let Some(next) = queue.first(context)? {
        queue.remove(&next.clone().into(), context)?;
        let Some(waiting) = next.child(js_string!("_waiting"), context)? else {
            return assign(agent, &next, &value, context);
        };
        let args = [library.assign.clone().into(), JsValue::undefined(), agent.clone().into(), next.into(), value];
        return waiting.required(js_string!("resource"), context)?.tell(js_string!("runInAsyncScope"), &args, context);
    }
    let is_kept = is_usable
        && has_room_to_keep(agent, &name, socket, context)?
        && invoke(agent, js_string!("keepSocketAlive"), std::slice::from_ref(&value), context)?.to_boolean();
    if !is_kept {
        return socket.tell(js_string!("destroy"), &[], context);
    }
    socket.assign(js_string!("_httpMessage"), JsValue::null(), context)?;
    agent.tell(js_string!("removeSocket"), &[value.clone(), options.clone()], context)?;
    socket.listen(js_string!("error"), &library.on_idle_error, context)?;
    ask_handle(socket, js_string!("expectSilence"), &[true.into()], context)?;
    lists::push(&List::of(agent, js_string!("freeSockets"), &name, context)?.open(context)?, value, context)
}

fn has_room_to_keep(agent: &JsObject, name: &PropertyKey, socket: &JsObject, context: &mut Context) -> JsResult<bool> {
    let Some(request) = socket.child(js_string!("_httpMessage"), context)? else { return Ok(false) };
    if !agent.is_set(js_string!("keepAlive"), context)? || !request.is_set(js_string!("shouldKeepAlive"), context)? {
        return Ok(false);
    }
    let free = List::of(agent, js_string!("freeSockets"), name, context)?.len(context)? as f64;
    let busy = List::of(agent, js_string!("sockets"), name, context)?.len(context)? as f64;
    let mut setting = |name| agent.number(name, context);
    Ok(free < setting(js_string!("maxFreeSockets"))?
        && free + busy <= setting(js_string!("maxSockets"))?
        && setting(js_string!("totalSocketCount"))? <= setting(js_string!("maxTotalSockets"))?)
}

fn remove_socket(
    This(agent): This<JsObject>,
    socket: JsObject,
    options: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    let (name, value) = (pooled_name(&agent, &options, context)?, JsValue::from(socket.clone()));
    List::of(&agent, js_string!("sockets"), &name, context)?.remove(&value, context)?;
    if !socket.is_set(js_string!("writable"), context)? {
        List::of(&agent, js_string!("freeSockets"), &name, context)?.remove(&value, context)?;
    }
    if Listing::of(&agent.required(js_string!("requests"), context)?, context)?.fields().is_empty() {
        return Ok(());
    }
    handed::<Library>()?.handlers.tell(js_string!("fillVacancy"), &[agent.into(), name.into(), options], context)
}

/// Prepares a socket for waiting in the pool, and tells whether it is worth keeping.
fn keep_socket_alive(This(agent): This<JsObject>, socket: JsObject, context: &mut Context) -> JsResult<bool> {
    let delay = agent.read(js_string!("keepAliveMsecs"), context)?;
    socket.ask(js_string!("setKeepAlive"), &[true.into(), delay], context)?;
    socket.ask(js_string!("unref"), &[], context)?;
    let mut timeout = usual_timeout(&agent, context)?;
    if let Some(seconds) = announced_seconds(&socket, context)? {
        // Giving up before the server does avoids sending a request into a connection that it is closing.
        let safe_for = seconds * 1000.0 - agent.number(js_string!("agentKeepAliveTimeoutBuffer"), context)?;
        if safe_for <= 0.0 {
            return Ok(false);
        }
        timeout = timeout.to_number(context)?.min(safe_for).into();
    }
    if !socket.read(js_string!("timeout"), context)?.strict_equals(&timeout) {
        socket.ask(js_string!("setTimeout"), &[timeout], context)?;
    }
    Ok(true)
}

/// How long the last response on `socket` said that its server keeps an idle connection.
fn announced_seconds(socket: &JsObject, context: &mut Context) -> JsResult<Option<f64>> {
    let Some(request) = socket.child(js_string!("_httpMessage"), context)? else { return Ok(None) };
    let Some(response) = Incoming::find(&request.read(js_string!("res"), context)?, context)? else { return Ok(None) };
    let Some(hint) = response.header(js_string!("keep-alive"), context)?.as_string() else { return Ok(None) };
    let hint = lossy_ref(&hint);
    Ok(hint.strip_prefix("timeout=").and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()))
}
