//! An upload is the one file that a site is sent.

#[derive(Clone, Default)]
pub struct Upload {
    pub text: String,
    pub file_name: String,
    /// The language goes by the judge's name for it.
    pub language: String,
    pub main_class: Option<String>,
}
