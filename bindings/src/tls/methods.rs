//! A session as JavaScript sees it.

use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::errors::{ERR_CRYPTO_OPERATION_FAILED, Failure};
use minode_host::{Exports, Handle, Text, This};
use rustls::{Connection, ProtocolVersion};

use super::certificates::buffers;
use super::configs::{ClientOptions, ServerOptions};
use super::engine::Engine;
use super::lower::Lower;
use super::session::Session;
use crate::bytes::{Bytes, new_buffer};
use crate::net::Stream;

/// The most keying material that TLS 1.3 can derive with its shortest digest.
const MAX_KEYING_MATERIAL: usize = 255 * 32;

#[derive(Clone)]
struct Ssl(Rc<Session>);

pub(super) fn exports(exports: &mut Exports) {
    exports.function("createSession", create);
}

/// `lower` is a stream's handle, or an adapter for some other Duplex.
fn create(
    socket: JsObject,
    is_server: bool,
    lower: JsObject,
    owns_lower: bool,
    context: &mut Context,
) -> JsResult<JsObject> {
    let lower = Stream::try_from_js(&lower.clone().into(), context).map_or(Lower::Script(lower), Lower::Stream);
    let engine = if is_server { Engine::server() } else { Engine::default() };
    let (session, upper) = Session::new(engine, lower, owns_lower, socket, context);
    let (object, handle) = (Ssl(session).into_object(context), upper.into_object(context));
    Exports::on(&object, context).value("handle", handle).finish()
}

impl Ssl {
    /// Something that the handshake has settled.
    fn negotiated<T>(&self, read: impl FnOnce(&Connection) -> Option<T>) -> Option<T> {
        self.0.engine.borrow().connection().and_then(read)
    }

    /// Some of the engine's bytes as a Buffer, or undefined.
    fn buffer(&self, read: impl FnOnce(&Engine) -> Option<Vec<u8>>, context: &mut Context) -> JsResult<JsValue> {
        let bytes = read(&self.0.engine.borrow());
        bytes.map_or(Ok(JsValue::undefined()), |bytes| new_buffer(bytes, context))
    }
}

impl Handle for Ssl {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.part(controls).part(queries);
    }
}

fn controls(prototype: &mut Exports) {
    prototype
        .function("receive", |This(Ssl(session)): This<Ssl>, records: Option<Bytes>, context: &mut Context| {
            session.drive(|engine| engine.receive(records.map(|records| records.to_vec()).as_deref()), context);
        })
        .function("connect", |This(Ssl(session)): This<Ssl>, options: ClientOptions, context: &mut Context| {
            session.drive(|engine| engine.connect(&options), context);
        })
        .function("accept", |This(Ssl(session)): This<Ssl>, options: ServerOptions, context: &mut Context| {
            session.drive(|engine| engine.accept(&options), context);
        })
        .function("open", |This(Ssl(session)): This<Ssl>, context: &mut Context| session.open(context))
        .function("limitFragments", |This(Ssl(session)): This<Ssl>, size: usize| {
            session.engine.borrow_mut().max_fragment = Some(size.max(1));
        });
}

fn queries(prototype: &mut Exports) {
    prototype
        .function("isTls12", |this: This<Ssl>| {
            this.0.negotiated(|tls| tls.protocol_version()) == Some(ProtocolVersion::TLSv1_2)
        })
        .function("suite", |this: This<Ssl>| {
            this.0.negotiated(|tls| Some(u16::from(tls.negotiated_cipher_suite()?.suite())))
        })
        .function("group", |this: This<Ssl>| {
            this.0.negotiated(|tls| Some(u16::from(tls.negotiated_key_exchange_group()?.name())))
        })
        .function("protocol", |this: This<Ssl>| {
            this.0.negotiated(|tls| Some(String::from_utf8_lossy(tls.alpn_protocol()?).into_owned()))
        })
        .function("sharedSchemes", |This(Ssl(session)): This<Ssl>, context: &mut Context| {
            let schemes = session.engine.borrow().shared_schemes.clone();
            JsValue::from(JsArray::from_iter(schemes.into_iter().map(|scheme| u16::from(scheme).into()), context))
        })
        .function("isResumed", |This(Ssl(session)): This<Ssl>| session.engine.borrow().is_resumed())
        .function("save", |this: This<Ssl>, context: &mut Context| {
            this.0.buffer(|engine| Some(engine.session.as_ref()?.publish().to_vec()), context)
        })
        .function("ownCertificate", |this: This<Ssl>, context: &mut Context| {
            this.0.buffer(|engine| Some(engine.identity.as_ref()?.cert.first()?.to_vec()), context)
        })
        .function("finished", |this: This<Ssl>, of_server: bool, context: &mut Context| {
            this.0.buffer(|engine| engine.finished_message(of_server), context)
        })
        .function("ocspResponse", |this: This<Ssl>, context: &mut Context| {
            this.0.buffer(|engine| engine.sightings.ocsp_response.clone(), context)
        })
        .function("peerCertificates", |This(Ssl(session)): This<Ssl>, as_path: bool, context: &mut Context| {
            let certificates = session.engine.borrow().peer_certificates(as_path);
            buffers(certificates.iter().map(Vec::as_slice), context)
        })
        .function("verifyError", verify_error)
        .function("exportKeyingMaterial", export_keying_material);
}

/// Why the peer's chain is not trusted, or null if it is.
fn verify_error(This(Ssl(session)): This<Ssl>, context: &mut Context) -> JsValue {
    let verdict = session.engine.borrow().verdict();
    verdict.err().map_or(JsValue::null(), |fault| Failure::from(fault).to_value(context))
}

fn export_keying_material(
    This(ssl): This<Ssl>,
    length: usize,
    Text(label): Text,
    salt: Option<Bytes>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let salt = salt.map(|salt| salt.to_vec());
    let is_possible =
        length <= MAX_KEYING_MATERIAL && label.len() <= 249 && salt.as_ref().is_none_or(|salt| salt.len() <= 0xffff);
    let export = |tls: &Connection| tls.export_keying_material(vec![0; length], label.as_bytes(), salt.as_deref()).ok();
    match is_possible.then(|| ssl.negotiated(export)).flatten() {
        Some(material) => new_buffer(material, context),
        None => Err(ERR_CRYPTO_OPERATION_FAILED.with([&"Failed to export keying material"]).into_js(context)),
    }
}
