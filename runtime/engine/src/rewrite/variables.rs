//! What the first walk finds out about a text's variables. `resolve` is that walk.

use std::ops::{Index, IndexMut};

use oxc_ast::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::nullish::Presence;
use super::tables::{Home, LargeScope};
use super::types::{Hint, Types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VariableId(pub(super) usize);

impl VariableId {
    /// The variable that the first walk has written into the node.
    pub(super) fn of(reference: &IdentifierReference<'_>) -> Self {
        Self(reference.reference_id().index())
    }

    pub(super) fn declared_by(binding: &BindingIdentifier<'_>) -> Self {
        Self(binding.symbol_id().index())
    }
}

/// What the realm has under a name at the moment when a text is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Global {
    /// Nothing, or nothing that can be seen without running a proxy's trap.
    Missing,
    /// A `let`, `const` or `class`, or a property that cannot be deleted. No later script can declare it again.
    Permanent,
    /// A property that holds an object or has a getter, as `Math` and `process` do.
    Object,
    /// Any other property.
    Primitive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Declared {
    Var,
    Let,
    Const,
    Function,
    Class,
    Parameter,
    /// By an import, a `catch`, or a function expression for its own use.
    Otherwise,
    /// In the file from which this text, a deferred function, was cut.
    Outside,
    Globally(Global),
    /// Who declares it is known only at run time, because of a `with` or because the text is given to `eval`.
    Dynamically,
}

pub(super) struct Variable<'a> {
    pub(super) name: &'a str,
    pub(super) declared: Declared,
    pub(super) home: Home,
    /// The start of the function that declares it.
    pub(super) owner: u32,
    /// Every value that the text gives it.
    pub(super) types: Types,
    pub(super) hint: Hint,
    /// The end of the function that it is declared with.
    pub(super) function_end: Option<u32>,
    /// The start of the last mention.
    pub(super) last_use: u32,
    pub(super) is_reassigned: bool,
    /// Whether a call can change it, because a function other than its owner assigns it.
    pub(super) is_assigned_elsewhere: bool,
    /// Whether code that the walk cannot see may use it. Nothing is proved of such a variable.
    pub(super) is_opaque: bool,
    /// Whether a function other than its owner mentions it.
    pub(super) is_captured: bool,
    /// Whether it is read for anything but a call.
    pub(super) escapes: bool,
    /// Whether it has to stay a variable, as the operand of `delete` and an export do.
    pub(super) is_pinned: bool,
    /// Whether it is a parameter that a `var` declares again, and no function does.
    pub(super) is_repeated: bool,
    /// Whether it is the `var` that the functions of its name in blocks are assigned to, or hides that in a block.
    pub(super) is_hoisting: bool,
    /// Whether a function of its name is declared within its scope.
    pub(super) holds_namesake: bool,
    /// Whether the first walk has passed its declaration.
    pub(super) is_reached: bool,
    /// Whether Boa is shown another name for it. This and the next two change during the second walk.
    pub(super) is_renamed: bool,
    pub(super) presence: Presence,
    pub(super) writes_seen: u32,
}

impl<'a> Variable<'a> {
    pub(super) fn new(name: &'a str, declared: Declared, owner: u32) -> Self {
        let types = match declared {
            Declared::Var | Declared::Let | Declared::Const => Types::default(),
            Declared::Function | Declared::Class => Types::OBJECT,
            _ => Types::ANY,
        };
        Self {
            name,
            declared,
            home: Home::Scope,
            owner,
            types,
            hint: Hint::default(),
            function_end: None,
            last_use: 0,
            is_reassigned: false,
            is_assigned_elsewhere: false,
            is_opaque: matches!(declared, Declared::Globally(_) | Declared::Dynamically),
            is_captured: false,
            escapes: false,
            is_pinned: false,
            is_repeated: false,
            is_hoisting: false,
            holds_namesake: false,
            is_reached: false,
            // Boa reserves this word, which JavaScript does not.
            is_renamed: name == "using",
            presence: Presence::default(),
            writes_seen: 0,
        }
    }

    /// The end of the only function that the variable can hold.
    pub(super) fn known_function(&self) -> Option<u32> {
        self.function_end.filter(|_| !self.is_reassigned && !self.is_opaque)
    }
}

#[derive(Default)]
pub(super) struct Facts<'a> {
    pub(super) variables: Vec<Variable<'a>>,
    pub(super) property_hints: FxHashMap<&'a str, Hint>,
    /// In minode's own library, the ends of the calls that close a cycle of calls.
    pub(super) recursive_calls: FxHashSet<u32>,
    /// The starts of the mentions that can only run before their variable is initialised.
    pub(super) early_mentions: FxHashSet<u32>,
    /// Each mention of a variable that another function declares, with its offset.
    pub(super) captures: Vec<(u32, VariableId)>,
    pub(super) large_scopes: Vec<LargeScope>,
    pub(super) direct_evals: u32,
    pub(super) is_complete: bool,
}

impl<'a> Facts<'a> {
    /// `None` if the first walk has not come to `reference` yet.
    pub(super) fn try_variable(&self, reference: &IdentifierReference<'_>) -> Option<&Variable<'a>> {
        reference.reference_id.get().map(|id| &self.variables[id.index()])
    }
}

impl<'a> Index<VariableId> for Facts<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0]
    }
}

impl<'a> IndexMut<VariableId> for Facts<'a> {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable<'a> {
        &mut self.variables[id.0]
    }
}

/// The variable that `expression` is, with or without parentheses.
pub(super) fn variable_in(expression: &Expression<'_>) -> Option<VariableId> {
    match expression.without_parentheses() {
        Expression::Identifier(reference) => Some(VariableId::of(reference)),
        _ => None,
    }
}

pub(super) fn is_direct_eval(call: &CallExpression<'_>) -> bool {
    !call.optional && call.callee.is_specific_id("eval")
}
