//! Functions and methods: their signatures, and the frame in which a body is checked.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Decl};

use super::{Role, Target};
use crate::{
    Dialect,
    attribute::AttributeKind,
    checker::Checker,
    decl::{DeclId, Deferred, Function, Modifiers, Param, ParamMode, Variable},
    flow,
    hir::{Definition, Expr, ExprKind, Fragment, Stmt, StmtId, StmtKind},
    leniency::Leniency,
    scope::{BodySource, Callable, Entity},
    types::{TemplateArg, Type},
};

impl Checker<'_> {
    pub(crate) fn declare_function(&mut self, node: ast::Function<'_>) {
        let is_generic = self.frame.scope.is_generic();
        let scope = match node.qualifier() {
            Some(path) => self.qualified_scope(path),
            None => Some(self.frame.scope.clone()),
        };
        let Some(mut function) = scope.and_then(|scope| self.in_scope(scope, |checker| checker.signature(node, &[])))
        else {
            return;
        };
        let (name, loc, owner) = (function.name().clone(), function.result.loc, function.scope.owner());
        match self.declared_function(owner, &name, function.id) {
            Some(earlier) => self.merge_redeclaration(&mut function, &earlier),
            None if node.qualifier().is_some() => {
                self.error(loc.offset, format!("out-of-line definition of '{name}' does not match any declaration"));
            }
            None => {}
        }
        if self.frame.function.is_some() && function.body.is_some() {
            self.error(loc.offset, "a function cannot be defined inside another");
        }
        let function = Arc::new(function);
        if !is_generic {
            self.out.functions.push(function.clone());
        }
        if node.qualifier().is_none() {
            self.bind(&name, Entity::Callable(Callable::Function(function)), loc);
        }
    }

    fn declared_function(&self, owner: DeclId, name: &str, id: DeclId) -> Option<Arc<Function>> {
        if let Some(overloads) = self.env.many_overloads(name).filter(|_| self.declared.is_empty()) {
            return overloads.function(id).cloned();
        }
        self.declarations(owner, name).find_map(|(entity, ..)| match entity {
            Entity::Callable(Callable::Function(earlier)) if earlier.id == id => Some(earlier.clone()),
            _ => None,
        })
    }

    /// Carries over what an earlier declaration said and this one leaves out.
    fn merge_redeclaration(&mut self, function: &mut Function, earlier: &Function) {
        function.is_redeclaration = true;
        function.receiver = earlier.receiver.clone();
        if function.result.ty != earlier.result.ty && !function.result.ty.is_error() {
            self.error(
                function.result.loc.offset,
                "functions that differ only in their return type cannot be overloaded",
            )
            .note(earlier.result.loc, "the previous declaration is here");
        }
        function.result.modifiers |= earlier.result.modifiers & (Modifiers::EXPORT | Modifiers::STATIC);
        let own = function.result.attributes.clone();
        for attribute in earlier.result.attributes.iter() {
            match own.get(attribute.kind) {
                None => function.result.attributes.push(attribute.clone()),
                Some(new) if new.kind == AttributeKind::Shader && new.string(0) != attribute.string(0) => {
                    self.error(new.loc.offset, "this shader attribute conflicts with an earlier one")
                        .note(attribute.loc, "the earlier one is here");
                }
                Some(_) => {}
            }
        }
        for (param, earlier) in function.params.iter_mut().zip(&earlier.params) {
            if param.default.is_none() {
                (param.default, param.deferred) = (earlier.default.clone(), earlier.deferred.clone());
            }
        }
    }

    /// Reads a function's head in the current scope.
    pub(crate) fn signature(&mut self, node: ast::Function<'_>, template_args: &[TemplateArg]) -> Option<Function> {
        let name = node.name()?;
        // `S<N + 1> next(S<N - 1> last);` in `S` must not ask for instances without end, so they wait for a call.
        let is_put_off = self.frame.scope.is_generic() && node.qualifier().is_none();
        let (ty, modifiers) = self.mentioned_specifiers(node.modifiers(), node.ty());
        let ty = if is_put_off { ty } else { self.complete_at(ty, node.ty().offset()) };
        let ty = self.with_dimensions(ty, node.dimensions());
        let mut result = Variable { modifiers, ..Variable::new(name.text(), ty, self.loc(name.offset())) };
        result.attributes = self.attributes(node.attributes(), Target::Function);
        self.layout(&mut result.attributes, node.layout_items());
        self.annotate(&mut result, node.annotations());
        let params: Box<[Param]> = node.params().map(|param| self.param(param, is_put_off)).collect();
        let scope = self.frame.scope.clone();
        let receiver = scope
            .enclosing_struct()
            .filter(|_| !modifiers.contains(Modifiers::STATIC) && self.frame.function.is_none());
        let receiver = receiver.cloned();
        self.check_signature(node, &result, &params);
        let body = node.body().map(|body| match body {
            ast::Body::Cut(index) => BodySource::Cut(self.frame.source.key.body(index)),
            ast::Body::Inline(_) => BodySource::Inline,
        });
        let passed = params.iter().map(|param| (&param.var.ty, param.mode()));
        let id = DeclId::of_function(scope.owner(), &result.name, passed, template_args, node.is_const());
        Some(Function {
            id,
            result,
            prefix: scope.prefix(),
            params,
            receiver,
            is_const_method: node.is_const(),
            template_args: template_args.into(),
            scope,
            body,
            is_redeclaration: false,
        })
    }

    fn check_signature(&mut self, node: ast::Function<'_>, result: &Variable, params: &[Param]) {
        if matches!(node.ty(), ast::Type::Struct(def) if def.is_definition())
            && !self.options.allows(Leniency::LooseStructs)
        {
            self.error(node.ty().offset(), "a struct cannot be defined in the result type of a function");
        }
        self.check_rules(result, Role::Function);
        self.check_operator(result);
        if let Some(owner) = self.frame.scope.enclosing_struct()
            && let Some(&[index]) = owner.own_field(&result.name).as_deref()
            && self.frame.function.is_none()
        {
            self.redefinition(&result.name, result.loc.offset, owner.fields[index as usize].var.loc);
        }
        let mut after_default = params.iter().skip_while(|param| param.default.is_none());
        // A definition may leave out the defaults that its prototype gave.
        if let Some(param) = after_default.find(|param| param.default.is_none())
            && self.declarations(self.frame.scope.owner(), &result.name).next().is_none()
        {
            self.error(param.var.loc.offset, format!("missing default argument on parameter '{}'", param.var.name));
        }
    }

    fn check_operator(&mut self, function: &Variable) {
        let Some(symbol) = function.name.strip_prefix("operator") else { return };
        let is_assignment = symbol.ends_with('=') && !matches!(symbol, "==" | "!=" | "<=" | ">=");
        let fault = match symbol {
            _ if symbol.starts_with(|next: char| next == '_' || next.is_alphanumeric()) => return,
            _ if self.options.version < 2021 => "operator overloading needs HLSL 2021".into(),
            "" => "conversion operators are not allowed".into(),
            _ if is_assignment || matches!(symbol, "++" | "--" | "->") => {
                format!("overloading '{}' is not allowed", function.name)
            }
            _ if function.modifiers.contains(Modifiers::STATIC) => format!("'{}' cannot be static", function.name),
            _ if self.frame.scope.enclosing_struct().is_some() => return,
            _ => format!("overloading non-member '{}' is not allowed", function.name),
        };
        self.error(function.loc.offset, fault);
    }

    fn param(&mut self, node: ast::Param<'_>, is_put_off: bool) -> Param {
        let (name, offset) = node.name().map_or(("", node.offset()), |name| (name.text(), name.offset()));
        let (ty, modifiers) = self.mentioned_specifiers(node.modifiers(), node.ty());
        let ty = if is_put_off && node.default().is_none() { ty } else { self.complete_at(ty, node.ty().offset()) };
        let ty = match self.with_dimensions(ty, node.dimensions()) {
            Type::Void => self.type_error(offset, "a parameter cannot have type 'void'"),
            ty => ty,
        };
        let mut var = Variable { modifiers, ..Variable::new(name, ty, self.loc(offset)) };
        var.attributes = self.attributes(node.attributes(), Target::Param);
        self.layout(&mut var.attributes, node.layout_items());
        self.annotate(&mut var, node.annotations());
        let (default, deferred) = node.default().map(|expr| self.declare_default(expr, &var.ty)).unzip();
        self.check_rules(&var, Role::Param);
        let reads_variable =
            |expr: &Expr| matches!(&expr.kind, ExprKind::Global(global) if global.constant().is_none());
        if self.options.dialect == Dialect::Glslang
            && default.iter().any(|default| default.body.exprs.values().any(reads_variable))
        {
            self.error(offset, "a default argument must be a constant");
        }
        Param { var, default, deferred }
    }

    fn declare_default(&mut self, expr: ast::Expr<'_>, ty: &Type) -> (Arc<Fragment>, Arc<Deferred>) {
        let (earlier_faults, misspellings) = (self.out.diagnostics.len(), self.out.misspellings.len());
        let mut callees = Vec::new();
        let default = self.fragment(|checker| {
            checker.frame.is_default_argument = true;
            let value = checker.initializer(expr, ty);
            callees = std::mem::take(&mut checker.frame.callees);
            value
        });
        let depends_on_instance = self.frame.scope.is_generic() && self.out.misspellings.len() == misspellings;
        let faults = if depends_on_instance { self.out.diagnostics.split_off(earlier_faults) } else { Vec::new() };
        (Arc::new(default), Arc::new(Deferred { faults, callees }))
    }

    /// Checks the methods of a local struct, whose bodies are part of the chunk being checked.
    pub(crate) fn check_inline_methods(&mut self, owner: ast::StructDef<'_>) {
        for member in owner.members() {
            let Decl::Function(node) = member else { continue };
            let (Some(ast::Body::Inline(block)), Some(name)) = (node.body(), node.name()) else { continue };
            let declared =
                self.entities(self.frame.scope.owner(), name.text()).into_iter().find_map(|entity| match entity {
                    Entity::Callable(Callable::Function(method)) if method.result.loc.offset == name.offset() => {
                        Some(method)
                    }
                    _ => None,
                });
            if let Some(method) = declared {
                self.in_frame(self.frame.source.clone(), method.scope.clone(), |checker| {
                    checker.begin_function(&method);
                    checker.finish_function(&method, block);
                });
            }
        }
    }

    /// Makes the current frame that of `function`, with its parameters in scope.
    pub(crate) fn begin_function(&mut self, function: &Arc<Function>) {
        if let Some(owner) = function.scope.enclosing_struct() {
            self.with_members(owner);
        }
        self.frame.function = Some(function.clone());
        for Param { var, .. } in &function.params {
            let ty = self.complete(&var.ty);
            let local = self.new_local(Variable { ty, ..var.clone() });
            if !var.name.is_empty()
                && let Some(earlier) = self.frame.locals.declare(var.name.clone(), Entity::Local(local), var.loc)
            {
                let earlier = earlier.loc;
                let error = self.error(0, format!("redefinition of parameter '{}'", var.name));
                error.note(earlier, "the previous definition is here").loc = Some(var.loc);
            }
        }
    }

    pub(crate) fn finish_function(&mut self, function: &Arc<Function>, block: ast::Block<'_>) {
        let root = self.function_block(block);
        self.check_results(function, root, block.end_offset());
        self.cut_long_chains();
        let definition = Definition {
            function: function.clone(),
            body: self.take_body(),
            root,
            callees: std::mem::take(&mut self.frame.callees),
            fingerprint: self.out.fingerprint,
        };
        self.out.definitions.push(Arc::new(definition));
    }

    /// Warns of results that the body never gives.
    fn check_results(&mut self, function: &Function, root: StmtId, end: u32) {
        if !matches!(function.result.ty, Type::Void | Type::Error) && flow::can_finish(&self.frame.body, root) {
            let returns = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Return(_));
            if self.options.dialect == Dialect::Glslang && !self.frame.body.stmts.values().any(returns) {
                self.error(end, "this function never returns a value").loc = Some(function.result.loc);
            } else {
                self.warn("return-type", end, "control reaches end of non-void function");
            }
        }
        let params = function.params.iter().zip(self.frame.body.locals.values());
        let unwritten = params.filter(|(param, local)| {
            param.mode() == ParamMode::Out
                && !local.is_written
                && !local.attributes.has(AttributeKind::MaybeUnused)
                && local.ty.flat_len() > 0
        });
        for (Param { var, .. }, _) in unwritten {
            let message = format!("parameter '{}' is declared 'out' but is never written", var.name);
            self.out.diagnostics.push(crate::Diagnostic::warning("parameter-usage", var.loc, message));
        }
    }
}
