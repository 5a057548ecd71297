//! The notation of SPIRV-Tools' assembler, with ids named after what they are.

use std::fmt::Write;

use rspirv::dr::{Instruction, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, Word};

use super::{Decoded, ParseError, plain_operand};

/// Prints a module so that `spirv-as` reads it back.
pub fn disassemble(words: &[Word]) -> Result<String, ParseError> {
    let decoded = Decoded::new(words)?;
    let mut printer = Printer::default();
    decoded.instructions.iter().for_each(|instruction| printer.learn(instruction));

    let (version, bound) = (words[1].to_be_bytes(), words[3]);
    let mut text = format!("; SPIR-V\n; Version: {}.{}\n; Bound: {bound}\n", version[1], version[2]);
    for instruction in &decoded.instructions {
        let result = instruction.result_id.map_or(String::new(), |id| format!("%{} =", printer.name(id)));
        let _ = write!(text, "{result:>14} Op{}", instruction.class.opname);
        if let Some(ty) = instruction.result_type {
            let _ = write!(text, " %{}", printer.name(ty));
        }
        for operand in &instruction.operands {
            let extended =
                decoded.extended_name(instruction).filter(|_| matches!(operand, Operand::LiteralExtInstInteger(_)));
            let _ = write!(text, " {}", extended.map_or_else(|| printer.operand(instruction, operand), Into::into));
        }
        text.push('\n');
    }
    Ok(text)
}

#[derive(Clone, Copy)]
enum Number {
    Signed,
    Half,
    Float,
}

#[derive(Default)]
struct Printer {
    names: FxHashMap<Word, String>,
    taken: FxHashSet<String>,
    /// How the literals that go with a type or a value are read, unless as unsigned.
    numbers: FxHashMap<Word, Number>,
}

impl Printer {
    fn name(&self, id: Word) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// Notes the name that `instruction` gives to an id, if it gives one.
    fn learn(&mut self, instruction: &Instruction) {
        use Operand::{IdRef, LiteralBit32, LiteralString, StorageClass};
        let id = instruction.result_id.unwrap_or(0);
        if let Some(&number) = instruction.result_type.and_then(|ty| self.numbers.get(&ty)) {
            self.numbers.insert(id, number);
        }
        let sized =
            |width, names: [&str; 4]| names[[8, 16, 32].iter().position(|&w| w == width).unwrap_or(3)].to_owned();
        let name = match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name, [IdRef(target), LiteralString(name)]) => return self.assign(*target, name),
            (Op::TypeVoid, _) => "void".to_owned(),
            (Op::TypeBool, _) => "bool".to_owned(),
            (Op::ConstantTrue, _) => "true".to_owned(),
            (Op::ConstantFalse, _) => "false".to_owned(),
            (Op::TypeInt, &[LiteralBit32(width), LiteralBit32(0)]) => {
                sized(width, ["uchar", "ushort", "uint", "ulong"])
            }
            (Op::TypeInt, &[LiteralBit32(width), _]) => {
                self.numbers.insert(id, Number::Signed);
                sized(width, ["char", "short", "int", "long"])
            }
            (Op::TypeFloat, &[LiteralBit32(width), ..]) => {
                self.numbers.insert(id, if width == 16 { Number::Half } else { Number::Float });
                sized(width, ["fp8", "half", "float", "double"])
            }
            (Op::TypeVector, [IdRef(element), LiteralBit32(count)]) => format!("v{count}{}", self.name(*element)),
            (Op::TypeMatrix, [IdRef(column), LiteralBit32(count)]) => format!("mat{count}{}", self.name(*column)),
            (Op::TypeArray, [IdRef(element), IdRef(length)]) => {
                format!("_arr_{}_{}", self.name(*element), self.name(*length))
            }
            (Op::TypeRuntimeArray, [IdRef(element)]) => format!("_runtimearr_{}", self.name(*element)),
            (Op::TypePointer, [StorageClass(class), IdRef(pointee)]) => {
                format!("_ptr_{class:?}_{}", self.name(*pointee))
            }
            (Op::Constant, [value]) => {
                let ty = self.name(instruction.result_type.unwrap_or(0));
                format!("{ty}_{}", self.operand(instruction, value).trim_end_matches(".0").replace('-', "n"))
            }
            _ => return,
        };
        self.assign(id, &name);
    }

    fn assign(&mut self, id: Word, wanted: &str) {
        if self.names.contains_key(&id) {
            return;
        }
        let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while name.bytes().all(|byte| byte.is_ascii_digit()) || !self.taken.insert(name.clone()) {
            let _ = write!(name, "_{id}");
        }
        self.names.insert(id, name);
    }

    fn operand(&self, instruction: &Instruction, operand: &Operand) -> String {
        let typed_like = match instruction.class.opcode {
            Op::Constant | Op::SpecConstant => instruction.result_type,
            Op::Switch => instruction.operands[0].id_ref_any(),
            _ => None,
        };
        let number = typed_like.and_then(|id| self.numbers.get(&id));
        match (operand, number) {
            (Operand::LiteralString(text), _) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            (&Operand::LiteralBit32(bits), Some(Number::Signed)) => (bits as i32).to_string(),
            (&Operand::LiteralBit64(bits), Some(Number::Signed)) => (bits as i64).to_string(),
            (&Operand::LiteralBit32(bits), Some(Number::Half)) => float(half::f16::from_bits(bits as u16).to_f32(), 16),
            (&Operand::LiteralBit32(bits), Some(Number::Float)) => float(f32::from_bits(bits), 128),
            (&Operand::LiteralBit64(bits), Some(Number::Float)) => float(f64::from_bits(bits), 1024),
            _ => operand.id_ref_any().map_or_else(|| plain_operand(operand), |id| format!("%{}", self.name(id))),
        }
    }
}

/// The assembler spells infinities and NaNs as hexadecimal floats with the first exponent that is out of range.
fn float(value: impl Into<f64> + std::fmt::Debug + Copy, overflow_exponent: u32) -> String {
    let wide: f64 = value.into();
    if wide.is_finite() {
        return format!("{value:?}");
    }
    let (sign, fraction) = (if wide.is_sign_negative() { "-" } else { "" }, if wide.is_nan() { ".8" } else { "" });
    format!("{sign}0x1{fraction}p+{overflow_exponent}")
}
