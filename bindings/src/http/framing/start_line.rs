//! Reads a request line or a status line, a byte at a time.

use super::decoder::{Rules, Side};
use super::fault::Fault;
use super::message::{Head, METHODS};
use super::syntax::Budget;

const PROTOCOLS: [&str; 3] = ["HTTP/", "ICE/", "RTSP/"];
const VERSIONS: [(u8, u8); 4] = [(0, 9), (1, 0), (1, 1), (2, 0)];

/// A prefix of some word in a sorted list.
#[derive(Clone, Copy, Debug, Default)]
struct Prefix {
    word: usize,
    length: usize,
}

impl Prefix {
    fn extend(self, byte: u8, words: &[&'static str]) -> Option<Self> {
        let read = &words[self.word].as_bytes()[..self.length];
        let continues =
            |word: &&str| word.as_bytes().get(self.length) == Some(&byte) && word.as_bytes().starts_with(read);
        let skipped = words[self.word..].iter().position(continues)?;
        Some(Self { word: self.word + skipped, length: self.length + 1 })
    }

    fn whole(self, words: &[&'static str]) -> Option<&'static str> {
        Some(words[self.word]).filter(|word| word.len() == self.length)
    }
}

/// The part of a request target being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Start,
    Scheme,
    /// Between a scheme and its authority, with this many slashes still to come.
    Slashes(u8),
    Authority,
    Path,
    Query,
    Fragment,
}

impl Target {
    fn then(self, byte: u8, method: &str) -> Result<Self, Fault> {
        let in_authority = byte.is_ascii_alphanumeric() || b"-_.!~*'()%;:&=+$,[]@".contains(&byte);
        match (self, byte) {
            (_, b'\t' | b'\x0c') => Err(Fault::url("Invalid characters in url")),
            (Self::Start, _) if method == "CONNECT" => Self::Authority.then(byte, method),
            (Self::Start, b'/' | b'*') | (Self::Authority, b'/') => Ok(Self::Path),
            (Self::Start | Self::Scheme, _) if byte.is_ascii_alphabetic() => Ok(Self::Scheme),
            (Self::Start, _) => Err(Fault::url("Unexpected start char in url")),
            (Self::Scheme, b':') => Ok(Self::Slashes(2)),
            (Self::Slashes(2), b'/') => Ok(Self::Slashes(1)),
            (Self::Slashes(_), b'/') => Ok(Self::Authority),
            (Self::Scheme | Self::Slashes(_), b' ' | b'\r' | b'\n') => Err(Fault::url("Invalid characters in url")),
            (Self::Scheme | Self::Slashes(_), _) => Err(Fault::url("Unexpected char in url schema")),
            (Self::Authority | Self::Path, b'?') => Ok(Self::Query),
            (Self::Authority, _) if in_authority => Ok(self),
            (Self::Authority, _) => Err(Fault::url("Unexpected char in url server")),
            (_, b'#') => Ok(Self::Fragment),
            _ if byte.is_ascii_graphic() => Ok(self),
            (Self::Path, _) => Err(Fault::url("Invalid char in url path")),
            (Self::Query, _) => Err(Fault::url("Invalid char in url query")),
            (Self::Fragment, _) => Err(Fault::url("Invalid char in url fragment start")),
        }
    }

    fn may_end(self) -> bool {
        matches!(self, Self::Authority | Self::Path | Self::Query | Self::Fragment)
    }
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Method(Prefix),
    Target(Target),
    Protocol(Prefix),
    Major,
    Dot,
    Minor,
    AfterVersion,
    /// Inside the status code, with this many digits still to come.
    Status(u8),
    Reason,
    LineFeed,
    Done,
}

/// How far the start line has been read.
#[derive(Debug)]
pub(super) struct StartLine(Step);

impl StartLine {
    pub(super) fn new(side: Side) -> Self {
        Self(match side {
            Side::Requests => Step::Method(Prefix::default()),
            Side::Responses => Step::Protocol(Prefix::default()),
        })
    }

    /// Reads from `input` into `head`, and tells whether the line has ended.
    pub(super) fn read(
        &mut self,
        input: &mut &[u8],
        head: &mut Head,
        budget: &mut Budget,
        rules: &Rules,
    ) -> Result<bool, Fault> {
        while let Some((&byte, rest)) = input.split_first() {
            let kept = head.text.len();
            self.0 = advance(self.0, byte, head, rules)?;
            budget.spend(head.text.len() - kept)?;
            *input = rest;
            if matches!(self.0, Step::Done) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn advance(step: Step, byte: u8, head: &mut Head, rules: &Rules) -> Result<Step, Fault> {
    let is_request = rules.side == Side::Requests;
    let digit = char::from(byte).to_digit(10).map(|digit| digit as u8);
    let ends_line = byte == b'\r' || (byte == b'\n' && rules.lenient);
    let after_line_end = if byte == b'\r' { Step::LineFeed } else { Step::Done };
    Ok(match step {
        Step::Method(prefix) => advance_method(prefix, byte, head)?,
        Step::Target(Target::Start) if byte == b' ' => step,
        Step::Target(part) if part.may_end() && byte == b' ' => Step::Protocol(Prefix::default()),
        Step::Target(part) if part.may_end() && ends_line => {
            head.version = (0, 9);
            after_line_end
        }
        Step::Target(part) if part.may_end() && byte == b'\n' => {
            return Err(Fault::missing_cr("Missing expected CR after request line"));
        }
        Step::Target(part) => {
            head.text.push(byte);
            Step::Target(part.then(byte, head.method)?)
        }
        Step::Protocol(Prefix { length: 0, .. }) if is_request && byte == b' ' => step,
        Step::Protocol(prefix) => advance_protocol(prefix, byte, head.method)?,
        Step::Major => {
            head.version.0 = digit.ok_or(Fault::version("Invalid major version"))?;
            Step::Dot
        }
        Step::Dot if byte == b'.' => Step::Minor,
        Step::Dot => return Err(Fault::version("Expected dot")),
        Step::Minor => {
            head.version.1 = digit.ok_or(Fault::version("Invalid minor version"))?;
            if !rules.lenient && !VERSIONS.contains(&head.version) {
                return Err(Fault::version("Invalid HTTP version"));
            }
            Step::AfterVersion
        }
        Step::AfterVersion if is_request && ends_line => after_line_end,
        Step::AfterVersion if is_request => return Err(Fault::version("Expected CRLF after version")),
        Step::AfterVersion if byte == b' ' => Step::Status(3),
        Step::AfterVersion => return Err(Fault::version("Expected space after version")),
        Step::Status(0) if byte == b' ' => Step::Reason,
        Step::Status(0) | Step::Reason if ends_line => after_line_end,
        Step::Status(0) => return Err(Fault::new("HPE_INVALID_STATUS", "Invalid response status")),
        Step::Status(left) => {
            let digit = digit.ok_or(Fault::new("HPE_INVALID_STATUS", "Invalid status code"))?;
            head.status = head.status * 10 + u16::from(digit);
            Step::Status(left - 1)
        }
        Step::Reason if byte == b'\n' => return Err(Fault::missing_cr("Missing expected CR after response line")),
        Step::Reason => {
            head.text.push(byte);
            step
        }
        Step::LineFeed | Step::Done if byte == b'\n' => Step::Done,
        Step::LineFeed | Step::Done if is_request => return Err(Fault::strict("Expected CRLF after version")),
        Step::LineFeed | Step::Done => return Err(Fault::strict("Expected LF after CR")),
    })
}

fn advance_method(prefix: Prefix, byte: u8, head: &mut Head) -> Result<Step, Fault> {
    let invalid = |reason| Fault::new("HPE_INVALID_METHOD", reason);
    match prefix.whole(&METHODS) {
        Some(method) if byte == b' ' => {
            head.method = method;
            Ok(Step::Target(Target::Start))
        }
        Some(_) => Err(invalid("Expected space after method")),
        None => prefix.extend(byte, &METHODS).map(Step::Method).ok_or(invalid("Invalid method encountered")),
    }
}

fn advance_protocol(prefix: Prefix, byte: u8, method: &str) -> Result<Step, Fault> {
    let prefix = prefix.extend(byte, &PROTOCOLS).ok_or(Fault::constant("Expected HTTP/, RTSP/ or ICE/"))?;
    match (prefix.whole(&PROTOCOLS), method) {
        (None, _) => Ok(Step::Protocol(prefix)),
        (Some("HTTP/"), _) | (_, "") | (Some("ICE/"), "SOURCE") | (Some("RTSP/"), "GET" | "POST" | "OPTIONS") => {
            Ok(Step::Major)
        }
        (Some("ICE/"), _) => Err(Fault::constant("Expected SOURCE method for ICE/x.x request")),
        (Some(_), _) => Err(Fault::constant("Invalid method for RTSP/x.x request")),
    }
}
