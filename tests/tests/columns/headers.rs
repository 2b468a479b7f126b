//! Title rows and header rows are never data, and data is never a header.

use lexmote_tests::cli::CliFixture;
use lexmote_train::data::{Dataset, ReadOptions, Records};

use crate::layouts::{generate_csv, open_table};

#[test]
fn rows_above_the_data_are_removed() {
    let text_and_label = "=text | =polarity";
    let text_and_stars = "=text | =stars";
    let survey = "=id | =Yes/No | =Soup// | =/Tea | =Bread | =Cake/ | =text";
    // The rows above the data, the columns of the data, and the expected names.
    let cases = [
        ("", text_and_label, ","),
        ("", "=id | =text", ","),
        ("foo,bar\n", text_and_label, "foo,bar"),
        ("How was it?,How did you feel?\n", text_and_label, "How was it?,How did you feel?"),
        ("text,\n", text_and_label, "text,"),
        ("answer,answer\n", text_and_stars, "answer,answer"),
        ("0,1\n", "=text | =0/1", "0,1"),
        ("text,2025,2026\n", "=text | =stars | =stars", "text,2025,2026"),
        ("Customer reviews,\n,\nfoo,bar\n", text_and_label, "foo,bar"),
        ("Total,60\nExported,2026-01-01\ntext,rating\n", text_and_stars, "text,rating"),
        ("text,class\nstring,discrete\nmeta,class\n", text_and_label, "text,class"),
        ("text,class\ns,negative neutral positive\nm,c\n", text_and_label, "text,class"),
        ("Q1,Q2\nWhat did you think?,Rate us\n", text_and_stars, "Q1,Q2"),
        ("text,rating\nYour comment,Stars\n", text_and_stars, "text,rating"),
        ("id,Back?,Order,,,,Visit?\n", survey, "id,Back?,Order,,,,Visit?"),
        ("id,,,,,,Visit?\n", survey, "id,,,,,,Visit?"),
        ("id,Back?,Soup,Tea,Loaf,Cake,Visit?\n", survey, "id,Back?,Soup,Tea,Loaf,Cake,Visit?"),
        (
            "id,Back?,Order,,,,Visit?\n,Response,Soup,Tea,Bread,Cake,Open-Ended Response\n",
            survey,
            "id,Back?,Order,,,,Visit?",
        ),
        ("id,Scores,,Notes\n,Food,Service,\n", "=id | =stars | =stars | =text", "id,Scores,,Notes"),
        (
            "StartDate,Q1,Q2\nStart Date,Rate us,Why?\n\"{\"\"ImportId\"\":1}\",\"{\"\"ImportId\"\":2}\",\"{\"\"ImportId\"\":3}\"\n",
            "=date | =stars | =text",
            "StartDate,Q1,Q2",
        ),
    ];
    for (leading_rows, columns, expected) in cases {
        let table = open_table(&(leading_rows.to_owned() + &generate_csv(columns, false)));
        assert_eq!(table.column_names().join(","), expected, "{leading_rows}");
        assert_eq!(Records::with_text_columns(table, Vec::new()).count(), 60, "{leading_rows}");
    }
}

#[test]
fn predict_classifies_rows_that_resemble_a_header() {
    let fixture = CliFixture::default();
    let cases = [
        (
            "comment,rating\n\"Could not say, the staff were rude\",not rated\nnice cake,5\ngood tea,4\nbad soup,1\nok bread,3\nlovely view,5\n",
            6,
        ),
        (
            "comment,rating,age\nNo comment,no rating,private\nnice cake,5,30\ngood tea,4,41\nbad soup,1,52\nok bread,3,19\n",
            5,
        ),
        ("Great service\nAwful soup\nLovely staff\nFeedback\nRude waiter\n", 5),
        ("Feedback\nAwful soup\nReview\n", 2),
        ("1,Great\n2,Awful\n3,Fine\n", 3),
        ("id,response\n1,too slow\n2,very good\n", 2),
        ("id,title\n1,Great Food\n2,Awful Soup\n", 2),
        ("id,review by user\n1,lovely soup\n2,awful tea\n", 2),
        ("id,text_id\n1,saya suka sekali\n2,tidak enak rasanya\n", 2),
        ("1,Great service\n2,Feedback\n3,Rude waiter\n", 3),
    ];
    for (file, row_count) in cases {
        fixture.write("new.csv", file);
        assert_eq!(
            fixture.run_stdout("predict model.lxm new.csv --to jsonl").lines().count(),
            row_count,
            "{file}"
        );
    }
}

#[test]
fn ambiguous_first_row_requires_header_option() {
    let fixture = CliFixture::default();
    let rows = generate_csv("=text | =polarity", false);
    fixture.write("data.csv", format!("The soup of the day was cold,mixed\n{rows}"));
    fixture.assert_fails_with(
        "predict model.lxm data.csv",
        "row 1: it is not clear whether this row is the header",
    );
    for (option, row_count) in [("--header", 60), ("--no-header", 61)] {
        let predictions =
            fixture.run_stdout(&format!("predict model.lxm data.csv --to jsonl {option}"));
        assert_eq!(predictions.lines().count(), row_count);
    }
}

#[test]
fn survey_question_row_selects_text_column() {
    let fixture = CliFixture::default();
    let rows = generate_csv("=stars | =long | =text", false);
    fixture.write(
        "data.csv",
        format!("Q1,Q2,Q3\nRate us,What is your home address?,Any comments?\n{rows}"),
    );
    assert!(fixture.run("predict model.lxm data.csv").1.contains("text from \"Q3\""));
}

#[test]
fn trailing_totals_row_is_skipped() {
    let fixture = CliFixture::default();
    fixture.write("data.csv", generate_csv("text=text | rating=stars", true) + "Total,180\n");
    let data = Dataset::read(fixture.get_path("data.csv"), &ReadOptions::default()).unwrap();
    assert_eq!((data.len(), &data.audit().totals[..]), (60, &[62][..]));
}
