//! A secure context: our keys, what we trust, and the algorithms allowed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_host::errors::{ERR_CRYPTO_OPERATION_FAILED, ERR_TLS_INVALID_CONTEXT, OrThrow, Outcome};
use minode_host::{Exports, Hidden, HiddenState, Receiver, Text, This, new_object};
use rustls::SignatureScheme;
use rustls::crypto::CryptoProvider;

use super::certificates::default_authorities;
use super::identity::{Identities, complete_chain};
use super::x509::{self, Authorities, Authority, SecurityLevel, Trust};
use super::{errors, pkcs12, provider};
use crate::bytes::{Bytes, new_buffer};
use crate::crypto::PrivateKey;

/// The options of `createSecureContext`, checked and normalised by the library.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Options {
    keys: Vec<Sealed>,
    certs: Vec<Bytes>,
    bundles: Vec<Sealed>,
    /// Absent for the default roots.
    ca: Option<Vec<Bytes>>,
    crls: Vec<Bytes>,
    /// The IANA numbers of the cipher suites and of the key exchange groups, best first.
    suites: Vec<u16>,
    groups: Vec<u16>,
    /// The numbers of the signature schemes, if not all are allowed.
    schemes: Option<Vec<u16>>,
    honor_cipher_order: bool,
    allow_partial_trust_chain: bool,
    security_level: u8,
}

/// A key as PEM, or a PKCS #12 file.
#[derive(TryFromJs)]
struct Sealed {
    data: Bytes,
    passphrase: Text,
}

pub(super) struct Settings {
    pub(super) identities: Identities,
    /// The suites and groups that are allowed. Protocol versions follow from the suites.
    pub(super) provider: Arc<CryptoProvider>,
    /// The signature schemes that are allowed, best first.
    pub(super) schemes: Vec<SignatureScheme>,
    pub(super) honors_own_order: bool,
    /// The authorities that the program has named, which a server suggests to its clients.
    pub(super) named_authorities: RefCell<Arc<Authorities>>,
    trusts_default_roots: bool,
    /// All but the authorities.
    trust: Trust,
}

impl Settings {
    fn new(options: &Options) -> Outcome<Self> {
        // Like OpenSSL, this takes what it can read of `ca` and says nothing of the rest.
        let readable = |pem: &Bytes| x509::read_authorities(&pem.to_vec()).map_while(|authority| authority);
        let mut named: Arc<Authorities> = Arc::new(options.ca.iter().flatten().flat_map(readable).collect());
        let list = |pem: &Bytes| {
            x509::read_revocation_list(&pem.to_vec())
                .ok_or_else(|| ERR_CRYPTO_OPERATION_FAILED.with([&"Failed to parse CRL"]))
        };
        let trust = Trust {
            authorities: [Arc::default(), named.clone()],
            revocation_lists: options.crls.iter().map(list).collect::<Outcome<_>>()?,
            allows_partial_chain: options.allow_partial_trust_chain,
            level: SecurityLevel(options.security_level),
        };
        let (mut keys, mut chains) = (Vec::new(), Vec::new());
        for pem in &options.certs {
            let given: Option<_> = x509::read_authorities(&pem.to_vec()).map(|found| Some(found?.der)).collect();
            chains.push(complete_chain(given.ok_or_else(errors::malformed_certificate)?, &trust)?);
        }
        for Sealed { data, passphrase } in &options.keys {
            keys.push(PrivateKey::from_pem(&String::from_utf8_lossy(&data.to_vec()), passphrase.0.as_bytes())?);
        }
        for Sealed { data, passphrase } in &options.bundles {
            let (key, certificates) = pkcs12::read(&data.to_vec(), &passphrase.0)?;
            Arc::make_mut(&mut named).extend(certificates[1..].iter().cloned().map(Authority::from));
            keys.push(key);
            chains.push(complete_chain(certificates, &trust)?);
        }
        let listed =
            options.schemes.as_ref().map(|numbers| numbers.iter().copied().map(SignatureScheme::from).collect());
        let schemes: Vec<_> = listed.unwrap_or_else(|| x509::HANDSHAKE_SCHEMES.to_vec());
        Ok(Self {
            identities: Identities::pair(keys, &chains, &schemes)?,
            provider: Arc::new(provider::with(&options.suites, &options.groups)),
            schemes,
            honors_own_order: options.honor_cipher_order,
            named_authorities: RefCell::new(named),
            trusts_default_roots: options.ca.is_none(),
            trust,
        })
    }

    pub(super) fn trust(&self) -> Trust {
        let default_roots = if self.trusts_default_roots { default_authorities() } else { Arc::default() };
        Trust { authorities: [default_roots, self.named_authorities.borrow().clone()], ..self.trust.clone() }
    }
}

/// What `secureContext.context` is.
#[derive(Clone, Trace, Finalize, JsData)]
pub(super) struct SecureContext(#[unsafe_ignore_trace] pub(super) Rc<Settings>);

impl HiddenState for SecureContext {
    const CLASS: &'static str = "SecureContext";
}

impl TryFromJs for SecureContext {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let found = Hidden::<Self>::own(value).map(|found| found.state().clone());
        found.ok_or_else(|| ERR_TLS_INVALID_CONTEXT.into_js(context))
    }
}

impl Receiver for SecureContext {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::try_from_js(this, context)
    }
}

impl SecureContext {
    /// A certificate of our first chain, or null.
    fn own_certificate(&self, depth: usize, context: &mut Context) -> JsResult<JsValue> {
        let certificate = self.0.identities.0.first().and_then(|identity| identity.cert.get(depth));
        certificate.map_or(Ok(JsValue::null()), |der| new_buffer(&**der, context))
    }
}

pub(super) fn exports(exports: &mut Exports) {
    let prototype = new_object(exports.context());
    Exports::on(&prototype, exports.context())
        .function("addCACert", add_ca_certificates)
        .function("getCertificate", |this: This<SecureContext>, context: &mut Context| {
            this.0.own_certificate(0, context)
        })
        .function("getIssuer", |this: This<SecureContext>, context: &mut Context| this.0.own_certificate(1, context));
    exports
        .value("contextPrototype", prototype)
        .function("createContext", |prototype: JsObject, options: Options, context: &mut Context| {
            let settings = SecureContext(Rc::new(Settings::new(&options).or_throw(context)?));
            JsResult::Ok(Hidden::private(prototype, settings, context).object.clone())
        })
        .function("isContext", |value: JsValue| Hidden::<SecureContext>::own(&value).is_some());
}

fn add_ca_certificates(This(own): This<SecureContext>, pem: JsValue, context: &mut Context) -> JsResult<()> {
    let pem = match pem.as_string() {
        Some(text) => text.to_std_string_lossy().into_bytes(),
        None => Bytes::try_from_js(&pem, context)?.to_vec(),
    };
    Arc::make_mut(&mut own.0.named_authorities.borrow_mut())
        .extend(x509::read_authorities(&pem).map_while(|found| found));
    Ok(())
}
