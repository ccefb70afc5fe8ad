//! Styles and number formats for the reports.

use std::fmt::{self, Display};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

/// The styles of a report. Each is empty when colour is off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    /// For headings and names.
    pub strong: Style,
    /// For what matters less.
    pub faint: Style,
    /// For what a script printed.
    pub output: Style,
    /// For what is well.
    pub good: Style,
    /// For races.
    pub doubtful: Style,
    /// For failures and findings.
    pub bad: Style,
}

impl Palette {
    /// A palette with or without colour.
    pub fn new(colour: bool) -> Self {
        if !colour {
            return Self::default();
        }
        Self {
            strong: Style::new().bold(),
            faint: Style::new().dimmed(),
            output: AnsiColor::Cyan.on_default(),
            good: AnsiColor::Green.on_default(),
            doubtful: AnsiColor::Yellow.on_default(),
            bad: AnsiColor::Red.on_default().bold(),
        }
    }
}

/// A whole number with its thousands grouped: `1,375`.
pub fn grouped(number: u64) -> impl Display {
    fmt::from_fn(move |out| write_groups(out, number))
}

fn write_groups(out: &mut fmt::Formatter<'_>, number: u64) -> fmt::Result {
    if number < 1000 {
        return write!(out, "{number}");
    }
    write_groups(out, number / 1000)?;
    write!(out, ",{:03}", number % 1000)
}

/// A number and its noun: `1 step`, `2,000 steps`.
pub fn counted(number: u64, noun: &str) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" }))
}

/// A length of time: `0.4 ms`, `1,375 ms`.
pub fn milliseconds(time: Duration) -> impl Display {
    fmt::from_fn(move |out| match time.as_millis() {
        0..10 => write!(out, "{:.1} ms", as_milliseconds(time)),
        whole => write!(out, "{} ms", grouped(whole as u64)),
    })
}

/// A length of time as the JSON reports give it.
pub(crate) fn as_milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// Spells out the control characters in a script's text, so that it cannot steer the terminal that shows a report.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// `word` as it has to be typed in a shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./=:,+@".contains(character);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A text, cut after so many characters.
pub(crate) fn shortened(text: String, width: usize) -> String {
    text.char_indices().nth(width).map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!(counted(1_002_030, "step").to_string(), "1,002,030 steps");
        assert_eq!(counted(1, "step").to_string(), "1 step");
        assert_eq!(milliseconds(Duration::from_micros(420)).to_string(), "0.4 ms");
        assert_eq!(milliseconds(Duration::from_micros(1_375_200)).to_string(), "1,375 ms");
    }
}
