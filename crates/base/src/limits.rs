//! Defines the limits on a run, and reads and writes times and sizes as people do.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

crate::deserialize_from_str!(Time, Size);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The limit on the CPU time of the whole process tree.
    pub time: Duration,
    /// The limit on peak resident memory, in bytes.
    pub memory: u64,
    /// The limit on stdout, in bytes. With `None`, the size of the expected output decides.
    pub output: Option<u64>,
}

impl Limits {
    pub const DEFAULT: Self = Self { time: Duration::from_secs(2), memory: 256 * MIB, output: None };

    /// Checkers, interactors, generators and validators have these limits, which only a broken one reaches.
    pub const JURY: Self = Self { time: Duration::from_secs(10), memory: 2 * GIB, output: Some(GIB) };

    /// Returns the limits for a trusted program that may be slower than the solver, such as a brute or an interactor.
    pub fn for_reference(&self) -> Self {
        Self {
            time: Self::JURY.time.max(2 * self.time),
            memory: Self::JURY.memory.max(self.memory),
            ..Self::JURY
        }
    }

    /// Returns the limits for a debug build, whose checks take time and memory of their own.
    pub fn for_debug_build(&self) -> Self {
        Self { time: 3 * self.time, memory: 4 * self.memory, ..*self }
    }

    pub fn output_given(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(answer_size.saturating_mul(2)))
    }
}

/// A length of time: `1500ms`, `1.5s`, `2m`, or a bare number of seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let units: [(&[&str], f64); 4] = [
            (&["", "s", "sec", "second", "seconds"], 1.0),
            (&["ms"], 1e-3),
            (&["m", "min"], 60.0),
            (&["h"], 3600.0),
        ];
        match quantity(text, &units) {
            Some(seconds) if (1e-3..=86_400.0).contains(&seconds) => {
                Ok(Self(Duration::from_secs_f64(seconds)))
            }
            _ => Err(format!("`{text}` is not a time from 1ms to 24h; write it like 2s, 1.5s or 1500ms")),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ms = self.0.as_secs_f64() * 1e3;
        formatter.pad(&match ms {
            ..9.95 => format!("{} ms", trimmed(ms, 1)),
            ..999.5 => format!("{ms:.0} ms"),
            _ => format!("{} s", trimmed(ms / 1e3, 2)),
        })
    }
}

/// A number of bytes: `256MiB`, `1 GB`, `64k`, or a bare number of MiB. MB means MiB, as on the judges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub u64);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let units: [(&[&str], f64); 4] = [
            (&["b"], 1.0),
            (&["k", "kb", "kib"], KIB as f64),
            (&["", "m", "mb", "mib", "megabytes"], MIB as f64),
            (&["g", "gb", "gib"], GIB as f64),
        ];
        match quantity(text, &units) {
            Some(bytes) if (1.0..=(1024 * GIB) as f64).contains(&bytes) => Ok(Self(bytes as u64)),
            _ => Err(format!("`{text}` is not a size from 1B to 1024GiB; write it like 256MiB, 1GB or 256")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..KIB => (1, "B"),
            KIB..MIB => (KIB, "KiB"),
            MIB..GIB => (MIB, "MiB"),
            GIB.. => (GIB, "GiB"),
        };
        formatter.pad(&format!("{} {name}", trimmed(self.0 as f64 / unit as f64, 1)))
    }
}

fn quantity(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (_, scale) = units.iter().find(|(names, _)| names.contains(&&text[number.len()..]))?;
    Some(number.trim_end().parse::<f64>().ok()? * scale)
}

fn trimmed(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_write_them() {
        for (text, ms) in
            [("2", 2000), ("1.5s", 1500), ("1500ms", 1500), (" 2 Seconds ", 2000), ("1m", 60_000)]
        {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(ms))), "{text}");
        }
        for text in ["", "0", "-1s", "nan", "inf", "1e99", "1,5s", "s", "2 days", "１s"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_read_as_judges_mean_them() {
        for (text, bytes) in [("256", 256 * MIB), ("64MB", 64 * MIB), ("1.5 GiB", 1536 * MIB), ("8k", 8192)] {
            assert_eq!(text.parse(), Ok(Size(bytes)), "{text}");
        }
        for text in ["", "0", "-5", "268435456", "MiB", "1TB"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn whatever_parses_is_in_range_and_reads_back() {
        let mut parsed = 0;
        for bytes in crate::fuzz::mutants(&["1.5s", "1500 ms", "256MiB", "1e3", "0.5 GB", "-inf"], 20_000) {
            let text = String::from_utf8_lossy(&bytes);
            if let Ok(time) = text.parse::<Time>() {
                let shown = time.to_string().parse::<Time>().unwrap();
                assert!(shown.0.abs_diff(time.0) <= time.0 / 19, "{text}");
                parsed += 1;
            }
            if let Ok(size) = text.parse::<Size>() {
                assert!(
                    size.to_string().parse::<Size>().unwrap().0.abs_diff(size.0) <= size.0 / 19,
                    "{text}"
                );
            }
        }
        assert!(parsed > 100, "{parsed}");
    }

    #[test]
    fn figures_are_short() {
        let time = |us| Time(Duration::from_micros(us)).to_string();
        assert_eq!([time(0), time(640), time(41_200), time(2_000_000)], ["0 ms", "0.6 ms", "41 ms", "2 s"]);
        assert_eq!(
            [100, 1536, 250 * MIB].map(|bytes| Size(bytes).to_string()),
            ["100 B", "1.5 KiB", "250 MiB"]
        );
    }
}
