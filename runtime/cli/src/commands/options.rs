//! Reading a subcommand's options.

use std::error::Error;
use std::num::NonZero;
use std::time::Duration;

use minode_bindings::process::FLAGS;

use super::output;

/// The exit code of a subcommand that could not do its job, which is apart from any verdict that it gives.
const CANNOT_RUN: i32 = 2;

/// A subcommand's exit code, or why it has none.
pub type Outcome = Result<i32, Box<dyn Error>>;

/// Prints why the subcommand failed, if it did, and gives the exit code.
pub fn exit_code(command: &str, outcome: Outcome) -> i32 {
    outcome.unwrap_or_else(|problem| {
        eprintln!("minode {command}: {problem}");
        CANNOT_RUN
    })
}

/// Prints a subcommand's help.
pub fn help(text: &str) -> Outcome {
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(0)
}

/// A command line parted into a subcommand's own options and everything else.
pub struct Options {
    own: Vec<(&'static str, String)>,
    /// The other flags, and then the first word that is not a flag with all that follows it.
    pub rest: Vec<String>,
}

impl Options {
    /// Takes the options named in `switches` and `valued` from the flags at the start of `args`. `--help` and `-h` are
    /// always a switch.
    pub fn split(args: &[String], switches: &[&'static str], valued: &[&'static str]) -> Result<Self, String> {
        let (mut own, mut rest) = (Vec::new(), Vec::new());
        let mut args = args.iter().peekable();
        while let Some(arg) = args.next_if(|arg| arg.starts_with('-') && !matches!(arg.as_str(), "-" | "--")) {
            let (name, attached) =
                arg.split_once('=').map_or((arg.as_str(), None), |(name, value)| (name, Some(value)));
            if let Some(&name) = valued.iter().find(|known| **known == name) {
                let value = attached.or_else(|| args.next().map(String::as_str)).filter(|value| !value.is_empty());
                own.push((name, value.ok_or_else(|| format!("{name} needs a value"))?.to_owned()));
            } else if let Some(&name) = switches.iter().chain(&["--help", "-h"]).find(|known| *known == arg) {
                own.push((name, String::new()));
            } else {
                rest.push(arg.clone());
                if FLAGS.iter().any(|flag| !flag.value.is_empty() && (flag.name == arg || flag.short == arg)) {
                    rest.extend(args.next().cloned());
                }
            }
        }
        rest.extend(args.cloned());
        Ok(Self { own, rest })
    }

    /// Whether the help was asked for.
    pub fn wants_help(&self) -> bool {
        self.has("--help") || self.has("-h")
    }

    /// Whether the option was given.
    pub fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    /// The option's last value.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.own.iter().rfind(|(given, _)| *given == name).map(|(_, value)| value.as_str())
    }

    /// The option as a number above zero.
    pub fn count(&self, name: &str) -> Result<Option<usize>, String> {
        self.parsed(name, "a whole number above 0", |text| text.parse().ok().map(NonZero::get))
    }

    /// The option as a [length of time](parse_duration).
    pub fn duration(&self, name: &str) -> Result<Option<Duration>, String> {
        self.parsed(name, "a time such as 500ms or 2s", parse_duration)
    }

    /// The option as `parse` reads it. `wanted` says what it takes, for when that fails.
    pub fn parsed<T>(&self, name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        self.text(name)
            .map(|text| parse(text).ok_or_else(|| format!("{name} takes {wanted}, not '{text}'")))
            .transpose()
    }
}

/// Parses `250ms`, `2s`, `1.5m` or `1h`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    const UNITS: [(&str, f64); 5] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = UNITS.iter().find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale))?;
    Duration::try_from_secs_f64(seconds).ok()
}
