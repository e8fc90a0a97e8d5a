//! Measures how time and memory grow with the size of an input.

use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::limits::Limits;
use judge_base::verdict::Verdict;
use judge_process::CPU_STEP;

use super::Search;
use crate::pipeline::{Candidate, Maker, Proposal};
use crate::run::{Activity, Outcome};

const MOST_POINTS: usize = 8;
const POINTS_IN_FIT: usize = 4;
/// A time is noise unless it is above the start-up by this much, and by half of the start-up.
const NOISE: Duration = CPU_STEP.saturating_mul(2);
/// A run that is quicker is made twice, and the better time counts.
const QUICK: Duration = Duration::from_millis(40);

pub struct Growth {
    pub shape: String,
    /// `name` is the name of the size, such as `n`.
    pub name: String,
    pub largest: u64,
    pub limits: Limits,
    /// `points` holds the runs that came to their end, from the smallest size up.
    pub points: Vec<Point>,
    /// `stopped` is the run at the largest size, where that broke a limit.
    pub stopped: Option<(Verdict, Point)>,
    pub fit: Option<Trend>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub size: u64,
    pub cpu: Duration,
    pub memory: u64,
}

#[derive(Clone, Copy)]
pub struct Trend {
    pub exponent: f64,
    /// `forecast` is the time at the largest size, with the start-up.
    pub forecast: Duration,
}

impl Search<'_> {
    /// Measures inputs like `full`, from small ones up to its size. `broken` is its run, if that broke a limit.
    pub(super) fn measure_growth(
        &self,
        least: &Proposal,
        full: &Candidate,
        broken: Option<&Outcome>,
    ) -> Result<Option<Growth>> {
        let Some(mut like_full) = full.origin.clone() else { return Ok(None) };
        let mut name = "SIZE".to_owned();
        if let (Maker::Shape { scale, .. }, Some(spec), Some(values)) =
            (&mut like_full.maker, &self.inputs.spec, &full.values)
        {
            *scale = spec.scale_of(values);
            name.clone_from(&scale.name);
            like_full.size = scale.largest;
        }
        let largest = like_full.size;
        let limits = self.solver.rules.limits;
        let stopped = broken.map(|outcome| (outcome.verdict, Point::of(largest, outcome)));
        let make = |proposal: &Proposal| self.make(proposal, Some(Instant::now()));
        let Some(least) = make(least)? else { return Ok(None) };
        let Some(start_up) = self.measure(&least, 1)? else { return Ok(None) };
        let sized = |size| {
            self.pipeline.events.busy(Activity::MeasuringGrowth { name: name.clone(), size });
            make(&Proposal { size, ..like_full.clone() })
        };

        let mut points = Vec::new();
        // A solver that is too slow may be so long before the last few doublings.
        let mut halvings =
            largest.ilog2().min(if stopped.is_some() { u32::MAX } else { MOST_POINTS as u32 - 1 });
        while halvings > 0 || stopped.is_none() {
            let size = largest >> halvings;
            let Some(input) = sized(size)? else {
                let Some(fewer) = halvings.checked_sub(1) else { break };
                halvings = fewer;
                continue;
            };
            let Some(point) = self.measure(&input, size)? else { break };
            points.push(point);
            let clear = above_noise(&points, start_up.cpu).len();
            let is_near_limit = point.cpu > limits.time / 2 || (point.cpu > limits.time / 6 && clear > 2);
            if halvings == 0 || (stopped.is_some() && is_near_limit) {
                break;
            }
            halvings -= if clear == 0 && halvings > 12 { 3 } else { 1 };
        }
        // With a slow start-up, one doubling may lead from the noise to the limit. A size between gives a second point.
        if let &[only] = above_noise(&points, start_up.cpu)
            && let between = only.size - only.size / 4
            && stopped.is_some()
            && points.iter().all(|point| point.size != between)
            && let Some(input) = sized(between)?
            && let Some(point) = self.measure(&input, between)?
        {
            points.insert(points.len() - 1, point);
        }
        points.drain(..points.len().saturating_sub(MOST_POINTS));
        let fit = fit(&points, start_up.cpu, largest);
        let shape = like_full.shape_name().into();
        let growth = Growth { shape, name, largest, limits, points, stopped, fit };
        Ok(Some(growth).filter(Growth::shows_growth))
    }

    /// Returns `None` where the run fails.
    fn measure(&self, input: &Candidate, size: u64) -> Result<Option<Point>> {
        let run = || {
            let outcome = self.solver.observe(&input.text, None, self.pipeline.cancel)?.outcome;
            self.tally().note_usage(input, outcome.usage());
            anyhow::Ok((!outcome.verdict.is_failure()).then(|| Point::of(size, &outcome)))
        };
        let Some(first) = run()? else { return Ok(None) };
        let second = if first.cpu < QUICK { run()?.unwrap_or(first) } else { first };
        Ok(Some(Point { size, cpu: first.cpu.min(second.cpu), memory: first.memory.min(second.memory) }))
    }
}

impl Growth {
    fn shows_growth(&self) -> bool {
        let [first, .., last] = &self.points[..] else { return false };
        self.stopped.is_some() || self.fit.is_some() || last.memory > 2 * first.memory
    }
}

impl Point {
    fn of(size: u64, outcome: &Outcome) -> Self {
        Self { size, cpu: outcome.usage().cpu, memory: outcome.usage().memory }
    }
}

/// Returns the points at the end that all stand clear of the noise.
fn above_noise(points: &[Point], start_up: Duration) -> &[Point] {
    let least = start_up + NOISE.max(start_up / 2);
    &points[points.iter().rposition(|point| point.cpu < least).map_or(0, |last| last + 1)..]
}

/// Fits a line through the last few points by least squares, on logarithmic axes and with the start-up taken off.
fn fit(points: &[Point], start_up: Duration, largest: u64) -> Option<Trend> {
    let clear = above_noise(points, start_up);
    let last_few = clear.iter().rev().take(POINTS_IN_FIT);
    let logs: Vec<(f64, f64)> =
        last_few.map(|point| ((point.size as f64).ln(), (point.cpu - start_up).as_secs_f64().ln())).collect();
    let &[(last_x, last_y), _, ..] = &logs[..] else { return None };
    let mean = |part: &dyn Fn(f64, f64) -> f64| {
        logs.iter().map(|&(x, y)| part(x, y)).sum::<f64>() / logs.len() as f64
    };
    let middle = mean(&|x, _| x);
    let exponent = (mean(&|x, y| (x - middle) * y) / mean(&|x, _| (x - middle).powi(2))).max(0.0);
    let seconds = (last_y + exponent * ((largest as f64).ln() - last_x)).exp();
    Some(Trend { exponent, forecast: start_up + Duration::from_secs_f64(seconds.min(1e15)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(start_up: Duration, seconds: impl Fn(f64) -> f64) -> Vec<Point> {
        let point = |size: u64| Point {
            size,
            cpu: start_up + Duration::from_secs_f64(seconds(size as f64)),
            memory: 0,
        };
        (0..8).map(|doublings| point(100 << doublings)).collect()
    }

    #[test]
    fn the_start_up_does_not_bend_the_fit() {
        let start_up = Duration::from_millis(50);
        let Trend { exponent, forecast } =
            fit(&series(start_up, |n| 1e-8 * n * n), start_up, 100_000).unwrap();
        assert!(
            (exponent - 2.0).abs() < 1e-3 && (forecast.as_secs_f64() - 100.05).abs() < 0.1,
            "{exponent} {forecast:?}"
        );
    }

    /// These times of two Python solvers were recorded on a busy machine. Each list starts with the start-up.
    #[test]
    fn recorded_times_show_the_order_of_growth() {
        let all_pairs = [36.7, 36.1, 36.3, 36.6, 38.9, 51.6, 99.0, 282.1, 1026.4];
        let one_pass = [37.8, 38.6, 39.7, 43.5, 50.0, 62.2, 89.1, 140.1, 242.1];
        for (milliseconds, sizes, order) in [
            (all_pairs, [12, 97, 195, 390, 781, 1562, 3125, 6250], 2.0),
            (one_pass, [1562, 3125, 6250, 12_500, 25_000, 50_000, 100_000, 200_000], 1.0),
        ] {
            let [start_up, times @ ..] = milliseconds.map(|time| Duration::from_secs_f64(time / 1e3));
            let points = Vec::from_iter(sizes.into_iter().zip(times).map(|(size, cpu)| Point {
                size,
                cpu,
                memory: 0,
            }));
            // The last run is withheld, so that it can check the forecast.
            let Trend { exponent, forecast } = fit(&points[..7], start_up, sizes[7]).unwrap();
            assert!((exponent - order).abs() < 0.1, "{exponent} for {order}");
            assert!(forecast.abs_diff(times[7]) < times[7] / 10, "{forecast:?} for {:?}", times[7]);
        }
    }

    #[test]
    fn noise_gets_no_exponent() {
        let start_up = Duration::from_millis(1);
        assert!(fit(&series(start_up, |n| 1e-7 * n), start_up, 12_800).is_none());
    }
}
