//! The native parts of one of our own sockets, which a connection looks up once and then uses for every message.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;

use crate::{net, stream};

/// A `net.Socket` or a `TLSSocket`, as opposed to some other Duplex.
#[derive(Clone, Trace, Finalize)]
pub(super) struct OwnSocket {
    #[unsafe_ignore_trace]
    pub(super) stream: net::Stream,
    pub(super) duplex: stream::Stream,
}

impl OwnSocket {
    pub(super) fn of(socket: &JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        let handle = socket.read(js_string!("_handle"), context)?;
        let stream = handle.is_object().then(|| net::Stream::try_from_js(&handle, context).ok()).flatten();
        // A wrapper that borrows a socket's handle has its own way of writing.
        let Some(stream) = stream.filter(|stream| stream.owner().as_ref() == Some(socket)) else { return Ok(None) };
        Ok(Some(Self { stream, duplex: stream::Stream::of(&socket.clone().into(), context)? }))
    }

    /// Whether the socket's `write` would pass a chunk straight to the stream, and the stream to the kernel.
    pub(super) fn is_idle(&self) -> bool {
        let writer = &self.duplex.writer;
        let is_busy = !writer.gauge.is_empty() || writer.writing.get() || self.stream.queued_bytes() > 0;
        let is_open = self.stream.is_writable() && self.duplex.life.is_sound() && !writer.ending.get();
        is_open && !is_busy && writer.corked.get() == 0
    }

    pub(super) fn high_water_mark(&self) -> usize {
        self.duplex.writer.gauge.high_water_mark.get()
    }
}
