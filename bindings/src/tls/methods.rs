//! A session as JavaScript sees it.

use std::cell::OnceCell;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_host::{Exports, errors, host, new_object};
use rustls::{Connection, ProtocolVersion};

use super::certificates::buffers;
use super::configs::{ClientOptions, ServerOptions};
use super::engine::Engine;
use super::lower::Lower;
use super::session::Session;
use super::x509::{Chain, Purpose};
use crate::bytes::{Bytes, new_buffer};
use crate::net::Stream;

/// The most keying material that TLS 1.3 can derive with its shortest digest.
const MAX_KEYING_MATERIAL: u32 = 255 * 32;

#[derive(Trace, Finalize, JsData)]
struct Handle(#[unsafe_ignore_trace] Rc<Session>);

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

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
    let prototype = host().state::<Prototype>().0.get_or_init(|| prototype(context)).clone();
    let object = JsObject::new(context.root_shape(), prototype, Handle(session)).upcast();
    let handle = upper.object(context);
    Exports::on(&object, context).value("handle", handle).finish()
}

fn session(this: &JsValue) -> JsResult<Rc<Session>> {
    let found = this.as_object().and_then(|object| object.downcast_ref::<Handle>().map(|handle| handle.0.clone()));
    found.ok_or_else(|| boa_engine::js_error!(TypeError: "Illegal invocation"))
}

fn drive(this: &JsValue, change: impl FnOnce(&mut Engine), context: &mut Context) -> JsResult<JsValue> {
    session(this)?.drive(change, context);
    Ok(JsValue::undefined())
}

/// Something that the handshake has settled, or null.
fn negotiated<T: Into<JsValue>>(this: &JsValue, read: fn(&Connection) -> Option<T>) -> JsResult<JsValue> {
    Ok(session(this)?.engine.borrow().connection().and_then(read).map_or(JsValue::null(), T::into))
}

fn optional_buffer(bytes: Option<impl AsRef<[u8]>>, context: &mut Context) -> JsResult<JsValue> {
    bytes.map_or(Ok(JsValue::undefined()), |bytes| new_buffer(bytes, context))
}

fn prototype(context: &mut Context) -> JsObject {
    let prototype = new_object(context);
    Exports::on(&prototype, context).part(controls).part(queries);
    prototype
}

fn controls(prototype: &mut Exports) {
    prototype
        .raw("receive", |this, args, context| {
            let records =
                Option::<Bytes>::try_from_js(args.get_or_undefined(0), context)?.map(|records| records.to_vec());
            drive(this, |engine| engine.receive(records.as_deref()), context)
        })
        .raw("connect", |this, args, context| {
            let options = ClientOptions::try_from_js(args.get_or_undefined(0), context)?;
            drive(this, |engine| engine.connect(&options), context)
        })
        .raw("accept", |this, args, context| {
            let options = ServerOptions::try_from_js(args.get_or_undefined(0), context)?;
            drive(this, |engine| engine.accept(&options), context)
        })
        .raw("open", |this, _, context| session(this).map(|session| session.open(context)).map(JsValue::from))
        .raw("limitFragments", |this, args, context| {
            let size = args.get_or_undefined(0).to_u32(context)?.max(1) as usize;
            session(this)?.engine.borrow_mut().max_fragment = Some(size);
            Ok(JsValue::undefined())
        });
}

fn queries(prototype: &mut Exports) {
    prototype
        .raw("version", |this, _, _| {
            negotiated(this, |connection| match connection.protocol_version()? {
                ProtocolVersion::TLSv1_2 => Some(js_string!("TLSv1.2")),
                _ => Some(js_string!("TLSv1.3")),
            })
        })
        .raw("suite", |this, _, _| {
            negotiated(this, |connection| Some(u16::from(connection.negotiated_cipher_suite()?.suite())))
        })
        .raw("group", |this, _, _| {
            negotiated(this, |connection| Some(u16::from(connection.negotiated_key_exchange_group()?.name())))
        })
        .raw("protocol", |this, _, _| {
            negotiated(this, |connection| Some(JsString::from(&*String::from_utf8_lossy(connection.alpn_protocol()?))))
        })
        .raw("sharedSchemes", |this, _, context| {
            let schemes = session(this)?.engine.borrow().shared_schemes.clone();
            Ok(JsArray::from_iter(schemes.into_iter().map(|scheme| u16::from(scheme).into()), context).into())
        })
        .raw("isResumed", |this, _, _| Ok(session(this)?.engine.borrow().is_resumed().into()))
        .raw("save", |this, _, context| {
            let saved = session(this)?.engine.borrow().session.clone();
            optional_buffer(saved.map(|saved| saved.publish()), context)
        })
        .raw("ownCertificate", |this, _, context| {
            let identity = session(this)?.engine.borrow().identity.clone();
            optional_buffer(identity.as_ref().and_then(|identity| identity.cert.first()), context)
        })
        .raw("peerCertificates", peer_certificates)
        .raw("verifyError", verify_error)
        .raw("exportKeyingMaterial", export_keying_material);
}

/// What the peer sent or, if the argument is true, the path from its certificate towards one that we trust.
fn peer_certificates(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let session = session(this)?;
    let engine = session.engine.borrow();
    let presented =
        engine.connection().and_then(|connection| connection.peer_certificates()).unwrap_or_default().to_vec();
    let verifier = engine.verifier.clone().filter(|_| args.get_or_undefined(0).to_boolean());
    drop(engine);
    match verifier {
        Some(verifier) => buffers(Chain::build(&presented, &verifier.trust(), super::now()).certificates(), context),
        None => buffers(presented.iter().map(|der| &**der), context),
    }
}

/// Why the peer's chain is not trusted, or null if it is.
fn verify_error(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let session = session(this)?;
    let engine = session.engine.borrow();
    let presented = engine.connection().and_then(|connection| connection.peer_certificates()).unwrap_or_default();
    let purpose =
        if matches!(engine.connection(), Some(Connection::Server(_))) { Purpose::Client } else { Purpose::Server };
    let trust = engine.verifier.as_ref().map(|verifier| verifier.trust()).unwrap_or_default();
    let outcome = Chain::build(presented, &trust, super::now()).verify(purpose);
    drop(engine);
    let Err(fault) = outcome else { return Ok(JsValue::null()) };
    let class = context.intrinsics().constructors().error().constructor();
    let error = minode_engine::new_error(&class, fault.message, context);
    Ok(Exports::on(&error, context).value("code", JsString::from(fault.code)).finish()?.into())
}

fn export_keying_material(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let length = args.get_or_undefined(0).to_u32(context)?;
    let label = args.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
    let salt = Option::<Bytes>::try_from_js(args.get_or_undefined(2), context)?.map(|salt| salt.to_vec());
    let is_possible =
        length <= MAX_KEYING_MATERIAL && label.len() <= 249 && salt.as_ref().is_none_or(|salt| salt.len() <= 0xffff);
    let export = |connection: &Connection| {
        connection.export_keying_material(vec![0; length as usize], label.as_bytes(), salt.as_deref()).ok()
    };
    let material = session(this)?.engine.borrow().connection().filter(|_| is_possible).and_then(export);
    let material = material.ok_or_else(|| {
        errors::ERR_CRYPTO_OPERATION_FAILED.with([&"Failed to export keying material"]).into_js(context)
    })?;
    new_buffer(material, context)
}
