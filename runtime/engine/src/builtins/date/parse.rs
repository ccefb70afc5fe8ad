//! Reads dates: the ISO form, and failing that the loose forms that browsers have always taken.

use boa_engine::JsString;

use crate::zone::from_local;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];
const LATEST_TIME: f64 = 8.64e15;

/// Milliseconds since 1970, or NaN.
pub(super) fn parse(text: &JsString) -> f64 {
    let text = text.to_std_string_lossy().to_lowercase();
    let fields = match iso_date(&mut Scanner(&text)) {
        Some((fields, rest)) if rest.is_empty() || rest.starts_with(['t', 'z']) => iso_time(fields, &mut Scanner(rest)),
        _ => Loose::default().read(&mut Scanner(&text)),
    };
    fields.and_then(Fields::time).filter(|time| time.abs() <= LATEST_TIME).unwrap_or(f64::NAN)
}

#[derive(Default)]
struct Fields {
    year: i64,
    month: i64,
    day: i64,
    /// Hours, minutes, seconds and milliseconds.
    clock: [i64; 4],
    /// Minutes ahead of UTC, or `None` for local time.
    offset: Option<i64>,
}

impl Fields {
    fn time(self) -> Option<f64> {
        let [hours, minutes, seconds, milliseconds] = self.clock;
        let is_clock = (hours < 24 && minutes < 60 && seconds < 60) || self.clock == [24, 0, 0, 0];
        if !is_clock || !(1..=12).contains(&self.month) || !(1..=31).contains(&self.day) {
            return None;
        }
        // Counting from March puts the leap day at the end of the year.
        let (year, month) = if self.month > 2 { (self.year, self.month - 3) } else { (self.year - 1, self.month + 9) };
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        let days = year * 365 + leap_days + (month * 153 + 2) / 5 + self.day - 719_469;
        let time = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) as f64 * 1000.0 + milliseconds as f64;
        Some(self.offset.map_or_else(|| from_local(time), |offset| time - offset as f64 * 60_000.0))
    }
}

struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, takes: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|next| !takes(next)).unwrap_or(self.0.len()));
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_digit())
    }

    /// A number of exactly `width` digits.
    fn fixed(&mut self, width: usize) -> Option<i64> {
        Some(self.digits()).filter(|digits| digits.len() == width)?.parse().ok()
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat('+') { Some(1) } else { self.eat('-').then_some(-1) }
    }

    fn milliseconds(&mut self) -> Option<i64> {
        Some(self.digits())
            .filter(|digits| !digits.is_empty())
            .and_then(|digits| format!("{digits:0<3.3}").parse().ok())
    }
}

fn value(digits: &str) -> Option<i64> {
    digits.parse::<i32>().ok().map(i64::from)
}

fn iso_date<'a>(scanner: &mut Scanner<'a>) -> Option<(Fields, &'a str)> {
    let year = match scanner.sign() {
        Some(sign) => scanner.fixed(6).filter(|&year| sign > 0 || year > 0)? * sign,
        None => scanner.fixed(4)?,
    };
    let mut part = || if scanner.eat('-') { scanner.fixed(2) } else { Some(1) };
    let (month, day) = (part()?, part()?);
    Some((Fields { year, month, day, clock: [0; 4], offset: Some(0) }, scanner.0))
}

fn iso_time(mut fields: Fields, scanner: &mut Scanner<'_>) -> Option<Fields> {
    if !scanner.eat('t') {
        return matches!(scanner.0, "" | "z").then_some(fields);
    }
    fields.clock[0] = scanner.fixed(2)?;
    fields.clock[1] = scanner.eat(':').then(|| scanner.fixed(2))??;
    if scanner.eat(':') {
        fields.clock[2] = scanner.fixed(2)?;
        fields.clock[3] = if scanner.eat('.') { scanner.milliseconds()? } else { 0 };
    }
    fields.offset = match scanner.sign() {
        Some(sign) => {
            let digits = scanner.0.replacen(':', "", 1);
            let offset = Scanner(&digits)
                .fixed(4)
                .filter(|offset| digits.len() == 4 && offset / 100 < 24 && offset % 100 < 60)?;
            scanner.0 = "";
            Some(sign * (offset / 100 * 60 + offset % 100))
        }
        None => scanner.eat('z').then_some(0),
    };
    scanner.0.is_empty().then_some(fields)
}

/// What has been found so far in a date of no fixed form.
#[derive(Default)]
struct Loose {
    numbers: Vec<i64>,
    month: Option<i64>,
    clock: Option<[i64; 4]>,
    offset: Option<i64>,
}

impl Loose {
    fn read(mut self, scanner: &mut Scanner<'_>) -> Option<Fields> {
        while let Some(next) = scanner.0.chars().next() {
            let has_started = !self.numbers.is_empty() || self.clock.is_some();
            match next {
                '0'..='9' => self.number(scanner)?,
                '(' => drop((scanner.take_while(|next| next != ')'), scanner.eat(')'))),
                '+' | '-' if self.clock.is_some() || self.offset == Some(0) => self.zone_offset(scanner)?,
                '+' | '-' | ')' if has_started => return None,
                _ if next.is_alphabetic() => {
                    self.word(scanner.take_while(char::is_alphabetic), has_started, scanner)?
                }
                _ => drop(scanner.eat(next)),
            }
        }
        self.into_fields()
    }

    fn number(&mut self, scanner: &mut Scanner<'_>) -> Option<()> {
        let number = value(scanner.digits())?;
        if !scanner.eat(':') {
            self.numbers.push(number);
            scanner.eat('-');
            return Some(());
        }
        let mut clock = [number, value(scanner.digits()).unwrap_or(0), 0, 0];
        if scanner.eat(':') {
            clock[2] = value(scanner.digits()).unwrap_or(0);
            clock[3] = if scanner.eat('.') || scanner.eat(':') { scanner.milliseconds()? } else { 0 };
        }
        let ends_cleanly =
            scanner.0.chars().next().is_none_or(|next| next.is_whitespace() || matches!(next, 'z' | '+' | '-'));
        (ends_cleanly && self.clock.replace(clock).is_none()).then_some(())
    }

    fn zone_offset(&mut self, scanner: &mut Scanner<'_>) -> Option<()> {
        let (sign, digits) = (scanner.sign()?, scanner.digits());
        let number = value(digits)?;
        let minutes = match digits.len() {
            _ if scanner.eat(':') => number * 60 + value(scanner.digits())?,
            1 | 2 => number * 60,
            3 | 4 => number / 100 * 60 + number % 100,
            _ => return None,
        };
        self.offset = Some(sign * minutes);
        Some(())
    }

    /// Words of no meaning, such as a weekday, are passed over until the first number.
    fn word(&mut self, word: &str, has_started: bool, scanner: &mut Scanner<'_>) -> Option<()> {
        if let Some(month) = MONTHS.iter().position(|month| word.starts_with(month)) {
            self.month = Some(month as i64 + 1);
            scanner.eat('-');
        } else if let ("am" | "pm", Some([hours, ..])) = (word, &mut self.clock) {
            *hours = Some(*hours).filter(|&hours| hours <= 12)? % 12 + if word == "pm" { 12 } else { 0 };
        } else if let Some((_, hours)) = ZONES.iter().find(|&&(zone, _)| zone == word && has_started) {
            self.offset = Some(hours * 60);
        } else if has_started || scanner.0.starts_with(|next: char| next.is_ascii_digit()) {
            return None;
        }
        Some(())
    }

    fn into_fields(self) -> Option<Fields> {
        let starts_with_year = !(1..=31).contains(self.numbers.first().filter(|_| self.numbers.len() <= 3)?);
        let [first, second, third] = [0, 1, 2].map(|index| self.numbers.get(index).copied().unwrap_or(1));
        let (year, month, day) = match (self.month, starts_with_year) {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        Some(Fields { year: year + century, month, day, clock: self.clock.unwrap_or_default(), offset: self.offset })
    }
}
