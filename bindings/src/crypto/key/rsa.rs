//! RSA keys, plain or restricted to PSS signatures.

use crypto_bigint::BoxedUint;
use minode_world::random::Entropy;
use pkcs8::ObjectIdentifier;
use pkcs8::der::Decode;
use rsa::hazmat::{rsa_decrypt_and_check, rsa_encrypt};
use rsa::pkcs1::EncodeRsaPrivateKey;
use rsa::traits::PublicKeyParts;
use rsa::{Oaep, Pkcs1v15Encrypt, Pkcs1v15Sign, PrivateKey, Pss, PublicKey};
use serde_json::{Value, json};

use super::assembly::{self, RsaSigner, Scheme};
use super::formats::Half;
use super::{Asymmetric, Request, asn1, base64url, jwk_bytes};
use crate::crypto::digest::{ALGORITHMS, Algorithm};
use crate::crypto::failure::{
    BAD_EXPONENT, BAD_OAEP, BAD_PADDING, DATA_TOO_LARGE, DIGEST_TOO_BIG, KEY_TOO_SMALL, UNSUITABLE_DIGEST,
    UNSUITABLE_KEY, UNSUITABLE_PADDING,
};
use crate::crypto::prime::exponentiation_cost;
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

pub(super) const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.1");
pub(super) const PSS_OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
const MGF1_OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.8");

/// The moduli that OpenSSL accepts, in bits.
const SIZES: std::ops::RangeInclusive<usize> = 512..=16384;
const JWK_MEMBERS: [&str; 8] = ["n", "e", "d", "p", "q", "dp", "dq", "qi"];

// The values of `crypto.constants`.
const PKCS1_PADDING: i32 = 1;
const NO_PADDING: i32 = 3;
pub(super) const OAEP_PADDING: i32 = 4;
pub(super) const PSS_PADDING: i32 = 6;
const SALT_AS_DIGEST: i32 = -1;
/// What RFC 8017 assumes where a key's parameters name no salt length.
const DEFAULT_SALT: u32 = 20;

/// Evaluates `$body` with `$hash` as the type of the named function. PSS and OAEP need it as a type.
macro_rules! with_hash {
    ($algorithm:expr, $hash:ident => $body:expr) => {
        match $algorithm.name() {
            "sha1" => {
                type $hash = sha1::Sha1;
                $body
            }
            "sha224" => {
                type $hash = sha2::Sha224;
                $body
            }
            "sha256" => {
                type $hash = sha2::Sha256;
                $body
            }
            "sha384" => {
                type $hash = sha2::Sha384;
                $body
            }
            "sha512" => {
                type $hash = sha2::Sha512;
                $body
            }
            other => return Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("PSS or OAEP with {other}")])),
        }
    };
}

/// What an `rsa-pss` key demands of its signatures.
#[derive(Clone, Copy)]
pub(super) struct PssLimits {
    pub(super) hash: &'static Algorithm,
    pub(super) mask_hash: &'static Algorithm,
    pub(super) least_salt: u32,
}

/// What a key may be used for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Any,
    Pss(Option<PssLimits>),
}

/// How a signature is padded.
enum Padding {
    Pkcs1,
    /// With this salt length. Without one, signing takes the longest and verifying accepts any.
    Pss(Option<usize>),
}

impl Padding {
    fn scheme(&self, hash: &Algorithm) -> Option<Scheme> {
        match *self {
            Self::Pkcs1 => Some(Scheme::Pkcs1),
            Self::Pss(salt) => (salt == Some(hash.size)).then_some(Scheme::Pss),
        }
    }
}

pub(super) struct RsaKey {
    public: PublicKey,
    private: Option<PrivateKey>,
    purpose: Purpose,
    signer: RsaSigner,
}

fn number(bytes: &[u8]) -> BoxedUint {
    BoxedUint::from_be_slice_vartime(bytes)
}

impl PssLimits {
    fn decode(der: &[u8]) -> Option<Self> {
        let hash = |identifier: Option<&[u8]>| {
            let Some(identifier) = identifier else { return Algorithm::named("sha1") };
            let oid = ObjectIdentifier::from_der(asn1::items(identifier)?.first()?).ok()?;
            ALGORITHMS.iter().find(|algorithm| algorithm.uses.as_ref().is_some_and(|uses| uses.oid == oid))
        };
        let fields = asn1::items(der)?;
        let mask = asn1::find_field(&fields, 1).and_then(|function| asn1::items(function)?.get(1).copied());
        let least_salt = asn1::find_field(&fields, 2).map_or(Some(DEFAULT_SALT), |salt| u32::from_der(salt).ok())?;
        Some(Self { hash: hash(asn1::find_field(&fields, 0))?, mask_hash: hash(mask)?, least_salt })
    }

    /// Fields that have their default value are left out.
    fn encode(&self) -> Vec<u8> {
        let identifier = |algorithm: &Algorithm| {
            let uses = algorithm.uses.as_ref().filter(|_| algorithm.name() != "sha1")?;
            Some(asn1::sequence(&[asn1::oid(uses.oid), asn1::NULL.to_vec()]))
        };
        let fields = [
            identifier(self.hash).map(|hash| asn1::field(0, &hash)),
            identifier(self.mask_hash).map(|hash| asn1::field(1, &asn1::sequence(&[asn1::oid(MGF1_OID), hash]))),
            (self.least_salt != DEFAULT_SALT).then(|| asn1::field(2, &asn1::integer(&self.least_salt.to_be_bytes()))),
        ];
        asn1::sequence(&fields.map(Option::unwrap_or_default))
    }
}

impl RsaKey {
    pub(super) fn generate(bits: usize, exponent: u32, purpose: Purpose) -> Outcome<Self> {
        if bits < *SIZES.start() {
            return Err(KEY_TOO_SMALL);
        }
        if bits > *SIZES.end() {
            return Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("An RSA key of more than {} bits", SIZES.end())]));
        }
        if exponent < 3 || exponent.is_multiple_of(2) {
            return Err(BAD_EXPONENT);
        }
        let private = PrivateKey::new_with_exp_unchecked(&mut Entropy, bits, u64::from(exponent).into())
            .map_err(Failure::plain)?;
        Ok(Self { public: private.to_public_key(), private: Some(private), purpose, signer: RsaSigner::default() })
    }

    /// From `n` and `e`, and perhaps `d`, `p` and `q`.
    fn from_numbers(numbers: &[impl AsRef<[u8]>]) -> Option<Self> {
        let part = |index: usize| numbers.get(index).map(|bytes| number(bytes.as_ref()));
        let public = PublicKey::new_with_size_limits(part(0)?, part(1)?, SIZES).ok()?;
        let private = match part(2) {
            Some(d) => Some(PrivateKey::from_components(part(0)?, part(1)?, d, vec![part(3)?, part(4)?]).ok()?),
            None => None,
        };
        Some(Self { public, private, purpose: Purpose::Any, signer: RsaSigner::default() })
    }

    /// From PKCS #1.
    pub(super) fn decode(half: Half<'_>) -> Option<Self> {
        match half {
            Half::Public(der) => asn1::integers(der)
                .filter(|numbers| numbers.len() == 2)
                .and_then(|numbers| Self::from_numbers(&numbers)),
            Half::Private(der) => Self::from_numbers(asn1::integers(der)?.get(1..6)?),
        }
    }

    pub(super) fn for_pss_only(self, parameters: Option<&[u8]>) -> Option<Self> {
        let limits = parameters.map_or(Some(None), |der| PssLimits::decode(der).map(Some))?;
        Some(Self { purpose: Purpose::Pss(limits), ..self })
    }

    pub(super) fn from_jwk(jwk: &Value, needs_private: bool) -> Option<Self> {
        let members = &JWK_MEMBERS[..if needs_private { 5 } else { 2 }];
        Self::from_numbers(&members.iter().map(|name| jwk_bytes(jwk, name)).collect::<Option<Vec<_>>>()?)
    }

    fn bits(&self) -> usize {
        self.public.n().bit_width_vartime() as usize
    }

    fn private(&self) -> Outcome<&PrivateKey> {
        self.private.as_ref().ok_or(UNSUITABLE_KEY)
    }

    /// The hash function and the padding that `request` comes to with this key.
    fn prepare(&self, request: &Request) -> Outcome<(&'static Algorithm, Padding)> {
        let limits = if let Purpose::Pss(limits) = self.purpose { limits } else { None };
        let algorithm = request.hash(limits.map_or("sha256", |limits| limits.hash.name()))?;
        match (request.padding, self.purpose) {
            (None | Some(PKCS1_PADDING), Purpose::Any) => return Ok((algorithm, Padding::Pkcs1)),
            (None | Some(PSS_PADDING), _) => {}
            _ => return Err(UNSUITABLE_PADDING),
        }
        let salt = match request.salt_length {
            Some(SALT_AS_DIGEST) => Some(algorithm.size),
            Some(length) => usize::try_from(length).ok(),
            None => limits.map(|limits| limits.least_salt as usize),
        };
        match limits {
            Some(limits) if limits.hash.name() != algorithm.name() => Err(UNSUITABLE_DIGEST),
            Some(limits) if limits.mask_hash.name() != algorithm.name() => {
                Err(errors::ERR_NOT_IMPLEMENTED.with([&"PSS with different hashes for the message and the mask"]))
            }
            Some(limits) if salt.is_some_and(|salt| salt < limits.least_salt as usize) => {
                Err(Failure::plain("pss saltlen too small"))
            }
            _ => Ok((algorithm, Padding::Pss(salt))),
        }
    }

    /// The bare RSA function, on a number as wide as the modulus.
    fn raw(&self, data: &[u8], is_private: bool) -> Outcome<Vec<u8>> {
        let input = BoxedUint::from_be_slice(data, self.public.n_bits_precision()).map_err(|_| DATA_TOO_LARGE)?;
        if data.len() != self.public.size() || input >= *self.public.n().as_ref() {
            return Err(DATA_TOO_LARGE);
        }
        let output = if is_private {
            rsa_decrypt_and_check(self.private()?, Some(&mut Entropy), &input)
        } else {
            rsa_encrypt(&self.public, &input)
        };
        asn1::widen(&output.map_err(Failure::plain)?.to_be_bytes(), self.public.size()).ok_or(DATA_TOO_LARGE)
    }

    /// Runs `publicEncrypt`, `privateDecrypt`, `privateEncrypt` or `publicDecrypt`.
    pub(super) fn transform(
        &self,
        operation: &str,
        padding: i32,
        hash: &Algorithm,
        label: Vec<u8>,
        data: &[u8],
    ) -> Outcome<Vec<u8>> {
        if let Purpose::Pss(_) = self.purpose {
            return Err(UNSUITABLE_KEY);
        }
        match (operation, padding) {
            (_, NO_PADDING) => self.raw(data, operation.starts_with("private")),
            ("publicEncrypt", OAEP_PADDING) => {
                with_hash!(hash, H => self.public.encrypt(&mut Entropy, Oaep::<H>::new_with_label(label), data)).map_err(|_| DATA_TOO_LARGE)
            }
            ("privateDecrypt", OAEP_PADDING) => {
                with_hash!(hash, H => self.private()?.decrypt_blinded(&mut Entropy, Oaep::<H>::new_with_label(label), data)).map_err(|_| BAD_OAEP)
            }
            ("publicEncrypt", PKCS1_PADDING) => self.public.encrypt(&mut Entropy, Pkcs1v15Encrypt, data).map_err(|_| DATA_TOO_LARGE),
            // Reporting bad padding would let a peer decrypt, and the crate cannot hide it as OpenSSL does.
            ("privateDecrypt", PKCS1_PADDING) => Err(errors::ERR_NOT_IMPLEMENTED.with([&"privateDecrypt with RSA_PKCS1_PADDING"])),
            ("privateEncrypt", PKCS1_PADDING) => {
                self.private()?.sign_with_rng(&mut Entropy, Pkcs1v15Sign::new_unprefixed(), data).map_err(|_| DATA_TOO_LARGE)
            }
            ("publicDecrypt", PKCS1_PADDING) => strip_signature_padding(&self.raw(data, false)?).ok_or(BAD_PADDING),
            _ => Err(UNSUITABLE_PADDING),
        }
    }
}

/// What follows `00 01`, at least eight `ff` and `00`.
fn strip_signature_padding(block: &[u8]) -> Option<Vec<u8>> {
    let padded = block.strip_prefix(&[0, 1])?;
    let filler = padded.iter().take_while(|byte| **byte == 0xff).count();
    padded[filler..].strip_prefix(&[0]).filter(|_| filler >= 8).map(<[u8]>::to_vec)
}

fn pkcs1_scheme(algorithm: &Algorithm) -> Outcome<Pkcs1v15Sign> {
    algorithm.uses.as_ref().and_then(|uses| uses.pkcs1).map(|scheme| scheme()).ok_or(UNSUITABLE_DIGEST)
}

impl Asymmetric for RsaKey {
    fn type_name(&self) -> &'static str {
        if let Purpose::Any = self.purpose { "rsa" } else { "rsa-pss" }
    }

    fn details(&self) -> Value {
        let mut details =
            json!({ "modulusLength": self.bits(), "publicExponent": self.public.e().to_string_radix_vartime(10) });
        if let Purpose::Pss(Some(limits)) = self.purpose {
            details["hashAlgorithm"] = limits.hash.name().into();
            details["mgf1HashAlgorithm"] = limits.mask_hash.name().into();
            details["saltLength"] = limits.least_salt.into();
        }
        details
    }

    fn is_private(&self) -> bool {
        self.private.is_some()
    }

    fn identifier(&self) -> Vec<u8> {
        match self.purpose {
            Purpose::Any => asn1::sequence(&[asn1::oid(OID), asn1::NULL.to_vec()]),
            Purpose::Pss(limits) => {
                asn1::sequence(&[asn1::oid(PSS_OID), limits.map(|limits| limits.encode()).unwrap_or_default()])
            }
        }
    }

    fn public_bytes(&self) -> Vec<u8> {
        asn1::sequence(&[asn1::integer(&self.public.n_bytes()), asn1::integer(&self.public.e_bytes())])
    }

    fn private_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(self.private()?.to_pkcs1_der().map_err(Failure::plain)?.as_bytes().to_vec())
    }

    fn jwk(&self) -> Outcome<Value> {
        if let Purpose::Pss(_) = self.purpose {
            return Err(super::no_jwk());
        }
        let der = self.private_bytes().unwrap_or_else(|_| self.public_bytes());
        let numbers = asn1::integers(&der).unwrap_or_default();
        let mut jwk = json!({ "kty": "RSA" });
        // A private key starts with its version.
        for (name, number) in JWK_MEMBERS.into_iter().zip(numbers.into_iter().skip(self.is_private().into())) {
            jwk[name] = base64url(number);
        }
        Ok(jwk)
    }

    fn cost(&self) -> u64 {
        exponentiation_cost(self.bits() as u64) / 4
    }

    fn sign(&self, request: &Request) -> Outcome<Vec<u8>> {
        let (algorithm, padding) = self.prepare(request)?;
        if let (Some(scheme), Some(message)) = (padding.scheme(algorithm), request.message())
            && let Some(signature) = self.signer.sign(|| self.private_bytes().ok(), scheme, algorithm, message)
        {
            return Ok(signature);
        }
        let (_, digest) = request.digest(algorithm.name())?;
        let Padding::Pss(salt) = padding else {
            return self
                .private()?
                .sign_with_rng(&mut Entropy, pkcs1_scheme(algorithm)?, &digest)
                .map_err(|_| DIGEST_TOO_BIG);
        };
        let longest = (self.bits() - 1).div_ceil(8).checked_sub(algorithm.size + 2).ok_or(DATA_TOO_LARGE)?;
        let salt = Some(salt.unwrap_or(longest)).filter(|salt| *salt <= longest).ok_or(DATA_TOO_LARGE)?;
        with_hash!(algorithm, H => self.private()?.sign_with_rng(&mut Entropy, Pss::<H>::new_blinded_with_salt(salt), &digest))
            .map_err(|_| DATA_TOO_LARGE)
    }

    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool> {
        let (algorithm, padding) = self.prepare(request)?;
        let numbers = [self.public.n_bytes(), self.public.e_bytes()];
        if let (Some(scheme), Some(message)) = (padding.scheme(algorithm), request.message())
            && let Some(verdict) = assembly::verify_rsa(
                numbers.each_ref().map(|number| &number[..]),
                scheme,
                algorithm,
                message,
                signature,
            )
        {
            return Ok(verdict);
        }
        let (_, digest) = request.digest(algorithm.name())?;
        let verdict = match padding {
            Padding::Pkcs1 => self.public.verify(pkcs1_scheme(algorithm)?, &digest, signature),
            Padding::Pss(Some(salt)) if salt > self.public.size() => return Ok(false),
            Padding::Pss(salt_len) => {
                with_hash!(algorithm, H => self.public.verify(Pss::<H> { salt_len, ..Pss::new() }, &digest, signature))
            }
        };
        Ok(verdict.is_ok())
    }
}
