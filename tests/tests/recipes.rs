//! Recipes, stages and lexicons, through the command line and the library.

use std::io::{BufRead, BufReader, Write};

use lexmote_core::model::format::Header;
use lexmote_core::{Error, Model};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::example::{self, compute_scores, format_csv};
use lexmote_train::lexicon::catalogue::CatalogueEntry;
use lexmote_train::lexicon::{Lexicon, LexiconKind};
use serde_json::json;

fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    fixture.write("moods.dic", include_str!("../../examples/lexicons/moods.dic"));
    fixture.write("senses.txt", include_str!("../../examples/lexicons/senses.txt"));
    fixture.write("vectors.txt", include_str!("../../examples/lexicons/vectors.txt"));
    fixture
}

fn train_model(fixture: &CliFixture, options: &str) -> Vec<u8> {
    fixture.run_stdout(&format!("train reviews.csv -o a.lxm {options}"));
    fixture.read("a.lxm")
}

/// Runs `features` on the lines of `texts` with `options`. Returns a function from a column name to
/// the values of that column, with numbers rounded to three decimals.
fn compute_features(
    fixture: &CliFixture,
    texts: &str,
    options: &str,
) -> impl Fn(&str) -> Vec<String> + use<> {
    fixture.write("texts.txt", texts);
    let stdout = fixture.run_stdout(&format!("features texts.txt {options}"));
    let mut reader = ::csv::ReaderBuilder::new().has_headers(false).from_reader(stdout.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    move |name| {
        let column = rows[0]
            .iter()
            .position(|header| header == name)
            .unwrap_or_else(|| panic!("{name}: {:?}", rows[0]));
        let round_cell =
            |cell: &str| cell.parse().map_or(cell.into(), |value: f32| format!("{value:.3}"));
        rows[1..].iter().map(|row| round_cell(&row[column])).collect()
    }
}

/// Writes `row_count` texts of three equally frequent classes. Each has three of its class's six cue
/// words among four fillers, so a working model has an accuracy near 1, and chance is 1/3.
fn write_cued_rows(fixture: &CliFixture, name: &str, row_count: usize, seed: u64) {
    const CUES: [[&str; 6]; 3] = [
        ["lovely", "fresh", "superb", "tasty", "warm", "cosy"],
        ["awful", "rude", "stale", "dirty", "slow", "burnt"],
        ["usual", "plain", "normal", "average", "standard", "typical"],
    ];
    const FILLERS: &str = "soup cake bread table menu waiter lunch salad pasta bill chair window";
    let fillers: Vec<&str> = FILLERS.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let create_row = |index: usize| {
        let mut words = rng.choose_multiple(CUES[index % 3], 3);
        words.extend(rng.choose_multiple(fillers.iter().copied(), 4));
        rng.shuffle(&mut words);
        [words.join(" "), ["positive", "negative", "neutral"][index % 3].into()]
    };
    let header = ["text", "label"].map(String::from);
    fixture
        .write(name, format_csv(b',', [header].into_iter().chain((0..row_count).map(create_row))));
}

#[test]
fn every_model_fits_budget_and_is_accurate_on_held_out_rows() {
    let fixture = create_fixture();
    write_cued_rows(&fixture, "reviews.csv", 300, 1);
    write_cued_rows(&fixture, "held-out.csv", 300, 2);
    let models = "logistic svm naive-bayes sgd tree bagging forest boosting rbf-svm knn".split(' ');
    let recipes = [
        "--model default",
        "--recipe rlpi",
        "--recipe auto",
        "--recipe sgd-stream",
        "--select rfe --keep 80 --reduce pca --model knn --set dimensions=8",
    ];
    for options in models
        .map(|model| format!("--model {model} --lexicon moods.dic"))
        .chain(recipes.map(String::from))
    {
        for budget in [2500, 20_000] {
            let size = train_model(&fixture, &format!("{options} --budget {budget}")).len();
            let accuracy = fixture.run_json("eval a.lxm held-out.csv")["tasks"][0]["accuracy"]
                .as_f64()
                .unwrap();
            assert!(size <= budget && accuracy >= 0.9, "{options}: {size} bytes, {accuracy}");
        }
    }
    fixture.assert_fails_with(
        "train reviews.csv -o a.lxm --recipe hybrid-vote --lexicon senses.txt --budget 300",
        "raise --budget",
    );
}

#[test]
fn many_equally_rare_words_do_not_stall_packing() {
    let fixture = create_fixture();
    let generate_row = |row: usize| {
        [
            (0..40).fold(format!("c{}", row % 2), |text, index| format!("{text} w{row}x{index}")),
            (row % 2).to_string(),
        ]
    };
    fixture.write(
        "reviews.csv",
        format_csv(
            b',',
            [["text".into(), "label".into()]].into_iter().chain((0..1000).map(generate_row)),
        ),
    );
    assert!((7500..=8000).contains(&train_model(&fixture, "--model svm --budget 8000").len()));
}

#[test]
fn recipe_is_independent_of_thread_count_and_file_matches_flags() {
    let fixture = create_fixture();
    let vote_options = "--recipe hybrid-vote --lexicon senses.txt";
    for options in [
        vote_options,
        "--model forest --reduce rlpi",
        "--recipe lfspti --lexicon moods.dic --set memetic=true",
    ] {
        assert!(
            train_model(&fixture, &format!("{options} --threads 1"))
                == train_model(&fixture, &format!("{options} --threads 3")),
            "{options}"
        );
    }
    fixture.write("mine.toml", "\u{FEFF}base = 'hybrid-vote'\r\nvote = 'majority'\r\n");
    let [model_from_file, model_from_flags] =
        ["--recipe mine.toml --lexicon senses.txt", &format!("{vote_options} --set vote=majority")]
            .map(|options| train_model(&fixture, options));
    assert_eq!(
        compute_scores(&model_from_file, "Lovely soup"),
        compute_scores(&model_from_flags, "Lovely soup")
    );
    assert_ne!(
        compute_scores(&model_from_file, "Lovely soup"),
        compute_scores(&train_model(&fixture, vote_options), "Lovely soup")
    );
    fixture.assert_fails_with("train reviews.csv -o a.lxm --set modle=svm", "modle");
    fixture.assert_fails_with("train reviews.csv -o a.lxm --model svm,tree", "only `cv`");
    fixture
        .assert_fails_with("train reviews.csv -o moods.dic --lexicon moods.dic", "also an input");
}

#[test]
fn each_cleaning_stage_normalizes_text() {
    let fixture = create_fixture();
    fixture.write("slang.csv", "slang,formal\nlush,really lovely\n");
    fixture.write("lemmas.txt", "good\tbetter\n");
    fixture.write(
        "reviews.csv",
        format!(
            "{}Lovley lush and better 🙂,positive\n{}",
            example::CSV,
            "Lovely smiling,positive\n".repeat(8)
        ),
    );
    for (stage, raw_text, normalized_text) in [
        ("hashtags", "lovely #so_rude soup", "lovely soup"),
        ("mentions+urls", "lovely @ann soup http://a.b", "lovely soup"),
        ("punctuation", "lovely, soup!", "lovely soup"),
        ("emoji", "lovely 🙂 soup :(", "lovely soup"),
        ("emoji-words", "soup 🙂", "soup slightly smiling face"),
        ("digits", "2l0v3ly so00p cof2ee", "lovely soup coffee"),
        ("repeats", "lovelyyyy sooooup", "lovely soup"),
        ("contractions", "it wasn’t good", "it was not good"),
        ("slang --lexicon slang.csv", "lush soup", "really lovely soup"),
        ("lemmas --lexicon lemmas.txt", "better soup", "good soup"),
        ("spelling", "lovley soup", "lovely soup"),
        ("stop-words", "the soup was not good", "soup not good"),
        ("stem", "waiting tables", "waited table"),
        ("stem --lang id", "makanannya", "makan"),
    ] {
        for model in ["default", "svm"] {
            let cleaning_model = train_model(&fixture, &format!("--model {model} --clean {stage}"));
            assert_eq!(
                compute_scores(&cleaning_model, raw_text),
                compute_scores(&cleaning_model, normalized_text),
                "{stage}"
            );
        }
        let baseline_model = train_model(&fixture, "--model svm");
        assert!(
            stage.contains("id")
                || compute_scores(&baseline_model, raw_text)
                    != compute_scores(&baseline_model, normalized_text),
            "{stage}"
        );
    }
    let is_negation_scored = |options| {
        let model = train_model(&fixture, options);
        compute_scores(&model, "not good") != compute_scores(&model, "good")
    };
    assert!(
        is_negation_scored("--clean stop-words")
            && !is_negation_scored("--clean stop-words --set keep-negations=false")
    );
}

#[test]
fn lexicons_match_wildcards_phrases_and_parts_of_speech() {
    let fixture = create_fixture();
    let get_mood_column = compute_features(
        &fixture,
        "Loveliest soups, thank you\nwaiting waiter\n",
        "--lexicon moods.dic",
    );
    assert_eq!(get_mood_column("moods:praise"), ["0.500", "0.000"]);
    assert_eq!(
        [get_mood_column("moods:blame"), get_mood_column("moods:people")],
        [["0.000", "0.500"], ["0.250", "0.500"]]
    );
    assert_eq!(
        [get_mood_column("moods:coverage"), get_mood_column("commas"), get_mood_column("words")],
        [["0.500", "1.000"], ["0.250", "0.000"], ["4.000", "2.000"]]
    );
    assert_eq!(get_mood_column("style:you"), ["0.250", "0.000"]);
    for (options, is_english) in [("", true), (" --lang id", false)] {
        let (table, stderr) =
            fixture.run(&format!("features texts.txt --lexicon moods.dic{options}"));
        assert_eq!(table.contains("style:you"), is_english);
        assert!(stderr.contains("moods: has 66.7%") && !stderr.contains("style"), "{stderr}");
    }

    let get_sense_column = compute_features(
        &fixture,
        "lovely awful\nvery kind\nI like\nis like\nthe table\n",
        "--lexicon senses.txt",
    );
    assert_eq!(
        get_sense_column("SS")[0],
        format!("{:.3}", ((0.75f32.powi(3) - 0.875f32.powi(3)) / 2.0).cbrt())
    );
    assert_eq!(get_sense_column("ST")[0], "0.812");
    assert_eq!(
        get_sense_column("lexicon_label"),
        ["negative", "positive", "positive", "neutral", "non-interpretive"]
    );
}

#[test]
fn norms_and_vectors_are_equal_across_file_formats() {
    let fixture = create_fixture();
    let format_mrc_line = |word: &str, familiarity: u32| {
        format!("04{}{familiarity:03}{} NN S   {word}|x|x|0\n", "0".repeat(23), "0".repeat(15))
    };
    fixture.write(
        "a.dct",
        format_mrc_line("SOUP", 500) + &format_mrc_line("CAKE", 0) + &format_mrc_line("COLD", 600),
    );
    fixture.write("a.csv", "Word;NLET;FAM\r\nsoup;4;500,0\r\ncake;4;\r\ncold;4;600\r\n");
    for file in ["a.dct", "a.csv"] {
        assert_eq!(
            compute_features(&fixture, "cold soup cake\ncake\n", &format!("--lexicon {file}"))(
                "a:fam"
            ),
            ["550.000", ""]
        );
    }
    let encode_floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
    fixture.write(
        "b.bin",
        [b"2 2\nsoup ", &encode_floats([1.0, 2.0])[..], b"\ncake ", &encode_floats([2.0, -4.0])]
            .concat(),
    );
    fixture.write("b.vec", "2 2\nsoup 1 2\ncake 2 -4\n");
    fixture.write("b.txt", "soup 1 2\ncake 2 -4\n");
    for file in ["b.bin", "b.vec", "b.txt"] {
        assert_eq!(
            compute_features(&fixture, "soup and cake\n", &format!("--lexicon {file}"))("b:2"),
            ["-1.000"]
        );
    }
    fixture.write("b.bin", b"2 2\nsoup 1234");
    fixture.write("b.txt", "soup 1 2\ncake 2 -4\ntea 1 x\n");
    fixture.write("c.txt", "good\tbetter\n");
    for (file, expected_message) in [
        ("b.bin", "cut short"),
        ("b.txt", "row 3"),
        ("c.txt", "slang: or lemmas:"),
        ("model.lxm", "row 1"),
    ] {
        fixture
            .assert_fails_with(&format!("features texts.txt --lexicon {file}"), expected_message);
    }
    assert!(fixture.run("features texts.txt --lexicon lemmas:c.txt").1.contains("read as lemmas"));
}

#[test]
fn model_records_used_and_missing_lexicons() {
    let fixture = create_fixture();
    fixture.assert_fails_with(
        "train reviews.csv -o a.lxm --recipe lfspti",
        "no lexicon that it can use",
    );
    fixture.assert_fails_with(
        "train reviews.csv -o a.lxm --recipe hybrid-vote --lexicon moods.dic",
        "sentiwordnet",
    );
    fixture
        .assert_fails_with("train reviews.csv -o a.lxm --model svm --reduce embedding", "vectors");
    let stderr = fixture.run("train reviews.csv -o a.lxm --recipe lfspti --lexicon moods.dic").1;
    assert!(stderr.contains("also had mrc, empath"), "{stderr}");
    let model = fixture.run_json("inspect a.lxm");
    assert_eq!(
        json!([model["lexicons"][0]["name"], model["lacking"], model["cargo_features"]]),
        json!(["moods", ["mrc", "empath"], ["ensembles"]])
    );

    // `loveliness` and `rudeness` match only lexicon entries.
    let model = train_model(&fixture, "--lexicon moods.dic");
    let compute_margin = |text| compute_scores(&model, text)[2] - compute_scores(&model, text)[0];
    assert!(compute_margin("loveliness") > compute_margin("rudeness") + 256);
    let words = &fixture.run_json("explain a.lxm such~loveliness")["tasks"][0]["words"];
    assert_eq!(words[0]["text"], "loveliness");
}

#[test]
fn text_with_no_opinion_is_non_interpretive() {
    let fixture = create_fixture();
    fixture.write("texts.txt", "The coffee is on the table\nLovely coffee\n");
    for threshold in ["learnt", "0.1"] {
        train_model(
            &fixture,
            &format!(
                "--recipe hybrid-vote --lexicon senses.txt --set non-interpretive={threshold}"
            ),
        );
        let predictions = fixture.run_stdout("predict a.lxm texts.txt");
        assert!(
            predictions.starts_with("non-interpretive\t") && predictions.contains("\npositive\t"),
            "{predictions}"
        );
    }
}

#[test]
fn personality_model_reports_accuracy_and_abstains_on_short_texts() {
    let fixture = create_fixture();
    let rows = example::read_rows();
    let generate_essay = |index: usize| {
        rows.iter()
            .cycle()
            .skip(index)
            .step_by(index + 1)
            .take(30)
            .map(|row| row.0.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let format_table = |name: &str| {
        format_csv(
            b',',
            [["text".into(), name.into()]].into_iter().chain(
                (0..60).map(|index| [generate_essay(index), ["y", "n"][index % 2].to_owned()]),
            ),
        )
    };
    fixture.write("texts.txt", format!("Lovely coffee\n{}\n", generate_essay(70)));
    for (column, options, is_personality) in [
        ("cEXT", "", true),
        ("kind", " --recipe lfspti --lexicon moods.dic", true),
        ("kind", "", false),
    ] {
        fixture.write("essays.csv", format_table(column));
        let training_stdout =
            fixture.run_stdout(&format!("train essays.csv -o a.lxm --label {column}{options}"));
        let (predictions, stderr) = fixture.run("predict a.lxm texts.txt --reasons");
        assert_eq!(
            [&training_stdout, &stderr].map(|text| text.contains("do not judge a person")),
            [is_personality; 2]
        );
        assert_eq!(
            predictions.lines().map(|line| line.ends_with("short")).collect::<Vec<_>>(),
            [is_personality, false]
        );
    }
}

#[test]
fn ensemble_scores_are_independent_of_chunk_size_even_after_corruption() {
    let fixture = create_fixture();
    let mut rng = fastrand::Rng::with_seed(1);
    let text = "Not g00d :-( #so_bad, don’t thank you 🙂 loveliest http://a.b waiting";
    let score_in_chunks = |bytes: &[u8], chunk_size: usize| {
        let model = Model::load(bytes)?;
        let mut scratch = vec![0; model.scratch_len()];
        let mut classifier = model.classifier(&mut scratch)?;
        classifier.classify("an earlier #text");
        text.as_bytes().chunks(chunk_size).for_each(|chunk| classifier.feed(chunk));
        Ok(classifier.finish().scores().to_vec())
    };
    for options in [
        "--recipe hybrid-vote --lexicon senses.txt",
        "--model boosting --lexicon moods.dic",
        "--model default",
        "--model feed-forward --epochs 2",
        "--model lstm --epochs 2",
    ] {
        let bytes = train_model(
            &fixture,
            &format!("{options} --clean hashtags+digits+contractions+stem --budget 3000"),
        );
        (1..9).for_each(|chunk_size| {
            assert_eq!(score_in_chunks(&bytes, chunk_size), Ok(compute_scores(&bytes, text)))
        });
        for _ in 0..4000 {
            let mut sections = bytes[Header::LEN..].to_vec();
            (0..2).for_each(|_| sections[rng.usize(..bytes.len() - Header::LEN)] = rng.u8(..));
            let corrupted: Vec<u8> =
                Header::from_sections(&sections).to_bytes().chain(sections).collect();
            match score_in_chunks(&corrupted, 3) {
                Ok(actual_scores) => assert_eq!(actual_scores, compute_scores(&corrupted, text)),
                Err(error) => {
                    std::assert_matches!(error, Error::Malformed { .. } | Error::Unsupported { .. })
                }
            }
        }
    }
}

#[test]
fn megabyte_text_keeps_its_scores() {
    let model = train_model(&create_fixture(), "--lexicon moods.dic --model svm --set terms=none");
    let [short_scores, long_scores] = [1000, 700_000]
        .map(|repeat_count| compute_scores(&model, &"lovely fresh soup ".repeat(repeat_count)));
    assert!(short_scores[2] > short_scores[0] + 256, "{short_scores:?}");
    assert!(
        short_scores.iter().zip(&long_scores).all(|(a, b)| a.abs_diff(*b) < 16),
        "{short_scores:?} {long_scores:?}"
    );
}

#[test]
fn downloaded_lexicon_is_verified_and_cached() {
    let fixture = create_fixture();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mirror = format!("http://{}", server.local_addr().unwrap());
    let server_thread = std::thread::spawn(move || {
        let respond = |status| {
            let stream = server.accept().unwrap().0;
            let request_lines: Vec<_> = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            write!(
                &stream,
                "HTTP/1.1 {status}\r\ncontent-length: 8\r\nconnection: close\r\n\r\ngood\t2\r\n"
            )
            .unwrap();
            request_lines[0].clone()
        };
        ["404 Not Found", "200 OK", "200 OK"].map(respond)
    });
    fixture.assert_fails_with("train reviews.csv -o a.lxm --lexicon vader", "lexicon get vader");
    fixture.assert_fails_with("lexicon get liwc", "only empath");
    fixture.assert_fails_with(&format!("lexicon get vader --mirror {mirror}"), "404");
    fixture.assert_fails_with(&format!("lexicon get vader --mirror {mirror}"), "was not kept");
    assert!(!fixture.run_stdout("lexicon list").contains("fetched"));

    fixture.write("local.txt", "# Another comment\ngood 2\n");
    let local_lexicon =
        Lexicon::read(&fixture.get_path("local.txt"), Some(LexiconKind::Vader)).unwrap();
    let entry = CatalogueEntry {
        digest: local_lexicon.digest(),
        ..CatalogueEntry::find_by_name("vader").unwrap()
    };
    entry.download(&fixture.get_path("cache"), Some(&mirror)).unwrap();
    assert!(server_thread.join().unwrap()[2].starts_with("GET /cjhutto/vaderSentiment/"));
    // The server has stopped, so this call succeeds only from the cache.
    entry.download(&fixture.get_path("cache"), Some(&mirror)).unwrap();
    assert_eq!(entry.read_cached(&fixture.get_path("cache")).unwrap().entry_count(), 1);
}
