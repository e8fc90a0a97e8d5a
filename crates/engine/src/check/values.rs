//! Compares an output with the answer as JSON values.

use std::cmp::Ordering;
use std::io::Cursor;

use anyhow::{Context, Result, bail};
use judge_base::text;
use judge_inputs::leetcode::{OWN_MAIN, parse_answer, read_limited};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Comparison, Dialect, Difference, Excerpt, Spacing, Stream, Tolerance};

/// This tolerance holds where the settings give none. The relative part only covers the rounding of very large
/// numbers.
const TOLERANCE: Tolerance = Tolerance { absolute: 1e-5, relative: 1e-12 };

const NO_RESULT: &str = "; is a `return` missing? A Python method that works in place needs `-> None`";

/// Says in which lists the order does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum AnyOrder {
    #[default]
    None,
    Outer,
    Deep,
}

impl<'de> Deserialize<'de> for AnyOrder {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Value::deserialize(from)? {
            Value::Bool(false) => Ok(Self::None),
            Value::Bool(true) => Ok(Self::Outer),
            value if value == "deep" => Ok(Self::Deep),
            _ => Err(D::Error::custom("write true for the outer list, \"deep\" for all lists, or false")),
        }
    }
}

pub struct ValueComparison {
    pub tolerance: Option<Tolerance>,
    pub any_order: AnyOrder,
    /// In a design problem the outer list has a result for each call, so its order always counts.
    pub is_design: bool,
}

impl ValueComparison {
    /// Finds the first difference. An answer that is no JSON value is an error. `input` is read only for a hint.
    pub fn difference(
        &self,
        input: &mut dyn Stream,
        expected: &mut dyn Stream,
        output: &mut dyn Stream,
    ) -> Result<Option<Difference>> {
        let answer = expected
            .rewind()
            .map_err(Into::into)
            .and_then(|()| read_limited(expected))
            .context("cannot read the expected output")?;
        let Ok(mut answer) = parse_answer(&answer) else {
            let start = text::shortened(String::from_utf8_lossy(&answer).trim(), 60);
            bail!("the expected output is not one JSON value: `{start}`\n{OWN_MAIN}");
        };
        output.rewind()?;
        let mut given = match read_limited(output).and_then(|bytes| Ok(parse_answer(&bytes)?)) {
            Ok(given) => given,
            Err(error) => {
                let expected = Excerpt::around(expected, 0)?;
                let output = Excerpt::around(output, 0)?;
                let message = match output.size {
                    0 => "the solver ended without an answer".into(),
                    _ => format!("the output is not one JSON value: {error}"),
                };
                return Ok(Some(Difference {
                    expected,
                    output,
                    comparison: Comparison::default(),
                    message,
                    remedy: None,
                }));
            }
        };
        [&mut answer, &mut given].into_iter().for_each(|value| self.sort(value, self.any_order));
        let Some(path) = self.first_mismatch(&answer, &given) else { return Ok(None) };
        let expected = excerpt(&answer, &path)?;
        let output = excerpt(&given, &path)?;
        let description = self.describe(&answer, &given, &path);
        let (hint, remedy) = match given.is_null() {
            true => (Some(NO_RESULT), None),
            false => self.order_hint(input, answer, given).unzip(),
        };
        let message = description + hint.unwrap_or_default();
        let comparison = Comparison { spacing: Spacing::Tokens, ..Comparison::default() };
        Ok(Some(Difference { expected, output, comparison, message, remedy }))
    }

    fn sort(&self, value: &mut Value, any_order: AnyOrder) {
        match value {
            Value::Array(results) if self.is_design => {
                results.iter_mut().for_each(|result| sort(result, any_order))
            }
            _ => sort(value, any_order),
        }
    }

    /// Returns the indices that lead to the first mismatch. The last may be past the end of one of the lists.
    fn first_mismatch(&self, expected: &Value, output: &Value) -> Option<Vec<usize>> {
        let is_same = match (expected, output) {
            (Value::Array(expected), Value::Array(output)) => {
                let inner = |(index, (expected, output))| {
                    Some([vec![index], self.first_mismatch(expected, output)?].concat())
                };
                let at_end =
                    || (expected.len() != output.len()).then(|| vec![expected.len().min(output.len())]);
                return expected.iter().zip(output).enumerate().find_map(inner).or_else(at_end);
            }
            (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => self
                .tolerance
                .unwrap_or(TOLERANCE)
                .admits(a.to_string().as_bytes(), b.to_string().as_bytes(), Dialect::Own),
            _ => expected == output,
        };
        (!is_same).then(Vec::new)
    }

    fn describe(&self, expected: &Value, output: &Value, path: &[usize]) -> String {
        let at = |value: &Value| {
            let inner = path.iter().try_fold(value, |list, &index| list.get(index));
            inner.map_or("the end of the list".into(), |inner| {
                format!("`{}`", text::shortened(&inner.to_string(), 40))
            })
        };
        let place: String = path.iter().map(|index| format!("[{index}]")).collect();
        let place = match self.any_order {
            _ if path.is_empty() => place,
            AnyOrder::None => format!("at {place}: "),
            _ => format!("at {place}, with both sorted: "),
        };
        format!("{place}expected {}, got {}", at(expected), at(output))
    }

    /// Returns a hint and its setting where `any-order` would pass. Where the answer only rearranges a list of the
    /// input, as a sort does, the order is the whole task, and ignoring it would pass any solver.
    fn order_hint(
        &self,
        input: &mut dyn Stream,
        mut expected: Value,
        mut output: Value,
    ) -> Option<(&'static str, &'static str)> {
        let hints = [
            (
                AnyOrder::Outer,
                "; only the order differs, so `any-order = true` would pass",
                "any-order = true",
            ),
            (
                AnyOrder::Deep,
                "; only the order differs, inside the items too, so `any-order = \"deep\"` would pass",
                "any-order = \"deep\"",
            ),
        ];
        let (order, hint, setting) =
            hints.into_iter().filter(|(order, ..)| *order > self.any_order).find(|&(order, ..)| {
                [&mut expected, &mut output].into_iter().for_each(|value| self.sort(value, order));
                self.first_mismatch(&expected, &output).is_none()
            })?;
        let input = input.rewind().ok().and_then(|()| read_limited(input).ok()).unwrap_or_default();
        let is_rearranged = lists_in(&input).any(|mut list| {
            self.sort(&mut list, order);
            self.first_mismatch(&expected, &list).is_none()
        });
        (!is_rearranged).then_some((hint, setting))
    }
}

/// Returns the outermost JSON lists in a case, whether or not its arguments have names.
fn lists_in(mut case: &[u8]) -> impl Iterator<Item = Value> {
    std::iter::from_fn(move || {
        loop {
            case = &case[memchr::memchr2(b'[', b'"', case)?..];
            let mut values = serde_json::Deserializer::from_slice(case).into_iter::<Value>();
            let value = values.next()?.ok()?;
            case = &case[values.byte_offset()..];
            if value.is_array() {
                return Some(value);
            }
        }
    })
}

fn sort(value: &mut Value, any_order: AnyOrder) {
    let Some(items) = value.as_array_mut().filter(|_| any_order != AnyOrder::None) else { return };
    if any_order == AnyOrder::Deep {
        items.iter_mut().for_each(|item| sort(item, any_order));
    }
    items.sort_by(order);
}

fn order(a: &Value, b: &Value) -> Ordering {
    // Adding zero turns -0.0 into 0.0.
    let number = |value: &Value| value.as_f64().unwrap_or_default() + 0.0;
    // Some integers are too large for a float to tell apart.
    let exact =
        |value: &Value| value.as_number().and_then(|exact| exact.as_i128()).unwrap_or(number(value) as i128);
    let kind = |value: &Value| (value.is_array(), value.is_string(), value.is_number(), value.as_bool());
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a
            .iter()
            .zip(b)
            .map(|(a, b)| order(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        _ => kind(a)
            .cmp(&kind(b))
            .then(number(a).total_cmp(&number(b)))
            .then(exact(a).cmp(&exact(b)))
            .then(a.as_str().cmp(&b.as_str())),
    }
}

/// Returns an excerpt of `value` written on one line, around the item that `path` leads to.
fn excerpt(value: &Value, path: &[usize]) -> Result<Excerpt> {
    let mut offset = 0;
    let mut inner = value;
    for &index in path {
        let items = inner.as_array().map_or(&[][..], Vec::as_slice);
        offset += 1 + items.iter().take(index).map(|item| item.to_string().len() + 1).sum::<usize>();
        // Past the last item stands a bracket, and no comma.
        offset -= usize::from(index == items.len() && index > 0);
        inner = &inner[index];
    }
    Ok(Excerpt::around(&mut Cursor::new(format!("{value}\n")), offset as u64)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(any_order: AnyOrder, is_design: bool, expected: &str, output: &str) -> Option<Difference> {
        let comparison = ValueComparison { tolerance: None, any_order, is_design };
        comparison
            .difference(&mut Cursor::new(""), &mut Cursor::new(expected), &mut Cursor::new(output))
            .unwrap()
    }

    #[test]
    fn values_match_or_the_message_locates_the_difference() {
        use AnyOrder::*;
        for (any_order, expected, output, wanted) in [
            (None, "[1, \"\\u00e9\", null]\n\n", "[1,\"é\",null]", ""),
            (None, "[2.00000, 0.33333, 1]", "[2, 0.3333333, 1.00001]", ""),
            (None, "1000.0", "1000.00002", "expected `1000.0`, got `1000.00002`"),
            (
                None,
                "9007199254740993",
                "9007199254740992",
                "expected `9007199254740993`, got `9007199254740992`",
            ),
            (None, "true", "1", "expected `true`, got `1`"),
            (None, "[[]]", "[null]", "at [0]: expected `[]`, got `null`"),
            (None, "[[1],[2,3]]", "[[1],[2,4]]", "at [1][1]: expected `3`, got `4`"),
            (None, "[1]", "[1,2]", "at [1]: expected the end of the list, got `2`"),
            (
                None,
                "[1,2]",
                "[2,1]",
                "at [0]: expected `1`, got `2`; only the order differs, so `any-order = true` would pass",
            ),
            (None, "1", "", "the solver ended without an answer"),
            (None, "1", "1 1", "the output is not one JSON value: trailing characters at line 1 column 3"),
            (Outer, "[[1,2],[3],2.0,1]", "[1.0,[3],2,[1,2]]", ""),
            (Outer, "[1,1,2]", "[2,2,1]", "at [1], with both sorted: expected `1`, got `2`"),
            (Deep, "[[1,2],[0,3]]", "[[3,0],[2,1]]", ""),
        ] {
            let message = compare(any_order, false, expected, output).map(|difference| difference.message);
            assert_eq!(message.unwrap_or_default(), wanted, "{expected} {output}");
        }
        assert!(
            compare(Outer, false, "[[1,2],[3]]", "[[3],[2,1]]")
                .unwrap()
                .message
                .ends_with("`any-order = \"deep\"` would pass")
        );
    }

    #[test]
    fn any_order_is_not_proposed_where_the_task_is_to_rearrange() {
        let comparison = ValueComparison { tolerance: None, any_order: AnyOrder::None, is_design: false };
        for (input, is_proposed) in [
            ("[3,1,2]", false),
            ("[2,3,1]\n5", false),
            ("s = \"[\", other = [7], nums = [3,1,2]", false),
            ("[3,1,2,2]", true),
            ("s = \"[3,1,2]\"", true),
        ] {
            let [mut case, mut expected, mut output] = [input, "[1,2,3]", "[3,1,2]"].map(Cursor::new);
            let difference = comparison.difference(&mut case, &mut expected, &mut output).unwrap().unwrap();
            assert_eq!(difference.message.contains("any-order"), is_proposed, "{input}");
        }
    }

    #[test]
    fn the_calls_of_a_design_keep_their_order() {
        assert!(compare(AnyOrder::Outer, true, "[null,[1,2]]", "[null,[2,1]]").is_none());
        assert!(compare(AnyOrder::Deep, true, "[null,1,2]", "[null,2,1]").is_some());
    }

    #[test]
    fn the_excerpts_point_at_the_difference() {
        let Difference { expected, output, .. } =
            compare(AnyOrder::None, false, "[[10], [20, 30]]", "[[10],[20]]").unwrap();
        assert_eq!((expected.focus.1, output.focus.1), ("[[10],[20,".len(), "[[10],[20".len()));
    }
}
