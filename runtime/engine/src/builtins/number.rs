//! Number parsing and formatting where Boa's last digits are wrong.

use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use crate::calls::Callable;
use crate::patch::{Itself, Patch, forward_constructor, number};

/// More digits than the exact value of any double has.
const EXACT_DIGITS: usize = 770;

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().objects().parse_int().into(), context).wrap(Itself, parse_int);
    Patch::new(context.intrinsics().constructors().number().prototype(), context)
        .wrap("constructor", construct)
        .wrap("toExponential", to_exponential)
        .wrap("toPrecision", to_precision);
}

/// Boa accepts `-inf` and `+infinity` in any case.
fn construct(new_target: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(value) = args.first() else { return forward_constructor(new_target, args, original, context) };
    let value = value.to_primitive(context, PreferredType::Number)?;
    let converted =
        match (value.as_string(), value.to_numeric_number(context)?) {
            (Some(text), infinite)
                if infinite.is_infinite() && text.iter().any(|unit| unit | 0x20 == u16::from(b'n')) =>
            {
                if text.to_std_string_lossy().contains("Infinity") { infinite } else { f64::NAN }
            }
            (_, converted) => converted,
        };
    if new_target.is_undefined() {
        Ok(number(converted))
    } else {
        forward_constructor(new_target, &[converted.into()], original, context)
    }
}

/// Past 2^53 Boa rounds after each digit.
fn parse_int(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let radix = args.get_or_undefined(1).to_i32(context)?;
    let parsed = original.run(this, &[text.clone().into(), radix.into()], context)?.as_number().unwrap_or(f64::NAN);
    if parsed.abs() < 9e15 || parsed.is_nan() || !matches!(radix, 0 | 10) {
        return Ok(number(parsed));
    }
    let text = text.trim_start().to_std_string_lossy();
    let digits: String = text.trim_start_matches(['+', '-']).chars().take_while(char::is_ascii_digit).collect();
    Ok(digits.parse::<f64>().ok().filter(|&exact| exact > 0.0).map_or(parsed, |exact| exact.copysign(parsed)).into())
}

/// The first `count` digits of a finite number, halves rounded up, and the exponent of the first.
fn significant_digits(value: f64, count: usize) -> (String, i32) {
    let exact = format!("{:.EXACT_DIGITS$e}", value.abs());
    let (mantissa, exponent) = exact.split_once('e').unwrap_or((&exact, "0"));
    let mut exponent = exponent.parse().unwrap_or(0);
    let mut digits: Vec<u8> = mantissa.bytes().filter(u8::is_ascii_digit).take(count + 1).collect();
    if digits.pop().is_some_and(|next| next >= b'5') {
        let nines = digits.iter().rev().take_while(|&&digit| digit == b'9').count();
        digits[count - nines..].fill(b'0');
        if nines == count {
            (digits[0], exponent) = (b'1', exponent + 1);
        } else {
            digits[count - nines - 1] += 1;
        }
    }
    (digits.into_iter().map(char::from).collect(), exponent)
}

fn with_point(digits: &str, after: usize) -> String {
    if after < digits.len() { format!("{}.{}", &digits[..after], &digits[after..]) } else { digits.to_owned() }
}

fn signed(value: f64, text: &str) -> JsValue {
    JsString::from(format!("{}{text}", if value < 0.0 { "-" } else { "" })).into()
}

/// The number and the count of digits, unless either is of a kind that Boa's method deals with correctly.
fn operands(this: &JsValue, args: &[JsValue], fewest: i32) -> Option<(f64, usize)> {
    let value = this.as_number().filter(|value| value.is_finite())?;
    let count = args.first()?.as_i32().filter(|count| (fewest..=100).contains(count))?;
    Some((value, count as usize))
}

fn to_exponential(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((value, decimals)) = operands(this, args, 0) else { return original.run(this, args, context) };
    let (digits, exponent) = significant_digits(value, decimals + 1);
    Ok(signed(value, &format!("{}e{exponent:+}", with_point(&digits, 1))))
}

fn to_precision(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((value, count)) = operands(this, args, 1) else { return original.run(this, args, context) };
    let (digits, exponent) = significant_digits(value, count);
    let text = match exponent {
        -6..0 => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        0.. if exponent < count as i32 => with_point(&digits, exponent as usize + 1),
        _ => format!("{}e{exponent:+}", with_point(&digits, 1)),
    };
    Ok(signed(value, &text))
}
