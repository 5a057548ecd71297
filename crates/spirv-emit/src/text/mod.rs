//! Modules as text. rspirv's grammar decodes the words; the two notations differ in how they spell the result.

mod assembly;
mod listing;

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar::{ExtInstOp, InstructionTable, ext_inst_table};
use rustc_hash::FxHashMap;
use spirv::{Op, Word};

pub use assembly::disassemble;
pub use listing::listing;

/// Why some words are not a SPIR-V module.
pub type ParseError = rspirv::binary::ParseState;

/// A module as a flat list of instructions.
#[derive(Default)]
struct Decoded {
    instructions: Vec<Instruction>,
    instruction_sets: FxHashMap<Word, &'static InstructionTable<ExtInstOp>>,
}

impl Decoded {
    fn new(words: &[Word]) -> Result<Decoded, ParseError> {
        let mut decoded = Decoded::default();
        parse_words(words, &mut decoded)?;
        Ok(decoded)
    }

    /// The name of the operation that an `OpExtInst` stands for.
    fn extended_name(&self, instruction: &Instruction) -> Option<&'static str> {
        let [Operand::IdRef(set), Operand::LiteralExtInstInteger(number), ..] = instruction.operands[..] else {
            return None;
        };
        Some(self.instruction_sets.get(&set)?.lookup_opcode(number)?.opname)
    }
}

impl Consumer for Decoded {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if let (Op::ExtInstImport, [Operand::LiteralString(name)]) = (instruction.class.opcode, &*instruction.operands)
        {
            self.instruction_sets.extend(instruction.result_id.zip(ext_inst_table(name)));
        }
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}

/// An enumerant, a mask or a number, as the specification spells it.
fn plain_operand(operand: &Operand) -> String {
    match operand {
        Operand::FPRoundingMode(mode) => format!("{mode:?}"),
        _ => operand.disassemble(),
    }
}
