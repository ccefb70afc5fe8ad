//! Finds the calls through which the functions of one of minode's own files can recurse.
//!
//! A cycle that passes through user code is cut there (see `depth`). That leaves the cycles within the library, which
//! calls its own functions by their names, so a graph of names finds them.

use oxc_ast::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::property_name;

/// Functions that call their arguments only on a fresh stack.
const SCHEDULERS: &[&str] =
    &["nextTick", "queueMicrotask", "setImmediate", "setInterval", "setTimeout", "then", "catch"];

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
    /// The name given to the function or class that ends at this offset.
    next_name: Option<(u32, &'a str)>,
}

/// The name that an expression ends in: `a` or `x.a`.
fn final_name<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.without_parentheses() {
        Expression::Identifier(identifier) => Some(identifier.name.as_str()),
        other => property_name(other.as_member_expression()?),
    }
}

impl<'a> CallGraph<'a> {
    pub(super) fn name_next(&mut self, end: u32, name: &'a str) {
        self.next_name = Some((end, name));
    }

    /// Starts a function. The calls of one without a name count as those of the function around it.
    pub(super) fn enter(&mut self, end: u32, own_name: Option<&'a str>) -> Names<'a> {
        let names = [self.next_name.take_if(|(named, _)| *named == end).map(|(_, name)| name), own_name];
        if names == [None, None] {
            return self.current;
        }
        self.callers.extend(names.iter().flatten());
        std::mem::replace(&mut self.current, names)
    }

    pub(super) fn leave(&mut self, outer: Names<'a>) {
        self.current = outer;
    }

    /// A function passed as an argument counts as called, unless it is to run later.
    pub(super) fn add_call(&mut self, end: u32, callee: &Expression<'a>, arguments: &[Argument<'a>]) {
        let target = match callee.as_member_expression() {
            Some(member) if matches!(member.static_property_name(), Some("call" | "apply")) => member.object(),
            _ => callee,
        };
        let is_deferred = final_name(callee).is_some_and(|name| SCHEDULERS.contains(&name));
        let passed = arguments.iter().filter_map(Argument::as_expression).filter(|_| !is_deferred);
        for callee in std::iter::once(target).chain(passed).filter_map(final_name) {
            for caller in self.current.into_iter().flatten() {
                self.calls.entry(caller).or_default().push(Call { callee, end });
            }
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
