//! Turning elements, members and properties into entries.

use std::borrow::Cow;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::{JsArrayBuffer, JsPromise};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{JsObject, JsResult, JsString, JsValue, js_str, js_string};
use minode_engine::{Field, Listing, Properties, dense_element};
use minode_host::{caught, lossy_ref};

use super::kind::{Kind, own_property, sorted_indices};
use super::label::{chain, is_builtin_prototype};
use super::layout::{Block, visible_length};
use super::options::Compact;
use super::outline::Contents;
use super::text::{escape_into, more, quote};
use super::walk::Inspector;
use crate::bytes::Bytes;

/// How many prototypes `showHidden` looks through.
const INHERITED_LEVELS: usize = 3;

impl Inspector<'_> {
    pub(super) fn contents(&mut self, object: &JsObject, contents: &Contents, level: usize) -> JsResult<Vec<String>> {
        match contents {
            Contents::Nothing => Ok(Vec::new()),
            Contents::Elements(length) => self.elements(object, *length, level),
            Contents::TypedElements(length) => self.typed_elements(object, *length, level),
            Contents::Members(members) | Contents::Pending(members) => {
                self.limited(members, |this, member| this.nested(member, level))
            }
            Contents::Pairs(pairs) => self.limited(pairs, |this, (key, value)| {
                Ok(format!("{} => {}", this.nested(key, level)?, this.nested(value, level)?))
            }),
            Contents::PendingPairs(pairs) => self.limited(pairs, |this, (key, value)| {
                let entries = vec![this.nested(key, level)?, this.nested(value, level)?];
                let pair = Block { heading: String::new(), open: "[".into(), close: ']', entries };
                Ok(pair.render(this.indent + 2, 0, None, this.options))
            }),
            Contents::Unknown => Ok(vec![self.paint("<items unknown>".to_owned(), "special")?]),
            Contents::Promise => Ok(vec![self.promise_state(object, level)?]),
            Contents::Bytes => Ok(vec![self.bytes(object)?, self.slot(object, "byteLength", level)?]),
            Contents::View => {
                ["byteLength", "byteOffset", "buffer"].map(|name| self.slot(object, name, level)).into_iter().collect()
            }
        }
    }

    /// How many of `length` items `maxArrayLength` lets through.
    fn allowance(&self, length: u64) -> u64 {
        if self.options.max_array_length.is_nan() { 0 } else { length.min(self.options.max_array_length as u64) }
    }

    fn limited<T>(&mut self, items: &[T], show: impl Fn(&mut Self, &T) -> JsResult<String>) -> JsResult<Vec<String>> {
        let (shown, rest) = items.split_at(self.allowance(items.len() as u64) as usize);
        let mut entries = shown.iter().map(|item| show(self, item)).collect::<JsResult<Vec<_>>>()?;
        entries.extend((!rest.is_empty()).then(|| more(rest.len() as u64, "item")));
        Ok(entries)
    }

    fn elements(&mut self, array: &JsObject, length: u64, level: usize) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        let mut present: Option<Vec<u32>> = None;
        let mut index = 0;
        while index < length && (entries.len() as u64) < self.allowance(length) {
            if let Some(entry) = self.element(array, index, level)? {
                entries.push(entry);
                index += 1;
                continue;
            }
            let present = present.get_or_insert_with(|| sorted_indices(array));
            let next = present.get(present.partition_point(|&other| u64::from(other) <= index));
            let gap = next.map_or(length, |&next| length.min(next.into())) - index;
            entries.push(self.paint(format!("<{gap} empty item{}>", if gap == 1 { "" } else { "s" }), "undefined")?);
            index += gap;
        }
        entries.extend((index < length).then(|| more(length - index, "item")));
        Ok(entries)
    }

    fn element(&mut self, array: &JsObject, index: u64, level: usize) -> JsResult<Option<String>> {
        let property = || array.borrow().properties().get(&index.into());
        match dense_element(array, index as usize).or_else(|| property()?.value().cloned()) {
            Some(value) => self.nested(&value, level).map(Some),
            None => property().map(|property| self.accessor(array, &property, level)).transpose(),
        }
    }

    fn typed_elements(&mut self, array: &JsObject, length: u64, level: usize) -> JsResult<Vec<String>> {
        let shown = self.allowance(length);
        let mut entries = Vec::new();
        for index in 0..shown {
            let element = array.get(index, self.context)?;
            entries.push(self.value(&element, level)?);
        }
        entries.extend((shown < length).then(|| more(length - shown, "item")));
        if self.options.show_hidden {
            for name in ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset"] {
                entries.push(self.slot(array, name, level)?);
            }
            entries.push(self.backing_store(array)?);
        }
        Ok(entries)
    }

    /// The buffer of a typed array, without the bytes that have just been shown as elements.
    fn backing_store(&mut self, array: &JsObject) -> JsResult<String> {
        let Some(buffer) = array.read(js_string!("buffer"), self.context)?.as_object() else {
            return self.slot(array, "buffer", 0);
        };
        let name = Kind::of(&buffer, self.context).name();
        Ok(format!("[buffer]: {name} {{ {} }}", self.slot(&buffer, "byteLength", 0)?))
    }

    /// An inherited accessor, shown as if it were a hidden own property.
    fn slot(&mut self, object: &JsObject, name: &str, level: usize) -> JsResult<String> {
        let value = caught(object.get(JsString::from(name), self.context))?.unwrap_or_default();
        Ok(format!("[{name}]: {}", self.nested(&value, level)?))
    }

    fn promise_state(&mut self, promise: &JsObject, level: usize) -> JsResult<String> {
        match JsPromise::from_object(promise.clone())?.state() {
            PromiseState::Pending => self.paint("<pending>".to_owned(), "special"),
            PromiseState::Fulfilled(value) => self.nested(&value, level),
            PromiseState::Rejected(reason) => {
                Ok(format!("{} {}", self.paint("<rejected>".to_owned(), "special")?, self.nested(&reason, level)?))
            }
        }
    }

    fn bytes(&mut self, buffer: &JsObject) -> JsResult<String> {
        let is_detached = JsArrayBuffer::from_object(buffer.clone()).is_ok_and(|buffer| buffer.data().is_none());
        let Some(bytes) = Bytes::from_value(&buffer.clone().into(), self.context).filter(|_| !is_detached) else {
            return self.paint("(detached)".to_owned(), "special");
        };
        let shown = self.allowance(bytes.len() as u64) as usize;
        let pairs: Vec<String> = bytes.slice(0, shown).to_vec().iter().map(|byte| format!("{byte:02x}")).collect();
        let mut text = pairs.join(" ");
        if shown < bytes.len() {
            text += &format!(" {}", more((bytes.len() - shown) as u64, "byte"));
        }
        Ok(format!("{}: <{text}>", self.paint("[Uint8Contents]".to_owned(), "special")?))
    }

    /// The entry for `key`, which may be inherited, as an error's `cause` can be.
    pub(super) fn keyed(&mut self, object: &JsObject, kind: Kind, key: &PropertyKey, level: usize) -> JsResult<String> {
        let own = match own_property(object, key, self.context) {
            Err(_) if kind == Kind::Namespace => {
                return Ok(format!(
                    "{}: {}",
                    self.key(key, true)?,
                    self.paint("<uninitialized>".to_owned(), "special")?
                ));
            }
            own => own?,
        };
        let property = match own {
            Some(property) => property,
            None => {
                PropertyDescriptor::builder().value(object.get(key.clone(), self.context)?).enumerable(true).build()
            }
        };
        self.property(object, key, &property, level)
    }

    /// What `object` inherits from its user-defined prototypes, apart from methods.
    pub(super) fn inherited(&mut self, object: &JsObject, level: usize) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        let mut taken = vec![js_string!("constructor").into()];
        for prototype in chain(object, self.context)?.iter().skip(1).take(INHERITED_LEVELS) {
            if is_builtin_prototype(prototype, self.context)? {
                break;
            }
            for Field { key, .. } in Listing::of(prototype, self.context)?.fields() {
                if taken.contains(key) || object.has_own_property(key.clone(), self.context)? {
                    continue;
                }
                let property = own_property(prototype, key, self.context)?;
                if let Some(property) = property.filter(|found| !found.value().is_some_and(JsValue::is_callable)) {
                    let entry = self.property(object, key, &property, level)?;
                    entries.push(if self.options.colors { format!("\x1b[2m{entry}\x1b[22m") } else { entry });
                }
                taken.push(key.clone());
            }
        }
        Ok(entries)
    }

    fn property(
        &mut self,
        receiver: &JsObject,
        key: &PropertyKey,
        property: &PropertyDescriptor,
        level: usize,
    ) -> JsResult<String> {
        let is_enumerable = property.enumerable() != Some(false);
        if let Some(value) = property.value() {
            return self.data_property(key, value, is_enumerable, level);
        }
        let value = self.accessor(receiver, property, level)?;
        Ok(format!("{}: {value}", self.key(key, is_enumerable)?))
    }

    pub(super) fn data_property(
        &mut self,
        key: &PropertyKey,
        value: &JsValue,
        is_enumerable: bool,
        level: usize,
    ) -> JsResult<String> {
        let hangs = self.options.compact == Compact::Hanging;
        let value = self.indented(if hangs { 3 } else { 2 }, |this| this.value(value, level))?;
        let key = self.key(key, is_enumerable)?;
        if hangs && visible_length(&value, self.options) as f64 > self.options.break_length {
            return Ok(format!("{key}:\n{}{value}", " ".repeat(self.indent + 3)));
        }
        Ok(String::with_capacity(key.len() + 2 + value.len()) + &key + ": " + &value)
    }

    fn key<'k>(&mut self, key: &'k PropertyKey, is_enumerable: bool) -> JsResult<Cow<'k, str>> {
        let escaped = |name: &JsString| {
            let mut text = String::new();
            escape_into(&mut text, name.as_str(), true);
            text
        };
        let (text, style) = match key {
            PropertyKey::Symbol(symbol) => (escaped(&symbol.descriptive_string()).into(), "symbol"),
            PropertyKey::Index(index) => (format!("'{}'", index.get()).into(), "string"),
            PropertyKey::String(name) if *name == js_str!("__proto__") => return Ok("['__proto__']".into()),
            PropertyKey::String(name) if is_identifier(name) => (lossy_ref(name), "name"),
            PropertyKey::String(name) => (quote(name.as_str()).into(), "string"),
        };
        let text = if self.options.is_styled() { self.paint(text.into_owned(), style)?.into() } else { text };
        Ok(if is_enumerable { text } else { format!("[{text}]").into() })
    }

    fn accessor(&mut self, receiver: &JsObject, property: &PropertyDescriptor, level: usize) -> JsResult<String> {
        let has_setter = property.set().is_some_and(JsValue::is_callable);
        let Some(getter) = property.get().and_then(JsValue::as_callable) else {
            return if has_setter {
                self.paint("[Setter]".to_owned(), "special")
            } else {
                self.value(&JsValue::undefined(), level)
            };
        };
        let label = if has_setter { "Getter/Setter" } else { "Getter" };
        let wanted = match self.options.getters.as_string() {
            Some(which) => which == if has_setter { "set" } else { "get" },
            None => self.options.getters.to_boolean(),
        };
        if !wanted {
            return self.paint(format!("[{label}]"), "special");
        }
        let text = match minode_engine::call(&getter, &receiver.clone().into(), &[], self.context) {
            Ok(value) if value.is_object() && !value.is_callable() => {
                return Ok(format!("{} {}", self.paint(format!("[{label}]"), "special")?, self.nested(&value, level)?));
            }
            Ok(value) => self.nested(&value, level)?,
            Err(error) => {
                let thrown = minode_engine::error_value(error, self.context)?;
                format!("<Inspection threw ({})>", self.nested(&thrown, level)?)
            }
        };
        let open = self.paint(format!("[{label}:"), "special")?;
        Ok(format!("{open} {text}{}", self.paint("]".to_owned(), "special")?))
    }
}

fn is_identifier(name: &JsString) -> bool {
    let is_word = |unit: u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    name.code_unit_at(0).is_some_and(|first| first > u16::from(b'9')) && name.iter().all(is_word)
}
