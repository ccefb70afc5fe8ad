//! Keys on Weierstrass curves: ECDSA and ECDH.

use ecdsa::Signature;
use ecdsa::elliptic_curve::Generate;
use ecdsa::elliptic_curve::sec1::ToSec1Point;
use ecdsa::hazmat::{sign_prehashed_rfc6979, verify_prehashed};
use pkcs8::der::Tag;
use pkcs8::{AssociatedOid, ObjectIdentifier};
use serde_json::{Value, json};

use super::assembly::{self, P256Signer};
use super::formats::Half;
use super::{Asymmetric, Request, asn1, base64url, explicit_curves, jwk_bytes};
use crate::crypto::failure::UNSUITABLE_KEY;
use crate::crypto::random::random_bytes;
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

pub(super) const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const UNCOMPRESSED: u8 = 4;

type Sign = fn(scalar: &[u8], digest: &[u8], noise: &[u8]) -> Option<Vec<u8>>;
type Verify = fn(point: &[u8], digest: &[u8], signature: &[u8]) -> Option<()>;

/// One curve's arithmetic, on big-endian scalars and SEC 1 points. `None` means that an input is not valid.
pub(super) struct Curve {
    pub(super) name: &'static str,
    jwk_name: &'static str,
    oid: ObjectIdentifier,
    /// Its parameters spelt out, in base64.
    explicit: &'static str,
    /// The bytes of a coordinate or a scalar.
    pub(super) width: usize,
    pub(super) generate: fn() -> Option<Vec<u8>>,
    pub(super) point_of: fn(scalar: &[u8]) -> Option<Vec<u8>>,
    pub(super) convert: fn(point: &[u8], compress: bool) -> Option<Vec<u8>>,
    pub(super) agree: fn(scalar: &[u8], point: &[u8]) -> Option<Vec<u8>>,
    sign: Sign,
    verify: Verify,
}

macro_rules! curve {
    ($library:ident :: $curve:ident, $name:literal, $jwk_name:literal, $width:literal, $explicit:ident) => {{
        use $library::{PublicKey, SecretKey, $curve as C};
        Curve {
            name: $name,
            jwk_name: $jwk_name,
            oid: C::OID,
            explicit: explicit_curves::$explicit,
            width: $width,
            generate: || {
                Some(SecretKey::try_generate_from_rng(&mut minode_world::random::Entropy).ok()?.to_bytes().to_vec())
            },
            point_of: |scalar| {
                Some(SecretKey::from_slice(scalar).ok()?.public_key().to_sec1_point(false).as_bytes().to_vec())
            },
            convert: |point, compress| {
                Some(PublicKey::from_sec1_bytes(point).ok()?.to_sec1_point(compress).as_bytes().to_vec())
            },
            agree: |scalar, point| {
                let shared =
                    SecretKey::from_slice(scalar).ok()?.diffie_hellman(&PublicKey::from_sec1_bytes(point).ok()?);
                Some(shared.raw_secret_bytes().to_vec())
            },
            sign: |scalar, digest, noise| {
                let secret = SecretKey::from_slice(scalar).ok()?.to_nonzero_scalar();
                Some(sign_prehashed_rfc6979::<C, sha2::Sha512>(&secret, digest, noise).0.to_vec())
            },
            verify: |point, digest, signature| {
                // OpenSSL accepts both of a signature's two forms, and k256 only the lower.
                let signature = Signature::<C>::from_slice(signature).ok()?.normalize_s();
                verify_prehashed::<C>(&PublicKey::from_sec1_bytes(point).ok()?.to_projective(), digest, &signature).ok()
            },
        }
    }};
}

pub(super) static CURVES: [Curve; 4] = [
    curve!(p256::NistP256, "prime256v1", "P-256", 32, P256),
    curve!(k256::Secp256k1, "secp256k1", "secp256k1", 32, K256),
    curve!(p384::NistP384, "secp384r1", "P-384", 48, P384),
    curve!(p521::NistP521, "secp521r1", "P-521", 66, P521),
];

impl Curve {
    pub(super) fn named(name: &str) -> Outcome<&'static Self> {
        let found = CURVES.iter().find(|curve| curve.name == name || curve.jwk_name == name);
        found.ok_or_else(|| errors::ERR_CRYPTO_INVALID_CURVE.failure())
    }

    fn parameters(&self, is_explicit: bool) -> Vec<u8> {
        if is_explicit {
            base64_simd::STANDARD.decode_to_vec(self.explicit).unwrap_or_default()
        } else {
            asn1::oid(self.oid)
        }
    }
}

pub(super) struct EcKey {
    curve: &'static Curve,
    /// Whether its encodings spell the curve out rather than name it.
    is_explicit: bool,
    point: Vec<u8>,
    scalar: Option<Vec<u8>>,
    signer: P256Signer,
}

impl EcKey {
    pub(super) fn generate(curve: &'static Curve, is_explicit: bool) -> Outcome<Self> {
        let key = (curve.generate)().and_then(|scalar| Self::from_scalar(curve, is_explicit, &scalar));
        key.ok_or_else(|| Failure::plain("Key generation failed"))
    }

    pub(super) fn from_scalar(curve: &'static Curve, is_explicit: bool, scalar: &[u8]) -> Option<Self> {
        let scalar = asn1::widen(scalar, curve.width)?;
        Some(Self {
            curve,
            is_explicit,
            point: (curve.point_of)(&scalar)?,
            scalar: Some(scalar),
            signer: P256Signer::default(),
        })
    }

    pub(super) fn from_point(curve: &'static Curve, is_explicit: bool, point: &[u8]) -> Option<Self> {
        Some(Self {
            curve,
            is_explicit,
            point: (curve.convert)(point, false)?,
            scalar: None,
            signer: P256Signer::default(),
        })
    }

    /// A private key in SEC 1 form may carry the `parameters` itself.
    pub(super) fn decode(parameters: Option<&[u8]>, half: Half<'_>) -> Option<Self> {
        let fields = if let Half::Private(der) = half { asn1::items(der)? } else { Vec::new() };
        let parameters = parameters.or_else(|| asn1::find_field(&fields, 0))?;
        let is_explicit = asn1::items(parameters).is_some();
        let curve = CURVES.iter().find(|curve| curve.parameters(is_explicit) == parameters)?;
        match half {
            Half::Public(point) => Self::from_point(curve, is_explicit, point),
            Half::Private(_) => Self::from_scalar(curve, is_explicit, asn1::body(fields.get(1)?, Tag::OctetString)?),
        }
    }

    pub(super) fn from_jwk(jwk: &Value, needs_private: bool) -> Option<Self> {
        let curve = CURVES.iter().find(|curve| jwk["crv"] == curve.jwk_name)?;
        let coordinate = |name| asn1::widen(&jwk_bytes(jwk, name)?, curve.width);
        let public =
            Self::from_point(curve, false, &[vec![UNCOMPRESSED], coordinate("x")?, coordinate("y")?].concat())?;
        if !needs_private {
            return Some(public);
        }
        Self::from_scalar(curve, false, &jwk_bytes(jwk, "d")?).filter(|private| private.point == public.point)
    }

    fn scalar(&self) -> Outcome<&[u8]> {
        self.scalar.as_deref().ok_or(UNSUITABLE_KEY)
    }

    /// The message of a request for P-256 with SHA-256.
    fn usual_message<'a>(&self, request: &'a Request) -> Outcome<Option<&'a [u8]>> {
        let is_usual = self.curve.jwk_name == "P-256" && request.hash("sha256")?.name() == "sha256";
        Ok(request.message().filter(|_| is_usual))
    }

    /// An `ECPrivateKey`. Inside PKCS #8 it does not name its curve.
    pub(super) fn sec1(&self, names_curve: bool) -> Outcome<Vec<u8>> {
        let curve = if names_curve { asn1::field(0, &self.curve.parameters(self.is_explicit)) } else { Vec::new() };
        Ok(asn1::sequence(&[
            asn1::integer(&[1]),
            asn1::octets(self.scalar()?),
            curve,
            asn1::field(1, &asn1::bits(&self.point)),
        ]))
    }
}

impl Asymmetric for EcKey {
    fn type_name(&self) -> &'static str {
        "ec"
    }

    fn details(&self) -> Value {
        json!({ "namedCurve": self.curve.name })
    }

    fn is_private(&self) -> bool {
        self.scalar.is_some()
    }

    fn identifier(&self) -> Vec<u8> {
        asn1::sequence(&[asn1::oid(OID), self.curve.parameters(self.is_explicit)])
    }

    fn public_bytes(&self) -> Vec<u8> {
        self.point.clone()
    }

    fn private_bytes(&self) -> Outcome<Vec<u8>> {
        self.sec1(false)
    }

    fn jwk(&self) -> Outcome<Value> {
        let (x, y) = self.point[1..].split_at(self.curve.width);
        let mut jwk = json!({ "kty": "EC", "x": base64url(x), "y": base64url(y), "crv": self.curve.jwk_name });
        if let Some(scalar) = &self.scalar {
            jwk["d"] = base64url(scalar);
        }
        Ok(jwk)
    }

    fn cost(&self) -> u64 {
        5 * (self.curve.width as u64).pow(3)
    }

    fn sign(&self, request: &Request) -> Outcome<Vec<u8>> {
        let scalar = self.scalar()?;
        let pair = match self.usual_message(request)?.and_then(|message| self.signer.sign(scalar, &self.point, message))
        {
            Some(pair) => pair,
            None => {
                (self.curve.sign)(scalar, &request.digest("sha256")?.1, &random_bytes(32)?).ok_or(UNSUITABLE_KEY)?
            }
        };
        let (r, s) = pair.split_at(self.curve.width);
        request.encode_pair(r, s, self.curve.width)
    }

    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool> {
        let pair = request.decode_pair(signature, self.curve.width);
        if let Some(message) = self.usual_message(request)? {
            return Ok(pair.is_some_and(|pair| assembly::verify_p256(&self.point, message, &pair)));
        }
        let (_, digest) = request.digest("sha256")?;
        Ok(pair.and_then(|pair| (self.curve.verify)(&self.point, &digest, &pair)).is_some())
    }

    fn agree(&self, peer: &dyn Asymmetric) -> Outcome<Vec<u8>> {
        let shared =
            (self.curve.agree)(self.scalar()?, &peer.public_bytes()).filter(|_| peer.details() == self.details());
        shared.ok_or_else(|| errors::ERR_OSSL_MISMATCHING_DOMAIN_PARAMETERS.failure())
    }
}
