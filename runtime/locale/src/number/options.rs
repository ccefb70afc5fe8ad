//! The options of `Intl.NumberFormat`, once they have been checked and completed.

use std::ops::RangeInclusive;

use crate::{Width, keywords};

keywords! {
    /// What stands for a currency.
    CurrencyDisplay { Code = "code", Symbol = "symbol", NarrowSymbol = "narrowSymbol", Name = "name" }
}

keywords! {
    /// How a negative amount is marked.
    CurrencySign { Standard = "standard", Accounting = "accounting" }
}

keywords! {
    /// How the size of a number is shown.
    Notation { Standard = "standard", Scientific = "scientific", Engineering = "engineering", Compact = "compact" }
}

keywords! {
    /// "1K" or "1 thousand".
    CompactDisplay { Short = "short", Long = "long" }
}

keywords! {
    /// When digits are grouped.
    Grouping { Min2 = "min2", Auto = "auto", Always = "always", Never = "false" }
}

keywords! {
    /// Which numbers get a sign.
    SignDisplay { Auto = "auto", Never = "never", Always = "always", ExceptZero = "exceptZero", Negative = "negative" }
}

keywords! {
    /// Which way a number is rounded.
    RoundingMode {
        Ceil = "ceil", Floor = "floor", Expand = "expand", Trunc = "trunc", HalfCeil = "halfCeil",
        HalfFloor = "halfFloor", HalfExpand = "halfExpand", HalfTrunc = "halfTrunc", HalfEven = "halfEven",
    }
}

keywords! {
    /// Which counts when there are limits on both decimals and significant digits.
    RoundingPriority { Auto = "auto", MorePrecision = "morePrecision", LessPrecision = "lessPrecision" }
}

keywords! {
    /// Whether a whole number keeps its zero decimals.
    TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

/// What the number counts.
#[derive(Clone, PartialEq)]
pub enum Style {
    /// Nothing in particular.
    Decimal,
    /// Hundredths.
    Percent,
    /// Money.
    Currency {
        /// Three capital letters.
        code: String,
        /// What stands for it.
        display: CurrencyDisplay,
        /// How a debt is marked.
        sign: CurrencySign,
    },
    /// A unit of measure.
    Unit {
        /// Such as `meter`.
        unit: String,
        /// How fully it is named.
        width: Width,
    },
}

/// How many digits are shown. At least one of `decimals` and `significant` is set.
#[derive(Clone, PartialEq)]
pub struct Digits {
    /// The fewest before the point.
    pub integer: u8,
    /// How many after it.
    pub decimals: Option<RangeInclusive<u8>>,
    /// How many from the first that is not zero.
    pub significant: Option<RangeInclusive<u8>>,
    /// Decides if both are set.
    pub priority: RoundingPriority,
    /// The last decimals are a multiple of this: 1, 2, 5 or 25 times a power of ten.
    pub increment: u16,
    /// Which way to round.
    pub mode: RoundingMode,
    /// Whether a whole number keeps its decimals.
    pub trailing_zeros: TrailingZeros,
}

/// All but the locale.
#[derive(Clone, PartialEq)]
pub struct NumberOptions {
    /// What the number counts.
    pub style: Style,
    /// How many digits are shown.
    pub digits: Digits,
    /// How its size is shown.
    pub notation: Notation,
    /// For the compact notation.
    pub compact_display: CompactDisplay,
    /// When digits are grouped.
    pub grouping: Grouping,
    /// Which numbers get a sign.
    pub sign_display: SignDisplay,
}

impl Default for NumberOptions {
    fn default() -> Self {
        Self {
            style: Style::Decimal,
            digits: Digits {
                integer: 1,
                decimals: Some(0..=3),
                significant: None,
                priority: RoundingPriority::Auto,
                increment: 1,
                mode: RoundingMode::HalfExpand,
                trailing_zeros: TrailingZeros::Auto,
            },
            notation: Notation::Standard,
            compact_display: CompactDisplay::Short,
            grouping: Grouping::Auto,
            sign_display: SignDisplay::Auto,
        }
    }
}
