//! The one file that a site is sent.

#[derive(Clone, Default)]
pub struct Upload {
    pub text: String,
    pub file_name: String,
    /// The judge's name for the file's language.
    pub language: String,
    pub main_class: Option<String>,
}
