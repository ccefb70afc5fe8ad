//! Data into and out of the readable side: `push`, `unshift`, `read` and the end of the data.

use boa_engine::{Context, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{errors, invoke, library};

use super::queue::{self, End};
use super::{Stream, chunk};

const LARGEST_READ: usize = 1 << 30;

impl Stream {
    /// `push` at the back, `unshift` at the front. `null` ends the data. Tells whether more is welcome.
    pub(super) fn offer(&self, chunk: JsValue, encoding: &JsValue, end: End, context: &mut Context) -> JsResult<bool> {
        let reader = &self.reader;
        if chunk.is_null() {
            reader.reading.set(false);
            self.end_data(context)?;
            return Ok(false);
        }

        let object_mode = reader.gauge.object_mode.get();
        let Some(mut chunk) = (if object_mode { Some(chunk) } else { self.admit(chunk, encoding, end, context)? })
        else {
            return Ok(false);
        };
        let mut size = if object_mode { 1 } else { chunk::size(&chunk, context) };
        if size > 0 && !self.accepts_data(end, context)? {
            return Ok(false);
        }

        if end == End::Back {
            reader.reading.set(false);
            let undecoded = if object_mode { !encoding.to_boolean() } else { size > 0 && !chunk.is_string() };
            if undecoded && let Some(decoder) = reader.decoder.object() {
                chunk = invoke(&decoder, js_string!("write"), &[chunk], context)?;
                size = if object_mode { 1 } else { chunk::size(&chunk, context) };
            }
        }
        if size > 0 {
            self.deliver_or_queue(chunk, size, end, context)?;
        }
        if size > 0 || end == End::Back {
            self.read_ahead(context);
        }
        Ok(!reader.ended.get() && reader.gauge.has_room())
    }

    /// A `Buffer`, or a string that is already in the stream's encoding. Anything else fails the stream.
    fn admit(&self, chunk: JsValue, encoding: &JsValue, end: End, context: &mut Context) -> JsResult<Option<JsValue>> {
        if let Some(text) = chunk.as_string() {
            let from = if encoding.to_boolean() { encoding.clone() } else { self.reader.gauge.default_encoding.get() };
            let to = self.reader.encoding.get();
            return Ok(Some(if from.strict_equals(&to) {
                chunk
            } else if end == End::Front && to.to_boolean() {
                // The decoder may hold part of a later character, so text that is put back must bypass it.
                chunk::transcode(&text, &from, &to, context)?
            } else {
                chunk::encode(&text, &from, context)?
            }));
        }
        if chunk.is_undefined() {
            return Ok(Some(chunk));
        }
        let buffer = chunk::as_buffer(&chunk, context)?;
        if buffer.is_none() {
            let error = chunk::wrong_type(&chunk, context).into_opaque(context)?;
            self.fail(error, context)?;
        }
        Ok(buffer)
    }

    fn accepts_data(&self, end: End, context: &mut Context) -> JsResult<bool> {
        let fault = match end {
            End::Back if self.reader.ended.get() => errors::ERR_STREAM_PUSH_AFTER_EOF.failure(),
            End::Front if self.reader.end_emitted.get() => errors::ERR_STREAM_UNSHIFT_AFTER_END_EVENT.failure(),
            _ => return Ok(self.life.is_sound()),
        };
        self.fail(fault.to_value(context), context)?;
        Ok(false)
    }

    fn deliver_or_queue(&self, chunk: JsValue, size: usize, end: End, context: &mut Context) -> JsResult<()> {
        let reader = &self.reader;
        if self.is_flowing() && reader.data_listening.get() && !reader.gauge.in_hook.get() && reader.gauge.is_empty() {
            self.forget_awaited_drains(context)?;
            return self.emit_data(chunk, context);
        }
        reader.gauge.add(size);
        reader.queue.add(chunk, size, end);
        if reader.need_readable.get() {
            self.announce_later(context);
        }
        Ok(())
    }

    fn emit_data(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        self.reader.data_emitted.set(true);
        self.emit(js_string!("data"), &[chunk], context)
    }

    /// Every destination is about to be written to, and will say afresh whether it is full.
    fn forget_awaited_drains(&self, context: &mut Context) -> JsResult<()> {
        match self.reader.awaited.object() {
            Some(set) if self.reader.awaits_many.get() => drop(invoke(&set, js_string!("clear"), &[], context)?),
            Some(_) => self.reader.awaited.set(JsValue::null()),
            None => {}
        }
        Ok(())
    }

    fn end_data(&self, context: &mut Context) -> JsResult<()> {
        let reader = &self.reader;
        if reader.ended.get() {
            return Ok(());
        }
        if let Some(decoder) = reader.decoder.object() {
            let rest = invoke(&decoder, js_string!("end"), &[], context)?;
            let size = chunk::size(&rest, context);
            if size > 0 {
                let size = if reader.gauge.object_mode.get() { 1 } else { size };
                reader.gauge.add(size);
                reader.queue.add(rest, size, End::Back);
            }
        }
        reader.ended.set(true);
        if reader.gauge.in_hook.get() {
            if reader.need_readable.get() || reader.readable_listening.get() || self.is_flowing() {
                self.announce_later(context);
            } else {
                reader.end_unannounced.set(true);
            }
            return Ok(());
        }
        reader.need_readable.set(false);
        reader.emitted_readable.set(true);
        self.announce(context)
    }

    /// `read(wanted)`, where `None` asks for whatever there is.
    pub(super) fn read(&self, wanted: Option<i64>, context: &mut Context) -> JsResult<JsValue> {
        let (reader, gauge) = (&self.reader, &self.reader.gauge);
        self.make_room_for(wanted, context)?;
        if wanted != Some(0) {
            reader.emitted_readable.set(false);
        } else if reader.need_readable.get() && (reader.ended.get() || !gauge.has_room()) {
            // Nothing more would be fetched, so tell the waiting consumer what there is.
            if gauge.is_empty() {
                self.end_later(context);
            } else {
                self.announce_later(context);
            }
            return Ok(JsValue::null());
        }

        let mut size = self.available(wanted);
        if size == 0 && reader.ended.get() {
            if gauge.is_empty() {
                self.end_later(context);
            }
            return Ok(JsValue::null());
        }
        if self.should_fetch(size) && self.fetch(context)? {
            size = self.available(wanted);
        }

        let data = self.take(size, context)?;
        if data.is_null() {
            size = 0;
        }
        let starved = data.is_null() && gauge.length.get() <= gauge.high_water_mark.get();
        if starved || (gauge.is_empty() && !reader.ended.get()) {
            reader.need_readable.set(true);
        }
        if gauge.is_empty() && reader.ended.get() && wanted != i64::try_from(size).ok() {
            self.end_later(context);
        }
        if !data.is_null() && !self.life.error_emitted.get() && !self.life.close_emitted.get() {
            self.emit_data(data.clone(), context)?;
        }
        Ok(data)
    }

    /// Raises the mark so that a read larger than it can ever be met.
    fn make_room_for(&self, wanted: Option<i64>, context: &mut Context) -> JsResult<()> {
        let mark = &self.reader.gauge.high_water_mark;
        match wanted.and_then(|wanted| usize::try_from(wanted).ok()) {
            Some(wanted) if wanted <= mark.get() => {}
            Some(wanted) if wanted <= LARGEST_READ => mark.set(wanted.next_power_of_two()),
            Some(wanted) => return Err(errors::out_of_range("size", "<= 1GiB", &wanted.into(), context)),
            None => {}
        }
        Ok(())
    }

    /// How much a read would return now.
    fn available(&self, wanted: Option<i64>) -> usize {
        let (reader, length) = (&self.reader, self.reader.gauge.length.get());
        match wanted.map(|wanted| usize::try_from(wanted).unwrap_or(0)) {
            Some(0) => 0,
            _ if length == 0 && reader.ended.get() => 0,
            _ if reader.gauge.object_mode.get() => 1,
            None if self.is_flowing() => reader.queue.first_size().unwrap_or(0),
            None => length,
            Some(wanted) if wanted <= length || reader.ended.get() => wanted.min(length),
            Some(_) => 0,
        }
    }

    fn should_fetch(&self, leaving: usize) -> bool {
        let (reader, gauge) = (&self.reader, &self.reader.gauge);
        let runs_low = gauge.is_empty() || gauge.length.get().saturating_sub(leaving) < gauge.high_water_mark.get();
        (reader.need_readable.get() || runs_low)
            && !reader.reading.get()
            && !reader.ended.get()
            && self.life.constructed.get()
            && self.life.is_sound()
    }

    /// Calls `_read`, and tells whether it pushed before returning.
    fn fetch(&self, context: &mut Context) -> JsResult<bool> {
        let (reader, gauge) = (&self.reader, &self.reader.gauge);
        reader.reading.set(true);
        gauge.in_hook.set(true);
        if gauge.is_empty() {
            reader.need_readable.set(true);
        }
        if let Some(error) = self.try_hook(js_string!("_read"), &[gauge.high_water_mark.get().into()], context)? {
            self.fail(error, context)?;
        }
        gauge.in_hook.set(false);
        Ok(!reader.reading.get())
    }

    fn take(&self, size: usize, context: &mut Context) -> JsResult<JsValue> {
        let reader = &self.reader;
        let data = if size == 0 {
            JsValue::null()
        } else if reader.gauge.object_mode.get() {
            reader.queue.pop().map_or(JsValue::null(), |(chunk, _)| chunk)
        } else {
            reader.queue.take(size, reader.decoder.is_truthy(), context)?
        };
        if !data.is_null() {
            reader.gauge.subtract(size);
            self.forget_awaited_drains(context)?;
        }
        Ok(data)
    }

    /// Makes the stream give strings, starting with the data that it already holds.
    pub(super) fn set_encoding(&self, encoding: &JsValue, context: &mut Context) -> JsResult<()> {
        let reader = &self.reader;
        let class = library::string_decoder::StringDecoder.get(context)?.to_object(context)?;
        let decoder = class.construct(std::slice::from_ref(encoding), None, context)?;
        reader.encoding.set(decoder.read(js_string!("encoding"), context)?);
        reader.decoder.set(decoder.clone().into());

        let mut pieces = reader.queue.chunks();
        for piece in &mut pieces {
            *piece = invoke(&decoder, js_string!("write"), std::slice::from_ref(piece), context)?;
        }
        let text = queue::join_text(&pieces, context)?;
        let size = chunk::size(&text, context);
        reader.queue.clear();
        reader.gauge.length.set(size);
        if size > 0 {
            reader.queue.add(text, size, End::Back);
        }
        Ok(())
    }

    fn end_later(&self, context: &mut Context) {
        if !self.reader.end_emitted.get() {
            self.reader.ended.set(true);
            self.later(context, Self::emit_end);
        }
    }

    fn emit_end(&self, context: &mut Context) -> JsResult<()> {
        // Data may have been put back since this was scheduled.
        let overtaken = self.life.has_failed() || self.life.close_emitted.get() || !self.reader.gauge.is_empty();
        if overtaken || self.reader.end_emitted.replace(true) {
            return Ok(());
        }
        self.emit(js_string!("end"), &[], context)?;

        let half_open = self.object.read(js_string!("allowHalfOpen"), context)?;
        if half_open.as_boolean() == Some(false) && self.property_is_truthy(js_string!("writable"), context)? {
            self.later(context, Self::end_other_half);
        } else if !self.writer.gauge.is_in_use() || self.writer.finished.get() {
            self.destroy_if_automatic(context)?;
        }
        Ok(())
    }

    fn end_other_half(&self, context: &mut Context) -> JsResult<()> {
        if self.property_is_truthy(js_string!("writable"), context)?
            && !self.property_is_truthy(js_string!("writableEnded"), context)?
            && !self.property_is_truthy(js_string!("destroyed"), context)?
        {
            self.invoke(js_string!("end"), &[], context)?;
        }
        Ok(())
    }

    fn property_is_truthy(&self, name: boa_engine::JsString, context: &mut Context) -> JsResult<bool> {
        Ok(self.object.read(name, context)?.to_boolean())
    }
}
