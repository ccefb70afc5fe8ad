//! A part of a file of tests that is searched by itself.
//!
//! Every choice of the default order lies in one stage, and a stage's runs are those that first depart there. They go
//! on until the test or suite that was running has ended: a test's hooks are part of it, and what a suite does before
//! its tests is seen by all of them.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::baseline::{Baseline, ROOT};
use crate::controlled::{Fact, Mark, Plan, Point, Scope, TestEvent};
use crate::explore::run::Run;
use crate::explore::{Ending, Gap};

/// A run hangs once it has made this many turns of the loop beyond twice those of the default order.
const SPARE_TURNS: u64 = 20_000;

pub(in crate::explore) struct Stage {
    baseline: Rc<Baseline>,
    /// The innermost tests or suites that run in it.
    pub(super) subjects: Vec<usize>,
    scope: Scope,
    /// `None` if its runs start from the top, as a replay does.
    choices: Option<Range<u32>>,
}

impl Stage {
    fn new(baseline: &Rc<Baseline>, subjects: Vec<usize>, from: u32, choices: Option<Range<u32>>) -> Self {
        let ends = || subjects.iter().filter_map(|&node| baseline.nodes[node].end);
        // A process that does not end is followed to the last test that does.
        let last = ends().max().or_else(|| baseline.marks.iter().rposition(|mark| mark.event.ended().is_some()));
        let mut until: Vec<_> = ends().chain(last).filter_map(|end| baseline.marks[end].event.ended()).collect();
        until.dedup();
        let scope = Scope { from, until, in_flight: last.map_or(0, |last| baseline.marks[last].in_flight) };
        Self { baseline: Rc::clone(baseline), subjects, scope, choices }
    }

    /// The stages that have choices, in order.
    pub(super) fn all_of(baseline: &Rc<Baseline>) -> Vec<Self> {
        let marks = &baseline.marks;
        let is_followable = |&node: &usize| baseline.nodes[node].end.is_some();
        let last_end = marks.iter().rposition(|mark| !matches!(mark.event, TestEvent::Started(_)));
        let mut spans: Vec<(Vec<usize>, usize, Range<u32>)> = Vec::new();
        for (index, mark) in marks.iter().enumerate().take(last_end.map_or(0, |last| last + 1)) {
            let previous = index.checked_sub(1).map(|previous| &marks[previous]);
            let choices = previous.map_or(0, |previous| previous.choices)..mark.choices;
            let mut subjects = baseline.running[index].clone();
            // The moment between two siblings has no hooks in it, and goes with the next test.
            if let TestEvent::Started(next) = &mark.event
                && previous.is_some_and(|previous| previous.event.ended().is_some())
                && subjects == [baseline.node_of(next.parent)]
            {
                let sibling = baseline.node_of(Some(next.key));
                subjects =
                    vec![(sibling..baseline.nodes.len()).find(|&node| baseline.is_test(node)).unwrap_or(sibling)];
            }
            match spans.last_mut() {
                Some((same, _, earlier)) if *same == subjects => earlier.end = choices.end,
                _ => spans.push((subjects, index, choices)),
            }
        }
        spans.retain(|(subjects, _, choices)| {
            !choices.is_empty() && subjects.iter().any(|node| is_followable(node) || !baseline.is_test(*node))
        });
        let stage = |(subjects, from, choices)| Self::new(baseline, subjects, from as u32, Some(choices));
        spans.into_iter().map(stage).collect()
    }

    /// For whole runs in the default order, with other seeds.
    pub(super) fn for_seeds(baseline: &Rc<Baseline>) -> Self {
        Self::new(baseline, vec![ROOT], Scope::NEVER.from, Some(u32::MAX..u32::MAX))
    }

    /// For a run that does what a replay would, as far as the end of this node.
    pub(super) fn for_replay(baseline: &Rc<Baseline>, node: usize) -> Self {
        Self::new(baseline, vec![node], 0, None)
    }

    /// The tests that its runs see, or else its subjects.
    pub(super) fn concerns(&self) -> Vec<usize> {
        let baseline = &self.baseline;
        let is_inside = |node| baseline.lineage(node).any(|outer| self.subjects.contains(&outer));
        let is_around = |node| self.subjects.iter().any(|&inner| baseline.lineage(inner).any(|outer| outer == node));
        let is_to_come = |node: usize| baseline.nodes[node].end.is_some_and(|end| end >= self.scope.from as usize);
        let is_concerned =
            |&node: &usize| baseline.is_test(node) && is_to_come(node) && (is_inside(node) || is_around(node));
        let tests: Vec<_> = (0..baseline.nodes.len()).filter(is_concerned).collect();
        if tests.is_empty() { self.subjects.clone() } else { tests }
    }

    /// How many choices, from the first, all its runs make the default way. `None` rules out every checkpoint.
    pub(in crate::explore) fn usual_choices(&self) -> Option<u32> {
        self.choices.as_ref().map(|choices| choices.start)
    }

    pub(in crate::explore) fn confine(&self, plan: &Plan) -> Plan {
        let turns = self.baseline.marks.last().map_or(0, |mark| mark.turns);
        Plan { scope: Some(self.scope.clone()), most_turns: Some(2 * turns + SPARE_TURNS), ..plan.clone() }
    }

    /// What the default order is refused too, or lets in only after this stage, is another test's affair.
    fn excuse_outsiders(&self, run: &mut Run) {
        let is_usual = |gap: &Gap| self.baseline.nodes.iter().any(|node| node.outsider.as_ref() == Some(gap));
        for (marks, gap) in run.outsiders.iter().filter(|(_, gap)| is_usual(gap)) {
            let is_later = |choices: &Range<u32>| run.marks[..*marks].iter().any(|mark| mark.choices >= choices.end);
            if matches!(gap, Gap::Refused(_)) || self.choices.as_ref().is_some_and(is_later) {
                run.gaps.retain(|other| other != gap);
            }
        }
    }

    /// A run may go on into later tests, for the sake of what it has made late. Their own choices are for their own
    /// stages, and an event of a socket that runs none of the program's code is only held for as long as it can be.
    fn close_tail(&self, run: &mut Run) {
        let is_awaited = |mark: &&Mark| mark.event.ended().is_some_and(|key| self.scope.until.contains(&key));
        let Some(end) = run.marks.iter().rfind(is_awaited).map(|mark| mark.choices) else { return };
        let quiet: FxHashSet<_> = run.facts.iter().filter(|fact| matches!(fact, Fact::QuietEvent(_))).collect();
        let mut late = FxHashSet::default();
        for Point { at, choice, chosen, .. } in &run.points {
            let held = choice.passed_over(*chosen).map(|(_, step)| step);
            late.extend(held.filter(|&step| !quiet.contains(&Fact::QuietEvent(step))).map(|step| step.owner));
            let is_about_the_late = choice.options.iter().any(|step| late.contains(&step.owner));
            if *at >= end && !is_about_the_late {
                run.closed.insert(*at);
            }
        }
    }

    /// Makes a run read as one that fails in just the ways in which it differs from the default order.
    pub(in crate::explore) fn judge(&self, run: &mut Run) {
        run.failures = self.baseline.differences(run, &self.scope.until);
        run.ending = Ending::Exit((!run.failures.is_empty()).into());
        self.excuse_outsiders(run);
        self.close_tail(run);
        // Seeds are tried for the whole file, and the tests that a replay runs after this one may look at the date.
        (run.has_drawn, run.is_partial) = (false, true);
        if self.baseline.epoch != Default::default() {
            run.epoch = self.baseline.epoch;
        }
        match (run.points.iter().find(|point| point.chosen > 0), &self.choices) {
            (Some(first), _) => {
                let mut earlier = run.marks.iter().rev().filter(|mark| mark.choices <= first.at);
                run.anchor = earlier.find_map(|mark| Some((mark.event.anchor()?, mark.choices)));
            }
            (None, Some(choices)) => run.drop_points_from(choices.end),
            (None, None) => {}
        }
    }
}
