//! A validated model that owns its bytes.

use std::fmt;

use lexmote_core::{Classifier, Error, Model};

self_cell::self_cell!(
    struct ModelCell {
        owner: Vec<u8>,
        #[covariant]
        dependent: Model,
    }
);

/// The bytes of an `.lxm` file, and the [`Model`] that was loaded from them.
pub struct OwnedModel(ModelCell);

impl OwnedModel {
    /// Validates and loads `bytes`.
    ///
    /// # Errors
    /// `bytes` is not a valid model.
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        ModelCell::try_new(bytes, |bytes| Model::load(bytes)).map(Self)
    }

    /// Returns the file's bytes.
    pub fn bytes(&self) -> &[u8] {
        self.0.borrow_owner()
    }

    /// Returns the loaded model.
    pub fn model(&self) -> &Model<'_> {
        self.0.borrow_dependent()
    }

    /// Calls `classify` with a new classifier, and returns its result.
    pub fn with_classifier<T>(&self, classify: impl FnOnce(&mut Classifier<'_>) -> T) -> T {
        let model = self.model();
        let mut scratch = vec![0; model.scratch_len()];
        classify(&mut model.classifier(&mut scratch).expect("scratch has the required length"))
    }
}

impl Clone for OwnedModel {
    fn clone(&self) -> Self {
        Self::new(self.bytes().into()).expect("the bytes were validated")
    }
}

impl fmt::Debug for OwnedModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "OwnedModel({} bytes)", self.bytes().len())
    }
}
