//! The controlled schedule: a virtual clock, and a numbered choice wherever timing would decide.
//!
//! Option 0 of every choice is the default order. A run is named by its departures from that, so a list of them is
//! enough to repeat it.

mod baton;
mod blocking;
mod calendar;
mod checkpoint;
mod choices;
mod clock;
mod connections;
mod contention;
mod journal;
mod lineage;
mod overtaking;
mod plan;
mod poll;
mod pool;
mod replay;
mod steered;
mod suite;
mod telltales;
mod threads;
mod work;
mod worker;

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use minode_loop::trace::{TaskId, Trace};
use minode_loop::{Machine, Note, PoolJob, Reading, Ready, Schedule, ThreadSchedule, Wait};

pub(crate) use calendar::Epoch;
pub(crate) use checkpoint::{Checkpoint, Duty};
use checkpoint::{Moment, Moments};
use choices::Choices;
pub(crate) use choices::{Choice, Kind, Step};
use clock::Clock;
use connections::Connections;
pub(crate) use journal::{Episode, EpisodeKind, Fact, Gauge, Journal, Point, Record, Situation};
use lineage::Lineage;
use overtaking::Latecomers;
pub(crate) use plan::{Action, Delay, Departure, Plan, Policy, TO_THE_LIMIT};
use poll::Sources;
use pool::Pool;
pub use replay::ReplayId;
pub(crate) use replay::{End, Format};
pub use steered::Steered;
use suite::Tests;
pub(crate) use suite::{Anchor, Declared, Mark, Scope, TestEvent, TestKey};
use threads::Threads;
use work::Effort;
pub use work::Meter;
use worker::Link;

/// How late things may be. Without a bound, everything would race with everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slack {
    /// How long JavaScript may stall between two readings of the clock.
    pub stall: Duration,
    /// How long it may stall at its first output and at each module load.
    pub slow_step: Duration,
    /// How late a call's I/O may be.
    pub io: Duration,
}

impl Slack {
    pub(crate) const USUAL: Self =
        Self { stall: Duration::from_millis(2), slow_step: Duration::from_millis(10), io: Duration::from_millis(50) };

    pub(crate) fn to_json(self) -> serde_json::Value {
        let Self { stall, slow_step, io } = self;
        serde_json::json!({ "stall": stall.as_millis(), "slowStep": slow_step.as_millis(), "io": io.as_millis() })
    }
}

impl fmt::Display for Slack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stall, slow_step, io } = self;
        write!(
            out,
            "Slack: stalls of {stall:?}, or {slow_step:?} at the first output and at a module load; I/O {io:?} late."
        )
    }
}

impl Default for Slack {
    fn default() -> Self {
        Self::USUAL
    }
}

/// A schedule that follows a list of choices.
pub struct Controlled(RefCell<World>);

/// Everything that the schedule knows. Its parts are in this folder's other files.
#[derive(Default)]
struct World {
    /// Which kinds of choice there are.
    format: Format,
    slack: Slack,
    choices: Choices,
    clock: Clock,
    pool: Pool,
    sources: Sources,
    threads: Threads,
    /// The way to the main thread, in a worker's world.
    link: Option<Link>,
    meter: Meter,
    /// The meter's count up to which time has passed.
    charged_steps: u64,
    seed: u64,
    random: Option<fastrand::Rng>,
    has_drawn: bool,
    /// Something that is not under control takes part, so waiting has to be real.
    outside: bool,
    /// What that is.
    outsider: Option<&'static str>,
    tests: Tests,

    // The rest serves the search, and changes no choice.
    lineage: Lineage,
    connections: Connections,
    latecomers: Latecomers,
    moments: Moments,
    /// A digest of all that the program could have seen in this episode, or 0 if there was nothing.
    history: u64,
    stretch: u32,
    /// How many choices lie before this stretch.
    stretch_start: u32,
    last_module_refused: bool,
    has_telltales: bool,
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Controlled {
    /// The default order on a virtual clock: the same run every time, in which timers cost no waiting.
    pub fn virtual_time(meter: Meter) -> Self {
        Self::starting_on(Epoch::default(), World { meter, ..World::default() })
    }

    /// The same for an explorer, starting today so that the dates of real files and certificates make sense.
    pub(crate) fn from_today(meter: Meter) -> Self {
        Self::starting_on(Epoch::next_second(), World { meter, ..World::default() })
    }

    /// The run that `id` names. If the script does not fit it, the process ends with a message and code 2.
    pub fn replay(id: &ReplayId, meter: Meter) -> Self {
        let ReplayId { format, slack, seed, epoch, .. } = *id;
        Self::starting_on(
            epoch,
            World { format, slack, seed, meter, choices: Choices::replaying(id), ..World::default() },
        )
    }

    /// If the run is sealed, its files and certificates follow this schedule's date too.
    fn starting_on(epoch: Epoch, mut world: World) -> Self {
        (world.meter.start)();
        world.clock.calendar.epoch = epoch;
        let calendar = world.clock.calendar.clone();
        minode_world::calendar::follow(move || calendar.now());
        Self(RefCell::new(world))
    }

    pub(crate) fn epoch(&self) -> Epoch {
        self.0.borrow().clock.calendar.epoch
    }

    /// Makes this process one that the explorer hears from.
    pub(crate) fn report_to(&self, journal: Journal, slack: Slack) {
        let world = &mut *self.0.borrow_mut();
        world.slack = slack;
        world.choices.journal = Some(journal);
    }

    /// Gives the process its orders from here on.
    pub(crate) fn follow(&self, plan: Plan, duty: Duty) {
        let world = &mut *self.0.borrow_mut();
        world.seed = plan.seed;
        world.moments.duty = duty;
        world.choices.plan = Some(plan);
        world.follow_scope();
    }

    /// Tells the explorer what it could prepare ahead of later runs, if it wants to know.
    pub fn suggest_warm_up(&self, hints: impl FnOnce() -> Vec<String>) {
        let choices = &self.0.borrow().choices;
        if choices.plan.as_ref().is_some_and(|plan| plan.surveys) {
            choices.record(|| Record::WarmUp(hints()));
        }
    }

    fn pass_moment(&self, moment: Moment) {
        let serve = self.0.borrow_mut().pass_moment(moment);
        if let Some(serve) = serve {
            let (plan, duty) = serve();
            self.follow(plan, duty);
        }
    }
}

impl World {
    fn remember(&mut self, seen: impl Hash) {
        if self.choices.is_exploring() {
            self.history = digest((self.history, seen));
        }
    }

    fn report(&self, fact: Fact) {
        if self.choices.is_recording() {
            self.choices.record(|| Record::Fact(fact));
        }
    }

    /// Picks an option. `detail` is whatever tells this choice from others of its kind in the same state.
    fn choose(&mut self, choice: &Choice, detail: impl Hash) -> usize {
        if !self.choices.is_open(choice) {
            return 0;
        }
        if let Some(link) = &self.link {
            return link.choose(choice, digest((detail, self.own_state())));
        }
        let situation =
            if self.choices.is_recording() { self.situation(choice.kind, detail) } else { Situation::default() };
        self.choices.choose(choice, situation)
    }

    fn situation(&mut self, kind: Kind, detail: impl Hash) -> Situation {
        let now = self.clock.now();
        let beside_the_pool = digest((
            kind,
            detail,
            self.history,
            self.clock.digest(),
            self.sources.digest(now),
            self.threads.digest(now),
        ));
        Situation {
            episodes: std::mem::take(&mut self.connections.episodes),
            state: digest((beside_the_pool, self.pool.digest(now))),
            crowd: (kind == Kind::Finish).then(|| self.pool.crowd(beside_the_pool, now)).flatten(),
            stretch: self.stretch,
        }
    }

    fn go_outside(&mut self, what: &'static str) {
        self.threads.let_go(what);
        if !std::mem::replace(&mut self.outside, true) {
            self.outsider = Some(what);
            self.choices.record(|| Record::Outside(what.to_owned()));
        }
    }

    fn note_draw(&mut self) {
        if !std::mem::replace(&mut self.has_drawn, true) {
            self.choices.record(|| Record::Drew);
        }
    }

    fn draw(&mut self) -> f64 {
        self.note_draw();
        self.random.get_or_insert_with(|| fastrand::Rng::with_seed(self.seed)).f64()
    }

    fn begin_callback(&mut self, task: TaskId) {
        self.clock.note_callback(task);
        self.end_call(task);
        if !self.choices.is_exploring() {
            return;
        }
        self.lineage.enter(task);
        self.remember(self.lineage.of(task));
        self.see_callback(task);
        if self.choices.made > self.stretch_start && self.has_nothing_in_flight_but(task) {
            self.stretch += 1;
            self.stretch_start = self.choices.made;
        }
    }

    fn has_nothing_in_flight_but(&self, task: TaskId) -> bool {
        self.pool.has_no_calls()
            && self.sources.are_idle()
            && self.threads.is_empty()
            && !self.clock.has_other_timer_within(self.slack.io, task)
    }

    fn set_gauge(&self, gauge: Gauge, value: u64) {
        if let Some(journal) = &self.choices.journal {
            journal.set(gauge, value);
        }
    }

    fn begin_compiling(&mut self, source: &str) {
        self.set_gauge(Gauge::LastLoad, u64::MAX);
        if !self.has_telltales && telltales::are_in(source) {
            self.has_telltales = true;
            self.report(Fact::Telltales);
        }
    }

    fn hear(&mut self, note: Note<'_>) {
        match note {
            Note::Access(footprint) => self.access(footprint),
            Note::Callback(task) => self.begin_callback(task),
            Note::Tagged(handle, task) => {
                if self.sources.tag(handle, task, self.lineage.of(task)) && self.choices.is_exploring() {
                    self.connections.note_opened(handle);
                }
            }
            Note::TimerEnded(task) => self.clock.forget(task),
            Note::SlowStep => self.clock.allow(self.slack.slow_step),
            Note::Outside(what) => self.go_outside(what),
            Note::Computed(estimate) => self.work(Effort::of_job(estimate)),
            Note::SeesThreads(means) => {
                self.threads.seen_through = Some(means);
                self.check_threads_are_unseen();
            }
            Note::Refused(what) => self.choices.record(|| Record::Refused(what.to_owned())),
            Note::Posting | Note::Test(_) => {}
            _ if !self.choices.is_exploring() => {}
            Note::Output => self.connections.note_visible(),
            Note::Compiling(source) => self.begin_compiling(source),
            Note::Compiled { failed } => {
                self.set_gauge(Gauge::LastLoad, Gauge::now());
                if std::mem::replace(&mut self.last_module_refused, failed) != failed {
                    self.choices.record(|| Record::Compiled { failed });
                }
            }
            Note::Created(task) => self.lineage.add(task),
            Note::Phase(phase) => self.begin_phase(phase),
            Note::Delivering { handle, fd, readiness } => self.begin_event(handle, fd, readiness),
            Note::Delivered => self.end_episode(),
            Note::Used(handle) => self.connections.note_use(handle),
        }
    }

    /// Tells the explorer all that is left to tell, as the process ends.
    fn close_journal(&mut self) {
        self.connections.note_visible();
        self.end_episode();
        if !minode_world::calendar::was_read() {
            self.choices.record(|| Record::Undated);
        }
        let episodes = std::mem::take(&mut self.connections.episodes);
        self.choices.record(|| Record::Ended(Situation { episodes, state: self.history, ..Situation::default() }));
    }

    /// Ends an explored run that would not end by itself, or not yet.
    fn give_up(&mut self, why: Record) -> ! {
        self.close_journal();
        self.choices.record(|| why);
        crate::watch::sys::exit_at_once(1)
    }
}

impl Schedule for Controlled {
    fn now(&self, reading: Reading) -> Duration {
        let world = &mut *self.0.borrow_mut();
        if reading != Reading::Passive {
            world.charge_steps();
        }
        world.read_clock(reading)
    }

    fn wall_clock(&self) -> Duration {
        self.0.borrow_mut().read_wall_clock()
    }

    fn date(&self) -> Duration {
        let world = &mut *self.0.borrow_mut();
        world.charge_steps();
        world.read_date()
    }

    fn random(&self) -> Option<f64> {
        Some(self.0.borrow_mut().draw())
    }

    fn skip_wait(&self, time: Option<Duration>) -> bool {
        let world = &mut *self.0.borrow_mut();
        if !world.threads.is_empty() {
            world.go_outside("Atomics.wait beside a worker");
        }
        if world.format != Format::First {
            world.clock.spend(time.unwrap_or_default());
        }
        time.is_some() && !world.outside
    }

    fn for_thread(&self, task: TaskId) -> ThreadSchedule {
        self.0.borrow_mut().adopt_thread(task)
    }

    fn delay_start(&self, time: Duration) {
        let world = &mut *self.0.borrow_mut();
        world.charge_steps();
        world.delay_start(time);
    }

    fn submit(&self, job: PoolJob, _: &Machine, trace: &Trace) {
        let world = &mut *self.0.borrow_mut();
        world.charge_steps();
        world.submit(job, trace);
    }

    fn poll(&self, machine: &Machine, wait: Wait, batch: &mut Vec<Ready>) {
        let world = &mut *self.0.borrow_mut();
        world.charge_steps();
        world.poll(machine, wait, batch);
    }

    fn join_pool(&self) {
        let world = &mut *self.0.borrow_mut();
        world.join_pool();
        world.choices.finish();
        world.mark_exit();
        world.close_journal();
    }

    fn note(&self, note: Note<'_>) {
        if matches!(note, Note::Access(_) | Note::Created(_) | Note::Phase(_) | Note::SlowStep) {
            self.pass_moment(Moment::Plain);
        }
        if let Note::Test(note) = note
            && self.0.borrow_mut().hear_of_test(note)
        {
            self.pass_moment(Moment::Mark);
        }
        self.0.borrow_mut().hear(note);
        if matches!(note, Note::Compiled { .. }) {
            self.pass_moment(Moment::EndOfLoad);
        }
    }
}
