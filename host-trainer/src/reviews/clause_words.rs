//! The words of each language that determine its clause boundaries.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Language;

/// The effect of a word on clause boundaries. A word without a role is a content word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordRole {
    /// A conjunction that introduces a different opinion, such as `but`.
    Contrast,
    /// A conjunction that joins either clauses or the items of a list, such as `and`.
    Coordinator,
    /// A word whose clause completes the preceding one, such as `which`.
    Subordinator,
    /// An article, a copula or an intensifier.
    Function,
}

/// The roles of lower-case words.
pub(super) type WordRoles = FxHashMap<&'static str, WordRole>;

/// Each language's words of each [`WordRole`], in the order of the variants. Accents are
/// significant, since Portuguese `e` is a conjunction and `é` a copula.
const WORDS_BY_LANGUAGE: [(&str, [&str; 4]); 8] = [
    (
        "en",
        [
            "but although though whereas except",
            "and however yet plus while",
            "which that who because",
            "a an the my our their is are was were be very really so too quite rather extremely \
             pretty bit little also just super absolutely totally nothing anything",
        ],
    ),
    (
        "id",
        [
            "tapi tetapi tp namun sayangnya meskipun walaupun sedangkan",
            "dan serta cuma sayang padahal",
            "yang yg karena",
            "sangat sekali banget bgt agak cukup terlalu juga nya sedikit lumayan",
        ],
    ),
    (
        "es",
        [
            "pero aunque salvo excepto",
            "y e mientras",
            "que porque donde",
            "el la los las un una unos unas mi su es son era eran fue está esta estaba estaban \
             estuvo muy bastante demasiado tan algo poco super súper también tambien realmente",
        ],
    ),
    (
        "fr",
        [
            "mais sauf cependant toutefois hormis",
            "et pourtant tandis",
            "que qui dont car parce",
            "le la les un une des du de mon notre est sont était etait étaient etaient très tres \
             trop assez peu vraiment plutôt plutot super si aussi",
        ],
    ),
    (
        "de",
        [
            "aber obwohl",
            "und jedoch doch allerdings dafür sowie",
            "dass daß weil ob wenn was als",
            "der die das den dem ein eine einen einem unser mein ist sind war waren sehr zu ganz \
             ziemlich etwas wirklich total echt recht auch leider",
        ],
    ),
    (
        "pt",
        [
            "mas porém porem embora exceto contudo",
            "e entretanto enquanto",
            "que porque onde pois",
            "o a os as um uma meu nosso é são sao era eram foi está esta estava estavam muito bem \
             bastante demais tão tao pouco meio super também tambem fui fomos ir",
        ],
    ),
    (
        "it",
        [
            "ma però sebbene tranne",
            "e ed mentre",
            "che perché dove",
            "il lo la i gli le un uno una è sono era erano molto troppo abbastanza poco davvero",
        ],
    ),
    (
        "nl",
        [
            "maar hoewel behalve",
            "en echter terwijl",
            "dat omdat waar",
            "de het een is zijn was waren heel erg zeer te best echt ook",
        ],
    ),
];

/// Returns the word roles of `language`, or `None` if it has no list.
pub(super) fn get_word_roles(language: Language) -> Option<&'static WordRoles> {
    use WordRole::{Contrast, Coordinator, Function, Subordinator};
    static ROLES_BY_CODE: LazyLock<[(&str, WordRoles); 8]> = LazyLock::new(|| {
        WORDS_BY_LANGUAGE.map(|(code, lists)| {
            let lists = lists.into_iter().zip([Contrast, Coordinator, Subordinator, Function]);
            let entries = lists
                .flat_map(|(words, role)| words.split_whitespace().map(move |word| (word, role)));
            (code, entries.collect())
        })
    });
    ROLES_BY_CODE.iter().find(|(code, _)| *code == language.code()).map(|(_, roles)| roles)
}
