//! `JSON.stringify`.

use boa_engine::property::PropertyKey;
use boa_engine::string::JsStr;
use boa_engine::{Context, JsArgs, JsBigInt, JsError, JsObject, JsResult, JsString, JsValue, JsVariant, js_string};
use indexmap::IndexSet;

use super::enumerable;
use crate::builtins::array::is_array;
use crate::helpers::MAX_DEPTH;
use crate::patch::{constructor_name, integer, length_of, own_value, plain_object, stack_overflow, type_error};
use crate::private_fields::methods::{Access, methods};
use crate::properties::{Listing, Properties};
use crate::text::{TextBuilder, check_length, part};

pub(super) fn stringify(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, replacer) = (args.get_or_undefined(0), args.get_or_undefined(1));
    let mut writer = Writer {
        replacer: replacer.as_callable(),
        allowed: allowed_keys(replacer, context)?,
        gap: gap(args.get_or_undefined(2), context)?,
        out: TextBuilder::new(),
        path: Vec::new(),
    };
    let (root, key) = (plain_object(context), PropertyKey::from(js_string!("")));
    root.define(&key, value.clone(), context)?;
    let Some(value) = writer.resolve(&root, &key, value.clone(), context)? else { return Ok(JsValue::undefined()) };
    writer.write(&value, key, context)?;
    Ok(writer.out.finish().into())
}

/// The primitive that a `Number`, `String`, `Boolean` or `BigInt` object stands for.
fn to_json_of(value: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    let key = js_string!("toJSON");
    let method = match value.as_object() {
        Some(object) => object.read(key, context)?,
        None if value.is_bigint() => {
            let prototype = context.intrinsics().constructors().bigint().prototype();
            (methods(&prototype).get)(&prototype, &key.into(), value.clone(), &mut Access::new(context))?
        }
        None => return Ok(None),
    };
    Ok(method.as_callable())
}

fn unbox(value: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let Some(object) = value.as_object().filter(|object| !object.is_ordinary()) else { return Ok(value) };
    if object.is::<f64>() {
        return value.to_number(context).map(JsValue::from);
    } else if object.is::<JsString>() {
        return value.to_string(context).map(JsValue::from);
    }
    let boolean = object.downcast_ref::<bool>().map(|boolean| JsValue::from(*boolean));
    Ok(boolean.or_else(|| object.downcast_ref::<JsBigInt>().map(|integer| integer.clone().into())).unwrap_or(value))
}

fn allowed_keys(replacer: &JsValue, context: &mut Context) -> JsResult<Option<Vec<PropertyKey>>> {
    if !is_array(replacer, context)? {
        return Ok(None);
    }
    let list = replacer.to_object(context)?;
    let mut keys = IndexSet::new();
    for index in 0..length_of(&list, context)? {
        let key = list.get(index, context)?;
        let is_boxed = key.as_object().is_some_and(|object| object.is::<f64>() || object.is::<JsString>());
        if key.is_string() || key.is_number() || is_boxed {
            keys.insert(PropertyKey::from(key.to_string(context)?));
        }
    }
    Ok(Some(keys.into_iter().collect()))
}

fn gap(space: &JsValue, context: &mut Context) -> JsResult<JsString> {
    let space = unbox(space.clone(), context)?;
    if space.is_number() {
        return Ok(" ".repeat(integer(&space, context)?.clamp(0, 10) as usize).into());
    }
    Ok(space.as_string().map(|text| text.slice(0, 10)).unwrap_or_default())
}

/// The text of a `JSON.rawJSON` object: a frozen one with no prototype, of a kind that scripts cannot make otherwise.
fn raw_text(object: &JsObject) -> Option<JsString> {
    let may_be_raw = !object.is_ordinary() && object.prototype().is_none();
    may_be_raw.then(|| own_value(object, &js_string!("rawJSON").into())?.as_string())?
}

struct Writer {
    replacer: Option<JsObject>,
    allowed: Option<Vec<PropertyKey>>,
    gap: JsString,
    out: TextBuilder,
    /// The containers being written, each with the key that led to it.
    path: Vec<(JsObject, PropertyKey)>,
}

impl Writer {
    /// The value to write for a property, or `None` if it has no JSON form.
    fn resolve(
        &self,
        holder: &JsObject,
        key: &PropertyKey,
        mut value: JsValue,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        if let Some(to_json) = to_json_of(&value, context)? {
            value = to_json.call(&value, &[key.clone().into()], context)?;
        }
        if let Some(replacer) = &self.replacer {
            value = replacer.call(&holder.clone().into(), &[key.clone().into(), value], context)?;
        }
        let value = unbox(value, context)?;
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    fn write(&mut self, value: &JsValue, key: PropertyKey, context: &mut Context) -> JsResult<()> {
        match value.variant() {
            JsVariant::String(text) => self.quote(text.as_str()),
            JsVariant::Boolean(boolean) => self.out.push_ascii(if boolean { "true" } else { "false" }),
            JsVariant::Integer32(integer) => self.out.push_ascii(itoa::Buffer::new().format(integer)),
            JsVariant::Float64(float) if float.is_finite() => {
                self.out.push_ascii(ryu_js::Buffer::new().format_finite(float))
            }
            JsVariant::BigInt(_) => return Err(type_error("Do not know how to serialize a BigInt")),
            JsVariant::Object(object) => match raw_text(&object) {
                Some(raw) => self.out.push(raw.as_str()),
                None => self.write_container(object, key, context)?,
            },
            _ => self.out.push_ascii("null"),
        }
        check_length(self.out.len())
    }

    fn write_container(&mut self, object: JsObject, key: PropertyKey, context: &mut Context) -> JsResult<()> {
        if let Some(start) = self.path.iter().position(|(open, _)| *open == object) {
            return Err(self.cycle_error(start, &key));
        } else if self.path.len() > MAX_DEPTH {
            return Err(stack_overflow());
        }
        let is_array = is_array(&object.clone().into(), context)?;
        self.out.push_ascii(if is_array { "[" } else { "{" });
        let empty = self.out.len();
        self.path.push((object.clone(), key));
        if is_array {
            self.write_elements(&object, empty, context)?
        } else {
            self.write_members(&object, empty, context)?
        }
        self.path.pop();
        if self.out.len() > empty {
            self.new_line();
        }
        self.out.push_ascii(if is_array { "]" } else { "}" });
        Ok(())
    }

    fn write_elements(&mut self, array: &JsObject, empty: usize, context: &mut Context) -> JsResult<()> {
        let length = length_of(array, context)?;
        check_length((length as usize).saturating_mul(2))?;
        for index in 0..length as u32 {
            let (element, index) = (array.element(index, context)?, PropertyKey::from(index));
            let element = self.resolve(array, &index, element, context)?.unwrap_or_else(JsValue::null);
            self.separate(empty);
            self.write(&element, index, context)?;
        }
        Ok(())
    }

    fn write_members(&mut self, object: &JsObject, empty: usize, context: &mut Context) -> JsResult<()> {
        if let Some(keys) = self.allowed.clone() {
            return keys
                .iter()
                .try_for_each(|key| self.write_member(object, key, object.read(key, context)?, empty, context));
        }
        let listing = Listing::of(object, context)?;
        for field in enumerable(&listing, object, context)? {
            self.write_member(object, &field.key, listing.read(field, object, context)?, empty, context)?;
        }
        Ok(())
    }

    fn write_member(
        &mut self,
        object: &JsObject,
        key: &PropertyKey,
        value: JsValue,
        empty: usize,
        context: &mut Context,
    ) -> JsResult<()> {
        let Some(value) = self.resolve(object, key, value, context)? else { return Ok(()) };
        self.separate(empty);
        self.quote(JsValue::from(key).to_string(context)?.as_str());
        self.out.push_ascii(if self.gap.is_empty() { ":" } else { ": " });
        self.write(&value, key.clone(), context)
    }

    /// Starts a member of a container, whose text had the length `empty` before its first.
    fn separate(&mut self, empty: usize) {
        if self.out.len() > empty {
            self.out.push_ascii(",");
        }
        self.new_line();
    }

    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.out.push_ascii("\n");
            self.path.iter().for_each(|_| self.out.push(self.gap.as_str()));
        }
    }

    fn quote(&mut self, text: JsStr<'_>) {
        self.out.push_ascii("\"");
        let mut written = 0;
        for (index, unit) in text.iter().enumerate() {
            let needs_escape = match unit {
                ..0x20 | 0x22 | 0x5c => true,
                0xd800..0xdc00 => !matches!(text.get(index + 1), Some(0xdc00..0xe000)),
                0xdc00..0xe000 => {
                    !matches!(index.checked_sub(1).and_then(|before| text.get(before)), Some(0xd800..0xdc00))
                }
                _ => false,
            };
            if needs_escape {
                self.out.push(part(text, written..index));
                self.escape(unit);
                written = index + 1;
            }
        }
        self.out.push(part(text, written..text.len()));
        self.out.push_ascii("\"");
    }

    fn escape(&mut self, unit: u16) {
        self.out.push_ascii(match unit {
            0x08 => r"\b",
            0x09 => r"\t",
            0x0a => r"\n",
            0x0c => r"\f",
            0x0d => r"\r",
            0x22 => "\\\"",
            0x5c => r"\\",
            _ => return self.out.push_ascii(&format!("\\u{unit:04x}")),
        });
    }

    /// V8 shows the first and last steps of the cycle.
    fn cycle_error(&self, start: usize, closing: &PropertyKey) -> JsError {
        let step = |key: &PropertyKey| match key {
            PropertyKey::Index(index) => format!("index {}", index.get()),
            name => format!("property '{name}'"),
        };
        let first = constructor_name(&self.path[start].0);
        let mut message =
            format!("Converting circular structure to JSON\n    --> starting at object with constructor '{first}'");
        let steps = &self.path[start + 1..];
        for (index, (object, key)) in steps.iter().enumerate() {
            if index == 0 || index + 1 == steps.len() || steps.len() == 3 {
                message +=
                    &format!("\n    |     {} -> object with constructor '{}'", step(key), constructor_name(object));
            } else if index == 1 {
                message += "\n    |     ...";
            }
        }
        type_error(format!("{message}\n    --- {} closes the circle", step(closing)))
    }
}
