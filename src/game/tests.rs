//! The engine against worked cases, its invariants under random rules, and bad input.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::random;
use super::{Choices, Game, Kind, Move, Moves, Place, Position, Roll, Rules, Stage};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// A position of `perft.csv` that no game can reach. The unit test of `perft` counts it all the same.
const TWO_ON_ONE_STAR: &str = "0:80.h2.h3.h4/1:b.b.5.26/3:b.0.37.61/4:b.b.b.c@0";

type Row = BTreeMap<String, String>;

fn rows(text: &str) -> Vec<Row> {
    let rows: Result<Vec<Row>, _> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().collect();
    rows.expect("a well-formed file of cases")
}

fn set_up(row: &Row) -> crate::Result<(Game, Position)> {
    let mut rules = Rules::preset(&row["rules"]).expect("a preset");
    for assignment in row.get("set").into_iter().flat_map(|set| set.split_whitespace()) {
        let (key, value) = assignment.split_once('=').expect("KEY=VALUE");
        rules.set(key, value).expect("a switch");
    }
    let team_size = row["team_size"].parse().expect("a team size");
    Game::at_position(&rules, team_size, &row["position"])
}

fn choices(game: &Game, position: &Position, roll: Roll) -> Vec<Move> {
    [&game.gives(position)[..], &game.moves(position, roll)[..]].concat()
}

#[test]
fn each_case_has_exactly_its_moves_and_their_results() {
    let mut cases: BTreeMap<Row, Vec<[String; 2]>> = BTreeMap::new();
    for mut row in rows(include_str!("../../tests/cases/moves.csv")) {
        let outcome = ["move", "after"].map(|column| row.remove(column).unwrap());
        cases.entry(row).or_default().push(outcome);
    }
    assert!(cases.len() > 30);
    for (case, mut expected) in cases {
        let (game, position) = set_up(&case).unwrap();
        let roll = case["roll"].parse().ok().and_then(Roll::new).unwrap_or(Roll::ALL[0]);
        let outcome = |mv| [game.move_text(mv), game.position_text(&game.after(&position, mv))];
        let mut found: Vec<_> = choices(&game, &position, roll).into_iter().map(outcome).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{case:?}");
    }
}

fn leaves(game: &Game, position: &Position, depth: u32) -> u64 {
    let below = |moves: &[Move], depth| -> u64 {
        moves.iter().map(|&mv| leaves(game, &game.after(position, mv), depth)).sum()
    };
    match position.stage() {
        _ if depth == 0 => 1,
        Stage::Over => 1,
        Stage::Give => below(&game.gives(position), depth),
        Stage::Roll => {
            Roll::ALL.iter().map(|&roll| below(&game.moves(position, roll), depth - 1)).sum()
        }
    }
}

#[test]
fn game_trees_have_their_known_sizes() {
    let cases = rows(include_str!("../../tests/cases/perft.csv"));
    assert!(cases.len() > 10);
    for case in cases {
        if case["position"] == TWO_ON_ONE_STAR {
            assert_refused(set_up(&case), "`5` of arm 1 and `61` of arm 3 are the same hole");
            continue;
        }
        let (game, position) = set_up(&case).unwrap();
        let found = leaves(&game, &position, case["depth"].parse().unwrap());
        assert_eq!(found.to_string(), case["count"], "{case:?}");
    }
}

/// Counts holes from arm 0 by arithmetic, so as not to trust the engine's own translation.
fn check_no_hole_is_shared(game: &Game, position: &Position) {
    let number = |key| game.rules().get(key).ok().and_then(|text| text.parse::<usize>().ok());
    let [arms, arm_holes] = ["arms", "arm_holes"].map(|key| number(key).expect("a number"));
    let mut taken = HashSet::new();
    for &arm in game.arms() {
        for &place in game.marbles(position, arm).iter().filter(|&&place| place != Place::BASE) {
            let hole = if game.board().is_track(place) {
                (None, (place.index() + arm * arm_holes) % (arms * arm_holes))
            } else {
                (game.board().is_home(place).then_some(arm), place.index())
            };
            assert!(taken.insert(hole), "{}", game.position_text(position));
        }
    }
}

/// The mover's marble goes where the move says, the victim's to base, and no other stirs.
fn check_marbles_follow(game: &Game, before: &Position, mv: Move) {
    let after = game.after(before, mv);
    for &arm in game.arms() {
        let shift = if arm == before.mover() && !matches!(mv.kind(), Kind::Pass | Kind::Give) {
            Some((mv.from(), mv.to()))
        } else {
            let captured = game.captured_place(before, mv).filter(|_| mv.victim() == Some(arm));
            captured.map(|place| (place, Place::BASE))
        };
        let mut expected = game.marbles(before, arm).to_vec();
        if let Some((from, to)) = shift {
            *expected.iter_mut().find(|place| **place == from).expect("a marble to move") = to;
            expected.sort();
        }
        assert_eq!(game.marbles(&after, arm), expected);
    }
}

#[test]
fn random_games_under_random_rules_keep_the_invariants() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut kinds = HashSet::new();
    let mut finished = 0;
    for _ in 0..200 {
        let game = random::random_game(&mut rng);
        let mut position = game.start();
        for _ in 0..3000 {
            check_no_hole_is_shared(&game, &position);
            let text = game.position_text(&position);
            assert_eq!(game.parse_position(&text).unwrap(), position, "{} {text}", game.rules());

            let roll = *Roll::ALL.choose(&mut rng).unwrap();
            let moves = choices(&game, &position, roll);
            let mut sketch = Moves::new();
            game.sketch_choices(
                &position,
                (position.stage() == Stage::Roll).then_some(roll),
                &mut sketch,
            );
            assert!(
                sketch.iter().map(|&mv| game.with_victim(&position, mv)).eq(moves.iter().copied()),
                "{text}"
            );
            let names: BTreeSet<_> = moves.iter().map(|&mv| game.move_text(mv)).collect();
            let results: HashSet<_> = moves.iter().map(|&mv| game.after(&position, mv)).collect();
            assert_eq!([names.len(), results.len()], [moves.len(); 2], "{} {text}", game.rules());
            moves.iter().for_each(|&mv| check_marbles_follow(&game, &position, mv));

            let all_home = |&side: &usize| {
                let mut marbles = game.arms_of(side).flat_map(|arm| game.marbles(&position, arm));
                marbles.all(|&place| game.board().is_home(place))
            };
            assert_eq!(game.winner(&position), (0..game.sides()).find(all_home));
            assert_eq!(game.winner(&position).is_some(), moves.is_empty());
            let Some(&mv) = moves.choose(&mut rng) else { break };
            kinds.insert(mv.kind());
            position = game.after(&position, mv);
        }
        finished += usize::from(position.stage() == Stage::Over);
    }
    assert_eq!(kinds.len(), 8, "every kind of move is tried");
    assert!(finished > 150, "only {finished} games were played to the end");
}

#[test]
fn an_expansion_has_the_successors_of_one_roll_after_another() {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    let mut choices = Choices::new();
    let mut in_one_loop = 0;
    for _ in 0..2000 {
        let game = random::random_game(&mut rng);
        for _ in 0..10 {
            let position = random::random_position(&game, &mut rng);
            let mut successors = Vec::new();
            let branches = choices.expand(&game, &position, &mut successors);
            assert_eq!(branches.count(), game.choices(&position).count());
            assert_eq!(branches.total(), successors.len());
            for (branch, (_, moves)) in game.choices(&position).enumerate() {
                let expected: Vec<_> = moves.iter().map(|&mv| game.after(&position, mv)).collect();
                assert_eq!(successors[branches.get(branch)], expected, "{}", game.rules());
            }
            in_one_loop += usize::from(game.open_routes(&position).is_some());
        }
    }
    assert!((30..3000).contains(&in_one_loop), "{in_one_loop}");
}

/// Few random rules leave every open route legal, and few positions have many routes.
#[test]
fn an_expansion_is_right_with_any_number_of_shortcuts() {
    let mut rng = Pcg64Mcg::seed_from_u64(4);
    let mut by_method = [0; 2];
    for rules in ["czech", "czech:hop=any_star:centre=exact", "czech:pass_own=true:marbles=3"] {
        let game = Game::new(&rules.parse().unwrap(), 3, 1).unwrap();
        for _ in 0..1000 {
            let position = random::random_position(&game, &mut rng);
            let mut successors = Vec::new();
            Choices::new().expand(&game, &position, &mut successors);
            let moves = game.choices(&position).flat_map(|(_, moves)| moves.to_vec());
            assert!(moves.map(|mv| game.after(&position, mv)).eq(successors), "{rules}");
            by_method[usize::from(game.open_routes(&position).is_some())] += 1;
        }
    }
    assert!(by_method.iter().all(|&count| count > 100), "{by_method:?}");
}

#[test]
fn rules_round_trip_as_a_word_and_as_toml() {
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    for max_rolls in 1..300 {
        let mut rules = random::random_rules(&mut rng);
        rules.set("max_rolls", &max_rolls.to_string()).unwrap();
        assert_eq!(rules.to_string().parse::<Rules>().unwrap(), rules);
        assert_eq!(Rules::from_toml(&rules.to_toml()).unwrap(), rules);
    }
}

#[test]
fn a_position_is_read_in_any_order_and_case() {
    let (game, position) =
        Game::at_position(&Rules::czech(), 1, " 3:C.40.b.B/0:H4.5.b.b@3 ").unwrap();
    assert_eq!(game.position_text(&position), "0:b.b.5.h4/3:b.b.40.c@3");
}

#[track_caller]
fn assert_refused<T>(result: crate::Result<T>, cause: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(cause), "wanted {cause:?}, got {message:?}");
}

#[test]
fn impossible_positions_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "needs `@`"),
        ("0:b.b.b.b/b.b.b.b@0", "is not ARM:MARBLES"),
        ("0:b.b.b.b@0", "2 to 6 players, not 1"),
        ("0:b.b.b.b/6:b.b.b.b@0", "no arm 6"),
        ("0:b.b.b.b/0:b.b.b.b@0", "named twice"),
        ("0:b.b.b/3:b.b.b.b@0", "`marbles=4`"),
        ("0:b.b.b.83/3:b.b.b.b@0", "`83` is no place"),
        ("0:b.b.b.h0/3:b.b.b.b@0", "`h0` is no place"),
        ("0:b.b.b.h255/3:b.b.b.b@0", "`h255` is no place"),
        ("0:b.b.7.7/3:b.b.b.b@0", "two marbles on `7`"),
        ("0:b.b.b.47/3:b.b.b.5@0", "the same hole"),
        ("0:b.b.b.c/3:b.b.b.c@0", "the same hole"),
        ("0:b.b.b.b/3:b.b.b.b@1", "nobody sits at arm 1"),
        ("0:b.b.b.b/3:b.b.b.b@0+3", "cannot name arm 3"),
        ("0:b.b.b.b/3:b.b.b.b@end", "no side is all home"),
        ("0:h1.h2.h3.h4/3:b.b.b.b@3", "arm 0 has won"),
        ("0:h1.h2.h3.h4/3:h1.h2.h3.h4@end", "two sides"),
    ] {
        assert_refused(Game::at_position(&Rules::czech(), 1, text), cause);
    }
}

#[test]
fn bad_rules_are_refused_with_the_cause() {
    for (text, cause) in [
        ("chech", "Did you mean `czech`?"),
        ("czech:center=off", "Did you mean `centre`?"),
        ("czech:hop", "KEY=VALUE"),
        ("czech:hop=last", "`last-star`"),
        ("czech:arms=5", "Choose from: 4, 6"),
        ("czech:marbles=0", "from 1 to 4"),
        ("czech:enter_on=7", "from 1 to 6"),
        ("czech:enter_on=", "could ever enter"),
        ("czech:again_on=1+2+3+4+5+6", "never end"),
        ("czech:first_star=13", "use 1 to 12"),
    ] {
        assert_refused(text.parse().and_then(|rules| Game::new(&rules, 2, 1)), cause);
    }
    for (text, cause) in [
        ("# nothing", "holds no rules"),
        ("gap = 0\nhop = off", "line 2"),
        ("[rules]\ngap = 0", "no sections"),
        ("gap = 0\nGap = 1", "set twice"),
        ("marbles = 2.5", "`2.5` is not a whole number"),
    ] {
        assert_refused(Rules::from_toml(text), cause);
    }
}

#[test]
fn tables_that_do_not_fit_are_refused_with_the_cause() {
    let czech = Rules::czech();
    assert_refused(Game::new(&czech, 7, 1), "2 to 6 players, not 7");
    assert_refused(Game::new(&Rules::preset("maedn").unwrap(), 5, 1), "2 to 4 players, not 5");
    assert_refused(Game::new(&czech, 2, 2), "4 or 6 players");
    assert_refused(Game::new(&czech, 4, 3), "need 6 players");
    assert_refused(Game::new(&czech, 4, 0), "1, 2 or 3 players");
    assert_refused(Game::on_arms(&czech, &[0, 1, 2, 3], 2), "arm 1 needs arm 4");
}
