//! The `Process*TessFactors` functions, which adjust factors as the tessellator will.

use hlsl_sema::intrinsics::Intrinsic;
use hlslc_ir::spirv::{ExecutionMode as Spacing, Op as S};
use hlslc_ir::{Builder, GlslOp as G, Value};
use smallvec::SmallVec;

use super::ops::{Ops, Values};

/// With odd spacing, an inside factor below this would leave a patch without an inner ring.
const LEAST_INNER_RING: f64 = 3.0;

/// Gives the rounded edge factors, then the rounded and unrounded inside factors.
pub(super) fn lower(b: &mut Builder, intrinsic: Intrinsic, spacing: Spacing, args: &[Value]) -> Values {
    let mut factors = Factors { b, spacing };
    let outer = factors.rounded(args[0]);
    if intrinsic == Intrinsic::ProcessIsolineTessFactors {
        return SmallVec::from([outer, factors.rounded(args[1])]);
    }
    let combine = match intrinsic.name() {
        name if name.ends_with("Max") => Some(G::FMax),
        name if name.ends_with("Min") => Some(G::FMin),
        _ => None,
    };
    let inner = factors.inside(args[0], args[1], combine);
    let b = &*factors.b;
    let is_shared_by_axes = b.lanes(b.ty(args[0])).1 == 4 && b.lanes(b.ty(inner)).1 == 1;
    let inner = if is_shared_by_axes { factors.b.splat(inner, 2) } else { inner };
    SmallVec::from([outer, factors.rounded(inner), inner])
}

struct Factors<'a> {
    b: &'a mut Builder,
    spacing: Spacing,
}

impl Factors<'_> {
    fn with_number(&mut self, op: impl Into<hlslc_ir::Op>, x: Value, number: f64) -> Value {
        let ty = self.b.ty(x);
        let number = self.b.const_float(ty, number);
        self.b.same(op, &[x, number])
    }

    /// A NaN becomes `low`.
    fn limit(&mut self, x: Value, low: f64, high: f64) -> Value {
        let raised = self.with_number(G::NMax, x, low);
        self.with_number(G::FMin, raised, high)
    }

    fn clamped(&mut self, x: Value) -> Value {
        match self.spacing {
            Spacing::SpacingFractionalEven => self.limit(x, 2.0, 64.0),
            Spacing::SpacingFractionalOdd => self.limit(x, 1.0, 63.0),
            _ => self.limit(x, 1.0, 64.0),
        }
    }

    fn rounded(&mut self, x: Value) -> Value {
        let clamped = self.clamped(x);
        if self.spacing == Spacing::SpacingEqual { self.b.same(G::Ceil, &[clamped]) } else { clamped }
    }

    /// One factor for each of `axes` equal runs of edges: their average, or what `combine` picks.
    fn summary(&mut self, edges: &[Value], axes: usize, combine: Option<G>) -> Value {
        let mut summarise = |run: &[Value]| match combine {
            Some(op) => self.b.reduce(op, run),
            None => {
                let sum = self.b.reduce(S::FAdd, run);
                self.with_number(S::FMul, sum, 1.0 / run.len() as f64)
            }
        };
        let summaries: Values = edges.chunks(edges.len() / axes).map(&mut summarise).collect();
        self.b.join(&summaries)
    }

    fn inside(&mut self, edges: Value, scale: Value, combine: Option<G>) -> Value {
        let axes = self.b.lanes(self.b.ty(scale)).1 as usize;
        let edges = self.with_number(G::NMax, edges, 1.0);
        let edges = self.b.parts(edges);
        let operands = [self.summary(&edges, axes, combine), self.limit(scale, 0.0, 1.0)];
        let scaled = self.b.same(S::FMul, &operands);
        let mut inner = self.clamped(scaled);
        if self.spacing == Spacing::SpacingFractionalOdd {
            let unscaled = self.summary(&edges, axes, combine.filter(|&op| op == G::FMax));
            inner = self.keep_inner_ring(inner, unscaled);
            let lanes = self.b.parts(inner);
            let greatest = self.b.reduce(G::FMax, &lanes);
            let greatest = self.b.splat(greatest, axes as u32);
            inner = self.keep_inner_ring(inner, greatest);
        }
        inner
    }

    /// Replaces the factors that are too small for an inner ring by as much of `fallback` as one needs.
    fn keep_inner_ring(&mut self, inner: Value, fallback: Value) -> Value {
        let ty = self.b.ty(inner);
        let least = self.b.const_float(ty, LEAST_INNER_RING);
        let is_small = self.b.test(S::FOrdLessThan, &[inner, least]);
        let fallback = self.b.same(G::FMin, &[fallback, least]);
        self.b.select(is_small, fallback, inner)
    }
}
