//! Compiled functions and their inline caches.

use std::cell::Cell;
use std::mem::transmute_copy;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use arrayvec::ArrayVec;
use boa_engine::ast::scope::{BindingLocator, Scope};
use boa_engine::builtins::function::ThisMode;
use boa_engine::vm::CodeBlock;
use boa_engine::{JsBigInt, JsString};
use boa_gc::{Gc, GcRefCell, WeakGc};
use thin_vec::ThinVec;

use super::shapes::Slot;

/// Boa's `CodeBlock`. What lies behind the pointers of the unused fields is not repeated.
pub(crate) struct Code {
    flags: Cell<u16>,
    pub(super) length: u32,
    _parameter_length: u32,
    pub(super) register_count: u32,
    _this_mode: ThisMode,
    _mapped_arguments: ThinVec<Option<u32>>,
    pub(crate) bytecode: Box<[u8]>,
    pub(super) constants: ThinVec<Constant>,
    /// Where each variable is that the code does not keep in a register.
    pub(crate) bindings: Box<[BindingLocator]>,
    _handlers: ThinVec<u8>,
    /// One for each place that reads or assigns a property by name, or uses a global.
    pub(crate) caches: Box<[InlineCache]>,
    pub(crate) function: Rc<super::shadow::Function>,
    _global_lexicals: Box<[u32]>,
    _global_functions: Box<[u32]>,
    _global_variables: Box<[u32]>,
    _debug_id: u64,
}

#[expect(dead_code, reason = "only Boa makes these")]
pub(super) enum Constant {
    String(JsString),
    Function(Gc<CodeBlock>),
    BigInt(JsBigInt),
    Scope(Scope),
}

pub(crate) struct InlineCache {
    pub(crate) name: JsString,
    pub(crate) entries: GcRefCell<ArrayVec<CacheEntry, 4>>,
    /// Once set, the cache is neither read nor filled.
    pub(crate) is_megamorphic: Cell<bool>,
}

pub(crate) struct CacheEntry {
    _shape: WeakShape,
    pub(crate) slot: Slot,
}

/// Dropping one only lowers a count, which lies at the same place whatever the pointer is to.
#[expect(dead_code, reason = "only Boa makes these")]
enum WeakShape {
    Unique(WeakGc<()>),
    Shared(WeakGc<()>),
}

const _: () = assert!(size_of::<Code>() == size_of::<CodeBlock>());

pub(crate) fn code(block: &CodeBlock) -> &Code {
    // SAFETY: the two have one layout.
    unsafe { &*ptr::from_ref(block).cast() }
}

/// Lends compiled code to `change`, which must run no script.
pub(crate) fn change_code(block: &Gc<CodeBlock>, change: impl FnOnce(&mut Code)) {
    let address = ptr::from_ref::<CodeBlock>(block).addr();
    // SAFETY: a `Gc` is one pointer, to the whole of its allocation. The VM looks an instruction and its variable up
    // afresh each time and keeps a copy, so it has no reference into the code while native code runs.
    change(unsafe { &mut *transmute_copy::<_, NonNull<u8>>(block).as_ptr().with_addr(address).cast() });
}

impl Code {
    #[cfg(test)]
    pub(crate) fn outline(&self) -> (u16, u32, u32, usize) {
        (self.flags.get(), self.length, self.register_count, self.constants.len())
    }

    pub(crate) fn is_strict(&self) -> bool {
        self.flags.get() & 0b1 != 0
    }

    pub(crate) fn is_async(&self) -> bool {
        self.flags.get() & 0b10_0000 != 0
    }

    pub(crate) fn is_generator(&self) -> bool {
        self.flags.get() & 0b100_0000 != 0
    }

    pub(crate) fn is_async_generator(&self) -> bool {
        self.is_async() && self.is_generator()
    }

    /// The scopes that it makes as it runs, from the outermost.
    pub(crate) fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::Scope(scope) => Some(scope),
            _ => None,
        })
    }

    /// The functions that are written directly inside this one.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &Gc<CodeBlock>> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::Function(function) => Some(function),
            _ => None,
        })
    }
}
