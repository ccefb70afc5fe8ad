//! Finds the locale's pattern for a set of fields.
//!
//! ICU4X has a pattern for each usual set of fields in three lengths, where `Intl` gives each field a width of its own.
//! So this takes the nearest pattern and changes the widths in it.

use icu_datetime::fieldsets::builder::{self, DateFields, FieldSetBuilder};
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::options::{Length, SubsecondDigits, TimePrecision, YearStyle};
use icu_datetime::provider::fields::{Field, FieldLength, FieldSymbol, Hour};
use icu_datetime::provider::pattern::runtime::Pattern;
use icu_datetime::provider::pattern::{GenericPatternItem, PatternItem};
use icu_datetime::provider::semantic_skeletons::DatetimePatternsGlueV1;
use icu_datetime::{DateTimeFormatter, DateTimeFormatterPreferences, preferences};
use icu_time::TimeZone;

use super::options::{DateOptions, HourCycle, MonthStyle, Padding, Style, ZoneStyle};
use super::{padding, zoned};
use crate::data::{bundled, load};
use crate::{Locale, Unsupported, Width};

/// ICU4X chooses the pattern as it formats. At this instant, in 2025, it leaves out the era and may shorten the year.
const ORDINARY_TIME: i64 = 1_750_000_123_456;

pub(super) type Items = Vec<PatternItem>;

pub(super) fn fields(items: &[PatternItem]) -> impl Iterator<Item = Field> {
    items.iter().filter_map(|item| if let PatternItem::Field(field) = item { Some(*field) } else { None })
}

fn edit_fields(items: &mut [PatternItem], mut edit: impl FnMut(&mut Field)) {
    for item in items {
        if let PatternItem::Field(field) = item {
            edit(field);
        }
    }
}

fn position(items: &[PatternItem], accept: fn(FieldSymbol) -> bool) -> Option<usize> {
    items.iter().position(|item| matches!(item, PatternItem::Field(field) if accept(field.symbol)))
}

fn is_numeric(field: Field) -> bool {
    matches!(field.length, FieldLength::One | FieldLength::Two | FieldLength::NumericOverride(_))
}

fn length_of_name(width: Width) -> FieldLength {
    match width {
        Width::Short => FieldLength::Three,
        Width::Long => FieldLength::Four,
        Width::Narrow => FieldLength::Five,
    }
}

fn month_width(month: Option<MonthStyle>) -> Option<Width> {
    match month? {
        MonthStyle::Narrow => Some(Width::Narrow),
        MonthStyle::Short => Some(Width::Short),
        MonthStyle::Long => Some(Width::Long),
        MonthStyle::Numeric | MonthStyle::TwoDigit => None,
    }
}

pub(super) struct Finder<'a> {
    pub(super) locale: &'a Locale,
    pub(super) preferences: DateTimeFormatterPreferences,
    pub(super) options: DateOptions,
}

impl Finder<'_> {
    pub(super) fn find(mut self) -> Result<Items, Unsupported> {
        self.preferences.hour_cycle = self.options.hour_cycle.map(|cycle| match cycle {
            HourCycle::H11 | HourCycle::H12 => preferences::HourCycle::H12,
            HourCycle::H23 | HourCycle::H24 => preferences::HourCycle::H23,
        });
        let mut items = match (self.date()?, self.time()?) {
            (Some(date), Some(time)) => self.join_date_and_time(&date, &time)?,
            (Some(date), None) if let Some(zone) = self.zone()? => self.join_date_and_time(&date, &zone)?,
            (date, time) => date.or(time).map_or_else(|| self.zone().map(Option::unwrap_or_default), Ok)?,
        };
        edit_fields(&mut items, |field| self.adjust(field));
        // Chinese has the zone directly before the hour, which would run an offset into it.
        if let Some(zone) = position(&items, |symbol| matches!(symbol, FieldSymbol::TimeZone(_)))
            && matches!(items.get(zone + 1), Some(PatternItem::Field(_)))
        {
            items.insert(zone + 1, PatternItem::Literal(' '));
        }
        Ok(items)
    }

    fn stock(&self, length: Length, choose: impl FnOnce(&mut FieldSetBuilder)) -> Result<Items, Unsupported> {
        let mut set = FieldSetBuilder::new();
        choose(&mut set);
        set.length = (set.date_fields.is_some() || set.time_precision.is_some()).then_some(length);
        let set = set.build_composite().map_err(Unsupported::from_icu)?;
        let formatter = DateTimeFormatter::<CompositeFieldSet>::try_new_unstable(&bundled(), self.preferences, set);
        let formatter = formatter.map_err(Unsupported::from_icu)?;
        Ok(Pattern::from(formatter.format(&zoned(ORDINARY_TIME, TimeZone::UNKNOWN, 0)).pattern()).items.to_vec())
    }

    fn date(&self) -> Result<Option<Items>, Unsupported> {
        let options = &self.options;
        if let Some(style) = options.date_style {
            let (set, length) = match style {
                Style::Full => (DateFields::YMDE, Length::Long),
                Style::Long => (DateFields::YMD, Length::Long),
                Style::Medium => (DateFields::YMD, Length::Medium),
                Style::Short => (DateFields::YMD, Length::Short),
            };
            return self.stock(length, |builder| builder.date_fields = Some(set)).map(Some);
        }
        let has_year = options.year.is_some();
        let set = match (has_year, options.month.is_some(), options.day.is_some(), options.weekday.is_some()) {
            (false, ..) if options.era.is_some() => return Err(Unsupported("an era without a year".to_owned())),
            (false, false, false, false) => return Ok(None),
            (false, false, false, true) => DateFields::E,
            (false, false, true, false) => DateFields::D,
            (false, false, true, true) => DateFields::DE,
            (false, true, false, false) => DateFields::M,
            (false, true, true, false) => DateFields::MD,
            (false, true, true, true) => DateFields::MDE,
            (true, false, false, false) => DateFields::Y,
            (true, true, false, false) => DateFields::YM,
            (true, true, true, false) => DateFields::YMD,
            (true, true, true, true) => DateFields::YMDE,
            _ => return Err(Unsupported("this combination of fields".to_owned())),
        };
        let of_length = |length| {
            self.stock(length, |builder| {
                builder.date_fields = Some(set);
                builder.year_style =
                    has_year.then_some(if options.era.is_some() { YearStyle::WithEra } else { YearStyle::Full });
            })
        };
        let names_month = |items: &Items| {
            fields(items).any(|field| matches!(field.symbol, FieldSymbol::Month(_)) && !is_numeric(field))
        };
        Ok(Some(match month_width(options.month) {
            Some(Width::Long) => of_length(Length::Long)?,
            // A medium date is all numbers in some languages.
            Some(_) => {
                Some(of_length(Length::Medium)?).filter(names_month).map_or_else(|| of_length(Length::Long), Ok)?
            }
            None => of_length(Length::Short)?,
        }))
    }

    fn zone_style(&self) -> Option<builder::ZoneStyle> {
        let of_style = match self.options.time_style {
            Some(Style::Full) => Some(ZoneStyle::Long),
            Some(Style::Long) => Some(ZoneStyle::Short),
            _ => None,
        };
        Some(match self.options.time_zone_name.or(of_style)? {
            ZoneStyle::Short => builder::ZoneStyle::SpecificShort,
            ZoneStyle::Long => builder::ZoneStyle::SpecificLong,
            ZoneStyle::ShortOffset => builder::ZoneStyle::LocalizedOffsetShort,
            ZoneStyle::LongOffset => builder::ZoneStyle::LocalizedOffsetLong,
            ZoneStyle::ShortGeneric => builder::ZoneStyle::GenericShort,
            ZoneStyle::LongGeneric => builder::ZoneStyle::GenericLong,
        })
    }

    fn zone(&self) -> Result<Option<Items>, Unsupported> {
        self.zone_style()
            .map(|style| self.stock(Length::Medium, |builder| builder.zone_style = Some(style)))
            .transpose()
    }

    /// The time, with its zone.
    fn time(&self) -> Result<Option<Items>, Unsupported> {
        let options = &self.options;
        let precision = match (options.time_style, options.fractional_second_digits) {
            (Some(Style::Short), _) => TimePrecision::Minute,
            (Some(_), _) => TimePrecision::Second,
            (_, Some(1)) => TimePrecision::Subsecond(SubsecondDigits::S1),
            (_, Some(2)) => TimePrecision::Subsecond(SubsecondDigits::S2),
            (_, Some(_)) => TimePrecision::Subsecond(SubsecondDigits::S3),
            _ if options.second.is_some() => TimePrecision::Second,
            _ if options.minute.is_some() => TimePrecision::Minute,
            _ if options.has_time() => TimePrecision::Hour,
            _ => return Ok(None),
        };
        let has_hour = options.hour.is_some() || options.time_style.is_some();
        let skips_minute = options.hour.is_some() && options.minute.is_none() && options.has_seconds();
        let skips_second = options.fractional_second_digits.is_some() && options.second.is_none();
        if options.day_period.is_some() || skips_minute || skips_second || (!has_hour && self.zone_style().is_some()) {
            return Err(Unsupported(
                if options.day_period.is_some() { "dayPeriod" } else { "this combination of fields" }.to_owned(),
            ));
        }
        let items = self.stock(Length::Medium, |builder| {
            builder.time_precision = Some(precision);
            builder.zone_style = self.zone_style();
        })?;
        Ok(Some(if has_hour { items } else { self.without_hour(&items) }))
    }

    /// The minutes and seconds of a time, or the one of them that is asked for.
    fn without_hour(&self, time: &[PatternItem]) -> Items {
        let minute = position(time, |symbol| symbol == FieldSymbol::Minute).filter(|_| self.options.minute.is_some());
        let second = position(time, |symbol| matches!(symbol, FieldSymbol::Second(_) | FieldSymbol::DecimalSecond(_)));
        match (minute, second) {
            (Some(minute), Some(second)) => time[minute..=second].to_vec(),
            _ => {
                let mut only = Vec::from_iter(minute.or(second).map(|index| time[index]));
                edit_fields(&mut only, |field| field.length = FieldLength::One);
                only
            }
        }
    }

    fn join_date_and_time(&self, date: &[PatternItem], time: &[PatternItem]) -> Result<Items, Unsupported> {
        let options = &self.options;
        if options.weekday.is_some() && fields(date).count() == 1 && options.hour.is_some() && options.minute.is_some()
        {
            return self.weekday_and_time();
        }
        let glue = match (options.date_style, month_width(options.month)) {
            (Some(Style::Full | Style::Long), _) | (_, Some(Width::Long)) => "ldt",
            (Some(Style::Medium), _) | (_, Some(Width::Short)) => "mdt",
            _ => "sdt",
        };
        let glue = load::<DatetimePatternsGlueV1>(&bundled(), self.locale, glue)?;
        let items = glue.get().pattern.items.iter().flat_map(|item| match item {
            GenericPatternItem::Placeholder(0) => time.to_vec(),
            GenericPatternItem::Placeholder(_) => date.to_vec(),
            GenericPatternItem::Literal(character) => vec![PatternItem::Literal(character)],
        });
        Ok(items.collect())
    }

    /// A weekday and a time have a pattern of their own.
    fn weekday_and_time(&self) -> Result<Items, Unsupported> {
        self.stock(Length::Medium, |builder| {
            builder.date_fields = Some(DateFields::E);
            builder.time_precision =
                Some(if self.options.has_seconds() { TimePrecision::Second } else { TimePrecision::Minute });
            builder.zone_style = self.zone_style();
        })
    }

    /// The length of a number that is asked for as `numeric`, if it is not that of the locale's pattern.
    ///
    /// V8 keeps the locale's padding only while the fields around are asked for exactly as the locale lists them.
    fn plain_length(&self, symbol: FieldSymbol) -> Option<FieldLength> {
        let options = &self.options;
        let is_usual = match symbol {
            FieldSymbol::Hour(_) => {
                options.minute != Some(Padding::TwoDigit)
                    && !(options.second.is_some() && options.time_zone_name.is_some())
            }
            _ if options.month.is_none() || month_width(options.month).is_some() => return None,
            _ => options.month == Some(MonthStyle::Numeric) && options.day != Some(Padding::TwoDigit),
        };
        if is_usual { padding::exception(self.locale, symbol) } else { Some(FieldLength::One) }
    }

    /// Gives a field of the locale's pattern the width that is asked for.
    fn adjust(&self, field: &mut Field) {
        let options = &self.options;
        let padded = |is_padded: bool| if is_padded { Some(FieldLength::Two) } else { self.plain_length(field.symbol) };
        let length = match field.symbol {
            FieldSymbol::Era => options.era.map(length_of_name),
            FieldSymbol::Year(_) => (options.year == Some(Padding::TwoDigit)).then_some(FieldLength::Two),
            FieldSymbol::Month(_) if is_numeric(*field) => padded(options.month == Some(MonthStyle::TwoDigit)),
            FieldSymbol::Month(_) => month_width(options.month).map(length_of_name),
            FieldSymbol::Day(_) => padded(options.day == Some(Padding::TwoDigit)),
            FieldSymbol::Weekday(_) if options.date_style.is_some() => Some(FieldLength::Four),
            FieldSymbol::Weekday(_) => options.weekday.map(length_of_name),
            FieldSymbol::Hour(_) => padded(options.hour == Some(Padding::TwoDigit)),
            _ => None,
        };
        field.length = length.unwrap_or(field.length);
        if let FieldSymbol::Hour(hour) = &mut field.symbol {
            match options.hour_cycle {
                Some(HourCycle::H11) => *hour = Hour::H11,
                Some(HourCycle::H12) => *hour = Hour::H12,
                _ => {}
            }
        }
    }
}
