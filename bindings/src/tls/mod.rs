//! The native half of `tls`: rustls as a state machine between two streams.
//!
//! A [`session`] sits on a socket's stream, or on any Duplex, and is itself a stream that `net.Socket` and `http` use
//! as they use a plain one. The handshake accepts any certificate whose key signed it, since Node lets a program go on
//! with a peer that it does not trust. [`x509`] then judges the chain, and unless the program has waived that verdict
//! the [`engine`] lets none of its data through, in either direction, to a peer that fails.

mod certificates;
mod configs;
mod context;
mod engine;
mod errors;
mod hello;
mod identity;
mod lower;
mod methods;
mod pkcs12;
mod provider;
mod resumption;
mod session;
mod x509;

use boa_engine::Context;
use minode_host::Exports;

pub(crate) fn exports(exports: &mut Exports) {
    exports
        .part(certificates::exports)
        .part(context::exports)
        .part(methods::exports)
        .function("newTicketKeys", resumption::new_ticket_keys)
        .function("sslError", |number: u32, reason: String, context: &mut Context| {
            errors::ssl(number, &reason).to_object(context)
        });
}

/// Seconds since the Unix epoch.
fn now() -> i64 {
    minode_world::calendar::certificate_date().as_secs() as i64
}
