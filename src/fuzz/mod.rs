//! Seeded mutation fuzzing of the project's own parsers: no input may panic, and what is accepted
//! must be fit for use. `FUZZ_ROUNDS` makes a longer run.

pub(crate) mod mutation;

use std::path::Path;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::cpu::Kernel;
use crate::eval::weights_file;
use crate::game::{Game, Rules};
use crate::runner::{Entry, parse};
use crate::strategies::built_in;
use crate::study::{Experiment, Ledger};
use crate::tune::History;

/// `accepts` must take every sample, and both take and refuse some of their mutants.
fn fuzz(samples: &[&str], accepts: impl Fn(&str) -> bool) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    assert!(samples.iter().all(|sample| accepts(sample)));
    let (mut rng, mut accepted) = (Pcg64Mcg::seed_from_u64(1), 0);
    for _ in 0..rounds {
        let input = mutation::mutated_text(samples.choose(&mut rng).unwrap(), &mut rng);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| accepts(&input)));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("the input was {input:?}")));
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds}");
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
        let Ok(entries) = Entry::parse_all(text, None, &built_in()) else { return false };
        for written in entries.iter().flat_map(|entry| &entry.members).map(ToString::to_string) {
            assert_eq!(
                Entry::parse_all(&written, None, &built_in()).unwrap()[0].members[0].to_string(),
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
fn experiments() {
    let sample = "strategies = 'shortcut:love={n},greedy'\nn = [1, 2]\n[[grid]]\narms = [0, 1]\ngames = 10\n\
                  [[grid]]\nplayers = 4\nteam_size = 2\nenter_on = [[1], [2, 6]]\nprecision = '1%'\n";
    fuzz(&[sample], |text| {
        let plan = |it: Experiment| it.plan(Path::new(""), &built_in(), Kernel::Scalar, &());
        Experiment::parse(text).and_then(plan).is_ok()
    });
}

/// Fuzzes the JSON of a sealed line, and seals it again: a checksum would stop nearly every mutant.
fn fuzz_sealed(samples: &[&str], accepts: impl Fn(&str) -> bool) {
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
        include_str!("../../tests/samples/league-v1.checkpoint"),
        include_str!("../../tests/samples/experiment-v1.checkpoint"),
        include_str!("../../tests/samples/sprt-v1.checkpoint"),
    ];
    fuzz_sealed(&samples, |text| {
        let Ok(ledger) = Ledger::from_text(text) else { return false };
        ledger.settings().fingerprint();
        crate::cli::summarise(&ledger, &[]);
        !crate::sheet::csv_bytes(&ledger.rows()).is_empty()
    });
    fuzz_sealed(&[include_str!("../../tests/samples/tuning-v1.checkpoint")], |text| {
        History::from_text(text).is_ok()
    });
}

#[test]
fn weights() {
    let sample = include_bytes!("../../tests/samples/weights-v1.bin");
    let header_end = sample.windows(2).position(|pair| pair == b"}\n").unwrap() + 2;
    let (header, body) = (&sample[..header_end], &sample[header_end..sample.len() - 4]);
    fuzz(&[std::str::from_utf8(header).unwrap()], |header| {
        let mut bytes = [header.as_bytes(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let Ok(network) = weights_file::decode(&bytes) else { return false };
        let (file, game) =
            (tempfile::NamedTempFile::new().unwrap(), &network.scope.games().unwrap()[0]);
        std::fs::write(&file, bytes).unwrap();
        let chosen =
            crate::eval::choose(file.path().to_str().unwrap(), game, Kernel::Scalar).unwrap();
        chosen.evaluator.evaluate(&[game.start()], &mut Vec::new());
        true
    });
}
