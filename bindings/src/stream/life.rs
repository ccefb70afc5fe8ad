//! What both sides go through together: `_construct`, errors, `destroy` and `close`.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_host::{errors, library};

use super::state::Timing;
use super::{Stream, notify};

/// A caller's callback to `destroy`, and whether `_destroy` has answered.
type Teardown = (Option<JsObject>, Cell<bool>);

impl Stream {
    /// Holds reads, writes and `destroy` back until `_construct` has called back.
    pub(super) fn construct(&self, context: &mut Context) {
        self.life.constructed.set(false);
        self.later(context, |stream, context| {
            let body = |stream: &Self, (): &(), args: &[JsValue], context: &mut Context| {
                stream.constructed_later(args.get_or_undefined(0).clone(), context);
                Ok(())
            };
            let callback = stream.callback((), body, context);
            if let Some(error) = stream.try_hook(js_string!("_construct"), &[callback], context)? {
                stream.constructed_later(error, context);
            }
            Ok(())
        });
    }

    fn constructed_later(&self, error: JsValue, context: &mut Context) {
        self.later(context, |stream, context| stream.constructed(error, context));
    }

    fn constructed(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        if self.life.constructed.replace(true) {
            let error = if error.is_null_or_undefined() {
                errors::ERR_MULTIPLE_CALLBACK.failure().to_value(context)
            } else {
                error
            };
            return self.fail(error, context);
        }
        if let Some((reason, callback)) = self.life.postponed_destroy.take() {
            let both = library::stream_errors::combine(error, reason, context)?;
            return self.tear_down(both, callback, context);
        }
        if error.to_boolean() {
            return self.report(error, Timing::NextTick, context);
        }
        if self.reader.need_readable.get() {
            self.read_ahead(context);
        }
        self.flush_backlog(context)?;
        self.wind_up(Timing::Now, context)
    }

    /// Destroys the stream with `error`, or without `autoDestroy` only emits it.
    pub(crate) fn fail(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        self.report(error, Timing::Now, context)
    }

    /// As [`Self::fail`]. `timing` applies to an error that is only emitted.
    pub(super) fn report(&self, error: JsValue, timing: Timing, context: &mut Context) -> JsResult<()> {
        if self.life.destroyed.get() {
            return Ok(());
        }
        if self.life.auto_destroy.get() {
            return self.invoke(js_string!("destroy"), &[error], context).map(drop);
        }
        self.life.record(&error);
        self.when(timing, context, |stream, context| stream.emit_error(error, context))
    }

    fn emit_error(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        if !error.to_boolean() || self.life.error_emitted.replace(true) {
            return Ok(());
        }
        self.emit(js_string!("error"), &[error], context)
    }

    pub(super) fn destroy_if_automatic(&self, context: &mut Context) -> JsResult<()> {
        if self.life.auto_destroy.get() {
            self.invoke(js_string!("destroy"), &[], context)?;
        }
        Ok(())
    }

    pub(super) fn destroy(&self, error: JsValue, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        if self.life.destroyed.replace(true) {
            return callback.map_or(Ok(()), |callback| notify(&callback, &[], context));
        }
        if self.writer.backlog_len() > 0 || self.writer.end_callbacks.update(|callbacks| !callbacks.is_empty()) {
            self.later(context, Self::abandon_backlog);
        }
        self.life.record(&error);
        if !self.life.constructed.get() {
            self.life.postponed_destroy.set(Some((error, callback)));
            return Ok(());
        }
        self.tear_down(error, callback, context)
    }

    fn tear_down(&self, error: JsValue, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        let done = self.callback((callback, Cell::new(false)), Self::torn_down, context);
        let args = [if error.to_boolean() { error } else { JsValue::null() }, done.clone()];
        match self.try_hook(js_string!("_destroy"), &args, context)? {
            Some(thrown) => notify(&done.to_object(context)?, &[thrown], context),
            None => Ok(()),
        }
    }

    fn torn_down(&self, (callback, answered): &Teardown, args: &[JsValue], context: &mut Context) -> JsResult<()> {
        if answered.replace(true) {
            return Ok(());
        }
        let error = args.get_or_undefined(0).clone();
        self.life.record(&error);
        self.life.closed.set(true);
        if let Some(callback) = callback {
            notify(callback, std::slice::from_ref(&error), context)?;
        }
        self.later(context, |stream, context| {
            stream.emit_error(error, context)?;
            stream.life.close_emitted.set(true);
            if stream.life.emit_close.get() { stream.emit(js_string!("close"), &[], context) } else { Ok(()) }
        });
        Ok(())
    }

    /// Makes a destroyed stream usable again, as when a socket reconnects.
    pub(super) fn revive(&self) {
        let (life, reader, writer) = (&self.life, &self.reader, &self.writer);
        life.constructed.set(true);
        life.error.take();
        for flag in [&life.destroyed, &life.closed, &life.close_emitted, &life.error_emitted] {
            flag.set(false);
        }
        for flag in [&reader.reading, &writer.final_called, &writer.prefinished] {
            flag.set(false);
        }
        self.reset_ends();
    }
}

impl super::StreamState {
    /// A side that is switched off counts as having run to its end.
    pub(super) fn reset_ends(&self) {
        for flag in [&self.reader.ended, &self.reader.end_emitted] {
            flag.set(self.reader.gauge.enabled.is_false());
        }
        for flag in [&self.writer.ending, &self.writer.ended, &self.writer.finished] {
            flag.set(self.writer.gauge.enabled.is_false());
        }
    }
}
