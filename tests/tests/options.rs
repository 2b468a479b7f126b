//! An option that does not apply is an error, and one that is accepted has an effect.

use lexmote_tests::cli::CliFixture;
use lexmote_tests::example;
use lexmote_train::data::{Dataset, find_leaks};
use lexmote_train::recipe::Recipe;
use lexmote_train::stream::StreamLearner;
use lexmote_train::{Options, train};

/// A value other than the default for each hyperparameter.
const HYPERPARAMETERS: [(&str, &str); 13] = [
    ("c", "0.01"),
    ("gamma", "9"),
    ("alpha", "9"),
    ("rate", "0.3"),
    ("epochs", "1"),
    ("lambda", "50"),
    ("trees", "2"),
    ("depth", "1"),
    ("min-leaf", "9"),
    ("random-splits", "true"),
    ("neighbours", "1"),
    ("units", "2"),
    ("dropout", "0.8"),
];

/// Each model, keys that make it quick to train, and the hyperparameters that it takes.
const MODELS: [(&str, &str, &str); 16] = [
    ("default", "", ""),
    ("logistic", "", "c"),
    ("svm", "", "c"),
    ("rbf-svm", "", "c gamma"),
    ("naive-bayes", "", "alpha"),
    ("sgd", "epochs = 3", "rate epochs lambda"),
    ("tree", "", "depth min-leaf random-splits"),
    ("bagging", "trees = 4", "trees depth min-leaf random-splits"),
    ("forest", "trees = 4", "trees depth min-leaf random-splits"),
    ("boosting", "trees = 4", "rate trees depth min-leaf"),
    ("knn", "", "neighbours"),
    ("feed-forward", "epochs = 4\nunits = 4", "rate epochs units dropout"),
    ("rbf-network", "epochs = 4\nunits = 4", "gamma rate epochs units"),
    ("rnn", "epochs = 4\nunits = 4", "rate epochs units dropout"),
    ("gru", "epochs = 4\nunits = 4", "rate epochs units dropout"),
    ("lstm", "epochs = 4\nunits = 4", "rate epochs units dropout"),
];

fn create_options(recipe: Recipe) -> Options {
    Options { recipe, ..Options::default() }
}

#[test]
fn each_hyperparameter_changes_model_or_is_rejected() {
    let rows = (0..90).map(|index| {
        let class = index % 3;
        // Lengths vary so that each term has several values, among which a split can choose.
        let padding = "filler ".repeat(index % 7);
        let text = format!("cue{class}x{} cue{class}y{} {padding}", index % 4, index % 5);
        (text, ["a", "b", "c"][class])
    });
    let data = Dataset::from_examples(rows);
    for (model, quick_keys, expected_keys) in MODELS {
        let recipe = Recipe::parse("", &format!("model = '{model}'\n{quick_keys}")).unwrap();
        let baseline = train(&data, None, &create_options(recipe.clone())).unwrap().bytes;
        for (key, value) in HYPERPARAMETERS {
            let result = train(&data, None, &create_options(recipe.with(key, value).unwrap()));
            if expected_keys.split(' ').any(|expected| expected == key) {
                assert!(result.unwrap().bytes != baseline, "{model} ignores {key}");
                continue;
            }
            let error = result.map(drop).unwrap_err().to_string();
            let (message, valid_keys) = error.split_once("; valid keys: ").unwrap();
            assert!(
                message.contains(&format!("`{key}` does not apply to model `{model}`")),
                "{error}"
            );
            assert!(expected_keys.split(' ').all(|key| valid_keys.contains(key)), "{error}");
        }
    }
}

#[test]
fn setting_a_key_never_selects_another_model() {
    let recipe = Recipe::default().with("epochs", "20").unwrap();
    assert!(recipe.is_default_model());
    assert!(create_options(recipe.clone()).validate().is_err());
    assert!(create_options(recipe.with("model", "sgd").unwrap()).validate().is_ok());
}

#[test]
fn commands_reject_options_before_reading_data() {
    let fixture = CliFixture::default();
    fixture.write("moods.dic", include_str!("../../examples/lexicons/moods.dic"));
    fixture.write("trees.toml", "trees = 50");
    for (options, expected_message) in [
        ("--epochs 20", "`epochs` does not apply to model `default`"),
        ("--rate 0.1", "`rate`"),
        ("--set trees=50", "valid keys: clean, lang, lexicons, model, out-of-scope"),
        ("--select chi2", "--model logistic"),
        ("--set keep-negations=false", "stop-words"),
        ("--recipe trees.toml", "`trees` does not apply to model `logistic`"),
        ("--recipe lexical --model default", "does not apply to model `default`"),
        ("--recipe hybrid-vote --set depth=2", "`depth` does not apply to model `vote`"),
        ("--recipe auto --set units=2", "`units` does not apply to model `best`"),
        ("--model svm --set dimensions=8", "`reduce` to be pca or rlpi"),
        ("--model svm --reduce pca --set links=8", "`links`"),
        ("--model svm --select chi2 --set memetic=true", "`memetic`"),
        ("--model svm --set vote=majority", "`vote`"),
        ("--model lstm --set style=true", "`style`"),
        ("--model default --lexicon moods.dic", "lexicon moods"),
    ] {
        fixture
            .assert_fails_with(&format!("train absent.csv -o a.lxm {options}"), expected_message);
        fixture.assert_fails_with(&format!("cv absent.csv {options}"), expected_message);
    }
    fixture.assert_fails_with("cv absent.csv --model svm,knn --set depth=2,4", "`depth`");
    fixture.assert_fails_with("cv absent.csv --set folds=3", "--folds");
    fixture.assert_fails_with("features absent.csv --set trees=5", "valid keys: clean, lang");
    fixture.assert_fails_with("features absent.csv --min-sentiment 0.5", "sentiwordnet");
}

#[test]
fn grid_search_omits_key_from_runs_where_it_does_not_apply() {
    let arguments = "cv reviews.csv --folds 2 --model svm,tree --set depth=1,9 --json";
    let (stdout, stderr) = CliFixture::default().run(arguments);
    assert!(
        stderr.contains("`depth` does not apply to these runs, and is left out: 1, 2"),
        "{stderr}"
    );
    let runs = &serde_json::from_str::<serde_json::Value>(&stdout).unwrap()["runs"];
    assert_eq!(runs[0]["tasks"], runs[1]["tasks"]);
    assert_ne!(runs[2]["tasks"], runs[3]["tasks"]);
}

#[test]
fn recipe_may_hold_keys_for_the_model_that_an_override_replaces() {
    let documented_file = "base = 'lexical'\n[[members]]\nmodel = 'svm'\nc = 0.3\n\
        [[members]]\nmodel = 'boosting'\nselect = 'information-gain'";
    for (recipe, key, value) in [
        (Recipe::open("lfspti"), "model", "rbf-svm"),
        (Recipe::open("sgd-stream"), "model", "naive-bayes"),
        (Recipe::open("hybrid-vote"), "model", "bagging"),
        (Recipe::open("rlpi"), "reduce", "none"),
        (Recipe::parse("", "model = 'svm'\nc = 3"), "model", "tree"),
        (Recipe::parse("", "epochs = 3"), "model", "sgd"),
        (Recipe::parse("", documented_file), "c", "4"),
    ] {
        create_options(recipe.unwrap().with(key, value).unwrap()).validate().unwrap();
    }
}

#[test]
fn stream_rejects_unsupported_options() {
    let fixture = CliFixture::default();
    for (options, expected_message) in [
        ("--set weighting=tfidf", "valid values: presence, count"),
        ("--epochs 5", "`epochs` does not apply to a stream with model `sgd`; valid keys: clean"),
        ("--set min-count=3", "`min-count`"),
        ("--set alpha=2", "`alpha`"),
        ("--model naive-bayes --rate 0.1", "`rate`"),
        ("--model hoeffding --set weighting=count", "`weighting`"),
        ("--recipe lexical --model sgd", "`style`"),
    ] {
        fixture
            .assert_fails_with(&format!("learn reviews.csv -o a.lxm {options}"), expected_message);
    }
    fixture.run("learn reviews.csv -o a.lxm --recipe sgd-stream --model naive-bayes");
    for (name, options) in [
        ("`exclude`", Options { exclude: vec!["soup".into()], ..Options::default() }),
        ("`exclude_leaks`", Options { exclude_leaks: true, ..Options::default() }),
        ("`favour`", Options { favour: vec![("a".into(), 2.0)], ..Options::default() }),
        ("`seed`", Options { seed: 1, ..Options::default() }),
    ] {
        let error = StreamLearner::new(&options).err().unwrap().to_string();
        assert!(error.contains(name) && error.contains("valid options: budget"), "{error}");
    }
}

/// Returns the sorted leaks of the example texts, each given a suffix and a label by its index.
fn list_leaks(annotate: impl Fn(usize) -> (&'static str, &'static str)) -> Vec<String> {
    let rows = example::read_rows().into_iter().enumerate().map(|(index, (text, _))| {
        let (suffix, label) = annotate(index);
        (format!("{text} {suffix}"), label)
    });
    let leaks = find_leaks(&Dataset::from_examples(rows));
    let mut tokens: Vec<_> = leaks.into_iter().map(|leak| leak.token).collect();
    tokens.sort();
    tokens
}

#[test]
fn only_annotation_artefacts_are_leaks() {
    let intents = [("set an alarm", "alarm"), ("weather today", "weather")];
    assert_eq!(list_leaks(|index| intents[index % 2]), [""; 0]);
    let types = [("as an INTJ", "INTJ"), ("we ENFPs", "ENFP")];
    assert_eq!(list_leaks(|index| types[index % 2]), ["enfps", "intj"]);
    let annotate_tweet = |index: usize| match (index % 3, index / 3 % 10) {
        (0, 0) => ("#sarcastic", "sarcasm"),
        (0, _) => ("#Sarcasm", "sarcasm"),
        (1, 0) => ("#ironic", "figurative"),
        (1, 1) => ("#sarcasm", "figurative"),
        (1, _) => ("#irony", "figurative"),
        (_, 0) => ("#ironmongers", "regular"),
        _ => ("", "regular"),
    };
    assert_eq!(list_leaks(annotate_tweet), ["#ironic", "#irony", "#sarcasm", "#sarcastic"]);
}
