//! The UF2 format, which a bootloader reads from files that are copied to its USB drive.

const BLOCK_LEN: usize = 512;
const HEADER_LEN: usize = 32;
const PAYLOAD_LEN: usize = 256;
const START_MAGIC: [u32; 2] = [0x0A32_4655, 0x9E5D_5157];
const END_MAGIC: u32 = 0x0AB1_6F30;
const FAMILY_ID_FLAG: u32 = 0x2000;
/// The RP2040's bootloader erases a sector at every sixteenth block of the file, whatever its
/// address (erratum RP2040-E14). So each segment is padded to whole sectors.
const SECTOR_LEN: usize = 4096;

/// Encodes `segments`, each a sector-aligned address and its bytes, for chips of `family_id`.
pub(crate) fn encode_segments<'a>(
    segments: impl Iterator<Item = (u64, &'a [u8])>,
    family_id: u32,
) -> Vec<u8> {
    let mut payloads = Vec::new();
    for (address, bytes) in segments {
        let mut sectors = bytes.to_vec();
        sectors.resize(bytes.len().next_multiple_of(SECTOR_LEN), 0xFF);
        let addresses = (address as u32..).step_by(PAYLOAD_LEN);
        payloads.extend(addresses.zip(sectors.as_chunks::<PAYLOAD_LEN>().0.iter().copied()));
    }
    let block_count = payloads.len() as u32;
    let mut file = Vec::new();
    for (block_index, (address, payload)) in (0..).zip(payloads) {
        let fields =
            [FAMILY_ID_FLAG, address, PAYLOAD_LEN as u32, block_index, block_count, family_id];
        file.extend(START_MAGIC.into_iter().chain(fields).flat_map(u32::to_le_bytes));
        file.extend(payload);
        file.extend([0; BLOCK_LEN - HEADER_LEN - PAYLOAD_LEN - size_of::<u32>()]);
        file.extend(END_MAGIC.to_le_bytes());
    }
    file
}

/// Returns the concatenated payloads of a `file` from [`Image::to_uf2`](crate::Image::to_uf2), or
/// `None` if it is not in UF2 format.
pub fn decode_uf2_payloads(file: &[u8]) -> Option<Vec<u8>> {
    let (blocks, []) = file.as_chunks::<BLOCK_LEN>() else { return None };
    let magic = START_MAGIC.map(u32::to_le_bytes);
    let is_uf2 = blocks.iter().all(|block| block.starts_with(magic.as_flattened()));
    let payloads = blocks.iter().flat_map(|block| &block[HEADER_LEN..][..PAYLOAD_LEN]);
    is_uf2.then(|| payloads.copied().collect())
}
