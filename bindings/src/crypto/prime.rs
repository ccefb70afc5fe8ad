//! Testing and finding primes, and powers modulo one.

use boa_engine::{Context, JsResult, JsValue};
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, Odd};
use crypto_primes::{Flavor, is_prime, random_prime};
use getrandom::rand_core::UnwrapErr;
use minode_host::{Callback, Exports, Truthy, errors};
use minode_world::random::Entropy;

use super::failure::BITS_TOO_SMALL;
use super::input;
use super::work::Work;
use crate::bytes::{Bytes, new_array_buffer, new_buffer};

/// A larger number would hold a thread for hours.
const MOST_BITS: u64 = 1 << 16;

/// Roughly one modular exponentiation.
pub(super) fn exponentiation_cost(bits: u64) -> u64 {
    bits.saturating_pow(3) / 1000
}

fn check_size(name: &str, bits: u64, context: &mut Context) -> JsResult<()> {
    if bits > MOST_BITS {
        return Err(errors::out_of_range(name, &format!("<= {MOST_BITS} bits"), &(bits as f64).into(), context));
    }
    Ok(())
}

fn check_prime(candidate: JsValue, Callback(callback): Callback, context: &mut Context) -> JsResult<JsValue> {
    let bytes = input::binary(&candidate, "candidate", context)?;
    let bits = 8 * bytes.len() as u64;
    check_size("candidate", bits, context)?;
    let work = Work { label: "crypto.checkPrime", nanoseconds: 4 * exponentiation_cost(bits), callback };
    let compute = move || Ok(!bytes.is_empty() && is_prime(Flavor::Any, &BoxedUint::from_be_slice_vartime(&bytes)));
    work.run(compute, |verdict, _| Ok(verdict.into()), context)
}

fn generate_prime(
    bits: u32,
    Truthy(is_safe): Truthy,
    Callback(callback): Callback,
    context: &mut Context,
) -> JsResult<JsValue> {
    check_size("size", bits.into(), context)?;
    let tries = (u64::from(bits) / 20).pow(if is_safe { 2 } else { 1 });
    let nanoseconds = tries.saturating_mul(exponentiation_cost(bits.into()));
    let compute = move || {
        if bits < if is_safe { 3 } else { 2 } {
            return Err(BITS_TOO_SMALL);
        }
        let prime: BoxedUint =
            random_prime(&mut UnwrapErr(Entropy), if is_safe { Flavor::Safe } else { Flavor::Any }, bits);
        Ok(prime.to_be_bytes_trimmed_vartime())
    };
    Work { label: "crypto.generatePrime", nanoseconds, callback }.run(compute, new_array_buffer, context)
}

/// In a time that depends only on the lengths. `base` is below `modulus`. Gives nothing if that is even.
fn modular_power(base: Bytes, exponent: Bytes, modulus: Bytes, context: &mut Context) -> JsResult<JsValue> {
    let [exponent, modulus] = [exponent, modulus].map(|bytes| BoxedUint::from_be_slice_vartime(bytes.read(context)));
    let base = BoxedUint::from_be_slice(base.read(context), modulus.bits_precision()).ok();
    let Some((base, modulus)) = base.zip(Odd::new(modulus).into_option()) else { return Ok(JsValue::undefined()) };
    let power = BoxedMontyForm::new(base, &BoxedMontyParams::new(modulus)).pow(&exponent).retrieve();
    new_buffer(power.to_be_bytes(), context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("checkPrime", check_prime)
        .function("generatePrime", generate_prime)
        .function("modularPower", modular_power);
}
