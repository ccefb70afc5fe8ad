//! Edits to the building of strings.
//!
//! Boa copies both operands of each `+`, so a string that is built piece by piece takes quadratic time. The `APPEND`
//! helper gives the same result as `+` for any operands, extends a long string in place, and checks the length limit.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::contents::Contents;
use super::nullish::key_start;
use super::types::{Hint, Types, property_name};
use super::variables::{Declared, VariableId, variable_in};
use super::{APPEND, HELPERS, OBJECT, Rewriter, TEMPORARY};

/// Each `+` that becomes a call nests the ones before it, and Boa's parser needs a lot of stack for each level.
const LONGEST_SUM: usize = 24;

fn as_sum<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e BinaryExpression<'a>> {
    match expression {
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => Some(sum),
        _ => None,
    }
}

impl<'a> Rewriter<'a> {
    /// Whether adding `value` to something that has `hint` is likely enough to build a string to be worth a call.
    fn may_build_text(&self, hint: Hint, value: &Expression<'a>) -> bool {
        let added = self.facts.hint_of(value);
        match (hint, added) {
            (Hint { is_text: true, is_number: false }, _) | (_, Hint { is_text: true, is_number: false }) => true,
            (_, Hint { is_number: true, .. }) | (Hint { is_text: false, is_number: true }, _) => false,
            _ => hint.is_text || self.options.is_user_code,
        }
    }

    /// Writes `target += value` as `target = append(target, value)`.
    pub(super) fn edit_append(&mut self, assignment: &AssignmentExpression<'a>) {
        let (target, value) = (assignment.left.span(), &assignment.right);
        if target.start != assignment.span.start {
            return;
        }
        let current = match &assignment.left {
            AssignmentTarget::AssignmentTargetIdentifier(reference) => self.appendable_variable(reference, value),
            other => other.as_member_expression().and_then(|member| self.appendable_property(member, value)),
        };
        if let Some(current) = current {
            self.edits.replace(Span::new(target.end, value.span().start), "=");
            self.wrap(value.span(), format!("{APPEND}({current},"), ")");
        }
    }

    fn appendable_variable(&self, reference: &IdentifierReference<'a>, value: &Expression<'a>) -> Option<String> {
        let id = VariableId::of(reference);
        let variable = &self.facts[id];
        let is_worthwhile =
            (variable.is_opaque || variable.types.can_be_text()) && self.may_build_text(variable.hint, value);
        (is_worthwhile && self.open_withs == 0 && !value.is_anonymous_function_definition()).then(|| self.read_text(id))
    }

    /// Keeps the object and the key of `member` in temporaries, and returns the text that reads the property again.
    fn appendable_property(&mut self, member: &MemberExpression<'a>, value: &Expression<'a>) -> Option<String> {
        let object = member.object();
        if object.is_super() || self.is_call_as_target(member) || property_name(member) == Some("length") {
            return None;
        }
        let MemberExpression::ComputedMemberExpression(computed) = member else {
            if !self.may_build_text(self.facts.hint_of_property(member), value) {
                return None;
            }
            let name = self.text_of(Span::new(key_start(member), member.span().end));
            let temporary = self.temporary();
            self.wrap(object.span(), format!("({temporary}="), ")");
            return Some(format!("{temporary}.{name}"));
        };
        // Sums of elements are common and strings among them rare. A key that runs code could overwrite `OBJECT`.
        let key = &computed.expression;
        let contents = Contents::of_expression(key);
        if !self.facts.hint_of(value).is_text || contents.calls || contents.assigns || contents.yields {
            return None;
        }
        self.function.uses_object = true;
        let temporary = self.temporary();
        self.wrap(object.span(), format!("({OBJECT}="), ")");
        let convert =
            if self.facts.type_of(key).can_be(Types::OBJECT) { format!("{HELPERS}.key") } else { String::new() };
        self.wrap(key.span(), format!("{temporary}={convert}(("), "))");
        Some(format!("{OBJECT}[{TEMPORARY}]"))
    }

    /// Notes the value of `target = value`, which extends the target if it mentions it.
    pub(super) fn note_assigned_text(&mut self, target: Span, value: &Expression<'a>) {
        let written = self.text_of(target);
        self.edit_growth(value, |rewriter, part| rewriter.text_of(part.span()) == written);
    }

    /// Notes the result of a function, which may extend its first parameter as the callback of `reduce` does.
    pub(super) fn note_returned_text(&mut self, value: &Expression<'a>) {
        if let Some(first) = self.function.depth.leading_parameters[0].filter(|_| self.options.is_user_code) {
            self.edit_growth(value, |_, part| variable_in(part) == Some(first));
        }
    }

    fn edit_growth(&mut self, value: &Expression<'a>, is_growing: impl Fn(&Self, &Expression<'a>) -> bool) {
        let value = value.without_parentheses();
        if let Expression::TemplateLiteral(template) = value {
            let growing = template.expressions.iter().position(|part| is_growing(self, part));
            self.growing_part = growing.map(|index| (template.span, index));
            return;
        }
        let sums: Vec<_> = std::iter::successors(as_sum(value), |sum| as_sum(&sum.left)).take(LONGEST_SUM).collect();
        let Some(innermost) = sums.iter().rposition(|sum| is_growing(self, &sum.left) || is_growing(self, &sum.right))
        else {
            return;
        };
        let (sum, is_text) = (sums[innermost], self.facts.hint_of(value).is_text);
        let (growing, added) =
            if is_growing(self, &sum.left) { (&sum.left, &sum.right) } else { (&sum.right, &sum.left) };
        if !self.facts.type_of(growing).can_be_text()
            || !(is_text || self.may_build_text(self.facts.hint_of(growing), added))
        {
            return;
        }
        match (self.repeatable(&sum.left), self.repeatable(&sum.right)) {
            // `(a, b) => a + b` adds numbers more often than not, and a test is cheaper than a call.
            (Some(left), Some(right)) if !is_text && sums.len() == 1 => {
                self.wrap(sum.span, format!("(typeof {left}===\"string\"?{APPEND}({left},{right}):"), ")");
                self.edited_sums.insert(sum.span);
            }
            _ => sums[..=innermost].iter().for_each(|sum| self.append_operands(sum)),
        }
    }

    fn append_operands(&mut self, sum: &BinaryExpression<'a>) {
        if self.edited_sums.insert(sum.span) {
            self.wrap(sum.span, format!("{APPEND}("), ")");
            self.edits.replace(Span::new(sum.left.span().end, sum.right.span().start), ",");
        }
    }

    /// Sends a sum through the helper if it extends a variable that is given text, or doubles one.
    pub(super) fn edit_sum(&mut self, sum: &BinaryExpression<'a>) {
        let Some(id) = variable_in(&sum.left).filter(|_| self.options.is_user_code) else { return };
        let variable = &self.facts[id];
        let is_extended = variable.hint.is_text && variable.is_reassigned && variable.declared != Declared::Dynamically;
        let is_doubled = variable_in(&sum.right) == Some(id) && !variable.hint.is_number;
        if (is_extended || is_doubled) && self.facts.type_of(&sum.left).can_be_text() {
            self.append_operands(sum);
        }
    }

    pub(super) fn edit_template(&mut self, template: &TemplateLiteral<'a>) {
        let growing = self.growing_part.take_if(|(span, _)| *span == template.span).map(|(_, index)| index);
        if let Some(index) = growing {
            self.split_template(template, index);
        } else if self.options.is_user_code
            && template.expressions.iter().any(|part| self.facts.type_of(part).can_be_text())
        {
            // Appending nothing checks the length.
            self.wrap(template.span, format!("{APPEND}("), ",\"\")");
        }
        if self.options.is_user_code {
            self.convert_in_order(template, growing);
        }
    }

    /// Writes `` `a${part}b` `` as ``append(append(`a`, string(part)), `b`)``.
    fn split_template(&mut self, template: &TemplateLiteral<'a>, index: usize) {
        let part = template.expressions[index].span();
        self.wrap(template.span, format!("{APPEND}({APPEND}("), ")");
        self.edits.replace(Span::new(template.quasis[index].span.end, part.start), format!("`,{HELPERS}.string("));
        self.edits.replace(Span::new(part.end, template.quasis[index + 1].span.start), ")),`");
    }

    /// Boa evaluates every part of a template before it converts any, so a later part could change an earlier one, and
    /// the conversion of an earlier one could change a later one.
    fn convert_in_order(&mut self, template: &TemplateLiteral<'a>, converted: Option<usize>) {
        let is_constant = |part: &Expression<'a>| {
            part.is_literal()
                || variable_in(part).is_some_and(|id| {
                    let variable = &self.facts[id];
                    !variable.is_opaque && !variable.is_assigned_elsewhere
                })
        };
        let last_changing = template.expressions.iter().rposition(|part| !is_constant(part)).unwrap_or(0);
        for (index, part) in template.expressions[..last_changing].iter().enumerate() {
            if Some(index) != converted && self.facts.type_of(part).can_be(Types::OBJECT) {
                self.wrap(part.span(), "`${", "}`");
            }
        }
    }
}
