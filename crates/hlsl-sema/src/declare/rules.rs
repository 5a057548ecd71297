//! Which modifiers, annotations and types each kind of declaration may have.

use crate::{
    attribute::{Attribute, AttributeKind, Attributes},
    checker::Checker,
    decl::{Modifiers, Variable},
    leniency::Leniency,
    types::{ObjectKind, Scalar, Type},
};

/// What a [`Variable`] describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Global,
    BufferMember,
    Local,
    Field,
    Param,
    Function,
    Typedef,
}

type M = Modifiers;

const DIRECTION: M = M::IN.union(M::OUT);
const INTERPOLATED: M = M::LINEAR.union(M::CENTROID).union(M::NO_PERSPECTIVE).union(M::SAMPLE).union(M::CENTER);
const TOPOLOGY: M = M::POINT.union(M::LINE).union(M::TRIANGLE).union(M::LINE_ADJ).union(M::TRIANGLE_ADJ);
pub(crate) const MESH_OUTPUT: M = M::VERTICES.union(M::INDICES).union(M::PRIMITIVES);

/// A declaration cannot have a modifier from both sides of a pair.
const EXCLUSIVE: [(M, M); 6] = [
    (M::STATIC, M::EXTERN.union(M::UNIFORM).union(M::SHARED).union(M::EXPORT)),
    (M::GROUPSHARED, M::EXTERN.union(DIRECTION)),
    (M::NO_INTERPOLATION, INTERPOLATED.union(TOPOLOGY)),
    (M::UNIFORM, M::OUT.union(M::NO_INTERPOLATION).union(INTERPOLATED).union(TOPOLOGY)),
    (INTERPOLATED, TOPOLOGY),
    (M::SNORM, M::UNORM),
];

impl Role {
    fn name(self) -> &'static str {
        match self {
            Role::Global | Role::BufferMember => "global variable",
            Role::Local => "local variable",
            Role::Field => "field",
            Role::Param => "parameter",
            Role::Function => "function",
            Role::Typedef => "typedef",
        }
    }

    fn allowed_modifiers(self) -> M {
        let of_types =
            M::CONST | M::PRECISE | M::ROW_MAJOR | M::COLUMN_MAJOR | M::SNORM | M::UNORM | M::GLOBALLY_COHERENT;
        let of_stage_values = INTERPOLATED | M::NO_INTERPOLATION;
        let own = match self {
            Role::Global | Role::BufferMember => {
                M::STATIC | M::EXTERN | M::UNIFORM | M::SHARED | M::GROUPSHARED | M::INLINE
            }
            Role::Local => M::STATIC | M::VOLATILE,
            Role::Field => of_stage_values,
            Role::Param => {
                DIRECTION | M::UNIFORM | M::GROUPSHARED | of_stage_values | TOPOLOGY | MESH_OUTPUT | M::PAYLOAD
            }
            Role::Function => M::STATIC | M::EXTERN | M::INLINE | M::EXPORT | of_stage_values,
            Role::Typedef => M::VOLATILE,
        };
        of_types | own
    }
}

impl Checker<'_> {
    pub(super) fn check_rules(&mut self, var: &Variable, role: Role) {
        let is_loose = self.options.allows(Leniency::MisplacedModifiers);
        let allowed = match role {
            _ if !is_loose => role.allowed_modifiers(),
            Role::Global | Role::Local => !DIRECTION,
            _ => M::all(),
        };
        let fault = match keyword(var.modifiers - allowed - M::REFERENCE - M::EMPTY) {
            Some(keyword) => Some(format!("'{keyword}' is not a valid modifier for a {}", role.name())),
            None if is_loose || var.ty.is_error() => None,
            None => conflict(var.modifiers).or_else(|| type_fault(var, role)),
        };
        if let Some(fault) = fault {
            self.error(var.loc.offset, fault);
        }
        if !is_loose {
            self.warn_of_promotion(var);
            self.check_annotations(&var.attributes, &var.ty, role);
        }
    }

    /// Checks the registers of a `cbuffer` or `tbuffer`.
    pub(super) fn check_block_rules(&mut self, attributes: &Attributes, kind: ObjectKind) {
        if !self.options.allows(Leniency::MisplacedModifiers) && !attributes.is_empty() {
            self.check_annotations(attributes, &Type::object(kind, Type::Void), Role::Global);
        }
    }

    fn check_annotations(&mut self, attributes: &Attributes, ty: &Type, role: Role) {
        for attribute in attributes.iter() {
            if let Some(fault) = annotation_fault(attribute, ty, role) {
                self.error(attribute.loc.offset, fault);
            }
        }
        let mut for_any_profile =
            attributes.all(AttributeKind::Register).filter(|register| register.string(3).is_none());
        let Some(first) = for_any_profile.next() else { return };
        if let Some(other) =
            for_any_profile.find(|other| other.string(0) == first.string(0) && other.int(1) != first.int(1))
        {
            self.error(other.loc.offset, "this register conflicts with an earlier one");
        }
    }

    fn warn_of_promotion(&mut self, var: &Variable) {
        let Some(scalar) = var.ty.scalar() else { return };
        let promoted = match scalar {
            Scalar::Min10Float => Scalar::Min16Float,
            Scalar::Min12Int => Scalar::Min16Int,
            _ => scalar.plain(),
        };
        if promoted != scalar {
            self.warn(
                "conversion",
                var.loc.offset,
                format!("'{}' is promoted to '{}'", scalar.name(), promoted.name()),
            );
        }
    }
}

/// The spelling of the first of these modifiers.
fn keyword(modifiers: M) -> Option<String> {
    let name = modifiers.iter_names().next()?.0.to_ascii_lowercase();
    Some(if name.ends_with("_major") { name } else { name.replace('_', "") })
}

fn conflict(modifiers: M) -> Option<String> {
    let &(left, right) =
        EXCLUSIVE.iter().find(|&&(left, right)| modifiers.intersects(left) && modifiers.intersects(right))?;
    Some(format!("'{}' and '{}' cannot be used together", keyword(modifiers & left)?, keyword(modifiers & right)?))
}

fn type_fault(var: &Variable, role: Role) -> Option<String> {
    let (ty, modifiers) = (var.ty.innermost(), var.modifiers);
    let unsuited = match ty.object_kind() {
        Some(ObjectKind::Stream(_)) if role == Role::Param && !modifiers.contains(DIRECTION) => {
            return Some("an output stream must be an 'inout' parameter".into());
        }
        _ if modifiers.contains(M::PAYLOAD) && !modifiers.contains(M::IN) => {
            return Some("a payload must be an 'in' parameter".into());
        }
        _ if modifiers.intersects(MESH_OUTPUT) && !modifiers.contains(M::OUT) => {
            return Some("a mesh output must be an 'out' parameter".into());
        }
        _ if *ty == Type::String && (var.ty != Type::String || !matches!(role, Role::Global | Role::Typedef)) => {
            return Some("only a global variable can be a string".into());
        }
        Some(kind) if kind.is_writable() => M::empty(),
        None if ty.scalar().is_some_and(|scalar| !scalar.is_float()) => M::SNORM | M::UNORM | M::GLOBALLY_COHERENT,
        _ => M::GLOBALLY_COHERENT,
    };
    match keyword(modifiers & unsuited) {
        Some(keyword) => Some(format!("'{keyword}' is not a valid modifier for a declaration of type '{}'", var.ty)),
        None => (var.semantic.is_some() && matches!(role, Role::Local | Role::Typedef))
            .then(|| format!("a {} cannot have a semantic", role.name())),
    }
}

fn annotation_fault(attribute: &Attribute, ty: &Type, role: Role) -> Option<String> {
    use ObjectKind::*;
    match attribute.kind {
        AttributeKind::PackOffset if role != Role::BufferMember => {
            Some("packoffset is only allowed in a constant buffer".into())
        }
        AttributeKind::PackOffset => {
            let (start, bytes) = (attribute.uint(0)? % 16, ty.scalar().map_or(4, |scalar| scalar.bits() / 8));
            let fits = matches!(ty, Type::Scalar(_) | Type::Enum(_))
                || matches!(ty, Type::Vector(_, size) if start + u32::from(*size) * bytes <= 16);
            (start > 0 && !fits).then(|| format!("a '{ty}' cannot start at this component of a register"))
        }
        AttributeKind::Register if ty.innermost().is_numeric() => {
            matches!(attribute.string(0)?, "s" | "t" | "u").then(|| format!("a '{ty}' needs a 'c' register"))
        }
        AttributeKind::Register => {
            let (kind, written) = (ty.innermost().object_kind()?, attribute.string(0)?.chars().next()?);
            let class = kind.register_class()?;
            // Direct3D 9 had one kind of register for textures and samplers.
            let is_tolerated = match kind {
                Texture(..) | Sampler | ComparisonSampler => !kind.is_writable() && matches!(written, 's' | 't'),
                SampledTexture(_) | SubpassInput { .. } | AccelerationStructure => true,
                _ => false,
            };
            (written != class && !is_tolerated).then(|| format!("a '{kind}' needs a '{class}' register"))
        }
        _ => None,
    }
}
