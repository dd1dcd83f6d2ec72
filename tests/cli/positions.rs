//! The commands that read positions and rules.

use crate::workplace::{Workplace, rows};

#[test]
fn perft_gives_every_known_count() {
    for case in rows(include_str!("../cases/perft.csv")) {
        let flags =
            ["rules", "position", "depth"].map(|it| format!("--{it} {}", case[it])).join(" ");
        let counted =
            Workplace::new().ok(&format!("perft {flags} --team-size {}", case["team_size"]));
        assert_eq!(counted.trim(), case["count"], "{case:?}");
    }
}

#[test]
fn greedy_captures_enters_and_breaks_ties_as_defined() {
    let here = Workplace::new();
    let choice = |position: &str, roll: &str, flags: &str| {
        here.write("position", position);
        let rows =
            rows(&here.ok(&format!("choose --strategy greedy --positions position {flags}")));
        rows.into_iter().find(|row| row["roll"] == roll).unwrap().remove("move").unwrap()
    };
    assert_eq!(choice("0:b.b.7.30/3:b.b.b.52@0", "3", ""), "7x10");
    assert_eq!(choice("0:b.b.7.30/3:b.b.b.b@0", "6", ""), "b-0");
    assert_eq!(choice("0:b.b.7.30/3:b.b.b.b@0", "2", ""), "30-32");
    assert_eq!(choice("0:b.b.5.30/3:b.b.b.b@0", "1", ""), "5-c");
    let finished = "0:h1.h2.h3.h4/1:b.b.b.b/2:b.b.b.9/3:b.b.b.b/4:b.b.b.8/5:b.b.b.b@0";
    assert_eq!(choice(finished, "", "--team-size 3"), "give4");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let here = Workplace::new();
    here.write("clean", "0:b.b.5.h4/3:b.b.40.c@3\n");
    here.write(
        "saved",
        "\u{feff}My positions\r\n\r\nposition;\r\n\"0:H4.5.B.b/3:C.b.b.40@3\";\r\n",
    );
    assert_eq!(here.ok("moves --positions saved"), here.ok("moves --positions clean"));

    let printed = here.ok("rules --rules hasbro --set marbles=3");
    here.write("house.toml", format!("\u{feff}{}", printed.replace('\n', "\r\n")));
    assert_eq!(here.ok("rules --rules house.toml"), printed);
}
