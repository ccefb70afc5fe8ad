//! The kinds of argument that operations share: paths, descriptors, modes, flags and options.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use libc::{O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY};
use minode_engine::Properties;
use minode_host::{Exports, builtins, errors, new_object, validate};

use super::call::Call;
use super::steps::Descriptor;
use crate::bytes::{self, Bytes, Encoding};

impl Call<'_> {
    pub(super) fn path(&mut self, index: usize, name: &str) -> JsResult<Arc<Path>> {
        self.check_callback_early()?;
        path(self.arg(index), name, self.context)
    }

    /// The first argument, as a descriptor.
    pub(super) fn descriptor(&mut self) -> JsResult<Descriptor> {
        self.check_callback_early()?;
        Ok(Descriptor::public(validate::integer(self.arg(0), "fd", 0..=i32::MAX.into(), self.context)? as i32))
    }

    pub(super) fn options(&mut self, index: usize) -> JsResult<Options> {
        self.check_callback_early()?;
        Options::read(self.arg(index), self.context)
    }

    /// The bit set of `access` or `copyFile`.
    pub(super) fn mode_bits(&mut self, index: usize) -> JsResult<u32> {
        let value = self.arg(index);
        let message = match value.as_number() {
            None if value.is_null_or_undefined() => return Ok(0),
            None => {
                return Err(errors::ERR_INVALID_ARG_TYPE
                    .with([&"mode must be int32 or null/undefined"])
                    .into_js(self.context));
            }
            Some(mode) if (0.0..8.0).contains(&mode) => return Ok(mode as u32),
            Some(mode) if mode.is_finite() => "mode is out of range: >= 0 && <= 7",
            Some(_) => "mode is out of range",
        };
        Err(errors::ERR_OUT_OF_RANGE.with([&message]).into_js(self.context))
    }
}

pub(super) fn path(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Arc<Path>> {
    let value = without_url(value, context)?;
    let from_bytes = |bytes: &[u8]| Arc::<Path>::from(Path::new(OsStr::from_bytes(bytes)));
    let path = match (value.as_string(), Bytes::from_uint8_array(&value)) {
        (Some(text), _) => from_bytes(&bytes::encode(&text, Encoding::Utf8)),
        (_, Some(bytes)) => from_bytes(bytes.read(context)),
        _ => return Err(errors::invalid_arg_type(name, &["string", "Buffer", "URL"], &value, context)),
    };
    if path.as_os_str().as_bytes().contains(&0) {
        let reason = "must be a string, Uint8Array, or URL without null bytes";
        return Err(errors::invalid_arg_value(name, &value, reason, context));
    }
    Ok(path)
}

/// Turns a `file:` URL into its path. URLs are known by their shape, since packages bring their own class.
pub(super) fn without_url(value: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    match value.as_object() {
        Some(object) if object.read(js_string!("href"), context)?.to_boolean() => {
            let convert = builtins::binding("url", context)?.read(js_string!("fileURLToPath"), context)?;
            minode_engine::call(&convert.to_object(context)?, &JsValue::undefined(), &[object.into()], context)
        }
        _ => Ok(value.clone()),
    }
}

/// `toPath(value, name)` checks a path, and gives it back as a string or a Buffer.
pub(super) fn to_path_for_js(given: JsValue, name: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let value = without_url(&given, context)?;
    let name = name.as_string().unwrap_or(js_string!("path"));
    path(&value, &name.to_std_string_lossy(), context)?;
    Ok(value)
}

/// `toOptions(value)` checks options, and gives a copy with the inherited ones included.
pub(super) fn to_options_for_js(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, copy) = (args.get_or_undefined(0), new_object(context));
    let options = Options::read(value, context)?;
    if value.is_string() {
        Exports::on(&copy, context).value("encoding", value.clone());
    }
    let chain: Vec<_> = std::iter::successors(options.object, JsObject::prototype).collect();
    for object in chain.into_iter().rev() {
        for key in object.own_property_keys(context)? {
            let is_listed =
                OrdinaryObject::property_is_enumerable(&object.clone().into(), &[key.clone().into()], context)?;
            if is_listed.to_boolean() {
                // An inherited getter is run on the options themselves.
                let option = value.to_object(context)?.get(key.clone(), context)?;
                copy.create_data_property(key, option, context)?;
            }
        }
    }
    Ok(copy.into())
}

/// Permission bits, from a number or a string of octal digits.
pub(super) fn mode(value: &JsValue, name: &str, default: Option<u32>, context: &mut Context) -> JsResult<u32> {
    if let Some(default) = default.filter(|_| value.is_null_or_undefined()) {
        return Ok(default);
    }
    let Some(text) = value.as_string().map(|text| text.to_std_string_lossy()) else {
        return Ok(validate::integer(value, name, validate::UINT32, context)? as u32);
    };
    u32::from_str_radix(&text, 8).ok().filter(|_| !text.starts_with('+')).ok_or_else(|| {
        errors::invalid_arg_value(name, value, "must be a 32-bit unsigned integer or an octal string", context)
    })
}

pub(super) const READING: i32 = O_RDONLY;
pub(super) const REPLACING: i32 = O_WRONLY | O_CREAT | O_TRUNC;
pub(super) const APPENDING: i32 = O_WRONLY | O_CREAT | O_APPEND;

/// The flags of `open`, from a number or from letters such as `wx+`.
pub(super) fn flags(value: &JsValue, default: i32, context: &mut Context) -> JsResult<i32> {
    if value.is_null_or_undefined() {
        return Ok(default);
    }
    if value.is_number() {
        return Ok(validate::integer(value, "flags", validate::INT32, context)? as i32);
    }
    let flags = value.as_string().and_then(|letters| flags_from_letters(&letters.to_std_string_lossy()));
    flags.ok_or_else(|| errors::invalid_arg_value("flags", value, "is invalid", context))
}

fn flags_from_letters(letters: &str) -> Option<i32> {
    let both_ways = letters.strip_suffix('+');
    let flags = match both_ways.unwrap_or(letters) {
        "r" => READING,
        "rs" | "sr" => READING | O_SYNC,
        "w" => REPLACING,
        "wx" | "xw" => REPLACING | O_EXCL,
        "a" => APPENDING,
        "ax" | "xa" => APPENDING | O_EXCL,
        "as" | "sa" => APPENDING | O_SYNC,
        _ => return None,
    };
    Some(if both_ways.is_some() { flags & !O_WRONLY | O_RDWR } else { flags })
}

/// How names are given back: as text, or as Buffers if there is no encoding.
#[derive(Clone, Copy)]
pub(super) struct NameEncoding(Option<Encoding>);

impl NameEncoding {
    pub(super) fn present(self, name: impl AsRef<OsStr>, context: &mut Context) -> JsResult<JsValue> {
        let name = name.as_ref().as_bytes();
        match self.0 {
            Some(encoding) => Ok(bytes::decode(name, encoding, context)?.into()),
            None => bytes::new_buffer(name, context),
        }
    }
}

/// An options object, for which the name of an encoding may stand.
#[derive(Default)]
pub(super) struct Options {
    object: Option<JsObject>,
    pub(super) encoding: Option<Encoding>,
    wants_buffer: bool,
    pub(super) signal: Option<JsObject>,
}

impl Options {
    pub(super) fn read(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        if value.is_null_or_undefined() || value.is_callable() {
            return Ok(Self::default());
        }
        if !value.is_string() && !value.is_object() {
            return Err(errors::invalid_arg_type("options", &["string", "Object"], value, context));
        }
        let mut options = Self::lenient(value);
        let name = if value.is_string() { value.clone() } else { options.get("encoding", context)? };
        options.wants_buffer = name.as_string().is_some_and(|name| name == "buffer");
        if name.to_boolean() && !options.wants_buffer {
            let invalid = || errors::invalid_arg_value("encoding", &name, "is invalid encoding", context);
            options.encoding = Some(Encoding::from_optional(&name).ok_or_else(invalid)?);
        }
        options.signal = validate::abort_signal(&options.get("signal", context)?, "options.signal", context)?;
        Ok(options)
    }

    /// Options that have no encoding, and where anything but an object means none.
    pub(super) fn lenient(value: &JsValue) -> Self {
        Self { object: value.as_object(), ..Self::default() }
    }

    pub(super) fn get(&self, key: &str, context: &mut Context) -> JsResult<JsValue> {
        self.object.as_ref().map_or(Ok(JsValue::undefined()), |object| object.get(JsString::from(key), context))
    }

    /// An option that must be a boolean if it is given.
    pub(super) fn switch(&self, key: &str, context: &mut Context) -> JsResult<bool> {
        let value = self.get(key, context)?;
        Ok(!value.is_null_or_undefined() && validate::boolean(&value, format_args!("options.{key}"), context)?)
    }

    pub(super) fn names(&self) -> NameEncoding {
        NameEncoding((!self.wants_buffer).then(|| self.encoding.unwrap_or_default()))
    }
}
