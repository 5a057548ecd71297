//! Drops the global variables that nothing needs.

use spirv::StorageClass;

use super::Options;
use crate::{Flags, Module, Value, ValueMap};

pub(super) fn drop_unused(module: &mut Module, options: &Options) {
    let mut used = ValueMap::new(module, false);
    let in_code = module.code.all().flat_map(|inst| module.operands(inst));
    let in_interfaces = module.entry_points.iter().flat_map(|entry| &entry.interface);
    in_code.chain(in_interfaces).filter(|operand| operand.is_item()).for_each(|&item| used[item] = true);

    // A buffer's decoration may name its counter.
    let decorations =
        module.globals.iter().filter(|&&global| used[global]).flat_map(|&global| module.decorations(global));
    let named: Vec<Value> =
        decorations.flat_map(|decoration| &decoration.operands).copied().filter(|operand| operand.is_item()).collect();
    named.into_iter().for_each(|item| used[item] = true);

    let is_needed = |&global: &Value| {
        let Some((class, pointee)) = module.as_pointer(module.ty(global)) else { return true };
        let is_illegal = class == StorageClass::Private && !module.is_storable(pointee);
        used[global] || module.flags(global).contains(Flags::KEEP) || options.keep_unused_globals && !is_illegal
    };
    module.globals = module.globals.iter().copied().filter(is_needed).collect();
}
