//! The `.lxm` model file, read in place. `docs/format.md` specifies its layout.

mod cargo_features;
mod columns;
#[cfg(feature = "cleaning")]
mod optional_sections;

use crate::features::{PerfectHash, Settings};
use crate::heads::{Linear, WeightTable};
#[cfg(feature = "recurrent")]
use crate::heads::{Recurrent, RecurrentScorer};
pub use crate::tasks::{Task, TaskKind, TaskRules, Tasks};
use crate::text::Revision;
use crate::wire::format::Sections;
pub use crate::wire::{Error, format};
use crate::wire::{FieldDecoder, tag};

/// A validated model. It borrows its bytes, which may remain in flash.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    pub(crate) settings: Settings<'a>,
    pub(crate) index: PerfectHash<'a>,
    pub(crate) linear: Linear<'a>,
    pub(crate) tasks: Tasks<'a>,
    #[cfg(feature = "low-rank")]
    pub(crate) projection: Option<crate::heads::Projection<'a>>,
    #[cfg(feature = "ensembles")]
    pub(crate) ensemble: Option<crate::heads::Ensemble<'a>>,
    /// The section of the recurrent head, which takes less memory than its decoded form.
    #[cfg(feature = "recurrent")]
    pub(crate) recurrent: Option<&'a [u8]>,
}

impl<'a> Model<'a> {
    /// Loads a model from `bytes`, and validates its version, its checksum and the dimensions of
    /// every table. `bytes` may have any alignment, and may extend past the end of the model.
    ///
    /// # Errors
    ///
    /// Returns an [`Error`] if the bytes are not a valid model, or if the model requires a format
    /// version or a cargo feature that this build lacks.
    #[inline(always)]
    pub fn load(bytes: &'a [u8]) -> Result<Self, Error> {
        if cfg!(any(feature = "cleaning", feature = "low-rank", feature = "recurrent")) {
            let result = Self::decode(bytes);
            // A separate call, so that its stack frames are not live together with those of `decode`.
            #[cfg(feature = "ensembles")]
            if let Ok(Self { ensemble: Some(ensemble), tasks, .. }) = &result {
                ensemble.validate(tasks)?;
            }
            return result;
        }
        // In the default build, the opaque field splits the move into parts that are copied inline. A move of the whole
        // model links `memcpy`, which takes a Cortex-M0 700 bytes.
        let model = Self::decode(bytes)?;
        let index =
            PerfectHash { pilots: core::hint::black_box(model.index.pilots), ..model.index };
        Ok(Self { index, ..model })
    }

    #[inline(never)]
    fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        let [settings, index, linear, tasks, thresholds] = &mut [const { FieldDecoder(None) }; 5];
        #[cfg(feature = "cleaning")]
        let mut optional_sections = optional_sections::OptionalSections::NONE;
        #[cfg(feature = "low-rank")]
        let projection = &mut FieldDecoder(None);
        #[cfg(feature = "recurrent")]
        let recurrent = &mut FieldDecoder(None);
        let mut revision = Revision::First;
        for section in Sections::open(bytes)? {
            let (tag, body) = section?;
            let decoder = match tag {
                tag::FEATURES => &mut *settings,
                tag::INDEX => index,
                tag::LINEAR => linear,
                tag::TASKS => tasks,
                tag::THRESHOLDS => thresholds,
                #[cfg(feature = "low-rank")]
                tag::PROJECTION => projection,
                #[cfg(feature = "recurrent")]
                tag::RECURRENT => recurrent,
                tag::REVISION if matches!(body, [2]) => {
                    revision = Revision::Second;
                    continue;
                }
                tag::OPTIONAL.. => continue,
                #[cfg(feature = "cleaning")]
                _ => optional_sections.get_decoder(tag).ok_or(Error::Unsupported { tag })?,
                #[cfg(not(feature = "cleaning"))]
                _ => return Err(Error::Unsupported { tag }),
            };
            if decoder.0.replace(body).is_some() {
                return Err(Error::Malformed { tag });
            }
        }
        let has_thresholds = thresholds.0.is_some();
        #[cfg(any(feature = "ensembles", feature = "recurrent"))]
        let has_linear = linear.0.is_some();
        // The parts are validated before they are moved into a model, which saves a copy of them on
        // the stack. This order minimizes code size on a Cortex-M0.
        let task_table = Tasks::read(tasks, thresholds.read_bytes());
        let head = Linear::read(linear);
        let slots = PerfectHash::read(index);
        let feature_settings = Settings::read(settings, revision);
        let check = |is_valid: bool, tag| is_valid.then_some(()).ok_or(Error::Malformed { tag });
        check(settings.is_fully_consumed() && feature_settings.is_valid(), tag::FEATURES)?;
        check(index.is_fully_consumed() && slots.is_valid(), tag::INDEX)?;
        check(tasks.is_fully_consumed() && task_table.is_valid(), tag::TASKS)?;
        check(
            !has_thresholds || thresholds.is_fully_consumed() && task_table.are_thresholds_valid(),
            tag::THRESHOLDS,
        )?;
        #[cfg(feature = "low-rank")]
        let decoded_projection =
            projection.0.is_some().then(|| crate::heads::Projection::read(projection));
        #[cfg(feature = "low-rank")]
        check(
            decoded_projection.is_none_or(|decoded| {
                projection.is_fully_consumed() && decoded.is_valid(task_table.class_count())
            }),
            tag::PROJECTION,
        )?;
        #[cfg(feature = "low-rank")]
        let rank = decoded_projection.map(|projection| projection.rank.into());
        #[cfg(not(feature = "low-rank"))]
        let rank = None;
        let is_linear_valid = linear.is_fully_consumed()
            && head.is_valid(&task_table, slots.fingerprints.len(), rank);
        #[cfg_attr(not(feature = "cleaning"), allow(unused_mut))]
        let mut model = Self {
            settings: feature_settings,
            index: slots,
            linear: head,
            tasks: task_table,
            #[cfg(feature = "low-rank")]
            projection: decoded_projection,
            #[cfg(feature = "ensembles")]
            ensemble: None,
            #[cfg(feature = "recurrent")]
            recurrent: recurrent.0,
        };
        #[cfg(feature = "cleaning")]
        optional_sections.decode_into(&mut model)?;
        #[cfg(feature = "recurrent")]
        if let Some(body) = model.recurrent {
            let slot_count = model.index.fingerprints.len();
            let is_valid = Recurrent::is_valid_section(body, slot_count, model.class_count());
            #[cfg(feature = "ensembles")]
            let is_valid = is_valid && model.ensemble.is_none();
            check(is_valid, tag::RECURRENT)?;
            check(!has_linear && rank.is_none(), tag::LINEAR)?;
            return Ok(model);
        }
        #[cfg(feature = "ensembles")]
        if model.ensemble.is_some() {
            check(!has_linear && rank.is_none(), tag::LINEAR)?;
            return Ok(model);
        }
        check(is_linear_valid, tag::LINEAR)?;
        Ok(model)
    }

    /// Returns the number of scores per text: one per class of each task, including the hidden
    /// classes that [`TaskKind`] describes.
    pub fn class_count(&self) -> usize {
        self.tasks.class_count()
    }

    /// Returns the number of scratch entries that [`Self::classifier`] requires: one per class of
    /// each task, plus a low-rank model's sums, a recurrent head's state or an ensemble's buffers.
    pub fn scratch_len(&self) -> usize {
        #[cfg(feature = "ensembles")]
        if let Some(ensemble) = &self.ensemble {
            return self.class_count() + ensemble.scratch_len();
        }
        #[cfg(feature = "recurrent")]
        if let Some(head) = &self.recurrent() {
            return self.class_count() + RecurrentScorer::count_scratch_entries(head);
        }
        self.class_count() + self.get_rank().unwrap_or(0)
    }

    /// Returns an upper bound on the bytes of RAM needed to load and run the model on a Cortex-M0:
    /// the `Model`, a classifier, the scratch and the peak stack.
    ///
    /// The bound assumes no cargo features for a default model, only `recurrent` for a model that
    /// needs only that, and all of them for any other. The project's checks verify it by measurement.
    pub fn device_ram(&self) -> usize {
        let fixed_bytes = match self.linear.weights {
            #[cfg(feature = "networks")]
            _ if self.ensemble.is_some_and(|ensemble| ensemble.state_len > 0) => 3264,
            #[cfg(feature = "ensembles")]
            _ if self.ensemble.is_some() => 3072,
            #[cfg(feature = "cleaning")]
            _ if self.settings.cleaning.is_enabled() => 2688,
            #[cfg(feature = "recurrent")]
            _ if self.recurrent.is_some() => 1280,
            #[cfg(feature = "low-rank")]
            WeightTable::Signs { .. } => 2688,
            WeightTable::Sparse { .. } => 1008,
            _ => 992,
        };
        fixed_bytes + self.scratch_len() * size_of::<i32>()
    }

    /// Returns the model's tasks. There is at least one.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = Task<'_>> {
        (0..self.tasks.task_count()).map(|index| self.tasks.get_task(index))
    }

    /// Returns the encoded tasks, whose arrays include hidden classes.
    pub fn task_table(&self) -> &Tasks<'a> {
        &self.tasks
    }

    /// Returns the feature extraction settings.
    pub fn settings(&self) -> &Settings<'a> {
        &self.settings
    }

    /// Returns the perfect hash from features to weight slots.
    pub fn index(&self) -> &PerfectHash<'a> {
        &self.index
    }

    /// Returns whether the model has a linear head, rather than an ensemble or a recurrent head.
    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        // A valid linear head has a gain for each task, and any other model has no such section.
        !self.linear.gains.is_empty()
    }

    /// Returns the linear head, which is empty unless [`Self::is_linear`].
    pub fn head(&self) -> &Linear<'a> {
        &self.linear
    }

    /// Returns the projection of a low-rank model, or `None` for any other model.
    #[cfg(feature = "low-rank")]
    pub fn projection(&self) -> Option<&crate::heads::Projection<'a>> {
        self.projection.as_ref()
    }

    /// Returns the ensemble, or `None` if the model has another head.
    #[cfg(feature = "ensembles")]
    pub fn ensemble(&self) -> Option<&crate::heads::Ensemble<'a>> {
        self.ensemble.as_ref()
    }

    /// Returns the recurrent head, or `None` if the model has another head.
    #[cfg(feature = "recurrent")]
    pub fn recurrent(&self) -> Option<Recurrent<'a>> {
        self.recurrent.map(|body| Recurrent::read(&mut FieldDecoder(Some(body))))
    }

    /// Returns the minimum number of letters in a text that the model answers. It is zero unless
    /// the model predicts personality.
    pub fn min_letters(&self) -> u32 {
        u32::from(self.tasks.min_length) << 4
    }
}
