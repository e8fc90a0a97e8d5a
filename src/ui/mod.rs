//! `judge ui` is one more caller of the session, and the page one more subscriber.
//!
//! The `Controller` runs on the main thread. It starts a job for each save and each `Order`, and puts the events into
//! the `State`. The server's threads hand out that state as it changes, and carry out each `Edit` of the user's files,
//! which the controller then sees as it would any save.

mod address;
mod controller;
mod edit;
mod jobs;
mod open_problem;
mod routes;
mod state;
mod upload;
mod view;

use std::convert::Infallible;
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;
use judge_engine::session::Session;
use judge_engine::workspace::Workspace;
use judge_remote::loopback::{self, Server};

use address::Address;
use controller::{Controller, Order};
use routes::Routes;
use state::Shared;

pub struct Ui {
    server: Server,
    routes: Arc<Routes>,
    orders: mpsc::Receiver<Order>,
}

impl Ui {
    /// Takes the address of last time if its port is free, so that a page which is still open comes back.
    pub fn serve(workspace: &Workspace, stop: &Cancel) -> Result<Self> {
        let at = |address: Address| {
            let (sender, orders) = mpsc::channel();
            let routes = Arc::new(Routes::new(address.secret, Shared::new(workspace), sender, stop.clone())?);
            let (for_heads, for_requests) = (routes.clone(), routes.clone());
            let server = loopback::serve(
                address.port,
                move |head| for_heads.admits(head),
                move |request, reply| _ = for_requests.answer(&request, reply),
            );
            anyhow::Ok(Self {
                server: server.context("cannot listen on the loopback address")?,
                routes,
                orders,
            })
        };
        if let Some(ui) = Address::load(workspace).and_then(|address| at(address).ok()) {
            return Ok(ui);
        }
        let ui = at(Address { port: 0, secret: address::new_secret()? })?;
        if let Err(error) =
            (Address { port: ui.server.port, secret: ui.routes.secret.clone() }).save(workspace)
        {
            ui.routes.shared.change(|state| {
                state.say("warning", format!("the address will change next time: {error:#}"))
            });
        }
        Ok(ui)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.server.port, self.routes.secret)
    }

    /// Other users can read a browser's command line, so the address on it leads to the real one only once.
    pub fn address_for_one_visit(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.server.port, self.routes.ticket)
    }

    /// Goes on until the session is stopped.
    pub fn run(&self, workspace: &Workspace, session: &Session) -> Result<Infallible> {
        let template = workspace.template(None)?;
        let mut controller = Controller::new(workspace, &template, session, &self.routes.shared)?;
        loop {
            session.stop.check()?;
            controller.take_turn(&self.orders);
        }
    }
}
