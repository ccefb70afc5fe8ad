//! Deciding how each kind of object looks from outside: heading, braces, and what goes between them.

use boa_engine::object::builtins::{JsDate, JsTypedArray};
use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsSymbol, JsValue, js_string};
use minode_engine::{Listing, Properties};
use minode_host::{lossy, text_of};

use super::kind::{self, Kind};
use super::label::Label;
use super::walk::Inspector;

/// What an object holds apart from its properties.
pub(super) enum Contents {
    Nothing,
    Elements(u64),
    TypedElements(u64),
    Members(Vec<JsValue>),
    Pairs(Vec<(JsValue, JsValue)>),
    /// What an iterator has left.
    Pending(Vec<JsValue>),
    PendingPairs(Vec<(JsValue, JsValue)>),
    Unknown,
    Promise,
    Bytes,
    View,
}

/// The keys to show, each with its value if it is known to be an enumerable data property.
pub(super) type Keys = Vec<(PropertyKey, Option<JsValue>)>;

/// An object's appearance before anything inside it has been looked at.
pub(super) struct Outline {
    pub(super) heading: String,
    /// The style of the heading when it stands alone.
    pub(super) style: Option<&'static str>,
    /// What precedes the opening brace.
    pub(super) title: String,
    pub(super) contents: Contents,
    pub(super) keys: Keys,
}

impl Outline {
    fn titled(title: String, contents: Contents) -> Self {
        Self { heading: String::new(), style: None, title, contents, keys: Vec::new() }
    }

    fn headed(heading: String, style: Option<&'static str>) -> Self {
        Self { heading, style, ..Self::titled(String::new(), Contents::Nothing) }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.contents, Contents::Elements(_) | Contents::TypedElements(_))
    }

    /// Whether there is nothing to put between the braces.
    pub(super) fn is_empty(&self, show_hidden: bool) -> bool {
        self.keys.is_empty()
            && match &self.contents {
                Contents::Nothing | Contents::Elements(0) => true,
                Contents::TypedElements(0) => !show_hidden,
                Contents::Members(members) => members.is_empty(),
                Contents::Pairs(pairs) => pairs.is_empty(),
                _ => false,
            }
    }
}

impl Inspector<'_> {
    pub(super) fn outline(&mut self, object: &JsObject, kind: Kind, label: &Label) -> JsResult<Outline> {
        let collection = self.collection_outline(object, kind, label)?;
        let is_indexed = collection.as_ref().is_some_and(Outline::is_list) || kind == Kind::Boxed("String");
        let listing = if is_indexed { Listing::named(object) } else { Listing::of(object, self.context)? };
        let mut keys = self.visible(object, kind, &listing)?;
        let outline = match collection {
            Some(outline) => outline,
            None => self.single_outline(object, kind, label, &mut keys)?,
        };
        Ok(Outline { keys, ..outline })
    }

    fn visible(&mut self, object: &JsObject, kind: Kind, listing: &Listing) -> JsResult<Keys> {
        let mut kept = Vec::new();
        for field in listing.fields() {
            let value = listing.plain_value(field, object);
            // An export that is not initialised yet throws when its descriptor is asked for.
            let is_export = kind == Kind::Namespace && !matches!(field.key, PropertyKey::Symbol(_));
            if value.is_some()
                || is_export
                || self.options.show_hidden
                || listing.is_enumerable(field, object, self.context)?
            {
                kept.push((field.key.clone(), value));
            }
        }
        Ok(kept)
    }

    /// A collection that has been given a prototype without an iterator is shown as a plain object.
    fn collection_outline(&mut self, object: &JsObject, kind: Kind, label: &Label) -> JsResult<Option<Outline>> {
        let is_collection = matches!(
            kind,
            Kind::Array | Kind::Typed(_) | Kind::Map | Kind::Set | Kind::MapIterator | Kind::SetIterator
        );
        if !is_collection || (label.class.is_some() && !object.has(JsSymbol::iterator(), self.context)?) {
            return Ok(None);
        }
        let (size, contents) = match kind {
            Kind::Array => {
                let length = object.read(js_string!("length"), self.context)?.to_length(self.context)?;
                if label.is("Array") && label.tag.is_empty() {
                    return Ok(Some(Outline::titled(String::new(), Contents::Elements(length))));
                }
                (length, Contents::Elements(length))
            }
            Kind::Typed(_) => {
                let length = JsTypedArray::from_object(object.clone())?.length(self.context)? as u64;
                (length, Contents::TypedElements(length))
            }
            Kind::Map => {
                let pairs = kind::entries(object);
                (pairs.len() as u64, Contents::Pairs(pairs))
            }
            Kind::Set => {
                let members: Vec<_> = kind::entries(object).into_iter().map(|entry| entry.0).collect();
                (members.len() as u64, Contents::Members(members))
            }
            _ => return Ok(Some(iterator_outline(object, kind, label))),
        };
        Ok(Some(Outline::titled(label.title(kind.name(), Some(size)), contents)))
    }

    fn single_outline(&mut self, object: &JsObject, kind: Kind, label: &Label, keys: &mut Keys) -> JsResult<Outline> {
        let titled = |contents| Outline::titled(label.title(kind.name(), None), contents);
        let with_class = |text: String| match label.title(kind.name(), None) {
            title if title == kind.name() => text,
            title => format!("{title} {text}"),
        };
        Ok(match kind {
            Kind::Function => Outline::headed(self.function_heading(object, label)?, Some("special")),
            Kind::Arguments if label.is("Object") => Outline::titled("[Arguments]".to_owned(), Contents::Nothing),
            _ if label.is("Object") && label.tag.is_empty() => Outline::titled(String::new(), Contents::Nothing),
            _ if label.is("Object") => titled(Contents::Nothing),
            Kind::RegExp => Outline::headed(with_class(kind::regexp_text(object, self.context)), Some("regexp")),
            Kind::Date => Outline::headed(with_class(self.date_text(object)?), Some("date")),
            _ if kind::is_error_like(object, self.context) => {
                Outline::headed(self.error_heading(object, label, keys)?, None)
            }
            Kind::ArrayBuffer | Kind::SharedArrayBuffer => titled(Contents::Bytes),
            Kind::DataView => titled(Contents::View),
            Kind::Promise => titled(Contents::Promise),
            Kind::WeakMap | Kind::WeakSet => titled(Contents::Unknown),
            Kind::Boxed(name) => self.boxed_outline(object, name, label)?,
            _ if let Some(href) = crate::url::href_of(object) => Outline::headed(href, None),
            _ => titled(Contents::Nothing),
        })
    }

    fn date_text(&mut self, date: &JsObject) -> JsResult<String> {
        if kind::date_value(date, self.context)?.is_nan() {
            return Ok("Invalid Date".to_owned());
        }
        text_of(&JsDate::from_object(date.clone())?.to_iso_string(self.context)?, self.context)
    }

    fn boxed_outline(&mut self, object: &JsObject, builtin: &str, label: &Label) -> JsResult<Outline> {
        let mut plain = self.options.clone();
        (plain.colors, plain.stylize) = (false, None);
        let value = super::inspect_with(&kind::unbox(object), &plain, self.context)?;
        let class = label.class.as_deref().unwrap_or("null prototype");
        let subclass = if class == builtin { String::new() } else { format!(" ({class})") };
        let heading = format!("[{builtin}{subclass}: {value}]{}", label.tag_beside(class));
        let style = ["number", "string", "boolean", "bigint", "symbol"];
        Ok(Outline::headed(heading, style.into_iter().find(|style| style.eq_ignore_ascii_case(builtin))))
    }

    fn function_heading(&mut self, function: &JsObject, label: &Label) -> JsResult<String> {
        if minode_engine::is_class(function, self.context) {
            return self.class_heading(function, label);
        }
        let flavour = kind::function_flavour(function, self.context);
        let name = function.read(js_string!("name"), self.context)?;
        let name = match name.as_string() {
            Some(name) if name.is_empty() => " (anonymous)".to_owned(),
            Some(name) => format!(": {}", lossy(&name)),
            None => format!(": {}", self.value(&name, usize::from(u16::MAX))?),
        };
        Ok(match &label.class {
            None => format!("[{flavour} (null prototype){name}]{}", label.tag_beside("")),
            Some(class) if class == flavour => format!("[{flavour}{name}]{}", label.tag_beside(class)),
            Some(class) => format!("[{flavour}{name}] {class}{}", label.tag_beside(class)),
        })
    }

    fn class_heading(&mut self, class: &JsObject, label: &Label) -> JsResult<String> {
        let has_own_name = class.owns(js_string!("name"), self.context)?;
        let name = if has_own_name { self.truthy_name(class)? } else { None };
        let mut heading = format!("[class {}", name.as_deref().unwrap_or("(anonymous)"));
        if let Some(metaclass) = label.class.as_ref().filter(|metaclass| *metaclass != "Function") {
            heading += &format!(" [{metaclass}]");
        }
        heading += &label.tag_beside(label.class.as_deref().unwrap_or_default());
        let parent = match class.prototype() {
            Some(parent) => self.truthy_name(&parent)?,
            None => Some("[null prototype]".to_owned()),
        };
        if let Some(parent) = parent {
            heading += &format!(" extends {parent}");
        }
        Ok(heading + "]")
    }

    fn truthy_name(&mut self, function: &JsObject) -> JsResult<Option<String>> {
        let name = function.read(js_string!("name"), self.context)?;
        name.to_boolean().then(|| text_of(&name, self.context)).transpose()
    }
}

fn iterator_outline(iterator: &JsObject, kind: Kind, label: &Label) -> Outline {
    let collection = if kind == Kind::MapIterator { "Map" } else { "Set" };
    let own_tag = label.tag_beside(&format!("{collection} Iterator"));
    let (noun, contents) = match kind::pending(iterator).unwrap_or_default() {
        (true, pairs) => ("Entries", Contents::PendingPairs(pairs)),
        (false, pairs) => ("Iterator", Contents::Pending(pairs.into_iter().map(|pair| pair.0).collect())),
    };
    Outline::titled(format!("{own_tag} [{collection} {noun}]").trim_start().to_owned(), contents)
}
