//! The parameters that are searched, each stretched over 0 to 1.

use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::strategy::{Domain, Param, Spec, Value};

struct Axis {
    key: &'static str,
    low: f64,
    high: f64,
    is_whole: bool,
}

impl Axis {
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
        let value = self.low + share * (self.high - self.low);
        let rounded = if self.is_whole {
            value.round()
        } else {
            format!("{value:.4e}").parse().unwrap_or(value)
        };
        (rounded.clamp(self.low, self.high) + 0.0).to_string()
    }
}

pub(crate) struct Space {
    pub start: Spec,
    /// What the user should be told.
    pub notes: Vec<String>,
    axes: Vec<Axis>,
}

impl Space {
    /// Every number but those that buy strength with time, unless it is `fixed` (`KEY` or
    /// `KEY=VALUE`). `bounded` (`KEY=LOW..HIGH`) narrows any number's range, and has it searched.
    pub fn new(
        mut start: Spec,
        fixed: &[String],
        bounded: &[String],
        from_zero: bool,
    ) -> Result<Self> {
        let params = start.bot.params;
        let mut axes: Vec<Axis> =
            params.iter().filter(|param| !param.is_effort).filter_map(Axis::of).collect();
        let key_of =
            |text: &String| text.split('=').next().unwrap_or_default().trim().to_lowercase();
        let named: Vec<String> = bounded.iter().chain(fixed).map(key_of).collect();
        for (index, key) in named.iter().enumerate() {
            ensure!(
                !named[..index].contains(key),
                "{} is bounded or fixed twice: keep one",
                quote(key)
            );
        }
        for text in bounded {
            let axis = bounded_axis(params, text)
                .map_err(|error| error.within(format!("--bound {}", quote(text))))?;
            axes.retain(|other| other.key != axis.key);
            axes.push(axis);
        }
        for text in fixed {
            let (key, value) =
                text.split_once('=').map_or((&**text, None), |(key, value)| (key, Some(value)));
            let mut fix = || {
                let key = find(params, key)?.key;
                axes.retain(|axis| axis.key != key);
                value.map_or(Ok(()), |value| start.set(key, value.trim()))
            };
            fix().map_err(|error| error.within(format!("--fix {}", quote(text))))?;
        }
        ensure!(
            !axes.is_empty(),
            "`{}` has no number left to tune. `sim strategies` lists its keys; --bound frees one that is a budget",
            start.bot.name
        );
        axes.sort_by_key(|axis| params.iter().position(|param| param.key == axis.key));
        let mut notes = Vec::new();
        for axis in &axes {
            let value = if from_zero { 0.0 } else { number(&start, axis.key) };
            if !from_zero && !(axis.low..=axis.high).contains(&value) {
                notes.push(format!(
                    "`{}={value}` is outside its bounds, so the start has the nearer of them",
                    axis.key
                ));
            }
            start.set(axis.key, &value.clamp(axis.low, axis.high).to_string())?;
        }
        Ok(Self { start, notes, axes })
    }

    pub(super) fn origin(&self) -> Vec<f64> {
        let coordinate =
            |axis: &Axis| (number(&self.start, axis.key) - axis.low) / (axis.high - axis.low);
        self.axes.iter().map(coordinate).collect()
    }

    pub(super) fn spec_at(&self, point: &[f64]) -> Result<Spec> {
        let mut spec = self.start.clone();
        for (axis, &coordinate) in self.axes.iter().zip(point) {
            spec.set(axis.key, &axis.text(coordinate))?;
        }
        Ok(spec)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.axes.iter().map(|axis| axis.key)
    }

    pub(super) fn ranges_text(&self) -> String {
        let ranges =
            self.axes.iter().map(|axis| format!("{}={}..{}", axis.key, axis.low, axis.high));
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

fn bounded_axis(params: &[Param], text: &str) -> Result<Axis> {
    let misshapen = || bad_input!("write KEY=LOW..HIGH, such as `capture=0..20`");
    let (key, range) = text.split_once('=').ok_or_else(misshapen)?;
    let (low, high) = range.split_once("..").ok_or_else(misshapen)?;
    let param = find(params, key)?;
    let full = Axis::of(param).ok_or_else(|| bad_input!("`{}` is not a number", param.key))?;
    let read =
        |text: &str| param.parse(text.trim())?.to_string().parse::<f64>().map_err(|_| misshapen());
    let (low, high) = (read(low)?, read(high)?);
    ensure!(low < high, "the first bound must be below the second. To hold a value, use --fix");
    Ok(Axis { low, high, ..full })
}
