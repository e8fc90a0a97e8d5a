//! The JSON form of values, for LeetCode's cases. A signature says where in them each variable lies.

use judge_base::text::{counted, shortened, visible};
use serde_json::{Value, json};

use super::model::{Kind, Spec};
use super::plain;
use super::walk::{Replay, Values};
use crate::leetcode::{self, Type};

/// Which children a tree's node has. The least and the greatest make a path.
pub const CHILDREN: [&str; 4] = ["left", "none", "both", "right"];

#[derive(Clone, Debug)]
pub struct Json {
    pub first: Call,
    pub design: Option<Design>,
    /// Each name that stands for a length, with the argument and the depth in it at which that is found.
    pub lengths: Vec<(usize, usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    pub arguments: Vec<(String, Slot)>,
}

#[derive(Clone, Debug)]
pub struct Design {
    /// The variables for the number of calls, and for which method each is.
    pub count: usize,
    pub choice: usize,
    pub methods: Vec<Call>,
}

#[derive(Clone, Debug)]
pub enum Slot {
    Value {
        var: usize,
        is_quoted: bool,
    },
    /// It has a variable for its length, unless a constraint says what that equals.
    List {
        length: Option<usize>,
        block: usize,
        item: Box<Slot>,
    },
    /// A list whose places differ, such as `[u, v, w]`.
    Row(Vec<Slot>),
    /// A list of rows: the values from left to right, and beside them `CHILDREN` in level order.
    Tree(Box<Slot>),
}

struct Reader<'a> {
    spec: &'a Spec,
    values: Values,
    /// The block and the length of each list that has no variable for it, and its argument.
    fixed: Vec<(usize, usize, &'a str)>,
}

/// Where in an argument, and what is wrong there.
type Misfit = (String, String);

fn misfit(wanted: &str, value: &Value) -> Misfit {
    (String::new(), format!("should be {wanted}, and is `{}`", shortened(&value.to_string(), 40)))
}

impl<'a> Reader<'a> {
    fn call(&mut self, call: &'a Call, values: &[Value]) -> Result<(), String> {
        if values.len() != call.arguments.len() {
            let wanted = counted(call.arguments.len(), "argument");
            return Err(format!("`{}` takes {wanted}, and is given {}", call.name, values.len()));
        }
        call.arguments.iter().zip(values).try_for_each(|((name, slot), value)| {
            self.slot(name, slot, value).map_err(|(path, reason)| format!("`{name}{path}` {reason}"))
        })
    }

    fn slot(&mut self, name: &'a str, slot: &Slot, value: &Value) -> Result<(), Misfit> {
        let items = || value.as_array().ok_or_else(|| misfit("a list", value));
        let slots: &[Slot] = match slot {
            &Slot::Value { var, is_quoted } => return self.value(var, is_quoted, value),
            Slot::Tree(list) => {
                Type::Tree.encode(value, &mut String::new()).map_err(|wrong| (wrong.path, wrong.reason))?;
                return self.slot(name, list, &rows_of_tree(items()?));
            }
            Slot::List { length, block, item } => {
                match length {
                    Some(var) => self.values.0[*var].numbers.push(items()?.len() as i128),
                    None => self.fixed.push((*block, items()?.len(), name)),
                }
                std::slice::from_ref(item)
            }
            Slot::Row(slots) if items()?.len() == slots.len() => slots,
            Slot::Row(slots) => return Err(misfit(&format!("a list of {}", slots.len()), value)),
        };
        slots.iter().cycle().zip(items()?).enumerate().try_for_each(|(index, (slot, item))| {
            self.slot(name, slot, item).map_err(|(path, reason)| (format!("[{index}]{path}"), reason))
        })
    }

    fn value(&mut self, var: usize, is_quoted: bool, value: &Value) -> Result<(), Misfit> {
        let column = &mut self.values.0[var];
        let text = match value {
            Value::String(text) if is_quoted => text.clone(),
            _ if is_quoted => return Err(misfit("a string", value)),
            _ => value.to_string(),
        };
        let number = match &self.spec.vars[var].kind {
            Kind::Text(alphabet) if text.bytes().all(|letter| alphabet.contains(&letter)) => {
                column.letters.extend(text.bytes());
                Ok(text.len() as i128)
            }
            Kind::Text(alphabet) => Err(format!("made of [{}]", visible(alphabet))),
            Kind::Word(words) => (words.iter().position(|word| *word == text).map(|place| place as i128))
                .ok_or_else(|| format!("`{}`", words.join("` or `"))),
            &Kind::Real(places) => (value.as_f64())
                .and_then(|real| plain::real(format!("{real:.0$}", places as usize).as_bytes(), places))
                .ok_or_else(|| "a number".into()),
            _ => plain::integer(text.as_bytes()).ok_or_else(|| "an integer".into()),
        };
        column.numbers.push(number.map_err(|wanted| misfit(&wanted, value))?);
        Ok(())
    }
}

impl Json {
    /// Holds `input` against the signature, and not against the constraints.
    pub fn read(&self, spec: &Spec, input: &[u8]) -> Result<Values, String> {
        let given = leetcode::values_of_case(input).map_err(|error| error.to_string())?;
        let mut reader = Reader { spec, values: Values::empty(spec), fixed: Vec::new() };
        let first = match (&self.design, &given[..]) {
            (None, _) => &given[..],
            (Some(design), [Value::Array(names), Value::Array(lists)])
                if names.len() == lists.len()
                    && names.first().is_some_and(|name| *name == self.first.name) =>
            {
                let arguments =
                    |index: usize| lists[index].as_array().ok_or("arguments have to be in a list");
                reader.values.0[design.count].numbers.push(names.len() as i128 - 1);
                for (index, name) in names.iter().enumerate().skip(1) {
                    let place = design.methods.iter().position(|method| *name == method.name);
                    let place =
                        place.ok_or_else(|| format!("call [{index}] is of {name}, which is no method"))?;
                    reader.values.0[design.choice].numbers.push(place as i128);
                    (reader.call(&design.methods[place], arguments(index)?))
                        .map_err(|message| format!("in call [{index}], {message}"))?;
                }
                arguments(0)?
            }
            _ => {
                return Err(format!(
                    "expected calls that start with `{}`, and their arguments",
                    self.first.name
                ));
            }
        };
        reader.call(&self.first, first)?;
        for &(var, argument, depth) in &self.lengths {
            let inner = (0..depth).try_fold(&first[argument], |list, _| list.get(0));
            let length = inner.map(|inner| match inner {
                Value::Array(items) => items.iter().filter(|item| !item.is_null()).count(),
                _ => inner.as_str().map_or(0, str::len),
            });
            reader.values.0[var].numbers.push(length.map_or(spec.vars[var].range.0, |length| length as i128));
        }
        let singles = singles(&reader.values);
        for (block, length, name) in reader.fixed {
            let wanted = spec.blocks[block].count.value(&singles).unwrap_or(-1);
            if wanted != length as i128 {
                let rule = spec.quote(spec.vars[spec.blocks[block].position].at.line);
                return Err(format!("`{name}` has a list of {length} and not {wanted}, which breaks {rule}"));
            }
        }
        Ok(reader.values)
    }

    /// One value a line, as the site's own box takes it.
    pub fn write(&self, spec: &Spec, values: &Values) -> Vec<u8> {
        let mut writer = Writer { spec, replay: Replay::new(values), singles: singles(values) };
        let mut lines = writer.call(&self.first);
        if let Some(Design { choice, methods, .. }) = &self.design {
            let chosen = values.0[*choice].numbers.iter().map(|&place| &methods[place as usize]);
            let names = [&self.first].into_iter().chain(chosen.clone()).map(|call| json!(call.name));
            let lists = [lines].into_iter().chain(chosen.map(|call| writer.call(call)));
            lines = vec![names.collect(), lists.collect()];
        }
        lines.iter().flat_map(|line| format!("{line}\n").into_bytes()).collect()
    }
}

/// The first value of each variable, which is all that a fixed length depends on.
fn singles(values: &Values) -> Vec<i128> {
    values.0.iter().map(|column| column.numbers.first().copied().unwrap_or_default()).collect()
}

struct Writer<'a> {
    spec: &'a Spec,
    replay: Replay<'a>,
    singles: Vec<i128>,
}

impl Writer<'_> {
    fn call(&mut self, call: &Call) -> Vec<Value> {
        call.arguments.iter().map(|(_, slot)| self.slot(slot)).collect()
    }

    /// Values come only from a walk of the same spec, so none is missing.
    fn slot(&mut self, slot: &Slot) -> Value {
        match slot {
            &Slot::Value { var, is_quoted } => {
                let (number, letters) = self.replay.take(var).unwrap_or_default();
                let mut text = Vec::new();
                plain::write_value(&mut text, &self.spec.vars[var].kind, number, letters);
                let parsed = (!is_quoted).then(|| serde_json::from_slice(&text).ok()).flatten();
                parsed.unwrap_or_else(|| String::from_utf8_lossy(&text).into())
            }
            Slot::List { length, block, item } => {
                let count = match length {
                    Some(var) => self.replay.take(*var).ok().map(|(count, _)| count),
                    None => self.spec.blocks[*block].count.value(&self.singles),
                };
                (0..count.unwrap_or_default()).map(|_| self.slot(item)).collect()
            }
            Slot::Row(slots) => slots.iter().map(|slot| self.slot(slot)).collect(),
            Slot::Tree(list) => tree_of_rows(self.slot(list).as_array().map_or(&[], Vec::as_slice)),
        }
    }
}

/// The nodes of a tree, by their places in level order, from left to right.
fn in_order(children: &[[Option<usize>; 2]]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut above = Vec::new();
    let mut next = (!children.is_empty()).then_some(0);
    loop {
        above.extend(std::iter::successors(next, |&node| children[node][0]));
        let Some(node) = above.pop() else { return order };
        order.push(node);
        next = children[node][1];
    }
}

fn rows_of_tree(items: &[Value]) -> Value {
    let nodes: Vec<&Value> = items.iter().filter(|item| !item.is_null()).collect();
    let mut numbers = 1..;
    let mut places = items.iter().skip(1).map(|item| if item.is_null() { None } else { numbers.next() });
    let children: Vec<_> = nodes.iter().map(|_| [places.next().flatten(), places.next().flatten()]).collect();
    let word = |children: &[Option<usize>; 2]| match children {
        [Some(_), None] => "left",
        [None, None] => "none",
        [Some(_), Some(_)] => "both",
        [None, Some(_)] => "right",
    };
    in_order(&children)
        .into_iter()
        .zip(&children)
        .map(|(node, own)| json!([nodes[node], word(own)]))
        .collect()
}

/// Any `CHILDREN` make a tree: it ends where the nodes do, and not before.
fn tree_of_rows(rows: &[Value]) -> Value {
    let mut children = Vec::new();
    let mut unplaced = 1..rows.len();
    for (node, row) in rows.iter().enumerate() {
        let has_both = row[1] == "both" || (row[1] == "none" && unplaced.start == node + 1);
        children.push(
            ["left", "right"].map(|side| (has_both || row[1] == side).then(|| unplaced.next()).flatten()),
        );
    }
    let mut values = vec![&Value::Null; rows.len()];
    in_order(&children).into_iter().zip(rows).for_each(|(node, row)| values[node] = &row[0]);
    let below = children.iter().flatten().map(|child| child.map_or(&Value::Null, |child| values[child]));
    let mut items: Vec<Value> = values.first().copied().into_iter().chain(below).cloned().collect();
    while items.pop_if(|item| item.is_null()).is_some() {}
    items.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_tree_is_read_as_it_was_written() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let rows: Vec<_> =
                (0..seed % 12).map(|value| json!([value, CHILDREN[random.usize(..4)]])).collect();
            let tree = tree_of_rows(&rows);
            assert!(Type::Tree.encode(&tree, &mut String::new()).is_ok(), "{tree}");
            let read = rows_of_tree(tree.as_array().unwrap());
            let read = read.as_array().unwrap();
            assert!(read.iter().map(|row| &row[0]).eq(rows.iter().map(|row| &row[0])), "{tree}");
            assert_eq!(tree_of_rows(read), tree);
        }
        let rows = rows_of_tree(&[json!(1), Value::Null, json!(3), json!(2)]);
        assert_eq!(rows, json!([[1, "right"], [2, "left"], [3, "none"]]));
    }
}
