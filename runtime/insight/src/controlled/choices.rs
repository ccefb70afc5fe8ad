//! The choices of a run: what they are about, and counting them as a plan makes them.

use serde::{Deserialize, Serialize};

use super::plan::Misfit;
use super::{Anchor, Journal, Plan, Point, Record, ReplayId, Situation, digest};

/// The exit code of a replay that the script does not fit.
const MISFIT: i32 = 2;

/// What a choice is about. The numbers are part of the replay format; format 1 ends with `Deliver`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// Whether the loop waits for the entry script's 1 ms timers.
    Start = 1,
    /// How far the clock has moved when a timer is started.
    TimerStart = 2,
    /// How far it has moved at a timers pass.
    Timers = 3,
    /// Which job takes effect before something that it conflicts with.
    Effect = 4,
    /// Which job finishes next in a poll, if any.
    Finish = 5,
    /// Which ready source a poll delivers next, if any.
    Deliver = 6,
    /// Whether a computation on the loop's thread takes its usual time, or less.
    Work = 7,
    /// Whether `Date` has yet to reach the loop's millisecond.
    Date = 8,
    /// Which worker goes on next, if any.
    Thread = 9,
}

impl Kind {
    /// Whether the options wait in line, so that taking one makes those before it late.
    pub(crate) fn is_queue(self) -> bool {
        matches!(self, Self::Finish | Self::Deliver | Self::Thread)
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Start => "whether the first timers are due",
            Self::TimerStart => "when a timer starts",
            Self::Timers => "which timers are due",
            Self::Effect => "which file operation goes first",
            Self::Finish => "which pool job finishes next",
            Self::Deliver => "which socket or message comes next",
            Self::Work => "how long a computation takes",
            Self::Date => "what Date says",
            Self::Thread => "which worker goes on",
        }
    }
}

/// What an option moves: one trip of a call, one event of a socket, one stint of a worker, or a timer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Step {
    /// The [name](super::lineage) of the call, socket, worker or timer.
    pub(crate) owner: u64,
    /// Which of its steps this is, from 0.
    pub(crate) number: u32,
}

impl Step {
    /// The option that moves nothing.
    pub(crate) const NONE: Self = Self { owner: 0, number: 0 };

    pub(super) fn first_of(owner: u64) -> Self {
        Self { owner, number: 0 }
    }

    /// Stands for all the steps of this one's owner but the first.
    pub(crate) fn and_its_like(self) -> Self {
        Self { number: u32::MAX, ..self }
    }
}

/// Something to decide. Option 0 is the default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) kind: Kind,
    /// The operation that any other option makes late, if that is the same for all of them.
    pub(crate) subject: Option<u64>,
    pub(crate) options: Vec<Step>,
}

impl Choice {
    pub(super) fn among(kind: Kind, options: Vec<Step>) -> Self {
        Self { kind, subject: None, options }
    }

    pub(super) fn about(kind: Kind, subject: u64, options: Vec<Step>) -> Self {
        Self { kind, subject: Some(subject), options }
    }

    /// The options that have to wait if this one is taken. There are none if it hurries a job that is not due.
    pub(crate) fn passed_over(&self, option: usize) -> impl Iterator<Item = (usize, Step)> {
        let earlier = &self.options[..option];
        let is_in_line =
            self.kind.is_queue() && !earlier.contains(&Step::NONE) && !earlier.contains(&self.options[option]);
        let earlier = if is_in_line { earlier } else { &[] };
        earlier.iter().copied().enumerate().filter(|(at, step)| !earlier[..*at].contains(step))
    }

    /// The operation that a step in line belongs to. A call's trips are one operation, and a socket's events are many.
    pub(crate) fn operation_of(&self, step: Step) -> u64 {
        if self.kind == Kind::Finish { step.owner } else { digest(step) }
    }

    /// The operations that this option moves out of their default place.
    pub(crate) fn moved_by(&self, option: usize) -> Vec<u64> {
        let mut moved: Vec<_> = self.passed_over(option).map(|(_, step)| self.operation_of(step)).collect();
        if option > 0 && moved.is_empty() {
            moved.push(self.subject.unwrap_or_else(|| self.operation_of(self.options[option])));
        }
        moved
    }
}

#[derive(Default)]
pub(super) struct Choices {
    /// `None` if every choice is the default and nobody is counting.
    pub(super) plan: Option<Plan>,
    pub(super) made: u32,
    /// The number of the first choice that the explorer hears of.
    pub(super) recorded_from: u32,
    pub(super) has_departed: bool,
    shape: u32,
    /// For a replay: its id, to hold the run to.
    replaying: Option<ReplayId>,
    pub(super) journal: Option<Journal>,
}

impl Choices {
    pub(super) fn replaying(id: &ReplayId) -> Self {
        Self { plan: Some(Plan::repeating(id)), replaying: Some(id.clone()), ..Self::default() }
    }

    /// The shape begins anew, so that a test's replay does not depend on the tests before it.
    pub(super) fn pass_mark(&mut self, anchor: Anchor) {
        self.shape = 0;
        if let Some(plan) = self.plan.as_mut().filter(|plan| plan.anchor == Some(anchor)) {
            plan.anchor = None;
            plan.departures.iter_mut().for_each(|departure| departure.at = departure.at.saturating_add(self.made));
        }
    }

    /// Whether options have to be worked out at all.
    pub(super) fn are_counted(&self) -> bool {
        self.plan.is_some()
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.journal.is_some()
    }

    pub(super) fn record(&self, record: impl FnOnce() -> Record) {
        if let Some(journal) = &self.journal {
            journal.write(&record());
        }
    }

    /// Whether the search can still branch on what this run does.
    pub(super) fn is_recording(&self) -> bool {
        self.is_exploring() && self.made.checked_sub(self.recorded_from).is_some_and(|seen| seen < Journal::MOST_POINTS)
    }

    pub(super) fn is_open(&self, choice: &Choice) -> bool {
        choice.options.len() > 1 && self.are_counted()
    }

    /// Makes an [open](Self::is_open) choice.
    pub(super) fn choose(&mut self, choice: &Choice, situation: Situation) -> usize {
        let (at, is_recording) = (self.made, self.is_recording());
        self.made = self.made.saturating_add(1);
        self.shape = extend_shape(self.shape, choice.kind, choice.options.len());
        let shape = short_shape(self.shape);
        let subject = choice.kind.subject();
        if self.replaying.as_ref().and_then(|id| id.end).is_some_and(|end| at >= end.choices) {
            self.misfit(at, &format!("the recorded run had ended, but this one has to choose {subject}"));
        }
        let plan = self.plan.as_mut().filter(|plan| plan.anchor.is_none() && at >= self.recorded_from);
        let chosen = match plan.map_or(Ok(0), |plan| plan.decide(at, shape, choice)) {
            Ok(chosen) => chosen,
            Err(Misfit) => self.misfit(at, &format!("it has to choose {subject}, which is not what was recorded")),
        };
        self.has_departed |= chosen != 0;
        if at.checked_sub(self.recorded_from) == Some(Journal::MOST_POINTS) {
            self.record(|| Record::TooLong);
        }
        if is_recording || chosen != 0 {
            self.record(|| Record::Point(Point { at, shape, choice: choice.clone(), chosen, situation }));
        }
        chosen
    }

    /// Checks, as the process ends, that the run was the whole of what its id describes.
    pub(super) fn finish(&mut self) {
        let end = self.replaying.as_ref().and_then(|id| id.end);
        let has_departures_left = self.plan.as_ref().is_some_and(|plan| !plan.departures.is_empty());
        if self.plan.as_ref().is_some_and(|plan| plan.anchor.is_some()) {
            self.misfit(self.made, "the test that it is about has not run");
        }
        if has_departures_left || end.is_some_and(|end| end.choices > self.made) {
            self.misfit(self.made, "the script has ended, but the recorded run went on");
        }
        if end.is_some_and(|end| end.shape != short_shape(self.shape)) {
            self.misfit(self.made.saturating_sub(1), "the choices up to here were not the recorded ones");
        }
    }

    fn misfit(&mut self, at: u32, why: &str) -> ! {
        self.record(|| Record::Diverged);
        if let Some(id) = &self.replaying {
            eprintln!("minode: the script does not fit replay {id} at step {}: {why}.", at + 1);
            eprintln!("Explore it again for new ids.");
        }
        std::process::exit(MISFIT)
    }
}

/// FNV-1a over each choice's kind and number of options. It is part of the replay format.
fn extend_shape(shape: u32, kind: Kind, options: usize) -> u32 {
    [kind as u32, options as u32].iter().fold(shape, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193))
}

fn short_shape(shape: u32) -> u16 {
    ((shape ^ (shape >> 12) ^ (shape >> 24)) & 0xfff) as u16
}
