//! Dates, numbers and relative times as each locale writes them. Knows no JavaScript.
//!
//! Every word, symbol and pattern comes from ICU4X's data. This crate chooses among them and puts them together as
//! ECMA-402, the standard for `Intl`, asks. What the data cannot give is refused with an [`Unsupported`].

extern crate alloc;

mod data;
pub mod date;
pub mod number;
mod parts;
pub mod relative;

use std::fmt::Display;

pub use icu_locale::Locale;

pub use self::parts::{Part, Parts};

/// Names what there is no data for.
#[derive(Debug)]
pub struct Unsupported(pub String);

impl Unsupported {
    /// For ICU4X's refusal to load something.
    fn from_icu(error: impl Display) -> Self {
        Self(format!("these options ({error})"))
    }
}

/// One of the words that an option of `Intl` accepts.
pub trait Keyword: Copy + PartialEq + 'static {
    /// Each word, with what it stands for.
    const ALL: &[(&str, Self)];

    /// The word for this one.
    fn word(self) -> &'static str {
        Self::ALL.iter().find(|(_, keyword)| *keyword == self).map_or("", |(word, _)| word)
    }
}

/// Declares an enum whose variants are [`Keyword`]s.
#[macro_export]
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant),+
        }

        impl $crate::Keyword for $name {
            const ALL: &[(&str, Self)] = &[$(($word, Self::$variant)),+];
        }
    };
}

keywords! {
    /// How fully a name is written.
    Width { Narrow = "narrow", Short = "short", Long = "long" }
}
