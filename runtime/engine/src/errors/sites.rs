//! Finds the operation that failed, so that a message can name it.
//!
//! Boa says only what kind of thing went wrong, and gives the position of the nearest expression that it keeps one
//! for. The text that it ran is parsed again, and searched for an operation of that kind under that position.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::rewrite::{HELPERS, NULLISH, TEMPORARY, WATCH, bound_names};
use crate::source::{Goal, Source, is_identifier_part, parse};

const INTERMEDIATE: &str = "(intermediate value)";
/// Boa does not say which it met. Where the source pass has put a guard, the guard does.
const EITHER: &str = "null or undefined";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault<'a> {
    Nullish,
    NotCallable,
    NotConstructor,
    ClassCalled,
    Uninitialized,
    /// An object lacks a private member.
    Unbranded,
    /// With the name.
    Undeclared(&'a str),
    /// With the value's type.
    NotIterable(&'a str),
    /// The helper for a spread in an array literal has found nothing to iterate.
    NotSpread,
    /// With `null` or `undefined`.
    Destructure(&'a str),
}

#[derive(Clone, Default)]
pub(crate) struct Explanation {
    pub(super) message: Option<String>,
    /// In the original text.
    pub(super) offset: Option<u32>,
}

pub(super) fn explain(fault: Fault<'_>, source: &Source, reported: Option<u32>) -> Explanation {
    let allocator = Allocator::default();
    let text = source.generated();
    let Ok(program) = parse(&allocator, text, if source.is_module { Goal::Module } else { Goal::Script }) else {
        return Explanation::default();
    };

    let is_inside = reported.is_none();
    let mut search = Search {
        fault,
        source,
        chain_start: None,
        reported,
        is_inside,
        found: Vec::new(),
        lexical: Vec::new(),
        private: Vec::new(),
    };
    search.visit_program(&program);
    search.conclude()
}

struct Candidate {
    span: Span,
    message: String,
}

struct Search<'a> {
    fault: Fault<'a>,
    source: &'a Source,
    /// What the temporary stands for in the optional chain being walked, which the source pass has made a condition.
    chain_start: Option<String>,
    reported: Option<u32>,
    /// Whether an operation here would be reported at the position in question.
    is_inside: bool,
    found: Vec<Candidate>,
    /// Each `let`, `const` and `class` name, with the offset at which it has been initialised.
    lexical: Vec<(&'a str, u32)>,
    /// The private members of the classes around, each with its class's name if it is a method or an accessor.
    private: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> Search<'a> {
    fn text(&self, span: Span) -> &'a str {
        span.source_text(self.source.generated())
    }

    fn conclude(mut self) -> Explanation {
        let is_early =
            |name: &str, at: u32| self.lexical.iter().any(|&(declared, ready)| declared == name && at < ready);
        let too_early = |name| Some(format!("Cannot access '{name}' before initialization"));
        let mut found = std::mem::take(&mut self.found);
        if self.fault == Fault::Uninitialized {
            found.retain(|candidate| is_early(self.text(candidate.span), candidate.span.start));
        }
        let Some(first) = found.first() else { return Explanation::default() };
        let message = match self.fault {
            Fault::Uninitialized => too_early(self.text(first.span)),
            // Boa calls a captured variable that is not yet initialised undefined.
            Fault::Undeclared(name) if self.lexical.iter().any(|&(declared, _)| declared == name) => too_early(name),
            Fault::Undeclared(_) => None,
            _ if found.iter().all(|other| other.message == first.message) => Some(first.message.clone()),
            Fault::Nullish if first.message.contains("iterable") => Some(symbol_iterator_missing(EITHER)),
            _ => None,
        };
        Explanation { message, offset: Some(self.source.shown_offset(first.span.start)) }
    }

    fn offer(&mut self, span: Span, message: String) {
        if self.is_inside {
            self.found.push(Candidate { span, message });
        }
    }

    /// Walks something for which Boa reports a position within `start..=end`.
    fn positioned(&mut self, start: u32, end: u32, walk: impl FnOnce(&mut Self)) {
        let is_inside = self.reported.is_some_and(|reported| (start..=end).contains(&reported));
        let outer = std::mem::replace(&mut self.is_inside, is_inside);
        walk(self);
        self.is_inside = outer;
    }

    /// An expression as V8 prints it in a message.
    fn print(&self, expression: &Expression<'a>) -> String {
        // A variable may have been given another name, or a place in a table.
        let written = self.source.original_of(expression.span());
        if !written.is_empty() && written.chars().all(is_identifier_part) {
            return written.to_owned();
        }
        let expression = self.unwrap(expression);
        if let Some(start) = self.chain_start.as_ref().filter(|_| expression.is_specific_id(TEMPORARY)) {
            return format!("{start}?");
        }
        match expression {
            Expression::StaticMemberExpression(member) => {
                format!(
                    "{}{}.{}",
                    self.print(&member.object),
                    if member.optional { "?" } else { "" },
                    member.property.name
                )
            }
            Expression::PrivateFieldExpression(member) => {
                format!("{}.#{}", self.print(&member.object), member.field.name)
            }
            Expression::ComputedMemberExpression(member) => match &member.expression {
                Expression::StringLiteral(key) => format!("{}.{}", self.print(&member.object), key.value),
                key => format!("{}[{}]", self.print(&member.object), self.print(key)),
            },
            Expression::CallExpression(call) if self.helper_of(call) == Some("object") => INTERMEDIATE.to_owned(),
            Expression::CallExpression(call) if self.helper_of(call).is_some() => {
                self.source.original_of(call.span).to_owned()
            }
            Expression::CallExpression(call) => format!("{}(...)", self.print(&call.callee)),
            Expression::StringLiteral(literal) => format!("\"{}\"", literal.value),
            Expression::ArrayExpression(array) => {
                let elements = array.elements.iter().filter_map(ArrayExpressionElement::as_expression);
                format!("[{}]", elements.map(|element| self.print(element)).collect::<Vec<_>>().join(","))
            }
            simple @ (Expression::Identifier(_) | Expression::ThisExpression(_)) => self.text(simple.span()).to_owned(),
            literal if literal.is_literal() => self.text(literal.span()).to_owned(),
            _ => INTERMEDIATE.to_owned(),
        }
    }

    /// Which of the source pass's helpers `call` calls, if any.
    fn helper_of(&self, call: &CallExpression<'a>) -> Option<&str> {
        self.text(call.callee.span()).strip_prefix(HELPERS)?.strip_prefix('.')
    }

    /// Sees through parentheses and what the source pass has put around a call.
    fn unwrap<'e>(&self, expression: &'e Expression<'a>) -> &'e Expression<'a> {
        match expression.without_parentheses() {
            Expression::AssignmentExpression(mark) if self.text(mark.left.span()) == TEMPORARY => {
                self.unwrap(&mark.right)
            }
            Expression::LogicalExpression(guard) if self.is_guard(guard) => self.unwrap(&guard.left),
            outer @ Expression::SequenceExpression(sequence) => {
                sequence.expressions.last().map_or(outer, |last| self.unwrap(last))
            }
            Expression::CallExpression(call)
                if matches!(
                    self.text(call.callee.span()).split_once('.'),
                    Some((HELPERS, "take" | "resizable") | (WATCH, "of"))
                ) =>
            {
                call.arguments.first().and_then(Argument::as_expression).map_or(expression, |inner| self.unwrap(inner))
            }
            other => other,
        }
    }

    fn is_guard(&self, logical: &LogicalExpression<'a>) -> bool {
        matches!(&logical.right, Expression::CallExpression(call) if call.callee.is_specific_id(NULLISH))
    }

    /// The value before the `?.`, if `choice` is what the source pass has made of an optional chain.
    fn lowered_chain<'e>(&self, choice: &'e ConditionalExpression<'a>) -> Option<&'e Expression<'a>> {
        let Expression::BinaryExpression(test) = &choice.test else { return None };
        let Expression::AssignmentExpression(kept) = test.left.without_parentheses() else { return None };
        (test.right.is_null() && self.text(kept.left.span()) == TEMPORARY).then_some(&kept.right)
    }

    fn offer_access(&mut self, member: &MemberExpression<'a>, is_write: bool) {
        self.offer_private(member, is_write);
        let is_guarded =
            matches!(member.object().without_parentheses(), Expression::LogicalExpression(it) if self.is_guard(it));
        if self.fault != Fault::Nullish || !self.is_inside || is_guarded {
            return;
        }
        let (span, key) = match member {
            MemberExpression::StaticMemberExpression(member) => {
                (member.property.span, Some(member.property.name.to_string()))
            }
            MemberExpression::PrivateFieldExpression(member) => {
                (member.field.span, Some(format!("#{}", member.field.name)))
            }
            MemberExpression::ComputedMemberExpression(member) => {
                let key = member.static_property_name().map(|key| key.to_string());
                let index = member.expression.is_number_literal().then(|| self.print(&member.expression));
                (Span::empty(member.object.span().end), key.or(index))
            }
        };
        let (verb, doing) = if is_write { ("set", "setting") } else { ("read", "reading") };
        let key = key.map(|key| format!(" ({doing} '{key}')")).unwrap_or_default();
        self.offer(span, format!("Cannot {verb} properties of {EITHER}{key}"));
    }

    fn offer_private(&mut self, member: &MemberExpression<'a>, is_write: bool) {
        let (Fault::Unbranded, MemberExpression::PrivateFieldExpression(member)) = (self.fault, member) else { return };
        let name = member.field.name.as_str();
        let (verb, preposition) = if is_write { ("write", "to") } else { ("read", "from") };
        let message = match self.private.iter().rfind(|(declared, _)| *declared == name) {
            Some((_, Some(class))) => format!("Receiver must be an instance of class {class}"),
            _ => format!("Cannot {verb} private member #{name} {preposition} an object whose class did not declare it"),
        };
        self.offer(member.field.span, message);
    }

    fn offer_iteration(&mut self, subject: &Expression<'a>, is_pattern: bool) {
        let subject = self.unwrap(subject);
        let fits = match self.fault {
            Fault::NotIterable(_) | Fault::NotSpread => true,
            Fault::Destructure(_) => is_pattern,
            fault => fault == Fault::Nullish && !is_pattern,
        };
        if !fits || !self.is_inside || matches!(subject, Expression::ArrayExpression(_)) || subject.is_string_literal()
        {
            return;
        }
        let message = match subject {
            Expression::CallExpression(call) if self.helper_of(call).is_none() => {
                format!("{} is not a function or its return value is not iterable", self.print(&call.callee))
            }
            _ => format!("{} is not iterable", self.print(subject)),
        };
        self.offer(subject.span(), message);
    }

    fn offer_destructuring(&mut self, pattern: &ObjectPattern<'a>, value: Option<&Expression<'a>>) {
        let Fault::Destructure(nullish) = self.fault else { return };
        let value = value.map_or_else(|| nullish.replace("null", "object null"), |value| self.print(value));
        let (span, message) =
            match pattern.properties.first().and_then(|first| Some((first.span, first.key.static_name()?))) {
                Some((span, key)) => {
                    (span, format!("Cannot destructure property '{key}' of '{value}' as it is {nullish}."))
                }
                None => (pattern.span, format!("Cannot destructure '{value}' as it is {nullish}.")),
            };
        self.offer(span, message);
    }

    fn offer_call(&mut self, callee: &Expression<'a>) {
        let message = match self.fault {
            _ if !self.is_inside => return,
            Fault::NotCallable => format!("{} is not a function", self.print(callee)),
            Fault::ClassCalled => {
                let callee = self.print(callee);
                let class = callee.trim_end_matches(".call").trim_end_matches(".apply").rsplit('.').next();
                format!("Class constructor {} cannot be invoked without 'new'", class.unwrap_or_default())
            }
            _ => return,
        };
        self.offer(Span::empty(callee.span().end), message);
    }
}

pub(super) fn symbol_iterator_missing(value: &str) -> String {
    format!("{value} is not iterable (cannot read property Symbol(Symbol.iterator))")
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        // Parameters have no position.
        let outer = std::mem::replace(
            &mut self.is_inside,
            self.reported.is_none() && matches!(self.fault, Fault::Destructure(_)),
        );
        self.visit_formal_parameters(&function.params);
        self.is_inside = outer;
        if let Some(body) = &function.body {
            self.positioned(function.span.start, body.span.start, |search| search.visit_function_body(body));
        }
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        let outer = std::mem::replace(
            &mut self.is_inside,
            self.reported.is_none() && matches!(self.fault, Fault::Destructure(_)),
        );
        self.visit_formal_parameters(&arrow.params);
        self.is_inside = outer;
        let start = arrow.body.span().start;
        self.positioned(start, start, |search| search.visit_arrow_function_body(&arrow.body));
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        if let (BindingPattern::ObjectPattern(pattern), None) = (&parameter.pattern, &parameter.initializer) {
            self.offer_destructuring(pattern, None);
        }
        walk::walk_formal_parameter(self, parameter);
    }

    fn visit_conditional_expression(&mut self, choice: &ConditionalExpression<'a>) {
        let Some(start) = self.lowered_chain(choice) else { return walk::walk_conditional_expression(self, choice) };
        self.visit_expression(&choice.test);
        let outer = self.chain_start.replace(self.print(start));
        self.visit_expression(&choice.alternate);
        self.chain_start = outer;
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        match call.callee.without_parentheses().as_member_expression() {
            Some(member) => self.visit_expression(member.object()),
            None => self.visit_expression(&call.callee),
        }
        let start = call.callee.span().end;
        let parenthesis = start + self.source.generated()[start as usize..].find('(').unwrap_or(0) as u32;
        self.positioned(parenthesis, parenthesis, |search| {
            search.offer_call(&call.callee);
            call.callee.as_member_expression().inspect(|member| search.offer_private(member, false));
            if let Some(subject) = call.arguments.get(1).and_then(Argument::as_expression)
                && search.helper_of(call) == Some("spread")
            {
                search.offer_iteration(subject, false);
            }
            search.visit_arguments(&call.arguments);
        });
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.visit_expression(&new.callee);
        self.positioned(new.span.start, new.span.start, |search| {
            if search.fault == Fault::NotConstructor {
                search.offer(new.span, format!("{} is not a constructor", search.print(&new.callee)));
            }
            search.visit_arguments(&new.arguments);
        });
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        let key = match member {
            MemberExpression::StaticMemberExpression(member) => member.property.span.start,
            MemberExpression::PrivateFieldExpression(member) => member.field.span.start,
            MemberExpression::ComputedMemberExpression(member) => member.expression.span().start,
        };
        self.positioned(key, key, |search| {
            search.offer_access(member, false);
            walk::walk_member_expression(search, member);
        });
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target.as_member_expression() {
            Some(member) => walk::walk_member_expression(self, member),
            None => walk::walk_simple_assignment_target(self, target),
        }
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        self.positioned(assignment.span.start, assignment.span.start, |search| {
            match (&assignment.left, assignment.left.as_member_expression()) {
                (_, Some(member)) => search.offer_access(member, assignment.operator.is_assign()),
                (AssignmentTarget::ArrayAssignmentTarget(_), _) => search.offer_iteration(&assignment.right, true),
                _ => {}
            }
            walk::walk_assignment_expression(search, assignment);
        });
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        self.positioned(update.span.start, update.span.start, |search| {
            update.argument.as_member_expression().inspect(|member| search.offer_access(member, false));
            walk::walk_update_expression(search, update);
        });
    }

    fn visit_throw_statement(&mut self, statement: &ThrowStatement<'a>) {
        let start = statement.argument.span().start;
        self.positioned(start, start, |search| search.visit_expression(&statement.argument));
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            if !declaration.kind.is_var() {
                for name in bound_names(&declarator.id) {
                    self.lexical.push((self.text(name), declarator.span.end));
                }
            }
            match (&declarator.id, &declarator.init) {
                (BindingPattern::ArrayPattern(_), Some(value)) => self.offer_iteration(value, true),
                (BindingPattern::ObjectPattern(pattern), Some(value)) => self.offer_destructuring(pattern, Some(value)),
                _ => {}
            }
            self.visit_variable_declarator(declarator);
        }
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        if let Some(name) = &class.id {
            self.lexical.push((self.text(name.span), class.span.end));
        }
        let (outer, name) = (self.private.len(), class.name().map_or("anonymous", |name| name.as_str()));
        for member in &class.body.body {
            if let Some(PropertyKey::PrivateIdentifier(key)) = member.property_key() {
                self.private.push((key.name.as_str(), member.method_definition_kind().map(|_| name)));
            }
        }
        walk::walk_class(self, class);
        self.private.truncate(outer);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.offer_iteration(&statement.right, false);
        walk::walk_for_of_statement(self, statement);
    }

    fn visit_spread_element(&mut self, spread: &SpreadElement<'a>) {
        self.offer_iteration(&spread.argument, false);
        walk::walk_spread_element(self, spread);
    }

    fn visit_object_property_kind(&mut self, property: &ObjectPropertyKind<'a>) {
        match property {
            ObjectPropertyKind::SpreadProperty(spread) => self.visit_expression(&spread.argument),
            ObjectPropertyKind::ObjectProperty(property) => self.visit_object_property(property),
        }
    }

    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        if self.fault == Fault::Uninitialized || self.fault == Fault::Undeclared(self.text(identifier.span)) {
            self.offer(identifier.span, String::new());
        }
    }
}
