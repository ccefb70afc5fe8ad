//! Numbers, percentages, amounts of money and measures.

mod currency;
mod options;
mod rounding;
mod units;

use fixed_decimal::{Decimal, FloatPrecision, Sign};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_decimal::provider::{CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1, DecimalSymbolsV1};
use icu_locale::extensions::unicode::key;
use icu_pattern::{DoublePlaceholderKey, PatternItem, SinglePlaceholder};
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::DataPayload;
use icu_provider::marker::ErasedMarker;
use writeable::Writeable;

use self::currency::Currency;
pub use self::currency::currency_decimals;
pub use self::options::*;
use crate::data::percent::PercentEssentialsV1;
use crate::data::{Experimental, bundled, load};
use crate::{Locale, Parts, Unsupported};

/// What is to be written.
pub enum Number {
    /// Exact digits.
    Finite(Decimal),
    /// Infinity, and whether it is negative.
    Infinite(bool),
    /// `NaN`.
    NotANumber,
}

impl From<f64> for Number {
    fn from(number: f64) -> Self {
        match Decimal::try_from_f64(number, FloatPrecision::RoundTrip) {
            Ok(decimal) => Self::Finite(decimal),
            Err(_) if number.is_nan() => Self::NotANumber,
            Err(_) => Self::Infinite(number < 0.0),
        }
    }
}

impl Number {
    /// A number in plain decimal digits, of which it loses none.
    pub fn parse(digits: &str) -> Option<Self> {
        let mut number = Decimal::try_from_str(digits).ok()?;
        number.absolute.trim_end();
        Some(Self::Finite(number))
    }
}

/// What goes around the digits.
enum Frame {
    None,
    Percent(DataPayload<PercentEssentialsV1>),
    Currency(Currency),
    Unit(units::UnitNames),
}

/// For each power of ten, the words that a compact number of that size has.
type CompactWords = DataPayload<ErasedMarker<CompactPatterns<'static, SinglePlaceholder>>>;

/// `Intl.NumberFormat`.
pub struct NumberFormat {
    /// What it was made with.
    pub options: NumberOptions,
    /// Such as `latn`.
    pub numbering_system: String,
    digits: DecimalFormatter,
    plurals: PluralRules,
    compact_words: Option<CompactWords>,
    frame: Frame,
}

/// The name of the digits that `locale` asks for, or else has.
pub(crate) fn numbering_system(locale: &Locale) -> Result<String, Unsupported> {
    match locale.extensions.unicode.keywords.get(&key!("nu")) {
        Some(asked) => Ok(asked.to_string()),
        None => Ok(load::<DecimalSymbolsV1>(&bundled(), locale, "")?.get().numsys().to_owned()),
    }
}

/// Whether there are digits of this name, such as `arab`.
pub fn is_numbering_system(name: &str) -> bool {
    load::<icu_decimal::provider::DecimalDigitsV1>(&bundled(), &Locale::UNKNOWN, name).is_ok()
}

impl NumberFormat {
    /// # Errors
    /// For the names of currencies, and units that ICU4X lacks.
    pub fn new(locale: &Locale, options: NumberOptions) -> Result<Self, Unsupported> {
        let grouping = match options.grouping {
            Grouping::Min2 => GroupingStrategy::Min2,
            Grouping::Auto => GroupingStrategy::Auto,
            Grouping::Always => GroupingStrategy::Always,
            Grouping::Never => GroupingStrategy::Never,
        };
        let compact_words = match (options.notation, options.compact_display) {
            (Notation::Compact, CompactDisplay::Long) if !matches!(options.style, Style::Currency { .. }) => {
                Some(load::<DecimalCompactLongV1>(&bundled(), locale, "")?.cast())
            }
            (Notation::Compact, _) => Some(load::<DecimalCompactShortV1>(&bundled(), locale, "")?.cast()),
            _ => None,
        };
        let frame = match &options.style {
            Style::Decimal => Frame::None,
            Style::Percent => Frame::Percent(load(&Experimental, locale, "")?),
            Style::Currency { code, display, sign } => Frame::Currency(Currency::new(locale, code, *display, *sign)?),
            Style::Unit { unit, width } => Frame::Unit(units::names(locale, unit, *width)?),
        };
        Ok(Self {
            options,
            numbering_system: numbering_system(locale)?,
            digits: DecimalFormatter::try_new_unstable(&bundled(), locale.into(), grouping.into())
                .map_err(Unsupported::from_icu)?,
            plurals: PluralRules::try_new_cardinal_unstable(&bundled(), locale.into())
                .map_err(Unsupported::from_icu)?,
            compact_words,
            frame,
        })
    }

    /// Writes `number`.
    pub fn format(&self, number: &Number) -> Parts {
        self.counted(number).0
    }

    pub(crate) fn plurals(&self) -> &PluralRules {
        &self.plurals
    }

    /// The text, and what decides the plural of a word that goes with it.
    pub(crate) fn counted(&self, number: &Number) -> (Parts, PluralOperands) {
        // No language has a special form for this count.
        let any_other = PluralOperands::from(100_u32);
        let (body, operands, is_negative, is_zero) = match number {
            Number::NotANumber => (Parts::of("nan", "NaN"), any_other, false, true),
            Number::Infinite(is_negative) => (Parts::of("infinity", "∞"), any_other, *is_negative, false),
            Number::Finite(number) => {
                let (mut rounded, exponent) = self.scale(number);
                let is_negative = std::mem::take(&mut rounded.sign) == Sign::Negative;
                let body = self.write_size(&rounded, exponent);
                rounded.absolute.multiply_pow10(exponent);
                (body, (&rounded).into(), is_negative, rounded.absolute.is_zero())
            }
        };
        let sign = match self.options.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Negative,
            SignDisplay::Always | SignDisplay::ExceptZero => Sign::Positive,
            SignDisplay::Auto | SignDisplay::Negative => Sign::None,
        };
        (self.frame(self.write_sign(sign), &body, operands), operands)
    }

    /// The rounded number that is shown, and the power of ten that it has been divided by.
    fn scale(&self, number: &Decimal) -> (Decimal, i16) {
        let mut number = number.clone();
        if matches!(self.frame, Frame::Percent(_)) {
            number.absolute.multiply_pow10(2);
        }
        let scaled = |magnitude: i16| {
            let (mut number, exponent) = (number.clone(), self.exponent_for(magnitude));
            number.absolute.multiply_pow10(-exponent);
            (self.options.digits.round(&number), exponent)
        };
        let magnitude = number.absolute.nonzero_magnitude_start();
        let (rounded, exponent) = scaled(magnitude);
        // 999,999 rounds to 1000K, which is 1M.
        let has_grown =
            !rounded.absolute.is_zero() && rounded.absolute.nonzero_magnitude_start() + exponent > magnitude;
        if has_grown { scaled(magnitude + 1) } else { (rounded, exponent) }
    }

    fn exponent_for(&self, magnitude: i16) -> i16 {
        match (self.options.notation, &self.compact_words) {
            (_, Some(words)) => {
                let entry = words.get().0.iter().take_while(|entry| i16::from(entry.sized) <= magnitude).last();
                entry.map_or(0, |entry| i16::from(entry.sized) - i16::from(entry.variable.get_default().0.get()))
            }
            (Notation::Scientific, _) => magnitude,
            (Notation::Engineering, _) => magnitude.div_euclid(3) * 3,
            _ => 0,
        }
    }

    fn write_digits(&self, number: &Decimal) -> Parts {
        Parts::written("decimal", |sink| self.digits.format(number).write_to_parts(sink))
    }

    /// The digits of a number that has no sign, with its exponent or the word for that.
    fn write_size(&self, number: &Decimal, exponent: i16) -> Parts {
        let mut parts = self.write_digits(number);
        if let Some(words) = &self.compact_words {
            let magnitude = number.absolute.nonzero_magnitude_start() + exponent;
            if let Some(entry) = words.get().0.iter().take_while(|entry| i16::from(entry.sized) <= magnitude).last() {
                return parts.inside(entry.variable.get(number.into(), &self.plurals).1, "compact");
            }
        } else if self.options.notation != Notation::Standard {
            parts.push("exponentSeparator", "E");
            for part in self.write_digits(&exponent.into()).0 {
                parts.push_word(
                    if part.kind == "minusSign" { "exponentMinusSign" } else { "exponentInteger" },
                    &part.text,
                );
            }
        }
        parts
    }

    fn write_sign(&self, sign: Sign) -> Parts {
        let mut parts = Parts::default();
        if sign != Sign::None {
            let signed_zero = self.write_digits(&Decimal::from(0).with_sign(sign));
            signed_zero
                .0
                .iter()
                .filter(|part| part.kind != "integer")
                .for_each(|part| parts.push_word(part.kind, &part.text));
        }
        parts
    }

    fn frame(&self, mut sign: Parts, body: &Parts, operands: PluralOperands) -> Parts {
        match &self.frame {
            Frame::Currency(currency) => currency.format(&sign, body),
            Frame::Percent(percent) if sign.0.is_empty() => body.inside(&percent.get().unsigned_pattern, "percentSign"),
            Frame::Percent(percent) => {
                let mut whole = Parts::default();
                for item in percent.get().signed_pattern.iter() {
                    match item {
                        PatternItem::Literal(text) => whole.push_word("percentSign", text),
                        PatternItem::Placeholder(DoublePlaceholderKey::Place0) => whole.append(body),
                        PatternItem::Placeholder(DoublePlaceholderKey::Place1) => whole.append(&sign),
                    }
                }
                whole
            }
            Frame::Unit(names) => {
                sign.append(body);
                sign.inside(names.get().get(operands, &self.plurals), "unit")
            }
            Frame::None => {
                sign.append(body);
                sign
            }
        }
    }
}
