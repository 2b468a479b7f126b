//! Selecting a review's model, splitting it into clauses, and finding its topics.

use lexmote_core::Polarity::{self, Negative, Neutral, Positive};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;
use lexmote_train::data::Dataset;
use lexmote_train::reviews::{ModelSelector, TopicExtractor, find_sentiment_task, split_clauses};
use lexmote_train::{Language, Options, OwnedModel, PretrainedModel, train};

fn load_model(name: &str) -> OwnedModel {
    PretrainedModel::from_name(name).unwrap().load()
}

/// Trains a model on the product of `subjects`, and `praise` and `complaints`.
fn train_model(subjects: &[&str], praise: &[&str], complaints: &[&str]) -> OwnedModel {
    let opinions = [(praise, "positive"), (complaints, "negative")];
    let rows = opinions.into_iter().flat_map(|(words, label)| {
        let create_rows =
            move |word| subjects.iter().map(move |subject| (format!("{subject} {word}"), label));
        words.iter().flat_map(create_rows)
    });
    let trained = train(&Dataset::from_examples(rows), None, &Options::default());
    OwnedModel::new(trained.unwrap().bytes).unwrap()
}

fn list_mentions<'a>(
    extractor: &'a TopicExtractor,
    text: &str,
    code: &str,
) -> Vec<(&'a str, Polarity)> {
    let mentions = extractor.find_mentions(text, code.parse().ok());
    mentions.iter().map(|mention| (&*extractor.topics()[mention.topic], mention.polarity)).collect()
}

#[test]
fn clauses_end_at_separators_but_not_inside_lists() {
    // The language, the text, and its clauses joined by bars.
    let cases = [
        (
            "en",
            "lovely coffee, but the toilets were filthy",
            "lovely coffee|the toilets were filthy",
        ),
        ("en", "the staff were slow, rude and careless", "the staff were slow, rude and careless"),
        ("en", "The tea and the cake were lovely", "The tea and the cake were lovely"),
        ("en", "cold, bland, greasy food", "cold, bland, greasy food"),
        ("en", "Great food and rude staff", "Great food|rude staff"),
        ("en", "Nothing but trouble", "Nothing but trouble"),
        ("en", "Nice room, though.", "Nice room"),
        (
            "en",
            "£4.50 for tea! Dr. Who was kind 🙂\nNo wifi",
            "£4.50 for tea!|Dr. Who was kind 🙂|No wifi",
        ),
        ("en", "Good Wi-Fi - terrible beds", "Good Wi-Fi|terrible beds"),
        ("id", "Kopinya enak tapi toiletnya kotor", "Kopinya enak|toiletnya kotor"),
        ("es", "Café rico, pero baño sucio y oscuro", "Café rico|baño sucio y oscuro"),
        ("fr", "Bon café mais service très lent !", "Bon café|service très lent !"),
        ("de", "Das Zimmer war aber laut", "Das Zimmer war aber laut"),
        ("de", "Ich finde nicht, dass es gut war", "Ich finde nicht, dass es gut war"),
        (
            "pt",
            "O café forte é bom demais mesmo e o quarto é sujo",
            "O café forte é bom demais mesmo|o quarto é sujo",
        ),
        ("", "Hyvä kahvi, likainen vessa", "Hyvä kahvi|likainen vessa"),
        ("en", " ... ", ""),
    ];
    for (code, text, expected) in cases {
        let spans = split_clauses(text, code.parse().ok());
        let clauses: Vec<&str> = spans.into_iter().map(|span| &text[span]).collect();
        assert_eq!(clauses.join("|"), expected);
    }
}

#[test]
fn clause_spans_are_ordered_and_valid_for_any_text() {
    let pieces = [
        "but",
        "and",
        "é",
        "food",
        "is n't",
        " ",
        " ",
        ",",
        ".",
        "!",
        "\n",
        "-",
        "😡",
        "👎🏽",
        ":(",
        "4",
        "€",
        "好",
        "。",
        "&#39;",
        "e\u{301}",
        "\u{200d}",
        "’",
        "http://a.b",
        "@",
        "ß",
    ];
    let extractor = TopicExtractor::new(&load_model("en"), Some(&load_model("en-topics")));
    let selector = ModelSelector::new([&load_model("en")]);
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..5000 {
        let piece_count = random.usize(..12);
        let text: String = (0..piece_count).map(|_| random.choice(pieces).unwrap()).collect();
        assert!(selector.select(&text).is_none_or(|selection| selection.index == 0));
        let mut previous_end = 0;
        for clause in extractor.analyze_clauses(&text, "en".parse().ok()) {
            assert!(clause.span.start >= previous_end, "{text:?}");
            assert!(
                text.get(clause.span.clone()).is_some_and(|clause| !clause.is_empty()),
                "{text:?}"
            );
            previous_end = clause.span.end;
        }
    }
}

#[test]
fn mixed_review_praises_one_topic_and_complains_of_others_in_every_language() {
    let texts = [
        "lovely coffee, but the toilets were filthy",
        "kopinya enak, tapi toiletnya kotor",
        "el café muy rico, pero los baños estaban sucios",
        "très bon café, mais les toilettes étaient sales",
        "leckerer Kaffee, aber die Toiletten waren dreckig",
        "café delicioso, mas o banheiro estava sujo",
    ];
    for (pretrained, text) in PretrainedModel::ALL.into_iter().zip(texts) {
        let topic_model = pretrained.get_topic_model().load();
        let extractor = TopicExtractor::new(&pretrained.load(), Some(&topic_model));
        let expected = [("food", Positive), ("cleanliness", Negative), ("facilities", Negative)];
        assert_eq!(list_mentions(&extractor, text, pretrained.code), expected, "{text}");
    }
}

#[test]
fn clause_takes_missing_subject_or_opinion_from_its_neighbour() {
    let extractor = TopicExtractor::new(&load_model("en"), Some(&load_model("en-topics")));
    let cases: [(&str, &[_]); _] = [
        ("The soup was delicious but awful", &[("food", Positive), ("food", Negative)]),
        (
            "The onion soup and the lemon cake were wonderful",
            &[("food", Positive), ("food", Positive)],
        ),
        ("Delicious cake, rude waiter", &[("food", Positive), ("staff", Negative)]),
        ("What is the wifi password?", &[("facilities", Neutral)]),
        ("Never again", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(list_mentions(&extractor, text, "en"), expected, "{text}");
    }
}

#[test]
fn other_tasks_of_a_user_model_are_topics() {
    let mut table = String::from("text,boats,sentiment,dogs,area\n");
    let subjects = [
        ("canoe", "lake"),
        ("kayak", "lake"),
        ("kennel", "yard"),
        ("leash", "yard"),
        ("day", "other"),
    ];
    for (subject, area) in subjects {
        for (word, sentiment) in [
            ("great", "positive"),
            ("fine", "positive"),
            ("awful", "negative"),
            ("bad", "negative"),
        ] {
            let boats = if area == "lake" { sentiment } else { "none" };
            let dogs = if area == "yard" { "yes" } else { "no" };
            for prefix in ["a", "such a", "one", "another", "what a", "my"] {
                table += &format!("{prefix} {word} {subject},{boats},{sentiment},{dogs},{area}\n");
            }
        }
    }
    let fixture = CliFixture::default();
    fixture.write("camp.csv", table);
    fixture.run(
        "train camp.csv --label boats --label sentiment --label dogs --label area -o camp.lxm",
    );
    let model = OwnedModel::new(fixture.read("camp.lxm")).unwrap();
    assert_eq!(find_sentiment_task(model.model()), Some(1));

    let extractor = TopicExtractor::new(&model, None);
    assert_eq!(extractor.topics(), ["boats", "dogs", "lake", "yard"]);
    assert_eq!(
        list_mentions(&extractor, "a great canoe but one awful kennel. A fine day", "en"),
        [("boats", Positive), ("lake", Positive), ("dogs", Negative), ("yard", Negative)]
    );
}

#[test]
fn predict_writes_the_mentions_of_each_line() {
    let fixture = CliFixture::default();
    fixture
        .write("texts.txt", "Lovely coffee, but a rude\twaiter\r\n\nDas Essen war kalt\nNo wifi");
    let output = fixture.run_stdout("predict en texts.txt --topics en-topics");
    let lines: Vec<Vec<&str>> =
        output.lines().map(|line| line.split_terminator('\t').collect()).collect();
    assert_eq!(lines[0][..5], ["food", "positive", "Lovely coffee", "staff", "negative"]);
    assert_eq!(lines[0].len(), 6);
    assert_eq!(lines[1..], [vec![], vec![], vec!["facilities", "negative", "No wifi"]]);

    fixture.assert_fails_with("predict en reviews.csv --topics en-topics", "is a table");
    fixture.assert_fails_with("predict en-topics texts.txt --topics en-topics", "sentiment model");
    fixture
        .assert_fails_with("train reviews.csv --teacher en-topics -o student.lxm", "multi-label");
}

#[test]
fn built_in_model_is_selected_only_for_its_language() {
    let selector = ModelSelector::new(&PretrainedModel::ALL.map(PretrainedModel::load));
    let cases = [
        ("The soup was stone cold", Some("en")),
        ("Wifi lemot banget di kamar", Some("id")),
        ("la habitacion estaba muy sucia", Some("es")),
        ("Le service était trop lent", Some("fr")),
        ("Das Essen war kalt", Some("de")),
        ("O quarto estava muito sujo", Some("pt")),
        ("merci", Some("fr")),
        ("terible", Some("en")),
        ("La camera era molto sporca", None),
        ("De soep was helemaal koud", None),
        ("Суп был совсем холодный", None),
        ("汤是凉的", None),
        ("sdfkj wqeio zxcmn lkjsd", None),
        ("", None),
    ];
    for (text, expected) in cases {
        let selection = selector.select(text);
        let code = selection.map(|selection| PretrainedModel::ALL[selection.index].code);
        assert_eq!(code, expected, "{text}");
        assert_eq!(
            selection.and_then(|selection| selection.language).map(Language::code),
            expected
        );
    }
    assert_eq!(selector.select("😡").map(|selection| selection.index), Some(0));
    assert_eq!(ModelSelector::new([&load_model("es")]).select("O quarto estava muito sujo"), None);
}

#[test]
fn user_model_is_selected_for_the_language_of_its_vocabulary() {
    let english = OwnedModel::new(example::MODEL.into()).unwrap();
    let hungarian = train_model(
        &["a leves", "a szoba", "a kiszolgálás", "a reggeli", "a személyzet"],
        &["kiváló volt", "csodás volt", "remek volt"],
        &["borzalmas volt", "szörnyű volt", "pocsék volt"],
    );
    let selector = ModelSelector::new([&hungarian, &english, &load_model("en"), &load_model("es")]);
    assert_eq!(selector.get_languages(0), []);
    assert_eq!(selector.get_languages(1), ["en".parse().unwrap()]);
    let cases = [
        ("A reggeli borzalmas volt", Some(0)),
        ("The staff were very friendly", Some(1)),
        ("La sopa estaba muy fría", Some(3)),
        ("Das Essen war leider kalt", None),
    ];
    for (text, expected) in cases {
        assert_eq!(selector.select(text).map(|selection| selection.index), expected, "{text}");
    }
}
