//! An owned table of quantized weights.

use lexmote_core::heads::WeightTable;

/// The owned form of the core's weight table.
pub(crate) enum OwnedWeightTable {
    Bytes(Vec<u8>),
    Nibbles { levels: [u8; 16], codes: Vec<u8> },
    Sparse { starts: Vec<u8>, ends: Vec<u8>, postings: Vec<u8> },
    Signs { scales: [u8; 16], codes: Vec<u8> },
}

impl OwnedWeightTable {
    /// Builds a sparse table from each slot's `[column, weight]` postings.
    pub(crate) fn from_postings(slots: impl Iterator<Item: Iterator<Item = [u8; 2]>>) -> Self {
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        let mut postings = Vec::new();
        let mut block_start = 0;
        for (slot, slot_postings) in slots.enumerate() {
            if slot % WeightTable::SPARSE_BLOCK_LEN == 0 {
                block_start = postings.len() / 2;
                starts.extend((block_start as u32).to_le_bytes());
            }
            postings.extend(slot_postings.flatten());
            ends.extend(((postings.len() / 2 - block_start) as u16).to_le_bytes());
        }
        Self::Sparse { starts, ends, postings }
    }

    pub(crate) fn borrow(&self) -> WeightTable<'_> {
        match self {
            Self::Bytes(weights) => WeightTable::Bytes(weights),
            Self::Nibbles { levels, codes } => WeightTable::Nibbles { levels, codes },
            Self::Signs { scales, codes } => WeightTable::Signs { scales, codes },
            Self::Sparse { starts, ends, postings } => {
                WeightTable::Sparse { starts, ends, postings }
            }
        }
    }
}
