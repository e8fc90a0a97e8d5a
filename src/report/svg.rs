//! Draws time and memory against size as a picture: two panels, each with logarithmic axes and its limit.

use std::time::Duration;

use judge_base::limits::{MIB, Size, Time};
use judge_base::text::visible;
use judge_base::verdict::Verdict;
use judge_engine::search::{Growth, Point};
use quick_xml::escape::escape;

use super::plot;

/// `WIDTH` and `HEIGHT` measure the area inside the axes of a panel.
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 250.0;
const STYLE: &str = "\
svg{font:12px sans-serif;color:#1f2328}rect{fill:#fff}text{fill:currentColor}polyline{fill:none;stroke:currentColor}\
circle{fill:currentColor;stroke:currentColor}.hollow{fill:none}.thick{stroke-width:2}.dashed{stroke-dasharray:4 4}\
.bold{font-weight:bold}.title{font-size:16px}.middle{text-anchor:middle}.end{text-anchor:end}\
.blue{color:#0969da}.red{color:#cf222e}.grey{color:#59636e}.grid{color:#e4e8ec}\
@media(prefers-color-scheme:dark){svg{color:#e6edf3}rect{fill:#0d1117}\
.blue{color:#58a6ff}.red{color:#ff7b72}.grey{color:#9198a1}.grid{color:#2a313c}}";

pub fn render(growth: &Growth, title: &str) -> String {
    let [time, memory] = panels(growth);
    let parts = [
        r#"<rect width="900" height="400"/>"#.into(),
        text((20.0, 28.0), "title bold", &format!("{title}: {}", plot::sentence(growth))),
        text((20.0, 48.0), "grey", &format!("on {}", growth.shape)),
        format!(r#"<g transform="translate(80 95)">{time}</g>"#),
        format!(r#"<g transform="translate(520 95)">{memory}</g>"#),
    ];
    document("0 0 900 400", &parts.join("\n"))
}

/// Returns each panel as a picture of its own, for a page that may be narrow.
pub fn render_apart(growth: &Growth) -> [String; 2] {
    panels(growth).map(|panel| document("-66 -26 420 322", &panel))
}

fn document(view: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{view}\">\n<style>{STYLE}</style>\n{body}\n</svg>\n"
    )
}

fn panels(growth: &Growth) -> [String; 2] {
    let time = Panel {
        title: "CPU time",
        verdict: Verdict::TimeLimit,
        value: |point| point.cpu.as_secs_f64(),
        label: |seconds| {
            if seconds < 1.0 {
                Time(Duration::from_secs_f64(seconds)).to_string()
            } else {
                format!("{} s", short(seconds))
            }
        },
        limit: growth.limits.time.as_secs_f64(),
        forecast: growth.fit.filter(|_| growth.stopped.is_some()).map(|fit| fit.forecast),
    };
    let memory = Panel {
        title: "peak memory",
        verdict: Verdict::MemoryLimit,
        value: |point| point.memory as f64 / MIB as f64,
        label: |mib| {
            if mib < 1.0 {
                Size((mib * MIB as f64) as u64).to_string()
            } else {
                format!("{} MiB", short(mib))
            }
        },
        limit: growth.limits.memory as f64 / MIB as f64,
        forecast: None,
    };
    [time, memory].map(|panel| panel.render(growth))
}

struct Panel {
    title: &'static str,
    /// A run that passes the limit gets this verdict.
    verdict: Verdict,
    value: fn(&Point) -> f64,
    label: fn(f64) -> String,
    limit: f64,
    forecast: Option<Duration>,
}

/// An axis lies between two powers of ten, which need not be whole.
struct Axis(f64, f64);

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let powers = values.map(|value| value.max(1e-4).log10());
        let least = powers.clone().fold(f64::MAX, f64::min);
        let most = powers.fold(f64::MIN, f64::max);
        let margin = (most - least).max(1.0) * 0.08;
        Self(least - margin, most + margin)
    }

    /// Returns where a value lies on the axis, from 0 to 1.
    fn place(&self, value: f64) -> f64 {
        (value.max(1e-4).log10() - self.0) / (self.1 - self.0)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let step = ((self.1 - self.0) / 7.0).ceil() as usize;
        (self.0.ceil() as i32..=self.1.floor() as i32).step_by(step).map(|power| 10f64.powi(power))
    }
}

impl Panel {
    fn render(&self, Growth { name, largest, points, stopped, .. }: &Growth) -> String {
        let measured: Vec<(f64, f64)> =
            points.iter().map(|point| (point.size as f64, (self.value)(point))).collect();
        let largest = *largest as f64;
        let stop = stopped
            .iter()
            .filter(|(verdict, _)| *verdict == self.verdict)
            .map(|(_, point)| (largest, (self.value)(point)));
        let forecast = self.forecast.map(|time| (largest, time.as_secs_f64()));
        let all = measured.iter().copied().chain(stop.clone()).chain(forecast).chain([(largest, self.limit)]);
        let sizes = Axis::around(all.clone().map(|one| one.0));
        let values = Axis::around(all.map(|one| one.1));
        let x = |size| WIDTH * sizes.place(size);
        let y = |value| HEIGHT * (1.0 - values.place(value));
        let at = |(size, value)| (x(size), y(value));

        let mut parts = vec![
            text((0.0, -10.0), "bold", self.title),
            text((WIDTH / 2.0, HEIGHT + 38.0), "grey middle", name),
        ];
        for size in sizes.ticks() {
            parts.extend([
                line(&[(x(size), 0.0), (x(size), HEIGHT)], "grid"),
                text((x(size), HEIGHT + 17.0), "grey middle", &short(size)),
            ]);
        }
        for value in values.ticks() {
            parts.extend([
                line(&[(0.0, y(value)), (WIDTH, y(value))], "grid"),
                text((-7.0, y(value) + 4.0), "grey end", &(self.label)(value)),
            ]);
        }
        parts.extend([
            line(&[(0.0, 0.0), (0.0, HEIGHT), (WIDTH, HEIGHT)], "grey"),
            line(&[(0.0, y(self.limit)), (WIDTH, y(self.limit))], "red"),
            text((6.0, y(self.limit) - 5.0), "red", &format!("limit {}", (self.label)(self.limit))),
            line(&Vec::from_iter(measured.iter().copied().map(at)), "blue thick"),
        ]);
        if let (Some(&last), Some(end), Some(time)) = (measured.last(), forecast.map(at), self.forecast) {
            parts.extend([
                line(&[at(last), end], "blue dashed"),
                dot(end, "blue hollow"),
                text((end.0 - 10.0, end.1 - 4.0), "blue end", &format!("about {}", plot::roughly(time))),
            ]);
        }
        parts.extend(measured.iter().map(|&point| dot(at(point), "blue")));
        for (x, y) in stop.map(at) {
            parts.extend([-5.0, 5.0].map(|way| line(&[(x - 5.0, y - way), (x + 5.0, y + way)], "red thick")));
            parts.push(text((x, y + 20.0), "red middle", self.verdict.code()));
        }
        parts.join("\n")
    }
}

fn short(number: f64) -> String {
    if number < 1e7 { ((number * 100.0).round() / 100.0).to_string() } else { format!("{number:.0e}") }
}

fn line(points: &[(f64, f64)], class: &str) -> String {
    let points: Vec<String> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<polyline points="{}" class="{class}"/>"#, points.join(" "))
}

fn dot((x, y): (f64, f64), class: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" class="{class}"/>"#)
}

fn text((x, y): (f64, f64), class: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" class="{class}">{}</text>"#, escape(visible(words)))
}
