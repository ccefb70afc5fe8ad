//! Edits to operators and literals.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::facts::{Kind, target_name};
use super::{HELPERS, Rewriter, TEMPORARY};

impl<'a> Rewriter<'a> {
    pub(super) fn edit_binary(&mut self, binary: &BinaryExpression<'a>) {
        match binary.operator {
            BinaryOperator::Remainder => self.edit_divisor(self.facts.kind(&binary.left), &binary.right),
            BinaryOperator::Exponential => self.edit_exponent(Some(&binary.left), &binary.right),
            BinaryOperator::Division => self.edit_dividend(&binary.left, &binary.right),
            _ => {}
        }
    }

    /// Boa reads a local on the left only after it has evaluated the right, unless the local is in parentheses.
    pub(super) fn keep_operand_order(&mut self, left: &Expression<'a>, writes_before_right: usize) {
        if let Expression::Identifier(variable) = left
            && self.writes[writes_before_right..].contains(&self.text_of(variable.span))
        {
            self.wrap(variable.span, "(", ")");
        }
    }

    /// The smallest 32-bit integer modulo -1 panics. Any number leaves the same remainder by 1.
    fn edit_divisor(&mut self, dividend: Kind, divisor: &Expression<'a>) {
        if self.options.is_user_code && dividend.min(self.facts.kind(divisor)) != Kind::NonNegative {
            let (open, close, value) = self.reuse(divisor);
            self.wrap(divisor.span(), format!("({open}"), format!("{close}===-1?1:{value})"));
        }
    }

    /// What to put around `operand`, and the text that then gives its value again.
    fn reuse(&mut self, operand: &Expression<'a>) -> (String, &'static str, &'a str) {
        match operand {
            Expression::Identifier(variable) if self.is_plain_variable(variable.span) => {
                (String::new(), "", self.text_of(variable.span))
            }
            _ => (format!("({}=", self.temporary()), ")", TEMPORARY),
        }
    }

    /// Whether a variable can be read twice by its written name.
    fn is_plain_variable(&self, name: Span) -> bool {
        self.facts.is_declared(name) && !self.is_renamed(name) && self.open_withs == 0
    }

    /// Dividing the integer zero by a negative integer loses the sign. A zero that is a float keeps it.
    fn edit_dividend(&mut self, dividend: &Expression<'a>, divisor: &Expression<'a>) {
        let is_nonzero = matches!(dividend, Expression::NumericLiteral(literal) if literal.value != 0.0);
        if self.options.is_user_code && !is_nonzero && self.facts.kind(divisor) != Kind::NonNegative {
            let (open, close, value) = self.reuse(dividend);
            self.wrap(dividend.span(), format!("({open}"), format!("{close}===0?{value}*.5:{value})"));
        }
    }

    /// An integer exponent is applied by repeated multiplication, which gathers rounding errors.
    fn edit_exponent(&mut self, base: Option<&Expression<'a>>, exponent: &Expression<'a>) {
        let is_two =
            |operand: &Expression<'a>| matches!(operand, Expression::NumericLiteral(literal) if literal.value == 2.0);
        if !is_two(exponent) && !base.is_some_and(is_two) && !matches!(exponent, Expression::BigIntLiteral(_)) {
            self.pass_through("float", exponent.span());
        }
    }

    pub(super) fn edit_compound_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        match assignment.operator {
            AssignmentOperator::Remainder => self.edit_divisor(Kind::Any, &assignment.right),
            AssignmentOperator::Exponential => self.edit_exponent(None, &assignment.right),
            AssignmentOperator::Division
                if self.options.is_user_code && self.facts.kind(&assignment.right) != Kind::NonNegative =>
            {
                self.pass_through("floatIfNegative", assignment.right.span());
            }
            AssignmentOperator::Addition => self.edit_append(assignment),
            _ => {}
        }
    }

    /// A name that holds text somewhere in the file may hold a sum here.
    pub(super) fn note_declaration(&mut self, variable: Span, value: &Expression<'a>) {
        if self.facts.holds_text(variable) && self.facts.kind(value) != Kind::Any {
            self.counters.insert(self.text_of(variable));
        } else if !self.counters.is_empty() {
            self.counters.remove(self.text_of(variable));
        }
    }

    /// Boa copies the whole string for each `+=`.
    fn edit_append(&mut self, assignment: &AssignmentExpression<'a>) {
        let Some(name) = target_name(&assignment.left).filter(|&name| self.facts.holds_text(name)) else { return };
        let object = assignment.left.as_member_expression().map(MemberExpression::object);
        if object.is_none() && self.counters.contains(self.text_of(name)) {
            return;
        }
        let is_repeatable = match object {
            None | Some(Expression::ThisExpression(_)) => !self.is_renamed(name),
            Some(Expression::Identifier(variable)) => {
                self.facts.is_declared(variable.span) && !self.is_renamed(variable.span)
            }
            Some(_) => false,
        };
        let (target, value) = (assignment.left.span(), assignment.right.span());
        if is_repeatable && target.start == assignment.span.start {
            self.edits.replace(Span::new(target.end, value.start), "=");
            self.wrap(value, format!("{HELPERS}.append({},", self.text_of(target)), ")");
        }
    }

    /// On a local, `x++` yields the old value without converting it to a number.
    pub(super) fn edit_update(&mut self, update: &UpdateExpression<'a>) {
        let SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) = &update.argument else { return };
        let needs_conversion = !update.prefix
            && self.options.is_user_code
            && self.discarded != update.span
            && self.facts.variable_kind(variable.span) == Kind::Any;
        // These can follow `x++` only on a new statement, but would continue an expression in parentheses.
        let ends_by_line = || self.text[update.span.end as usize..].trim_start().starts_with(['(', '[', '`']);
        if needs_conversion && !self.is_renamed(variable.span) && !ends_by_line() {
            let (name, operator) = (self.text_of(variable.span), update.operator.as_str());
            self.wrap(
                update.span,
                format!("(typeof {name}==='number'?"),
                format!(":({name}=- -{name},{name}{operator}))"),
            );
        }
    }

    /// Boa evaluates every part of a template before it converts any, so a later part could change an earlier one.
    pub(super) fn convert_in_order(&mut self, template: &TemplateLiteral<'a>) {
        let is_read = |part: &Expression<'a>| {
            let mut links = std::iter::successors(Some(part), |link| match link {
                Expression::StaticMemberExpression(member) => Some(&member.object),
                _ => None,
            });
            links.any(|link| {
                link.is_identifier_reference() || link.is_literal() || matches!(link, Expression::ThisExpression(_))
            })
        };
        let last_effect =
            template.expressions.iter().rposition(|part| !is_read(part)).filter(|_| self.options.is_user_code);
        for part in &template.expressions[..last_effect.unwrap_or(0)] {
            if self.facts.kind(part) == Kind::Any {
                self.wrap(part.span(), "`${", "}`");
            }
        }
    }

    /// Boa compiles a regular expression each time its literal is evaluated.
    pub(super) fn edit_regexp(&mut self, literal: &RegExpLiteral<'a>) {
        let escaped = self.text_of(literal.span).replace('\\', r"\\").replace('"', r#"\""#);
        self.edits.replace(literal.span, format!("{HELPERS}.regexp(\"{escaped}\")"));
    }
}
