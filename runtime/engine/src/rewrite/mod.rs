//! The source pass: edits that steer text around Boa's faults before Boa compiles it.
//!
//! A first walk gathers facts about the whole text, and a second makes the edits. Edited code reaches its run-time
//! support through the three variables named here, which `helpers` declares in each realm.

mod calls;
mod control;
mod disposal;
mod facts;
mod grammar;
mod jumps;
mod literals;
mod names;
mod operators;
mod patterns;
mod properties;
mod recursion;
mod scopes;
mod visit;

use std::borrow::Cow;

use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use crate::source::{Edits, FunctionLabel, Goal, Origin, Source, SyntaxProblem, parse, registry};
pub(crate) use calls::can_fail_lookup;
pub(crate) use control::WATCH;
use facts::Facts;
pub(crate) use facts::{final_name, target_name};
pub(crate) use names::{bound_names, find_redeclaration, lexical_names};

/// The object that holds the helper functions.
pub(crate) const HELPERS: &str = "$_m$";
/// The function that throws when the stack is too deep.
pub(crate) const CHECK_DEPTH: &str = "$_d$";
/// A variable that holds a value for the length of one expression. Functions that use it declare their own.
pub(crate) const TEMPORARY: &str = "$_t$";

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Minode's own library does without the edits that only improve messages.
    pub(crate) is_user_code: bool,
    pub(crate) mark_positions: bool,
    pub(crate) poll_in_loops: bool,
}

pub(crate) fn rewrite(
    text: &str,
    origin: Origin<'_>,
    goal: Goal<'_>,
    options: Options,
) -> Result<Source, SyntaxProblem> {
    let allocator = Allocator::default();
    let program = parse(&allocator, text, goal)?;
    if let Goal::FunctionText = goal
        && let Some(extra) = program.body.get(1).or(program.body.first().filter(|first| !is_function(first)))
    {
        return Err(SyntaxProblem::new("Unexpected token '}'", extra.span()));
    }
    let facts = Facts::gather(&program, text)?;
    let is_strict = program.has_use_strict_directive() || matches!(goal, Goal::Module | Goal::Eval { strict: true });
    let mut rewriter = Rewriter::new(text, facts, options, is_strict);
    if let Some(hashbang) = &program.hashbang {
        rewriter.edits.replace(Span::sized(hashbang.span.start, 2), "//");
    }
    rewriter.visit_program(&program);

    let declaration = rewriter.epilogue(matches!(goal, Goal::FunctionBody(_)));
    let wrapper = match goal {
        Goal::FunctionBody(parameters) => Some(format!("function ({}) {{", parameters.join(", "))),
        _ => None,
    };
    let (head, tail) = match (&wrapper, goal) {
        (Some(wrapper), _) => (format!("({wrapper}"), format!("\n{declaration}}})")),
        (None, Goal::Module) => (String::new(), format!("\n{declaration};")),
        (None, Goal::FunctionText) => ("(".to_owned(), ")".to_owned()),
        (None, _) => (String::new(), String::new()),
    };
    let mut source = Source::new(rewriter.source_id, text, origin, rewriter.edits.apply(text, &head, &tail));
    source.is_module = matches!(goal, Goal::Module);
    source.wrapper = wrapper.map(String::into_boxed_str);
    source.functions = rewriter.functions;
    Ok(source)
}

fn is_function(statement: &Statement<'_>) -> bool {
    matches!(statement, Statement::FunctionDeclaration(_))
}

/// What is tracked for the function being walked.
#[derive(Default)]
struct FunctionState<'a> {
    is_top_level: bool,
    is_strict: bool,
    is_async: bool,
    is_generator: bool,
    is_derived_constructor: bool,
    is_in_parameters: bool,
    uses_temporary: bool,
    /// How many argument lists are open, each with operands waiting on the VM's stack.
    open_argument_lists: u32,
    /// Whether the stack's depth has been checked on the way to this point of the statement.
    is_depth_checked: bool,
    /// Through how many arrow functions the `this` of this function is reached, at most.
    this_depth: Option<u32>,
    /// From the outermost.
    enclosing: Vec<jumps::Enclosing<'a>>,
}

struct Rewriter<'a> {
    text: &'a str,
    source_id: u32,
    facts: Facts<'a>,
    options: Options,
    edits: Edits,
    functions: Vec<FunctionLabel>,
    function: FunctionState<'a>,
    /// The label for the frames of the function that ends at this offset.
    next_label: Option<(u32, String)>,
    class: scopes::ClassState<'a>,
    /// How many loops, and how many `with` statements, enclose this point.
    open_loops: u32,
    open_withs: u32,
    /// Whether this point is in the first clause of a `for`, where Boa refuses `in` even inside an arrow function.
    is_in_loop_head: bool,
    /// Parameters that go by another name while their list is walked.
    renamed_parameters: Vec<&'a str>,
    /// Variables whose latest declaration gave them a number.
    counters: FxHashSet<&'a str>,
    /// Every variable assigned so far, in order.
    writes: Vec<&'a str>,
    /// The latest expression statement, until a parenthesis at its start has been made safe.
    statement: Option<Span>,
    /// The latest expression whose value is not needed exactly.
    discarded: Span,
    /// The latest expression that stands where an assignment needs no parentheses.
    bare: Span,
    /// The latest expression for which Boa records a position anyway.
    positioned: Span,
}

impl<'a> Rewriter<'a> {
    fn new(text: &'a str, facts: Facts<'a>, options: Options, is_strict: bool) -> Self {
        Self {
            text,
            source_id: registry::next_id(),
            facts,
            options,
            edits: Edits::default(),
            functions: Vec::new(),
            function: FunctionState { is_top_level: true, is_strict, ..FunctionState::default() },
            next_label: None,
            class: scopes::ClassState::default(),
            open_loops: 0,
            open_withs: 0,
            is_in_loop_head: false,
            renamed_parameters: Vec::new(),
            counters: FxHashSet::default(),
            writes: Vec::new(),
            statement: None,
            discarded: Span::default(),
            bare: Span::default(),
            positioned: Span::default(),
        }
    }

    fn text_of(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }

    /// Puts text around an expression.
    fn wrap(&mut self, span: Span, open: impl Into<Cow<'static, str>>, close: impl Into<Cow<'static, str>>) {
        let open = open.into();
        // A statement that began with a parenthesis would continue a previous line that has no semicolon.
        if open.starts_with('(')
            && let Some(statement) = self.statement.take_if(|statement| statement.start == span.start)
        {
            self.edits.enclose(statement, "0,", "");
        }
        self.edits.wrap(span, open, close);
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
