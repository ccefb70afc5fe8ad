//! Data through the writable side: `write`, corking, the backlog and acknowledgements.

use std::cell::Cell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use boa_gc::Gc;
use minode_engine::Properties;
use minode_host::{errors, narration};
use minode_loop::trace::Event;

use super::state::{Receipts, Timing, Write};
use super::{Stream, chunk, notify, transform};

/// What became of a call to `write`.
pub(super) enum Written {
    /// Holds whether more is welcome.
    Taken(bool),
    /// The stream had ended or was destroyed. Holds the error.
    Refused(JsValue),
}

impl Stream {
    pub(super) fn write(
        &self,
        chunk: &JsValue,
        encoding: JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Written> {
        let (writer, life) = (&self.writer, &self.life);
        let write = self.prepare(chunk, encoding, callback, context)?;
        if writer.ending.get() || life.destroyed.get() {
            let fault = if writer.ending.get() {
                errors::ERR_STREAM_WRITE_AFTER_END.failure()
            } else {
                errors::ERR_STREAM_DESTROYED.with([&"write"])
            };
            let error = fault.to_value(context);
            self.notify_later(write.callback.clone(), error.clone(), context);
            self.report(error.clone(), Timing::NextTick, context)?;
            return Ok(Written::Refused(error));
        }

        writer.owe();
        writer.gauge.add(write.size);
        if writer.writing.get() || writer.corked.get() > 0 || life.has_failed() || !life.constructed.get() {
            writer.backlog.update(|backlog| backlog.push_back(write));
        } else {
            self.write_one(write, context)?;
        }
        if !writer.gauge.has_room() && !writer.need_drain.replace(true) {
            narration::name_event();
            let [waiting, limit] = [&writer.gauge.length, &writer.gauge.high_water_mark].map(|size| size.get() as u64);
            narration::tell(|| Some(Event::Filled { stream: self.number(), waiting, limit }));
        }
        Ok(Written::Taken(writer.gauge.has_room() && life.is_sound()))
    }

    /// Tells it from every other stream that is alive.
    fn number(&self) -> u64 {
        std::ptr::from_ref(&self.writer).addr() as u64
    }

    fn prepare(
        &self,
        chunk: &JsValue,
        encoding: JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Write> {
        if chunk.is_null() {
            return Err(errors::ERR_STREAM_NULL_VALUES.into_js(context));
        }
        if self.writer.gauge.object_mode.get() {
            return Ok(Write { chunk: chunk.clone(), encoding, callback, size: 1 });
        }
        let is_named = !encoding.is_undefined() && encoding.to_boolean();
        if is_named && !encoding.strict_equals(&chunk::no_encoding()) {
            chunk::check_encoding(&encoding, context)?;
        }
        let buffer = if let Some(text) = chunk.as_string() {
            let encoding = if is_named { encoding } else { self.writer.gauge.default_encoding.get() };
            if !self.writer.decode_strings.get() {
                return Ok(Write { chunk: chunk.clone(), encoding, callback, size: text.len() });
            }
            chunk::encode(&text, &encoding, context)?
        } else {
            chunk::as_buffer(chunk, context)?.ok_or_else(|| chunk::wrong_type(chunk, context))?
        };
        Ok(Write { size: chunk::size(&buffer, context), chunk: buffer, encoding: chunk::no_encoding(), callback })
    }

    pub(super) fn notify_later(&self, callback: Option<JsObject>, outcome: JsValue, context: &mut Context) {
        if let Some(callback) = callback {
            self.later(context, move |_, context| notify(&callback, &[outcome], context));
        }
    }

    fn write_one(&self, Write { chunk, encoding, callback, size }: Write, context: &mut Context) -> JsResult<()> {
        self.hand_over(js_string!("_write"), &[chunk, encoding, self.on_written(context)], size, callback, context)
    }

    fn write_backlog_at_once(&self, context: &mut Context) -> JsResult<()> {
        let writes = Vec::from(self.writer.backlog.take());
        // The batch is acknowledged as one write.
        writes.iter().skip(1).for_each(|_| self.writer.settle());
        let callbacks: Vec<_> = writes.iter().filter_map(|write| write.callback.clone()).collect();
        let notify_all = |_: &Self, callbacks: &Vec<JsObject>, args: &[JsValue], context: &mut Context| {
            callbacks.iter().try_for_each(|callback| notify(callback, args, context))
        };
        let callback =
            if callbacks.is_empty() { None } else { self.callback(callbacks, notify_all, context).as_object() };

        let entries = describe(&writes, context)?;
        let all_buffers = writes.iter().all(|write| write.encoding.strict_equals(&chunk::no_encoding()));
        entries.define(js_string!("allBuffers"), all_buffers, context)?;
        let args = [entries.into(), self.on_written(context)];
        self.hand_over(js_string!("_writev"), &args, self.writer.gauge.length.get(), callback, context)
    }

    #[inline]
    fn hand_over(
        &self,
        hook: JsString,
        args: &[JsValue],
        size: usize,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let writer = &self.writer;
        writer.active_size.set(size);
        writer.active_callback.set(callback);
        writer.writing.set(true);
        writer.gauge.in_hook.set(true);
        if self.life.destroyed.get() {
            self.written(errors::ERR_STREAM_DESTROYED.with([&"write"]).to_value(context), context)?;
        } else {
            self.note_hook(&hook);
            if self.reader.gauge.present.get() && self.object.has_native(&hook, transform::write) {
                transform::transform(self, args, context)?;
            } else {
                self.invoke(hook, args, context)?;
            }
        }
        writer.gauge.in_hook.set(false);
        Ok(())
    }

    fn on_written(&self, context: &mut Context) -> JsValue {
        if !self.writer.on_written.is_truthy() {
            let body = |stream: &Self, (): &(), args: &[JsValue], context: &mut Context| {
                stream.written(args.get_or_undefined(0).clone(), context)
            };
            self.writer.on_written.set(self.callback((), body, context));
        }
        self.writer.on_written.get()
    }

    /// The hook has called back.
    fn written(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        if !writer.writing.replace(false) {
            return self.fail(errors::ERR_MULTIPLE_CALLBACK.failure().to_value(context), context);
        }
        let timing = Timing::deferred_if(writer.gauge.in_hook.get());
        let callback = writer.active_callback.take();
        writer.gauge.subtract(writer.active_size.take());

        if !error.is_undefined() && error.to_boolean() {
            self.life.record(&error);
            return self.when(timing, context, |stream, context| stream.write_failed(callback, error, context));
        }
        self.flush_backlog(context)?;
        match (timing, callback) {
            (Timing::Now, callback) => self.acknowledge(callback.as_ref(), 1, context),
            (Timing::NextTick, Some(callback)) => {
                self.acknowledge_later(callback, context);
                Ok(())
            }
            (Timing::NextTick, None) => self.acknowledge_quietly(context),
        }
    }

    fn write_failed(&self, callback: Option<JsObject>, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.writer.settle();
        if let Some(callback) = callback {
            notify(&callback, std::slice::from_ref(&error), context)?;
        }
        self.abandon_backlog(context)?;
        self.fail(error, context)
    }

    fn acknowledge_later(&self, callback: JsObject, context: &mut Context) {
        let writer = &self.writer;
        if let Some(receipts) = writer.receipts.get().filter(|receipts| receipts.callback == callback) {
            return receipts.count.set(receipts.count.get() + 1);
        }
        let receipts = Gc::new(Receipts { callback, count: Cell::new(1) });
        writer.receipts.set(Some(receipts.clone()));
        writer.acknowledging.set(true);
        self.later(context, move |stream, context| {
            stream.writer.receipts.set(None);
            stream.acknowledge(Some(&receipts.callback), receipts.count.get(), context)
        });
    }

    /// Bytes written without a callback cost a tick only if something else has to be told.
    fn acknowledge_quietly(&self, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        let has_news = (writer.need_drain.get() && writer.gauge.is_empty()) || self.life.destroyed.get();
        if (has_news || writer.gauge.object_mode.get()) && !writer.acknowledging.replace(true) {
            self.later(context, |stream, context| stream.acknowledge(None, 1, context));
            return Ok(());
        }
        writer.settle();
        self.finish_if_done(context)
    }

    fn acknowledge(&self, callback: Option<&JsObject>, count: usize, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        writer.acknowledging.set(false);
        let open = !writer.ending.get() && !self.life.destroyed.get();
        if open && writer.gauge.is_empty() && writer.need_drain.replace(false) {
            narration::tell(|| Some(Event::Emptied { stream: self.number() }));
            self.emit(js_string!("drain"), &[], context)?;
        }
        for _ in 0..count {
            writer.settle();
            if let Some(callback) = callback {
                notify(callback, &[JsValue::null()], context)?;
            }
        }
        if self.life.destroyed.get() {
            self.abandon_backlog(context)?;
        }
        self.finish_if_done(context)
    }

    pub(super) fn uncork(&self, context: &mut Context) -> JsResult<()> {
        let Some(depth) = self.writer.corked.get().checked_sub(1) else { return Ok(()) };
        self.writer.corked.set(depth);
        self.flush_backlog(context)
    }

    /// Hands waiting writes to the hooks, until one does not call back at once.
    pub(super) fn flush_backlog(&self, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        let held_back = writer.writing.get() || writer.corked.get() > 0 || !self.life.constructed.get();
        if held_back || writer.backlog_len() == 0 || self.life.destroyed.get() || writer.flushing.replace(true) {
            return Ok(());
        }
        if writer.backlog_len() > 1 && self.has_hook(js_string!("_writev"), context)? {
            self.write_backlog_at_once(context)?;
        }
        while !writer.writing.get()
            && let Some(write) = writer.backlog.update(|backlog| backlog.pop_front())
        {
            self.write_one(write, context)?;
        }
        writer.flushing.set(false);
        Ok(())
    }

    /// Fails every waiting `write` and `end`, once the write in progress is over.
    pub(super) fn abandon_backlog(&self, context: &mut Context) -> JsResult<()> {
        if self.writer.writing.get() {
            return Ok(());
        }
        while let Some(write) = self.writer.backlog.update(|backlog| backlog.pop_front()) {
            self.writer.gauge.subtract(write.size);
            if let Some(callback) = &write.callback {
                notify(callback, &[self.reason_for_refusing("write", context)?], context)?;
            }
        }
        for callback in self.writer.end_callbacks.take() {
            notify(&callback, &[self.reason_for_refusing("end", context)?], context)?;
        }
        Ok(())
    }

    fn reason_for_refusing(&self, method: &str, context: &mut Context) -> JsResult<JsValue> {
        if self.life.has_failed() {
            Ok(self.life.error.get())
        } else {
            Ok(errors::ERR_STREAM_DESTROYED.with([&method]).to_value(context))
        }
    }
}

/// The array of `{ chunk, encoding, callback }` in which scripts see waiting writes.
pub(super) fn describe(writes: &[Write], context: &mut Context) -> JsResult<JsObject> {
    let nothing = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())).to_js_function(context.realm());
    let mut entries = Vec::with_capacity(writes.len());
    for write in writes {
        let entry = entry(&write.chunk, &write.encoding, context)?;
        let callback = write.callback.clone().unwrap_or_else(|| nothing.clone().into());
        entry.define(js_string!("callback"), callback, context)?;
        entries.push(entry.into());
    }
    Ok(JsArray::from_iter(entries, context).into())
}

/// `{ chunk, encoding }`.
pub(super) fn entry(chunk: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    let entry = minode_host::new_object(context);
    entry.define(js_string!("chunk"), chunk.clone(), context)?;
    entry.define(js_string!("encoding"), encoding.clone(), context)?;
    Ok(entry)
}
