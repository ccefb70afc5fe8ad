//! `Intl.NumberFormat`, and `toLocaleString` of numbers and big integers.

use std::ops::RangeInclusive;
use std::rc::Rc;

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsBigInt, JsResult, JsString, JsValue};
use minode_locale::number::{
    CompactDisplay, CurrencyDisplay, CurrencySign, Digits, Grouping, Notation, Number, NumberFormat, NumberOptions,
    RoundingMode, RoundingPriority, SignDisplay, Style, TrailingZeros, currency_decimals,
};
use minode_locale::{Keyword, Parts, Width, keywords};

use super::format_class::{self, Format};
use super::locales::{self, Chosen};
use super::options::{Options, keyword};
use super::{Fields, Recent, refuse, text};
use crate::patch::{Patch, range_error, type_error};

const INCREMENTS: [u16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

keywords! {
    /// The option `style`.
    StyleName { Decimal = "decimal", Percent = "percent", Currency = "currency", Unit = "unit" }
}

thread_local! {
    static RECENT: Recent<NumberOptions, NumberFormat> = const { Recent::new() };
}

struct Formatter {
    locale: Chosen,
    format: Rc<NumberFormat>,
}

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    format_class::install::<Formatter>(context);
    Patch::new(constructors.number().prototype(), context).replace("toLocaleString", |this, args, context| {
        let number = this.as_number().or_else(|| Some(*this.as_object()?.downcast_ref::<f64>()?));
        let number =
            number.ok_or_else(|| type_error("Number.prototype.toLocaleString requires that 'this' be a Number"))?;
        to_locale(&number.into(), args, "Number.prototype.toLocaleString", context)
    });
    Patch::new(constructors.bigint().prototype(), context).replace("toLocaleString", |this, args, context| {
        let number = this.as_bigint().or_else(|| Some(this.as_object()?.downcast_ref::<JsBigInt>()?.clone()));
        let number =
            number.ok_or_else(|| type_error("BigInt.prototype.toLocaleString requires that 'this' be a BigInt"))?;
        to_locale(&number.into(), args, "BigInt.prototype.toLocaleString", context)
    });
}

impl Formatter {
    fn new(args: &[JsValue], owner: &'static str, context: &mut Context) -> JsResult<Self> {
        let mut locale = Chosen::new(locales::choose(args.get_or_undefined(0), &["nu"], context)?);
        let options = &mut Options::new(args.get_or_undefined(1), owner, context)?;
        locale.read_numbering_system(options)?;
        let style = read_style(options)?;
        let notation = options.keyword("notation")?.unwrap_or(Notation::Standard);
        let chosen = NumberOptions {
            digits: read_digits(&style, notation, options)?,
            style,
            notation,
            compact_display: options.keyword("compactDisplay")?.unwrap_or(CompactDisplay::Short),
            grouping: read_grouping(notation, options)?,
            sign_display: options.keyword("signDisplay")?.unwrap_or(SignDisplay::Auto),
        };
        let format = RECENT.with(|recent| recent.get(&locale.used, chosen, NumberFormat::new));
        Ok(Self { locale, format: format.map_err(|what| refuse("NumberFormat", &what))? })
    }
}

fn read_style(options: &mut Options<'_>) -> JsResult<Style> {
    let name = options.keyword("style")?.unwrap_or(StyleName::Decimal);
    let code = match options.text("currency")? {
        Some(code) if code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic()) => {
            code.to_ascii_uppercase()
        }
        Some(code) => return Err(range_error(format!("Invalid currency code : {code}"))),
        None if name == StyleName::Currency => {
            return Err(type_error("Currency code is required with currency style."));
        }
        None => String::new(),
    };
    let display = options.keyword("currencyDisplay")?.unwrap_or(CurrencyDisplay::Symbol);
    let sign = options.keyword("currencySign")?.unwrap_or(CurrencySign::Standard);
    let unit = options.text("unit")?;
    let width = options.keyword("unitDisplay")?.unwrap_or(Width::Short);
    Ok(match name {
        StyleName::Decimal => Style::Decimal,
        StyleName::Percent => Style::Percent,
        StyleName::Currency => Style::Currency { code, display, sign },
        StyleName::Unit => {
            Style::Unit { unit: unit.ok_or_else(|| type_error("Unit is required with unit style."))?, width }
        }
    })
}

fn read_grouping(notation: Notation, options: &mut Options<'_>) -> JsResult<Grouping> {
    let usual = if notation == Notation::Compact { Grouping::Min2 } else { Grouping::Auto };
    Ok(match options.value("useGrouping")? {
        None => usual,
        Some(value) if value.as_boolean() == Some(true) => Grouping::Always,
        Some(value) if !value.to_boolean() => Grouping::Never,
        Some(value) => match value.to_string(options.context)?.to_std_string_lossy().as_str() {
            "true" | "false" => usual,
            word => keyword(word).ok_or_else(|| options.out_of_range("useGrouping", word))?,
        },
    })
}

/// The limits that were given on one kind of digit, not yet converted.
struct Limits {
    names: [&'static str; 2],
    least: Option<JsValue>,
    most: Option<JsValue>,
}

impl Limits {
    fn read(names: [&'static str; 2], options: &mut Options<'_>) -> JsResult<Self> {
        Ok(Self { names, least: options.value(names[0])?, most: options.value(names[1])? })
    }

    fn is_given(&self) -> bool {
        self.least.is_some() || self.most.is_some()
    }

    /// A limit that is missing is taken from `usual`, as far as the other one allows.
    fn resolve(
        self,
        allowed: RangeInclusive<u16>,
        usual: RangeInclusive<u8>,
        options: &mut Options<'_>,
    ) -> JsResult<RangeInclusive<u8>> {
        let least = options.count_of(self.names[0], self.least, allowed.clone())?.map(|count| count as u8);
        let most = options.count_of(self.names[1], self.most, allowed)?.map(|count| count as u8);
        let least = least.unwrap_or_else(|| most.unwrap_or(u8::MAX).min(*usual.start()));
        let most = most.unwrap_or_else(|| least.max(*usual.end()));
        if least > most {
            Err(range_error(format!("{} value is out of range.", self.names[1])))
        } else {
            Ok(least..=most)
        }
    }
}

fn read_digits(style: &Style, notation: Notation, options: &mut Options<'_>) -> JsResult<Digits> {
    let integer = options.count("minimumIntegerDigits", 1..=21)?.unwrap_or(1) as u8;
    let decimals = Limits::read(["minimumFractionDigits", "maximumFractionDigits"], options)?;
    let significant = Limits::read(["minimumSignificantDigits", "maximumSignificantDigits"], options)?;
    let increment = options.count("roundingIncrement", 1..=5000)?.unwrap_or(1);
    if !INCREMENTS.contains(&increment) {
        return Err(range_error("roundingIncrement value is out of range."));
    }
    let mut digits = Digits {
        integer,
        decimals: None,
        significant: None,
        increment,
        mode: options.keyword("roundingMode")?.unwrap_or(RoundingMode::HalfExpand),
        priority: options.keyword("roundingPriority")?.unwrap_or(RoundingPriority::Auto),
        trailing_zeros: options.keyword("trailingZeroDisplay")?.unwrap_or(TrailingZeros::Auto),
    };
    let usual_decimals = match style {
        Style::Currency { code, .. } if notation == Notation::Standard => {
            currency_decimals(code)..=currency_decimals(code)
        }
        Style::Percent => 0..=0,
        _ if increment > 1 => 0..=0,
        _ => 0..=3,
    };
    let has_priority = digits.priority != RoundingPriority::Auto;
    if notation == Notation::Compact && !has_priority && !significant.is_given() && !decimals.is_given() {
        digits = Digits {
            decimals: Some(0..=0),
            significant: Some(1..=2),
            priority: RoundingPriority::MorePrecision,
            ..digits
        };
    } else {
        let counts_decimals = has_priority || !significant.is_given();
        if has_priority || significant.is_given() {
            digits.significant = Some(significant.resolve(1..=21, 1..=21, options)?);
        }
        digits.decimals = counts_decimals.then(|| decimals.resolve(0..=100, usual_decimals, options)).transpose()?;
    }
    match &digits.decimals {
        _ if increment == 1 => Ok(digits),
        _ if digits.significant.is_some() => Err(type_error("RoundingType is not fractionDigits")),
        Some(count) if count.start() != count.end() => Err(range_error("maximumFractionDigits value is out of range.")),
        _ => Ok(digits),
    }
}

/// A big integer, or a string of digits, keeps them all.
fn to_number(value: &JsValue, context: &mut Context) -> JsResult<Number> {
    let value = value.to_primitive(context, PreferredType::Number)?;
    if let Some(integer) = value.as_bigint() {
        return Number::parse(&integer.to_string())
            .ok_or_else(|| range_error("The number has too many digits to format"));
    }
    let rounded = value.to_number(context)?;
    let exact = value
        .as_string()
        .filter(|_| rounded.is_finite())
        .and_then(|text| Number::parse(text.to_std_string_lossy().trim()));
    Ok(exact.unwrap_or_else(|| rounded.into()))
}

fn to_locale(value: &JsValue, args: &[JsValue], owner: &'static str, context: &mut Context) -> JsResult<JsValue> {
    Ok(text(&Formatter::new(args, owner, context)?.format.format(&to_number(value, context)?)))
}

impl Format for Formatter {
    const NAME: &str = "NumberFormat";

    fn class(context: &Context) -> &StandardConstructor {
        context.intrinsics().constructors().number_format()
    }

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Self::new(args, "Intl.NumberFormat", context)
    }

    fn format(&self, value: &JsValue, context: &mut Context) -> JsResult<Parts> {
        Ok(self.format.format(&to_number(value, context)?))
    }

    fn resolved_options(&self, fields: Fields) -> Fields {
        let (options, digits) = (&self.format.options, &self.format.options.digits);
        let fields = fields
            .text("locale", &self.locale.shown.to_string())
            .text("numberingSystem", &self.format.numbering_system);
        let fields = match &options.style {
            Style::Decimal => fields.text("style", "decimal"),
            Style::Percent => fields.text("style", "percent"),
            Style::Currency { code, display, sign } => {
                let fields = fields.text("style", "currency").text("currency", code);
                fields.text("currencyDisplay", display.word()).text("currencySign", sign.word())
            }
            Style::Unit { unit, width } => {
                fields.text("style", "unit").text("unit", unit).text("unitDisplay", width.word())
            }
        };
        let grouping = match options.grouping {
            Grouping::Never => JsValue::from(false),
            other => JsString::from(other.word()).into(),
        };
        fields
            .maybe("minimumIntegerDigits", Some(digits.integer))
            .maybe("minimumFractionDigits", digits.decimals.as_ref().map(|count| *count.start()))
            .maybe("maximumFractionDigits", digits.decimals.as_ref().map(|count| *count.end()))
            .maybe("minimumSignificantDigits", digits.significant.as_ref().map(|count| *count.start()))
            .maybe("maximumSignificantDigits", digits.significant.as_ref().map(|count| *count.end()))
            .maybe("useGrouping", Some(grouping))
            .text("notation", options.notation.word())
            .keyword("compactDisplay", Some(options.compact_display).filter(|_| options.notation == Notation::Compact))
            .text("signDisplay", options.sign_display.word())
            .maybe("roundingIncrement", Some(digits.increment))
            .text("roundingMode", digits.mode.word())
            .text("roundingPriority", digits.priority.word())
            .text("trailingZeroDisplay", digits.trailing_zeros.word())
    }
}
