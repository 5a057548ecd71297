//! Chooses among the overloads of a call.

use std::{cmp::Reverse, sync::Arc};

use super::{call::CallSite, place::Category};
use crate::{
    checker::Checker,
    convert::{Style, is_convertible},
    decl::{Function, Modifiers, ParamMode, Storage},
    hir::{ExprId, ExprKind},
    intrinsics::{Overloads, Parameter},
    leniency::Leniency,
    overload::Cost,
    scope::Callable,
    types::Type,
};

/// The most overloads that an error lists.
const MAX_LISTED_CANDIDATES: usize = 8;

/// Lower is better. Between equal costs, a plain function beats a template, and a specific template a general one.
type Rank = (Cost, Reverse<u32>);

/// Why an overload cannot take a call.
#[derive(Clone, Copy)]
enum Misfit {
    Count,
    Type(usize),
    NotWritable(usize),
}

struct Best {
    function: Arc<Function>,
    rank: Rank,
    /// Another overload that is as good.
    rival: Option<Arc<Function>>,
}

impl Checker<'_> {
    /// The best overload; `None` has been reported.
    pub(super) fn choose_overload(&mut self, callables: &[Callable], site: &CallSite<'_>) -> Option<Arc<Function>> {
        match self.best_overload(callables, site) {
            Some(Best { function, rival: None, .. }) => return Some(function),
            Some(Best { function, rival: Some(rival), .. }) => {
                let error = self.error(site.offset, format!("call to '{}' is ambiguous", site.name));
                error.note(function.result.loc, "it could be this one").note(rival.result.loc, "or this one");
            }
            None => self.report_misfits(callables, site),
        }
        None
    }

    /// Whether a call means the built-in function, and not one of the program's of the same name. In DXC it does
    /// whenever the built-in one can take the arguments; in glslang, if it takes them better.
    pub(super) fn prefers_intrinsic(
        &mut self,
        overloads: &Overloads,
        callables: &[Callable],
        site: &CallSite<'_>,
    ) -> bool {
        let template_args = self.built_in_arguments(site);
        let Ok(built_in) = self.resolve_intrinsic(overloads, site, &template_args) else { return false };
        let converts = |(from, to): (&Type, &Parameter)| is_convertible(from, &to.ty, Style::Implicit, &self.options);
        if !self.options.allows(Leniency::NearestOverload) {
            return site.types.iter().zip(&built_in.parameters).all(converts);
        }
        let costs = site.types.iter().zip(&built_in.parameters).map(|(from, to)| Cost::of(from, &to.ty, &self.options));
        let cost = costs.fold(Cost::default(), |sum, cost| sum + cost);
        self.best_overload(callables, site).is_none_or(|best| cost < best.rank.0)
    }

    fn best_overload(&mut self, callables: &[Callable], site: &CallSite<'_>) -> Option<Best> {
        let mut best: Option<Best> = None;
        for callable in callables {
            let Some(function) = self.candidate(callable, site) else { continue };
            let Ok(cost) = self.fit(&function, site) else { continue };
            let specificity = if let Callable::Template(template) = callable { template.specificity } else { u32::MAX };
            let rank = (cost, Reverse(specificity));
            match &mut best {
                Some(best) if best.rank < rank || (best.rank == rank && best.function == function) => {}
                Some(best) if best.rank == rank => best.rival = Some(function),
                _ => best = Some(Best { function, rank, rival: None }),
            }
        }
        best
    }

    fn candidate(&mut self, callable: &Callable, site: &CallSite<'_>) -> Option<Arc<Function>> {
        match callable {
            Callable::Function(function) => site.template_args.is_none().then(|| function.clone()),
            Callable::Template(template) => {
                self.deduce(template, site.template_args.as_deref().unwrap_or_default(), &site.types)
            }
        }
    }

    fn fit(&self, function: &Function, site: &CallSite<'_>) -> Result<Cost, Misfit> {
        let omitted = function.params.get(site.args.len()..).ok_or(Misfit::Count)?;
        if omitted.iter().any(|param| param.default.is_none()) {
            return Err(Misfit::Count);
        }
        let mut total = self.receiver_cost(function, site);
        for (index, (param, arg)) in function.params.iter().zip(&site.types).enumerate() {
            let (mode, ty) = (param.mode(), &param.var.ty);
            let cost = |from: &Type, to: &Type| match is_convertible(from, to, Style::Implicit, &self.options) {
                true => Ok(Cost::of(from, to, &self.options)),
                false => Err(Misfit::Type(index)),
            };
            total = total
                + match mode {
                    ParamMode::In => cost(arg, ty)?,
                    ParamMode::Reference => {
                        let is_shared = !param.var.modifiers.contains(Modifiers::GROUPSHARED)
                            || self.is_groupshared(site.args[index]);
                        (arg == ty && is_shared).then(Cost::default).ok_or(Misfit::Type(index))?
                    }
                    _ if !self.may_receive(site.args[index]) => return Err(Misfit::NotWritable(index)),
                    _ if arg.as_struct().is_some() => cost(arg, ty)?,
                    ParamMode::Out => cost(ty, arg)?,
                    ParamMode::InOut => cost(arg, ty)? + cost(ty, arg)?,
                };
        }
        Ok(total)
    }

    /// Sets a `const` method apart from its twin.
    fn receiver_cost(&self, function: &Function, site: &CallSite<'_>) -> Cost {
        let is_const = site.receiver.is_some_and(|object| matches!(self.category(object), Category::ReadOnly(_)));
        if is_const == function.is_const_method { Cost::default() } else { Cost::LEAST }
    }

    fn may_receive(&self, arg: ExprId) -> bool {
        let place = if let ExprKind::Convert(inner) = self.frame.body[arg].kind { inner } else { arg };
        matches!(self.category(place), Category::Writable(_))
    }

    fn is_groupshared(&self, id: ExprId) -> bool {
        match &self.frame.body[id].kind {
            ExprKind::Global(global) => global.storage == Storage::GroupShared,
            ExprKind::Local(local) => self.frame.body[*local].modifiers.contains(Modifiers::GROUPSHARED),
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => {
                self.is_groupshared(*base)
            }
            _ => false,
        }
    }

    #[cold]
    fn report_misfits(&mut self, callables: &[Callable], site: &CallSite<'_>) {
        let mut notes = Vec::new();
        for callable in callables.iter().take(MAX_LISTED_CANDIDATES) {
            notes.push(match (self.candidate(callable, site), callable) {
                (Some(function), _) => (function.result.loc, self.describe_misfit(&function, site)),
                (None, Callable::Function(function)) => (function.result.loc, "this one is not a template".into()),
                (None, Callable::Template(template)) => {
                    (template.loc, "this template does not fit the arguments".into())
                }
            });
        }
        let types: Vec<_> = site.types.iter().map(Type::to_string).collect();
        self.error(site.offset, format!("no matching function for call to '{}({})'", site.name, types.join(", ")))
            .notes = notes;
    }

    fn describe_misfit(&self, function: &Function, site: &CallSite<'_>) -> String {
        match self.fit(function, site) {
            Err(Misfit::Type(index)) => {
                format!("this one needs '{}' as argument {}", function.params[index].var.ty, index + 1)
            }
            Err(Misfit::NotWritable(index)) => {
                format!("this one writes to argument {}, which is not assignable", index + 1)
            }
            _ => format!("this one has {} parameter(s)", function.params.len()),
        }
    }
}
