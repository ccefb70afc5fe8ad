//! Key derivation: PBKDF2, scrypt and HKDF.

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_host::errors::{Failure, OrThrow, Outcome};
use minode_host::{Exports, errors, lossy, validate};

use super::digest::Algorithm;
use super::failure::zeroes;
use super::input;
use super::work::Work;
use crate::bytes::{new_array_buffer, new_buffer};

const INT32_MAX: i64 = i32::MAX as i64;
const MOST_INFO_BYTES: usize = 1024;
/// HKDF counts its blocks in one byte.
const MOST_HKDF_BLOCKS: usize = 255;

/// Which of a function's two forms was called.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Callback(&'static str),
    Sync(&'static str),
}

impl Form {
    pub(super) fn work(self, callback: &JsValue, nanoseconds: u64, context: &mut Context) -> JsResult<Work> {
        Ok(match self {
            Self::Callback(label) => {
                Work { label, nanoseconds, callback: Some(validate::function(callback, "callback", context)?) }
            }
            Self::Sync(label) => Work { label, nanoseconds, callback: None },
        })
    }
}

/// Roughly the nanoseconds that PBKDF2 takes for `length` bytes.
pub(super) fn pbkdf2_cost(algorithm: &Algorithm, rounds: u32, length: usize) -> u64 {
    let per_round = if algorithm.size > 32 { 600 } else { 200 };
    (u64::from(rounds) * per_round).saturating_mul(length.div_ceil(algorithm.size) as u64)
}

pub(super) fn derive(length: usize, fill: impl FnOnce(&mut [u8]) -> bool) -> Outcome<Vec<u8>> {
    let mut key = zeroes(length)?;
    if length > 0 && fill(&mut key) { Ok(key) } else { Err(Failure::plain("Deriving bits failed")) }
}

fn pbkdf2(
    form: Form,
) -> impl Fn(JsValue, JsValue, JsValue, JsValue, JsValue, JsValue, &mut Context) -> JsResult<JsValue> + Copy {
    move |password, salt, iterations, keylen, digest, callback, context| {
        let digest = Some(digest).filter(|digest| !digest.is_callable()).unwrap_or_default();
        let digest = lossy(&validate::string(&digest, "digest", context)?);
        let password = input::binary(&password, "password", context)?;
        let salt = input::binary(&salt, "salt", context)?;
        let rounds = validate::integer(&iterations, "iterations", 1..=INT32_MAX, context)? as u32;
        let length = validate::integer(&keylen, "keylen", 0..=INT32_MAX, context)? as usize;
        let (algorithm, uses) = Algorithm::fixed(&digest).or_throw(context)?;

        let nanoseconds = pbkdf2_cost(algorithm, rounds, length);
        let compute = move || derive(length, |key| (uses.pbkdf2)(&password, &salt, rounds, key));
        form.work(&callback, nanoseconds, context)?.run(compute, new_buffer, context)
    }
}

/// scrypt's cost parameters. Zero stands for the default.
struct Cost {
    n: u64,
    r: u64,
    p: u64,
    most_memory: u64,
}

impl Cost {
    fn from_js(options: &JsValue, context: &mut Context) -> JsResult<Self> {
        let options = if options.is_undefined() { JsObject::with_null_proto() } else { options.to_object(context)? };
        let mut read = |names: &[&str], most: i64, default: u64| {
            let mut found = None;
            for &name in names {
                let value = options.get(JsString::from(name), context)?;
                if value.is_undefined() {
                    continue;
                }
                if found.replace(validate::integer(&value, name, 0..=most, context)? as u64).is_some() {
                    return Err(errors::ERR_INCOMPATIBLE_OPTION_PAIR.with([&names[0], &name]).into_js(context));
                }
            }
            Ok(found.filter(|&value| value != 0).unwrap_or(default))
        };
        Ok(Self {
            n: read(&["N", "cost"], u32::MAX.into(), 16384)?,
            r: read(&["r", "blockSize"], u32::MAX.into(), 8)?,
            p: read(&["p", "parallelization"], u32::MAX.into(), 1)?,
            most_memory: read(&["maxmem"], *validate::SAFE_INTEGERS.end(), 32 << 20)?,
        })
    }

    /// The bytes of the lookup table and the working blocks.
    fn memory(&self) -> u64 {
        (128 * self.r).saturating_mul(self.n + self.p + 2)
    }

    /// Applies the limits of RFC 7914, and `maxmem`.
    fn params(&self) -> Outcome<scrypt::Params> {
        let invalid = |detail| errors::ERR_CRYPTO_INVALID_SCRYPT_PARAMS.with([&detail]);
        if self.n < 2 || !self.n.is_power_of_two() {
            return Err(invalid(""));
        }
        if u64::from(self.n.ilog2()) >= 16 * self.r || self.r * self.p >= 1 << 30 || self.memory() > self.most_memory {
            return Err(invalid(": error:030000AC:digital envelope routines::memory limit exceeded"));
        }
        scrypt::Params::new(self.n.ilog2() as u8, self.r as u32, self.p as u32, scrypt::Params::RECOMMENDED_LEN)
            .map_err(|_| invalid(""))
    }
}

fn scrypt(
    form: Form,
) -> impl Fn(JsValue, JsValue, JsValue, JsValue, JsValue, &mut Context) -> JsResult<JsValue> + Copy {
    move |password, salt, keylen, options, callback, context| {
        let password = input::binary(&password, "password", context)?;
        let salt = input::binary(&salt, "salt", context)?;
        let length = validate::integer(&keylen, "keylen", 0..=INT32_MAX, context)? as usize;
        let (options, callback) = match (form, &options, &callback) {
            (Form::Callback(_), callback, none) if none.is_undefined() => (none, callback),
            (_, options, callback) => (options, callback),
        };
        let cost = Cost::from_js(options, context)?;
        let work = form.work(callback, (cost.n * 250).saturating_mul(cost.r * cost.p), context)?;
        let params = cost.params().or_throw(context)?;
        let compute = move || {
            if length == 0 {
                return Ok(Vec::new());
            }
            // The crate allocates its own table, and aborts if it cannot.
            Vec::<u8>::new()
                .try_reserve_exact((128 * cost.r * cost.n.max(cost.p)) as usize)
                .map_err(|_| errors::ERR_MEMORY_ALLOCATION_FAILED)?;
            derive(length, |key| scrypt::scrypt(&password, &salt, &params, key).is_ok())
        };
        work.run(compute, new_buffer, context)
    }
}

fn hkdf(
    form: Form,
) -> impl Fn(JsValue, JsValue, JsValue, JsValue, JsValue, JsValue, &mut Context) -> JsResult<JsValue> + Copy {
    move |digest, ikm, salt, info, length, callback, context| {
        let digest = lossy(&validate::string(&digest, "digest", context)?);
        let key = input::secret(&ikm, "ikm", context)?;
        let salt = input::binary(&salt, "salt", context)?;
        let info = input::binary(&info, "info", context)?;
        let length = validate::integer(&length, "length", 0..=INT32_MAX, context)? as usize;
        if info.len() > MOST_INFO_BYTES {
            return Err(errors::out_of_range(
                "info",
                "must not contain more than 1024 bytes",
                &info.len().into(),
                context,
            ));
        }
        let work = form.work(&callback, 2 * key.len() as u64 + 10 * length as u64, context)?;
        let (algorithm, uses) = Algorithm::fixed(&digest).or_throw(context)?;
        if length > MOST_HKDF_BLOCKS * algorithm.size {
            return Err(errors::ERR_CRYPTO_INVALID_KEYLEN.into_js(context));
        }
        work.run(move || derive(length, |out| (uses.hkdf)(&key, &salt, &info, out)), new_array_buffer, context)
    }
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .method("pbkdf2", 6, pbkdf2(Form::Callback("crypto.pbkdf2")))
        .method("pbkdf2Sync", 5, pbkdf2(Form::Sync("crypto.pbkdf2Sync")))
        .method("scrypt", 4, scrypt(Form::Callback("crypto.scrypt")))
        .method("scryptSync", 3, scrypt(Form::Sync("crypto.scryptSync")))
        .method("hkdf", 6, hkdf(Form::Callback("crypto.hkdf")))
        .method("hkdfSync", 5, hkdf(Form::Sync("crypto.hkdfSync")));
}
