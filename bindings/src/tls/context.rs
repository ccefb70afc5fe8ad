//! A secure context: our keys, what we trust, and the algorithms allowed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_host::{Exports, Hidden, HiddenState, errors, new_object};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::CertificateDer;
use rustls::sign::{CertifiedKey, Signer, SigningKey};
use rustls::{SignatureAlgorithm, SignatureScheme};

use super::certificates::{default_authorities, read_all};
use super::errors::{Failure, unreadable_key};
use super::x509::{self, Authorities, Chain, PemError, Trust};
use crate::bytes::Bytes;

/// The options of `createSecureContext`, checked and normalised by the library.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Options {
    keys: Vec<KeyOption>,
    certs: Vec<Bytes>,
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
    allow_weak: bool,
}

impl Options {
    fn schemes(&self) -> Option<Vec<SignatureScheme>> {
        self.schemes.as_ref().map(|numbers| numbers.iter().copied().map(SignatureScheme::from).collect())
    }
}

/// A key that signs only by some of the schemes that it could.
#[derive(Debug)]
struct RestrictedKey(Arc<dyn SigningKey>, Vec<SignatureScheme>);

impl SigningKey for RestrictedKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        self.1.iter().filter(|scheme| offered.contains(scheme)).find_map(|&scheme| self.0.choose_scheme(&[scheme]))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}

#[derive(TryFromJs)]
struct KeyOption {
    pem: Bytes,
    passphrase: Bytes,
}

pub(super) struct Settings {
    /// Our certificate chains with their keys.
    pub(super) identities: Vec<Arc<CertifiedKey>>,
    /// The suites and groups that are allowed. Protocol versions follow from the suites.
    pub(super) provider: Arc<CryptoProvider>,
    /// The `sigalgs` option.
    pub(super) schemes: Option<Vec<SignatureScheme>>,
    pub(super) honors_own_order: bool,
    /// The `ca` option, and certificates added since.
    pub(super) own_authorities: RefCell<Option<Arc<Authorities>>>,
    /// All but the authorities.
    trust: Trust,
}

impl Settings {
    pub(super) fn trust(&self) -> Trust {
        Trust { authorities: self.authorities(), ..self.trust.clone() }
    }

    /// The signature schemes that are allowed, best first.
    pub(super) fn schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone().unwrap_or_else(|| x509::HANDSHAKE_SCHEMES.to_vec())
    }

    fn authorities(&self) -> Arc<Authorities> {
        self.own_authorities.borrow().clone().unwrap_or_else(default_authorities)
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
        found.ok_or_else(|| errors::ERR_TLS_INVALID_CONTEXT.into_js(context))
    }
}

pub(super) fn exports(exports: &mut Exports) {
    let prototype = new_object(exports.context());
    Exports::on(&prototype, exports.context()).raw("addCACert", add_ca_certificates);
    exports
        .value("contextPrototype", prototype)
        .function("createContext", |prototype: JsObject, options: Options, context: &mut Context| {
            let settings = SecureContext(Rc::new(settings(&options, context)?));
            JsResult::Ok(Hidden::private(prototype, settings, context).object.clone())
        })
        .function("isContext", |value: JsValue| Hidden::<SecureContext>::own(&value).is_some());
}

fn add_ca_certificates(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let settings = SecureContext::try_from_js(this, context)?.0.clone();
    let pem = args.first().cloned().unwrap_or_default();
    let pem = match pem.as_string() {
        Some(text) => text.to_std_string_lossy().into_bytes(),
        None => Bytes::try_from_js(&pem, context)?.to_vec(),
    };
    let mut authorities = Authorities::clone(&settings.authorities());
    x509::read_certificates(&pem).map_while(Result::ok).for_each(|der| authorities.add(der));
    settings.own_authorities.replace(Some(Arc::new(authorities)));
    Ok(JsValue::undefined())
}

fn settings(options: &Options, context: &mut Context) -> JsResult<Settings> {
    // Like OpenSSL, this takes what it can read of `ca` and says nothing of the rest.
    let readable = |pem: &Bytes| x509::read_certificates(pem.read(context)).map_while(Result::ok).collect::<Vec<_>>();
    let own_authorities = options.ca.as_ref().map(|ca| Arc::new(ca.iter().flat_map(readable).collect::<Authorities>()));
    let trust = Trust {
        authorities: own_authorities.clone().unwrap_or_default(),
        revocation_lists: revocation_lists(&options.crls, context)?,
        allows_partial_chain: options.allow_partial_trust_chain,
        allows_weak: options.allow_weak,
    };
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with only a C compiler")]
    let mut provider = ring::default_provider();
    let suite =
        |&number: &u16| ring::ALL_CIPHER_SUITES.iter().find(|suite| u16::from(suite.suite()) == number).copied();
    let group = |&number: &u16| ring::ALL_KX_GROUPS.iter().find(|group| u16::from(group.name()) == number).copied();
    provider.cipher_suites = options.suites.iter().filter_map(suite).collect();
    provider.kx_groups = options.groups.iter().filter_map(group).collect();
    Ok(Settings {
        identities: identities(options, &trust, context)?,
        provider: Arc::new(provider),
        schemes: options.schemes(),
        honors_own_order: options.honor_cipher_order,
        own_authorities: RefCell::new(own_authorities),
        trust,
    })
}

fn revocation_lists(pems: &[Bytes], context: &mut Context) -> JsResult<Vec<Vec<u8>>> {
    let lists: Vec<_> = pems.iter().map(|pem| x509::read_revocation_lists(pem.read(context))).collect();
    if lists.iter().any(Vec::is_empty) {
        return Err(errors::ERR_CRYPTO_OPERATION_FAILED.with([&"Failed to parse CRL"]).into_js(context));
    }
    Ok(lists.concat())
}

/// Pairs each key with the chain that certifies it. Either alone is accepted, and is of no use.
fn identities(options: &Options, trust: &Trust, context: &mut Context) -> JsResult<Vec<Arc<CertifiedKey>>> {
    let chains: Result<Vec<_>, Failure> = options.certs.iter().map(|pem| read_chain(pem, trust)).collect();
    let chains = chains.map_err(|failure| failure.into_js(context))?;
    let mut identities = Vec::new();
    for option in &options.keys {
        let key = read_key(option, context)?;
        let certifies_key = |chain: &&Vec<CertificateDer<'static>>| {
            x509::parse(&chain[0]).zip(key.public_key()).is_some_and(|(leaf, public)| *leaf.public_key().raw == *public)
        };
        match chains.iter().find(certifies_key) {
            Some(chain) => {
                let key = options.schemes().map_or(key.clone(), |schemes| Arc::new(RestrictedKey(key, schemes)));
                identities.push(Arc::new(CertifiedKey::new(chain.clone(), key)));
            }
            None if chains.is_empty() => {}
            None => return Err(Failure::key_mismatch().into_js(context)),
        }
    }
    Ok(identities)
}

/// A chain of at least one certificate. A lone one is completed from `ca`, as OpenSSL does.
fn read_chain(pem: &Bytes, trust: &Trust) -> Result<Vec<CertificateDer<'static>>, Failure> {
    let given = read_all(pem).map_err(Failure::of_certificate)?;
    let leaf = given.first().and_then(|der| x509::parse(der)).ok_or(Failure::of_certificate(PemError::Absent))?;
    if x509::is_weak_key(&leaf) && !trust.allows_weak {
        return Err(Failure::ssl(0x18F, "ee key too small"));
    }
    if given.len() > 1 {
        return Ok(given);
    }
    Ok(Chain::build(&given, trust, super::now()).certificates().map(|der| der.to_vec().into()).collect())
}

fn read_key(option: &KeyOption, context: &mut Context) -> JsResult<Arc<dyn SigningKey>> {
    let der = x509::read_private_key(&option.pem.to_vec(), &option.passphrase.to_vec());
    let der = der.map_err(|error| unreadable_key(error, context))?;
    ring::sign::any_supported_type(&der).map_err(|_| {
        errors::ERR_NOT_IMPLEMENTED
            .with([&"A TLS key other than RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519"])
            .into_js(context)
    })
}
