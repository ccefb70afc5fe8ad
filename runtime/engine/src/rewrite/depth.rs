//! Checks of the stack's depth.
//!
//! Boa's own stack overflow cannot be caught, and after an `await` it is dropped. So every cycle of calls has to pass a
//! check, which throws an ordinary `RangeError`. A function of user code makes one check, before the first thing it
//! does that could lead back to itself. Two things are known not to:
//!
//! - A call of a function that the text names and that ends earlier in it. A cycle cannot consist of such calls alone.
//! - An operation that calls nothing by itself, in a function that no getter, conversion or trap can stand for.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::types::Types;
use super::variables::{Declared, VariableId, variable_in};
use super::{CHECK_DEPTH, Rewriter};

/// The methods that the language calls with no call written: conversions, iteration and the traps of a proxy.
const HOOKS: &[&str] = &[
    "toString",
    "valueOf",
    "next",
    "return",
    "throw",
    "get",
    "set",
    "has",
    "deleteProperty",
    "defineProperty",
    "ownKeys",
    "getOwnPropertyDescriptor",
    "getPrototypeOf",
    "setPrototypeOf",
    "isExtensible",
    "preventExtensions",
];

const SCHEDULERS: &[&str] = &["queueMicrotask", "setImmediate", "setTimeout"];

/// How a function can come to run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// Only through a call.
    Called,
    /// It is passed around, so it may be made a getter or a conversion, which are given no objects as arguments.
    #[default]
    Passed,
    /// It is an accessor or one of the [`HOOKS`].
    Hook,
}

impl Role {
    /// The role of a function that is written as the property `name`, which is `None` if it is computed.
    pub(super) fn of_property(name: Option<&str>) -> Self {
        if name.is_none_or(|name| HOOKS.contains(&name)) { Self::Hook } else { Self::Called }
    }
}

/// Where a check would go if the code being walked needed one.
#[derive(Clone, Copy)]
pub(super) enum Checkpoint {
    /// Before the statement of a body that starts at this offset.
    Before(u32),
    /// In a block with the branch of an `if`.
    Branch(Span),
    Expression(Span),
}

/// What is tracked about the checks of the function being walked.
#[derive(Default)]
pub(super) struct Depth {
    pub(super) role: Role,
    pub(super) function_end: u32,
    /// The first two parameters, if they are plain names.
    pub(super) leading_parameters: [Option<VariableId>; 2],
    pub(super) has_parameters: bool,
    pub(super) checkpoint: Option<Checkpoint>,
    /// The last thing that the function does. Its branches exclude each other, so each can have a check of its own.
    pub(super) tail: Span,
    pub(super) is_checked: bool,
}

impl<'a> Rewriter<'a> {
    pub(super) fn role_of_variable(&self, id: VariableId) -> Role {
        if self.facts[id].escapes || self.facts[id].is_opaque { Role::Passed } else { Role::Called }
    }

    /// Walks code whose check, if it needs one, covers nothing else.
    pub(super) fn with_checkpoint(&mut self, checkpoint: Checkpoint, walk: impl FnOnce(&mut Self)) {
        let depth = &mut self.function.depth;
        let outer = (depth.checkpoint.replace(checkpoint), depth.is_checked);
        walk(self);
        (self.function.depth.checkpoint, self.function.depth.is_checked) = outer;
    }

    /// Walks one branch of the statement or expression at `choice`.
    pub(super) fn in_branch_of(&mut self, choice: Span, branch: Checkpoint, walk: impl FnOnce(&mut Self)) {
        let (Checkpoint::Branch(span) | Checkpoint::Expression(span)) = branch else { return walk(self) };
        if self.function.depth.tail != choice {
            return walk(self);
        }
        self.function.depth.tail = span;
        self.with_checkpoint(branch, walk);
        self.function.depth.tail = choice;
    }

    pub(super) fn need_depth_check(&mut self) {
        let depth = &mut self.function.depth;
        let Some(checkpoint) = depth.checkpoint.filter(|_| self.options.is_user_code && !depth.is_checked) else {
            return;
        };
        depth.is_checked = true;
        match checkpoint {
            Checkpoint::Before(offset) => self.edits.insert(offset, format!("{CHECK_DEPTH}();")),
            Checkpoint::Branch(span) => self.edits.enclose(span, format!("{{{CHECK_DEPTH}();"), "}"),
            Checkpoint::Expression(span) => self.edits.enclose(span, format!("({CHECK_DEPTH}(),"), ")"),
        }
    }

    pub(super) fn note_call(&mut self, callee: &Expression<'a>) {
        let callee = callee.without_parentheses();
        self.callee = callee.span();
        self.note_immediate_call(callee);
        let known_end = match variable_in(callee) {
            Some(id) => self.facts[id].known_function(),
            None => callee.is_function().then(|| callee.span().end),
        };
        if known_end.is_none_or(|end| end >= self.function.depth.function_end) && !self.only_schedules(callee) {
            self.need_depth_check();
        }
    }

    /// The library checks at the calls that `call_graph` has chosen. `call` is one, or a chain that ends in one.
    pub(super) fn check_library_call(&mut self, call: Span) {
        if self.facts.recursive_calls.contains(&call.end) {
            self.wrap(call, format!("({CHECK_DEPTH}(),"), ")");
        }
    }

    /// Whether `callee` queues a callback. A function that had been put in its place would have a parameter for that
    /// callback, and so a check of its own.
    fn only_schedules(&self, callee: &Expression<'a>) -> bool {
        let is_global = |expression, names: &[&str]| {
            variable_in(expression).map(|id| &self.facts[id]).is_some_and(|variable| {
                matches!(variable.declared, Declared::Globally(_)) && names.contains(&variable.name)
            })
        };
        !self.function.depth.has_parameters
            && match callee {
                Expression::StaticMemberExpression(member) => {
                    member.property.name == "nextTick" && is_global(&member.object, &["process"])
                }
                other => is_global(other, SCHEDULERS),
            }
    }

    /// Notes an operation that may run a setter, a trap or an iterator.
    pub(super) fn note_implicit_call(&mut self) {
        if self.function.depth.role != Role::Called {
            self.need_depth_check();
        }
    }

    /// Walks an expression whose value is converted, iterated, or asked for a property.
    pub(super) fn walk_operand(&mut self, operand: &Expression<'a>) {
        let depth = &self.function.depth;
        if depth.role != Role::Called && !depth.is_checked && self.options.is_user_code && self.can_run_code(operand) {
            self.need_depth_check();
        }
        self.visit_expression(operand);
    }

    /// The same for a variable that is read and assigned at once.
    pub(super) fn note_variable_operand(&mut self, id: VariableId) {
        if self.facts[id].is_opaque || self.facts[id].types.can_be(Types::OBJECT) {
            self.note_implicit_call();
        }
    }

    fn can_run_code(&self, operand: &Expression<'a>) -> bool {
        let depth = &self.function.depth;
        match operand.without_parentheses() {
            // The object that it comes from has been judged as an operand itself.
            member if member.is_member_expression() => false,
            // It starts a callee, and the call has been judged.
            Expression::Identifier(_) if self.callee.start == operand.span().start => false,
            other => {
                let is_argument = variable_in(other)
                    .is_some_and(|id| depth.leading_parameters.contains(&Some(id)) && !self.facts[id].is_reassigned);
                self.facts.type_of(other).can_be(Types::OBJECT) && !(is_argument && depth.role == Role::Passed)
            }
        }
    }
}
