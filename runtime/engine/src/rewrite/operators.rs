//! Edits to arithmetic and to regular expression literals.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::tables::Home;
use super::types::Types;
use super::variables::{Declared, VariableId};
use super::{HELPERS, Rewriter, TEMPORARY};

/// Whether Boa may get a power with this exponent wrong.
fn needs_care(exponent: &Expression<'_>) -> bool {
    !exponent.is_number_value(2.0) && !exponent.is_big_int_literal()
}

impl<'a> Rewriter<'a> {
    pub(super) fn edit_binary(&mut self, binary: &BinaryExpression<'a>) {
        match binary.operator {
            BinaryOperator::Addition => self.edit_sum(binary),
            BinaryOperator::Remainder => self.edit_divisor(self.facts.type_of(&binary.left), &binary.right),
            BinaryOperator::Exponential => self.edit_power(binary),
            BinaryOperator::Division => self.edit_dividend(&binary.left, &binary.right),
            _ => {}
        }
    }

    /// Walks the right operand. Boa reads a local on the left only afterwards, unless the local is in parentheses.
    pub(super) fn keep_operand_order(&mut self, left: &Expression<'a>, walk_right: impl FnOnce(&mut Self)) {
        let Expression::Identifier(reference) = left else { return walk_right(self) };
        let id = VariableId::of(reference);
        let (writes, statement_start) = (self.facts[id].writes_seen, self.statement_start);
        walk_right(self);
        if self.facts[id].writes_seen != writes {
            self.statement_start = statement_start;
            self.parenthesize(reference.span);
        }
    }

    /// The smallest 32-bit integer modulo -1 panics. Any number leaves the same remainder by 1.
    fn edit_divisor(&mut self, dividend: Types, divisor: &Expression<'a>) {
        if self.options.is_user_code && dividend.can_be_negative() && self.facts.type_of(divisor).can_be_negative() {
            self.choose(divisor, |value| format!("===-1?1:{value}"));
        }
    }

    /// Dividing the integer zero by a negative integer loses the sign. A zero that is a float keeps it.
    fn edit_dividend(&mut self, dividend: &Expression<'a>, divisor: &Expression<'a>) {
        let is_nonzero = matches!(dividend, Expression::NumericLiteral(literal) if literal.value != 0.0);
        if self.options.is_user_code && !is_nonzero && self.facts.type_of(divisor).can_be_negative() {
            self.choose(dividend, |value| format!("===0?{value}*.5:{value}"));
        }
    }

    /// Makes `operand` the start of a condition. `rest` is given the text that reads its value again.
    fn choose(&mut self, operand: &Expression<'a>, rest: impl FnOnce(&str) -> String) {
        match self.repeatable(operand) {
            Some(name) => self.wrap(operand.span(), "(", format!("{})", rest(&name))),
            None => {
                let open = format!("(({}=", self.temporary());
                self.wrap(operand.span(), open, format!("){})", rest(TEMPORARY)));
            }
        }
    }

    /// An integer exponent is applied by repeated multiplication, which gathers rounding errors, and `1 ** NaN` is 1.
    fn edit_power(&mut self, binary: &BinaryExpression<'a>) {
        if !binary.left.is_number_value(2.0) && needs_care(&binary.right) {
            self.edits.replace(Span::new(binary.left.span().end, binary.right.span().start), ",");
            self.pass_through("power", binary.span);
        }
    }

    pub(super) fn edit_compound_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        let value = &assignment.right;
        match assignment.operator {
            AssignmentOperator::Assign => self.note_assigned_text(assignment.left.span(), value),
            AssignmentOperator::Addition => self.edit_append(assignment),
            AssignmentOperator::Remainder => self.edit_divisor(Types::ANY, value),
            AssignmentOperator::Exponential if needs_care(value) => self.pass_through("float", value.span()),
            AssignmentOperator::Division
                if self.options.is_user_code && self.facts.type_of(value).can_be_negative() =>
            {
                self.pass_through("floatIfNegative", value.span());
            }
            _ => {}
        }
    }

    /// On a local, `x++` yields the old value without converting it to a number.
    pub(super) fn edit_variable_update(&mut self, update: &UpdateExpression<'a>, id: VariableId) {
        if self.facts.early_mentions.contains(&update.argument.span().start) {
            return;
        }
        let variable = &self.facts[id];
        let is_local =
            !variable.is_captured && (!variable.is_opaque || variable.is_hoisting) && variable.home == Home::Scope;
        let is_numeric = !variable.is_hoisting
            && variable.types.is_only(Types::NUMERIC)
            && (variable.declared != Declared::Var || self.is_present(id));
        if self.options.is_user_code && !update.prefix && self.discarded != update.span && is_local && !is_numeric {
            let (name, operator) = (self.name_text(id), update.operator.as_str());
            self.wrap(
                update.span,
                format!("(typeof {name}===\"number\"?"),
                format!(":({name}=- -{name},{name}{operator}))"),
            );
        }
    }

    /// `super[key]++` yields the new value, so the step is made on a copy. Returns the key, which remains to be walked.
    pub(super) fn edit_super_update<'e>(&mut self, update: &'e UpdateExpression<'a>) -> Option<&'e Expression<'a>> {
        let SimpleAssignmentTarget::ComputedMemberExpression(member) = &update.argument else { return None };
        if update.prefix || !member.object.is_super() {
            return None;
        }
        let step = format!(
            "const $_c$=[super[$_k$]],$_b$=$_c$[0]{};super[$_k$]=$_c$[0];return $_b$",
            update.operator.as_str()
        );
        let call = format!("(this,($_k$)=>{{{step}}})(");
        self.function.this.depth = self.function.this.depth.max(Some(2));
        let key = member.expression.span();
        self.replace(Span::new(update.span.start, key.start), format!("{call}{HELPERS}.key(("));
        self.edits.replace(Span::new(key.end, update.span.end), ")))");
        Some(&member.expression)
    }

    /// Boa compiles a regular expression each time its literal is evaluated.
    pub(super) fn edit_regexp(&mut self, literal: &RegExpLiteral<'a>) {
        let escaped = self.text_of(literal.span).replace('\\', r"\\").replace('"', r#"\""#);
        self.edits.replace(literal.span, format!("{HELPERS}.regexp(\"{escaped}\")"));
    }
}
