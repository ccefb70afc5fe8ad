//! Memories, tables and globals, as methods of a store that take an entity's id.

use boa_engine::{Context, JsError, JsResult, JsValue, js_error};
use minode_host::{Exports, Text, This};
use wasmi::{Extern, Global, Memory, MemoryType, Mutability, Ref, RefType, Table, TableType, Val, ValType};

use super::store::Store;

pub(super) fn methods(prototype: &mut Exports<'_>) {
    prototype
        .function("addMemory", add_memory)
        .function("memoryBuffer", |This(store): This<Store>, id, context: &mut Context| {
            store.window_on(pick(&store, id, Extern::into_memory)?, context).map(JsValue::from)
        })
        .function("growMemory", grow_memory)
        .function("addTable", add_table)
        .function("tableLength", |This(store): This<Store>, id| {
            pick(&store, id, Extern::into_table).map(|table| store.with(|inner| table.size(inner)) as f64)
        })
        .function("tableGet", table_get)
        .function("tableSet", table_set)
        .function("growTable", grow_table)
        .function("addGlobal", add_global)
        .function("globalGet", |This(store): This<Store>, id, context: &mut Context| {
            let global = pick(&store, id, Extern::into_global)?;
            store.to_js(&store.with(|inner| global.get(inner)), context)
        })
        .function("globalSet", global_set);
}

fn pick<T>(store: &Store, id: u32, kind: fn(Extern) -> Option<T>) -> JsResult<T> {
    kind(store.entity(id)?).ok_or_else(|| js_error!(TypeError: "Illegal invocation"))
}

/// js-lib has checked that the sizes are in range and in order.
fn add_memory(This(store): This<Store>, initial: u32, maximum: Option<u32>) -> JsResult<usize> {
    let memory = store.with(|inner| Memory::new(inner, MemoryType::new(initial, maximum)));
    Ok(store
        .id_of(memory.map_err(|_| js_error!(RangeError: "WebAssembly.Memory(): could not allocate memory"))?.into()))
}

fn grow_memory(This(store): This<Store>, id: u32, pages: u32) -> JsResult<f64> {
    let memory = pick(&store, id, Extern::into_memory)?;
    let before = store.with(|inner| memory.grow(inner, pages.into()));
    let before =
        before.map_err(|_| js_error!(RangeError: "WebAssembly.Memory.grow(): Maximum memory size exceeded"))?;
    store.close_window_on(memory);
    Ok(before as f64)
}

/// An element that is left out is null in a table of functions.
fn element(store: &Store, value: &JsValue, kind: RefType, context: &mut Context) -> JsResult<Ref> {
    if value.is_undefined() && kind == RefType::Func {
        Ok(Ref::null(kind))
    } else {
        store.to_reference(value, kind, context)
    }
}

fn add_table(
    This(store): This<Store>,
    holds_functions: bool,
    initial: u32,
    maximum: Option<u32>,
    value: JsValue,
    context: &mut Context,
) -> JsResult<usize> {
    let kind = if holds_functions { RefType::Func } else { RefType::Extern };
    let filler = element(&store, &value, kind, context)?;
    let table = store.with(|inner| Table::new(inner, TableType::new(kind, initial, maximum), filler));
    Ok(store.id_of(table.map_err(|_| js_error!(RangeError: "WebAssembly.Table(): could not allocate table"))?.into()))
}

fn bad_index(method: &str, index: u32) -> JsError {
    js_error!(RangeError: "WebAssembly.Table.{}(): invalid address {} in table", method, index)
}

fn table_get(This(store): This<Store>, id: u32, index: u32, context: &mut Context) -> JsResult<JsValue> {
    let table = pick(&store, id, Extern::into_table)?;
    let value = match store.with(|inner| table.get(inner, index.into())).ok_or_else(|| bad_index("get", index))? {
        Ref::Func(function) => Val::FuncRef(function),
        Ref::Extern(external) => Val::ExternRef(external),
    };
    store.to_js(&value, context)
}

fn table_set(This(store): This<Store>, id: u32, index: u32, value: JsValue, context: &mut Context) -> JsResult<()> {
    let table = pick(&store, id, Extern::into_table)?;
    let value = element(&store, &value, store.with(|inner| table.ty(inner).element()), context)?;
    store.with(|inner| table.set(inner, index.into(), value)).map_err(|_| bad_index("set", index))
}

fn grow_table(This(store): This<Store>, id: u32, count: u32, value: JsValue, context: &mut Context) -> JsResult<f64> {
    let table = pick(&store, id, Extern::into_table)?;
    let filler = element(&store, &value, store.with(|inner| table.ty(inner).element()), context)?;
    let before = store.with(|inner| table.grow(inner, count.into(), filler));
    Ok(before.map_err(|_| js_error!(RangeError: "WebAssembly.Table.grow(): failed to grow table by {}", count))? as f64)
}

fn add_global(
    This(store): This<Store>,
    Text(kind): Text,
    is_mutable: bool,
    value: JsValue,
    context: &mut Context,
) -> JsResult<usize> {
    let kind = match kind.as_str() {
        "i32" => ValType::I32,
        "i64" => ValType::I64,
        "f32" => ValType::F32,
        "f64" => ValType::F64,
        "anyfunc" => ValType::FuncRef,
        "externref" => ValType::ExternRef,
        _ => {
            return Err(
                js_error!(TypeError: "WebAssembly.Global(): Descriptor property 'value' must be a WebAssembly type"),
            );
        }
    };
    let is_left_out = value.is_undefined() && kind != ValType::ExternRef;
    let value = if is_left_out { Val::default_for_ty(kind) } else { store.to_wasm(&value, kind, context)? };
    let mutability = if is_mutable { Mutability::Var } else { Mutability::Const };
    Ok(store.id_of(store.with(|inner| Global::new(inner, value, mutability)).into()))
}

fn global_set(This(store): This<Store>, id: u32, value: JsValue, context: &mut Context) -> JsResult<()> {
    let global = pick(&store, id, Extern::into_global)?;
    let value = store.to_wasm(&value, store.with(|inner| global.ty(inner).content()), context)?;
    let immutable =
        |_| js_error!(TypeError: "set WebAssembly.Global.value: Can't set the value of an immutable global.");
    store.with(|inner| global.set(inner, value)).map_err(immutable)
}
