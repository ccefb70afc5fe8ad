//! Certificates for JavaScript: PEM and DER, their contents, and the default roots.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsResult, JsValue};
use minode_host::{Exports, Text, Truthy, host};
use rustls::pki_types::CertificateDer;
use webpki_root_certs::TLS_SERVER_ROOT_CERTS;
use x509_parser::prelude::{FromDer, SubjectPublicKeyInfo, X509Certificate};

use super::errors;
use super::x509::{self, Authorities, Authority};
use crate::bytes::{Bytes, new_buffer};
use crate::pem;

/// What is trusted when no `ca` is given. It is indexed when a chain is first checked against it.
#[derive(Default)]
struct DefaultRoots {
    includes_bundled: bool,
    others: Vec<CertificateDer<'static>>,
    indexed: OnceCell<Arc<Authorities>>,
}

pub(super) fn default_authorities() -> Arc<Authorities> {
    let roots = host().state::<RefCell<DefaultRoots>>();
    let roots = roots.borrow();
    let bundled = if roots.includes_bundled { TLS_SERVER_ROOT_CERTS } else { &[] };
    roots
        .indexed
        .get_or_init(|| Arc::new(bundled.iter().chain(&roots.others).cloned().map(Authority::from).collect()))
        .clone()
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("bundledRoots", |context: &mut Context| {
            buffers(TLS_SERVER_ROOT_CERTS.iter().map(|der| &**der), context)
        })
        .function("setDefaultRoots", |includes_bundled: bool, others: Vec<Bytes>| {
            let others = others.iter().map(|der| der.to_vec().into()).collect();
            host().state::<RefCell<DefaultRoots>>().replace(DefaultRoots {
                includes_bundled,
                others,
                indexed: OnceCell::new(),
            });
        })
        .function("readCertificates", read_certificates)
        .function("launchVariable", |Text(name): Text| launch_variable(&name))
        .function("toPem", |der: Bytes, context: &mut Context| pem::encode("CERTIFICATE", "", der.read(context)))
        .function("describe", |der: Bytes, context: &mut Context| {
            JsValue::from_json(&with_parsed(&der, x509::describe, context)?, context)
        })
        .function("isIssuedBy", |subject: Bytes, issuer: Bytes, context: &mut Context| {
            let issuer = issuer.to_vec();
            let is_issued = |subject: &X509Certificate<'_>| {
                x509::parse(&issuer)
                    .is_some_and(|issuer| x509::is_issued_by(subject, &issuer) && x509::may_sign_certificates(&issuer))
            };
            with_parsed(&subject, is_issued, context)
        })
        .function("isSignedBy", |subject: Bytes, key: Bytes, context: &mut Context| {
            let key = key.to_vec();
            let is_signed = |subject: &X509Certificate<'_>| {
                SubjectPublicKeyInfo::from_der(&key).is_ok_and(|(_, key)| x509::is_signed_by_key(subject, &key))
            };
            with_parsed(&subject, is_signed, context)
        });
}

/// A variable as it was when the process began, so that a program cannot widen its own trust by assigning to it.
fn launch_variable(name: &str) -> Option<String> {
    let environment = std::fs::read("/proc/self/environ").ok()?;
    let mut values = environment
        .split(|&byte| byte == 0)
        .filter_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="));
    values.next().map(|value| String::from_utf8_lossy(value).into_owned())
}

/// Every certificate in some PEM text. One that cannot be read is an error, or if `is_lenient` the end.
fn read_certificates(pem: Bytes, Truthy(is_lenient): Truthy, context: &mut Context) -> JsResult<JsValue> {
    let certificates: Vec<_> = x509::read_certificates(pem.read(context)).collect();
    if !is_lenient && certificates.contains(&None) {
        return Err(errors::malformed_certificate().into_js(context));
    }
    buffers(certificates.iter().map_while(|der| der.as_deref()), context)
}

/// An array of Buffers.
pub(super) fn buffers<'a>(items: impl Iterator<Item = &'a [u8]>, context: &mut Context) -> JsResult<JsValue> {
    let buffers = items.map(|bytes| new_buffer(bytes, context)).collect::<JsResult<Vec<_>>>()?;
    Ok(JsArray::from_iter(buffers, context).into())
}

fn with_parsed<T>(der: &Bytes, read: impl FnOnce(&X509Certificate<'_>) -> T, context: &mut Context) -> JsResult<T> {
    let result = x509::parse(der.read(context)).as_ref().map(read);
    result.ok_or_else(|| errors::no_certificate().into_js(context))
}
