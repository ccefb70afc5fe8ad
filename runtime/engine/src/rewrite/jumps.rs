//! Edits to `break`, `continue` and `return`.
//!
//! Boa gets a jump wrong in three cases:
//! - A `break` leaves open the iterators of the loops that it crosses, and outer loops then take them for their own.
//! - Of several jumps through two `finally` blocks, all go where the first one does.
//! - A returned value waits on the VM's stack while `finally` runs, and an error caught in there buries it.
//!
//! Each is mended by making the jump in stages. The statement in the way is given an exit: a label around it, followed
//! by the rest of the jump.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::grammar::label_name;
use super::{HELPERS, Rewriter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Construct<'a> {
    Label {
        name: &'a str,
        body_start: u32,
    },
    Switch,
    Loop,
    /// A `for`-`of` or `for`-`in`.
    IteratorLoop,
    /// Code that a `finally` guards. `is_staged` if jumps out of it stop at its end first.
    Guarded {
        is_staged: bool,
    },
}

/// A statement around the one being walked.
pub(super) struct Enclosing<'a> {
    pub(super) construct: Construct<'a>,
    /// A loop's includes its own labels, which must stay next to it.
    pub(super) span: Span,
    exits: Vec<String>,
}

#[derive(Clone, Copy)]
enum Jump<'a> {
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
}

impl Jump<'_> {
    fn keyword(self) -> &'static str {
        if matches!(self, Self::Break(_)) { "break" } else { "continue" }
    }

    fn reaches(self, construct: Construct<'_>) -> bool {
        match (self, construct) {
            (Self::Break(Some(label)) | Self::Continue(Some(label)), _) => {
                matches!(construct, Construct::Label { name, .. } if name == label)
            }
            (Self::Break(None), Construct::Switch) | (_, Construct::Loop | Construct::IteratorLoop) => true,
            _ => false,
        }
    }
}

impl<'a> Rewriter<'a> {
    /// Walks the inside of a statement that jumps can reach or cross.
    pub(super) fn within(&mut self, construct: Construct<'a>, mut span: Span, walk: impl FnOnce(&mut Self)) {
        if construct == Construct::IteratorLoop {
            span = self.with_own_labels(span);
        }
        self.function.enclosing.push(Enclosing { construct, span, exits: Vec::new() });
        walk(self);
        self.function.enclosing.pop();
    }

    /// Walks code under a `finally`, if `span` is given. `catches` if errors may be caught while the `finally` runs.
    pub(super) fn guarded(&mut self, span: Option<Span>, catches: bool, walk: impl FnOnce(&mut Self)) {
        let Some(span) = span else { return walk(self) };
        let is_nested =
            self.function.enclosing.iter().any(|outer| matches!(outer.construct, Construct::Guarded { .. }));
        self.within(Construct::Guarded { is_staged: catches || is_nested }, span, walk);
    }

    pub(super) fn with_own_labels(&self, mut span: Span) -> Span {
        for outer in self.function.enclosing.iter().rev() {
            if matches!(outer.construct, Construct::Label { body_start, .. } if body_start == span.start) {
                span = outer.span;
            }
        }
        span
    }

    pub(super) fn edit_break(&mut self, statement: &BreakStatement<'a>) {
        self.edit_jump(Jump::Break, statement.label.as_ref(), statement.span);
    }

    pub(super) fn edit_continue(&mut self, statement: &ContinueStatement<'a>) {
        self.edit_jump(Jump::Continue, statement.label.as_ref(), statement.span);
    }

    fn edit_jump(&mut self, jump: fn(Option<&'a str>) -> Jump<'a>, label: Option<&LabelIdentifier<'a>>, span: Span) {
        if label.is_some() || self.staged_guard(None, self.function.enclosing.len()).is_some() {
            let text = self.jump_text(jump(label.map(label_name)), self.function.enclosing.len());
            self.edits.replace(span, text + ";");
        }
    }

    /// A statement that makes `jump` from inside the outermost `depth` enclosing statements.
    fn jump_text(&mut self, jump: Jump<'a>, depth: usize) -> String {
        let (Jump::Break(label) | Jump::Continue(label)) = jump;
        let plain = format!("{} {}", jump.keyword(), label.unwrap_or_default());
        let Some(target) = self.function.enclosing[..depth].iter().rfind(|outer| jump.reaches(outer.construct)) else {
            return plain;
        };
        let start = target.span.start;
        match (self.staged_guard(Some(start), depth), jump) {
            (Some(guard), _) => {
                self.exit_guard(guard, depth, &plain.replace(' ', "_"), |rewriter| rewriter.jump_text(jump, guard))
            }
            (None, Jump::Break(Some(label))) => self.break_text(label, Some(start), 0..depth),
            (None, _) => plain,
        }
    }

    /// The innermost staged guard that lies inside the statement at `target`.
    fn staged_guard(&self, target: Option<u32>, depth: usize) -> Option<usize> {
        self.function.enclosing[..depth].iter().rposition(|outer| {
            outer.construct == Construct::Guarded { is_staged: true } && Some(outer.span.start) > target
        })
    }

    /// The name of an exit of the enclosing statement at `index`, and whether it has yet to be written.
    fn exit_of(&mut self, index: usize, purpose: &str) -> (String, bool) {
        let enclosing = &mut self.function.enclosing[index];
        let exit = format!("$_x{}_{index}{purpose}", enclosing.span.start);
        let is_new = !enclosing.exits.contains(&exit);
        enclosing.exits.extend(is_new.then(|| exit.clone()));
        (exit, is_new)
    }

    /// A statement that goes to just after a guard, where `onward` follows.
    fn exit_guard(
        &mut self,
        guard: usize,
        depth: usize,
        purpose: &str,
        onward: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let (exit, is_new) = self.exit_of(guard, purpose);
        if is_new {
            let (span, onward) = (self.function.enclosing[guard].span, onward(self));
            self.edits.enclose(span, format!("{exit}_:{{{exit}:{{"), format!(";break {exit}_}}{onward}}}"));
        }
        self.break_text(&exit, None, guard + 1..depth)
    }

    /// Boa's `continue` does close iterators, so a `break` across such loops continues a one-turn loop around them.
    fn break_text(&mut self, label: &str, target: Option<u32>, mut among: std::ops::Range<usize>) -> String {
        let is_crossed =
            |outer: &Enclosing<'_>| outer.construct == Construct::IteratorLoop && Some(outer.span.start) > target;
        let Some(crossed) = among.find(|&index| is_crossed(&self.function.enclosing[index])) else {
            return format!("break {label}");
        };
        let (exit, is_new) = self.exit_of(crossed, label);
        if is_new {
            let close = format!(";break {exit}_}}while(0);break {label}}}");
            self.edits.wrap(self.function.enclosing[crossed].span, format!("{exit}_:{{{exit}:do{{"), close);
        }
        format!("continue {exit}")
    }

    /// In an async generator a second `return` would await the value once more.
    pub(super) fn can_stage_returns(&self) -> bool {
        !(self.function.is_async && self.function.is_generator)
    }

    pub(super) fn edit_return(&mut self, statement: &ReturnStatement<'a>) {
        let depth = self.function.enclosing.len();
        let is_staged = self.can_stage_returns() && self.staged_guard(None, depth).is_some();
        let returns_from_subclass = self.function.is_derived_constructor && statement.argument.is_some();
        if !is_staged && !returns_from_subclass {
            return;
        }
        let (open, close) = self.return_text(depth);
        match statement.argument.as_ref().map(GetSpan::span) {
            Some(value) => {
                self.edits.replace(Span::new(statement.span.start, value.start), open);
                self.edits.wrap(value, "", close);
                self.edits.replace(Span::new(value.end, statement.span.end), "");
            }
            None => self.edits.replace(statement.span, format!("{open}void 0{close}")),
        }
    }

    /// The text before and after a value that returns it.
    fn return_text(&mut self, depth: usize) -> (String, String) {
        let Some(guard) = self.staged_guard(None, depth) else {
            // Boa lets a derived constructor return a primitive.
            let check =
                if self.function.is_derived_constructor { format!("{HELPERS}.constructed") } else { String::new() };
            return (format!("{{return {check}(("), "))}".to_owned());
        };
        let value = format!("$_r{}", self.function.enclosing[guard].span.start);
        let jump = self.exit_guard(guard, depth, "return", |rewriter| {
            let (open, close) = rewriter.return_text(guard);
            format!("{open}{value}{close}")
        });
        (format!("{{var {value}=(0,"), format!(");{jump}}}"))
    }
}
