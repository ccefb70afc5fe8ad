//! Reads one socket's messages and delivers them. This is what `socket.parser` holds.
//!
//! Input comes from the socket's 'data' events or, over one of our own sockets that nothing else is reading, straight
//! from its stream.

mod client;
mod object;
pub(super) mod options;
mod server;
pub(super) mod standalone;

use std::rc::Rc;

use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_host::{Exports, HiddenState, Task, host, invoke};

pub(super) use self::object::exports;
use super::framing::{Decoder, Event, Fault, Fields, Head};
use super::incoming::{Incoming, Merging};
use super::own_socket::OwnSocket;
use crate::bytes::new_buffer;
use crate::{events, net};

minode_host::hidden_instance! {
    /// A parser object.
    pub(super) struct Parser(Reading);
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct Reading {
    socket: JsObject,
    /// Known once the socket is connected, if it is one of ours.
    own_socket: Option<OwnSocket>,
    /// The library's functions for what is not ordinary. Each takes the socket first.
    handlers: JsObject,
    task: Task,
    role: Role,
    /// The message whose head was read last.
    incoming: Option<Incoming>,
    #[unsafe_ignore_trace]
    decoder: Decoder,
    #[unsafe_ignore_trace]
    merging: Merging,
    /// Input that arrived while other input was being parsed.
    #[unsafe_ignore_trace]
    waiting_input: Vec<u8>,
    /// When the message being read began, by the loop's clock.
    began_ms: Option<u64>,
    has_head: bool,
    has_expired: bool,
    is_parsing: bool,
    is_free: bool,
    /// A head had too many fields, so nothing after it can be trusted.
    is_refused: bool,
    /// The request being read has asked for an upgrade in vain.
    upgrade_was_declined: bool,
    reads_stream: bool,
    /// The two reasons to pause the socket: a body that is not being read, and responses that are not being taken.
    body_waits: bool,
    responses_wait: bool,
}

impl HiddenState for Reading {
    const CLASS: &'static str = "HTTPParser";
}

#[derive(Trace, Finalize)]
enum Role {
    Server(server::Connection),
    Client(client::Exchange),
}

/// What is to follow a head.
enum Next {
    Body,
    /// The connection leaves HTTP.
    Upgrade,
}

impl Parser {
    pub(super) fn socket(&self) -> JsObject {
        self.state().socket.clone()
    }

    fn own_socket(&self) -> Option<OwnSocket> {
        self.state().own_socket.clone()
    }

    fn is_server(&self) -> bool {
        matches!(self.state().role, Role::Server(_))
    }

    fn call_handler(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let handlers = self.state().handlers.clone();
        invoke(&handlers, name, &[&[self.socket().into()], args].concat(), context)
    }

    /// Takes reads straight from the socket's stream, unless that would overtake what the socket has already read.
    pub(super) fn consume(&self, context: &mut Context) -> JsResult<()> {
        let Some(own) = OwnSocket::of(&self.socket(), context)? else { return Ok(()) };
        let reader = &own.duplex.reader;
        if reader.gauge.is_empty() && reader.flowing.get() == Some(true) && !self.state().is_free {
            self.state().reads_stream = true;
            own.stream.set_reader(Some(Rc::new(self.clone())));
        }
        self.state().own_socket = Some(own);
        Ok(())
    }

    fn stop_consuming(&self) {
        let own = self.own_socket();
        if let Some(own) = own.filter(|_| std::mem::take(&mut self.state().reads_stream)) {
            own.stream.set_reader(None);
        }
    }

    /// Lets go of the socket, leaving it unpaused.
    fn free(&self, context: &mut Context) -> JsResult<()> {
        let unpause = |state: &mut Reading| {
            state.body_waits = false;
            state.responses_wait = false;
        };
        self.change_flow(unpause, context)?;
        let mut state = self.state();
        state.is_free = true;
        state.incoming = None;
        drop(state);
        self.stop_consuming();
        Ok(())
    }

    pub(super) fn set_body_waiting(&self, waits: bool, context: &mut Context) -> JsResult<()> {
        self.change_flow(|state| state.body_waits = waits, context)
    }

    /// Pauses the socket when `change` gives the first reason to, and resumes it when it removes the last.
    fn change_flow(&self, change: impl FnOnce(&mut Reading), context: &mut Context) -> JsResult<()> {
        let mut state = self.state();
        let was_paused = state.body_waits || state.responses_wait;
        change(&mut state);
        let is_paused = state.body_waits || state.responses_wait;
        if is_paused == was_paused || state.is_free {
            return Ok(());
        }
        drop(state);
        let method = if is_paused { js_string!("pause") } else { js_string!("resume") };
        invoke(&self.socket(), method, &[], context).map(drop)
    }

    /// Parses input that JavaScript hands over. A listener that causes more of it has that parsed afterwards.
    fn execute(&self, packet: Vec<u8>, context: &mut Context) -> JsResult<()> {
        self.state().waiting_input.extend(packet);
        while !self.state().is_parsing {
            let packet = std::mem::take(&mut self.state().waiting_input);
            if packet.is_empty() {
                break;
            }
            let mut cursor = Cursor::new(&packet);
            self.state().is_parsing = true;
            let outcome = self.parse(&mut cursor, false, context);
            let mut state = self.state();
            state.is_parsing = false;
            if outcome.is_err() {
                state.waiting_input.splice(..0, cursor.rest.iter().copied());
                return outcome;
            }
        }
        Ok(())
    }

    /// Parses to the end of the packet or, if asked, only as far as the next piece of a body.
    fn parse(&self, cursor: &mut Cursor<'_>, stops_after_body: bool, context: &mut Context) -> JsResult<()> {
        loop {
            cursor.has_more = false;
            match self.next_event(cursor) {
                Ok(None) => return self.end_packet(context),
                Err(fault) => return self.report(fault, Some(cursor), context),
                Ok(Some(event)) => {
                    cursor.has_more = true;
                    let is_body = matches!(event, Event::Body(_));
                    self.deliver(event, cursor, context)?;
                    if is_body && stops_after_body {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn next_event<'a>(&self, cursor: &mut Cursor<'a>) -> Result<Option<Event<'a>>, Fault> {
        let mut state = self.state();
        if state.is_free {
            return Ok(None);
        }
        if state.is_refused {
            return Err(Fault::HEADER_OVERFLOW);
        }
        let was_in_message = state.decoder.in_message();
        let event = state.decoder.next(&mut cursor.rest)?;
        if !was_in_message && state.decoder.in_message() {
            state.began_ms = Some(host().event_loop().time());
            state.has_head = false;
            state.has_expired = false;
        }
        // Headers that a program is not shown could frame the body otherwise than it thinks.
        if let (Some(Event::Head(head)), Role::Server(_), limit @ 1..) = (&event, &state.role, state.merging.limit)
            && head.fields.iter().nth(limit).is_some()
        {
            state.is_refused = true;
            return Err(Fault::HEADER_OVERFLOW);
        }
        Ok(event)
    }

    fn deliver(&self, event: Event<'_>, cursor: &mut Cursor<'_>, context: &mut Context) -> JsResult<()> {
        match event {
            Event::Head(head) => self.begin_message(head, cursor, context),
            Event::Body(body) => {
                let incoming = self.state().incoming.clone();
                match incoming {
                    Some(incoming) if !incoming.push(body, context)? => self.set_body_waiting(true, context),
                    _ => Ok(()),
                }
            }
            Event::End(trailers) => {
                // What came along with such a request was meant for the other protocol.
                if std::mem::take(&mut self.state().upgrade_was_declined) {
                    cursor.rest = &[];
                }
                self.end_message(trailers, context)
            }
        }
    }

    fn begin_message(&self, head: Head, cursor: &mut Cursor<'_>, context: &mut Context) -> JsResult<()> {
        self.state().has_head = true;
        let next =
            if self.is_server() { self.begin_request(head, context) } else { self.begin_response(head, context) };
        if matches!(next?, Next::Body) {
            return Ok(());
        }
        let message = self.state().incoming.as_ref().map(|incoming| incoming.value()).unwrap_or_default();
        self.end_message(Fields::default(), context)?;
        let first_bytes = new_buffer(std::mem::take(&mut cursor.rest), context)?;
        self.call_handler(js_string!("onUpgrade"), &[message, first_bytes], context).map(drop)
    }

    /// Makes the message for `head`, which then receives the body.
    fn new_incoming(&self, head: Head, class: Option<JsObject>, context: &mut Context) -> JsResult<Incoming> {
        let merging = self.state().merging;
        let incoming = Incoming::from_head(head, self, merging, class, context)?;
        self.state().incoming = Some(incoming.clone());
        Ok(incoming)
    }

    fn end_message(&self, trailers: Fields, context: &mut Context) -> JsResult<()> {
        self.state().began_ms = None;
        let incoming = self.state().incoming.clone();
        incoming.map_or(Ok(()), |incoming| incoming.finish(trailers, context))?;
        self.set_body_waiting(false, context)
    }

    /// Reports the end of the input, and tells whether that was between messages or ended one.
    fn finish(&self, context: &mut Context) -> JsResult<bool> {
        let ending = self.state().decoder.finish();
        let is_clean = ending.is_ok();
        match ending {
            Ok(Some(Event::End(trailers))) => self.end_message(trailers, context)?,
            // A client has its own words for a response that was cut short.
            Err(fault) if self.is_server() => self.report(fault, None, context)?,
            _ => {}
        }
        Ok(is_clean)
    }

    fn report(&self, fault: Fault, cursor: Option<&mut Cursor<'_>>, context: &mut Context) -> JsResult<()> {
        let class = context.intrinsics().constructors().error().constructor();
        let message =
            if cursor.is_some() { format!("Parse Error: {}", fault.reason) } else { "Parse Error".to_owned() };
        let error = minode_engine::new_error(&class, &message, context);
        let mut properties = Exports::on(&error, context);
        let parsed = cursor.as_ref().map_or(0, |cursor| cursor.packet.len() - cursor.rest.len());
        properties.value("bytesParsed", parsed);
        properties.value("code", JsString::from(fault.code)).value("reason", JsString::from(fault.reason));
        if let Some(cursor) = cursor {
            cursor.rest = &[];
            properties.try_value("rawPacket", |context| new_buffer(cursor.packet, context));
        }
        let error = properties.finish()?;
        self.call_handler(js_string!("onError"), &[error.into()], context).map(drop)
    }

    /// Whether the program reads the socket too, in which case the data must go through its events.
    fn has_company(&self, context: &mut Context) -> JsResult<bool> {
        let has_puller = self.own_socket().is_some_and(|own| own.duplex.reader.readable_listening.get());
        Ok(has_puller || events::listener_count(&self.socket(), js_string!("data"), context)? != 1)
    }
}

/// How far one packet has been parsed.
struct Cursor<'a> {
    packet: &'a [u8],
    rest: &'a [u8],
    /// Parsing stopped early, for a drain or because a listener threw.
    has_more: bool,
}

impl<'a> Cursor<'a> {
    fn new(packet: &'a [u8]) -> Self {
        Self { packet, rest: packet, has_more: true }
    }
}

impl net::Reader for Parser {
    fn read(&self, stream: &net::Stream, incoming: net::Incoming<'_>, context: &mut Context) {
        let net::Incoming::Data(packet) = incoming else { return stream.deliver_to_socket(incoming, context) };
        if self.state().is_parsing || self.has_company(context).unwrap_or(true) {
            self.stop_consuming();
            return stream.deliver_to_socket(incoming, context);
        }
        let is_server = self.is_server();
        let task = self.state().task.clone();
        let mut cursor = Cursor::new(packet);
        self.state().is_parsing = true;
        // Node's server drains ticks and microtasks after each piece of a body, and its client only after the packet.
        while std::mem::take(&mut cursor.has_more) {
            task.run(context, |context| self.parse(&mut cursor, is_server, context));
        }
        self.state().is_parsing = false;
        if !self.state().waiting_input.is_empty() {
            task.run(context, |context| self.execute(Vec::new(), context));
        }
    }
}
