//! Drops the members of uniform and push constant blocks that nothing reads. The others keep their offsets.
//!
//! ```text
//! @b: { a @0, b @16, c @32 }         @b: { c @32 }
//! %p = AccessChain @b 2        =>    %p = AccessChain @b 0
//! ```
//!
//! This only makes the module smaller, and hides the members from whoever reflects on it.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op as S, StorageClass};

use crate::{Module, Op, StructType, Type, TypeKind, Value, ValueMap};

pub(super) fn drop_unread(module: &mut Module) {
    let blocks: Vec<Value> = module.globals.iter().copied().filter(|&global| is_block(module, global)).collect();
    let mut is_derived = ValueMap::new(module, false);
    blocks.iter().for_each(|&block| is_derived[block] = true);
    let (mut members, mut derived) = (Members::default(), Vec::new());
    for inst in module.all_insts() {
        let narrows = matches!(module.op(inst), Op::Spv(S::AccessChain | S::CompositeExtract | S::Load));
        for (position, &operand) in module.operands(inst).iter().enumerate() {
            if operand.small_literal().is_some() || !is_derived[operand] {
                continue;
            }
            if narrows && position == 0 {
                members.read.extend(steps(module, inst).into_iter().map(|(_, member)| member));
                is_derived[inst] = true;
                derived.push(inst);
            } else {
                members.read_all(module, contents(module, operand));
            }
        }
    }
    // Users come later, and must see the old types of their operands.
    for &inst in derived.iter().rev() {
        for (position, (ty, index)) in steps(module, inst) {
            let index = (0..index).filter(|&earlier| members.read.contains(&(ty, earlier))).count() as u32;
            let is_chain = module.op(inst) == S::AccessChain.into();
            let operand = if is_chain { module.const_i32(index.cast_signed()) } else { Value::literal(index) };
            module.set_operand(inst, position, operand);
        }
        module.code[inst].ty = members.trimmed(module, module.ty(inst));
    }
    for block in blocks {
        module.item_mut(block).ty = members.trimmed(module, module.ty(block));
    }
}

fn is_block(module: &Module, global: Value) -> bool {
    let Some((StorageClass::Uniform | StorageClass::PushConstant, pointee)) = module.as_pointer(module.ty(global))
    else {
        return false;
    };
    matches!(module.kind(pointee), TypeKind::Struct(block) if block.decorations.contains(&Decoration::Block.into()))
}

/// The type of a value, or of what it points to in a block.
fn contents(module: &Module, value: Value) -> Type {
    match module.as_pointer(module.ty(value)) {
        Some((class, pointee)) if class != StorageClass::PhysicalStorageBuffer => pointee,
        _ => module.ty(value),
    }
}

/// The operands of `inst` that pick a member of a struct: their positions, with the struct and the member.
fn steps(module: &Module, inst: Value) -> Vec<(usize, (Type, u32))> {
    let operands = module.operands(inst);
    let (mut ty, mut steps) = (contents(module, operands[0]), Vec::new());
    if module.op(inst) == S::Load.into() || module.as_pointer(ty).is_some() {
        return steps;
    }
    for (position, &operand) in operands.iter().enumerate().skip(1) {
        let index = module.as_literal(operand).or_else(|| Some(module.as_constant(operand)? as u32)).unwrap_or(0);
        if let TypeKind::Struct(_) = module.kind(ty) {
            steps.push((position, (ty, index)));
        }
        ty = module.part_type(ty, index);
    }
    steps
}

#[derive(Default)]
struct Members {
    read: FxHashSet<(Type, u32)>,
    read_whole: FxHashSet<Type>,
    trimmed: FxHashMap<Type, Type>,
}

impl Members {
    fn read_all(&mut self, module: &Module, ty: Type) {
        match module.kind(ty) {
            TypeKind::Struct(data) if self.read_whole.insert(ty) => {
                for (index, member) in (0..).zip(&data.members) {
                    self.read.insert((ty, index));
                    self.read_all(module, member.ty);
                }
            }
            TypeKind::Array { element, .. } => self.read_all(module, *element),
            _ => {}
        }
    }

    fn trimmed(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(&known) = self.trimmed.get(&ty) {
            return known;
        }
        let trimmed = match module.kind(ty).clone() {
            TypeKind::Pointer { class: class @ (StorageClass::Uniform | StorageClass::PushConstant), pointee } => {
                let pointee = self.trimmed(module, pointee);
                module.pointer_type(class, pointee)
            }
            TypeKind::Array { element, length, stride } => {
                let element = self.trimmed(module, element);
                module.intern_type(TypeKind::Array { element, length, stride })
            }
            TypeKind::Struct(data) => {
                let read = (0..).zip(&data.members).filter(|&(index, _)| self.read.contains(&(ty, index)));
                let mut members: Vec<_> = read.map(|(_, member)| member.clone()).collect();
                members.iter_mut().for_each(|member| member.ty = self.trimmed(module, member.ty));
                module.struct_type(StructType { members, ..StructType::clone(&data) })
            }
            _ => ty,
        };
        self.trimmed.insert(ty, trimmed);
        trimmed
    }
}
