//! The layout that the samples suggest, for a statement whose own was not understood.

use judge_inputs::spec::{Field, Item};

use super::formula::Expr;
use super::layout::{Layout, Node, Variable};

impl Layout {
    /// Takes a layout that was drafted from the samples, and gives it the names of `stated` as far as the two agree.
    pub fn of_draft(items: &[Item], stated: &[Variable]) -> Option<Self> {
        let mut layout = Self::default();
        layout.nodes = layout.nodes_of(items)?;
        let agrees = |(own, other): &(&Variable, &Variable)| own.length.is_some() == other.length.is_some();
        let pairs = layout.variables.iter().zip(stated).take_while(agrees);
        let mut renamed: Vec<Variable> = pairs
            .map(|(own, other)| Variable { length: own.length.clone(), is_row: false, ..other.clone() })
            .collect();
        for own in &layout.variables[renamed.len()..] {
            let is_taken = renamed.iter().any(|other| other.stem == own.stem && other.branch.is_none());
            renamed.push(Variable { stem: own.stem.repeat(1 + usize::from(is_taken)), ..own.clone() });
        }
        let new_name =
            |old: &str| Some(renamed[layout.variables.iter().position(|own| own.stem == old)?].name());
        let lengths: Vec<_> =
            renamed.iter().map(|own| own.length.as_ref().map(|length| rename(length, &new_name))).collect();
        let nodes = layout.nodes.iter().map(|node| rename_counts(node, &new_name)).collect();
        let variables =
            renamed.iter().zip(lengths).map(|(own, length)| Variable { length, ..own.clone() }).collect();
        Some(Self { nodes, variables })
    }

    fn nodes_of(&mut self, items: &[Item]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        for item in items {
            nodes.push(match item {
                Item::Line(fields) => Node::Line(self.line_of(fields, None)?),
                Item::Repeat(count, body) => {
                    Node::Repeat(super::tokens::formula(count)?, self.nodes_of(body)?)
                }
                Item::Either(branches) => {
                    let mut branch = |fields: &Vec<Field>| match fields.split_first()? {
                        (Field::Word(word), rest) => Some((word.clone(), self.line_of(rest, Some(word))?)),
                        _ => None,
                    };
                    Node::Either(branches.iter().map(&mut branch).collect::<Option<_>>()?)
                }
            });
        }
        Some(nodes)
    }

    fn line_of(&mut self, fields: &[Field], branch: Option<&String>) -> Option<Vec<usize>> {
        let mut declare = |field: &Field| {
            let (stem, length) = match field {
                Field::Value(name) => (name.clone(), None),
                Field::Array(name, length) => (name.clone(), Some(super::tokens::formula(length)?)),
                Field::Word(_) => return None,
            };
            Some(self.declare(Variable { stem, length, branch: branch.cloned(), ..Variable::default() }))
        };
        fields.iter().map(&mut declare).collect()
    }
}

fn rename(expr: &Expr, new_name: &dyn Fn(&str) -> Option<String>) -> Expr {
    match expr.as_name().and_then(|name| new_name(&name.stem)) {
        Some(name) => Expr::name(&name),
        None => expr.map(&mut |part| Some(rename(part, new_name))).unwrap_or_else(|| expr.clone()),
    }
}

fn rename_counts(node: &Node, new_name: &dyn Fn(&str) -> Option<String>) -> Node {
    match node {
        Node::Repeat(count, body) => Node::Repeat(
            rename(count, new_name),
            body.iter().map(|inner| rename_counts(inner, new_name)).collect(),
        ),
        other => other.clone(),
    }
}
