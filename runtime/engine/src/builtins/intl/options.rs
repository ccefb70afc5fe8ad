//! Reads an object of options, with V8's errors.

use std::ops::RangeInclusive;

use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use minode_locale::{Keyword, keywords};

use crate::patch::{range_error, type_error};

keywords! {
    /// Both choose the same locale here.
    Matcher { Lookup = "lookup", BestFit = "best fit" }
}

pub(super) struct Options<'a> {
    object: Option<JsObject>,
    /// What takes them, such as `Intl.NumberFormat`.
    owner: &'static str,
    pub(super) context: &'a mut Context,
}

impl<'a> Options<'a> {
    pub(super) fn new(given: &JsValue, owner: &'static str, context: &'a mut Context) -> JsResult<Self> {
        if given.is_null() {
            return Err(type_error(format!("{owner} called on null or undefined")));
        }
        let object = (!given.is_undefined()).then(|| given.to_object(context)).transpose()?;
        let mut options = Self { object, owner, context };
        options.keyword::<Matcher>("localeMatcher").map(|_| options)
    }

    pub(super) fn value(&mut self, name: &str) -> JsResult<Option<JsValue>> {
        let Some(object) = &self.object else { return Ok(None) };
        Ok(Some(object.get(JsString::from(name), self.context)?).filter(|value| !value.is_undefined()))
    }

    pub(super) fn text(&mut self, name: &str) -> JsResult<Option<String>> {
        self.value(name)?.map(|value| Ok(value.to_string(self.context)?.to_std_string_lossy())).transpose()
    }

    pub(super) fn keyword<K: Keyword>(&mut self, name: &str) -> JsResult<Option<K>> {
        self.text(name)?.map(|word| keyword(&word).ok_or_else(|| self.out_of_range(name, &word))).transpose()
    }

    pub(super) fn out_of_range(&self, name: &str, word: &str) -> JsError {
        range_error(format!("Value {word} out of range for {} options property {name}", self.owner))
    }

    pub(super) fn count(&mut self, name: &str, range: RangeInclusive<u16>) -> JsResult<Option<u16>> {
        let value = self.value(name)?;
        self.count_of(name, value, range)
    }

    /// The second half of [`count`](Self::count), for an option that is read before it is converted.
    pub(super) fn count_of(
        &mut self,
        name: &str,
        value: Option<JsValue>,
        range: RangeInclusive<u16>,
    ) -> JsResult<Option<u16>> {
        let Some(number) = value.map(|value| value.to_number(self.context)).transpose()? else { return Ok(None) };
        let is_inside = number >= f64::from(*range.start()) && number <= f64::from(*range.end());
        if is_inside { Ok(Some(number as u16)) } else { Err(range_error(format!("{name} value is out of range."))) }
    }
}

pub(super) fn keyword<K: Keyword>(word: &str) -> Option<K> {
    K::ALL.iter().find(|(known, _)| *known == word).map(|(_, keyword)| *keyword)
}
