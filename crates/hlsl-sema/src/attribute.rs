//! Attributes and annotations, with their arguments evaluated.

use std::sync::Arc;

use hlsl_syntax::Loc;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::hir::Fragment;

/// The attributes of one declaration or statement, in source order. Empty ones cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Option<Arc<Vec<Attribute>>>);

impl Attributes {
    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Attribute> {
        self.0.iter().flat_map(|list| list.iter())
    }

    /// Those of one kind.
    pub fn all(&self, kind: AttributeKind) -> impl Iterator<Item = &Attribute> {
        self.iter().filter(move |attribute| attribute.kind == kind)
    }

    /// The first of one kind.
    pub fn get(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.all(kind).next()
    }

    /// Whether there is one of this kind.
    pub fn has(&self, kind: AttributeKind) -> bool {
        self.get(kind).is_some()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn push(&mut self, attribute: Attribute) {
        Arc::make_mut(self.0.get_or_insert_default()).push(attribute);
    }
}

/// One attribute, whose arguments have the number and kinds that [`AttributeKind`] lists.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Which one.
    pub kind: AttributeKind,
    /// The arguments.
    pub args: SmallVec<AttributeArg, 3>,
    /// Where its name stands.
    pub loc: Loc,
}

/// An argument of an attribute.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum AttributeArg {
    Int(i64),
    Float(f64),
    String(SmolStr),
    /// An expression, which may name specialisation constants.
    Expr(Arc<Fragment>),
}

impl Attribute {
    /// The argument at `index`, if it is an integer.
    pub fn int(&self, index: usize) -> Option<i64> {
        if let AttributeArg::Int(value) = self.args.get(index)? { Some(*value) } else { None }
    }

    /// The argument at `index`, if it is an integer, as 32 bits.
    pub fn uint(&self, index: usize) -> Option<u32> {
        self.int(index).map(|value| value as u32)
    }

    /// The argument at `index`, if it is a string.
    pub fn string(&self, index: usize) -> Option<&str> {
        if let AttributeArg::String(text) = self.args.get(index)? { Some(text) } else { None }
    }
}

macro_rules! attribute_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal ($arguments:literal) on $targets:literal,)*) => {
        /// The known attributes. Each lists its arguments: `i` an integer, `f` a float, `s` a string, `e` an
        /// expression, and `n` an integer or else an expression. Those after `?` are optional, and `*` repeats the last.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AttributeKind {
            $(#[doc = concat!("`", $name, "(", $arguments, ")`.")] $(#[$doc])* $kind,)*
        }

        impl AttributeKind {
            /// Every kind.
            pub const ALL: &[AttributeKind] = &[$(AttributeKind::$kind,)*];

            /// The kind with this name in lower case, `vk::` included.
            pub fn from_name(name: &str) -> Option<AttributeKind> {
                match name {
                    $($name => Some(AttributeKind::$kind),)*
                    _ => None,
                }
            }

            /// The name in lower case, the arguments, and what it may stand on: `f` functions, `v` variables and
            /// fields, `p` parameters, `t` types, `l` loops, `i` ifs, `s` switches.
            pub(crate) fn rule(self) -> (&'static str, &'static str, &'static str) {
                match self {
                    $(AttributeKind::$kind => ($name, $arguments, $targets),)*
                }
            }
        }
    };
}

impl AttributeKind {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.rule().0
    }
}

attribute_kinds! {
    /// Class letter in lower case (empty for `register(space1)`), number, and space (-1 if not written).
    Register = ":register" ("sii") on "vp",
    /// The offset in bytes.
    PackOffset = ":packoffset" ("i") on "v",
    /// One of glslang's `layout` qualifiers that no `vk::` attribute stands for, and its value.
    Layout = ":layout" ("s?i") on "vp",
    Unroll = "unroll" ("?i") on "l",
    Loop = "loop" ("") on "l",
    FastOpt = "fastopt" ("") on "l",
    AllowUavCondition = "allow_uav_condition" ("") on "l",
    Branch = "branch" ("") on "is",
    Flatten = "flatten" ("") on "is",
    ForceCase = "forcecase" ("") on "s",
    Call = "call" ("") on "s",
    NumThreads = "numthreads" ("nnn") on "f",
    Shader = "shader" ("s") on "f",
    Domain = "domain" ("s") on "f",
    Partitioning = "partitioning" ("s") on "f",
    OutputTopology = "outputtopology" ("s") on "f",
    OutputControlPoints = "outputcontrolpoints" ("i") on "f",
    PatchConstantFunc = "patchconstantfunc" ("s") on "f",
    MaxTessFactor = "maxtessfactor" ("f") on "f",
    MaxVertexCount = "maxvertexcount" ("i") on "f",
    Instance = "instance" ("i") on "f",
    EarlyDepthStencil = "earlydepthstencil" ("") on "f",
    ClipPlanes = "clipplanes" ("?e*") on "f",
    RootSignature = "rootsignature" ("s") on "f",
    WaveSize = "wavesize" ("i?ii") on "f",
    WaveOpsIncludeHelperLanes = "waveopsincludehelperlanes" ("") on "f",
    MaybeUnused = "maybe_unused" ("") on "fvp",
    NoInline = "noinline" ("") on "f",
    RayPayload = "raypayload" ("") on "t",
    VkBinding = "vk::binding" ("i?i") on "v",
    VkCounterBinding = "vk::counter_binding" ("i") on "v",
    VkLocation = "vk::location" ("i") on "fvp",
    VkIndex = "vk::index" ("i") on "fvp",
    VkBuiltIn = "vk::builtin" ("s") on "fvp",
    VkOffset = "vk::offset" ("i") on "v",
    VkPushConstant = "vk::push_constant" ("") on "v",
    VkConstantId = "vk::constant_id" ("i") on "v",
    VkInputAttachmentIndex = "vk::input_attachment_index" ("i") on "v",
    VkImageFormat = "vk::image_format" ("s") on "vp",
    VkCombinedImageSampler = "vk::combinedimagesampler" ("") on "v",
    VkShaderRecordNv = "vk::shader_record_nv" ("") on "v",
    VkShaderRecordExt = "vk::shader_record_ext" ("") on "v",
    VkAliasedPointer = "vk::aliased_pointer" ("") on "vp",
    VkPostDepthCoverage = "vk::post_depth_coverage" ("") on "f",
    VkEarlyAndLateTests = "vk::early_and_late_tests" ("") on "f",
    VkDepthUnchanged = "vk::depth_unchanged" ("") on "f",
    VkStencilRefUnchangedFront = "vk::stencil_ref_unchanged_front" ("") on "f",
    VkStencilRefGreaterEqualFront = "vk::stencil_ref_greater_equal_front" ("") on "f",
    VkStencilRefLessEqualFront = "vk::stencil_ref_less_equal_front" ("") on "f",
    VkStencilRefUnchangedBack = "vk::stencil_ref_unchanged_back" ("") on "f",
    VkStencilRefGreaterEqualBack = "vk::stencil_ref_greater_equal_back" ("") on "f",
    VkStencilRefLessEqualBack = "vk::stencil_ref_less_equal_back" ("") on "f",
    VkSpvExecutionMode = "vk::spvexecutionmode" ("i") on "f",
    VkExtCapability = "vk::ext_capability" ("i") on "fvpt",
    VkExtExtension = "vk::ext_extension" ("s") on "fvpt",
    VkExtInstruction = "vk::ext_instruction" ("i?s") on "f",
    VkExtTypeDef = "vk::ext_type_def" ("ii") on "f",
    VkExtLiteral = "vk::ext_literal" ("") on "p",
    VkExtReference = "vk::ext_reference" ("") on "p",
    VkExtDecorate = "vk::ext_decorate" ("i*") on "fvpt",
    VkExtDecorateId = "vk::ext_decorate_id" ("i?e*") on "fvpt",
    VkExtDecorateString = "vk::ext_decorate_string" ("i?s*") on "fvpt",
    VkExtStorageClass = "vk::ext_storage_class" ("i") on "fvp",
    VkExtBuiltInInput = "vk::ext_builtin_input" ("i") on "v",
    VkExtBuiltInOutput = "vk::ext_builtin_output" ("i") on "v",
    /// One of glslang's image format, `nonwritable` and `nonreadable` attributes, by its name without `spv::`.
    Spv = "spv::" ("s") on "vp",
    /// glslang's binding for the global uniform block.
    VkGlobalCbufferBinding = "vk::global_cbuffer_binding" ("i?i") on "v",
}
