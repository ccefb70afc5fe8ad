//! Rounds and pads a number to the digits that are asked for.

use std::ops::RangeInclusive;

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};

use super::options::{Digits, RoundingMode, RoundingPriority, TrailingZeros};

struct Rounded {
    number: Decimal,
    /// The power of ten of the last digit that could have been kept.
    place: i16,
}

impl Digits {
    pub(super) fn round(&self, number: &Decimal) -> Decimal {
        let by_decimals = self.decimals.as_ref().map(|count| self.to_decimals(number.clone(), count));
        let by_significant = self.significant.as_ref().map(|count| self.to_significant(number.clone(), count));
        let mut number = match (by_decimals, by_significant) {
            (Some(decimals), Some(significant)) => {
                let wants_more = self.priority == RoundingPriority::MorePrecision;
                if (significant.place <= decimals.place) == wants_more { significant.number } else { decimals.number }
            }
            (Some(only), None) | (None, Some(only)) => only.number,
            (None, None) => number.clone(),
        };
        if self.trailing_zeros == TrailingZeros::StripIfInteger {
            number.absolute.trim_end_if_integer();
        }
        number.absolute.trim_start();
        number.absolute.pad_start(self.integer.into());
        number
    }

    fn to_decimals(&self, mut number: Decimal, count: &RangeInclusive<u8>) -> Rounded {
        let place = -i16::from(*count.end());
        let (mut step, mut step_place) = (self.increment, place);
        while step.is_multiple_of(10) {
            step /= 10;
            step_place += 1;
        }
        let step = match step {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        number.round_with_mode_and_increment(step_place, self.icu_mode(), step);
        number.absolute.trim_end();
        number.absolute.pad_end(-i16::from(*count.start()));
        Rounded { number, place }
    }

    fn to_significant(&self, mut number: Decimal, count: &RangeInclusive<u8>) -> Rounded {
        let place_of = |number: &Decimal, count: &u8| number.absolute.nonzero_magnitude_start() + 1 - i16::from(*count);
        number.round_with_mode(place_of(&number, count.end()), self.icu_mode());
        let (place, last_shown) = (place_of(&number, count.end()), place_of(&number, count.start()));
        number.absolute.trim_end();
        number.absolute.pad_end(last_shown.min(0));
        Rounded { number, place }
    }

    fn icu_mode(&self) -> SignedRoundingMode {
        use SignedRoundingMode::Unsigned;
        match self.mode {
            RoundingMode::Ceil => SignedRoundingMode::Ceil,
            RoundingMode::Floor => SignedRoundingMode::Floor,
            RoundingMode::HalfCeil => SignedRoundingMode::HalfCeil,
            RoundingMode::HalfFloor => SignedRoundingMode::HalfFloor,
            RoundingMode::Expand => Unsigned(UnsignedRoundingMode::Expand),
            RoundingMode::Trunc => Unsigned(UnsignedRoundingMode::Trunc),
            RoundingMode::HalfExpand => Unsigned(UnsignedRoundingMode::HalfExpand),
            RoundingMode::HalfTrunc => Unsigned(UnsignedRoundingMode::HalfTrunc),
            RoundingMode::HalfEven => Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }
}
