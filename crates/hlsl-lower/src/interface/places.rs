//! Values that the source sees whole but that lie in several variables, or in one of another shape.

use std::rc::Rc;

use hlsl_sema::types::Type;
use hlslc_ir::{self as ir, Value};
use spirv::{BuiltIn, Op as S};

use super::{
    descriptors::Contents,
    resource_variables,
    signature::{Element, ElementStorage, Meaning},
    system_values::Shape,
};
use crate::{
    context::{Context, Lowered, Typed},
    place::{Place, Repr},
    types::element_type,
};

/// How a parameter or a global is spread over the interface.
#[derive(Clone)]
pub(super) enum Node {
    /// The fields of a struct, or the elements of an array.
    Parts(Rc<[Node]>),
    /// An element of the current signature.
    Element(usize),
    Descriptor(usize),
    /// A member of a descriptor's block.
    Member {
        descriptor: usize,
        index: u32,
    },
    Variable(Value),
    /// A constant, perhaps a specialisation constant.
    Value(Value),
}

/// Which entries of the per-vertex arrays a place covers.
#[derive(Clone, Copy)]
pub(super) enum Vertices {
    /// There are no such arrays.
    None,
    /// The place is itself an array with an entry for each.
    All,
    One(Value),
}

/// A part of the interface that has no address.
#[derive(Clone)]
pub(crate) struct StagePlace {
    node: Node,
    vertices: Vertices,
    /// If the place is only a part of its node: how many scalars or resources come before it.
    offset: Option<Value>,
}

/// The place of type `ty` that `node` stands for: plain memory where possible.
pub(super) fn place(cx: &mut Context, node: &Node, vertices: Vertices, ty: &Type) -> Lowered<Place> {
    let memory = |cx: &mut Context, variable, index: Option<Value>| {
        let mut place = Place::memory(&cx.b, variable, ty);
        if let (Repr::Memory(memory), Some(index)) = (&mut place.repr, index) {
            memory.pointee = cx.b.part_type(memory.pointee, cx.b.as_constant(index).unwrap_or(0) as u32);
            memory.indices.push(index);
        }
        Ok(place)
    };
    match *node {
        Node::Variable(variable) => memory(cx, variable, None),
        Node::Value(value) => Ok(Typed::new(value, ty).into()),
        Node::Member { descriptor, index } => {
            let (block, index) = (resource_variables::variable(cx, descriptor)?, cx.b.const_i32(index.cast_signed()));
            memory(cx, block, Some(index))
        }
        Node::Descriptor(descriptor) if is_plain_descriptor(cx, descriptor) => {
            let variable = resource_variables::variable(cx, descriptor)?;
            memory(cx, variable, None)
        }
        Node::Element(index) if is_plain_element(cx, &cx.interface.entry.elements[index]) => {
            let variable = storage(&cx.interface.entry.elements[index]).variable;
            memory(cx, variable, if let Vertices::One(vertex) = vertices { Some(vertex) } else { None })
        }
        _ => StagePlace { node: node.clone(), vertices, offset: None }.into_place(cx, ty),
    }
}

fn storage(element: &Element) -> &ElementStorage {
    element.storage.as_ref().expect("a signature is complete before its places are used")
}

fn is_plain_descriptor(cx: &Context, descriptor: usize) -> bool {
    let descriptor = &cx.interface.descriptors[descriptor];
    let is_nested_array = descriptor.var.ty.as_array().is_some_and(|array| array.element.as_array().is_some());
    !is_nested_array && !matches!(descriptor.contents, Contents::CombinedTexture | Contents::CombinedSampler)
}

fn is_plain_element(cx: &Context, element: &Element) -> bool {
    let storage = storage(element);
    let has_own_type = match element.meaning {
        Meaning::BuiltIn(_, Shape::Distances) => false,
        Meaning::BuiltIn(..) => storage.ty == element.ty && storage.is_arrayed == element.vertices.is_some(),
        _ => true,
    };
    has_own_type && Adjustment::of(cx, element).is_none()
}

/// A difference between Direct3D's meaning of a system value and Vulkan's.
#[derive(Clone, Copy, PartialEq)]
enum Adjustment {
    NegateY,
    InvertW,
    Subtract(BuiltIn),
    /// The three weights add up to exactly one.
    LastWeight,
    /// Before SPIR-V 1.6 the built-in does not see a `discard`.
    AskIfHelper,
}

impl Adjustment {
    fn of(cx: &Context, element: &Element) -> Option<Adjustment> {
        let options = &cx.options.stage_io;
        Some(match element.built_in()? {
            BuiltIn::Position if options.invert_y && element.point.may_feed_rasteriser() => Adjustment::NegateY,
            BuiltIn::FragCoord if options.dx_position_w => Adjustment::InvertW,
            BuiltIn::VertexIndex if options.nonzero_base_vertex => Adjustment::Subtract(BuiltIn::BaseVertex),
            BuiltIn::InstanceIndex if options.nonzero_base_instance => Adjustment::Subtract(BuiltIn::BaseInstance),
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => Adjustment::LastWeight,
            BuiltIn::HelperInvocation if cx.options.target.spirv < (1, 6) => Adjustment::AskIfHelper,
            _ => return None,
        })
    }

    fn apply(self, cx: &mut Context, whole: Typed) -> Lowered<Typed> {
        let (value, one) = (whole.value, cx.b.const_f32(1.0));
        let float = |cx: &mut Context, op: S, operands: &[Value]| cx.b.emit(op, ir::Type::F32, operands);
        let (lane, part) = match self {
            Adjustment::AskIfHelper => return Ok(whole),
            Adjustment::Subtract(base) => {
                let base = super::built_in(cx, base, &whole.ty)?.value;
                return Ok(Typed { value: cx.b.emit(S::ISub, cx.b.ty(value), &[value, base]), ..whole });
            }
            Adjustment::NegateY => {
                let y = cx.b.extract(value, 1);
                (1, float(cx, S::FNegate, &[y]))
            }
            Adjustment::InvertW => {
                let w = cx.b.extract(value, 3);
                (3, float(cx, S::FDiv, &[one, w]))
            }
            Adjustment::LastWeight => {
                let weights = [0, 1].map(|lane| cx.b.extract(value, lane));
                let sum = float(cx, S::FAdd, &weights);
                (2, float(cx, S::FSub, &[one, sum]))
            }
        };
        Ok(Typed { value: cx.b.insert(value, lane, part), ..whole })
    }
}

impl StagePlace {
    fn into_place(self, cx: &mut Context, ty: &Type) -> Lowered<Place> {
        match self.node {
            Node::Descriptor(descriptor) if ty.as_array().is_none() => resource(cx, descriptor, self.offset, ty),
            _ => Ok(Place { ty: ty.clone(), repr: Repr::Stage(self) }),
        }
    }

    pub fn field(&self, cx: &mut Context, ty: &Type, index: u32) -> Lowered<Place> {
        let (Node::Parts(parts), Type::Struct(def)) = (&self.node, ty) else {
            unreachable!("structs are always taken apart")
        };
        place(cx, &parts[index as usize], self.vertices, &def.fields[index as usize].var.ty)
    }

    pub fn index(&self, cx: &mut Context, ty: &Type, index: Value) -> Lowered<Place> {
        let part = element_type(ty);
        match (&self.node, self.vertices) {
            (node, Vertices::All) => place(cx, node, Vertices::One(index), &part),
            (Node::Parts(parts), vertices) => match cx.b.as_constant(index).and_then(|index| parts.get(index as usize))
            {
                Some(node) => place(cx, node, vertices, &part),
                None => {
                    let whole = Place { ty: ty.clone(), repr: Repr::Stage(self.clone()) };
                    Ok(Place { ty: part, repr: Repr::Part(Rc::new(whole), index) })
                }
            },
            _ => {
                let (index, length) = (cx.convert_lanes(index, ir::Type::U32), cx.b.const_u32(part.flat_len() as u32));
                let skipped = arithmetic(cx, S::IMul, index, length);
                let offset = self.offset.map_or(skipped, |offset| arithmetic(cx, S::IAdd, offset, skipped));
                StagePlace { offset: Some(offset), ..self.clone() }.into_place(cx, &part)
            }
        }
    }

    /// The element that the place is, or is a part of, for one vertex.
    fn element(&self, cx: &Context) -> Option<Element> {
        match (&self.node, self.vertices) {
            (&Node::Element(index), Vertices::None | Vertices::One(_)) => {
                Some(cx.interface.entry.elements[index].clone())
            }
            _ => None,
        }
    }

    fn parts(&self, cx: &mut Context, ty: &Type) -> Lowered<Vec<Place>> {
        if let Type::Struct(def) = ty {
            return (0..def.fields.len() as u32).map(|index| self.field(cx, ty, index)).collect();
        }
        let length = super::parameters::arrayed(ty)
            .ok_or_else(|| cx.error(format!("a value of type '{ty}' cannot be copied")))?
            .1;
        let part = |index| {
            let index = cx.b.const_u32(index);
            self.index(cx, ty, index)
        };
        (0..length).map(part).collect()
    }

    pub fn load(&self, cx: &mut Context, ty: &Type) -> Lowered<Typed> {
        let Some(element) = self.element(cx) else {
            let parts = self.parts(cx, ty)?;
            return cx.load(&Place { ty: ty.clone(), repr: Repr::Split(parts.into()) });
        };
        let adjustment = Adjustment::of(cx, &element);
        if adjustment == Some(Adjustment::AskIfHelper) {
            return Ok(Typed::new(cx.b.emit(S::IsHelperInvocationEXT, ir::Type::BOOL, &[]), ty));
        }
        let whole = self.variable(cx, &element)?;
        if self.offset.is_some() || matches!(element.meaning, Meaning::BuiltIn(_, Shape::Distances)) {
            let scalars = self.scalars(cx, &element, whole, ty)?;
            let load = |source| cx.load(source).and_then(|scalar| adjust_lane(cx, adjustment, scalar, source));
            let scalars = scalars.iter().map(load).collect::<Lowered<Vec<_>>>()?;
            return cx.assemble(ty, scalars);
        }
        let mut value = cx.load(&whole)?;
        if let Some(adjustment) = adjustment {
            value = adjustment.apply(cx, value)?;
        }
        let padding = Typed::new(cx.b.const_u32(0), &Type::UINT);
        let padding = std::iter::repeat_n(padding, ty.flat_len().saturating_sub(value.ty.flat_len()) as usize);
        cx.assemble(ty, [value].into_iter().chain(padding))
    }

    pub fn store(&self, cx: &mut Context, value: Typed) -> Lowered<()> {
        let Some(element) = self.element(cx) else {
            let parts = self.parts(cx, &value.ty)?;
            return cx.store(&Place { ty: value.ty.clone(), repr: Repr::Split(parts.into()) }, value);
        };
        let (whole, adjustment) = (self.variable(cx, &element)?, Adjustment::of(cx, &element));
        if self.offset.is_none() && value.ty.flat_len() >= whole.ty.flat_len() {
            let value = cx.assemble(&whole.ty, [value])?;
            let value = adjustment.map_or(Ok(value.clone()), |adjustment| adjustment.apply(cx, value))?;
            return cx.store(&whole, value);
        }
        let targets = self.scalars(cx, &element, whole, &value.ty)?;
        for (target, scalar) in targets.iter().zip(cx.flatten(value)?) {
            let scalar = adjust_lane(cx, adjustment, scalar, target)?;
            cx.store(target, scalar)?;
        }
        Ok(())
    }

    /// The element's variable, or this vertex's entry in it.
    fn variable(&self, cx: &mut Context, element: &Element) -> Lowered<Place> {
        let storage = storage(element);
        match self.vertices {
            Vertices::One(vertex) if storage.is_arrayed => {
                let all = Place::memory(&cx.b, storage.variable, &Type::array(storage.ty.clone(), element.vertices));
                cx.index(all, vertex)
            }
            _ => Ok(Place::memory(&cx.b, storage.variable, &storage.ty)),
        }
    }

    /// The scalars of `variable` that this place, a `ty`, covers.
    fn scalars(&self, cx: &mut Context, element: &Element, variable: Place, ty: &Type) -> Lowered<Vec<Place>> {
        if matches!(variable.ty, Type::Scalar(_)) {
            return Ok(vec![variable]);
        }
        let scalar = |position| {
            let position = cx.b.const_u32(storage(element).first_scalar + position);
            let position = self.offset.map_or(position, |offset| arithmetic(cx, S::IAdd, offset, position));
            cx.index(variable.clone(), position)
        };
        (0..ty.flat_len() as u32).map(scalar).collect()
    }
}

/// An unsigned sum or product, which is a constant if its operands are.
fn arithmetic(cx: &mut Context, op: S, lhs: Value, rhs: Value) -> Value {
    match [lhs, rhs].map(|operand| cx.b.as_constant(operand).map(|bits| bits as u32)) {
        [Some(lhs), Some(rhs)] => {
            cx.b.const_u32(if op == S::IAdd { lhs.wrapping_add(rhs) } else { lhs.wrapping_mul(rhs) })
        }
        [_, Some(neutral)] if neutral == u32::from(op == S::IMul) => lhs,
        _ => cx.b.emit(op, ir::Type::U32, &[lhs, rhs]),
    }
}

/// Adjusts a scalar on its way to or from `part`. Only a position that is an output is ever reached lane by lane.
fn adjust_lane(cx: &mut Context, adjustment: Option<Adjustment>, scalar: Typed, part: &Place) -> Lowered<Typed> {
    let (Some(Adjustment::NegateY), Repr::Memory(memory)) = (adjustment, &part.repr) else { return Ok(scalar) };
    let lane = memory.indices[memory.indices.len() - 1];
    let (value, y) = (cx.convert(scalar, &Type::FLOAT)?.value, cx.b.const_u32(1));
    let negated = cx.b.emit(S::FNegate, ir::Type::F32, &[value]);
    let is_y = cx.b.emit(S::IEqual, ir::Type::BOOL, &[lane, y]);
    Ok(Typed::new(cx.b.emit(S::Select, ir::Type::F32, &[is_y, negated, value]), &Type::FLOAT))
}

/// One resource of a descriptor, whose variable has at most one level of array.
fn resource(cx: &mut Context, descriptor: usize, position: Option<Value>, ty: &Type) -> Lowered<Place> {
    if matches!(cx.interface.descriptors[descriptor].contents, Contents::CombinedSampler) {
        resource_variables::mark_used(cx, descriptor);
        // Not an undefined value, which could be taken for any sampler that it meets after a branch.
        let sampler = cx.ir_type(ty)?;
        return Ok(Typed::new(cx.b.zero(sampler), ty).into());
    }
    let variable = resource_variables::variable(cx, descriptor)?;
    let mut place = Place::memory(&cx.b, variable, ty);
    if let Some(position) = position {
        place.ty = Type::array(ty.clone(), None);
        place = cx.index(place, position)?;
    }
    if !matches!(cx.interface.descriptors[descriptor].contents, Contents::CombinedTexture) {
        return Ok(place);
    }
    // The optimiser turns this image, joined with a null sampler, back into the pair.
    let (pair, image) = (cx.load(&place)?.value, cx.ir_type(ty)?);
    Ok(Typed::new(cx.b.emit(S::Image, image, &[pair]), ty).into())
}
