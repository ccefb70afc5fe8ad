//! A message's transfer list: checked before the value is cloned, and detached after.

use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};

use super::{Message, clone_error, marks};
use crate::worker::port;

const DETACHED_PORT: &str = "MessagePort in transfer list is already detached";
pub(super) const DETACHED_BUFFER: &str = "An ArrayBuffer is detached and could not be cloned.";

#[derive(Default)]
pub(super) struct List {
    pub buffers: Vec<JsObject>,
    pub ports: Vec<(JsObject, u32)>,
    /// Objects of js-lib, each with the `[file, data, detach]` that it gave.
    pub others: Vec<(JsObject, JsObject)>,
}

impl List {
    pub fn check(items: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let mut list = Self::default();
        for (index, item) in items.iter().enumerate() {
            let Some(object) = item.as_object() else { return Err(invalid_item(context)) };
            let kind = list.add(object, context)?;
            if items[..index].contains(item) {
                return Err(clone_error(&format!("Transfer list contains duplicate {kind}"), context));
            }
        }
        Ok(list)
    }

    /// Returns what kind of thing it added.
    fn add(&mut self, object: JsObject, context: &mut Context) -> JsResult<&'static str> {
        let marks = marks(context)?;
        if object.has_own_property(marks.untransferable, context)? {
            return Err(clone_error("Cannot transfer object of unsupported type.", context));
        }
        if let Ok(buffer) = JsArrayBuffer::from_object(object.clone()) {
            if buffer.data().is_none() {
                return Err(clone_error(DETACHED_BUFFER, context));
            }
            self.buffers.push(object);
            Ok("ArrayBuffer")
        } else if let Some(id) = object.get(marks.port, context)?.as_number() {
            if !port::is_open(id as u32) {
                return Err(clone_error(DETACHED_PORT, context));
            }
            self.ports.push((object, id as u32));
            Ok("MessagePort")
        } else if let Some(describe) = object.get(marks.transfer, context)?.as_callable() {
            let description = describe.call(&object.clone().into(), &[], context)?.to_object(context)?;
            self.others.push((object, description));
            Ok("object")
        } else {
            Err(invalid_item(context))
        }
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
    if !buffer.get(js_string!("resizable"), context)?.to_boolean() {
        return Ok(None);
    }
    buffer.get(js_string!("maxByteLength"), context)?.to_index(context).map(Some)
}

fn invalid_item(context: &mut Context) -> JsError {
    clone_error("Found invalid object in transferList", context)
}
