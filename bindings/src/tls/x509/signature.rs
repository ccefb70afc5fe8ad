//! Signatures on certificates, on revocation lists and in handshakes.

use ring::signature::{self as ring_algorithms, UnparsedPublicKey, VerificationAlgorithm};
use rustls::SignatureScheme;
use x509_parser::asn1_rs::{BitString, FromDer, Tag};
use x509_parser::prelude::{AlgorithmIdentifier, CertificateRevocationList, SubjectPublicKeyInfo, X509Certificate};
use x509_parser::signature_algorithm::SignatureAlgorithm;

use super::der;
use super::faults::{self, Fault, Verdict, require};
use crate::crypto::{self, SignatureMethod as Method};

/// The signatures that a peer may use in a handshake, best first.
pub(crate) const HANDSHAKE_SCHEMES: [SignatureScheme; 10] = [
    SignatureScheme::ECDSA_NISTP256_SHA256,
    SignatureScheme::ECDSA_NISTP384_SHA384,
    SignatureScheme::ECDSA_NISTP521_SHA512,
    SignatureScheme::ED25519,
    SignatureScheme::RSA_PSS_SHA256,
    SignatureScheme::RSA_PSS_SHA384,
    SignatureScheme::RSA_PSS_SHA512,
    SignatureScheme::RSA_PKCS1_SHA256,
    SignatureScheme::RSA_PKCS1_SHA384,
    SignatureScheme::RSA_PKCS1_SHA512,
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Curve {
    oid: &'static str,
    pub(super) name: &'static str,
    pub(super) nist_name: Option<&'static str>,
    pub(super) bits: u32,
    /// The digest that TLS 1.3 ties to the curve.
    digest: Option<&'static str>,
}

const CURVES: [Curve; 4] = [
    Curve {
        oid: "1.2.840.10045.3.1.7",
        name: "prime256v1",
        nist_name: Some("P-256"),
        bits: 256,
        digest: Some("sha256"),
    },
    Curve { oid: "1.3.132.0.34", name: "secp384r1", nist_name: Some("P-384"), bits: 384, digest: Some("sha384") },
    Curve { oid: "1.3.132.0.35", name: "secp521r1", nist_name: Some("P-521"), bits: 521, digest: Some("sha512") },
    Curve { oid: "1.3.132.0.10", name: "secp256k1", nist_name: None, bits: 256, digest: None },
];

const RSA: &str = "1.2.840.113549.1.1.1";
const RSA_PSS: &str = "1.2.840.113549.1.1.10";
const EC: &str = "1.2.840.10045.2.1";
const ED25519: &str = "1.3.101.112";

struct Digest {
    name: &'static str,
    /// The logarithm of the work that a collision takes.
    strength: u32,
    oid: &'static str,
    /// The identifiers of signatures with it.
    with_rsa: &'static str,
    with_ecdsa: &'static str,
}

#[rustfmt::skip]
const DIGESTS: [Digest; 9] = [
    Digest { name: "sha256", strength: 128, oid: "2.16.840.1.101.3.4.2.1", with_rsa: "1.2.840.113549.1.1.11", with_ecdsa: "1.2.840.10045.4.3.2" },
    Digest { name: "sha384", strength: 192, oid: "2.16.840.1.101.3.4.2.2", with_rsa: "1.2.840.113549.1.1.12", with_ecdsa: "1.2.840.10045.4.3.3" },
    Digest { name: "sha512", strength: 256, oid: "2.16.840.1.101.3.4.2.3", with_rsa: "1.2.840.113549.1.1.13", with_ecdsa: "1.2.840.10045.4.3.4" },
    Digest { name: "sha224", strength: 112, oid: "2.16.840.1.101.3.4.2.4", with_rsa: "1.2.840.113549.1.1.14", with_ecdsa: "1.2.840.10045.4.3.1" },
    Digest { name: "sha3-256", strength: 128, oid: "2.16.840.1.101.3.4.2.8", with_rsa: "2.16.840.1.101.3.4.3.14", with_ecdsa: "2.16.840.1.101.3.4.3.10" },
    Digest { name: "sha3-384", strength: 192, oid: "2.16.840.1.101.3.4.2.9", with_rsa: "2.16.840.1.101.3.4.3.15", with_ecdsa: "2.16.840.1.101.3.4.3.11" },
    Digest { name: "sha3-512", strength: 256, oid: "2.16.840.1.101.3.4.2.10", with_rsa: "2.16.840.1.101.3.4.3.16", with_ecdsa: "2.16.840.1.101.3.4.3.12" },
    Digest { name: "sha1", strength: 63, oid: "1.3.14.3.2.26", with_rsa: "1.2.840.113549.1.1.5", with_ecdsa: "1.2.840.10045.4.1" },
    Digest { name: "md5", strength: 39, oid: "1.2.840.113549.2.5", with_rsa: "1.2.840.113549.1.1.4", with_ecdsa: "" },
];

/// The type of a public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeyType {
    Rsa,
    /// An RSA key that may only sign with PSS.
    RsaPss,
    Ec(&'static Curve),
    Ed25519,
}

pub(super) fn key_type(key: &SubjectPublicKeyInfo<'_>) -> Option<KeyType> {
    match key.algorithm.algorithm.to_id_string().as_str() {
        RSA => Some(KeyType::Rsa),
        RSA_PSS => Some(KeyType::RsaPss),
        ED25519 => Some(KeyType::Ed25519),
        EC => {
            let oid = key.algorithm.parameters.as_ref()?.as_oid().ok()?.to_id_string();
            CURVES.iter().find(|curve| curve.oid == oid).map(KeyType::Ec)
        }
        _ => None,
    }
}

pub(super) fn has_explicit_curve(key: &SubjectPublicKeyInfo<'_>) -> bool {
    key.algorithm.algorithm.to_id_string() == EC
        && key.algorithm.parameters.as_ref().is_none_or(|curve| curve.tag() != Tag::Oid)
}

/// Anybody can sign for such a key.
pub(super) fn has_small_order(key: &SubjectPublicKeyInfo<'_>) -> bool {
    key_type(key) == Some(KeyType::Ed25519)
        && ed25519_dalek::VerifyingKey::try_from(&*key.subject_public_key.data).is_ok_and(|key| key.is_weak())
}

/// Whether `spki` holds a key of the same family as the certificate's, if on another curve.
pub(crate) fn has_key_type_of(certificate: &X509Certificate<'_>, spki: &[u8]) -> bool {
    let own = &certificate.public_key().algorithm.algorithm;
    SubjectPublicKeyInfo::from_der(spki).is_ok_and(|(_, other)| other.algorithm.algorithm == *own)
}

/// The modulus and the exponent of an RSA key.
pub(super) fn rsa_numbers<'a>(key: &'a SubjectPublicKeyInfo<'_>) -> Option<(&'a [u8], &'a [u8])> {
    let is_rsa = matches!(key_type(key)?, KeyType::Rsa | KeyType::RsaPss);
    let [modulus, exponent] = &der::fields(&key.subject_public_key.data).filter(|_| is_rsa)?[..] else { return None };
    Some((modulus.data, exponent.data))
}

pub(super) fn rsa_bits(key: &SubjectPublicKeyInfo<'_>) -> Option<usize> {
    let (modulus, _) = rsa_numbers(key)?;
    let start = modulus.iter().position(|&byte| byte != 0)?;
    Some((modulus.len() - start) * 8 - modulus[start].leading_zeros() as usize)
}

/// A way of signing that a certificate or a list names.
#[derive(Clone, Copy)]
enum Algorithm {
    Rsa(&'static Digest),
    RsaPss { digest: &'static Digest, salt_length: u32 },
    Ecdsa(&'static Digest),
    Ed25519,
}

impl Algorithm {
    fn named(identifier: &AlgorithmIdentifier<'_>) -> Option<Self> {
        let oid = identifier.algorithm.to_id_string();
        match oid.as_str() {
            ED25519 => identifier.parameters.is_none().then_some(Self::Ed25519),
            RSA_PSS => {
                let Ok(SignatureAlgorithm::RSASSA_PSS(pss)) = identifier.try_into() else { return None };
                let (hash, mask) = (pss.hash_algorithm_oid(), pss.mask_gen_algorithm().ok()?);
                let is_plain =
                    mask.mgf.to_id_string() == "1.2.840.113549.1.1.8" && mask.hash == *hash && pss.trailer_field() == 1;
                let digest = DIGESTS.iter().find(|digest| is_plain && digest.oid == hash.to_id_string())?;
                Some(Self::RsaPss { digest, salt_length: pss.salt_length() })
            }
            _ => (DIGESTS.iter().find(|digest| digest.with_rsa == oid).map(Self::Rsa))
                .or_else(|| DIGESTS.iter().find(|digest| digest.with_ecdsa == oid).map(Self::Ecdsa)),
        }
    }

    fn of_scheme(scheme: SignatureScheme) -> Option<Self> {
        use SignatureScheme as Scheme;
        let [sha256, sha384, sha512, ..] = &DIGESTS;
        Some(match scheme {
            Scheme::ECDSA_NISTP256_SHA256 => Self::Ecdsa(sha256),
            Scheme::ECDSA_NISTP384_SHA384 => Self::Ecdsa(sha384),
            Scheme::ECDSA_NISTP521_SHA512 => Self::Ecdsa(sha512),
            Scheme::ED25519 => Self::Ed25519,
            Scheme::RSA_PSS_SHA256 => Self::RsaPss { digest: sha256, salt_length: 32 },
            Scheme::RSA_PSS_SHA384 => Self::RsaPss { digest: sha384, salt_length: 48 },
            Scheme::RSA_PSS_SHA512 => Self::RsaPss { digest: sha512, salt_length: 64 },
            Scheme::RSA_PKCS1_SHA256 => Self::Rsa(sha256),
            Scheme::RSA_PKCS1_SHA384 => Self::Rsa(sha384),
            Scheme::RSA_PKCS1_SHA512 => Self::Rsa(sha512),
            _ => return None,
        })
    }

    fn digest(self) -> Option<&'static Digest> {
        match self {
            Self::Rsa(digest) | Self::RsaPss { digest, .. } | Self::Ecdsa(digest) => Some(digest),
            Self::Ed25519 => None,
        }
    }

    fn method(self) -> Method {
        let pss_salt_length = if let Self::RsaPss { salt_length, .. } = self { Some(salt_length) } else { None };
        Method { digest: self.digest().map(|digest| digest.name), pss_salt_length }
    }

    fn suits(self, key: KeyType) -> bool {
        matches!(
            (self, key),
            (Self::Rsa(_), KeyType::Rsa)
                | (Self::RsaPss { .. }, KeyType::Rsa | KeyType::RsaPss)
                | (Self::Ecdsa(_), KeyType::Ec(_))
                | (Self::Ed25519, KeyType::Ed25519)
        )
    }

    /// ring is several times faster than the `crypto` module, but has only the usual pairs of key and method.
    fn in_ring(self, key: &SubjectPublicKeyInfo<'_>) -> Option<&'static dyn VerificationAlgorithm> {
        let is_usual_rsa = rsa_bits(key).is_some_and(|bits| (2048..=8192).contains(&bits));
        let Method { digest, pss_salt_length } = self.method();
        Some(match (key_type(key)?, digest?, pss_salt_length) {
            (KeyType::Rsa, "sha256", None) if is_usual_rsa => &ring_algorithms::RSA_PKCS1_2048_8192_SHA256,
            (KeyType::Rsa, "sha256", Some(32)) if is_usual_rsa => &ring_algorithms::RSA_PSS_2048_8192_SHA256,
            (KeyType::Rsa, "sha512", Some(64)) if is_usual_rsa => &ring_algorithms::RSA_PSS_2048_8192_SHA512,
            (KeyType::Ec(Curve { name: "prime256v1", .. }), "sha256", _) => &ring_algorithms::ECDSA_P256_SHA256_ASN1,
            (KeyType::Ec(Curve { name: "secp384r1", .. }), "sha384", _) => &ring_algorithms::ECDSA_P384_SHA384_ASN1,
            _ => return None,
        })
    }

    fn verify(self, key: &SubjectPublicKeyInfo<'_>, message: &[u8], signature: &[u8]) -> bool {
        key_type(key).is_some_and(|key_type| self.suits(key_type))
            && !has_small_order(key)
            && match self.in_ring(key) {
                Some(algorithm) => {
                    UnparsedPublicKey::new(algorithm, &key.subject_public_key.data).verify(message, signature).is_ok()
                }
                None => crypto::verify_signature(key.raw, self.method(), message, signature),
            }
    }
}

/// Whether a key of this type could have signed in this way. What is unknown is left for the signature check to refuse.
pub(super) fn suits_key(algorithm: &AlgorithmIdentifier<'_>, key: &SubjectPublicKeyInfo<'_>) -> bool {
    Algorithm::named(algorithm).zip(key_type(key)).is_none_or(|(algorithm, key)| algorithm.suits(key))
}

/// `None` for an algorithm that is unknown, and whose signatures therefore never verify.
pub(super) fn digest_strength(algorithm: &AlgorithmIdentifier<'_>) -> Option<u32> {
    Some(Algorithm::named(algorithm)?.digest().map_or(128, |digest| digest.strength))
}

/// `outer` and `inner` name the algorithm outside and inside what is signed.
fn check(
    [outer, inner]: [&AlgorithmIdentifier<'_>; 2],
    message: &[u8],
    signature: &BitString<'_>,
    key: &SubjectPublicKeyInfo<'_>,
    mismatch: Fault,
) -> Verdict {
    require(outer == inner && signature.unused_bits == 0, mismatch.clone())?;
    let unknown =
        |what: &str, oid: &AlgorithmIdentifier<'_>| faults::unsupported(format_args!("{what} {}", oid.algorithm));
    let algorithm = Algorithm::named(outer).ok_or_else(|| unknown("it has a signature of type", outer))?;
    key_type(key).ok_or_else(|| unknown("it has an unusual key of type", &key.algorithm))?;
    require(algorithm.verify(key, message, &signature.data), mismatch)
}

pub(super) fn check_certificate(certificate: &X509Certificate<'_>, key: &SubjectPublicKeyInfo<'_>) -> Verdict {
    let signed = &certificate.tbs_certificate;
    let algorithms = [&certificate.signature_algorithm, &signed.signature];
    check(algorithms, signed.as_ref(), &certificate.signature_value, key, faults::BAD_SIGNATURE)
}

pub(super) fn check_list(list: &CertificateRevocationList<'_>, key: &SubjectPublicKeyInfo<'_>) -> Verdict {
    let signed = &list.tbs_cert_list;
    let algorithms = [&list.signature_algorithm, &signed.signature];
    check(algorithms, signed.as_ref(), &list.signature_value, key, faults::BAD_LIST_SIGNATURE)
}

/// Whether `key` made the signature on `certificate`.
pub(crate) fn is_signed_by_key(certificate: &X509Certificate<'_>, key: &SubjectPublicKeyInfo<'_>) -> bool {
    check_certificate(certificate, key).is_ok()
}

/// TLS 1.3 drops PKCS #1 padding, and ties each curve to one digest.
fn in_handshake(key: &SubjectPublicKeyInfo<'_>, scheme: SignatureScheme, is_tls13: bool) -> Option<Algorithm> {
    let (algorithm, key) = (Algorithm::of_scheme(scheme)?, key_type(key)?);
    let is_allowed = match (algorithm, key) {
        (Algorithm::Rsa(_), _) => !is_tls13,
        (Algorithm::Ecdsa(digest), KeyType::Ec(curve)) => {
            curve.digest.is_some_and(|own| !is_tls13 || own == digest.name)
        }
        _ => key != KeyType::RsaPss,
    };
    (is_allowed && algorithm.suits(key)).then_some(algorithm)
}

/// How the key of `certificate` signs a handshake by `scheme`, if it can.
pub(crate) fn method_in_handshake(certificate: &[u8], scheme: SignatureScheme) -> Option<Method> {
    let certificate = super::parse(certificate)?;
    let is_ec = matches!(key_type(certificate.public_key())?, KeyType::Ec(_));
    in_handshake(certificate.public_key(), scheme, is_ec).map(Algorithm::method)
}

/// Whether a peer's handshake signature was made with the key in its certificate.
pub(crate) fn verify_handshake(
    certificate: &[u8],
    scheme: SignatureScheme,
    is_tls13: bool,
    message: &[u8],
    signature: &[u8],
) -> bool {
    let Some(certificate) = super::parse(certificate) else { return false };
    let key = certificate.public_key();
    in_handshake(key, scheme, is_tls13).is_some_and(|algorithm| algorithm.verify(key, message, signature))
}
