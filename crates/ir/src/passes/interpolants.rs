//! Ties `InterpolateAt*` and [`Op::AtVertex`] to the input variables behind their operands.
//!
//! ```text
//! %x = Load @input                      %x = Load @input
//! %y = VectorShuffle %x %x 1 0    =>    %c = InterpolateAtCentroid @input
//! %z = InterpolateAtCentroid %y         %z = VectorShuffle %c %c 1 0
//! ```
//!
//! The operand's computation is repeated with each load of an input replaced, which works once calls are inlined and
//! locals are in SSA form.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::{Decoration, ExecutionModel, Op as S, StorageClass};

use crate::{Effect, Module, Op, Type, TypeKind, Value};

/// How many operations may lie between an input and its interpolation.
const MAX_DEPTH: u32 = 64;

/// The vertices of the triangle that a fragment lies in.
const VERTICES: u32 = 3;

type Values = SmallVec<Value, 4>;

/// Whether `inst` still has a value where it needs a pointer to an input.
pub(super) fn is_unresolved(module: &Module, inst: Value) -> bool {
    let op = module.op(inst);
    op == Op::AtVertex || (op.is_interpolation() && !is_input(module, module.operands(inst)[0]))
}

/// Leaves alone what it cannot trace to an input.
pub(super) fn resolve(module: &mut Module) {
    if !module.entry_points.iter().any(|entry| entry.model == ExecutionModel::Fragment) {
        return;
    }
    let requests: Vec<Value> = module.all_insts().filter(|&inst| is_unresolved(module, inst)).collect();
    let at_vertices: Vec<Value> =
        requests.iter().copied().filter(|&request| module.op(request) == Op::AtVertex).collect();
    if !at_vertices.is_empty() {
        let sources = sources(module, at_vertices);
        expose_vertices(module, &sources);
    }
    for request in requests {
        let operand = module.operands(request)[0];
        if let Some(value) = (Replay { module, request, done: FxHashMap::default() }).value(operand, 0) {
            module.replace_uses(request, value);
            module.remove(request);
        }
    }
}

fn has(module: &Module, variable: Value, kind: Decoration) -> bool {
    module.decorations(variable).iter().any(|decoration| decoration.kind == kind)
}

fn is_input(module: &Module, pointer: Value) -> bool {
    matches!(module.as_pointer(module.ty(pointer)), Some((StorageClass::Input, _)))
}

/// All that the first operands of `requests` are computed from.
fn sources(module: &Module, requests: Vec<Value>) -> FxHashSet<Value> {
    let mut pending: Vec<Value> = requests.into_iter().map(|request| module.operands(request)[0]).collect();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if seen.insert(value) && value.is_inst() {
            let is_indexing = module.op(value).is_access_chain() || module.op(value) == S::VectorExtractDynamic.into();
            pending.extend(module.operands(value).iter().take(if is_indexing { 1 } else { usize::MAX }));
        }
    }
    seen
}

/// Turns the flat inputs among `sources`, and as in DXC all other flat floats, into arrays with an element for each
/// vertex. Ordinary reads get the provoking one.
fn expose_vertices(module: &mut Module, sources: &FxHashSet<Value>) {
    let is_float = |variable| matches!(module.kind(module.lanes(module.pointee(variable)).0), TypeKind::Float { .. });
    let is_plain =
        |variable| !has(module, variable, Decoration::BuiltIn) && !has(module, variable, Decoration::PerVertexKHR);
    let flat = module
        .globals
        .iter()
        .copied()
        .filter(|&global| has(module, global, Decoration::Flat) && is_input(module, global));
    let variables: Vec<Value> =
        flat.filter(|&input| is_plain(input) && (is_float(input) || sources.contains(&input))).collect();
    let exposed: FxHashSet<Value> = variables.iter().copied().collect();
    let is_reader = |&inst: &Value| module.operands(inst).first().is_some_and(|first| exposed.contains(first));
    let readers: Vec<Value> = module.all_insts().filter(is_reader).collect();
    for variable in variables {
        let array = module.array_type(module.pointee(variable), VERTICES);
        module.item_mut(variable).ty = module.pointer_type(StorageClass::Input, array);
        module.decorate(variable, Decoration::PerVertexKHR);
    }
    for reader in readers {
        let (variable, first) = (module.operands(reader)[0], module.const_u32(0));
        let element = pointer_before(module, reader, variable, &[first]);
        module.set_operand(reader, 0, element);
    }
}

fn insert_before(module: &mut Module, anchor: Value, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
    let inst = module.create(op, ty, operands);
    module.set_location(inst, module.location(anchor));
    module.insert_before(anchor, inst);
    inst
}

fn pointer_before(module: &mut Module, anchor: Value, base: Value, indices: &[Value]) -> Value {
    let part = |ty, &index: &Value| module.part_type(ty, module.as_constant(index).unwrap_or(0) as u32);
    let pointee = indices.iter().fold(module.pointee(base), part);
    let ty = module.pointer_type(StorageClass::Input, pointee);
    let operands: Values = [base].into_iter().chain(indices.iter().copied()).collect();
    insert_before(module, anchor, S::AccessChain, ty, &operands)
}

/// Repeats a computation for one request.
struct Replay<'a> {
    module: &'a mut Module,
    request: Value,
    done: FxHashMap<Value, Value>,
}

impl Replay<'_> {
    fn value(&mut self, value: Value, depth: u32) -> Option<Value> {
        if !value.is_inst() {
            return Some(value);
        }
        if let Some(&known) = self.done.get(&value) {
            return Some(known);
        }
        let (op, mut operands) = (self.module.op(value), Values::from(self.module.operands(value)));
        let repeated = if op == S::Load.into() && is_input(self.module, operands[0]) {
            if self.module.op(self.request) == Op::AtVertex {
                self.at_vertex(operands[0])
            } else {
                self.interpolate(operands[0])
            }?
        } else if op.effect() == Effect::Pure && depth < MAX_DEPTH {
            let data = if op == S::VectorExtractDynamic.into() { 1 } else { operands.len() };
            for operand in &mut operands[..data] {
                *operand = self.value(*operand, depth + 1)?;
            }
            self.insert(op, self.module.ty(value), &operands)
        } else {
            return None;
        };
        self.done.insert(value, repeated);
        Some(repeated)
    }

    fn insert(&mut self, op: impl Into<Op>, ty: Type, operands: &[Value]) -> Value {
        insert_before(self.module, self.request, op, ty, operands)
    }

    fn at_vertex(&mut self, mut pointer: Value) -> Option<Value> {
        let mut indices = Values::new();
        while self.module.op(pointer) == S::AccessChain.into() {
            let operands = self.module.operands(pointer);
            indices.insert_from_slice_copy(0, &operands[1..]);
            pointer = operands[0];
        }
        *indices.first_mut().filter(|_| has(self.module, pointer, Decoration::PerVertexKHR))? =
            self.module.operands(self.request)[1];
        let element = pointer_before(self.module, self.request, pointer, &indices);
        Some(self.insert(S::Load, self.module.pointee(element), &[element]))
    }

    fn interpolate(&mut self, pointer: Value) -> Option<Value> {
        let ty = self.module.pointee(pointer);
        match *self.module.kind(self.module.lanes(ty).0) {
            TypeKind::Float { width: 32 } => {
                let mut operands: Values = SmallVec::from([pointer]);
                operands.extend(&self.module.operands(self.request)[1..]);
                Some(self.insert(self.module.op(self.request), ty, &operands))
            }
            TypeKind::Int { .. } | TypeKind::Bool => Some(self.insert(S::Load, ty, &[pointer])),
            _ => {
                let mut parts = Values::new();
                for index in 0..self.module.part_count(ty)? {
                    let index = self.module.const_u32(index);
                    let part = pointer_before(self.module, self.request, pointer, &[index]);
                    parts.push(self.interpolate(part)?);
                }
                Some(self.insert(S::CompositeConstruct, ty, &parts))
            }
        }
    }
}
