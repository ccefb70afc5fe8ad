//! The containers in which asymmetric keys travel: SPKI, PKCS #8, PKCS #1, SEC 1 and JWK.

use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode, Tag};
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Parameters, Pbkdf2Params};
use pkcs8::{EncryptedPrivateKeyInfoRef, ObjectIdentifier};
use serde_json::Value;
use x509_parser::prelude::{FromDer, X509Certificate};

use super::dsa::DsaKey;
use super::ec::EcKey;
use super::okp::OctetKey;
use super::rsa::RsaKey;
use super::traditional;
use super::{Asymmetric, asn1, dsa, ec, okp, rsa};
use crate::crypto::cipher::Spec;
use crate::crypto::failure::{BAD_DECRYPT, NO_PASSPHRASE, UNREADABLE_KEY};
use crate::crypto::random::random_bytes;
use crate::pem;
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

type Decoded = Box<dyn Asymmetric>;

/// OpenSSL's default.
const PBKDF2_ROUNDS: u32 = 2048;

/// Which half of a pair some bytes hold.
#[derive(Clone, Copy)]
pub(super) enum Half<'a> {
    Public(&'a [u8]),
    Private(&'a [u8]),
}

fn boxed(key: Option<impl Asymmetric>) -> Outcome<Decoded> {
    Ok(Box::new(key.ok_or(UNREADABLE_KEY)?))
}

fn by_identifier(identifier: &[u8], half: Half<'_>) -> Outcome<Decoded> {
    let items = asn1::items(identifier).unwrap_or_default();
    let oid = items.first().and_then(|oid| ObjectIdentifier::from_der(oid).ok()).ok_or(UNREADABLE_KEY)?;
    let parameters = items.get(1).copied();
    match oid {
        rsa::OID => boxed(RsaKey::decode(half)),
        rsa::PSS_OID => boxed(RsaKey::decode(half).and_then(|key| key.for_pss_only(parameters))),
        ec::OID => boxed(EcKey::decode(parameters, half)),
        dsa::OID => boxed(parameters.and_then(|parameters| DsaKey::decode(parameters, half))),
        _ if let Some(curve) = okp::Curve::identified(oid) => boxed(OctetKey::decode(curve, half)),
        other => Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("The key algorithm {other}")])),
    }
}

pub(super) fn spki(key: &dyn Asymmetric) -> Vec<u8> {
    asn1::sequence(&[key.identifier(), asn1::bits(&key.public_bytes())])
}

pub(super) fn public_half(key: &dyn Asymmetric) -> Outcome<Decoded> {
    by_identifier(&key.identifier(), Half::Public(&key.public_bytes()))
}

/// A bare point or scalar. `curve` is named as in a JSON Web Key.
pub(super) fn from_raw(curve: &str, half: Half<'_>) -> Outcome<Decoded> {
    match (okp::Curve::named(curve), half) {
        (Some(curve), _) => boxed(OctetKey::from_raw(curve, half)),
        (None, Half::Public(point)) => boxed(EcKey::from_point(ec::Curve::named(curve)?, false, point)),
        (None, Half::Private(scalar)) => boxed(EcKey::from_scalar(ec::Curve::named(curve)?, false, scalar)),
    }
}

fn from_spki(der: &[u8]) -> Outcome<Decoded> {
    let [identifier, bits] = asn1::items(der).unwrap_or_default()[..] else { return Err(UNREADABLE_KEY) };
    let bytes = asn1::body(bits, Tag::BitString).and_then(|bits| bits.strip_prefix(&[0])).ok_or(UNREADABLE_KEY)?;
    by_identifier(identifier, Half::Public(bytes))
}

fn from_pkcs8(der: &[u8]) -> Outcome<Decoded> {
    let [_, identifier, octets, ..] = asn1::items(der).unwrap_or_default()[..] else { return Err(UNREADABLE_KEY) };
    by_identifier(identifier, Half::Private(asn1::body(octets, Tag::OctetString).ok_or(UNREADABLE_KEY)?))
}

fn from_encrypted(der: &[u8], passphrase: &[u8]) -> Outcome<Decoded> {
    let encrypted = EncryptedPrivateKeyInfoRef::from_der(der).map_err(|_| UNREADABLE_KEY)?;
    from_pkcs8(encrypted.decrypt(passphrase).map_err(|_| BAD_DECRYPT)?.as_bytes())
}

/// `kind` is `spki`, `pkcs8`, `pkcs1` or `sec1`.
pub(super) fn from_der(der: &[u8], kind: &str, passphrase: Option<&[u8]>) -> Outcome<Decoded> {
    match kind {
        "spki" => from_spki(der),
        "pkcs8" if EncryptedPrivateKeyInfoRef::from_der(der).is_ok() => {
            let missing = errors::ERR_MISSING_PASSPHRASE.failure();
            from_encrypted(der, passphrase.ok_or(missing)?)
        }
        "pkcs1" => boxed(RsaKey::decode(Half::Public(der)).or_else(|| RsaKey::decode(Half::Private(der))))
            .or_else(|_| from_pkcs8(der)),
        "sec1" => boxed(EcKey::decode(None, Half::Private(der))).or_else(|_| from_pkcs8(der)),
        _ => from_pkcs8(der),
    }
}

/// The first key in `text`, or the first private one. A certificate gives its public key.
pub(super) fn from_pem(text: &str, passphrase: Option<&[u8]>, needs_private: bool) -> Outcome<Decoded> {
    let find = |ending: &str| pem::blocks(text).find(|block| block.label.ends_with(ending));
    let public = || find("PUBLIC KEY").or_else(|| find("CERTIFICATE")).filter(|_| !needs_private);
    let block = public().or_else(|| find("PRIVATE KEY")).ok_or(UNREADABLE_KEY)?;
    let der = traditional::decode(&block, passphrase)?;
    match block.label {
        "PUBLIC KEY" => from_spki(&der),
        "PRIVATE KEY" => from_pkcs8(&der),
        "ENCRYPTED PRIVATE KEY" => from_encrypted(&der, passphrase.ok_or(NO_PASSPHRASE)?),
        "RSA PUBLIC KEY" => boxed(RsaKey::decode(Half::Public(&der))),
        "RSA PRIVATE KEY" => boxed(RsaKey::decode(Half::Private(&der))),
        "EC PRIVATE KEY" => boxed(EcKey::decode(None, Half::Private(&der))),
        "DSA PRIVATE KEY" => boxed(DsaKey::decode_traditional(&der)),
        _ => from_spki(X509Certificate::from_der(&der).map_err(|_| UNREADABLE_KEY)?.1.public_key().raw),
    }
}

pub(super) fn from_jwk(jwk: &Value, needs_private: bool) -> Outcome<Decoded> {
    let invalid = |message| errors::ERR_CRYPTO_INVALID_JWK.with([&message]);
    let kind = jwk["kty"].as_str().unwrap_or_default();
    let key = match kind {
        "RSA" => boxed(RsaKey::from_jwk(jwk, needs_private)),
        "EC" => boxed(EcKey::from_jwk(jwk, needs_private)),
        "OKP" => boxed(OctetKey::from_jwk(jwk, needs_private)),
        _ => return Err(invalid(format!("{kind} is not a supported JWK key type"))),
    };
    key.map_err(|_| invalid(format!("Invalid JWK {kind} key")))
}

/// The DER of `key` in the container `kind`, and its PEM label.
fn container(key: &dyn Asymmetric, kind: &str) -> Outcome<(Vec<u8>, &'static str)> {
    Ok(match (kind, (key as &dyn std::any::Any).downcast_ref::<EcKey>()) {
        ("spki", _) => (spki(key), "PUBLIC KEY"),
        ("raw", _) => (key.public_bytes(), ""),
        ("pkcs1", _) if key.is_private() => (key.private_bytes()?, "RSA PRIVATE KEY"),
        ("pkcs1", _) => (key.public_bytes(), "RSA PUBLIC KEY"),
        ("sec1", Some(key)) => (key.sec1(true)?, "EC PRIVATE KEY"),
        _ => (
            asn1::sequence(&[asn1::integer(&[0]), key.identifier(), asn1::octets(&key.private_bytes()?)]),
            "PRIVATE KEY",
        ),
    })
}

fn encrypt_pkcs8(der: &[u8], spec: &Spec, passphrase: &[u8]) -> Outcome<Vec<u8>> {
    let iv: [u8; 16] = random_bytes(16)?.try_into().unwrap_or_default();
    let encryption = match spec.names[0] {
        "aes-128-cbc" => EncryptionScheme::Aes128Cbc { iv },
        "aes-192-cbc" => EncryptionScheme::Aes192Cbc { iv },
        "aes-256-cbc" => EncryptionScheme::Aes256Cbc { iv },
        "des-ede3-cbc" => EncryptionScheme::DesEde3Cbc { iv: std::array::from_fn(|index| iv[index]) },
        other => return Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("Encrypting a key with {other}")])),
    };
    let kdf = Pbkdf2Params::hmac_sha256(PBKDF2_ROUNDS, &random_bytes(16)?).map_err(Failure::plain)?.into();
    let parameters = Parameters { kdf, encryption };
    let data = parameters.encrypt(passphrase, der).map_err(Failure::plain)?;
    let encrypted_data = OctetStringRef::new(&data).map_err(Failure::plain)?;
    EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data }
        .to_der()
        .map_err(Failure::plain)
}

/// `key` as DER, or as the bytes of its PEM text.
pub(super) fn export(
    key: &dyn Asymmetric,
    kind: &str,
    as_pem: bool,
    lock: Option<(&'static Spec, Vec<u8>)>,
) -> Outcome<Vec<u8>> {
    let (der, label) = match (container(key, kind)?, lock) {
        (plain, None) => plain,
        ((der, _), Some((spec, passphrase))) if kind == "pkcs8" => {
            (encrypt_pkcs8(&der, spec, &passphrase)?, "ENCRYPTED PRIVATE KEY")
        }
        ((der, label), Some((spec, passphrase))) => {
            return traditional::encrypt(label, &der, spec, &passphrase).map(String::into_bytes);
        }
    };
    Ok(if as_pem { pem::encode(label, "", &der).into_bytes() } else { der })
}
