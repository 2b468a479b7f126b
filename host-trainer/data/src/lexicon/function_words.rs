//! A built-in lexicon of English function words, for style features that need no external file.

use std::sync::LazyLock;

use super::{Lexicon, LexiconKind};
use crate::Language;

/// One category per line: its name, then its words.
const CATEGORIES: &str = "\
first-person i me my mine myself i'm i've i'll i'd
we we us our ours ourselves we're we've we'll let's
you you your yours yourself you're you've you'll
he-she he she him her his hers himself herself he's she's
they they them their theirs themselves they're they've
impersonal it its it's this that these those something anything everything
articles a an the
prepositions to of in for on with at by from about into through over after before between under around up out off
conjunctions and but or because so if while although though then also as
negations not no never nothing don't can't didn't doesn't isn't won't wasn't haven't
present am is are do does have has
past was were did had been
future will shall gonna i'll we'll you'll won't
modals would could should must ought
hedges maybe perhaps probably possibly might may somewhat
intensifiers always never definitely really very so all every totally
contrast but without except however rather
inclusion with and both along
interjections um uh oh ok okay yeah yes well anyway anyways";

/// The English function words, by category.
pub static FUNCTION_WORDS: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::parse("style", CATEGORIES.as_bytes(), Some(LexiconKind::Empath), false)
        .expect("the built-in categories are well formed")
});

/// Returns the function-word lexicon if `languages` includes English, the only language with one.
pub fn get_function_words(languages: &[Language]) -> Option<&'static Lexicon> {
    languages.iter().any(|language| language.code() == "en").then(|| &*FUNCTION_WORDS)
}
