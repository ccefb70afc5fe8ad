//! The native half of `tls`: rustls as a state machine between two streams.
//!
//! A [`session`] sits on a socket's stream, or on any Duplex, and is itself a stream that `net.Socket` and `http` use
//! as they use a plain one. The handshake accepts any certificate whose key signed it. Whether the chain is trusted is
//! then decided by [`x509`], and acted on by the library, before any of the program's data is sent or delivered.

mod certificates;
mod configs;
mod context;
mod engine;
mod errors;
mod lower;
mod methods;
mod resumption;
mod session;
mod x509;

use std::time::{SystemTime, UNIX_EPOCH};

use boa_engine::Context;
use minode_host::Exports;

pub(crate) fn exports(exports: &mut Exports) {
    exports
        .part(certificates::exports)
        .part(context::exports)
        .part(methods::exports)
        .function("newTicketKeys", resumption::new_ticket_keys)
        .function("sslError", |number: u32, reason: String, context: &mut Context| {
            errors::Failure::ssl(number, &reason).to_object(context)
        });
}

/// Seconds since the Unix epoch. Certificates expire by the real clock, even when the loop's is virtual.
fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs() as i64)
}
