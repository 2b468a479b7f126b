//! A circular buffer of records over flash pages, which levels their wear.
//!
//! A page is erased just before use. Its first record is written next, and its header last. A page
//! with a header was therefore erased completely and holds a complete record, and the newest record
//! is never on a page that is being erased, however often the power fails.

use super::{Area, FlashError, WORD_LEN, is_erased, record, write_verified};
use crate::CRC;

pub(crate) struct Ring<A> {
    area: A,
    /// Index of the newest page. An empty ring is represented as a full last page.
    head_index: usize,
    /// Generation number of the newest page; each new page increments it.
    generation: u32,
    /// Offset in the newest page of the next record.
    write_offset: usize,
}

impl<A: Area> Ring<A> {
    /// Opens the ring in `area`, which must have at least two pages, without writing to it.
    pub(crate) fn open(area: A) -> Self {
        let pages = area.bytes().chunks_exact(area.page_len());
        let empty_ring = (pages.len() - 1, 0, area.page_len());
        let valid_pages = pages
            .enumerate()
            .filter_map(|(index, page)| Some((index, read_generation(page)?, page)));
        let newest_page = valid_pages.max_by_key(|&(_, generation, _)| generation);
        let (head_index, generation, write_offset) = newest_page
            .map_or(empty_ring, |(index, generation, page)| {
                (index, generation, find_write_offset(page))
            });
        Self { area, head_index, generation, write_offset }
    }

    /// Returns the index and contents of the page that is `distance` pages after the newest.
    fn get_page(&self, distance: usize) -> (usize, &[u8]) {
        let bytes = self.area.bytes();
        let len = self.area.page_len();
        let index = (self.head_index + distance) % (bytes.len() / len);
        (index, &bytes[index * len..][..len])
    }

    /// Iterates over the record bodies, oldest first.
    pub(crate) fn records(&self) -> impl Iterator<Item = &[u8]> {
        let page_count = self.area.bytes().len() / self.area.page_len();
        (1..=page_count)
            .flat_map(|distance| iter_page_records(self.get_page(distance).1))
            .map(|(body, _)| body)
    }

    /// Returns the body of the newest record, or `None` if the ring is empty.
    pub(crate) fn find_newest(&self) -> Option<&[u8]> {
        let last = iter_page_records(self.get_page(0).1).last().map(|(body, _)| body);
        last.or_else(|| self.records().last())
    }

    /// Iterates over the record bodies that appending `len` bytes would erase.
    pub(crate) fn iter_evicted_records(&self, len: usize) -> impl Iterator<Item = &[u8]> {
        iter_page_records(if self.fits_in_head_page(len) { &[] } else { self.get_page(1).1 })
            .map(|(body, _)| body)
    }

    fn fits_in_head_page(&self, len: usize) -> bool {
        self.write_offset + len <= self.area.page_len()
    }

    /// Appends the encoded `record`. After a successful return, no power cut loses it.
    pub(crate) fn append(&mut self, record: &[u8]) -> Result<(), FlashError> {
        let page_len = self.area.page_len();
        if self.fits_in_head_page(record.len()) {
            let offset = self.head_index * page_len + self.write_offset;
            // Even a failed write consumes its words.
            self.write_offset += record.len();
            return write_verified(&mut self.area, offset, record);
        }
        let next_index = self.get_page(1).0;
        let generation = self.generation + 1;
        self.area.erase(next_index * page_len)?;
        write_verified(&mut self.area, next_index * page_len + WORD_LEN, record)?;
        write_verified(&mut self.area, next_index * page_len, &encode_header(generation))?;
        (self.head_index, self.generation, self.write_offset) =
            (next_index, generation, WORD_LEN + record.len());
        Ok(())
    }
}

fn encode_header(generation: u32) -> [u8; WORD_LEN] {
    let checksum = !CRC.checksum(&generation.to_le_bytes());
    (u64::from(checksum) << 32 | u64::from(generation)).to_le_bytes()
}

/// Returns the generation number of `page`, or `None` if it has no valid header.
fn read_generation(page: &[u8]) -> Option<u32> {
    let generation = u32::from_le_bytes(*page.first_chunk()?);
    page.starts_with(&encode_header(generation)).then_some(generation)
}

/// Iterates over the body and end offset of each record in `page`. Skips a torn record one word at
/// a time.
fn iter_page_records(page: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut offset = if read_generation(page).is_some() { WORD_LEN } else { page.len() };
    core::iter::from_fn(move || {
        while offset < page.len() {
            let body = record::decode(&page[offset..]);
            offset += body.map_or(WORD_LEN, |body| record::compute_encoded_len(body.len()));
            if let Some(body) = body {
                return Some((body, offset));
            }
        }
        None
    })
}

/// Returns the offset after all data in `page`, including torn records.
fn find_write_offset(page: &[u8]) -> usize {
    let written_word_count =
        page.chunks(WORD_LEN).rposition(|word| !is_erased(word)).map_or(0, |last| last + 1);
    iter_page_records(page).last().map_or(0, |(_, end)| end).max(written_word_count * WORD_LEN)
}
