//! Picks ring's algorithm for a key and a signature's type.

use ring::signature::{self as algorithms, UnparsedPublicKey, VerificationAlgorithm};
use rustls::SignatureScheme;
use x509_parser::prelude::{AlgorithmIdentifier, SubjectPublicKeyInfo, X509Certificate};
use x509_parser::public_key::PublicKey;
use x509_parser::signature_algorithm::SignatureAlgorithm;

/// The signatures that a peer may use in a handshake, best first.
pub(crate) const HANDSHAKE_SCHEMES: [SignatureScheme; 9] = [
    SignatureScheme::ECDSA_NISTP256_SHA256,
    SignatureScheme::ECDSA_NISTP384_SHA384,
    SignatureScheme::ED25519,
    SignatureScheme::RSA_PSS_SHA256,
    SignatureScheme::RSA_PSS_SHA384,
    SignatureScheme::RSA_PSS_SHA512,
    SignatureScheme::RSA_PKCS1_SHA256,
    SignatureScheme::RSA_PKCS1_SHA384,
    SignatureScheme::RSA_PKCS1_SHA512,
];

/// The fewest bits of an RSA key that OpenSSL's default security level allows.
const MIN_RSA_BITS: usize = 2048;

/// The type of a public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeyType {
    Rsa,
    P256,
    P384,
    P521,
    Ed25519,
}

pub(super) fn key_type(key: &SubjectPublicKeyInfo<'_>) -> Option<KeyType> {
    match key.algorithm.algorithm.to_id_string().as_str() {
        "1.2.840.113549.1.1.1" => Some(KeyType::Rsa),
        "1.3.101.112" => Some(KeyType::Ed25519),
        "1.2.840.10045.2.1" => match key.algorithm.parameters.as_ref()?.as_oid().ok()?.to_id_string().as_str() {
            "1.2.840.10045.3.1.7" => Some(KeyType::P256),
            "1.3.132.0.34" => Some(KeyType::P384),
            "1.3.132.0.35" => Some(KeyType::P521),
            _ => None,
        },
        _ => None,
    }
}

/// The size of an RSA modulus.
pub(super) fn rsa_bits(modulus: &[u8]) -> usize {
    let zeros = modulus.iter().take_while(|&&byte| byte == 0).count();
    modulus.get(zeros).map_or(0, |first| (modulus.len() - zeros) * 8 - first.leading_zeros() as usize)
}

/// Whether a certificate's key is too small to rely on.
pub(crate) fn is_weak_key(certificate: &X509Certificate<'_>) -> bool {
    matches!(certificate.public_key().parsed(), Ok(PublicKey::RSA(key)) if rsa_bits(key.modulus) < MIN_RSA_BITS)
}

/// The handshake scheme with the same padding and digest as a certificate's or a list's signature.
pub(super) fn scheme_of(algorithm: &AlgorithmIdentifier<'_>) -> Option<SignatureScheme> {
    Some(match algorithm.algorithm.to_id_string().as_str() {
        "1.2.840.113549.1.1.5" => SignatureScheme::RSA_PKCS1_SHA1,
        "1.2.840.113549.1.1.11" => SignatureScheme::RSA_PKCS1_SHA256,
        "1.2.840.113549.1.1.12" => SignatureScheme::RSA_PKCS1_SHA384,
        "1.2.840.113549.1.1.13" => SignatureScheme::RSA_PKCS1_SHA512,
        "1.2.840.10045.4.3.2" => SignatureScheme::ECDSA_NISTP256_SHA256,
        "1.2.840.10045.4.3.3" => SignatureScheme::ECDSA_NISTP384_SHA384,
        "1.3.101.112" => SignatureScheme::ED25519,
        _ => {
            let Ok(SignatureAlgorithm::RSASSA_PSS(parameters)) = algorithm.try_into() else { return None };
            match parameters.hash_algorithm_oid().to_id_string().as_str() {
                "2.16.840.1.101.3.4.2.1" => SignatureScheme::RSA_PSS_SHA256,
                "2.16.840.1.101.3.4.2.2" => SignatureScheme::RSA_PSS_SHA384,
                "2.16.840.1.101.3.4.2.3" => SignatureScheme::RSA_PSS_SHA512,
                _ => return None,
            }
        }
    })
}

/// Small keys and SHA-1 verify here. The chain check reports them as weak, which is the fault that Node names.
fn algorithm_for(key: KeyType, scheme: SignatureScheme) -> Option<&'static dyn VerificationAlgorithm> {
    use SignatureScheme as Scheme;
    Some(match (key, scheme) {
        (KeyType::Rsa, Scheme::RSA_PKCS1_SHA1) => &algorithms::RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY,
        (KeyType::Rsa, Scheme::RSA_PKCS1_SHA256) => &algorithms::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY,
        (KeyType::Rsa, Scheme::RSA_PKCS1_SHA384) => &algorithms::RSA_PKCS1_2048_8192_SHA384,
        (KeyType::Rsa, Scheme::RSA_PKCS1_SHA512) => &algorithms::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY,
        (KeyType::Rsa, Scheme::RSA_PSS_SHA256) => &algorithms::RSA_PSS_2048_8192_SHA256,
        (KeyType::Rsa, Scheme::RSA_PSS_SHA384) => &algorithms::RSA_PSS_2048_8192_SHA384,
        (KeyType::Rsa, Scheme::RSA_PSS_SHA512) => &algorithms::RSA_PSS_2048_8192_SHA512,
        (KeyType::P256, Scheme::ECDSA_NISTP256_SHA256) => &algorithms::ECDSA_P256_SHA256_ASN1,
        (KeyType::P256, Scheme::ECDSA_NISTP384_SHA384) => &algorithms::ECDSA_P256_SHA384_ASN1,
        (KeyType::P384, Scheme::ECDSA_NISTP256_SHA256) => &algorithms::ECDSA_P384_SHA256_ASN1,
        (KeyType::P384, Scheme::ECDSA_NISTP384_SHA384) => &algorithms::ECDSA_P384_SHA384_ASN1,
        (KeyType::Ed25519, Scheme::ED25519) => &algorithms::ED25519,
        _ => return None,
    })
}

pub(super) fn verify(
    key: &SubjectPublicKeyInfo<'_>,
    scheme: SignatureScheme,
    message: &[u8],
    signature: &[u8],
) -> bool {
    key_type(key).and_then(|key_type| algorithm_for(key_type, scheme)).is_some_and(|algorithm| {
        UnparsedPublicKey::new(algorithm, &key.subject_public_key.data).verify(message, signature).is_ok()
    })
}

/// Whether `key` made the signature on `certificate`.
pub(crate) fn is_signed_by_key(certificate: &X509Certificate<'_>, key: &SubjectPublicKeyInfo<'_>) -> bool {
    certificate.signature_algorithm == certificate.tbs_certificate.signature
        && scheme_of(&certificate.signature_algorithm).is_some_and(|scheme| {
            verify(key, scheme, certificate.tbs_certificate.as_ref(), &certificate.signature_value.data)
        })
}

/// Whether a peer's handshake signature was made with the key in its certificate.
pub(crate) fn verify_handshake(
    certificate: &[u8],
    scheme: SignatureScheme,
    is_tls13: bool,
    message: &[u8],
    signature: &[u8],
) -> bool {
    use SignatureScheme as Scheme;
    let Some(certificate) = super::parse(certificate) else { return false };
    let key = certificate.public_key();
    // TLS 1.3 drops PKCS #1 padding, and ties each digest to one curve.
    let suits_tls13 = matches!(
        (key_type(key), scheme),
        (_, Scheme::RSA_PSS_SHA256 | Scheme::RSA_PSS_SHA384 | Scheme::RSA_PSS_SHA512 | Scheme::ED25519)
            | (Some(KeyType::P256), Scheme::ECDSA_NISTP256_SHA256)
            | (Some(KeyType::P384), Scheme::ECDSA_NISTP384_SHA384)
    );
    (suits_tls13 || !is_tls13) && verify(key, scheme, message, signature)
}
