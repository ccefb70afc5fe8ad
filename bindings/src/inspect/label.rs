//! The name under which an object is shown: its class and its tag.

use std::borrow::Cow;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{caught, lossy, text_of};
use smallvec::{SmallVec, smallvec};

use super::kind::{Kind, own_property, prototype_of};
use super::walk::Inspector;

/// A chain this long can only come from a proxy that invents prototypes.
const LONGEST_CHAIN: usize = 10_000;

/// What an object calls itself.
pub(super) struct Label {
    /// `None` for an object without a prototype.
    pub(super) class: Option<Cow<'static, str>>,
    /// `Symbol.toStringTag`, unless it is shown as a property anyway.
    pub(super) tag: String,
}

impl Label {
    pub(super) fn is(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class)
    }

    /// ` [tag]`, if the tag says more than `name`.
    pub(super) fn tag_beside(&self, name: &str) -> String {
        if self.tag.is_empty() || self.tag == name { String::new() } else { format!(" [{}]", self.tag) }
    }

    /// `Class(size) [tag]`, with `builtin` standing in for a missing class.
    pub(super) fn title(&self, builtin: &str, size: Option<u64>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.class {
            Some(class) => format!("{class}{size}{}", self.tag_beside(class)),
            None => format!("[{builtin}{size}: null prototype]{}", self.tag_beside(builtin)),
        }
    }

    /// What stands for an object that lies too deep to show.
    pub(super) fn placeholder(&self, kind: Kind) -> String {
        let title = self.title(kind.name(), None);
        if self.class.is_some() { format!("[{title}]") } else { title }
    }
}

/// `object` and its prototypes, nearest first.
pub(super) fn chain(object: &JsObject, context: &mut Context) -> JsResult<SmallVec<[JsObject; 4]>> {
    let mut links: SmallVec<[JsObject; 4]> = smallvec![object.clone()];
    while links.len() < LONGEST_CHAIN {
        let Some(next) = prototype_of(&links[links.len() - 1], context)? else { break };
        links.push(next);
    }
    Ok(links)
}

/// The function in the own data property `constructor`.
pub(super) fn own_constructor(object: &JsObject, context: &mut Context) -> JsResult<Option<JsObject>> {
    if !object.is::<Proxy>() && !object.owns(js_string!("constructor"), context)? {
        return Ok(None);
    }
    let property = own_property(object, &js_string!("constructor").into(), context)?;
    Ok(property.and_then(|property| property.value()?.as_callable()))
}

/// Whether `prototype` belongs to one of the language's own classes.
pub(super) fn is_builtin_prototype(prototype: &JsObject, context: &mut Context) -> JsResult<bool> {
    const CLASSES: &str = "AggregateError Array ArrayBuffer BigInt Boolean DataView Date Error EvalError \
        FinalizationRegistry Function Iterator Map Number Object Promise RangeError ReferenceError RegExp Set \
        String Symbol SyntaxError TypeError TypedArray URIError WeakMap WeakRef WeakSet";
    let Some(constructor) = own_constructor(prototype, context)? else { return Ok(false) };
    let Some(name) = constructor.read(js_string!("name"), context)?.as_string() else { return Ok(false) };
    let typed = super::kind::TYPED_ARRAYS.iter().map(|entry| entry.1);
    Ok(CLASSES.split(' ').chain(typed).any(|class| name == class))
}

impl Inspector<'_> {
    pub(super) fn label(&mut self, object: &JsObject, kind: Kind, level: usize) -> JsResult<Label> {
        let key = PropertyKey::from(JsSymbol::to_string_tag());
        let tag = caught(object.read(&key, self.context))?.and_then(|tag| tag.as_string());
        let mut tag = tag.map(|tag| lossy(&tag)).unwrap_or_default();
        if !tag.is_empty() && own_property(object, &key, self.context)?.is_some_and(|own| self.shows(&own)) {
            tag.clear();
        }
        Ok(Label { class: self.class_name(object, kind, level)?, tag })
    }

    /// The nearest named constructor of which `object` is an instance, or failing that a sketch of its prototype.
    fn class_name(&mut self, object: &JsObject, kind: Kind, level: usize) -> JsResult<Option<Cow<'static, str>>> {
        let classes = self.context.intrinsics().constructors();
        let well_known = [(classes.object().prototype(), "Object"), (classes.array().prototype(), "Array")];
        let (mut link, mut prototype, mut is_endless) = (object.clone(), None, true);
        for _ in 0..LONGEST_CHAIN {
            if let Some(name) = self.name_at(&link, object)? {
                return Ok(Some(name.into()));
            }
            let Some(next) = prototype_of(&link, self.context)? else {
                is_endless = false;
                break;
            };
            // As in Node, these keep their names whatever is done to their `constructor`.
            if let Some((_, name)) = well_known.iter().find(|known| known.0 == next) {
                return Ok(Some(Cow::Borrowed(name)));
            }
            prototype.get_or_insert_with(|| next.clone());
            link = next;
        }
        let Some(prototype) = &prototype else { return Ok(None) };
        let sketch = if self.is_too_deep(level) || is_endless {
            "Complex prototype".to_owned()
        } else if let Some(name) = self.class_name(prototype, Kind::Plain, level + 1)? {
            name.into_owned()
        } else {
            let mut shallow = self.options.clone();
            (shallow.depth, shallow.custom_inspect) = (Some(-1.0), false);
            super::inspect_with(&prototype.clone().into(), &shallow, self.context)?
        };
        Ok(Some(format!("{} <{sketch}>", kind.name()).into()))
    }

    /// The name of the constructor that `link` has, if `object` is an instance of it.
    fn name_at(&mut self, link: &JsObject, object: &JsObject) -> JsResult<Option<String>> {
        let Some(constructor) = own_constructor(link, self.context)? else { return Ok(None) };
        let name = constructor.read(js_string!("name"), self.context)?;
        let is_named = !name.as_string().is_some_and(|name| name.is_empty());
        let fits = is_named
            && caught(JsValue::from(object.clone()).instance_of(&constructor.into(), self.context))? == Some(true);
        fits.then(|| text_of(&name, self.context)).transpose()
    }
}
