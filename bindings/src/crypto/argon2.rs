//! Argon2, for `crypto.argon2` and `crypto.subtle`.

use argon2::{Algorithm, Argon2, AssociatedData, Block, ParamsBuilder, Version};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_host::errors::{Failure, Outcome};
use minode_host::{Exports, errors, lossy, validate};

use super::input;
use super::kdf::{self, Form};
use crate::bytes::new_buffer;

const VARIANTS: [(&str, Algorithm); 3] =
    [("argon2d", Algorithm::Argon2d), ("argon2i", Algorithm::Argon2i), ("argon2id", Algorithm::Argon2id)];
const MOST: i64 = u32::MAX as i64;
const MOST_LANES: i64 = (1 << 24) - 1;
const NANOSECONDS_A_BLOCK: u64 = 600;

/// All that a derivation needs but the password.
pub(super) struct Recipe {
    pub(super) variant: Algorithm,
    pub(super) nonce: Vec<u8>,
    pub(super) lanes: u32,
    /// In blocks of 1 KiB.
    pub(super) memory: u32,
    pub(super) passes: u32,
    pub(super) secret: Vec<u8>,
    pub(super) associated: Vec<u8>,
}

impl Recipe {
    pub(super) fn variant_named(name: &str) -> Option<Algorithm> {
        VARIANTS.iter().find(|(known, _)| *known == name).map(|(_, variant)| *variant)
    }

    pub(super) fn nanoseconds(&self) -> u64 {
        (u64::from(self.memory) * u64::from(self.passes)).saturating_mul(NANOSECONDS_A_BLOCK)
    }

    pub(super) fn derive(&self, password: &[u8], length: usize) -> Outcome<Vec<u8>> {
        let associated = AssociatedData::new(&self.associated)
            .map_err(|_| errors::ERR_NOT_IMPLEMENTED.with([&"Argon2 with more than 32 bytes of associated data"]))?;
        let mut builder = ParamsBuilder::new();
        builder.m_cost(self.memory).t_cost(self.passes).p_cost(self.lanes).data(associated);
        let params = builder.build().map_err(Failure::plain)?;
        let mut blocks = Vec::new();
        blocks.try_reserve_exact(params.block_count()).map_err(|_| errors::ERR_MEMORY_ALLOCATION_FAILED)?;
        blocks.resize(params.block_count(), Block::default());
        let hasher =
            Argon2::new_with_secret(&self.secret, self.variant, Version::V0x13, params).map_err(Failure::plain)?;
        kdf::derive(length, |out| hasher.hash_password_into_with_memory(password, &self.nonce, out, blocks).is_ok())
    }
}

/// The second argument of `crypto.argon2`.
struct Parameters(JsObject);

impl Parameters {
    fn bytes(&self, name: &str, is_optional: bool, context: &mut Context) -> JsResult<Vec<u8>> {
        let value = self.0.get(JsString::from(name), context)?;
        if is_optional && value.is_undefined() {
            return Ok(Vec::new());
        }
        input::binary(&value, &format!("parameters.{name}"), context)
    }

    fn count(&self, name: &str, range: std::ops::RangeInclusive<i64>, context: &mut Context) -> JsResult<u32> {
        let value = self.0.get(JsString::from(name), context)?;
        Ok(validate::integer(&value, format_args!("parameters.{name}"), range, context)? as u32)
    }
}

fn argon2(form: Form) -> impl Fn(JsValue, JsValue, JsValue, &mut Context) -> JsResult<JsValue> + Copy {
    move |algorithm, parameters, callback, context| {
        let Some(variant) = Recipe::variant_named(&lossy(&validate::string(&algorithm, "algorithm", context)?)) else {
            let reason = "must be one of: 'argon2d', 'argon2i', 'argon2id'";
            return Err(errors::invalid_arg_value("algorithm", &algorithm, reason, context));
        };
        let given = Parameters(validate::object(&parameters, "parameters", context)?);
        let (password, nonce) = (given.bytes("message", false, context)?, given.bytes("nonce", false, context)?);
        validate::integer(&nonce.len().into(), "parameters.nonce.byteLength", 8..=MOST, context)?;
        let lanes = given.count("parallelism", 1..=MOST_LANES, context)?;
        let length = given.count("tagLength", 4..=MOST, context)? as usize;
        let recipe = Recipe {
            variant,
            nonce,
            lanes,
            memory: given.count("memory", 8 * i64::from(lanes)..=MOST, context)?,
            passes: given.count("passes", 1..=MOST, context)?,
            secret: given.bytes("secret", true, context)?,
            associated: given.bytes("associatedData", true, context)?,
        };
        let work = form.work(&callback, recipe.nanoseconds(), context)?;
        work.run(move || recipe.derive(&password, length), new_buffer, context)
    }
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports.method("argon2", 3, argon2(Form::Callback("crypto.argon2"))).method(
        "argon2Sync",
        2,
        argon2(Form::Sync("crypto.argon2Sync")),
    );
}
