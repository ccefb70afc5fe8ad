//! Turning events into steps.

mod reasons;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use minode_loop::examination::{Frame, Tick};
use minode_loop::trace::{Construct, Event, Phase, Position, TaskId, TaskKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::reasons::Queues;
use super::ancestry::{Ancestry, Birth, Descent};
use super::links::{Links, Sender};
use super::order::{Order, Source, Waiting};
use super::output::{Collector, Output};
use super::pool::Pool;
use super::waits::Waits;
use super::why::{Reason, Why, rule};
use super::{BlockingCall, Explanation, Function, Step, StepError};
use crate::controlled::digest;
use crate::profile::Profile;
use crate::tracker::{Origin, Task, Tracker};
use crate::watch::{Ending, Reader, Wants};
use crate::{Line, Places};

/// How many different lines are remembered as having run in one step.
const LINES_PER_STEP: usize = 32;

/// What an [`Explainer`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Also keep the callbacks of the runtime and of packages, which are otherwise folded into their cause.
    pub all: bool,
    /// Also keep what the viewer needs: the contents of the queues, and the lines that each step ran.
    pub queues: bool,
    /// The scripts are lines typed at a prompt, which need no steps.
    pub is_prompt: bool,
    /// Have the script stopped after this many callbacks, since every one of them takes memory.
    pub max_steps: usize,
    /// The same for the bytes that it writes.
    pub max_output: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { all: false, queues: false, is_prompt: false, max_steps: 1_000_000, max_output: 16 << 20 }
    }
}

/// A point in the run.
#[derive(Clone, Copy, Debug)]
struct Moment {
    time: Duration,
    turn: u64,
    phase: Phase,
}

impl Default for Moment {
    fn default() -> Self {
        Self { time: Duration::ZERO, turn: 0, phase: Phase::Main }
    }
}

#[derive(Clone, Copy)]
struct Timer {
    /// In milliseconds.
    delay: u64,
    due: Duration,
}

/// What is known about a task from before it runs.
#[derive(Clone, Copy, Default)]
struct Notes {
    birth: Birth,
    /// The kind of the callback that queued it.
    queued_by: Option<TaskKind>,
    /// The number of the drain in which it was queued.
    drain: u64,
    /// For a timer, when it was last set.
    queued: Moment,
    timer: Option<Timer>,
}

/// What is known about a promise's handler.
#[derive(Clone, Copy)]
struct Handler {
    birth: Birth,
    was_settled: bool,
}

/// The outermost callback in progress.
struct Current {
    task: TaskId,
    kind: TaskKind,
    /// As they were when it began.
    notes: Notes,
    ran: Moment,
    descent: Descent,
    ticks_waiting: bool,
    microtasks_waiting: bool,
    /// If it is a promise job.
    handler: Option<Handler>,
    has_queued_microtask: bool,
    ran_own_code: bool,
    function: Option<Function>,
    event: Option<Arc<str>>,
    /// The size and the limit of a stream's buffer that it has filled.
    filled: Option<(u64, u64)>,
    /// The write that had filled a buffer which it has emptied.
    emptied: Option<Birth>,
    error: Option<StepError>,
    lines: Vec<Line>,
}

/// The callback of the loop whose drain is in progress.
struct Opener {
    task: TaskId,
    label: &'static str,
    source: Source,
    /// The id of its wait.
    wait: u64,
    reason: Reason,
    /// Whether it, or something in its drain, is shown by default.
    has_step: bool,
    /// The same with `--all`.
    has_row: bool,
}

/// Builds an [`Explanation`] from a trace. Each step is there to be read as soon as its callback has returned.
pub struct Explainer {
    options: Options,
    tracker: Tracker<Notes>,
    ancestry: Ancestry,
    links: Links,
    pool: Pool,
    waits: Waits,
    waiting: Waiting,
    queues: Queues,
    output: Collector,
    profile: Profile,
    steps: Vec<Step>,
    blocking_calls: Vec<BlockingCall>,
    folded: u64,
    current: Option<Current>,
    opener: Option<Opener>,
    /// The read that is being dealt with, and whether it has found the end.
    reading: Option<(Sender, bool)>,
    handlers: FxHashMap<u64, Handler>,
    /// Who has rejected each promise in this drain.
    rejections: FxHashMap<u32, Birth>,
    /// Who has filled each stream's buffer.
    full_streams: FxHashMap<u64, Birth>,
    names: FxHashSet<Arc<str>>,
    /// The only step is a script that has run none of the user's code, so it may be loading an ES module.
    is_loading: bool,
    /// The rest of standard error is the report of an error that is on its step already.
    is_dying: bool,
}

impl Reader for Explainer {
    fn wants(&self) -> Wants {
        Wants { samples: self.options.queues.then_some(Wants::USUAL_INTERVAL), ..Wants::TRACE }
    }

    fn sample(&mut self, tick: Tick, stack: Vec<Frame>) {
        self.profile.add(tick, stack);
    }

    fn event(&mut self, time: Duration, event: &Event) {
        self.tracker.apply(time, event);
        self.pool.event(&self.tracker, event);
        self.waiting.event(event);
        match *event {
            Event::Queued { task, kind, label, at } => self.queued(task, kind, label, at),
            Event::TimerSet { task, delay, due } => self.timer_set(task, delay, due),
            Event::Started { task } => self.started(task),
            Event::Finished { threw, .. } if self.tracker.depth() == 0 => self.finished(threw),
            Event::Subscribed { reaction, construct, at } => self.subscribed(reaction, construct, at),
            Event::AlreadySettled { reaction } => {
                self.handlers.entry(reaction).and_modify(|handler| handler.was_settled = true);
            }
            Event::Rejected { rejection } => drop(self.rejections.insert(rejection, self.ancestry.birth((), None))),
            Event::Threw { ref message, at, rejection } => self.threw(message, at.map(Line::from), rejection),
            Event::Fatal { .. } => self.is_dying = true,
            Event::Sent { link, bytes } => self.links.sent(link, bytes, self.ancestry.birth(link_site(bytes), None)),
            Event::Received { link, bytes } => {
                self.reading = self.links.received(link, bytes).map(|sender| (sender, bytes == 0));
            }
            Event::ReadOver => self.reading = None,
            Event::Exiting { at, .. } => self.passed(at),
            Event::Output { fd, ref bytes, at } => self.wrote(fd, bytes, at),
            Event::SyncStarted { label, at } => self.began_blocking(label, at),
            Event::SyncFinished => {
                if let Some(call) = self.blocking_calls.last_mut() {
                    call.end.get_or_insert(self.tracker.now);
                }
            }
            _ => self.describe_current(event),
        }
        if self.options.queues {
            self.waits.event(&self.tracker, event, |notes| notes.birth);
        }
    }

    fn has_seen_enough(&self, _: Duration) -> bool {
        self.ancestry.count() as usize > self.options.max_steps || self.has_too_much_output()
    }
}

/// The end of a connection is told from its writes.
fn link_site(bytes: u64) -> &'static str {
    if bytes == 0 { "end" } else { "write" }
}

impl Explainer {
    /// An explainer for a run of `script`.
    pub fn new(script: &Path, options: Options) -> Self {
        Self {
            options,
            tracker: Tracker::new(script),
            ancestry: Ancestry::default(),
            links: Links::default(),
            pool: Pool::default(),
            waits: Waits::default(),
            waiting: Waiting::default(),
            queues: Queues::default(),
            output: Collector::default(),
            profile: Profile::default(),
            steps: Vec::new(),
            blocking_calls: Vec::new(),
            folded: 0,
            current: None,
            opener: None,
            reading: None,
            handlers: FxHashMap::default(),
            rejections: FxHashMap::default(),
            full_streams: FxHashMap::default(),
            names: FxHashSet::default(),
            is_loading: false,
            is_dying: false,
        }
    }

    /// The steps so far.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Names for the lines of those steps.
    pub fn places(&self) -> &Places {
        &self.tracker.places
    }

    /// Whether the script has written more than is kept.
    pub fn has_too_much_output(&self) -> bool {
        self.output.total > self.options.max_output
    }

    /// Makes a step of the callback in progress, as the process is ending in it.
    pub(crate) fn cut_short(&mut self) {
        self.finished(false);
    }

    /// Ends the explanation. `silence` is how long the script lived after its last event.
    pub fn finish(mut self, ending: Ending, silence: Duration) -> Explanation {
        self.tracker.now += silence.max(Duration::from_nanos(1));
        self.cut_short();
        let rest = self.output.take_rest();
        self.add_outside_output(rest);
        Explanation {
            waits: self.waits.finish(|birth, label| wait_id(self.ancestry.of(birth), label)),
            steps: self.steps,
            jobs: self.pool.jobs,
            blocking_calls: self.blocking_calls,
            threads: self.pool.threads,
            folded: self.folded,
            undecided_because: None,
            ending,
            samples: self.profile.to_timeline(&self.tracker.places, |time| self.tracker.since_start(time)),
            places: self.tracker.places,
        }
    }

    fn moment(&self) -> Moment {
        Moment { time: self.tracker.now, turn: self.tracker.turn, phase: self.tracker.phase }
    }

    /// A long run has few names, many times over.
    fn shared(&mut self, name: &str) -> Arc<str> {
        self.names.get(name).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.insert(Arc::clone(&name));
            name
        })
    }

    /// Takes the events that say what the running callback is about.
    fn describe_current(&mut self, event: &Event) {
        let Some(mut current) = self.current.take() else { return };
        match *event {
            Event::Reacted { reaction, .. } => current.handler = self.handlers.remove(&reaction),
            Event::Entered { at, ref name } => {
                current.ran_own_code = true;
                current.function =
                    Some(Function { at: at.into(), name: name.as_deref().map(|name| self.shared(name)) });
            }
            Event::Emitting { ref source, ref name } => {
                current.event = Some(self.shared(&format!("{source} '{name}'")))
            }
            Event::Filled { stream, waiting, limit } => {
                current.filled = Some((waiting, limit));
                self.full_streams.insert(stream, self.ancestry.birth((), None));
            }
            Event::Emptied { stream } => {
                current.emptied = self.full_streams.remove(&stream);
                if current.function.is_none() {
                    current.event = Some(self.shared("stream 'drain'"));
                }
            }
            _ => {}
        }
        self.current = Some(current);
    }

    /// Notes that user code was running at `at`.
    fn passed(&mut self, at: Option<Position>) {
        let (Some(current), Some(line)) = (&mut self.current, at.and_then(|at| at.own).map(Line::from)) else { return };
        current.ran_own_code = true;
        if self.options.queues && current.lines.len() < LINES_PER_STEP && !current.lines.contains(&line) {
            current.lines.push(line);
        }
    }

    fn began_blocking(&mut self, label: &'static str, at: Option<Position>) {
        self.passed(at);
        if self.blocking_calls.len() < self.options.max_steps {
            let at = self.tracker.lines_for(at).user();
            self.blocking_calls.push(BlockingCall { label, at, start: self.tracker.now, end: None });
        }
    }

    fn wrote(&mut self, fd: i32, bytes: &[u8], at: Option<Position>) {
        self.passed(at);
        if fd == 1 || !self.is_dying {
            self.output.add(fd, bytes);
        }
        if self.current.is_none() {
            let output = self.output.take();
            self.add_outside_output(output);
        }
    }

    fn add_outside_output(&mut self, output: Output) {
        let Moment { time, turn, phase } = self.moment();
        match self.steps.last_mut() {
            _ if output.is_empty() || self.options.is_prompt => {}
            Some(last) if last.kind.is_none() => last.output.append(output),
            _ => self.steps.push(Step::outside(turn, phase, time, output)),
        }
    }

    /// An error belongs to the step that made it inevitable, which may be over.
    fn threw(&mut self, message: &str, at: Option<Line>, rejection: Option<u32>) {
        let (Some(current), Some(task)) = (&mut self.current, self.tracker.running()) else { return };
        let culprit = match rejection {
            Some(rejection) => {
                let rejecter = self.rejections.get(&rejection).map(|&birth| self.ancestry.of(birth));
                rejecter.filter(|rejecter| !rejecter.has_waited).and_then(|rejecter| rejecter.step)
            }
            // The loader raises the failure of a module some microtasks later.
            None if task.kind == TaskKind::Microtask && task.origin != Origin::User && !current.ran_own_code => {
                current.descent.step.filter(|_| !current.descent.has_waited)
            }
            None => None,
        };
        let error =
            |line| StepError { message: message.to_owned(), at: at.or(line), is_rejection: rejection.is_some() };
        match culprit.map(|index| &mut self.steps[index as usize]).filter(|step| step.error.is_none()) {
            Some(step) => step.error = Some(Box::new(error(step.scheduled_at))),
            None => drop(current.error.get_or_insert(error(task.lines().user()))),
        }
    }

    fn queued(&mut self, id: TaskId, kind: TaskKind, label: &'static str, at: Option<Position>) {
        self.passed(at);
        if let Some(current) = &mut self.current {
            current.has_queued_microtask |= kind == TaskKind::Microtask;
        }
        let (birth, queued) = (self.ancestry.birth(label, at), self.moment());
        let task = self.tracker.task_mut(id);
        self.queues.join(task);
        // How many ticks the library takes can vary from run to run.
        let birth = if task.is_drained() && task.origin != Origin::User { birth.among_its_like() } else { birth };
        let queued_by = self.current.as_ref().map(|current| current.kind);
        task.notes = Notes { birth, queued_by, drain: self.queues.drain, queued, timer: None };
    }

    fn timer_set(&mut self, task: TaskId, delay: u64, due: u64) {
        let (due, queued) = (self.tracker.since_start(Duration::from_millis(due)), self.moment());
        let notes = &mut self.tracker.task_mut(task).notes;
        notes.queued = queued;
        notes.timer = Some(Timer { delay, due });
    }

    fn subscribed(&mut self, reaction: u64, construct: Construct, at: Option<Position>) {
        self.passed(at);
        // A promise that never settles would keep its entry for good.
        if self.handlers.len() > self.options.max_steps {
            self.handlers.clear();
        }
        self.handlers.insert(reaction, Handler { birth: self.ancestry.birth(construct, at), was_settled: false });
    }

    /// A callback inside another one is a part of that one's step.
    fn started(&mut self, id: TaskId) {
        let (ran, is_nested) = (self.moment(), self.tracker.depth() > 1);
        let task = self.tracker.task_mut(id);
        self.queues.leave(task);
        if is_nested {
            return;
        }
        let (kind, label, notes) = (task.kind, task.label, task.notes);
        let mut descent = self.ancestry.of(notes.birth);
        if !task.is_drained() && kind != TaskKind::Rejection {
            let wait = wait_id(descent, label);
            if let Some((sender, _)) = self.reading {
                let name = digest((descent.name, self.ancestry.of(sender.opening).name));
                descent = self.ancestry.of(sender.write);
                descent.name = name;
            }
            let (source, reason) = self.arrival(id, kind, notes);
            self.waiting.serve(id, source);
            self.rejections.clear();
            self.queues.drain += u64::from(kind != TaskKind::Script);
            self.opener = Some(Opener { task: id, label, source, wait, reason, has_step: false, has_row: false });
        }
        self.ancestry.begin();
        self.current = Some(Current {
            task: id,
            kind,
            notes,
            ran,
            descent,
            ticks_waiting: self.queues.ticks > 0,
            microtasks_waiting: self.queues.microtasks > 0,
            handler: None,
            has_queued_microtask: false,
            ran_own_code: false,
            function: None,
            event: None,
            filled: None,
            emptied: None,
            error: None,
            lines: Vec::new(),
        });
    }

    fn finished(&mut self, threw: bool) {
        let Some(mut current) = self.current.take() else { return };
        self.queues.has_thrown |= threw;
        let output = self.output.take();
        // A promise job is the same job whoever has settled its promise.
        if let Some(handler) = current.handler {
            current.descent.name = self.ancestry.of(handler.birth).name;
        }
        let is_own = self.is_own(&current) || !output.is_empty();
        let is_entry_module = self.is_loading && self.is_module_body(&current);
        if self.options.is_prompt && current.kind == TaskKind::Script {
            self.ancestry.finish_shown(None, None, current.descent);
            self.note_shown(true);
        } else if is_entry_module && !self.options.all {
            self.join_script(current, output);
        } else if is_entry_module {
            let id = Some(self.steps[0].id);
            self.ancestry.finish_shown(Some(self.steps.len()), id, current.descent);
            self.add_step(current, output, None);
        } else if is_own || self.options.all {
            let id = is_own.then(|| self.new_id(&current));
            self.ancestry.finish_shown(Some(self.steps.len()), id, current.descent);
            self.add_step(current, output, id);
        } else {
            self.folded += 1;
            self.ancestry.finish_folded(current.descent, !self.running(&current).is_drained());
        }
        self.is_loading &= !is_entry_module;
    }

    /// The task of the callback that has just finished.
    fn running(&self, current: &Current) -> &Task<Notes> {
        self.tracker.task(current.task).expect("a task is kept until the next one starts")
    }

    /// Whether a callback is shown by default, even if it has written nothing.
    fn is_own(&self, current: &Current) -> bool {
        let task = self.running(current);
        let is_noticed =
            current.ran_own_code || current.error.is_some() || current.filled.is_some() || current.emptied.is_some();
        let is_asked_for = match (task.is_drained(), &self.opener) {
            (true, _) => task.origin == Origin::User,
            (false, Some(opener)) => opener.task == current.task && opener.source != Source::Event,
            (false, None) => false,
        };
        task.kind == TaskKind::Script || is_noticed || (is_asked_for && task.is_own())
    }

    fn is_module_body(&self, current: &Current) -> bool {
        let is_resumed = self.running(current).job.is_some_and(|job| job.construct.awaits());
        let is_top_level = current.function.as_ref().is_some_and(|function| function.name.is_none());
        is_top_level && current.kind == TaskKind::Microtask && !is_resumed
    }

    fn call_of(&self, current: &Current, output: &Output) -> &'static str {
        match self.running(current).label {
            _ if self.is_module_body(current) => "module body",
            // What a worker prints is sent to its parent, which writes it.
            "port.on('message')" if !current.ran_own_code && !output.is_empty() => "output of a worker",
            label => label,
        }
    }

    /// The entry script only loads an ES module. Its body is what the user knows as the script.
    fn join_script(&mut self, current: Current, output: Output) {
        let script = &mut self.steps[0];
        script.output.append(output);
        script.lines.extend(current.lines);
        script.why = Why { filled: current.filled, ..Reason::Rule(rule::MODULE).into() };
        script.end = self.tracker.now;
        self.folded += 1;
        self.ancestry.finish_shown(Some(0), Some(script.id), current.descent);
    }

    fn new_id(&mut self, current: &Current) -> u64 {
        let function = current.function.as_ref().map(|function| self.tracker.places.key(function.at));
        let label = current.event.as_deref().unwrap_or(self.running(current).label);
        self.ancestry.new_id((current.descent.name, label, function))
    }

    fn note_shown(&mut self, is_own: bool) {
        self.waiting.had_choice &= !is_own;
        if let Some(opener) = &mut self.opener {
            opener.has_step |= is_own;
            opener.has_row = true;
        }
    }

    /// `id` is `None` for a step that only `--all` shows.
    fn add_step(&mut self, current: Current, output: Output, id: Option<u64>) {
        let index = self.steps.len();
        let why = self.why(&current, index);
        let task = self.running(&current);
        let (lines, is_script) = (task.lines(), current.kind == TaskKind::Script);
        let opener = self.opener.as_ref().filter(|opener| !opener.has_step);
        let is_fixed = opener.is_none() || !self.waiting.had_choice || (id.is_none() && task.is_drained());
        let served = opener.map_or(current.task, |opener| opener.task);
        let step = Step {
            id: id.unwrap_or_else(|| digest((current.descent.name, index))),
            is_own: id.is_some(),
            wait: opener
                .map_or_else(|| wait_id(self.ancestry.of(current.notes.birth), task.label), |opener| opener.wait),
            source: self.opener.as_ref().map(|opener| opener.source).unwrap_or_default(),
            turn: current.ran.turn,
            phase: current.ran.phase,
            kind: Some(current.kind),
            call: self.call_of(&current, &output),
            event: current.event.filter(|_| !is_script),
            shows_function: !task.job.is_some_and(|job| job.construct.awaits()),
            function: current.function.filter(|_| !is_script),
            scheduled_at: lines.user(),
            via: lines.via(),
            cause: current.descent.step.map(|index| index as usize),
            output,
            why,
            order: if is_fixed || is_script { Order::Guaranteed } else { Order::Unknown },
            error: current.error.map(Box::new),
            lines: current.lines,
            start: current.ran.time,
            end: self.tracker.now,
        };
        self.is_loading = if is_script { !current.ran_own_code } else { self.is_loading && !step.is_own };
        if self.options.queues {
            self.waits.led_to([served, current.task], index);
        }
        self.note_shown(step.is_own);
        self.steps.push(step);
    }
}

fn wait_id(descent: Descent, label: &str) -> u64 {
    digest((descent.name, label))
}
