//! The text form, which [`Module`](crate::Module) prints with `Display` and parses with `FromStr`.
//!
//! ```text
//! $0 = struct "Params" !Block { f32x4 "tint" !Offset(0) }
//! @0 = Variable ptr<Uniform, $0> "params" [READ_ONLY] !Binding(0)
//! entry Fragment "main" #0 !OriginUpperLeft
//! fn #0 "main" void {
//!   %0 = AccessChain ptr<Uniform, f32x4> @0 i32(0)
//!   %1 = Load f32x4 %0
//!   Return
//! }
//! ```
//!
//! A line holds the opcode, the type (if the line defines a value), the operands, and then the name, flags and
//! decorations. Regions follow their construct in braces. Source locations and the debug table are left out, so a
//! `Describe` is printed but not parsed.

mod parse;
mod print;

pub use parse::ParseError;
