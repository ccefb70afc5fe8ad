//! The second walk, which makes the edits. It says which edits each kind of node gets, and in what order its parts run.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::Rewriter;
use super::calls::VISIBLE_EVAL;
use super::depth::Checkpoint;
use super::grammar::label_name;
use super::jumps::Construct;
use super::nullish::{Access, Region};
use super::variables::VariableId;

/// Whether the code after a statement cannot be reached through it.
fn always_leaves(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.last().is_some_and(Statement::is_jump_statement),
        other => other.is_jump_statement(),
    }
}

impl<'a> Rewriter<'a> {
    /// Walks an expression that stands where an assignment needs no parentheses.
    pub(super) fn visit_bare(&mut self, expression: &Expression<'a>) {
        self.bare = expression.span();
        self.visit_expression(expression);
    }

    /// Walks code that runs only if `condition` has turned out as `outcome`.
    fn when(&mut self, condition: &Expression<'a>, outcome: bool, walk: impl FnOnce(&mut Self)) {
        self.in_region(Region::Branch, |rewriter| {
            rewriter.learn_outcome(condition, outcome);
            walk(rewriter);
        });
    }

    fn visit_default(&mut self, value: &Expression<'a>) {
        self.in_region(Region::Branch, |rewriter| match rewriter.function.depth.checkpoint {
            // Among parameters there is no statement that a check of the depth could go before.
            None if rewriter.function.can_return && !value.is_anonymous_function_definition() => {
                rewriter.with_checkpoint(Checkpoint::Expression(value.span()), |rewriter| rewriter.visit_bare(value));
            }
            _ => rewriter.visit_bare(value),
        });
    }

    fn walk_loop(&mut self, statement: &Statement<'a>) {
        let mut repeat = |body, walk: &dyn Fn(&mut Self)| {
            self.poll_in(body);
            self.within(Construct::Loop, statement.span(), walk);
        };
        match statement {
            Statement::WhileStatement(it) => repeat(&it.body, &|rewriter| {
                rewriter.visit_bare(&it.test);
                rewriter.when(&it.test, true, |rewriter| rewriter.visit_statement(&it.body));
            }),
            Statement::DoWhileStatement(it) => {
                repeat(&it.body, &|rewriter| walk::walk_do_while_statement(rewriter, it))
            }
            Statement::ForStatement(it) => {
                let disposing = self.dispose_after_loop(it);
                self.poll_in(&it.body);
                self.guarded(disposing, false, |rewriter| {
                    rewriter.within(Construct::Loop, it.span, |rewriter| rewriter.visit_for_statement(it));
                });
            }
            Statement::ForInStatement(it) => self.walk_for_in(it),
            Statement::ForOfStatement(it) => self.walk_for_of(it),
            _ => {}
        }
    }

    fn walk_variable_assignment(&mut self, assignment: &AssignmentExpression<'a>, target: &IdentifierReference<'a>) {
        let (id, operator, value) = (VariableId::of(target), assignment.operator, &assignment.right);
        self.edit_compound_assignment(assignment);
        self.edit_target(target);
        self.check_assigned_value(id, value);
        if operator.to_binary_operator().is_some() {
            self.walk_operand(value);
            self.note_variable_operand(id);
        } else {
            if target.span.start == assignment.span.start {
                self.keep_name(id, value);
            }
            self.walk_assigned_value(assignment);
        }
        self.learn_assignment(id, Some(value).filter(|_| operator.is_assign()));
    }

    fn walk_property_assignment(&mut self, assignment: &AssignmentExpression<'a>, target: &MemberExpression<'a>) {
        if !assignment.operator.is_logical() {
            self.edit_call_as_target(target);
        }
        self.edit_compound_assignment(assignment);
        let between = Span::new(target.span().end, assignment.right.span().start);
        let operator = between.start + self.text_of(between).find('=').unwrap_or(0) as u32;
        self.walk_member(
            target,
            if assignment.operator.is_assign() { Access::Write(operator) } else { Access::Update },
        );
        self.introduce_assigned(target, &assignment.right);
        self.walk_assigned_value(assignment);
        self.learn_presence(target.object());
    }

    fn walk_assigned_value(&mut self, assignment: &AssignmentExpression<'a>) {
        if assignment.operator.is_logical() {
            self.in_region(Region::Branch, |rewriter| rewriter.visit_bare(&assignment.right));
        } else {
            self.visit_bare(&assignment.right);
        }
    }

    fn walk_pattern_target(&mut self, target: &IdentifierReference<'a>) {
        self.check_target(VariableId::of(target), target.span);
        self.edit_target(target);
        self.learn_assignment(VariableId::of(target), None);
    }

    /// Counts a step when a function goes on after the `await` or `yield` at `span`.
    fn count_resumption(&mut self, span: Span) {
        if self.options.count_steps {
            self.pass_through("poll", span);
        }
    }
}

impl<'a> Visit<'a> for Rewriter<'a> {
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        self.walk_list(statements, Self::visit_statement);
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let walk = |rewriter: &mut Self| walk::walk_statement(rewriter, statement);
        match statement {
            _ if statement.is_iteration_statement() => {
                self.open_loops += 1;
                self.in_region(Region::Later, |rewriter| rewriter.walk_loop(statement));
                self.open_loops -= 1;
            }
            Statement::SwitchStatement(switch) => self.within(Construct::Switch, switch.span, walk),
            Statement::LabeledStatement(labeled) => {
                self.edit_label(&labeled.label);
                let label =
                    Construct::Label { name: label_name(&labeled.label), body_start: labeled.body.span().start };
                self.in_region(Region::Branch, |rewriter| rewriter.within(label, labeled.span, walk));
            }
            Statement::BreakStatement(jump) => self.edit_break(jump),
            Statement::ContinueStatement(jump) => self.edit_continue(jump),
            Statement::TryStatement(attempt) => self.walk_try(attempt),
            Statement::WithStatement(with) => self.walk_with(with),
            _ => walk(self),
        }
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.confine_functions(block.span, "", &block.body);
        self.in_region(Region::Branch, |rewriter| rewriter.visit_statements(&block.body));
    }

    fn visit_switch_statement(&mut self, switch: &SwitchStatement<'a>) {
        let statements = switch.cases.iter().flat_map(|case| &case.consequent);
        self.confine_functions(switch.span, self.text_of(switch.discriminant.span()), statements);
        walk::walk_switch_statement(self, switch);
    }

    fn visit_switch_case(&mut self, case: &SwitchCase<'a>) {
        self.walk_case(case);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        if self.completion != Some(statement.span) {
            self.discarded = statement.expression.span();
        }
        self.visit_bare(&statement.expression);
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        statement.init.as_ref().inspect(|init| self.visit_for_statement_init(init));
        self.in_region(Region::Later, |rewriter| {
            if let Some(test) = &statement.test {
                rewriter.visit_bare(test);
                rewriter.learn_outcome(test, true);
            }
            rewriter.in_region(Region::Branch, |rewriter| rewriter.visit_statement(&statement.body));
            if let Some(update) = &statement.update {
                rewriter.discarded = update.span();
                rewriter.visit_bare(update);
            }
        });
    }

    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        self.visit_bare(&statement.test);
        for (branch, outcome) in [(Some(&statement.consequent), true), (statement.alternate.as_ref(), false)] {
            let Some(branch) = branch else { continue };
            self.when(&statement.test, outcome, |rewriter| {
                rewriter
                    .in_branch_of(statement.span, Checkpoint::Branch(branch.span()), |it| it.visit_statement(branch));
            });
        }
        if statement.alternate.is_none() && always_leaves(&statement.consequent) {
            self.learn_outcome(&statement.test, false);
        }
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        self.edit_return(statement);
        if let Some(value) = &statement.argument {
            if self.function.depth.tail == statement.span {
                self.function.depth.tail = value.without_parentheses().span();
            }
            self.probe_result(value, statement.span);
            self.note_returned_text(value);
            self.visit_bare(value);
        }
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.walk_variables(declaration);
    }

    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        self.edit_source_import(import);
        self.edit_default_import(import);
        walk::walk_import_declaration(self, import);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        if self.options.mark_positions {
            self.mark_position(import.span);
        }
        self.edit_source_import_call(import);
        walk::walk_import_expression(self, import);
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier<'a>) {
        if specifier.span == specifier.local.span {
            self.expand_shorthand(specifier.span, VariableId::declared_by(&specifier.local), " as ");
        }
        self.edit_exported_name(&specifier.imported);
        self.edit_binding_name(&specifier.local);
    }

    fn visit_export_declaration(&mut self, export: &ExportDeclaration<'a>) {
        self.edit_export(export);
        self.visit_declaration(&export.declaration);
    }

    fn visit_export_named_declaration(&mut self, export: &ExportNamedDeclaration<'a>) {
        self.edit_export_list(export);
        export.specifiers.iter().for_each(|specifier| self.edit_exported_name(&specifier.exported));
    }

    fn visit_export_from_declaration(&mut self, export: &ExportFromDeclaration<'a>) {
        for specifier in &export.specifiers {
            self.edit_exported_name(&specifier.local);
            if specifier.exported.span() != specifier.local.span() {
                self.edit_exported_name(&specifier.exported);
            }
        }
    }

    fn visit_export_all_declaration(&mut self, export: &ExportAllDeclaration<'a>) {
        export.exported.as_ref().inspect(|name| self.edit_exported_name(name));
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'a>) {
        export.declaration.as_expression().inspect(|value| self.edit_default_export(value));
        walk::walk_export_default_declaration(self, export);
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.walk_function(function, false);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.walk_arrow(arrow);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.walk_class(class);
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.walk_method(method);
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.walk_field(field);
    }

    fn visit_static_block(&mut self, block: &StaticBlock<'a>) {
        self.in_class_code(|rewriter| rewriter.visit_statements(&block.body));
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        if let Some(default) = &parameter.initializer {
            self.edit_binding(&parameter.pattern, default);
            self.visit_default(default);
        }
        self.visit_binding_pattern(&parameter.pattern);
    }

    fn visit_assignment_pattern(&mut self, pattern: &AssignmentPattern<'a>) {
        self.edit_binding(&pattern.left, &pattern.right);
        self.visit_default(&pattern.right);
        self.visit_binding_pattern(&pattern.left);
    }

    fn visit_binding_identifier(&mut self, binding: &BindingIdentifier<'a>) {
        self.edit_binding_name(binding);
    }

    fn visit_array_pattern(&mut self, pattern: &ArrayPattern<'a>) {
        self.edit_array_pattern(pattern);
        walk::walk_array_pattern(self, pattern);
    }

    fn visit_array_assignment_target(&mut self, pattern: &ArrayAssignmentTarget<'a>) {
        self.edit_array_target(pattern);
        walk::walk_array_assignment_target(self, pattern);
    }

    fn visit_object_pattern(&mut self, pattern: &ObjectPattern<'a>) {
        self.edit_pattern_rest(pattern);
        walk::walk_object_pattern(self, pattern);
    }

    fn visit_binding_property(&mut self, property: &BindingProperty<'a>) {
        self.edit_binding_property(property);
        walk::walk_binding_property(self, property);
    }

    fn visit_object_assignment_target(&mut self, pattern: &ObjectAssignmentTarget<'a>) {
        self.edit_target_rest(pattern);
        walk::walk_object_assignment_target(self, pattern);
    }

    fn visit_assignment_target_property_property(&mut self, property: &AssignmentTargetPropertyProperty<'a>) {
        self.edit_target_property(property);
        walk::walk_assignment_target_property_property(self, property);
    }

    fn visit_assignment_target_property_identifier(&mut self, target: &AssignmentTargetPropertyIdentifier<'a>) {
        let id = VariableId::of(&target.binding);
        self.expand_shorthand(target.binding.span, id, ":");
        if let Some(default) = &target.init {
            self.keep_name(id, default);
            self.visit_default(default);
        }
        self.walk_pattern_target(&target.binding);
    }

    fn visit_assignment_target_maybe_default(&mut self, target: &AssignmentTargetMaybeDefault<'a>) {
        target.as_simple_assignment_target().inspect(|simple| self.unwrap_pattern_target(simple.span()));
        walk::walk_assignment_target_maybe_default(self, target);
    }

    fn visit_assignment_target_with_default(&mut self, target: &AssignmentTargetWithDefault<'a>) {
        if let AssignmentTarget::AssignmentTargetIdentifier(variable) = &target.binding
            && variable.span.start == target.span.start
        {
            self.keep_name(VariableId::of(variable), &target.init);
        }
        self.visit_default(&target.init);
        self.visit_assignment_target(&target.binding);
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) => self.walk_pattern_target(variable),
            other => {
                _ = other.as_member_expression().inspect(|it| self.walk_member(it, Access::Write(it.span().start)))
            }
        }
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        match (&assignment.left, assignment.left.as_member_expression()) {
            (AssignmentTarget::AssignmentTargetIdentifier(target), _) => {
                self.walk_variable_assignment(assignment, target)
            }
            (_, Some(target)) => self.walk_property_assignment(assignment, target),
            (pattern, None) => {
                // If the assignment's value is used, it must be the iterable itself.
                let is_discarded = self.discarded == assignment.span;
                if is_discarded {
                    self.edit_pattern_assignment(assignment);
                }
                self.bare = assignment.right.span();
                self.walk_operand(&assignment.right);
                if is_discarded {
                    self.initialised = pattern.span();
                }
                self.visit_assignment_target(pattern);
            }
        }
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(target) = &update.argument {
            let id = VariableId::of(target);
            self.note_variable_operand(id);
            self.check_update(id, update.span);
            self.edit_variable_update(update, id);
            self.edit_target(target);
        } else if let Some(key) = self.edit_super_update(update) {
            self.visit_expression(key);
        } else if let Some(member) = update.argument.as_member_expression() {
            self.edit_call_as_target(member);
            self.walk_member(member, Access::Update);
        }
    }

    fn visit_identifier_reference(&mut self, reference: &IdentifierReference<'a>) {
        self.edit_read(reference);
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.note_this();
    }

    fn visit_super(&mut self, _: &Super) {
        self.note_this();
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        self.walk_member(member, Access::Read);
    }

    fn visit_chain_expression(&mut self, chain: &ChainExpression<'a>) {
        self.check_library_call(chain.span);
        self.walk_chain(chain, "void 0", |rewriter| walk::walk_chain_expression(rewriter, chain));
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.edit_call(call);
        self.visit_expression(&call.callee);
        self.visit_arguments(&call.arguments);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.note_call(&new.callee);
        self.check_library_call(new.span);
        self.mark_if_passed_on(new.span);
        // What the callee is edited into may hold a call, whose arguments `new` would take for its own.
        let edits = self.edits.count();
        self.visit_expression(&new.callee);
        if self.edits.count() > edits {
            self.edits.enclose(new.callee.span(), "(", ")");
        }
        self.visit_arguments(&new.arguments);
    }

    fn visit_arguments(&mut self, arguments: &oxc_allocator::Vec<'a, Argument<'a>>) {
        for argument in arguments {
            self.bare = argument.span();
            self.visit_argument(argument);
        }
    }

    fn visit_spread_element(&mut self, spread: &SpreadElement<'a>) {
        self.walk_operand(&spread.argument);
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        self.note_call(&tagged.tag);
        self.edit_tag(&tagged.tag);
        self.visit_expression(&tagged.tag);
        walk::walk_template_literal(self, &tagged.quasi);
    }

    fn visit_template_literal(&mut self, template: &TemplateLiteral<'a>) {
        self.edit_template(template);
        template.expressions.iter().for_each(|part| self.walk_operand(part));
    }

    fn visit_reg_exp_literal(&mut self, literal: &RegExpLiteral<'a>) {
        self.edit_regexp(literal);
    }

    fn visit_array_expression(&mut self, array: &ArrayExpression<'a>) {
        self.edit_array(array);
        walk::walk_array_expression(self, array);
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        self.edit_prototype(object);
        self.edit_getters(object);
        if !self.edit_object(object) {
            if self.hides_eval(|rewriter| walk::walk_object_expression(rewriter, object)) {
                self.edits.wrap(object.span, format!("({VISIBLE_EVAL},"), ")");
            }
            return;
        }
        for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
            self.visit_bare(&property.value);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let Some(variable) = property.value.get_identifier_reference().filter(|_| property.shorthand) {
            self.expand_shorthand(variable.span, VariableId::of(variable), ":");
        }
        self.visit_property_key(&property.key);
        self.introduce_property(property);
        self.visit_bare(&property.value);
    }

    fn visit_await_expression(&mut self, expression: &AwaitExpression<'a>) {
        self.count_resumption(expression.span);
        if self.options.is_user_code {
            self.mark_position(expression.span);
        }
        self.visit_expression(&expression.argument);
    }

    fn visit_yield_expression(&mut self, expression: &YieldExpression<'a>) {
        self.count_resumption(expression.span);
        if self.options.mark_positions && self.function.is_async {
            self.mark_position(expression.span);
        }
        let walk = if expression.delegate { Self::walk_operand } else { Self::visit_expression };
        expression.argument.as_ref().inspect(|value| walk(self, value));
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        if unary.operator.is_delete() && self.walk_delete(unary) {
            return;
        }
        if unary.operator.is_arithmetic() || unary.operator.is_bitwise() {
            self.walk_operand(&unary.argument);
        } else {
            self.visit_expression(&unary.argument);
        }
    }

    fn visit_binary_expression(&mut self, binary: &BinaryExpression<'a>) {
        self.edit_binary(binary);
        let converts = !matches!(binary.operator, BinaryOperator::StrictEquality | BinaryOperator::StrictInequality);
        let walk = if converts { Self::walk_operand } else { Self::visit_expression };
        walk(self, &binary.left);
        self.keep_operand_order(&binary.left, |rewriter| walk(rewriter, &binary.right));
    }

    fn visit_private_in_expression(&mut self, test: &PrivateInExpression<'a>) {
        // Boa's parser does not expect it after `yield`.
        self.parenthesize(test.span);
        self.visit_expression(&test.right);
    }

    fn visit_logical_expression(&mut self, logical: &LogicalExpression<'a>) {
        self.visit_expression(&logical.left);
        let walk_right = |rewriter: &mut Self| rewriter.visit_expression(&logical.right);
        match logical.operator {
            LogicalOperator::Coalesce => self.in_region(Region::Branch, walk_right),
            operator => self.when(&logical.left, operator.is_and(), walk_right),
        }
    }

    fn visit_conditional_expression(&mut self, choice: &ConditionalExpression<'a>) {
        self.visit_expression(&choice.test);
        for (branch, outcome) in [(&choice.consequent, true), (&choice.alternate, false)] {
            self.when(&choice.test, outcome, |rewriter| {
                rewriter.in_branch_of(choice.span, Checkpoint::Expression(branch.span()), |it| it.visit_bare(branch));
            });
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
