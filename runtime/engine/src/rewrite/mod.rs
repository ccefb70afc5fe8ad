//! The source pass: edits that steer text around Boa's faults before Boa compiles it.
//!
//! A first walk (`resolve`) finds the variable behind each name and what it can hold. A second (`visit`) makes the
//! edits. An edit that a result depends on is made unless the syntax tree proves the fault impossible, so no choice of
//! names, comments or layout changes what a program does. Edited code reaches its run-time support through the
//! variables named here, which `helpers` declares in each realm.

mod call_graph;
mod calls;
mod contents;
mod control;
mod declarations;
mod depth;
mod disposal;
mod functions;
mod grammar;
mod jumps;
mod literals;
mod method_keys;
mod names;
mod nullish;
mod operators;
mod patterns;
mod probes;
mod properties;
mod references;
mod resolve;
mod rests;
mod strings;
mod stubs;
mod tables;
mod types;
mod variables;
mod visit;

use std::borrow::Cow;
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use crate::source::{
    Edits, FunctionLabel, Goal, Origin, Source, SyntaxProblem, first_top_level_await, parse, registry,
};
pub(crate) use control::{SMUGGLED, WATCH};
use functions::FunctionState;
pub(crate) use names::{bound_names, find_redeclaration, lexical_names};
pub(crate) use tables::{EXPOSED_INDEX, FIRST_SLOT, Layout, Slot};
pub(crate) use variables::Global;
use variables::{Facts, VariableId};

/// The object that holds the helper functions. The most used ones have variables of their own, which are faster.
pub(crate) const HELPERS: &str = "$_m$";
/// The function that throws when the stack is too deep.
pub(crate) const CHECK_DEPTH: &str = "$_d$";
/// The function that stands in for `null` or `undefined` as an object.
pub(crate) const NULLISH: &str = "$_n$";
/// The function that does the work of `+`.
pub(crate) const APPEND: &str = "$_a$";
/// The function that fills an empty slot of a table.
pub(crate) const LOAD: &str = "$_f$";
/// The function that a stub calls to have its own function compiled.
pub(crate) const COMPILE: &str = "$_z$";
/// A variable that holds a value until the next operation reads it. Functions that use it declare their own.
pub(crate) const TEMPORARY: &str = "$_t$";
/// A second one, for the object whose key is in the first.
pub(crate) const OBJECT: &str = "$_o$";
/// What is put before a name that Boa cannot be shown.
pub(crate) const RENAMED: &str = "$_r$";
/// The parameter of a setter that the pass has written.
pub(crate) const VALUE: &str = "$_v$";

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Minode's own library avoids most of the faults, and does without the edits that only improve messages.
    pub(crate) is_user_code: bool,
    pub(crate) mark_positions: bool,
    /// Whether the code calls the [probes](crate::Probes).
    pub(crate) probe: bool,
    pub(crate) poll_in_loops: bool,
    pub(crate) count_steps: bool,
    /// Whether functions may be compiled when they are first called, and so report some syntax errors only then.
    pub(crate) allows_stubs: bool,
}

/// What the names mean that a text does not declare.
pub(crate) struct Surroundings<'s> {
    pub(crate) globals: &'s dyn Fn(&str) -> Global,
    /// For a deferred function, the table of the scope that it was cut from.
    pub(crate) layout: Option<Rc<Layout>>,
    /// For an `eval` among parameters, those of them that Boa knows by other names, with commas between.
    pub(crate) renamed: &'s str,
}

pub(crate) struct Rewritten {
    pub(crate) source: Source,
    /// The globals that the text would like to see if a later script declared them.
    pub(crate) awaited_globals: Vec<Box<str>>,
    /// What a script declares with `let`, `const` and `class`.
    pub(crate) declared_globals: Vec<(Box<str>, Span)>,
}

pub(crate) fn rewrite(
    text: &str,
    origin: Origin<'_>,
    goal: Goal<'_>,
    options: Options,
    surroundings: &Surroundings<'_>,
) -> Result<Rewritten, SyntaxProblem> {
    let allocator = Allocator::default();
    let program = parse(&allocator, text, goal)?;
    check_goal(&program, goal)?;
    let facts = resolve::resolve(&program, goal, options, surroundings)?;
    let mut rewriter = Rewriter::new(text, facts, options, surroundings.layout.clone());
    let (head, tail) = rewriter.walk_program(&program, goal);

    // The text of a function from an `eval` is all that tells which `eval` that was.
    if !matches!(goal, Goal::Eval { .. }) {
        rewriter.edits.drop_comments(program.comments.iter().map(|comment| comment.span));
    }
    let ids = (0..rewriter.facts.variables.len()).map(VariableId);
    let awaited_globals =
        ids.filter(|&id| rewriter.may_be_declared_later(id)).map(|id| rewriter.facts[id].name.into()).collect();
    let declared = if rewriter.is_script { lexical_names(&program.body) } else { Vec::new() };
    let (generated, map) = std::mem::take(&mut rewriter.edits).apply(text, &head, &tail);
    let stubs = rewriter.stubs(&generated, &map);
    let mut source = Source::new(rewriter.source_id, text, origin, (generated, map));
    source.stubs = stubs;
    source.is_module = matches!(goal, Goal::Module);
    source.is_strict_throughout = source.is_module || (rewriter.is_script && program.has_use_strict_directive());
    source.is_deferred = matches!(goal, Goal::Deferred { .. });
    source.wrapper = wrapper(goal).map(String::into_boxed_str);
    source.functions = rewriter.functions;
    source.awaiting_loops = rewriter.awaiting_loops;
    source.layouts = rewriter.layouts;
    crate::sampling::survey(&program, &mut source);
    let declared_globals = declared.iter().map(|name| (name.text.into(), name.span)).collect();
    Ok(Rewritten { source, awaited_globals, declared_globals })
}

/// The head of the function that a text is the body of.
fn wrapper(goal: Goal<'_>) -> Option<String> {
    if let Goal::FunctionBody(parameters) = goal {
        Some(format!("function ({}) {{", parameters.join(", ")))
    } else {
        None
    }
}

/// Refuses what the parser accepts in any text, but this kind of text may not have.
fn check_goal(program: &Program<'_>, goal: Goal<'_>) -> Result<(), SyntaxProblem> {
    let statements = &program.body;
    let problem = match goal {
        Goal::FunctionText => {
            let other = statements.first().filter(|first| !matches!(first, Statement::FunctionDeclaration(_)));
            statements.get(1).or(other).map(|extra| ("Unexpected token '}'", extra.span()))
        }
        Goal::Script | Goal::Eval { .. } => {
            let declaration = statements.iter().find_map(disposal::as_using);
            declaration.map(|using| ("Using declaration is not allowed at the top level of a script", using.span))
        }
        _ => None,
    };
    problem.map_or(Ok(()), |(message, span)| Err(SyntaxProblem::new(message, span)))
}

struct Rewriter<'a> {
    text: &'a str,
    source_id: u32,
    is_script: bool,
    facts: Facts<'a>,
    options: Options,
    edits: Edits,
    functions: Vec<FunctionLabel>,
    awaiting_loops: Vec<Span>,
    function: FunctionState<'a>,
    introduction: Option<functions::Introduction>,
    class: functions::ClassState<'a>,
    regions: nullish::Regions,
    lowered_chains: Vec<nullish::LoweredChain>,
    /// The table of the innermost large scope, and all that the text makes.
    layout: Option<Rc<Layout>>,
    layouts: Vec<Rc<Layout>>,
    /// How many of each enclose this point.
    open_loops: u32,
    open_withs: u32,
    open_chains: u32,
    open_guards: u32,
    /// Parameters that go by another name while their list is walked.
    renamed_parameters: Vec<VariableId>,
    candidates: Vec<stubs::Candidate>,
    /// How much of the code walked so far uses the temporaries of a function around it.
    borrowings: u32,
    /// The end of the latest function that is called where it is written, or is all that the text has.
    called_at_once: u32,
    /// How many direct `eval`s have been walked.
    evals_seen: u32,
    /// The sums that have been sent through the `APPEND` helper.
    edited_sums: FxHashSet<Span>,
    /// The latest template that extends a string, and which of its parts that string is.
    growing_part: Option<(Span, usize)>,
    /// The statement whose value is that of the script.
    completion: Option<Span>,
    /// The start of the latest statement of a list, until a semicolon has been put before it.
    statement_start: Option<u32>,
    /// The latest expression whose value is not needed.
    discarded: Span,
    /// The latest expression that stands where an assignment needs no parentheses.
    bare: Span,
    /// The latest expression that is called.
    callee: Span,
    /// The latest pattern that is given its value on the spot.
    initialised: Span,
    /// Whether the pattern being walked is that of a `var`.
    declares_var: bool,
    /// Whether the statements of the top level are each put in a `try`, where no `export` can stand.
    guards_top_level: bool,
    /// The specifiers of the declarations that have lost their `export`.
    detached_exports: Vec<String>,
}

impl<'a> Rewriter<'a> {
    fn new(text: &'a str, facts: Facts<'a>, options: Options, layout: Option<Rc<Layout>>) -> Self {
        Self {
            text,
            source_id: registry::next_id(),
            is_script: false,
            facts,
            options,
            edits: Edits::default(),
            functions: Vec::new(),
            awaiting_loops: Vec::new(),
            function: FunctionState::default(),
            introduction: None,
            class: functions::ClassState::default(),
            regions: nullish::Regions::default(),
            lowered_chains: Vec::new(),
            layout,
            layouts: Vec::new(),
            open_loops: 0,
            open_withs: 0,
            open_chains: 0,
            open_guards: 0,
            renamed_parameters: Vec::new(),
            candidates: Vec::new(),
            borrowings: 0,
            called_at_once: 0,
            evals_seen: 0,
            edited_sums: FxHashSet::default(),
            growing_part: None,
            completion: None,
            statement_start: None,
            discarded: Span::default(),
            bare: Span::default(),
            callee: Span::default(),
            initialised: Span::default(),
            declares_var: false,
            guards_top_level: false,
            detached_exports: Vec::new(),
        }
    }

    /// Edits the whole text, and returns what has to stand before and after it.
    fn walk_program(&mut self, program: &Program<'a>, goal: Goal<'_>) -> (String, String) {
        self.is_script = matches!(goal, Goal::Script);
        self.function.is_strict = goal.is_strict() || program.has_use_strict_directive();
        self.function.can_return = matches!(goal, Goal::FunctionBody(_));
        self.function.is_async = matches!(goal, Goal::Module);
        self.function.this.is_object = self.is_script;
        self.function.depth.role = depth::Role::Called;
        if let Some(hashbang) = &program.hashbang {
            self.edits.replace(Span::sized(hashbang.span.start, 2), "//");
        }
        if let (Goal::Module, Some(first)) = (goal, program.body.first()) {
            self.probe_entry(first.span().start);
        }
        let mut completion = String::new();
        if matches!(goal, Goal::Script | Goal::Eval { .. }) {
            completion = self.keep_completion_value(&program.body);
        }
        match (goal, program.body.first()) {
            // Boa will see an expression, which whoever asked for it may do anything with.
            (Goal::FunctionText | Goal::Deferred { .. }, Some(Statement::FunctionDeclaration(function))) => {
                function.id.iter().for_each(|name| self.facts[VariableId::declared_by(name)].escapes = true);
                self.called_at_once = function.span.end;
                self.walk_function(function, false);
            }
            _ => self.walk_body(&program.body),
        }

        let epilogue = self.epilogue(matches!(goal, Goal::FunctionBody(_)));
        match goal {
            Goal::Script => (String::new(), completion),
            Goal::Eval { .. } => {
                self.report_code(program);
                (String::new(), completion)
            }
            Goal::Module => {
                self.report_code(program);
                // Boa takes a module for asynchronous only if it has an `await` expression, which a `for await` is not.
                let idle_await = first_top_level_await(program).map_or("", |_| ";if(0)await 0");
                (String::new(), format!("\n{epilogue}{idle_await};export{{{}}};", self.detached_exports.join(",")))
            }
            Goal::FunctionBody(_) => (format!("({}", wrapper(goal).unwrap_or_default()), format!("\n{epilogue}}})")),
            Goal::FunctionText => ("(".to_owned(), ")".to_owned()),
            Goal::Deferred { strict } => {
                let layouts = self.layout.iter().flat_map(|layout| layout.chain());
                let tables = Vec::from_iter(layouts.map(|layout| tables::table_name(layout.id))).join(",");
                let directive = if strict { "\"use strict\";" } else { "" };
                (format!("(function({tables}){{{directive}return "), "})".to_owned())
            }
        }
    }

    /// Boa does not hand out the code of a module or an `eval`, so that code reports itself.
    fn report_code(&mut self, program: &Program<'a>) {
        if let Some(first) = program.body.first() {
            self.edits.insert(first.span().start, format!(";var{{}}={HELPERS}.track();"));
        }
    }

    fn text_of(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }

    /// A statement that is edited to begin with a parenthesis would continue a previous line that has no semicolon.
    fn protect_statement(&mut self, start: u32) {
        if self.statement_start.take_if(|statement| *statement == start).is_some() {
            self.edits.insert(start, ";");
        }
    }

    /// Puts text around an expression.
    fn wrap(&mut self, span: Span, open: impl Into<Cow<'static, str>>, close: impl Into<Cow<'static, str>>) {
        let open = open.into();
        if open.starts_with('(') {
            self.protect_statement(span.start);
        }
        self.edits.wrap(self.after_lowering(span), open, close);
    }

    /// Puts other text in the place of an expression, or of its start.
    fn replace(&mut self, span: Span, text: String) {
        if text.starts_with('(') {
            self.protect_statement(span.start);
        }
        self.edits.replace(span, text);
    }

    /// Passes an expression through one of the helper functions.
    fn pass_through(&mut self, helper: &str, span: Span) {
        self.wrap(span, format!("{HELPERS}.{helper}("), ")");
    }

    fn temporary(&mut self) -> &'static str {
        self.function.uses_temporary = true;
        TEMPORARY
    }
}
