//! Edits to `try`, `return` and loops.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{HELPERS, Rewriter};

const CAUGHT: &str = "$_e$";

#[derive(Default)]
pub(super) struct State {
    /// The start of the innermost `try` whose returns are put off until after its `finally`.
    deferring_try: Option<u32>,
    /// The labels and iterator loops around the statement being walked, from the outermost.
    enclosing: Vec<Enclosing>,
}

enum Enclosing {
    Label {
        name: String,
        statement: Span,
    },
    /// A `for`-`of` or `for`-`in` with its own labels, and the labels outside it that it has been given exits to.
    Loop {
        span: Span,
        exits: Vec<String>,
    },
}

impl<'a> Rewriter<'a> {
    pub(super) fn walk_try(&mut self, statement: &TryStatement<'a>) {
        let (outer, enclosing) = (self.function.control.deferring_try, self.function.control.enclosing.len());
        if self.must_defer_returns(statement) {
            self.defer_returns(statement.span);
        }
        // An error from the `catch` waits in a single slot of the VM while `finally` runs, where any other error or
        // async function can take it. Without a `catch` of its own, a `try` keeps the error in a register.
        if let (Some(handler), Some(_)) = (&statement.handler, &statement.finalizer) {
            self.edits.wrap(Span::new(statement.span.start, handler.span.end), "try{", "}");
        }
        self.visit_block_statement(&statement.block);
        if let Some(handler) = &statement.handler {
            self.edit_catch(handler);
            self.visit_catch_clause(handler);
        }
        self.function.control.deferring_try = outer;
        self.function.control.enclosing.truncate(enclosing);
        if let Some(finalizer) = &statement.finalizer {
            self.visit_block_statement(finalizer);
        }
    }

    /// A returned value waits on the VM's stack while `finally` runs, and an error caught in there buries it.
    fn must_defer_returns(&self, statement: &TryStatement<'a>) -> bool {
        let Some(finalizer) = &statement.finalizer else { return false };
        let (guarded, finalizer) =
            (Span::new(statement.span.start, finalizer.span.start), self.text_of(finalizer.span));
        // In an async generator a second `return` would await the value once more.
        !self.function.is_async_generator
            && ["try", "Promise"].iter().any(|word| finalizer.contains(word))
            && self.text_of(guarded).contains("return")
    }

    fn defer_returns(&mut self, statement: Span) {
        let id = statement.start;
        let (open, close) = self.return_text();
        self.edits.wrap(
            statement,
            format!("{{let $_r{id};$_c{id}:{{$_r{id}:{{"),
            format!("break $_c{id}}}{open}$_r{id}{close}}}}}"),
        );
        self.function.control.deferring_try = Some(id);
        self.function.control.enclosing.push(Enclosing::Label { name: format!("$_r{id}"), statement });
    }

    /// The text before and after a value that returns it from here.
    fn return_text(&mut self) -> (String, String) {
        match self.function.control.deferring_try {
            Some(id) => (format!("{{$_r{id}=(0,"), format!(");{}}}", self.break_text(&format!("$_r{id}")))),
            None => ("return ".to_owned(), String::new()),
        }
    }

    pub(super) fn edit_return(&mut self, statement: &ReturnStatement<'a>) {
        self.defer_return(statement);
        // Boa lets a derived constructor return a primitive.
        if let Some(value) = statement.argument.as_ref().filter(|_| self.function.is_derived_constructor) {
            self.pass_through("constructed", value.span());
        }
    }

    fn defer_return(&mut self, statement: &ReturnStatement<'a>) {
        if self.function.control.deferring_try.is_none() {
            return;
        }
        let (open, close) = self.return_text();
        match statement.argument.as_ref().map(GetSpan::span) {
            Some(value) => {
                self.edits.replace(Span::new(statement.span.start, value.start), open);
                self.edits.wrap(value, "", close);
                self.edits.replace(Span::new(value.end, statement.span.end), "");
            }
            None => self.edits.replace(statement.span, format!("{open}void 0{close}")),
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

    pub(super) fn walk_labeled(&mut self, statement: &LabeledStatement<'a>) {
        let name = statement.label.name.to_string();
        self.function.control.enclosing.push(Enclosing::Label { name, statement: statement.span });
        self.visit_statement(&statement.body);
        self.function.control.enclosing.pop();
    }

    pub(super) fn walk_iterator_loop(&mut self, mut span: Span, walk: impl FnOnce(&mut Self)) {
        for enclosing in self.function.control.enclosing.iter().rev() {
            let Enclosing::Label { statement, .. } = enclosing else { break };
            let between = self.text_of(Span::new(statement.start, span.start));
            if statement.end != span.end || !between.trim_end().ends_with(':') || between.contains(['(', '{']) {
                break;
            }
            span = *statement;
        }
        self.function.control.enclosing.push(Enclosing::Loop { span, exits: Vec::new() });
        walk(self);
        self.function.control.enclosing.pop();
    }

    /// An error that leaves a `for`-`in` leaves its iterator behind, which a loop around it then takes for its own. So
    /// the error is held until the loop has been left by `break`.
    pub(super) fn leave_by_break(&mut self, statement: &ForInStatement<'a>) {
        let mut loops = self.function.control.enclosing.iter().rev().filter_map(|enclosing| match enclosing {
            Enclosing::Loop { span, .. } => Some(*span),
            Enclosing::Label { .. } => None,
        });
        if let (Some(span), Some(_outer)) = (loops.next(), loops.next()) {
            self.edits.wrap(span, "{let $_h$;", ";if($_h$)throw $_h$[0]}");
            self.edits.wrap(statement.body.span(), "try{", format!("}}catch({CAUGHT}){{$_h$=[{CAUGHT}];break}}"));
        }
    }

    pub(super) fn edit_break(&mut self, statement: &BreakStatement<'a>) {
        let Some(label) = &statement.label else { return };
        let text = self.break_text(&label.name);
        if text.starts_with("continue") {
            self.edits.replace(statement.span, text + ";");
        }
    }

    /// A statement that breaks to `label`.
    ///
    /// Boa's `break` leaves the iterators of the loops that it crosses open, and outer loops then take them for their
    /// own. Its `continue` closes them, so the jump continues a one-turn loop, after which the real `break` stands.
    fn break_text(&mut self, label: &str) -> String {
        let mut target = None;
        let crossed = self.function.control.enclosing.iter_mut().find_map(|enclosing| match enclosing {
            Enclosing::Label { name, statement } => {
                target = target.or((name == label).then_some(statement.start));
                None
            }
            Enclosing::Loop { span, exits } => target.is_some_and(|start| start < span.start).then_some((*span, exits)),
        });
        let Some((span, exits)) = crossed else { return format!("break {label}") };
        let exit = format!("$_x{}{label}", span.start);
        if !exits.contains(&exit) {
            self.edits.wrap(
                span,
                format!("{exit}_:{{{exit}:do{{"),
                format!(";break {exit}_}}while(0);break {label}}}"),
            );
            exits.push(exit.clone());
        }
        format!("continue {exit}")
    }

    pub(super) fn poll_in(&mut self, body: &Statement<'a>) {
        if self.options.poll_in_loops {
            self.edits.wrap(body.span(), format!("{{{HELPERS}.poll();"), "}");
        }
    }
}
