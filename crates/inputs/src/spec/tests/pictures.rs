use super::*;
use crate::leetcode::Type;

/// Returns each picture on a line.
fn drawn(spec: &Spec, input: &str) -> String {
    spec.read(input.as_bytes()).map_err(|violation| violation.to_string()).unwrap();
    let line = |picture: Picture| {
        let figure = match picture.figure {
            Figure::Grid { rows } => Vec::from_iter(rows.iter().map(|row| row.join(","))).join(" / "),
            Figure::Points { points } => format!("{points:?}"),
            Figure::Graph { form, vertices, edges } => {
                let labels =
                    Vec::from_iter(vertices.iter().map(|one| format!("{}={}", one.label, one.value)));
                let edges = edges.iter().map(|one| {
                    format!(" {}>{}:{}", vertices[one.from].label, vertices[one.to].label, one.weight)
                });
                format!("{form:?} {}{}", labels.join(" "), edges.collect::<String>())
            }
        };
        picture.sub_test.map(|number| format!("#{number} ")).unwrap_or_default() + &figure
    };
    Vec::from_iter(spec.pictures(input.as_bytes()).into_iter().map(line)).join("\n")
}

#[test]
fn grids_graphs_and_points_are_found_and_their_look_alikes_are_not() {
    let pairs = "n m\nrepeat m:\n a b\n1 <= n, m <= 99\n";
    for (spec, input, wanted) in [
        (GRID, "2 3\nA.#\n..B\n", "A,.,# / .,.,B"),
        ("n m\nrepeat n:\n c[m]\n1 <= n, m <= 9\n0 <= c <= 99", "2 2\n0 10\n1 0\n", "0,10 / 1,0"),
        (TREE, "3\n1 2 7\n3 1 0\n", "Tree 1= 2= 3= 1>2:7 3>1:0"),
        (TREE, "1\n", "Tree 1="),
        ("n\nc[n]\np[n-1]\n1 <= n, c <= 99\ntree(p)", "3\n9 8 7\n1 2\n", "Tree 1=9 2=8 3=7 1>2: 2>3:"),
        (&format!("{pairs}1 <= a, b <= n"), "3 1\n2 1\n", "AsListed 1= 2= 3= 2>1:"),
        (&format!("{pairs}1 <= a, b <= n"), "99 1\n2 1\n", ""),
        (&format!("{pairs}1 <= a <= b <= n"), "3 1\n1 2\n", ""),
        (&format!("{pairs}1 <= a, b <= 10^9"), "3 1\n1 2\n", ""),
        ("n\nrepeat n:\n x y\n1 <= n <= 9\n-9 <= x, y <= 9", "2\n1 -2\n0 3\n", "[[1.0, -2.0], [0.0, 3.0]]"),
        ("t\nrepeat t:\n x y\n1 <= t, x, y <= 9", "2\n1 2\n3 4\n", ""),
        ("t\nrepeat t:\n s\n1 <= t <= 9\ns in [a-z]\nlen(s) = 2", "2\nab\ncd\n", ""),
        (SUMS, "2\n2 1\n1 2\n2 2\n3 4\n", ""),
        (
            "t\nrepeat t:\n n\n repeat n:\n  s\n1 <= t, n <= 9\ns in [01]\nlen(s) = n",
            "2\n1\n0\n2\n01\n10\n",
            "#1 0\n#2 0,1 / 1,0",
        ),
    ] {
        assert_eq!(drawn(&parse(spec), input), wanted, "{spec}");
    }
}

#[test]
fn a_class_has_its_trees_grids_and_edges_drawn() {
    let lists = "1 <= len(NAME) <= 9\nlen(NAME[i]) = 2\n0 <= NAME <= 9";
    for (spec, input, wanted) in [
        ("0 <= len(root) <= 9\n0 <= Node.val <= 9", "root = [1,null,2,3]", "BinaryTree 1= 2= 3= 1>2:R 2>3:L"),
        (&lists.replace("NAME", "grid"), "grid = [[1,0],[0,2]]", "1,0 / 0,2"),
        (
            &(lists.replace("NAME", "edges") + "\n1 <= n <= 9"),
            "n = 3, edges = [[0,1]]",
            "AsListed 0= 1= 2= 0>1:",
        ),
        (&lists.replace("NAME", "intervals"), "intervals = [[1,2],[3,4]]", ""),
    ] {
        let nodes = |name: &str| (name == "root").then_some(Type::Tree);
        let signature = Signature::infer(&[input.as_bytes()], nodes).unwrap();
        assert_eq!(drawn(&Spec::parse_for(spec, Some(&signature)).unwrap(), input), wanted);
    }
}

#[test]
fn any_generated_input_can_be_asked_for_its_pictures() {
    let mut edges_seen = 0;
    for (spec, seed) in
        SPECS.iter().map(|text| parse(text)).flat_map(|spec| (0..8).map(move |seed| (spec.clone(), seed)))
    {
        let Ok(values) = spec.random(seed, 1 + seed, &Cancel::default()) else { continue };
        for picture in spec.pictures(&spec.write(&values)) {
            if let Figure::Graph { vertices, edges, .. } = picture.figure {
                assert!(edges.iter().all(|edge| edge.from.max(edge.to) < vertices.len()));
                edges_seen += edges.len();
            }
        }
    }
    assert!(edges_seen > 50, "{edges_seen}");
}
