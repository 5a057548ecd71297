//! Keeps debug information true while calls are inlined and variables become SSA values.
//!
//! Inlined code gets locations that remember the call. A described variable that becomes a slot is described anew
//! whenever the slot changes:
//!
//! ```text
//! v = Variable; Describe x v; Store v a; Store v b   =>   Describe x a; Describe x b
//! ```

use rustc_hash::FxHashMap;

use super::Cloner;
use super::shadow::{MAX_SPLIT_PARTS, Shape};
use super::slots::Slot;
use crate::debug::Site;
use crate::passes::writer::Values;
use crate::{Location, Op, Type, Value};

#[derive(Default)]
pub(super) struct Tracking {
    /// The new location of the innermost call that is being inlined; zero outside any, or without debug information.
    pub call: Location,
    /// The new location of each old one, by call.
    inlined: FxHashMap<(Location, Location), Location>,
    /// The variable that each slot is part of, and then the path to that part.
    watched: FxHashMap<Slot, Values>,
}

impl Cloner<'_> {
    /// Gives the code that follows the location of the source instruction `inst`.
    #[inline]
    pub(super) fn locate(&mut self, inst: Value) {
        let location = self.source[inst].location;
        self.out.location = if self.debug.call == 0 { location } else { self.inlined_location(location) };
    }

    /// Notes that the call at the cursor is inlined, and gives the previous [`Tracking::call`].
    pub(super) fn enter_call(&mut self) -> Location {
        let call = if self.out.debug.is_empty() { 0 } else { self.out.location };
        std::mem::replace(&mut self.debug.call, call)
    }

    /// Puts the current call at the outer end of the chain of calls that `location` was already inlined at.
    #[cold]
    fn inlined_location(&mut self, mut location: Location) -> Location {
        let (call, mut chain) = (self.debug.call, Vec::new());
        let mut outer = loop {
            match (self.debug.inlined.get(&(location, call)), self.out.debug.site(location)) {
                (Some(&known), _) => break known,
                (None, None) => break location,
                (None, Some(site)) => {
                    chain.push((location, site));
                    location = site.inlined_at;
                    if location == 0 {
                        break call;
                    }
                }
            }
        };
        for (location, site) in chain.into_iter().rev() {
            outer = self.out.debug.add_site(Site { inlined_at: outer, ..site });
            self.debug.inlined.insert((location, call), outer);
        }
        outer
    }

    /// Clones an [`Op::Describe`].
    #[cold]
    pub(super) fn describe(&mut self, operands: &[Value]) {
        let (subject, mut part) = (self.lookup(operands[1]), Values::from(operands));
        part.remove(1);
        if self.points_to_slots(subject) {
            self.watch(subject, &mut part)
        } else {
            self.report(None, subject, &mut part)
        }
    }

    fn watch(&mut self, pointer: Value, part: &mut Values) {
        match self.shadows.shape(pointer) {
            Some(Shape::Slot(slot)) => match self.slots.get(slot) {
                data if data.home.is_none() => {
                    self.debug.watched.insert(slot, part.clone());
                    self.report(None, data.value, part);
                }
                // Consumers take memory only for a whole variable.
                data => {
                    data.home.filter(|_| part.len() == 1).into_iter().for_each(|home| self.report(None, home, part))
                }
            },
            Some(Shape::Group) => {
                for position in 0..self.shadows.parts(pointer).len() {
                    part.push(Value::literal(position as u32));
                    self.watch(self.shadows.parts(pointer)[position], part);
                    part.pop();
                }
            }
            _ => {}
        }
    }

    /// Sets a slot, and tells a debugger.
    #[inline]
    pub(super) fn assign(&mut self, slot: Slot, value: Value) {
        if !self.debug.watched.is_empty() {
            self.report_change(slot, value);
        }
        self.slots.set(slot, value);
    }

    #[cold]
    fn report_change(&mut self, slot: Slot, new: Value) {
        if let Some(mut part) = self.debug.watched.get(&slot).cloned() {
            self.report(Some(self.slots.get(slot).value), new, &mut part);
        }
    }

    /// Describes the leaves of `new` that differ from those of `old`.
    fn report(&mut self, old: Option<Value>, new: Value, part: &mut Values) {
        match self.shadows.shape(new) {
            _ if old == Some(new) => {}
            None if self.out.is_undef(new) => {}
            None => {
                let mut operands = part.clone();
                operands.insert(1, new);
                self.out.push(Op::Describe, Type::VOID, &operands);
                self.fuel = self.fuel.saturating_sub(1);
            }
            Some(Shape::Aggregate) if self.out.weight(self.shadows.ty(new)) <= MAX_SPLIT_PARTS => {
                let old = old.filter(|&old| self.shadows.shape(old) == Some(Shape::Aggregate));
                for position in 0..self.shadows.parts(new).len() {
                    part.push(Value::literal(position as u32));
                    self.report(
                        old.map(|old| self.shadows.parts(old)[position]),
                        self.shadows.parts(new)[position],
                        part,
                    );
                    part.pop();
                }
            }
            Some(_) => {}
        }
    }
}
