//! `fs`. Each operation is written once, argument checks included, and offered in every [`Form`].

mod abort;
mod arguments;
mod attributes;
mod call;
mod constants;
mod copy;
mod descriptors;
mod directories;
mod entries;
mod file_type;
mod listing;
mod memory;
mod realpath;
mod remove_tree;
mod stats;
mod steps;
pub(crate) mod tracked;
mod transfer;
mod watch;
mod whole_file;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::symbol_for;
use minode_host::library::Export;
use minode_host::{Exports, define_lazy, library, native_function, new_object};

use self::call::{Form, Operation};

/// An [`Operation`] from its name, the number of arguments that may come before its callback, and its body.
macro_rules! operation {
    ($name:literal, $required:literal..=$most:literal, $body:expr) => {
        Operation {
            name: $name,
            labels: [concat!("fs.", $name, "Sync"), concat!("fs.", $name), concat!("fs.promises.", $name)],
            required: $required,
            most: $most,
            prefers_last_function: false,
            checks_callback_first: true,
            body: $body,
        }
    };
}

/// The operations that `fs` has as `name` and `nameSync`.
const PUBLIC: &[Operation] = &[
    operation!("access", 1..=2, entries::access).checks_callback_last(),
    operation!("appendFile", 2..=3, whole_file::append).takes_last_function(),
    operation!("chmod", 2..=2, attributes::chmod).checks_callback_last(),
    operation!("chown", 3..=3, attributes::chown),
    operation!("close", 1..=1, descriptors::close),
    operation!("copyFile", 2..=3, copy::copy_file).checks_callback_last(),
    EXISTS,
    operation!("fchmod", 2..=2, attributes::fchmod),
    operation!("fchown", 3..=3, attributes::fchown),
    operation!("fdatasync", 1..=1, descriptors::fdatasync),
    operation!("fstat", 1..=2, stats::fstat),
    operation!("fsync", 1..=1, descriptors::fsync),
    operation!("ftruncate", 1..=2, descriptors::ftruncate),
    operation!("futimes", 3..=3, attributes::futimes),
    operation!("lchown", 3..=3, attributes::lchown),
    operation!("link", 2..=2, entries::link),
    operation!("lstat", 1..=2, stats::lstat),
    operation!("lutimes", 3..=3, attributes::lutimes),
    operation!("mkdir", 1..=2, directories::mkdir),
    operation!("mkdtemp", 1..=2, directories::mkdtemp),
    operation!("open", 1..=3, descriptors::open).takes_last_function().checks_callback_last(),
    operation!("read", 1..=5, transfer::read).takes_last_function().checks_callback_last(),
    operation!("readdir", 1..=2, listing::readdir),
    operation!("readFile", 1..=2, whole_file::read).takes_last_function(),
    operation!("readlink", 1..=2, entries::readlink),
    operation!("readv", 2..=3, transfer::readv).takes_last_function().checks_callback_last(),
    operation!("realpath", 1..=2, realpath::by_walking),
    operation!("rename", 2..=2, entries::rename),
    operation!("rmdir", 1..=2, directories::rmdir),
    operation!("stat", 1..=2, stats::stat),
    operation!("statfs", 1..=2, stats::statfs),
    operation!("symlink", 2..=3, entries::symlink).takes_last_function(),
    operation!("truncate", 1..=2, descriptors::truncate),
    operation!("unlink", 1..=1, entries::unlink),
    operation!("utimes", 3..=3, attributes::utimes),
    operation!("write", 2..=5, transfer::write).takes_last_function().checks_callback_last(),
    operation!("writeFile", 2..=3, whole_file::write).takes_last_function(),
    operation!("writev", 2..=3, transfer::writev).takes_last_function().checks_callback_last(),
];

/// The operations that js-lib builds on.
const INTERNAL: &[Operation] = &[
    operation!("closedir", 1..=1, listing::closedir),
    operation!("lstat", 1..=2, stats::lstat_if_there),
    operation!("opendir", 1..=1, listing::opendir),
    operation!("readEntries", 2..=2, listing::read_entries),
    operation!("rm", 1..=1, remove_tree::remove_tree),
];

/// `realpath.native`, which is also the only `realpath` of `fs.promises`.
const NATIVE_REALPATH: Operation = operation!("realpath", 1..=2, realpath::by_system);

const EXISTS: Operation = operation!("exists", 1..=1, entries::exists);

/// What `util.promisify` calls the two results of these.
const RESULT_NAMES: [(&str, [&str; 2]); 4] =
    [("read", transfer::READ), ("readv", transfer::READV), ("write", transfer::WRITE), ("writev", transfer::WRITEV)];

/// The operations on descriptors, which `fs.promises` leaves to `FileHandle`, and the others that it lacks.
const NOT_PROMISED: [&str; 14] = [
    "close",
    "exists",
    "fchmod",
    "fchown",
    "fdatasync",
    "fstat",
    "fsync",
    "ftruncate",
    "futimes",
    "open",
    "read",
    "readv",
    "write",
    "writev",
];

pub(crate) fn exports(exports: &mut Exports<'_>) {
    let binding = exports.object().clone();
    if let Err(error) = define_lazy(&binding, js_string!("promises"), true, promises_module, &[], exports.context()) {
        exports.fail(error);
    }
    exports
        .try_value("publicModule", public_module)
        .function("operations", operations_in_form)
        .function("toPath", arguments::to_path_for_js)
        .raw("toOptions", arguments::to_options_for_js)
        .function("emptyStats", stats::empty)
        .function("watch", watch::start);
}

/// `operations('sync' | 'promise' | 'handle')` gives every operation in that form, out of reach of a program's patches.
fn operations_in_form(form: JsString, context: &mut Context) -> JsResult<JsValue> {
    let form = match form {
        name if name == "sync" => Form::Sync,
        name if name == "handle" => Form::Handle,
        _ => Form::Promise,
    };
    let object = new_object(context);
    for operation in [PUBLIC, INTERNAL, &[NATIVE_REALPATH]].into_iter().flatten() {
        define(&object, operation.name, operation, form, context);
    }
    Ok(object.into())
}

fn define(target: &JsObject, name: &str, operation: &'static Operation, form: Form, context: &mut Context) {
    let body = NativeFunction::from_copy_closure(move |_, args, context| operation.call(form, args, context));
    Exports::on(target, context).native(name, operation.required + usize::from(form == Form::Callback), body);
}

/// The functions that js-lib defines.
const LIBRARY_FUNCTIONS: &[Export] = &[
    library::fs_copy::cp,
    library::fs_copy::cpSync,
    library::fs_dir::opendir,
    library::fs_dir::opendirSync,
    library::fs_glob::glob,
    library::fs_glob::globSync,
    library::fs_open_as_blob::openAsBlob,
    library::fs_remove::rm,
    library::fs_remove::rmSync,
    library::fs_remove::mkdtempDisposableSync,
    library::fs_read_stream::createReadStream,
    library::fs_write_stream::createWriteStream,
    library::fs_watch::watch,
    library::fs_watch_file::watchFile,
    library::fs_watch_file::unwatchFile,
];

/// The classes that js-lib defines.
const LIBRARY_CLASSES: &[Export] = &[
    library::fs_dir::Dir,
    library::fs_read_stream::ReadStream,
    library::fs_read_stream::FileReadStream,
    library::fs_write_stream::WriteStream,
    library::fs_write_stream::FileWriteStream,
    library::fs_utf8_stream::Utf8Stream,
];

fn public_module(context: &mut Context) -> JsResult<JsObject> {
    let module = new_object(context);
    for operation in PUBLIC {
        define(&module, operation.name, operation, Form::Callback, context);
        define(&module, &format!("{}Sync", operation.name), operation, Form::Sync, context);
    }
    for (name, form) in [("realpath", Form::Callback), ("realpathSync", Form::Sync)] {
        define(&member(&module, name, context)?, "native", &NATIVE_REALPATH, form, context);
    }
    teach_promisify(&module, context)?;
    define_lazy(&module, js_string!("Stats"), true, stats::class, &[], context)?;
    define_lazy(&module, js_string!("Dirent"), true, listing::dirent_class, &[], context)?;
    define_lazy(&module, js_string!("constants"), true, constants::object, &[], context)?;
    define_lazy(
        &module,
        js_string!("promises"),
        true,
        |_, context| library::fs_promises::FILE.load(context).map(JsValue::from),
        &[],
        context,
    )?;
    Exports::on(&module, context)
        .method("_toUnixTimestamp", 1, attributes::to_unix_timestamp)
        .part(constants::define_deprecated)
        .finish()?;
    for function in LIBRARY_FUNCTIONS {
        function.define_function(&module, context)?;
    }
    for class in LIBRARY_CLASSES {
        class.define_value(&module, context)?;
    }
    Exports::on(&module, context)
        .value("lchmodSync", JsValue::undefined())
        .value("lchmod", JsValue::undefined())
        .finish()
}

fn promises_module(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = new_object(context);
    for operation in PUBLIC.iter().filter(|operation| !NOT_PROMISED.contains(&operation.name)).chain([&NATIVE_REALPATH])
    {
        define(&module, operation.name, operation, Form::Promise, context);
    }
    define_lazy(&module, js_string!("constants"), true, constants::object, &[], context)?;
    Ok(module.into())
}

fn member(module: &JsObject, name: &str, context: &mut Context) -> JsResult<JsObject> {
    module.get(JsString::from(name), context)?.to_object(context)
}

fn teach_promisify(module: &JsObject, context: &mut Context) -> JsResult<()> {
    let names_key = symbol_for("minode.promisify.args");
    for (function, names) in RESULT_NAMES {
        let names = JsArray::from_iter(names.map(|name| JsString::from(name).into()), context);
        Exports::on(&member(module, function, context)?, context).enumerable(false).keyed(names_key.clone(), names);
    }
    let (custom_key, exists) = (symbol_for("nodejs.util.promisify.custom"), member(module, "exists", context)?);
    let promised = NativeFunction::from_fn_ptr(|_, args, context| EXISTS.call(Form::Promise, args, context));
    let promised = native_function("exists", 1, promised, context);
    Exports::on(&exists, context).enumerable(false).keyed(custom_key, promised);
    Ok(())
}
