//! Copies of ray queries.
//!
//! In HLSL a `RayQuery` is a handle, so a copy names the same query. SPIR-V can copy neither a query nor a pointer to
//! one, so lowering must know which variable each name stands for.

use hlsl_sema::hir::{ExprId, ExprKind};
use hlslc_ir::{self as ir, Op, Value};
use smallvec::SmallVec;
use spirv::Op as S;

use crate::{
    context::{Context, Lowered, Typed},
    place::Place,
    types::is_ray_query,
};

impl Context<'_> {
    /// `target = value`, after which the variable `target` is another name for `value`.
    pub fn rename_ray_query(&mut self, target: ExprId, value: ExprId) -> Lowered<Place> {
        let (source, old) = (self.place(value)?, self.place(target)?);
        // Only there does the assignment run before all the code that follows it, and before no other.
        let is_beside_declaration =
            old.backing().is_some_and(|old| old.root.is_inst() && self.b.parent(old.root) == self.b.open_region());
        match self.body()[target].kind {
            ExprKind::Local(local) if is_beside_declaration => {
                self.frame.locals.insert(local, source.clone());
                Ok(source)
            }
            _ => Err(self.error(
                "in SPIR-V a ray query can be assigned only to a local variable, in the block that declares it",
            )),
        }
    }

    /// What `return` gives for `expr`: its value, or the address of a ray query.
    pub fn returned_value(&mut self, expr: ExprId) -> Lowered<Typed> {
        if !is_ray_query(&self.body()[expr].ty) {
            return self.value(expr);
        }
        let query = self.place(expr)?;
        Ok(Typed::new(self.pointer(&query)?, &query.ty))
    }

    /// The variable of the query that a function returns. Its body is `block`, whose exits carry pointers so far.
    pub fn returned_ray_query(&mut self, block: Value, ty: ir::Type) -> Lowered<Value> {
        let exits: SmallVec<Value, 2> = self.b.users(block).filter(|&user| self.b.op(user) == Op::Exit).collect();
        let mut queries = exits.iter().map(|&exit| self.b.operands(exit)[1]).filter(|&query| !self.b.is_undef(query));
        let query = queries.next();
        if query.is_some_and(|first| self.b.op(first) != Op::Spv(S::Variable) || queries.any(|other| other != first)) {
            return Err(
                self.error("in SPIR-V a function can return a ray query only if each 'return' names one variable")
            );
        }
        exits.iter().for_each(|&exit| self.b.set_operands(exit, &[block]));
        if let Some(variable) = query.filter(|&query| query.is_inst() && self.lies_in(query, block)) {
            // A variable that is declared in a case lives in all cases.
            let switch = self.enclosing(block).filter(|&owner| self.b.op(owner) == Op::Switch);
            self.b.detach(variable);
            self.b.insert_before(switch.unwrap_or(block), variable);
        }
        Ok(query.unwrap_or_else(|| self.b.variable(ty)))
    }

    fn enclosing(&self, inst: Value) -> Option<Value> {
        self.b.owner(self.b.parent(inst)?)
    }

    fn lies_in(&self, inst: Value, construct: Value) -> bool {
        std::iter::successors(Some(inst), |&inner| self.enclosing(inner)).any(|outer| outer == construct)
    }
}
