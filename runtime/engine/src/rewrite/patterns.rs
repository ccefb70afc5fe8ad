//! Edits to destructuring.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{HELPERS, Rewriter};

impl<'a> Rewriter<'a> {
    /// Steps the iterator of `value` on behalf of an array pattern.
    fn step_for(&mut self, pattern: Span, length: usize, has_rest: bool, value: &Expression<'a>) {
        if !self.options.is_user_code || matches!(value, Expression::ArrayExpression(_)) || length == 0 {
            return;
        }
        let elements = self.text_of(pattern.shrink(1));
        if elements.replace("...", "").contains(['=', '.', '[', '{']) {
            self.pass_through("fuse", value.span());
        } else {
            self.wrap(
                value.span(),
                format!("{HELPERS}.take("),
                if has_rest { ")".to_owned() } else { format!(",{length})") },
            );
        }
    }

    pub(super) fn edit_binding(&mut self, pattern: &BindingPattern<'a>, value: &Expression<'a>) {
        if let BindingPattern::ArrayPattern(array) = pattern {
            self.step_for(array.span, array.elements.len(), array.rest.is_some(), value);
        }
    }

    pub(super) fn edit_pattern_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        // If the assignment's value is used, it must be the iterable itself.
        if let AssignmentTarget::ArrayAssignmentTarget(array) = &assignment.left
            && self.discarded == assignment.span
        {
            self.step_for(array.span, array.elements.len(), array.rest.is_some(), &assignment.right);
        }
    }

    /// Edits the key of an object pattern, and returns whether Boa will take it for a computed one.
    fn edit_key(&mut self, key: Span, is_shorthand: bool) -> bool {
        let name = self.text_of(key);
        let is_unstable = self.is_unstable(key) && !self.function.is_in_parameters;
        match (is_unstable, is_shorthand) {
            (true, true) => self.edits.insert(key.start, format!("[\"{name}\"]:")),
            (true, false) => self.edits.replace(key, format!("[\"{name}\"]")),
            (false, true) => self.expand_shorthand(key, ":"),
            (false, false) => {}
        }
        is_unstable || name.starts_with(|first: char| first.is_ascii_digit())
    }

    /// Under a computed key, Boa's parser accepts a nested pattern only with a default.
    pub(super) fn edit_binding_property(&mut self, property: &BindingProperty<'a>) {
        let is_computed = property.computed || self.edit_key(property.key.span(), property.shorthand);
        if is_computed && matches!(property.value, BindingPattern::ObjectPattern(_) | BindingPattern::ArrayPattern(_)) {
            self.edits.wrap(property.value.span(), "", "=void 0");
        }
    }

    pub(super) fn edit_target_property(&mut self, property: &AssignmentTargetProperty<'a>) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(shorthand) => {
                if self.edit_key(shorthand.binding.span, true) && shorthand.init.is_some() {
                    self.assign_through_setter(shorthand.binding.span);
                }
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) => {
                if !property.computed && !self.edit_key(property.name.span(), false) {
                    return;
                }
                match &property.binding {
                    AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) => {
                        if let AssignmentTarget::AssignmentTargetIdentifier(variable) = &target.binding {
                            self.assign_through_setter(variable.span);
                        }
                    }
                    nested if nested.is_assignment_target_pattern() => self.edits.wrap(nested.span(), "", "=void 0"),
                    _ => {}
                }
            }
        }
    }

    /// Under a computed key, Boa's parser accepts a default for a property but not for a variable.
    fn assign_through_setter(&mut self, variable: Span) {
        self.edits.wrap(variable, "({set $($_v$){", "=$_v$}}).$");
    }

    /// In `{ key: { nested }, ...rest }` Boa leaves the key in the rest, so it is taken once more into a variable.
    pub(super) fn exclude_from_rest(&mut self, key: &PropertyKey<'a>, property: Span, is_declaration: bool) {
        let is_repeatable = key.is_identifier()
            || key.as_expression().is_some_and(|key| key.is_literal() || key.is_identifier_reference());
        if is_repeatable {
            let name = self.text_of(key.span());
            let key = if key.span().start > property.start { format!("[{name}]") } else { name.to_owned() };
            let variable = if is_declaration { format!("$_k{}", property.start) } else { self.temporary().to_owned() };
            self.edits.insert(property.start, format!("{key}:{variable},"));
        }
    }
}
