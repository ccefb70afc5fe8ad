//! Where ICU4X's patterns pad a number otherwise than V8's.
//!
//! ICU4X gives a date of numbers the zeros of the locale's short date, such as `02.01.24` in German, and has no record of
//! the plain one, `2.1.2024`. These lists are the difference between the two over every language, recorded from Node 24.

use icu_datetime::provider::fields::{FieldLength, FieldSymbol};

use crate::Locale;

/// The locales that leave a field unpadded, and those that pad it. A language stands for all of its regions.
struct Exceptions {
    unpadded: &'static str,
    padded: &'static str,
}

const DAY: Exceptions = Exceptions {
    unpadded: "ak am cs cy da de en-BE en-IE en-IN es-MX et gd gl id ja ka lv ms-ID my nb nl nn no pl rm si so sv-FI sw \
               te ti vi zh-SG",
    padded: "fr-BE tr",
};
const MONTH: Exceptions = Exceptions {
    unpadded: "ak am be cs cy da de en-BE en-IE en-IN es-CO es-GT es-MX es-PE et gd gl id ja ka ms my nb nl nn no rm si sl \
               so sv-FI sw te ti vi zh-SG",
    padded: "",
};
const HOUR: Exceptions = Exceptions { unpadded: "es gu", padded: "es-AR es-BR es-BZ et mk ps" };

/// The length of a numeric field in `locale`, if it is not that of ICU4X's pattern.
pub(super) fn exception(locale: &Locale, symbol: FieldSymbol) -> Option<FieldLength> {
    let exceptions = match symbol {
        FieldSymbol::Day(_) => DAY,
        FieldSymbol::Month(_) => MONTH,
        FieldSymbol::Hour(_) => HOUR,
        _ => return None,
    };
    let language = locale.id.language.as_str();
    let regional = locale.id.region.map(|region| format!("{language}-{region}"));
    regional.as_deref().into_iter().chain([language]).find_map(|tag| {
        let is_among = |tags: &str| tags.split(' ').any(|known| known == tag);
        is_among(exceptions.unpadded)
            .then_some(FieldLength::One)
            .or(is_among(exceptions.padded).then_some(FieldLength::Two))
    })
}
