//! Our own certificates and keys.

use std::sync::Arc;

use minode_host::errors::{ERR_NOT_IMPLEMENTED, Outcome};
use rustls::client::ResolvesClientCert;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, Signer, SigningKey};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};

use super::errors;
use super::x509::{self, Chain, Purpose, Trust};
use crate::crypto::{PrivateKey, SignatureMethod};

/// A certificate followed by its issuers. It is never empty.
pub(super) type Certificates = Vec<CertificateDer<'static>>;

/// Our certificates, of which a handshake takes the first that the peer can verify.
#[derive(Debug)]
pub(super) struct Identities(pub(super) Vec<Arc<CertifiedKey>>);

impl Identities {
    /// Pairs each key with the chain that certifies it. Either alone is accepted, and is of no use.
    pub(super) fn pair(keys: Vec<PrivateKey>, chains: &[Certificates], schemes: &[SignatureScheme]) -> Outcome<Self> {
        let mut identities = Vec::new();
        for key in keys {
            let spki = key.spki();
            let leaves = || chains.iter().filter_map(|chain| Some((chain, x509::parse(&chain[0])?)));
            if let Some((chain, _)) = leaves().find(|(_, leaf)| leaf.public_key().raw == spki) {
                identities
                    .push(Arc::new(CertifiedKey::new(chain.clone(), Arc::new(Key::new(key, &chain[0], schemes)?))));
            } else if leaves().any(|(_, leaf)| x509::has_key_type_of(&leaf, &spki)) {
                return Err(errors::key_mismatch());
            }
        }
        Ok(Self(identities))
    }

    /// The identity for the best of `schemes` that any which `suits` can sign by.
    pub(super) fn choose(
        &self,
        schemes: &[SignatureScheme],
        suits: impl Fn(SignatureAlgorithm) -> bool,
    ) -> Option<Arc<CertifiedKey>> {
        let suitable = || self.0.iter().filter(|identity| suits(identity.key.algorithm()));
        schemes
            .iter()
            .find_map(|&scheme| suitable().find(|identity| identity.key.choose_scheme(&[scheme]).is_some()))
            .cloned()
    }

    pub(super) fn are(&self, others: &Self) -> bool {
        self.0.iter().map(|identity| &identity.cert).eq(others.0.iter().map(|identity| &identity.cert))
    }
}

impl ResolvesClientCert for Identities {
    fn resolve(&self, _: &[&[u8]], schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.choose(schemes, |_| true)
    }

    fn has_certs(&self) -> bool {
        !self.0.is_empty()
    }
}

/// Checks a chain of ours against the security level. A lone certificate is completed from `ca`, as OpenSSL does.
pub(super) fn complete_chain(given: Certificates, trust: &Trust) -> Outcome<Certificates> {
    for (depth, certificate) in given.iter().filter_map(|der| x509::parse(der)).enumerate() {
        if !trust.level.allows_key(&certificate) {
            return Err(if depth == 0 {
                errors::ssl(0x18F, "ee key too small")
            } else {
                errors::ssl(0x18D, "ca key too small")
            });
        }
    }
    Ok(match given.len() {
        0 => return Err(errors::no_certificate()),
        1 => Chain::build(&given, Purpose::Server, trust, super::now())
            .certificates()
            .map(|der| der.to_vec().into())
            .collect(),
        _ => given,
    })
}

/// A key, and the schemes that it may sign by, best first.
#[derive(Debug)]
struct Key {
    material: Material,
    schemes: Vec<(SignatureScheme, SignatureMethod)>,
}

/// ring signs several times faster than the `crypto` module, but takes only the usual keys.
#[derive(Debug)]
enum Material {
    Ring(Arc<dyn SigningKey>),
    Other(Arc<PrivateKey>),
}

impl Key {
    fn new(key: PrivateKey, certificate: &[u8], allowed: &[SignatureScheme]) -> Outcome<Self> {
        let method = |&scheme: &SignatureScheme| Some((scheme, x509::method_in_handshake(certificate, scheme)?));
        if x509::HANDSHAKE_SCHEMES.iter().find_map(method).is_none() {
            return Err(ERR_NOT_IMPLEMENTED.with([&"A TLS key other than RSA, P-256, P-384, P-521 or Ed25519"]));
        }
        let in_ring = any_supported_type(&PrivateKeyDer::Pkcs8(key.to_pkcs8()?.into()));
        let material = in_ring.map_or_else(|_| Material::Other(Arc::new(key)), Material::Ring);
        Ok(Self { material, schemes: allowed.iter().filter_map(method).collect() })
    }
}

impl SigningKey for Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        let &(scheme, method) = self.schemes.iter().find(|(scheme, _)| offered.contains(scheme))?;
        match &self.material {
            Material::Ring(key) => key.choose_scheme(&[scheme]),
            Material::Other(key) => Some(Box::new(OtherSigner { key: key.clone(), scheme, method })),
        }
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        match (&self.material, self.schemes.first()) {
            (Material::Ring(key), _) => key.algorithm(),
            (_, Some((SignatureScheme::ECDSA_NISTP521_SHA512, _))) => SignatureAlgorithm::ECDSA,
            _ => SignatureAlgorithm::RSA,
        }
    }
}

#[derive(Debug)]
struct OtherSigner {
    key: Arc<PrivateKey>,
    scheme: SignatureScheme,
    method: SignatureMethod,
}

impl Signer for OtherSigner {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.key.sign(self.method, message).map_err(|failure| Error::General(failure.message.into()))
    }

    fn scheme(&self) -> SignatureScheme {
        self.scheme
    }
}
