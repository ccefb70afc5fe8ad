//! What each kind of node declares, uses and assigns.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::{BODY_COST, BRACKET_COST, LINK_COST, Resolver};
use crate::rewrite::names::declared_by;
use crate::rewrite::types::{Types, property_name};
use crate::rewrite::variables::{Declared, VariableId, is_direct_eval, variable_in};

impl<'a> Resolver<'a, '_> {
    /// Walks a value that is given to the variable or property `name`.
    fn walk_named_value(&mut self, name: Option<&'a str>, value: &Expression<'a>) {
        if let Some((graph, name)) = self.graph.as_mut().zip(name) {
            graph.name_next(value.without_parentheses().span().end, name);
        }
        self.visit_expression(value);
    }

    fn walk_property_value(&mut self, name: Option<&'a str>, value: &Expression<'a>) {
        self.walk_named_value(name, value);
        let hint = self.facts.hint_of(value);
        if let Some(name) = name.filter(|_| hint.is_text || hint.is_number) {
            let known = self.facts.property_hints.entry(name).or_default();
            *known = *known | hint;
        }
    }

    /// `around` is the function in which the class is defined.
    fn walk_members(&mut self, body: &ClassBody<'a>, around: u32) {
        for member in &body.body {
            let inside = std::mem::replace(&mut self.running, around);
            member.property_key().inspect(|key| self.visit_property_key(key));
            self.running = inside;
            self.visit_class_element(member);
        }
    }

    fn note_hint(&mut self, id: VariableId, value: &Expression<'a>) {
        self.facts[id].hint = self.facts[id].hint | self.facts.hint_of(value);
    }

    fn note_call(&mut self, span: Span, callee: &Expression<'a>, arguments: &[Argument<'a>]) {
        self.callee = callee.span();
        if let Some(graph) = &mut self.graph {
            graph.add_call(span.end, callee, arguments);
        }
    }
}

fn key_name<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(key) => Some(key.name.as_str()),
        PropertyKey::PrivateIdentifier(key) => Some(key.name.as_str()),
        _ => None,
    }
}

fn loop_declaration<'l, 'a>(left: &'l ForStatementLeft<'a>) -> Option<&'l VariableDeclaration<'a>> {
    if let ForStatementLeft::VariableDeclaration(declaration) = left { Some(declaration) } else { None }
}

impl<'a> Visit<'a> for Resolver<'a, '_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let cost = match expression {
            Expression::BinaryExpression(_) | Expression::LogicalExpression(_) => 1,
            Expression::CallExpression(_) | Expression::StaticMemberExpression(_) => LINK_COST,
            Expression::ConditionalExpression(_) | Expression::AssignmentExpression(_) => 2 * LINK_COST,
            _ => BRACKET_COST,
        };
        self.nested(cost, expression.span(), |resolver| walk::walk_expression(resolver, expression));
    }

    fn visit_arguments(&mut self, arguments: &oxc_allocator::Vec<'a, Argument<'a>>) {
        if let Some(first) = arguments.first() {
            self.nested(BRACKET_COST, first.span(), |resolver| walk::walk_arguments(resolver, arguments));
        }
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.nested(2 * LINK_COST, statement.span(), |resolver| walk::walk_statement(resolver, statement));
    }

    fn visit_binding_pattern(&mut self, pattern: &BindingPattern<'a>) {
        self.nested(BRACKET_COST, pattern.span(), |resolver| walk::walk_binding_pattern(resolver, pattern));
    }

    fn visit_assignment_target_pattern(&mut self, pattern: &AssignmentTargetPattern<'a>) {
        self.nested(BRACKET_COST, pattern.span(), |resolver| walk::walk_assignment_target_pattern(resolver, pattern));
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.nested(BODY_COST, block.span, |resolver| {
            resolver.in_scope(|resolver| {
                resolver.declare_lexical(&block.body);
                resolver.visit_statements(&block.body);
            });
        });
    }

    fn visit_switch_cases(&mut self, cases: &oxc_allocator::Vec<'a, SwitchCase<'a>>) {
        self.in_scope(|resolver| {
            cases.iter().for_each(|case| resolver.declare_lexical(&case.consequent));
            walk::walk_switch_cases(resolver, cases);
        });
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        let head = match &statement.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => Some(&**declaration),
            _ => None,
        };
        self.in_loop_scope(head, |resolver| walk::walk_for_statement(resolver, statement));
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.in_loop_scope(loop_declaration(&statement.left), |resolver| {
            walk::walk_for_in_statement(resolver, statement)
        });
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.in_loop_scope(loop_declaration(&statement.left), |resolver| {
            walk::walk_for_of_statement(resolver, statement)
        });
    }

    fn visit_for_statement_left(&mut self, left: &ForStatementLeft<'a>) {
        match loop_declaration(left) {
            Some(head) => head.declarations.iter().for_each(|each| walk::walk_variable_declarator(self, each)),
            None => walk::walk_for_statement_left(self, left),
        }
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.in_scope(|resolver| {
            for binding in clause.param.iter().flat_map(|parameter| parameter.pattern.get_binding_identifiers()) {
                let name = binding.name.as_str();
                // A `var` of the same name in the clause declares the outer variable and initialises this one.
                if let Some(&outer) = resolver.visible.get(name) {
                    resolver.facts[outer].is_pinned = true;
                }
                resolver.declare(name, Declared::Otherwise);
            }
            walk::walk_catch_clause(resolver, clause);
        });
    }

    fn visit_with_statement(&mut self, statement: &WithStatement<'a>) {
        self.anchors.push(statement.span.start);
        self.visit_expression(&statement.object);
        let outer = self.with_start.replace(self.facts.variables.len());
        self.visit_statement(&statement.body);
        self.with_start = outer;
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.in_scope(|resolver| {
            if let Some(name) = &function.id {
                if function.is_expression() {
                    resolver.declare(name.name.as_str(), Declared::Otherwise);
                }
                let id = resolver.bind(name);
                resolver.facts[id].function_end = Some(function.span.end);
            }
            resolver.as_caller(function.span, function.name().map(|name| name.as_str()), |resolver| {
                resolver.in_function(function.span, function.has_use_strict_directive(), |resolver| {
                    let outer_uses_arguments = std::mem::take(&mut resolver.uses_arguments);
                    resolver.walk_parameters(&function.params);
                    function.body.as_ref().inspect(|body| resolver.visit_function_body(body));
                    // Outside strict code, a parameter can be assigned through `arguments`.
                    if std::mem::replace(&mut resolver.uses_arguments, outer_uses_arguments) && !resolver.is_strict {
                        let names =
                            function.params.items.iter().filter_map(|item| item.pattern.get_binding_identifier());
                        for id in names.filter_map(|name| name.symbol_id.get()) {
                            resolver.facts.variables[id.index()].is_reassigned = true;
                        }
                    }
                });
            });
        });
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.as_caller(arrow.span, None, |resolver| {
            resolver.in_function(arrow.span, arrow.has_use_strict_directive(), |resolver| {
                resolver.walk_parameters(&arrow.params);
                resolver.visit_arrow_function_body(&arrow.body);
            });
        });
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        self.walk_function_body(body);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        let name = class.name().map(|name| name.as_str());
        self.in_scope(|resolver| {
            if let Some(binding) = class.id.as_ref().filter(|_| class.is_expression()) {
                resolver.declare(binding.name.as_str(), Declared::Class);
            }
            let (id, around) = (class.id.as_ref().map(|binding| resolver.bind(binding)), resolver.running);
            class.heritage_expression().inspect(|parent| resolver.visit_expression(parent));
            resolver.as_caller(class.span, name, |resolver| {
                resolver.in_function(class.span, true, |resolver| resolver.walk_members(&class.body, around));
            });
            id.inspect(|&id| resolver.facts[id].is_reached = true);
        });
    }

    fn visit_static_block(&mut self, block: &StaticBlock<'a>) {
        self.in_function(block.span, true, |resolver| {
            resolver.declare_body(&block.body);
            resolver.visit_statements(&block.body);
        });
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        // A constructor's calls stay those of its class.
        if let Some((graph, name)) = self.graph.as_mut().zip(key_name(&method.key))
            && !method.kind.is_constructor()
        {
            graph.name_next(method.value.span.end, name);
        }
        self.visit_function(&method.value, ScopeFlags::Function);
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        field.value.as_ref().inspect(|value| self.walk_property_value(key_name(&field.key), value));
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.visit_property_key(&property.key);
        self.walk_property_value(key_name(&property.key), &property.value);
    }

    fn visit_binding_identifier(&mut self, binding: &BindingIdentifier<'a>) {
        let id = self.bind(binding);
        self.facts[id].types = Types::ANY;
        self.facts[id].is_reached = true;
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        parameter.initializer.as_ref().inspect(|default| self.visit_expression(default));
        self.visit_binding_pattern(&parameter.pattern);
    }

    fn visit_assignment_pattern(&mut self, pattern: &AssignmentPattern<'a>) {
        self.visit_expression(&pattern.right);
        self.visit_binding_pattern(&pattern.left);
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let BindingPattern::BindingIdentifier(binding) = &declarator.id else {
            declarator.init.as_ref().inspect(|value| self.visit_expression(value));
            return self.visit_binding_pattern(&declarator.id);
        };
        let id = self.bind(binding);
        let types = match &declarator.init {
            Some(value) => {
                self.walk_named_value(Some(binding.name.as_str()), value);
                self.note_hint(id, value);
                let holds_function = value.is_function() && self.facts[id].declared != Declared::Otherwise;
                self.facts[id].function_end = holds_function.then(|| value.span().end);
                self.facts.type_of(value)
            }
            None => Types::NULLISH,
        };
        self.facts[id].types = self.facts[id].types | types;
        self.facts[id].is_reached = true;
    }

    fn visit_import_declaration_specifier(&mut self, specifier: &ImportDeclarationSpecifier<'a>) {
        let id = self.bind(specifier.local());
        match specifier {
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => self.facts[id].types = Types::OBJECT,
            // The module that exports it may assign it.
            _ => self.facts[id].is_reassigned = true,
        }
    }

    fn visit_export_declaration(&mut self, export: &ExportDeclaration<'a>) {
        self.visit_declaration(&export.declaration);
        for (name, _) in declared_by(&export.declaration) {
            let id = self.look_up(name.text, export.span.start);
            self.facts[id].escapes = true;
        }
    }

    fn visit_export_named_declaration(&mut self, export: &ExportNamedDeclaration<'a>) {
        for name in export.specifiers.iter().map(|specifier| specifier.local.name().as_str()) {
            let id = self.look_up(name, export.span.start);
            self.facts[id].escapes = true;
            self.facts[id].is_pinned = true;
        }
    }

    fn visit_identifier_reference(&mut self, reference: &IdentifierReference<'a>) {
        let id = self.refer(reference);
        self.facts[id].escapes |= self.callee != reference.span;
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        let value = &assignment.right;
        let AssignmentTarget::AssignmentTargetIdentifier(target) = &assignment.left else {
            self.visit_assignment_target(&assignment.left);
            return self.walk_property_value(assignment.left.as_member_expression().and_then(property_name), value);
        };
        self.walk_named_value(Some(target.name.as_str()), value);
        // The variable's own types are in the set already, so a compound assignment adds only what the value brings.
        let types = match assignment.operator.to_binary_operator() {
            Some(operator) => Types::of_operation(operator, Types::NON_NEGATIVE, self.facts.type_of(value)),
            None => self.facts.type_of(value),
        };
        let id = self.assign(target, types);
        self.note_hint(id, value);
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        let SimpleAssignmentTarget::AssignmentTargetIdentifier(target) = &update.argument else {
            return walk::walk_update_expression(self, update);
        };
        let is_increment = update.operator == UpdateOperator::Increment;
        let id = self.assign(target, if is_increment { Types::NON_NEGATIVE } else { Types::NUMERIC });
        self.facts[id].hint.is_number = true;
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(target) => _ = self.assign(target, Types::ANY),
            _ => walk::walk_simple_assignment_target(self, target),
        }
    }

    fn visit_assignment_target_property_identifier(&mut self, target: &AssignmentTargetPropertyIdentifier<'a>) {
        self.assign(&target.binding, Types::ANY);
        target.init.as_ref().inspect(|default| self.visit_expression(default));
    }

    fn visit_binary_expression(&mut self, binary: &BinaryExpression<'a>) {
        walk::walk_binary_expression(self, binary);
        let is_arithmetic = binary.operator.is_arithmetic() && binary.operator != BinaryOperator::Addition;
        if is_arithmetic && self.too_deep_at.is_none() {
            for id in [&binary.left, &binary.right].into_iter().filter_map(variable_in) {
                self.facts[id].hint.is_number = true;
            }
        }
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        walk::walk_unary_expression(self, unary);
        if unary.operator.is_delete()
            && self.too_deep_at.is_none()
            && let Some(id) = variable_in(&unary.argument)
        {
            self.facts[id].is_pinned = true;
            self.anchors.push(unary.span.start);
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.facts.direct_evals += u32::from(is_direct_eval(call));
        self.note_call(call.span, &call.callee, &call.arguments);
        walk::walk_call_expression(self, call);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.note_call(new.span, &new.callee, &new.arguments);
        walk::walk_new_expression(self, new);
    }

    fn visit_import_meta(&mut self, meta: &ImportMeta) {
        self.anchors.push(meta.span.start);
    }

    fn visit_private_identifier(&mut self, name: &PrivateIdentifier<'a>) {
        self.anchors.push(name.span.start);
    }
}
