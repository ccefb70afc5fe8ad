//! Times such as "in 3 days" and "yesterday".

use icu_provider::marker::ErasedMarker;
use icu_provider::{DataMarker, DataPayload, DataProvider};

use crate::data::relative::*;
use crate::data::{Experimental, load};
use crate::number::{Number, NumberFormat, NumberOptions};
use crate::parts::LITERAL;
use crate::{Locale, Parts, Unsupported, Width, keywords};

keywords! {
    /// What a relative time is counted in.
    Unit {
        Second = "second", Minute = "minute", Hour = "hour", Day = "day",
        Week = "week", Month = "month", Quarter = "quarter", Year = "year",
    }
}

keywords! {
    /// Whether a number is written even where there is a word, as in "1 day ago".
    Numeric { Always = "always", Auto = "auto" }
}

type Patterns = DataPayload<ErasedMarker<RelativeTimePatternData<'static>>>;

/// `Intl.RelativeTimeFormat`.
pub struct RelativeFormat {
    /// Its `style`.
    pub width: Width,
    /// Its `numeric`.
    pub numeric: Numeric,
    /// What writes its numbers.
    pub numbers: NumberFormat,
    locale: Locale,
}

fn patterns<M: DataMarker<DataStruct = RelativeTimePatternData<'static>>>(
    locale: &Locale,
) -> Result<Patterns, Unsupported>
where
    Experimental: DataProvider<M>,
{
    load::<M>(&Experimental, locale, "").map(DataPayload::cast)
}

impl RelativeFormat {
    /// # Errors
    /// If the locale's numbers cannot be written.
    pub fn new(locale: &Locale, width: Width, numeric: Numeric) -> Result<Self, Unsupported> {
        Ok(Self {
            width,
            numeric,
            numbers: NumberFormat::new(locale, NumberOptions::default())?,
            locale: locale.clone(),
        })
    }

    /// Writes a finite `count` of `unit`, which lies in the past if its sign is negative.
    ///
    /// # Errors
    /// If the locale has no patterns.
    pub fn format(&self, count: f64, unit: Unit) -> Result<Parts, Unsupported> {
        let [long, short, narrow] = match unit {
            Unit::Second => [
                patterns::<LongSecondRelativeV1>,
                patterns::<ShortSecondRelativeV1>,
                patterns::<NarrowSecondRelativeV1>,
            ],
            Unit::Minute => [
                patterns::<LongMinuteRelativeV1>,
                patterns::<ShortMinuteRelativeV1>,
                patterns::<NarrowMinuteRelativeV1>,
            ],
            Unit::Hour => {
                [patterns::<LongHourRelativeV1>, patterns::<ShortHourRelativeV1>, patterns::<NarrowHourRelativeV1>]
            }
            Unit::Day => {
                [patterns::<LongDayRelativeV1>, patterns::<ShortDayRelativeV1>, patterns::<NarrowDayRelativeV1>]
            }
            Unit::Week => {
                [patterns::<LongWeekRelativeV1>, patterns::<ShortWeekRelativeV1>, patterns::<NarrowWeekRelativeV1>]
            }
            Unit::Month => {
                [patterns::<LongMonthRelativeV1>, patterns::<ShortMonthRelativeV1>, patterns::<NarrowMonthRelativeV1>]
            }
            Unit::Quarter => [
                patterns::<LongQuarterRelativeV1>,
                patterns::<ShortQuarterRelativeV1>,
                patterns::<NarrowQuarterRelativeV1>,
            ],
            Unit::Year => {
                [patterns::<LongYearRelativeV1>, patterns::<ShortYearRelativeV1>, patterns::<NarrowYearRelativeV1>]
            }
        };
        let patterns = match self.width {
            Width::Long => long,
            Width::Short => short,
            Width::Narrow => narrow,
        }(&self.locale)?;
        let patterns = patterns.get();
        if self.numeric == Numeric::Auto
            && f64::from(count as i8) == count
            && let Some(word) = patterns.relatives.get(&(count as i8))
        {
            return Ok(Parts::of(LITERAL, word));
        }
        let (number, operands) = self.numbers.counted(&Number::from(count.abs()));
        let by_plural = if count.is_sign_negative() { &patterns.past } else { &patterns.future };
        Ok(number.inside(by_plural.get(operands, self.numbers.plurals()), LITERAL))
    }
}
