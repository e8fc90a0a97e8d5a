//! Windows has no fork, so no fork server ever starts.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, bail};
use judge_base::cancel::Cancel;

use super::Stream;
use crate::{Budget, Command, Usage};

pub struct ForkServer;

impl ForkServer {
    pub fn start(_: Command, _: Budget, _: &[(&str, &str)]) -> Result<Self> {
        bail!("Windows has no fork")
    }

    pub fn run(&mut self, _: &[OsString], _: [Stream; 3], _: Duration, _: &Cancel) -> Result<Usage> {
        bail!("Windows has no fork")
    }
}
