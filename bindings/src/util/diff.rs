//! The shortest edit script between two sequences, by Myers's algorithm.

/// The search keeps memory quadratic in the number of edits, so beyond this it reports a full rewrite.
const MOST_EDITS: usize = 4000;

/// One step from the expected sequence to the actual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// The item is in both.
    Keep = 0,
    /// Only in the actual sequence.
    Extra = 1,
    /// Only in the expected sequence.
    Missing = -1,
}

/// The edits in order. `same` is asked about a position in each sequence.
pub(super) fn edits(actual: usize, expected: usize, same: impl Fn(usize, usize) -> bool) -> Vec<Edit> {
    // `reach[d][e]` is how far into the actual sequence `d` edits can get, `e` of them being extras.
    let mut reach: Vec<Vec<u32>> = Vec::new();
    for count in 0..=MOST_EDITS {
        let mut row = Vec::with_capacity(count + 1);
        for extras in 0..=count {
            let mut x = reach.last().map_or(0, |previous| last_edit(previous, extras).1);
            let mut y = x + count - 2 * extras;
            while x < actual && y < expected && same(x, y) {
                (x, y) = (x + 1, y + 1);
            }
            if x >= actual && y >= expected {
                return retrace(&reach, extras, x);
            }
            row.push(x as u32);
        }
        reach.push(row);
    }
    [vec![Edit::Extra; actual], vec![Edit::Missing; expected]].concat()
}

/// The better way to extend a path of the previous row, and the position right after that edit.
fn last_edit(previous: &[u32], extras: usize) -> (Edit, usize) {
    if extras == 0 || (extras < previous.len() && previous[extras - 1] < previous[extras]) {
        (Edit::Missing, previous[extras] as usize)
    } else {
        (Edit::Extra, previous[extras - 1] as usize + 1)
    }
}

fn retrace(reach: &[Vec<u32>], mut extras: usize, mut x: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    for previous in reach.iter().rev() {
        let (edit, after) = last_edit(previous, extras);
        edits.extend(std::iter::repeat_n(Edit::Keep, x - after));
        edits.push(edit);
        extras -= usize::from(edit == Edit::Extra);
        x = previous[extras] as usize;
    }
    edits.extend(std::iter::repeat_n(Edit::Keep, x));
    edits.reverse();
    edits
}
