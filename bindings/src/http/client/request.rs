//! `ClientRequest`: from its options to a head and the search for a socket.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, examination, invoke, lossy_ref, next_tick_native, text_of, validate};

use super::super::field_values::{check_name, own_entries, pairs};
use super::super::members::Members;
use super::super::outgoing::Outgoing;
use super::super::parser;
use super::arguments::Arguments;
use super::{exchange, hand_over, handed};
use crate::events;

/// Requests with these methods are assumed to have no body unless their headers say so.
const BODILESS_METHODS: [&str; 6] = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"];

struct Library {
    /// The `http` module.
    module: JsObject,
    /// The functions for what only some requests need.
    handlers: JsObject,
}

pub(super) fn exports(exports: &mut Exports) {
    exports.function("defineRequest", define).raw("initRequest", |_, args, context| {
        let object = args.get_or_undefined(0).to_object(context)?;
        init(object, Arguments::read(args.get(1..).unwrap_or_default(), context)?, context).map(JsValue::from)
    });
}

fn define(prototype: JsObject, module: JsObject, handlers: JsObject, context: &mut Context) {
    hand_over(Library { module, handlers });
    Exports::on(&prototype, context)
        .accessor(
            "path",
            |this, _, context| this.to_object(context)?.read(js_string!("_path"), context),
            Some(|this, args, context| {
                set_path(&this.to_object(context)?, args.get_or_undefined(0), context).map(JsValue::from)
            }),
        )
        .raw("_implicitHeader", |this, _, context| {
            let request = this.to_object(context)?;
            request.tell(js_string!("_storeHeader"), &[request_line(&request, context)?], context).map(JsValue::from)
        })
        // An agent calls this with the socket that it found, or the reason that it found none.
        .raw_with_length("onSocket", 2, |this, args, context| {
            let args = [this, args.get_or_undefined(0), args.get_or_undefined(1)].map(JsValue::clone);
            next_tick_native(exchange::begin, &args, context);
            Ok(JsValue::undefined())
        });
}

fn set_path(request: &JsObject, path: &JsValue, context: &mut Context) -> JsResult<()> {
    let path = path.as_string().map_or_else(|| text_of(path, context).map(JsString::from), Ok)?;
    if !path.iter().all(|unit| (0x21..=0xff).contains(&unit)) {
        return Err(errors::ERR_UNESCAPED_CHARACTERS.into_js(context));
    }
    request.assign(js_string!("_path"), path, context)
}

fn request_line(request: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let method = request.read(js_string!("method"), context)?.to_string(context)?;
    let path = request.read(js_string!("path"), context)?.to_string(context)?;
    Ok(js_string!(&method, &js_string!(" "), &path, &js_string!(" HTTP/1.1\r\n")).into())
}

fn init(object: JsObject, Arguments { options, callback }: Arguments, context: &mut Context) -> JsResult<()> {
    let library = handed::<Library>()?;
    let signal = options.read(js_string!("signal"), context)?;
    // The signal is the request's. A socket, which may outlive the request, must not get it.
    if signal.to_boolean() {
        options.remove(js_string!("signal"), context)?;
    }
    let message = Outgoing::init(object, &options.clone().into(), context)?;
    let setup = Setup::new(message, options, &library, context)?;
    let default_port = setup.choose_target(context)?;
    setup.choose_manner(&library, context)?;
    setup.set_headers(&default_port, context)?;

    let Setup { message, options, agent, .. } = setup;
    if signal.to_boolean() {
        library.handlers.tell(js_string!("destroyOnAbort"), &[message.value(), signal], context)?;
    }
    if callback.to_boolean() {
        message.object.tell(js_string!("once"), &[js_string!("response").into(), callback], context)?;
    }
    if examination::is_observing() {
        library.handlers.tell(js_string!("examine"), &[message.value()], context)?;
    }
    let pair = [message.value(), options.into()];
    match agent {
        Some(agent) => agent.tell(js_string!("addRequest"), &pair, context)?,
        None => library.handlers.tell(js_string!("connectWithoutAgent"), &pair, context)?,
    }
    if events::diagnostics_active() {
        library.handlers.tell(js_string!("publishProgress"), &[message.value()], context)?;
    }
    Ok(())
}

/// A request that is being constructed.
struct Setup {
    message: Outgoing,
    options: JsObject,
    agent: Option<JsObject>,
    default_agent: JsObject,
}

impl Setup {
    fn new(message: Outgoing, options: JsObject, library: &Library, context: &mut Context) -> JsResult<Self> {
        let default_agent = match options.child(js_string!("_defaultAgent"), context)? {
            Some(agent) => agent,
            None => library.module.required(js_string!("globalAgent"), context)?,
        };
        let agent = choose_agent(&options, &default_agent, context)?;
        message.object.assign(js_string!("agent"), agent.clone().map(JsValue::from).unwrap_or_default(), context)?;
        Ok(Self { message, options, agent, default_agent })
    }

    /// `agent?.[name]`.
    fn of_agent(&self, name: JsString, context: &mut Context) -> JsResult<JsValue> {
        self.agent.as_ref().map_or(Ok(JsValue::undefined()), |agent| agent.read(name, context))
    }

    /// Settles where the request goes, and gives the port that its Host header would leave out.
    fn choose_target(&self, context: &mut Context) -> JsResult<JsValue> {
        let (request, options) = (&self.message.object, &self.options);
        set_path(request, &options.read_or(js_string!("path"), js_string!("/"), context)?, context)?;
        let usual = self.default_agent.read(js_string!("protocol"), context)?;
        let protocol = options.read_or(js_string!("protocol"), usual.clone(), context)?;
        request.assign(js_string!("protocol"), protocol.clone(), context)?;
        let expected =
            Some(self.of_agent(js_string!("protocol"), context)?).filter(JsValue::to_boolean).unwrap_or(usual);
        if !protocol.strict_equals(&expected) {
            let (protocol, expected) = (text_of(&protocol, context)?, text_of(&expected, context)?);
            return Err(errors::ERR_INVALID_PROTOCOL.with([&protocol, &expected]).into_js(context));
        }

        let agents_port = self.of_agent(js_string!("defaultPort"), context)?;
        let default_port = options.read_or(js_string!("defaultPort"), agents_port, context)?;
        if !options.is_set(js_string!("port"), context)? {
            let port = if default_port.to_boolean() { default_port.clone() } else { 80.into() };
            options.assign(js_string!("port"), port, context)?;
        }
        let host = match host_option(options, js_string!("hostname"), context)? {
            Some(hostname) => hostname,
            None => host_option(options, js_string!("host"), context)?.unwrap_or(js_string!("localhost")),
        };
        options.assign(js_string!("host"), host.clone(), context)?;
        request.assign(js_string!("host"), host, context)?;
        request.assign(js_string!("socketPath"), options.read(js_string!("socketPath"), context)?, context)?;
        Ok(default_port)
    }

    /// Settles the timeout, the method, what the parser accepts, and what becomes of the connection.
    fn choose_manner(&self, library: &Library, context: &mut Context) -> JsResult<()> {
        let (request, options) = (&self.message.object, &self.options);
        let timeout = options.read(js_string!("timeout"), context)?;
        if !timeout.is_undefined() {
            let args = [timeout, js_string!("timeout").into()];
            let duration = invoke(&library.handlers, js_string!("timerDuration"), &args, context)?;
            request.assign(js_string!("timeout"), duration, context)?;
        }
        let method = method_option(options, context)?;
        request.assign(js_string!("method"), method.clone(), context)?;
        parser::options::adopt(request, options, context)?;

        // Without keep-alive, a connection is still worth keeping when other requests may be queued for it.
        let keep_alive = self.of_agent(js_string!("keepAlive"), context)?.to_boolean()
            || self.of_agent(js_string!("maxSockets"), context)?.as_number().is_some_and(f64::is_finite);
        let policy = &mut self.message.state().policy;
        policy.may_chunk = !BODILESS_METHODS.iter().any(|bodiless| method == *bodiless);
        policy.keep_alive = keep_alive;
        policy.is_last = !keep_alive;
        policy.pooled = self.agent.is_some();
        Ok(())
    }

    fn set_headers(&self, default_port: &JsValue, context: &mut Context) -> JsResult<()> {
        let (request, options) = (&self.message.object, &self.options);
        let switch = |value: JsValue, default| if value.is_undefined() { default } else { value.to_boolean() };
        let sets_defaults = switch(options.read(js_string!("setDefaultHeaders"), context)?, true);
        let sets_host = switch(options.read(js_string!("setHost"), context)?, sets_defaults);
        if !sets_defaults {
            let policy = &mut self.message.state().policy;
            policy.omit_connection = true;
            policy.omit_content_length = true;
            policy.omit_transfer_encoding = true;
        }
        let given = options.read(js_string!("headers"), context)?;
        let for_proxy = self.readdress(context)?;
        if let Some(list) = given.as_object().filter(JsObject::is_array) {
            let list = for_proxy.map_or(Ok(given), |more| flat_concatenation(&list, &more, context))?;
            return request.tell(js_string!("_storeHeader"), &[request_line(request, context)?, list], context);
        }

        self.set_each(&given, context)?;
        if sets_host && !self.has_header(js_string!("host"), context)? {
            self.set_header(js_string!("Host").into(), self.host_header(default_port, context)?.into(), context)?;
        }
        let auth = options.read(js_string!("auth"), context)?;
        if auth.to_boolean() && !self.has_header(js_string!("authorization"), context)? {
            let value = invoke(&handed::<Library>()?.handlers, js_string!("basicCredentials"), &[auth], context)?;
            self.set_header(js_string!("Authorization").into(), value, context)?;
        }
        if let Some(more) = for_proxy {
            for (name, value) in pairs(&more.into(), context)? {
                self.set_header(name, value, context)?;
            }
        }
        if self.has_header(js_string!("expect"), context)? {
            request.tell(js_string!("_implicitHeader"), &[], context)?;
        }
        Ok(())
    }

    /// Addresses the request to the agent's proxy if that is to have it, and gives the headers for the proxy.
    fn readdress(&self, context: &mut Context) -> JsResult<Option<JsObject>> {
        let Some(proxy) = self.of_agent(js_string!("_proxy"), context)?.into_object() else { return Ok(None) };
        let is_plain = self.message.object.read(js_string!("protocol"), context)? == js_string!("http:").into();
        let options = JsValue::from(self.options.clone());
        if !is_plain || !invoke(&proxy, js_string!("serves"), std::slice::from_ref(&options), context)?.to_boolean() {
            return Ok(None);
        }
        Ok(invoke(&proxy, js_string!("readdress"), &[self.message.value(), options], context)?.into_object())
    }

    fn set_each(&self, headers: &JsValue, context: &mut Context) -> JsResult<()> {
        if !headers.to_boolean() {
            return Ok(());
        }
        let entries = own_entries(&headers.to_object(context)?, context)?;
        entries.into_iter().try_for_each(|(name, value)| self.set_header(name, value, context))
    }

    fn set_header(&self, name: JsValue, value: JsValue, context: &mut Context) -> JsResult<()> {
        self.message.object.tell(js_string!("setHeader"), &[name, value], context)
    }

    fn has_header(&self, name: JsString, context: &mut Context) -> JsResult<bool> {
        Ok(invoke(&self.message.object, js_string!("getHeader"), &[name.into()], context)?.to_boolean())
    }

    fn host_header(&self, default_port: &JsValue, context: &mut Context) -> JsResult<JsString> {
        let mut host = self.message.object.read(js_string!("host"), context)?.to_string(context)?;
        let colons = host.iter().filter(|&unit| unit == u16::from(b':')).count();
        if colons > 1 && host.code_unit_at(0) != Some(b'['.into()) {
            host = js_string!(&js_string!("["), &host, &js_string!("]"));
        }
        let port = self.options.read(js_string!("port"), context)?;
        if Some(port.to_number(context)?) == default_port.as_number() {
            return Ok(host);
        }
        Ok(js_string!(&host, &js_string!(":"), &port.to_string(context)?))
    }
}

fn choose_agent(options: &JsObject, default: &JsObject, context: &mut Context) -> JsResult<Option<JsObject>> {
    let agent = options.read(js_string!("agent"), context)?;
    if agent.as_boolean() == Some(false) {
        return default.required(js_string!("constructor"), context)?.construct(&[], None, context).map(Some);
    }
    if agent.is_null_or_undefined() {
        let connects_itself = options.read(js_string!("createConnection"), context)?.is_callable();
        return Ok((!connects_itself).then(|| default.clone()));
    }
    if let Some(agent) = agent.as_object()
        && agent.read(js_string!("addRequest"), context)?.is_callable()
    {
        return Ok(Some(agent));
    }
    Err(errors::invalid_arg_type("options.agent", &["Agent-like Object", "undefined", "false"], &agent, context))
}

/// `host` or `hostname`, unless it is missing or empty.
fn host_option(options: &JsObject, name: JsString, context: &mut Context) -> JsResult<Option<JsString>> {
    let value = options.read(&name, context)?;
    if value.is_string() || value.is_null_or_undefined() {
        return Ok(value.as_string().filter(|host| !host.is_empty()));
    }
    let name = format!("options.{}", name.display_lossy());
    Err(errors::invalid_arg_type(&name, &["string", "undefined", "null"], &value, context))
}

fn method_option(options: &JsObject, context: &mut Context) -> JsResult<JsString> {
    let method = options.read(js_string!("method"), context)?;
    if method.is_null_or_undefined() || validate::string(&method, "options.method", context)?.is_empty() {
        return Ok(js_string!("GET"));
    }
    let name = lossy_ref(&check_name(&method, "Method", context)?).to_ascii_uppercase();
    Ok(name.into())
}

/// `[...first.flat(), ...second.flat()]`.
fn flat_concatenation(first: &JsObject, second: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let first = invoke(first, js_string!("flat"), &[], context)?.to_object(context)?;
    invoke(&first, js_string!("concat"), &[invoke(second, js_string!("flat"), &[], context)?], context)
}
