//! Charts and games as pictures, read back from the files that the binary writes.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::process::Command;

use serde_json::Value;

use crate::common::{Output, Scratch, project};

const GAMES: [&str; 5] = [
    "game = 'snake'\nsetup.size = 4\nagents = ['cycle']",
    "game = 'pacman'\nsetup.max_steps = 20\nagents = ['reflex']",
    "game = 'tictactoe'\nagents = ['perfect']\nopponents = ['random']",
    "game = 'gomoku'\nsetup.size = 9\nagents = ['pattern']\nopponents = ['random']",
    "game = 'doudizhu'\nagents = ['fsm']\nopponents = ['random']",
];

/// Saves a run to the folder `r`.
fn saved(spec: &str, runs: u32) -> Scratch {
    let scratch = Scratch::with_spec(spec);
    scratch.arena(&format!("run s.toml --runs {runs} --out r")).ok();
    scratch
}

fn written(scratch: &Scratch, command: &str, name: &str) -> Vec<u8> {
    scratch.arena(&format!("{command} -o {name}")).ok();
    std::fs::read(scratch.path(name)).unwrap()
}

fn frames(scratch: &Scratch, flags: &str) -> Vec<Value> {
    let json = scratch.arena(&format!("replay r {flags} --format json"));
    serde_json::from_value(serde_json::from_str::<Value>(json.ok()).unwrap()["frames"].take())
        .unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The hundredths of a second of each frame of a GIF.
fn delays(gif: &[u8]) -> Vec<u16> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.read_info(gif).unwrap().into_iter().map(|frame| frame.unwrap().delay).collect()
}

/// What a GIF shows at its end.
fn last_picture(gif: &[u8]) -> Vec<[u8; 3]> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[0; 3]; width * usize::from(decoder.height())];

    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let left = usize::from(frame.left);
        let top = usize::from(frame.top);
        let across = usize::from(frame.width);
        for (at, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen[(top + at / across) * width + left + at % across] =
                [pixel[0], pixel[1], pixel[2]];
        }
    }
    screen
}

#[test]
fn a_gif_of_any_game_has_every_move_and_ends_on_the_last_position() {
    for spec in GAMES {
        let scratch = saved(spec, 2);
        let moves = frames(&scratch, "").len() - 1;
        let gif = written(&scratch, "replay r", "game.gif");
        assert_eq!(delays(&gif).len(), moves + 1, "{spec}");

        // Changes laid on each other give what one whole frame gives, but for the palette.
        let end = last_picture(&gif);
        let alone =
            last_picture(&written(&scratch, &format!("replay r --step {moves}"), "end.gif"));
        let is_near =
            |(a, b): (&[u8; 3], &[u8; 3])| (0..3).all(|part| a[part].abs_diff(b[part]) < 48);
        assert!(end.iter().zip(&alone).all(is_near), "{spec}");
        assert!(end.iter().collect::<BTreeSet<_>>().len() > 10, "{spec}");
    }
}

#[test]
fn a_gif_of_a_long_game_skips_frames_and_a_speed_sets_its_pace() {
    let scratch = saved("game = 'snake'\nsetup.size = 10\nagents = ['cycle']", 1);
    let long = delays(&written(&scratch, "replay r", "game.gif"));
    let seconds = long.iter().sum::<u16>() / 100;
    assert!((200..=401).contains(&long.len()) && (25..=40).contains(&seconds), "{long:?}");

    let paced = delays(&written(&saved(GAMES[2], 2), "replay r --speed 4", "game.gif"));
    assert_eq!(paced[1], 25);
}

#[test]
fn a_file_holds_what_its_ending_says_or_is_refused() {
    let scratch = saved(GAMES[3], 2);
    for (ending, start) in
        [("png", &b"\x89PNG"[..]), ("PDF", b"%PDF"), ("svg", b"<svg"), ("html", b"<!DOCTYPE")]
    {
        for command in ["replay r", "report r"] {
            assert!(written(&scratch, command, &format!("out.{ending}")).starts_with(start));
        }
    }

    assert!(written(&scratch, "replay r", "game.log").starts_with(b"Cell 0"));
    scratch.arena("replay r -o game.mp4").expect(2, &["mp4", "gif"]);
    assert!(!scratch.path("game.mp4").exists());
}

#[test]
fn a_png_holds_the_chart_at_three_pixels_to_the_unit() {
    let scratch = saved(GAMES[0], 5);
    let png = written(&scratch, "report r", "chart.png");
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    assert_eq!(reader.info().width, 3 * 640);
    assert_eq!(reader.info().color_type, png::ColorType::Rgb);
    let pixels_per_inch = f64::from(reader.info().pixel_dims.unwrap().xppu) * 0.0254;
    assert_eq!(pixels_per_inch.round(), 288.0);

    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let blue = pixels.chunks(3).filter(|pixel| *pixel == [0x00, 0x72, 0xb2]).count();
    assert!((280..340).contains(&blue), "a marker of radius 3.4 covers {blue} pixels");
}

/// A saved run of Snake whose agent has a name.
fn saved_with_name(name: &str) -> Scratch {
    saved(
        &format!(
            "game = 'snake'\nsetup.size = 4\nagents = [{{ type = 'cycle', name = '{name}' }}]"
        ),
        2,
    )
}

/// What one of Poppler's programs says of `chart.pdf`.
fn poppler(scratch: &Scratch, program: &str, rest: &[&str]) -> String {
    let output = Output::of(Command::new(program).arg(scratch.path("chart.pdf")).args(rest), "");
    assert_eq!(output.stderr, "");
    output.stdout
}

#[test]
#[ignore = "needs pdftotext and pdffonts"]
fn a_pdf_has_real_text_in_the_bundled_font() {
    let scratch = saved_with_name("α-β Жук Đorđe");
    written(&scratch, "report r", "chart.pdf");

    let text = poppler(&scratch, "pdftotext", &["-"]);
    assert!(text.contains("α-β Жук Đorđe") && text.contains("average score"), "{text}");
    let fonts = poppler(&scratch, "pdffonts", &[]);
    let [_, _, font] = fonts.lines().collect::<Vec<_>>()[..] else { panic!("{fonts}") };
    assert!(font.contains("ArenaSans"), "{fonts}");
    assert!(font.contains("CID TrueType      Identity-H       yes"), "{fonts}");
}

#[test]
#[ignore = "needs pdftotext and a Chinese font"]
fn other_scripts_are_set_in_a_font_of_the_machine() {
    let scratch = saved_with_name("贪吃蛇 v2");
    written(&scratch, "report r", "chart.pdf");
    let text = poppler(&scratch, "pdftotext", &["-"]);
    assert!(text.contains("贪吃蛇") && text.contains("v2"), "{text}");

    // One font has the whole name, though some have only 吃 and 蛇.
    assert_eq!(poppler(&scratch, "pdffonts", &[]).lines().skip(2).count(), 2);

    // Blanks or boxes in place of the letters would give two names the same pixels.
    let other = saved_with_name("五子棋 v2");
    for (command, file) in [("report r", "chart.png"), ("replay r", "game.gif")] {
        assert!(written(&scratch, command, file) != written(&other, command, file), "{file}");
    }
}

#[test]
fn a_letter_that_no_font_has_is_named_and_leaves_no_file() {
    // Unicode has assigned nothing in this plane.
    let scratch = saved_with_name("a\u{50001}z");
    for line in ["report r -o x.png", "report r -o x.pdf", "replay r -o x.png", "replay r -o x.gif"]
    {
        scratch.arena(line).expect(2, &["no font", "U+50001", "--font", "svg"]);
    }
    for file in ["x.png", "x.pdf", "x.gif"] {
        assert!(!scratch.path(file).exists(), "{file}");
    }
    assert!(scratch.arena("report r --format svg").ok().contains("a\u{50001}z"));
}

#[test]
fn letters_are_checked_before_the_games_wherever_they_stand() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nsetup.size = 4\nagents = [{ type = 'cycle', labels.team = 'Ana' }]",
    );
    for flags in ["--title \u{50001}", "--heading avg_score=\u{50001} --where 'avg_score>1'"] {
        scratch.arena(&format!("run s.toml -o x.png {flags}")).expect(2, &["U+50001"]);
    }
    scratch.write("s.toml", scratch.read("s.toml").replace("Ana", "\u{50001}"));
    scratch.arena("run s.toml -o x.png").expect(2, &["U+50001"]);
    assert!(!scratch.path("results").exists());

    // The label is only in the caption.
    scratch.arena("run s.toml --runs 2 -o x.png --no-notes").ok();
}

#[test]
fn a_file_that_is_no_font_is_refused_before_the_games() {
    let scratch = saved(GAMES[0], 2);
    let font = std::fs::read(project("crates/report/src/draw/font/arena-sans.ttf")).unwrap();
    scratch.write("cut.ttf", &font[..font.len() - 200]);
    for (file, cause) in
        [("s.toml", "not a whole"), ("cut.ttf", "not a whole"), ("no.ttf", "be read")]
    {
        for command in ["run s.toml", "replay r"] {
            let refused = scratch.arena(&format!("{command} -o x.png --font {file}"));
            refused.expect(2, &["--font", file, cause]);
        }
    }
    assert!(!scratch.path("results").exists() && !scratch.path("x.png").exists());
}

/// Runs a command on a machine that seems to have no font.
#[cfg(target_os = "linux")]
fn without_fonts(scratch: &Scratch, command: &str) -> Output {
    scratch.write("fonts.conf", "<fontconfig><dir>/nonexistent</dir></fontconfig>");
    Output::of(scratch.command(command).env("FONTCONFIG_FILE", scratch.path("fonts.conf")), "")
}

#[cfg(target_os = "linux")]
#[test]
fn latin_and_cyrillic_need_no_font_of_the_machine() {
    // The last name has its accents apart, as macOS saves file names.
    let scratch = saved_with_name("Đorđe Ђорђе S\u{30c}c\u{301}epan");
    for (command, file) in [("report r", "x.png"), ("report r", "x.pdf"), ("replay r", "x.gif")] {
        let usual = written(&scratch, command, file);
        without_fonts(&scratch, &format!("{command} -o {file}")).ok();
        assert!(std::fs::read(scratch.path(file)).unwrap() == usual, "{file}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Poppler and Debian's fonts-wqy-microhei"]
fn a_font_file_sets_what_the_machine_cannot() {
    let scratch = saved_with_name("贪吃蛇");
    let font = "--font /usr/share/fonts/truetype/wqy/wqy-microhei.ttc";
    for command in ["report r -o chart.pdf", "report r -o x.png", "replay r -o x.gif"] {
        without_fonts(&scratch, command).expect(2, &["贪 (U+8D2A)", "--font"]);
        without_fonts(&scratch, &format!("{command} {font}")).ok();
    }

    assert!(poppler(&scratch, "pdftotext", &["-"]).contains("贪吃蛇"));
    let fonts = poppler(&scratch, "pdffonts", &[]);
    assert!(fonts.contains("WenQuanYi") && !fonts.contains("ArenaSans"), "{fonts}");
    assert!(scratch.arena(&format!("report r --format svg {font}")).ok().contains("'WenQuanYi"));
}

#[test]
fn a_picture_is_the_same_each_time() {
    let scratch = saved(GAMES[4], 2);
    for file in ["x.png", "x.pdf", "x.gif"] {
        assert!(
            written(&scratch, "replay r", file) == written(&scratch, "replay r", file),
            "{file}"
        );
    }
}

#[test]
fn a_picture_names_each_player_beside_its_colour() {
    let scratch = saved(GAMES[3], 2);
    for (run, key) in
        [(0, "x black: pattern   o white: random"), (1, "x black: random   o white: pattern")]
    {
        assert!(scratch.arena(&format!("replay r --run {run}")).ok().contains(key));
    }

    let svg = scratch.arena("replay r --format svg").stdout;
    assert!(svg.contains(">black: pattern<") && svg.matches(">8<").count() == 2, "{svg}");
    let cards = saved(GAMES[4], 2).arena("replay r").stdout;
    assert!(cards.contains("seat 0: fsm   other seats: random   T is a ten"));
}

#[test]
fn gomoku_marks_the_five_and_has_one_count_of_moves() {
    let frames = frames(&saved(GAMES[3], 2), "");
    let marked = |frame: &Value| frame["rows"].to_string().matches(['X', 'O']).count();
    let (last, earlier) = frames.split_last().unwrap();
    assert!(marked(last) >= 5 && earlier.iter().all(|frame| marked(frame) <= 1), "{last}");
    assert!(frames.iter().all(|frame| !frame["caption"].as_str().unwrap().starts_with("move")));
}

#[test]
fn the_table_is_cleared_for_each_new_trick() {
    for frame in frames(&saved(GAMES[4], 2), "") {
        let caption = frame["caption"].as_str().unwrap();
        let rows = frame["rows"].to_string();
        assert_eq!(caption.ends_with("to lead"), !rows.contains("played"), "{frame}");
    }
}

#[cfg(unix)]
#[test]
fn a_forfeit_ends_on_who_forfeited() {
    let bot = "{ type = 'command', name = 'bot', command = 'sh bot.sh' }";
    let scratch = Scratch::with_spec(&format!(
        "game = 'tictactoe'\nagents = [{bot}]\nopponents = ['random']"
    ));
    scratch.write("bot.sh", r#"while read line; do case $line in *'"legal"'*) echo '{"move":[7,7]}';; *'"start"'*) echo '{"ready":true}';; esac; done"#);
    scratch.arena("run s.toml --runs 2 --out r");
    let last = frames(&scratch, "--run 1").pop().unwrap();
    assert_eq!(last["caption"], "bot made an illegal move and forfeits");
}

#[test]
fn a_heat_map_counts_where_the_games_were_lost() {
    let scratch = saved("game = 'pacman'\nagents = ['random']", 12);
    let mut deaths = Vec::new();
    for run in 0..12 {
        let last = frames(&scratch, &format!("--run {run}")).pop().unwrap();
        let rows = last["rows"].as_array().unwrap().iter().enumerate();
        deaths.extend(rows.filter_map(|(y, row)| Some((row.as_str()?.find('X')?, y))));
    }

    let page = scratch.arena("report r --format html").stdout;
    let figures =
        between(between(&page, "<div class=\"map\"", "</div>")[0], "<figure>", "</figure>");
    let tiles = |figure: &str| {
        let paths = between(figure, "<path stroke=\"", "\"></path>").into_iter();
        let stretches = paths
            .filter(|path| !path.starts_with("#b9c4d6"))
            .flat_map(|path| path.split('M').skip(1));
        let stretch = |text: &str| {
            let numbers: Vec<usize> =
                text.split([' ', 'h']).map(|word| word.parse().unwrap()).collect();
            (numbers[0]..numbers[0] + numbers[2]).map(move |x| (x, numbers[1]))
        };
        stretches.flat_map(stretch).collect::<BTreeSet<_>>()
    };

    assert!(deaths.len() > 5 && figures[1].contains(&format!("{} games", deaths.len())));
    assert_eq!(tiles(figures[1]), deaths.into_iter().collect());
    assert!(tiles(figures[0]).is_superset(&tiles(figures[1])));
    assert!(!saved(GAMES[4], 2).arena("report r --format html").ok().contains("<h2>Where"));
}

#[test]
fn equal_curves_take_turns_and_long_names_stay_whole() {
    let name = "a name that is much too long for one line of the legend ".repeat(3);
    let agents =
        format!("[{{ type = 'cycle', name = '{name}' }}, {{ type = 'cycle', name = 'twin' }}]");
    let scratch = saved(&format!("game = 'snake'\nsetup.size = [4, 6]\nagents = {agents}"), 2);
    let svg = scratch.arena("report r --format svg").stdout;
    assert!(!svg.contains('…'));

    let curve = |colour: &str| {
        let line =
            svg.lines().rfind(|line| line.contains(&format!("stroke=\"{colour}\""))).unwrap();
        between(line, "M", "L").into_iter().collect::<BTreeSet<_>>()
    };
    let first = curve("#0072b2");
    let second = curve("#d55e00");
    assert!(first.len() > 20 && second.len() > 20 && first.is_disjoint(&second));
}
