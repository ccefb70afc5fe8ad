//! Replay ids: a run's departures from the default order, as a short word.
//!
//! Format 1 is `1-` and then numbers, each in base 16 from its lowest digit, with another alphabet for digits that
//! are not the number's last. They are: flags (1: slack follows, 2: a seed follows, 4: the run ended by itself); the
//! three slacks in milliseconds; the seed; the number of choices and their shape; and for each departure the number of
//! default choices before it, its option and its shape.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{Departure, Slack};

const VERSION: &str = "1";
const LAST_DIGITS: &[u8; 16] = b"0123456789abcdef";
const OTHER_DIGITS: &[u8; 16] = b"ghjkmnpqrstvwxyz";

const HAS_SLACK: u64 = 1;
const HAS_SEED: u64 = 2;
const HAS_END: u64 = 4;

/// Names one run of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplayId {
    pub(crate) slack: Slack,
    pub(crate) seed: u64,
    pub(crate) departures: Vec<Departure>,
    /// The number of choices and the shape of them all, unless the run was cut off.
    pub(crate) end: Option<(u32, u16)>,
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
        if let Some((count, shape)) = self.end {
            numbers[0] |= HAS_END;
            numbers.extend([u64::from(count), shape.into()]);
        }
        let mut next = 0;
        for departure in &self.departures {
            numbers.extend([u64::from(departure.at - next), departure.option.into(), departure.shape.into()]);
            next = departure.at + 1;
        }
        numbers
    }

    fn from_numbers(numbers: &[u64]) -> Option<Self> {
        let mut numbers = numbers.iter().copied();
        let flags = numbers.next().filter(|&flags| flags <= HAS_SLACK | HAS_SEED | HAS_END)?;
        let mut id = Self { slack: Slack::default(), seed: 0, departures: Vec::new(), end: None };
        if flags & HAS_SLACK != 0 {
            let mut time = || Some(Duration::from_millis(u32::try_from(numbers.next()?).ok()?.into()));
            id.slack = Slack { stall: time()?, slow_step: time()?, io: time()? };
        }
        if flags & HAS_SEED != 0 {
            id.seed = numbers.next()?;
        }
        if flags & HAS_END != 0 {
            id.end = Some((numbers.next()?.try_into().ok()?, numbers.next()?.try_into().ok()?));
        }
        let mut next = 0u32;
        while let Some(gap) = numbers.next() {
            let at = next.checked_add(gap.try_into().ok()?)?;
            let (option, shape) = (numbers.next()?.try_into().ok()?, numbers.next()?.try_into().ok()?);
            id.departures.push(Departure { at, option, shape });
            next = at.checked_add(1)?;
        }
        Some(id)
    }
}

impl fmt::Display for ReplayId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{VERSION}-");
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
        match text.split_once('-') {
            Some((VERSION, body)) => {
                read_numbers(body).and_then(|numbers| Self::from_numbers(&numbers)).ok_or_else(malformed)
            }
            Some((version, _)) if version.parse::<u32>().is_ok_and(|version| version > 1) => {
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
            let mut at = 0;
            let departures = (0..random.usize(..5)).map(|_| {
                at += random.u32(1..300);
                Departure { at, option: random.u32(1..20), shape: random.u16(..0x1000) }
            });
            let departures = departures.collect();
            let slack = Slack { io: Duration::from_millis(random.u64(49..52)), ..Slack::default() };
            let end = random.bool().then(|| (random.u32(..), random.u16(..0x1000)));
            let id = ReplayId { slack, seed: random.u64(..) >> random.u32(..64), departures, end };
            assert_eq!(id.to_string().parse(), Ok(id));
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "1-", "1-g", "1-8", "1-41", "1-01", "1-0!", "0-0", "x", "1-2zzzzzzzzzzzzzzzzzzz1"] {
            assert!(text.parse::<ReplayId>().unwrap_err().contains("not a replay id"), "{text}");
        }
        assert!("2-0".parse::<ReplayId>().unwrap_err().contains("newer minode"));
    }
}
