//! Which keys and lexicons a recipe's model and stages read.

use super::config::{MemberConfig, ModelConfig};
use super::keys::{RECURRENT_STUDENT_KEYS, TEXT_KEYS, list_member_keys};
use super::nested::list_nested_tables;
use super::recipe_file::Recipe;
use crate::feature_extraction::{DenseSource, TermParams};
use crate::intent::OpenSetParams;
use crate::lexicon::LexiconKind;
use crate::preprocessing::Stage;

impl Recipe {
    /// Lists the keys that affect training with this recipe, sorted. `has_stop_word_list` tells
    /// whether a lexicon turns on the stage `stop-words` when `clean` is not given.
    pub(super) fn list_applicable_keys(&self, has_stop_word_list: bool) -> Vec<&'static str> {
        let mut keys = self.list_text_keys(has_stop_word_list);
        keys.extend(
            &OpenSetParams::KEYS[..self.open_set().map_or(1, |_| OpenSetParams::KEYS.len())],
        );
        match self.model() {
            ModelConfig::Default => {}
            _ if self.is_recurrent_student() => keys.extend(RECURRENT_STUDENT_KEYS),
            ModelConfig::Ensemble(ensemble) if self.is_vote() => {
                for (member, table) in
                    ensemble.members.iter().zip(list_nested_tables(&self.table, "members"))
                {
                    let member_keys = list_vote_member_keys(member, &ensemble.terms);
                    keys.extend(member_keys.filter(|key| !table.contains_key(*key)));
                }
                keys.extend(["vote", "members"]);
            }
            ModelConfig::Ensemble(ensemble) => {
                keys.extend(list_member_keys(&ensemble.members[0], &ensemble.terms))
            }
            ModelConfig::Search(candidates) => {
                for candidate in candidates {
                    keys.extend(candidate.list_applicable_keys(has_stop_word_list));
                }
                // The default model cannot answer with this class, so it could not be compared.
                let has_default = candidates.iter().any(Self::is_default_model);
                keys.retain(|&key| key != "non-interpretive" || !has_default);
                keys.push("candidates");
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Lists those of [`TEXT_KEYS`] that apply.
    pub(crate) fn list_text_keys(&self, has_stop_word_list: bool) -> Vec<&'static str> {
        let stages = self.text().cleaning.stages.as_ref();
        let drops_stop_words =
            stages.map_or(has_stop_word_list, |stages| stages.contains(&Stage::StopWords));
        TEXT_KEYS.into_iter().filter(|&key| key != "keep-negations" || drops_stop_words).collect()
    }

    /// Returns whether training reads a lexicon of this `kind`. A word map counts as read, since
    /// `clean` may turn its stage on and off.
    pub fn reads_lexicon(&self, kind: LexiconKind) -> bool {
        let is_gate = kind == LexiconKind::Sentiwordnet && self.has_non_interpretive_class();
        let source =
            if kind == LexiconKind::Vectors { DenseSource::WordVector } else { DenseSource::Score };
        let reads_scores = match self.model() {
            ModelConfig::Default => false,
            ModelConfig::Ensemble(ensemble) => ensemble.reads_source(source),
            ModelConfig::Search(candidates) => {
                candidates.iter().any(|candidate| candidate.reads_lexicon(kind))
            }
        };
        is_gate || !kind.has_scores() || reads_scores
    }
}

/// Iterates over the keys that affect `member` in a vote.
pub(super) fn list_vote_member_keys(
    member: &MemberConfig,
    terms: &TermParams,
) -> impl Iterator<Item = &'static str> {
    list_member_keys(member, terms).chain(["model", "weight"])
}
