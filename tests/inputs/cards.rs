//! Cards as other programs write them.

use serde_json::{Value, json};

use super::analyze;
use crate::common::Scratch;

fn answers(positions: impl IntoIterator<Item = Value>) -> Vec<Value> {
    analyze("doudizhu", &positions.into_iter().map(|line| format!("{line}\n")).collect::<String>())
}

#[test]
fn other_notations_mean_the_same_hand() {
    let cases = [
        ("59BR", json!(["5 9 BJ RJ", "59BJRJ", "rj,bj,9,5", ["5", "9", "BJ", "RJ"], "D X 9 5"])),
        ("59BR", json!(["S5 D9 BJ RJ", "5S 9D BJ RJ", "5S9DBJRJ", ["D5", "D9", "BJ", "RJ"]])),
        ("559BR", json!(["559XD", "DX955", [5, 5, 9, 20, 30], "[5, 5, 9, 20, 30]"])),
        ("55A2BR", json!([[5, 5, 14, 17, 20, 30], ["5", "5", "A", "2", "X", "D"]])),
        ("TJQK", json!([[10, 11, 12, 13], "10D JH QC KS", "DT DJ DQ DK", "♦10 ♥J ♣Q ♠K"])),
        ("34R", json!(["34D", "D 3 4", ["3D", "4H", "RJ"], [3, 4, 30]])),
        ("3", json!([["3D"], "3S", ["D3"]])),
        ("B", json!([["BJ"], "X", 20])),
        ("77BR", json!(["7h-7s-BJ-CJ", "7H7SBJCJ", "7h 7s SJ BJ", ["7h", "7s", "BJ", "CJ"]])),
        ("77R", json!(["7h-7s-CJ"])),
        ("7JB", json!(["H7 CJ BJ", "H7 SJ BJ", "7H JC BJ", ["H7", "SJ", "BJ"]])),
        ("JBR", json!(["SJ BJ RJ"])),
        ("JJ", json!(["SJ CJ", "HJ SJ"])),
        ("9JJBR", json!(["RBJJ9", "9JJBR", "B J R J 9", "9 JJ BJ RJ"])),
    ];

    for (plain, forms) in cases {
        let hands = [json!(plain)].into_iter().chain(forms.as_array().unwrap().clone());
        let found = answers(hands.map(|hand| json!({ "hand": hand })));
        assert!(found[0]["legal"].is_array() && found.len() > 1);
        for (answer, form) in found[1..].iter().zip(forms.as_array().unwrap()) {
            assert_eq!(answer, &found[0], "{form}");
        }
    }
}

#[test]
fn a_play_of_one_word_is_one_card() {
    let lasts = [json!("BJ"), json!("X"), json!([20]), json!("2D"), json!([])];
    let found = answers(lasts.map(|last| json!({ "hand": "3R", "last": last })));
    assert!(found[..4].iter().all(|answer| answer["legal"] == json!(["R", "pass"])), "{found:?}");
    assert_eq!(found[4]["legal"], json!(["3", "R"]));
}

#[test]
fn what_could_mean_two_hands_is_refused() {
    let cases = [
        ("559BJ", "write B for the one, or JB for the two"),
        ("RJ", "write R for the one, or JR for the two"),
        ("33 2D", "write 2 for the one, or 2R for the two"),
        ("SJ BJ", "`SJ` could be a jack or a joker"),
        ("BJ CJ", "`CJ` could be a jack or a joker"),
        ("3 4 CJ", "`CJ` could be a jack or a joker"),
        ("S3H4 5D6", "mixes cards with and without suits"),
        ("3 15 16", "is not a card"),
    ];
    let found = answers(cases.map(|(hand, _)| json!({ "hand": hand })));
    for (answer, (hand, words)) in found.iter().zip(cases) {
        assert!(
            answer["error"].as_str().is_some_and(|text| text.contains(words)),
            "{hand}: {answer}"
        );
    }
}

#[test]
fn a_deal_takes_them_too() {
    let spec = "game = 'doudizhu'\nruns = 2\nagents = ['solver']\nsetup.deal = '5 9 BJ / 34D'";
    let rows = Scratch::with_spec(spec).arena("run s.toml --no-save").rows();
    assert_eq!(rows[0].text("deal"), "59B 34R");
}
