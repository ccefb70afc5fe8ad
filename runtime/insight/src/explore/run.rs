//! What one run did, as its journal and its output tell.

use rustc_hash::FxHashSet;

use super::retrace::Progress;
use super::{Cause, Ending, Failure, Gap};
use crate::controlled::{Anchor, Checkpoint, Delay, Episode, Epoch, Fact, Mark, Point, Record, Situation, digest};

/// How much of the output of a run that was killed tells it from another. The rest depends on the machine's speed.
const LINES_BEFORE_KILL: usize = 50;

/// How the process of a run came to its end.
pub(super) struct Exit {
    pub(super) ending: Ending,
    /// The loop had made at least this many turns.
    pub(super) turns: u64,
}

/// What tells outcomes apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    stdout: String,
    ending: Ending,
    failures: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) seed: u64,
    /// The default one, if the run would have been the same on any date.
    pub(super) epoch: Epoch,
    pub(super) stdout: String,
    pub(super) stderr: String,
    pub(super) ending: Ending,
    pub(super) turns: u64,
    pub(super) points: Vec<Point>,
    /// What came after the last choice.
    pub(super) end: Situation,
    pub(super) facts: Vec<Fact>,
    /// Each with its operation, in the order in which they began.
    pub(super) causes: Vec<(u64, Cause)>,
    pub(super) failures: Vec<Failure>,
    pub(super) gaps: Vec<Gap>,
    /// The latest for each number of choices.
    pub(super) checkpoints: Vec<Checkpoint>,
    /// If it had a route to follow.
    pub(super) progress: Progress,
    pub(super) warm_up: Vec<String>,
    pub(super) has_drawn: bool,
    pub(super) has_diverged: bool,
    /// It failed before the loop began, because a module could not be found or compiled.
    pub(super) cannot_load: bool,
    /// What `--test` has found.
    pub(super) test_files: Option<Vec<Vec<String>>>,
    pub(super) marks: Vec<Mark>,
    /// What was refused or out of control, each with the number of marks before it.
    pub(super) outsiders: Vec<(usize, Gap)>,
    /// The mark that its id is to count from, with the number of choices before that.
    pub(super) anchor: Option<(Anchor, u32)>,
    /// Its points are only those of a scope.
    pub(super) is_partial: bool,
    /// The numbers of the choices whose other options are not to be tried.
    pub(super) closed: FxHashSet<u32>,
    /// It was ended because its scope had.
    pub(super) has_left_scope: bool,
    last_module_refused: bool,
    /// Where the points stop being all of its choices.
    too_long_at: Option<usize>,
}

impl Run {
    pub(super) fn new(
        seed: u64,
        epoch: Epoch,
        exit: Exit,
        [stdout, stderr]: [String; 2],
        records: impl Iterator<Item = Record>,
    ) -> Self {
        let mut run = Self { seed, epoch, stdout, stderr, ending: exit.ending, turns: exit.turns, ..Self::default() };
        for record in records {
            run.read(record);
            run.progress.note(!run.gaps.is_empty(), run.has_drawn);
        }
        let is_about_loading =
            |failure: &Failure| failure.is_from_loader || (run.last_module_refused && failure.name == "SyntaxError");
        run.cannot_load = run.turns == 0 && run.failures.last().is_some_and(is_about_loading);
        if run.ending.was_cut_short() {
            run.gaps.push(Gap::Endless);
        }
        run
    }

    fn read(&mut self, record: Record) {
        match record {
            Record::Point(point) => self.points.push(point),
            Record::Fact(fact) => self.facts.push(fact),
            Record::Cause(operation, cause) => match self.causes.iter_mut().find(|(other, _)| *other == operation) {
                Some((_, earlier)) => *earlier = *cause,
                None => self.causes.push((operation, *cause)),
            },
            Record::Checkpoint(checkpoint) => {
                self.checkpoints
                    .pop_if(|last| last.choices == checkpoint.choices && last.has_drawn == checkpoint.has_drawn);
                self.checkpoints.push(checkpoint);
            }
            Record::Outside(what) => self.add_outsider(Gap::Outside(what)),
            Record::Refused(what) => self.add_outsider(Gap::Refused(what)),
            Record::TestFiles(groups) => self.test_files = Some(groups),
            Record::Mark(mark) => self.marks.push(mark),
            Record::ScopeOpened => {
                let Self { seed, epoch, ending, turns, .. } = *self;
                *self = Self { seed, epoch, ending, turns, ..Self::default() };
            }
            Record::ScopeClosed => self.has_left_scope = true,
            Record::Violation(rule) => self.gaps.push(Gap::Fault(rule)),
            Record::Undated => self.epoch = Epoch::default(),
            Record::Drew => self.has_drawn = true,
            Record::Failure(failure) => self.failures.push(failure),
            Record::Compiled { failed } => self.last_module_refused = failed,
            Record::Followed => self.progress.choices.push(self.points.len()),
            Record::Strayed(rival) => self.progress.stray = Some(*rival),
            Record::WarmUp(hints) => self.warm_up = hints,
            Record::Ended(situation) => self.end = situation,
            Record::Stuck => self.ending = Ending::Stuck,
            Record::CutOff(turns) => self.ending = Ending::CutOff(turns),
            Record::Diverged => self.has_diverged = true,
            Record::TooLong => {
                self.too_long_at.get_or_insert(self.points.len());
                self.gaps.push(Gap::LongRun);
            }
        }
    }

    fn add_outsider(&mut self, gap: Gap) {
        self.outsiders.push((self.marks.len(), gap.clone()));
        self.gaps.push(gap);
    }

    /// Keeps a search from branching on the choices from this one on.
    pub(super) fn drop_points_from(&mut self, choice: u32) {
        let kept = self.points.partition_point(|point| point.at < choice);
        if self.too_long_at.take_if(|at| *at > kept).is_some() {
            self.gaps.retain(|gap| *gap != Gap::LongRun);
        }
        self.points.truncate(kept);
    }

    /// The points that a search can branch on.
    pub(super) fn branches(&self) -> &[Point] {
        &self.points[..self.too_long_at.unwrap_or(self.points.len())]
    }

    /// Forgets the later choices, so that a search does not branch on them.
    pub(super) fn keep_choices(&mut self, count: usize) {
        self.points.truncate(count);
        self.too_long_at = self.too_long_at.map(|at| at.min(count));
    }

    /// Whether its points are all the choices of a run that ended by itself.
    pub(super) fn is_whole(&self) -> bool {
        !self.is_partial && self.too_long_at.is_none() && matches!(self.ending, Ending::Exit(_))
    }

    /// About how many bytes it takes up.
    pub(super) fn rough_size(&self) -> usize {
        self.stdout.len() + self.stderr.len() + 2 * size_of_val(&self.points[..]) + size_of_val(&self.facts[..])
    }

    pub(super) fn delays(&self) -> Vec<Delay> {
        Delay::all_of(&self.points)
    }

    pub(super) fn episodes(&self) -> impl Iterator<Item = &Episode> {
        self.points.iter().map(|point| &point.situation).chain([&self.end]).flat_map(|situation| &situation.episodes)
    }

    /// A digest of its timers' delays, the order of its callbacks, and how it ended.
    pub(super) fn course(&self) -> u64 {
        let seen = self.episodes().fold(self.end.state, |all, episode| digest((all, episode.seen)));
        digest((seen, self.ending, self.identity().failures))
    }

    pub(super) fn identity(&self) -> Identity {
        let stdout = match self.ending {
            Ending::TimedOut => self.stdout.split_inclusive('\n').take(LINES_BEFORE_KILL).collect(),
            _ => self.stdout.clone(),
        };
        Identity { stdout, ending: self.ending, failures: self.failures.iter().map(Failure::way).collect() }
    }
}
