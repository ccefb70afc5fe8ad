//! The names that an ES module may import from a CommonJS file, found without running it.

use indexmap::IndexSet;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::identifier::{is_identifier_part, is_identifier_start};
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
    let mut finder = Finder { text: source, ..Finder::default() };
    if let Ok(program) = parse(&allocator, source, Goal::FunctionBody(&[])) {
        finder.visit_program(&program);
    }
    CommonJsExports {
        names: finder.names.into_iter().filter_map(well_formed).collect(),
        reexports: finder.reexports.into_iter().collect(),
    }
}

/// oxc writes an escaped surrogate as U+FFFD and four digits. Pairs are joined, and a name with a lone one is no name.
fn well_formed(name: String) -> Option<String> {
    let mut parts = name.split('\u{FFFD}');
    let mut units: Vec<u16> = parts.next()?.encode_utf16().collect();
    for part in parts {
        let (digits, rest) = part.split_at_checked(4)?;
        units.push(u16::from_str_radix(digits, 16).ok()?);
        units.extend(rest.encode_utf16());
    }
    String::from_utf16(&units).ok()
}

#[derive(Default)]
struct Finder<'t> {
    text: &'t str,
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

/// The `require('…')` with which an expression starts.
fn leading_require(expression: &Expression<'_>) -> Option<String> {
    required_specifier(expression).or_else(|| match expression {
        Expression::CallExpression(call) => leading_require(&call.callee),
        other => leading_require(other.as_member_expression()?.object()),
    })
}

fn is_word(text: &str) -> bool {
    text.starts_with(is_identifier_start) && text.chars().all(is_identifier_part)
}

fn only_forwards(getter: &Expression<'_>) -> bool {
    let Expression::FunctionExpression(getter) = getter else { return false };
    let Some([Statement::ReturnStatement(statement)]) = getter.body.as_ref().map(|body| body.statements.as_slice())
    else {
        return false;
    };
    statement.argument.as_ref().is_some_and(|value| match value.as_member_expression() {
        Some(member) => member.object().is_identifier_reference() && member.static_property_name().is_some(),
        None => value.is_identifier_reference(),
    })
}

impl Finder<'_> {
    /// Node reads an object literal only as far as its values are plain names.
    fn replace_exports(&mut self, value: &Expression<'_>) {
        self.reexports = leading_require(value).into_iter().collect();
        let Expression::ObjectExpression(object) = value else { return };
        for property in &object.properties {
            let goes_on = match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let required = required_specifier(&spread.argument);
                    self.reexports.extend(required.clone());
                    required.is_some() || is_word(spread.argument.span().source_text(self.text))
                }
                ObjectPropertyKind::ObjectProperty(property) => self.note_property(property),
            };
            if !goes_on {
                break;
            }
        }
    }

    /// Returns whether Node reads on after it.
    fn note_property(&mut self, property: &ObjectProperty<'_>) -> bool {
        let value = property.value.span().source_text(self.text);
        let is_plain_method =
            property.method && property.key.is_identifier() && property.key.span().start == property.span.start;
        let is_readable = !property.computed
            && (property.key.is_identifier() || matches!(property.key, PropertyKey::StringLiteral(_)));
        if is_readable && (is_plain_method || value.starts_with(is_identifier_start)) {
            self.names.extend(property.key.static_name().map(String::from));
        }
        is_readable && is_word(value)
    }

    /// A name counts if its descriptor has a value, or a getter that only returns a variable or one of its members.
    fn note_definition(&mut self, call: &CallExpression<'_>) {
        let Some(name) = string_argument(call, 1) else { return };
        let Some(Expression::ObjectExpression(descriptor)) = argument(call, 2) else { return };
        let mut fields = descriptor.properties.iter().map_while(ObjectPropertyKind::as_property).peekable();
        fields.next_if(|field| {
            field.key.is_specific_id("enumerable") && field.value.span().source_text(self.text) == "true"
        });
        let is_safe = fields.next().is_some_and(|field| {
            field.key.is_specific_id("value")
                || (field.key.is_specific_id("get") && only_forwards(&field.value) && fields.next().is_none())
        });
        if is_safe {
            self.names.insert(name);
        }
    }

    /// The module in `Object.keys(module).forEach(...)`, which is how Babel writes `export *`.
    fn copied_module(&self, call: &CallExpression<'_>) -> Option<String> {
        let Expression::CallExpression(keys) = call.callee.as_member_expression()?.object() else { return None };
        let Expression::Identifier(variable) = argument(keys, 0)? else { return None };
        self.required.get(variable.name.as_str()).filter(|_| keys.callee_name() == Some("keys")).cloned()
    }
}

impl<'a> Visit<'a> for Finder<'_> {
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
            Some("defineProperty") if argument(call, 0).is_some_and(is_exports) => self.note_definition(call),
            Some("__exportStar" | "__export") => self.reexports.extend(argument(call, 0).and_then(required_specifier)),
            Some("forEach") => self.reexports.extend(self.copied_module(call)),
            _ => {}
        }
        walk::walk_call_expression(self, call);
    }
}
