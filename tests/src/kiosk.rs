//! A running `lexmote kiosk` process, and an HTTP client for it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use ureq::Agent;
use ureq::http::{HeaderMap, Request};

pub const PASSPHRASE: &str = "plums in the icebox";

/// A kiosk process, which is killed on drop.
pub struct KioskServer {
    child: Child,
    /// The lines that the kiosk printed at startup, keyed by their first column.
    pub startup_output: HashMap<String, String>,
    /// The base URL, without a trailing slash.
    pub url: String,
    pub agent: Agent,
    pub cookie: String,
}

pub struct HttpResponse {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl HttpResponse {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// Returns the text between each occurrence of `start` and the next `end`.
    pub fn find_between(&self, start: &str, end: &str) -> Vec<&str> {
        self.text()
            .split(start)
            .skip(1)
            .map(|remainder| remainder.split_once(end).unwrap().0)
            .collect()
    }

    /// Returns the URLs of the links that start with `prefix`, unescaped.
    pub fn find_links(&self, prefix: &str) -> Vec<String> {
        let urls = self.find_between("href=\"", "\"").into_iter();
        let urls = urls.map(|url| url.replace("&#x2f;", "/").replace("&amp;", "&"));
        urls.filter(|url| url.starts_with(prefix)).collect()
    }

    /// Returns the step that a customer's page shows, such as `form` or `thanks`.
    pub fn get_step(&self) -> &str {
        self.find_between("data-step=\"", "\"")[0]
    }

    /// Returns the texts of the reviews on an owner's page.
    pub fn get_review_texts(&self) -> Vec<String> {
        let strip_tags = |html: &str| {
            html.split('<').map(|fragment| fragment.rsplit('>').next().unwrap()).collect()
        };
        self.find_between("class=\"text\" dir=\"auto\">", "</p>")
            .into_iter()
            .map(strip_tags)
            .collect()
    }
}

/// Returns a client configuration with no proxy and no redirects, which accepts any HTTP status.
pub fn configure_agent() -> ureq::config::ConfigBuilder<ureq::typestate::AgentScope> {
    Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None)
}

impl Drop for KioskServer {
    fn drop(&mut self) {
        // Sends SIGKILL, so the kiosk cannot shut down cleanly.
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl KioskServer {
    /// Spawns `command`, which must run a kiosk on a free port, and waits until it is listening.
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut startup_output = HashMap::new();
        while !startup_output.contains_key("data") {
            let line =
                lines.next().expect("the kiosk exited before printing its data directory").unwrap();
            let (key, remainder) = line.split_at(13);
            startup_output
                .insert(key.trim().to_owned(), remainder.split("  ").next().unwrap().to_owned());
        }
        let url = startup_output["customers"].trim_end_matches('/').into();
        Self {
            child,
            startup_output,
            url,
            // The server may close a connection after it rejects a request without reading the
            // body, which would race with that connection's reuse.
            agent: configure_agent().max_idle_connections(0).build().into(),
            cookie: String::new(),
        }
    }

    /// Signs in as the owner, first setting the passphrase if the kiosk has none.
    pub fn sign_in(mut self) -> Self {
        let code = self.startup_output.get("set-up code").map_or("", String::as_str);
        let response = self.post("/owner/login", &[("code", code), ("passphrase", PASSPHRASE)]);
        assert_eq!(response.status, 303, "{}", response.text());
        self.cookie = response.header("set-cookie").split(';').next().unwrap().into();
        self
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> HttpResponse {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in [("cookie", self.cookie.as_str())].iter().chain(headers) {
            request = request.header(*name, *value);
        }
        Self::read_response(self.agent.run(request.body(body).unwrap()))
    }

    fn read_response(
        response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> HttpResponse {
        let (parts, body) = response.unwrap().into_parts();
        let bytes = body.into_with_config().read_to_vec().unwrap();
        HttpResponse { status: parts.status.into(), headers: parts.headers, bytes }
    }

    pub fn get(&self, path: &str) -> HttpResponse {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> HttpResponse {
        let request = self.agent.post(format!("{}{path}", self.url)).header("cookie", &self.cookie);
        Self::read_response(request.send_form(fields.iter().copied()))
    }

    /// Submits `text` on the customer's form.
    pub fn submit_review(&self, text: &str) -> HttpResponse {
        self.post("/", &[("text", text)])
    }

    /// Posts `fields` to `path` as the owner. Returns the notice on the next page, prefixed with
    /// `good: ` or `bad: `; or an empty string if there is none.
    pub fn post_action(&self, path: &str, fields: &[(&str, &str)]) -> String {
        self.read_notice(&self.post(path, fields))
    }

    /// Uploads a file. The response redirects to its preview.
    pub fn upload(&self, name: &str, file: impl AsRef<[u8]>) -> HttpResponse {
        let header_text = format!(
            "--boundary\r\nContent-Disposition: form-data; name=file; filename=\"{name}\"\r\n\r\n"
        );
        let body = [header_text.as_bytes(), file.as_ref(), b"\r\n--boundary--\r\n"].concat();
        let content_type = ("content-type", "multipart/form-data; boundary=boundary");
        self.send("POST", "/owner/import", &[content_type], &body)
    }

    /// Uploads a file and confirms its import with the choices in `fields`. Returns the notice.
    pub fn import(&self, name: &str, file: impl AsRef<[u8]>, fields: &[(&str, &str)]) -> String {
        let response = self.upload(name, file);
        match response.header("location") {
            path if path.starts_with("/owner/import/") => self.post_action(path, fields),
            _ => self.read_notice(&response),
        }
    }

    fn read_notice(&self, response: &HttpResponse) -> String {
        assert_eq!(response.status, 303, "{}", response.text());
        let page = self.get(response.header("location"));
        assert_eq!(page.status, 200, "{}", page.text());
        let notice = page.find_between("id=\"notice\" class=\"notice ", "</p>").concat();
        let parts = notice.split_once('"').zip(notice.split_once('>'));
        parts.map_or(String::new(), |((kind, _), (_, message))| format!("{kind}: {message}"))
    }

    /// Downloads the CSV export, and returns each review's cells by column name, oldest first.
    pub fn export_rows(&self) -> Vec<HashMap<String, String>> {
        let file = self.get("/owner/reviews.csv").bytes;
        csv::Reader::from_reader(&file[..]).deserialize().map(Result::unwrap).collect()
    }

    /// Returns the column `name` of the CSV export.
    pub fn export_column(&self, name: &str) -> Vec<String> {
        self.export_rows().into_iter().map(|mut row| row.remove(name).unwrap()).collect()
    }
}
