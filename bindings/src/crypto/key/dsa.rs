//! DSA keys.

use crypto_bigint::BoxedUint;
use dsa::signature::hazmat::{PrehashVerifier, RandomizedPrehashSigner};
use dsa::{Components, KeySize, Signature, SigningKey, VerifyingKey};
use minode_world::random::Entropy;
use pkcs8::der::Encode;
use pkcs8::{DecodePrivateKey, DecodePublicKey, ObjectIdentifier};
use serde_json::{Value, json};

use super::formats::Half;
use super::{Asymmetric, Request, asn1};
use crate::crypto::failure::UNSUITABLE_KEY;
use crate::crypto::prime::exponentiation_cost;
use minode_host::errors;
use minode_host::errors::{Failure, Outcome};

pub(super) const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10040.4.1");

pub(super) struct DsaKey {
    public: VerifyingKey,
    private: Option<SigningKey>,
}

impl DsaKey {
    pub(super) fn generate(modulus: u32, divisor: Option<u32>) -> Outcome<Self> {
        let size = match (modulus, divisor) {
            #[allow(deprecated, reason = "Node still makes these")]
            (1024, None | Some(160)) => KeySize::DSA_1024_160,
            (2048, None | Some(224)) => KeySize::DSA_2048_224,
            (2048, Some(256)) => KeySize::DSA_2048_256,
            (3072, None | Some(256)) => KeySize::DSA_3072_256,
            _ => return Err(errors::ERR_NOT_IMPLEMENTED.with([&"A DSA key of a size that FIPS 186 does not list"])),
        };
        let components = Components::try_generate_from_rng_with_key_size(&mut Entropy, size).map_err(Failure::plain)?;
        SigningKey::try_generate_from_rng_with_components(&mut Entropy, components)
            .map(Self::from)
            .map_err(Failure::plain)
    }

    /// The crate reads only whole containers, so the pieces are put back into one.
    pub(super) fn decode(parameters: &[u8], half: Half<'_>) -> Option<Self> {
        let identifier = asn1::sequence(&[asn1::oid(OID), parameters.to_vec()]);
        match half {
            Half::Public(der) => {
                let public = VerifyingKey::from_public_key_der(&asn1::sequence(&[identifier, asn1::bits(der)])).ok()?;
                Some(Self { public, private: None })
            }
            Half::Private(der) => {
                SigningKey::from_pkcs8_der(&asn1::sequence(&[asn1::integer(&[0]), identifier, asn1::octets(der)]))
                    .ok()
                    .map(Self::from)
            }
        }
    }

    /// OpenSSL's own format: a version, `p`, `q`, `g`, and the public and the private number.
    pub(super) fn decode_traditional(der: &[u8]) -> Option<Self> {
        let [_, p, q, g, _, x] = asn1::items(der)?[..] else { return None };
        Self::decode(&asn1::sequence(&[p, q, g].map(<[u8]>::to_vec)), Half::Private(x))
    }

    fn modulus_bits(&self) -> u32 {
        self.public.components().p().bit_width_vartime()
    }

    fn width(&self) -> usize {
        self.public.components().q().bit_width_vartime().div_ceil(8) as usize
    }
}

impl From<SigningKey> for DsaKey {
    fn from(private: SigningKey) -> Self {
        Self { public: private.verifying_key().clone(), private: Some(private) }
    }
}

impl Asymmetric for DsaKey {
    fn type_name(&self) -> &'static str {
        "dsa"
    }

    fn details(&self) -> Value {
        json!({ "modulusLength": self.modulus_bits(), "divisorLength": self.public.components().q().bit_width_vartime() })
    }

    fn is_private(&self) -> bool {
        self.private.is_some()
    }

    fn identifier(&self) -> Vec<u8> {
        asn1::sequence(&[asn1::oid(OID), self.public.components().to_der().unwrap_or_default()])
    }

    fn public_bytes(&self) -> Vec<u8> {
        asn1::integer(&self.public.y().to_be_bytes())
    }

    fn private_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(asn1::integer(&self.private.as_ref().ok_or(UNSUITABLE_KEY)?.x().to_be_bytes()))
    }

    fn jwk(&self) -> Outcome<Value> {
        Err(super::no_jwk())
    }

    fn cost(&self) -> u64 {
        exponentiation_cost(self.modulus_bits().into())
    }

    fn sign(&self, request: &Request) -> Outcome<Vec<u8>> {
        let private = self.private.as_ref().ok_or(UNSUITABLE_KEY)?;
        let signature =
            private.sign_prehash_with_rng(&mut Entropy, &request.digest("sha256")?.1).map_err(Failure::plain)?;
        request.encode_pair(&signature.r().to_be_bytes(), &signature.s().to_be_bytes(), self.width())
    }

    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool> {
        let (_, digest) = request.digest("sha256")?;
        let signature = request.decode_pair(signature, self.width()).and_then(|pair| {
            let (r, s) = pair.split_at(self.width());
            Signature::from_components(BoxedUint::from_be_slice_vartime(r), BoxedUint::from_be_slice_vartime(s))
        });
        Ok(signature.is_some_and(|signature| self.public.verify_prehash(&digest, &signature).is_ok()))
    }
}
