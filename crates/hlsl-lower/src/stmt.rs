//! Statements.

use hlsl_sema::{
    attribute::{AttributeKind, Attributes},
    hir::{Case, ExprId, Stmt, StmtId, StmtKind},
    types::Type,
};
use hlslc_ir::{self as ir, Flags, Value};
use spirv::Op as S;

use crate::{
    context::{Context, Lowered},
    options::Stage,
};

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jumps {
    break_out_of: Option<Value>,
    /// A loop, or the block around the body of a `do` loop.
    continue_in: Option<Value>,
    /// Whether the innermost loop or switch is a switch.
    pub in_switch: bool,
}

/// The attributes that are hints for a loop or a branch.
const HINTS: [(AttributeKind, Flags); 5] = [
    (AttributeKind::Unroll, Flags::UNROLL),
    (AttributeKind::Loop, Flags::DONT_UNROLL),
    (AttributeKind::FastOpt, Flags::DONT_UNROLL),
    (AttributeKind::Flatten, Flags::FLATTEN),
    (AttributeKind::Branch, Flags::DONT_FLATTEN),
];

/// The first hint among `attributes`; SPIR-V forbids contradictory ones.
fn hint(attributes: &Attributes) -> Flags {
    let flag = |kind| HINTS.iter().find(|(hint, _)| *hint == kind).map(|(_, flag)| *flag);
    attributes.iter().find_map(|attribute| flag(attribute.kind)).unwrap_or_default()
}

impl<'a> Context<'a> {
    pub fn statement(&mut self, id: StmtId) -> Lowered<()> {
        let stmt = &self.body()[id];
        if !self.b.is_reachable() {
            return Ok(());
        }
        self.nested(1, stmt.offset, |cx| cx.execute(stmt))
    }

    fn statements(&mut self, ids: &[StmtId]) -> Lowered<()> {
        ids.iter().try_for_each(|&id| self.statement(id))
    }

    fn execute(&mut self, stmt: &'a Stmt) -> Lowered<()> {
        self.require_declared(&stmt.attributes);
        match &stmt.kind {
            StmtKind::Block(list) => self.in_block_scope(|cx| cx.statements(&cx.body()[*list])),
            StmtKind::Group(list) => self.statements(&self.body()[*list]),
            StmtKind::Expr(expr) => self.discard_value(*expr),
            StmtKind::Declare { local, init } => self.declare(*local, *init),
            StmtKind::DeclareStatic { global, init } => init.map_or(Ok(()), |init| self.initialise_once(global, init)),
            StmtKind::If { condition, then, otherwise } => self.branch(*condition, *then, *otherwise, stmt),
            StmtKind::Loop { init, condition, step, body, tests_last } => self.in_block_scope(|cx| {
                cx.statements(init.as_slice())?;
                cx.repeat(*condition, *step, *body, *tests_last, stmt)
            }),
            StmtKind::Switch { selector, cases } => self.in_block_scope(|cx| cx.switch(*selector, cases, stmt)),
            StmtKind::Break => self.jump(self.frame.jumps.break_out_of, false),
            StmtKind::Continue => self.jump(self.frame.jumps.continue_in, true),
            StmtKind::Discard => self.discard(),
            StmtKind::Return(expr) => {
                let value = expr.map(|expr| self.returned_value(expr)).transpose()?;
                self.leave(value.filter(|value| value.ty != Type::Void).map(|value| value.value));
                Ok(())
            }
        }
    }

    fn jump(&mut self, target: Option<Value>, is_continue: bool) -> Lowered<()> {
        let target = target.ok_or_else(|| self.error("this jump is not inside a loop or a switch"))?;
        if is_continue && self.b.op(target) == ir::Op::Loop {
            self.b.continue_loop(target);
        } else {
            self.b.exit(target, &[]);
        }
        Ok(())
    }

    fn branch(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>, stmt: &Stmt) -> Lowered<()> {
        let condition = self.value(condition)?.value;
        if let Some(bits) = self.b.as_constant(condition) {
            return self.statements(if bits != 0 { Some(then) } else { otherwise }.as_slice());
        }
        let branch = self.b.begin_if(condition, hint(&stmt.attributes));
        self.statement(then)?;
        self.b.begin_else(branch);
        self.statements(otherwise.as_slice())?;
        self.b.end(branch);
        Ok(())
    }

    fn repeat(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_last: bool,
        stmt: &Stmt,
    ) -> Lowered<()> {
        let repeated = self.b.begin_loop(hint(&stmt.attributes));
        if !tests_last {
            self.test(condition, repeated)?;
        }
        let block = tests_last.then(|| self.b.begin_block());
        let jumps = Jumps { break_out_of: Some(repeated), continue_in: block.or(Some(repeated)), in_switch: false };
        let outer = std::mem::replace(&mut self.frame.jumps, jumps);
        self.statement(body)?;
        self.frame.jumps = outer;
        if let Some(block) = block {
            self.b.end(block);
            self.test(condition, repeated)?;
        }
        self.b.begin_continuing(repeated);
        step.map_or(Ok(()), |step| self.discard_value(step))?;
        self.b.end(repeated);
        Ok(())
    }

    fn test(&mut self, condition: Option<ExprId>, repeated: Value) -> Lowered<()> {
        let Some(condition) = condition else { return Ok(()) };
        let condition = self.value(condition)?.value;
        match self.b.as_constant(condition) {
            Some(0) => self.b.exit(repeated, &[]),
            Some(_) => {}
            None => self.b.exit_unless(condition, repeated),
        }
        Ok(())
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], stmt: &Stmt) -> Lowered<()> {
        let selector = self.value(selector)?.value;
        let mut switch = self.b.begin_switch(selector, hint(&stmt.attributes));
        let outer = self.frame.jumps;
        self.frame.jumps = Jumps { break_out_of: Some(switch.construct), in_switch: true, ..outer };
        for case in cases {
            let labels = case.values.iter().map(|&value| Some(value.cast_unsigned()));
            for label in labels.chain(case.is_default.then_some(None)) {
                self.b.begin_case(&mut switch, label);
            }
            self.statements(&self.body()[case.body])?;
        }
        self.frame.jumps = outer;
        self.b.end_switch(switch);
        Ok(())
    }

    /// Discards the pixel. Direct3D keeps it running as a helper, which Vulkan can do from 1.3 or by an extension.
    pub fn discard(&mut self) -> Lowered<()> {
        if self.options.stage.is_some_and(|stage| stage != Stage::Pixel) {
            return Err(self.error("only a pixel shader can discard"));
        }
        let can_demote = self.options.target.spirv >= (1, 6)
            || self.options.requests_extension("SPV_EXT_demote_to_helper_invocation");
        self.b.emit(if can_demote { S::DemoteToHelperInvocation } else { S::Kill }, ir::Type::VOID, &[]);
        Ok(())
    }
}
