//! Accepts connections, up to a limit, and passes their requests to the router.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::network::{Network, list_addresses};
use super::{AppState, tls};
use crate::error::{Error, Result};
use crate::{Kiosk, maintenance};

const MAX_CONNECTIONS_PER_PEER: usize = 64;
const MAX_CONNECTIONS: usize = 512;
/// The timeout for a TLS handshake and for a request's headers, and thus for an idle connection.
const HANDSHAKE_AND_HEADER_TIMEOUT: Duration = Duration::from_secs(15);
/// The size of the blocking thread pool. Each thread may hold a database connection.
const MAX_WORKER_THREADS: usize = 32;

/// The connection on which a request arrived.
#[derive(Clone, Copy)]
pub(super) struct ConnectionInfo {
    pub(super) peer: IpAddr,
    pub(super) local: IpAddr,
    pub(super) is_tls: bool,
}

struct Endpoint {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
}

/// A kiosk whose listening sockets are bound.
pub struct Server {
    kiosk: Arc<Kiosk>,
    network: Network,
    /// The HTTP endpoint, followed by the HTTPS endpoint if there is one.
    endpoints: Vec<Endpoint>,
    fingerprint: Option<String>,
}

impl Endpoint {
    fn bind(address: SocketAddr, tls: Option<TlsAcceptor>) -> Result<Self> {
        let flag = if tls.is_some() { "--https" } else { "--listen" };
        let listener = TcpListener::bind(address).map_err(|error| {
            Error::Refused(
                format!("cannot listen on {address}: {error}; choose another with {flag}").into(),
            )
        })?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, tls })
    }

    fn list_urls(&self, path: &str) -> Vec<String> {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let format_url =
            |ip| format!("{scheme}://{}{path}", SocketAddr::new(ip, self.address.port()));
        list_addresses(self.address).into_iter().map(format_url).collect()
    }
}

impl Server {
    /// Binds the addresses in `network`, and loads or creates a certificate if HTTPS is enabled.
    ///
    /// # Errors
    ///
    /// If an address cannot be bound, or the certificate or its key is unusable.
    pub fn bind(kiosk: Kiosk, network: Network) -> Result<Self> {
        let mut endpoints = vec![Endpoint::bind(network.http, None)?];
        let mut fingerprint = None;
        if let Some(address) = network.https {
            let (acceptor, certificate_fingerprint) =
                tls::build_acceptor(&network, &kiosk.store.directories)?;
            endpoints.push(Endpoint::bind(address, Some(acceptor))?);
            fingerprint = Some(certificate_fingerprint);
        }
        Ok(Self { kiosk: kiosk.into(), network, endpoints, fingerprint })
    }

    /// Returns the URLs of the customer's page.
    pub fn customer_urls(&self) -> Vec<String> {
        self.endpoints[0].list_urls("/")
    }

    /// Returns the URLs of the owner's page.
    pub fn owner_urls(&self) -> Vec<String> {
        self.endpoints[self.endpoints.len() - 1].list_urls("/owner")
    }

    /// Returns the code that is required to set the first passphrase, or `None` if one is set.
    ///
    /// # Errors
    ///
    /// If the passphrase's file cannot be read.
    pub fn setup_code(&self) -> Result<Option<&str>> {
        self.kiosk.authenticator.get_setup_code()
    }

    /// Returns the certificate's SHA-256 fingerprint, or `None` if HTTPS is disabled.
    pub fn fingerprint(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    /// Serves requests until the process ends. It is safe to kill the process at any time.
    ///
    /// # Errors
    ///
    /// If the thread pool or the event loop cannot start.
    pub fn run(self) -> Result<()> {
        // The calling thread may be the global rayon pool's only worker, so it must not block in
        // the event loop. While it waits for another pool, it runs the global pool's jobs.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(std::io::Error::other)?.install(|| self.run_event_loop())
    }

    fn run_event_loop(self) -> Result<()> {
        let Self { kiosk, network, endpoints, .. } = self;
        let https = endpoints.get(1).map(|endpoint| endpoint.address);
        let network = Network { http: endpoints[0].address, https, ..network };
        let router = AppState::new(kiosk.clone(), network).into_router();
        std::thread::spawn(move || maintenance::run_maintenance_loop(&kiosk));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(MAX_WORKER_THREADS).build()?.block_on(async {
            let counters = Arc::new(ConnectionCounters::default());
            for Endpoint { listener, tls, .. } in endpoints {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                tokio::spawn(accept_connections(listener, tls, router.clone(), counters.clone()));
            }
            std::future::pending().await
        })
    }
}

/// For each peer, an `Arc` of which each open connection holds a clone.
type ConnectionCounters = Mutex<HashMap<IpAddr, Arc<()>>>;

/// Returns a permit to hold while a connection from `peer` is open, or `None` at either limit.
fn acquire_permit(counters: &ConnectionCounters, peer: IpAddr) -> Option<Arc<()>> {
    let mut counters = counters.lock();
    let count_connections = |counter: &Arc<()>| Arc::strong_count(counter) - 1;
    counters.retain(|_, counter| count_connections(counter) > 0);
    let total_count: usize = counters.values().map(count_connections).sum();
    let counter = counters.entry(peer).or_default();
    (count_connections(counter) < MAX_CONNECTIONS_PER_PEER && total_count < MAX_CONNECTIONS)
        .then(|| counter.clone())
}

async fn accept_connections(
    listener: tokio::net::TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    counters: Arc<ConnectionCounters>,
) {
    loop {
        let accepted = listener.accept().await.and_then(|(stream, peer)| {
            stream.set_nodelay(true)?;
            let [peer, local] =
                [peer, stream.local_addr()?].map(|address| address.ip().to_canonical());
            Ok((stream, ConnectionInfo { peer, local, is_tls: tls.is_some() }))
        });
        let Ok((stream, connection)) = accepted else {
            // The error is transient, such as running out of file descriptors.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Some(permit) = acquire_permit(&counters, connection.peer) else { continue };
        let tls = tls.clone();
        let router = router.clone();
        tokio::spawn(async move {
            let _permit = permit;
            let Some(tls) = tls else { return serve_connection(stream, connection, router).await };
            if let Ok(Ok(stream)) = timeout(HANDSHAKE_AND_HEADER_TIMEOUT, tls.accept(stream)).await
            {
                serve_connection(stream, connection, router).await;
            }
        });
    }
}

async fn serve_connection(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    connection: ConnectionInfo,
    router: Router,
) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(connection);
        router.call(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HANDSHAKE_AND_HEADER_TIMEOUT)
        .max_buf_size(64 << 10);
    // A failed connection affects only its client.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}
