//! Draws time and memory against size, as bars on a logarithmic scale with the limit drawn through them.

use std::time::Duration;

use judge_base::limits::{Size, Time};
use judge_base::text::visible;
use judge_base::verdict::Verdict;
use judge_engine::search::{Growth, Point, Trend};

use super::table::Table;
use super::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, paint};

/// This many powers of ten lie between the start of a bar and the limit.
const TIME_DECADES: f64 = 3.5;
const MEMORY_DECADES: f64 = 2.5;
/// The figures, the gaps and the room past the limits take this many columns.
const OTHER_COLUMNS: usize = 42;

pub fn render(growth: &Growth) -> String {
    let Growth { name, limits, points, stopped, .. } = growth;
    let room = terminal::width().min(80).saturating_sub(OTHER_COLUMNS).max(9);
    let time_cells = room - room / 3;
    let memory_cells = room / 3;
    let digits = growth.largest.to_string().len().max(name.len());
    let row = |point: &Point, broken: Option<Verdict>| {
        let over = |verdict| if broken == Some(verdict) { ">" } else { "" };
        let share = |time: Duration| time.as_secs_f64() / limits.time.as_secs_f64();
        let foretold = growth.fit.filter(|_| broken.is_some()).map_or(0.0, |fit| share(fit.forecast));
        vec![
            format!("{:>digits$}", point.size),
            format!("{:>7}", format!("{}{}", over(Verdict::TimeLimit), Time(point.cpu))),
            bar(share(point.cpu), foretold, TIME_DECADES, (time_cells, 8)),
            format!("{:>9}", format!("{}{}", over(Verdict::MemoryLimit), Size(point.memory))),
            bar(point.memory as f64 / limits.memory as f64, 0.0, MEMORY_DECADES, (memory_cells, 1)),
        ]
    };
    let heading = [
        format!("{:>digits$}", visible(name)),
        format!("{:>7}", "time"),
        format!("{:>1$}", format!("limit {} ╷", Time(limits.time)), time_cells + 1),
        format!("{:>9}", "memory"),
        format!("{:>1$}", format!("{} ╷", Size(limits.memory)), memory_cells + 1),
    ];
    let mut rows = vec![heading.map(|cell| paint(DIM, cell)).to_vec()];
    rows.extend(points.iter().map(|point| row(point, None)));
    rows.extend(stopped.iter().map(|(verdict, point)| row(point, Some(*verdict))));
    format!("{}{}\n", Table(rows).render(), paint(BOLD, visible(sentence(growth))))
}

/// `share` is of the limit, which stands after `cells`. Dots go on to `foretold`.
fn bar(share: f64, foretold: f64, decades: f64, (cells, cells_past): (usize, usize)) -> String {
    let length = |share: f64| {
        let exact = (1.0 + share.log10() / decades) * cells as f64;
        if share > 1.0 {
            (exact.ceil() as usize + 1).min(cells + 1 + cells_past)
        } else {
            (exact.round() as usize).max(1)
        }
    };
    let solid = length(share);
    let dotted = length(foretold);
    let colour = match share {
        ..=0.5 => GREEN,
        ..=1.0 => YELLOW,
        _ => RED,
    };
    let cell = |place: usize| match (place == cells, place < solid) {
        (true, true) => paint(colour, "┿"),
        (true, false) => paint(DIM, "│"),
        (_, true) => paint(colour, "━"),
        _ if place < dotted => paint(colour, "╍"),
        _ => " ".into(),
    };
    (0..solid.max(dotted).max(cells + 1)).map(cell).collect()
}

pub fn sentence(Growth { name, largest, fit, stopped, points, limits, .. }: &Growth) -> String {
    let Some(Trend { exponent, forecast }) = *fit else {
        let is_sudden = stopped.is_some() || points.iter().any(|point| point.cpu > limits.time / 10);
        return if is_sudden {
            "time grows too suddenly for an exponent"
        } else {
            "time stays close to that of starting up"
        }
        .into();
    };
    let grows = if exponent < 0.3 {
        "time hardly grows".into()
    } else {
        format!("time grows as {name}^{exponent:.1}")
    };
    match stopped {
        // The runs at smaller sizes did not show what stopped this one.
        Some((Verdict::TimeLimit, point)) if forecast < point.cpu / 2 => {
            format!("{grows} at first, and then faster")
        }
        _ => format!("{grows}; about {} at {name} = {largest}", roughly(forecast)),
    }
}

pub(super) fn roughly(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    match seconds {
        ..1.0 => Time(time).to_string(),
        ..10.0 => format!("{seconds:.1} s"),
        ..600.0 => format!("{seconds:.0} s"),
        ..36e3 => format!("{:.0} min", seconds / 60.0),
        ..864e3 => format!("{:.0} h", seconds / 3600.0),
        ..3e8 => format!("{:.0} days", seconds / 86_400.0),
        _ => format!("{:.0} years", seconds / 31_557_600.0),
    }
}
