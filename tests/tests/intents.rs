//! `--recipe intent`: rejection of out-of-scope texts, with and without such rows from the user.

use lexmote_core::{TaskKind, Unknown};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;
use lexmote_train::data::Dataset;
use lexmote_train::recipe::Recipe;
use lexmote_train::{Note, Options, OwnedModel, Trained, looks_like_commands, train};

/// Each intent's phrases, separated by bars.
const INTENTS: [(&str, &str); 4] = [
    ("lock", "lock the door|lock up|secure the front door|bolt the door|lock the back door"),
    ("unlock", "unlock the door|let me in|release the lock|unlock the gate|unbolt the back door"),
    ("heat", "turn up the heating|make it warmer|raise the temperature|heat the room|i am cold"),
    ("lights", "turn on the lights|switch the light on|brighten the room|lights on|it is too dark"),
];
const UNRELATED_TEXTS: [&str; 6] = [
    "who composed the four seasons",
    "how do i bake sourdough bread",
    "what is the capital of peru",
    "my uncle collects old stamps",
    "can you recommend a novel about sailors",
    "tell me why zebras have stripes",
];

fn list_rows() -> Vec<(String, &'static str)> {
    let mut rows = Vec::new();
    for (label, phrases) in INTENTS {
        for phrase in phrases.split('|') {
            let texts = [
                phrase.into(),
                format!("please {phrase}"),
                format!("{phrase} now"),
                format!("hey, {phrase}"),
            ];
            rows.extend(texts.map(|text| (text, label)));
        }
    }
    rows
}

fn create_options(keys: &str) -> Options {
    let recipe = Recipe::parse("", &format!("base = 'intent'\n{keys}")).unwrap();
    Options { recipe, ..Options::default() }
}

fn train_rows(rows: Vec<(String, &str)>, keys: &str) -> Trained {
    train(&Dataset::from_examples(rows), None, &create_options(keys)).unwrap()
}

fn classify(trained: &Trained, text: &str) -> Result<String, Unknown> {
    let model = OwnedModel::new(trained.bytes.clone()).unwrap();
    model.with_classifier(|classifier| {
        classifier.classify(text).answer().map(|answer| answer.label.into())
    })
}

fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    let lines: String =
        list_rows().iter().map(|(text, label)| format!("\"{text}\",{label}\n")).collect();
    fixture.write("commands.csv", format!("text,label\n{lines}"));
    fixture
}

#[test]
fn each_kind_of_model_rejects_unrelated_texts_without_such_rows() {
    for keys in [
        "",
        "model = 'logistic'\nc = 10",
        "[[candidates]]\nmodel = 'default'\n[[candidates]]\nmodel = 'svm'",
    ] {
        let trained = train_rows(list_rows(), keys);
        for text in UNRELATED_TEXTS {
            assert_eq!(classify(&trained, text), Err(Unknown::OutOfScope), "{keys}: {text}");
        }
        assert_eq!(classify(&trained, "could you lock the front door").unwrap(), "lock", "{keys}");
        assert_eq!(classify(&trained, "turn the heating up please").unwrap(), "heat", "{keys}");
        let model = OwnedModel::new(trained.bytes).unwrap();
        let task = model.model().tasks().next().unwrap();
        assert_eq!(task.kind(), TaskKind::OpenSet);
        assert_eq!(task.labels().collect::<Vec<_>>(), ["heat", "lights", "lock", "unlock"]);
    }
}

#[test]
fn user_rows_reject_what_the_background_cannot() {
    let text = "unlock my phone";
    assert_eq!(classify(&train_rows(list_rows(), ""), text).unwrap(), "unlock");
    let mut rows = list_rows();
    for (index, verb) in ["unlock", "lock", "reset", "find", "charge"].into_iter().enumerate() {
        let label = ["out_of_scope", "OOS"][index % 2];
        rows.extend(["the", "this", "her"].map(|word| (format!("{verb} {word} phone"), label)));
    }
    let trained = train_rows(rows, "");
    assert_eq!(classify(&trained, text), Err(Unknown::OutOfScope));
    assert_eq!(classify(&trained, "unlock my door").unwrap(), "unlock");
    let is_reported = |note: &Note| matches!(note, Note::Rejection { out_of_scope_count: 15, .. });
    assert!(trained.notes.iter().any(is_reported), "{:?}", trained.notes);
}

#[test]
fn intent_that_overlaps_the_background_is_still_recognized() {
    let mut rows = list_rows();
    let inventions = "radio|zipper|steam engine|light bulb|battery|typewriter|piano|camera";
    for invention in inventions.split('|') {
        rows.extend(
            ["invented", "discovered"]
                .map(|verb| (format!("who {verb} the {invention}"), "inventor")),
        );
    }
    let trained = train_rows(rows, "");
    // The background has this text, and several like it.
    assert_eq!(classify(&trained, "who invented the bicycle").unwrap(), "inventor");
    assert_eq!(classify(&trained, "how do i bake sourdough bread"), Err(Unknown::OutOfScope));
}

#[test]
fn single_intent_is_enough() {
    let mut rows = list_rows();
    rows.retain(|&(_, label)| label == "lights");
    let trained = train_rows(rows, "");
    assert_eq!(classify(&trained, "please turn the lights on").unwrap(), "lights");
    assert!(classify(&trained, "what is the capital of peru").is_err());
}

#[test]
fn background_follows_the_language() {
    for (code, expected_code, expected_fallback) in [("de", "de", false), ("it", "en", true)] {
        let options = Options { languages: vec![code.parse().unwrap()], ..create_options("") };
        let notes = train(&Dataset::from_examples(list_rows()), None, &options).unwrap().notes;
        let is_expected = |note: &Note| {
            matches!(note, Note::Background { language_codes, is_fallback, .. }
                if *language_codes == [expected_code] && *is_fallback == expected_fallback)
        };
        assert!(notes.iter().any(is_expected), "{notes:?}");
    }
}

#[test]
fn model_is_independent_of_row_order_and_card_counts_only_user_rows() {
    let bytes = train_rows(list_rows(), "").bytes;
    assert!(bytes == train_rows(list_rows().into_iter().rev().collect(), "").bytes);
    let card = lexmote_train::Card::from_model_bytes(&bytes).unwrap();
    assert_eq!((card.rows, card.tasks[0].held_out.rows), (80, 80));
}

#[test]
fn commands_suggest_the_recipe_and_report_rejection() {
    let fixture = create_fixture();
    let (_, stderr) = fixture.run("train commands.csv -o plain.lxm");
    assert!(stderr.contains("train with --recipe intent"), "{stderr}");
    let (_, stderr) = fixture.run("train commands.csv -o a.lxm --recipe intent --budget 4096");
    assert!(!stderr.contains("--recipe intent") && stderr.contains("out of scope if"), "{stderr}");
    assert!(fixture.read("a.lxm").len() <= 4096);

    fixture.write("test.csv", "text,label\nlock the gate,lock\nwhat is the capital of peru,oos\n");
    let rejection = &fixture.run_json("eval a.lxm test.csv")["tasks"][0]["rejection"];
    assert_eq!(rejection["out_of_scope_rejected"], 1.0, "{rejection}");
    fixture
        .run("train commands.csv -o b.lxm --recipe intent --valid test.csv --min-probability 0.6");
    let study = fixture.run_json("cv commands.csv --recipe intent --folds 2").to_string();
    assert!(study.contains(r#""label":"heat""#) && !study.contains(r#""label":"""#), "{study}");
    assert!(!looks_like_commands(&Dataset::from_examples(example::read_rows())));
}

#[test]
fn options_that_cannot_apply_are_errors() {
    let fixture = create_fixture();
    fixture.write("unrelated.csv", "text,label\nwho is it,oos\nwhat is that,oos\n");
    for (arguments, expected_message) in [
        ("train commands.csv -o a.lxm --set false-rejections=0.1", "it needs `out-of-scope`"),
        ("train commands.csv -o a.lxm --recipe intent --set false-rejections=2", "must be from"),
        ("train commands.csv -o a.lxm --recipe intent --teacher en", "with a teacher"),
        (
            "learn commands.csv -o a.lxm --recipe intent",
            "`out-of-scope` does not apply to a stream",
        ),
        (
            "train unrelated.csv -o a.lxm --recipe intent --label label",
            "every row is labelled as out of scope",
        ),
    ] {
        fixture.assert_fails_with(arguments, expected_message);
    }
}
