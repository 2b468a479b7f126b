//! Transformers, through the command line: tiny random ones, and the smallest real one.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Stdio;

use lexmote_tests::cli::CliFixture;

const CHECKPOINT_FILES: [&str; 3] = ["config.json", "model.safetensors", "vocab.txt"];
const QUICK_TRAINING_OPTIONS: &str = "--epochs 1 --device cpu";

fn get_checkpoint_path(family: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../host-trainer/neural/tests/fixtures", family].iter().collect()
}

/// Creates a fixture with a tiny BERT classifier in `tiny`, and a fifth of the reviews in `few.csv`.
fn create_fixture() -> CliFixture {
    let fixture = CliFixture::default();
    for file in CHECKPOINT_FILES {
        fixture.write(
            &format!("tiny/{file}"),
            std::fs::read(get_checkpoint_path("bert").join(file)).unwrap(),
        );
    }
    let reviews = fixture.read_text("reviews.csv");
    fixture.write("few.csv", reviews.lines().step_by(5).collect::<Vec<_>>().join("\n"));
    fixture
}

#[test]
fn smallest_pretrained_encoder_is_fine_tuned_and_evaluated() {
    let fixture = create_fixture();
    let (stdout, stderr) = fixture.run(
        "teacher train reviews.csv --encoder google/bert_uncased_L-2_H-128_A-2 -o teacher --epochs 8",
    );
    assert!(stderr.contains("device: CPU") && stderr.contains("epoch 1 of 8"), "{stderr}");
    assert!(stdout.contains("kept") && stdout.contains("(linear head)"), "{stdout}");
    assert!(
        fixture.run_json("eval teacher reviews.csv")["tasks"][0]["accuracy"].as_f64().unwrap()
            > 0.85
    );

    fixture.write(
        "new.txt",
        "The cake was wonderful\r\n\n🙂🙂\nThe staff were rude and the soup was awful",
    );
    let predictions = fixture.run_stdout("predict teacher new.txt --reasons");
    let fields: Vec<Vec<_>> = predictions.lines().map(|line| line.split('\t').collect()).collect();
    let labels_and_reasons: Vec<_> = fields.iter().map(|line| (line[0], line[2])).collect();
    let expected =
        [("positive", ""), ("unknown", "empty"), ("unknown", "unfamiliar"), ("negative", "")];
    assert_eq!(labels_and_reasons, expected);
    let table = fixture.run_stdout("predict teacher few.csv");
    assert!(table.lines().next().unwrap().ends_with("predicted,probability,unknown_reason"));
    assert_eq!(table.lines().count(), fixture.read_text("few.csv").lines().count());

    fixture.run("eval teacher few.csv --report report.html");
    assert!(fixture.read_text("report.html").contains("Confusion matrix"));
    let comparison = fixture.run_json("compare model.lxm teacher few.csv");
    assert_eq!(
        comparison["tasks"][0]["accuracy"]["b"],
        fixture.run_json("eval teacher few.csv")["tasks"][0]["accuracy"]
    );
    fixture.assert_fails_with("cv reviews.csv --teacher teacher", "has seen");
    fixture.assert_fails_with("explain teacher lovely", "--teacher");
}

#[test]
fn killed_run_resumes_to_identical_bytes_for_any_thread_count() {
    let fixture = create_fixture();
    let arguments = "teacher train few.csv --encoder tiny --device cpu --epochs 12 --set batch=8 \
        --set patience=12 --set save-every=0 -o";
    fixture.run(&format!("{arguments} complete --threads 2"));

    let mut child = fixture
        .create_command(&format!("{arguments} resumed"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stderr.any(|line| line.contains("epoch 2 of 12")));
    child.kill().unwrap();
    child.wait().unwrap();
    fixture.assert_fails_with("eval resumed few.csv", "has not finished");
    fixture.assert_fails_with(&format!("{arguments} resumed --seed 1"), "unfinished run");
    assert!(
        fixture.run(&format!("{arguments} resumed --threads 1")).1.contains("went on from step")
    );
    for file in ["model.safetensors", "teacher.json"] {
        assert!(
            fixture.read(&format!("resumed/{file}")) == fixture.read(&format!("complete/{file}")),
            "{file}"
        );
    }
    assert!(!fixture.get_path("resumed/progress.safetensors").exists());
}

#[test]
fn bert_rnn_recipe_has_one_head_per_axis_and_ignores_excluded_tokens() {
    let fixture = create_fixture();
    let rows = (0..48).map(|row| {
        let mbti_type = ["INTP", "ESFJ", "INFJ", "ESTP"][row % 4];
        let posts = (0..3)
            .map(|post| format!("as an {mbti_type} I find soup number {row} {post} sooo lovely"));
        format!("{mbti_type},{}\n", posts.collect::<Vec<_>>().join("|||"))
    });
    fixture.write("users.csv", format!("type,posts\n{}", rows.collect::<String>()));
    let stdout = fixture.run_stdout(&format!(
        "teacher train users.csv --recipe bert-rnn --encoder tiny -o teacher --set state=4 --exclude-leaks {QUICK_TRAINING_OPTIONS}"
    ));
    assert_eq!(stdout.matches(" head)").count(), 4, "{stdout}");
    let texts = ["INTP @kim", "ESFJ #tag"]
        .map(|prefix| format!("{prefix} the coffee here was rather lovely"));
    fixture.write("new.txt", texts.join("\n") + "\nhello");
    let (predictions, stderr) = fixture.run("predict teacher new.txt --reasons");
    let predictions: Vec<_> = predictions.lines().collect();
    assert!(
        predictions[0] == predictions[1] && !predictions[0].contains("unknown"),
        "{predictions:?}"
    );
    assert!(predictions[2].ends_with("short") && stderr.contains("do not judge a person"));
}

#[test]
fn posts_and_windows_are_pooled() {
    let fixture = create_fixture();
    let long_text = "the soup was cold ".repeat(40);
    fixture.write(
        "new.txt",
        format!("lovely|||rude\nrude|||lovely\nlovely\n{long_text}\n{long_text}lovely lovely"),
    );
    let predictions = fixture.run_stdout("predict tiny new.txt --exact");
    let predictions: Vec<_> = predictions.lines().collect();
    assert!(
        predictions[0] == predictions[1] && predictions[0] != predictions[2],
        "{predictions:?}"
    );
    assert_ne!(
        predictions[3], predictions[4],
        "the end of a text beyond the encoder's length counts"
    );
}

#[test]
fn pretrained_classifier_is_distilled_without_fine_tuning() {
    let fixture = create_fixture();
    let (_, stderr) =
        fixture.run("train few.csv --teacher tiny -o student.lxm --budget 4KiB --device cpu");
    assert!(stderr.contains("the teacher "), "{stderr}");
    assert!(fixture.read("student.lxm").len() <= 4096);
}

#[test]
fn corrupt_files_and_invalid_options_are_reported_without_data_loss() {
    let fixture = create_fixture();
    let arguments = format!("teacher train few.csv {QUICK_TRAINING_OPTIONS} --encoder");
    let weights = fixture.read("tiny/model.safetensors");
    fixture.assert_fails_with(&format!("{arguments} tiny -o tiny"), "would be lost");
    fixture.assert_fails_with(&format!("{arguments} ./nowhere -o out"), "neither a folder");
    fixture.assert_fails_with(&format!("{arguments} tiny -o out --set dropout=2"), "`dropout`");
    fixture.assert_fails_with(&format!("{arguments} tiny -o out --heads lsmt"), "lsmt");
    fixture.assert_fails_with(
        &format!("{arguments} tiny -o out --clean stem --lang en"),
        "whole words",
    );
    fixture.assert_fails_with("train few.csv --recipe bert-rnn -o out.lxm", "teacher train");
    assert!(fixture.read("tiny/model.safetensors") == weights);

    fixture.run(&format!("{arguments} tiny -o out"));
    // A teacher is a checkpoint too.
    let tokenizer_config: serde_json::Value =
        serde_json::from_slice(&fixture.read("out/tokenizer_config.json")).unwrap();
    assert_eq!(tokenizer_config["tokenizer_class"], "PreTrainedTokenizerFast");
    assert_eq!(tokenizer_config["pad_token"], "[PAD]");
    fixture.run(&format!("{arguments} out -o again"));
    fixture.write("out/model.safetensors", fixture.read("again/model.safetensors"));
    fixture.assert_fails_with("eval out few.csv", "not the one that it describes");

    let config = fixture.read_text("tiny/config.json");
    fixture.write("tiny/config.json", format!("\u{FEFF}{config}"));
    fixture.write("tiny/vocab.txt", fixture.read_text("tiny/vocab.txt").replace('\n', "\r\n"));
    let reference_arguments =
        format!("predict {} few.csv", get_checkpoint_path("bert").display()).replace("/ ", "/~");
    assert_eq!(
        fixture.run_stdout("predict tiny few.csv"),
        fixture.run_stdout(&reference_arguments)
    );
    for (old, new, expected_message) in [
        ("\"bert\"", "\"gpt2\"", "gpt2"),
        ("\"hidden_size\": 16", "\"hidden_size\": 32", "does not fit"),
        ("\"num_attention_heads\": 2", "\"num_attention_heads\": 0", "impossible"),
        ("ForSequenceClassification", "Model", "teacher train"),
    ] {
        fixture.write("tiny/config.json", config.replace(old, new));
        fixture.assert_fails_with("eval tiny few.csv", expected_message);
    }
    fixture.write("tiny/model.safetensors", &weights[..weights.len() - 9]);
    fixture.assert_fails_with("eval tiny few.csv", "damaged");
}

/// Starts a mock hub and returns its URL. The hub serves the tiny BERT as `good/bert`, under the
/// old name `bert`, and as `bad/bert` with digests that do not match.
/// The 404 responses of `proxied/bert` name no commit, and the downloads of `stalled/bert` never finish.
fn serve_hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stalled_streams = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let [method, path, _] = request[0].split(' ').collect::<Vec<_>>()[..] else { continue };
            let file = path.rsplit('/').next().unwrap();
            let mut body = Vec::new();
            let commit = format!("x-repo-commit: {}", "c".repeat(40));
            let status = if !request.iter().any(|line| line.ends_with("Bearer secret")) {
                "401 Unauthorized".into()
            } else if path.starts_with("/bert/") {
                format!("307 Temporary Redirect\r\nlocation: /good{path}")
            } else if path.starts_with("/proxied/") && !CHECKPOINT_FILES.contains(&file) {
                "404 Not Found".into()
            } else if path.starts_with("/stalled/") && method == "GET" {
                _ = stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{");
                stalled_streams.push(stream);
                continue;
            } else if !CHECKPOINT_FILES.contains(&file) {
                format!("404 Not Found\r\n{commit}")
            } else if path.starts_with("/store/") {
                body = std::fs::read(get_checkpoint_path("bert").join(file)).unwrap();
                "200 OK".into()
            } else {
                let digest = if path.starts_with("/bad/") { "0".repeat(64) } else { "none".into() };
                format!(
                    "302 Found\r\nlocation: /store/{file}\r\nx-linked-etag: \"{digest}\"\r\n{commit}"
                )
            };
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n"
            );
            body.truncate(if method == "HEAD" { 0 } else { length });
            _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

#[test]
fn hub_downloads_are_cached_and_follow_hf_variables() {
    let fixture = create_fixture();
    let hub = serve_hub();
    let train_teacher = |name: &str, variables: &[(&str, &str)]| {
        let mut command = fixture.create_command(&format!(
            "teacher train few.csv -o out {QUICK_TRAINING_OPTIONS} --encoder {name}"
        ));
        for name in ["HF_HUB_CACHE", "HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_OFFLINE"] {
            command.env_remove(name);
        }
        command.envs([("HF_HOME", "hf"), ("HF_ENDPOINT", &hub), ("NO_PROXY", "127.0.0.1")]);
        let output = command.envs(variables.iter().copied()).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        if output.status.success() { Ok(stderr) } else { Err(stderr) }
    };
    let token = [("HF_TOKEN", "secret")];
    assert!(train_teacher("good/bert", &[]).unwrap_err().contains("HF_TOKEN"));
    assert!(
        train_teacher("good/bert", &[("HF_HUB_OFFLINE", "1")]).unwrap_err().contains("not cached")
    );
    assert!(train_teacher("bad/bert", &token).unwrap_err().contains("damaged"));
    assert!(train_teacher("good/bert", &token).unwrap().contains("fetching model.safetensors"));
    let cached_path = format!("hf/hub/models--good--bert/snapshots/{}/vocab.txt", "c".repeat(40));
    assert!(fixture.read(&cached_path) == fixture.read("tiny/vocab.txt"));
    assert!(train_teacher("bert", &token).unwrap().contains("fetching"));
    // Without the token, any further request would be refused.
    assert!(!train_teacher("good/bert", &[]).unwrap().contains("fetching"));

    train_teacher("proxied/bert", &token).unwrap();
    assert!(fixture.get_path("hf/hub/models--good--bert/.no_exist").exists());
    assert!(!fixture.get_path("hf/hub/models--proxied--bert/.no_exist").exists());
    let error =
        train_teacher("stalled/bert", &[token[0], ("HF_HUB_DOWNLOAD_TIMEOUT", "1")]).unwrap_err();
    assert!(error.contains("config.json") && error.contains("timeout"), "{error}");
}

#[test]
fn vulkan_trains_and_matches_cpu_predictions() {
    let fixture = create_fixture();
    let arguments = "teacher train few.csv --encoder tiny -o teacher --epochs 1 --device vulkan";
    assert!(fixture.run(arguments).1.contains("(Vulkan), in f32"));
    let predict_probabilities = |device: &str| -> Vec<f32> {
        let table = fixture
            .run_stdout(&format!("predict teacher few.csv --to jsonl --exact --device {device}"));
        let rows = table.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
        rows.map(|row| row["probability"].as_f64().unwrap() as f32).collect()
    };
    let cpu = predict_probabilities("cpu");
    let vulkan = predict_probabilities("vulkan");
    assert!(cpu.len() > 50 && cpu.len() == vulkan.len());
    assert!(cpu.iter().zip(vulkan).all(|(cpu, vulkan)| (cpu - vulkan).abs() < 1e-3));
}

#[test]
fn released_teacher_keeps_its_predictions_and_its_training_texts() {
    let fixture = CliFixture::default();
    let released = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("fixtures/released");
    for entry in std::fs::read_dir(released.join("teacher")).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("teacher/{}", path.file_name().unwrap().display());
        fixture.write(&name, std::fs::read(path).unwrap());
    }
    let texts = std::fs::read_to_string(released.join("texts.txt")).unwrap();
    fixture.write("texts.txt", &texts);
    let actual = fixture.run_stdout("predict teacher texts.txt --reasons --exact --device cpu");
    let expected = std::fs::read_to_string(released.join("teacher-predictions.tsv")).unwrap();
    assert_eq!(actual.lines().count(), expected.lines().count());
    for ((actual, expected), text) in actual.lines().zip(expected.lines()).zip(texts.lines()) {
        let [actual, expected] =
            [actual, expected].map(|line| line.split('\t').collect::<Vec<_>>());
        let difference = actual[1].parse::<f32>().unwrap() - expected[1].parse::<f32>().unwrap();
        assert!(actual[0] == expected[0] && difference.abs() < 1e-3, "{text}: {actual:?}");
    }
    fixture.assert_fails_with("cv reviews.csv --teacher teacher --device cpu", "seen");
}
