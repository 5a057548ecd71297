//! "Did you mean".

use hlsl_syntax::Loc;
use smol_str::SmolStr;

use crate::{
    builtin_types,
    env::SymbolTable,
    intrinsics::{self, Namespace},
};

/// An undeclared name, waiting for the unit to compare it with the globals.
#[derive(Debug)]
pub(crate) struct Misspelling {
    pub(crate) loc: Loc,
    pub(crate) name: SmolStr,
    pub(crate) is_type: bool,
    /// The closest local or field.
    pub(crate) nearby: Option<SmolStr>,
}

impl Misspelling {
    pub(crate) fn suggestion(&self, table: &SymbolTable) -> Option<String> {
        let declared = table.symbols().filter(|symbol| !self.is_type || symbol.entity.is_type());
        let mut built_in = builtin_types::common_names();
        if !self.is_type {
            let names = intrinsics::names(Namespace::Global).chain(intrinsics::constant_names(Namespace::Global));
            built_in.extend(names.map(String::from));
        }
        let own = self.nearby.as_deref().into_iter().chain(declared.map(|symbol| symbol.name.as_str()));
        let closest_own = closest(&self.name, own);
        let candidates = closest_own.into_iter().chain(closest(&self.name, built_in.iter().map(String::as_str)));
        candidates.min_by_key(|candidate| distance(&self.name, candidate)).map(String::from)
    }
}

/// The candidate that `name` is most likely a slip for, whatever their order.
pub(crate) fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let limit = (name.len() + 1) / 3;
    let near = candidates.filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= limit);
    let scored = near.map(|candidate| (distance(name, candidate), candidate));
    scored.filter(|(distance, _)| *distance <= limit).min().map(|(_, candidate)| candidate)
}

/// Names this long are not slips of the hand, and comparing them takes quadratic time.
const MAX_COMPARED_LENGTH: usize = 128;

fn distance(a: &str, b: &str) -> usize {
    match a.eq_ignore_ascii_case(b) {
        true => 0,
        false if a.len() > MAX_COMPARED_LENGTH => usize::MAX,
        false => strsim::osa_distance(a, b),
    }
}
