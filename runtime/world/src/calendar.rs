//! The date that files are stamped with and that certificates are held against.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::{is_sealed, lock};

type Source = Box<dyn Fn() -> Duration + Send + Sync>;

/// 2026-01-01: a year after the date on which a run starts if it is given none.
const EARLIEST_REAL_DATE: Duration = Duration::from_secs(1_767_225_600);

static SOURCE: Mutex<Option<Source>> = Mutex::new(None);
static WAS_READ: AtomicBool = AtomicBool::new(false);

/// Makes a sealed run take its date, as the time since 1970, from `source`. Without one it has the machine's.
pub fn follow(source: impl Fn() -> Duration + Send + Sync + 'static) {
    *lock(&SOURCE) = Some(Box::new(source));
}

/// The time since 1970, for something that the program will learn of.
pub fn now() -> Duration {
    note_reading();
    unobserved()
}

/// The time since 1970 that certificates are held against.
///
/// A run that has not been given a real date, such as the replay of an id that holds none, starts before today's
/// certificates were issued. It uses the machine's date for them.
pub fn certificate_date() -> Duration {
    Some(now()).filter(|&date| date >= EARLIEST_REAL_DATE).unwrap_or_else(machine_date)
}

/// Whether the program has seen anything that depends on the date.
pub fn was_read() -> bool {
    WAS_READ.load(Ordering::Relaxed)
}

pub(crate) fn note_reading() {
    WAS_READ.store(true, Ordering::Relaxed);
}

/// The time since 1970, for a stamp that may never be looked at.
pub(crate) fn unobserved() -> Duration {
    let followed = is_sealed().then(|| lock(&SOURCE).as_ref().map(|source| source())).flatten();
    followed.unwrap_or_else(machine_date)
}

fn machine_date() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
