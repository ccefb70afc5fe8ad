//! `util.types`.

use boa_engine::{Context, JsArgs, JsObject, JsValue, NativeFunction};
use minode_host::Exports;

use crate::inspect::kind::{Kind, TYPED_ARRAYS, function_flavour, proxy_target};

type Test = fn(&JsObject, &mut Context) -> bool;

const BY_KIND: [(&str, &[Kind]); 22] = [
    ("isArgumentsObject", &[Kind::Arguments]),
    ("isArrayBuffer", &[Kind::ArrayBuffer]),
    ("isAnyArrayBuffer", &[Kind::ArrayBuffer, Kind::SharedArrayBuffer]),
    ("isBigIntObject", &[Kind::Boxed("BigInt")]),
    ("isBooleanObject", &[Kind::Boxed("Boolean")]),
    ("isDataView", &[Kind::DataView]),
    ("isDate", &[Kind::Date]),
    ("isGeneratorObject", &[Kind::Generator]),
    ("isMap", &[Kind::Map]),
    ("isMapIterator", &[Kind::MapIterator]),
    ("isModuleNamespaceObject", &[Kind::Namespace]),
    ("isNativeError", &[Kind::Error]),
    ("isNumberObject", &[Kind::Boxed("Number")]),
    ("isPromise", &[Kind::Promise]),
    ("isRegExp", &[Kind::RegExp]),
    ("isSet", &[Kind::Set]),
    ("isSetIterator", &[Kind::SetIterator]),
    ("isSharedArrayBuffer", &[Kind::SharedArrayBuffer]),
    ("isStringObject", &[Kind::Boxed("String")]),
    ("isSymbolObject", &[Kind::Boxed("Symbol")]),
    ("isWeakMap", &[Kind::WeakMap]),
    ("isWeakSet", &[Kind::WeakSet]),
];

const BY_TEST: [(&str, Test); 9] = [
    ("isAsyncFunction", |object, context| function_flavour(object, context).starts_with("Async")),
    ("isGeneratorFunction", |object, context| function_flavour(object, context).contains("Generator")),
    ("isProxy", |object, context| proxy_target(object, context).as_ref() != Some(object)),
    ("isBoxedPrimitive", |object, context| matches!(Kind::of(object, context), Kind::Boxed(_))),
    ("isTypedArray", |object, context| matches!(Kind::of(object, context), Kind::Typed(_))),
    ("isArrayBufferView", |object, context| matches!(Kind::of(object, context), Kind::Typed(_) | Kind::DataView)),
    ("isCryptoKey", |object, _| crate::crypto::is_crypto_key(object)),
    ("isKeyObject", |object, _| crate::crypto::is_key_object(object)),
    // Externals come from addons, which minode does not load.
    ("isExternal", |_, _| false),
];

fn define(exports: &mut Exports<'_>, name: &str, test: impl Fn(&JsObject, &mut Context) -> bool + Copy + 'static) {
    let body = NativeFunction::from_copy_closure(move |_, args, context| {
        Ok(JsValue::from(args.get_or_undefined(0).as_object().is_some_and(|object| test(&object, context))))
    });
    exports.native(name, 1, body);
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    for (name, kinds) in BY_KIND {
        define(exports, name, move |object, context| kinds.contains(&Kind::of(object, context)));
    }
    for (kind, name) in TYPED_ARRAYS {
        define(exports, &format!("is{name}"), move |object, context| Kind::of(object, context) == Kind::Typed(kind));
    }
    for (name, test) in BY_TEST {
        define(exports, name, test);
    }
}
