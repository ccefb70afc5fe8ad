//! The local time zone, shared by every thread as `TZ` is.

use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Empty until a date first needs it, since finding the system's zone reads files.
static ZONE: Mutex<Option<TimeZone>> = Mutex::new(None);

/// Seconds that local time is ahead of UTC at the given instant.
pub fn zone_offset_seconds(unix_seconds: i64) -> i32 {
    let mut zone = ZONE.lock().unwrap_or_else(PoisonError::into_inner);
    let instant = Timestamp::from_second(unix_seconds).unwrap_or(Timestamp::UNIX_EPOCH);
    zone.get_or_insert_with(TimeZone::system).to_offset(instant).seconds()
}

/// Follows an assignment to `TZ`; `None` goes back to the system's zone. An unknown name means UTC.
pub fn set_time_zone(name: Option<&str>) {
    let zone = name.map(|name| TimeZone::get(name).unwrap_or(TimeZone::UTC));
    *ZONE.lock().unwrap_or_else(PoisonError::into_inner) = zone;
}
