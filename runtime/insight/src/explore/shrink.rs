//! Taking the delays out of a run until none can go, and making the rest as short as they can be.

use std::io;

use super::run::Run;
use crate::controlled::{Action, Delay, Plan, TO_THE_LIMIT};

/// Runs a plan. Gives `None` once there is no more time.
pub(super) type Attempt<'a> = &'a mut dyn FnMut(Plan) -> io::Result<Option<Run>>;

struct Shrinker<'a> {
    attempt: Attempt<'a>,
    best: Run,
    /// A passing run that lacks only one of the best one's causes, with that cause's operation.
    nearest_pass: Option<(u64, Run)>,
}

enum Trial {
    Adopted,
    Passed(Box<Run>),
    Rejected,
}

/// A run with the same outcome and no needless cause.
pub(super) struct Shrunk {
    pub(super) run: Run,
    /// A passing run that lacks only the cause with this index.
    pub(super) nearest_pass: Option<(usize, Run)>,
}

pub(super) fn shrink(run: Run, attempt: Attempt<'_>) -> io::Result<Shrunk> {
    let mut shrinker = Shrinker { attempt, best: run, nearest_pass: None };
    let mut at_once = shrinker.best.causes.len() / 2;
    while at_once > 1 {
        shrinker.drop_operations(at_once)?;
        at_once /= 2;
    }
    while shrinker.drop_operations(1)? {}
    shrinker.shorten_delays()?;
    let Shrinker { best: run, nearest_pass, .. } = shrinker;
    let index_of = |operation| run.causes.iter().position(|(other, _)| *other == operation);
    let nearest_pass = nearest_pass.and_then(|(operation, pass)| Some((index_of(operation)?, pass)));
    Ok(Shrunk { run, nearest_pass })
}

fn with_passes(mut delay: Delay, passes: u32) -> Delay {
    if let Action::Hold { passes: own } = &mut delay.action {
        *own = passes;
    }
    delay
}

impl Shrinker<'_> {
    /// Adopts these delays if they give the same outcome with at most `most_causes`.
    fn try_delays(&mut self, delays: Vec<Delay>, most_causes: usize) -> io::Result<Trial> {
        Ok(match (self.attempt)(Plan { delays, ..Plan::usual(self.best.seed) })? {
            Some(run) if run.identity() == self.best.identity() && run.causes.len() <= most_causes => {
                self.best = run;
                Trial::Adopted
            }
            Some(run) if !run.ending.fails() => Trial::Passed(Box::new(run)),
            _ => Trial::Rejected,
        })
    }

    fn adopts(&mut self, delays: &[Delay], most_causes: usize) -> io::Result<bool> {
        Ok(matches!(self.try_delays(delays.to_vec(), most_causes)?, Trial::Adopted))
    }

    /// Tries the run without the delays of `at_once` operations at a time, the last first. Returns whether any could go.
    fn drop_operations(&mut self, at_once: usize) -> io::Result<bool> {
        let before = self.best.causes.len();
        let operations: Vec<_> = self.best.causes.iter().rev().map(|&(operation, _)| operation).collect();
        for dropped in operations.chunks(at_once) {
            let mut delays = self.best.delays();
            let (count, fewer) = (delays.len(), self.best.causes.len().saturating_sub(1));
            delays.retain(|delay| !dropped.contains(&delay.operation));
            if delays.len() == count {
                continue;
            }
            // With it gone, the others may have to wait longer for the same thing to overtake them.
            let longer: Vec<_> = delays.iter().map(|&delay| with_passes(delay, TO_THE_LIMIT)).collect();
            let is_worth_both = longer != delays;
            match (self.try_delays(delays, fewer)?, dropped) {
                (Trial::Adopted, _) => continue,
                (Trial::Passed(run), &[operation]) => self.nearest_pass = Some((operation, *run)),
                _ => {}
            }
            if is_worth_both {
                self.adopts(&longer, fewer)?;
            }
        }
        Ok(self.best.causes.len() < before)
    }

    /// Finds the shortest hold for each delay, so that what overtakes it last is what matters.
    fn shorten_delays(&mut self) -> io::Result<()> {
        let mut delays = self.best.delays();
        for at in (0..delays.len()).rev() {
            let most_causes = self.best.causes.len();
            let operation = delays[at].operation;
            if delays.iter().filter(|delay| delay.operation == operation).count() > 1 {
                let mut without = delays.clone();
                without.remove(at);
                if self.adopts(&without, most_causes)? {
                    delays = without;
                    continue;
                }
            }
            let Action::Hold { passes } = delays[at].action else { continue };
            let (mut too_few, mut enough) = (0, passes);
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                delays[at] = with_passes(delays[at], middle);
                if self.adopts(&delays, most_causes)? { enough = middle } else { too_few = middle }
            }
            delays[at] = with_passes(delays[at], enough);
        }
        Ok(())
    }
}
