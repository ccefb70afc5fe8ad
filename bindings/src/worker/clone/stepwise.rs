//! Values written or read one after another, for the serializer classes of `v8`. A later value can name an earlier object.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::{Exports, Handle, This};

use super::{read, write};
use crate::bytes::{Bytes, new_buffer};

/// What outlasts one value, and the object of js-lib's that deals with what the format leaves to the program.
pub(super) struct Session<'a, Objects> {
    /// Empty while a writer or reader is at work, except when that asks the program.
    pub objects: &'a RefCell<Objects>,
    pub program: &'a JsObject,
}

#[derive(Clone, Default)]
struct Writing(Rc<RefCell<write::Ids>>);

impl Handle for Writing {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.function(
            "write",
            |This(this): This<Self>, value: JsValue, program: JsObject, context: &mut Context| {
                new_buffer(
                    write::write_next(&value, Session { objects: &this.0, program: &program }, context)?,
                    context,
                )
            },
        );
    }
}

#[derive(Clone)]
struct Reading {
    bytes: Rc<[u8]>,
    objects: Rc<RefCell<Vec<JsValue>>>,
}

impl Handle for Reading {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.function("read", read_at);
    }
}

/// The value that starts at `position`, and the position after it.
fn read_at(This(this): This<Reading>, position: usize, program: JsObject, context: &mut Context) -> JsResult<JsArray> {
    let session = Session { objects: &this.objects, program: &program };
    let (value, position) = read::read_next(&this.bytes, position, session, context)?;
    Ok(JsArray::from_iter([value, position.into()], context))
}

pub(crate) fn functions(exports: &mut Exports<'_>) {
    exports.function("startWriting", |context: &mut Context| Writing::default().into_object(context)).function(
        "startReading",
        |bytes: Bytes, context: &mut Context| {
            Reading { bytes: bytes.to_vec().into(), objects: Rc::default() }.into_object(context)
        },
    );
}
