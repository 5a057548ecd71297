//! Inline SPIR-V: the `vk::ext_*` attributes and the types `vk::SpirvType` and `vk::SpirvOpaqueType`.

use hlsl_sema::{
    attribute::{Attribute, AttributeArg, AttributeKind, Attributes},
    decl::{Function, Param, ParamMode},
    hir::{self, ExprId},
    types::{ObjectKind, ObjectType, TemplateArg, Type},
};
use hlslc_ir::{self as ir, Decoration, Op, TypeKind, Value};
use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use crate::{
    context::{Context, Lowered},
    interface::retention,
};

#[derive(Default)]
pub(crate) struct InlineSpirv {
    /// The types that `vk::ext_type_def` functions have defined, by the id that `vk::ext_type` gives.
    types: FxHashMap<i64, ir::Type>,
    /// Whether unused inputs and resources have to stay; see [`retention`].
    pub needs_whole_interface: bool,
}

impl<'a> Context<'a> {
    /// Declares the capabilities and extensions that the attributes of something in use ask for.
    #[inline]
    pub fn require_declared(&mut self, attributes: &Attributes) {
        for attribute in attributes.iter() {
            match (attribute.kind, attribute.uint(0), attribute.string(0)) {
                (AttributeKind::VkExtCapability, Some(word), _) if !self.b.capabilities.contains(&word) => {
                    self.b.capabilities.push(word);
                }
                (AttributeKind::VkExtExtension, _, Some(name)) => {
                    self.inline_spirv.needs_whole_interface |= retention::is_opaque_extension(name);
                    self.b.require_extension(name);
                }
                _ => {}
            }
        }
    }

    /// The storage class that `vk::ext_storage_class` names, unless that is `Function`.
    pub fn requested_storage_class(&mut self, attributes: &Attributes) -> Lowered<Option<StorageClass>> {
        let Some(attribute) = attributes.get(AttributeKind::VkExtStorageClass) else { return Ok(None) };
        let class = self.enumerant(attribute, "storage class", StorageClass::from_u32)?;
        Ok(Some(class).filter(|&class| class != StorageClass::Function))
    }

    fn enumerant<T>(&mut self, attribute: &Attribute, what: &str, decode: fn(u32) -> Option<T>) -> Lowered<T> {
        let word = attribute.uint(0).unwrap_or(u32::MAX);
        decode(word).ok_or_else(|| self.error_at(attribute.loc, format!("{word} is not a known SPIR-V {what}")))
    }

    /// Gives `target` the decorations that `vk::ext_decorate` and its kin ask for.
    pub fn decorate_as_declared(&mut self, target: Value, attributes: &Attributes) -> Lowered<()> {
        for decoration in self.declared_decorations(attributes)? {
            self.b.decorate(target, decoration);
        }
        Ok(())
    }

    /// The decorations of a function itself. Those of one that the pipeline calls are for its outputs.
    pub fn function_decorations(&mut self, function: &Function) -> Lowered<Vec<Decoration>> {
        if self.interface.is_entry_point(function) || function.result.semantic.is_some() {
            return Ok(Vec::new());
        }
        self.declared_decorations(&function.result.attributes)
    }

    pub fn declared_decorations(&mut self, attributes: &Attributes) -> Lowered<Vec<Decoration>> {
        use AttributeKind::{VkExtDecorate, VkExtDecorateId, VkExtDecorateString};
        let decorating =
            attributes.iter().filter(|a| matches!(a.kind, VkExtDecorate | VkExtDecorateId | VkExtDecorateString));
        decorating
            .map(|attribute| {
                let kind = self.enumerant(attribute, "decoration", spirv::Decoration::from_u32)?;
                let operands = attribute.args[1..].iter().map(|arg| self.decoration_operand(attribute, arg));
                Ok(Decoration { kind, operands: operands.collect::<Lowered<_>>()? })
            })
            .collect()
    }

    fn decoration_operand(&mut self, attribute: &Attribute, arg: &AttributeArg) -> Lowered<Value> {
        let operand = match arg {
            AttributeArg::Int(word) => Some(self.b.literal(*word as u32)),
            AttributeArg::Float(number) => Some(self.b.literal((*number as f32).to_bits())),
            AttributeArg::String(text) => Some(self.b.literal_string(text)),
            AttributeArg::Expr(fragment) => match &fragment.body[fragment.root] {
                hir::Expr { kind: hir::ExprKind::Literal(scalar), ty, .. } => Some(self.literal(ty, *scalar)),
                hir::Expr { kind: hir::ExprKind::Global(global), .. }
                    if global.var.attributes.has(AttributeKind::VkConstantId) =>
                {
                    let place = crate::interface::global_place(self, global)?;
                    Some(self.load(&place)?.value)
                }
                _ => None,
            },
        };
        operand.ok_or_else(|| self.error_at(attribute.loc, "the operands of a decoration must be constants"))
    }

    pub fn inline_type(&mut self, object: &ObjectType) -> Lowered<ir::Type> {
        let first = object.int_arg(0).unwrap_or(0);
        if object.kind == ObjectKind::ExtType {
            let defined = self.inline_spirv.types.get(&first).copied();
            return defined
                .ok_or_else(|| self.error(format!("no vk::ext_type_def function has defined type {first} yet")));
        }
        let skipped = if object.kind == ObjectKind::SpirvType { 3 } else { 1 };
        let mut operands = Vec::new();
        for ty in object.args.iter().skip(skipped).filter_map(TemplateArg::as_type) {
            self.push_type_operand(ty, &mut operands)?;
        }
        Ok(self.type_from_words(first as u32, operands))
    }

    fn push_type_operand(&mut self, ty: &Type, operands: &mut Vec<Value>) -> Lowered<()> {
        match ty.as_object().map(|object| (object.kind, object)) {
            Some((ObjectKind::IntegralConstant, constant)) => {
                operands.push(self.literal(&constant.element, hir::Value::Int(constant.int_arg(0).unwrap_or(0))));
            }
            Some((ObjectKind::SpirvLiteral, literal)) => {
                let constant = literal.element.as_object().unwrap_or(literal);
                let (Some(number), Some(_)) = (constant.int_arg(0), constant.element.scalar()) else {
                    return Err(self.error("the argument of vk::Literal must be a vk::integral_constant"));
                };
                let value = self.literal(&constant.element, hir::Value::Int(number));
                self.push_literal(value, operands)?;
            }
            _ => {
                // What a physical pointer points to needs a layout.
                let is_pointee = operands[..] == [Value::literal(StorageClass::PhysicalStorageBuffer as u32)];
                let lowered = if is_pointee { crate::layout::pointee_type(self, ty) } else { self.ir_type(ty) }?;
                operands.push(self.b.type_ref(lowered));
            }
        }
        Ok(())
    }

    /// SPIR-V forbids declaring most types twice, so those that the IR knows must be recognised.
    fn type_from_words(&mut self, opcode: u32, operands: Vec<Value>) -> ir::Type {
        let word = |index: usize| operands.get(index).and_then(|&operand| self.b.as_literal(operand));
        let ty = |index: usize| operands.get(index).filter(|&&o| self.b.op(o) == Op::TypeRef).map(|&o| self.b.ty(o));
        let known = || {
            Some(match (S::from_u32(opcode)?, operands.len()) {
                (S::TypeBool, 0) => TypeKind::Bool,
                (S::TypeInt, 2) => TypeKind::Int {
                    width: word(0).filter(|w| matches!(w, 8 | 16 | 32 | 64))? as u8,
                    signed: word(1)? != 0,
                },
                (S::TypeFloat, 1) => TypeKind::Float { width: word(0).filter(|w| matches!(w, 16 | 32 | 64))? as u8 },
                (S::TypeVector, 2) => {
                    TypeKind::Vector { element: ty(0)?, count: word(1).filter(|n| (2..=4).contains(n))? }
                }
                (S::TypeArray, 2) => {
                    TypeKind::Array { element: ty(0)?, length: self.b.as_constant(operands[1])? as u32, stride: None }
                }
                (S::TypePointer, 2) => TypeKind::Pointer { class: StorageClass::from_u32(word(0)?)?, pointee: ty(1)? },
                (S::TypeSampler, 0) => TypeKind::Sampler,
                (S::TypeSampledImage, 1) => TypeKind::SampledImage { image: ty(0)? },
                (S::TypeRayQueryKHR, 0) => TypeKind::RayQuery,
                (S::TypeAccelerationStructureKHR, 0) => TypeKind::AccelerationStructure,
                _ => return None,
            })
        };
        let kind = known().unwrap_or_else(|| TypeKind::Opaque { opcode, operands: operands[..].into() });
        self.b.intern_type(kind)
    }

    /// Appends the words of a scalar constant.
    fn push_literal(&mut self, constant: Value, operands: &mut Vec<Value>) -> Lowered<()> {
        let bits =
            self.b.as_constant(constant).ok_or_else(|| self.error("a vk::ext_literal argument must be a constant"))?;
        operands.push(self.b.literal(bits as u32));
        if self.b.bit_width(self.b.ty(constant)) == 64 {
            operands.push(self.b.literal((bits >> 32) as u32));
        }
        Ok(())
    }

    /// Calls a function that stands for an instruction or defines a type.
    pub fn call_inline_spirv(&mut self, function: &Function, args: &[ExprId]) -> Lowered<Value> {
        let attributes = &function.result.attributes;
        self.require_declared(attributes);
        let definition = attributes.get(AttributeKind::VkExtTypeDef);
        let mut operands = Vec::new();
        for (param, &arg) in function.params.iter().zip(args) {
            self.push_argument(param, arg, definition.is_some(), &mut operands)?;
        }
        if let Some(definition) = definition {
            let ty = self.type_from_words(definition.uint(1).unwrap_or(0), operands);
            self.inline_spirv.types.insert(definition.int(0).unwrap_or(0), ty);
            return self.undefined(&function.result.ty);
        }
        let instruction = attributes.get(AttributeKind::VkExtInstruction).expect("it has one of the two attributes");
        let (opcode, plain) = (instruction.uint(0).unwrap_or(0), self.ir_type(&function.result.ty)?);
        let ty = self.adopt_layout(plain, &mut operands)?;
        let result = match instruction.string(1).filter(|set| !set.is_empty()) {
            Some(set) => {
                self.inline_spirv.needs_whole_interface |= retention::is_opaque_instruction_set(set);
                operands.splice(0..0, [self.b.ext_set(set), self.b.literal(opcode)]);
                self.b.emit(S::ExtInst, ty, &operands)
            }
            None => self.raw_instruction(opcode, ty, operands),
        };
        self.decorate_as_declared(result, attributes)?;
        self.relayout(result, plain)
    }

    /// What an instruction loads or stores must have the layout of what its first operand points to. Gives that to the
    /// other operands, and gives the type of the result.
    fn adopt_layout(&mut self, result: ir::Type, operands: &mut [Value]) -> Lowered<ir::Type> {
        let Some((_, pointee)) = operands.first().and_then(|&first| self.b.as_pointer(self.b.ty(first))) else {
            return Ok(result);
        };
        for operand in &mut operands[1..] {
            if self.logically_match(self.b.ty(*operand), pointee) {
                *operand = self.relayout(*operand, pointee)?;
            }
        }
        Ok(if self.logically_match(result, pointee) { pointee } else { result })
    }

    fn raw_instruction(&mut self, opcode: u32, ty: ir::Type, mut operands: Vec<Value>) -> Value {
        let words: Option<Vec<u32>> = operands.iter().map(|&operand| self.b.as_literal(operand)).collect();
        match (S::from_u32(opcode), words.as_deref()) {
            (Some(S::Constant), Some(&[word])) => self.b.constant(ty, word.into()),
            (Some(S::Constant), Some(&[low, high])) => self.b.constant(ty, u64::from(high) << 32 | u64::from(low)),
            (Some(S::ConstantNull), _) => self.b.zero(ty),
            (Some(op), _) if Op::Spv(op).is_terminator() => self.b.emit(op, ty, &operands),
            _ => {
                operands.insert(0, self.b.literal(opcode));
                self.b.emit(Op::Inline, ty, &operands)
            }
        }
    }

    fn push_argument(
        &mut self,
        param: &Param,
        arg: ExprId,
        defines_type: bool,
        operands: &mut Vec<Value>,
    ) -> Lowered<()> {
        let attributes = &param.var.attributes;
        self.require_declared(attributes);
        if attributes.has(AttributeKind::VkExtLiteral) {
            let constant = self.value(arg)?;
            if constant.ty == Type::String {
                let text = self.b.text(constant.value).to_owned();
                operands.push(self.b.literal_string(&text));
                return Ok(());
            }
            return self.push_literal(constant.value, operands);
        }
        let operand = match param.mode() {
            ParamMode::In => self.value(arg)?.value,
            _ if defines_type => {
                let ty = self.ir_type(&param.var.ty)?;
                self.b.type_ref(ty)
            }
            _ => {
                let place = self.place(arg)?;
                self.pointer(&place)?
            }
        };
        operands.push(operand);
        Ok(())
    }
}
