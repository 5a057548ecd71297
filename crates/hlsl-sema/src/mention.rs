//! What each name in the source was found to mean, for editors.
//!
//! The typed tree cannot say this: it folds constants, and keeps neither type names nor code with errors.

use std::sync::Arc;

use hlsl_syntax::Loc;

use crate::{
    checker::Checker,
    decl::{Function, Global, StructDef},
    hir::{ExprKind, Value},
    intrinsics::Intrinsic,
    types::Type,
};

/// A token and what it stands for. Recorded only under [`crate::Options::record_mentions`].
#[derive(Clone, Debug)]
pub struct Mention {
    /// The token. That of a literal or an operator may have a mention too.
    pub loc: Loc,
    /// What it stands for.
    pub referent: Referent,
}

/// What a [`Mention`] stands for.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Referent {
    /// The parameter or local variable that is declared there.
    Local(Loc),
    Global(Arc<Global>),
    /// A struct and the index of its field.
    Field(Arc<StructDef>, u32),
    Function(Arc<Function>),
    Intrinsic(Intrinsic),
    Constant(Type, Value),
    Type(Type),
    /// For a `.`, the type whose member follows it.
    Object(Type),
}

impl Checker<'_> {
    #[inline]
    pub(crate) fn mention(&mut self, offset: u32, referent: impl FnOnce(&Self) -> Option<Referent>) {
        if self.options.record_mentions
            && let Some(referent) = referent(self)
        {
            self.out.mentions.push(Mention { loc: self.loc(offset), referent });
        }
    }

    /// What a new expression names, if anything.
    pub(crate) fn referent(&self, kind: &ExprKind, ty: &Type) -> Option<Referent> {
        Some(match kind {
            ExprKind::Local(local) => Referent::Local(self.frame.body[*local].loc),
            ExprKind::Global(global) => Referent::Global(global.clone()),
            ExprKind::Field { base, index } => {
                let def = self.frame.body[*base].ty.as_struct()?;
                (!def.fields.get(*index as usize)?.var.name.is_empty()).then(|| Referent::Field(def.clone(), *index))?
            }
            ExprKind::Call { function, .. } => Referent::Function(function.clone()),
            ExprKind::Intrinsic(call) => Referent::Intrinsic(call.intrinsic),
            ExprKind::Literal(value) => Referent::Constant(ty.clone(), *value),
            _ => return None,
        })
    }
}
