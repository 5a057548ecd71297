//! Regions become blocks, merge instructions and phis.
//!
//! No block is written that only jumps on, if its predecessor can jump there itself: `if (c) break` is one conditional
//! branch, an empty `else` is an edge to the merge block, and a loop's test stands in its header.

use hlslc_ir::{Flags, Op, Region, Type, Value};
use smallvec::SmallVec;
use spirv::{LoopControl, Op as S, SelectionControl, Word};

use crate::emitter::{Emitter, NO_ID};
use crate::limits;
use crate::section::Words;

/// How many `OpSampledImage`s of the current block are kept for reuse.
const REMEMBERED_SAMPLED_IMAGES: usize = 8;

/// Where in a function's control flow the emitter is.
#[derive(Default)]
pub(crate) struct Flow {
    /// The label of the open block; none after a terminator.
    pub block: Option<Word>,
    /// The latest `OpSampledImage`s of the open block.
    pub sampled_images: Vec<(Value, Word)>,
    /// The last block that is neither a header nor a merge block, and so may become a loop's continue target.
    plain_block: Word,
    /// Whether the open block is the header of the innermost loop, whose `OpLoopMerge` is still to come.
    in_header: bool,
    /// The constructs around the open block, outermost first.
    open: Vec<Construct>,
    /// How many of them are loops.
    loops: usize,
    depth: usize,
}

struct Construct {
    inst: Value,
    merge: Join,
    /// A loop's continue target.
    next: Join,
    /// Where in the code a loop's `OpLoopMerge` names its continue target.
    next_operand: usize,
}

/// A block that jumps go to, and the jumps that have been written so far.
#[derive(Default)]
struct Join {
    label: Word,
    edges: SmallVec<(Word, Value), 2>,
}

impl Flow {
    pub fn is_in_loop(&self) -> bool {
        self.loops > 0
    }

    pub fn remember_sampled_image(&mut self, inst: Value, id: Word) {
        self.sampled_images.truncate(REMEMBERED_SAMPLED_IMAGES - 1);
        self.sampled_images.insert(0, (inst, id));
    }

    fn innermost(&mut self) -> &mut Construct {
        self.open.last_mut().expect("a construct is open")
    }
}

impl Emitter<'_> {
    /// Writes a region, as far as it can be reached.
    pub fn region(&mut self, region: Region) {
        self.region_until(region, None);
    }

    /// Writes a region, but not the instruction `end` or what follows it.
    fn region_until(&mut self, region: Region, end: Option<Value>) {
        self.flow.depth += 1;
        if !self.is_within(limits::NESTING, self.flow.depth) {
            self.terminate(S::Unreachable, &[]);
        }
        let module = self.module;
        for inst in module.insts(region) {
            let op = module.op(inst);
            if self.flow.block.is_none() || Some(inst) == end {
                break;
            } else if matches!(op, Op::Param | Op::Result) {
                continue;
            }
            self.move_to(module.location(inst));
            match op {
                Op::If => self.branch(inst),
                Op::Switch | Op::Block => self.switch(inst),
                Op::Loop => self.repeat(inst),
                Op::Exit | Op::Continue => {
                    let label = self.edge(inst);
                    self.terminate(S::Branch, &[label]);
                }
                _ if op.is_terminator() => {
                    self.leave_header();
                    self.instruction(inst);
                    self.flow.block = None;
                }
                _ => self.instruction(inst),
            }
        }
        self.flow.depth -= 1;
    }

    fn begin_block(&mut self, label: Word) {
        self.code.push(S::Label, &[label]);
        self.flow.block = Some(label);
        self.flow.sampled_images.clear();
        self.debug.forget_position();
    }

    fn begin_plain_block(&mut self, label: Word) {
        self.begin_block(label);
        self.flow.plain_block = label;
    }

    /// Ends the open block. A loop's header gets its merge instruction now.
    fn terminate(&mut self, op: S, operands: &[Word]) {
        if std::mem::take(&mut self.flow.in_header) {
            let construct = self.flow.innermost();
            let flags = self.module.flags(construct.inst);
            let control = hint(flags, Flags::UNROLL, LoopControl::UNROLL.bits())
                | hint(flags, Flags::DONT_UNROLL, LoopControl::DONT_UNROLL.bits());
            self.code.push(S::LoopMerge, &[construct.merge.label, construct.next.label, control]);
            construct.next_operand = self.code.words.len() - 2;
        }
        self.code.push(op, operands);
        self.flow.block = None;
    }

    /// Goes on in a new block if this is a loop's header, which can only end in a plain branch.
    fn leave_header(&mut self) {
        if self.flow.in_header {
            let label = self.fresh_id();
            self.terminate(S::Branch, &[label]);
            self.begin_plain_block(label);
            self.move_to(self.location);
        }
    }

    /// Notes that the open block takes `jump`, and gives the label that it goes to.
    fn edge(&mut self, jump: Value) -> Word {
        let target = self.module.operands(jump)[0];
        let construct = self.flow.open.iter_mut().rfind(|open| open.inst == target).expect("jumps go outwards");
        let join = if self.module.op(jump) == Op::Exit { &mut construct.merge } else { &mut construct.next };
        join.edges.push((self.flow.block.expect("a block is open"), jump));
        join.label
    }

    /// The jump that is all there is to `region`.
    fn lone_jump(&self, region: Region) -> Option<Value> {
        self.module.first(region).filter(|&inst| self.module.op(inst).is_jump())
    }

    fn open(&mut self, inst: Value) -> Word {
        let merge = Join { label: self.fresh_id(), ..Join::default() };
        self.flow.open.push(Construct { inst, merge, next: Join::default(), next_operand: 0 });
        self.flow.innermost().merge.label
    }

    /// Ends the innermost construct, and goes on in its merge block.
    fn close(&mut self) {
        let Construct { inst, merge, .. } = self.flow.open.pop().expect("a construct is open");
        self.begin_block(merge.label);
        if merge.edges.is_empty() {
            return self.terminate(S::Unreachable, &[]);
        }
        self.join_values(self.module.results(inst), &merge.edges);
    }

    /// Gives ids to the values that `edges` carry into the open block; a phi only where they differ.
    fn join_values(&mut self, values: impl Iterator<Item = Value>, edges: &[(Word, Value)]) {
        let module = self.module;
        for (position, value) in (1..).zip(values) {
            let inputs = edges.iter().map(|&(_, jump)| module.operands(jump)[position]);
            let first = module.operands(edges[0].1)[position];
            if inputs.clone().all(|input| input == first) {
                self.ids[value] = self.id(first);
            } else if module.is_used(value) {
                let operands: Words = inputs.zip(edges).flat_map(|(input, edge)| [self.id(input), edge.0]).collect();
                self.phi(value, &operands);
            }
        }
    }

    fn phi(&mut self, value: Value, operands: &[Word]) {
        let head = self.define(value);
        self.code.push_parts(S::Phi as Word, &head, operands);
        self.annotate(value, head[1]);
    }

    fn branch(&mut self, inst: Value) {
        let module = self.module;
        let condition = self.id(module.operands(inst)[0]);
        let regions = [module.region(inst, 0), module.region(inst, 1)];
        let leaves = |side: &usize| self.lone_jump(regions[*side]).is_some_and(|jump| module.operands(jump)[0] != inst);
        let Some(side) = (0..2).find(leaves) else {
            let labels = self.select(inst, &regions);
            self.terminate(S::BranchConditional, &[condition, labels[0], labels[1]]);
            return self.cases(&regions, &labels);
        };

        // The other side is the only way on, so there is nothing to merge.
        let (onward, rest) = (self.fresh_id(), regions[1 - side]);
        let mut operands = [condition, onward, onward];
        operands[1 + side] = self.edge(self.lone_jump(regions[side]).expect("found above"));
        self.terminate(S::BranchConditional, &operands);
        self.begin_plain_block(onward);
        let exit = module.users(inst).next();
        self.region_until(rest, exit);
        if let Some(edge) = self.flow.block.zip(exit) {
            self.join_values(module.results(inst), &[edge]);
        }
    }

    fn switch(&mut self, inst: Value) {
        let module = self.module;
        let regions: SmallVec<Region, 8> = module.regions(inst).collect();
        let (selector, default, cases) = match *module.operands(inst) {
            [selector, default, ref cases @ ..] => (self.id(selector), default, cases),
            _ => (self.scalar(Type::U32, 0), Value::literal(0), &[][..]),
        };
        self.is_within(limits::SWITCH_CASES, cases.len() / 2);
        let labels = self.select(inst, &regions);
        let label_of = |region| labels[module.as_literal(region).expect("regions are named by position") as usize];
        let mut operands: Words = SmallVec::from([selector, label_of(default)]);
        for &[value, region] in cases.as_chunks().0 {
            operands.extend(self.number_words(module.ty(value), module.bits(value)));
            operands.push(label_of(region));
        }
        self.terminate(S::Switch, &operands);
        self.cases(&regions, &labels);
    }

    /// Opens a selection, and gives the label of each region. The first that only exits is the merge block itself.
    fn select(&mut self, inst: Value, regions: &[Region]) -> Words {
        self.leave_header();
        let (merge, flags) = (self.open(inst), self.module.flags(inst));
        let control = hint(flags, Flags::FLATTEN, SelectionControl::FLATTEN.bits())
            | hint(flags, Flags::DONT_FLATTEN, SelectionControl::DONT_FLATTEN.bits());
        self.code.push(S::SelectionMerge, &[merge, control]);
        let label = |&region| match self.lone_jump(region).filter(|&jump| self.module.operands(jump)[0] == inst) {
            Some(exit) if self.flow.innermost().merge.edges.is_empty() => self.edge(exit),
            _ => self.fresh_id(),
        };
        regions.iter().map(label).collect()
    }

    fn cases(&mut self, regions: &[Region], labels: &[Word]) {
        let merge = self.flow.innermost().merge.label;
        for (&region, &label) in regions.iter().zip(labels).filter(|&(_, &label)| label != merge) {
            self.begin_block(label);
            self.region(region);
        }
        self.close();
    }

    fn repeat(&mut self, inst: Value) {
        let module = self.module;
        let (body, continuing) = (module.region(inst, 0), module.region(inst, 1));
        let initial = self.encode(module.operands(inst));
        let (entry, header) = (self.flow.block.expect("a block is open"), self.fresh_id());
        self.terminate(S::Branch, &[header]);
        self.open(inst);
        self.flow.innermost().next.label = self.fresh_id();
        self.flow.loops += 1;

        self.begin_block(header);
        self.flow.in_header = true;
        let mut back_operands = SmallVec::<usize, 8>::new();
        for (position, param) in module.params(body).enumerate() {
            self.phi(param, &[initial[position], entry, initial[position], NO_ID]);
            back_operands.push(self.code.words.len() - 2);
        }
        self.loop_body(inst, body, continuing);

        let repeat = module.last(continuing).filter(|&last| module.op(last) == Op::Repeat);
        let is_reached = self.flow.block.is_some();
        if is_reached {
            self.region_until(continuing, repeat);
        } else {
            let label = self.flow.innermost().next.label;
            self.begin_block(label);
        }
        self.back_edge(header, repeat.filter(|_| is_reached), &back_operands);
        self.flow.loops -= 1;
        self.close();
    }

    /// Writes the body, and opens the continue target if anything goes there.
    fn loop_body(&mut self, inst: Value, body: Region, continuing: Region) {
        let module = self.module;
        let is_continue = |&last: &Value| module.op(last) == Op::Continue && module.operands(last)[0] == inst;
        let last = module.last(body).filter(is_continue);
        self.region_until(body, last);
        if let Some((block, last)) = self.flow.block.zip(last) {
            let is_only_way = self.flow.innermost().next.edges.is_empty() && block == self.flow.plain_block;
            let label = self.edge(last);
            if is_only_way {
                self.code.words[self.flow.innermost().next_operand] = block;
            } else {
                self.terminate(S::Branch, &[label]);
            }
        }
        let next = &mut self.flow.innermost().next;
        let (label, edges) = (next.label, std::mem::take(&mut next.edges));
        if !edges.is_empty() {
            if self.flow.block.is_none() {
                self.begin_block(label);
            }
            self.join_values(module.params(continuing), &edges);
        }
    }

    /// Jumps back to the header, and completes its phis, whose last two operands are at `operands`.
    fn back_edge(&mut self, header: Word, repeat: Option<Value>, operands: &[usize]) {
        let Some(block) = self.flow.block else {
            return self.error("a loop's step never finishes, which SPIR-V cannot express".into());
        };
        for (position, &at) in operands.iter().enumerate() {
            if let Some(repeat) = repeat {
                self.code.words[at] = self.id(self.module.operands(repeat)[position + 1]);
            }
            self.code.words[at + 1] = block;
        }
        self.terminate(S::Branch, &[header]);
    }
}

fn hint(flags: Flags, flag: Flags, mask: Word) -> Word {
    if flags.contains(flag) { mask } else { 0 }
}
