//! Opcodes, per-instruction flags, and the one table of effects.

use spirv::Op as S;

/// An operation of the `GLSL.std.450` instruction set.
pub type GlslOp = spirv::GlslStd450Op;

/// What an instruction or a module-level item does.
///
/// Every region ends in exactly one terminator. A value is visible in the rest of its region and in the regions nested
/// there; it gets out only as an operand of an `Exit`, a `Continue` or a `Repeat`. The params of a loop's body are
/// visible in its "continuing" too. Pointers to `Function` and `Private` memory are never stored or returned.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// A SPIR-V operation with SPIR-V's operands, less the result type and id. Labels, branches, merges, phis and calls
    /// never appear. `Variable` has no storage class operand (its type says it), only an optional constant initialiser,
    /// and may stand anywhere in a function. `ExtInst` takes an [`Op::ExtSet`], a literal and the arguments.
    Spv(spirv::Op),
    /// A `GLSL.std.450` operation; the operands are just its arguments.
    Glsl(GlslOp),
    /// Inline SPIR-V, assumed to do anything: `[literal opcode, operands..]`. Of type void, it has no result.
    Inline,
    /// `[value computed from flat inputs, vertex]`: the value at that vertex of the triangle. Legalisation removes it.
    AtVertex,
    /// `[variable, subject, literal indices..]`: from here on, a debugger shows the subject for that part of a
    /// [`Variable`](crate::debug::Variable). The subject is a value or a local variable, and is not kept alive by this.
    Describe,

    /// `[literal function index, arguments..]`; see [`Module::callee`](crate::Module::callee).
    Call,
    /// An argument of a region. These come first in their region.
    Param,
    /// A result of a construct. These directly follow their construct.
    Result,
    /// `[condition]`, with the regions "then" and "else".
    If,
    /// `[selector, literal default region, (constant label, literal region)..]`. Cases never fall through.
    Switch,
    /// `[initial values of the body's params..]`, with the regions "body" and "continuing". No exit leaves "continuing".
    Loop,
    /// One region that runs once, so that an `Exit` can skip the rest of it.
    Block,
    /// Terminator, `[construct, its results..]`: goes on after any enclosing construct.
    Exit,
    /// Terminator, `[loop, params of "continuing"..]`: goes from inside any enclosing loop's body to its "continuing".
    Continue,
    /// Terminator of "continuing", `[loop, params of the body..]`: starts the next iteration.
    Repeat,
    /// Terminator, `[value?]`.
    Return,

    /// Item: a bool, integer or float; see [`Module::bits`](crate::Module::bits).
    Constant,
    /// A literal word; see [`Module::as_literal`](crate::Module::as_literal).
    Literal,
    /// Item: a literal string operand; see [`Module::text`](crate::Module::text).
    LiteralString,
    /// Item: an imported instruction set, named by its text.
    ExtSet,
    /// Item: its own type, used as an operand.
    TypeRef,
}

impl From<spirv::Op> for Op {
    #[inline]
    fn from(op: spirv::Op) -> Op {
        Op::Spv(op)
    }
}

impl From<GlslOp> for Op {
    #[inline]
    fn from(op: GlslOp) -> Op {
        Op::Glsl(op)
    }
}

bitflags::bitflags! {
    /// The decorations and hints that are common enough to live in the instruction.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u16 {
        /// No contraction and no inexact rewriting. On a variable, a param, a store, a call or a return, the optimiser
        /// spreads it to the arithmetic that computes the value.
        const PRECISE = 1;
        /// Set it on a `CopyObject` of an index; the optimiser spreads it to the accesses that depend on that.
        const NON_UNIFORM = 1 << 1;
        /// `RelaxedPrecision`.
        const RELAXED = 1 << 2;
        /// On a global variable or a load: every load reads memory anew.
        const VOLATILE = 1 << 3;
        /// On a loop: unroll it if its trip count is constant.
        const UNROLL = 1 << 4;
        /// On a loop: keep it.
        const DONT_UNROLL = 1 << 5;
        /// On an `If` or a `Switch`: prefer running both sides.
        const FLATTEN = 1 << 6;
        /// On an `If` or a `Switch`: prefer a real branch.
        const DONT_FLATTEN = 1 << 7;
        /// On a global variable: keep it although nothing uses it.
        const KEEP = 1 << 8;
        /// On a global buffer variable: nothing writes to it while the shader runs.
        const READ_ONLY = 1 << 9;
    }
}

/// What may be done with an instruction, from the freest to the most constrained.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effect {
    /// Depends only on its operands and is safe to run speculatively.
    Pure,
    /// Depends only on its operands, but is costly or unsafe to run speculatively.
    Fetch,
    /// Depends on its operands in neighbouring invocations, so it never moves across regions.
    Derivative,
    /// Depends on which other invocations run it, so it neither moves nor is reused across regions.
    Convergent,
    /// Depends on memory or other state; removable when unused.
    Read,
    /// Changes state, or is unknown.
    Write,
    /// Has regions.
    Construct,
    /// Ends its region.
    Terminator,
}

impl Op {
    /// The effects table.
    #[inline]
    pub fn effect(self) -> Effect {
        match self {
            Op::Spv(op) if is_plain_arithmetic(op) => Effect::Pure,
            Op::Spv(op) => spirv_effect(op),
            Op::Glsl(GlslOp::Modf | GlslOp::Frexp) | Op::Inline | Op::Call => Effect::Write,
            Op::Glsl(_) if self.is_interpolation() => Effect::Derivative,
            Op::AtVertex => Effect::Convergent,
            Op::If | Op::Switch | Op::Loop | Op::Block => Effect::Construct,
            Op::Exit | Op::Continue | Op::Repeat | Op::Return => Effect::Terminator,
            Op::Param | Op::Result | Op::Describe => Effect::Read,
            Op::Glsl(_) | Op::Constant | Op::Literal | Op::LiteralString | Op::ExtSet | Op::TypeRef => Effect::Pure,
        }
    }

    /// Whether this ends a region.
    #[inline]
    pub fn is_terminator(self) -> bool {
        self.effect() == Effect::Terminator
    }

    /// Whether this has regions.
    #[inline]
    pub fn is_construct(self) -> bool {
        matches!(self, Op::If | Op::Switch | Op::Loop | Op::Block)
    }

    /// Whether this gives a pointer into what its first operand points to.
    #[inline]
    pub fn is_access_chain(self) -> bool {
        matches!(self, Op::Spv(S::AccessChain | S::InBoundsAccessChain))
    }

    /// Whether this reads the input behind its first operand at another position. That operand is a value until the
    /// optimiser has tied it to an input variable.
    pub fn is_interpolation(self) -> bool {
        use spirv::GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
        matches!(self, Op::AtVertex | Op::Glsl(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset))
    }

    /// Whether each lane of a vector result depends only on the same lane of the vector operands.
    pub fn is_lanewise(self) -> bool {
        use GlslOp as G;
        match self {
            Op::Spv(S::VectorTimesScalar | S::CopyObject) => true,
            Op::Spv(op) => [(S::ConvertFToU, S::QuantizeToF16), (S::SNegate, S::FMod), (S::IsNan, S::FwidthCoarse)]
                .iter()
                .any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32))),
            Op::Glsl(op) => {
                [(G::Round, G::InverseSqrt), (G::FMin, G::Fma), (G::FindILsb, G::FindUMsb), (G::NMin, G::NClamp)]
                    .iter()
                    .any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32)))
            }
            _ => false,
        }
    }

    /// Whether the order of its two operands does not matter.
    #[rustfmt::skip]
    pub fn is_commutative(self) -> bool {
        use GlslOp as G;
        matches!(self,
            Op::Spv(S::IAdd | S::FAdd | S::IMul | S::FMul | S::Dot | S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor
                | S::LogicalAnd | S::LogicalOr | S::LogicalEqual | S::LogicalNotEqual | S::IEqual | S::INotEqual
                | S::FOrdEqual | S::FOrdNotEqual | S::FUnordEqual | S::FUnordNotEqual)
            | Op::Glsl(G::NMin | G::NMax | G::UMin | G::UMax | G::SMin | G::SMax | G::Distance))
    }

    /// Whether the first operand names an enclosing construct.
    #[inline]
    pub fn is_jump(self) -> bool {
        matches!(self, Op::Exit | Op::Continue | Op::Repeat)
    }
}

/// Most instructions are these, so they are told before the table is consulted.
#[inline]
fn is_plain_arithmetic(op: S) -> bool {
    let within = |first: S, last: S| (first..=last).contains(&op);
    within(S::VectorExtractDynamic, S::Transpose)
        || within(S::ConvertFToU, S::FMul)
        || op == S::FDiv
        || within(S::FRem, S::BitCount)
}

#[rustfmt::skip]
fn spirv_effect(op: S) -> Effect {
    let within = |first: S, last: S| (first as u32..=last as u32).contains(&(op as u32));
    match op {
        S::Kill | S::Unreachable | S::TerminateInvocation | S::IgnoreIntersectionKHR | S::TerminateRayKHR
        | S::EmitMeshTasksEXT => Effect::Terminator,

        S::Undef | S::AccessChain | S::InBoundsAccessChain | S::SampledImage | S::Image | S::CopyLogical
        | S::SDot | S::UDot | S::SUDot | S::SDotAccSat | S::UDotAccSat | S::SUDotAccSat
        | S::ConvertUToAccelerationStructureKHR => Effect::Pure,

        S::ImageSampleExplicitLod | S::ImageSampleDrefExplicitLod | S::ImageFetch | S::ImageGather | S::ImageDrefGather
        | S::ImageSparseSampleExplicitLod | S::ImageSparseSampleDrefExplicitLod | S::ImageSparseFetch
        | S::ImageSparseGather | S::ImageSparseDrefGather | S::ImageSparseTexelsResident | S::ImageQuerySizeLod
        | S::ImageQuerySize | S::ImageQueryLevels | S::ImageQuerySamples | S::ImageTexelPointer | S::ArrayLength
        | S::UDiv | S::SDiv | S::UMod | S::SRem | S::SMod => Effect::Fetch,

        S::ImageSampleImplicitLod | S::ImageSampleDrefImplicitLod | S::ImageSparseSampleImplicitLod
        | S::ImageSparseSampleDrefImplicitLod | S::ImageQueryLod => Effect::Derivative,

        S::GroupNonUniformQuadAllKHR | S::GroupNonUniformQuadAnyKHR => Effect::Convergent,

        S::Variable | S::Load | S::ImageRead | S::ImageSparseRead | S::IsHelperInvocationEXT
        | S::RayQueryGetIntersectionTypeKHR => Effect::Read,

        _ if within(S::DPdx, S::FwidthCoarse) => Effect::Derivative,
        _ if within(S::GroupNonUniformElect, S::GroupNonUniformQuadSwap) => Effect::Convergent,
        _ if within(S::RayQueryGetRayTMinKHR, S::RayQueryGetIntersectionWorldToObjectKHR) => Effect::Read,
        _ => Effect::Write,
    }
}
