//! Builds a `Switch` from C-style cases.
//!
//! Cases that fall through share one region, in which each but the last is guarded by where it was entered:
//!
//! ```text
//! case 1: A; case 2: B; case 3: C; break;   =>   case 1, 2, 3: if (x == 1) A; if (x == 1 || x == 2) B; C;
//! ```
//!
//! So no pass has to know about fall-through, and invocations reconverge before the shared code.

use spirv::Op as S;

use crate::{Builder, Flags, Op, Region, Type, Value};

/// A switch under construction; see [`Builder::begin_switch`].
pub struct SwitchBuilder {
    /// The construct, which `break` exits.
    pub construct: Value,
    selector: Value,
    /// Constant labels with their region's position.
    labels: Vec<(Value, u32)>,
    default: Option<u32>,
    last_region: Option<Region>,
    region_count: u32,
    /// The first instruction of the last region's current case, or rather the one before it.
    before_case: Option<Value>,
    /// How many of `labels` are already part of `entered`.
    tested_labels: usize,
    /// Whether the last region was entered at a label before the current case.
    entered: Option<Value>,
    /// Stands for "no label matches" until all labels are known.
    unmatched: Option<Value>,
}

impl Builder {
    /// Begins a switch on an integer. Call [`Builder::begin_case`] at each label, and [`Builder::end_switch`] last.
    pub fn begin_switch(&mut self, selector: Value, flags: Flags) -> SwitchBuilder {
        SwitchBuilder {
            construct: self.begin(Op::Switch, &[selector], flags, 0),
            selector,
            labels: Vec::new(),
            default: None,
            last_region: None,
            region_count: 0,
            before_case: None,
            tested_labels: 0,
            entered: None,
            unmatched: None,
        }
    }

    /// Places a label: the bits of a `case` value, or `None` for `default`. Open code before it falls through.
    pub fn begin_case(&mut self, switch: &mut SwitchBuilder, label: Option<u64>) {
        if self.parent(switch.construct).is_none() {
            return;
        }
        match switch.last_region {
            Some(region) if self.is_reachable() => self.guard_case(switch, region),
            _ => self.begin_case_region(switch),
        }
        let position = switch.region_count - 1;
        match label {
            Some(bits) => {
                let ty = self.ty(switch.selector);
                switch.labels.push((self.constant(ty, bits), position));
            }
            None => switch.default = Some(position),
        }
    }

    fn begin_case_region(&mut self, switch: &mut SwitchBuilder) {
        let region = self.add_region_after(switch.construct, switch.last_region);
        self.enter(region);
        switch.last_region = Some(region);
        switch.region_count += 1;
        (switch.before_case, switch.entered, switch.tested_labels) = (None, None, switch.labels.len());
    }

    /// Wraps the code since the last label in a test that the switch went to that label or an earlier one.
    fn guard_case(&mut self, switch: &mut SwitchBuilder, region: Region) {
        let first = switch.before_case.map_or(self.first(region), |before| self.next(before));
        let code: Vec<Value> = std::iter::successors(first, |&inst| self.next(inst)).collect();
        if code.is_empty() {
            return;
        }
        let mut entered = self.matches_any(switch.selector, &switch.labels[switch.tested_labels..], switch.entered);
        switch.tested_labels = switch.labels.len();
        if switch.default == Some(switch.region_count - 1) && switch.unmatched.is_none() {
            let unmatched = self.create(S::LogicalNot, Type::BOOL, &[]);
            self.insert_before(switch.construct, unmatched);
            switch.unmatched = Some(unmatched);
            entered = Some(self.either(entered, unmatched));
        }
        switch.entered = entered;
        let guard = self.begin_if(entered.expect("a case has a label"), Flags::empty());
        let guarded = self.region(guard, 0);
        for inst in code {
            self.detach(inst);
            self.append(guarded, inst);
        }
        self.end(guard);
        switch.before_case = Some(guard);
    }

    fn either(&mut self, first: Option<Value>, second: Value) -> Value {
        first.map_or(second, |first| self.emit(S::LogicalOr, Type::BOOL, &[first, second]))
    }

    fn matches_any(&mut self, selector: Value, labels: &[(Value, u32)], or: Option<Value>) -> Option<Value> {
        labels.iter().fold(or, |any, &(label, _)| {
            let equal = self.emit(S::IEqual, Type::BOOL, &[selector, label]);
            Some(self.either(any, equal))
        })
    }

    /// Ends a switch, and goes on after it.
    pub fn end_switch(&mut self, mut switch: SwitchBuilder) {
        let construct = switch.construct;
        if self.parent(construct).is_some() {
            if switch.default.is_none() {
                self.exit(construct, &[]);
                self.begin_case(&mut switch, None);
            }
            let mut operands = vec![switch.selector, Value::literal(switch.default.expect("added above"))];
            operands.extend(switch.labels.iter().flat_map(|&(label, position)| [label, Value::literal(position)]));
            self.set_operands(construct, &operands);
        }
        self.end(construct);
        if let Some(unmatched) = switch.unmatched {
            let matched = self.matches_any(switch.selector, &switch.labels, None);
            let matched = matched.unwrap_or_else(|| self.const_bool(false));
            self.set_operands(unmatched, &[matched]);
            while let Some(test) = self.next(construct) {
                self.detach(test);
                self.insert_before(unmatched, test);
            }
        }
    }
}
