//! `Intl.DateTimeFormat`, and the `toLocale` methods of dates.

use std::rc::Rc;

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::object::builtins::JsDate;
use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jiff::tz::{Offset, TimeZone};
use minode_locale::date::{DateFormat, DateOptions, HourCycle, MonthStyle, Padding, Zone, ZoneStyle};
use minode_locale::{Parts, keywords};

use super::format_class::{self, Format};
use super::locales::{self, Chosen};
use super::options::{Options, keyword};
use super::{Fields, Recent, refuse, text};
use crate::patch::{Patch, range_error, type_error};
use crate::zone::{local_zone, offset_at};

const LATEST_TIME: f64 = 8.64e15;

keywords! {
    /// Both choose the same pattern here.
    FormatMatcher { Basic = "basic", BestFit = "best fit" }
}

thread_local! {
    static RECENT: Recent<DateOptions, DateFormat> = const { Recent::new() };
    /// The zone that was last looked up, by the name that was given.
    static LAST_ZONE: std::cell::RefCell<Option<(String, Clock)>> = const { std::cell::RefCell::new(None) };
}

/// What is shown if the options ask for nothing of the kind.
#[derive(Clone, Copy, PartialEq)]
enum Fallback {
    /// A date, unless there is a time.
    Any,
    Date,
    Time,
    Both,
}

/// A time zone: its rules, its names in each language, and its name in the database.
#[derive(Clone)]
struct Clock {
    rules: TimeZone,
    names: Zone,
    id: String,
}

impl Clock {
    fn local() -> Self {
        let rules = local_zone();
        let named = Self::named(rules.iana_name().unwrap_or(if offset_at(&rules, 0.0) == 0 { "UTC" } else { "" }));
        let (names, id) = named.map_or_else(|| (Zone::UNNAMED, "UTC".to_owned()), |named| (named.names, named.id));
        Self { rules, names, id }
    }

    fn named(name: &str) -> Option<Self> {
        LAST_ZONE.with_borrow_mut(|last| {
            if last.as_ref().is_none_or(|(known, _)| known != name) {
                let (names, id) = Zone::named(name)?;
                *last = Some((name.to_owned(), Self { rules: TimeZone::get(&id).ok()?, names, id }));
            }
            last.as_ref().map(|(_, clock)| clock.clone())
        })
    }

    /// Takes `+hh`, `+hhmm` or `+hh:mm`.
    fn fixed(text: &str) -> Option<Self> {
        let (sign, digits) = text.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "+" | "-"))?;
        let (hours, minutes) = digits.split_at_checked(2)?;
        let minutes = if minutes.is_empty() { "00" } else { minutes.strip_prefix(':').unwrap_or(minutes) };
        let below = |digits: &str, limit| {
            digits
                .parse::<i32>()
                .ok()
                .filter(|number| *number < limit && digits.len() == 2 && !digits.starts_with(['+', '-']))
        };
        let seconds = (below(hours, 24)? * 60 + below(minutes, 60)?) * if sign == "-" { -60 } else { 60 };
        let id = format!("{}{hours}:{minutes}", if seconds < 0 { '-' } else { '+' });
        Some(Self { rules: TimeZone::fixed(Offset::from_seconds(seconds).ok()?), names: Zone::UNNAMED, id })
    }

    fn write(&self, format: &DateFormat, time: f64) -> Parts {
        format.format(time as i64, self.names, offset_at(&self.rules, time))
    }
}

struct Formatter {
    locale: Chosen,
    clock: Clock,
    format: Rc<DateFormat>,
}

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    format_class::install::<Formatter>(context);
    Patch::new(constructors.date().prototype(), context)
        .replace("toLocaleString", |this, args, context| to_locale(this, args, Fallback::Both, context))
        .replace("toLocaleDateString", |this, args, context| to_locale(this, args, Fallback::Date, context))
        .replace("toLocaleTimeString", |this, args, context| to_locale(this, args, Fallback::Time, context));
}

impl Formatter {
    fn new(args: &[JsValue], fallback: Fallback, context: &mut Context) -> JsResult<Self> {
        let owner = match fallback {
            Fallback::Any => "Intl.DateTimeFormat",
            Fallback::Date => "Date.prototype.toLocaleDateString",
            Fallback::Time => "Date.prototype.toLocaleTimeString",
            Fallback::Both => "Date.prototype.toLocaleString",
        };
        let mut locale = Chosen::new(locales::choose(args.get_or_undefined(0), &["ca", "hc", "nu"], context)?);
        let options = &mut Options::new(args.get_or_undefined(1), owner, context)?;
        locale.read("calendar", "ca", |_| true, options)?;
        locale.read_numbering_system(options)?;
        let hour_cycle = read_hour_cycle(&mut locale, options)?;
        let clock = match options.text("timeZone")? {
            Some(name) => Clock::fixed(&name)
                .or_else(|| Clock::named(&name))
                .ok_or_else(|| range_error(format!("Invalid time zone specified: {name}")))?,
            None => Clock::local(),
        };
        let shown = complete(DateOptions { hour_cycle, ..read_fields(options)? }, fallback)?;
        let format = RECENT.with(|recent| recent.get(&locale.used, shown, DateFormat::new));
        Ok(Self { locale, clock, format: format.map_err(|what| refuse("DateTimeFormat", &what))? })
    }
}

fn read_hour_cycle(locale: &mut Chosen, options: &mut Options<'_>) -> JsResult<Option<HourCycle>> {
    let has_twelve = options.value("hour12")?.map(|value| value.to_boolean());
    let asked = options.keyword("hourCycle")?;
    let in_tag = locales::extension(&locale.shown, "hc").and_then(|word| keyword(&word));
    let cycle = match has_twelve {
        // Japanese is the one language whose twelve hours start at zero.
        Some(true) if locale.used.id.language.as_str() == "ja" => Some(HourCycle::H11),
        Some(true) => Some(HourCycle::H12),
        Some(false) => Some(HourCycle::H23),
        None => asked.or(in_tag),
    };
    if has_twelve.is_some() || cycle != in_tag {
        locale.hide("hc");
    }
    Ok(cycle)
}

fn read_fields(options: &mut Options<'_>) -> JsResult<DateOptions> {
    let mut shown = DateOptions {
        weekday: options.keyword("weekday")?,
        era: options.keyword("era")?,
        year: options.keyword("year")?,
        month: options.keyword("month")?,
        day: options.keyword("day")?,
        day_period: options.keyword("dayPeriod")?,
        hour: options.keyword("hour")?,
        minute: options.keyword("minute")?,
        second: options.keyword("second")?,
        fractional_second_digits: options.count("fractionalSecondDigits", 1..=3)?.map(|digits| digits as u8),
        time_zone_name: options.keyword("timeZoneName")?,
        ..DateOptions::default()
    };
    options.keyword::<FormatMatcher>("formatMatcher")?;
    shown.date_style = options.keyword("dateStyle")?;
    shown.time_style = options.keyword("timeStyle")?;
    Ok(shown)
}

/// Refuses styles that do not fit, and adds the fields that go without saying.
fn complete(mut shown: DateOptions, fallback: Fallback) -> JsResult<DateOptions> {
    let (has_date, has_time) = (shown.has_date(), shown.has_time());
    if shown.date_style.is_some() || shown.time_style.is_some() {
        let refused = match fallback {
            _ if has_date || has_time || shown.era.is_some() || shown.time_zone_name.is_some() => "option",
            Fallback::Date if shown.time_style.is_some() => "timeStyle",
            Fallback::Time if shown.date_style.is_some() => "dateStyle",
            _ => return Ok(shown),
        };
        return Err(type_error(format!("Invalid option : {refused}")));
    }
    let is_empty = !has_date && !has_time;
    let (adds_date, adds_time) = match fallback {
        Fallback::Any => (is_empty, false),
        Fallback::Date => (!has_date, false),
        Fallback::Time => (false, !has_time),
        Fallback::Both => (is_empty, is_empty),
    };
    let numeric = Some(Padding::Numeric);
    if adds_date {
        shown = DateOptions { year: numeric, month: Some(MonthStyle::Numeric), day: numeric, ..shown };
    }
    if adds_time {
        shown = DateOptions { hour: numeric, minute: numeric, second: numeric, ..shown };
    }
    Ok(shown)
}

fn to_locale(this: &JsValue, args: &[JsValue], fallback: Fallback, context: &mut Context) -> JsResult<JsValue> {
    let date = this.as_object().and_then(|date| JsDate::from_object(date).ok());
    let time = date.ok_or_else(|| type_error("this is not a Date object."))?.get_time(context)?.to_number(context)?;
    if time.is_nan() {
        return Ok(js_string!("Invalid Date").into());
    }
    let formatter = Formatter::new(args, fallback, context)?;
    Ok(text(&formatter.clock.write(&formatter.format, time)))
}

/// The name that `Date.prototype.toString` gives the local zone at `time`.
pub(crate) fn local_zone_name(time: f64) -> JsResult<String> {
    let options = DateOptions { time_zone_name: Some(ZoneStyle::Long), ..DateOptions::default() };
    let format = RECENT.with(|recent| recent.get(&locales::DEFAULT, options, DateFormat::new));
    Ok(Clock::local().write(&*format.map_err(|what| refuse("DateTimeFormat", &what))?, time).text())
}

impl Format for Formatter {
    const NAME: &str = "DateTimeFormat";

    fn class(context: &Context) -> &StandardConstructor {
        context.intrinsics().constructors().date_time_format()
    }

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Self::new(args, Fallback::Any, context)
    }

    fn format(&self, value: &JsValue, context: &mut Context) -> JsResult<Parts> {
        let time = if value.is_undefined() { JsDate::new(context).get_time(context)? } else { value.clone() };
        let time = Some(time.to_number(context)?).filter(|time| time.abs() <= LATEST_TIME);
        Ok(self.clock.write(&self.format, time.ok_or_else(|| range_error("Invalid time value"))?.trunc()))
    }

    fn resolved_options(&self, fields: Fields) -> Fields {
        let shown = &self.format.options;
        fields
            .text("locale", &self.locale.shown.to_string())
            .text("calendar", &self.format.calendar)
            .text("numberingSystem", &self.format.numbering_system)
            .text("timeZone", &self.clock.id)
            .keyword("hourCycle", shown.hour_cycle)
            .maybe("hour12", shown.hour_cycle.map(|cycle| matches!(cycle, HourCycle::H11 | HourCycle::H12)))
            .keyword("weekday", shown.weekday)
            .keyword("era", shown.era)
            .keyword("year", shown.year)
            .keyword("month", shown.month)
            .keyword("day", shown.day)
            .keyword("hour", shown.hour)
            .keyword("minute", shown.minute)
            .keyword("second", shown.second)
            .maybe("fractionalSecondDigits", shown.fractional_second_digits)
            .keyword("timeZoneName", shown.time_zone_name)
            .keyword("dateStyle", shown.date_style)
            .keyword("timeStyle", shown.time_style)
    }
}
