//! The flags for multi-label data and row weights, and the notes that name them.

use lexmote_tests::cli::CliFixture;

/// Returns a CSV file of 60 rows, whose last cells cycle through `cells`.
fn create_csv(header: &str, cells: [&str; 3]) -> String {
    let create_line = |row: usize| {
        let topic = ["soup", "soup and waiter", "waiter"][row % 3];
        format!("visit {row} had a fine {topic},{}\n", cells[row % 3])
    };
    format!("text,{header}\n") + &(0..60).map(create_line).collect::<String>()
}

#[test]
fn notes_name_the_flag_for_the_other_reading() {
    let fixture = CliFixture::default();
    fixture.write("bar.csv", create_csv("labels", ["food", "food|staff", "staff"]));
    fixture.write("list.csv", create_csv("labels", ["food", "food;staff", "staff"]));
    fixture.write("wide.csv", create_csv("a,b,c", ["1,0,0", "1,1,0", "0,1,1"]));
    for (arguments, expected) in [
        ("bar.csv", "with 2 labels, separated by '|' (--single-label"),
        ("list.csv", "\"food;staff\" is read as one class (--label-separator ';'"),
        ("list.csv --label-separator ;", "multi-label data with 2 labels"),
        ("wide.csv", "a separate task (--multi-label"),
        ("wide.csv --multi-label", "multi-label data with 3 labels"),
    ] {
        let stderr = fixture.run(&format!("train {arguments} -o a.lxm")).1;
        assert!(stderr.contains(expected), "{arguments}: {stderr}");
    }
    fixture.run("train bar.csv --single-label -o a.lxm");
    assert!(fixture.run_stdout("inspect a.lxm").contains("food|staff"));
    fixture.assert_fails_with("eval a.lxm bar.csv --multi-label", "leave out --multi-label");
}

#[test]
fn weight_flag_names_a_numeric_column() {
    let fixture = CliFixture::default();
    fixture.write("a.csv", create_csv("label,count,size", ["a,1,1", "b,0,big", "c,2,1"]));
    let stderr = fixture.run("train a.csv --weight count -o a.lxm").1;
    assert!(stderr.contains("20 rows with a weight of 0"), "{stderr}");
    fixture.assert_fails_with("train a.csv --weight size -o a.lxm", "row 3: the weight \"big\"");
    fixture.assert_fails_with("train a.csv --weight mass -o a.lxm", "name one with --weight");
}
