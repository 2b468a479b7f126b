use std::fs;

use tempfile::TempDir;

use super::*;
use crate::review::tests::create_review;
use crate::review::{Category, Label, Review};

fn open_temp_store() -> (TempDir, Folders, Store) {
    let directory = TempDir::new().unwrap();
    let directories = Folders::at(directory.path());
    let store = Store::open(&directories).unwrap();
    (directory, directories, store)
}

fn search_reviews(store: &Store, words: &str, category: Option<Category>) -> Vec<StoredReview> {
    let filter = ReviewFilter { category, ..ReviewFilter::default() };
    store.prepare_search(words).unwrap().list_reviews(&filter, 100).unwrap()
}

fn search_texts(store: &Store, words: &str, category: Option<Category>) -> Vec<String> {
    search_reviews(store, words, category).into_iter().map(|stored| stored.review.text).collect()
}

pub(crate) fn is_on_disk(directories: &Folders, word: &str) -> bool {
    let files =
        [&directories.data, &directories.backups].map(|directory| fs::read_dir(directory).unwrap());
    let mut files =
        files.into_iter().flatten().filter_map(|file| fs::read(file.unwrap().path()).ok());
    files.any(|bytes| bytes.windows(word.len()).any(|window| window == word.as_bytes()))
}

/// Writes a database of schema `version` with a neutral review for each of `texts`, numbered from 1.
pub(crate) fn create_old_database<'a>(
    directories: &Folders,
    version: usize,
    texts: impl Iterator<Item = &'a str>,
) {
    create_private_file(&directories.get_database_path()).unwrap();
    let mut database = connect(&directories.get_database_path()).unwrap();
    schema::migrate(&mut database, &schema::MIGRATIONS[..1]).unwrap();
    let sql = "INSERT INTO reviews VALUES (?, ?, 'kiosk', 20260101, ?, NULL, 'neutral', 0.6, NULL, '[]', NULL, 0, 'neutral')";
    let transaction = database.transaction().unwrap();
    for (id, text) in (1u32..).zip(texts) {
        transaction
            .execute(sql, rusqlite::params![id, u128::from(id).to_be_bytes(), text])
            .unwrap();
    }
    transaction.commit().unwrap();
    schema::migrate(&mut database, &schema::MIGRATIONS[..version]).unwrap();
}

#[test]
fn migration_is_atomic_and_preceded_by_a_backup() {
    let (_directory, directories, store) = open_temp_store();
    store.add_reviews(&[create_review("Kept", 0)]).unwrap();
    drop(store);
    let open = |migration| {
        Store::open_with(
            &directories,
            directories.acquire_lock()?,
            &[schema::MIGRATIONS, &[migration]].concat(),
        )
    };

    assert!(open("DELETE FROM reviews; nonsense").is_err());
    assert_eq!(search_texts(&Store::open(&directories).unwrap(), "", None), ["Kept"]);

    let store = open("ALTER TABLE settings ADD colour TEXT").unwrap();
    assert_eq!(search_texts(&store, "", None), ["Kept"]);
    let snapshot = store.list_backups().unwrap().remove(0);
    assert_eq!(snapshot.kind, BackupKind::BeforeMigration);
    let version = schema::read_version(&connect(&snapshot.path).unwrap(), schema::MIGRATIONS);
    assert_eq!(version.unwrap(), schema::MIGRATIONS.len());
    drop(store);

    let message = Store::open(&directories).err().unwrap().to_string();
    assert!(message.contains("a newer lexmote"), "{message}");
}

#[test]
fn foreign_database_is_rejected_and_unchanged() {
    let directory = TempDir::new().unwrap();
    let directories = Folders::at(directory.path());
    Connection::open(directories.get_database_path())
        .unwrap()
        .execute_batch("CREATE TABLE t (x)")
        .unwrap();
    let before = fs::read(directories.get_database_path()).unwrap();
    assert!(Store::open(&directories).err().unwrap().to_string().contains("not a kiosk's"));
    assert_eq!(fs::read(directories.get_database_path()).unwrap(), before);
}

#[test]
fn erased_and_expired_reviews_leave_no_copy_and_are_not_restored() {
    let (_directory, directories, store) = open_temp_store();
    let reviews = [
        create_review("Ask zqxjkvw", 0),
        create_review("Old wvkjxqz", 40),
        create_review("Fine", 0),
    ];
    store.add_reviews(&reviews).unwrap();
    store.back_up(BackupKind::Daily).unwrap();
    let other_directory = TempDir::new().unwrap();
    let external_backup = other_directory.path().join("copy");
    fs::copy(&store.list_backups().unwrap()[0].path, &external_backup).unwrap();
    assert!(is_on_disk(&directories, "qxjkvw") && is_on_disk(&directories, "vkjxqz"));

    store.erase_review(reviews[0].id).unwrap();
    assert!(!is_on_disk(&directories, "qxjkvw"));
    assert_eq!(store.add_reviews(&reviews).unwrap(), 0);
    store.restore(&external_backup, RestoreScope::Reviews).unwrap();
    assert_eq!(search_texts(&store, "", None), ["Fine", "Old wvkjxqz"]);
    assert!(!is_on_disk(&directories, "qxjkvw"));

    assert_eq!([50, 30].map(|days| store.count_expired(days).unwrap()), [0, 1]);
    assert_eq!(store.delete_expired(Some(30)).unwrap(), 1);
    store.purge_copies(Some(30)).unwrap();
    assert!(!is_on_disk(&directories, "vkjxqz"));
    assert_eq!(store.count_reviews(None).unwrap().review_count, 1);
}

#[test]
fn recovery_keeps_and_replaces_damaged_database() {
    let (_directory, directories, store) = open_temp_store();
    store.add_reviews(&[create_review("Kept", 0)]).unwrap();
    store.back_up(BackupKind::Daily).unwrap();
    let backup = store.list_backups().unwrap().remove(0).path;
    drop(store);
    fs::write(directories.get_database_path(), [7; 5000]).unwrap();

    assert!(Store::open(&directories).err().unwrap().to_string().contains("kiosk restore"));
    assert!(Store::recover(&directories, &directories.get_database_path()).is_err());
    let damaged_path = Store::recover(&directories, &backup).unwrap();
    assert_eq!(fs::read(damaged_path).unwrap(), [7; 5000]);
    assert_eq!(search_texts(&Store::open(&directories).unwrap(), "", None), ["Kept"]);
}

#[test]
fn relabelling_updates_search_counts_and_training_examples() {
    let (_directory, _, store) = open_temp_store();
    let mut reviews = [
        ("We waited at the café", 2),
        ("Pelayanannya lambat", 1),
        ("Buy pills", 0),
        ("No stars", 0),
    ]
    .map(|(text, days_ago)| create_review(text, days_ago));
    reviews[..3].iter_mut().for_each(|review| review.stars = Some(1));
    reviews[3].prediction.label = Some(Label::Positive);
    store.add_reviews(&reviews).unwrap();
    store.update_reviews(&[reviews[2].id], |review| review.label = Some(Label::Spam)).unwrap();
    store.update_reviews(&[reviews[0].id], |review| review.label = Some(Label::Neutral)).unwrap();

    let search = |words: &str, category| search_texts(&store, words, category);
    assert_eq!(search("CAFE waiting", None), ["We waited at the café"]);
    assert_eq!(search("pelayanan", Some(Category::Complaints)), ["Pelayanannya lambat"]);
    assert_eq!(search("", Some(Category::Complaints)), ["Pelayanannya lambat"]);
    for words in ["0spam", "pills OR café", "\" OR facets: 11 --", "\"pil\""] {
        assert!(search(words, None).is_empty(), "{words}");
    }
    let counts = store.count_reviews(None).unwrap();
    assert_eq!(
        [counts.complaints, counts.neutral, counts.spam, counts.training_example_count],
        [1, 1, 1, 2]
    );
    let labels: Vec<_> = store
        .get_training_examples("en", true, 9)
        .unwrap()
        .into_iter()
        .map(|example| example.1)
        .collect();
    assert_eq!(labels, [Label::Neutral, Label::Negative]);
}

#[test]
fn search_matches_spelling_variants_prefixes_ideographs_and_emoji() {
    let (_directory, _, store) = open_temp_store();
    let all_texts = [
        "The Wi-Fi didn’t work",
        "wifi is slow, didnt load",
        "Lovely restaurant, well cooked",
        "服务很好，WiFi很慢",
        "好服装",
        "😡Rats! Write to ann@example.com",
        "Rather good 👍🏽",
        "Ужасный сервис",
    ];
    store.add_reviews(&all_texts.map(|text| create_review(text, 0))).unwrap();
    for (words, expected_indices) in [
        ("wifi", &[0, 1, 3][..]),
        ("Wi-Fi", &[0, 1, 3]),
        ("didnt", &[0, 1]),
        ("didn't", &[0, 1]),
        ("didn’t", &[0, 1]),
        ("restaura", &[2]),
        ("lov rest*", &[2]),
        ("well-cooked", &[2]),
        ("working", &[0]),
        ("服务", &[3]),
        ("好", &[3, 4]),
        ("务服", &[]),
        ("😡", &[5]),
        ("👍", &[6]),
        ("rat", &[5, 6]),
        ("\"rat\"", &[5]),
        ("ann@example.com", &[5]),
        ("ужас", &[7]),
    ] {
        let mut found = search_texts(&store, words, None);
        found.reverse();
        let expected: Vec<_> = expected_indices.iter().map(|&index| all_texts[index]).collect();
        assert_eq!(found, expected, "{words}");
    }
}

#[test]
fn erasing_removes_derived_index_terms() {
    let (_directory, directories, store) = open_temp_store();
    let reviews = [create_review("Zqxj-Kvwping", 0), create_review("Fine", 0)];
    store.add_reviews(&reviews).unwrap();
    store.back_up(BackupKind::Manual).unwrap();
    assert!(is_on_disk(&directories, "kvwp"));
    store.erase_review(reviews[0].id).unwrap();
    assert!(!is_on_disk(&directories, "kvwp") && !is_on_disk(&directories, "qxj"));
}

#[test]
fn version_1_database_and_backup_migrate_and_stay_erasable() {
    let directory = TempDir::new().unwrap();
    let directories = Folders::at(directory.path());
    create_old_database(&directories, 1, ["The Wi-Fi", "Ask zqxjkvw"].into_iter());

    let store = Store::open(&directories).unwrap();
    let snapshot = store.list_backups().unwrap().remove(0);
    assert_eq!(snapshot.kind, BackupKind::BeforeMigration);
    assert_eq!(
        schema::read_version(&connect(&snapshot.path).unwrap(), schema::MIGRATIONS).unwrap(),
        1
    );
    store.erase_review(crate::review::ReviewId(2u128.to_be_bytes())).unwrap();
    assert!(!is_on_disk(&directories, "qxjkvw"));

    store.restore(&snapshot.path, RestoreScope::Reviews).unwrap();
    let found = search_reviews(&store, "wifi", Some(Category::Neutral));
    assert_eq!(
        Vec::from_iter(found.iter().map(|stored| stored.review.get_category())),
        [Category::Neutral]
    );
    assert_eq!(store.count_reviews(None).unwrap().review_count, 1);
}

/// Writes an import that was planned when `review` had `planned_label`, and returns its id.
fn import_review(store: &Store, review: Review, planned_label: Option<Label>) -> i64 {
    let import_id = store.create_import("a.csv").unwrap();
    let change = ImportedReview {
        review,
        cell_hashes: None,
        planned_label,
        annotations: Annotations::default(),
    };
    store.write_import_batch(import_id, &[change]).unwrap();
    import_id
}

#[test]
fn owner_edits_during_an_import_survive_it_and_its_undo() {
    let (_directory, _, store) = open_temp_store();
    for (planned_label, owner_label) in [(None, Some(Label::Spam)), (Some(Label::Neutral), None)] {
        let review = Review { label: owner_label, ..create_review(&format!("{owner_label:?}"), 0) };
        store.add_reviews(std::slice::from_ref(&review)).unwrap();
        let planned = Review {
            stars: Some(3),
            label: Some(Label::Neutral),
            is_burst: true,
            ..review.clone()
        };
        let import_id = import_review(&store, planned, planned_label);
        let get_fields = || {
            let stored = store.find_review(review.id).unwrap().unwrap();
            (stored.stars, stored.label, stored.is_burst)
        };
        assert_eq!(get_fields(), (Some(3), owner_label, false));
        store.undo_import(import_id).unwrap();
        assert_eq!(get_fields(), (None, owner_label, false));
    }
}

#[test]
fn undo_history_grows_linearly_and_reverts_each_import() {
    let (_directory, _, store) = open_temp_store();
    let review = create_review("", 0);
    let import_ids = Vec::from_iter((0..16).map(|index| {
        import_review(&store, Review { text: format!("\"{index}\""), ..review.clone() }, None)
    }));
    let stored = search_reviews(&store, "", None).remove(0);
    assert!(stored.provenance.previous.unwrap().len() < 16 * 500);
    for (index, import_id) in import_ids.into_iter().enumerate().rev() {
        assert_eq!(search_texts(&store, "", None), [format!("\"{index}\"")]);
        store.undo_import(import_id).unwrap();
    }
    assert!(store.find_review(review.id).unwrap().is_none());
}

#[test]
fn import_id_is_not_reused_after_a_restore() {
    let (_directory, _, store) = open_temp_store();
    store.back_up(BackupKind::Manual).unwrap();
    let stale_id = import_review(&store, create_review("First", 0), None);
    store.restore(&store.list_backups().unwrap()[0].path, RestoreScope::Reviews).unwrap();
    import_review(&store, create_review("Second", 0), None);
    assert_eq!(store.undo_import(stale_id).unwrap(), None);
    assert_eq!(search_texts(&store, "", None), ["Second"]);
}
