//! The script's side of a watch: a sink for each thread, which puts its events and samples in the ring.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering, compiler_fence};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use minode_loop::examination::{Examiner, Observation, StackWalk, Tick};
use minode_loop::trace::{Event, Phase, TaskKind, Trace, TraceSink};

use super::ring::Ring;
use super::wire::{Message, encode_sample};
use super::{MAIN_THREAD, Wants};

/// Measuring takes system calls, so it is done at the edges of callbacks no more often than this.
const MEASURE_EVERY: Duration = Duration::from_millis(1);

const LOOP_PHASES: [Phase; 8] =
    [Phase::Timers, Phase::Pending, Phase::Idle, Phase::Prepare, Phase::Poll, Phase::Check, Phase::Close, Phase::Exit];
const TURN_SHIFT: u32 = 4;

/// The room that is kept for a sample, which cannot make any.
const SAMPLE_BYTES: usize = 1 << 16;
/// How often a sample lets other threads run while one of them is sending, before it is given up.
const SAMPLE_ATTEMPTS: usize = 20;

thread_local! {
    static IS_SENDING: Cell<bool> = const { Cell::new(false) };
}

/// What the senders of all threads share.
struct Channel {
    ring: Arc<Ring>,
    captures_output: bool,
    wants: Wants,
    last_thread: AtomicU32,
    /// The lock also makes its holder the ring's only sender.
    outbox: Mutex<Outbox>,
}

pub(super) struct Sender {
    channel: Arc<Channel>,
    thread: u32,
    /// The loop's latest turn and phase, packed. Most phases are empty, so one is sent only before another event.
    latest_phase: AtomicU64,
    sent_phase: AtomicU64,
}

#[derive(Default)]
struct Outbox {
    encoded: Vec<u8>,
    /// The thread that has sent last.
    speaker: u32,
    next_measurement: Duration,
    /// Whether the running callback has done something that may have written output.
    may_have_printed: bool,
}

impl Sender {
    /// That of the main thread.
    pub(super) fn new(ring: Arc<Ring>, captures_output: bool, wants: Wants) -> Self {
        let outbox = Mutex::new(Outbox { encoded: Vec::with_capacity(SAMPLE_BYTES), ..Outbox::default() });
        let last_thread = AtomicU32::new(MAIN_THREAD);
        Self::on(Arc::new(Channel { ring, captures_output, wants, last_thread, outbox }), MAIN_THREAD)
    }

    fn on(channel: Arc<Channel>, thread: u32) -> Self {
        Self { channel, thread, latest_phase: AtomicU64::new(0), sent_phase: AtomicU64::new(0) }
    }

    /// The two ways in which a thread's runtime reaches it.
    pub(super) fn into_ends(self) -> (Trace, Arc<dyn Examiner>) {
        let sender = Arc::new(self);
        (if sender.channel.wants.trace { Trace::to(sender.clone()) } else { Trace::default() }, sender)
    }

    fn send(&self, fill: impl FnOnce(&mut Outbox)) {
        IS_SENDING.set(true);
        compiler_fence(Ordering::SeqCst);
        self.send_with(&mut self.channel.outbox.lock().unwrap_or_else(PoisonError::into_inner), fill);
        compiler_fence(Ordering::SeqCst);
        IS_SENDING.set(false);
    }

    fn send_with(&self, outbox: &mut Outbox, fill: impl FnOnce(&mut Outbox)) {
        outbox.encoded.clear();
        if std::mem::replace(&mut outbox.speaker, self.thread) != self.thread {
            Message::Thread { id: self.thread, name: None }.encode(&mut outbox.encoded);
        }
        fill(outbox);
        self.channel.ring.send(&outbox.encoded);
    }

    fn send_phase(&self, outbox: &mut Outbox) {
        let packed = self.latest_phase.load(Ordering::Relaxed);
        if packed != self.sent_phase.load(Ordering::Relaxed) {
            self.sent_phase.store(packed, Ordering::Relaxed);
            let (turn, index) = (packed >> TURN_SHIFT, packed % (1 << TURN_SHIFT) - 1);
            let event = Event::Phase { turn, phase: LOOP_PHASES[index as usize] };
            Message::Event { time: Duration::ZERO, event }.encode(&mut outbox.encoded);
        }
    }

    /// Says, where a callback starts or ends, how much output there has been.
    ///
    /// Output is counted at the pipe, not in the events, so that what a child process writes has its place too.
    fn measure(&self, outbox: &mut Outbox, time: Duration) {
        let due = time >= outbox.next_measurement;
        if due {
            outbox.next_measurement = time + MEASURE_EVERY;
        }
        if (std::mem::take(&mut outbox.may_have_printed) || due) && self.channel.captures_output {
            let total =
                self.channel.ring.output_total(|| rustix::io::ioctl_fionread(rustix::stdio::stdout()).unwrap_or(0));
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
            Event::Reacted { .. } | Event::Entered { .. } | Event::Transferred => false,
            _ => true,
        }
    }

    fn record(&self, time: Duration, mut event: Event) {
        if let Event::Phase { turn, phase } = event
            && let Some(index) = LOOP_PHASES.iter().position(|known| *known == phase)
        {
            return self.latest_phase.store(turn << TURN_SHIFT | (index as u64 + 1), Ordering::Relaxed);
        }
        self.send(|outbox| {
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
        });
    }
}

impl Examiner for Sender {
    fn interval(&self) -> Option<Duration> {
        self.channel.wants.samples
    }

    fn observes(&self) -> bool {
        self.channel.wants.observations
    }

    /// One that finds its own thread sending is dropped, and with it time that only the watch has cost.
    fn sample(&self, tick: Tick, stack: StackWalk<'_>) {
        let try_lock = |_| self.channel.outbox.try_lock().inspect_err(|_| std::thread::yield_now()).ok();
        if !IS_SENDING.get()
            && let Some(mut outbox) = (0..SAMPLE_ATTEMPTS).find_map(try_lock)
        {
            self.send_with(&mut outbox, |outbox| encode_sample(tick, stack, &mut outbox.encoded));
        }
    }

    fn observe(&self, observation: Observation) {
        self.send(|outbox| Message::Observation { observation }.encode(&mut outbox.encoded));
    }

    fn for_worker(&self, name: &str) -> Option<(Trace, Arc<dyn Examiner>)> {
        self.channel.wants.workers.then(|| {
            let id = self.channel.last_thread.fetch_add(1, Ordering::Relaxed) + 1;
            let sender = Self::on(self.channel.clone(), id);
            sender.send(|outbox| Message::Thread { id, name: Some(name.to_owned()) }.encode(&mut outbox.encoded));
            sender.into_ends()
        })
    }
}
