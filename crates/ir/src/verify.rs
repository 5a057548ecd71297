//! The IR's invariants, in executable form. The typing of SPIR-V's own operations is `spirv-val`'s business, except for
//! those that passes take apart and put together.

use spirv::Op as S;

use crate::{Function, Module, Op, Region, Type, Value, ValueMap};

type Verdict = Result<(), &'static str>;

fn ensure(holds: bool, complaint: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(complaint) }
}

impl Module {
    /// Checks the rules that [`Op`] documents, and describes the first instruction that breaks one.
    pub fn verify(&self) -> Result<(), String> {
        let mut visible = ValueMap::new(self, false);
        self.globals.iter().for_each(|&global| visible[global] = true);
        for function in self.functions.values() {
            let mut verifier = Verifier { module: self, function, visible: &mut visible, open: Vec::new(), at: None };
            verifier.region(function.body).map_err(|complaint| {
                let inst = verifier.at.map(|inst| format!(": {}", self.describe(inst))).unwrap_or_default();
                format!("in '{}', {complaint}{inst}", function.name)
            })?;
        }
        Ok(())
    }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    visible: &'a mut ValueMap<bool>,
    /// The enclosing constructs, each with whether we are in its continuing region.
    open: Vec<(Value, bool)>,
    at: Option<Value>,
}

impl Verifier<'_> {
    fn region(&mut self, region: Region) -> Verdict {
        let module = self.module;
        ensure(module.first(region).is_some(), "a region is empty")?;
        for inst in module.insts(region) {
            self.at = Some(inst);
            self.placement(inst, region)?;
            self.operands(inst)?;
            self.types(inst)?;
            for (position, child) in module.regions(inst).enumerate() {
                let is_continuing = module.op(inst) == Op::Loop && position == 1;
                let carried = || module.params(module.region(inst, 0));
                carried().for_each(|param| self.visible[param] = is_continuing);
                self.open.push((inst, is_continuing));
                self.region(child)?;
                self.open.pop();
                carried().for_each(|param| self.visible[param] = false);
            }
            self.visible[inst] = !module.op(inst).is_construct();
        }
        module.insts(region).for_each(|inst| self.visible[inst] = false);
        Ok(())
    }

    fn placement(&self, inst: Value, region: Region) -> Verdict {
        let module = self.module;
        let (op, prev) = (module.op(inst), module.prev(inst).map(|prev| module.op(prev)));
        ensure(module.parent(inst) == Some(region), "an instruction has the wrong parent")?;
        ensure(op.is_terminator() == module.next(inst).is_none(), "a region must end at its only terminator")?;
        let regions = module.regions(inst).count();
        match op {
            Op::Param => {
                ensure(
                    module.owner(region).is_none_or(|owner| module.op(owner) == Op::Loop),
                    "only functions and loops have params",
                )?;
                ensure(prev.is_none_or(|prev| prev == Op::Param), "params must come first")
            }
            Op::Result => {
                ensure(prev.is_some_and(|prev| prev == op || prev.is_construct()), "results must follow a construct")
            }
            Op::If | Op::Loop => ensure(regions == 2, "it must have two regions"),
            Op::Block => ensure(regions == 1, "it must have one region"),
            Op::Switch => {
                let mut arms = module.operands(inst).iter().skip(1).step_by(2);
                ensure(
                    arms.all(|arm| arm.small_literal().is_some_and(|arm| (arm as usize) < regions)),
                    "a case has no region",
                )
            }
            _ => ensure(regions == 0, "only constructs have regions"),
        }
    }

    fn operands(&self, inst: Value) -> Verdict {
        let module = self.module;
        let (op, operands) = (module.op(inst), module.operands(inst));
        let uses = module.users(inst).all(|user| module.operands(user).contains(&inst));
        ensure(uses, "a use-list names an instruction that is not a user")?;
        for &operand in operands.iter().skip(op.is_jump().into()) {
            let is_scoped = operand.is_inst() || module.op(operand) == Op::Spv(S::Variable);
            ensure(!is_scoped || self.visible[operand], "an operand is not visible here")?;
            ensure(!operand.is_inst() || module.is_used(operand), "an operand's use-list is empty")?;
        }
        let mut inward = self.open.iter().rev();
        match op {
            Op::Repeat => {
                ensure(self.open.last() == Some(&(operands[0], true)), "it must end its loop's continuing region")
            }
            Op::Exit | Op::Continue => {
                let reached = inward.find(|&&(construct, is_continuing)| construct == operands[0] || is_continuing);
                ensure(
                    reached == Some(&(operands[0], false)),
                    "a jump must name a construct around it, and stay in a continuing region",
                )
            }
            Op::Return => {
                ensure(inward.all(|&(_, is_continuing)| !is_continuing), "a return leaves a continuing region")
            }
            _ => Ok(()),
        }
    }

    fn types(&self, inst: Value) -> Verdict {
        let module = self.module;
        let (ty, operands) = (module.ty(inst), module.operands(inst));
        let feeds = |values: &[Value], receivers: &mut dyn Iterator<Item = Value>| {
            let agree = values.iter().map(|&value| module.ty(value)).eq(receivers.map(|receiver| module.ty(receiver)));
            ensure(agree, "the values passed differ in number or type from those expected")
        };
        let params = |construct, position| module.params(module.region(construct, position));
        let pointee = |pointer| module.as_pointer(module.ty(pointer)).map(|(_, pointee)| pointee);
        match (module.op(inst), operands) {
            (Op::Exit, [target, values @ ..]) => feeds(values, &mut module.results(*target)),
            (Op::Continue, [target, values @ ..]) => feeds(values, &mut params(*target, 1)),
            (Op::Repeat, [target, values @ ..]) => feeds(values, &mut params(*target, 0)),
            (Op::Loop, values) => feeds(values, &mut params(inst, 0)),
            (Op::If, _) => ensure(
                matches!(operands, &[condition] if module.ty(condition) == Type::BOOL),
                "the condition must be a bool",
            ),
            (Op::Return, _) => {
                let expected = self.function.return_type;
                ensure(
                    operands.first().map_or(expected == Type::VOID, |&value| self.fits(value, expected)),
                    "the wrong type is returned",
                )
            }
            (Op::Call, [callee, arguments @ ..]) => {
                ensure((callee.payload() as usize) < module.functions.len(), "the callee does not exist")?;
                let callee = module.function(module.callee(inst));
                ensure(
                    callee.return_type == ty && module.params(callee.body).count() == arguments.len(),
                    "the call does not fit the callee",
                )
            }
            (Op::Spv(S::Load), &[pointer, ..]) => ensure(pointee(pointer) == Some(ty), "the wrong type is loaded"),
            (Op::Spv(S::Store), &[pointer, value, ..]) => {
                ensure(pointee(pointer).is_some_and(|pointee| self.fits(value, pointee)), "the wrong type is stored")
            }
            (Op::Spv(S::Select), &[_, a, b]) => {
                ensure(module.ty(a) == ty && module.ty(b) == ty, "the choices have the wrong type")
            }
            (Op::Spv(S::CompositeExtract), [whole, path @ ..]) => self.part(*whole, path, ty),
            (Op::Spv(S::CompositeInsert), [part, whole, path @ ..]) => self.part(*whole, path, module.ty(*part)),
            (Op::Spv(S::CompositeConstruct), parts) => self.construct(ty, parts),
            _ => Ok(()),
        }
    }

    /// Until it is legalised, a resource may pass through variables of a vaguer type, such as one without its format.
    fn fits(&self, value: Value, expected: Type) -> bool {
        let ty = self.module.ty(value);
        ty == expected || self.module.holds_resource(ty) && self.module.holds_resource(expected)
    }

    fn part(&self, whole: Value, path: &[Value], expected: Type) -> Verdict {
        let module = self.module;
        let step = |ty, index: &Value| {
            Some(module.part_type(ty, index.small_literal().filter(|&index| Some(index) < module.part_count(ty))?))
        };
        ensure(
            path.iter().try_fold(module.ty(whole), step) == Some(expected),
            "the path does not lead to a part of this type",
        )
    }

    fn construct(&self, ty: Type, parts: &[Value]) -> Verdict {
        let module = self.module;
        let given = parts.iter().flat_map(|&part| {
            let (part, count) =
                if module.lanes(ty).1 > 1 { module.lanes(module.ty(part)) } else { (module.ty(part), 1) };
            std::iter::repeat_n(part, count as usize)
        });
        let expected = (0..module.part_count(ty).unwrap_or(0)).map(|index| module.part_type(ty, index));
        ensure(given.eq(expected) || module.holds_resource(ty), "the parts do not make up this type")
    }
}
