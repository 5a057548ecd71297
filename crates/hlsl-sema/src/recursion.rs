//! Finds cycles of calls, which no GPU can run.

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Program, decl::DeclId, hir::Definition};

impl Program {
    /// An error that shows a cycle of calls reachable from the `roots`, if there is one.
    /// As in DXC, recursion in code that no entry point reaches is no fault.
    pub fn recursion<'a>(&'a self, roots: impl IntoIterator<Item = &'a Definition>) -> Option<Diagnostic> {
        let mut is_open: FxHashMap<DeclId, bool> = FxHashMap::default();
        // The chain of calls being followed, each with how many of its callees have been taken.
        let mut path: Vec<(&Definition, usize)> = Vec::new();
        for root in roots {
            is_open.insert(root.function.id, true);
            path.push((root, 0));
            while let Some((caller, taken)) = path.last_mut() {
                let Some((callee, _)) = caller.callees.get(*taken) else {
                    is_open.insert(caller.function.id, false);
                    path.pop();
                    continue;
                };
                *taken += 1;
                match (is_open.get(&callee.id), self.definition(callee.id)) {
                    (Some(true), _) => return Some(describe(&path, callee.id)),
                    (None, Some(definition)) => {
                        is_open.insert(callee.id, true);
                        path.push((definition, 0));
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

fn describe(path: &[(&Definition, usize)], repeated: DeclId) -> Diagnostic {
    let cycle = &path[path.iter().position(|(caller, _)| caller.function.id == repeated).unwrap_or(0)..];
    let first = &cycle[0].0.function;
    let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|(caller, _)| caller.function.name().as_str()).collect();
    let mut error =
        Diagnostic::error(first.result.loc, format!("recursive functions are not allowed: {}", names.join(" -> ")));
    for (caller, taken) in cycle {
        let (callee, offset) = &caller.callees[taken - 1];
        error.note(caller.body.loc(*offset), format!("'{}' calls '{}' here", caller.function.name(), callee.name()));
    }
    error
}
