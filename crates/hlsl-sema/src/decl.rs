//! Declarations: immutable values, shared by every unit in which they mean the same.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use hlsl_syntax::Loc;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{
    Diagnostic,
    attribute::Attributes,
    hir::{Constant, Fragment},
    scope::{BodySource, Scope},
    templates::Instance,
    types::{Major, Scalar, TemplateArg, Type},
};

/// Names a declaration within a unit. A redeclaration has the id of what it redeclares.
/// Ids are hashes of content, so they repeat from run to run, but their order means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclId(pub u64);

impl DeclId {
    /// Covers all that sets one overload apart from another.
    pub(crate) fn of_function<'a>(
        owner: DeclId,
        name: &str,
        params: impl Iterator<Item = (&'a Type, ParamMode)>,
        template_args: &[TemplateArg],
        is_const: bool,
    ) -> DeclId {
        let params: SmallVec<_, 8> = params.collect();
        DeclId(crate::fingerprint::fingerprint((owner, name, params, template_args, is_const)))
    }
}

bitflags::bitflags! {
    /// The keywords before a declaration's type, and those that a typedef brings along.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        /// `const`.
        const CONST = 1;
        /// `static`.
        const STATIC = 1 << 1;
        /// `extern`.
        const EXTERN = 1 << 2;
        /// `uniform`.
        const UNIFORM = 1 << 3;
        /// `groupshared`.
        const GROUPSHARED = 1 << 4;
        /// `shared`.
        const SHARED = 1 << 5;
        /// `volatile`.
        const VOLATILE = 1 << 6;
        /// `precise`.
        const PRECISE = 1 << 7;
        /// `inline`.
        const INLINE = 1 << 8;
        /// `export`.
        const EXPORT = 1 << 9;
        /// `in`, or half of `inout`.
        const IN = 1 << 10;
        /// `out`, or half of `inout`.
        const OUT = 1 << 11;
        /// `row_major`.
        const ROW_MAJOR = 1 << 12;
        /// `column_major`.
        const COLUMN_MAJOR = 1 << 13;
        /// `unorm`.
        const UNORM = 1 << 14;
        /// `snorm`.
        const SNORM = 1 << 15;
        /// `globallycoherent`.
        const GLOBALLY_COHERENT = 1 << 16;
        /// `linear`.
        const LINEAR = 1 << 17;
        /// `centroid`.
        const CENTROID = 1 << 18;
        /// `nointerpolation`.
        const NO_INTERPOLATION = 1 << 19;
        /// `noperspective`.
        const NO_PERSPECTIVE = 1 << 20;
        /// `sample`.
        const SAMPLE = 1 << 21;
        /// `center`.
        const CENTER = 1 << 22;
        /// `point`.
        const POINT = 1 << 23;
        /// `line`.
        const LINE = 1 << 24;
        /// `triangle`.
        const TRIANGLE = 1 << 25;
        /// `lineadj`.
        const LINE_ADJ = 1 << 26;
        /// `triangleadj`.
        const TRIANGLE_ADJ = 1 << 27;
        /// `vertices`.
        const VERTICES = 1 << 28;
        /// `indices`.
        const INDICES = 1 << 29;
        /// `primitives`.
        const PRIMITIVES = 1 << 30;
        /// `payload`.
        const PAYLOAD = 1 << 31;
        /// No keyword: `__decltype` of a place gives C++'s reference type, which templates can tell from others.
        const REFERENCE = 1 << 32;
        /// No keyword: an array of length zero, which SPIR-V lacks, so its type has one element.
        const EMPTY = 1 << 33;
    }
}

impl Modifiers {
    /// The matrix order that was written or set by `#pragma pack_matrix`. Without one, the command line decides.
    pub fn major(self) -> Option<Major> {
        if self.contains(Modifiers::ROW_MAJOR) {
            Some(Major::Row)
        } else {
            self.contains(Modifiers::COLUMN_MAJOR).then_some(Major::Column)
        }
    }
}

/// What variables, fields, parameters and results have in common.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Without qualification; empty if there is none.
    pub name: SmolStr,
    /// The type.
    pub ty: Type,
    /// The keywords.
    pub modifiers: Modifiers,
    /// The attributes, and the `register`, `packoffset` and `layout` annotations.
    pub attributes: Attributes,
    /// As written, index included: `TEXCOORD1`.
    pub semantic: Option<SmolStr>,
    /// Where the name stands.
    pub loc: Loc,
}

impl Variable {
    /// A variable with no modifiers or annotations.
    pub fn new(name: &str, ty: Type, loc: Loc) -> Variable {
        let (modifiers, attributes) = Default::default();
        Variable { name: name.into(), ty, modifiers, attributes, semantic: None, loc }
    }
}

/// The indices of fields, each within the one before.
pub type FieldPath = SmallVec<u32, 4>;

/// A struct or class. Its methods, static members and nested types are found through its scope.
#[derive(Debug)]
pub struct StructDef {
    /// The identity.
    pub id: DeclId,
    /// Without qualification or template arguments; empty if anonymous.
    pub name: SmolStr,
    /// The bases, then the data members.
    pub fields: Box<[Field]>,
    /// False for `struct S;`, and for `S` as its own fields see it. [`crate::Program::complete`] has the rest.
    pub is_complete: bool,
    /// As written.
    pub attributes: Attributes,
    /// Where the name stands.
    pub loc: Loc,
    pub(crate) instance: Option<Instance>,
    pub(crate) is_interface: bool,
    /// Whether it is declared inside a function.
    pub(crate) is_local: bool,
    /// Whether a base depends on a template's parameter, so that its members need `this.` or a qualifier.
    pub(crate) has_dependent_base: bool,
    pub(crate) flat_len: u64,
    pub(crate) depth: u32,
    pub(crate) contains_object: bool,
    pub(crate) contains_resource: bool,
    pub(crate) enclosing: Scope,
    /// Unlike the id, this differs between units whose structs of one name differ.
    pub(crate) content_hash: u64,
    /// Made on first use, for structs too long to search.
    index: OnceLock<FxHashMap<SmolStr, u32>>,
}

impl StructDef {
    pub(crate) fn incomplete(id: DeclId, name: &str, enclosing: &Scope, loc: Loc) -> StructDef {
        StructDef {
            id,
            name: name.into(),
            fields: Box::default(),
            is_complete: false,
            attributes: Attributes::default(),
            loc,
            instance: None,
            is_interface: false,
            is_local: false,
            has_dependent_base: false,
            flat_len: 0,
            depth: 1,
            contains_object: false,
            contains_resource: false,
            enclosing: enclosing.clone(),
            content_hash: id.0,
            index: OnceLock::new(),
        }
    }

    /// The same struct with these fields.
    pub(crate) fn completed(&self, fields: Box<[Field]>) -> StructDef {
        let types = || fields.iter().map(|field| &field.var.ty);
        let nested = types().chain(self.template_args().iter().filter_map(TemplateArg::as_type));
        StructDef {
            is_complete: true,
            attributes: self.attributes.clone(),
            instance: self.instance.clone(),
            is_interface: self.is_interface,
            is_local: self.is_local,
            has_dependent_base: self.has_dependent_base,
            flat_len: types().map(Type::flat_len).fold(0, u64::saturating_add),
            depth: nested.map(Type::depth).max().unwrap_or(0) + 1,
            contains_object: types().any(Type::contains_object),
            contains_resource: types().any(Type::contains_resource),
            fields,
            ..StructDef::incomplete(self.id, &self.name, &self.enclosing, self.loc)
        }
    }

    /// The field of this name, also inside anonymous members, but not in bases.
    pub fn own_field(&self, name: &str) -> Option<FieldPath> {
        const LONGEST_SEARCHED: usize = 32;
        let numbered = || (0..).zip(&self.fields);
        let direct = if self.fields.len() <= LONGEST_SEARCHED {
            numbered().find(|(_, field)| field.var.name == name).map(|(index, _)| index)
        } else {
            let build = || numbered().map(|(index, field)| (field.var.name.clone(), index)).collect();
            self.index.get_or_init(build).get(name).copied()
        };
        direct.map(|index| SmallVec::from([index])).or_else(|| {
            let mut anonymous = numbered().filter(|(_, field)| field.var.name.is_empty() && !field.is_base);
            anonymous.find_map(|(index, field)| Some(prepend(index, field.var.ty.as_struct()?.own_field(name)?)))
        })
    }

    /// The fields that lead to `base`: none if it is this struct.
    pub fn path_to_base(&self, base: &StructDef) -> Option<FieldPath> {
        if self == base {
            return Some(FieldPath::new());
        }
        self.bases().find_map(|(index, direct)| Some(prepend(index, direct.path_to_base(base)?)))
    }

    /// The arguments, if this is an instance of a template.
    pub fn template_args(&self) -> &[TemplateArg] {
        self.instance.as_ref().map_or(&[], |instance| &instance.args)
    }

    /// The direct bases, with their indices among the fields.
    pub fn bases(&self) -> impl Iterator<Item = (u32, &Arc<StructDef>)> {
        let bases = self.fields.iter().take_while(|field| field.is_base);
        (0..).zip(bases.filter_map(|field| field.var.ty.as_struct()))
    }
}

fn prepend(index: u32, mut path: FieldPath) -> FieldPath {
    path.insert(0, index);
    path
}

/// A data member or base of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// Name, type and annotations. Bases and anonymous members have no name.
    pub var: Variable,
    /// Whether this is a base.
    pub is_base: bool,
    /// The width of a bit-field.
    pub bit_width: Option<u32>,
}

impl Field {
    pub(crate) fn plain(var: Variable) -> Field {
        Field { var, is_base: false, bit_width: None }
    }
}

/// An enum.
#[derive(Debug)]
pub struct EnumDef {
    /// The identity.
    pub id: DeclId,
    /// Empty if anonymous.
    pub name: SmolStr,
    /// The integer type that holds its values.
    pub underlying: Scalar,
    /// Whether this is an `enum class`, which converts only by a cast.
    pub is_scoped: bool,
    /// Where the name stands.
    pub loc: Loc,
    pub(crate) enclosing: Scope,
}

/// A variable that lives outside any call.
#[derive(Debug)]
pub struct Global {
    /// The identity.
    pub id: DeclId,
    /// Name, type and annotations.
    pub var: Variable,
    /// What encloses it, each with a trailing `::`.
    pub prefix: SmolStr,
    /// Where it lives.
    pub storage: Storage,
    /// The initial value if that is constant: also the default of a uniform or specialisation constant.
    /// Other initialisers are in [`crate::Program::initializer`].
    pub value: Option<Constant>,
}

impl Global {
    /// The value, if every read gives it.
    pub fn constant(&self) -> Option<&Constant> {
        self.value.as_ref().filter(|_| self.storage == Storage::Static && self.var.modifiers.contains(Modifiers::CONST))
    }
}

/// Where a [`Global`] lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Set by the host: a resource, a push or specialisation constant, or a member of `$Globals`.
    Uniform,
    /// The `index`th of [`BufferBlock::members`].
    BufferMember {
        /// The block.
        block: DeclId,
        /// The position in it.
        index: u32,
    },
    /// Private to an invocation.
    Static,
    /// Shared by a workgroup.
    GroupShared,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Debug)]
pub struct BufferBlock {
    /// The identity.
    pub id: DeclId,
    /// Name and annotations; the type is `Void`.
    pub var: Variable,
    /// Whether this is a `tbuffer`.
    pub is_texture_buffer: bool,
    /// The variables in the buffer. Resources and statics declared between its braces are ordinary globals.
    pub members: Box<[Arc<Global>]>,
}

/// A function, method or operator, or an instance of a template of one.
#[derive(Clone, Debug)]
pub struct Function {
    /// The identity.
    pub id: DeclId,
    /// The function's name (`operator+` for an operator), modifiers and attributes, with the result's type and semantic.
    pub result: Variable,
    /// What encloses it, each with a trailing `::`.
    pub prefix: SmolStr,
    /// The parameters, without `this`.
    pub params: Box<[Param]>,
    /// The type of `this`, for a method that is not static.
    pub receiver: Option<Arc<StructDef>>,
    /// Whether `const` follows the parameters.
    pub is_const_method: bool,
    /// The arguments, if this is an instance of a function template.
    pub template_args: Box<[TemplateArg]>,
    /// Where the names in its body are looked up.
    pub(crate) scope: Scope,
    pub(crate) body: Option<BodySource>,
    /// Whether an earlier symbol has the same id.
    pub(crate) is_redeclaration: bool,
}

impl Function {
    /// The name, without qualification.
    pub fn name(&self) -> &SmolStr {
        &self.result.name
    }

    /// The types of the result and the parameters.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        std::iter::once(&self.result.ty).chain(self.params.iter().map(|param| &param.var.ty))
    }

    /// The same function with other [`Self::types`].
    pub(crate) fn with_types(mut self, types: impl IntoIterator<Item = Type>) -> Function {
        let vars = std::iter::once(&mut self.result).chain(self.params.iter_mut().map(|param| &mut param.var));
        vars.zip(types).for_each(|(var, ty)| var.ty = ty);
        self
    }
}

/// A parameter.
#[derive(Clone, Debug)]
pub struct Param {
    /// Name, type and annotations.
    pub var: Variable,
    /// The default argument, converted to the parameter's type.
    pub default: Option<Arc<Fragment>>,
    pub(crate) deferred: Option<Arc<Deferred>>,
}

/// What a default argument brings to each call that needs it, and as in C++ to no other.
#[derive(Debug)]
pub(crate) struct Deferred {
    /// What is wrong with it in this instance of a template.
    pub(crate) faults: Vec<Diagnostic>,
    pub(crate) callees: Vec<(Arc<Function>, u32)>,
}

impl Param {
    /// How the argument is passed.
    pub fn mode(&self) -> ParamMode {
        let modifiers = self.var.modifiers;
        match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
            _ if modifiers.contains(Modifiers::GROUPSHARED) => ParamMode::Reference,
            _ if self.var.attributes.has(crate::attribute::AttributeKind::VkExtReference) => ParamMode::Reference,
            (true, true) => ParamMode::InOut,
            (false, true) => ParamMode::Out,
            (_, false) => ParamMode::In,
        }
    }
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamMode {
    /// Copied in.
    In,
    /// Copied out on return.
    Out,
    /// Copied both ways.
    InOut,
    /// The place itself, which must have the parameter's type: the target of an atomic, for one.
    Reference,
}

macro_rules! identified_by_id {
    ($($decl:ty),*) => {$(
        impl PartialEq for $decl {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $decl {}

        impl Hash for $decl {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }
    )*};
}

identified_by_id!(StructDef, EnumDef, Global, BufferBlock, Function);
