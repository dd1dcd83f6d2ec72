//! The parameters that are searched, each stretched over 0 to 1.

use std::ops::RangeInclusive;

use tiny_sort::stable::sort_by_key;

use super::Tune;
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::dice::Key;
use crate::lab::Match;
use crate::strategy::{Catalogue, Domain, Param, Spec, Value};
use crate::system::Work;

struct Dimension {
    key: &'static str,
    low: f64,
    high: f64,
    is_whole: bool,
    /// Whether it never changes a move, and so keeps the value of the start.
    is_idle: bool,
}

impl Dimension {
    /// Over the parameter's full range, if it is a number.
    fn of(param: &Param) -> Option<Self> {
        let (low, high, is_whole) = match param.domain {
            Domain::Integer { low, high, .. } => (low as f64, high as f64, true),
            Domain::Real { low, high, .. } => (low, high, false),
            _ => return None,
        };
        Some(Self { key: param.key, low, high, is_whole, is_idle: false })
    }

    /// The search may step outside 0 to 1. It is mirrored back, which leaves no plateau at a bound.
    fn value_at(&self, coordinate: f64) -> f64 {
        let share = 1.0 - (1.0 - coordinate.rem_euclid(2.0)).abs();
        self.low + share * (self.high - self.low)
    }

    /// Within the bounds, and short enough to read.
    fn nearest(&self, value: f64) -> f64 {
        let rounded = if self.is_whole {
            value.round()
        } else {
            format!("{value:.4e}").parse().unwrap_or(value)
        };
        rounded.clamp(self.low, self.high) + 0.0
    }
}

pub(crate) struct Space {
    pub start: Spec,

    dimensions: Vec<Dimension>,
}

/// A point of the space that is the same in every run.
pub(super) fn random_point(parameters: usize, number: u64) -> Vec<f64> {
    let key = Key::default().child(number);
    let share = |index| f64::from(key.child(index).halves()[0]) / f64::from(u32::MAX);
    (0..parameters as u64).map(share).collect()
}

impl Space {
    /// Every number but those that buy strength with time, unless the request fixes or bounds it.
    pub fn new(
        mut start: Spec,
        request: &Tune,
        catalogue: &Catalogue,
        work: &Work,
    ) -> Result<Self> {
        let Tune { only, fix, bound, .. } = request;
        let from_zero = request.from_zero;
        let params = &start.bot.params.clone();
        let mut dimensions: Vec<Dimension> =
            params.iter().filter(|param| !param.is_effort).filter_map(Dimension::of).collect();
        let only = only
            .iter()
            .map(|key| find(params, key))
            .collect::<Result<Vec<_>>>()
            .map_err(|error| error.in_setting("only"))?;
        if !only.is_empty() {
            dimensions = params
                .iter()
                .filter(|param| only.iter().any(|it| it.key == param.key))
                .filter_map(Dimension::of)
                .collect();
        }
        let named = bound.iter().map(|it| &it.0).chain(fix.iter().map(|it| &it.0));
        let named: Vec<String> = named.map(|key| key.trim().to_lowercase()).collect();
        for (index, key) in named.iter().enumerate() {
            ensure!(
                !named[..index].contains(key),
                "{} is bounded or fixed twice: keep one",
                quote(key)
            );
        }
        for (key, range) in bound {
            let dimension =
                bounded_dimension(params, key, range).map_err(|error| error.in_setting("bound"))?;
            dimensions.retain(|other| other.key != dimension.key);
            dimensions.push(dimension);
        }
        for (key, value) in fix {
            let mut fix = || {
                let key = find(params, key)?.key;
                dimensions.retain(|dimension| dimension.key != key);
                value.as_ref().map_or(Ok(()), |value| catalogue.set(&mut start, key, value))
            };
            fix().map_err(|error| error.in_setting("fix"))?;
        }
        ensure!(
            !dimensions.is_empty(),
            "`{}` has no number left to tune. `sim strategies` lists its keys; a bound frees one that is a budget, and an evaluator's formula is tuned as a strategy of its own",
            start.bot.name
        );
        sort_by_key(&mut dimensions, |dimension| {
            params.iter().position(|param| param.key == dimension.key)
        });

        let is_doubt = |dimension: &Dimension| dimension.key == Param::DOUBT.key;
        if params.contains(&Param::DOUBT) && dimensions.iter().any(is_doubt) {
            // The search starts from the number that `auto` means in this game.
            let matchup = Match::around(&start, &request.against, &request.conditions, catalogue)?;
            let player = start.player(&matchup.conditions.game()?.into(), work)?;
            start.set(Param::DOUBT.key, &number(player.spec(), Param::DOUBT.key).to_string())?;
        }
        for dimension in &dimensions {
            let value = if from_zero { 0.0 } else { number(&start, dimension.key) };
            if !from_zero && !(dimension.low..=dimension.high).contains(&value) {
                work.note(format!(
                    "`{}={value}` is outside its bounds, so the start has the nearer of them",
                    dimension.key
                ));
            }
            start.set(dimension.key, &value.clamp(dimension.low, dimension.high).to_string())?;
        }
        Ok(Self { start, dimensions })
    }

    pub(super) fn origin(&self) -> Vec<f64> {
        self.coordinates(&self.start)
    }

    pub(super) fn coordinates(&self, spec: &Spec) -> Vec<f64> {
        let coordinate = |dimension: &Dimension| {
            (number(spec, dimension.key) - dimension.low) / (dimension.high - dimension.low)
        };
        self.dimensions.iter().map(coordinate).collect()
    }

    pub(super) fn spec_at(&self, point: &[f64]) -> Result<Spec> {
        let values =
            self.dimensions.iter().zip(point).map(|(it, &coordinate)| it.value_at(coordinate));
        self.spec_with(&values.collect::<Vec<_>>())
    }

    /// The values of the searched parameters.
    pub(super) fn values(&self, spec: &Spec) -> Vec<f64> {
        self.keys().map(|key| number(spec, key)).collect()
    }

    /// It takes the nearest values that the bounds allow.
    pub(super) fn spec_with(&self, values: &[f64]) -> Result<Spec> {
        let mut spec = self.start.clone();
        for (dimension, &value) in self.dimensions.iter().zip(values).filter(|(it, _)| !it.is_idle)
        {
            spec.set(dimension.key, &dimension.nearest(value).to_string())?;
        }
        Ok(spec)
    }

    /// The lowest and the highest value of each searched parameter.
    pub(super) fn bounds(&self) -> Vec<[f64; 2]> {
        self.dimensions.iter().map(|it| [it.low, it.high]).collect()
    }

    /// Makes the parameter with this index keep the value of the start.
    pub(super) fn hold(&mut self, index: usize) {
        self.dimensions[index].is_idle = true;
    }

    /// If any parameter is a whole number: these values, all times the most that their ranges allow.
    pub(super) fn enlarged(&self, values: &[f64]) -> Result<Option<Spec>> {
        let room =
            |(it, &value): (&Dimension, &f64)| if value < 0.0 { it.low } else { it.high } / value;
        let searched = self.dimensions.iter().zip(values).filter(|(it, _)| !it.is_idle);
        let factor = searched.map(room).fold(f64::MAX, f64::min);
        let enlarged: Vec<f64> = values.iter().map(|value| factor * value).collect();
        let has_whole = self.dimensions.iter().any(|it| it.is_whole);
        (has_whole && factor < f64::MAX).then(|| self.spec_with(&enlarged)).transpose()
    }

    fn dimension(&self, key: &str) -> Option<&Dimension> {
        self.dimensions.iter().find(|it| it.key == key)
    }

    pub(super) fn width(&self, key: &str) -> f64 {
        self.dimension(key).map_or(0.0, |it| it.high - it.low)
    }

    pub(super) fn nearest(&self, key: &str, value: f64) -> f64 {
        self.dimension(key).map_or(value, |it| it.nearest(value))
    }

    /// The numbers that are left out of the search, but would be in it by default.
    pub(super) fn fixed(&self) -> impl Iterator<Item = &'static str> {
        let usual =
            self.start.bot.params.iter().filter(|param| !param.is_effort).filter_map(Dimension::of);
        usual.map(|it| it.key).filter(|key| self.dimension(key).is_none())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.dimensions.iter().map(|dimension| dimension.key)
    }

    /// Says which values the search has driven to a bound.
    pub(super) fn note_bounds(&self, tuned: &Spec, work: &Work) {
        for &Dimension { key, low, high, .. } in &self.dimensions {
            let value = number(tuned, key);
            let bound = if value - low < high - value { low } else { high };
            if (value - bound).abs() <= (high - low) / 500.0 && bound != number(&self.start, key) {
                work.note(format!(
                    "`{key}` ends at its bound, {bound}: a wider range may do better"
                ));
            }
        }
    }

    pub(super) fn ranges_text(&self) -> String {
        let ranges = self
            .dimensions
            .iter()
            .map(|dimension| format!("{}={}..{}", dimension.key, dimension.low, dimension.high));
        ranges.collect::<Vec<_>>().join(",")
    }
}

pub(super) fn number(spec: &Spec, key: &str) -> f64 {
    match spec.get(key) {
        Some(Value::Integer(number)) => *number as f64,
        Some(Value::Real(number)) => *number,
        _ => 0.0,
    }
}

fn find<'a>(params: &'a [Param], key: &str) -> Result<&'a Param> {
    let found = params.iter().find(|param| param.key.eq_ignore_ascii_case(key.trim()));
    found.ok_or_else(|| Error::unknown("key", key, params.iter().map(|param| param.key)))
}

fn bounded_dimension(
    params: &[Param],
    key: &str,
    range: &RangeInclusive<f64>,
) -> Result<Dimension> {
    let param = find(params, key)?;
    let full = Dimension::of(param).ok_or_else(|| bad_input!("`{}` is not a number", param.key))?;
    let low = *range.start();
    let high = *range.end();
    for end in [low, high] {
        param
            .parse(&end.to_string())
            .map_err(|error| error.within(format!("key `{}`", param.key)))?;
    }
    ensure!(low < high, "the first bound must be below the second. To hold a value, fix it");
    Ok(Dimension { low, high, ..full })
}
