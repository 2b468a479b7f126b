//! Authentication, host and origin checks, TLS and file permissions.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use lexmote_tests::cli::CliFixture;
use lexmote_tests::kiosk::{KioskServer, PASSPHRASE, configure_agent};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

const FORM_CONTENT_TYPE: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

/// Concatenates the files under `path`, recursively.
pub fn read_sources(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| read_sources(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn setup_requires_code_and_owner_routes_require_session() {
    let fixture = CliFixture::default();
    let mut kiosk = KioskServer::start(fixture.create_command("kiosk --listen 0"));
    assert!(
        kiosk.url.starts_with("http://127.0.0.1:")
            && !kiosk.startup_output.contains_key("certificate")
    );
    let code = kiosk.startup_output["set-up code"].clone();
    assert!(!kiosk.get("/owner/login").text().contains(&code));
    let set_up = |code, passphrase| {
        kiosk.post("/owner/login", &[("code", code), ("passphrase", passphrase)])
    };
    assert_eq!(set_up("", "a customer's own").status, 403);
    assert!(set_up(&code, "short").text().contains("10 to 500 characters"));

    kiosk = kiosk.sign_in();
    assert_eq!(
        kiosk.post("/owner/login", &[("code", &code), ("passphrase", "a second owner")]).status,
        403
    );
    let hash = fixture.read_text("home/kiosk/passphrase");
    assert!(hash.starts_with("$argon2id$") && !hash.contains(PASSPHRASE));

    kiosk.cookie = "lexmote_owner=guess".into();
    let router_source =
        read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tools/kiosk/src/web/owner"));
    let routes = router_source.lines().filter(|line| !line.contains("Redirect"));
    let routes: Vec<_> = routes
        .filter_map(|line| line.split('"').nth(1))
        .filter(|path| path.starts_with("/owner"))
        .collect();
    assert!(routes.len() > 20 && routes.contains(&"/owner/imports/{import_id}/undo"));
    assert!(routes.contains(&"/owner/stations/{id}/qr.svg") && routes.contains(&"/owner/topics"));
    for path in routes.iter().filter(|&&path| path != "/owner/login") {
        let segments = path.split('/').map(|part| if part.starts_with('{') { "1" } else { part });
        let path = Vec::from_iter(segments).join("/");
        for method in ["GET", "POST"] {
            let response = kiosk.send(method, &path, &[FORM_CONTENT_TYPE], b"");
            assert!(
                response.status == 405 || response.header("location") == "/owner/login",
                "{method} {path}"
            );
        }
    }
}

#[test]
fn failed_logins_are_rate_limited() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    let log_in = |passphrase| kiosk.post("/owner/login", &[("passphrase", passphrase)]);
    let verified_attempts =
        (0..20).filter(|_| log_in("not the right one").text().contains("not the passphrase"));
    assert!((3..8).contains(&verified_attempts.count()));
    assert_eq!(kiosk.submit_review("Still serving").status, 200);
}

#[test]
fn passphrase_reset_ends_sessions_and_keeps_reviews() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    kiosk.submit_review("Before the reset");
    let mut reset =
        fixture.create_command("kiosk passphrase").stdin(Stdio::piped()).spawn().unwrap();
    writeln!(reset.stdin.take().unwrap(), "{PASSPHRASE}\r").unwrap();
    assert!(reset.wait().unwrap().success());
    assert_eq!(kiosk.get("/owner").status, 303);
    let kiosk = kiosk.sign_in();
    assert_eq!(kiosk.export_column("text"), ["Before the reset"]);
    kiosk.post("/owner/logout", &[]);
    assert_eq!(kiosk.get("/owner").status, 303);
    fixture.assert_fails_with("kiosk --listen 0", "already running");
}

#[test]
fn passphrase_command_fails_without_a_kiosk() {
    let fixture = CliFixture::default();
    fixture.assert_fails_with("kiosk passphrase", "there is no kiosk in");
    fixture.assert_fails_with("kiosk passphrase --data .", "there is no kiosk in");
    assert!(!fixture.get_path("home").exists() && !fixture.get_path("passphrase").exists());
}

#[test]
fn cross_site_requests_and_unknown_hosts_are_rejected() {
    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("");
    for header in [
        ("origin", "http://other.test"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:1"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        for path in ["/", "/owner/backup", "/owner/stations", "/owner/topics", "/api/classify"] {
            assert_eq!(
                kiosk.send("POST", path, &[FORM_CONTENT_TYPE, header], b"text=Hi").status,
                403,
                "{header:?}"
            );
        }
    }
    for (host, status) in [
        ("other.test", 421),
        ("192.0.2.1", 421),
        ("localhost.other.test", 421),
        ("localhost:80", 200),
    ] {
        assert_eq!(kiosk.send("GET", "/", &[("host", host)], b"").status, status, "{host}");
    }
    assert!(kiosk.export_rows().is_empty());
    assert_eq!(
        kiosk.send("POST", "/", &[FORM_CONTENT_TYPE, ("origin", &kiosk.url)], b"text=Hi").status,
        200
    );
}

#[test]
fn owner_pages_require_https_on_non_loopback_host() {
    let fixture = CliFixture::default();
    let mut kiosk = fixture.start_kiosk("--host shop.test --https 0");
    let host_header = ("host", "shop.test");
    let https_url = kiosk.startup_output["owner"].replace("/owner", "");
    assert_eq!(
        kiosk.send("POST", "/", &[FORM_CONTENT_TYPE, host_header], b"text=From+the+tablet").status,
        200
    );
    let redirect = kiosk.send("GET", "/owner/reviews.csv", &[host_header], b"");
    assert_eq!(
        redirect.header("location"),
        format!("{}/owner", https_url.replace("127.0.0.1", "shop.test"))
    );
    assert_eq!(
        kiosk
            .send("POST", "/owner/login", &[FORM_CONTENT_TYPE, host_header], b"passphrase=x")
            .status,
        403
    );

    let certificate = Certificate::from_pem(&fixture.read("home/kiosk/tls.pem")).unwrap();
    let tls_config =
        TlsConfig::builder().root_certs(RootCerts::new_with_certs(&[certificate])).build();
    kiosk.url = https_url;
    kiosk.agent = configure_agent().tls_config(tls_config).build().into();
    let cookie =
        kiosk.post("/owner/login", &[("passphrase", PASSPHRASE)]).header("set-cookie").to_owned();
    assert!(cookie.ends_with("HttpOnly; SameSite=Strict; Secure"), "{cookie}");
    assert_eq!(
        kiosk.send("GET", "/owner?pile=all", &[host_header], b"").get_review_texts(),
        ["From the tablet"]
    );

    let fingerprint = kiosk.startup_output["certificate"].clone();
    drop(kiosk);
    assert_eq!(fixture.start_kiosk("--https 0").startup_output["certificate"], fingerprint);
    fixture.assert_fails_with(
        "kiosk --listen 0 --https 0 --cert reviews.csv --key reviews.csv",
        "no PEM certificate",
    );
}

#[cfg(unix)]
#[test]
fn data_files_are_private_to_the_user() {
    use std::os::unix::fs::PermissionsExt;

    let fixture = CliFixture::default();
    let kiosk = fixture.start_kiosk("--data . --backups . --https 0");
    kiosk.post_action("/owner/backup", &[]);
    let files = std::fs::read_dir(fixture.get_path(".")).unwrap().map(Result::unwrap);
    let private_names = ["sqlite", "pem", "passphrase"];
    let files = files.filter(|file| {
        private_names.iter().any(|name| file.file_name().to_str().unwrap().contains(name))
    });
    let modes: Vec<_> =
        files.filter_map(|file| Some(file.metadata().ok()?.permissions().mode() & 0o777)).collect();
    assert!(modes.len() >= 6 && modes.iter().all(|&mode| mode == 0o600), "{modes:?}");
}
