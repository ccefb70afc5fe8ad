//! The computations of `crypto.subtle`. Each is one trip to the pool, on arguments that js-lib has checked.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_error, js_string};
use minode_host::Exports;
use minode_host::errors::{OrThrow, Outcome};
use subtle::ConstantTimeEq;

use super::rsa::{OAEP_PADDING, PSS_PADDING};
use super::{Key, Request, SharedKey, object};
use crate::bytes::{Bytes, new_array_buffer};
use crate::crypto::argon2::Recipe;
use crate::crypto::cipher::Direction;
use crate::crypto::digest::{Algorithm, Uses};
use crate::crypto::one_shot::OneShot;
use crate::crypto::work::Work;
use crate::crypto::{kdf, random};

const METHODS: [&str; 10] = [
    "crypto.subtle.decrypt",
    "crypto.subtle.deriveBits",
    "crypto.subtle.deriveKey",
    "crypto.subtle.digest",
    "crypto.subtle.encrypt",
    "crypto.subtle.generateKey",
    "crypto.subtle.sign",
    "crypto.subtle.unwrapKey",
    "crypto.subtle.verify",
    "crypto.subtle.wrapKey",
];

/// The method that the program called, and the function that is given `(error, result)`.
#[derive(TryFromJs)]
struct Call {
    method: Method,
    done: JsObject,
}

struct Method(&'static str);

impl TryFromJs for Method {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let name = String::try_from_js(value, context)?;
        let label = METHODS.into_iter().find(|label| label.rsplit('.').next() == Some(&name));
        label.map(Self).ok_or_else(|| js_error!(TypeError: "{} makes no trip to the pool", name))
    }
}

impl Call {
    fn work(self, nanoseconds: u64) -> Work {
        Work { label: self.method.0, nanoseconds, callback: Some(self.done) }
    }

    /// Yields an `ArrayBuffer`.
    fn bytes(
        self,
        nanoseconds: u64,
        compute: impl FnOnce() -> Outcome<Vec<u8>> + Send + 'static,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        self.work(nanoseconds).run(compute, new_array_buffer, context)
    }
}

/// A hash function of fixed length, as `{ name }`.
#[derive(Clone, Copy)]
struct Hash(&'static Algorithm, &'static Uses);

impl TryFromJs for Hash {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let name = value.to_object(context)?.get(js_string!("name"), context)?;
        let (algorithm, uses) = Algorithm::fixed(&String::try_from_js(&name, context)?).or_throw(context)?;
        Ok(Self(algorithm, uses))
    }
}

/// What a buffer holds at the time of the call.
struct Data(Vec<u8>);

impl TryFromJs for Data {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Ok(Self(Bytes::try_from_js(value, context)?.to_vec()))
    }
}

/// Roughly the nanoseconds that one pass over `data` takes, and one use of `key`.
fn cost(data: &[u8], key: &Key) -> u64 {
    2 * data.len() as u64 + key.asymmetric().map_or(0, |key| key.cost())
}

fn digest(call: Call, Hash(algorithm, _): Hash, Data(data): Data, context: &mut Context) -> JsResult<JsValue> {
    call.bytes(2 * data.len() as u64, move || Ok(algorithm.digest(&data)), context)
}

/// How a signature is made. With a secret key it is an HMAC.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Signing {
    key: SharedKey,
    hash: Option<Hash>,
    /// Only RSA-PSS has one.
    salt_length: Option<u32>,
}

impl Signing {
    fn request(&self, data: Vec<u8>) -> Request {
        Request {
            algorithm: self.hash.map(|hash| hash.0),
            data,
            is_digest: false,
            original: None,
            padding: self.salt_length.map(|_| PSS_PADDING),
            salt_length: self.salt_length.map(|length| i32::try_from(length).unwrap_or(i32::MAX)),
            is_p1363: true,
        }
    }

    fn sign(&self, data: Vec<u8>) -> Outcome<Vec<u8>> {
        let (Key::Secret(secret), Some(Hash(algorithm, uses))) = (&*self.key.0, self.hash) else {
            return self.key.0.asymmetric()?.sign(&self.request(data));
        };
        let mut mac = vec![0; algorithm.size];
        let mut state = (uses.hmac)(secret).expect("HMAC takes a key of any length");
        state.absorb(&data);
        state.finish(&mut mac);
        Ok(mac)
    }

    fn verify(&self, data: Vec<u8>, signature: &[u8]) -> Outcome<bool> {
        match &*self.key.0 {
            Key::Secret(_) => Ok(self.sign(data)?.ct_eq(signature).into()),
            Key::Asymmetric(key) => key.verify(&self.request(data), signature),
        }
    }
}

fn sign(call: Call, signing: Signing, Data(data): Data, context: &mut Context) -> JsResult<JsValue> {
    call.bytes(cost(&data, &signing.key.0), move || signing.sign(data), context)
}

fn verify(
    call: Call,
    signing: Signing,
    Data(data): Data,
    Data(signature): Data,
    context: &mut Context,
) -> JsResult<JsValue> {
    let work = call.work(cost(&data, &signing.key.0));
    work.run(move || signing.verify(data, &signature), |verdict, _| Ok(verdict.into()), context)
}

/// The members of the standard's dictionaries for AES and ChaCha20.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct CipherParameters {
    name: String,
    iv: Option<Data>,
    additional_data: Option<Data>,
    tag_length: Option<u32>,
    counter: Option<Data>,
    length: Option<u32>,
}

fn encipher(
    call: Call,
    SharedKey(key): SharedKey,
    parameters: CipherParameters,
    encrypts: bool,
    Data(data): Data,
    context: &mut Context,
) -> JsResult<JsValue> {
    let CipherParameters { name, iv, additional_data, tag_length, counter, length } = parameters;
    let [iv, associated] = [iv.or(counter), additional_data].map(|data| data.map(|data| data.0).unwrap_or_default());
    let tag_length = tag_length.unwrap_or(u128::BITS) as usize / 8;
    let nanoseconds = cost(&data, &key);
    let compute = move || {
        let cipher =
            OneShot { key: key.secret()?, direction: if encrypts { Direction::Encrypt } else { Direction::Decrypt } };
        match name.as_str() {
            "AES-CBC" => cipher.cbc(&iv, &data),
            "AES-CTR" => cipher.ctr(&iv, length.unwrap_or(u128::BITS), &data),
            "AES-GCM" => cipher.aead("gcm", &iv, &associated, tag_length, &data),
            "ChaCha20-Poly1305" => cipher.aead(&name, &iv, &associated, tag_length, &data),
            _ => cipher.wrap(&data),
        }
    };
    call.bytes(nanoseconds, compute, context)
}

/// A public key encrypts, and a private one decrypts.
fn oaep(
    call: Call,
    SharedKey(key): SharedKey,
    Hash(algorithm, _): Hash,
    label: Option<Data>,
    Data(data): Data,
    context: &mut Context,
) -> JsResult<JsValue> {
    let nanoseconds = cost(&data, &key);
    let compute = move || {
        let operation = if key.asymmetric()?.is_private() { "privateDecrypt" } else { "publicEncrypt" };
        key.rsa()?.transform(operation, OAEP_PADDING, algorithm, label.map(|label| label.0).unwrap_or_default(), &data)
    };
    call.bytes(nanoseconds, compute, context)
}

/// The members of the standard's dictionaries for PBKDF2, which has `iterations`, and HKDF, which has `info`.
#[derive(TryFromJs)]
struct Derivation {
    hash: Hash,
    salt: Data,
    iterations: Option<u32>,
    info: Option<Data>,
}

fn derive(
    call: Call,
    SharedKey(key): SharedKey,
    derivation: Derivation,
    length: usize,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Derivation { hash: Hash(algorithm, uses), salt: Data(salt), iterations, info } = derivation;
    let nanoseconds = kdf::pbkdf2_cost(algorithm, iterations.unwrap_or(1), length);
    let compute = move || {
        let secret = key.secret()?;
        kdf::derive(length, |out| match iterations {
            Some(rounds) => (uses.pbkdf2)(secret, &salt, rounds, out),
            None => (uses.hkdf)(secret, &salt, &info.map(|info| info.0).unwrap_or_default(), out),
        })
    };
    call.bytes(nanoseconds, compute, context)
}

#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Argon2Params {
    name: String,
    nonce: Data,
    parallelism: u32,
    memory: u32,
    passes: u32,
    secret_value: Option<Data>,
    associated_data: Option<Data>,
}

fn argon2(
    call: Call,
    SharedKey(key): SharedKey,
    given: Argon2Params,
    length: usize,
    context: &mut Context,
) -> JsResult<JsValue> {
    let bytes = |data: Option<Data>| data.map(|data| data.0).unwrap_or_default();
    let recipe = Recipe {
        variant: Recipe::variant_named(&given.name.to_lowercase()).unwrap_or_default(),
        nonce: given.nonce.0,
        lanes: given.parallelism,
        memory: given.memory,
        passes: given.passes,
        secret: bytes(given.secret_value),
        associated: bytes(given.associated_data),
    };
    call.bytes(recipe.nanoseconds(), move || recipe.derive(key.secret()?, length), context)
}

fn agree(
    call: Call,
    SharedKey(own): SharedKey,
    SharedKey(peer): SharedKey,
    context: &mut Context,
) -> JsResult<JsValue> {
    call.bytes(cost(&[], &own), move || own.asymmetric()?.agree(peer.asymmetric()?), context)
}

pub(in crate::crypto) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("digest", digest)
        .function("sign", sign)
        .function("verify", verify)
        .function("encipher", encipher)
        .function("oaep", oaep)
        .function("derive", derive)
        .function("argon2", argon2)
        .function("agree", agree)
        .function("random", |call: Call, length: usize, context: &mut Context| {
            call.bytes(3 * length as u64, move || random::random_bytes(length), context)
        })
        .function("generatePair", |call: Call, recipe: JsValue, context: &mut Context| {
            object::generate_pair(&recipe, |nanoseconds| call.work(nanoseconds), context)
        });
}
