//! Every `ERR_` code that minode raises, with its class and its message. Both languages use this one list.
//!
//! A word in braces is a hole, and the holes are filled in order. Rust writes `ERR_X.with([&value])`, and js-lib
//! `nodeError('ERR_X', value)`. A code that Node words in several ways has one hole for the whole message.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use boa_engine::{Context, JsError};

use super::{ErrorClass, Failure};

macro_rules! catalogue {
    ($($code:ident: $class:ident $message:literal;)+) => {
        use super::{Code, Entry, ErrorClass, count_holes};

        $(
            #[doc = concat!("`", stringify!($class), "`: ``", $message, "``")]
            pub const $code: Code<{ count_holes($message) }> =
                Code(&Entry { code: stringify!($code), class: ErrorClass::$class, message: $message });
        )+

        pub(super) const ENTRIES: &[&Entry] = &[$($code.0),+];
    };
}

mod crypto;
mod general;
mod modules;
mod network;
mod streams;
mod system;

pub use crypto::*;
pub use general::*;
pub use modules::*;
pub use network::*;
pub use streams::*;
pub use system::*;

const AREAS: &[&[&Entry]] =
    &[general::ENTRIES, streams::ENTRIES, network::ENTRIES, system::ENTRIES, crypto::ENTRIES, modules::ENTRIES];

#[derive(Debug)]
pub(super) struct Entry {
    code: &'static str,
    class: ErrorClass,
    message: &'static str,
}

const fn count_holes(message: &str) -> usize {
    let (mut count, mut index) = (0, 0);
    while index < message.len() {
        count += (message.as_bytes()[index] == b'{') as usize;
        index += 1;
    }
    count
}

impl Entry {
    pub(super) fn named(code: &str) -> Option<&'static Self> {
        AREAS.iter().copied().flatten().copied().find(|entry| entry.code == code)
    }

    const fn worded(&self, message: Cow<'static, str>) -> Failure {
        Failure { class: self.class, code: Some(self.code), message, fields: Cow::Borrowed(&[]) }
    }

    /// `None` unless there is one value for each hole.
    pub(super) fn fill(&self, values: &[impl Display]) -> Option<Failure> {
        let mut message = String::new();
        let mut rest = self.message;
        for value in values {
            let (before, hole) = rest.split_once('{')?;
            write!(message, "{before}{value}").ok()?;
            rest = hole.split_once('}')?.1;
        }
        (!rest.contains('{')).then(|| self.worded((message + rest).into()))
    }
}

/// One of Node's codes, whose message has `N` holes.
#[derive(Clone, Copy, Debug)]
pub struct Code<const N: usize>(&'static Entry);

impl<const N: usize> Code<N> {
    /// The code itself, such as `ERR_OUT_OF_RANGE`.
    pub const fn name(self) -> &'static str {
        self.0.code
    }

    /// Fills the holes.
    pub fn with(self, values: [&dyn Display; N]) -> Failure {
        self.0.fill(&values).expect("the type counts the holes")
    }
}

impl Code<0> {
    /// The failure, which needs no values.
    pub const fn failure(self) -> Failure {
        self.0.worded(Cow::Borrowed(self.0.message))
    }

    /// The error, ready to be thrown.
    pub fn into_js(self, context: &mut Context) -> JsError {
        self.failure().into_js(context)
    }
}

impl From<Code<0>> for Failure {
    fn from(code: Code<0>) -> Self {
        code.failure()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_hole_stays_text() {
        let failure = ERR_INCOMPATIBLE_OPTION_PAIR.with([&"{a}", &"b"]);
        assert_eq!(failure.message, r#"Option "{a}" cannot be used in combination with option "b""#);
    }

    #[test]
    fn every_code_that_js_lib_raises_is_listed() {
        let mut raised = 0;
        for id in minode_js_lib::ids() {
            let source = minode_js_lib::source(&id).unwrap();
            for call in source.split("nodeError").skip(1) {
                let Some((_, code)) = call.split_once('\'').filter(|(lead, _)| !lead.contains([')', ';', '}'])) else {
                    continue;
                };
                let code = code.split('\'').next().unwrap();
                assert!(Entry::named(code).is_some(), "{id} raises {code}");
                raised += 1;
            }
        }
        assert!(raised > 0);
    }
}
