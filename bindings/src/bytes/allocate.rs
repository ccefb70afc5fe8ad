//! New memory for scripts.

use std::alloc::{Layout, alloc_zeroed};
use std::cell::{Cell, OnceCell};

use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer, JsUint8Array};
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsValue};
use minode_host::host;

use super::Bytes;

/// Memory that can become an `ArrayBuffer` without a copy, and that can be filled on another thread.
pub(crate) type Block = AlignedVec<u8>;

/// The alignment of Boa's memory blocks.
const ALIGNMENT: usize = 64;

#[derive(Default)]
struct BufferPrototype(OnceCell<JsObject>);

thread_local! {
    /// Where the object in [`BufferPrototype`] is. Streams ask about every chunk.
    static PROTOTYPE_ADDRESS: Cell<usize> = const { Cell::new(0) };
}

impl Drop for BufferPrototype {
    fn drop(&mut self) {
        PROTOTYPE_ADDRESS.set(0);
    }
}

fn address_of(object: &JsObject) -> usize {
    std::ptr::from_ref::<boa_gc::GcRefCell<_>>(object.as_ref()).addr()
}

/// Tells this module what a `Buffer` inherits from. The `buffer` binding, which is built on it, does so when it loads.
pub(crate) fn set_buffer_prototype(prototype: &JsObject) {
    PROTOTYPE_ADDRESS.set(address_of(host().state::<BufferPrototype>().0.get_or_init(|| prototype.clone())));
}

fn buffer_prototype(context: &mut Context) -> JsResult<JsObject> {
    let known = host().state::<BufferPrototype>();
    if known.0.get().is_none() {
        minode_host::builtins::binding("buffer", context)?;
    }
    Ok(known.0.get().expect("the binding sets it").clone())
}

/// A `Buffer` that has a copy of `bytes` in an `ArrayBuffer` of its own.
pub(crate) fn new_buffer(bytes: impl AsRef<[u8]>, context: &mut Context) -> JsResult<JsValue> {
    buffer_from_block(block_of(bytes.as_ref()), context)
}

/// A `Buffer` that takes over `block`.
pub(crate) fn buffer_from_block(block: Block, context: &mut Context) -> JsResult<JsValue> {
    let len = block.len();
    Bytes::whole(adopt(block, context).into(), len).to_buffer(context)
}

/// A plain `Uint8Array` with a copy of `bytes`.
pub(crate) fn new_uint8_array(bytes: impl AsRef<[u8]>, context: &mut Context) -> JsResult<JsValue> {
    let store = adopt(block_of(bytes.as_ref()), context);
    Ok(JsUint8Array::from_array_buffer(store, context)?.into())
}

/// An `ArrayBuffer` with a copy of `bytes`.
pub(crate) fn new_array_buffer(bytes: impl AsRef<[u8]>, context: &mut Context) -> JsResult<JsValue> {
    Ok(adopt(block_of(bytes.as_ref()), context).into())
}

impl Bytes {
    /// A `Buffer` over the same memory.
    pub(crate) fn to_buffer(&self, context: &mut Context) -> JsResult<JsValue> {
        let (window, prototype) = (self.offset()..self.offset() + self.len(), buffer_prototype(context)?);
        Ok(minode_engine::new_byte_view(self.store().clone(), window, prototype, context)
            .map(JsValue::from)
            .unwrap_or_default())
    }
}

/// Whether `value` inherits from `Buffer.prototype`.
pub(crate) fn is_buffer(value: &JsValue) -> bool {
    let mut next = value.as_object();
    while let Some(prototype) = next.as_ref().and_then(JsObject::prototype) {
        if address_of(&prototype) == PROTOTYPE_ADDRESS.get() {
            return true;
        }
        next = Some(prototype);
    }
    false
}

/// A new `ArrayBuffer` of `len` zeroes. The pages of a large one cost nothing until they are touched.
pub(crate) fn allocate(len: usize, context: &mut Context) -> JsResult<Bytes> {
    let failed = || JsNativeError::range().with_message("Array buffer allocation failed");
    let block = zeroed_block(len).ok_or_else(failed)?;
    Ok(Bytes::whole(adopt(block, context).into(), len))
}

/// `len` zeroes, or `None` if there is no memory for them.
pub(crate) fn zeroed_block(len: usize) -> Option<Block> {
    let capacity = len.max(1);
    let layout = Layout::from_size_align(capacity, ALIGNMENT).ok()?;
    // SAFETY: the layout is not empty.
    let memory = unsafe { alloc_zeroed(layout) };
    // SAFETY: the global allocator gave `capacity` initialised bytes at the alignment that the vector frees them with.
    (!memory.is_null()).then(|| unsafe { AlignedVec::from_raw_parts(memory, ALIGNMENT, len, capacity) })
}

/// A copy of `bytes`.
pub(crate) fn block_of(bytes: &[u8]) -> Block {
    let mut block = AlignedVec::with_capacity(ALIGNMENT, bytes.len());
    block.extend_from_slice(bytes);
    block
}

fn adopt(block: Block, context: &Context) -> JsArrayBuffer {
    minode_engine::note_allocation(block.len());
    minode_engine::new_store(block, context)
}
