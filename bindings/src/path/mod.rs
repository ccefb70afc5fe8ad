//! The `path` module.

mod flavor;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_host::{Exports, call_method, host, library, lossy, new_object, text_of, validate};

pub(crate) use flavor::Flavor;
use flavor::split_extension;

type Method = fn(Flavor, &[JsValue], &mut Context) -> JsResult<JsValue>;

const METHODS: [(&str, usize, Method); 13] = [
    ("resolve", 0, |flavor, args, context| resolve(flavor, args, context).map(text)),
    ("normalize", 1, |flavor, args, context| Ok(text(flavor.normalize(&path(args, context)?)))),
    ("isAbsolute", 1, |flavor, args, context| Ok(flavor.is_absolute(&path(args, context)?).into())),
    ("join", 0, join),
    ("relative", 2, relative),
    ("toNamespacedPath", 1, to_namespaced_path),
    ("dirname", 1, |flavor, args, context| Ok(text(flavor.dirname(&path(args, context)?)))),
    ("basename", 2, basename),
    ("extname", 1, |flavor, args, context| Ok(text(split_extension(flavor.basename(&path(args, context)?, "")).1))),
    ("format", 1, format),
    ("parse", 1, parse),
    ("matchesGlob", 2, matches_glob),
    ("_makeLong", 1, to_namespaced_path),
];

fn text(path: impl Into<JsString>) -> JsValue {
    path.into().into()
}

fn string(value: &JsValue, name: impl std::fmt::Display, context: &mut Context) -> JsResult<String> {
    validate::string(value, name, context).map(|text| lossy(&text))
}

fn path(args: &[JsValue], context: &mut Context) -> JsResult<String> {
    string(args.get_or_undefined(0), "path", context)
}

/// `path.resolve`. The working directory is asked of `process.cwd`, which programs replace in their tests.
pub(crate) fn resolve(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<String> {
    let pieces = (0..=args.len()).rev().map(|place| match place.checked_sub(1) {
        Some(index) => string(&args[index], format_args!("paths[{index}]"), context),
        None => text_of(&call_method(&host().process(context)?, "cwd".into(), &[], context)?, context),
    });
    flavor.resolve(pieces)
}

fn join(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let pieces = args.iter().map(|piece| string(piece, "path", context)).collect::<JsResult<Vec<_>>>()?;
    Ok(text(flavor.join(&pieces)))
}

fn relative(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut resolved = |index, name| {
        let given = validate::string(args.get_or_undefined(index), name, context)?;
        resolve(flavor, &[given.into()], context)
    };
    Ok(text(flavor.relative(&resolved(0, "from")?, &resolved(1, "to")?)))
}

fn to_namespaced_path(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    if flavor == Flavor::Posix || given.as_string().is_none_or(|path| path.is_empty()) {
        return Ok(given.clone());
    }
    let resolved = resolve(flavor, &args[..1], context)?;
    Ok(text(match resolved.as_bytes() {
        [b'\\', b'\\', first, ..] if !matches!(first, b'?' | b'.') => format!(r"\\?\UNC\{}", &resolved[2..]),
        [_, b':', b'\\', ..] => format!(r"\\?\{resolved}"),
        [] | [_] | [_, _] => return Ok(given.clone()),
        _ => resolved,
    }))
}

fn basename(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let suffix = args.get(1).filter(|suffix| !suffix.is_undefined());
    let suffix = suffix.map(|suffix| string(suffix, "suffix", context)).transpose()?.unwrap_or_default();
    Ok(text(flavor.basename(&path(args, context)?, &suffix)))
}

fn format(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let parts = validate::object(args.get_or_undefined(0), "pathObject", context)?;
    let mut part = |name: &str| {
        let value = parts.get(JsString::from(name), context)?;
        if value.to_boolean() { text_of(&value, context) } else { Ok(String::new()) }
    };
    let (root, dir, mut base) = (part("root")?, part("dir")?, part("base")?);
    if base.is_empty() {
        let extension = part("ext")?;
        let dot = if extension.is_empty() || extension.starts_with('.') { "" } else { "." };
        base = format!("{}{dot}{extension}", part("name")?);
    }
    Ok(text(if dir.is_empty() || dir == root { root + &base } else { format!("{dir}{}{base}", flavor.separator()) }))
}

fn parse(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = path(args, context)?;
    let parts = flavor.parse(&path);
    let (name, extension) = split_extension(parts.base);
    let fields = [("root", parts.root), ("dir", parts.dir), ("base", parts.base), ("ext", extension), ("name", name)];
    let object = new_object(context);
    for (field, value) in fields {
        object.create_data_property(JsString::from(field), text(value), context)?;
    }
    Ok(object.into())
}

fn matches_glob(flavor: Flavor, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = path(args, context)?.replace(flavor.separator(), "/");
    let pattern = string(args.get_or_undefined(1), "pattern", context)?.replace('\\', "/");
    library::fs_glob_pattern::matches(path.into(), pattern.into(), context)
}

fn fill(module: &JsObject, flavor: Flavor, [posix, win32]: [&JsObject; 2], context: &mut Context) {
    let mut exports = Exports::on(module, context);
    for (name, length, method) in METHODS {
        exports.native(
            name,
            length,
            NativeFunction::from_copy_closure(move |_, args, context| method(flavor, args, context)),
        );
    }
    exports
        .value("sep", text(flavor.separator().to_string()))
        .value("delimiter", if flavor == Flavor::Posix { js_string!(":") } else { js_string!(";") })
        .value("win32", win32.clone())
        .value("posix", posix.clone());
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    let posix = exports.object().clone();
    let context = exports.context();
    let win32 = new_object(context);
    fill(&posix, Flavor::Posix, [&posix, &win32], context);
    fill(&win32, Flavor::Windows, [&posix, &win32], context);
}
