//! Edits to `try`, to loops and to `with`.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::contents::Contents;
use super::jumps::Construct;
use super::variables::VariableId;
use super::{APPEND, CHECK_DEPTH, HELPERS, NULLISH, OBJECT, Rewriter, TEMPORARY};

/// Holds the error in a `catch` that the pass has written.
pub(super) const CAUGHT: &str = "$_e$";
/// Holds the `LoopIterator` of a generator's loop.
pub(crate) const WATCH: &str = "$_w$";
/// Holds, in an array, the error that has ended a `for`-`in`.
const HELD: &str = "$_h$";
/// Holds the height of the VM's stack at the start of a `finally`.
const HEIGHT: &str = "$_l$";
/// The property of `true` under which the helpers enter a `with`.
pub(crate) const SMUGGLED: &str = "$_b$";

/// The text before and after some statements.
pub(super) struct Around {
    pub(super) open: String,
    pub(super) close: String,
}

impl Around {
    /// Nothing yet. Each of the methods puts more around it.
    pub(super) fn statements() -> Self {
        Self { open: String::new(), close: String::new() }
    }

    /// Runs `first` before them.
    pub(super) fn after(self, first: &str) -> Self {
        Self { open: format!("{first};{}", self.open), ..self }
    }

    /// Runs `next` when they complete.
    pub(super) fn then(self, next: &str) -> Self {
        Self { close: format!("{};{next};", self.close), ..self }
    }

    pub(super) fn in_block(self) -> Self {
        Self { open: format!("{{{}", self.open), close: format!("{}}}", self.close) }
    }

    /// Runs `handler` if they throw, with the error in [`CAUGHT`].
    pub(super) fn catching(self, handler: &str) -> Self {
        self.in_try(&format!("catch({CAUGHT})"), handler)
    }

    pub(super) fn finally(self, finalizer: &str) -> Self {
        self.in_try("finally", finalizer)
    }

    fn in_try(self, clause: &str, body: &str) -> Self {
        let Self { open, close } = self.in_block();
        Self { open: format!("try{open}"), close: format!("{close}{clause}{{{body}}}") }
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn surround(&mut self, span: Span, around: Around) {
        self.edits.wrap(span, around.open, around.close);
    }

    pub(super) fn walk_try(&mut self, statement: &TryStatement<'a>) {
        let walk_guarded = |rewriter: &mut Self| {
            rewriter.visit_block_statement(&statement.block);
            if let Some(handler) = &statement.handler {
                rewriter.edit_catch(handler);
                rewriter.visit_catch_clause(handler);
            }
        };
        let Some(finalizer) = &statement.finalizer else { return walk_guarded(self) };
        // An error from the `catch` waits in a single slot of the VM while `finally` runs, where any other error or
        // async function can take it. Without a `catch` of its own, a `try` keeps the error in a register.
        if let Some(handler) = &statement.handler {
            self.edits.wrap(Span::new(statement.span.start, handler.span.end), "try{", "}");
        }
        // A returned value waits on the VM's stack meanwhile, and an error that is caught leaves operands on top of it.
        let contents = Contents::of_statements(&finalizer.body);
        let can_bury = self.function.can_return && (contents.catches || (contents.calls && self.options.is_user_code));
        self.guarded(Some(statement.span), can_bury, walk_guarded);
        if can_bury && !self.can_stage_returns() {
            let restored = Around::statements().then(&format!("{HELPERS}.dropAbove({HEIGHT})"));
            self.surround(finalizer.span, restored.after(&format!("const {HEIGHT}={HELPERS}.height()")).in_block());
        }
        self.count_step_in(finalizer.span);
        self.visit_block_statement(finalizer);
    }

    /// An error that Boa made gets V8's wording and stack as it is caught.
    fn edit_catch(&mut self, handler: &CatchClause<'a>) {
        let body = handler.body.span;
        match handler.param.as_ref().map(|parameter| &parameter.pattern) {
            Some(BindingPattern::BindingIdentifier(name)) if !handler.body.body.is_empty() => {
                let name = self.name_text(VariableId::declared_by(name));
                self.edits.insert(body.start + 1, format!("{HELPERS}.caught({name});"));
            }
            Some(pattern) if !pattern.is_binding_identifier() => {
                self.edits.insert(pattern.span().start, format!("{CAUGHT}){{{HELPERS}.caught({CAUGHT});let "));
                self.edits.replace(Span::new(pattern.span().end, body.start), format!("={CAUGHT};"));
                self.edits.wrap(body, "", "}");
            }
            _ => {}
        }
        self.count_step_in(body);
    }

    /// An error that leaves a `for`-`in` leaves its iterator behind, which a loop around it then takes for its own. So
    /// the error is held until the loop has been left by `break`.
    pub(super) fn walk_for_in(&mut self, statement: &ForInStatement<'a>) {
        self.poll_in(&statement.body);
        if self.function.enclosing.iter().any(|outer| outer.construct == Construct::IteratorLoop) {
            let rethrown = Around::statements().then(&format!("if({HELD})throw {HELD}[0]"));
            self.surround(self.with_own_labels(statement.span), rethrown.after(&format!("let {HELD}")).in_block());
            self.surround(statement.body.span(), Around::statements().catching(&format!("{HELD}=[{CAUGHT}];break")));
        }
        self.within(Construct::IteratorLoop, statement.span, |rewriter| {
            rewriter.walk_loop_over(&statement.left, &statement.right, &statement.body);
        });
    }

    pub(super) fn walk_for_of(&mut self, statement: &ForOfStatement<'a>) {
        if statement.r#await {
            self.awaiting_loops.push(statement.span);
            if self.options.mark_positions || self.function.index.is_none() {
                self.mark_position(statement.right.span());
            }
        }
        self.poll_in(&statement.body);
        let (watched, disposing) = (self.close_on_return(statement), self.dispose_after_iteration(statement));
        self.guarded(watched, false, |rewriter| {
            rewriter.within(Construct::IteratorLoop, statement.span, |rewriter| {
                rewriter.guarded(disposing, false, |rewriter| {
                    rewriter.walk_loop_over(&statement.left, &statement.right, &statement.body);
                });
            });
        });
    }

    fn walk_loop_over(&mut self, left: &ForStatementLeft<'a>, subject: &Expression<'a>, body: &Statement<'a>) {
        self.walk_operand(subject);
        left.as_member_expression().inspect(|member| self.edit_call_as_target(member));
        walk::walk_for_statement_left(self, left);
        self.visit_statement(body);
    }

    /// When a generator is made to return at a `yield`, Boa runs its `finally` blocks but closes no loop's iterator.
    /// Returns the span that has been put under a `finally`.
    fn close_on_return(&mut self, statement: &ForOfStatement<'a>) -> Option<Span> {
        if !self.function.is_generator || !Contents::of_statement(&statement.body).yields {
            return None;
        }
        let forget = format!("{WATCH}.iterator=void 0");
        let close = match statement.r#await {
            true => format!("if({WATCH}.close())await {WATCH}.result"),
            false => format!("{WATCH}.close()"),
        };
        let watched = Around::statements()
            .then(&forget)
            .catching(&format!("{forget};throw {CAUGHT}"))
            .finally(&close)
            .after(&format!("const {WATCH}=new({HELPERS}.loopIterator())"))
            .in_block();
        let span = self.with_own_labels(statement.span);
        self.surround(span, watched);
        self.wrap(statement.right.span(), format!("{WATCH}.of("), format!(",{})", statement.r#await));
        Some(span)
    }

    pub(super) fn poll_in(&mut self, body: &Statement<'a>) {
        if self.options.poll_in_loops || self.options.count_steps {
            self.surround_with_poll(body.span());
        }
    }

    /// Counts a step on entry to a block that a rejected `await` can lead to.
    fn count_step_in(&mut self, block: Span) {
        if self.options.count_steps && self.function.is_async {
            self.surround_with_poll(block);
        }
    }

    fn surround_with_poll(&mut self, statement: Span) {
        self.surround(statement, Around::statements().after(&format!("{HELPERS}.poll()")).in_block());
    }

    /// The object of a `with` is asked for every name in the body, and a proxy may claim the helpers' names too. So the
    /// body declares copies of them, which it fetches without using a name.
    pub(super) fn walk_with(&mut self, statement: &WithStatement<'a>) {
        // A bare `delete name` in the body removes one of its properties, which `crate::objects` has to see.
        self.wrap(statement.object.span(), format!("{HELPERS}.watched(("), "))");
        self.walk_operand(&statement.object);
        let edits = self.edits.count();
        self.open_withs += 1;
        self.visit_statement(&statement.body);
        self.open_withs -= 1;
        if self.edits.count() > edits {
            let helpers = [HELPERS, CHECK_DEPTH, NULLISH, APPEND].join(",");
            self.edits.enclose(statement.object.span(), format!("{HELPERS}.smuggle(("), format!("),{{{helpers}}})"));
            let copies = format!("let {TEMPORARY},{OBJECT},{{{helpers}}}=true[\"{SMUGGLED}\"]");
            let Around { open, close } = Around::statements().after(&copies).in_block();
            self.edits.enclose(statement.body.span(), open, close);
        }
    }
}
