//! The script's side of a watch: a sink that puts each event in the ring.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use minode_loop::trace::{Event, Phase, TaskKind, TraceSink};
use rustix::time::{ClockId, clock_gettime};

use super::ring::Ring;
use super::wire::Message;

/// Measuring takes system calls, so it is done at the edges of callbacks no more often than this.
const MEASURE_EVERY: Duration = Duration::from_millis(1);

const LOOP_PHASES: [Phase; 8] =
    [Phase::Timers, Phase::Pending, Phase::Idle, Phase::Prepare, Phase::Poll, Phase::Check, Phase::Close, Phase::Exit];
const TURN_SHIFT: u32 = 4;

pub(super) struct Sender {
    ring: Arc<Ring>,
    captures_output: bool,
    /// The loop's latest turn and phase, packed. Most phases are empty, so one is sent only before another event.
    latest_phase: AtomicU64,
    /// The lock also makes this the ring's only sender.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    encoded: Vec<u8>,
    sent_phase: u64,
    next_measurement: Duration,
    /// Whether the running callback has done something that may have written output.
    may_have_printed: bool,
}

impl Sender {
    pub(super) fn new(ring: Arc<Ring>, captures_output: bool) -> Self {
        Self { ring, captures_output, latest_phase: AtomicU64::new(0), state: Mutex::default() }
    }

    fn send_phase(&self, state: &mut State) {
        let packed = self.latest_phase.load(Ordering::Relaxed);
        if packed != std::mem::replace(&mut state.sent_phase, packed) {
            let (turn, index) = (packed >> TURN_SHIFT, packed % (1 << TURN_SHIFT) - 1);
            let event = Event::Phase { turn, phase: LOOP_PHASES[index as usize] };
            Message::Event { time: Duration::ZERO, event }.encode(&mut state.encoded);
        }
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
    /// The events that come with every callback need only their order, which the ring keeps.
    fn wants_time(&self, event: &Event) -> bool {
        match event {
            Event::Phase { phase, .. } => *phase == Phase::Main,
            Event::Queued { kind, .. } => !matches!(kind, TaskKind::Tick | TaskKind::Microtask | TaskKind::Immediate),
            Event::Holding { .. } | Event::Subscribed { .. } | Event::Reacted { .. } => false,
            _ => true,
        }
    }

    fn record(&self, time: Duration, mut event: Event) {
        if let Event::Phase { turn, phase } = event
            && let Some(index) = LOOP_PHASES.iter().position(|known| *known == phase)
        {
            return self.latest_phase.store(turn << TURN_SHIFT | (index as u64 + 1), Ordering::Relaxed);
        }
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        state.encoded.clear();
        self.send_phase(state);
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
