//! Finds the calls through which a text's functions can recurse.
//!
//! Boa's own stack overflow cannot be caught, and after an `await` it is dropped. A check before each call would slow
//! every program, so the check goes only on enough calls to cut each cycle. Functions are told apart by name alone.

use rustc_hash::{FxHashMap, FxHashSet};

/// The names of one function: the one it is assigned to, and its own.
type Names<'a> = [Option<&'a str>; 2];

struct Call<'a> {
    callee: &'a str,
    end: u32,
}

#[derive(Default)]
pub(super) struct CallGraph<'a> {
    calls: FxHashMap<&'a str, Vec<Call<'a>>>,
    /// In order of appearance, which makes the choice of calls repeatable.
    callers: Vec<&'a str>,
    current: Names<'a>,
}

impl<'a> CallGraph<'a> {
    /// Starts a function. The calls of one without a name count as those of the function around it.
    pub(super) fn enter(&mut self, names: Names<'a>) -> Names<'a> {
        if names == [None, None] {
            return self.current;
        }
        self.callers.extend(names.iter().flatten());
        std::mem::replace(&mut self.current, names)
    }

    pub(super) fn leave(&mut self, outer: Names<'a>) {
        self.current = outer;
    }

    pub(super) fn add_call(&mut self, callee: &'a str, end: u32) {
        for caller in self.current.into_iter().flatten() {
            self.calls.entry(caller).or_default().push(Call { callee, end });
        }
    }

    /// The ends of the calls that a depth-first search finds leading back to a function on its path.
    pub(super) fn into_recursive_calls(mut self) -> FxHashSet<u32> {
        let mut recursive = FxHashSet::default();
        let mut on_path = FxHashSet::default();
        let mut path = Vec::new();
        for root in self.callers {
            let Some(calls) = self.calls.remove(root) else { continue };
            on_path.insert(root);
            path.push((root, calls.into_iter()));
            while let Some((caller, calls)) = path.last_mut() {
                let Some(call) = calls.next() else {
                    on_path.remove(caller);
                    path.pop();
                    continue;
                };
                if on_path.contains(call.callee) {
                    recursive.insert(call.end);
                } else if let Some(calls) = self.calls.remove(call.callee) {
                    on_path.insert(call.callee);
                    path.push((call.callee, calls.into_iter()));
                }
            }
        }
        recursive
    }
}
