//! Which statements jest and vitest run ahead of a file's imports.

use std::collections::HashMap;

use oxc_ast::ast::{
    CallExpression, Expression, IdentifierReference, ImportDeclaration, ImportDeclarationSpecifier, ObjectPropertyKind,
    Program, Statement, VariableDeclarator,
};
use oxc_semantic::{Scoping, SymbolId};

const JEST_CALLS: [&str; 5] = ["mock", "unmock", "deepUnmock", "enableAutomock", "disableAutomock"];
const VITEST_CALLS: [&str; 3] = ["mock", "unmock", "hoisted"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runner {
    Jest,
    Vitest,
}

impl Runner {
    fn named(name: &str) -> Option<Self> {
        match name {
            "jest" => Some(Self::Jest),
            "vi" | "vitest" => Some(Self::Vitest),
            _ => None,
        }
    }
}

/// Whether an import is of a runner itself, and so comes before the calls that are hoisted.
pub(super) fn imports_runner(import: &ImportDeclaration<'_>) -> bool {
    matches!(import.source.value.as_str(), "@jest/globals" | "vitest")
}

/// Knows which names in a file stand for `jest` and `vi`.
pub(super) struct Mockers<'s> {
    scoping: &'s Scoping,
    imported: HashMap<SymbolId, Runner>,
}

impl<'s> Mockers<'s> {
    pub(super) fn of(program: &Program<'_>, scoping: &'s Scoping) -> Self {
        let mut imported = HashMap::new();
        for statement in &program.body {
            let Statement::ImportDeclaration(import) = statement else { continue };
            for specifier in import.specifiers.iter().flatten().filter(|_| imports_runner(import)) {
                if let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier
                    && let Some(runner) = Runner::named(&named.imported.name())
                {
                    imported.insert(named.local.symbol_id(), runner);
                }
            }
        }
        Self { scoping, imported }
    }

    fn runner_named(&self, name: &IdentifierReference<'_>) -> Option<Runner> {
        match self.scoping.get_reference(name.reference_id()).symbol_id() {
            Some(symbol) => self.imported.get(&symbol).copied(),
            None => Runner::named(&name.name),
        }
    }

    /// The runner and the method, for a call such as `vi.mock(...)`. Calls of `jest` may be chained.
    pub(super) fn method_of<'c>(&self, call: &'c CallExpression<'_>) -> Option<(Runner, &'c str)> {
        let Expression::StaticMemberExpression(member) = &call.callee else { return None };
        let runner = match &member.object {
            Expression::Identifier(name) => self.runner_named(name),
            chain => self.hoister_of(chain).filter(|runner| *runner == Runner::Jest),
        };
        Some((runner?, member.property.name.as_str()))
    }

    /// The runner that hoists an expression, if one does.
    pub(super) fn hoister_of(&self, expression: &Expression<'_>) -> Option<Runner> {
        match expression.without_parentheses() {
            Expression::AwaitExpression(wait) => self.hoister_of(&wait.argument).filter(|by| *by == Runner::Vitest),
            Expression::CallExpression(call) => match self.method_of(call)? {
                (Runner::Jest, method) => JEST_CALLS.contains(&method).then_some(Runner::Jest),
                (Runner::Vitest, method) => VITEST_CALLS.contains(&method).then_some(Runner::Vitest),
            },
            _ => None,
        }
    }
}

/// The one variable or pattern that a statement declares, with its value.
pub(super) fn declared<'s, 'a>(
    statement: &'s Statement<'a>,
) -> Option<(&'s VariableDeclarator<'a>, &'s Expression<'a>)> {
    let Statement::VariableDeclaration(declaration) = statement else { return None };
    let [declarator] = declaration.declarations.as_slice() else { return None };
    Some((declarator, declarator.init.as_ref()?))
}

/// Whether a value can be made early with nothing else changing. Babel hoists those that a mock's factory names.
pub(super) fn is_constant(value: &Expression<'_>) -> bool {
    match value {
        Expression::ArrayExpression(array) => {
            array.elements.iter().all(|element| element.as_expression().is_some_and(is_constant))
        }
        Expression::ObjectExpression(object) => object.properties.iter().all(|property| {
            matches!(property, ObjectPropertyKind::ObjectProperty(own) if !own.computed && is_constant(&own.value))
        }),
        Expression::TemplateLiteral(template) => template.expressions.is_empty(),
        other => other.is_literal() || other.is_function(),
    }
}
