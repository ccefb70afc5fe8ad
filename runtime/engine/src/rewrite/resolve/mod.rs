//! The first walk. It finds the variable that each name stands for, and what the text does with that variable.
//!
//! This file keeps the scopes, and `nodes` says what each kind of node does to them.

mod nodes;

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;
use oxc_syntax::reference::ReferenceId;
use oxc_syntax::symbol::SymbolId;
use rustc_hash::FxHashMap;

use super::call_graph::CallGraph;
use super::names::{block_declarations, hoisted_names, variables_of};
use super::tables::{FEWEST_VARIABLES, LargeScope, can_hold_table};
use super::types::Types;
use super::variables::{Declared, Facts, Variable, VariableId};
use super::{Options, Surroundings};
use crate::source::{Goal, SyntaxProblem};

/// Boa's parser and compiler recurse without a limit. One unit of this budget is up to two kilobytes of their stack.
const NESTING_BUDGET: u32 = 64_000;
const BRACKET_COST: u32 = 64;
const BODY_COST: u32 = 32;
const LINK_COST: u32 = 3;

/// The owner of the variables that no function of the text declares.
const TOP_LEVEL: u32 = u32::MAX;

pub(super) fn resolve<'a>(
    program: &Program<'a>,
    goal: Goal<'a>,
    options: Options,
    surroundings: &Surroundings<'_>,
) -> Result<Facts<'a>, SyntaxProblem> {
    let mut resolver = Resolver {
        facts: Facts::default(),
        surroundings,
        is_eval: matches!(goal, Goal::Eval { .. }),
        visible: FxHashMap::default(),
        shadowed: Vec::new(),
        undeclared: FxHashMap::default(),
        scope_start: 0,
        with_start: None,
        function: TOP_LEVEL,
        running: TOP_LEVEL,
        parameters_start: 0,
        is_strict: goal.is_strict() || program.has_use_strict_directive(),
        uses_arguments: false,
        callee: Span::default(),
        anchors: Vec::new(),
        graph: (!options.is_user_code).then(CallGraph::default),
        nesting: 0,
        too_deep_at: None,
    };
    resolver.in_scope(|resolver| resolver.walk_top_level(program, goal));
    if let Some(offset) = resolver.too_deep_at {
        return Err(SyntaxProblem::too_deep(offset));
    }
    let mut facts = resolver.facts;
    facts.recursive_calls = resolver.graph.map(CallGraph::into_recursive_calls).unwrap_or_default();
    facts.is_complete = true;
    Ok(facts)
}

struct Resolver<'a, 's> {
    facts: Facts<'a>,
    surroundings: &'s Surroundings<'s>,
    is_eval: bool,
    visible: FxHashMap<&'a str, VariableId>,
    /// The names that the open scopes declare, each with what it meant before.
    shadowed: Vec<(&'a str, Option<VariableId>)>,
    undeclared: FxHashMap<&'a str, VariableId>,
    /// Variables from this index on belong to the innermost scope.
    scope_start: usize,
    /// Variables before this index are outside the innermost `with`.
    with_start: Option<usize>,
    /// The start of the function being walked.
    function: u32,
    /// The same, except that a class's keys run with the code around it.
    running: u32,
    /// The start of the parameters that were walked last.
    parameters_start: u32,
    is_strict: bool,
    uses_arguments: bool,
    callee: Span,
    /// The offsets of what works only where it is written: `import.meta`, private names, `with` and `delete name`.
    anchors: Vec<u32>,
    graph: Option<CallGraph<'a>>,
    nesting: u32,
    too_deep_at: Option<u32>,
}

impl<'a> Resolver<'a, '_> {
    fn walk_top_level(&mut self, program: &Program<'a>, goal: Goal<'a>) {
        if let Goal::FunctionBody(parameters) = goal {
            for name in parameters {
                let id = self.declare(name, Declared::Parameter);
                self.facts[id].is_reached = true;
            }
        }
        self.declare_body(&program.body);
        // Other scripts share a script's variables, and the code around an `eval` shares its `var`s.
        for variable in &mut self.facts.variables {
            variable.is_opaque |= match goal {
                Goal::Script => variable.declared != Declared::Const,
                Goal::Eval { .. } => matches!(variable.declared, Declared::Var | Declared::Function),
                _ => false,
            };
        }
        self.visit_statements(&program.body);
        if can_hold_table(program, goal) {
            self.note_if_large(&program.body);
        }
    }

    fn add(&mut self, variable: Variable<'a>) -> VariableId {
        self.facts.variables.push(variable);
        VariableId(self.facts.variables.len() - 1)
    }

    fn declare(&mut self, name: &'a str, declared: Declared) -> VariableId {
        if let Some(&id) = self.visible.get(name).filter(|id| id.0 >= self.scope_start) {
            let variable = &mut self.facts[id];
            variable.is_repeated = variable.declared == Declared::Parameter && declared == Declared::Var;
            variable.is_reassigned = true;
            variable.is_pinned = true;
            if declared == Declared::Function {
                variable.types = variable.types | Types::OBJECT;
            }
            return id;
        }
        let id = self.add(Variable::new(name, declared, self.function));
        if let Some(&outer) = self.visible.get(name) {
            self.facts[outer].holds_namesake |= declared == Declared::Function;
            self.facts[id].is_hoisting = self.facts[outer].is_hoisting && self.facts[outer].owner == self.function;
        }
        self.shadowed.push((name, self.visible.insert(name, id)));
        id
    }

    fn declare_lexical(&mut self, statements: &[Statement<'a>]) {
        for (name, declared) in block_declarations(statements) {
            self.declare(name.text, declared);
        }
    }

    fn declare_body(&mut self, statements: &[Statement<'a>]) {
        let hoisted = hoisted_names(statements);
        hoisted.variables.into_iter().for_each(|name| _ = self.declare(name.text, Declared::Var));
        // Outside strict code, a function in a block is also assigned to a variable of the whole body.
        if !self.is_strict {
            for name in hoisted.block_functions {
                let own = self.visible.get(name.text).filter(|id| id.0 >= self.scope_start);
                if own.is_some_and(|&id| self.facts[id].declared == Declared::Parameter) {
                    continue;
                }
                let id = self.declare(name.text, Declared::Var);
                self.facts[id].is_opaque = true;
                self.facts[id].is_hoisting = true;
            }
        }
        self.declare_lexical(statements);
    }

    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let (first_name, evals) = (self.shadowed.len(), self.facts.direct_evals);
        let outer_start = std::mem::replace(&mut self.scope_start, self.facts.variables.len());
        walk(self);
        self.scope_start = outer_start;
        while self.shadowed.len() > first_name
            && let Some((name, earlier)) = self.shadowed.pop()
        {
            let ended = match earlier {
                Some(earlier) => self.visible.insert(name, earlier),
                None => self.visible.remove(name),
            };
            if let Some(id) = ended.filter(|_| self.facts.direct_evals > evals) {
                self.facts[id].is_opaque = true;
            }
            if let Some((id, outer)) = ended.zip(earlier).filter(|&(_, outer)| self.facts[outer].is_hoisting) {
                self.keep_out_of_way(id, outer);
            }
        }
    }

    /// Boa does not hoist a function out of its block if a later block declares its name, as `id` does.
    fn keep_out_of_way(&mut self, id: VariableId, hoisting: VariableId) {
        let owner = self.facts[hoisting].owner;
        let variable = &mut self.facts[id];
        let is_lexical = matches!(variable.declared, Declared::Let | Declared::Const | Declared::Class);
        variable.is_renamed |= is_lexical && variable.owner == owner && !variable.holds_namesake && !variable.is_opaque;
    }

    fn in_loop_scope(&mut self, head: Option<&VariableDeclaration<'a>>, walk: impl FnOnce(&mut Self)) {
        self.in_scope(|resolver| {
            for (name, declared) in head.filter(|head| !head.kind.is_var()).into_iter().flat_map(variables_of) {
                resolver.declare(name.text, declared);
            }
            walk(resolver);
        });
    }

    /// Walks code that runs at another time than the code around it.
    fn in_function(&mut self, span: Span, is_strict: bool, walk: impl FnOnce(&mut Self)) {
        let outer = (self.function, self.running, self.is_strict);
        (self.function, self.running) = (span.start, span.start);
        self.is_strict |= is_strict;
        self.nested(BODY_COST, span, |resolver| resolver.in_scope(walk));
        (self.function, self.running, self.is_strict) = outer;
    }

    /// Tells the call graph, if there is one, which function is being walked.
    fn as_caller(&mut self, span: Span, name: Option<&'a str>, walk: impl FnOnce(&mut Self)) {
        let outer = self.graph.as_mut().map(|graph| graph.enter(span.end, name));
        walk(self);
        if let Some((graph, outer)) = self.graph.as_mut().zip(outer) {
            graph.leave(outer);
        }
    }

    fn walk_parameters(&mut self, parameters: &FormalParameters<'a>) {
        for binding in parameters.iter_bindings().flat_map(BindingPattern::get_binding_identifiers) {
            self.declare(binding.name.as_str(), Declared::Parameter);
        }
        self.visit_formal_parameters(parameters);
        self.parameters_start = parameters.span.start;
    }

    /// Boa overlooks the defaults and keys inside a parameter's pattern, and lets them see the body's `var`s. So a
    /// `var` is renamed if the parameters mention an outer variable of its name.
    fn walk_function_body(&mut self, FunctionBody { statements, .. }: &FunctionBody<'a>) {
        let (first_name, evals) = (self.shadowed.len(), self.facts.direct_evals);
        self.declare_body(statements);
        let is_mentioned = |id: VariableId| self.facts[id].last_use > self.parameters_start;
        let hides_mention = |&(name, outer): &(&str, Option<VariableId>)| {
            outer.or_else(|| self.undeclared.get(name).copied()).is_some_and(is_mentioned).then(|| self.visible[name])
        };
        let hiding = Vec::from_iter(self.shadowed[first_name..].iter().filter_map(hides_mention));
        self.visit_statements(statements);
        // An `eval` or a `with` has to find it under its own name.
        let has_eval = self.facts.direct_evals > evals;
        for id in hiding {
            let variable = &mut self.facts[id];
            let is_seen =
                matches!(variable.declared, Declared::Var | Declared::Function) || variable.name == "arguments";
            variable.is_renamed |= is_seen && !variable.is_opaque && !has_eval;
        }
        self.note_if_large(statements);
    }

    fn note_if_large(&mut self, statements: &[Statement<'a>]) {
        let own = self.shadowed.iter().rev().take_while(|(name, _)| self.visible[name].0 >= self.scope_start);
        let is_large = self.shadowed.len() >= FEWEST_VARIABLES && own.count() >= FEWEST_VARIABLES;
        if is_large && self.with_start.is_none() && !self.is_eval {
            let mut captured = Vec::from_iter(self.visible.values().copied().filter(|&id| self.facts[id].is_captured));
            captured.sort_unstable();
            self.facts.large_scopes.push(LargeScope::new(statements, captured, &self.anchors));
        }
    }

    fn nested(&mut self, cost: u32, span: Span, walk: impl FnOnce(&mut Self)) {
        if self.nesting + cost > NESTING_BUDGET {
            self.too_deep_at.get_or_insert(span.start);
            return;
        }
        self.nesting += cost;
        walk(self);
        self.nesting -= cost;
    }

    fn undeclared(&mut self, name: &'a str) -> VariableId {
        if let Some(&id) = self.undeclared.get(name) {
            return id;
        }
        let mut variable = match self.surroundings.layout.as_ref().and_then(|layout| layout.find(name)) {
            Some(outer) => outer.to_variable(name),
            None if name == "arguments" => {
                Variable { types: Types::OBJECT, ..Variable::new(name, Declared::Otherwise, TOP_LEVEL) }
            }
            None if self.is_eval => Variable::new(name, Declared::Dynamically, TOP_LEVEL),
            None => Variable::new(name, Declared::Globally((self.surroundings.globals)(name)), TOP_LEVEL),
        };
        variable.is_renamed |= self.surroundings.renamed.split(',').any(|renamed| renamed == name);
        let id = self.add(variable);
        self.undeclared.insert(name, id);
        id
    }

    fn look_up(&mut self, name: &'a str, at: u32) -> VariableId {
        self.uses_arguments |= name == "arguments";
        let declared = self.visible.get(name).copied();
        let id = declared.unwrap_or_else(|| self.undeclared(name));
        let variable = &mut self.facts[id];
        variable.last_use = variable.last_use.max(at);
        let is_captured = variable.owner != self.function;
        variable.is_captured |= is_captured;
        if is_captured && declared.is_some() {
            self.facts.captures.push((at, id));
        }
        let variable = &mut self.facts[id];
        if self.with_start.is_some_and(|start| declared.is_none_or(|id| id.0 < start)) {
            variable.is_opaque = true;
            return self.add(Variable::new(name, Declared::Dynamically, TOP_LEVEL));
        }
        id
    }

    fn bind(&mut self, binding: &BindingIdentifier<'a>) -> VariableId {
        let id = self.look_up(binding.name.as_str(), binding.span.start);
        binding.symbol_id.set(Some(SymbolId::from_usize(id.0)));
        id
    }

    fn refer(&mut self, reference: &IdentifierReference<'a>) -> VariableId {
        let id = self.look_up(reference.name.as_str(), reference.span.start);
        reference.reference_id.set(Some(ReferenceId::from_usize(id.0)));
        let Variable { declared, is_reached, owner, .. } = self.facts[id];
        let can_be_early = matches!(declared, Declared::Let | Declared::Const | Declared::Class | Declared::Parameter);
        if can_be_early && !is_reached && owner == self.running {
            self.facts.early_mentions.insert(reference.span.start);
        }
        id
    }

    fn assign(&mut self, reference: &IdentifierReference<'a>, types: Types) -> VariableId {
        let id = self.refer(reference);
        let variable = &mut self.facts[id];
        variable.types = variable.types | types;
        variable.is_reassigned = true;
        variable.is_assigned_elsewhere |= variable.owner != self.function;
        id
    }
}
