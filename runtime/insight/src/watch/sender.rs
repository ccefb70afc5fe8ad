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
    outbox: Mutex<Outbox>,
}

#[derive(Default)]
struct Outbox {
    encoded: Vec<u8>,
    sent_phase: u64,
    next_measurement: Duration,
    /// Whether the running callback has done something that may have written output.
    may_have_printed: bool,
}

impl Sender {
    pub(super) fn new(ring: Arc<Ring>, captures_output: bool) -> Self {
        Self { ring, captures_output, latest_phase: AtomicU64::new(0), outbox: Mutex::default() }
    }

    fn send_phase(&self, outbox: &mut Outbox) {
        let packed = self.latest_phase.load(Ordering::Relaxed);
        if packed != std::mem::replace(&mut outbox.sent_phase, packed) {
            let (turn, index) = (packed >> TURN_SHIFT, packed % (1 << TURN_SHIFT) - 1);
            let event = Event::Phase { turn, phase: LOOP_PHASES[index as usize] };
            Message::Event { time: Duration::ZERO, event }.encode(&mut outbox.encoded);
        }
    }

    /// Says, where a callback starts or ends, how much processor time and output there has been.
    ///
    /// Output is counted at the pipe, not in the events, so that what a child process writes has its place too.
    fn measure(&self, outbox: &mut Outbox, time: Duration) {
        let due = time >= outbox.next_measurement;
        if due {
            outbox.next_measurement = time + MEASURE_EVERY;
            let used = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
            Message::ProcessorTime { used }.encode(&mut outbox.encoded);
        }
        if (std::mem::take(&mut outbox.may_have_printed) || due) && self.captures_output {
            let total = self.ring.output_total(|| rustix::io::ioctl_fionread(rustix::stdio::stdout()).unwrap_or(0));
            Message::Written { total }.encode(&mut outbox.encoded);
        }
    }
}

impl TraceSink for Sender {
    /// The events that come with every callback need only their order, which the ring keeps.
    fn wants_time(&self, event: &Event) -> bool {
        match event {
            Event::Phase { phase, .. } => *phase == Phase::Main,
            Event::Queued { kind, .. } => !matches!(kind, TaskKind::Tick | TaskKind::Microtask | TaskKind::Immediate),
            Event::Holding { .. } | Event::Subscribed { .. } | Event::AlreadySettled { .. } => false,
            Event::Reacted { .. } | Event::Entered { .. } => false,
            _ => true,
        }
    }

    fn record(&self, time: Duration, mut event: Event) {
        if let Event::Phase { turn, phase } = event
            && let Some(index) = LOOP_PHASES.iter().position(|known| *known == phase)
        {
            return self.latest_phase.store(turn << TURN_SHIFT | (index as u64 + 1), Ordering::Relaxed);
        }
        let outbox = &mut *self.outbox.lock().unwrap_or_else(PoisonError::into_inner);
        outbox.encoded.clear();
        self.send_phase(outbox);
        match &mut event {
            Event::Started { .. } | Event::Finished { .. } | Event::Exiting { .. } => self.measure(outbox, time),
            Event::SyncFinished => outbox.may_have_printed = true,
            Event::Output { fd: 2, .. } => self.measure(outbox, time),
            Event::Output { bytes, .. } => {
                outbox.may_have_printed = true;
                *bytes = Box::default();
            }
            _ => {}
        }
        Message::Event { time, event }.encode(&mut outbox.encoded);
        self.ring.send(&outbox.encoded);
    }
}
