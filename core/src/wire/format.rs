//! The container format of an `.lxm` file: a fixed header, followed by tagged sections.

use super::{Error, FieldDecoder};
pub use super::{VERSION, tag};

/// The magic number. Its first byte is not ASCII, which detects a text-mode transfer.
pub const MAGIC: [u8; 4] = *b"\x89LXM";

/// The header of a model file. Its layout is the same in every format version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Header {
    /// The format version.
    pub version: u16,
    /// The length of the file in bytes, including the header.
    pub length: u32,
    /// The CRC-32 of everything after the header.
    pub checksum: u32,
}

impl Header {
    /// The length of an encoded header in bytes.
    pub const LEN: usize = 14;

    /// Computes the header for the encoded `sections`.
    pub fn from_sections(sections: &[u8]) -> Self {
        let length = (Self::LEN + sections.len()) as u32;
        Self { version: VERSION, length, checksum: compute_checksum(sections) }
    }

    /// Decodes the header at the start of `bytes`, and validates only the magic number.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotAModel`] if the magic number is wrong, and [`Error::Truncated`] if
    /// `bytes` is shorter than a header.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let Some((&MAGIC, rest)) = bytes.split_first_chunk() else { return Err(Error::NotAModel) };
        let &[v0, v1, l0, l1, l2, l3, c0, c1, c2, c3, ..] = rest else {
            return Err(Error::Truncated { expected: Self::LEN, found: bytes.len() });
        };
        Ok(Self {
            version: u16::from_le_bytes([v0, v1]),
            length: u32::from_le_bytes([l0, l1, l2, l3]),
            checksum: u32::from_le_bytes([c0, c1, c2, c3]),
        })
    }

    /// Returns the encoded header.
    pub fn to_bytes(self) -> impl Iterator<Item = u8> {
        let length_and_checksum =
            self.length.to_le_bytes().into_iter().chain(self.checksum.to_le_bytes());
        MAGIC.into_iter().chain(self.version.to_le_bytes()).chain(length_and_checksum)
    }
}

/// An iterator over the sections of a model whose header and checksum are valid.
#[derive(Clone, Debug)]
pub struct Sections<'a>(&'a [u8]);

impl<'a> Sections<'a> {
    /// Validates the header and the checksum of `bytes`. Ignores bytes after the model, such as the
    /// rest of a flash slot.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotAModel`], [`Error::Version`], [`Error::Truncated`] or
    /// [`Error::Checksum`].
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = Header::read(bytes)?;
        if header.version != VERSION {
            return Err(Error::Version { found: header.version });
        }
        let length = header.length as usize;
        let file =
            bytes.get(..length).ok_or(Error::Truncated { expected: length, found: bytes.len() })?;
        let sections = file.get(Header::LEN..).ok_or(Error::NotAModel)?;
        match compute_checksum(sections) {
            found if found == header.checksum => Ok(Self(sections)),
            found => Err(Error::Checksum { expected: header.checksum, found }),
        }
    }
}

impl<'a> Iterator for Sections<'a> {
    /// A section's tag and its postcard-encoded body.
    type Item = Result<(u8, &'a [u8]), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (&tag, rest) = core::mem::take(&mut self.0).split_first()?;
        let mut decoder = FieldDecoder(Some(rest));
        let body = decoder.read_bytes();
        let Some(rest) = decoder.0 else {
            return Some(Err(Error::Malformed { tag }));
        };
        self.0 = rest;
        Some(Ok((tag, body)))
    }
}

/// Returns the CRC-32 of `bytes`. A microcontroller omits the 1 KiB lookup table, because it
/// validates a model only once.
fn compute_checksum(bytes: &[u8]) -> u32 {
    #[cfg(target_os = "none")]
    type Implementation = crc::NoTable;
    #[cfg(not(target_os = "none"))]
    type Implementation = crc::Table<1>;
    const CRC: crc::Crc<u32, Implementation> =
        crc::Crc::<u32, Implementation>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}
