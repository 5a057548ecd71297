//! The sizes that SPIR-V's "universal limits" let a module count on.

use crate::emitter::Emitter;

/// The most that there may be of something.
pub(crate) struct Limit(usize, &'static str);

pub(crate) const NESTING: Limit = Limit(1023, "levels of control flow, after inlining");
pub(crate) const SWITCH_CASES: Limit = Limit(16_383, "cases in a switch");
pub(crate) const STRUCT_MEMBERS: Limit = Limit(16_383, "members in a struct or a constant buffer");
pub(crate) const ELEMENTS: Limit = Limit(65_532, "elements in an array that is built as one value");
pub(crate) const PARAMETERS: Limit = Limit(255, "parameters of a function that is not inlined");
pub(crate) const GLOBALS: Limit = Limit(65_535, "global variables");
pub(crate) const IDS: Limit = Limit(4_194_303, "values in a module");

impl Emitter<'_> {
    /// Whether `count` is allowed. If not, that is reported.
    #[inline]
    pub fn is_within(&mut self, Limit(most, what): Limit, count: usize) -> bool {
        if count > most {
            self.error(format!("SPIR-V allows at most {most} {what}"));
        }
        count <= most
    }
}
