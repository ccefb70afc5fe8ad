//! Amounts of money.

use icu_pattern::{DoublePlaceholderKey, DoublePlaceholderPattern, PatternItem};
use icu_provider::DataPayload;

use super::options::{CurrencyDisplay, CurrencySign};
use crate::data::essentials::CurrencyEssentialsV1;
use crate::data::symbols::CurrencySymbolsV1;
use crate::data::{Experimental, load};
use crate::parts::LITERAL;
use crate::{Locale, Parts, Unsupported};

/// How many decimals the currency with this code has.
pub fn currency_decimals(code: &str) -> u8 {
    let table = Experimental::SINGLETON_CURRENCY_FRACTIONS_V1;
    let entry = <[u8; 3]>::try_from(code.as_bytes()).ok().and_then(|code| table.fractions.get_copied(&code));
    entry.map_or(table.default.digits, |entry| (entry & 0xf) as u8)
}

pub(super) struct Currency {
    symbol: String,
    is_accounting: bool,
    essentials: DataPayload<CurrencyEssentialsV1>,
}

impl Currency {
    pub(super) fn new(
        locale: &Locale,
        code: &str,
        display: CurrencyDisplay,
        sign: CurrencySign,
    ) -> Result<Self, Unsupported> {
        let widths: &[&str] = match display {
            CurrencyDisplay::Code => &[],
            CurrencyDisplay::Symbol => &["s"],
            CurrencyDisplay::NarrowSymbol => &["n", "s"],
            CurrencyDisplay::Name => return Err(Unsupported("the names of currencies".to_owned())),
        };
        let symbol = widths
            .iter()
            .find_map(|width| load::<CurrencySymbolsV1>(&Experimental, locale, &format!("{width}/{code}")).ok());
        Ok(Self {
            symbol: symbol.map_or_else(|| code.to_owned(), |symbol| symbol.get().variable.to_owned()),
            is_accounting: sign == CurrencySign::Accounting,
            essentials: load(&Experimental, locale, "")?,
        })
    }

    /// `sign` may be empty.
    pub(super) fn format(&self, sign: &Parts, number: &Parts) -> Parts {
        let essentials = self.essentials.get();
        let pattern = |index: u8| &essentials.patterns[index.into()];
        let indices = &essentials.indices;
        let [plain, spaced] = if self.is_accounting {
            [
                (indices.accounting_positive, indices.accounting_negative),
                (indices.accounting_alpha_next_to_number_positive, indices.accounting_alpha_next_to_number_negative),
            ]
        } else {
            [
                (indices.standard, indices.standard_negative),
                (indices.standard_alpha_next_to_number, indices.standard_alpha_next_to_number_negative),
            ]
        };
        let (positive, negative) = if self.has_word_against_number(pattern(plain.0)) { spaced } else { plain };
        let is_negative = sign.0.iter().any(|part| part.kind == "minusSign");
        let has_place_for_sign = |pattern: &&DoublePlaceholderPattern| {
            pattern.iter().any(|item| matches!(item, PatternItem::Literal(text) if text.contains('-')))
        };
        match negative.map(pattern).filter(|pattern| is_negative || (!sign.0.is_empty() && has_place_for_sign(pattern)))
        {
            Some(signed) => self.fill(Parts::default(), signed, sign, number),
            None => self.fill(sign.clone(), pattern(positive), sign, number),
        }
    }

    /// Whether `pattern` would put a letter or a full stop of the symbol directly beside a digit.
    fn has_word_against_number(&self, pattern: &DoublePlaceholderPattern) -> bool {
        use DoublePlaceholderKey::{Place0 as Number, Place1 as Symbol};
        let is_wordlike = |character: char| character.is_alphabetic() || character == '.';
        pattern.iter().zip(pattern.iter().skip(1)).any(|pair| match pair {
            (PatternItem::Placeholder(Symbol), PatternItem::Placeholder(Number)) => self.symbol.ends_with(is_wordlike),
            (PatternItem::Placeholder(Number), PatternItem::Placeholder(Symbol)) => {
                self.symbol.starts_with(is_wordlike)
            }
            _ => false,
        })
    }

    fn fill(&self, mut whole: Parts, pattern: &DoublePlaceholderPattern, sign: &Parts, number: &Parts) -> Parts {
        for item in pattern.iter() {
            match item {
                PatternItem::Placeholder(DoublePlaceholderKey::Place0) => whole.append(number),
                PatternItem::Placeholder(DoublePlaceholderKey::Place1) => whole.push("currency", &self.symbol),
                PatternItem::Literal(text) => match text.split_once('-') {
                    Some((before, after)) => {
                        whole.push(LITERAL, before);
                        whole.append(sign);
                        whole.push(LITERAL, after);
                    }
                    None => whole.push(LITERAL, text),
                },
            }
        }
        whole
    }
}
