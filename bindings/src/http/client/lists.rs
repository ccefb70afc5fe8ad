//! An agent's `sockets`, `freeSockets` and `requests`: plain arrays by the name of an origin, which programs read and change.

use std::ops::Range;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;

use super::super::members::Members;

/// The place of one origin's array.
pub(super) struct List<'a> {
    table: JsObject,
    name: &'a PropertyKey,
}

impl<'a> List<'a> {
    /// `agent[table][name]`.
    pub(super) fn of(
        agent: &JsObject,
        table: JsString,
        name: &'a PropertyKey,
        context: &mut Context,
    ) -> JsResult<Self> {
        Ok(Self { table: agent.required(table, context)?, name })
    }

    fn array(&self, context: &mut Context) -> JsResult<Option<JsObject>> {
        Ok(self.table.read(self.name, context)?.into_object())
    }

    /// The array, which is made if there is none.
    pub(super) fn open(&self, context: &mut Context) -> JsResult<JsObject> {
        if let Some(array) = self.array(context)? {
            return Ok(array);
        }
        let array = JsObject::from(JsArray::from_iter([], context));
        self.table.assign(self.name, array.clone(), context)?;
        Ok(array)
    }

    pub(super) fn len(&self, context: &mut Context) -> JsResult<usize> {
        self.array(context)?.map_or(Ok(0), |array| length(&array, context))
    }

    pub(super) fn first(&self, context: &mut Context) -> JsResult<Option<JsObject>> {
        self.array(context)?.map_or(Ok(None), |array| Ok(array.element(0, context)?.into_object()))
    }

    /// Takes out the first item or the last. An array that is left empty is dropped.
    pub(super) fn take(&self, first: bool, context: &mut Context) -> JsResult<Option<JsValue>> {
        let Some(array) = self.array(context)? else { return Ok(None) };
        let Some(last) = length(&array, context)?.checked_sub(1) else { return Ok(None) };
        let index = if first { 0 } else { last };
        let item = array.element(index as u32, context)?;
        splice(&array, index..index + 1, &[], context)?;
        if last == 0 {
            self.table.remove(self.name, context)?;
        }
        Ok(Some(item))
    }

    /// Takes out `item`. An array that has nothing else is dropped.
    pub(super) fn remove(&self, item: &JsValue, context: &mut Context) -> JsResult<()> {
        let Some(array) = self.array(context)? else { return Ok(()) };
        let count = length(&array, context)?;
        for index in 0..count {
            if array.element(index as u32, context)?.strict_equals(item) {
                return if count == 1 {
                    self.table.remove(self.name, context)
                } else {
                    splice(&array, index..index + 1, &[], context)
                };
            }
        }
        Ok(())
    }
}

pub(super) fn length(array: &JsObject, context: &mut Context) -> JsResult<usize> {
    Ok(array.read(js_string!("length"), context)?.to_u32(context)? as usize)
}

pub(super) fn push(array: &JsObject, item: JsValue, context: &mut Context) -> JsResult<()> {
    let end = length(array, context)?;
    splice(array, end..end, &[item], context)
}

fn splice(array: &JsObject, range: Range<usize>, items: &[JsValue], context: &mut Context) -> JsResult<()> {
    if array.splice(range.clone(), items) {
        return Ok(());
    }
    array.tell(js_string!("splice"), &[&[range.start.into(), range.len().into()], items].concat(), context)
}
