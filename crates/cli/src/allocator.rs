//! The command's allocator on Linux: size classes cut from huge pages.
//!
//! A compile makes many small, short-lived blocks and runs for about a millisecond, so two things decide its cost: the
//! few instructions of each call, and page faults, of which one huge page saves 512. The allocators on crates.io that
//! do as well are written in C. Once the region is used up, the system's allocator serves, so what the size classes can
//! waste in a long-running process is bounded.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;
const REGION: usize = 64 << 20;
/// What a thread takes from the region at a time.
const SPAN: usize = 64 << 10;
/// The alignment of every block, and the step between the small classes.
const GRAIN: usize = 16;
const LARGEST_FINE: usize = 256;
/// Larger blocks go to the system, which can resize them without copying and return them.
const LARGEST: usize = 2 << 20;
const CLASSES: usize = class_of(LARGEST).0 + 1;

pub struct Allocator;

/// The start of the region; zero if it could not be mapped.
static START: OnceLock<usize> = OnceLock::new();
static USED: AtomicUsize = AtomicUsize::new(0);

struct Heap {
    /// The first free block of each class. A free block holds the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    next: Cell<usize>,
    end: Cell<usize>,
}

thread_local! {
    static HEAP: Heap = const { Heap { free: [const { Cell::new(null_mut()) }; CLASSES], next: Cell::new(0), end: Cell::new(0) } };
}

/// The class of a size, and the size of that class. Above the fine classes there are two to each doubling.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    if size <= LARGEST_FINE {
        let grains = size.div_ceil(GRAIN);
        return (grains, grains * GRAIN);
    }
    let step = (size - 1).ilog2() - 1;
    let steps = ((size - 1) >> step) + 1;
    (LARGEST_FINE / GRAIN + 2 * (step + 1 - LARGEST_FINE.ilog2()) as usize + steps - 2, steps << step)
}

fn map_region() -> usize {
    let (protection, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE);
    // SAFETY: a fresh anonymous mapping overlaps nothing, and the advice covers only part of it.
    unsafe {
        let mapped = libc::mmap(null_mut(), REGION + HUGE_PAGE, protection, flags, -1, 0);
        if mapped == libc::MAP_FAILED {
            return 0;
        }
        let start = mapped.add(mapped.align_offset(HUGE_PAGE));
        libc::madvise(start, REGION, libc::MADV_HUGEPAGE);
        start.expose_provenance()
    }
}

/// Takes `size` bytes from the region.
fn reserve(size: usize) -> Option<usize> {
    let start = Some(*START.get_or_init(map_region)).filter(|&start| start != 0)?;
    let offset = USED.try_update(Relaxed, Relaxed, |used| Some(used + size).filter(|&end| end <= REGION)).ok()?;
    Some(start + offset)
}

#[inline]
fn is_in_region(block: *mut u8) -> bool {
    START.get().is_some_and(|&start| start != 0 && block.addr().wrapping_sub(start) < REGION)
}

impl Heap {
    #[inline]
    fn take(&self, size: usize) -> Option<*mut u8> {
        let (class, size) = class_of(size);
        let block = self.free.get(class)?.get();
        if !block.is_null() {
            // SAFETY: `dealloc` wrote the link into this block, which nothing has used since.
            self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
            return Some(block);
        }
        let next = self.next.get();
        let address = if size <= self.end.get() - next { self.next.replace(next + size) } else { self.refill(size)? };
        Some(std::ptr::with_exposed_provenance_mut(address))
    }

    #[cold]
    fn refill(&self, size: usize) -> Option<usize> {
        if size > SPAN / 8 {
            return reserve(size);
        }
        let span = reserve(SPAN)?;
        self.next.set(span + size);
        self.end.set(span + SPAN);
        Some(span)
    }
}

// SAFETY: a block of the region is reserved once, at its class's size and aligned to `GRAIN`, and is then either in use
// or on one thread's list for that class. Any other block is the system's, and is told apart by its address.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let own = if layout.align() <= GRAIN { HEAP.with(|heap| heap.take(layout.size())) } else { None };
        own.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_in_region(block) {
            HEAP.with(|heap| unsafe {
                block.cast::<*mut u8>().write(heap.free[class_of(layout.size()).0].replace(block))
            });
        } else {
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_region(block) {
            return unsafe { System.realloc(block, layout, size) };
        }
        if class_of(size).0 == class_of(layout.size()).0 {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_consecutive_and_hold_their_sizes() {
        let mut previous = (0, 0);
        for size in 1..=LARGEST {
            let (class, held) = class_of(size);
            assert!(held >= size && held % GRAIN == 0);
            assert!((class, held) == previous || (class == previous.0 + 1 && size == previous.1 + 1), "{size}");
            previous = (class, held);
        }
        assert!(class_of(LARGEST + 1).0 >= CLASSES);
    }

    #[test]
    fn blocks_keep_their_contents_across_classes_threads_and_the_end_of_the_region() {
        let fill = |byte: u8| (0..1 << 20).map(|_| byte).filter(|_| true).collect::<Vec<_>>();
        let blocks = std::thread::spawn(move || (0..80).map(fill).collect::<Vec<_>>()).join().unwrap();
        assert!(!is_in_region(blocks[79].as_ptr().cast_mut()));
        for (byte, block) in (0..).zip(blocks) {
            assert_eq!(block, vec![byte; 1 << 20]);
        }
    }
}
