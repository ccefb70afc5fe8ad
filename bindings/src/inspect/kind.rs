//! What an object is underneath its prototype, and how to look into it without running user code.

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::async_generator::AsyncGenerator;
use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::date::Date;
use boa_engine::builtins::error::Error;
use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::builtins::generator::Generator;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::builtins::promise::Promise;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::regexp::RegExp;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::module::ModuleNamespace;
use boa_engine::object::builtins::{JsDate, JsWeakMap, JsWeakSet};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsBigInt, JsObject, JsResult, JsString, JsSymbol, JsValue};
use minode_engine::proxy_parts;
use minode_host::lossy;

/// The internal type of an object, which no change of prototype can alter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    Array,
    Function,
    Error,
    Date,
    RegExp,
    Map,
    Set,
    MapIterator,
    SetIterator,
    WeakMap,
    WeakSet,
    Promise,
    Generator,
    Typed(TypedArrayKind),
    DataView,
    ArrayBuffer,
    SharedArrayBuffer,
    Arguments,
    Namespace,
    /// A wrapped primitive, by its constructor's name.
    Boxed(&'static str),
}

impl Kind {
    /// Classifies `object`. A proxy is `Plain` or `Function`.
    pub(crate) fn of(object: &JsObject, context: &mut Context) -> Self {
        if object.is_ordinary() {
            return Self::Plain;
        }
        if let Some(view) = object.downcast_ref::<TypedArray>() {
            return Self::Typed(view.kind());
        }
        match () {
            () if object.is_array() => Self::Array,
            () if object.is_callable() => Self::Function,
            () if object.is::<Error>() => Self::Error,
            () if object.is::<Date>() => Self::Date,
            () if object.is::<RegExp>() => Self::RegExp,
            () if minode_engine::is_map(object) => Self::Map,
            () if minode_engine::is_set(object) => Self::Set,
            () if object.is::<Promise>() => Self::Promise,
            () if object.is::<Generator>() || object.is::<AsyncGenerator>() => Self::Generator,
            () if object.is::<DataView>() => Self::DataView,
            () if object.is::<ArrayBuffer>() => Self::ArrayBuffer,
            () if object.is::<SharedArrayBuffer>() => Self::SharedArrayBuffer,
            () if object.is::<ModuleNamespace>() => Self::Namespace,
            () if object.is::<f64>() => Self::Boxed("Number"),
            () if object.is::<JsString>() => Self::Boxed("String"),
            () if object.is::<bool>() => Self::Boxed("Boolean"),
            () if object.is::<JsBigInt>() => Self::Boxed("BigInt"),
            () if object.is::<JsSymbol>() => Self::Boxed("Symbol"),
            () if JsWeakMap::from_object(object.clone()).is_ok() => Self::WeakMap,
            () if JsWeakSet::from_object(object.clone()).is_ok() => Self::WeakSet,
            () if object.is::<Proxy>() => Self::Plain,
            () if let Some(preview) = minode_engine::iterator_preview(object) => {
                if preview.of_map {
                    Self::MapIterator
                } else {
                    Self::SetIterator
                }
            }
            // Boa keeps the data type of these private.
            () if type_tag(object, context).is_ok_and(|tag| tag == "[object Arguments]") => Self::Arguments,
            () => Self::Plain,
        }
    }

    /// The name of the built-in constructor of such objects.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain | Self::Arguments | Self::Generator | Self::MapIterator | Self::SetIterator => "Object",
            Self::Array => "Array",
            Self::Function => "Function",
            Self::Error => "Error",
            Self::Date => "Date",
            Self::RegExp => "RegExp",
            Self::Map => "Map",
            Self::Set => "Set",
            Self::WeakMap => "WeakMap",
            Self::WeakSet => "WeakSet",
            Self::Promise => "Promise",
            Self::DataView => "DataView",
            Self::ArrayBuffer => "ArrayBuffer",
            Self::SharedArrayBuffer => "SharedArrayBuffer",
            Self::Namespace => "Module",
            Self::Boxed(name) => name,
            Self::Typed(kind) => TYPED_ARRAYS.iter().find(|entry| entry.0 == kind).map_or("", |entry| entry.1),
        }
    }
}

/// Every typed array type with its name.
pub(crate) const TYPED_ARRAYS: [(TypedArrayKind, &str); 12] = [
    (TypedArrayKind::Uint8, "Uint8Array"),
    (TypedArrayKind::Uint8Clamped, "Uint8ClampedArray"),
    (TypedArrayKind::Uint16, "Uint16Array"),
    (TypedArrayKind::Uint32, "Uint32Array"),
    (TypedArrayKind::Int8, "Int8Array"),
    (TypedArrayKind::Int16, "Int16Array"),
    (TypedArrayKind::Int32, "Int32Array"),
    (TypedArrayKind::Float16, "Float16Array"),
    (TypedArrayKind::Float32, "Float32Array"),
    (TypedArrayKind::Float64, "Float64Array"),
    (TypedArrayKind::BigInt64, "BigInt64Array"),
    (TypedArrayKind::BigUint64, "BigUint64Array"),
];

/// What the original `Object.prototype.toString` says of `object`.
pub(crate) fn type_tag(object: &JsObject, context: &mut Context) -> JsResult<JsString> {
    OrdinaryObject::to_string(&object.clone().into(), &[], context)?.to_string(context)
}

/// The descriptor of an own property.
pub(crate) fn own_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsResult<Option<PropertyDescriptor>> {
    let stored = object.borrow().properties().get(key);
    let may_be_virtual = object.is::<Proxy>() || object.is::<ModuleNamespace>() || matches!(key, PropertyKey::Index(_));
    if stored.is_some() || !may_be_virtual {
        return Ok(stored);
    }
    let found = OrdinaryObject::get_own_property_descriptor(
        &JsValue::undefined(),
        &[object.clone().into(), key.into()],
        context,
    )?;
    found.as_object().map(|found| found.to_property_descriptor(context)).transpose()
}

/// The indices at which an array has elements.
pub(crate) fn sorted_indices(array: &JsObject) -> Vec<u32> {
    let mut indices: Vec<u32> = array.borrow().properties().index_property_keys().collect();
    indices.sort_unstable();
    indices
}

/// `[[GetPrototypeOf]]`.
pub(crate) fn prototype_of(object: &JsObject, context: &mut Context) -> JsResult<Option<JsObject>> {
    if object.is::<Proxy>() {
        return Ok(
            OrdinaryObject::get_prototype_of(&JsValue::undefined(), &[object.clone().into()], context)?.as_object()
        );
    }
    Ok(object.prototype())
}

/// Whether `object` was thrown by the engine or inherits from `Error.prototype`.
pub(crate) fn is_error_like(object: &JsObject, context: &Context) -> bool {
    let base = context.intrinsics().constructors().error().prototype();
    object.is::<Error>() || std::iter::successors(object.prototype(), JsObject::prototype).any(|link| link == base)
}

/// The primitive inside a wrapper object.
pub(crate) fn unbox(object: &JsObject) -> JsValue {
    fn read<T: boa_engine::object::NativeObject + Clone + Into<JsValue>>(object: &JsObject) -> Option<JsValue> {
        object.downcast_ref::<T>().map(|value| T::clone(&value).into())
    }
    read::<f64>(object)
        .or_else(|| read::<JsString>(object))
        .or_else(|| read::<bool>(object))
        .or_else(|| read::<JsBigInt>(object))
        .or_else(|| read::<JsSymbol>(object))
        .unwrap_or_default()
}

/// The time value of a `Date`.
pub(crate) fn date_value(date: &JsObject, context: &mut Context) -> JsResult<f64> {
    JsDate::from_object(date.clone())?.get_time(context)?.to_number(context)
}

/// A regular expression as a literal.
pub(crate) fn regexp_text(regexp: &JsObject, context: &mut Context) -> String {
    let (source, flags) = minode_engine::regexp_parts(regexp, context).unwrap_or_default();
    format!("/{}/{}", lossy(&source), lossy(&flags))
}

/// The entries of a `Map`, or the members of a `Set` each paired with itself.
pub(crate) fn entries(collection: &JsObject) -> Vec<(JsValue, JsValue)> {
    let members = || minode_engine::set_values(collection).unwrap_or_default().into_iter();
    minode_engine::map_entries(collection).unwrap_or_else(|| members().map(|member| (member.clone(), member)).collect())
}

/// What an iterator over a map or set has left, and whether it yields pairs.
pub(crate) fn pending(iterator: &JsObject) -> Option<(bool, Vec<(JsValue, JsValue)>)> {
    minode_engine::iterator_preview(iterator).map(|preview| (preview.pairs, preview.items))
}

/// The object behind any number of proxies, or `None` if one is revoked.
pub(crate) fn proxy_target(object: &JsObject, context: &mut Context) -> Option<JsObject> {
    let mut object = object.clone();
    while let Some((target, _)) = proxy_parts(&object, context) {
        object = target.as_object()?;
    }
    Some(object)
}

/// `Function`, `AsyncFunction`, `GeneratorFunction` or `AsyncGeneratorFunction`.
pub(crate) fn function_flavour(function: &JsObject, context: &Context) -> &'static str {
    let constructors = context.intrinsics().constructors();
    let flavours = [
        (constructors.async_function(), "AsyncFunction"),
        (constructors.generator_function(), "GeneratorFunction"),
        (constructors.async_generator_function(), "AsyncGeneratorFunction"),
    ];
    let prototype = function.prototype().filter(|_| function.is::<OrdinaryFunction>());
    flavours.iter().find(|(flavour, _)| Some(flavour.prototype()) == prototype).map_or("Function", |found| found.1)
}
