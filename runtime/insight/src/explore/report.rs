//! What a search found and what it may claim, also as JSON.

use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::always::fixed_pairs;
use super::{Cause, Change, Coverage, Ending, Gap, Options, Outcome, Sample};
use crate::controlled::Slack;
use crate::text::counted;

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Report {
    /// In order of discovery, so the default order's comes first.
    pub outcomes: Vec<Outcome>,
    /// How many schedules were run.
    pub schedules: u64,
    /// How long that took.
    pub time: Duration,
    /// How late things were allowed to be.
    pub slack: Slack,
    /// The bound on late operations that the user gave.
    pub most_late: Option<usize>,
    /// What was tried in full, if no gap casts doubt on that.
    pub coverage: Coverage,
    /// Why the search stopped short or cannot be trusted.
    pub gaps: Vec<Gap>,
}

impl Report {
    pub(super) fn new(options: &Options) -> Self {
        let (outcomes, time, coverage, gaps) = Default::default();
        Self { outcomes, schedules: 0, time, slack: options.slack, most_late: options.most_late, coverage, gaps }
    }

    /// Of several differences between runs, the first that can be shown is kept.
    pub(super) fn add_gap(&mut self, gap: Gap) {
        let is_unrepeatable = |gap: &Gap| matches!(gap, Gap::Unrepeatable(_));
        match self.gaps.iter().position(|known| *known == gap || (is_unrepeatable(known) && is_unrepeatable(&gap))) {
            Some(at) if self.gaps[at] == Gap::Unrepeatable(None) => self.gaps[at] = gap,
            Some(_) => {}
            None => self.gaps.push(gap),
        }
    }

    /// If the default order fails, names the nearest order that passes.
    pub(super) fn find_cure(&mut self) {
        let passing = self.outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.fails());
        let nearest =
            passing.map(|(index, outcome)| (outcome.departures(), index)).min_by_key(|(causes, _)| causes.len());
        if let Some((causes, passing)) = nearest.filter(|&(_, index)| index > 0 && self.outcomes[0].fails()) {
            self.outcomes[0].change = Some(Change { passing, departure: causes.join("; "), cures: true });
        }
    }

    pub(super) fn fails(&self) -> bool {
        self.outcomes.iter().any(Outcome::fails)
    }

    pub(crate) fn load_failure(&self) -> Option<&Gap> {
        self.gaps.iter().find(|gap| matches!(gap, Gap::CannotLoad(_)))
    }

    /// Whether the runs that were made can be trusted to stand for those that were left out.
    fn is_sound(&self) -> bool {
        self.gaps.iter().all(Gap::stops_the_search) && self.load_failure().is_none()
    }

    /// The most late operations for which every run was tried.
    pub(super) fn late(&self) -> Option<usize> {
        self.coverage.late.filter(|_| self.is_sound())
    }

    pub(super) fn stretches(&self) -> Option<u32> {
        self.coverage.stretches.filter(|_| self.is_sound())
    }

    /// Whether it tried all that it set out to: every order, or those within the bound on late operations.
    pub(super) fn keeps_its_promise(&self) -> bool {
        let is_within_bound = self.most_late.is_some() && self.coverage.late >= self.most_late;
        self.gaps.is_empty() && (self.coverage.every_order || is_within_bound)
    }

    fn seeds_matter(&self) -> bool {
        self.coverage.seeds.is_some_and(|sample| sample.explored > 0)
    }

    /// Whether every output within the slack has been seen.
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty() && self.coverage.every_order && !self.seeds_matter()
    }

    /// What was done about `Math.random`, in a sentence.
    pub(super) fn sampling(&self) -> Option<String> {
        let Sample { tried, explored } = self.coverage.seeds.filter(|sample| sample.tried > 0)?;
        let others = counted(tried, "other seed");
        Some(match explored {
            0 => format!("Math.random is held at one seed: in a sample of {others}, it decided no delay and no ending"),
            _ => format!(
                "Math.random decides a delay or an ending, so its seeds were sampled: {others}, {explored} of them in other orders too"
            ),
        })
    }

    /// 2 if the script cannot be loaded; 1 if a run fails; 0 if the search has tried all that it set out to; else 3.
    pub fn exit_code(&self) -> u8 {
        if self.load_failure().is_some() {
            2
        } else if self.fails() {
            1
        } else if self.keeps_its_promise() {
            0
        } else {
            3
        }
    }

    /// The name of the outcome at this index: A to Z, then AA.
    pub fn name(index: usize) -> String {
        let last = char::from(b'A' + (index % 26) as u8);
        if index < 26 { last.to_string() } else { format!("{}{last}", Self::name(index / 26 - 1)) }
    }

    pub(super) fn always(&self) -> Vec<(&str, &str)> {
        if self.is_complete() { fixed_pairs(&self.outcomes) } else { Vec::new() }
    }

    /// The indices of the failing outcomes, by their way of failing. In each group, the simplest comes first.
    pub(crate) fn failure_groups(&self) -> Vec<Vec<usize>> {
        let (mut groups, mut by_way) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for (index, outcome) in self.outcomes.iter().enumerate().filter(|(_, outcome)| outcome.fails()) {
            let group = *by_way.entry(outcome.way()).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(index);
        }
        groups.iter_mut().for_each(|group| group.sort_by_key(|&index| self.outcomes[index].causes.len()));
        groups
    }

    /// At most `most` outcomes with their indices, in order: the default one, then failing ones by preference.
    pub fn most_telling(&self, most: usize) -> Vec<(usize, &Outcome)> {
        let simplest: Vec<_> = self.failure_groups().iter().map(|group| group[0]).collect();
        let mut outcomes: Vec<_> = self.outcomes.iter().enumerate().collect();
        outcomes.sort_by_key(|(index, outcome)| (*index > 0, !simplest.contains(index), !outcome.fails()));
        outcomes.truncate(most);
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes
    }

    /// Why the search is not complete, a sentence for each reason.
    pub fn incomplete_because(&self) -> Vec<String> {
        let is_bounded = self.gaps.is_empty() && !self.coverage.every_order;
        let bound = self.most_late.filter(|_| is_bounded);
        let bound =
            bound.map(|late| format!("the search was bounded to {} (--late)", counted(late as u64, "late operation")));
        let sampling = self.sampling().filter(|_| self.seeds_matter());
        self.gaps.iter().map(Gap::to_string).chain(bound).chain(sampling).collect()
    }

    /// The report that `--json` prints.
    pub fn to_json(&self) -> Value {
        let outcomes = self.outcomes.iter().enumerate().map(|(index, outcome)| outcome_json(index, outcome));
        let failures = self.failure_groups().into_iter().map(|group| {
            let names: Vec<_> = group.iter().map(|&index| Self::name(index)).collect();
            json!({ "failure": self.outcomes[group[0]].failure(), "outcomes": names })
        });
        json!({
            "complete": self.is_complete(),
            "late": self.late(),
            "stretches": self.stretches(),
            "seeds": self.coverage.seeds.map(|sample| json!({ "tried": sample.tried, "explored": sample.explored })),
            "schedules": self.schedules,
            "seconds": self.time.as_secs_f64(),
            "slackMs": self.slack.to_json(),
            "incompleteBecause": self.incomplete_because(),
            "always": self.always(),
            "failures": failures.collect::<Vec<_>>(),
            "outcomes": outcomes.collect::<Vec<_>>(),
        })
    }
}

pub(super) fn cause_json(cause: &Cause) -> Value {
    let other = cause.overtaken_by.as_ref();
    json!({
        "at": cause.what.at,
        "call": cause.what.call,
        "path": cause.what.path,
        "via": cause.what.via,
        "overtakenBy": other.and_then(|other| other.at.as_ref()),
        "overtakingCall": other.map(|other| &other.call),
    })
}

fn outcome_json(index: usize, outcome: &Outcome) -> Value {
    let change = outcome.change.as_ref();
    json!({
        "name": Report::name(index),
        "stdout": outcome.stdout,
        "stderr": outcome.stderr,
        "exitCode": if let Ending::Exit(code) = outcome.ending { Some(code) } else { None },
        "signal": if let Ending::Signal(signal) = outcome.ending { Some(signal) } else { None },
        "hangs": outcome.ending.hangs(),
        "replay": outcome.replay.to_string(),
        "foundAt": outcome.found_at,
        "causes": outcome.causes.iter().map(cause_json).collect::<Vec<_>>(),
        "departures": outcome.departures(),
        "failure": outcome.fails().then(|| outcome.failure()),
        "confirmed": outcome.confirmation.as_ref().map(|confirmation| confirmation.is_same),
        "onNode": outcome.confirmation,
        "smallestChange": change.map(|change| {
            json!({ "passing": Report::name(change.passing), "departure": change.departure, "cures": change.cures })
        }),
    })
}
