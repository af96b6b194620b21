//! A per-thread arena for tree-sitter's allocations. This is the project's only `unsafe` code.
//!
//! A parse makes millions of small allocations and a tree is dropped node by node. Inside
//! [`scoped`], allocating is a pointer bump or a pop from a free list, and everything is released
//! at once. Outside it the hooks pass through to the C allocator.
//!
//! Soundness rests on one rule, which [`super::parse`] keeps: no tree-sitter object crosses the
//! boundary of a scope, in either direction, or moves to another thread.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Once;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

/// Blocks are whole grains and start with their grain count, eight bytes before the payload.
const GRAIN: usize = 16;
const HEADER: usize = size_of::<usize>();
/// Freed blocks of fewer grains than this are used again.
const CLASSES: usize = 32;
const CHUNK_BYTES: usize = 4 << 20;

#[repr(align(16))]
#[derive(Clone, Copy)]
struct Grain(#[expect(dead_code, reason = "only its size and alignment matter")] [u8; GRAIN]);

struct Arena {
    active: Cell<bool>,
    next: Cell<*mut u8>,
    room: Cell<usize>,
    held: Cell<usize>,
    asked: Cell<usize>,
    freed: [Cell<*mut u8>; CLASSES],
}

thread_local! {
    static ARENA: Arena = const {
        Arena {
            active: Cell::new(false),
            next: Cell::new(ptr::null_mut()),
            room: Cell::new(0),
            held: Cell::new(0),
asked: Cell::new(0),
            freed: [const { Cell::new(ptr::null_mut()) }; CLASSES],
        }
    };
    /// Apart from `ARENA`, which thus needs no destructor and is quick to reach.
    static CHUNKS: RefCell<Vec<Vec<MaybeUninit<Grain>>>> = const { RefCell::new(Vec::new()) };
}

impl Arena {
    #[inline]
    fn allocate(&self, size: usize) -> *mut u8 {
        self.asked.set(self.asked.get().saturating_add(size));
        let grains = (size + HEADER).div_ceil(GRAIN);
        if let Some(list) = self.freed.get(grains).filter(|list| !list.get().is_null()) {
            let block = list.get();
            // SAFETY: a freed block's payload holds the next block of its list.
            list.set(unsafe { block.cast::<*mut u8>().read() });
            return block;
        }
        let bytes = grains * GRAIN;
        if self.room.get() < bytes {
            self.add_chunk(bytes);
        }
        let header = self.next.get();
        self.room.set(self.room.get() - bytes);
        // SAFETY: `bytes` bytes from `header` on lie inside the current chunk, aligned for a word.
        unsafe {
            self.next.set(header.add(bytes));
            header.cast::<usize>().write(grains);
            header.add(HEADER)
        }
    }

    #[cold]
    fn add_chunk(&self, bytes: usize) {
        CHUNKS.with_borrow_mut(|chunks| {
            chunks.push(Vec::with_capacity(bytes.max(CHUNK_BYTES) / GRAIN + 1));
            let last = chunks.len() - 1;
            self.enter(&mut chunks[last]);
        });
    }

    fn enter(&self, chunk: &mut Vec<MaybeUninit<Grain>>) {
        // Starting half a grain in puts every payload on a grain boundary.
        self.next
            .set(chunk.as_mut_ptr().cast::<u8>().wrapping_add(GRAIN - HEADER));
        self.room.set((chunk.capacity() - 1) * GRAIN);
        self.held.set(self.held.get() + self.room.get());
    }

    /// # Safety
    /// `block` came from [`Self::allocate`] in this scope and is not used again.
    #[inline]
    unsafe fn release(&self, block: *mut u8) {
        // SAFETY: the caller vouches for the block, whose payload has room for a pointer.
        unsafe {
            if let Some(list) = self.freed.get(grains_of(block)) {
                block.cast::<*mut u8>().write(list.replace(block));
            }
        }
    }
}

/// # Safety
/// `block` came from [`Arena::allocate`] in this scope.
unsafe fn grains_of(block: *mut u8) -> usize {
    // SAFETY: the header precedes the payload.
    unsafe { block.sub(HEADER).cast::<usize>().read() }
}

/// tree-sitter does not check for null, so running out of memory must end here.
fn checked(block: *mut c_void, size: usize) -> *mut c_void {
    if block.is_null() && size > 0 {
        std::process::abort();
    }
    block
}

unsafe extern "C" fn hook_malloc(size: usize) -> *mut c_void {
    ARENA.with(|arena| match arena.active.get() {
        true => arena.allocate(size).cast(),
        // SAFETY: any size is valid.
        false => checked(unsafe { malloc(size) }, size),
    })
}

unsafe extern "C" fn hook_calloc(count: usize, size: usize) -> *mut c_void {
    let bytes = count * size;
    // SAFETY: the new block holds `bytes` bytes.
    unsafe {
        let block = hook_malloc(bytes);
        block.cast::<u8>().write_bytes(0, bytes);
        block
    }
}

unsafe extern "C" fn hook_realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: by the module's rule, `block` is null or from the allocator that is active now.
    ARENA.with(|arena| unsafe {
        if !arena.active.get() {
            return checked(realloc(block, size), size);
        }
        if block.is_null() {
            return arena.allocate(size).cast();
        }
        let capacity = grains_of(block.cast()) * GRAIN - HEADER;
        if size <= capacity {
            return block;
        }
        let larger = arena.allocate(size);
        larger.copy_from_nonoverlapping(block.cast(), capacity);
        arena.release(block.cast());
        larger.cast()
    })
}

unsafe extern "C" fn hook_free(block: *mut c_void) {
    // SAFETY: as in `hook_realloc`.
    ARENA.with(|arena| unsafe {
        match arena.active.get() {
            true if block.is_null() => {}
            true => arena.release(block.cast()),
            false => free(block),
        }
    });
}

/// Must precede any use of tree-sitter, on any thread.
pub(super) fn install() {
    static INSTALLED: Once = Once::new();
    let hooks = tree_sitter::Allocator {
        malloc: hook_malloc,
        calloc: hook_calloc,
        realloc: hook_realloc,
        free: hook_free,
    };
    // SAFETY: the hooks keep the contracts of their C namesakes, and no parse has started.
    INSTALLED.call_once(|| unsafe { tree_sitter::set_allocator(Some(hooks)) });
}

/// How many bytes the current scope holds.
pub(super) fn held() -> usize {
    ARENA.with(|arena| arena.held.get() - arena.room.get())
}

/// How many bytes the current scope has asked for, freed or not.
pub(super) fn asked() -> usize {
    ARENA.with(|arena| arena.asked.get())
}

/// Runs `work` with tree-sitter's allocations in the arena, and then releases them all.
pub(super) fn scoped<T>(work: impl FnOnce() -> T) -> T {
    struct Scope;
    impl Drop for Scope {
        fn drop(&mut self) {
            ARENA.with(|arena| arena.active.set(false));
            CHUNKS.with_borrow_mut(|chunks| chunks.truncate(1));
        }
    }

    install();
    ARENA.with(|arena| {
        assert!(!arena.active.replace(true), "arena scopes do not nest");
        arena
            .freed
            .iter()
            .for_each(|list| list.set(ptr::null_mut()));
        arena.held.set(0);
        arena.asked.set(0);
        arena.room.set(0);
        CHUNKS.with_borrow_mut(|chunks| chunks.first_mut().map(|chunk| arena.enter(chunk)));
    });
    let _scope = Scope;
    work()
}
