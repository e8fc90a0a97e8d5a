//! The signature that a problem's examples show, for as long as there is no class to declare it.

use serde_json::Value;

use super::{Callable, Signature, Type, case};

const INTEGER: Type = Type::Integer { bits: 64, is_signed: true };

impl Signature {
    /// Each example has to name its arguments, which those of a design problem do not. A tree looks like any other
    /// list, so `nodes` tells by a parameter's name whether it is a tree or a linked list.
    pub fn infer(examples: &[&[u8]], nodes: impl Fn(&str) -> Option<Type>) -> Option<Self> {
        let examples =
            examples.iter().map(|example| case::parse(example).ok()).collect::<Option<Vec<_>>>()?;
        let parameter = |(position, argument): (usize, &case::Argument)| {
            let name = argument.name.clone()?;
            let values = examples.iter().map(|arguments| Some(&arguments.get(position)?.value));
            let kind = common_type(&values.collect::<Option<Vec<_>>>()?)?;
            let own = nodes(&name).filter(|_| kind == Type::List(INTEGER.into()));
            Some((name, own.unwrap_or(kind)))
        };
        let parameters = examples.first()?.iter().enumerate().map(parameter).collect::<Option<_>>()?;
        Some(Self { first: Callable { name: String::new(), parameters }, methods: Vec::new() })
    }
}

fn common_type(values: &[&Value]) -> Option<Type> {
    let are_all = |is_kind: fn(&Value) -> bool| values.iter().all(|value| is_kind(value) || value.is_null());
    if are_all(Value::is_i64) {
        Some(INTEGER)
    } else if are_all(Value::is_number) {
        Some(Type::Float)
    } else if are_all(Value::is_boolean) {
        Some(Type::Bool)
    } else if are_all(Value::is_string) {
        Some(Type::Text)
    } else if are_all(Value::is_array) {
        let items: Vec<&Value> = values.iter().filter_map(|value| value.as_array()).flatten().collect();
        Some(Type::List(common_type(&items)?.into()))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn types(examples: &[&str]) -> Option<Vec<Type>> {
        let examples: Vec<&[u8]> = examples.iter().map(|example| example.as_bytes()).collect();
        let signature = Signature::infer(&examples, |name| (name == "root").then_some(Type::Tree))?;
        Some(signature.first.parameters.into_iter().map(|(_, kind)| kind).collect())
    }

    #[test]
    fn all_examples_settle_a_type() {
        let expected = ["[[string]]", "float", "TreeNode"].map(|word| Type::named(word).unwrap());
        let examples = ["a = [], x = 1, root = [1,null,2]", "a = [[\"b\"]], x = 0.5, root = []"];
        assert_eq!(types(&examples).unwrap(), expected);
    }

    #[test]
    fn examples_without_names_or_with_mixed_types_show_no_signature() {
        for examples in [&["[1]\n2"][..], &["a = 1", "a = \"x\""], &["a = 1, b = 2", "a = 1"], &[]] {
            assert_eq!(types(examples), None, "{examples:?}");
        }
    }
}
