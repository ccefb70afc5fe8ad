//! Moves the variables of a very large scope into an array, and leaves its functions to be compiled on first use.
//!
//! Boa finds a name by comparing it with every name of each scope, so a bundle with 20,000 functions takes quadratic
//! time to compile. An index into an array needs no search. A function that reaches its neighbours through that array
//! also needs nothing else from the scope, so its text can be cut out and compiled by itself when it is first read.
//! The variables that stay in their scopes are exposed to such functions through accessors. `crate::tables` has the
//! run-time half.

use std::rc::Rc;

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::types::{Hint, Types};
use super::variables::{Declared, Variable, VariableId};
use super::{HELPERS, LOAD, Options, Rewriter, VALUE};
use crate::source::{Goal, registry};

/// Below this a search costs less than the slower reading of a table.
pub(super) const FEWEST_VARIABLES: usize = 1000;

/// The index of a table's accessors. The one before it holds the table's native state, and the slots follow.
pub(crate) const EXPOSED_INDEX: usize = 1;
pub(crate) const FIRST_SLOT: usize = 2;

/// Where a variable's value is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Scope,
    /// In a table. `is_checked` if an empty slot has to be filled, or be found initialised, before it is used.
    Slot {
        table: u32,
        index: usize,
        is_checked: bool,
    },
    /// In a scope that a deferred function reaches through the accessors of a table.
    Exposed {
        table: u32,
    },
}

pub(super) fn table_name(table: u32) -> String {
    format!("$_s{table}")
}

impl Home {
    pub(super) fn read_text(self, name: &str) -> Option<String> {
        match self {
            Self::Slot { table, index, is_checked: true } => {
                let table = table_name(table);
                Some(format!("({table}[{index}]??{LOAD}({table},{index}))"))
            }
            _ => self.target_text(name),
        }
    }

    pub(super) fn target_text(self, name: &str) -> Option<String> {
        match self {
            Self::Scope => None,
            Self::Slot { table, index, is_checked: false } => Some(format!("{}[{index}]", table_name(table))),
            Self::Slot { table, index, is_checked: true } => {
                Some(format!("({},{})[{index}]", self.read_text(name)?, table_name(table)))
            }
            Self::Exposed { table } => Some(format!("{}[{EXPOSED_INDEX}].{name}", table_name(table))),
        }
    }
}

/// What one slot of a table holds.
pub(crate) enum Slot {
    Var,
    /// A `let` or `const`, with its name.
    Lexical(Box<str>),
    /// The function that is declared at this place.
    Function(Span),
}

/// What a deferred function is told about a variable outside it.
#[derive(Clone, Copy)]
pub(super) struct Outer {
    home: Home,
    is_reassigned: bool,
    hint: Hint,
}

impl Outer {
    pub(super) fn to_variable(self, name: &str) -> Variable<'_> {
        let Self { home, is_reassigned, hint } = self;
        let variable = Variable::new(name, Declared::Outside, 0);
        Variable { home, is_reassigned, is_assigned_elsewhere: is_reassigned, hint, is_renamed: false, ..variable }
    }
}

/// Everything about a table that is known from the text.
pub(crate) struct Layout {
    pub(crate) id: u32,
    /// The table of the nearest large scope around this one.
    pub(crate) parent: Option<Rc<Layout>>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) is_strict: bool,
    pub(crate) options: Options,
    names: FxHashMap<Box<str>, Outer>,
}

impl Layout {
    /// This layout and those around it, from the innermost.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layout| layout.parent.as_deref())
    }

    pub(super) fn find(&self, name: &str) -> Option<Outer> {
        self.chain().find_map(|layout| layout.names.get(name).copied())
    }
}

/// What the first walk keeps about a scope with at least [`FEWEST_VARIABLES`].
pub(super) struct LargeScope {
    /// The start of its first statement.
    start: u32,
    /// The variables that are visible in it and that some inner function mentions.
    captured: Vec<VariableId>,
    /// The sorted offsets of what keeps the function around it from being cut out.
    anchors: Vec<u32>,
}

impl LargeScope {
    pub(super) fn new(statements: &[Statement<'_>], captured: Vec<VariableId>, anchors: &[u32]) -> Self {
        let mut anchors = anchors.to_vec();
        anchors.sort_unstable();
        Self { start: statements.first().map_or(0, |first| first.span().start), captured, anchors }
    }

    fn is_anchored(&self, span: Span) -> bool {
        self.anchors.get(self.anchors.partition_point(|&at| at < span.start)).is_some_and(|&at| at < span.end)
    }
}

/// Whether the top level of a text can keep its variables in a table.
///
/// A module in a cycle of imports can have its functions called before its first statement has made the table.
pub(super) fn can_hold_table(program: &Program<'_>, goal: Goal<'_>) -> bool {
    let mut requests = program.body.iter().filter_map(|statement| statement.as_module_declaration()?.source());
    match goal {
        Goal::FunctionBody(_) => true,
        Goal::Module if program.body.iter().any(|statement| super::disposal::as_using(statement).is_some()) => false,
        Goal::Module => requests.all(|request| request.value.starts_with("node:")),
        _ => false,
    }
}

impl<'a> Rewriter<'a> {
    /// Makes the table for `statements` if they are a large scope, and returns the layout to restore after them.
    pub(super) fn open_table(&mut self, statements: &[Statement<'a>]) -> Option<Rc<Layout>> {
        let (outer, start) = (self.layout.clone(), statements.first().map(|first| first.span().start));
        let position = self.facts.large_scopes.iter().position(|scope| Some(scope.start) == start);
        let Some(position) = position.filter(|_| self.facts.direct_evals == 0) else { return outer };
        let (scope, id) = (self.facts.large_scopes.swap_remove(position), registry::next_id());
        let mut slots = Vec::new();
        for statement in statements {
            for (variable, slot) in self.movable(statement, &scope).unwrap_or_default() {
                let is_checked = !matches!(slot, Slot::Var);
                self.facts[variable].home = Home::Slot { table: id, index: FIRST_SLOT + slots.len(), is_checked };
                slots.push(slot);
            }
        }

        let (mut names, mut accessors) = (FxHashMap::default(), String::new());
        for &captured in &scope.captured {
            let Variable { name, mut home, is_reassigned, hint, .. } = self.facts[captured];
            if home == Home::Scope {
                home = Home::Exposed { table: id };
                let text = self.name_text(captured);
                accessors += &format!("get {name}(){{return {text}}},");
                if is_reassigned {
                    accessors += &format!("set {name}({VALUE}){{{text}={VALUE}}},");
                }
            }
            names.insert(name.into(), Outer { home, is_reassigned, hint });
        }
        let parent = outer.as_ref().map(|outer| table_name(outer.id)).unwrap_or_default();
        let declaration = format!(";const {}={HELPERS}.table({id},{{{accessors}}},{parent});", table_name(id));
        self.edits.insert(scope.start, declaration);

        let (is_strict, options) = (self.function.is_strict, self.options);
        let layout = Rc::new(Layout { id, parent: outer.clone(), slots, is_strict, options, names });
        self.layouts.push(layout.clone());
        self.layout = Some(layout);
        outer
    }

    /// The variables of a declaration with their slots, if all of them can move.
    fn movable(&self, statement: &Statement<'a>, scope: &LargeScope) -> Option<Vec<(VariableId, Slot)>> {
        let free = |binding: &BindingIdentifier<'a>| {
            let id = VariableId::declared_by(binding);
            let variable = &self.facts[id];
            let is_assignable = matches!(variable.declared, Declared::Var | Declared::Let);
            let is_free = !variable.is_opaque && !variable.is_pinned && !variable.is_renamed;
            (is_free && (is_assignable || !variable.is_reassigned)).then_some(id)
        };
        match statement {
            Statement::FunctionDeclaration(function) if !scope.is_anchored(function.span) => {
                Some(vec![(free(function.id.as_ref()?)?, Slot::Function(function.span))])
            }
            Statement::VariableDeclaration(declaration) if !declaration.kind.is_using() => {
                let to_slot = |declarator: &VariableDeclarator<'a>| {
                    let id = free(declarator.id.get_binding_identifier()?)?;
                    Some((
                        id,
                        if declaration.kind.is_var() { Slot::Var } else { Slot::Lexical(self.facts[id].name.into()) },
                    ))
                };
                declaration.declarations.iter().map(to_slot).collect()
            }
            _ => None,
        }
    }

    /// Cuts out a function declaration that has a slot. Returns whether it has one.
    pub(super) fn defer_function(&mut self, function: &Function<'a>) -> bool {
        let is_deferred = function.is_declaration()
            && function.id.as_ref().is_some_and(|name| self.facts[VariableId::declared_by(name)].home != Home::Scope);
        if is_deferred {
            self.edits.replace(function.span, ";");
        }
        is_deferred
    }

    /// Turns a declaration of variables that have slots into assignments. Its values remain to be walked.
    pub(super) fn assign_slots(&mut self, declaration: &VariableDeclaration<'a>) {
        let mut start = declaration.span.start;
        for (position, declarator) in declaration.declarations.iter().enumerate() {
            let Some(id) = declarator.id.get_binding_identifier().map(VariableId::declared_by) else { return };
            let Home::Slot { table, index, is_checked } = self.facts[id].home else { return };
            let (table, separator) = (table_name(table), if position == 0 { "" } else { ";" });
            let end = declarator.init.as_ref().map_or(declarator.span.end, |value| value.span().start);
            // An empty slot is taken to be uninitialised, unless the helper has been told otherwise.
            let is_announced = is_checked && self.facts[id].types.can_be(Types::NULLISH);
            let assignment = match (is_announced, &declarator.init) {
                (true, Some(value)) => {
                    self.wrap(value.span(), "", ")");
                    format!("{HELPERS}.initialize({table},{index},")
                }
                (true, None) => format!("{HELPERS}.initialize({table},{index})"),
                (false, Some(_)) => format!("{table}[{index}]="),
                (false, None) => String::new(),
            };
            self.edits.replace(Span::new(start, end), format!("{separator}{assignment}"));
            start = declarator.span.end;
        }
        self.edits.replace(Span::new(start, declaration.span.end), ";");
    }
}
