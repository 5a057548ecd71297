//! Calls of functions, methods, overloaded operators and intrinsics.

use std::sync::Arc;

use hlsl_syntax::ast;
use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::{Operands, name::last_name, place::Category};
use crate::{
    Diagnostic,
    checker::Checker,
    const_eval,
    convert::Style,
    decl::{Deferred, Function, Param, ParamMode},
    hir::{Argument, BinaryOp, ExprId, ExprKind, IntrinsicCall, Value},
    intrinsics::{self, Intrinsic, Namespace, Overloads},
    leniency::Leniency,
    resolve_value::Resolved,
    scope::Callable,
    types::{ObjectKind, Scalar, TemplateArg, Type},
};

/// A call whose arguments are checked, and whose callee is still to be chosen.
pub(super) struct CallSite<'a> {
    pub(super) name: &'a str,
    pub(super) offset: u32,
    /// The object before the dot, or an operator's first operand.
    pub(super) receiver: Option<ExprId>,
    pub(super) template_args: Option<Vec<TemplateArg>>,
    pub(super) args: Operands,
    pub(super) types: SmallVec<Type, 4>,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: ast::Call<'_>) -> ExprId {
        let mut callee = call.callee();
        while let ast::Expr::Paren(paren) = callee {
            callee = paren.inner();
        }
        match callee {
            ast::Expr::Name(path) => self.call_name(path, call),
            ast::Expr::Member(member) => self.call_method(member, call),
            _ => {
                let object = self.expr(callee);
                let args = self.operands(call.args());
                self.call_object(object, &args)
            }
        }
    }

    fn site<'t>(&self, name: &'t str, offset: u32, receiver: Option<ExprId>, args: Operands) -> CallSite<'t> {
        let types = args.iter().map(|&arg| self.ty(arg).clone()).collect();
        CallSite { name, offset, receiver, template_args: None, args, types }
    }

    /// Checks the arguments of a call. `None` has been reported.
    fn written_site<'t>(
        &mut self,
        name: ast::Token<'t>,
        template_args: Option<ast::TemplateArgs<'_>>,
        receiver: Option<ExprId>,
        args: Operands,
    ) -> Option<CallSite<'t>> {
        let template_args = if template_args.is_some() { Some(self.template_args(template_args)?) } else { None };
        (!self.any_error(&args))
            .then(|| CallSite { template_args, ..self.site(name.text(), name.offset(), receiver, args) })
    }

    fn call_name(&mut self, path: ast::Path<'_>, call: ast::Call<'_>) -> ExprId {
        let args = self.operands(call.args());
        self.call_path(path, args).unwrap_or_else(|| self.error_expr(path.offset()))
    }

    /// Apart from [`Self::call_name`], so that nested calls do not pile up its locals.
    #[inline(never)]
    fn call_path(&mut self, path: ast::Path<'_>, args: Operands) -> Option<ExprId> {
        let name = last_name(path);
        if let Some(function) =
            path.simple().and_then(|name| self.exact_overload(name.text(), args.iter().map(|&arg| self.ty(arg))))
        {
            return self
                .call_overloaded(&[Callable::Function(function)], &self.site(name.text(), name.offset(), None, args));
        }
        let (mut callables, namespace) = match self.resolve_value(path) {
            Resolved::Functions(callables) => (callables, None),
            Resolved::NotFound(namespace) => (SmallVec::new(), Some(namespace)),
            Resolved::Type(ty) => {
                let ty = self.complete_at(ty, path.offset());
                return Some(self.construct_call(ty, args, path.offset()));
            }
            value => {
                let object = self.named_value(value, name);
                return Some(self.call_object(object, &args));
            }
        };
        let is_qualified = path.simple().is_none() && path.segments().nth(1).is_some();
        let template_args = path.simple().is_none().then(|| path.segments().last()?.args).flatten();
        let site = self.written_site(name, template_args, None, args)?;
        if !is_qualified {
            self.argument_dependent(site.name, &site.types, &mut callables);
        }
        let is_hidden = is_qualified || (!self.options.allows(Leniency::NearestOverload) && hide_intrinsic(&callables));
        let built_in = namespace.or((!is_hidden).then_some(Namespace::Global));
        match built_in.and_then(|namespace| intrinsics::lookup(namespace, site.name)) {
            Some(overloads) if callables.is_empty() => self.call_intrinsic(&overloads, &site),
            Some(overloads) if self.prefers_intrinsic(&overloads, &callables, &site) => {
                self.call_intrinsic(&overloads, &site)
            }
            None if callables.is_empty() => {
                self.undeclared(site.offset, "identifier", site.name);
                None
            }
            _ => self.call_overloaded(&callables, &site),
        }
    }

    fn call_method(&mut self, member: ast::Member<'_>, call: ast::Call<'_>) -> ExprId {
        let object = self.expr(member.base());
        let args = self.operands(call.args());
        self.call_member(object, member, args).unwrap_or_else(|| self.error_expr(member.offset()))
    }

    #[inline(never)]
    fn call_member(&mut self, object: ExprId, member: ast::Member<'_>, args: Operands) -> Option<ExprId> {
        let (name, object) = (member.name()?, self.member_owner(object, member));
        if let Some(def) = self.ty(object).as_struct().cloned() {
            return match self.lookup_member(&def, name.text()) {
                Resolved::Functions(callables) => {
                    let site = self.written_site(name, member.template_args(), Some(object), args)?;
                    self.call_overloaded(&callables, &site)
                }
                other => {
                    let field = self.struct_member(object, other, name);
                    Some(self.call_object(field, &args))
                }
            };
        }
        let Some(overloads) = intrinsics::lookup_method(self.ty(object), name.text()) else {
            return Some(self.no_member(object, name));
        };
        let site = self.written_site(name, member.template_args(), Some(object), args)?;
        self.call_intrinsic(&overloads, &site)
    }

    fn call_object(&mut self, object: ExprId, args: &[ExprId]) -> ExprId {
        let offset = self.frame.body[object].offset;
        self.overloaded_operator("()", object, args, offset).unwrap_or_else(|| match self.ty(object) {
            Type::Error => object,
            ty => self.fail(offset, format!("a value of type '{ty}' cannot be called")),
        })
    }

    /// Calls `operator` + `symbol`, if the program has one for these operands.
    pub(super) fn overloaded_operator(
        &mut self,
        symbol: &str,
        first: ExprId,
        rest: &[ExprId],
        offset: u32,
    ) -> Option<ExprId> {
        let def = self.ty(first).as_struct()?.clone();
        let name = format_smolstr!("operator{symbol}");
        let Resolved::Functions(callables) = self.lookup_member(&def, &name) else { return None };
        let site = self.site(&name, offset, Some(first), rest.into());
        let call = if self.any_error(rest) { None } else { self.call_overloaded(&callables, &site) };
        Some(call.unwrap_or_else(|| self.error_expr(offset)))
    }

    fn default_argument(&mut self, param: &Param, offset: u32) -> Option<ExprId> {
        let (call, Deferred { faults, callees }) = (self.loc(offset), param.deferred.as_deref()?);
        for fault in faults {
            self.out.diagnostics.push_mut(fault.clone()).note(call, "in the default argument that is needed here");
        }
        let default = param.default.clone().filter(|_| !faults.iter().any(Diagnostic::is_error))?;
        callees.iter().for_each(|(callee, _)| self.record_call(callee, offset));
        Some(self.add(ExprKind::Fragment(default), param.var.ty.clone(), offset))
    }

    fn call_overloaded(&mut self, callables: &[Callable], site: &CallSite<'_>) -> Option<ExprId> {
        let function = self.choose_overload(callables, site)?;
        let function = self.with_complete_types(function, site.offset);
        let receiver = if function.receiver.is_some() { Some(self.receiver(&function, site)?) } else { None };
        let mut args = Operands::new();
        for (index, param) in function.params.iter().enumerate() {
            args.push(match site.args.get(index) {
                Some(&arg) => self.argument(arg, param.mode(), &param.var.ty)?,
                None => self.default_argument(param, site.offset)?,
            });
        }
        self.record_call(&function, site.offset);
        let (ty, args) = (self.complete(&function.result.ty), self.frame.body.expr_list(&args));
        let call = self.add(ExprKind::Call { function, receiver, args }, ty.clone(), site.offset);
        Some(match site.receiver {
            // The object of a static method is still evaluated.
            Some(first) if receiver.is_none() && self.category(first) == Category::Value => {
                self.add(ExprKind::Comma { first, second: call }, ty, site.offset)
            }
            _ => call,
        })
    }

    /// The instances that a template's function takes and returns are made when the function is called.
    fn with_complete_types(&mut self, function: Arc<Function>, offset: u32) -> Arc<Function> {
        if !function.scope.is_generic() || function.types().filter_map(Type::as_struct).all(|def| def.is_complete) {
            return function;
        }
        let types: Vec<_> = function.types().map(|ty| self.complete_at(ty.clone(), offset)).collect();
        Arc::new(Function::clone(&function).with_types(types))
    }

    /// The object of a method call, as the struct that declares the method.
    fn receiver(&mut self, method: &Arc<Function>, site: &CallSite<'_>) -> Option<ExprId> {
        let owner = method.receiver.as_ref()?;
        let is_in_method = self.frame.function.as_ref().is_some_and(|function| function.receiver.is_some());
        let object = site.receiver.or_else(|| is_in_method.then(|| self.this_expr(site.offset)));
        let Some((object, path)) = object.and_then(|id| Some((id, self.ty(id).as_struct()?.path_to_base(owner)?)))
        else {
            self.error(site.offset, format!("method '{}' is not static, so a call needs an object", site.name));
            return None;
        };
        self.note_written(object);
        Some(self.fields(object, &path, site.offset))
    }

    /// Converts a value to its parameter, or checks a place against it.
    fn argument(&mut self, arg: ExprId, mode: ParamMode, ty: &Type) -> Option<ExprId> {
        let offset = self.frame.body[arg].offset;
        if mode == ParamMode::In {
            return Some(self.coerce(arg, ty)).filter(|&arg| !self.ty(arg).is_error());
        }
        let arg = self.place_argument(arg);
        let own = self.ty(arg).clone();
        if mode == ParamMode::Reference {
            if !self.frame.is_unevaluated && (self.category(arg) == Category::Value || self.is_bit_field(arg)) {
                self.error(offset, "this argument must be a whole variable, since it is passed by reference");
                return None;
            }
            self.note_written(arg);
            return Some(arg);
        }
        let arg = self.writable(arg, offset)?;
        if let (Some(derived), Some(base)) = (own.as_struct(), ty.as_struct())
            && let Some(path) = derived.path_to_base(base)
        {
            return Some(self.fields(arg, &path, offset));
        }
        if own.flat_len() > ty.flat_len() && !self.options.allows(Leniency::UnequalOutArguments) {
            self.error(offset, format!("a variable of type '{own}' cannot be truncated to receive a '{ty}'"));
            return None;
        }
        let fits = self.check_conversion(ty, &own, Style::Implicit, offset)
            && (mode == ParamMode::Out || self.check_conversion(&own, ty, Style::Implicit, offset));
        self.warn_of_loss(ty, None, &own, offset);
        fits.then_some(arg)
    }

    /// The place under an argument, which may be inside a constant buffer or a cast.
    fn place_argument(&mut self, arg: ExprId) -> ExprId {
        let arg = self.narrowed_place(arg);
        match self.frame.body[arg].kind {
            ExprKind::Convert(inner) if self.ty(inner).flat_len() == self.ty(arg).flat_len() => inner,
            _ => arg,
        }
    }

    pub(super) fn built_in_arguments(&mut self, site: &CallSite<'_>) -> Box<[TemplateArg]> {
        site.template_args.iter().flatten().map(|arg| self.built_in_argument(arg, site.offset)).collect()
    }

    pub(super) fn resolve_intrinsic(
        &self,
        overloads: &Overloads,
        site: &CallSite<'_>,
        template_args: &[TemplateArg],
    ) -> Result<intrinsics::Resolved, intrinsics::Mismatch> {
        let plain = |ty: &Type| match ty.scalar() {
            Some(scalar) if scalar != scalar.plain() => ty.with_scalar(scalar.plain()),
            _ => ty.clone(),
        };
        let plain_types: Option<Vec<_>> = self.options.native_16bit.then(|| site.types.iter().map(plain).collect());
        overloads.resolve(&intrinsics::Call {
            object: site.receiver.map(|object| self.ty(object)),
            arguments: plain_types.as_deref().unwrap_or(&site.types),
            template_args,
            options: self.options,
        })
    }

    /// Whether `id` is an unsuffixed integer that is not negative.
    fn is_natural_literal(&self, id: ExprId) -> bool {
        let value = const_eval::known_scalar(&self.frame.body, id);
        *self.ty(id) == Type::Scalar(Scalar::LiteralInt) && matches!(value, Some(Value::Int(0..)))
    }

    fn call_intrinsic(&mut self, overloads: &Overloads, site: &CallSite<'_>) -> Option<ExprId> {
        let template_args = self.built_in_arguments(site);
        let intrinsics::Resolved { intrinsic, parameters, result, is_literal } =
            match self.resolve_intrinsic(overloads, site, &template_args) {
                Ok(resolved) => resolved,
                Err(mismatch) => {
                    self.error(site.offset, mismatch.to_string());
                    return None;
                }
            };
        let mut args = SmallVec::<Argument, 4>::new();
        let compares_unsigned =
            matches!(intrinsic, Intrinsic::ByteMin | Intrinsic::ByteMax) && self.is_natural_literal(site.args[1]);
        for (&arg, intrinsics::Parameter { ty, mode }) in site.args.iter().zip(parameters) {
            let ty = if compares_unsigned { Type::UINT } else { ty };
            let is_atomic_target = mode == ParamMode::Reference && site.name.starts_with("Interlocked");
            let arg = if is_atomic_target { self.writable(arg, self.frame.body[arg].offset)? } else { arg };
            args.push(Argument { value: self.argument(arg, mode, &ty)?, mode, ty });
        }
        let kind = match (intrinsic, site.receiver, &args[..]) {
            (Intrinsic::PointerGet, Some(pointer), _) => ExprKind::Contents(pointer),
            (Intrinsic::And, _, [a, b]) => ExprKind::Binary { op: BinaryOp::And, lhs: a.value, rhs: b.value },
            (Intrinsic::Or, _, [a, b]) => ExprKind::Binary { op: BinaryOp::Or, lhs: a.value, rhs: b.value },
            (Intrinsic::Select | Intrinsic::SelectObject, _, [condition, a, b]) => {
                ExprKind::Select { condition: condition.value, then: a.value, otherwise: b.value }
            }
            (_, receiver, _) => {
                if let Some(query) = receiver.filter(|&id| self.ty(id).object_kind() == Some(ObjectKind::RayQuery)) {
                    self.note_written(query);
                }
                ExprKind::Intrinsic(Box::new(IntrinsicCall { intrinsic, receiver, args, template_args }))
            }
        };
        let result = self.complete(&result);
        let literal_type = is_literal.then(|| result.with_scalar(Scalar::LiteralFloat));
        let call = self.add(kind, result, site.offset);
        Some(literal_type.map_or(call, |ty| self.add(ExprKind::Convert(call), ty, site.offset)))
    }
}

/// Whether DXC calls one of these without looking for an intrinsic: a method, or a static one that has no overloads.
fn hide_intrinsic(callables: &[Callable]) -> bool {
    callables.iter().any(|callable| match callable {
        Callable::Function(function) => {
            function.receiver.is_some() || (callables.len() == 1 && function.scope.enclosing_struct().is_some())
        }
        Callable::Template(template) => template.has_receiver(),
    })
}
