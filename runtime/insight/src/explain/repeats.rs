//! Folding the steps that repeat, so that a long run still fits on a screen.

use std::ops::Range;

use super::Step;

/// A cycle of up to this many rows is folded when it repeats.
const LONGEST_CYCLE: usize = 12;
const FEWEST_ROUNDS: usize = 8;

/// A line of the table.
#[derive(Clone)]
pub(super) enum Row {
    /// The step at this index.
    Step(usize),
    Repeats(Box<Repeats>),
}

/// Steps that are left out, because they repeat those before them.
#[derive(Clone)]
pub(super) struct Repeats {
    pub steps: Range<usize>,
    pub rounds: usize,
    /// The indices of the callbacks in one round, without neighbours that are alike.
    pub cycle: Vec<usize>,
}

impl Row {
    fn first_step(&self) -> usize {
        match self {
            Self::Step(index) => *index,
            Self::Repeats(repeats) => repeats.steps.start,
        }
    }

    fn is_like(&self, other: &Self, steps: &[Step]) -> bool {
        matches!(self, Self::Step(_)) == matches!(other, Self::Step(_))
            && steps[self.first_step()].is_like(&steps[other.first_step()])
            && [self, other].iter().all(|row| steps[row.first_step()].error.is_none())
    }
}

/// Keeps the first two rounds and the last of each cycle that repeats often. A second pass folds cycles of cycles.
pub(super) fn fold(steps: &[Step]) -> Vec<Row> {
    let rows: Vec<_> = (0..steps.len()).map(Row::Step).collect();
    fold_once(&fold_once(&rows, steps), steps)
}

fn fold_once(mut rows: &[Row], steps: &[Step]) -> Vec<Row> {
    let mut folded = Vec::new();
    while let [first, rest @ ..] = rows {
        let Some((length, rounds)) = repeating_cycle(rows, steps) else {
            folded.push(first.clone());
            rows = rest;
            continue;
        };
        let (skip_from, skip_until) = (2 * length, (rounds - 1) * length);
        let mut cycle: Vec<_> = rows[..length].iter().map(Row::first_step).collect();
        cycle.dedup_by(|one, other| steps[*one].is_like(&steps[*other]));
        let skipped = rows[skip_from].first_step()..rows[skip_until].first_step();
        folded.extend_from_slice(&rows[..skip_from]);
        folded.push(Row::Repeats(Box::new(Repeats { steps: skipped, rounds: rounds - 3, cycle })));
        folded.extend_from_slice(&rows[skip_until..skip_until + length]);
        rows = &rows[skip_until + length..];
    }
    folded
}

/// The length of the shortest cycle with which `rows` begins, and its number of rounds.
fn repeating_cycle(rows: &[Row], steps: &[Step]) -> Option<(usize, usize)> {
    (1..=LONGEST_CYCLE).find_map(|length| {
        let echoes = rows.iter().zip(rows.get(length..)?).take_while(|(row, later)| row.is_like(later, steps)).count();
        Some((length, echoes / length + 1)).filter(|(_, rounds)| *rounds >= FEWEST_ROUNDS)
    })
}
