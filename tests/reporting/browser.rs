//! Drives a report in headless Chromium, over the pipes of its debugging protocol.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Output, Scratch};
use base64::Engine;
use serde_json::{Value, json};

const HOSTILE: &str = r#"</script><b id="x">'a' & b</b><img src=x onerror="window.hit=1">"#;

struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    tab: Option<Value>,
    /// Exceptions, and whatever the page tried to load.
    errors: Vec<Value>,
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
            .args(["--disable-quic", "--disable-sync", "--disable-features=BackForwardCache"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.path("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, calls: 0, tab: None, errors: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let target = json!({ "targetId": target["targetId"], "flatten": true });
        browser.tab = Some(browser.call("Target.attachToTarget", target)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.resize(1280);
        browser.visit(scratch, page);
        browser
    }

    fn visit(&mut self, scratch: &Scratch, page: &str) {
        let url = format!("file://{}", scratch.path(page).display());
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_until_loaded(page);
    }

    /// Goes back or forward in the history, to a page of that name.
    fn travel(&mut self, steps: i64, page: &str) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let entry =
            &history["entries"][(history["currentIndex"].as_i64().unwrap() + steps) as usize];
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }));
        self.wait_until_loaded(page);
    }

    fn wait_until_loaded(&mut self, page: &str) {
        self.wait_for(&format!(
            "location.href.endsWith('{page}') && document.readyState == 'complete'"
        ));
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
                // A page that is being left cannot answer, which a wait takes as "not yet".
                assert!(reply["error"].is_null() || method == "Runtime.evaluate", "{reply}");
                return reply["result"].take();
            } else if reply["method"] == "Runtime.exceptionThrown"
                || reply["method"] == "Log.entryAdded"
            {
                self.errors.push(reply);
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
            assert!(start.elapsed().as_secs() < 60, "never {condition}: {:?}", self.errors);
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Clicks with the mouse, at a share of an element's width.
    fn click_at(&mut self, query: &str, share: f64) {
        self.value(&format!("$('{query}').scrollIntoView({{ block: 'center' }})"));
        let area = self.value(&format!("$('{query}').getBoundingClientRect().toJSON()"));
        let length = |key: &str| area[key].as_f64().unwrap();
        let x = length("x") + share * length("width");
        let y = length("y") + length("height") / 2.0;

        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn click(&mut self, query: &str) {
        self.click_at(query, 0.5);
    }

    fn press(&mut self, key: &str) {
        let code = if key == " " { 32 } else { 0 };
        for kind in ["rawKeyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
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
    let best = steps.clone().min().unwrap();
    let worst = steps.max().unwrap();
    let mut browser = Browser::open(&scratch, "page.html");
    browser.wait_for("$('#run-0 .position')?.value && $('#run-1 .position')?.value");

    assert_eq!(browser.column(2), [HOSTILE; 3]);
    assert_eq!(browser.text(".cell option"), format!("0: {HOSTILE}, size=10"));
    assert_eq!(browser.value("[$('#x'), $('img'), window.hit]"), json!([null, null, null]));

    browser.click("th:nth-child(3)");
    assert_eq!(browser.column(3), ["4", "6", "10"]);
    browser.click("th:nth-child(3)");
    assert_eq!(browser.column(3), ["10", "6", "4"]);
    assert_eq!(browser.column(1), ["0", "2", "1"]);

    let position = "$('.scrub').valueAsNumber";
    let picture = "$('canvas').toDataURL()";
    assert_eq!(browser.value("Number($('.scrub').max)"), best);
    let first_caption = browser.text(".caption");
    let first_picture = browser.value(picture);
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
    for _ in 0..10 {
        browser.press("ArrowUp");
    }
    assert_eq!(browser.value("$('.speed').value"), "10000");
    browser.click(".play");
    browser.wait_for(&format!("{position} == {best} && $('.play').textContent == 'Play'"));
    assert!(browser.text(".caption").starts_with("length 100 of 100"));
    browser.press("Home");
    assert_eq!(browser.text(".caption"), first_caption);
    assert_eq!(browser.value(picture), first_picture);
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
    assert_eq!(browser.errors, Vec::<Value>::new());
}

/// A table that is too wide for paper, and too long for one sheet.
const WIDE: &str = r#"
game = "tictactoe"
runs = 10
[setup]
seat = "both"
[[agents]]
type = "minimax"
name = "a minimax with a long name"
depth = { from = 1, to = 5 }
[[agents]]
type = "td"
episodes = [0, 10, 20, 30]
[[opponents]]
type = "random"
[[opponents]]
type = "alphabeta"
depth = [1, 2]
"#;

fn page_of(spec: &str) -> (Browser, Scratch) {
    let scratch = Scratch::with_spec(spec);
    scratch.arena("run s.toml -o page.html").ok();
    let mut browser = Browser::open(&scratch, "page.html");
    browser.wait_for("$('.position').value");
    (browser, scratch)
}

#[test]
#[ignore = "needs Chromium"]
fn the_player_keeps_its_game_through_back_and_forward_and_its_speed_through_games() {
    let (mut browser, scratch) =
        page_of("game = 'snake'\nruns = 9\nsetup.size = [4, 6]\nagents = ['cycle']");
    browser.click(".spread:nth-child(2) button");
    browser.wait_for("$('.caption').textContent.includes('of 36')");
    browser.press("ArrowUp");
    let speed = browser.value("$('.speed').value");

    browser.click("[value=worst]");
    browser.press(" ");
    browser.wait_for("$('.scrub').valueAsNumber > 2 && $('[value=worst]').ariaPressed == 'true'");
    assert_eq!(browser.value("$('.speed').value"), speed);
    let about = browser.text(".about");

    scratch.arena("replay results/s --cell 0 --step 3 -o game.html").ok();
    browser.visit(&scratch, "game.html");
    browser.wait_for("$('.position').value.startsWith('3 /')");
    assert_eq!(browser.text(".key"), "snake: cyclefood");

    for [first, second] in [[0, -1], [-1, 1]] {
        if first != 0 {
            browser.travel(first, "blank");
        }
        browser.travel(second, "page.html");
        browser.wait_for("$('.position').value");
        assert_eq!(browser.value("$('.cell').value"), "1");
        assert!(browser.text(".caption").contains("of 36") && browser.text(".about") == about);
    }
    assert_eq!(browser.errors, Vec::<Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn space_presses_the_button_that_has_the_focus() {
    let (mut browser, _scratch) =
        page_of("game = 'snake'\nruns = 9\nsetup.size = 4\nagents = ['cycle']");
    browser.value("$('[value=worst]').focus()");
    browser.press(" ");
    browser.wait_for("$('[value=worst]').ariaPressed == 'true'");
    assert_eq!(browser.text(".play"), "Play");
}

#[test]
#[ignore = "needs Chromium"]
fn a_reviews_rows_open_their_game_and_a_button_leads_back_to_its_turning_point() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 12\nagents = [{ type = 'formula', formula = '-food_distance' }]",
    );
    scratch.arena("run s.toml --out r").ok();
    let step = scratch.arena("review r").rows()[7].number("step");
    scratch.arena("review r -o review.html").ok();
    let mut browser = Browser::open(&scratch, "review.html");
    browser.resize(390);
    browser.wait_for("$('.position').value && innerWidth == 390");
    assert_eq!(browser.value("$('.answer').getBoundingClientRect().top < 200"), true);
    assert_eq!(browser.value("$('.scroll').scrollWidth <= $('.scroll').clientWidth"), true);

    // Whether the board has a pixel in the colour of each mark.
    let marks = "[0xff3f8fff, 0xffffd47f].map(colour => { \
        const copy = new OffscreenCanvas(999, 999).getContext('2d'); \
        copy.drawImage($('canvas'), 0, 0); \
        return new Uint32Array(copy.getImageData(0, 0, 999, 999).data.buffer).includes(colour); })";
    let at_turning_point = format!("$('.position').value.startsWith('{step} /')");
    browser.click("tbody tr:nth-child(8) td:last-child");
    browser.wait_for(&at_turning_point);
    let sentence = browser.text("tr[aria-current=true] td:last-child");
    assert!(sentence.starts_with("The snake went") && sentence == browser.text(".about"));
    assert!(browser.text(".key").starts_with("played: a step"));
    assert_eq!(browser.value(marks), json!([true, true]));

    browser.press("End");
    assert_eq!(browser.value(marks), json!([false, false]));
    browser.click(".turning-point");
    browser.wait_for(&at_turning_point);
    assert_eq!(browser.value(marks), json!([true, true]));

    scratch.arena("replay r --run 7 --review -o game.html").ok();
    browser.visit(&scratch, "game.html");
    browser.wait_for(&at_turning_point);
    assert_eq!(browser.text(".about"), sentence);
    assert_eq!(browser.value(marks), json!([true, true]));
    assert_eq!(browser.errors, Vec::<Value>::new());
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_whole_hands_show() {
    let (mut browser, _scratch) =
        page_of("game = 'doudizhu'\nruns = 2\nsetup.players = 4\nagents = ['random']");
    browser.resize(390);
    browser.wait_for("innerWidth == 390 && $('.stage').scrollWidth <= $('.stage').clientWidth");
    assert!(browser.text(".stage").contains("seat 0, landlord, 33 cards"));
}

#[test]
#[ignore = "needs Chromium"]
fn an_unbeaten_agent_sorts_above_all_others() {
    let spec = "game = 'gomoku'\nruns = 20\nsetup.size = 9\nagents = ['pattern', 'random']\nopponents = ['random']";
    let (mut browser, _scratch) = page_of(spec);
    let elo =
        browser.value("[...$('thead tr').cells].findIndex(th => th.textContent == 'Elo') + 1");

    browser.click(&format!("th:nth-child({elo})"));
    assert_eq!(browser.column(2), ["random", "pattern"]);
    browser.click(&format!("th:nth-child({elo})"));
    assert_eq!(browser.column(2), ["pattern", "random"]);
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_the_names_stay_and_hidden_columns_are_counted() {
    let (mut browser, _scratch) = page_of(WIDE);
    browser.resize(360);
    browser.wait_for("$('.cue').textContent.includes('more columns')");
    assert_eq!(browser.text(".extent span"), "27 rows");
    assert_eq!(browser.value("document.documentElement.scrollWidth <= 360"), true);

    browser.value("$('.scroll').scrollLeft = 9999");
    browser.wait_for("$('.cue').textContent == ''");
    let name = browser.value("$('td').getBoundingClientRect().toJSON()");
    assert!(name["left"].as_f64() > Some(0.0) && name["right"].as_f64() < Some(240.0), "{name}");
    let names = "getComputedStyle($('td'), '::after').content";
    assert_eq!(browser.value(names), r#"": a minimax with a long name\a vs random\a depth 1""#);
    browser.resize(2400);
    browser.wait_for(&format!("{names} == 'none' && $('td:nth-child(2)').offsetWidth > 0"));

    let colours =
        "[getComputedStyle($('body')).backgroundColor, getComputedStyle($('.charts text')).fill]";
    let light = browser.value(colours);
    let dark = json!([{ "name": "prefers-color-scheme", "value": "dark" }]);
    browser.call("Emulation.setEmulatedMedia", json!({ "features": dark }));
    let dark = browser.value(colours);
    assert!(light[0] != dark[0] && light[1] != dark[1], "{light} {dark}");
}

/// The page's headings, from the top.
fn headings(browser: &mut Browser) -> Vec<String> {
    let texts = browser.value("[...document.querySelectorAll('h2')].map(h => h.textContent)");
    serde_json::from_value(texts).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_pooled_page_leads_with_its_answer_and_heeds_where_throughout() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 4\nsetup.seat = ['first', 'second']\nopponents = ['random']\n\
         agents = [{ type = 'td', episodes = [0, 10], training_seed = [1, 2, 3] }]",
    );
    scratch.arena("run s.toml --over training_seed --where seat=first -o page.html").ok();
    let mut browser = Browser::open(&scratch, "page.html");
    assert_eq!(headings(&mut browser)[..2], ["Pooled results", "Charts"]);
    let tables = "[...document.querySelectorAll('tbody')]";
    assert_eq!(browser.value(&format!("{tables}.map(it => it.rows.length)")), json!([2, 2, 6]));
    assert_eq!(
        browser.value(&format!("{tables}.some(it => /second/.test(it.textContent))")),
        false
    );
    assert_eq!(browser.value("$('.charts').offsetTop < innerHeight"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_round_robin_leads_with_its_ranking_and_a_comparison_with_its_verdicts() {
    let perfect = format!("{{ type = 'perfect', name = '''{HOSTILE}''' }}");
    let (mut browser, scratch) =
        page_of(&format!("game = 'tictactoe'\nruns = 40\nagents = ['random', {perfect}]"));
    assert_eq!(headings(&mut browser)[0], "Ranking");
    let maps =
        "[...document.querySelectorAll('.map')].map(it => it.querySelectorAll('svg').length)";
    assert_eq!(browser.value(maps), json!([1, 2]));
    assert_eq!(browser.text(".map h3"), HOSTILE);
    assert_eq!(browser.text(".map p"), "It lost none of these games.");

    scratch.arena("compare results/s --baseline random --require better -o verdicts.html").ok();
    browser.resize(390);
    browser.visit(&scratch, "verdicts.html");
    assert_eq!(browser.text("strong"), "The requirement “better” is met.");
    assert!(browser.text(".answer").starts_with(&format!("{HOSTILE} is better than random")));
    assert_eq!(browser.value("$('.answer').offsetTop < $('.scroll').offsetTop"), true);
    assert_eq!(browser.value("document.documentElement.scrollWidth <= 390 && !window.hit"), true);
    assert_eq!(browser.errors, Vec::<Value>::new());
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn on_paper_every_column_shows_and_no_heading_ends_a_sheet() {
    let (mut browser, scratch) = page_of(WIDE);
    let last_column = browser.value("[...$('tbody').rows].map(row => row.lastChild.textContent)");
    let headings = browser
        .value("[...document.querySelectorAll('h2, .charts figcaption')].map(h => h.textContent)");
    let texts = |list: Value| serde_json::from_value::<Vec<String>>(list).unwrap();
    let last_column = texts(last_column);
    let headings = texts(headings);

    for height in [7.0, 8.5, 10.0, 11.7] {
        let paper = json!({ "paperWidth": 8.27, "paperHeight": height });
        let pdf = browser.call("Page.printToPDF", paper)["data"].take();
        scratch.write(
            "page.pdf",
            base64::prelude::BASE64_STANDARD.decode(pdf.as_str().unwrap()).unwrap(),
        );
        let mut pdftotext = Command::new("pdftotext");
        let text = Output::of(pdftotext.arg("-layout").arg(scratch.path("page.pdf")).arg("-"), "");

        let mut lines = text.ok().lines();
        for value in last_column.iter().filter(|value| !value.is_empty()) {
            assert!(
                lines.any(|line| line.trim_end().ends_with(value)),
                "no {value} in {}",
                text.stdout
            );
        }
        for sheet in text.ok().split('\x0c') {
            let last = sheet.trim_end().lines().last().unwrap_or_default().trim();
            assert!(!headings.iter().any(|heading| heading.eq_ignore_ascii_case(last)), "{sheet}");
        }
    }
}
