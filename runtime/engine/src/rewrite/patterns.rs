//! Edits to destructuring.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::variables::VariableId;
use super::{HELPERS, Rewriter, VALUE};

/// What matters about an array pattern.
struct Elements {
    count: usize,
    has_rest: bool,
    /// Whether taking a value can run code or fail: the pattern has a default, a property or another pattern.
    is_eventful: bool,
}

/// Whether Boa's parser treats a key as computed, which it does with numbers too.
fn is_computed(key: &PropertyKey<'_>, is_bracketed: bool) -> bool {
    is_bracketed || matches!(key, PropertyKey::NumericLiteral(_) | PropertyKey::BigIntLiteral(_))
}

impl<'a> Rewriter<'a> {
    /// Steps the iterator of `value` on behalf of an array pattern. Boa would go on after its end.
    fn step_for(&mut self, elements: Elements, value: &Expression<'a>) {
        if !self.options.is_user_code || matches!(value, Expression::ArrayExpression(_)) || elements.count == 0 {
            return;
        }
        if elements.is_eventful {
            self.pass_through("fuse", value.span());
        } else {
            let close = if elements.has_rest { ")".to_owned() } else { format!(",{})", elements.count) };
            self.wrap(value.span(), format!("{HELPERS}.take("), close);
        }
    }

    /// Edits the value or default that a pattern of a declaration is given.
    pub(super) fn edit_binding(&mut self, pattern: &BindingPattern<'a>, value: &Expression<'a>) {
        match pattern {
            BindingPattern::ArrayPattern(array) => {
                let mut targets = array.elements.iter().flatten().chain(array.rest.iter().map(|rest| &rest.argument));
                let is_eventful = targets.any(|target| !target.is_binding_identifier());
                self.step_for(
                    Elements { count: array.elements.len(), has_rest: array.rest.is_some(), is_eventful },
                    value,
                );
            }
            BindingPattern::BindingIdentifier(name) => self.keep_name(VariableId::declared_by(name), value),
            _ => {}
        }
    }

    pub(super) fn edit_pattern_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        // If the assignment's value is used, it must be the iterable itself.
        if let AssignmentTarget::ArrayAssignmentTarget(array) = &assignment.left
            && self.discarded == assignment.span
        {
            let is_variable =
                |target: &AssignmentTarget<'a>| matches!(target, AssignmentTarget::AssignmentTargetIdentifier(_));
            let is_eventful =
                !array.elements.iter().flatten().all(|item| item.as_assignment_target().is_some_and(is_variable))
                    || array.rest.as_ref().is_some_and(|rest| !is_variable(&rest.target));
            let elements = Elements { count: array.elements.len(), has_rest: array.rest.is_some(), is_eventful };
            self.step_for(elements, &assignment.right);
        }
    }

    /// Under a computed key, Boa's parser accepts a nested pattern only with a default, and among an arrow's parameters
    /// a variable only without one.
    pub(super) fn edit_binding_property(&mut self, property: &BindingProperty<'a>) {
        if let Some(name) = property.value.get_binding_identifier().filter(|_| property.shorthand) {
            self.expand_shorthand(name.span, VariableId::declared_by(name), ":");
        }
        if !is_computed(&property.key, property.computed) {
            return;
        }
        match &property.value {
            BindingPattern::ObjectPattern(_) | BindingPattern::ArrayPattern(_) => {
                self.edits.wrap(property.value.span(), "", "=void 0");
            }
            // The value goes to a variable of its own, and a key that no object has then applies the default.
            BindingPattern::AssignmentPattern(default) if self.function.is_in_arrow_parameters => {
                let BindingPattern::BindingIdentifier(name) = &default.left else { return };
                let found = format!("$_p{}", property.span.start);
                self.edits.insert(default.span.start, format!("{found},$_p$:"));
                self.wrap(default.right.span(), format!("{found}!==void 0?{found}:"), "");
                self.name_after(VariableId::declared_by(name), &default.right);
            }
            _ => {}
        }
    }

    pub(super) fn edit_target_property(&mut self, property: &AssignmentTargetPropertyProperty<'a>) {
        if !is_computed(&property.name, property.computed) {
            return;
        }
        match &property.binding {
            // Under a computed key, Boa's parser accepts a default for a property but not for a variable.
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) => {
                if let AssignmentTarget::AssignmentTargetIdentifier(variable) = &target.binding {
                    self.edits.wrap(variable.span, format!("({{set $({VALUE}){{"), format!("={VALUE}}}}}).$"));
                    self.name_after(VariableId::of(variable), &target.init);
                }
            }
            nested if nested.is_assignment_target_pattern() => self.edits.wrap(nested.span(), "", "=void 0"),
            _ => {}
        }
    }

    /// In `{ key: { nested }, ...rest }` Boa leaves the key in the rest, so it is taken once more into a variable.
    pub(super) fn exclude_from_rest(&mut self, key: &PropertyKey<'a>, property: Span, is_declaration: bool) {
        let is_bracketed = key.span().start > property.start;
        let written = match key.as_expression() {
            Some(Expression::Identifier(variable)) => self.read_text(VariableId::of(variable)),
            Some(other) if !other.is_literal() => return,
            _ => self.text_of(key.span()).to_owned(),
        };
        let key = if is_bracketed { format!("[{written}]") } else { written };
        let variable = if is_declaration { format!("$_k{}", property.start) } else { self.temporary().to_owned() };
        self.edits.insert(property.start, format!("{key}:{variable},"));
    }
}
