//! Replay ids: a run's departures from the default order, as a short word.
//!
//! An id is its format, a hyphen, and then numbers, each in base 16 from its lowest digit, with another alphabet for
//! digits that are not the number's last. They are: flags (1: slack follows, 2: a seed follows, 4: the run ended by
//! itself, and in format 2 only, 8: a date follows, 16: an anchor follows); the three slacks in milliseconds; the seed;
//! the number of choices and their shape; the date, in seconds from the start of 2025; the start or end of a test from
//! which the departures are counted; and the departures.
//!
//! In format 1, a departure is the number of default choices before it, its option, and its shape. In format 2, it is
//! how many choices on from the last departure's it is, its option, its passes, and its shape.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{Anchor, Departure, Epoch, Slack};

const LAST_DIGITS: &[u8; 16] = b"0123456789abcdef";
const OTHER_DIGITS: &[u8; 16] = b"ghjkmnpqrstvwxyz";

const HAS_SLACK: u64 = 1;
const HAS_SEED: u64 = 2;
const HAS_END: u64 = 4;
const HAS_EPOCH: u64 = 8;
const HAS_ANCHOR: u64 = 16;

/// The rules under which a run's choices were counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    /// Computing takes no time, `Date` ticks with the loop, any message can be late, and workers run free.
    First = 1,
    #[default]
    Second = 2,
}

impl Format {
    /// The choice from which the distance to the departure after this one is counted.
    fn count_from(self, departure: &Departure) -> u32 {
        departure.at.saturating_add((self == Self::First).into())
    }
}

/// All the choices of a run that ended by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct End {
    pub(crate) choices: u32,
    pub(crate) shape: u16,
}

/// Names one run of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReplayId {
    pub(crate) format: Format,
    pub(crate) slack: Slack,
    pub(crate) seed: u64,
    pub(crate) epoch: Epoch,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) departures: Vec<Departure>,
    /// `None` if the run was cut off.
    pub(crate) end: Option<End>,
}

/// The next number, if there is one and it fits.
fn next<T: TryFrom<u64>>(numbers: &mut impl Iterator<Item = u64>) -> Option<T> {
    numbers.next()?.try_into().ok()
}

impl ReplayId {
    /// The seed of `Math.random`.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    fn numbers(&self) -> Vec<u64> {
        let mut numbers = vec![0];
        if self.slack != Slack::default() {
            numbers[0] |= HAS_SLACK;
            numbers.extend([self.slack.stall, self.slack.slow_step, self.slack.io].map(|time| time.as_millis() as u64));
        }
        if self.seed != 0 {
            numbers[0] |= HAS_SEED;
            numbers.push(self.seed);
        }
        if let Some(End { choices, shape }) = self.end {
            numbers[0] |= HAS_END;
            numbers.extend([u64::from(choices), shape.into()]);
        }
        if self.epoch != Epoch::default() {
            numbers[0] |= HAS_EPOCH;
            numbers.push(self.epoch.0.into());
        }
        if let Some(Anchor(anchor)) = self.anchor {
            numbers[0] |= HAS_ANCHOR;
            numbers.push(anchor.into());
        }
        let mut from = 0;
        for departure in &self.departures {
            numbers.extend([departure.at - from, departure.option].map(u64::from));
            numbers.extend((self.format != Format::First).then_some(u64::from(departure.passes)));
            numbers.push(departure.shape.into());
            from = self.format.count_from(departure);
        }
        numbers
    }

    fn from_numbers(format: Format, numbers: Vec<u64>) -> Option<Self> {
        let numbers = &mut numbers.into_iter();
        let known = HAS_SLACK | HAS_SEED | HAS_END | if format == Format::First { 0 } else { HAS_EPOCH | HAS_ANCHOR };
        let flags = numbers.next().filter(|&flags| flags <= known)?;
        let mut id = Self { format, ..Self::default() };
        if flags & HAS_SLACK != 0 {
            let mut time = || Some(Duration::from_millis(next::<u32>(numbers)?.into()));
            id.slack = Slack { stall: time()?, slow_step: time()?, io: time()? };
        }
        if flags & HAS_SEED != 0 {
            id.seed = numbers.next()?;
        }
        if flags & HAS_END != 0 {
            id.end = Some(End { choices: next(numbers)?, shape: next(numbers)? });
        }
        if flags & HAS_EPOCH != 0 {
            id.epoch = Epoch(next(numbers)?);
        }
        if flags & HAS_ANCHOR != 0 {
            id.anchor = Some(Anchor(next(numbers)?));
        }
        let mut from = 0u32;
        while numbers.len() > 0 {
            let at = from.checked_add(next(numbers)?)?;
            let option = next(numbers)?;
            let passes = if format == Format::First { 0 } else { next(numbers)? };
            let departure = Departure { at, option, passes, shape: next(numbers)? };
            from = format.count_from(&departure);
            id.departures.push(departure);
        }
        Some(id)
    }
}

impl fmt::Display for ReplayId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}-", self.format as u8);
        for mut number in self.numbers() {
            while number >= 16 {
                text.push(OTHER_DIGITS[(number % 16) as usize].into());
                number /= 16;
            }
            text.push(LAST_DIGITS[number as usize].into());
        }
        out.pad(&text)
    }
}

fn read_numbers(text: &str) -> Option<Vec<u64>> {
    let (mut numbers, mut number, mut shift) = (Vec::new(), 0u64, 0);
    for letter in text.bytes() {
        let last = LAST_DIGITS.iter().position(|&digit| digit == letter);
        let digit = last.or_else(|| OTHER_DIGITS.iter().position(|&digit| digit == letter))?;
        number |= (digit as u64).checked_shl(shift)?;
        shift += 4;
        if last.is_some() {
            numbers.push(std::mem::take(&mut number));
            shift = 0;
        }
    }
    (shift == 0).then_some(numbers)
}

impl FromStr for ReplayId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("'{text}' is not a replay id; `minode explore` prints them");
        let read = |format, body| Self::from_numbers(format, read_numbers(body)?);
        match text.split_once('-') {
            Some(("1", body)) => read(Format::First, body).ok_or_else(malformed),
            Some(("2", body)) => read(Format::Second, body).ok_or_else(malformed),
            Some((version, _)) if version.parse::<u32>().is_ok_and(|version| version > 2) => {
                Err(format!("replay id '{text}' has format {version}, which needs a newer minode"))
            }
            _ => Err(malformed()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_survive_being_written_and_read() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let format = if random.bool() { Format::First } else { Format::Second };
            let mut at = 0;
            let departures = (0..random.usize(..5)).map(|_| {
                at += random.u32(1..300);
                let passes = if format == Format::First { 0 } else { random.u32(..40) };
                Departure { at, option: random.u32(1..20), passes, shape: random.u16(..0x1000) }
            });
            let departures = departures.collect();
            let slack = Slack { io: Duration::from_millis(random.u64(49..52)), ..Slack::default() };
            let end = random.bool().then(|| End { choices: random.u32(..), shape: random.u16(..0x1000) });
            let epoch = Epoch(if format == Format::First { 0 } else { random.u32(..) >> random.u32(..32) });
            let anchor = (format != Format::First && random.bool()).then(|| Anchor(random.u32(..)));
            let seed = random.u64(..) >> random.u32(..64);
            let id = ReplayId { format, epoch, slack, seed, anchor, departures, end };
            assert_eq!(id.to_string().parse(), Ok(id));
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "1-", "1-g", "1-8", "1-41", "1-01", "2-0111", "1-0!", "0-0", "x", "1-2zzzzzzzzzzzzzzzzzzz1"] {
            assert!(text.parse::<ReplayId>().unwrap_err().contains("not a replay id"), "{text}");
        }
        assert!("3-0".parse::<ReplayId>().unwrap_err().contains("newer minode"));
    }
}
