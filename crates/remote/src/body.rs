//! Makes the body of a request, and takes the plain text of a reply.

use judge_toolchain::sites::Upload;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// These are all but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub struct Body {
    pub content_type: String,
    pub bytes: Vec<u8>,
}

impl Body {
    pub fn form(fields: &[(&str, &str)]) -> Self {
        let pairs: Vec<_> = fields.iter().map(|(name, value)| format!("{name}={}", encoded(value))).collect();
        Self { content_type: "application/x-www-form-urlencoded".into(), bytes: pairs.join("&").into() }
    }

    /// Makes a form that has `fields`, and then the bundle as a file.
    pub fn upload(fields: &[(&str, &str)], field: &str, upload: &Upload) -> Self {
        let file_name = encoded(&upload.file_name);
        let source = &upload.text;
        let is_taken = |boundary: &str| {
            source.contains(boundary) || fields.iter().any(|(_, value)| value.contains(boundary))
        };
        let boundary =
            (0u64..).map(|number| format!("judge-boundary-{number}-")).find(|boundary| !is_taken(boundary));
        let boundary = boundary.unwrap_or_default();
        let part = |name: &str, more: &str, value: &str| {
            format!(
                "--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"{more}\r\n\r\n{value}\r\n"
            )
        };
        let mut body: String = fields.iter().map(|(name, value)| part(name, "", value)).collect();
        body += &part(
            field,
            &format!("; filename=\"{file_name}\"\r\nContent-Type: application/octet-stream"),
            source,
        );
        body += &format!("--{boundary}--\r\n");
        Self { content_type: format!("multipart/form-data; boundary={boundary}"), bytes: body.into() }
    }
}

/// Returns `text` as one part of an address or a form.
pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// Returns the text of some HTML, with `gap` in the place of each tag.
pub fn without_markup(html: &str, gap: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text.extend(piece.split_once('>').map_or(["<", piece], |(_, after)| [gap, after]));
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#039;", "'"),
        ("&#39;", "'"),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    entities.into_iter().fold(text, |text, (entity, character)| text.replace(entity, character))
}
