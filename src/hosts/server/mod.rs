//! `houserules serve`: carries the page and its requests to `table` over HTTP.

mod guard;
mod native;
mod private_folder;
mod routes;

pub use private_folder::{PRIVATE_FOLDER, PrivateFolder};

use guard::HostNames;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use native::NativePlatform;
use routes::HttpRouter;
use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use table::{Lobby, LobbySettings};
use tokio::runtime::Runtime;

/// Rules are compiled and played on these, as the threads that answer requests must never wait.
const MOST_WORKING_THREADS: usize = 16;
/// A connection that sends nothing, or half a request, is closed after this long.
const LONGEST_WAIT_FOR_HEADERS: Duration = Duration::from_secs(10);
/// Accepting fails while the process is out of file handles, which other connections will give back.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

pub struct Server {
    listener: TcpListener,
    runtime: Runtime,
    router: Arc<HttpRouter>,
}

impl Server {
    /// `names` are those by which browsers may reach it, besides `localhost` and its addresses.
    pub fn new(
        listener: TcpListener,
        settings: LobbySettings,
        names: Vec<String>,
        stack_bytes: usize,
    ) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .max_blocking_threads(MOST_WORKING_THREADS)
            .thread_stack_size(stack_bytes)
            .enable_all()
            .build()?;
        let platform = Arc::new(NativePlatform::new(runtime.handle().clone()));
        let host_names = HostNames { names, is_loopback: listener.local_addr()?.ip().is_loopback() };
        let router = Arc::new(HttpRouter::new(Lobby::new(platform.clone(), settings)?, platform, host_names));
        Ok(Self { listener, runtime, router })
    }

    /// The address whose holder may start games, and read and write rule files.
    pub fn owner_link(&self) -> io::Result<String> {
        let bound = self.listener.local_addr()?;
        let host = match self.router.host_names.names.first() {
            Some(name) => format!("{name}:{}", bound.port()),
            None if bound.ip().is_unspecified() => SocketAddr::from(([127, 0, 0, 1], bound.port())).to_string(),
            None => bound.to_string(),
        };
        Ok(format!("http://{host}/#owner={}", self.router.lobby.owner_key()))
    }

    /// Opens the tables and drafts that were kept, and says what is wrong with each that cannot be.
    pub fn restore(&self) -> Vec<String> {
        self.router.lobby.restore()
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        self.runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(converse(self.router.clone(), stream))),
                    Err(_) => tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
                }
            }
        })
    }
}

async fn converse(router: Arc<HttpRouter>, stream: tokio::net::TcpStream) {
    let service = service_fn(|request| async { Ok::<_, Infallible>(router.respond(request).await) });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_WAIT_FOR_HEADERS);
    // A connection that breaks concerns only its own browser.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}
