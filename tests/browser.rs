//! Drives a report in headless Chromium, over the pipes of its debugging protocol.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::Scratch;
use serde_json::{Value, json};

const HOSTILE: &str = r#"</script><b id="x">'a' & b</b><img src=x onerror="window.hit=1">"#;

struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    tab: Option<Value>,
    /// Exceptions, and whatever the page tried to load.
    complaints: Vec<Value>,
}

/// The program that `ARENA_CHROMIUM` names, or one on the `PATH`.
fn chromium() -> PathBuf {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let mut places = ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let named = std::env::var_os("ARENA_CHROMIUM").map(PathBuf::from);

    named
        .or_else(|| places.find(|place| place.is_file()))
        .expect("install Chromium, or set ARENA_CHROMIUM")
}

impl Browser {
    fn open(scratch: &Scratch, page: &str) -> Self {
        let is_root = scratch.path(page).metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            // Chromium reads calls from descriptor 3 and replies on 4.
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null"#])
            .arg(chromium())
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-quic", "--disable-sync"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.path("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, calls: 0, tab: None, complaints: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let target = json!({ "targetId": target["targetId"], "flatten": true });
        browser.tab = Some(browser.call("Target.attachToTarget", target)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.resize(1280);
        browser.call(
            "Page.navigate",
            json!({ "url": format!("file://{}", scratch.path(page).display()) }),
        );
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(tab) = &self.tab {
            call["sessionId"] = tab.clone();
        }

        write!(self.process.stdin.as_mut().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{reply}");
                return reply["result"].take();
            } else if reply["method"] == "Runtime.exceptionThrown"
                || reply["method"] == "Log.entryAdded"
            {
                self.complaints.push(reply);
            }
        }
    }

    fn resize(&mut self, width: u32) {
        let size =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// The value of an expression, in which `$` finds an element.
    fn value(&mut self, expression: &str) -> Value {
        let expression = format!("($ => {expression})(query => document.querySelector(query))");
        let mut reply = self
            .call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(reply["exceptionDetails"].is_null(), "{reply}");
        reply["result"]["value"].take()
    }

    fn text(&mut self, query: &str) -> String {
        self.value(&format!("$('{query}').textContent")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.value(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed().as_secs() < 60, "never {condition}: {:?}", self.complaints);
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Clicks with the mouse, at a share of an element's width.
    fn click_at(&mut self, query: &str, share: f64) {
        self.value(&format!("$('{query}').scrollIntoView({{ block: 'center' }})"));
        let area = self.value(&format!("$('{query}').getBoundingClientRect().toJSON()"));
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|key| area[key].as_f64().unwrap());

        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (x + share * width, y + height / 2.0);
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn click(&mut self, query: &str) {
        self.click_at(query, 0.5);
    }

    fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({ "type": "rawKeyDown", "key": key }));
    }

    /// One column of the first table, counted from 1.
    fn column(&mut self, number: usize) -> Vec<String> {
        let texts =
            format!("[...$('tbody').rows].map(row => row.cells[{}].textContent)", number - 1);
        serde_json::from_value(self.value(&texts)).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes.
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_sorts_plays_and_keeps_labels_as_text() {
    let scratch = Scratch::with_spec(&format!(
        "game = 'snake'\nruns = 9\n[setup]\nsize = [10, 4, 6]\n[[agents]]\ntype = 'cycle'\nname = '''{HOSTILE}'''"
    ));
    scratch.write("cards.toml", "game = 'doudizhu'\nruns = 10\n[[agents]]\ntype = 'random'");
    scratch.arena("run s.toml cards.toml -o page.html").ok();
    let games = scratch.arena("report results/s --per-game").rows();
    let steps = games.iter().take(9).map(|game| game.number("steps") as u64);
    let (best, worst) = (steps.clone().min().unwrap(), steps.max().unwrap());
    let mut browser = Browser::open(&scratch, "page.html");
    browser.wait_for("$('#run-0 .position')?.value && $('#run-1 .position')?.value");

    assert_eq!(browser.column(2), [HOSTILE; 3]);
    assert_eq!(browser.text(".cell option"), format!("0: {HOSTILE}, size=10"));
    assert_eq!(browser.value("[$('#x'), $('img'), window.hit]"), json!([null, null, null]));

    browser.click("th:nth-child(3)");
    assert_eq!(browser.column(3), ["4", "6", "10"]);
    browser.click("th:nth-child(3)");
    assert_eq!((browser.column(3), browser.column(1)), (words("10 6 4"), words("0 2 1")));

    let (position, picture) = ("$('.scrub').valueAsNumber", "$('canvas').toDataURL()");
    assert_eq!(browser.value("Number($('.scrub').max)"), best);
    let (first_caption, first_picture) = (browser.text(".caption"), browser.value(picture));
    browser.click(".play");
    browser.wait_for(&format!("{position} > 2"));
    browser.click(".play");
    let paused = browser.value(position).as_u64().unwrap();
    std::thread::sleep(Duration::from_millis(200));
    browser.click(".forward");
    assert_eq!(browser.value(position), paused + 1);
    assert_ne!(browser.value(picture), first_picture);
    browser.click_at(".scrub", 0.5);
    assert!(browser.value(position).as_u64().unwrap().abs_diff(best / 2) < best / 20);
    (0..10).for_each(|_| browser.press("ArrowUp"));
    assert_eq!(browser.value("$('.speed').value"), "10000");
    browser.click(".play");
    browser.wait_for(&format!("{position} == {best} && $('.play').textContent == 'Play'"));
    assert!(browser.text(".caption").starts_with("length 100 of 100"));
    browser.press("Home");
    assert_eq!((browser.text(".caption"), browser.value(picture)), (first_caption, first_picture));
    browser.click("[value=worst]");
    browser.wait_for(&format!("$('.scrub').max == {worst}"));
    browser.click(".spread:nth-child(2) button");
    browser.wait_for("$('.caption').textContent.includes('of 16')");

    assert!(browser.text("#run-1 .stage").contains("landlord"));
    browser.click("#run-1 .forward");
    browser.press("End");
    assert!(browser.text("#run-1 .caption").contains(" win"));

    browser.resize(360);
    browser.wait_for("innerWidth == 360 && document.documentElement.scrollWidth <= 360");
    assert_eq!(browser.complaints, Vec::<Value>::new());
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}
