//! A parser's part on a server: a response for each request, sent in the order of the requests.

use std::collections::VecDeque;

use boa_engine::object::RefMut;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{native_function, next_tick_native};

use super::super::framing::Head;
use super::super::incoming::Incoming;
use super::super::outgoing::{self, Asker, Outgoing};
use super::{Next, Parser, Role};
use crate::events;

/// A request whose response has not finished.
#[derive(Clone, Trace, Finalize)]
pub(super) struct Exchange {
    pub(super) request: Incoming,
    pub(super) response: Outgoing,
}

/// The server's options that are fixed when it is made.
#[derive(Clone, Trace, Finalize)]
struct Settings {
    server: JsObject,
    /// What a custom response class is given as its options.
    given: JsObject,
    request_class: Option<JsObject>,
    response_class: Option<JsObject>,
    response_options: outgoing::Options,
    discards_empty_requests: bool,
}

/// One connection to a server.
#[derive(Trace, Finalize)]
pub(super) struct Connection {
    settings: Settings,
    /// Oldest first. The first response has the socket.
    exchanges: VecDeque<Exchange>,
    /// What the responses that wait for their turn have written.
    backlog_bytes: usize,
    /// Concludes the first response.
    finisher: Option<JsObject>,
    request_count: u64,
    /// The socket's timeout is the keep-alive one, and not the server's.
    is_idling: bool,
}

impl Connection {
    pub(super) fn new(server: JsObject, given: JsObject, context: &mut Context) -> JsResult<Self> {
        let settings = Settings {
            server,
            request_class: given.read(js_string!("IncomingMessage"), context)?.as_constructor(),
            response_class: given.read(js_string!("ServerResponse"), context)?.as_constructor(),
            response_options: outgoing::Options::read(&given.clone().into(), context)?,
            discards_empty_requests: given.read(js_string!("optimizeEmptyRequests"), context)?.to_boolean(),
            given,
        };
        Ok(Self {
            settings,
            exchanges: VecDeque::new(),
            backlog_bytes: 0,
            finisher: None,
            request_count: 0,
            is_idling: false,
        })
    }
}

/// What a server needs to know of a head after giving it to the request.
#[derive(Clone, Copy)]
struct Summary {
    asker: Asker,
    is_current_version: bool,
    keep_alive: bool,
    has_host: bool,
    has_expectation: bool,
}

impl Summary {
    fn of(head: &Head) -> Self {
        Self {
            asker: Asker::of_head(head),
            is_current_version: head.version == (1, 1),
            keep_alive: head.keep_alive,
            has_host: head.fields.has("host"),
            has_expectation: head.fields.has("expect"),
        }
    }
}

/// A count or a duration that a program may have set to anything; 0 unless it is a positive number.
fn setting(server: &JsObject, name: JsString, context: &mut Context) -> JsResult<u64> {
    Ok(server.read(name, context)?.as_number().unwrap_or_default() as u64)
}

impl Parser {
    /// Borrows the server's part of the state; a client's parser has none.
    fn connection(&self) -> JsResult<RefMut<'_, Connection>> {
        let connection = RefMut::try_map(self.state(), |state| match &mut state.role {
            Role::Server(connection) => Some(connection),
            Role::Client(_) => None,
        });
        connection.ok_or_else(|| boa_engine::js_error!(TypeError: "The parser does not belong to a server"))
    }

    pub(super) fn exchanges(&self) -> JsResult<Vec<Exchange>> {
        Ok(self.connection()?.exchanges.iter().cloned().collect())
    }

    /// Keeps the total of the responses' backlogs.
    pub(in super::super) fn count_backlog(&self, added: usize, removed: usize) {
        if let Ok(mut connection) = self.connection() {
            connection.backlog_bytes = (connection.backlog_bytes + added).saturating_sub(removed);
        }
    }

    /// The callback for the last write of `response`, if that is the one whose turn it is.
    pub(in super::super) fn finisher_for(&self, response: &Outgoing, context: &Context) -> Option<JsObject> {
        fn finish(_: &JsValue, args: &[JsValue], parser: &Parser, context: &mut Context) -> JsResult<JsValue> {
            let first = parser.connection()?.exchanges.front().map(|first| first.response.clone());
            first.map_or(Ok(()), |first| first.conclude(args.get_or_undefined(0), context)).map(JsValue::from)
        }
        let connection = self.connection().ok()?;
        connection.exchanges.front().filter(|first| first.response.object == response.object)?;
        if let Some(finisher) = &connection.finisher {
            return Some(finisher.clone());
        }
        drop(connection);
        let finisher = native_function(
            "finish",
            0,
            NativeFunction::from_copy_closure_with_captures(finish, self.clone()),
            context,
        );
        Some(self.connection().ok()?.finisher.insert(finisher.into()).clone())
    }

    pub(super) fn begin_request(&self, head: Head, context: &mut Context) -> JsResult<Next> {
        let settings = self.connection()?.settings.clone();
        let summary = Summary::of(&head);
        let asks_upgrade = head.upgrade;
        let is_discarded = settings.discards_empty_requests
            && !head.fields.has("content-length")
            && !head.fields.has("transfer-encoding");
        if std::mem::take(&mut self.connection()?.is_idling) {
            self.set_timeout(setting(&settings.server, js_string!("timeout"), context)?, context)?;
        }
        let request = self.new_incoming(head, settings.request_class.clone(), context)?;
        if asks_upgrade {
            let is_accepted = self.call_handler(js_string!("wantsUpgrade"), &[request.value()], context)?.to_boolean();
            request.state().upgrade = is_accepted;
            if is_accepted {
                return Ok(Next::Upgrade);
            }
            self.state().upgrade_was_declined = true;
        }
        if is_discarded {
            request.discard();
        }
        let response = self.new_response(&request, summary, &settings, context)?;
        let pair = [request.value(), response.value()];
        if events::diagnostics_active() {
            self.call_handler(js_string!("onRequestStart"), &pair, context)?;
        }
        self.enqueue(Exchange { request, response: response.clone() }, context)?;
        match self.special_treatment(&response, summary, &settings.server, context)? {
            Some(handler) => self.call_handler(handler, &pair, context).map(|_| Next::Body),
            None => events::emit(&settings.server, js_string!("request"), &pair, context).map(|_| Next::Body),
        }
    }

    fn new_response(
        &self,
        request: &Incoming,
        summary: Summary,
        settings: &Settings,
        context: &mut Context,
    ) -> JsResult<Outgoing> {
        let response = match &settings.response_class {
            Some(class) => {
                let instance = class.construct(&[request.value(), settings.given.clone().into()], None, context)?;
                Outgoing::of(&instance.into(), context)?
            }
            None => Outgoing::response(request.value(), summary.asker, settings.response_options.clone(), context)?,
        };
        let keep_alive_ms = setting(&settings.server, js_string!("keepAliveTimeout"), context)?;
        let max_requests = setting(&settings.server, js_string!("maxRequestsPerSocket"), context)?;
        let mut state = response.state();
        state.connection = Some(self.clone());
        state.policy.keep_alive = summary.keep_alive;
        state.policy.keep_alive_ms = keep_alive_ms;
        state.policy.max_requests = max_requests;
        drop(state);
        Ok(response)
    }

    fn enqueue(&self, exchange: Exchange, context: &mut Context) -> JsResult<()> {
        let response = exchange.response.clone();
        self.connection()?.exchanges.push_back(exchange);
        if self.connection()?.exchanges.len() == 1 {
            return response.attach_socket(&self.socket(), context);
        }
        // A client that sends requests without taking the responses would otherwise fill our memory.
        self.check_responses(context)
    }

    /// Pauses the socket while responses pile up, and resumes it when they no longer do.
    pub(super) fn check_responses(&self, context: &mut Context) -> JsResult<()> {
        let socket = self.socket();
        let mark = socket.read(js_string!("writableHighWaterMark"), context)?.to_number(context)?;
        let is_socket_full = socket.read(js_string!("writableNeedDrain"), context)?.to_boolean();
        let connection = self.connection()?;
        let is_backlog_full = connection.backlog_bytes > 0 && connection.backlog_bytes as f64 >= mark;
        let waits = connection.exchanges.len() > 1 && (is_socket_full || is_backlog_full);
        drop(connection);
        self.change_flow(|state| state.responses_wait = waits, context)
    }

    /// The handler for a request that does not simply become a 'request' event.
    fn special_treatment(
        &self,
        response: &Outgoing,
        summary: Summary,
        server: &JsObject,
        context: &mut Context,
    ) -> JsResult<Option<JsString>> {
        if !summary.is_current_version {
            return Ok(None);
        }
        if !summary.has_host && server.read(js_string!("requireHostHeader"), context)?.to_boolean() {
            return Ok(Some(js_string!("onMissingHost")));
        }
        let limit = response.state().policy.max_requests;
        if limit > 0 {
            self.connection()?.request_count += 1;
            let count = self.connection()?.request_count;
            response.state().policy.max_requests_reached = count >= limit;
            if count > limit {
                return Ok(Some(js_string!("onExcessRequest")));
            }
        }
        Ok(summary.has_expectation.then_some(js_string!("onExpectation")))
    }

    /// Moves on from the response that has just finished: to the next one, to waiting, or to closing.
    pub(in super::super) fn retire_response(&self, context: &mut Context) -> JsResult<()> {
        let Some(exchange) = self.connection()?.exchanges.pop_front() else { return Ok(()) };
        let pair = [exchange.request.value(), exchange.response.value()];
        if events::diagnostics_active() {
            self.call_handler(js_string!("onResponseFinish"), &pair, context)?;
        }
        let socket = self.socket();
        exchange.request.dump_if_unread(context)?;
        // An idle connection must not keep its last request alive.
        if !self.state().decoder.in_message() {
            self.state().incoming.take_if(|last| last.object == exchange.request.object);
        }
        exchange.response.detach_socket(&socket, context)?;
        next_tick_native(close_exchange, &pair, context);

        if exchange.response.state().policy.is_last {
            return self.call_handler(js_string!("onLastResponse"), &[], context).map(drop);
        }
        let next = self.connection()?.exchanges.front().map(|next| next.response.clone());
        match next {
            Some(next) => next.attach_socket(&socket, context)?,
            None => self.begin_idling(context)?,
        }
        if self.state().responses_wait { self.check_responses(context) } else { Ok(()) }
    }

    fn begin_idling(&self, context: &mut Context) -> JsResult<()> {
        let server = self.connection()?.settings.server.clone();
        let announced_ms = setting(&server, js_string!("keepAliveTimeout"), context)?;
        if announced_ms == 0 || self.state().is_free {
            return Ok(());
        }
        // Waiting longer than announced spares a client that sends at the last moment a reset.
        let margin_ms = setting(&server, js_string!("keepAliveTimeoutBuffer"), context)?;
        self.connection()?.is_idling = true;
        self.set_timeout(announced_ms.saturating_add(margin_ms), context)
    }

    fn set_timeout(&self, ms: u64, context: &mut Context) -> JsResult<()> {
        if let Some(own) = self.own_socket() {
            return own.stream.set_timeout(ms, context);
        }
        let socket = self.socket();
        let method = socket.read(js_string!("setTimeout"), context)?.as_callable();
        method.map_or(Ok(()), |method| method.run(&socket.into(), &[ms.into()], context).map(drop))
    }
}

/// A tick with a request and its finished response.
fn close_exchange(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let [request, response] = args else { return Ok(()) };
    let Some(request) = Incoming::find(request, context)? else { return Ok(()) };
    let was_skipped = request.settle(context)?;
    Outgoing::of(response, context)?.emit_close(context)?;
    // The request's 'close' comes just after the response's, whose listeners may have asked for it.
    if was_skipped && events::has_any_listener(&request.object, context)? {
        events::emit(&request.object, js_string!("close"), &[], context)?;
    }
    Ok(())
}
