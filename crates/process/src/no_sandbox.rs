//! Stands in for the sandbox on systems that have none.
#![cfg_attr(windows, allow(dead_code))]

use std::io;
use std::path::Path;

use crate::Policy;

const REASON: &str = "only Linux has one";

pub fn check_sandbox() -> Result<(), String> {
    Err(REASON.into())
}

pub enum Sandbox {}

impl Sandbox {
    pub fn enter(_: Option<Self>, _: Policy) -> io::Result<Self> {
        Err(io::Error::other(REASON))
    }

    pub fn is_for_compiler(&self) -> bool {
        match *self {}
    }

    pub fn restriction(&mut self, _: &Path, _: &Path) -> io::Result<Restriction> {
        match *self {}
    }
}

pub enum Restriction {}

impl Restriction {
    pub fn apply(&mut self) -> io::Result<()> {
        match *self {}
    }
}
