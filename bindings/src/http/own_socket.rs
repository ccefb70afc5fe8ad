//! The native parts of one of our own sockets, which a connection reads from.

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
        // A wrapper that borrows a socket's handle has its own way of reading.
        let Some(stream) = stream.filter(|stream| stream.owner().as_ref() == Some(socket)) else { return Ok(None) };
        Ok(Some(Self { stream, duplex: stream::Stream::of(&socket.clone().into(), context)? }))
    }
}
