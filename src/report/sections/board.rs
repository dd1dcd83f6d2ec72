//! Board records: each entrant's landings and captures as heat maps.

use super::{Gallery, Picture, grouped};
use crate::error::Result;
use crate::game::Game;
use crate::lab::study::BOARD_COUNTS;
use crate::report::board::Svg;
use crate::store::sheet::{ParsedRow, column};

const MAX_ENTRANTS: usize = 12;
const CAPTIONS: [&str; 3] = ["Where its marbles land", "Where it captures", "Where it is captured"];

pub fn heat_maps(rows: &[ParsedRow], caveat: Option<&str>) -> Result<Gallery> {
    let entrants = grouped(rows, |row| [column::CELL, column::STRATEGY].map(|it| row.text(it)));
    let has_cells = entrants.iter().any(|(cell, _)| cell[0] != entrants[0].0[0]);
    let mut pictures = Vec::new();
    for ([cell, label], rows) in entrants.iter().take(MAX_ENTRANTS) {
        let game = Game::new(&rows[0].rules()?, 2, 1)?;
        let games = rows[0].optional(column::GAMES)?.filter(|&games| games > 0.0);
        let levels: Vec<_> =
            rows[0].columns_from(column::FACTOR).into_iter().map(|it| rows[0].text(it)).collect();
        let title = match (has_cells, &*levels.join("; ")) {
            (false, _) => (*label).to_owned(),
            (true, "") => format!("Cell {cell}: {label}"),
            (true, levels) => format!("Cell {cell} ({levels}): {label}"),
        };
        for (count, caption) in BOARD_COUNTS.into_iter().zip(CAPTIONS) {
            let heat = |row: &&ParsedRow| {
                let place = game.board().parse_place(&row.text(column::PLACE).to_lowercase());
                let place = place.map_err(|error| {
                    row.fault(column::PLACE, &format!("cannot be drawn: {error}"))
                })?;
                Ok((place, row.number(count)?.max(0.0) * games.map_or(1.0, |games| 1000.0 / games)))
            };
            let values = rows.iter().map(heat).collect::<Result<Vec<_>>>()?;
            let svg = Svg::new(&game).heat_map(&values, caveat);
            let caption = format!(
                "{caption}, {}.",
                if games.is_some() { "per 1,000 games" } else { "in all" }
            );
            pictures.push(Picture { title: title.clone(), caption, svg });
        }
    }
    let about = match entrants.len() > MAX_ENTRANTS {
        true => {
            "Each entrant is drawn as if it sat on the left. Only the first are drawn: the numbers below have all."
        }
        false => {
            "Each entrant is drawn as if it sat on the left. Each map has its own scale, and a white hole saw nothing."
        }
    };
    Ok(Gallery { title: "Where things happen", about, pictures })
}
