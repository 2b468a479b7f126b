//! Weight rows of one bit per column, with a 4-bit code for each row's magnitude.

/// The number of bits before a row's signs: the index of its magnitude.
const SCALE_BITS: usize = 4;

/// Returns the length in bytes of a row of `column_count` signs, or `None` if they do not fill a
/// whole number of bytes.
pub(crate) fn get_row_len(column_count: usize) -> Option<usize> {
    let bit_count = column_count.wrapping_add(SCALE_BITS);
    bit_count.is_multiple_of(8).then_some(bit_count / 8)
}

/// Adds the row at `slot` of `codes` to `sums`. `scales` holds the 16 magnitudes.
#[inline(never)]
pub(crate) fn add_row(scales: &[u8], codes: &[u8], slot: usize, sums: &mut [i32]) {
    let row = get_row_len(sums.len()).and_then(|row_len| codes.get(slot.wrapping_mul(row_len)..));
    let Some([first_byte, other_bytes @ ..]) = row else { return };
    let Some(&scale) = scales.get(usize::from(first_byte % (1 << SCALE_BITS))) else { return };
    let Some((first_sums, other_sums)) = sums.split_first_chunk_mut::<{ 8 - SCALE_BITS }>() else {
        return;
    };
    add_signs(first_byte >> SCALE_BITS, scale.into(), first_sums);
    for (sums, &signs) in other_sums.as_chunks_mut::<8>().0.iter_mut().zip(other_bytes) {
        add_signs(signs, scale.into(), sums);
    }
}

/// Adds `scale` to each of `sums` whose bit in `signs` is set, and subtracts it from the others.
#[inline(always)]
fn add_signs<const LEN: usize>(signs: u8, scale: i32, sums: &mut [i32; LEN]) {
    for (bit, sum) in sums.iter_mut().enumerate() {
        *sum = sum.wrapping_add(if u32::from(signs) & 1 << bit != 0 { scale } else { -scale });
    }
}
