//! The local app in which a person labels glyphs or pixels while the model learns.
//!
//! It only serves [`ebl::io::glyph::labelling`] and [`ebl::io::scene::painting`] to a browser on the same machine.

mod error;
mod guard;
mod images;
mod pages;
mod server;
mod session;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

pub use error::Error;
pub use session::{Settings, Task};

use crate::guard::Guard;
use crate::session::Session;

/// An app that holds its port and its folder, and is ready to serve.
pub struct App {
    listener: TcpListener,
    guard: Arc<Guard>,
    session: Arc<Session>,
}

impl App {
    /// Opens the work, and listens on the loopback address. The port 0 stands for any free one.
    pub fn new(settings: Settings, port: u16) -> Result<Self, Error> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| Error::Port(port, error))?;
        let guard = Guard::new(listener.local_addr()?.port())?.into();
        Ok(Self { listener, guard, session: Session::open(settings)?.into() })
    }

    /// Its address, whose secret part lets a browser in.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// An address that leads there once. Give this one to a program, since other users can see its arguments.
    pub fn invitation(&self) -> String {
        self.guard.invitation()
    }

    /// Serves until the process ends. Nothing is lost when it does.
    pub fn run(self) -> Result<(), Error> {
        self.listener.set_nonblocking(true)?;
        let routes = server::routes(self.session, self.guard);
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await };
        Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(serve)?)
    }
}
