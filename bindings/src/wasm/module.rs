//! Compiled modules, and making instances of them.

use std::rc::Rc;
use std::sync::LazyLock;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use minode_host::{Exports, Handle, Text, This};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use wasmi::{Config, Engine, Extern, ExternType, Global, ImportType, Instance, Mutability, ValType};
use wasmparser::{Parser, Payload};

use super::store::Store;
use super::{Fault, calls};
use crate::bytes::{Bytes, new_array_buffer};

/// About as deep as V8 lets a small function recurse.
const MOST_FRAMES: usize = 15_000;
const MOST_STACK_BYTES: usize = 16 << 20;

pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Config::default().set_max_recursion_depth(MOST_FRAMES).set_max_stack_height(MOST_STACK_BYTES))
});

#[derive(Clone)]
struct Module(wasmi::Module, Rc<Declared>);

/// The names of a module's imports and exports in the order of its text, which programs see. wasmi sorts them.
#[derive(Default)]
struct Declared {
    imports: Vec<(String, String)>,
    exports: Vec<String>,
}

impl Declared {
    /// `bytes` have been validated.
    fn read(bytes: &[u8]) -> Self {
        let mut declared = Self::default();
        for section in Parser::new(0).parse_all(bytes).flatten() {
            match section {
                Payload::ImportSection(imports) => {
                    declared
                        .imports
                        .extend(imports.into_iter().flatten().map(|import| (import.module.into(), import.name.into())));
                }
                Payload::ExportSection(exports) => {
                    declared.exports.extend(exports.into_iter().flatten().map(|export| export.name.into()));
                }
                Payload::CodeSectionStart { .. } => break,
                _ => {}
            }
        }
        declared
    }
}

impl Module {
    /// Each import in wasmi's order, with its place in the declared one.
    fn imports(&self) -> Vec<(usize, ImportType<'_>)> {
        let mut places: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (place, (from, name)) in self.1.imports.iter().enumerate().rev() {
            places.entry((from.as_str(), name.as_str())).or_default().push(place);
        }
        let imports = self.0.imports();
        imports.filter_map(|import| Some((places.get_mut(&(import.module(), import.name()))?.pop()?, import))).collect()
    }
}

fn kind_of(kind: &ExternType) -> &'static str {
    match kind {
        ExternType::Func(_) => "function",
        ExternType::Global(_) => "global",
        ExternType::Memory(_) => "memory",
        ExternType::Table(_) => "table",
    }
}

impl Handle for Module {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("imports", |This(module): This<Self>, context: &mut Context| {
                let mut imports = module.imports();
imports.sort_by_key(|(place, _)| *place);
                let list = imports.iter().map(|(_, import)| json!({ "module": import.module(), "name": import.name(), "kind": kind_of(import.ty()) }),
                );
                JsValue::from_json(&list.collect::<Value>(), context)
            })
            .function("exports", |This(module): This<Self>, context: &mut Context| {
                let kinds = module.1.exports.iter().filter_map(|name| Some((name, module.0.get_export(name)?)));
let list = kinds.map(|(name, kind)| json!({ "name": name, "kind": kind_of(&kind) }));
                JsValue::from_json(&list.collect::<Value>(), context)
            })
            .function("customSections", |This(module): This<Self>, Text(name), context: &mut Context| {
                let sections = module.0.custom_sections().filter(|section| section.name() == name);
                sections.map(|section| new_array_buffer(section.data(), context)).collect::<JsResult<Vec<_>>>()
            })
            .function("instantiate", instantiate);
    }
}

pub(super) fn compile(bytes: Bytes, Text(caller): Text, context: &mut Context) -> JsResult<JsObject> {
    match wasmi::Module::new(&ENGINE, bytes.read(context)) {
        Ok(module) => Ok(Module(module, Rc::new(Declared::read(bytes.read(context)))).into_object(context)),
        Err(error) => Err(Fault::Compile.error(format_args!("{caller}: {error}"), context)),
    }
}

/// What an import is linked to. js-lib gives a function, an entity of the store as `[id]`, or a constant's value.
fn link(
    store: &Store,
    wanted: &ExternType,
    given: &JsValue,
    context: &mut Context,
) -> JsResult<Result<Extern, &'static str>> {
    let entity = given.as_object().and_then(|object| JsArray::from_object(object).ok());
    Ok(Ok(match (wanted, entity, given.as_callable()) {
        (_, Some(entity), _) => store.entity(entity.get(0, context)?.to_u32(context)?)?,
        (ExternType::Func(signature), _, Some(function)) => calls::import(store, &function, signature, context)?.into(),
        (ExternType::Func(_), ..) => return Ok(Err("function import requires a callable")),
        (ExternType::Memory(_), ..) => return Ok(Err("memory import must be a WebAssembly.Memory object")),
        (ExternType::Table(_), ..) => return Ok(Err("table import requires a WebAssembly.Table")),
        (ExternType::Global(global), ..) => {
            let fits = match global.content() {
                ValType::I64 => given.is_bigint(),
                ValType::FuncRef | ValType::ExternRef => true,
                _ => given.is_number(),
            };
            if global.mutability() == Mutability::Var {
                return Ok(Err("imported mutable global must be a WebAssembly.Global object"));
            } else if !fits {
                return Ok(Err("global import must be a number, valid Wasm reference, or WebAssembly.Global object"));
            }
            let value = store.to_wasm(given, global.content(), context)?;
            store.with(|inner| Global::new(inner, value, Mutability::Const)).into()
        }
    }))
}

/// Gives the exports in the order of `exports()`: functions as they are, and other entities by their ids.
fn instantiate(
    This(module): This<Module>,
    store: Store,
    given: Vec<JsValue>,
    Text(caller): Text,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    let mut imports = Vec::new();
    for (index, import) in module.imports() {
        imports.push(link(&store, import.ty(), given.get_or_undefined(index), context)?.map_err(|reason| {
            let (from, name) = (import.module(), import.name());
            Fault::Link.error(format_args!("{caller}: Import #{index} \"{from}\" \"{name}\": {reason}"), context)
        })?);
    }
    let instance = calls::enter(&store, context, |inner| Instance::new(inner, &module.0, &imports))?;
    let exports = module.1.exports.iter().filter_map(|name| store.with(|inner| instance.get_export(inner, name)));
    exports
        .map(|export| match export {
            Extern::Func(function) => calls::export(&store, function, context).map(JsValue::from),
            other => Ok(store.id_of(other).into()),
        })
        .collect()
}
