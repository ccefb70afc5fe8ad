//! Key derivation: PBKDF2, scrypt and HKDF.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use minode_host::{Exports, errors, validate};

use super::digest::Algorithm;
use super::failure::{Failure, OrThrow, Outcome, zeroes};
use super::input;
use super::work::Work;
use crate::bytes::{new_array_buffer, new_buffer};
use crate::inspect::text::lossy;

const INT32_MAX: i64 = i32::MAX as i64;
const MOST_INFO_BYTES: usize = 1024;
/// HKDF counts its blocks in one byte.
const MOST_HKDF_BLOCKS: usize = 255;

/// Which of a function's two forms was called.
#[derive(Clone, Copy)]
enum Form {
    Callback(&'static str),
    Sync(&'static str),
}

impl Form {
    fn work(self, callback: &JsValue, nanoseconds: u64, context: &mut Context) -> JsResult<Work> {
        Ok(match self {
            Self::Callback(label) => {
                Work { label, nanoseconds, callback: Some(validate::function(callback, "callback", context)?) }
            }
            Self::Sync(label) => Work { label, nanoseconds, callback: None },
        })
    }
}

fn derive(length: usize, fill: impl FnOnce(&mut [u8]) -> bool) -> Outcome<Vec<u8>> {
    let mut key = zeroes(length)?;
    if length > 0 && fill(&mut key) { Ok(key) } else { Err(Failure::plain("Deriving bits failed")) }
}

fn pbkdf2(form: Form, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let digest = Some(args.get_or_undefined(4)).filter(|digest| !digest.is_callable()).cloned().unwrap_or_default();
    let digest = lossy(&validate::string(&digest, "digest", context)?);
    let password = input::binary(args.get_or_undefined(0), "password", context)?;
    let salt = input::binary(args.get_or_undefined(1), "salt", context)?;
    let rounds = validate::integer(args.get_or_undefined(2), "iterations", 1..=INT32_MAX, context)? as u32;
    let length = validate::integer(args.get_or_undefined(3), "keylen", 0..=INT32_MAX, context)? as usize;
    let (algorithm, uses) = Algorithm::fixed(&digest).or_throw(context)?;

    let per_round = if algorithm.size > 32 { 600 } else { 200 };
    let nanoseconds = (u64::from(rounds) * per_round).saturating_mul(length.div_ceil(algorithm.size) as u64);
    let compute = move || derive(length, |key| (uses.pbkdf2)(&password, &salt, rounds, key));
    form.work(args.get_or_undefined(5), nanoseconds, context)?.run(compute, new_buffer, context)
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
                    let message =
                        format!("Option \"{}\" cannot be used in combination with option \"{name}\"", names[0]);
                    return Err(errors::type_error("ERR_INCOMPATIBLE_OPTION_PAIR", &message, context));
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
        let invalid =
            |detail| Failure::Range("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", format!("Invalid scrypt params{detail}"));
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

fn scrypt(form: Form, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let password = input::binary(args.get_or_undefined(0), "password", context)?;
    let salt = input::binary(args.get_or_undefined(1), "salt", context)?;
    let length = validate::integer(args.get_or_undefined(2), "keylen", 0..=INT32_MAX, context)? as usize;
    let (options, callback) = match (form, args.get_or_undefined(3), args.get_or_undefined(4)) {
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
            .map_err(|_| Failure::out_of_memory())?;
        derive(length, |key| scrypt::scrypt(&password, &salt, &params, key).is_ok())
    };
    work.run(compute, new_buffer, context)
}

fn hkdf(form: Form, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let digest = lossy(&validate::string(args.get_or_undefined(0), "digest", context)?);
    let key = input::secret(args.get_or_undefined(1), "ikm", context)?;
    let salt = input::binary(args.get_or_undefined(2), "salt", context)?;
    let info = input::binary(args.get_or_undefined(3), "info", context)?;
    let length = validate::integer(args.get_or_undefined(4), "length", 0..=INT32_MAX, context)? as usize;
    if info.len() > MOST_INFO_BYTES {
        return Err(errors::out_of_range("info", "must not contain more than 1024 bytes", &info.len().into(), context));
    }
    let work = form.work(args.get_or_undefined(5), 2 * key.len() as u64 + 10 * length as u64, context)?;
    let (algorithm, uses) = Algorithm::fixed(&digest).or_throw(context)?;
    if length > MOST_HKDF_BLOCKS * algorithm.size {
        return Err(errors::range_error("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length", context));
    }
    work.run(move || derive(length, |out| (uses.hkdf)(&key, &salt, &info, out)), new_array_buffer, context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw_with_length("pbkdf2", 6, |_, args, context| pbkdf2(Form::Callback("crypto.pbkdf2"), args, context))
        .raw_with_length("pbkdf2Sync", 5, |_, args, context| pbkdf2(Form::Sync("crypto.pbkdf2Sync"), args, context))
        .raw_with_length("scrypt", 4, |_, args, context| scrypt(Form::Callback("crypto.scrypt"), args, context))
        .raw_with_length("scryptSync", 3, |_, args, context| scrypt(Form::Sync("crypto.scryptSync"), args, context))
        .raw_with_length("hkdf", 6, |_, args, context| hkdf(Form::Callback("crypto.hkdf"), args, context))
        .raw_with_length("hkdfSync", 5, |_, args, context| hkdf(Form::Sync("crypto.hkdfSync"), args, context));
}
