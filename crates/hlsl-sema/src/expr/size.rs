//! `sizeof`, which measures a type as a byte-address buffer holds it.

use hlsl_syntax::ast;
use rustc_hash::FxHashMap;

use super::TypeOrValue;
use crate::{
    checker::Checker,
    decl::{DeclId, Modifiers, StructDef},
    hir::{ExprId, ExprKind, Value},
    types::{ObjectKind, Type},
};

impl Checker<'_> {
    pub(super) fn sizeof(&mut self, sizeof: ast::Sizeof<'_>) -> ExprId {
        let ty = match sizeof.ty() {
            Some(ty) => self.resolve_type_id(ty),
            None => self.measured_type(sizeof.operand()),
        };
        match Measurer::default().measure(&ty).and_then(|extent| u32::try_from(extent.size).ok()) {
            Some(size) => self.add(ExprKind::Literal(Value::Int(size.into())), Type::UINT, sizeof.offset()),
            None if ty.is_error() => self.error_expr(sizeof.offset()),
            None => self.fail(sizeof.offset(), format!("invalid application of 'sizeof' to '{ty}'")),
        }
    }

    fn measured_type(&mut self, operand: ast::Expr<'_>) -> Type {
        let inner = if let ast::Expr::Paren(paren) = operand { paren.inner() } else { operand };
        let id = match self.unevaluated(|checker| checker.type_or_value(inner)) {
            TypeOrValue::Type(ty, _) => return self.complete_at(ty, operand.offset()),
            TypeOrValue::Value(id) => id,
        };
        let modifiers = match &self.frame.body[id].kind {
            ExprKind::Local(local) => self.frame.body[*local].modifiers,
            ExprKind::Global(global) => global.var.modifiers,
            _ => Modifiers::empty(),
        };
        let ty = self.ty(id).clone();
        if modifiers.contains(Modifiers::EMPTY) { Type::array(ty, Some(0)) } else { ty }
    }
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// Measures each struct once, however often others contain it.
#[derive(Default)]
struct Measurer(FxHashMap<DeclId, Option<Extent>>);

impl Measurer {
    fn measure(&mut self, ty: &Type) -> Option<Extent> {
        match ty {
            Type::Array(array) => {
                let element = self.measure(&array.element)?;
                Some(Extent { size: element.size.checked_mul(array.length?.into())?, ..element })
            }
            Type::Struct(def) if let Some(&known) = self.0.get(&def.id) => known,
            Type::Struct(def) => {
                let extent = self.measure_struct(def);
                *self.0.entry(def.id).or_insert(extent)
            }
            Type::Object(object) => match object.kind {
                ObjectKind::BufferPointer => Some(Extent { size: 8, alignment: 8 }),
                ObjectKind::SpirvType => {
                    Some(Extent { size: object.int_arg(1)? as u64, alignment: object.int_arg(2)?.max(1) as u64 })
                }
                _ => None,
            },
            _ => {
                let scalar = ty.scalar().filter(|scalar| !scalar.is_literal())?;
                let bytes = if scalar.is_min_precision() { 2 } else { u64::from(scalar.bits() / 8) };
                Some(Extent { size: bytes * ty.flat_len(), alignment: bytes })
            }
        }
    }

    fn measure_struct(&mut self, def: &StructDef) -> Option<Extent> {
        let mut whole = Extent { size: 0, alignment: 1 };
        // The size of the integer that the last bit-fields share, and its bits still free.
        let (mut unit, mut free_bits) = (0, 0);
        for field in &def.fields {
            let extent = self.measure(&field.var.ty)?;
            let width = field.bit_width.map(u64::from);
            if width == Some(0) {
                free_bits = 0;
                continue;
            }
            if let Some(width) = width.filter(|&width| unit == extent.size && width <= free_bits) {
                free_bits -= width;
                continue;
            }
            (unit, free_bits) = width.map_or((0, 0), |width| (extent.size, (extent.size * 8).saturating_sub(width)));
            whole.size = whole.size.checked_next_multiple_of(extent.alignment)?.checked_add(extent.size)?;
            whole.alignment = whole.alignment.max(extent.alignment);
        }
        whole.size = whole.size.checked_next_multiple_of(whole.alignment)?;
        def.is_complete.then_some(whole)
    }
}
