//! Lists of labels and indicator columns.

use lexmote_data::DataErrorKind::Label;
use lexmote_data::split::{Strata, assign_folds};
use lexmote_data::{
    Dataset, GroundTruth, LabelError, Note, Numbers, ReadOptions, TaskSpec, find_leaks,
};

use crate::{assert_error, list_labels, read_file};

const TEXTS: [&str; 4] =
    ["soup was cold", "rude waiter and cold tea", "we came at noon", "the waiter smiled"];
const EXPECTED: [&str; 4] = ["food", "food+staff", "", "staff"];

/// Returns `header`, then a line for each of `cells`, in which `@` stands for the text.
fn create_file(header: &str, lines: [&str; 4]) -> String {
    let lines = lines.iter().zip(TEXTS).map(|(line, text)| line.replace('@', text) + "\n");
    header.to_owned() + &lines.collect::<String>()
}

fn create_csv(cells: [&str; 4]) -> String {
    let lines = cells.map(|cell| format!("@,\"{}\"", cell.replace('"', "\"\"")));
    create_file("text,labels\n", lines.each_ref().map(String::as_str))
}

fn create_json(values: [&str; 4]) -> String {
    let lines = values.map(|value| format!(r#"{{"text": "@", "labels": {value}}}"#));
    create_file("", lines.each_ref().map(String::as_str))
}

fn request_multi_label(is_multi_label: bool) -> ReadOptions {
    ReadOptions { multi_label: Some(is_multi_label), ..ReadOptions::default() }
}

fn read_csv(cells: [&str; 4], options: &ReadOptions) -> Dataset {
    read_file("a.csv", &create_csv(cells), options).unwrap()
}

#[test]
fn lists_are_multi_label_without_an_option() {
    let files = [
        ("a.jsonl", create_json([r#"["food"]"#, r#"["staff", "Food"]"#, "[]", r#"["staff"]"#])),
        ("a.jsonl", create_json([r#""food""#, r#""food|staff""#, r#""""#, r#""staff""#])),
        ("a.csv", create_csv(["food", "food | staff", "", "staff"])),
        ("a.csv", create_csv(["['food']", "['food', 'staff']", "[]", "['staff']"])),
        ("a.csv", create_csv(["food", r#"{"choices":["food","staff"]}"#, "", "staff"])),
        (
            "a.txt",
            create_file(
                "",
                ["__label__food @", "__label__staff __label__food @", "@", "@ __label__staff"],
            ),
        ),
    ];
    for (name, content) in files {
        let data = read_file(name, &content, &ReadOptions::default()).unwrap();
        assert_eq!(list_labels(&data), EXPECTED, "{content}");
        assert_eq!(data.audit().empty_label_set, [data.row_number(2)]);
        assert!(data.notes().iter().any(|note| matches!(
            note,
            Note::MultiLabel { label_count: 2, is_inferred: true, .. }
        )));
    }
}

#[test]
fn other_layouts_are_multi_label_on_request() {
    let files = [
        create_csv(["food", "food, staff", "", "staff"]),
        create_csv(["food", "staff;food;food", "", "staff"]),
        create_file("id,text,staff,food\n", ["1,@,0,1", "2,@,1,1", "3,@,0,0", "4,@,1.0,0"]),
        create_file("text,food,staff\n", ["@,TRUE,false", "@,yes,yes", "@,no,no", "@,,true"]),
        create_file("text,tag.food,tag.staff\n", ["@,x,", "@,x,x", "@,,", "@,,x"]),
        create_file(
            "text,source,tags\n",
            ["@,web,food", "@,web,food|staff", "@,app,", "@,app,staff"],
        ),
    ];
    for content in files {
        let data = read_file("a.csv", &content, &request_multi_label(true)).unwrap();
        assert_eq!(list_labels(&data), EXPECTED, "{content}");
    }
    let options = ReadOptions { labels: vec!["first,second".into()], ..request_multi_label(true) };
    let content =
        create_file("text,first,second\n", ["@,food,", "@,staff,food", "@,,", "@,,staff"]);
    assert_eq!(list_labels(&read_file("a.csv", &content, &options).unwrap()), EXPECTED);
    let options = ReadOptions { label_separator: Some('+'), ..ReadOptions::default() };
    assert_eq!(list_labels(&read_csv(EXPECTED, &options)), EXPECTED);
}

#[test]
fn ambiguous_cells_stay_classes_with_a_note() {
    let cases = [
        (["food|soup", "food|tea", "food", "staff|rude"], Some('|')),
        (["food", "food,staff", "time", "staff"], Some(',')),
        (["[0, 18]", "[18, 65]", "[0, 18]", "[65, 99]"], None),
    ];
    for (cells, separator) in cases {
        let data = read_csv(cells, &ReadOptions::default());
        assert_eq!(list_labels(&data), cells);
        assert!(data.notes().iter().any(|note| matches!(note, Note::UnsplitLabel { separator: found, .. } if *found == separator)));
    }
    let cells = ["food", "food|staff", "time", "staff"];
    assert_eq!(list_labels(&read_csv(cells, &request_multi_label(false))), cells);
}

#[test]
fn indicator_columns_are_separate_tasks_by_default() {
    let content = create_file("text,a,b,c\n", ["@,0,1,0", "@,1,1,0", "@,0,0,1", "@,1,0,0"]);
    let data = read_file("a.csv", &content, &ReadOptions::default()).unwrap();
    let tasks = TaskSpec::derive(&data).unwrap();
    assert_eq!(tasks.iter().map(TaskSpec::is_multi_label).collect::<Vec<_>>(), [false; 3]);
    assert!(data.notes().contains(&Note::IndicatorTasks { column_count: 3 }));
}

#[test]
fn placeholders_and_totals_do_not_hide_indicator_columns() {
    let rows = create_file("text,food,staff\n", ["@,1,-", "@,1,1", "@,?,0", "@,0,1"]);
    let data = read_file("a.csv", &(rows + "Total,2,2\n"), &request_multi_label(true)).unwrap();
    assert_eq!(list_labels(&data), EXPECTED);
    let truths = TaskSpec::compute_ground_truths(&TaskSpec::derive(&data).unwrap(), &data).unwrap();
    assert_eq!(truths[0].classes, [Some(1), Some(1), None, Some(0)]);
}

#[test]
fn votes_and_indicator_vectors_need_the_option() {
    let votes = create_json([r#"["a", "b"]"#, r#"["a", "a", "b"]"#, r#"["b"]"#, r#"["a"]"#]);
    let result = read_file("a.jsonl", &votes, &ReadOptions::default());
    assert_eq!(assert_error!(result, Label(LabelError::AmbiguousList { .. })), Some(2));
    let vectors = create_json(["[1, 0, 0]", "[1, 0, 1]", "[0, 0, 0]", "[0, 1, 0]"]);
    assert_error!(
        read_file("a.jsonl", &vectors, &ReadOptions::default()),
        Label(LabelError::AmbiguousList { .. })
    );
    let data = read_file("a.jsonl", &vectors, &request_multi_label(true)).unwrap();
    assert_eq!(list_labels(&data), ["0", "0+2", "", "1"]);
}

#[test]
fn unlabelled_rows_differ_from_rows_with_no_label() {
    let json = create_json([r#"["a", "b"]"#, "null", "[]", r#"["b"]"#]);
    let csv = create_csv(["a|b", "n/a", "", "b"]);
    for (name, content, row_number) in [("a.jsonl", json, 2), ("a.csv", csv, 3)] {
        let data = read_file(name, &content, &ReadOptions::default()).unwrap();
        assert_eq!(list_labels(&data), ["a+b", "", "b"]);
        assert_eq!(data.audit().without_label, [row_number]);
    }
    let options = ReadOptions { drop_labels: vec!["neutral".into()], ..ReadOptions::default() };
    assert_eq!(
        list_labels(&read_csv(["food", "food|staff", "neutral", "staff|neutral"], &options)),
        EXPECTED
    );
}

#[test]
fn options_that_cannot_apply_are_errors() {
    let lists = create_json([r#"["a"]"#, r#"["a", "b"]"#, "[]", r#"["b"]"#]);
    let result = read_file("a.jsonl", &lists, &request_multi_label(false));
    assert_eq!(assert_error!(result, Label(LabelError::SeveralLabels { .. })), Some(2));
    let options = ReadOptions { label_separator: Some(';'), ..ReadOptions::default() };
    assert_error!(
        read_file("a.jsonl", &lists, &options),
        Label(LabelError::UnusedSeparator { separator: ';' })
    );
    let options = ReadOptions { numbers: Numbers::Bins(3), ..request_multi_label(true) };
    assert_error!(read_file("a.jsonl", &lists, &options), Label(LabelError::NumericMultiLabel));
    assert_error!(
        read_file("a.jsonl", &create_json(["[]"; 4]), &request_multi_label(true)),
        Label(LabelError::NoLabels)
    );
    let options = request_multi_label(true);
    let content = create_file("text,a,b\n", ["@,0,1", "@,1,1", "@,0,2", "@,1,0"]);
    assert_eq!(
        assert_error!(
            read_file("a.csv", &content, &options),
            Label(LabelError::InvalidIndicator { .. })
        ),
        Some(4)
    );
    let examples = (0..256).map(|label| ("text", [label.to_string()]));
    assert_error!(
        Dataset::from_multi_label_examples(examples),
        Label(LabelError::TooManyLabels { label_count: 256 })
    );
}

#[test]
fn list_column_with_hundreds_of_combinations_is_found() {
    let create_line = |row: usize| {
        format!(
            "{row},review number {row} is here,{},a{}|b{}|a{}\n",
            ["web", "app"][row % 2],
            row % 11,
            row % 13,
            row % 7
        )
    };
    let content =
        "id,text,source,labels\n".to_owned() + &(0..1000).map(create_line).collect::<String>();
    let data = read_file("a.csv", &content, &ReadOptions::default()).unwrap();
    assert_eq!(TaskSpec::derive(&data).unwrap().len(), 11 + 13);
}

#[test]
fn test_set_is_read_as_the_training_set_was() {
    let training_set = read_csv(["food", "food;staff", "", "staff"], &request_multi_label(true));
    let tasks = TaskSpec::derive(&training_set).unwrap();
    let options = ReadOptions { preferred: training_set.column_names(), ..ReadOptions::default() };
    let test_set = read_csv(["Food;price", "price", "", "food"], &options);
    let truths = TaskSpec::compute_ground_truths(&tasks, &test_set).unwrap();
    assert_eq!(truths[0].classes, [1, 0, 0, 1].map(Some));
    assert_eq!(truths[1].classes, [Some(0); 4]);
    assert_eq!(TaskSpec::find_unknown_labels(&tasks, &test_set), ["price"]);

    let compute_truths = |data: &Dataset| TaskSpec::compute_ground_truths(&tasks, data).map(drop);
    assert_error!(
        compute_truths(&read_csv(["a", "b", "a", "b"], &options)),
        Label(LabelError::NoModelLabel { .. })
    );
    let single_label = Dataset::from_examples([("cold soup", "food")]);
    assert_error!(
        compute_truths(&single_label),
        Label(LabelError::MultiLabelMismatch { is_model_multi_label: true })
    );
}

#[test]
fn subset_keeps_every_label_and_its_classes() {
    let subset =
        read_csv(["food", "food|staff", "", "staff"], &ReadOptions::default()).select(&[1, 3]);
    let tasks = TaskSpec::derive(&subset).unwrap();
    let truths = TaskSpec::compute_ground_truths(&tasks, &subset).unwrap();
    assert_eq!(
        [&truths[0].classes, &truths[1].classes],
        [&[Some(1), Some(0)], &[Some(1), Some(1)]]
    );
}

#[test]
fn duplicates_conflict_only_if_their_sets_differ() {
    let data = Dataset::from_multi_label_examples([
        ("cold tea", vec!["a", "b"]),
        ("Cold tea", vec!["b", "a"]),
        ("hot soup", vec!["a"]),
        ("hot soup", vec![]),
    ])
    .unwrap();
    assert_eq!(data.audit().duplicates, [2, 4]);
    assert_eq!(data.audit().conflicts, [3, 4]);
}

#[test]
fn leak_names_the_label() {
    let examples = (0..100).map(|row| match row % 4 {
        0 => (format!("post {row} #yum"), vec!["food"]),
        _ => (format!("post {row} #daily"), vec![]),
    });
    let leaks = find_leaks(&Dataset::from_multi_label_examples(examples).unwrap());
    assert_eq!(
        leaks.iter().map(|leak| (&*leak.token, &*leak.label)).collect::<Vec<_>>(),
        [("#yum", "food")]
    );
}

/// Each class of each two-class task is a stratum, as in the trainer.
struct LabelStrata(Vec<GroundTruth>);

impl Strata for LabelStrata {
    fn stratum_count(&self) -> usize {
        2 * self.0.len()
    }

    fn get_strata(&self, row: usize) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .enumerate()
            .filter_map(move |(task, truth)| Some(2 * task + truth.classes[row]?))
    }
}

#[test]
fn folds_divide_every_label_evenly() {
    const ROW_COUNT: usize = 500;
    const FOLD_COUNT: usize = 5;
    for seed in 0..10 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // The frequency of label `n` is `1 / (2n + 2)`, down to about 8 rows.
        let examples = (0..ROW_COUNT).map(|row| {
            let labels = (0..30).filter(|label| rng.usize(..2 * label + 2) == 0);
            (row.to_string(), labels.map(|label| label.to_string()).collect::<Vec<_>>())
        });
        let data = Dataset::from_multi_label_examples(examples).unwrap();
        let strata = LabelStrata(
            TaskSpec::compute_ground_truths(&TaskSpec::derive(&data).unwrap(), &data).unwrap(),
        );
        let folds = assign_folds(&Vec::from_iter(0..ROW_COUNT as u32), &strata, FOLD_COUNT, seed);
        for truth in &strata.0 {
            let mut counts = [0; FOLD_COUNT];
            (0..ROW_COUNT)
                .filter(|&row| truth.classes[row] == Some(1))
                .for_each(|row| counts[folds[row] as usize] += 1);
            let total: usize = counts.iter().sum();
            let spread = counts.iter().max().unwrap() - counts.iter().min().unwrap();
            assert!(spread <= 2 + total / 20, "seed {seed}: {counts:?}");
            assert!(total < FOLD_COUNT || !counts.contains(&0), "seed {seed}: {counts:?}");
        }
    }
}
