//! A parser's part on a client, where it reads the answer to one request.

use boa_engine::{Context, JsObject, JsResult, JsString, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::invoke;

use super::super::client::exchange::{answer, stop_parsing};
use super::super::framing::Head;
use super::{Next, Parser, Role, object};

/// One request's wait for its response.
#[derive(Clone, Default, Trace, Finalize)]
pub(super) struct Exchange {
    wants_head_only: bool,
    wants_tunnel: bool,
    is_answered: bool,
}

impl Exchange {
    fn new(method: &JsString) -> Self {
        Self { wants_head_only: method == "HEAD", wants_tunnel: method == "CONNECT", is_answered: false }
    }
}

impl Parser {
    /// Makes the parser that reads the response to `request`.
    pub(in super::super) fn for_request(
        request: &JsObject,
        socket: JsObject,
        handlers: JsObject,
        context: &mut Context,
    ) -> JsResult<Self> {
        let exchange = Exchange::new(&request.read(js_string!("method"), context)?.to_string(context)?);
        object::create(socket, handlers, request, Role::Client(exchange), context)
    }

    fn exchange(&self) -> Exchange {
        match &self.state().role {
            Role::Client(exchange) => exchange.clone(),
            Role::Server(_) => Exchange::default(),
        }
    }

    pub(super) fn begin_response(&self, head: Head, context: &mut Context) -> JsResult<Next> {
        let mut exchange = self.exchange();
        if exchange.is_answered {
            // A server that answers twice is out of step, and its next answer could reach the wrong request.
            self.state().incoming = None;
            invoke(&self.socket(), js_string!("destroy"), &[], context)?;
            return Ok(Next::Body);
        }
        let Head { status, keep_alive, .. } = head;
        let leaves_http = head.upgrade || exchange.wants_tunnel;
        let response = self.new_incoming(head, None, context)?;
        if leaves_http {
            response.state().upgrade = true;
            return Ok(Next::Upgrade);
        }
        if matches!(status, 100 | 102..200) {
            self.call_handler(js_string!("onInformation"), &[response.value()], context)?;
            return Ok(Next::Body);
        }
        if exchange.wants_head_only {
            self.state().decoder.skip_body();
        }
        exchange.is_answered = true;
        self.state().role = Role::Client(exchange);
        answer(&self.socket(), &response, keep_alive, context)?;
        Ok(Next::Body)
    }

    /// A client's parser is done once a packet has been used up with the response complete.
    pub(super) fn end_packet(&self, context: &mut Context) -> JsResult<()> {
        let is_done = self.exchange().is_answered && self.state().began_ms.is_none() && !self.state().is_free;
        if is_done {
            stop_parsing(&self.socket(), context)?;
        }
        Ok(())
    }
}
