//! Edits to `try` and to loops.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::jumps::Construct;
use super::{HELPERS, Rewriter};

pub(super) const CAUGHT: &str = "$_e$";
/// Holds the `LoopIterator` of a generator's loop.
pub(crate) const WATCH: &str = "$_w$";

impl<'a> Rewriter<'a> {
    pub(super) fn walk_try(&mut self, statement: &TryStatement<'a>) {
        // An error from the `catch` waits in a single slot of the VM while `finally` runs, where any other error or
        // async function can take it. Without a `catch` of its own, a `try` keeps the error in a register.
        if let (Some(handler), Some(_)) = (&statement.handler, &statement.finalizer) {
            self.edits.wrap(Span::new(statement.span.start, handler.span.end), "try{", "}");
        }
        let finalizer = statement.finalizer.as_ref().map(|finalizer| self.text_of(finalizer.span));
        let catches = finalizer.is_some_and(|finalizer| finalizer.contains("try") || finalizer.contains("Promise"));
        self.guarded(finalizer.map(|_| statement.span), catches, |rewriter| {
            rewriter.visit_block_statement(&statement.block);
            if let Some(handler) = &statement.handler {
                rewriter.edit_catch(handler);
                rewriter.visit_catch_clause(handler);
            }
        });
        if let Some(finalizer) = &statement.finalizer {
            self.visit_block_statement(finalizer);
        }
    }

    /// An error that Boa made gets V8's wording and stack as it is caught.
    fn edit_catch(&mut self, handler: &CatchClause<'a>) {
        let Some(parameter) = &handler.param else { return };
        let (pattern, body) = (parameter.pattern.span(), handler.body.span);
        if !parameter.pattern.is_binding_identifier() {
            self.edits.insert(pattern.start, format!("{CAUGHT}){{{HELPERS}.caught({CAUGHT});let "));
            self.edits.replace(Span::new(pattern.end, body.start), format!("={CAUGHT};"));
            self.edits.wrap(body, "", "}");
        } else if !handler.body.body.is_empty() && !self.is_renamed(pattern) {
            self.edits.insert(body.start + 1, format!("{HELPERS}.caught({});", self.text_of(pattern)));
        }
    }

    /// An error that leaves a `for`-`in` leaves its iterator behind, which a loop around it then takes for its own. So
    /// the error is held until the loop has been left by `break`.
    pub(super) fn walk_for_in(&mut self, statement: &ForInStatement<'a>) {
        if self.function.enclosing.iter().any(|outer| outer.construct == Construct::IteratorLoop) {
            self.edits.wrap(self.with_own_labels(statement.span), "{let $_h$;", ";if($_h$)throw $_h$[0]}");
            self.edits.wrap(statement.body.span(), "try{", format!("}}catch({CAUGHT}){{$_h$=[{CAUGHT}];break}}"));
        }
        self.within(Construct::IteratorLoop, statement.span, |rewriter| {
            walk::walk_for_in_statement(rewriter, statement)
        });
    }

    pub(super) fn walk_for_of(&mut self, statement: &ForOfStatement<'a>) {
        self.poll_in(&statement.body);
        let (watched, disposing) = (self.close_on_return(statement), self.dispose_after_iteration(statement));
        self.guarded(watched, false, |rewriter| {
            rewriter.within(Construct::IteratorLoop, statement.span, |rewriter| {
                rewriter.guarded(disposing, false, |rewriter| walk::walk_for_of_statement(rewriter, statement));
            });
        });
    }

    /// When a generator is made to return at a `yield`, Boa runs its `finally` blocks but closes no loop's iterator.
    /// Returns the span that has been put under a `finally`.
    fn close_on_return(&mut self, statement: &ForOfStatement<'a>) -> Option<Span> {
        if !self.function.is_generator || !self.text_of(statement.body.span()).contains("yield") {
            return None;
        }
        let span = self.with_own_labels(statement.span);
        let forget = format!("{WATCH}.iterator=void 0");
        let close = if statement.r#await {
            format!("if({WATCH}.close())await {WATCH}.result")
        } else {
            format!("{WATCH}.close()")
        };
        self.edits.wrap(
            span,
            format!("{{const {WATCH}=new({HELPERS}.loopIterator());try{{try{{"),
            format!(";{forget}}}catch({CAUGHT}){{{forget};throw {CAUGHT}}}}}finally{{{close}}}}}"),
        );
        self.wrap(statement.right.span(), format!("{WATCH}.of("), format!(",{})", statement.r#await));
        Some(span)
    }

    pub(super) fn poll_in(&mut self, body: &Statement<'a>) {
        if self.options.poll_in_loops {
            self.edits.wrap(body.span(), format!("{{{HELPERS}.poll();"), "}");
        }
    }
}
