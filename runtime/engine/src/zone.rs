//! The local time zone, shared by every thread as `TZ` is.

use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use jiff::tz::TimeZone;

const DAY_SECONDS: i64 = 86_400;
/// The Gregorian calendar repeats after 400 years, weekdays included.
const CYCLE_SECONDS: i64 = 146_097 * DAY_SECONDS;

/// Empty until a date first needs it, since finding the system's zone reads files.
static ZONE: Mutex<Option<TimeZone>> = Mutex::new(None);

fn with_zone<R>(read: impl FnOnce(&TimeZone) -> R) -> R {
    read(ZONE.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(TimeZone::system))
}

/// Dates reach further than the zone rules do, so a distant one is moved by whole calendar cycles.
fn instant(unix_seconds: i64) -> Timestamp {
    Timestamp::from_second(unix_seconds)
        .or_else(|_| Timestamp::from_second(unix_seconds % CYCLE_SECONDS + unix_seconds.signum() * CYCLE_SECONDS))
        .unwrap_or(Timestamp::UNIX_EPOCH)
}

/// Seconds that local time is ahead of UTC at the given instant.
pub fn zone_offset_seconds(unix_seconds: i64) -> i32 {
    with_zone(|zone| zone.to_offset(instant(unix_seconds)).seconds())
}

/// Follows an assignment to `TZ`; `None` goes back to the system's zone. An unknown name means UTC.
pub fn set_time_zone(name: Option<&str>) {
    let zone = name.map(|name| {
        let name = name.strip_prefix(':').unwrap_or(name);
        TimeZone::get(name).or_else(|_| TimeZone::posix(name)).unwrap_or(TimeZone::UTC)
    });
    *ZONE.lock().unwrap_or_else(PoisonError::into_inner) = zone;
}

pub(crate) fn local_zone() -> TimeZone {
    with_zone(TimeZone::clone)
}

/// Seconds that `zone` is ahead of UTC at `time`, in milliseconds since 1970.
pub(crate) fn offset_at(zone: &TimeZone, time: f64) -> i32 {
    zone.to_offset(instant(whole_seconds(time))).seconds()
}

fn whole_seconds(time: f64) -> i64 {
    (time / 1000.0).floor() as i64
}

/// What local clocks show at `time`. Both are milliseconds since 1970.
pub(crate) fn to_local(time: f64) -> f64 {
    time + f64::from(zone_offset_seconds(whole_seconds(time))) * 1000.0
}

/// The instant at which local clocks show `local`. A skipped or repeated time uses the offset from before the change.
pub(crate) fn from_local(local: f64) -> f64 {
    if !local.is_finite() {
        return f64::NAN;
    }
    let seconds = whole_seconds(local);
    let before = zone_offset_seconds(seconds.saturating_sub(DAY_SECONDS));
    let after = zone_offset_seconds(seconds.saturating_add(DAY_SECONDS));
    let holds = |offset: i32| zone_offset_seconds(seconds.saturating_sub(offset.into())) == offset;
    let offset = if before == after || holds(before) || !holds(after) { before } else { after };
    local - f64::from(offset) * 1000.0
}
