//! Dates, times and the names of time zones.

mod options;
mod padding;
mod pattern;

use icu_calendar::cal::{Buddhist, Gregorian, Hebrew, Japanese, Persian, Roc};
use icu_calendar::preferences::{CalendarAlgorithm, CalendarPreferences};
use icu_calendar::types::RataDie;
use icu_calendar::{Calendar, Date, Iso, Ref};
use icu_datetime::DateTimeFormatterPreferences;
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_datetime::provider::fields::{FieldSymbol, Hour};
use icu_datetime::provider::pattern::runtime::Pattern;
use icu_datetime::scaffold::CldrCalendar;
use icu_locale::LocaleExpander;
use icu_locale::extensions::unicode::Value;
use icu_time::zone::iana::IanaParserExtended;
use icu_time::zone::models::AtTime;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};
use icu_time::{Time, TimeZone, TimeZoneInfo, ZonedDateTime};
use writeable::TryWriteable;

pub use self::options::*;
use self::pattern::{Finder, fields};
use crate::data::bundled;
use crate::parts::LITERAL;
use crate::{Locale, Parts, Unsupported, number};

const DAY_MILLISECONDS: i64 = 86_400_000;
/// 1970-01-01, in days from the start of the year 1.
const EPOCH_DAY: i64 = 719_163;

type Zoned<C = Iso> = ZonedDateTime<C, TimeZoneInfo<AtTime>>;

/// The instant `time`, in milliseconds since 1970, where clocks are `offset` seconds ahead of UTC.
fn zoned(time: i64, zone: TimeZone, offset: i32) -> Zoned {
    let local = time + i64::from(offset) * 1000;
    let (day, milliseconds) = (local.div_euclid(DAY_MILLISECONDS), local.rem_euclid(DAY_MILLISECONDS) as u32);
    let seconds = milliseconds / 1000;
    let [hour, minute, second] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|number| number as u8);
    ZonedDateTime {
        date: Date::from_rata_die(RataDie::new(EPOCH_DAY + day), Iso),
        time: Time::try_new(hour, minute, second, milliseconds % 1000 * 1_000_000).expect("it is a time of day"),
        zone: zone
            .with_offset(Some(UtcOffset::from_seconds_unchecked(offset)))
            .with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(time.div_euclid(1000))),
    }
}

/// A time zone of the database, or one that is only an offset.
#[derive(Clone, Copy)]
pub struct Zone(TimeZone);

impl Zone {
    /// The zone that is known only by its offset.
    pub const UNNAMED: Self = Self(TimeZone::UNKNOWN);

    /// The zone of this name, in any case, and the name that it usually goes by.
    pub fn named(name: &str) -> Option<(Self, String)> {
        let parser = IanaParserExtended::try_new_unstable(&bundled()).ok()?;
        let found = parser.as_borrowed().parse(name);
        let usual = if matches!(found.canonical, "Etc/UTC" | "Etc/GMT") { "UTC" } else { found.canonical };
        (!found.time_zone.is_unknown()).then(|| (Self(found.time_zone), usual.to_owned()))
    }
}

/// Writes an instant by a pattern, in one calendar.
type Writer = Box<dyn Fn(&Zoned) -> Parts>;

/// A [`Writer`] for the calendar `$calendar`. A function could not name the many bounds that this needs.
macro_rules! writer {
    ($calendar:expr, $preferences:expr, $pattern:expr) => {{
        let (calendar, pattern) = ($calendar, $pattern);
        let mut names = names_for(&calendar, $preferences)?;
        names.load_for_pattern(&bundled(), &pattern).map_err(Unsupported::from_icu)?;
        Box::new(move |instant: &Zoned| {
            let date = instant.date.to_calendar(Ref(&calendar));
            let text = names.with_pattern_unchecked(&pattern).format(&ZonedDateTime {
                date,
                time: instant.time,
                zone: instant.zone,
            });
            Parts::written("datetime", |sink| text.try_write_to_parts(sink).map(drop))
        }) as Writer
    }};
}

fn names_for<C: Calendar + CldrCalendar>(
    _: &C,
    preferences: DateTimeFormatterPreferences,
) -> Result<FixedCalendarDateTimeNames<C, CompositeFieldSet>, Unsupported> {
    FixedCalendarDateTimeNames::try_new_unstable(&bundled(), preferences).map_err(Unsupported::from_icu)
}

/// The usual calendar goes by the region.
fn with_likely_region(locale: &Locale) -> Result<Locale, Unsupported> {
    let mut locale = locale.clone();
    if locale.id.region.is_none() {
        LocaleExpander::try_new_common_unstable(&bundled()).map_err(Unsupported::from_icu)?.maximize(&mut locale.id);
    }
    Ok(locale)
}

/// `Intl.DateTimeFormat`.
pub struct DateFormat {
    /// What it was made with, and the hour cycle that it uses if it shows hours.
    pub options: DateOptions,
    /// Such as `gregory`.
    pub calendar: String,
    /// Such as `latn`.
    pub numbering_system: String,
    writer: Writer,
}

impl DateFormat {
    /// # Errors
    /// For a calendar or a combination of fields that there is no pattern for.
    pub fn new(locale: &Locale, mut options: DateOptions) -> Result<Self, Unsupported> {
        let mut preferences = DateTimeFormatterPreferences::from(locale);
        #[expect(deprecated, reason = "what replaces it needs a calendar to have been made")]
        let algorithm = CalendarPreferences::from(&with_likely_region(locale)?).resolved_algorithm();
        preferences.calendar_algorithm = Some(algorithm);
        let items = Finder { locale, preferences, options }.find()?;
        options.hour_cycle = fields(&items).find_map(|field| match field.symbol {
            FieldSymbol::Hour(Hour::H11) => Some(HourCycle::H11),
            FieldSymbol::Hour(Hour::H12) => Some(HourCycle::H12),
            FieldSymbol::Hour(_) => options.hour_cycle.or(Some(HourCycle::H23)),
            _ => None,
        });
        let pattern = DateTimePattern::from(Pattern::from(items));
        let calendar = Value::from(algorithm).to_string();
        let writer = match algorithm {
            CalendarAlgorithm::Gregory => writer!(Gregorian, preferences, pattern),
            CalendarAlgorithm::Buddhist => writer!(Buddhist, preferences, pattern),
            CalendarAlgorithm::Hebrew => writer!(Hebrew, preferences, pattern),
            CalendarAlgorithm::Japanese => writer!(Japanese::new(), preferences, pattern),
            CalendarAlgorithm::Persian => writer!(Persian, preferences, pattern),
            CalendarAlgorithm::Roc => writer!(Roc, preferences, pattern),
            _ => return Err(Unsupported(format!("the calendar {calendar}"))),
        };
        Ok(Self { options, calendar, numbering_system: number::numbering_system(locale)?, writer })
    }

    /// Writes `time`, in milliseconds since 1970, at which `zone` is `offset` seconds ahead of UTC.
    pub fn format(&self, time: i64, zone: Zone, offset: i32) -> Parts {
        let instant = zoned(time, zone.0, offset);
        let mut parts = Parts::default();
        for part in (self.writer)(&instant).0 {
            // V8 keeps the plain space that older data had before AM and PM.
            let text = part.text.replace('\u{202f}', " ");
            match text.split_once(['.', ',', '٫']).filter(|_| part.kind == "second") {
                Some((whole, fraction)) => {
                    parts.push("second", whole);
                    parts.push(LITERAL, &text[whole.len()..text.len() - fraction.len()]);
                    parts.push("fractionalSecond", fraction);
                }
                None if part.kind == "hour" && self.is_hour_24(&instant) => parts.push("hour", "24"),
                None => parts.push(part.kind, &text),
            }
        }
        parts
    }

    /// ICU4X has no cycle that runs from 1 to 24.
    fn is_hour_24(&self, instant: &Zoned) -> bool {
        self.options.hour_cycle == Some(HourCycle::H24) && instant.time.hour.is_zero()
    }
}
