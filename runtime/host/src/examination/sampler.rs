//! Stops this thread with a signal every so often, and hands its stack to the examiner. Linux only.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};
use std::sync::{Arc, Once};
use std::time::Duration;

use boa_engine::Context;
use minode_engine::{SampledCall, StackReader};
use minode_loop::examination::{Examiner, Frame, Pace, Tick};
use rustc_hash::FxHashMap;
use rustix::time::{ClockId, clock_gettime};

use crate::modules::source_maps::Originals;

/// A thread that sleeps is woken ever less often, down to this.
const LONGEST_INTERVAL: Duration = Duration::from_millis(8);
/// The time between two samples is at least this many times what the last one took.
const PATIENCE: u32 = 10;

thread_local! {
    static CURRENT: Cell<*const Sampling> = const { Cell::new(ptr::null()) };
}

/// This thread's clocks at one moment.
#[derive(Clone, Copy)]
struct Clocks {
    time: Duration,
    computed: Duration,
    sleeps: libc::c_long,
}

impl Clocks {
    fn read() -> Self {
        let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
        let mut usage = MaybeUninit::<libc::rusage>::zeroed();
        // SAFETY: the struct is all numbers, so it is valid whether or not the call fills it.
        let usage = unsafe {
            libc::getrusage(libc::RUSAGE_THREAD, usage.as_mut_ptr());
            usage.assume_init()
        };
        Self { time: read(ClockId::Monotonic), computed: read(ClockId::ThreadCPUTime), sleeps: usage.ru_nvcsw }
    }
}

struct Sampling {
    examiner: Arc<dyn Examiner>,
    reader: StackReader,
    /// By the name of the generated file.
    maps: RefCell<FxHashMap<Box<str>, Originals>>,
    timer: libc::timer_t,
    interval: Duration,
    last: Cell<Clocks>,
}

/// Samples for as long as it lives.
pub(super) struct Sampler(Rc<Sampling>);

impl Sampler {
    /// The context must outlive the result, and stay where it is. `None` if the system has no timer to spare.
    pub(super) fn start(examiner: Arc<dyn Examiner>, interval: Duration, context: &mut Context) -> Option<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(install_handler);
        let (reader, timer) = (StackReader::new(context)?, new_timer()?);
        let last = Cell::new(Clocks::read());
        let sampling = Rc::new(Sampling { examiner, reader, maps: RefCell::default(), timer, interval, last });
        CURRENT.set(Rc::as_ptr(&sampling));
        compiler_fence(SeqCst);
        sampling.arm(interval);
        Some(Self(sampling))
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        CURRENT.set(ptr::null());
        compiler_fence(SeqCst);
        // SAFETY: the timer is ours, and a signal that is still on its way finds nothing to do.
        unsafe { libc::timer_delete(self.0.timer) };
    }
}

/// Reads the source map of a module now, since a signal handler cannot.
pub(crate) fn note_source_map(name: &str) {
    // SAFETY: the pointer is null unless this thread's sampler is alive.
    if let Some(sampling) = unsafe { CURRENT.get().as_ref() }
        && let Some(originals) = Originals::of(name)
    {
        let mut maps = sampling.maps.borrow_mut();
        // The handler must find the table borrowed for as long as it is changing.
        compiler_fence(SeqCst);
        maps.insert(name.into(), originals);
        compiler_fence(SeqCst);
    }
}

fn install_handler() {
    extern "C" fn handle(_: libc::c_int) {
        // SAFETY: the pointer is null unless this thread's sampler is alive, and `errno` is this thread's.
        unsafe {
            let errno = libc::__errno_location().read();
            if let Some(sampling) = CURRENT.get().as_ref() {
                sampling.take();
            }
            libc::__errno_location().write(errno);
        }
    }
    // SAFETY: all zeroes is an action with an empty mask, and the handler does only what one may.
    unsafe {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed().assume_init();
        action.sa_sigaction = handle as extern "C" fn(libc::c_int) as usize;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(libc::SIGPROF, &action, ptr::null_mut());
    }
}

/// A timer that signals this thread alone.
fn new_timer() -> Option<libc::timer_t> {
    let mut timer = ptr::null_mut();
    // SAFETY: all zeroes is a valid event, and both places outlive the call.
    let status = unsafe {
        let mut event = MaybeUninit::<libc::sigevent>::zeroed().assume_init();
        event.sigev_notify = libc::SIGEV_THREAD_ID;
        event.sigev_signo = libc::SIGPROF;
        event.sigev_notify_thread_id = rustix::thread::gettid().as_raw_pid();
        libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer)
    };
    (status == 0).then_some(timer)
}

impl Sampling {
    /// The timer fires once, so the thread always gets on between two samples.
    fn arm(&self, delay: Duration) {
        let time = |time: Duration| libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ };
        let setting = libc::itimerspec { it_interval: time(Duration::ZERO), it_value: time(delay) };
        // SAFETY: the timer is ours, and the setting outlives the call.
        unsafe { libc::timer_settime(self.timer, 0, &setting, ptr::null_mut()) };
    }

    fn take(&self) {
        let (last, now) = (self.last.get(), Clocks::read());
        let tick = Tick {
            time: now.time,
            elapsed: now.time.saturating_sub(last.time),
            computed: now.computed.saturating_sub(last.computed),
            has_slept: now.sleeps > last.sleeps,
            is_collecting: self.reader.is_collecting(),
        };
        let maps = self.maps.try_borrow().ok();
        self.examiner.sample(tick, &|visit| {
            // SAFETY: the signal is sent to the context's thread, and the context outlives the sampler.
            unsafe { self.reader.read(&mut |call| visit(to_frame(&call, maps.as_deref()))) }
        });
        let done = Clocks::read();
        self.last.set(done);
        let is_asleep = tick.has_slept && tick.computed * 4 < tick.elapsed;
        let rest = if is_asleep { LONGEST_INTERVAL.min(2 * tick.elapsed) } else { Duration::ZERO };
        self.arm(self.interval.max(rest).max(done.computed.saturating_sub(now.computed) * PATIENCE));
    }
}

fn to_frame<'a>(call: &SampledCall<'a>, maps: Option<&'a FxHashMap<Box<str>, Originals>>) -> Frame<&'a str> {
    let generated = call.file.unwrap_or_default();
    let map = maps.and_then(|maps| maps.get(generated));
    let original = |(line, column)| map.and_then(|map| map.find(line, column)).unwrap_or((generated, line, column));
    let ((file, line, _), (_, start_line, start_column)) = (original(call.at), original(call.start));
    let pace = match call.pace {
        minode_engine::Pace::Free => Pace::Free,
        minode_engine::Pace::Checked => Pace::Checked,
        minode_engine::Pace::Spinning => Pace::Spinning,
    };
    Frame { name: call.name, file, line, start_line, start_column, pace }
}
