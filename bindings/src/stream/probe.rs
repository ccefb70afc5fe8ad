//! Tells the doctor of a stream whose hook owes it an answer.

use std::cell::Cell;
use std::time::Duration;

use boa_engine::{Context, JsResult, JsString, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{FunctionOrigin, Properties};
use minode_host::examination::{self, Health, Symptom};
use minode_host::host;
use minode_loop::examination::Trouble;
use minode_loop::trace::Position;

use super::Stream;

/// A hook need not answer once its stream is destroyed, unless it had owed its answer for this long by then.
const LONG_STALL: Duration = Duration::from_millis(200);
/// It then has this long to show that it was merely slow.
const LAST_CHANCE: Duration = Duration::from_secs(5);

/// What only an examined run records of a stream.
#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_empty_trace)]
pub(crate) struct Chart {
    made_at: Cell<Option<Position>>,
    /// When a hook other than `_destroy` was last called.
    called: Cell<Duration>,
    destroyed: Cell<Duration>,
    is_watched: Cell<bool>,
}

/// A hook that owes an answer.
struct Debt {
    trouble: Trouble,
    /// The first of these that the stream has from the program is the one to name.
    hooks: [JsString; 2],
    since: Duration,
}

impl Stream {
    #[inline]
    pub(super) fn note_making(&self, context: &Context) {
        if examination::is_observing() {
            self.chart.made_at.set(host().position(context));
        }
    }

    /// Tells that `hook` is about to be called. The stream is watched only until it has answered.
    #[inline]
    pub(super) fn note_hook(&self, hook: &JsString) {
        if examination::is_observing() {
            self.watch_hook(hook);
        }
    }

    #[cold]
    fn watch_hook(&self, hook: &JsString) {
        let chart = &self.chart;
        if *hook == js_string!("_destroy") { &chart.destroyed } else { &chart.called }.set(examination::now());
        if !chart.is_watched.replace(true) {
            let stream = self.clone();
            examination::watch(chart.made_at.get(), move |context| {
                let health = stream.examine(context)?;
                stream.chart.is_watched.set(matches!(health, Health::Ill(_)));
                Ok(health)
            });
        }
    }

    fn debt(&self) -> Option<Debt> {
        let (life, reader, writer) = (&self.life, &self.reader, &self.writer);
        let owes =
            |first, second| Debt { trouble: Trouble::HookOwes, hooks: [first, second], since: self.chart.called.get() };
        Some(if !life.constructed.get() {
            owes(js_string!("_construct"), js_string!("_construct"))
        } else if life.destroyed.get() && !life.closed.get() {
            Debt { since: self.chart.destroyed.get(), ..owes(js_string!("_destroy"), js_string!("_destroy")) }
        } else if reader.parked_write.get().is_some() {
            Debt { trouble: Trouble::OutputUnread, ..owes(js_string!("_transform"), js_string!("_transform")) }
        } else if writer.writing.get() && reader.transform_callback.get().is_some() {
            owes(js_string!("_transform"), js_string!("_write"))
        } else if writer.writing.get() {
            owes(js_string!("_write"), js_string!("_writev"))
        } else if writer.final_called.get() && !writer.prefinished.get() && !life.has_failed() {
            owes(js_string!("_final"), js_string!("_flush"))
        } else if reader.reading.get() && !reader.ended.get() && !life.destroyed.get() {
            Debt { trouble: Trouble::ReadOwes, ..owes(js_string!("_read"), js_string!("_read")) }
        } else {
            return None;
        })
    }

    fn examine(&self, context: &mut Context) -> JsResult<Health> {
        let Some(Debt { trouble, hooks, since }) = self.debt() else { return Ok(Health::Over) };
        let age = Some(examination::now().saturating_sub(since));
        if trouble == Trouble::OutputUnread {
            let is_unread = self.life.is_sound() && !self.reader.data_emitted.get();
            let symptom = Symptom { age, ..Symptom::new(trouble, "", self.writer.backlog_len() + 1) };
            return Ok(if is_unread { Health::Ill(symptom) } else { Health::Over });
        }
        for hook in hooks {
            let function = self.object.read(hook.clone(), context)?.as_object();
            let Some(function) = function.as_ref().and_then(FunctionOrigin::of) else { continue };
            let name = hook.to_std_string_lossy().split_off(1);
            let symptom =
                Symptom { function: Some(function), age, ..Symptom::new(trouble, name, self.writer.backlog_len()) };
            let destroyed = self.chart.destroyed.get();
            return Ok(match self.life.closed.get() {
                true if destroyed.saturating_sub(since) < LONG_STALL => Health::Over,
                true if examination::now().saturating_sub(destroyed) > LAST_CHANCE => Health::Lost(symptom),
                _ => Health::Ill(symptom),
            });
        }
        Ok(Health::Over)
    }
}
