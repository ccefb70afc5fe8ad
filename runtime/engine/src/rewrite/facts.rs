//! What a whole text says about its names, which lets most operations go unedited.
//!
//! Facts are kept by name, not by scope: they hold for every variable and property of that name in the text.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::recursion::CallGraph;
use crate::source::SyntaxProblem;

/// Boa's parser and compiler recurse without a limit. One unit of this budget is up to two kilobytes of their stack.
const NESTING_BUDGET: u32 = 64_000;
const BRACKET_COST: u32 = 64;
const BODY_COST: u32 = 32;
const LINK_COST: u32 = 3;

/// Functions that call their arguments only on a fresh stack.
const SCHEDULERS: &[&str] =
    &["nextTick", "queueMicrotask", "setImmediate", "setInterval", "setTimeout", "then", "catch"];

/// What a value can be, from the narrowest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    #[default]
    NonNegative,
    /// A number or a BigInt.
    Numeric,
    Any,
}

#[derive(Default)]
struct Name {
    is_declared: bool,
    kind: Kind,
    holds_text: bool,
}

pub(super) struct Facts<'a> {
    text: &'a str,
    names: FxHashMap<&'a str, Name>,
    /// Properties that the text deletes, or turns into accessors, on what may be a prototype.
    pub(super) unstable_properties: FxHashSet<&'a str>,
    /// The ends of calls that close a cycle of calls.
    pub(super) recursive_calls: FxHashSet<u32>,
    graph: CallGraph<'a>,
    /// The name given to the function or class that ends at this offset.
    next_name: Option<(u32, &'a str)>,
    is_gathered: bool,
    nesting: u32,
    too_deep_at: Option<u32>,
}

/// The name that an expression ends in: `a` or `x.a`.
pub(crate) fn final_name(expression: &Expression<'_>) -> Option<Span> {
    match expression.without_parentheses() {
        Expression::Identifier(identifier) => Some(identifier.span),
        other => member_name(other.as_member_expression()?),
    }
}

pub(super) fn member_name(member: &MemberExpression<'_>) -> Option<Span> {
    match member {
        MemberExpression::StaticMemberExpression(member) => Some(member.property.span),
        MemberExpression::PrivateFieldExpression(member) => Some(member.field.span),
        MemberExpression::ComputedMemberExpression(_) => None,
    }
}

pub(crate) fn target_name(target: &AssignmentTarget<'_>) -> Option<Span> {
    match target {
        AssignmentTarget::AssignmentTargetIdentifier(identifier) => Some(identifier.span),
        other => member_name(other.as_member_expression()?),
    }
}

impl<'a> Facts<'a> {
    pub(super) fn gather(program: &Program<'a>, text: &'a str) -> Result<Self, SyntaxProblem> {
        let mut facts = Self {
            text,
            names: FxHashMap::default(),
            unstable_properties: FxHashSet::default(),
            recursive_calls: FxHashSet::default(),
            graph: CallGraph::default(),
            next_name: None,
            is_gathered: false,
            nesting: 0,
            too_deep_at: None,
        };
        facts.visit_program(program);
        facts.recursive_calls = std::mem::take(&mut facts.graph).into_recursive_calls();
        facts.is_gathered = true;
        facts.too_deep_at.map_or(Ok(facts), |offset| Err(SyntaxProblem::too_deep(offset)))
    }

    fn name(&self, span: Span) -> Option<&Name> {
        self.names.get(span.source_text(self.text))
    }

    fn name_mut(&mut self, span: Span) -> &mut Name {
        self.names.entry(span.source_text(self.text)).or_default()
    }

    pub(super) fn is_declared(&self, name: Span) -> bool {
        self.name(name).is_some_and(|name| name.is_declared)
    }

    pub(super) fn variable_kind(&self, name: Span) -> Kind {
        self.name(name).filter(|name| name.is_declared && self.is_gathered).map_or(Kind::Any, |name| name.kind)
    }

    pub(super) fn kind(&self, expression: &Expression<'_>) -> Kind {
        match expression {
            Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => Kind::NonNegative,
            Expression::StaticMemberExpression(member) if member.property.name == "length" => Kind::NonNegative,
            Expression::Identifier(identifier) => self.variable_kind(identifier.span),
            Expression::ParenthesizedExpression(inner) => self.kind(&inner.expression),
            Expression::UpdateExpression(_) => Kind::Numeric,
            Expression::UnaryExpression(unary) if unary.operator.is_arithmetic() => Kind::Numeric,
            // Only the right operand is followed far: the left one of a long chain is as deep as the chain.
            Expression::BinaryExpression(binary) => {
                let left = if matches!(binary.left, Expression::BinaryExpression(_)) {
                    Kind::Any
                } else {
                    self.kind(&binary.left)
                };
                operation_kind(binary.operator, left.max(self.kind(&binary.right)))
            }
            _ => Kind::Any,
        }
    }

    /// Whether a name is ever given text, so that `+=` on it is likely to build a string.
    pub(super) fn holds_text(&self, name: Span) -> bool {
        self.name(name).is_some_and(|name| name.holds_text)
    }

    /// Notes that a variable or property is given `value`.
    fn assign(&mut self, name: Span, value: &Expression<'a>) {
        if is_text(value) {
            self.name_mut(name).holds_text = true;
        }
        self.next_name = Some((value.without_parentheses().span().end, name.source_text(self.text)));
    }

    fn widen(&mut self, name: Span, kind: Kind) {
        let name = self.name_mut(name);
        name.kind = name.kind.max(kind);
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

    fn in_function(&mut self, span: Span, own_name: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let given_name = self.next_name.take_if(|(end, _)| *end == span.end).map(|(_, name)| name);
        let outer = self.graph.enter([given_name, own_name.map(|name| name.source_text(self.text))]);
        self.nested(BODY_COST, span, walk);
        self.graph.leave(outer);
    }

    /// A function passed as an argument counts as called, unless it is to run later.
    fn note_call(&mut self, span: Span, callee: &Expression<'a>, arguments: &[Argument<'a>]) {
        let forwarded =
            callee.as_member_expression().filter(|member| is_forwarding(member)).map(MemberExpression::object);
        let is_deferred = final_name(callee).is_some_and(|name| SCHEDULERS.contains(&name.source_text(self.text)));
        let passed = arguments.iter().filter_map(Argument::as_expression).filter(|_| !is_deferred);
        for name in std::iter::once(forwarded.unwrap_or(callee)).chain(passed).filter_map(final_name) {
            self.graph.add_call(name.source_text(self.text), span.end);
        }
    }

    fn note_definition(&mut self, arguments: &[Argument<'a>]) {
        let [target, Argument::StringLiteral(key), Argument::ObjectExpression(descriptor)] = arguments else { return };
        let is_accessor =
            descriptor.properties.iter().filter_map(ObjectPropertyKind::as_property).any(|property| {
                property.key.is_specific_static_name("get") || property.key.is_specific_static_name("set")
            });
        let is_exports =
            target.as_expression().and_then(final_name).is_some_and(|name| name.source_text(self.text) == "exports");
        if is_accessor && !is_exports && key.value != "length" {
            self.unstable_properties.insert(key.value.as_str());
        }
    }
}

/// Whether a member is `f.call` or `f.apply`.
pub(super) fn is_forwarding(member: &MemberExpression<'_>) -> bool {
    matches!(member.static_property_name(), Some("call" | "apply"))
}

pub(super) fn is_prototype(expression: &Expression<'_>) -> bool {
    expression.as_member_expression().is_some_and(|member| member.static_property_name() == Some("prototype"))
}

fn is_text(expression: &Expression<'_>) -> bool {
    let is_literal = |operand: &Expression<'_>| operand.is_string_literal();
    match expression {
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            is_literal(&sum.left) || is_literal(&sum.right)
        }
        other => is_literal(other),
    }
}

/// The kind of an operation's result, given the wider of its operands.
fn operation_kind(operator: BinaryOperator, operands: Kind) -> Kind {
    use BinaryOperator::{Addition, Division, Exponential, Multiplication, Remainder, ShiftRightZeroFill};
    match operator {
        ShiftRightZeroFill => Kind::NonNegative,
        Addition => operands,
        Multiplication | Division | Remainder | Exponential => operands.min(Kind::Numeric),
        _ if operator.is_arithmetic() || operator.is_bitwise() => Kind::Numeric,
        _ => Kind::Any,
    }
}

impl<'a> Visit<'a> for Facts<'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let cost = match expression {
            Expression::BinaryExpression(_) | Expression::LogicalExpression(_) => 1,
            Expression::CallExpression(_) | Expression::StaticMemberExpression(_) => LINK_COST,
            Expression::ConditionalExpression(_) | Expression::AssignmentExpression(_) => 2 * LINK_COST,
            _ => BRACKET_COST,
        };
        self.nested(cost, expression.span(), |facts| walk::walk_expression(facts, expression));
    }

    fn visit_arguments(&mut self, arguments: &oxc_allocator::Vec<'a, Argument<'a>>) {
        if let Some(first) = arguments.first() {
            self.nested(BRACKET_COST, first.span(), |facts| walk::walk_arguments(facts, arguments));
        }
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.nested(BODY_COST, block.span, |facts| walk::walk_block_statement(facts, block));
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.nested(2 * LINK_COST, statement.span(), |facts| walk::walk_statement(facts, statement));
    }

    fn visit_binding_pattern(&mut self, pattern: &BindingPattern<'a>) {
        self.nested(BRACKET_COST, pattern.span(), |facts| walk::walk_binding_pattern(facts, pattern));
    }

    fn visit_assignment_target_pattern(&mut self, pattern: &AssignmentTargetPattern<'a>) {
        self.nested(BRACKET_COST, pattern.span(), |facts| walk::walk_assignment_target_pattern(facts, pattern));
    }

    fn visit_binding_identifier(&mut self, identifier: &BindingIdentifier<'a>) {
        let name = self.name_mut(identifier.span);
        (name.is_declared, name.kind) = (true, Kind::Any);
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let (BindingPattern::BindingIdentifier(variable), Some(value)) = (&declarator.id, &declarator.init) else {
            return walk::walk_variable_declarator(self, declarator);
        };
        self.name_mut(variable.span).is_declared = true;
        self.widen(variable.span, self.kind(value));
        self.assign(variable.span, value);
        self.visit_expression(value);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        if let AssignmentTarget::AssignmentTargetIdentifier(variable) = &assignment.left {
            let value = self.kind(&assignment.right);
            let operator = assignment.operator.to_binary_operator();
            self.widen(variable.span, operator.map_or(value, |operator| operation_kind(operator, value)));
        } else {
            self.visit_assignment_target(&assignment.left);
        }
        if let Some(name) = target_name(&assignment.left) {
            self.assign(name, &assignment.right);
        }
        self.visit_expression(&assignment.right);
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        match (&update.argument, update.operator) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(_), UpdateOperator::Increment) => {}
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(variable), _) => {
                self.widen(variable.span, Kind::Numeric)
            }
            _ => walk::walk_update_expression(self, update),
        }
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) => self.widen(variable.span, Kind::Any),
            _ => walk::walk_simple_assignment_target(self, target),
        }
    }

    fn visit_assignment_target_property_identifier(&mut self, target: &AssignmentTargetPropertyIdentifier<'a>) {
        self.widen(target.binding.span, Kind::Any);
        walk::walk_assignment_target_property_identifier(self, target);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.visit_property_key(&property.key);
        self.assign(property.key.span(), &property.value);
        self.visit_expression(&property.value);
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.visit_property_key(&field.key);
        if let Some(value) = &field.value {
            self.assign(field.key.span(), value);
            self.visit_expression(value);
        }
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.visit_property_key(&method.key);
        // A constructor's calls stay those of its class.
        if method.kind != MethodDefinitionKind::Constructor {
            self.next_name = Some((method.value.span.end, method.key.span().source_text(self.text)));
        }
        self.visit_function(&method.value, ScopeFlags::Function);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        let name = function.id.as_ref().map(|name| name.span);
        self.in_function(function.span, name, |facts| walk::walk_function(facts, function, flags));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.in_function(arrow.span, None, |facts| walk::walk_arrow_function_expression(facts, arrow));
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.in_function(class.span, class.id.as_ref().map(|name| name.span), |facts| walk::walk_class(facts, class));
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.note_call(call.span, &call.callee, &call.arguments);
        if call.callee_name() == Some("defineProperty") {
            self.note_definition(&call.arguments);
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.note_call(new.span, &new.callee, &new.arguments);
        walk::walk_new_expression(self, new);
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        if unary.operator == UnaryOperator::Delete
            && let Expression::StaticMemberExpression(member) = &unary.argument
            && !matches!(member.object, Expression::ThisExpression(_))
            && member.property.name != "length"
        {
            self.unstable_properties.insert(member.property.span.source_text(self.text));
        }
        walk::walk_unary_expression(self, unary);
    }
}
