//! The vocabulary, and the estimates that steer the search.

use std::collections::BTreeSet;

use super::Discover;
use super::discovery::Discovery;
use super::measures::{OF_MARBLE, OF_MOVE, SITUATIONS};
use super::screen::Screen;
use super::text::Writer;
use super::vocabulary::{TermId, VARIANTS, Vocabulary};
use crate::game::{Game, Rules};
use crate::lab::Options;
use crate::strategy::Bot;
use crate::system::Work;

fn request(decisions: u64) -> Discover {
    Discover { decisions: Some(decisions), ..Discover::default() }
}

fn checked(request: &Discover) -> Discovery<'_> {
    Discovery::new(request, &[], &Options::default().catalogue(), &Work::default()).unwrap()
}

fn named(discovery: &Discovery, terms: &[(&str, f64)]) -> Vec<(TermId, f64)> {
    terms.iter().map(|&(name, weight)| (discovery.vocabulary.find(name).unwrap(), weight)).collect()
}

#[test]
fn no_two_things_in_a_formula_can_have_one_name() {
    let vocabulary = Vocabulary::new(&Game::new(&Rules::czech(), 4, 2).unwrap(), false);
    let terms = vocabulary.ids().map(|id| vocabulary.term(id).name);
    let functions = OF_MARBLE.iter().filter_map(|measure| measure.function());
    let others =
        ["own", "rivals", "teammates", "move", "marble", "rival", "mate", "other", "score"];
    let others = SITUATIONS.iter().map(|it| it.name).chain(others).map(str::to_owned);
    let mut seen = BTreeSet::new();
    for name in terms.chain(functions).chain(others) {
        assert!(seen.insert(name.clone()), "{name}");
    }
}

#[test]
fn every_piece_and_situation_is_written_as_a_formula_with_short_lines() {
    let game = Game::new(&Rules::czech(), 4, 2).unwrap();
    let vocabulary = Vocabulary::new(&game, false);
    let id = |piece| TermId::New { piece, variant: piece % VARIANTS };
    let terms = (0..vocabulary.pieces.len()).map(|piece| (vocabulary.term(id(piece)), -0.5));
    for terms in Vec::from_iter(terms).chunks(100) {
        let text = Writer::new(&game, None).formula("All.", terms);
        Bot::from_formula("all", &text).unwrap();
        let long = text.lines().find(|line| !line.contains('#') && line.len() > 150);
        assert_eq!(long, None);
    }
}

#[test]
fn a_card_counts_no_holes_of_progress() {
    let all = OF_MARBLE.iter().chain(OF_MOVE).chain(SITUATIONS);
    for measure in all.filter(|it| it.is_at_a_glance) {
        let counts = ["progress", "gain", "captured", "reach_of"];
        assert!(!counts.iter().any(|it| measure.expression.contains(it)), "{}", measure.name);
    }
}

#[test]
fn the_screen_agrees_with_the_quadratic_of_the_larger_model() {
    let request = request(4000);
    let discovery = checked(&request);
    let sample = discovery.sample(&[], 0).unwrap();
    let search = discovery.search(&sample);
    let mut model = search.model(&named(&discovery, &[("gain", 0.0), ("capture", 0.0)])).unwrap();
    model.fit(&sample);

    let Discovery { vocabulary, writer, work, .. } = &discovery;
    let screen = Screen::new(&sample, vocabulary, writer, work).unwrap();
    let prospects = screen.prospects(&sample, &model, &model.quadratic(&sample));
    for name in ["risk", "gain_times_waiting", "rival_threatened"] {
        let term = vocabulary.find(name).unwrap();
        let prospect = prospects.iter().find(|it| it.term == term).unwrap();
        let exact = model.with(term, search.values(term).unwrap()).quadratic(&sample).step[2];
        assert!((-prospect.slope / prospect.curvature / exact - 1.0).abs() < 0.01, "{name}");
    }
}

#[test]
fn a_term_gives_way_to_a_shorter_one_that_does_as_well() {
    let request = request(4000);
    let discovery = checked(&request);
    let sample = discovery.sample(&[], 0).unwrap();
    let mut search = discovery.search(&sample);
    // The last star has none ahead, so `stars_ahead_if_on_star` is the same as the third, and shorter.
    let terms = [("gain", 0.0), ("capture", 0.0), ("stars_ahead_if_ready", 0.0)];
    let mut model = search.model(&named(&discovery, &terms)).unwrap();
    let cost = model.fit(&sample);

    let Discovery { vocabulary, writer, work, .. } = &discovery;
    let screen = Screen::new(&sample, vocabulary, writer, work).unwrap();
    search.price_of_length = 0.05;
    let swapped = search.swapped(&model, cost, &screen).unwrap().unwrap();
    let length = |terms: &[TermId]| terms.iter().map(|&it| vocabulary.length(it)).sum::<f64>();
    assert!(swapped.size() == 3 && length(&swapped.terms) < length(&model.terms));
}
