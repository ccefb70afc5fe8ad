//! The walk that makes the edits.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::Rewriter;
use super::grammar::{is_false_keyword, label_name};
use super::jumps::Construct;
use super::scopes::ClassState;

impl<'a> Rewriter<'a> {
    /// Walks an expression that may be skipped, so that no depth check in it covers what comes after.
    fn visit_branch(&mut self, branch: &Expression<'a>) {
        let is_depth_checked = self.function.is_depth_checked;
        self.visit_expression(branch);
        self.function.is_depth_checked = is_depth_checked;
    }

    fn visit_loop(&mut self, span: Span, body: &Statement<'a>, walk: impl FnOnce(&mut Self)) {
        self.poll_in(body);
        self.within(Construct::Loop, span, walk);
    }

    fn visit_bare(&mut self, expression: &Expression<'a>) {
        self.bare = expression.span();
        self.visit_expression(expression);
    }

    fn visit_parameters(&mut self, parameters: &FormalParameters<'a>, body: Option<&FunctionBody<'a>>) {
        let outer = self.renamed_parameters.len();
        if let Some(body) = body {
            let repeated = self.separate_parameters(parameters, body);
            self.renamed_parameters.extend(repeated);
        }
        self.function.is_in_parameters = true;
        self.visit_formal_parameters(parameters);
        self.function.is_in_parameters = false;
        self.renamed_parameters.truncate(outer);
        // Parameters cannot see the body's variables, so they use the temporary of the code around them.
        self.function.uses_temporary = false;
    }
}

impl<'a> Visit<'a> for Rewriter<'a> {
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        let disposing = self.dispose_after(statements);
        self.guarded(disposing, false, |rewriter| walk::walk_statements(rewriter, statements));
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.function.is_depth_checked = false;
        let outer = (self.open_loops, self.open_withs);
        self.open_loops += u32::from(statement.is_iteration_statement());
        self.open_withs += u32::from(matches!(statement, Statement::WithStatement(_)));
        let walk = |rewriter: &mut Self| walk::walk_statement(rewriter, statement);
        match statement {
            Statement::WhileStatement(repeat) => self.visit_loop(repeat.span, &repeat.body, walk),
            Statement::DoWhileStatement(repeat) => self.visit_loop(repeat.span, &repeat.body, walk),
            Statement::ForStatement(repeat) => {
                let disposing = self.dispose_after_loop(repeat);
                self.guarded(disposing, false, |rewriter| rewriter.visit_loop(repeat.span, &repeat.body, walk));
            }
            Statement::ForInStatement(repeat) => self.walk_for_in(repeat),
            Statement::ForOfStatement(repeat) => self.walk_for_of(repeat),
            Statement::SwitchStatement(switch) => {
                self.check_skipped_declarations(switch);
                self.within(Construct::Switch, switch.span, walk);
            }
            Statement::LabeledStatement(labeled) => {
                self.edit_label(&labeled.label);
                self.within(Construct::Label(label_name(&labeled.label)), labeled.span, walk)
            }
            Statement::BreakStatement(jump) => self.edit_break(jump),
            Statement::ContinueStatement(jump) => self.edit_continue(jump),
            Statement::TryStatement(attempt) => self.walk_try(attempt),
            _ => walk(self),
        }
        (self.open_loops, self.open_withs) = outer;
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let needs_parentheses = match expression {
            Expression::Identifier(variable) => is_false_keyword(&variable.name),
            Expression::BinaryExpression(binary) => self.is_in_loop_head && binary.operator.is_in(),
            Expression::PrivateInExpression(_) => true,
            _ => false,
        };
        if needs_parentheses {
            self.parenthesize(expression.span());
        }
        walk::walk_expression(self, expression);
    }

    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        self.edit_default_import(import);
        walk::walk_import_declaration(self, import);
    }

    fn visit_assignment_target_maybe_default(&mut self, target: &AssignmentTargetMaybeDefault<'a>) {
        if let Some(simple) = target.as_simple_assignment_target() {
            self.unwrap_pattern_target(simple.span());
        }
        walk::walk_assignment_target_maybe_default(self, target);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        self.statement = Some(statement.expression.span());
        self.discarded = statement.expression.span();
        self.visit_bare(&statement.expression);
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        if let Some(init) = &statement.init {
            let outer = std::mem::replace(&mut self.is_in_loop_head, true);
            self.visit_for_statement_init(init);
            self.is_in_loop_head = outer;
        }
        if let Some(test) = &statement.test {
            self.visit_bare(test);
        }
        if let Some(update) = &statement.update {
            self.discarded = update.span();
            self.visit_bare(update);
        }
        self.visit_statement(&statement.body);
    }

    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        self.bare = statement.test.span();
        walk::walk_if_statement(self, statement);
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        self.edit_return(statement);
        if let Some(value) = &statement.argument {
            // Boa lets a derived constructor return a primitive.
            if self.function.is_derived_constructor {
                self.pass_through("constructed", value.span());
            }
            self.visit_bare(value);
        }
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.edit_using(declaration);
        for declarator in &declaration.declarations {
            self.visit_binding_pattern(&declarator.id);
            if let Some(value) = &declarator.init {
                self.note_declaration(declarator.id.span(), value);
                self.edit_binding(&declarator.id, value);
                self.visit_bare(value);
            }
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        let body = function.body.as_deref();
        if let Some(name) = &function.id {
            self.edit_name(name.span);
        }
        let outer = self.enter_function(function.span, body);
        self.function.is_derived_constructor = self.class.is_derived && flags.is_constructor();
        (self.function.is_async, self.function.is_generator) = (function.r#async, function.generator);
        self.visit_parameters(&function.params, body);
        body.inspect(|body| self.visit_function_body(body));
        self.leave_function(body.map_or(function.span, |body| body.span), outer);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        let block = if let ArrowFunctionBody::FunctionBody(block) = &arrow.body { Some(&**block) } else { None };
        self.edit_lone_parameter(&arrow.params);
        let outer = self.enter_function(arrow.span, block);
        self.visit_parameters(&arrow.params, block);
        (self.bare, self.positioned) = (arrow.body.span(), arrow.body.span());
        self.visit_arrow_function_body(&arrow.body);
        self.leave_arrow(&arrow.body, outer);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.record_class(class);
        let name = class.id.as_ref().map(|name| self.text_of(name.span));
        let outer = std::mem::replace(&mut self.class, ClassState { name, is_derived: class.heritage.is_some() });
        let was_strict = std::mem::replace(&mut self.function.is_strict, true);
        walk::walk_class(self, class);
        (self.class, self.function.is_strict) = (outer, was_strict);
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.visit_property_key(&method.key);
        self.label_method(method);
        self.check_implicit_recursion(&method.key, method.kind.is_accessor(), &method.value);
        self.visit_function(&method.value, method.kind.scope_flags());
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.edit_field_name(field);
        self.visit_property_key(&field.key);
        if let Some(value) = &field.value {
            self.move_into_method(field, value);
            self.function.is_depth_checked = false;
            self.visit_bare(value);
        }
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        if !self.edit_object(object) {
            return walk::walk_object_expression(self, object);
        }
        for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
            self.visit_bare(&property.value);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if property.shorthand {
            self.expand_shorthand(property.key.span(), ":");
        }
        self.visit_property_key(&property.key);
        if let Expression::FunctionExpression(function) = &property.value {
            self.check_implicit_recursion(&property.key, property.kind != PropertyKind::Init, function);
        }
        if property.value.is_function() && property.kind == PropertyKind::Init && !property.computed {
            let name = self.text_of(property.key.span());
            self.label_function(property.value.span(), || format!("Object.{name}"));
        }
        if property.key.is_specific_static_name("__proto__")
            && !property.value.is_literal()
            && !property.method
            && !property.shorthand
            && property.kind == PropertyKind::Init
        {
            self.pass_through("asPrototype", property.value.span());
        }
        self.visit_bare(&property.value);
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        if let Some(default) = &parameter.initializer {
            self.edit_binding(&parameter.pattern, default);
        }
        walk::walk_formal_parameter(self, parameter);
    }

    fn visit_object_pattern(&mut self, pattern: &ObjectPattern<'a>) {
        for property in pattern.properties.iter().filter(|_| pattern.rest.is_some()) {
            if property.value.is_destructuring_pattern() {
                self.exclude_from_rest(&property.key, property.span, true);
            }
        }
        walk::walk_object_pattern(self, pattern);
    }

    fn visit_object_assignment_target(&mut self, pattern: &ObjectAssignmentTarget<'a>) {
        for property in pattern.properties.iter().filter(|_| pattern.rest.is_some()) {
            if let AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) = property
                && self.text_of(property.binding.span()).starts_with(['{', '['])
            {
                self.exclude_from_rest(&property.name, property.span, false);
            }
        }
        walk::walk_object_assignment_target(self, pattern);
    }

    fn visit_binding_property(&mut self, property: &BindingProperty<'a>) {
        self.edit_binding_property(property);
        walk::walk_binding_property(self, property);
    }

    fn visit_assignment_target_property(&mut self, property: &AssignmentTargetProperty<'a>) {
        self.edit_target_property(property);
        walk::walk_assignment_target_property(self, property);
    }

    fn visit_assignment_target_property_identifier(&mut self, target: &AssignmentTargetPropertyIdentifier<'a>) {
        self.writes.push(self.text_of(target.binding.span));
        walk::walk_assignment_target_property_identifier(self, target);
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier<'a>) {
        if specifier.span == specifier.local.span {
            self.expand_shorthand(specifier.span, " as ");
        }
        self.edit_name(specifier.local.span);
    }

    fn visit_export_named_declaration(&mut self, export: &ExportNamedDeclaration<'a>) {
        for specifier in &export.specifiers {
            let local = specifier.local.span();
            if specifier.span == local && self.is_renamed(local) {
                self.edits.insert(local.end, format!(" as {}", self.text_of(local)));
            }
            self.edit_name(local);
        }
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.function.this_depth = self.function.this_depth.max(Some(0));
    }

    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        self.edit_name(identifier.span);
    }

    fn visit_binding_identifier(&mut self, identifier: &BindingIdentifier<'a>) {
        self.edit_name(identifier.span);
    }

    fn visit_template_literal(&mut self, template: &TemplateLiteral<'a>) {
        self.convert_in_order(template);
        walk::walk_template_literal(self, template);
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        self.visit_expression(&tagged.tag);
        self.function.open_argument_lists += 1;
        walk::walk_template_literal(self, &tagged.quasi);
        self.function.open_argument_lists -= 1;
    }

    fn visit_reg_exp_literal(&mut self, literal: &RegExpLiteral<'a>) {
        self.edit_regexp(literal);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.edit_call(call);
        self.visit_expression(&call.callee);
        self.visit_arguments(&call.arguments);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        if !self.edit_new(new) {
            self.visit_expression(&new.callee);
        }
        self.visit_arguments(&new.arguments);
    }

    fn visit_arguments(&mut self, arguments: &oxc_allocator::Vec<'a, Argument<'a>>) {
        self.function.open_argument_lists += 1;
        for argument in arguments {
            self.bare = argument.span();
            self.visit_argument(argument);
        }
        self.function.open_argument_lists -= 1;
    }

    fn visit_chain_expression(&mut self, chain: &ChainExpression<'a>) {
        self.edit_chain(chain);
        let is_depth_checked = self.function.is_depth_checked;
        walk::walk_chain_expression(self, chain);
        self.function.is_depth_checked = is_depth_checked;
    }

    fn visit_await_expression(&mut self, expression: &AwaitExpression<'a>) {
        if self.options.mark_positions {
            self.mark_position(expression.span);
        }
        walk::walk_await_expression(self, expression);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        if self.is_unstable(member.property.span) && !member.object.is_super() {
            self.bypass_cache(member);
        }
        self.visit_expression(&member.object);
    }

    fn visit_computed_member_expression(&mut self, member: &ComputedMemberExpression<'a>) {
        self.visit_expression(&member.object);
        self.discarded = member.expression.span();
        self.visit_bare(&member.expression);
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) => {
                self.writes.push(self.text_of(variable.span))
            }
            // From its second run, a cached store to an array's length keeps the elements.
            SimpleAssignmentTarget::StaticMemberExpression(member) if member.property.name == "length" => {
                self.bypass_cache(member);
                return self.visit_expression(&member.object);
            }
            _ => {}
        }
        walk::walk_simple_assignment_target(self, target);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        self.edit_pattern_assignment(assignment);
        self.edit_compound_assignment(assignment);
        self.edit_property_assignment(assignment);
        self.visit_assignment_target(&assignment.left);
        self.label_assigned_function(assignment);
        self.bare = assignment.right.span();
        if assignment.operator.is_assign() && matches!(assignment.left, AssignmentTarget::AssignmentTargetIdentifier(_))
        {
            self.positioned = self.bare;
        }
        self.visit_branch(&assignment.right);
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        self.edit_update(update);
        walk::walk_update_expression(self, update);
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        match self.edit_delete(unary) {
            Some((object, key)) => std::iter::once(object).chain(key).for_each(|part| self.visit_expression(part)),
            None => walk::walk_unary_expression(self, unary),
        }
    }

    fn visit_binary_expression(&mut self, binary: &BinaryExpression<'a>) {
        self.edit_binary(binary);
        self.visit_expression(&binary.left);
        let (writes, statement) = (self.writes.len(), self.statement);
        self.visit_expression(&binary.right);
        self.statement = statement;
        self.keep_operand_order(&binary.left, writes);
    }

    fn visit_logical_expression(&mut self, logical: &LogicalExpression<'a>) {
        self.visit_expression(&logical.left);
        self.visit_branch(&logical.right);
    }

    fn visit_conditional_expression(&mut self, conditional: &ConditionalExpression<'a>) {
        self.visit_expression(&conditional.test);
        for branch in [&conditional.consequent, &conditional.alternate] {
            self.bare = branch.span();
            self.visit_branch(branch);
        }
    }

    fn visit_sequence_expression(&mut self, sequence: &SequenceExpression<'a>) {
        let is_discarded = self.discarded == sequence.span;
        for (index, expression) in sequence.expressions.iter().enumerate() {
            if is_discarded || index + 1 < sequence.expressions.len() {
                self.discarded = expression.span();
            }
            self.visit_bare(expression);
        }
    }
}
