//! Where the thread's stack has grown to.

/// The stack pointer. Stacks grow toward lower addresses on every platform that Rust supports.
#[inline(always)]
pub(in crate::wire) fn stack_pointer() -> usize {
    // The address of a local would do, were it not that sanitizers move locals to the heap.
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    {
        let pointer: usize;
        // SAFETY: the instruction copies one register to another.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            std::arch::asm!("mov {:r}, rsp", out(reg) pointer, options(pure, nomem, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            std::arch::asm!("mov {:x}, sp", out(reg) pointer, options(pure, nomem, preserves_flags));
        }
        pointer
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
    {
        let local = 0_u8;
        std::ptr::from_ref(&local).addr()
    }
}
