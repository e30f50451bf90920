//! LaTeX that a person can edit, and that sets as its comment says.

use std::process::Command;

use crate::common::{Scratch, project};

const SIGNS: &str = r#"_%&#$\~^{}<>|--"q" 'q' `q`"#;

/// The table of a match with a row for each name.
fn table(names: &[&str], flags: &str) -> String {
    let agent = |name| format!("[[agents]]\ntype = 'random'\nname = '''{name}'''\n");
    let agents: String = names.iter().map(agent).collect();
    let spec = format!("game = 'tictactoe'\nruns = 2\nopponents = ['random']\n{agents}");
    let command = format!("run s.toml --no-save --format latex {flags}");
    Scratch::with_spec(&spec).arena(&command).ok().to_owned()
}

/// The program that a table's comment names, and its lines for the preamble.
fn comment(latex: &str) -> (&str, Vec<&str>) {
    let named = latex.strip_prefix("% Set this with ").and_then(|rest| rest.split(',').next());
    let lines = latex.lines().filter_map(|line| line.strip_prefix("%   "));
    (named.unwrap_or("pdflatex"), lines.collect())
}

/// Sets a table in an `article` as its comment says, and gives the text of the pages. Fails if
/// anything sticks out, or a letter is missing.
#[track_caller]
fn typeset(latex: &str) -> String {
    let scratch = Scratch::new();
    let (program, preamble) = comment(latex);
    let preamble = preamble.join("\n").replace("{FONT}", "{WenQuanYi Micro Hei}");
    let body = format!("\\begin{{document}}\n{latex}\\end{{document}}");
    scratch.write("paper.tex", format!("\\documentclass{{article}}\n{preamble}\n{body}\n"));

    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        let output = command.args(arguments).current_dir(scratch.path("")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(output.status.success(), "{printed}");
        printed
    };
    run(program, &["-interaction=nonstopmode", "-halt-on-error", "paper.tex"]);
    let log = std::fs::read(scratch.path("paper.log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    assert!(!log.contains("Overfull") && !log.contains("Missing character"), "{log}");
    run("pdftotext", &["-layout", "paper.pdf", "-"])
}

#[test]
fn letters_stay_as_they_are_and_two_rows_stay_one_table() {
    let t2a = r"\usepackage[T1,T2A]{fontenc}";
    let borrowed = [r"\DeclareTextSymbolDefault{\DJ}{T1}", r"\DeclareTextSymbolDefault{\dj}{T1}"];
    for (names, program, preamble) in [
        (["Šćepan Müller", "Zoë"], "pdflatex", &[][..]),
        (["Đorđe Petrović", "Ana"], "pdflatex", &[r"\usepackage[T1]{fontenc}"]),
        (["Ђорђе Љубичић", "Ана"], "pdflatex", &[t2a]),
        (["Ђорђе Љубичић", "Đorđe"], "pdflatex", &[t2a, borrowed[0], borrowed[1]]),
        (["我的贪吃蛇（第二版）", "随机"], "xelatex", &[r"\usepackage{xeCJK}"]),
        (
            ["Νίκη", "Ana"],
            "xelatex",
            &[
                r"\usepackage{fontspec}",
                r"\setmainfont{FONT} % the name of a font that has Ν ί η κ",
            ],
        ),
    ] {
        let latex = table(&names, "");
        assert_eq!(comment(&latex), (program, preamble.to_vec()));
        assert!(latex.contains(&format!("& {} & {} \\\\", names[0], names[1])), "{latex}");
        assert_eq!(latex.matches(r"\begin{tabular}").count(), 1, "{latex}");
    }
}

#[test]
fn minus_signs_and_single_greek_letters_are_symbols() {
    let latex = table(&["α-β -1"], "");
    assert!(latex.contains(r"$\alpha$-$\beta$ $-$1") && !latex.contains("preamble"), "{latex}");
}

#[test]
#[ignore = "needs pdflatex"]
fn every_bundled_table_typesets_within_the_margins() {
    let scratch = Scratch::new();
    let mut latex = String::new();
    for entry in std::fs::read_dir(project("experiments")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|ending| ending != "toml") {
            continue;
        }

        let spec = shell_words::quote(path.to_str().unwrap());
        let run = scratch.arena(&format!("run {spec} --no-save --runs 2 --format latex"));
        assert!(run.stdout.contains(r"\begin{tabular}"), "{spec}: {}", run.stderr);
        latex += &format!("{}\n", run.stdout);
    }

    typeset(&latex);
    typeset(scratch.arena("list pacman --format latex").ok());
}

#[test]
#[ignore = "needs pdflatex with Cyrillic"]
fn pdflatex_sets_latin_and_cyrillic_within_the_margins() {
    let latin = ('!'..='~').chain('¡'..='ž').filter(|&letter| !"'ĦħĸĿŀŉŦŧ".contains(letter));
    let latin: Vec<char> = latin.chain("WWWWWWWWWWWWWWWWWWWWWWWW–—„“”‘’‚‹›…€".chars()).collect();
    let both: Vec<char> = latin.iter().copied().chain('Ѐ'..='џ').collect();
    for letters in [latin, both] {
        let names: Vec<String> = letters.chunks(24).map(String::from_iter).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for flags in ["", "--per-game", "--pivot opponent,agent"] {
            let latex = table(&names, flags);
            assert_eq!(comment(&latex).0, "pdflatex");
            typeset(&latex);
        }
    }
    typeset(&table(&["Ђорђе Љубичић", "Đorđe"], "--title '„Пет у низу“' --heading agent=играч"));
}

#[test]
#[ignore = "needs xelatex with Chinese, a Chinese font and pdftotext"]
fn xelatex_sets_chinese_and_other_scripts() {
    let title = "井字棋的结果，".repeat(12);
    let flags = format!("--title {title} --heading win_rate=胜率");
    let long = "一个名字很长很长的随机智能体";
    let page = typeset(&table(&["贪吃蛇", long, "Đorđe", "随机"], &flags));
    for word in ["井字棋的结果", "胜率", "贪吃蛇", long, "Đorđe"] {
        assert!(page.contains(word), "{page}");
    }

    let page = typeset(&table(&["Νίκη Жук", "오목"], "--columns agent"));
    assert!(page.contains("Νίκη Жук") && page.contains("오목"), "{page}");
}

#[test]
#[ignore = "needs xelatex with Chinese, and pdftotext"]
fn signs_are_set_as_they_were_typed() {
    // Only XeLaTeX's fonts let every sign be read back.
    let page = typeset(&table(&["蛇"], &format!("--title {}", shell_words::quote(SIGNS))));
    assert!(page.replace(' ', "").starts_with(&SIGNS.replace(' ', "")), "{page}");
}
