//! Chooses the locale of a format.

use std::sync::LazyLock;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_locale::Locale;
use minode_locale::number::is_numbering_system;

use super::options::Options;
use crate::calls::Callable;
use crate::patch::{Patch, length_of, new_array, range_error};

/// The locale that the environment names, or else `en-US`.
pub(super) static DEFAULT: LazyLock<Locale> = LazyLock::new(|| {
    let setting = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let tag = setting.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    tag.parse().or_else(|_| "en-US".parse()).expect("it is a tag")
});

/// A longer list is refused at once, since a sparse one could take minutes to walk.
const MOST_LOCALES: u64 = 1 << 16;

/// Boa's `supportedLocalesOf`, of the first realm.
struct Supported(JsObject);

pub(super) fn install(context: &mut Context) {
    if !context.has_data::<Supported>() {
        let class = context.intrinsics().constructors().number_format().constructor();
        context.insert_data(Supported(Patch::new(class, context).function("supportedLocalesOf")));
    }
}

pub(super) fn supported(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    context.get_data::<Supported>().expect("it has been installed").0.clone().run(this, args, context)
}

/// Whether this is a word such as `default`, which is a valid tag of no language. ICU4X would refuse it.
fn is_long_word(tag: &JsValue) -> bool {
    let is_letter = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphabetic());
    tag.as_string().is_some_and(|tag| (5..=8).contains(&tag.len()) && tag.iter().all(is_letter))
}

/// The tags that were asked for, and then the default one.
pub(super) fn or_default(given: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let mut tags = match given.as_object().filter(|list| !list.is::<Locale>()) {
        Some(list) => {
            let length = length_of(&list, context)?;
            if length > MOST_LOCALES {
                return Err(range_error("Too many locales"));
            }
            let present = (0..length).filter_map(|index| {
                list.has_property(index, context)
                    .and_then(|has| has.then(|| list.get(index, context)).transpose())
                    .transpose()
            });
            present.collect::<JsResult<_>>()?
        }
        None if given.is_undefined() => Vec::new(),
        None if given.is_string() => vec![given.clone()],
        None => return Ok(given.clone()),
    };
    tags.retain(|tag| !is_long_word(tag));
    tags.push(JsString::from(DEFAULT.to_string()).into());
    Ok(new_array(tags, context).into())
}

/// The first locale of those asked for that there is data for. Of its extensions it keeps those in `keys`.
pub(super) fn choose(given: &JsValue, keys: &[&str], context: &mut Context) -> JsResult<Locale> {
    if given.is_undefined() {
        return Ok(DEFAULT.clone());
    }
    let tags = or_default(given, context)?;
    let supported = supported(&JsValue::undefined(), &[tags], context);
    let supported = supported.map_err(|error| match given.as_string() {
        Some(_) => range_error("Incorrect locale information provided"),
        None => error,
    })?;
    let first = supported.to_object(context)?.get(0, context)?.as_string();
    let asked: Locale = first.and_then(|tag| tag.to_std_string_lossy().parse().ok()).unwrap_or_else(|| DEFAULT.clone());
    let mut locale = Locale::from(asked.id);
    locale.extensions.unicode.keywords = asked.extensions.unicode.keywords;
    locale.extensions.unicode.keywords.retain_by_key(|key| keys.contains(&key.as_str()));
    if extension(&locale, "nu").is_some_and(|name| !is_numbering_system(&name)) {
        locale.extensions.unicode.keywords.retain_by_key(|key| key.as_str() != "nu");
    }
    Ok(locale)
}

pub(super) fn extension(locale: &Locale, key: &str) -> Option<String> {
    Some(locale.extensions.unicode.keywords.get(&key.parse().ok()?)?.to_string())
}

/// A locale as `resolvedOptions` shows it, and as the options that stand for extensions have changed it.
#[derive(Clone)]
pub(super) struct Chosen {
    pub(super) shown: Locale,
    pub(super) used: Locale,
}

impl Chosen {
    pub(super) fn new(locale: Locale) -> Self {
        Self { shown: locale.clone(), used: locale }
    }

    /// Reads the option `name`, which overrides the extension `key` if `is_known` accepts its value.
    pub(super) fn read(
        &mut self,
        name: &str,
        key: &str,
        is_known: fn(&str) -> bool,
        options: &mut Options<'_>,
    ) -> JsResult<()> {
        let Some(given) = options.text(name)? else { return Ok(()) };
        let is_valid = given.split('-').all(|word| (3..=8).contains(&word.len()));
        let value =
            given.parse().ok().filter(|_| is_valid).ok_or_else(|| range_error(format!("Invalid {name} : {given}")))?;
        if is_known(&given.to_ascii_lowercase()) {
            self.used.extensions.unicode.keywords.set(key.parse().expect("it is a key"), value);
            if extension(&self.shown, key) != extension(&self.used, key) {
                self.hide(key);
            }
        }
        Ok(())
    }

    pub(super) fn hide(&mut self, key: &str) {
        self.shown.extensions.unicode.keywords.retain_by_key(|other| other.as_str() != key);
    }

    pub(super) fn read_numbering_system(&mut self, options: &mut Options<'_>) -> JsResult<()> {
        self.read("numberingSystem", "nu", is_numbering_system, options)
    }
}
