//! The names that an ES module may import from a CommonJS file, found without running it.

use indexmap::IndexSet;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::FxHashMap;

use super::{Goal, parse};

/// What a CommonJS file visibly exports.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CommonJsExports {
    /// Names assigned to `exports` or `module.exports`.
    pub names: Vec<String>,
    /// Specifiers of the modules whose exports it passes on.
    pub reexports: Vec<String>,
}

/// Finds the exports of a CommonJS source. One that does not parse has none.
pub fn commonjs_exports(source: &str) -> CommonJsExports {
    let allocator = Allocator::default();
    let mut finder = Finder::default();
    if let Ok(program) = parse(&allocator, source, Goal::FunctionBody(&[])) {
        finder.visit_program(&program);
    }
    CommonJsExports { names: finder.names.into_iter().collect(), reexports: finder.reexports.into_iter().collect() }
}

#[derive(Default)]
struct Finder {
    names: IndexSet<String>,
    reexports: IndexSet<String>,
    /// Variables that hold a required module, with its specifier.
    required: FxHashMap<String, String>,
}

fn is_module_exports(member: &MemberExpression<'_>) -> bool {
    member.is_specific_member_access("module", "exports")
}

fn is_exports(expression: &Expression<'_>) -> bool {
    expression.is_specific_id("exports") || expression.as_member_expression().is_some_and(is_module_exports)
}

fn argument<'e, 'a>(call: &'e CallExpression<'a>, index: usize) -> Option<&'e Expression<'a>> {
    call.arguments.get(index)?.as_expression()
}

fn string_argument(call: &CallExpression<'_>, index: usize) -> Option<String> {
    let Expression::StringLiteral(literal) = argument(call, index)? else { return None };
    Some(literal.value.to_string())
}

fn required_specifier(expression: &Expression<'_>) -> Option<String> {
    let Expression::CallExpression(call) = expression else { return None };
    match call.callee_name()? {
        "require" => string_argument(call, 0),
        "_interopRequireWildcard" => required_specifier(argument(call, 0)?),
        _ => None,
    }
}

impl Finder {
    fn replace_exports(&mut self, value: &Expression<'_>) {
        self.reexports = required_specifier(value).into_iter().collect();
        let Expression::ObjectExpression(object) = value else { return };
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    self.reexports.extend(required_specifier(&spread.argument))
                }
                ObjectPropertyKind::ObjectProperty(property) => {
                    self.names.extend(property.key.static_name().map(String::from));
                }
            }
        }
    }

    /// The module in `Object.keys(module).forEach(...)`, which is how Babel writes `export *`.
    fn copied_module(&self, call: &CallExpression<'_>) -> Option<String> {
        let Expression::CallExpression(keys) = call.callee.as_member_expression()?.object() else { return None };
        let Expression::Identifier(variable) = argument(keys, 0)? else { return None };
        self.required.get(variable.name.as_str()).filter(|_| keys.callee_name() == Some("keys")).cloned()
    }
}

impl<'a> Visit<'a> for Finder {
    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        match assignment.left.as_member_expression() {
            Some(member) if is_module_exports(member) => self.replace_exports(&assignment.right),
            Some(member) if is_exports(member.object()) => {
                self.names.extend(member.static_property_name().map(String::from));
            }
            _ => {}
        }
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if let BindingPattern::BindingIdentifier(variable) = &declarator.id
            && let Some(specifier) = declarator.init.as_ref().and_then(required_specifier)
        {
            self.required.insert(variable.name.to_string(), specifier);
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        match call.callee_name() {
            Some("defineProperty") if argument(call, 0).is_some_and(is_exports) => {
                self.names.extend(string_argument(call, 1));
            }
            Some("__exportStar" | "__export") => self.reexports.extend(argument(call, 0).and_then(required_specifier)),
            Some("forEach") => self.reexports.extend(self.copied_module(call)),
            _ => {}
        }
        walk::walk_call_expression(self, call);
    }
}
