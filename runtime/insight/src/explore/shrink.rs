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

/// A run with the same outcome and no needless cause.
pub(super) struct Shrunk {
    pub(super) run: Run,
    /// A passing run that lacks only the cause with this index.
    pub(super) nearest_pass: Option<(usize, Run)>,
}

pub(super) fn shrink(run: Run, attempt: Attempt<'_>) -> io::Result<Shrunk> {
    let mut shrinker = Shrinker { attempt, best: run, nearest_pass: None };
    while shrinker.drop_an_operation()? {}
    shrinker.shorten_delays()?;
    let Shrinker { best: run, nearest_pass, .. } = shrinker;
    let index_of = |operation| run.causes.iter().position(|(other, _)| *other == operation);
    let nearest_pass = nearest_pass.and_then(|(operation, pass)| Some((index_of(operation)?, pass)));
    Ok(Shrunk { run, nearest_pass })
}

fn with_passes(delay: Delay, passes: u32) -> Delay {
    let mut delay = delay;
    if let Action::Hold { passes: own } = &mut delay.action {
        *own = passes;
    }
    delay
}

impl Shrinker<'_> {
    fn run(&mut self, delays: Vec<Delay>) -> io::Result<Option<Run>> {
        (self.attempt)(Plan { delays, ..Plan::usual(self.best.seed) })
    }

    /// Returns whether these delays give the same outcome, with at most `most_causes`.
    fn try_delays(&mut self, delays: Vec<Delay>, most_causes: usize) -> io::Result<Result<(), Option<Run>>> {
        Ok(match self.run(delays)? {
            Some(run) if run.identity() == self.best.identity() && run.causes.len() <= most_causes => {
                self.best = run;
                Ok(())
            }
            other => Err(other),
        })
    }

    /// Tries the run without each operation's delays, the last first. Returns whether any could go.
    fn drop_an_operation(&mut self) -> io::Result<bool> {
        let before = self.best.causes.len();
        let operations: Vec<_> = self.best.causes.iter().rev().map(|&(operation, _)| operation).collect();
        for operation in operations {
            let mut delays = self.best.delays();
            let (count, fewer) = (delays.len(), self.best.causes.len().saturating_sub(1));
            delays.retain(|delay| delay.operation != operation);
            if delays.len() == count {
                continue;
            }
            // With it gone, the others may have to wait longer for the same thing to overtake them.
            let longer: Vec<_> = delays.iter().map(|&delay| with_passes(delay, TO_THE_LIMIT)).collect();
            let is_worth_both = longer != delays;
            let Err(other) = self.try_delays(delays, fewer)? else { continue };
            if let Some(pass) = other.filter(|run| !run.ending.fails()) {
                self.nearest_pass = Some((operation, pass));
            }
            if is_worth_both {
                let _ = self.try_delays(longer, fewer)?;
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
                if self.try_delays(without.clone(), most_causes)?.is_ok() {
                    delays = without;
                    continue;
                }
            }
            let Action::Hold { passes } = delays[at].action else { continue };
            let (mut too_few, mut enough) = (0, passes);
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                delays[at] = with_passes(delays[at], middle);
                if self.try_delays(delays.clone(), most_causes)?.is_ok() { enough = middle } else { too_few = middle }
            }
            delays[at] = with_passes(delays[at], enough);
        }
        Ok(())
    }
}
