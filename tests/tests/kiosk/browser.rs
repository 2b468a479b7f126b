//! Headless Chromium, through `chromedriver` on the PATH.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use lexmote_tests::kiosk::{PASSPHRASE, configure_agent};
use serde_json::{Value, json};

pub const PHONE: [u32; 2] = [360, 800];
pub const TABLET: [u32; 2] = [1080, 810];
const POLL_INTERVAL: Duration = Duration::from_millis(30);
/// At least two minutes in all, which allows for a retraining on a busy machine.
const MAX_POLL_COUNT: usize = 4000;

pub struct Browser {
    pub client: Client,
    driver: Child,
    /// The URL of the WebDriver session.
    url: String,
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = configure_agent().build().new_agent().delete(&self.url).call();
        self.driver.kill().and_then(|()| self.driver.wait()).unwrap();
    }
}

impl Browser {
    /// Starts Chromium with a touch screen of `width` by `height` CSS pixels. `shop.test` resolves
    /// to loopback, and no other name resolves.
    pub async fn start([width, height]: [u32; 2]) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver =
            driver.expect("chromedriver is on the PATH; `cargo xtask browser` fetches it");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let url = format!("http://127.0.0.1:{}", port.unwrap());

        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--no-proxy-server",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        // Chromium has no sandbox for root.
        let is_root =
            Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
        args.extend(is_root.then_some("--no-sandbox"));
        let directories =
            std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let binary = directories
            .iter()
            .map(|directory| directory.join("chromium"))
            .find(|path| path.is_file());
        let binary = binary.expect("chromium is on the PATH");
        let screen = json!({ "width": width, "height": height, "pixelRatio": 1.5, "touch": true });
        let Value::Object(capabilities) = json!({
            "acceptInsecureCerts": true,
            "goog:loggingPrefs": { "browser": "ALL" },
            "goog:chromeOptions": { "binary": binary, "args": args, "mobileEmulation": { "deviceMetrics": screen } },
        }) else {
            unreachable!()
        };
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities)
            .connect(&url)
            .await
            .unwrap();
        let url = format!("{url}/session/{}", client.session_id().await.unwrap().unwrap());
        Self { client, driver, url }
    }

    pub async fn navigate(&self, url: &str) {
        self.client.goto(url).await.unwrap();
    }

    /// Waits for the element that matches `selector`. A navigation may abort a look-up, so every
    /// error is retried.
    pub async fn find(&self, selector: &str) -> Element {
        for _ in 0..MAX_POLL_COUNT {
            if let Ok(element) = self.client.find(Locator::Css(selector)).await {
                return element;
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        panic!("timed out waiting for {selector}");
    }

    pub async fn tap(&self, selector: &str) {
        self.find(selector).await.click().await.expect(selector);
    }

    pub async fn fill(&self, selector: &str, keys: &str) {
        self.find(selector).await.send_keys(keys).await.expect(selector);
    }

    pub async fn get_text(&self, selector: &str) -> String {
        self.find(selector).await.text().await.unwrap()
    }

    pub async fn run_script(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// Posts `body` to the ChromeDriver-specific endpoint `path`, and returns the response's value.
    fn post_driver_command(&self, path: &str, body: &Value) -> Value {
        let response = configure_agent()
            .build()
            .new_agent()
            .post(format!("{}/{path}", self.url))
            .send(body.to_string());
        serde_json::from_reader::<_, Value>(response.unwrap().into_body().into_reader()).unwrap()["value"].take()
    }

    pub fn send_devtools_command(&self, command: &str, params: Value) -> Value {
        self.post_driver_command("goog/cdp/execute", &json!({ "cmd": command, "params": params }))
    }

    /// Checks the page's accessible names, touch target sizes, console errors and layout. Saves
    /// screenshots called `name` if `SCREENSHOTS` names a directory.
    pub async fn check_page(&self, name: &str) {
        let tree = self.send_devtools_command("Accessibility.getFullAXTree", json!({}));
        let roles =
            ["button", "textbox", "searchbox", "radio", "link", "combobox", "image", "heading"];
        let nodes = tree["nodes"].as_array().unwrap().iter();
        let labelled_nodes: Vec<_> =
            nodes.filter(|node| roles.iter().any(|role| node["role"]["value"] == *role)).collect();
        assert!(labelled_nodes.len() > 1, "{name}");
        for node in labelled_nodes {
            assert!(
                node["name"]["value"]
                    .as_str()
                    .is_some_and(|accessible_name| !accessible_name.is_empty()),
                "{name}: {node}"
            );
        }
        let find_small_controls = "return [...document.querySelectorAll('button, .button, input:not([type=checkbox]), select')]
            .filter(control => control.checkVisibility() && control.offsetHeight < 44)
            .map(control => control.outerHTML)";
        assert_eq!(
            self.run_script(find_small_controls).await,
            json!([]),
            "{name} has controls too small to touch"
        );
        // The log holds script errors and Content Security Policy violations.
        let log = self.post_driver_command("se/log", &json!({ "type": "browser" }));
        let errors = log.as_array().unwrap().iter().filter(|entry| entry["source"] != "network");
        assert_eq!(errors.filter(|entry| entry["level"] == "SEVERE").count(), 0, "{name}: {log}");

        self.check_layout(name).await;
    }

    /// Checks that nothing overflows, at the normal text size and at 200%.
    pub async fn check_layout(&self, name: &str) {
        self.check_overflow(name).await;
        self.run_script(
            "const root = document.documentElement;
            root.style.fontSize = `${2 * parseFloat(getComputedStyle(root).fontSize)}px`",
        )
        .await;
        self.check_overflow(&format!("{name}-large-text")).await;
        self.run_script("document.documentElement.style.fontSize = ''").await;
    }

    async fn check_overflow(&self, name: &str) {
        if let Some(directory) = std::env::var_os("SCREENSHOTS") {
            let path = std::path::Path::new(&directory).join(format!("{name}.png"));
            std::fs::write(path, self.client.screenshot().await.unwrap()).unwrap();
        }
        let find_overflowing_elements =
            "return [...document.querySelectorAll('html, body, body :not(svg *)')]
            .filter(element => element.checkVisibility() && element.clientWidth
                && getComputedStyle(element).overflowX === 'visible' && !element.matches('select')
                && element.scrollWidth > element.clientWidth + 1)
            .map(element => element.outerHTML.slice(0, 80))";
        assert_eq!(
            self.run_script(find_overflowing_elements).await,
            json!([]),
            "{name} has content that overflows"
        );
        let fits_screen_width = "return document.documentElement.scrollWidth <= screen.width";
        assert_eq!(self.run_script(fits_screen_width).await, true, "{name} scrolls sideways");
    }

    /// Waits until the JavaScript `condition` is true.
    pub async fn wait_until(&self, condition: &str) {
        for _ in 0..MAX_POLL_COUNT {
            let result = self.client.execute(&format!("return {condition}"), Vec::new()).await;
            if result.is_ok_and(|value| value == true) {
                return;
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        panic!("timed out waiting for {condition}");
    }

    /// Signs in to the kiosk at `url`, and waits for the list of reviews.
    pub async fn sign_in(&self, url: &str) {
        self.navigate(&format!("{url}/owner")).await;
        self.fill("[name=passphrase]", &format!("{PASSPHRASE}\n")).await;
        self.find("#piles").await;
    }
}
