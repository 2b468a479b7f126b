//! Latency of the web kiosk with a million reviews, over HTTP on loopback.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use lexmote_tests::example::format_csv;
use lexmote_tests::kiosk::{HttpResponse, KioskServer};
use rusqlite::{Connection, params};
use xshell::Shell;

use crate::suite::Suite;

const REVIEW_COUNT: u64 = 1_000_000;
/// The reviews that are imported, with stations. The others are in a released database.
const IMPORTED_COUNT: u64 = 50_000;
const STATIONS: [&str; 4] = ["Reception", "Upstairs", "Terrace", "Toilets"];
/// The period over which the reviews' dates are spread.
const HISTORY_SECONDS: u64 = 2 * 365 * 86_400;
/// The name and the path of each dashboard page that is timed. `{station}` is a station's id.
const PAGES: [(&str, &str); 21] = [
    ("home", "/owner"),
    ("what to fix in 90 days", "/owner?days=90"),
    ("what to fix, over all time", "/owner?days=all"),
    ("what to fix at a station", "/owner?days=all&station={station}"),
    (
        "a topic's complaints with a phrase",
        "/owner?pile=all&topic=food&polarity=complaint&phrase=food",
    ),
    (
        "a station's unresolved complaints",
        "/owner?pile=complaints&station={station}&resolved=false",
    ),
    ("a topic and a word that rarely meet", "/owner?pile=all&topic=staff&q=kindle"),
    ("the topics", "/owner/topics"),
    ("the queue to check", "/owner?pile=unsure"),
    ("all reviews", "/owner?pile=all"),
    ("a search for a rare word", "/owner?q=cockroach"),
    ("a search for common words", "/owner?q=the+and+was+it"),
    ("common words that never meet", "/owner?q=kindle+waiter"),
    ("ten common words", "/owner?q=the+and+was+it+to+a+i+for+is+this&pile=unsure"),
    ("filters that nothing passes", "/owner?q=the&pile=positive&stars=1&source=import"),
    ("a range of dates", "/owner?pile=complaints&stars=2&from=2020-01-01&to=2999-01-01"),
    ("trends by day", "/owner/trends"),
    ("trends by week", "/owner/trends?by=week"),
    ("the model", "/owner/model"),
    ("data and backups", "/owner/data"),
    ("a preview of retention", "/owner/retention?days=1"),
];

/// A text and its label.
type Example<'a> = (&'a str, Option<&'a str>);

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let datasets =
        [suite.read_split("restaurants", "train")?, suite.read_split("kindle", "train")?];
    let examples: Vec<Example<'_>> = datasets
        .iter()
        .flat_map(|data| (0..data.len()).map(|row| (data.text(row), data.label(row))))
        .filter(|(text, _)| text.len() <= 2000)
        .collect();
    let directory = sh.current_dir().join("target/kiosk-bench");
    sh.remove_path(&directory)?;
    let database_path = sh.create_dir(&directory)?.join("reviews.sqlite");
    write_released_database(&database_path, &examples)?;
    let mut command = Command::new(super::build_lexmote(sh)?);
    command.args(["kiosk", "--listen=0", "--rate=1000000", "--data"]).arg(&directory);
    let start = Instant::now();
    let mut server = KioskServer::start(command).sign_in();
    let migration_time = start.elapsed();
    // Reuses connections, as a browser does.
    server.agent = lexmote_tests::kiosk::configure_agent().build().into();
    let database = Connection::open(&database_path)?;

    super::print_table_header(&["request", "times", "median, ms", "99th percentile", "slowest"]);
    let submit_review = |index: usize| server.submit_review(examples[index * 7 % examples.len()].0);
    measure_latency_during_backfill(&server, &database, submit_review)?;
    let backfill_time = start.elapsed() - migration_time;
    let import_time = import_reviews(&server, &examples)?;
    measure_latency("submitting", |count| count < 3000, submit_review)?;
    // Those submissions were flagged as a burst, and do not count until they are released.
    server.post_action("/owner/bursts", &[("label", "")]);
    let station: i64 = database.query_row("SELECT min(id) FROM stations", [], |row| row.get(0))?;
    for (name, path) in PAGES {
        let path = path.replace("{station}", &station.to_string());
        measure_latency(name, |count| count < 200, |_| server.get(&path))?;
    }
    let page = server.get("/owner?pile=complaints&to=2999-01-01&source=import");
    let review_paths = page.find_between("class=\"labels\" method=\"post\" action=\"", "?");
    let correct_label = |index: usize| {
        let label = ["neutral", "negative"][index / review_paths.len() % 2];
        server.post(review_paths[index % review_paths.len()], &[("label", label)])
    };
    measure_latency("correcting a label", |count| count < 300, correct_label)?;
    let correct_topic = |index: usize| {
        let path = format!("{}/topics", review_paths[index % review_paths.len()]);
        server.post(&path, &[(["complaint", "remove"][index / review_paths.len() % 2], "food")])
    };
    measure_latency("correcting a topic", |count| count < 300, correct_topic)?;
    measure_latency_during_jobs(&server, review_paths[0], submit_review)?;

    println!(
        "\nThe snapshot and the migration took {:.0} s, the backfill {:.0} s and the import {:.0} s. \
         The database has {} MB.",
        migration_time.as_secs_f64(),
        backfill_time.as_secs_f64(),
        import_time.as_secs_f64(),
        std::fs::metadata(database_path)?.len() / 1_000_000
    );
    drop((server, database));
    Ok(sh.remove_path(directory)?)
}

/// A review that is sampled from the examples.
struct SampledReview {
    unix_time: u64,
    text: String,
    stars: Option<u8>,
    label: &'static str,
}

/// Returns `count` reviews sampled from `examples`, evenly spread over [`HISTORY_SECONDS`].
fn sample_reviews(
    examples: &[Example<'_>],
    count: u64,
) -> Result<impl Iterator<Item = SampledReview>> {
    let first_time = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() - HISTORY_SECONDS;
    let mut rng = fastrand::Rng::with_seed(count);
    Ok((0..count).map(move |index| {
        let (text, label) = examples[rng.usize(..examples.len())];
        let (label, stars) = match label {
            Some("negative") => ("negative", rng.u8(1..=2)),
            Some("neutral") => ("neutral", 3),
            _ => ("positive", rng.u8(4..=5)),
        };
        SampledReview {
            unix_time: first_time + index * HISTORY_SECONDS / count,
            text: format!("{text} #{index}"),
            stars: rng.bool().then_some(stars),
            label,
        }
    }))
}

/// Writes a database of schema 1 with the reviews that are not imported.
fn write_released_database(path: &Path, examples: &[Example<'_>]) -> Result<()> {
    let mut database = Connection::open(path)?;
    let transaction = database.transaction()?;
    transaction.execute_batch(include_str!("../../../kiosk/src/store/1.sql"))?;
    transaction.execute_batch(
        "PRAGMA application_id = 0x4C584D4B; PRAGMA user_version = 1;
         CREATE TEMP TABLE sample (time, text, stars, label)",
    )?;
    let mut statement = transaction.prepare("INSERT INTO sample VALUES (?, ?, ?, ?)")?;
    for review in sample_reviews(examples, REVIEW_COUNT - IMPORTED_COUNT)? {
        statement.execute(params![
            review.unix_time as i64,
            review.text,
            review.stars,
            review.label
        ])?;
    }
    drop(statement);
    // The search index is built much faster in one statement.
    transaction.execute_batch(
        "INSERT INTO reviews SELECT
             time << 20, randomblob(16), 'kiosk', strftime('%Y%m%d', time, 'unixepoch', 'localtime'),
             text, stars, label, 0.9, NULL, '[]', NULL, 0, iif(label = 'negative', 'complaints', label)
         FROM sample",
    )?;
    Ok(transaction.commit()?)
}

/// Imports an export of [`IMPORTED_COUNT`] reviews, and returns the time that `server` took.
fn import_reviews(server: &KioskServer, examples: &[Example<'_>]) -> Result<Duration> {
    let header =
        ["id", "time", "text", "stars", "station", "pile", "unknown_reason"].map(String::from);
    let rows = sample_reviews(examples, IMPORTED_COUNT)?.enumerate().map(|(index, review)| {
        [
            format!("r{index:032x}"),
            review.unix_time.to_string(),
            review.text,
            review.stars.map(|stars| stars.to_string()).unwrap_or_default(),
            STATIONS[index % STATIONS.len()].into(),
            String::new(),
            String::new(),
        ]
    });
    let contents = format_csv(b',', [header].into_iter().chain(rows));
    let start = Instant::now();
    let notice = server.import("reviews.csv", contents, &[]);
    ensure!(notice.starts_with("good"), "{notice}");
    Ok(start.elapsed())
}

/// Times submissions, and the pages in turn, until the kiosk's `database` has all its topics.
fn measure_latency_during_backfill(
    server: &KioskServer,
    database: &Connection,
    submit_review: impl Fn(usize) -> HttpResponse + Send,
) -> Result<()> {
    let is_complete = AtomicBool::new(false);
    let wait_for_turn = |milliseconds| {
        std::thread::sleep(Duration::from_millis(milliseconds));
        !is_complete.load(Ordering::Relaxed)
    };
    std::thread::scope(|scope| {
        let submissions = scope.spawn(|| {
            let should_continue = |count| wait_for_turn(50) || count == 0;
            measure_latency("submitting during the backfill", should_continue, submit_review)
        });
        let sql = "SELECT fingerprint IS NOT NULL AND before_id IS NULL FROM backfill";
        let should_continue = |count| {
            is_complete
                .store(database.query_row(sql, [], |row| row.get(0)).unwrap(), Ordering::Relaxed);
            wait_for_turn(500) || count == 0
        };
        // The released database has no stations.
        let get_page =
            |index: usize| server.get(&PAGES[index % PAGES.len()].1.replace("{station}", ""));
        let result =
            measure_latency("each page in turn during the backfill", should_continue, get_page);
        is_complete.store(true, Ordering::Relaxed);
        submissions.join().expect("the submissions do not panic").and(result)
    })
}

/// Times `submit_review` during each long job. One of the jobs deletes the review at `review_path`.
fn measure_latency_during_jobs(
    server: &KioskServer,
    review_path: &str,
    submit_review: impl Fn(usize) -> HttpResponse,
) -> Result<()> {
    let retrain = || {
        server.post_action("/owner/model", &[]);
        while server.get("/owner/model").text().contains("data-running") {
            std::thread::sleep(Duration::from_millis(200));
        }
    };
    let back_up = || assert_eq!(server.post_action("/owner/backup", &[]), "good: Backed up.");
    let delete =
        || assert!(server.post_action(&format!("{review_path}/delete"), &[]).starts_with("good"));
    let export = || assert!(server.get("/owner/reviews.csv").bytes.len() > 100 << 20);
    let jobs: [(&str, &(dyn Fn() + Sync)); 4] = [
        ("retraining", &retrain),
        ("a backup", &back_up),
        ("a deletion", &delete),
        ("an export", &export),
    ];
    for (name, job) in jobs {
        std::thread::scope(|scope| {
            let start = Instant::now();
            let job_thread = scope.spawn(job);
            let should_continue = |count| {
                std::thread::sleep(Duration::from_millis(5));
                count == 0 || !job_thread.is_finished()
            };
            measure_latency(&format!("submitting during {name}"), should_continue, &submit_review)?;
            eprintln!("{name} took {:.1} s", start.elapsed().as_secs_f64());
            anyhow::Ok(())
        })?;
    }
    Ok(())
}

/// Calls `send_request` while `should_continue`, and prints a table row of latency quantiles. Both
/// closures take the number of requests sent so far.
fn measure_latency(
    name: &str,
    mut should_continue: impl FnMut(usize) -> bool,
    mut send_request: impl FnMut(usize) -> HttpResponse,
) -> Result<()> {
    let mut latencies = Vec::new();
    while should_continue(latencies.len()) {
        let start = Instant::now();
        let response = send_request(latencies.len());
        latencies.push(start.elapsed());
        ensure!(response.status < 400, "{name}: {}", response.text());
    }
    latencies.sort_unstable();
    let milliseconds = [0.5, 0.99, 1.0].map(|quantile| {
        let index = ((latencies.len() - 1) as f64 * quantile).ceil() as usize;
        latencies[index].as_secs_f64() * 1e3
    });
    println!("| {name} | {} | {} |", latencies.len(), super::format_cells(milliseconds));
    Ok(())
}
