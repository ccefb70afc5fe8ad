//! The slab that small Buffers are cut from, which saves each of them an `ArrayBuffer`.

use std::cell::RefCell;

use boa_engine::{Context, JsResult, js_string};
use minode_engine::{Properties, symbol_for};
use minode_host::{Exports, host};

use super::BufferClass;
use crate::bytes::{self, Bytes};

/// The initial `Buffer.poolSize`.
pub(super) const DEFAULT_SIZE: usize = 64 * 1024;

/// What is left of the current slab.
#[derive(Default)]
struct Slab(RefCell<Option<Bytes>>);

/// `len` bytes that nothing else uses.
pub(super) fn take(len: usize, context: &mut Context) -> JsResult<Bytes> {
    let constructor = BufferClass::get(context)?.constructor.clone();
    let slab_size = constructor.read(js_string!("poolSize"), context)?.to_u32(context)? as usize;
    if len == 0 || len >= slab_size / 2 {
        return bytes::allocate(len, context);
    }
    let slab = host().state::<Slab>();
    let free = match slab.0.take().filter(|free| free.len() >= len) {
        Some(free) => free,
        None => new_slab(slab_size, context)?,
    };
    // Scripts lay wider typed arrays over a Buffer's memory, and those must be aligned.
    slab.0.replace(Some(free.slice(len.next_multiple_of(8), usize::MAX)));
    Ok(free.slice(0, len))
}

fn new_slab(size: usize, context: &mut Context) -> JsResult<Bytes> {
    let slab = bytes::allocate(size, context)?;
    // Transferring the slab to a worker would empty every Buffer in it.
    let untransferable = symbol_for("minode.untransferable");
    Exports::on(slab.store(), context).enumerable(false).keyed(untransferable, true);
    Ok(slab)
}
