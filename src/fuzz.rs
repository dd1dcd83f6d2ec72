//! Seeded fuzzing of the project's own parsers: no input may panic, and what is accepted must be fit
//! for use. `FUZZ_ROUNDS` makes a longer run.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::string::string_regex;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::eval::weights_file;
use crate::game::{Game, Rules};
use crate::lab::driver::State;
use crate::lab::study::Study;
use crate::lab::{Entry, Experiment, MergeResult, Options, parse};
use crate::system::Work;

const NUMBERS: &str = "0|1|3|7|255|256|-1|1e308|nan|999999999999|18446744073709551615";
const MARKS: &str = r#"[-.,:/@+='"\[\]{}\n\r\t\x00\x1b héx]|\[\]|null|end|"#;

/// One of the samples with one to three spans replaced. A span is often one whole number: that keeps
/// most formats readable, and so reaches deeper.
fn mutants(samples: &[&[u8]]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let numbers = string_regex(NUMBERS).unwrap();
    let marks = string_regex(MARKS).unwrap();
    let text = prop_oneof![2 => numbers, 1 => marks].prop_map(String::into_bytes);
    let new = prop_oneof![5 => text, 1 => prop::collection::vec(any::<u8>(), 0..3)];
    // Headers are short, and most of the parsing is there.
    let reach = prop_oneof![3 => Just(usize::MAX), 1 => Just(64)];
    let edit = (
        any::<Index>(),
        reach,
        prop_oneof![4 => Just(None), 4 => (0..4_usize).prop_map(Some), 1 => Just(Some(usize::MAX))],
        new,
    );
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.to_vec()).collect();
    (select(samples), prop::collection::vec(edit, 1..=3)).prop_map(|(mut bytes, edits)| {
        for (place, reach, length, new) in edits {
            let mut start = place.index(bytes.len().min(reach) + 1);
            let length = length.unwrap_or_else(|| {
                start += bytes[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
                bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
            });
            bytes.splice(start..bytes.len().min(start.saturating_add(length)), new);
        }
        bytes
    })
}

/// `accepts` must both take and refuse some of the samples' mutants. A failure is shrunk, and shown.
pub(crate) fn fuzz_bytes(samples: &[&[u8]], rounds: u32, accepts: impl Fn(&[u8]) -> bool) {
    let cases = std::env::var("FUZZ_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let accepted = Cell::new(0);
    let tried = TestRunner::new(config).run(&mutants(samples), |input| {
        accepted.set(accepted.get() + u32::from(accepts(&input)));
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, input)) = &tried {
        panic!("{why}: the input was {:?}", String::from_utf8_lossy(input));
    }
    assert!(tried.is_ok() && (1..cases).contains(&accepted.get()), "{} of {cases}", accepted.get());
}

/// For text, of which every sample must be taken.
fn fuzz(samples: &[&str], accepts: impl Fn(&str) -> bool) {
    assert!(samples.iter().all(|sample| accepts(sample)));
    let samples: Vec<&[u8]> = samples.iter().map(|sample| sample.as_bytes()).collect();
    fuzz_bytes(&samples, 3000, |bytes| accepts(&String::from_utf8_lossy(bytes)));
}

#[test]
fn positions() {
    let samples = [
        "0:b.b.5.h4/3:b.b.40.c@3",
        "0:h1.h2.h3.h4/1:b.b.b.0/2:b.b.b.9/3:b.b.b.b/4:b.b.b.8/5:b.b.b.c@0+2",
    ];
    fuzz(&samples, |text| {
        let read = [1, 2, 3].map(|team_size| Game::at_position(&Rules::czech(), team_size, text));
        for (game, position) in read.iter().flatten() {
            assert_eq!(game.parse_position(&game.position_text(position)).unwrap(), *position);
            assert!(game.perft(position, 1, &|| true) > Some(0));
        }
        read.iter().any(Result::is_ok)
    });
}

#[test]
fn strategy_specs() {
    let samples = [
        "mcts:budget=64:exploration=0.5:label='a, b'+greedy,shortcut:love=-3+random",
        "exec:cmd=\"a 'b'\",heuristic:hit=1",
    ];
    fuzz(&samples, |text| {
        let Ok(entries) = Entry::parse_all(text, None, &Options::default().catalogue()) else {
            return false;
        };
        for written in entries.iter().flat_map(|entry| &entry.members).map(ToString::to_string) {
            assert_eq!(
                Entry::parse_all(&written, None, &Options::default().catalogue()).unwrap()[0]
                    .members[0]
                    .to_string(),
                written
            );
        }
        true
    });
}

#[test]
fn rules_and_amounts() {
    let is_playable = |rules: Rules| {
        assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
        Game::new(&rules, 2, 1).is_ok()
    };
    fuzz(&[&Rules::czech().to_toml()], |text| Rules::from_toml(text).is_ok_and(is_playable));
    fuzz(&["hasbro:arm_holes=9:first_star=3:enter_on=1+6"], |text| {
        text.parse().is_ok_and(is_playable)
    });
    fuzz(&["1,000", "2.5k", "0.1%"], |text| {
        parse::games(text).is_ok() || parse::precision(text).is_ok()
    });
}

#[test]
fn saved_games() {
    let teams = "aggravation-game 1\nrules czech:marbles=1\nteam_size 3\nstart 0:h1/1:b/2:5/3:b/4:b/5:b@0\n0 give2\n0 2 5-33\n";
    fuzz(&[include_str!("../tests/samples/game-v1.game"), teams], |text| {
        crate::analysis::record::Record::from_text(text).is_ok()
    });
}

#[test]
fn experiments() {
    let sample = "strategies = 'shortcut:love={n},greedy'\nn = [1, 2]\n[[grid]]\narms = [0, 1]\ngames = 10\n\
                  [[grid]]\nplayers = 4\nteam_size = 2\nenter_on = [[1], [2, 6]]\nprecision = '1%'\n";
    fuzz(&[sample], |text| {
        let options = Options::default();
        Experiment::new(text).plan(&options, &options.catalogue(), &options.work().unwrap()).is_ok()
    });
}

/// Fuzzes the JSON of a stored line, with its checksum repaired: a checksum would stop nearly every mutant.
fn fuzz_stored(samples: &[&str], accepts: impl Fn(&str) -> bool) {
    let name = samples[0].split(' ').next().unwrap();
    let bodies: Vec<&str> =
        samples.iter().map(|it| it.trim().splitn(4, ' ').last().unwrap()).collect();
    fuzz(&bodies, |json| {
        accepts(&format!("{name} 1 {:08x} {json}", crc32fast::hash(json.as_bytes())))
    });
}

#[test]
fn checkpoints() {
    let samples = [
        include_str!("../tests/samples/league-v1.checkpoint"),
        include_str!("../tests/samples/experiment-v1.checkpoint"),
        include_str!("../tests/samples/sprt-v1.checkpoint"),
        include_str!("../tests/samples/run-v2.checkpoint"),
    ];
    fuzz_stored(&samples, |text| {
        let Ok(study) = Study::from_text(text) else { return false };
        study.settings().fingerprint();
        let rows = study.rows();
        let result = MergeResult::of(study);
        if let MergeResult::League(league) = &result {
            league.crosstable();
        }
        !result.to_string().is_empty() && !crate::store::sheet::csv_bytes(&rows).is_empty()
    });
    #[cfg(feature = "tune")]
    fuzz_stored(
        &[
            include_str!("../tests/samples/tuning-v1.checkpoint"),
            include_str!("../tests/samples/tuning-v2.checkpoint"),
        ],
        |text| crate::lab::History::from_text(text).is_ok(),
    );
}

#[test]
fn weights() {
    let sample = include_bytes!("../tests/samples/weights-v1.bin");
    let header_end = sample.windows(2).position(|pair| pair == b"}\n").unwrap() + 2;
    let header = &sample[..header_end];
    let body = &sample[header_end..sample.len() - 4];
    fuzz(&[std::str::from_utf8(header).unwrap()], |header| {
        let mut bytes = [header.as_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let Ok(network) = weights_file::decode(&bytes) else { return false };
        let file = tempfile::NamedTempFile::new().unwrap();
        let game = &network.scope.games().unwrap()[0];
        std::fs::write(&file, bytes).unwrap();
        let chosen = Options::default()
            .catalogue()
            .evaluator(file.path().to_str().unwrap())
            .unwrap()
            .build(game, &Work::default())
            .unwrap();
        chosen.evaluator.evaluate(&[game.start()], &mut Vec::new());
        true
    });
}
