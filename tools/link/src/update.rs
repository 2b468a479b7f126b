//! Creates and signs update files.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use lexmote_core::Model;
use lexmote_core::model::format::Header;
use lexmote_device::protocol::Challenge;
use lexmote_device::store::{Golden, HEADER_LEN, Manifest};

use crate::error::to_file_error;
use crate::{Key, Result};

/// The built-in golden texts, which together cover every stage of the text pipeline.
pub const GOLDEN_TEXTS: [&str; 8] = [
    "",
    "Friendly staff and delicious coffee!",
    "It wasn’t great: NOT clean, and soooo slow :( Never again...",
    "@manager see https://example.org/menu?x=1 #disappointed 😡👍🏽 <3",
    "Makanannya tidak enak, tapi pelayanannya ramah sekali",
    "Très bien, cafe\u{301} über gut. Очень вкусно! Ωραία. ممتاز",
    "很好吃，不错。おいしいです。맛있어요 อร่อยมาก",
    "unquestionablyunforgettablehospitalityeverywhere 12345 zxqv",
];

/// A model and its golden texts, ready to be signed.
pub struct Update {
    /// The manifest, which the signature covers. Its release number is the Unix time of creation,
    /// in milliseconds.
    pub manifest: Manifest,
    /// The model, then the golden texts.
    pub body: Vec<u8>,
}

impl Update {
    /// Creates an update for `model`, with the host's scores of the built-in golden texts and of
    /// `extra_golden_texts`.
    ///
    /// # Errors
    ///
    /// [`Error::Model`](crate::Error::Model) if `model` is invalid.
    pub fn new(model: &[u8], extra_golden_texts: &[&str]) -> Result<Self> {
        let loaded_model = Model::load(model)?;
        let mut body = model.to_vec();
        let mut scratch = vec![0; loaded_model.scratch_len()];
        let mut classifier = loaded_model.classifier(&mut scratch)?;
        for text in GOLDEN_TEXTS.iter().chain(extra_golden_texts) {
            let golden = Golden::new(text.as_bytes(), classifier.classify(text).scores());
            postcard::to_extend(&golden, &mut body).expect("writing to a Vec cannot fail");
        }
        let manifest = Manifest {
            release: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64),
            challenge: None,
            model_len: model.len() as u32,
            body_len: body.len() as u32,
            digest: Manifest::compute_digest(&body),
            format_version: Header::read(model)?.version,
            labels_checksum: Manifest::compute_labels_checksum(&loaded_model),
            allows_new_labels: false,
        };
        Ok(Self { manifest, body })
    }

    /// Reads the signed update at `path`. Returns `None` if the file does not start with an update
    /// header.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if the file cannot be read.
    pub fn read_signed(path: &Path) -> Result<Option<Vec<u8>>> {
        let mut file = File::open(path).map_err(to_file_error(path))?;
        let mut header = [0; HEADER_LEN];
        let Some(manifest) =
            file.read_exact(&mut header).ok().and_then(|()| Manifest::parse(&header).ok())
        else {
            return Ok(None);
        };
        let mut bytes = header.to_vec();
        file.take(manifest.body_len.into()).read_to_end(&mut bytes).map_err(to_file_error(path))?;
        Ok(Some(bytes))
    }

    /// Returns the `.lxu` file, signed by `key`. With a `challenge`, it is valid once on that
    /// device; without, on every device with that key.
    pub fn sign(&self, key: &Key, challenge: Option<Challenge>) -> Vec<u8> {
        let message = Manifest { challenge, ..self.manifest }.encode_message();
        [&message[..], &key.sign(&message), &self.body].concat()
    }
}
