//! The addresses and host names on which a kiosk is served.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use axum::http::uri::Authority;

const DEFAULT_HTTPS_PORT: u16 = 8443;

/// A server's network configuration.
#[derive(Clone, Debug)]
pub struct Network {
    /// The address for plain HTTP, which serves the owner's pages only over loopback.
    pub http: SocketAddr,
    /// The address for HTTPS, which serves all pages.
    pub https: Option<SocketAddr>,
    /// Host names to accept, besides `localhost` and this computer's host name.
    pub hosts: Vec<String>,
    /// The PEM files of a certificate chain and its key. `None` uses a self-signed certificate.
    pub certificate: Option<(PathBuf, PathBuf)>,
    /// The maximum number of reviews per minute from one address. API calls have a separate limit
    /// of the same size.
    pub rate: u32,
}

impl Network {
    /// The default value of [`Self::rate`].
    pub const DEFAULT_RATE: u32 = 1200;

    /// Serves HTTP on `http`, and HTTPS on port 8443 unless `http` is a loopback address.
    pub fn on(http: SocketAddr) -> Self {
        let https =
            (!http.ip().is_loopback()).then(|| SocketAddr::new(http.ip(), DEFAULT_HTTPS_PORT));
        Self { http, https, hosts: Vec::new(), certificate: None, rate: Self::DEFAULT_RATE }
    }

    /// Returns all accepted host names, in lower case.
    pub(super) fn list_host_names(&self) -> Vec<String> {
        let host_name = gethostname::gethostname().to_string_lossy().into_owned();
        let default_names = [
            "localhost".into(),
            format!("{}.local", host_name.trim_end_matches(".local")),
            host_name,
        ];
        self.hosts.iter().chain(&default_names).map(|name| name.to_lowercase()).collect()
    }
}

pub(super) fn parse_ip_address(host: &Authority) -> Option<IpAddr> {
    host.host().trim_matches(['[', ']']).parse().ok()
}

/// Returns the IP addresses at which `listener` is reachable, with loopback addresses last.
pub(super) fn list_addresses(listener: SocketAddr) -> Vec<IpAddr> {
    if !listener.ip().is_unspecified() {
        return vec![listener.ip()];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let mut addresses: Vec<_> = interfaces
        .map(|interface| interface.ip())
        .filter(|ip| ip.is_ipv4() || listener.is_ipv6())
        .collect();
    addresses.sort_by_key(IpAddr::is_loopback);
    addresses
}
