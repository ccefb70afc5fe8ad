//! Structured cloning: a value becomes a [`Message`], which holds nothing of one thread's heap.
//!
//! A js-lib class takes part through a method under `Symbol.for('minode.clone')` that returns `[file, data]`, or under
//! `Symbol.for('minode.transfer')` that returns `[file, data, detach, nested]`, where the optional last lists what in
//! `data` is to be transferred too. The file's `revive(data)` makes the new object. An object for which
//! the first method returns nothing is cloned as a plain one.

mod read;
pub(super) mod stepwise;
mod transfer;
mod wire;
mod write;

use std::cell::OnceCell;

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use minode_engine::symbol_for;
use minode_host::{host, library};

use super::channel::Endpoint;
use crate::bytes::Block;

/// A cloned value on its way.
#[derive(Default)]
pub(super) struct Message {
    bytes: Vec<u8>,
    /// The memory of transferred buffers, with the length to which each may grow.
    moved: Vec<(Block, Option<u64>)>,
    shared: Vec<SharedArrayBuffer>,
    pub ports: Vec<Endpoint>,
}

impl Message {
    /// Clones `value`. What `transfer` lists is detached only if that succeeds.
    pub fn new(value: &JsValue, transfer: Option<&JsObject>, context: &mut Context) -> JsResult<Self> {
        Self::through(None, value, transfer, context)
    }

    /// Like [`new`](Self::new), for a message that the port with the id `source` is to send.
    pub fn through(
        source: Option<u32>,
        value: &JsValue,
        transfer: Option<&JsObject>,
        context: &mut Context,
    ) -> JsResult<Self> {
        let list = transfer::List::check(source, transfer, context)?;
        let mut message = write::write(value, Some(&list), context)?;
        list.detach_into(&mut message, context)?;
        Ok(message)
    }

    /// Makes the value in the current realm, and returns it with the ports that came along.
    pub fn open(self, context: &mut Context) -> JsResult<(JsValue, Vec<JsValue>)> {
        read::read(self, read::Place::Home, context)
    }

    /// Like [`open`](Self::open), in the realm of a `vm` context, where `wrap_port` makes the ports.
    pub fn open_abroad(
        self,
        realm: &JsObject,
        wrap_port: JsObject,
        context: &mut Context,
    ) -> JsResult<(JsValue, Vec<JsValue>)> {
        crate::vm::within(Some(realm), context, |context| read::read(self, read::Place::Abroad { wrap_port }, context))
    }

    /// A copy for one more receiver. Nothing that was transferred is in it.
    pub fn copy(&self) -> Self {
        Self { bytes: self.bytes.clone(), shared: self.shared.clone(), ..Self::default() }
    }
}

/// `v8.serialize`.
pub(super) fn to_bytes(value: &JsValue, context: &mut Context) -> JsResult<Vec<u8>> {
    write::write(value, None, context).map(|message| message.bytes)
}

/// `v8.deserialize`.
pub(super) fn from_bytes(bytes: Vec<u8>, context: &mut Context) -> JsResult<JsValue> {
    read::read(Message { bytes, ..Message::default() }, read::Place::Stored, context).map(|(value, _)| value)
}

/// The symbols by which objects say how they are cloned.
#[derive(Clone)]
struct Marks {
    clone: JsSymbol,
    transfer: JsSymbol,
    uncloneable: JsSymbol,
    untransferable: JsSymbol,
    /// Holds the id of a `MessagePort`.
    port: JsSymbol,
}

fn marks() -> Marks {
    let symbol = |name| symbol_for(format!("minode.{name}"));
    let make = || Marks {
        clone: symbol("clone"),
        transfer: symbol("transfer"),
        uncloneable: symbol("uncloneable"),
        untransferable: symbol("untransferable"),
        port: symbol("port"),
    };
    host().state::<OnceCell<Marks>>().get_or_init(make).clone()
}

/// A `DOMException` named `DataCloneError`.
pub(super) fn clone_error(message: &str, context: &mut Context) -> JsError {
    let mut make = || {
        let class = library::dom_exception::DOMException.get(context)?;
        let args = [JsString::from(message).into(), js_string!("DataCloneError").into()];
        class.to_object(context)?.construct(&args, None, context)
    };
    make().map_or_else(|error| error, |error| JsError::from_opaque(error.into()))
}

fn too_deep() -> JsError {
    JsNativeError::range().with_message("Maximum call stack size exceeded").into()
}
