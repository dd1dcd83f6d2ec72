//! The parameters that are searched, each stretched over 0 to 1.

use std::ops::RangeInclusive;

use super::Tune;
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::strategy::{Domain, Param, Spec, Value};
use crate::system::Work;

struct Dimension {
    key: &'static str,
    low: f64,
    high: f64,
    is_whole: bool,
}

impl Dimension {
    /// Over the parameter's full range, if it is a number.
    fn of(param: &Param) -> Option<Self> {
        let (low, high, is_whole) = match param.domain {
            Domain::Integer { low, high, .. } => (low as f64, high as f64, true),
            Domain::Real { low, high, .. } => (low, high, false),
            _ => return None,
        };
        Some(Self { key: param.key, low, high, is_whole })
    }

    /// The search may step outside 0 to 1. It is mirrored back, which leaves no plateau at a bound.
    fn text(&self, coordinate: f64) -> String {
        let share = 1.0 - (1.0 - coordinate.rem_euclid(2.0)).abs();
        self.nearest(self.low + share * (self.high - self.low)).to_string()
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

impl Space {
    /// Every number but those that buy strength with time, unless the request fixes or bounds it.
    pub fn new(mut start: Spec, request: &Tune, work: &Work) -> Result<Self> {
        let (Tune { only, fix, bound, .. }, from_zero) = (request, request.from_zero);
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
                value.as_ref().map_or(Ok(()), |value| start.set(key, value))
            };
            fix().map_err(|error| error.in_setting("fix"))?;
        }
        ensure!(
            !dimensions.is_empty(),
            "`{}` has no number left to tune. `sim strategies` lists its keys; a bound frees one that is a budget, and an evaluator's formula is tuned as a strategy of its own",
            start.bot.name
        );
        dimensions
            .sort_by_key(|dimension| params.iter().position(|param| param.key == dimension.key));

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
        let mut spec = self.start.clone();
        for (dimension, &coordinate) in self.dimensions.iter().zip(point) {
            spec.set(dimension.key, &dimension.text(coordinate))?;
        }
        Ok(spec)
    }

    /// If any parameter is a whole number: the point's values, all times the most that their ranges allow.
    pub(super) fn enlarged(&self, point: &[f64]) -> Result<Option<Spec>> {
        if !self.dimensions.iter().any(|it| it.is_whole) {
            return Ok(None);
        }
        let values = self
            .dimensions
            .iter()
            .zip(point)
            .map(|(it, share)| (it, it.low + share * (it.high - it.low)));
        let room =
            |(it, value): (&Dimension, f64)| if value < 0.0 { it.low } else { it.high } / value;
        let (factor, mut spec) =
            (values.clone().map(room).fold(f64::MAX, f64::min), self.start.clone());
        for (dimension, value) in values {
            spec.set(dimension.key, &dimension.nearest(factor * value).to_string())?;
        }
        Ok(Some(spec))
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
    let (low, high) = (*range.start(), *range.end());
    for end in [low, high] {
        param
            .parse(&end.to_string())
            .map_err(|error| error.within(format!("key `{}`", param.key)))?;
    }
    ensure!(low < high, "the first bound must be below the second. To hold a value, fix it");
    Ok(Dimension { low, high, ..full })
}
