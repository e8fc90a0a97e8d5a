pub mod include;
pub mod rust;
pub mod source;
