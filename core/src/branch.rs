//! The choice between branchless and branching code. Both give the same results.
//!
//! A host CPU mispredicts branches that depend on the text, so evaluating both sides is faster. On
//! a microcontroller, a branch costs less than the extra instructions.

/// Whether the target is a host CPU, on which branchless code is faster.
pub(crate) const PREFER_BRANCHLESS: bool =
    cfg!(all(any(target_feature = "sse2", target_feature = "neon"), not(target_os = "none")));

/// Returns `if_true` if `condition` holds, and otherwise `if_false`.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, if_true: T, if_false: T) -> T {
    if PREFER_BRANCHLESS {
        core::hint::select_unpredictable(condition, if_true, if_false)
    } else if condition {
        if_true
    } else {
        if_false
    }
}

/// Keeps the enclosing branch a branch on a microcontroller, and emits no instruction.
///
/// LLVM converts a short branch to conditional moves, which a Cortex-M0 then emulates with one
/// branch for each assigned variable.
#[inline(always)]
pub(crate) fn keep_branch() {
    if !PREFER_BRANCHLESS {
        core::hint::black_box(());
    }
}

/// Returns the slice in `option`, or an empty one, with a single branch; see [`keep_branch`].
#[inline(always)]
pub(crate) fn unwrap_or_empty<T>(option: Option<&[T]>) -> &[T] {
    option.unwrap_or_else(|| {
        keep_branch();
        &[]
    })
}

/// Runs `$body` once for each literal, with the constant `$index` set to it. The compiler unrolls no
/// loop when it optimizes for size.
#[cfg(any(feature = "ensembles", feature = "recurrent"))]
macro_rules! unroll {
    ($index:ident in [$($value:literal)*] $body:block) => {$({
        const $index: usize = $value;
        $body
    })*};
}
#[cfg(any(feature = "ensembles", feature = "recurrent"))]
pub(crate) use unroll;
