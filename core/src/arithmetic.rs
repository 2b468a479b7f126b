//! Integer division and square root. A Cortex-M0 has no instruction for either, and the standard
//! library's routines take a tenth of the core's code size limit.

use crate::branch::keep_branch;

/// Whether the target is a Cortex-M0 or M0+, which also lacks a 64-bit multiply instruction.
pub(crate) const IS_ARMV6M: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// Returns `dividend / divisor`, rounded down, or zero if `divisor` is zero.
#[inline(always)]
pub(crate) fn divide(dividend: u32, divisor: u32) -> u32 {
    if IS_ARMV6M {
        divide_bitwise(dividend, divisor)
    } else {
        dividend.checked_div(divisor).unwrap_or(0)
    }
}

/// Returns the square root of `value`, rounded down.
#[inline(always)]
pub(crate) fn isqrt(value: u32) -> u32 {
    if IS_ARMV6M { isqrt_bitwise(value) } else { value.isqrt() }
}

#[inline(never)]
fn divide_bitwise(mut remainder: u32, divisor: u32) -> u32 {
    if divisor == 0 {
        return 0;
    }
    let mut shifted_divisor = divisor;
    let mut bit = 1u32;
    while shifted_divisor <= remainder >> 4 {
        (shifted_divisor, bit) = (shifted_divisor << 4, bit << 4);
    }
    while shifted_divisor <= remainder >> 1 {
        (shifted_divisor, bit) = (shifted_divisor << 1, bit << 1);
    }
    let mut quotient = 0;
    loop {
        if remainder >= shifted_divisor {
            (remainder, quotient) = (remainder - shifted_divisor, quotient | bit);
            keep_branch();
        }
        (shifted_divisor, bit) = (shifted_divisor >> 1, bit >> 1);
        if bit == 0 {
            return quotient;
        }
    }
}

fn isqrt_bitwise(value: u32) -> u32 {
    let mut root = 0;
    let mut bit = if value >> 20 == 0 { 1 << 9 } else { 1 << 15 };
    while bit != 0 {
        if (root | bit) * (root | bit) <= value {
            root |= bit;
        }
        bit >>= 1;
    }
    root
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn bitwise_routines_match_standard_library() {
        let get_values =
            || (0..600).map(|seed| mix(seed) >> (seed % 32)).chain([u32::MAX, 1 << 20]);
        for value in get_values() {
            assert_eq!(isqrt_bitwise(value), value.isqrt());
            get_values().for_each(|divisor| {
                assert_eq!(divide_bitwise(value, divisor), value.checked_div(divisor).unwrap_or(0))
            });
        }
    }
}
