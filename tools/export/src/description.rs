//! The values that the templates render: a model's sizes, labels and golden results.

use heck::ToUpperCamelCase;
use lexmote_core::model::format::Header;
use lexmote_core::{Model, Prediction, Task, TaskKind};
use lexmote_io::escape::encode_hex;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::identifier::{Identifier, create_identifiers};
use crate::name::Name;
use crate::prebuilt::Variant;

/// The number of labels that are also golden texts. A label is usually in its model's vocabulary.
const MAX_GOLDEN_LABEL_COUNT: usize = 4;
const BYTES_PER_LINE: usize = 16;
/// An upper bound on the stack that the C functions add to the core's. `cargo xtask exports`
/// measures the total.
const C_API_STACK_BYTES: usize = 384;

/// The memory that an exported model needs on a 32-bit microcontroller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Sizes {
    /// The length of the model's array.
    pub model_bytes: usize,
    /// The number of 32-bit entries in the scratch buffer.
    pub scratch_len: usize,
    /// An upper bound on the RAM: the model's handle, the classifier, the scratch and the stack.
    pub ram_bytes: usize,
}

#[derive(Serialize)]
pub(crate) struct Description<'a> {
    pub(crate) name: &'a str,
    /// The prefix of C macros and enumerators.
    upper_name: String,
    /// The prefix of C and C++ types.
    camel_name: String,
    /// The name of the package in each manifest.
    pub(crate) package: String,
    version: &'static str,
    repository: &'static str,
    checksum: String,
    /// The model's bytes, as lines of an array literal.
    model_lines: Vec<String>,
    pub(crate) sizes: Sizes,
    score_count: usize,
    /// The largest number of labels that one task assigns to a text.
    max_selected_count: usize,
    features: &'a [&'a str],
    /// The prebuilt library, unless the export is for Rust.
    library: Option<Library>,
    tasks: Vec<TaskDescription>,
    goldens: Vec<Golden>,
}

#[derive(Serialize)]
struct Library {
    /// A hexadecimal digest that identifies the build.
    id: String,
    has_slots: bool,
    model_words: usize,
    classifier_words: usize,
    /// The exact size of the two handles and the scratch.
    state_bytes: usize,
    stack_bytes: usize,
}

#[derive(Serialize)]
struct TaskDescription {
    name: String,
    /// The prefix of the task's C identifiers: the library's name, then the task's unless the model
    /// has only one. The task's has no underscore, so two tasks' identifiers cannot collide.
    c_prefix: String,
    c_type: String,
    rust_type: String,
    is_multi_label: bool,
    labels: Vec<Label>,
}

#[derive(Serialize)]
struct Label {
    text: String,
    constant: String,
    variant: String,
}

/// A text and its results on the host.
#[derive(Serialize)]
struct Golden {
    text: String,
    byte_count: usize,
    scores: Vec<i32>,
    /// For each task, the class and its probability in units of 1/10,000, unless the model abstains.
    answers: Vec<Option<(usize, u16)>>,
}

impl<'a> Description<'a> {
    /// Describes the model in `model_bytes`, for a core with `features`. `variant` is the prebuilt
    /// library, if the export has one.
    pub(crate) fn new(
        model_bytes: &[u8],
        name: &'a Name,
        golden_texts: &[&str],
        features: &'a [&'a str],
        variant: Option<&Variant<'_>>,
    ) -> Result<Self> {
        let name = name.as_str();
        let model = Model::load(model_bytes)?;
        let header = Header::read(model_bytes)?;
        let model_bytes = &model_bytes[..header.length as usize];
        let library = variant.map(|variant| Library::new(&model, variant));
        let ram_bytes = library
            .as_ref()
            .map_or(model.device_ram(), |library| library.state_bytes + library.stack_bytes);
        let task_identifiers =
            create_identifiers(&model.tasks().map(|task| task.name()).collect::<Vec<_>>());
        let has_many_tasks = task_identifiers.len() > 1;
        let tasks = model.tasks().zip(&task_identifiers).map(|(task, identifier)| {
            TaskDescription::new(task, name, has_many_tasks.then_some(identifier))
        });
        let multi_label_tasks = model.tasks().filter(|task| task.kind() == TaskKind::MultiLabel);
        Ok(Self {
            name,
            upper_name: name.to_uppercase(),
            camel_name: name.to_upper_camel_case(),
            package: format!("{}-model", name.replace('_', "-")),
            version: env!("CARGO_PKG_VERSION"),
            repository: env!("CARGO_PKG_REPOSITORY"),
            checksum: format!("{:08x}", header.checksum),
            model_lines: model_bytes.chunks(BYTES_PER_LINE).map(format_bytes).collect(),
            sizes: Sizes {
                model_bytes: model_bytes.len(),
                scratch_len: model.scratch_len(),
                ram_bytes,
            },
            score_count: model.class_count(),
            max_selected_count: multi_label_tasks
                .map(|task| task.class_count())
                .fold(1, usize::max),
            features,
            library,
            tasks: tasks.collect(),
            goldens: compute_goldens(&model, golden_texts)?,
        })
    }
}

impl Library {
    fn new(model: &Model<'_>, variant: &Variant<'_>) -> Self {
        let word_size = size_of::<u32>();
        let state_bytes =
            variant.model_size + variant.classifier_size + model.scratch_len() * word_size;
        // `lexmote_start` may build the classifier on the stack, which is the peak for a simple
        // model in a build with more features.
        let core_stack_bytes =
            model.device_ram().saturating_sub(state_bytes).max(variant.classifier_size);
        let digest = variant.libraries.values().fold(Sha256::new(), Digest::chain_update);
        Self {
            id: encode_hex(&digest.finalize()[..4]),
            has_slots: variant.has_slots,
            model_words: variant.model_size / word_size,
            classifier_words: variant.classifier_size / word_size,
            state_bytes,
            stack_bytes: core_stack_bytes + C_API_STACK_BYTES,
        }
    }
}

impl TaskDescription {
    /// Describes `task`. Its identifiers contain `identifier`, if there is one.
    fn new(task: Task<'_>, library_name: &str, identifier: Option<&Identifier>) -> Self {
        let texts: Vec<&str> = task.labels().collect();
        let labels =
            texts.iter().zip(create_identifiers(&texts)).map(|(&text, identifier)| Label {
                text: text.into(),
                constant: identifier.to_upper_snake_case(),
                variant: identifier.to_camel_case(),
            });
        let infix = identifier.map(|identifier| format!("_{}", identifier.to_flat_case()));
        let camel_name = identifier.map(Identifier::to_camel_case).unwrap_or_default();
        let rust_type = format!("{}Label", camel_name.trim_end_matches('_'));
        Self {
            name: task.name().into(),
            c_prefix: format!("{library_name}{}", infix.unwrap_or_default()),
            c_type: library_name.to_upper_camel_case() + &rust_type,
            rust_type,
            is_multi_label: task.kind() == TaskKind::MultiLabel,
            labels: labels.collect(),
        }
    }
}

fn format_bytes(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:#04x},")).collect::<Vec<_>>().join(" ")
}

/// Classifies `texts` and the first labels of `model`.
fn compute_goldens(model: &Model<'_>, texts: &[&str]) -> Result<Vec<Golden>> {
    let mut scratch = vec![0; model.scratch_len()];
    let mut classifier = model.classifier(&mut scratch)?;
    let labels = model.tasks().flat_map(|task| task.labels()).take(MAX_GOLDEN_LABEL_COUNT);
    let get_answer = |prediction: Prediction<'_>| {
        prediction.answer().ok().map(|answer| (answer.class, answer.probability.per_ten_thousand()))
    };
    let goldens = texts.iter().copied().chain(labels).map(|text| {
        let predictions = classifier.classify(text);
        Golden {
            text: text.into(),
            byte_count: text.len(),
            scores: predictions.scores().into(),
            answers: predictions.iter().map(get_answer).collect(),
        }
    });
    Ok(goldens.collect())
}
