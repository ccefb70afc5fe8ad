//! The native half of `http`: everything that an ordinary request and its response go through.
//!
//! [`framing`] reads and writes the wire format. A [`parser`] drives it for one socket and makes the [`incoming`]
//! messages; on a server it also makes, queues and retires the [`outgoing`] ones. The [`client`] makes requests and
//! finds them sockets.

mod client;
mod field_values;
pub(crate) mod framing;
mod incoming;
mod members;
mod outgoing;
mod own_socket;
mod parser;

use boa_engine::Context;
use minode_host::{Exports, string_array};

pub(crate) fn exports(exports: &mut Exports) {
    exports
        .function("methods", |context: &mut Context| string_array(framing::METHODS, context))
        .function("createReader", parser::standalone::create)
        .part(client::exports)
        .part(field_values::exports)
        .part(incoming::exports)
        .part(outgoing::exports)
        .part(parser::exports);
}
