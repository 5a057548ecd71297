//! Flattens an entry point's parameters and result to the elements of its signature.

use std::rc::Rc;

use hlsl_sema::{
    attribute::{AttributeKind, Attributes},
    decl::{Modifiers, StructDef, Variable},
    types::{Scalar, Type},
};
use hlsl_syntax::Loc;
use hlslc_ir::Value;
use smol_str::{SmolStr, format_smolstr};
use spirv::BuiltIn;

use super::{
    places::Node,
    system_values::{self, Point, Shape, SystemValue, USER_DEFINED},
};
use crate::context::{Context, Lowered};

/// The most scalars that one parameter or result may hold for each vertex; devices offer a few hundred in all.
const MAX_SIGNATURE_SCALARS: u64 = 1 << 16;
/// The most structs and members that it may have.
const MAX_SIGNATURE_PARTS: u64 = 1 << 12;

/// As in Direct3D.
const RENDER_TARGETS: u32 = 8;

pub(super) const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NO_INTERPOLATION)
    .union(Modifiers::NO_PERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// One value that crosses a stage's boundary: anything but a struct.
#[derive(Clone)]
pub(super) struct Element {
    /// The name of its variable.
    pub name: SmolStr,
    pub semantic: Option<Semantic>,
    /// As declared, for one vertex.
    pub ty: Type,
    pub point: Point,
    /// The length of the array around it that has an entry for each vertex or primitive.
    pub vertices: Option<u32>,
    pub meaning: Meaning,
    pub modifiers: Modifiers,
    pub attributes: Attributes,
    pub loc: Loc,
    /// Whether an array around it was unrolled, so that its semantic repeats.
    pub is_repeated: bool,
    pub location: Option<u32>,
    pub component: u32,
    /// The output stream of a geometry shader that it goes to; 0 for everything else.
    pub stream: u32,
    /// Present once the signature is complete.
    pub storage: Option<ElementStorage>,
}

/// What an [`Element`] is to the pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Ordinary,
    /// The colour for one render target.
    Target(u32),
    BuiltIn(BuiltIn, Shape),
}

/// Where an [`Element`] lies.
#[derive(Clone)]
pub(super) struct ElementStorage {
    pub variable: Value,
    /// The variable's type, for one vertex.
    pub ty: Type,
    /// Whether the variable is an array of those, with an entry for each vertex.
    pub is_arrayed: bool,
    /// Where the element starts among the variable's scalars.
    pub first_scalar: u32,
}

impl Element {
    /// An element that is not yet numbered, and has no semantic.
    pub fn new(var: &Variable, ty: &Type, point: Point, meaning: Meaning) -> Element {
        Element {
            name: var.name.clone(),
            semantic: None,
            ty: ty.clone(),
            point,
            vertices: None,
            meaning,
            modifiers: var.modifiers,
            attributes: var.attributes.clone(),
            loc: var.loc,
            is_repeated: false,
            location: None,
            component: 0,
            stream: 0,
            storage: None,
        }
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        if let Meaning::BuiltIn(built_in, _) = self.meaning { Some(built_in) } else { None }
    }

    /// Whether it cannot be interpolated, in a place where others are. Vulkan only minds for a pixel shader's inputs.
    pub fn must_be_flat(&self) -> bool {
        let is_float = |ty: &Type| ty.scalar().is_some_and(Scalar::is_float);
        match self.point {
            Point::PixelIn => !is_float(self.ty.innermost()),
            Point::VertexOut | Point::MeshVertexOut => {
                let is_out_parameter = self.modifiers.contains(Modifiers::OUT);
                !is_float(&self.ty) && self.ty.as_array().is_none() && !is_out_parameter
            }
            _ => false,
        }
    }

    pub fn is_system_value(&self, name: &str) -> bool {
        let own = self.semantic.as_ref().and_then(|semantic| system_values::system_name(semantic.name()));
        own.is_some_and(|own| own.eq_ignore_ascii_case(name))
    }
}

/// A semantic, such as `TEXCOORD1`.
#[derive(Clone, Debug)]
pub(super) struct Semantic {
    pub text: SmolStr,
    pub index: u32,
    /// Of the declaration that has it.
    pub loc: Loc,
}

impl Semantic {
    fn parse(text: &SmolStr, loc: Loc) -> Semantic {
        let mut semantic = Semantic { text: text.clone(), index: 0, loc };
        semantic.index = text[semantic.name().len()..].parse().unwrap_or(0);
        semantic
    }

    pub fn name(&self) -> &str {
        self.text.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    fn next(&self) -> Semantic {
        let index = self.index.saturating_add(1);
        Semantic { text: format_smolstr!("{}{index}", self.name()), index, loc: self.loc }
    }
}

/// A parameter or result, as [`flatten`] is to see it.
pub(super) struct Root<'a> {
    pub var: &'a Variable,
    /// The name that glslang builds its variables' names on.
    pub name: &'a str,
    /// For one vertex.
    pub ty: &'a Type,
    pub point: Point,
    pub vertices: Option<u32>,
}

pub(super) fn is_too_large(ty: &Type) -> bool {
    ty.flat_len() > MAX_SIGNATURE_SCALARS || super::has_more_parts(ty, MAX_SIGNATURE_PARTS)
}

/// Adds the elements of `root` to the current entry point's signature.
pub(super) fn flatten(cx: &mut Context, root: Root) -> Lowered<Node> {
    if is_too_large(root.ty) {
        let (name, what) = (&root.var.name, root.point.describe());
        let limit = format!("{MAX_SIGNATURE_SCALARS} scalars and {MAX_SIGNATURE_PARTS} members");
        return Err(cx.error_at(root.var.loc, format!("'{name}' is too large to be {what}, which has at most {limit}")));
    }
    let is_glslang = cx.options.is_glslang();
    let location = root.var.attributes.get(AttributeKind::VkLocation).and_then(|stated| stated.uint(0));
    let mut flattener = Flattener {
        path: if is_glslang { root.name.to_owned() } else { String::new() },
        semantic: None,
        location: location.filter(|_| is_glslang),
        is_repeated: false,
        is_glslang,
        cx,
        root: &root,
    };
    flattener.variable(root.var, root.ty, root.var.modifiers)
}

struct Flattener<'a, 'p> {
    cx: &'a mut Context<'p>,
    root: &'a Root<'a>,
    is_glslang: bool,
    /// glslang's name for the part at hand.
    path: String,
    /// The next of the semantics that an enclosing declaration hands out.
    semantic: Option<Semantic>,
    /// The next of the locations that glslang hands out from the root's.
    location: Option<u32>,
    is_repeated: bool,
}

impl Flattener<'_, '_> {
    fn variable(&mut self, var: &Variable, ty: &Type, modifiers: Modifiers) -> Lowered<Node> {
        let Some(own) = &var.semantic else { return self.part(var, ty, modifiers) };
        if let Some(outer) = self.semantic.as_ref().filter(|_| !self.is_glslang) {
            let message = format!("the enclosing semantic '{}' overrides '{own}'", outer.text);
            super::warn(self.cx, var.loc, message);
            return self.part(var, ty, modifiers);
        }
        let outer = self.semantic.replace(Semantic::parse(own, var.loc));
        let node = self.part(var, ty, modifiers);
        self.semantic = outer;
        node
    }

    fn part(&mut self, var: &Variable, ty: &Type, modifiers: Modifiers) -> Lowered<Node> {
        match ty {
            Type::Struct(def) => self.fields(def, modifiers),
            Type::Array(array) if array.length.is_some() && self.unrolls(var, ty)? => {
                let was_repeated = std::mem::replace(&mut self.is_repeated, true);
                let elements = (0..array.length.unwrap_or(0))
                    .map(|index| {
                        self.nested(format_args!("[{index}]"), |this| this.part(var, &array.element, modifiers))
                    })
                    .collect::<Lowered<Rc<[Node]>>>();
                self.is_repeated = was_repeated;
                elements.map(Node::Parts)
            }
            _ => self.element(var, ty, modifiers),
        }
    }

    /// Whether an array gives each entry an element of its own.
    fn unrolls(&mut self, var: &Variable, array: &Type) -> Lowered<bool> {
        let is_member = !std::ptr::eq(var, self.root.var);
        Ok(array.innermost().as_struct().is_some()
            || (self.is_glslang && is_member && !matches!(self.meaning(var, array)?, Meaning::BuiltIn(..))))
    }

    fn fields(&mut self, def: &StructDef, outer: Modifiers) -> Lowered<Node> {
        let ignores_own = self.is_glslang && self.root.point.is_output() && !has_output_role(def);
        let fields = def.fields.iter().map(|field| {
            let var = &field.var;
            let own = if ignores_own { var.modifiers - INTERPOLATION } else { var.modifiers };
            let inherited =
                if own.intersects(INTERPOLATION) { Modifiers::PRECISE } else { Modifiers::PRECISE | INTERPOLATION };
            let dot = if var.name.is_empty() { "" } else { "." };
            self.nested(format_args!("{dot}{}", var.name), |this| {
                this.variable(var, &var.ty, own | (outer & inherited))
            })
        });
        fields.collect::<Lowered<_>>().map(Node::Parts)
    }

    fn nested<T>(&mut self, step: std::fmt::Arguments, inside: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        if self.is_glslang {
            // Writing to a string cannot fail.
            let _ = std::fmt::Write::write_fmt(&mut self.path, step);
        }
        let result = inside(self);
        self.path.truncate(length);
        result
    }

    fn element(&mut self, var: &Variable, ty: &Type, modifiers: Modifiers) -> Lowered<Node> {
        let point = self.root.point;
        if ty.innermost().scalar().is_none() || ty.flat_len() == 0 {
            return Err(self.cx.error_at(var.loc, format!("'{ty}' cannot be {}", point.describe())));
        }
        let mut meaning = self.meaning(var, ty)?;
        if meaning == Meaning::BuiltIn(BuiltIn::BaryCoordKHR, Shape::Float(3))
            && modifiers.contains(Modifiers::NO_PERSPECTIVE)
        {
            meaning = Meaning::BuiltIn(BuiltIn::BaryCoordNoPerspKHR, Shape::Float(3));
        }
        if meaning == Meaning::Ordinary && matches!(point, Point::ComputeIn | Point::PatchFunctionIn) {
            super::warn(
                self.cx,
                var.loc,
                format!("'{}' is always zero: {} must be a system value", var.name, point.describe()),
            );
            return self.cx.zero(ty).map(Node::Value);
        }
        let stream = if point == Point::GeometryOut { self.cx.interface.entry.streams.len() as u32 } else { 0 };
        // Vulkan has each built-in output only once, so it belongs to the first stream that declares it.
        let is_taken = |other: &Element| other.point == point && other.stream < stream && other.meaning == meaning;
        if stream > 0 && self.cx.interface.entry.elements.iter().any(is_taken) {
            meaning = Meaning::Ordinary;
        }
        let semantic = self.semantic.clone();
        self.semantic = semantic.as_ref().map(Semantic::next);
        let name = match &semantic {
            Some(semantic) if !self.is_glslang => {
                format_smolstr!("{}.var.{}", if point.is_output() { "out" } else { "in" }, semantic.text)
            }
            _ if self.is_glslang => self.path.as_str().into(),
            _ => var.name.clone(),
        };
        let location = self.location(var, ty).filter(|_| !matches!(meaning, Meaning::BuiltIn(..)));
        let elements = &mut self.cx.interface.entry.elements;
        let (vertices, is_repeated) = (self.root.vertices, self.is_repeated);
        let plain = Element::new(var, ty, point, meaning);
        elements.push(Element { name, semantic, vertices, modifiers, is_repeated, location, stream, ..plain });
        Ok(Node::Element(elements.len() - 1))
    }

    fn location(&mut self, var: &Variable, ty: &Type) -> Option<u32> {
        let next = self.location;
        self.location = next.map(|location| location.saturating_add(super::locations::footprint(ty).locations));
        next.or_else(|| var.attributes.get(AttributeKind::VkLocation)?.uint(0))
    }

    fn meaning(&mut self, var: &Variable, ty: &Type) -> Lowered<Meaning> {
        let point = self.root.point;
        if let Some(attribute) = var.attributes.get(AttributeKind::VkBuiltIn) {
            return vulkan_built_in(attribute.string(0).unwrap_or_default(), var, ty, point)
                .map_err(|message| self.cx.error_at(attribute.loc, message));
        }
        let meaning = match &self.semantic {
            semantic if self.is_glslang => Ok(self.glslang_meaning(semantic.as_ref())),
            Some(semantic) => self.dxc_meaning(semantic),
            None => Err(format!("'{}' is {} and so needs a semantic", var.name, point.describe())),
        };
        meaning.map_err(|message| self.cx.error_at(var.loc, message))
    }

    fn dxc_meaning(&self, semantic: &Semantic) -> Result<Meaning, String> {
        let point = self.root.point;
        let misplaced = || format!("the semantic '{}' cannot be {}", semantic.text, point.describe());
        let Some(name) = system_values::system_name(semantic.name()) else {
            return USER_DEFINED.contains(point).then_some(Meaning::Ordinary).ok_or_else(misplaced);
        };
        if name.eq_ignore_ascii_case("Target") {
            // DXC checks this one spelling, so shaders with more targets use another.
            if semantic.index >= RENDER_TARGETS && semantic.name() == "SV_Target" {
                return Err(format!("the index of '{}' must be less than {RENDER_TARGETS}", semantic.text));
            }
            return (point == Point::PixelOut).then_some(Meaning::Target(semantic.index)).ok_or_else(misplaced);
        }
        let mut rows = system_values::system_values(name).peekable();
        if rows.peek().is_none() {
            return Err(format!("there is no system value '{}'", semantic.name()));
        }
        let row = rows.find(|row| row.at.contains(point) || row.ordinary_at.contains(point)).ok_or_else(misplaced)?;
        if row.since > 0 && self.cx.options.shader_model.is_some_and(|model| model < (6, row.since)) {
            return Err(format!("'{}' needs Shader Model 6.{}", semantic.name(), row.since));
        }
        Ok(if row.at.contains(point) { row.meaning() } else { Meaning::Ordinary })
    }

    /// glslang needs no semantic, and passes a system value along like any other where it has no meaning.
    fn glslang_meaning(&self, semantic: Option<&Semantic>) -> Meaning {
        let point = self.root.point;
        let old_name =
            |name| system_values::direct3d_9_name(name, point).filter(|_| self.cx.options.stage_io.dx9_semantics);
        let name = semantic.and_then(|s| system_values::system_name(s.name()).or_else(|| old_name(s.name())));
        let name = name.unwrap_or_default();
        let mut rows = system_values::system_values(name).chain(system_values::vulkan_built_in(name));
        // glslang takes a system value of the whole primitive from any parameter, a vertex's too.
        let points = [point, point.whole_primitive()];
        match rows.find(|row| points.iter().any(|&at| row.at.contains(at) && !row.not_in_glslang.contains(at))) {
            Some(row) => row.meaning(),
            None => match semantic {
                Some(semantic)
                    if name.eq_ignore_ascii_case("Target") && matches!(point, Point::PixelIn | Point::PixelOut) =>
                {
                    Meaning::Target(semantic.index)
                }
                _ => Meaning::Ordinary,
            },
        }
    }
}

impl SystemValue {
    fn meaning(&self) -> Meaning {
        Meaning::BuiltIn(self.built_in, self.shape)
    }
}

/// Whether a struct has a member that glslang knows to be an output; only then does it keep their interpolation.
fn has_output_role(def: &StructDef) -> bool {
    def.fields.iter().map(|field| &field.var).any(|var| {
        var.semantic.as_deref().and_then(system_values::system_name).is_some()
            || var.attributes.has(AttributeKind::VkLocation)
            || var.attributes.has(AttributeKind::VkBuiltIn)
            || var.ty.innermost().as_struct().is_some_and(|inner| has_output_role(inner))
    })
}

fn vulkan_built_in(name: &str, var: &Variable, ty: &Type, point: Point) -> Result<Meaning, String> {
    let row = system_values::vulkan_built_in(name).ok_or_else(|| format!("vk::builtin does not know '{name}'"))?;
    let (fits, wanted) = match row.shape {
        Shape::Bool => (*ty == Type::BOOL, "a bool"),
        Shape::Float(_) => (matches!(ty, Type::Scalar(scalar) if scalar.is_float()), "a float"),
        Shape::IntArray(_) => (ty.as_array().is_some_and(|array| array.element == Type::INT), "an array of int"),
        _ => (matches!(ty, Type::Scalar(Scalar::I32 | Scalar::U32)), "an int or a uint"),
    };
    if var.attributes.has(AttributeKind::VkLocation) {
        Err("vk::builtin and vk::location exclude each other".into())
    } else if !fits {
        Err(format!("the built-in {name} must be {wanted}"))
    } else if !row.at.contains(point) {
        Err(format!("the built-in {name} cannot be {}", point.describe()))
    } else {
        Ok(row.meaning())
    }
}
