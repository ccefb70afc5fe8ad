//! The end of the writable side: `end`, `_final`, `prefinish` and `finish`.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_host::errors;

use super::state::Timing;
use super::write::Written;
use super::{Stream, notify};

impl Stream {
    pub(super) fn end(
        &self,
        chunk: &JsValue,
        encoding: JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (writer, life) = (&self.writer, &self.life);
        let mut error = None;
        if !chunk.is_null_or_undefined()
            && let Written::Refused(refusal) = self.write(chunk, encoding, None, context)?
        {
            error = Some(refusal);
        }
        if writer.corked.get() > 0 {
            writer.corked.set(1);
            self.invoke(js_string!("uncork"), &[], context)?;
        }

        let mut too_late = None;
        if error.is_none() && !life.has_failed() && !writer.ending.replace(true) {
            self.finish_if_done(context)?;
            writer.ended.set(true);
        } else if writer.finished.get() {
            too_late = Some(errors::ERR_STREAM_ALREADY_FINISHED.with([&"end"]));
        } else if life.destroyed.get() {
            too_late = Some(errors::ERR_STREAM_DESTROYED.with([&"end"]));
        }

        let Some(callback) = callback else { return Ok(()) };
        let outcome = match (error, too_late) {
            (Some(error), _) => error,
            (None, Some(fault)) => fault.to_value(context),
            (None, None) if life.has_failed() => life.error.get(),
            (None, None) => {
                writer.end_callbacks.update(|callbacks| callbacks.push(callback));
                return Ok(());
            }
        };
        self.notify_later(Some(callback), outcome, context);
        Ok(())
    }

    fn is_ready_to_finish(&self) -> bool {
        let (writer, life) = (&self.writer, &self.life);
        writer.ending.get()
            && !writer.finished.get()
            && !writer.writing.get()
            && writer.gauge.is_empty()
            && writer.backlog_len() == 0
            && life.constructed.get()
            && life.is_sound()
            && !life.error_emitted.get()
            && !life.close_emitted.get()
    }

    pub(super) fn finish_if_done(&self, context: &mut Context) -> JsResult<()> {
        self.wind_up(Timing::NextTick, context)
    }

    /// Runs `_final` once everything is written. Without one, `finish` follows when all writes are acknowledged.
    pub(super) fn wind_up(&self, timing: Timing, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        if !self.is_ready_to_finish() {
            return Ok(());
        }
        if !writer.prefinished.get() && !writer.final_called.replace(true) {
            if self.has_hook(js_string!("_final"), context)? {
                self.call_final(context)?;
            } else {
                self.prefinish(context)?;
            }
        }
        if writer.outstanding.get() > 0 {
            return Ok(());
        }
        writer.owe();
        self.when(timing, context, |stream, context| {
            if stream.is_ready_to_finish() {
                return stream.finish(context);
            }
            stream.writer.settle();
            Ok(())
        })
    }

    fn call_final(&self, context: &mut Context) -> JsResult<()> {
        let body = |stream: &Self, (): &(), args: &[JsValue], context: &mut Context| {
            stream.final_done(args.get_or_undefined(0).clone(), context)
        };
        self.writer.owe();
        self.writer.gauge.in_hook.set(true);
        if let Some(error) = self.try_hook(js_string!("_final"), &[self.callback((), body, context)], context)? {
            self.final_done(error, context)?;
        }
        self.writer.gauge.in_hook.set(false);
        Ok(())
    }

    fn final_done(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        let writer = &self.writer;
        if writer.prefinished.get() {
            let error = if error.is_null_or_undefined() {
                errors::ERR_MULTIPLE_CALLBACK.failure().to_value(context)
            } else {
                error
            };
            return self.fail(error, context);
        }
        writer.settle();
        if error.to_boolean() {
            self.answer_end_callbacks(&error, context)?;
            return self.report(error, Timing::deferred_if(writer.gauge.in_hook.get()), context);
        }
        if self.is_ready_to_finish() {
            self.prefinish(context)?;
            writer.owe();
            self.later(context, Self::finish);
        }
        Ok(())
    }

    fn prefinish(&self, context: &mut Context) -> JsResult<()> {
        self.writer.prefinished.set(true);
        self.emit(js_string!("prefinish"), &[], context)
    }

    fn finish(&self, context: &mut Context) -> JsResult<()> {
        self.writer.settle();
        self.writer.finished.set(true);
        self.answer_end_callbacks(&JsValue::null(), context)?;
        self.emit(js_string!("finish"), &[], context)?;
        if !self.reader.gauge.is_in_use() || self.reader.end_emitted.get() {
            self.destroy_if_automatic(context)?;
        }
        Ok(())
    }

    fn answer_end_callbacks(&self, outcome: &JsValue, context: &mut Context) -> JsResult<()> {
        let callbacks = self.writer.end_callbacks.take();
        callbacks.iter().try_for_each(|callback| notify(callback, std::slice::from_ref(outcome), context))
    }
}
