//! The date that files are stamped with and that certificates are held against.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::{is_sealed, lock};

type Source = Box<dyn Fn() -> Duration + Send + Sync>;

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
    followed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}
