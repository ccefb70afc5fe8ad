//! The object through which js-lib drives an [`Engine`].

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_error};
use minode_host::errors::{Failure, OrThrow};
use minode_host::{Exports, Handle, This, pool};

use super::codec::Settings;
use super::engine::Engine;
use crate::bytes::{self, Bytes};

struct Inner {
    settings: RefCell<Settings>,
    /// Empty while the engine is on the pool, and once closed.
    engine: Cell<Option<Box<Engine>>>,
    closed: Cell<bool>,
    bytes_read: Cell<u64>,
}

#[derive(Clone)]
struct Zlib(Rc<Inner>);

impl Handle for Zlib {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("step", step)
            .function("stepSync", step_sync)
            .function("process", process)
            .function("processSync", process_sync)
            .function("reset", reset)
            .function("setLevel", set_level)
            .function("bytesRead", |This(handle): This<Self>| handle.0.bytes_read.get() as f64)
            .function("close", |This(handle): This<Self>| {
                handle.0.closed.set(true);
                handle.0.engine.take();
            });
    }
}

pub(super) fn open(settings: Settings, context: &mut Context) -> JsResult<JsObject> {
    let engine = Engine::new(&settings).or_throw(context)?;
    let inner = Inner {
        settings: RefCell::new(settings),
        engine: Cell::new(Some(engine)),
        closed: Cell::new(false),
        bytes_read: Cell::new(0),
    };
    Ok(Zlib(Rc::new(inner)).into_object(context))
}

impl Zlib {
    /// Takes the engine out for `action`, and gives it `input` if there is any.
    fn borrow(&self, action: &str, input: Option<Bytes>) -> JsResult<Box<Engine>> {
        let Some(mut engine) = self.0.engine.take() else {
            let obstacle = if self.0.closed.get() { "after it is closed" } else { "while a write is in progress" };
            return Err(js_error!(Error: "Cannot {} zlib stream {}", action, obstacle));
        };
        if let Some(input) = input {
            engine.load(input.to_vec());
        }
        Ok(engine)
    }

    fn give_back(&self, engine: Box<Engine>) {
        self.0.bytes_read.set(engine.bytes_read);
        if !self.0.closed.get() {
            self.0.engine.set(Some(engine));
        }
    }

    /// Gives the engine back, and makes a `Buffer` of its output unless it failed.
    fn collect<T>(
        &self,
        (mut engine, result): (Box<Engine>, Result<T, Failure>),
        context: &mut Context,
    ) -> JsResult<(JsValue, T)> {
        let output = engine.take_output();
        self.give_back(engine);
        let result = result.or_throw(context)?;
        Ok((bytes::buffer_from_block(output, context)?, result))
    }
}

fn call_back(callback: &JsObject, outcome: JsResult<[JsValue; 2]>, context: &mut Context) -> JsResult<()> {
    let args = match outcome {
        Ok([output, more]) => vec![JsValue::null(), output, more],
        Err(error) => vec![error.into_opaque(context)?],
    };
    minode_engine::call(callback, &JsValue::undefined(), &args, context).map(drop)
}

/// One trip for a stream, on new input or on what is left of the last. Calls back with `(error, output, next)`.
fn step(
    This(handle): This<Zlib>,
    input: Option<Bytes>,
    flush: u32,
    callback: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let engine = handle.borrow("write to", input)?;
    let steps = |trips| async move { engine.trip(flush, &trips).await };
    pool::call("zlib stream", "", context, steps, move |result, context| {
        let outcome = handle.collect(result, context).map(|(output, next)| [output, (next as u8).into()]);
        call_back(&callback, outcome, context)
    });
    Ok(())
}

/// [`step`] without the pool. Gives `[output, next]`.
fn step_sync(
    This(handle): This<Zlib>,
    input: Option<Bytes>,
    flush: u32,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    let engine = handle.borrow("write to", input)?;
    let label = label(&handle.0.settings.borrow().kind).1;
    let result = pool::call_sync(label, context, |trips| async move { engine.trip(flush, &trips).await });
    handle.collect(result, context).map(|(output, next)| vec![output, (next as u8).into()])
}

/// All the trips for a whole buffer. Calls back with `(error, output)`.
fn process(
    This(handle): This<Zlib>,
    input: Bytes,
    flushes: Vec<u32>,
    limit: f64,
    callback: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let engine = handle.borrow("write to", Some(input))?;
    let label = label(&handle.0.settings.borrow().kind).0;
    let steps = |trips| async move { engine.drain(&flushes, limit as usize, &trips).await };
    pool::call(label, "", context, steps, move |result, context| {
        let outcome = handle.collect(result, context).map(|(output, ())| [output, JsValue::undefined()]);
        call_back(&callback, outcome, context)
    });
    Ok(())
}

fn process_sync(
    This(handle): This<Zlib>,
    input: Bytes,
    flush: u32,
    limit: f64,
    context: &mut Context,
) -> JsResult<JsValue> {
    let engine = handle.borrow("write to", Some(input))?;
    let label = label(&handle.0.settings.borrow().kind).1;
    let result =
        pool::call_sync(label, context, |trips| async move { engine.drain(&[flush], limit as usize, &trips).await });
    Ok(handle.collect(result, context)?.0)
}

/// What the trace calls the callback and the sync form of a class's one-shot function.
fn label(kind: &str) -> (&'static str, &'static str) {
    match kind {
        "Deflate" => ("zlib.deflate", "zlib.deflateSync"),
        "DeflateRaw" => ("zlib.deflateRaw", "zlib.deflateRawSync"),
        "Gzip" => ("zlib.gzip", "zlib.gzipSync"),
        "Inflate" => ("zlib.inflate", "zlib.inflateSync"),
        "InflateRaw" => ("zlib.inflateRaw", "zlib.inflateRawSync"),
        "Gunzip" => ("zlib.gunzip", "zlib.gunzipSync"),
        "Unzip" => ("zlib.unzip", "zlib.unzipSync"),
        "BrotliCompress" => ("zlib.brotliCompress", "zlib.brotliCompressSync"),
        "BrotliDecompress" => ("zlib.brotliDecompress", "zlib.brotliDecompressSync"),
        "ZstdCompress" => ("zlib.zstdCompress", "zlib.zstdCompressSync"),
        _ => ("zlib.zstdDecompress", "zlib.zstdDecompressSync"),
    }
}

fn reset(This(handle): This<Zlib>, context: &mut Context) -> JsResult<()> {
    let mut engine = handle.borrow("reset", None)?;
    let result = handle.0.settings.borrow().codec().map(|codec| engine.codec = codec);
    handle.give_back(engine);
    result.or_throw(context)
}

fn set_level(This(handle): This<Zlib>, level: i32, strategy: i32, context: &mut Context) -> JsResult<()> {
    let mut engine = handle.borrow("adjust", None)?;
    let settings = Settings { level, strategy, ..handle.0.settings.borrow().clone() };
    let result = engine.codec.retune(&settings);
    handle.0.settings.replace(settings);
    handle.give_back(engine);
    result.or_throw(context)
}
