//! The description of a fitted ensemble, as the input of encoding.

use lexmote_core::vector::{Counter, TermSettings};

use super::head::EncodedHead;
use crate::feature_extraction::{DenseFeature, LinearExpression};
use crate::lexicon::HashedLexicon;
use crate::linalg::SparseEntry;

/// The features to which the members' linear expressions refer.
pub(crate) struct FeatureSources<'a> {
    pub(crate) terms: TermSettings,
    /// Sums over terms are divided by the square root of this counter.
    pub(crate) term_divisor: Counter,
    pub(crate) dense_features: &'a [DenseFeature],
    /// Each lexicon, and the indices of its retained keys by descending priority.
    pub(crate) lexicons: Vec<(&'a HashedLexicon<'a>, &'a [u32])>,
}

/// Converts a weighted sum of a model's input columns to an expression that a device can evaluate.
pub(crate) type ExpressionBuilder<'a> = Box<dyn Fn(&[SparseEntry]) -> LinearExpression + 'a>;

/// One member of a voting ensemble.
pub(crate) struct MemberSpec<'a> {
    /// Encodes the model, given the offset of its state in a device's scratch.
    pub(crate) encode_head: Box<dyn Fn(usize) -> EncodedHead + 'a>,
    pub(crate) build_expression: ExpressionBuilder<'a>,
    /// The member's weight in the vote.
    pub(crate) weight: f32,
    /// The factor that converts the model's outputs to logits.
    pub(crate) scale: f32,
}

/// One task's voting ensemble.
pub(crate) struct VoteSpec<'a> {
    pub(crate) members: Vec<MemberSpec<'a>>,
    /// Hard voting if true, and soft voting otherwise.
    pub(crate) is_majority: bool,
    /// An expression, and the class that overrides the vote when that expression is not positive.
    pub(crate) gate: Option<(LinearExpression, u8)>,
}
