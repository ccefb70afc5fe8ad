//! Calls from JavaScript into WebAssembly, and back.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsData, JsError, JsObject, JsResult, JsValue, NativeFunction, js_error, js_string};
use boa_gc::{Finalize, Trace};
use minode_host::{Hidden, HiddenState, call_method, errors, native_function};
use smallvec::SmallVec;
use wasmi::errors::ErrorKind;
use wasmi::{Caller, Func, FuncType, StoreContextMut, TrapCode, Val};

use super::Fault;
use super::store::{Store, identity};

/// The innermost call into WebAssembly, for the imports that it calls.
struct Entry<'a> {
    store: &'a Store,
    context: RefCell<&'a mut Context>,
    /// What an import has thrown. wasmi's own errors cannot carry it.
    thrown: Cell<Option<JsError>>,
}

thread_local! {
    static INNERMOST: Cell<Option<NonNull<Entry<'static>>>> = const { Cell::new(None) };
}

/// Runs WebAssembly.
pub(super) fn enter<T>(
    store: &Store,
    context: &mut Context,
    run: impl FnOnce(StoreContextMut<'_, ()>) -> Result<T, wasmi::Error>,
) -> JsResult<T> {
    let entry = Entry { store, context: RefCell::new(context), thrown: Cell::new(None) };
    let outer = INNERMOST.replace(Some(NonNull::from(&entry).cast()));
    let result = store.with(run);
    INNERMOST.set(outer);
    store.close_stale_windows();
    result.map_err(|error| entry.thrown.take().unwrap_or_else(|| in_v8_words(&error, &mut entry.context.borrow_mut())))
}

fn in_v8_words(error: &wasmi::Error, context: &mut Context) -> JsError {
    let message = match error.as_trap_code() {
        Some(TrapCode::StackOverflow) => return errors::stack_overflow(),
        Some(TrapCode::UnreachableCodeReached) => "unreachable",
        Some(TrapCode::MemoryOutOfBounds) => "memory access out of bounds",
        Some(TrapCode::TableOutOfBounds) => "table index is out of bounds",
        Some(TrapCode::IndirectCallToNull | TrapCode::BadSignature) => "null function or function signature mismatch",
        Some(TrapCode::IntegerDivisionByZero) => "divide by zero",
        Some(TrapCode::IntegerOverflow) => "divide result unrepresentable",
        Some(TrapCode::BadConversionToInteger) => "float unrepresentable in integer range",
        None if matches!(error.kind(), ErrorKind::Instantiation(_)) => return Fault::Link.error(error, context),
        _ => return Fault::Runtime.error(error, context),
    };
    Fault::Runtime.error(message, context)
}

/// What stands behind a function that WebAssembly has handed out.
#[derive(Clone, Trace, Finalize, JsData)]
struct Exported {
    store: Store,
    #[unsafe_ignore_trace]
    function: Func,
    #[unsafe_ignore_trace]
    signature: FuncType,
}

impl HiddenState for Exported {
    const CLASS: &'static str = "WebAssembly function";
}

/// The JavaScript function for `function`, which is always the same one.
pub(super) fn export(store: &Store, function: Func, context: &mut Context) -> JsResult<JsObject> {
    if let Some(known) = store.state().functions.get(&identity(function)) {
        return Ok(known.clone());
    }
    let exported = Exported { store: store.clone(), function, signature: store.with(|inner| function.ty(inner)) };
    let body = NativeFunction::from_copy_closure_with_captures(
        |_, args, exported, context| exported.call(args, context),
        exported.clone(),
    );
    let object = JsObject::from(native_function("", exported.signature.params().len(), body, context));
    store.state().functions.insert(identity(function), object.clone());
    Ok(Hidden::attach(object, exported, context)?.object.clone())
}

impl Exported {
    fn call(&self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let Self { store, function, signature } = self;
        let inputs = signature
            .params()
            .iter()
            .enumerate()
            .map(|(index, kind)| store.to_wasm(args.get_or_undefined(index), *kind, context));
        let inputs = inputs.collect::<JsResult<SmallVec<[_; 8]>>>()?;
        let mut outputs: SmallVec<[_; 2]> = signature.results().iter().copied().map(Val::default_for_ty).collect();
        enter(store, context, |inner| function.call(inner, &inputs, &mut outputs))?;
        match &outputs[..] {
            [] => Ok(JsValue::undefined()),
            [only] => store.to_js(only, context),
            several => {
                let values = several.iter().map(|value| store.to_js(value, context)).collect::<JsResult<Vec<_>>>()?;
                Ok(JsArray::from_iter(values, context).into())
            }
        }
    }
}

/// The function of `store` for a value that goes into a table, which only an exported function may.
pub(super) fn reference(store: &Store, value: &JsValue, context: &mut Context) -> JsResult<Func> {
    let exported = Hidden::<Exported>::find(value, context)?;
    let exported = exported.ok_or_else(
        || js_error!(TypeError: "function-typed object must be null (if nullable) or a Wasm function object"),
    )?;
    let signature = exported.state().signature.clone();
    let function = import(store, &exported.object, &signature, context)?;
    store.state().functions.entry(identity(function)).or_insert_with(|| exported.object.clone());
    Ok(function)
}

/// The function of `store` that stands for `function`. One of another store is called as JavaScript would call it.
pub(super) fn import(store: &Store, function: &JsObject, wanted: &FuncType, context: &mut Context) -> JsResult<Func> {
    let exported =
        Hidden::<Exported>::find(&function.clone().into(), context)?.map(|exported| exported.state().clone());
    if let Some(own) = exported.as_ref().filter(|exported| exported.store.object == store.object) {
        return Ok(own.function);
    }
    let signature = exported.as_ref().map_or(wanted, |exported| &exported.signature).clone();
    let (place, kinds) = (store.keep(function.clone().into()), signature.clone());
    let body = move |mut caller: Caller<'_, ()>, inputs: &[Val], outputs: &mut [Val]| {
        // SAFETY: WebAssembly runs only inside `enter`, whose entry outlives the run.
        let entry = unsafe { INNERMOST.get().expect("an import is called from WebAssembly").as_ref() };
        let context = &mut **entry.context.borrow_mut();
        let result =
            entry.store.during(&mut caller, || call_import(entry.store, place, &kinds, inputs, outputs, context));
        result.map_err(|error| {
            entry.thrown.set(Some(error));
            wasmi::Error::new("an import threw")
        })
    };
    Ok(store.with(|inner| Func::new(inner, signature, body)))
}

fn call_import(
    store: &Store,
    place: usize,
    signature: &FuncType,
    inputs: &[Val],
    outputs: &mut [Val],
    context: &mut Context,
) -> JsResult<()> {
    let args = inputs.iter().map(|value| store.to_js(value, context)).collect::<JsResult<SmallVec<[_; 8]>>>()?;
    let function = store.state().values[place].clone();
    let result = minode_engine::call(&function.to_object(context)?, &JsValue::undefined(), &args, context)?;
    let results: Vec<JsValue> = match outputs.len() {
        0 => return Ok(()),
        1 => vec![result],
        _ => {
            let array = context.intrinsics().constructors().array().constructor();
            call_method(&array, js_string!("from"), &[result], context)?.try_js_into(context)?
        }
    };
    if results.len() != outputs.len() {
        return Err(js_error!(TypeError: "multi-return length mismatch"));
    }
    for ((output, result), kind) in outputs.iter_mut().zip(&results).zip(signature.results()) {
        *output = store.to_wasm(result, *kind, context)?;
    }
    Ok(())
}
