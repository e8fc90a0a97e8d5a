//! Luogu sends a statement as JSON, from which a script builds the page.

use std::time::Duration;

use judge_base::limits::KIB;
use serde_json::Value;

use super::tree::{Element, Node};
use super::writer::fenced;
use crate::header::Header;

const SECTIONS: [(&str, &str); 4] = [
    ("background", "题目背景"),
    ("description", "题目描述"),
    ("formatI", "输入格式"),
    ("formatO", "输出格式"),
];

pub fn to_markdown(page: &Element) -> Option<String> {
    // Once the page is built, the JSON may be that of a problem which the user has left.
    let script = page.find("#lentille-context").filter(|_| page.find(".io-sample").is_none())?;
    let [Node::Text(json)] = &script.children[..] else { return None };
    let json: Value = serde_json::from_str(json).ok()?;
    let problem = &json["data"]["problem"];
    let content =
        [&problem["content"], &problem["contenu"]].into_iter().find(|content| content.is_object())?;
    let most = |limit: &str| problem["limits"][limit].as_array()?.iter().filter_map(Value::as_u64).max();
    let names = [&problem["pid"], &content["name"]].map(|name| name.as_str().unwrap_or_default());
    let header = Header {
        title: Some(names.join(" ").replace('\n', " ")),
        time_limit: most("time").map(Duration::from_millis),
        memory_limit: most("memory").map(|size| size.saturating_mul(KIB)),
        ..Header::default()
    };

    let section = |(field, heading): (&str, &str)| {
        let text = content[field].as_str().filter(|text| !text.trim().is_empty())?;
        Some(format!("## {heading}\n\n{text}\n\n"))
    };
    let mut markdown = header.to_string();
    markdown.extend(SECTIONS.into_iter().filter_map(section));
    for (sample, number) in problem["samples"].as_array().into_iter().flatten().zip(1..) {
        let [input, output] = [0, 1].map(|side| fenced(sample[side].as_str().unwrap_or_default()));
        markdown += &format!("## 样例输入 {number}\n\n{input}\n\n## 样例输出 {number}\n\n{output}\n\n");
    }
    markdown.extend(section(("hint", "说明/提示")));
    Some(markdown)
}
