//! What an expression's value can be, as far as the syntax tree proves it, and what it is likely to be.

use std::ops::BitOr;

use oxc_ast::ast::*;

use super::variables::{Declared, Facts};

/// How far into an expression a question is followed. The left side of a chain is as deep as the chain is long.
const DEEPEST_OPERAND: u32 = 6;

/// A set of types that holds every value which an expression can have.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Types(u8);

impl Types {
    /// Numbers and BigInts from zero up, and `NaN`.
    pub(super) const NON_NEGATIVE: Self = Self(1);
    const NEGATIVE: Self = Self(2);
    pub(super) const NUMERIC: Self = Self(Self::NON_NEGATIVE.0 | Self::NEGATIVE.0);
    pub(super) const STRING: Self = Self(4);
    pub(super) const NULLISH: Self = Self(8);
    const BOOLEAN: Self = Self(16);
    pub(super) const OBJECT: Self = Self(32);
    /// Only this set holds symbols.
    pub(super) const ANY: Self = Self(u8::MAX);

    pub(super) fn is_only(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }

    pub(super) fn can_be(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the value can be negative, now or once it has been converted to a number.
    pub(super) fn can_be_negative(self) -> bool {
        self.can_be(Self::NEGATIVE) || self.can_be_text()
    }

    /// Whether the value can be a string, or an object that converts to one.
    pub(super) fn can_be_text(self) -> bool {
        self.can_be(Self::STRING | Self::OBJECT)
    }

    pub(super) fn of_operation(operator: BinaryOperator, left: Self, right: Self) -> Self {
        use BinaryOperator::{Addition, Division, Exponential, Multiplication, Remainder, ShiftRightZeroFill};
        let operands = left | right;
        match operator {
            ShiftRightZeroFill => Self::NON_NEGATIVE,
            Addition if left == Self::STRING || right == Self::STRING => Self::STRING,
            Addition if operands.can_be_text() => Self::NUMERIC | Self::STRING,
            Addition | Multiplication | Division | Remainder | Exponential if !operands.can_be_negative() => {
                Self::NON_NEGATIVE
            }
            _ if operator.is_arithmetic() || operator.is_bitwise() => Self::NUMERIC,
            _ => Self::BOOLEAN,
        }
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How a variable, or the properties of one name, are used somewhere in the text.
///
/// A hint proves nothing. It only chooses between two ways of computing the same result.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hint {
    pub(super) is_text: bool,
    pub(super) is_number: bool,
}

impl BitOr for Hint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { is_text: self.is_text || other.is_text, is_number: self.is_number || other.is_number }
    }
}

impl<'a> Facts<'a> {
    pub(super) fn type_of(&self, expression: &Expression<'a>) -> Types {
        self.type_within(expression, DEEPEST_OPERAND)
    }

    fn type_within(&self, expression: &Expression<'a>, depth: u32) -> Types {
        let inner = |operand| depth.checked_sub(1).map_or(Types::ANY, |depth| self.type_within(operand, depth));
        match expression {
            Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => Types::NON_NEGATIVE,
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Types::STRING,
            Expression::BooleanLiteral(_) | Expression::PrivateInExpression(_) => Types::BOOLEAN,
            Expression::NullLiteral(_) => Types::NULLISH,
            Expression::ArrayExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_)
            | Expression::FunctionExpression(_)
            | Expression::ImportExpression(_)
            | Expression::ImportMeta(_)
            | Expression::NewExpression(_)
            | Expression::ObjectExpression(_)
            | Expression::RegExpLiteral(_)
            | Expression::Super(_) => Types::OBJECT,
            Expression::Identifier(reference) => self.type_of_variable(reference),
            Expression::ParenthesizedExpression(parenthesized) => inner(&parenthesized.expression),
            Expression::ConditionalExpression(choice) => inner(&choice.consequent) | inner(&choice.alternate),
            Expression::LogicalExpression(logical) if logical.operator.is_and() => {
                inner(&logical.left) | inner(&logical.right)
            }
            Expression::LogicalExpression(logical) => {
                Types(inner(&logical.left).0 & !Types::NULLISH.0) | inner(&logical.right)
            }
            Expression::UpdateExpression(_) => Types::NUMERIC,
            Expression::UnaryExpression(unary) => match unary.operator {
                UnaryOperator::Typeof => Types::STRING,
                UnaryOperator::Void => Types::NULLISH,
                UnaryOperator::LogicalNot | UnaryOperator::Delete => Types::BOOLEAN,
                _ => Types::NUMERIC,
            },
            Expression::BinaryExpression(binary) => {
                Types::of_operation(binary.operator, inner(&binary.left), inner(&binary.right))
            }
            _ => Types::ANY,
        }
    }

    fn type_of_variable(&self, reference: &IdentifierReference<'a>) -> Types {
        let Some(variable) = self.try_variable(reference).filter(|variable| !variable.is_opaque) else {
            return Types::ANY;
        };
        match variable.declared {
            // Until the whole text has been walked, only a constant's types are complete.
            Declared::Const if variable.types != Types::default() => variable.types,
            _ if !self.is_complete => Types::ANY,
            Declared::Var => variable.types | Types::NULLISH,
            _ => variable.types,
        }
    }

    pub(super) fn hint_of(&self, expression: &Expression<'a>) -> Hint {
        self.hint_within(expression, DEEPEST_OPERAND)
    }

    fn hint_within(&self, expression: &Expression<'a>, depth: u32) -> Hint {
        let inner = |operand| depth.checked_sub(1).map_or_else(Hint::default, |depth| self.hint_within(operand, depth));
        match expression.without_parentheses() {
            Expression::Identifier(reference) => {
                self.try_variable(reference).map_or_else(Hint::default, |variable| variable.hint)
            }
            Expression::ConditionalExpression(choice) => inner(&choice.consequent) | inner(&choice.alternate),
            Expression::LogicalExpression(logical) => inner(&logical.left) | inner(&logical.right),
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let hint = inner(&sum.left) | inner(&sum.right);
                Hint { is_number: hint.is_number && !hint.is_text, ..hint }
            }
            other => match other.as_member_expression() {
                Some(member) => self.hint_of_property(member),
                None => {
                    let types = self.type_within(other, 0);
                    Hint { is_text: types == Types::STRING, is_number: types.is_only(Types::NUMERIC) }
                }
            },
        }
    }

    pub(super) fn hint_of_property(&self, member: &MemberExpression<'a>) -> Hint {
        property_name(member).and_then(|name| self.property_hints.get(name).copied()).unwrap_or_default()
    }
}

/// The name in `object.name` or `object.#name`.
pub(super) fn property_name<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    match member {
        MemberExpression::StaticMemberExpression(member) => Some(member.property.name.as_str()),
        MemberExpression::PrivateFieldExpression(member) => Some(member.field.name.as_str()),
        MemberExpression::ComputedMemberExpression(_) => None,
    }
}
