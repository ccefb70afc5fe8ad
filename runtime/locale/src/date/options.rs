//! The options of `Intl.DateTimeFormat`, once they have been checked and completed.

use crate::{Width, keywords};

keywords! {
    /// How a number is padded.
    Padding { TwoDigit = "2-digit", Numeric = "numeric" }
}

keywords! {
    /// A month's number or name.
    MonthStyle { TwoDigit = "2-digit", Numeric = "numeric", Narrow = "narrow", Short = "short", Long = "long" }
}

keywords! {
    /// How a time zone is named.
    ZoneStyle {
        Short = "short", Long = "long", ShortOffset = "shortOffset", LongOffset = "longOffset",
        ShortGeneric = "shortGeneric", LongGeneric = "longGeneric",
    }
}

keywords! {
    /// One of a locale's four usual ways to write a date or a time.
    Style { Full = "full", Long = "long", Medium = "medium", Short = "short" }
}

keywords! {
    /// Where the hours start, and how far they go.
    HourCycle { H11 = "h11", H12 = "h12", H23 = "h23", H24 = "h24" }
}

/// What is shown. It has either fields or styles, and is named as in `Intl`.
#[expect(missing_docs, reason = "each field is the option of that name")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct DateOptions {
    pub weekday: Option<Width>,
    pub era: Option<Width>,
    pub year: Option<Padding>,
    pub month: Option<MonthStyle>,
    pub day: Option<Padding>,
    pub day_period: Option<Width>,
    pub hour: Option<Padding>,
    pub minute: Option<Padding>,
    pub second: Option<Padding>,
    pub fractional_second_digits: Option<u8>,
    pub time_zone_name: Option<ZoneStyle>,
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
    pub hour_cycle: Option<HourCycle>,
}

impl DateOptions {
    /// Whether a field of the date is asked for. An era does not count.
    pub fn has_date(&self) -> bool {
        self.weekday.is_some() || self.year.is_some() || self.month.is_some() || self.day.is_some()
    }

    /// Whether a field of the time is asked for.
    pub fn has_time(&self) -> bool {
        self.day_period.is_some() || self.hour.is_some() || self.minute.is_some() || self.has_seconds()
    }

    pub(super) fn has_seconds(&self) -> bool {
        self.second.is_some() || self.fractional_second_digits.is_some()
    }
}
