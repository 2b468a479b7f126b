//! A decoder for the postcard fields of a section.
//!
//! Derived deserializers check and copy at every field, which costs a Cortex-M0 2 KiB of code and
//! half of its stack. Here an invalid field decodes as its default and invalidates the decoder, so
//! the caller checks for errors once, at the end.

/// The undecoded bytes of a section, or `None` if the section is absent or a field was invalid.
pub(crate) struct FieldDecoder<'a>(pub(crate) Option<&'a [u8]>);

impl<'a> FieldDecoder<'a> {
    #[inline(always)]
    fn read_field<T: serde::Deserialize<'a> + Default>(&mut self) -> T {
        let Some(Ok((value, rest))) = self.0.take().map(postcard::take_from_bytes) else {
            return T::default();
        };
        self.0 = Some(rest);
        value
    }

    #[inline(never)]
    pub(crate) fn read_u8(&mut self) -> u8 {
        self.read_field()
    }

    #[inline(never)]
    pub(crate) fn read_varint(&mut self) -> u32 {
        // An ensemble is decoded for every text, and most of its numbers take one byte.
        #[cfg(feature = "ensembles")]
        if let Some(&[value @ ..0x80, ref rest @ ..]) = self.0 {
            self.0 = Some(rest);
            return value.into();
        }
        self.read_field()
    }

    #[inline(never)]
    pub(crate) fn read_bytes(&mut self) -> &'a [u8] {
        let len = self.read_varint() as usize;
        let parts = self.0.and_then(|rest| rest.split_at_checked(len));
        self.0 = parts.map(|parts| parts.1);
        parts.map_or(&[], |parts| parts.0)
    }

    #[inline(never)]
    pub(crate) fn read_str(&mut self) -> &'a str {
        str::from_utf8(self.read_bytes()).unwrap_or_else(|_| {
            self.invalidate();
            ""
        })
    }

    /// Marks the section as invalid. All later fields decode as their defaults.
    pub(crate) fn invalidate(&mut self) {
        self.0 = None;
    }

    /// Returns whether every field was valid and no bytes remain.
    pub(crate) fn is_fully_consumed(&self) -> bool {
        matches!(self.0, Some([]))
    }
}

#[cfg(feature = "ensembles")]
impl<'a> FieldDecoder<'a> {
    pub(crate) fn read_bool(&mut self) -> bool {
        self.read_field()
    }

    #[inline(never)]
    pub(crate) fn read_f32(&mut self) -> f32 {
        self.read_field()
    }

    /// Decodes the concatenated values in `bytes` with `read_item`. An invalid value yields `None`
    /// and ends the iteration.
    pub(crate) fn read_list<T>(
        bytes: &'a [u8],
        read_item: impl Fn(&mut Self) -> T,
    ) -> impl Iterator<Item = Option<T>> {
        let mut decoder = Self(Some(bytes));
        core::iter::from_fn(move || {
            decoder.0?.first()?;
            let value = read_item(&mut decoder);
            Some(decoder.0.is_some().then_some(value))
        })
    }

    /// Decodes as [`Self::read_list`] does, for `bytes` that have been validated.
    pub(crate) fn read_valid_list<T>(
        bytes: &'a [u8],
        read_item: impl Fn(&mut Self) -> T,
    ) -> impl Iterator<Item = T> {
        let mut decoder = Self(Some(bytes));
        core::iter::from_fn(move || {
            matches!(decoder.0, Some([_, ..])).then(|| read_item(&mut decoder))
        })
    }
}
