//! A message's transfer list: checked before the value is cloned, and detached after.

use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use indexmap::{IndexMap, IndexSet};
use minode_engine::Properties;

use super::{Message, clone_error, marks};
use crate::worker::port;

const INVALID_ITEM: &str = "Found invalid value in transferList.";
const UNSUPPORTED: &str = "Cannot transfer object of unsupported type.";
const DETACHED_PORT: &str = "MessagePort in transfer list is already detached";
pub(super) const DETACHED_BUFFER: &str = "An ArrayBuffer is detached and could not be cloned.";

#[derive(Default)]
pub(super) struct List {
    /// The id of the port that is to send the message.
    source: Option<u32>,
    pub buffers: IndexSet<JsObject>,
    /// With their ids.
    pub ports: IndexMap<JsObject, u32>,
    /// Objects of js-lib, each with the description that it gave.
    pub others: IndexMap<JsObject, JsObject>,
}

impl List {
    /// Reads an array of things to transfer.
    pub fn check(source: Option<u32>, items: Option<&JsObject>, context: &mut Context) -> JsResult<Self> {
        let mut list = Self { source, ..Self::default() };
        items.map_or(Ok(()), |items| list.add_all(items, context)).map(|()| list)
    }

    fn add_all(&mut self, items: &JsObject, context: &mut Context) -> JsResult<()> {
        for index in 0..items.read(js_string!("length"), context)?.to_u32(context)? {
            let Some(object) = items.get(index, context)?.as_object() else {
                return Err(clone_error(INVALID_ITEM, context));
            };
            if let Some(kind) = self.kind_of(&object) {
                return Err(clone_error(&format!("Transfer list contains duplicate {kind}"), context));
            }
            self.add(object, context)?;
        }
        Ok(())
    }

    /// What `object` is listed as, if it is listed.
    fn kind_of(&self, object: &JsObject) -> Option<&'static str> {
        let buffer = self.buffers.contains(object).then_some("ArrayBuffer");
        let port = self.ports.contains_key(object).then_some("MessagePort");
        buffer.or(port).or(self.others.contains_key(object).then_some("object"))
    }

    fn add(&mut self, object: JsObject, context: &mut Context) -> JsResult<()> {
        let marks = marks();
        if object.has_own_property(marks.untransferable, context)? {
            return Err(clone_error(UNSUPPORTED, context));
        }
        if let Ok(buffer) = JsArrayBuffer::from_object(object.clone()) {
            if buffer.data().is_none() {
                return Err(clone_error(UNSUPPORTED, context));
            }
            self.buffers.insert(object);
        } else if let Some(id) = object.get(marks.port, context)?.as_number() {
            if self.source == Some(id as u32) {
                return Err(clone_error("Transfer list contains source port", context));
            }
            if !port::is_open(id as u32) {
                return Err(clone_error(DETACHED_PORT, context));
            }
            self.ports.insert(object, id as u32);
        } else if let Some(describe) = object.get(marks.transfer, context)?.as_callable() {
            let description = describe.call(&object.clone().into(), &[], context)?.to_object(context)?;
            self.others.insert(object, description.clone());
            if let Some(nested) = description.get(3, context)?.as_object() {
                self.add_all(&nested, context)?;
            }
        } else {
            return Err(clone_error(INVALID_ITEM, context));
        }
        Ok(())
    }

    /// A getter may have detached something while the value was cloned, so each is checked again.
    pub fn detach_into(self, message: &mut Message, context: &mut Context) -> JsResult<()> {
        for buffer in self.buffers {
            let limit = growth_limit(&buffer, context)?;
            let block = JsArrayBuffer::from_object(buffer)?.detach(&JsValue::undefined());
            message.moved.push((block.map_err(|_| clone_error(DETACHED_BUFFER, context))?, limit));
        }
        for (_, id) in self.ports {
            message.ports.push(port::detach(id).ok_or_else(|| clone_error(DETACHED_PORT, context))?);
        }
        for (object, description) in self.others {
            description.get(2, context)?.to_object(context)?.call(&object.into(), &[], context)?;
        }
        Ok(())
    }
}

/// The `maxByteLength` of a resizable buffer.
pub(super) fn growth_limit(buffer: &JsObject, context: &mut Context) -> JsResult<Option<u64>> {
    if !buffer.read(js_string!("resizable"), context)?.to_boolean() {
        return Ok(None);
    }
    buffer.read(js_string!("maxByteLength"), context)?.to_index(context).map(Some)
}
