//! What moves a readable stream along: pausing, resuming, the `readable` event and reading ahead.

use boa_engine::{Context, JsResult, js_string};

use super::Stream;
use crate::events;

impl Stream {
    pub(super) fn is_flowing(&self) -> bool {
        self.reader.flowing.get() == Some(true)
    }

    /// Asks the source for data without taking any, through a `read` that a subclass may have replaced.
    fn prime(&self, context: &mut Context) -> JsResult<()> {
        self.call_read(Some(0), context).map(drop)
    }

    fn flow(&self, context: &mut Context) -> JsResult<()> {
        while self.is_flowing() && !self.call_read(None, context)?.is_null() {}
        Ok(())
    }

    /// Schedules one `readable` event, however often it is asked for.
    pub(super) fn announce_later(&self, context: &mut Context) {
        self.reader.need_readable.set(false);
        if !self.reader.emitted_readable.replace(true) {
            self.later(context, Self::announce);
        }
    }

    pub(super) fn announce(&self, context: &mut Context) -> JsResult<()> {
        let (reader, gauge) = (&self.reader, &self.reader.gauge);
        if self.life.is_sound() && (!gauge.is_empty() || reader.ended.get()) {
            self.emit(js_string!("readable"), &[], context)?;
            reader.emitted_readable.set(false);
        }
        if !self.is_flowing() && !reader.ended.get() && gauge.length.get() <= gauge.high_water_mark.get() {
            reader.need_readable.set(true);
        }
        self.flow(context)
    }

    /// Schedules reading up to the mark.
    pub(super) fn read_ahead(&self, context: &mut Context) {
        if !self.reader.reading.get() && self.life.constructed.get() && !self.reader.reading_more.replace(true) {
            self.later(context, Self::fill);
        }
    }

    fn fill(&self, context: &mut Context) -> JsResult<()> {
        let (reader, gauge) = (&self.reader, &self.reader.gauge);
        while !reader.ended.get() && !reader.reading.get() {
            let before = gauge.length.get();
            let hungry = before < gauge.high_water_mark.get() || (before == 0 && self.is_flowing());
            if hungry {
                self.prime(context)?;
            }
            if gauge.length.get() == before {
                break;
            }
        }
        reader.reading_more.set(false);
        Ok(())
    }

    pub(super) fn pause(&self, context: &mut Context) -> JsResult<()> {
        if self.reader.flowing.replace(Some(false)) != Some(false) {
            self.emit(js_string!("pause"), &[], context)?;
        }
        self.reader.paused.set(Some(true));
        Ok(())
    }

    pub(super) fn resume(&self, context: &mut Context) {
        let reader = &self.reader;
        if !self.is_flowing() {
            // A `readable` listener keeps control of the pace.
            reader.flowing.set(Some(!reader.readable_listening.get()));
            if !reader.resume_scheduled.replace(true) {
                self.later(context, Self::start_flow);
            }
        }
        reader.paused.set(Some(false));
    }

    fn start_flow(&self, context: &mut Context) -> JsResult<()> {
        if !self.reader.reading.get() {
            self.prime(context)?;
        }
        self.reader.resume_scheduled.set(false);
        self.emit(js_string!("resume"), &[], context)?;
        self.flow(context)?;
        if self.is_flowing() && !self.reader.reading.get() {
            self.prime(context)?;
        }
        Ok(())
    }

    fn has_readable_listener(&self, context: &mut Context) -> JsResult<bool> {
        Ok(events::listener_count(&self.object, js_string!("readable"), context)? > 0)
    }

    pub(super) fn data_listener_added(&self, context: &mut Context) -> JsResult<()> {
        self.reader.data_listening.set(true);
        if self.has_readable_listener(context)? {
            self.reader.readable_listening.set(true);
        }
        if self.reader.flowing.get() != Some(false) {
            self.invoke(js_string!("resume"), &[], context)?;
        }
        Ok(())
    }

    pub(super) fn data_listener_removed(&self, context: &mut Context) -> JsResult<()> {
        if events::listener_count(&self.object, js_string!("data"), context)? == 0 {
            self.reader.data_listening.set(false);
        }
        Ok(())
    }

    pub(super) fn readable_listener_added(&self, context: &mut Context) -> JsResult<()> {
        let reader = &self.reader;
        if reader.end_emitted.get() || reader.readable_listening.replace(true) {
            return Ok(());
        }
        reader.flowing.set(Some(false));
        reader.need_readable.set(true);
        reader.emitted_readable.set(false);
        if reader.end_unannounced.take() || !reader.gauge.is_empty() {
            self.announce_later(context);
        }
        if reader.gauge.is_empty() && !reader.reading.get() {
            self.later(context, Self::prime);
        }
        Ok(())
    }

    /// The mode changes a tick later, so that a `once` listener that adds itself again changes nothing.
    pub(super) fn readable_listener_removed(&self, context: &mut Context) -> JsResult<()> {
        self.later(context, |stream, context| {
            let reader = &stream.reader;
            reader.readable_listening.set(stream.has_readable_listener(context)?);
            if reader.resume_scheduled.get() && reader.paused.get() == Some(false) {
                reader.flowing.set(Some(true));
            } else if reader.data_listening.get() {
                stream.invoke(js_string!("resume"), &[], context)?;
            } else if !reader.readable_listening.get() {
                reader.flowing.set(None);
            }
            Ok(())
        });
        Ok(())
    }
}
