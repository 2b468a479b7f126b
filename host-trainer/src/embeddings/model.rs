//! A static embedding model: one vector for each subword piece.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use lexmote_core::text::Kind;
use lexmote_io::files::FileError;
use memmap2::Mmap;
use sha2::{Digest, Sha256};

use super::source::ModelSource;
use super::table::VectorTable;
use super::tokenizer::SubwordTokenizer;
use super::vocabulary::{Vocabulary, VocabularyWord};
use crate::error::{EmbeddingError, EmbeddingFileError, Error, Result};
use crate::escape::encode_hex;
use crate::progress::Progress;
use lexmote_data::tokens::for_each_token;

const TOKENIZER_FILE: &str = "tokenizer.json";
const WEIGHTS_FILE: &str = "model.safetensors";

/// A static embedding model in the format of model2vec or Sentence Transformers, with a WordPiece or
/// Unigram tokenizer. Its files are memory-mapped, and must not be modified while it exists.
pub struct StaticEmbeddings {
    name: String,
    tokenizer_file: MappedFile,
    weights_file: MappedFile,
    tokenizer: SubwordTokenizer,
    table: VectorTable,
    vocabulary: Vocabulary,
    digest: OnceLock<String>,
}

struct MappedFile {
    path: PathBuf,
    bytes: Mmap,
}

impl MappedFile {
    #[expect(unsafe_code, reason = "mapping avoids reading the unused rows of a 500 MB file")]
    fn open(path: PathBuf) -> Result<Self> {
        // SAFETY: the hub cache replaces files by renaming, and `StaticEmbeddings` documents that a
        // local model must not be modified.
        let bytes = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        Ok(Self { bytes: bytes.map_err(|error| FileError::from_io(&path, error))?, path })
    }

    fn create_error(&self, cause: EmbeddingFileError) -> Error {
        EmbeddingError::InvalidFile { path: self.path.clone(), cause }.into()
    }
}

impl StaticEmbeddings {
    /// Loads the model in the directory `name_or_path`. If there is no such directory, and the cargo
    /// feature `download` is enabled, it loads that repository of the Hugging Face hub through the
    /// hub's standard cache.
    ///
    /// # Errors
    /// A file is missing, cannot be fetched, or is not that of a supported static embedding model.
    pub fn load(name_or_path: impl AsRef<Path>, progress: Progress<'_>) -> Result<Self> {
        let source = ModelSource::resolve(name_or_path.as_ref())?;
        let tokenizer_file = MappedFile::open(source.locate_file(TOKENIZER_FILE, progress)?)?;
        let tokenizer = SubwordTokenizer::parse(&tokenizer_file.bytes)
            .map_err(|cause| tokenizer_file.create_error(cause))?;
        let entries = tokenizer.list_entries();
        let weights_file = MappedFile::open(source.locate_file(WEIGHTS_FILE, progress)?)?;
        let parse_table = || {
            let table = VectorTable::parse(&weights_file.bytes)?;
            for entry in &entries {
                table.find_row(&weights_file.bytes, entry.token_id)?;
            }
            Ok(table)
        };
        Ok(Self {
            name: source.get_name(),
            table: parse_table().map_err(|cause| weights_file.create_error(cause))?,
            vocabulary: Vocabulary::new(&entries),
            tokenizer,
            tokenizer_file,
            weights_file,
            digest: OnceLock::new(),
        })
    }

    /// Returns the directory or the repository ID that the model was loaded from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the length of a vector.
    pub fn dimension(&self) -> usize {
        self.table.dimension()
    }

    /// Returns the vocabulary words that are most likely in texts like `texts`.
    pub(crate) fn select_words(&self, texts: &[&str]) -> Vec<VocabularyWord<'_>> {
        self.vocabulary.select_words(texts)
    }

    /// Adds the vector of each token of `text` to `sums`. A word outside the vocabulary has the sum
    /// of its pieces' vectors, and such an emoji that of its English name.
    ///
    /// # Errors
    /// A vector is not finite.
    pub(crate) fn add_vectors(&self, text: &str, sums: &mut [f32]) -> Result<()> {
        let mut token_ids = Vec::new();
        for_each_token(text, |token| {
            let span = token.span.start as usize..token.span.end as usize;
            let spelling = text.get(span).unwrap_or_default();
            match (self.vocabulary.find_token_id(token.hash), token.kind) {
                (Some(token_id), _) => token_ids.push(token_id),
                (None, Kind::Word) => token_ids.extend(self.tokenizer.tokenize(spelling)),
                (None, Kind::Emoji) => {
                    let name = emojis::get(spelling).map_or("", emojis::Emoji::name);
                    token_ids.extend(self.tokenizer.tokenize(name));
                }
                (None, _) => {}
            }
        });
        (token_ids.into_iter())
            .try_for_each(|id| self.table.add_vector(&self.weights_file.bytes, id, sums))
            .map_err(|cause| self.weights_file.create_error(cause))
    }

    /// Returns a digest of the model's files. The first call reads them whole.
    pub(super) fn get_digest(&self) -> &str {
        self.digest.get_or_init(|| {
            let hasher = Sha256::new().chain_update(&self.tokenizer_file.bytes[..]);
            encode_hex(&hasher.chain_update(&self.weights_file.bytes[..]).finalize())
        })
    }
}

impl fmt::Debug for StaticEmbeddings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("StaticEmbeddings").field("name", &self.name).finish_non_exhaustive()
    }
}
