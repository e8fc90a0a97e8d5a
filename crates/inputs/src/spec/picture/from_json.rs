//! Finds the figures among the arguments of a LeetCode case, by their types, predicates and customary names.

use serde_json::Value;

use super::{Edge, Figure, GraphForm, Picture, Vertex, letters};
use crate::leetcode::values_of_case;
use crate::spec::json::{Json, Slot};
use crate::spec::model::Spec;

const EDGES: [&str; 6] = ["edges", "connections", "roads", "prerequisites", "flights", "times"];
const POINTS: [&str; 2] = ["points", "coordinates"];
const GRIDS: [&str; 7] = ["grid", "board", "mat", "maze", "image", "heights", "land"];

pub fn pictures(spec: &Spec, json: &Json, input: &[u8]) -> Vec<Picture> {
    let values = values_of_case(input).ok().filter(|_| json.design.is_none()).unwrap_or_default();
    let arguments = || json.first.arguments.iter().zip(&values);
    let count = arguments().find(|((name, _), _)| name == "n").and_then(|(_, value)| value.as_i64());
    let figure = |((name, slot), value): (&(String, Slot), &Value)| {
        let items = value.as_array()?;
        let Slot::List { block, .. } = slot else {
            return matches!(slot, Slot::Tree(_)).then(|| binary_tree(items));
        };
        let is_among = |names: &[&str]| names.iter().any(|known| name.to_lowercase().contains(known));
        let properties = spec.blocks[*block].predicates.iter().map(|one| one.property);
        let properties = Vec::from_iter(properties.filter(|property| property.is_of_graph()));
        if is_among(&EDGES) || !properties.is_empty() {
            graph(GraphForm::of(&properties), items, count)
        } else if is_among(&POINTS) {
            Some(Figure::Points { points: serde_json::from_value(value.clone()).ok()? })
        } else {
            grid(items).filter(|_| is_among(&GRIDS))
        }
    };
    arguments().filter_map(figure).map(|figure| Picture { sub_test: None, figure }).collect()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn grid(rows: &[Value]) -> Option<Figure> {
    let row = |row: &Value| match row {
        Value::String(row) => Some(letters(row)),
        _ => Some(row.as_array()?.iter().map(text).collect()),
    };
    Some(Figure::Grid { rows: rows.iter().map(row).collect::<Option<_>>()? })
}

/// `count` is the number of vertices. Those with no edge are drawn only where the edges show how they are numbered.
fn graph(form: GraphForm, rows: &[Value], count: Option<i64>) -> Option<Figure> {
    let edge = |row: &Value| {
        let [from, to, rest @ ..] = &row.as_array()?[..] else { return None };
        Some((from.as_i64()?.into(), to.as_i64()?.into(), Vec::from_iter(rest.iter().map(text)).join(", ")))
    };
    let edges: Vec<(i128, i128, String)> = rows.iter().map(edge).collect::<Option<_>>()?;
    let has = |vertex| edges.iter().any(|&(from, to, _)| from == vertex || to == vertex);
    let names = match count.map(i128::from) {
        Some(count) if has(0) => 0..count,
        Some(count) if has(count) => 1..count + 1,
        _ => 0..0,
    };
    Some(Figure::graph(form, names, &[], edges))
}

/// `items` are in level order, with a null for each missing child.
fn binary_tree(items: &[Value]) -> Figure {
    let mut vertices = Vec::new();
    let mut edges = Vec::new();
    for (place, item) in items.iter().enumerate().filter(|(_, item)| !item.is_null()) {
        if let Some(child) = place.checked_sub(1) {
            edges.push(Edge { from: child / 2, to: vertices.len(), weight: ["L", "R"][child % 2].into() });
        }
        vertices.push(Vertex { label: text(item), value: String::new() });
    }
    Figure::Graph { form: GraphForm::BinaryTree, vertices, edges }
}
