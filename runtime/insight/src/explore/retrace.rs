//! The search behind `explain`'s marks: what else could have come at each step of one run.
//!
//! It is the usual search, but a run ends as soon as it leaves the *route*, which is the steps of the run that is
//! explained. What it ran there instead is a rival of that step. So only the orders that begin as that one did are tried.

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use minode_loop::trace::Event;

use super::run::Run;
use super::runs::{Runs, Stop};
use super::strategy::Strategy;
use super::{Ending, Explorer, Gap, Options, Runner};
use crate::controlled::{Journal, Plan, Record, ReplayId, Slack};
use crate::explain::{self, Explainer, Rival};
use crate::watch::Reader;
use crate::watch::sys::exit_at_once;

/// A run that the usual slack cannot account for was slower than that allows, so it is tried with this much more.
const WIDER_SLACK: u32 = 10;
/// A run that turns this often between two steps, on average, is going nowhere.
const MOST_TURNS_PER_STEP: u64 = 5000;

/// What a search along a route has found.
#[derive(Clone, Debug, Default)]
pub struct Retraced {
    /// For each step that a run has come to, what other runs had in its place.
    pub rivals: Vec<Vec<Rival>>,
    /// For so many steps, there are no other rivals.
    pub covered: usize,
    /// Why that is not all of them.
    pub doubt: Option<String>,
}

/// Inside a run: holds its steps against the route.
pub(super) struct Follower {
    explainer: Explainer,
    route: Vec<u64>,
    seen: usize,
    followed: usize,
    is_over: bool,
}

impl Follower {
    pub(super) fn new(script: &Path, route: Vec<u64>) -> Self {
        Self {
            explainer: Explainer::new(script, explain::Options::default()),
            route,
            seen: 0,
            followed: 0,
            is_over: false,
        }
    }

    /// Ends the process once there is nothing more to learn from it.
    pub(super) fn read(&mut self, time: Duration, event: &Event, journal: &Journal) {
        // The schedule learns what a callback was good for only when its phase is over.
        if self.is_over && matches!(event, Event::Phase { .. }) || self.explainer.has_seen_enough(Duration::ZERO) {
            exit_at_once(0);
        }
        self.explainer.event(time, event);
        if let Event::Exiting { .. } = event {
            self.explainer.cut_short();
        }
        let steps = self.explainer.steps();
        for step in steps[std::mem::replace(&mut self.seen, steps.len())..].iter().filter(|step| step.is_own) {
            if self.is_over {
                return;
            }
            let is_on_route = self.route.get(self.followed) == Some(&step.id);
            let stray = || Record::Strayed(Box::new(Rival::of(step, self.explainer.places())));
            journal.write(&if is_on_route { Record::Followed } else { stray() });
            self.followed += 1;
            self.is_over = !is_on_route || self.followed == self.route.len();
        }
        if matches!(event, Event::Exiting { .. }) && !self.is_over {
            journal.write(&Record::Strayed(Box::new(Rival::end())));
        }
    }
}

/// How far one run has kept to the route.
#[derive(Default)]
pub(super) struct Progress {
    /// For each step that it has followed, how many choices it had made by then.
    pub(super) choices: Vec<usize>,
    /// What it ran next.
    pub(super) stray: Option<Rival>,
    /// How many steps it had followed when its first gap opened.
    before_gap: Option<usize>,
    /// The same when it first called `Math.random`.
    before_draw: Option<usize>,
}

impl Progress {
    /// Takes how the run stands after a record. What comes after it has strayed is of no account.
    pub(super) fn note(&mut self, has_gap: bool, has_drawn: bool) {
        let steps = self.stray.is_none().then_some(self.choices.len());
        self.before_gap = self.before_gap.or(steps.filter(|_| has_gap));
        self.before_draw = self.before_draw.or(steps.filter(|_| has_drawn));
    }
}

/// What the runs with one slack have shown.
struct Findings {
    rivals: Vec<Vec<Rival>>,
    /// The most steps that a run has followed.
    reached: usize,
    covered: usize,
    /// Beyond so many steps, a search proves nothing, for this reason.
    doubt: Option<(usize, String)>,
    stop: Option<Stop>,
}

impl Findings {
    fn add_doubt(&mut self, steps: usize, reason: impl ToString) {
        if self.doubt.as_ref().is_none_or(|(earlier, _)| steps < *earlier) {
            self.doubt = Some((steps, reason.to_string()));
        }
    }

    fn add(&mut self, run: &Run) {
        let Progress { choices, stray, before_gap, .. } = &run.progress;
        self.reached = self.reached.max(choices.len());
        let is_sound = before_gap.is_none();
        if let Some((steps, gap)) = before_gap.zip(run.gaps.first()) {
            match gap {
                // No flag allows a search to repeat what the run has done outside.
                Gap::Refused(what) => {
                    let what = what.split(", which").next().unwrap_or_default();
                    self.add_doubt(steps, format!("a sealed run may not {}", what.trim_start_matches("to ")));
                }
                gap => self.add_doubt(steps, gap),
            }
        } else if run.has_diverged {
            self.add_doubt(0, Gap::Unrepeatable(None));
        }
        // A run that is stuck, or killed, has nothing to put in a step's place.
        match (stray, self.rivals.get_mut(choices.len())) {
            (Some(stray), Some(rivals)) if is_sound && rivals.iter().all(|known| known.id != stray.id) => {
                rivals.push(stray.clone());
            }
            (None, Some(_)) if run.ending != Ending::Stuck => self.add_doubt(choices.len(), Gap::Endless),
            _ => {}
        }
    }

    /// Whether the model has no run like the one that is explained, with nothing to blame for that.
    fn is_lost(&self) -> bool {
        self.reached < self.rivals.len() && self.doubt.as_ref().is_none_or(|(steps, _)| *steps > self.reached)
    }
}

struct Retracer<'a> {
    runs: Runs<'a>,
    options: &'a Options,
    findings: Findings,
    is_prepared: bool,
}

impl Retracer<'_> {
    /// Tries every order of the first `steps`. Returns whether it was done by the deadline.
    fn cover(&mut self, steps: usize, deadline: Option<Instant>) -> io::Result<bool> {
        let mut strategy = Strategy::new(self.options);
        let most_turns = Some(MOST_TURNS_PER_STEP * self.findings.rivals.len() as u64);
        let mut before_draw = None;
        while let Some(plan) = strategy.next(false) {
            let began = Instant::now();
            self.runs.start(&Plan { most_turns, surveys: !self.is_prepared, ..plan })?;
            let mut run = match self.runs.wait(deadline)? {
                Ok(run) => run,
                Err(stop) => {
                    self.runs.abandon();
                    self.findings.stop = Some(stop);
                    return Ok(false);
                }
            };
            if !std::mem::replace(&mut self.is_prepared, true) {
                self.runs.prepare(&run);
            }
            self.findings.add(&run);
            before_draw = before_draw.into_iter().chain(run.progress.before_draw).min();
            // No order after a gap can decide anything.
            let wanted = steps.min(run.progress.before_gap.unwrap_or(steps));
            if let Some(&choices) = wanted.checked_sub(1).and_then(|last| run.progress.choices.get(last)) {
                run.keep_choices(choices);
            }
            strategy.absorb(&Rc::new(run), began.elapsed());
        }
        let coverage = strategy.coverage();
        if let Some(steps) = before_draw.filter(|_| coverage.seeds.is_some_and(|seeds| seeds.explored > 0)) {
            self.findings.add_doubt(steps, "Math.random has a say, and only some of its seeds were tried");
        }
        if coverage.every_order {
            self.findings.covered = steps;
        }
        Ok(coverage.every_order)
    }

    /// The whole route gets half of the time. If that is too little, ever longer beginnings get the rest.
    fn search(mut self) -> io::Result<Findings> {
        let (began, time, all) = (Instant::now(), self.options.most_time, self.findings.rivals.len());
        if self.cover(all, began.checked_add(time / 2))? {
            return Ok(self.findings);
        }
        let mut steps = 1;
        while !matches!(self.findings.stop, Some(Stop::Interrupted)) && steps < all {
            steps = all.min(steps + steps.div_ceil(8));
            self.findings.stop = None;
            if !self.cover(steps, began.checked_add(time))? {
                break;
            }
        }
        Ok(self.findings)
    }
}

impl Explorer {
    /// Finds what could have come in the place of each step of the route that this explorer was
    /// [made to follow](Self::following). `replay` is the id of that run, if it has one.
    pub fn retrace(&self, runner: &mut dyn Runner, replay: Option<&ReplayId>, time: Duration) -> io::Result<Retraced> {
        let began = Instant::now();
        let (slack, seed) = replay.map_or((Slack::USUAL, 0), |id| (id.slack, id.seed));
        let mut search = |slack| {
            let most_time = time.saturating_sub(began.elapsed());
            let options = &Options { slack, seed, most_time, run_timeout: time, ..Options::default() };
            let rivals = vec![Vec::new(); self.observer.route_length];
            let findings = Findings { rivals, reached: 0, covered: 0, doubt: None, stop: None };
            Retracer { runs: Runs::new(self, runner, options)?, options, findings, is_prepared: false }.search()
        };
        let mut found = search(slack)?;
        if found.is_lost() && found.stop.is_none() {
            let [stall, slow_step, io] = [slack.stall, slack.slow_step, slack.io].map(|time| time * WIDER_SLACK);
            let mut wider = search(Slack { stall, slow_step, io })?;
            if wider.reached > found.reached {
                // Up to there, the run was one that the usual slack allows.
                wider.rivals[..found.reached].clone_from_slice(&found.rivals[..found.reached]);
                wider.covered = wider.covered.max(found.reached);
                found = wider;
            }
        }
        Ok(found.conclude(time))
    }
}

impl Findings {
    fn conclude(mut self, time: Duration) -> Retraced {
        let is_lost = self.is_lost() && self.stop.is_none();
        // What the model lacks in this run, such as a request from outside, could have come at any earlier step too.
        let covered = if is_lost { 0 } else { self.covered.min(self.reached) };
        let doubt = match (self.doubt, self.stop) {
            _ if is_lost => Some((
                0,
                "no sealed run of the script goes as this one did; something outside it, such as a \
                 client, its input or a file that it has changed, may have a say"
                    .to_owned(),
            )),
            (Some((steps, reason)), _) if steps <= covered => Some((steps, reason)),
            (_, Some(Stop::Interrupted)) => Some((covered, Gap::Interrupted.to_string())),
            (_, Some(Stop::OutOfTime)) => Some((covered, format!("the search stopped after {time:?} (--race-time)"))),
            (doubt, None) => doubt,
        };
        self.rivals.truncate(self.reached);
        let covered = doubt.as_ref().map_or(covered, |(steps, _)| covered.min(*steps));
        Retraced { rivals: self.rivals, covered, doubt: doubt.map(|(_, reason)| reason) }
    }
}
