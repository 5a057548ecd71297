//! The current values of promoted variables, with a trail that undoes or lists what a frame changed.

use crate::Value;

pub(super) type Slot = u32;

/// The value of a mirrored slot when only its home knows it.
pub(super) const UNKNOWN: Value = Value::literal(0);

#[derive(Clone, Copy)]
pub(super) struct SlotData {
    pub value: Value,
    /// A real variable that every store also goes to. Arrays have one, since they may be indexed at run time; if
    /// nothing turns out to read it, it dies.
    pub home: Option<Value>,
    /// The depth of the innermost frame that declared the slot or has it on the trail.
    depth: u32,
    /// Scratch space for whoever is collecting a set of slots; zero otherwise.
    pub mark: u32,
}

#[derive(Clone, Copy)]
struct Change {
    slot: Slot,
    old_value: Value,
    old_depth: u32,
}

#[derive(Default)]
pub(super) struct Slots {
    pub data: Vec<SlotData>,
    trail: Vec<Change>,
    /// Where each open frame's part of the trail starts.
    starts: Vec<usize>,
}

impl Slots {
    fn depth(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn declare(&mut self, value: Value, home: Option<Value>) -> Slot {
        self.data.push(SlotData { value, home, depth: self.depth(), mark: 0 });
        self.data.len() as Slot - 1
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> SlotData {
        self.data[slot as usize]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Value) {
        let depth = self.depth();
        let data = &mut self.data[slot as usize];
        if data.depth != depth && data.value != value {
            self.trail.push(Change { slot, old_value: data.value, old_depth: data.depth });
            data.depth = depth;
        }
        data.value = value;
    }

    pub fn begin_frame(&mut self) {
        self.starts.push(self.trail.len());
    }

    /// The slots from outside frame number `frame` that have changed in it, each once, with their values.
    pub fn changed_in(&self, frame: usize) -> impl Iterator<Item = (Slot, Value)> {
        let first_changes =
            self.trail[self.starts[frame]..].iter().filter(move |change| change.old_depth as usize <= frame);
        first_changes.map(|change| (change.slot, self.get(change.slot).value))
    }

    /// Ends the innermost frame, and takes back its changes.
    pub fn undo_frame(&mut self) {
        let start = self.starts.pop().expect("an open frame");
        for change in self.trail.drain(start..) {
            let data = &mut self.data[change.slot as usize];
            (data.value, data.depth) = (change.old_value, change.old_depth);
        }
    }

    /// Ends the innermost frame, and makes its changes those of the frame around it.
    pub fn commit_frame(&mut self) {
        let start = self.starts.pop().expect("an open frame");
        let (depth, mut end) = (self.depth(), start);
        for position in start..self.trail.len() {
            let change = self.trail[position];
            self.data[change.slot as usize].depth = depth;
            if change.old_depth != depth {
                self.trail[end] = change;
                end += 1;
            }
        }
        self.trail.truncate(end);
    }
}
