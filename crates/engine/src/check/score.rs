//! Turns a ruling into the score of a case.

use std::str::FromStr;

use judge_base::text::{self, number};
use judge_base::verdict::{Award, Ruling, Verdict};

/// Says which way a heuristic contest's scores are better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective {
    Max,
    Min,
}

impl FromStr for Objective {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text::choose(text, [Self::Max, Self::Min].map(|objective| (objective.name(), objective)))
    }
}

impl Objective {
    pub fn name(self) -> &'static str {
        if self == Self::Max { "max" } else { "min" }
    }

    /// Returns whether `score` is better by more than storing it as text can change it.
    pub fn is_better(self, score: f64, than: f64) -> bool {
        (if self == Self::Max { score - than } else { than - score }) > than.abs() * 1e-15
    }

    pub fn best(self, scores: impl IntoIterator<Item = f64>) -> Option<f64> {
        scores.into_iter().reduce(if self == Self::Max { f64::max } else { f64::min })
    }

    /// Returns the relative score from 0 to 1, as AtCoder ranks: the smaller of the two over the larger.
    pub fn relative(self, score: f64, best: f64) -> f64 {
        match self.is_better(best, score) {
            false => 1.0,
            true if score * best > 0.0 => (score / best).min(best / score),
            true => 0.0,
        }
    }
}

/// Says which scores a case can get.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// The problem has no scoring, and a checker's number is only shown.
    #[default]
    Shown,
    /// Under subtasks, a score is a share from 0 to 1. Less than 1 is a wrong answer.
    Share,
    /// Under an objective, a score is any number.
    Open,
    /// A score is ignored on a package's sample, and in a pass-fail problem.
    Ignored,
    /// In a package's pass-fail group, a score is an error.
    Forbidden,
    /// In a package's `sum` or `min` group, a score goes up to this bound, if there is one.
    UpTo(Option<f64>),
    /// A legacy package sets a score for each verdict. With no `accepted`, the validator has to give one.
    Legacy { accepted: Option<f64>, rejected: f64 },
}

impl Scale {
    /// Returns the final ruling on a case, with its score.
    pub fn settle(self, ruling: Ruling) -> (Ruling, Option<f64>) {
        match self.score(ruling.verdict, ruling.award) {
            Err(reason) => {
                (Verdict::JudgeError.because(format!("the checker failed: {reason}")).into(), None)
            }
            Ok((verdict, score)) if verdict == ruling.verdict => (ruling, score),
            Ok((verdict, score)) => {
                let given = number(score.unwrap_or_default());
                let why = match verdict {
                    Verdict::Unchecked => format!(
                        "the checker gave {given} points; to say what they are worth, set `objective` or [subtasks]"
                    ),
                    _ => format!("partly right, with a score of {given}"),
                };
                let said = ruling.message.map(|message| format!("\n{message}")).unwrap_or_default();
                (verdict.because(why + &said).into(), score)
            }
        }
    }

    /// Returns the verdict and the score that `award` comes to. The error says what is wrong with the award.
    fn score(self, verdict: Verdict, award: Option<Award>) -> Result<(Verdict, Option<f64>), String> {
        use Award::{Percent, Points, Score, Share};
        let given = award.map(|(Score(value) | Points(value) | Percent(value) | Share(value))| value);
        let of_whole = |share: f64| match share {
            1.0 => Ok((verdict, Some(share))),
            0.0..1.0 => Ok((Verdict::WrongAnswer, Some(share))),
            _ => Err(format!("it gave {}, where a share from 0 to 1 is wanted", number(share))),
        };
        let scored = |score| Ok((verdict, Some(score)));
        if verdict != Verdict::Accepted {
            return match self {
                _ if !verdict.is_failure() => Ok((verdict, None)),
                Self::Shown => Ok((verdict, given)),
                Self::Open | Self::Ignored => Ok((verdict, None)),
                Self::Share => scored(0.0),
                _ if award.is_some() => Err("it rejected the output, and also wrote a score".into()),
                Self::Forbidden => Ok((verdict, None)),
                Self::UpTo(_) => scored(0.0),
                Self::Legacy { rejected, .. } => scored(rejected),
            };
        }
        match (self, award) {
            (Self::Shown | Self::Share, Some(Percent(percent))) => of_whole(percent / 100.0),
            (Self::Shown, Some(Share(share))) => of_whole(share),
            (Self::Shown, Some(Points(_))) => Ok((Verdict::Unchecked, given)),
            (Self::Shown, _) | (Self::Open, Some(_)) => Ok((verdict, given)),
            (Self::Share, _) => of_whole(given.unwrap_or(1.0)),
            (Self::Open, None) => Err("it gave no score, which `objective` needs: print `Score = N`. \
                AtCoder's own tools need `protocol = \"atcoder\"`"
                .into()),
            (Self::Ignored, _) | (Self::Forbidden, None) => Ok((verdict, None)),
            (Self::Forbidden, Some(_)) => Err("it wrote a score in a pass-fail group".into()),
            (Self::UpTo(Some(most)), None) => scored(most),
            (Self::UpTo(Some(most)), Some(Share(share))) => of_whole(share).and(scored(share * most)),
            (Self::UpTo(most), Some(Score(score))) => match most.unwrap_or(f64::MAX) {
                most if (0.0..=most + 1e-6).contains(&score) => scored(score.min(most)),
                _ if score < 0.0 => Err(format!("its score of {} is negative", number(score))),
                most => Err(format!("its score of {} is over the case's {}", number(score), number(most))),
            },
            (Self::Legacy { .. }, Some(Score(score))) | (Self::Legacy { accepted: Some(score), .. }, _) => {
                scored(score)
            }
            (Self::UpTo(_) | Self::Legacy { .. }, _) => {
                Err("it accepted the output, and wrote no score.txt".into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::verdict::Award::{Percent, Points, Score, Share};
    use judge_base::verdict::Verdict::{Accepted, JudgeError, TimeLimit, Unchecked, WrongAnswer};

    #[test]
    fn an_award_is_worth_what_the_scale_says() {
        let legacy = Scale::Legacy { accepted: Some(7.0), rejected: -1.0 };
        for (scale, verdict, award, wanted) in [
            (Scale::Shown, Accepted, None, (Accepted, None)),
            (Scale::Shown, Accepted, Some(Score(50.0)), (Accepted, Some(50.0))),
            (Scale::Shown, Accepted, Some(Points(50.0)), (Unchecked, Some(50.0))),
            (Scale::Shown, Accepted, Some(Share(0.5)), (WrongAnswer, Some(0.5))),
            (Scale::Share, Accepted, None, (Accepted, Some(1.0))),
            (Scale::Share, Accepted, Some(Points(1.0)), (Accepted, Some(1.0))),
            (Scale::Share, Accepted, Some(Percent(1.0)), (WrongAnswer, Some(0.01))),
            (Scale::Share, Accepted, Some(Score(2.0)), (JudgeError, None)),
            (Scale::Share, TimeLimit, None, (TimeLimit, Some(0.0))),
            (Scale::Share, Unchecked, None, (Unchecked, None)),
            (Scale::Open, Accepted, Some(Percent(250.0)), (Accepted, Some(250.0))),
            (Scale::Open, Accepted, None, (JudgeError, None)),
            (Scale::Open, WrongAnswer, Some(Score(0.0)), (WrongAnswer, None)),
            (Scale::Ignored, Accepted, Some(Share(0.5)), (Accepted, None)),
            (Scale::Forbidden, Accepted, Some(Score(1.0)), (JudgeError, None)),
            (Scale::UpTo(Some(8.0)), Accepted, None, (Accepted, Some(8.0))),
            (Scale::UpTo(Some(8.0)), Accepted, Some(Share(0.25)), (Accepted, Some(2.0))),
            (Scale::UpTo(Some(8.0)), Accepted, Some(Share(1.5)), (JudgeError, None)),
            (Scale::UpTo(Some(8.0)), Accepted, Some(Score(9.0)), (JudgeError, None)),
            (Scale::UpTo(Some(8.0)), WrongAnswer, Some(Score(1.0)), (JudgeError, None)),
            (Scale::UpTo(None), Accepted, Some(Score(9.0)), (Accepted, Some(9.0))),
            (Scale::UpTo(None), Accepted, Some(Share(1.0)), (JudgeError, None)),
            (legacy, Accepted, None, (Accepted, Some(7.0))),
            (legacy, Accepted, Some(Score(3.0)), (Accepted, Some(3.0))),
            (legacy, TimeLimit, None, (TimeLimit, Some(-1.0))),
            (Scale::Legacy { accepted: None, rejected: 0.0 }, Accepted, None, (JudgeError, None)),
        ] {
            let (ruling, score) = scale.settle(Ruling { award, ..verdict.into() });
            assert_eq!((ruling.verdict, score), wanted, "{scale:?} {verdict} {award:?}");
        }
    }

    #[test]
    fn a_relative_score_is_from_0_to_1() {
        use Objective::{Max, Min};
        for (objective, score, best, wanted) in [
            (Max, 50.0, 200.0, 0.25),
            (Min, 200.0, 50.0, 0.25),
            (Max, -200.0, -50.0, 0.25),
            (Min, 5.0, 0.0, 0.0),
            (Min, 0.0, 0.0, 1.0),
            (Max, -1.0, 1.0, 0.0),
        ] {
            assert_eq!(objective.relative(score, best), wanted, "{score} of {best}");
        }
    }
}
