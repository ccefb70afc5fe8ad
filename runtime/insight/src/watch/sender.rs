//! The script's side of a watch: a sink that puts each event in the ring.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use minode_loop::trace::{Event, TraceSink};
use rustix::time::{ClockId, clock_gettime};

use super::ring::Ring;
use super::wire::Message;

/// Measuring takes system calls, so it is done at the edges of callbacks no more often than this.
const MEASURE_EVERY: Duration = Duration::from_millis(1);

pub(super) struct Sender {
    ring: Arc<Ring>,
    captures_output: bool,
    /// The lock also makes this the ring's only sender.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    encoded: Vec<u8>,
    next_measurement: Duration,
    /// Whether the running callback has done something that may have written output.
    may_have_printed: bool,
}

impl Sender {
    pub(super) fn new(ring: Arc<Ring>, captures_output: bool) -> Self {
        Self { ring, captures_output, state: Mutex::default() }
    }

    /// Says, where a callback starts or ends, how much processor time and output there has been.
    ///
    /// Output is counted at the pipe, not in the events, so that what a child process writes has its place too.
    fn measure(&self, state: &mut State, time: Duration) {
        let due = time >= state.next_measurement;
        if due {
            state.next_measurement = time + MEASURE_EVERY;
            let used = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
            Message::ProcessorTime { used }.encode(&mut state.encoded);
        }
        if (std::mem::take(&mut state.may_have_printed) || due) && self.captures_output {
            let total = self.ring.output_total(|| rustix::io::ioctl_fionread(rustix::stdio::stdout()).unwrap_or(0));
            Message::Written { total }.encode(&mut state.encoded);
        }
    }
}

impl TraceSink for Sender {
    fn record(&self, time: Duration, mut event: Event) {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.encoded.clear();
        match &mut event {
            Event::Started { .. } | Event::Finished { .. } | Event::Exiting { .. } => self.measure(state, time),
            Event::SyncFinished => state.may_have_printed = true,
            Event::Output { bytes, .. } => {
                state.may_have_printed = true;
                *bytes = Box::default();
            }
            _ => {}
        }
        Message::Event { time, event }.encode(&mut state.encoded);
        self.ring.send(&state.encoded);
    }
}
