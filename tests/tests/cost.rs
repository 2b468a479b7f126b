//! The speed estimate of `train` and `inspect`. `cargo xtask guard` compares it with measurements.

use lexmote_tests::cli::CliFixture;

#[test]
fn estimate_depends_on_model_and_texts() {
    let fixture = CliFixture::default();
    let get_instructions = |arguments: &str| {
        let inspection = fixture.run_json(&format!("inspect {arguments}"));
        inspection["cost"]["instructions_per_byte"].as_f64().unwrap()
    };
    let summary = fixture.run_stdout("train reviews.csv -o svm.lxm --model svm");
    assert!(summary.contains("instructions a byte on a Cortex-M0, for these texts"), "{summary}");
    assert!(fixture.run_stdout("inspect svm.lxm").contains("for ASCII texts of 100 bytes"));
    assert!(get_instructions("svm.lxm") > 2.0 * get_instructions("en"));

    fixture.write("short.txt", "good\nbad\n");
    fixture.write("kana.txt", "とてもおいしかったです、またきたいとおもいます\n");
    fixture.write("blank.txt", "\n");
    let on_reviews = get_instructions("en --texts reviews.csv");
    assert!(get_instructions("en --texts short.txt") > 2.0 * on_reviews);
    assert!(get_instructions("en --texts kana.txt") > 1.5 * on_reviews);
    assert_eq!(get_instructions("en --texts blank.txt"), get_instructions("en"));
    fixture.assert_fails_with("inspect en --texts missing.txt", "missing.txt");
}
