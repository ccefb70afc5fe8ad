//! `readFile`, `writeFile` and `appendFile`.

use std::path::Path;
use std::sync::Arc;

use boa_engine::{Context, JsResult, JsValue};
use minode_engine::symbol_for;
use minode_host::pool::Trips;
use minode_host::{errors, library};

use super::abort::Abort;
use super::arguments::{self, APPENDING, Options, READING, REPLACING};
use super::call::{Call, Failure, Form, Outcome};
use super::memory::{Memory, zeroed_block};
use super::steps::{Descriptor, Step};
use super::transfer::not_data;
use crate::bytes::{self, Block, Bytes};

/// The most that one trip moves, so that a large file does not hold a thread for long.
const CHUNK: usize = 512 * 1024;
/// The size of each read when the file's own is unknown.
const BLIND_CHUNK: usize = 64 * 1024;
const MAX_FILE_SIZE: u64 = i32::MAX as u64;

/// The file that a call is about.
enum Subject {
    Named { path: Arc<Path>, flags: i32, mode: u32 },
    Open(Descriptor),
}

impl Subject {
    fn of(call: &mut Call<'_>, options: &Options, default_flags: i32) -> JsResult<Self> {
        if call.form != Form::Promise && call.arg(0).as_i32().is_some() {
            return call.descriptor().map(Self::Open);
        }
        let flags = options.get("flag", call.context)?;
        let flags =
            if flags.to_boolean() { arguments::flags(&flags, default_flags, call.context)? } else { default_flags };
        let mode = arguments::mode(&options.get("mode", call.context)?, "mode", Some(0o666), call.context)?;
        Ok(Self::Named { path: call.path(0, "path")?, flags, mode })
    }

    async fn open(self, trips: &Trips) -> Step<Descriptor> {
        match self {
            Self::Named { path, flags, mode } => Descriptor::open(trips, path, flags, mode).await,
            Self::Open(file) => Ok(file),
        }
    }
}

/// Whether `fs.promises` was given a `FileHandle` in place of a path.
fn is_on_handle(call: &mut Call<'_>) -> JsResult<bool> {
    match call.arg(0).as_object().filter(|_| call.form == Form::Promise) {
        Some(object) => object.has_property(symbol_for("minode.fs.handle"), call.context),
        None => Ok(false),
    }
}

pub(super) fn read(mut call: Call<'_>) -> JsResult<JsValue> {
    if is_on_handle(&mut call)? {
        return call.delegate(library::fs_file_handle::readFile);
    }
    let options = call.options(1)?;
    let subject = Subject::of(&mut call, &options, READING)?;
    let destination = options.get("buffer", call.context)?;
    if !destination.is_undefined() && !destination.is_callable() {
        destination_bytes(&destination, call.context)?;
    }
    let (abort, encoding) = (call.abort_on(&options)?, options.encoding);
    let steps = |trips| async move {
        let file = subject.open(&trips).await?;
        let contents = read_to_end(&trips, &file, &abort).await;
        file.release(&trips, contents).await
    };
    call.run(steps, move |contents: Block, context| match encoding {
        Some(encoding) => Ok(bytes::decode(&contents, encoding, context)?.into()),
        None if destination.is_undefined() => bytes::buffer_from_block(contents, context),
        None => deliver_into(&destination, &contents, context),
    })
}

async fn read_to_end(trips: &Trips, file: &Descriptor, abort: &Abort) -> Outcome<Block> {
    let metadata = file.stat(trips).await?;
    // Files under /proc claim to be empty.
    let size = Some(metadata.size).filter(|&size| metadata.is_file() && size > 0);
    if let Some(size) = size.filter(|&size| size > MAX_FILE_SIZE) {
        return Err(Failure::TooLarge(size));
    }
    let (mut contents, mut filled) = (zeroed_block(size.unwrap_or(0) as usize)?, 0);
    while size != Some(filled as u64) {
        abort.check()?;
        if size.is_none() {
            make_room(&mut contents, filled)?;
        }
        let room = filled..contents.len().min(filled + CHUNK);
        let count;
        (contents, count) = file.read(trips, contents, None, move |contents| &mut contents[room]).await?;
        if count == 0 {
            contents.truncate(filled);
            contents.shrink_to_fit();
            break;
        }
        filled += count;
    }
    Ok(contents)
}

fn make_room(contents: &mut Block, filled: usize) -> Outcome<()> {
    let wanted = filled + BLIND_CHUNK;
    if filled as u64 > MAX_FILE_SIZE {
        return Err(Failure::TooLarge(filled as u64));
    }
    contents.try_reserve(wanted - contents.len()).map_err(|_| super::memory::out_of_memory())?;
    contents.resize(wanted, 0);
    Ok(())
}

fn destination_bytes(value: &JsValue, context: &mut Context) -> JsResult<Bytes> {
    let expected = ["function", "Buffer", "TypedArray", "DataView"];
    Bytes::from_view(value, context)
        .ok_or_else(|| errors::invalid_arg_type("options.buffer", &expected, value, context))
}

/// Puts `contents` in the caller's own buffer, or in the one that the caller's function makes for their size.
fn deliver_into(destination: &JsValue, contents: &[u8], context: &mut Context) -> JsResult<JsValue> {
    let destination = match destination.as_callable() {
        Some(make) => minode_engine::call(&make, &JsValue::undefined(), &[contents.len().into()], context)?,
        None => destination.clone(),
    };
    let target = destination_bytes(&destination, context)?;
    if target.len() < contents.len() {
        let reason = format!("is smaller than the file size of {} bytes", contents.len());
        return Err(errors::invalid_arg_value("options.buffer.byteLength", &target.len().into(), &reason, context));
    }
    target.slice(0, target.write(contents, context)).to_buffer(context)
}

pub(super) fn write(call: Call<'_>) -> JsResult<JsValue> {
    store(call, library::fs_file_handle::writeFile, REPLACING)
}

pub(super) fn append(call: Call<'_>) -> JsResult<JsValue> {
    store(call, library::fs_file_handle::appendFile, APPENDING)
}

fn store(mut call: Call<'_>, on_handle: library::Export, default_flags: i32) -> JsResult<JsValue> {
    let (data, options) = (call.arg(1), call.options(2)?);
    let (text, view) = (data.as_string(), Bytes::from_view(data, call.context));
    let may_be_iterable = call.form == Form::Promise && data.is_object() && view.is_none();
    if may_be_iterable || is_on_handle(&mut call)? {
        return call.delegate(on_handle);
    }
    let flush = options.switch("flush", call.context)?;
    let (subject, abort) = (Subject::of(&mut call, &options, default_flags)?, call.abort_on(&options)?);
    let mut memory = match (text, view) {
        (Some(text), _) => Memory::encoding(&text, options.encoding.unwrap_or_default()),
        (_, Some(view)) => Memory::holding(&view, &call),
        _ => return Err(not_data(data, "data", call.context)),
    };
    if let Subject::Open(file) = &subject {
        memory.note_output(file, call.context);
    }
    let in_chunks = call.returns_promise();
    call.perform(|trips| async move {
        let file = subject.open(&trips).await?;
        let mut result = write_out(&trips, &file, memory, in_chunks, &abort).await;
        if flush && result.is_ok() {
            result = file.sync(&trips).await.map_err(Failure::from);
        }
        file.release(&trips, result).await
    })
}

/// The promise form takes a trip for each chunk, and so none for no data. The others try it all in one.
async fn write_out(
    trips: &Trips,
    file: &Descriptor,
    mut memory: Memory,
    in_chunks: bool,
    abort: &Abort,
) -> Outcome<()> {
    let (len, mut written) = (memory.bytes().len(), 0);
    if in_chunks && len == 0 {
        return Ok(());
    }
    loop {
        abort.check()?;
        let end = if in_chunks { len.min(written + CHUNK) } else { len };
        let count;
        (memory, count) = file.write(trips, memory, written..end, None).await?;
        written += count;
        if written == len {
            return Ok(());
        }
    }
}
