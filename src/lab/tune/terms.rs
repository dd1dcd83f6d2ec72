//! What each tuned parameter is worth: the win rate with it at zero, and around its tuned value.

use tiny_sort::stable::sort_by;

use super::space::{Space, number};
use crate::error::Result;
use crate::lab::comparison::Comparison;
use crate::stats::Estimate;
use crate::store::sheet::{Row, column};
use crate::strategy::Spec;

/// The values around the tuned one lie this far from it, in units of its own size.
const OFFSETS: [f64; 4] = [-1.0, -0.5, 0.5, 1.0];
/// Zero and the tuned value itself are variants too.
pub(super) const MAX_VARIANTS: usize = OFFSETS.len() + 2;
/// That unit is at least this share of the range, for a value near zero.
const LEAST_UNIT: f64 = 0.05;

/// One tuned parameter, changed alone. Each win rate is less that of the tuned strategy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// Its name.
    pub key: String,
    /// Its tuned value.
    pub tuned: f64,
    /// The win rate that is lost when it is zero. `None` if it cannot be.
    pub worth: Option<Estimate>,
    /// Other values, ascending, each with its change in the win rate.
    pub curve: Vec<(f64, Estimate)>,
}

/// The tuned strategy, and then its variants in one parameter.
pub(super) fn variants(space: &Space, tuned: &Spec, key: &str) -> Vec<Spec> {
    let value = number(tuned, key);
    let unit = value.abs().max(LEAST_UNIT * space.width(key));
    let mut values: Vec<f64> = OFFSETS
        .iter()
        .map(|offset| space.nearest(key, value + offset * unit))
        .chain([0.0])
        .collect();
    sort_by(&mut values, f64::total_cmp);
    values.dedup();
    let changed = values.into_iter().filter(|&other| other != value).filter_map(|other| {
        let mut spec = tuned.clone();
        spec.set(key, &other.to_string()).ok().map(|()| spec)
    });
    [tuned.clone()].into_iter().chain(changed).collect()
}

impl Term {
    pub(super) fn measure(
        key: &str,
        variants: &[Spec],
        compare: impl FnOnce(&[Spec]) -> Result<Comparison>,
    ) -> Result<Self> {
        let found = compare(variants)?;
        let values = variants.iter().map(|spec| number(spec, key));
        let worth = values.clone().position(|value| value == 0.0).map(|zero| match zero {
            0 => Estimate::exact(0.0),
            _ => found.lead(0, zero),
        });
        let curve = values.enumerate().skip(1).map(|(index, value)| (value, found.lead(index, 0)));
        Ok(Self {
            key: key.to_owned(),
            tuned: number(&variants[0], key),
            worth,
            curve: curve.collect(),
        })
    }

    /// One for each value, ascending. `shared` ends each.
    pub(super) fn rows(&self, shared: &Row) -> Vec<Row> {
        let mut points = [&self.curve[..], &[(self.tuned, Estimate::exact(0.0))]].concat();
        sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
        let row = |(value, change): (f64, Estimate)| {
            let point = if value == self.tuned {
                "tuned"
            } else if value == 0.0 {
                "zero"
            } else {
                "near"
            };
            Row::default()
                .with(column::PARAMETER_NAME, &*self.key)
                .with(column::POINT, point)
                .with(column::VALUE, value)
                .with(column::DIFFERENCE, change.value)
                .with(column::DIFFERENCE_LOW, change.low)
                .with(column::DIFFERENCE_HIGH, change.high)
                .followed_by(shared.clone())
        };
        points.into_iter().map(row).collect()
    }
}
