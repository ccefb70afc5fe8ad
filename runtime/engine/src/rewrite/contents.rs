//! Asks the syntax tree what a piece of code holds, leaving out the functions in it that are not arrows.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::variables::is_direct_eval;

#[derive(Default)]
pub(super) struct Contents {
    /// A call, a `new`, a tagged template or an `await`.
    pub(super) calls: bool,
    pub(super) assigns: bool,
    pub(super) awaits: bool,
    pub(super) catches: bool,
    pub(super) yields: bool,
    pub(super) returns_value: bool,
    pub(super) uses_super: bool,
}

impl Contents {
    pub(super) fn of_expression(expression: &Expression<'_>) -> Self {
        let mut contents = Self::default();
        contents.visit_expression(expression);
        contents
    }

    pub(super) fn of_target(target: &AssignmentTarget<'_>) -> Self {
        let mut contents = Self::default();
        contents.visit_assignment_target(target);
        contents
    }

    pub(super) fn of_statements(statements: &[Statement<'_>]) -> Self {
        let mut contents = Self::default();
        statements.iter().for_each(|statement| contents.visit_statement(statement));
        contents
    }

    pub(super) fn of_statement(statement: &Statement<'_>) -> Self {
        Self::of_statements(std::slice::from_ref(statement))
    }
}

impl<'a> Visit<'a> for Contents {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::CallExpression(call) => {
                self.calls = true;
                if let Some(Argument::StringLiteral(code)) = call.arguments.first().filter(|_| is_direct_eval(call)) {
                    self.uses_super |= code.value.contains("super");
                }
            }
            Expression::NewExpression(_) | Expression::TaggedTemplateExpression(_) | Expression::ChainExpression(_) => {
                self.calls = true
            }
            Expression::AwaitExpression(_) => (self.calls, self.awaits) = (true, true),
            Expression::AssignmentExpression(_) => self.assigns = true,
            Expression::YieldExpression(_) => self.yields = true,
            Expression::Super(_) => self.uses_super = true,
            _ => {}
        }
        walk::walk_expression(self, expression);
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::TryStatement(_) => self.catches = true,
            Statement::VariableDeclaration(declaration) => self.catches |= declaration.kind.is_using(),
            Statement::ReturnStatement(statement) => self.returns_value |= statement.argument.is_some(),
            _ => {}
        }
        walk::walk_statement(self, statement);
    }
}
