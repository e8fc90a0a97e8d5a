//! Finds what can be drawn of a small input: its grids, graphs and points.

mod from_json;
mod from_layout;

use std::collections::BTreeSet;

use serde::Serialize;

use super::model::{Property, Spec};

/// Anything larger is no easier to see than to read.
const LARGEST_INPUT: usize = 16 << 10;
const LONGEST_SIDE: usize = 40;
const MOST_VERTICES: usize = 40;
const MOST_EDGES: usize = 80;
const MOST_POINTS: usize = 100;

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    /// `sub_test` counts from 1.
    pub sub_test: Option<usize>,
    #[serde(flatten)]
    pub figure: Figure,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Figure {
    Grid { rows: Vec<Vec<String>> },
    Graph { form: GraphForm, vertices: Vec<Vertex>, edges: Vec<Edge> },
    Points { points: Vec<[f64; 2]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GraphForm {
    Tree,
    /// The weight of each edge is `L` or `R`.
    BinaryTree,
    Undirected,
    Directed,
    /// The spec does not say whether the edges have a direction.
    AsListed,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Vertex {
    pub label: String,
    pub value: String,
}

/// The ends of an edge are indices of vertices.
#[derive(Debug, PartialEq, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub weight: String,
}

impl Spec {
    /// Returns nothing for an input that is large, or that the spec rejects.
    pub fn pictures(&self, input: &[u8]) -> Vec<Picture> {
        let values = (input.len() <= LARGEST_INPUT).then(|| self.read(input).ok()).flatten();
        let mut pictures = match (&self.json, values) {
            (_, None) => Vec::new(),
            (Some(json), _) => from_json::pictures(self, json, input),
            (None, Some(values)) => from_layout::pictures(self, &values),
        };
        pictures.retain(|picture| picture.figure.is_small());
        pictures
    }
}

impl GraphForm {
    fn of(properties: &[Property]) -> Self {
        let has = |property| properties.contains(&property);
        if has(Property::Dag) || has(Property::Reaches) {
            Self::Directed
        } else if has(Property::Tree) {
            Self::Tree
        } else if has(Property::Connected) {
            Self::Undirected
        } else {
            Self::AsListed
        }
    }
}

impl Figure {
    /// The vertices are `names` and the ends of the edges. `values` belong to them in their order.
    fn graph(
        form: GraphForm,
        names: impl Iterator<Item = i128>,
        values: &[String],
        edges: Vec<(i128, i128, String)>,
    ) -> Self {
        let ends = edges.iter().flat_map(|&(from, to, _)| [from, to]);
        let names = Vec::from_iter(BTreeSet::from_iter(names.take(MOST_VERTICES + 1).chain(ends)));
        let index = |name| names.partition_point(|&other| other < name);
        let vertex = |(index, name): (usize, &i128)| Vertex {
            label: name.to_string(),
            value: values.get(index).filter(|_| values.len() == names.len()).cloned().unwrap_or_default(),
        };
        let edge = |(from, to, weight)| Edge { from: index(from), to: index(to), weight };
        Self::Graph {
            form,
            vertices: names.iter().enumerate().map(vertex).collect(),
            edges: edges.into_iter().map(edge).collect(),
        }
    }

    fn is_small(&self) -> bool {
        match self {
            Self::Grid { rows } => {
                let width = rows.first().map_or(0, Vec::len);
                (1..=LONGEST_SIDE).contains(&width)
                    && rows.len() <= LONGEST_SIDE
                    && rows.iter().all(|row| row.len() == width)
            }
            Self::Graph { vertices, edges, .. } => {
                (1..=MOST_VERTICES).contains(&vertices.len()) && edges.len() <= MOST_EDGES
            }
            Self::Points { points } => (1..=MOST_POINTS).contains(&points.len()),
        }
    }
}

fn letters(text: &str) -> Vec<String> {
    text.chars().map(String::from).collect()
}
