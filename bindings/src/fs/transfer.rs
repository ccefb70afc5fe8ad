//! `read`, `write`, `readv` and `writev`, with their many ways of taking arguments.

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{SystemError, errors, validate};

use super::arguments::Options;
use super::call::{Call, Form, Shape};
use super::memory::Memory;
use super::steps::Descriptor;
use crate::bytes::{self, Block, Bytes, Encoding};

pub(super) const READ: [&str; 2] = ["bytesRead", "buffer"];
pub(super) const READV: [&str; 2] = ["bytesRead", "buffers"];
pub(super) const WRITE: [&str; 2] = ["bytesWritten", "buffer"];
pub(super) const WRITEV: [&str; 2] = ["bytesWritten", "buffers"];

/// The size of the Buffer that `read` makes when it is given none.
const DEFAULT_READ_SIZE: usize = 16 * 1024;
const MAX_SAFE: i64 = *validate::SAFE_INTEGERS.end();

/// Which part of a buffer goes to which part of a file, as the caller gave it.
struct Placement {
    offset: JsValue,
    length: JsValue,
    position: JsValue,
}

impl Placement {
    fn from_arguments(call: &Call<'_>) -> Self {
        Self { offset: call.arg(2).clone(), length: call.arg(3).clone(), position: call.arg(4).clone() }
    }

    fn from_options(options: &JsValue, context: &mut Context) -> JsResult<Self> {
        let options = Options::lenient(options);
        let mut get = |key| options.get(key, context);
        Ok(Self { offset: get("offset")?, length: get("length")?, position: get("position")? })
    }

    fn offset(&self, context: &mut Context) -> JsResult<i64> {
        if self.offset.is_null_or_undefined() {
            Ok(0)
        } else {
            validate::integer(&self.offset, "offset", 0..=MAX_SAFE, context)
        }
    }
}

pub(super) fn read(mut call: Call<'_>) -> JsResult<JsValue> {
    let file = call.descriptor()?;
    let (buffer, placement, length_is_optional) = read_arguments(&mut call)?;
    let whole = Bytes::required(&buffer, "buffer", call.context)?;
    let offset = placement.offset(call.context)?;
    let length = match length_is_optional && placement.length.is_null_or_undefined() {
        true => whole.len() as i64 - offset,
        false => placement.length.to_i32(call.context)?.into(),
    };
    let position = read_position(&placement.position, length, call.context)?;
    call.shape = Shape::Counted { names: READ, subject: buffer.clone() };
    if length == 0 {
        return call.answer(0.into());
    }
    if whole.is_empty() {
        return Err(errors::invalid_arg_value("buffer", &buffer, "is empty and cannot be written", call.context));
    }
    let target = window(&whole, offset, length, call.context)?;
    let lent = Memory::lent(&target, &call);
    read_into(call, file, vec![target], lent, position)
}

/// The buffer, the placement, and whether a missing length means the rest of the buffer.
fn read_arguments(call: &mut Call<'_>) -> JsResult<(JsValue, Placement, bool)> {
    let (second, third, count) = (call.arg(1), call.arg(2), call.args.len());
    let has_buffer = Bytes::from_view(second, call.context).is_some();
    let (buffer, options) = match call.form {
        Form::Callback if count <= 2 && !has_buffer => (None, second),
        Form::Handle if !has_buffer => (None, second),
        Form::Handle if third.is_object() => (Some(second), third),
        Form::Sync if (third.is_object() && !third.is_callable()) || third.is_null() => (Some(second), third),
        Form::Sync | Form::Callback if count <= 3 => (Some(second), third),
        _ => return Ok((second.clone(), Placement::from_arguments(call), call.form == Form::Handle)),
    };
    // A callback's options, where they follow a buffer, may be null but not left undefined.
    let is_required = call.form == Form::Callback && buffer.is_some() && count == 3;
    if !options.is_null() && (is_required || !options.is_undefined()) {
        validate::object(options, "options", call.context)?;
    }
    let buffer = match buffer {
        Some(buffer) => buffer.clone(),
        None => match Options::lenient(options).get("buffer", call.context)? {
            buffer if buffer.is_undefined() => {
                bytes::allocate(DEFAULT_READ_SIZE, call.context)?.to_buffer(call.context)?
            }
            buffer => buffer,
        },
    };
    Ok((buffer, Placement::from_options(options, call.context)?, true))
}

/// `None` is the descriptor's own position.
fn read_position(value: &JsValue, length: i64, context: &mut Context) -> JsResult<Option<u64>> {
    if value.is_null_or_undefined() {
        return Ok(None);
    }
    if value.is_number() {
        return Ok(validate::integer(value, "position", -1..=MAX_SAFE, context)?.try_into().ok());
    }
    let Some(position) = value.as_bigint() else {
        return Err(errors::invalid_arg_type("position", &["bigint", "integer"], value, context));
    };
    let last = i64::MAX - length.max(0);
    match i64::try_from(position.as_inner()) {
        Ok(position) if (-1..=last).contains(&position) => Ok(position.try_into().ok()),
        _ => Err(errors::out_of_range("position", &format!(">= -1 && <= {last}"), value, context)),
    }
}

/// Where `read` refuses a bad position, the others take it as none.
fn lenient_position(value: &JsValue) -> Option<u64> {
    let number = value.as_number().filter(|number| number.fract() == 0.0 && *number <= MAX_SAFE as f64);
    let position = number.map(|number| number as i64).or_else(|| value.as_bigint()?.as_inner().try_into().ok());
    position?.try_into().ok()
}

fn window(whole: &Bytes, offset: i64, length: i64, context: &mut Context) -> JsResult<Bytes> {
    let room = whole.len() as i64 - offset;
    let range = match length {
        ..0 => ">= 0".to_owned(),
        _ if length > room => format!("<= {room}"),
        _ => return Ok(whole.slice(offset as usize, (offset + length) as usize)),
    };
    Err(errors::out_of_range("length", &range, &length.into(), context))
}

/// Reads once, into `lent` or else into memory that is then shared out among `targets`.
fn read_into(
    call: Call<'_>,
    file: Descriptor,
    targets: Vec<Bytes>,
    lent: Option<Memory>,
    position: Option<u64>,
) -> JsResult<JsValue> {
    let total = (!targets.is_empty()).then(|| targets.iter().map(Bytes::len).sum());
    let steps = |trips| async move {
        let total = total.ok_or(SystemError::from_errno(-libc::EINVAL, "read"))?;
        let memory = lent.map_or_else(|| Memory::zeroed(total), Ok)?;
        Ok(file.read(&trips, memory, position, Memory::bytes).await?)
    };
    call.run(steps, move |(memory, count), context| {
        if let Memory::Owned(block) = memory {
            targets.iter().fold(&block[..count], |rest, target| &rest[target.write(rest, context)..]);
        }
        Ok(count.into())
    })
}

pub(super) fn readv(mut call: Call<'_>) -> JsResult<JsValue> {
    let (file, targets) = (call.descriptor()?, buffer_list(&mut call)?);
    call.shape = Shape::Counted { names: READV, subject: call.arg(1).clone() };
    let position = lenient_position(call.arg(2));
    read_into(call, file, targets, None, position)
}

pub(super) fn write(mut call: Call<'_>) -> JsResult<JsValue> {
    let (file, data) = (call.descriptor()?, call.arg(1));
    call.shape = Shape::Counted { names: WRITE, subject: data.clone() };
    if let Some(text) = data.as_string() {
        let encoding = Encoding::from_optional(call.arg(3)).unwrap_or_default();
        if encoding == Encoding::Hex && text.len() % 2 == 1 {
            let reason = format!("is invalid for data of length {}", text.len());
            return Err(errors::invalid_arg_value("encoding", call.arg(3), &reason, call.context));
        }
        let position = lenient_position(call.arg(2));
        return write_from(call, file, Memory::encoding(&text, encoding), position);
    }
    let whole = Bytes::from_view(data, call.context).ok_or_else(|| not_data(data, "buffer", call.context))?;
    if whole.is_empty() && call.returns_promise() {
        return call.answer(0.into());
    }
    let placement = match call.arg(2) {
        options if (options.is_object() && !options.is_callable()) || options.is_null() => {
            Placement::from_options(options, call.context)?
        }
        _ => Placement::from_arguments(&call),
    };
    let memory = Memory::holding(&write_window(&whole, &placement, call.context)?, &call);
    write_from(call, file, memory, lenient_position(&placement.position))
}

fn write_window(whole: &Bytes, placement: &Placement, context: &mut Context) -> JsResult<Bytes> {
    let (offset, len) = (placement.offset(context)?, whole.len() as i64);
    if offset > len {
        return Err(errors::out_of_range("offset", &format!("<= {len}"), &placement.offset, context));
    }
    let length = placement.length.as_number().unwrap_or((len - offset) as f64);
    let source = window(whole, offset, length as i64, context)?;
    validate::integer(&length.into(), "length", 0..=i32::MAX.into(), context)?;
    Ok(source)
}

/// The error for something to write that is neither text nor bytes.
pub(super) fn not_data(value: &JsValue, name: &str, context: &mut Context) -> JsError {
    errors::invalid_arg_type(name, &["string", "Buffer", "TypedArray", "DataView"], value, context)
}

fn write_from(call: Call<'_>, file: Descriptor, mut memory: Memory, position: Option<u64>) -> JsResult<JsValue> {
    memory.note_output(&file, call.context);
    let all = 0..memory.bytes().len();
    call.run(|trips| async move { Ok(file.write(&trips, memory, all, position).await?.1) }, |count, _| Ok(count.into()))
}

pub(super) fn writev(mut call: Call<'_>) -> JsResult<JsValue> {
    let (file, sources) = (call.descriptor()?, buffer_list(&mut call)?);
    call.shape = Shape::Counted { names: WRITEV, subject: call.arg(1).clone() };
    if sources.is_empty() {
        return call.answer(0.into());
    }
    let joined = super::memory::zeroed_block(sources.iter().map(Bytes::len).sum());
    let mut joined: Block = joined.map_err(|error| error.into_js(call.context))?;
    joined.clear();
    for source in sources {
        joined.extend_from_slice(source.read(call.context));
    }
    let position = lenient_position(call.arg(2));
    write_from(call, file, Memory::Owned(joined), position)
}

fn buffer_list(call: &mut Call<'_>) -> JsResult<Vec<Bytes>> {
    let value = call.arg(1);
    let invalid = |context: &mut Context| errors::invalid_arg_type("buffers", &["ArrayBufferView[]"], value, context);
    let context = &mut *call.context;
    let list = value.as_object().filter(JsObject::is_array).ok_or_else(|| invalid(context))?;
    let count = list.read(js_string!("length"), context)?.to_length(context)?;
    (0..count)
        .map(|index| Bytes::from_view(&list.get(index, context)?, context).ok_or_else(|| invalid(context)))
        .collect()
}
