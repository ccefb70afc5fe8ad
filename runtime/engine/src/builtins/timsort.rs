//! Timsort, with the same comparisons in the same order as V8 makes, and so the same result from a faulty comparator.
//!
//! Ascending runs are found, short ones are extended by binary insertion, and neighbours of like size are merged. While
//! one side of a merge keeps winning, it gallops: it looks for the end of that streak in steps that double.

use boa_engine::JsResult;

/// After this many wins in a row a merge first gallops, and it goes on while a gallop wins as many.
const STREAK: usize = 7;

/// Whether the first item belongs before the second.
pub(super) type Precedes<'a, T> = &'a mut dyn FnMut(&T, &T) -> JsResult<bool>;

struct Sorter<'a, T> {
    precedes: Precedes<'a, T>,
    /// The streak after which the next merge gallops, which falls while galloping pays.
    patience: usize,
    /// The sorted runs so far, in their order.
    runs: Vec<Vec<T>>,
}

pub(super) fn sort<T: Clone>(mut items: Vec<T>, precedes: Precedes<'_, T>) -> JsResult<Vec<T>> {
    let shortest = shortest_run(items.len());
    let mut sorter = Sorter { precedes, patience: STREAK, runs: Vec::new() };
    let mut rest = items.as_mut_slice();
    while !rest.is_empty() {
        let length = make_run(rest, shortest, sorter.precedes)?;
        let (run, after) = rest.split_at_mut(length);
        sorter.runs.push(run.to_vec());
        rest = after;
        while let Some(index) = sorter.due_merge(rest.is_empty()) {
            let second = sorter.runs.remove(index + 1);
            let first = std::mem::take(&mut sorter.runs[index]);
            sorter.runs[index] = sorter.merge(&first, &second)?;
        }
    }
    Ok(sorter.runs.pop().unwrap_or_default())
}

fn shortest_run(mut length: usize) -> usize {
    let mut remainder = 0;
    while length >= 64 {
        remainder |= length & 1;
        length /= 2;
    }
    length + remainder
}

/// Sorts at least `shortest` items at the start of `items`, and returns how many.
fn make_run<T>(items: &mut [T], shortest: usize, precedes: Precedes<'_, T>) -> JsResult<usize> {
    if items.len() < 2 {
        return Ok(items.len());
    }
    let descends = precedes(&items[1], &items[0])?;
    let mut end = 2;
    while end < items.len() && precedes(&items[end], &items[end - 1])? == descends {
        end += 1;
    }
    if descends {
        items[..end].reverse();
    }
    while end < shortest.min(items.len()) {
        let (mut low, mut high) = (0, end);
        while low < high {
            let middle = low.midpoint(high);
            if precedes(&items[end], &items[middle])? { high = middle } else { low = middle + 1 }
        }
        items[low..=end].rotate_right(1);
        end += 1;
    }
    Ok(end)
}

/// How many items at the start are `is_before`, searching outwards from the first item or the last.
fn gallop<T>(items: &[T], from_end: bool, mut is_before: impl FnMut(&T) -> JsResult<bool>) -> JsResult<usize> {
    let (mut low, mut high) = (0, items.len());
    let mut distance = 0;
    while distance < items.len() {
        let index = if from_end { items.len() - 1 - distance } else { distance };
        let is_before = is_before(&items[index])?;
        if is_before {
            low = index + 1
        } else {
            high = index
        }
        if is_before == from_end {
            break;
        }
        distance = 2 * distance + 1;
    }
    while low < high {
        let middle = low.midpoint(high);
        if is_before(&items[middle])? { low = middle + 1 } else { high = middle }
    }
    Ok(high)
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    First,
    Second,
}

/// Two runs that are being merged, from the end at which that moves fewer items in V8.
struct Merge<'a, T> {
    first: &'a [T],
    second: &'a [T],
    from_end: bool,
    /// In the order in which they were taken.
    taken: Vec<T>,
}

impl<'a, T: Clone> Merge<'a, T> {
    fn next(&self, run: &'a [T]) -> &'a T {
        &run[if self.from_end { run.len() - 1 } else { 0 }]
    }

    /// Takes `count` items, and tells whether any comparison remains. The last item of one run is known to come last.
    fn take(&mut self, side: Side, count: usize) -> bool {
        let run = if side == Side::First { &mut self.first } else { &mut self.second };
        if self.from_end {
            self.taken.extend(run[run.len() - count..].iter().rev().cloned());
            *run = &run[..run.len() - count];
            self.second.len() > 1 && !self.first.is_empty()
        } else {
            self.taken.extend_from_slice(&run[..count]);
            *run = &run[count..];
            self.first.len() > 1 && !self.second.is_empty()
        }
    }

    /// The side whose next item is known to be taken first.
    fn opening_side(&self) -> Side {
        if self.from_end { Side::First } else { Side::Second }
    }

    fn finish(mut self) -> Vec<T> {
        if self.from_end {
            self.taken.extend(self.first.iter().rev().chain(self.second.iter().rev()).cloned());
            self.taken.reverse();
        } else {
            self.taken.extend(self.second.iter().chain(self.first).cloned());
        }
        self.taken
    }
}

impl<T: Clone> Sorter<'_, T> {
    /// The run to merge with the one after it, so that each is longer than the next two together or only one remains.
    fn due_merge(&self, is_last: bool) -> Option<usize> {
        let length = |back: usize| self.runs.len().checked_sub(back).map(|index| self.runs[index].len());
        let (newest, before) = (length(1)?, length(2)?);
        let is_unbalanced = length(3)
            .is_some_and(|third| third <= before + newest || length(4).is_some_and(|fourth| fourth <= third + before));
        let takes_third = length(3).is_some_and(|third| third < newest);
        (is_unbalanced || before <= newest || is_last).then(|| self.runs.len() - 2 - usize::from(takes_third))
    }

    fn merge(&mut self, first: &[T], second: &[T]) -> JsResult<Vec<T>> {
        let (head, first) = first.split_at(gallop(first, false, |item| Ok(!(self.precedes)(&second[0], item)?))?);
        let Some(last) = first.last() else { return Ok([head, second].concat()) };
        let (second, tail) = second.split_at(gallop(second, true, |item| (self.precedes)(item, last))?);
        let taken = Vec::with_capacity(first.len() + second.len());
        let mut merge = Merge { first, second, from_end: first.len() > second.len(), taken };
        if !second.is_empty() && merge.take(merge.opening_side(), 1) {
            while self.take_singly(&mut merge)? && self.take_in_gallops(&mut merge)? {}
        }
        Ok(head.iter().cloned().chain(merge.finish()).chain(tail.iter().cloned()).collect())
    }

    /// Goes on until one side has a long streak, or gives `false` at the end of the merge.
    fn take_singly(&mut self, merge: &mut Merge<'_, T>) -> JsResult<bool> {
        let (mut leader, mut streak) = (Side::First, 0);
        while streak < self.patience {
            let is_second_less = (self.precedes)(merge.next(merge.second), merge.next(merge.first))?;
            let side = if is_second_less == merge.from_end { Side::First } else { Side::Second };
            streak = if side == leader { streak + 1 } else { 1 };
            leader = side;
            if !merge.take(side, 1) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes on until neither side has a long streak, or gives `false` at the end of the merge.
    fn take_in_gallops(&mut self, merge: &mut Merge<'_, T>) -> JsResult<bool> {
        let from_end = merge.from_end;
        let wins = |run: &[T], before: usize| if from_end { run.len() - before } else { before };
        self.patience += 1;
        loop {
            self.patience = (self.patience - 1).max(1);
            let rival = merge.next(merge.second);
            let of_first = wins(merge.first, gallop(merge.first, from_end, |item| Ok(!(self.precedes)(rival, item)?))?);
            if !merge.take(Side::First, of_first) || !merge.take(Side::Second, 1) {
                return Ok(false);
            }
            let rival = merge.next(merge.first);
            let of_second = wins(merge.second, gallop(merge.second, from_end, |item| (self.precedes)(item, rival))?);
            if !merge.take(Side::Second, of_second) || !merge.take(Side::First, 1) {
                return Ok(false);
            }
            if of_first < STREAK && of_second < STREAK {
                self.patience += 1;
                return Ok(true);
            }
        }
    }
}
