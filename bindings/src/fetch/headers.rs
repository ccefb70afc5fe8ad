//! The list behind a `Headers` object.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_error};
use minode_host::{Exports, Handle, This};

use super::latin1;
use crate::http::framing::is_token_byte;

const SET_COOKIE: &[u8] = b"set-cookie";

/// All the values given under one name.
#[derive(Clone)]
pub(super) struct Field {
    /// As it was first spelled.
    pub name: Vec<u8>,
    pub values: Vec<Vec<u8>>,
    /// When the name was added, relative to the others.
    rank: usize,
}

impl Field {
    pub fn joined(&self) -> Vec<u8> {
        let separator: &[u8] = if self.name.eq_ignore_ascii_case(b"cookie") { b"; " } else { b", " };
        self.values.join(separator)
    }
}

#[derive(Clone, Default)]
pub(super) struct Table {
    /// By name in lower case, which is the order of iteration.
    fields: BTreeMap<Vec<u8>, Field>,
    changes: usize,
}

impl Table {
    pub fn append(&mut self, name: &[u8], value: Vec<u8>) {
        self.changes += 1;
        let rank = self.changes;
        let new = || Field { name: name.to_vec(), values: Vec::new(), rank };
        self.fields.entry(name.to_ascii_lowercase()).or_insert_with(new).values.push(value);
    }

    /// `name` is in lower case.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.get(name.as_bytes())
    }

    /// The fields in the order in which they were added, each with its name in lower case.
    pub fn in_order(&self) -> Vec<(&[u8], &Field)> {
        let mut fields: Vec<_> = self.fields.iter().map(|(key, field)| (key.as_slice(), field)).collect();
        fields.sort_unstable_by_key(|(_, field)| field.rank);
        fields
    }
}

#[derive(Clone, Default)]
pub(super) struct HeaderList(Rc<RefCell<Table>>);

impl From<Table> for HeaderList {
    fn from(table: Table) -> Self {
        Self(Rc::new(RefCell::new(table)))
    }
}

impl HeaderList {
    pub fn table(&self) -> Ref<'_, Table> {
        self.0.borrow()
    }

    pub fn edit(&self) -> RefMut<'_, Table> {
        self.0.borrow_mut()
    }
}

impl Handle for HeaderList {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("append", append)
            .function("set", set)
            .function("delete", delete)
            .function("get", get)
            .function("has", has)
            .function("addDefaults", super::request::add_defaults)
            .function("cookies", cookies)
            .function("sorted", sorted)
            .function("spelled", spelled)
            .function("changes", |This(list): This<Self>| list.table().changes as f64)
            .function("copy", |This(list): This<Self>, context: &mut Context| {
                Self::from(list.table().clone()).into_object(context)
            });
    }
}

pub(super) fn create(context: &mut Context) -> JsObject {
    HeaderList::default().into_object(context)
}

/// The bytes of a string all of whose characters are bytes.
fn byte_string(value: &JsValue, context: &mut Context) -> JsResult<Vec<u8>> {
    let text = value.to_string(context)?;
    let byte = |(index, unit): (usize, u16)| {
        u8::try_from(unit).map_err(|_| {
            js_error!(TypeError: "Cannot convert argument to a ByteString because the character at index {} has a value of {} which is greater than 255.", index, unit)
        })
    };
    text.iter().enumerate().map(byte).collect()
}

fn checked_name(name: &JsValue, method: &str, context: &mut Context) -> JsResult<Vec<u8>> {
    let name = byte_string(name, context)?;
    if name.is_empty() || !name.iter().copied().all(is_token_byte) {
        let shown = latin1(&name).to_std_string_lossy();
        return Err(js_error!(TypeError: "Headers.{}: \"{}\" is an invalid header name.", method, shown));
    }
    Ok(name)
}

fn checked_value(value: &JsValue, method: &str, context: &mut Context) -> JsResult<Vec<u8>> {
    let mut value = byte_string(value, context)?;
    let is_text = |byte: &u8| !b" \t\r\n".contains(byte);
    value.truncate(value.iter().rposition(is_text).map_or(0, |last| last + 1));
    value.drain(..value.iter().position(is_text).unwrap_or(0));
    if value.iter().any(|byte| b"\0\r\n".contains(byte)) {
        let shown = latin1(&value).to_std_string_lossy();
        return Err(js_error!(TypeError: "Headers.{}: \"{}\" is an invalid header value.", method, shown));
    }
    Ok(value)
}

fn append(This(list): This<HeaderList>, name: JsValue, value: JsValue, context: &mut Context) -> JsResult<()> {
    let name = checked_name(&name, "append", context)?;
    let value = checked_value(&value, "append", context)?;
    list.edit().append(&name, value);
    Ok(())
}

fn set(This(list): This<HeaderList>, name: JsValue, value: JsValue, context: &mut Context) -> JsResult<()> {
    let name = checked_name(&name, "set", context)?;
    let value = checked_value(&value, "set", context)?;
    let mut table = list.edit();
    if let Some(field) = table.fields.get_mut(&name.to_ascii_lowercase()) {
        field.name.clone_from(&name);
        field.values.clear();
    }
    table.append(&name, value);
    Ok(())
}

fn delete(This(list): This<HeaderList>, name: JsValue, context: &mut Context) -> JsResult<()> {
    let name = checked_name(&name, "delete", context)?.to_ascii_lowercase();
    let mut table = list.edit();
    table.changes += 1;
    table.fields.remove(&name);
    Ok(())
}

fn get(This(list): This<HeaderList>, name: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let name = checked_name(&name, "get", context)?.to_ascii_lowercase();
    Ok(list.table().fields.get(&name).map_or(JsValue::null(), |field| latin1(&field.joined()).into()))
}

fn has(This(list): This<HeaderList>, name: JsValue, context: &mut Context) -> JsResult<bool> {
    let name = checked_name(&name, "has", context)?.to_ascii_lowercase();
    Ok(list.table().fields.contains_key(&name))
}

fn strings(items: impl IntoIterator<Item = impl AsRef<[u8]>>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items.into_iter().map(|item| latin1(item.as_ref()).into()), context).into()
}

fn cookies(This(list): This<HeaderList>, context: &mut Context) -> JsValue {
    strings(list.table().fields.get(SET_COOKIE).into_iter().flat_map(|field| &field.values), context)
}

/// Names and values in turn, as iteration gives them: sorted, in lower case, and with each `set-cookie` by itself.
fn sorted(This(list): This<HeaderList>, context: &mut Context) -> JsValue {
    let mut items = Vec::new();
    for (name, field) in &list.table().fields {
        let values = if name == SET_COOKIE { field.values.clone() } else { vec![field.joined()] };
        items.extend(values.into_iter().flat_map(|value| [name.clone(), value]));
    }
    strings(items, context)
}

/// Names and values in turn, as they were given.
fn spelled(This(list): This<HeaderList>, context: &mut Context) -> JsValue {
    strings(list.table().in_order().into_iter().flat_map(|(_, field)| [field.name.clone(), field.joined()]), context)
}
