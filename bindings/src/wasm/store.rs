//! A store: the instances that share memories, tables or globals, which are freed together.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer};
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue, js_error, js_string};
use boa_gc::{Finalize, Trace};
use indexmap::IndexMap;
use minode_host::{Exports, Hidden, HiddenState, Receiver, new_object};
use rustc_hash::FxHashMap;
use wasmi::{AsContextMut, Caller, Extern, Memory, StoreContextMut};

use super::entities;
use super::module::ENGINE;

minode_host::hidden_instance! {
    /// What js-lib holds.
    pub(super) struct Store(Contents);
}

/// wasmi's half, which holds no JavaScript value.
struct Machine {
    store: RefCell<wasmi::Store<()>>,
    /// While WebAssembly is calling JavaScript, the store is reached through that call.
    caller: Cell<Option<NonNull<Caller<'static, ()>>>>,
    /// The memories, tables and globals that js-lib knows by their places here.
    entities: RefCell<IndexMap<String, Extern>>,
}

/// An `ArrayBuffer` over a memory's own bytes.
#[derive(Trace, Finalize)]
struct Window {
    #[unsafe_ignore_trace]
    memory: Memory,
    #[unsafe_ignore_trace]
    bytes: *const [u8],
    buffer: JsArrayBuffer,
}

#[derive(Trace, JsData)]
pub(super) struct Contents {
    #[unsafe_ignore_trace]
    machine: Rc<Machine>,
    /// Imported functions and external references, which WebAssembly knows by their places here.
    pub(super) values: Vec<JsValue>,
    /// The JavaScript function for each function that has been handed out.
    pub(super) functions: FxHashMap<String, JsObject>,
    windows: Vec<Window>,
}

impl HiddenState for Contents {
    const CLASS: &'static str = "WebAssembly store";
}

impl Finalize for Contents {
    fn finalize(&self) {
        self.windows.iter().for_each(Window::close);
    }
}

/// Only those who know it can detach a window, and so take or free its bytes.
fn detach_key() -> JsValue {
    js_string!("WebAssembly.Memory").into()
}

impl Window {
    fn close(&self) {
        // The bytes are the memory's.
        std::mem::forget(self.buffer.detach(&detach_key()));
    }
}

/// wasmi's references can be printed but not compared.
pub(super) fn identity(entity: impl Into<Extern>) -> String {
    format!("{:?}", entity.into())
}

pub(super) fn create(context: &mut Context) -> JsResult<JsValue> {
    #[derive(Default)]
    struct Prototype(std::cell::OnceCell<JsObject>);

    let known = minode_host::host().state::<Prototype>();
    let prototype =
        known.0.get_or_init(|| Exports::on(&new_object(context), context).part(entities::methods).object().clone());
    let machine = Machine {
        store: RefCell::new(wasmi::Store::new(&ENGINE, ())),
        caller: Cell::new(None),
        entities: RefCell::default(),
    };
    let contents = Contents {
        machine: Rc::new(machine),
        values: Vec::new(),
        functions: FxHashMap::default(),
        windows: Vec::new(),
    };
    Ok(Hidden::private(prototype.clone(), contents, context).value())
}

impl Receiver for Store {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Hidden::from_this(this, context).map(Self)
    }
}

impl TryFromJs for Store {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::from_this(value, context)
    }
}

impl Store {
    /// Lends wasmi's store. JavaScript may run meanwhile only inside [`during`](Self::during).
    pub(super) fn with<T>(&self, work: impl FnOnce(StoreContextMut<'_, ()>) -> T) -> T {
        let machine = Rc::clone(&self.state().machine);
        let Some(mut caller) = machine.caller.take() else { return work(machine.store.borrow_mut().as_context_mut()) };
        // SAFETY: `during` keeps the caller borrowed for as long as it is in the cell, and we have taken it out, so that
        // nothing else can use it.
        let result = work(unsafe { caller.as_mut() }.as_context_mut());
        machine.caller.set(Some(caller));
        result
    }

    /// Runs JavaScript on behalf of `caller`.
    pub(super) fn during<T>(&self, caller: &mut Caller<'_, ()>, script: impl FnOnce() -> T) -> T {
        let machine = Rc::clone(&self.state().machine);
        machine.caller.set(Some(NonNull::from(caller).cast()));
        self.close_stale_windows();
        let result = script();
        machine.caller.set(None);
        result
    }

    pub(super) fn id_of(&self, entity: Extern) -> usize {
        self.state().machine.entities.borrow_mut().insert_full(identity(entity), entity).0
    }

    pub(super) fn entity(&self, id: u32) -> JsResult<Extern> {
        let found = self.state().machine.entities.borrow().get_index(id as usize).map(|(_, entity)| *entity);
        found.ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
    }

    fn bytes_of(&self, memory: Memory) -> *mut [u8] {
        self.with(|inner| std::ptr::slice_from_raw_parts_mut(memory.data_ptr(&inner), memory.data_size(&inner)))
    }

    /// A memory moves when it grows, so this must follow whatever may grow one, before any JavaScript runs.
    pub(super) fn close_stale_windows(&self) {
        self.close_windows(|window| !std::ptr::eq(self.bytes_of(window.memory), window.bytes));
    }

    pub(super) fn close_window_on(&self, memory: Memory) {
        self.close_windows(|window| identity(window.memory) == identity(memory));
    }

    fn close_windows(&self, is_stale: impl Fn(&Window) -> bool) {
        let mut windows = std::mem::take(&mut self.state().windows);
        windows.extract_if(.., |window| is_stale(window)).for_each(|window| window.close());
        self.state().windows = windows;
    }

    /// `memory.buffer`.
    pub(super) fn window_on(&self, memory: Memory, context: &mut Context) -> JsResult<JsArrayBuffer> {
        let bytes = self.bytes_of(memory);
        let is_over_it = |window: &&Window| {
            std::ptr::eq(window.bytes, bytes) && (!bytes.is_empty() || identity(window.memory) == identity(memory))
        };
        if let Some(window) = self.state().windows.iter().find(is_over_it) {
            return Ok(window.buffer.clone());
        }
        if !bytes.is_empty() && !bytes.cast::<u64>().is_aligned() {
            return Err(js_error!(RangeError: "WebAssembly.Memory: could not allocate aligned memory"));
        }
        let block = match bytes.len() {
            0 => AlignedVec::new(0),
            // SAFETY: the bytes are live and aligned for every typed array. The vector is never resized or dropped:
            // scripts lack the key to take it, and the window is closed before the memory moves or is freed.
            length => unsafe { AlignedVec::from_raw_parts(bytes.cast(), align_of::<u64>(), length, length) },
        };
        let buffer = JsArrayBuffer::from_byte_block(block, context)?;
        minode_engine::set_detach_key(&buffer, detach_key());
        // A script may keep the buffer and nothing else.
        Exports::on(&buffer.clone().into(), context)
            .enumerable(false)
            .keyed(minode_engine::symbol_for("minode.untransferable"), self.value());
        self.state().windows.push(Window { memory, bytes, buffer: buffer.clone() });
        Ok(buffer)
    }
}
