//! The base URL at which a customer's phone reaches the kiosk, for QR codes.

use std::net::{IpAddr, SocketAddr};

use axum::http::Uri;
use axum::http::uri::Authority;
use lexmote_train::escape::quote_excerpt;

use super::network::{Network, list_addresses, parse_ip_address};
use crate::error::{Result, refuse};
use crate::locale::message;

/// Returns whether another device can connect to `address`.
fn is_reachable(address: IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    !(is_link_local || address.is_loopback() || address.is_unspecified())
}

/// The addresses and names that other devices can use.
pub(super) struct PublicEndpoints {
    /// URL schemes with their socket addresses, best first.
    endpoints: Vec<(&'static str, SocketAddr)>,
    host_names: Vec<String>,
}

impl PublicEndpoints {
    /// Lists the current addresses of `network`. `owner_address` is the local address that the
    /// owner's browser connected to.
    pub(super) fn list(network: &Network, owner_address: IpAddr) -> Self {
        let listeners = [("http", Some(network.http)), ("https", network.https)];
        let endpoints = listeners
            .into_iter()
            .filter_map(|(scheme, listener)| Some((scheme, listener?)))
            .flat_map(|(scheme, listener)| {
                list_addresses(listener)
                    .into_iter()
                    .map(move |address| (scheme, SocketAddr::new(address, listener.port())))
            });
        Self::new(endpoints.collect(), network.list_host_names(), owner_address)
    }

    fn new(
        mut endpoints: Vec<(&'static str, SocketAddr)>,
        mut host_names: Vec<String>,
        owner_address: IpAddr,
    ) -> Self {
        endpoints.retain(|(_, socket)| is_reachable(socket.ip()));
        // A phone warns about a self-signed certificate. The owner's address is known to work,
        // unlike that of a container's bridge or a VPN.
        endpoints.sort_by_key(|&(scheme, socket)| {
            (scheme != "http", socket.ip() != owner_address, socket.is_ipv6())
        });
        host_names.retain(|name| name != "localhost");
        Self { endpoints, host_names }
    }

    /// Returns the base URL of each endpoint, best first.
    pub(super) fn list_urls(&self) -> Vec<String> {
        self.endpoints.iter().map(|(scheme, socket)| format!("{scheme}://{socket}")).collect()
    }

    /// Returns `saved_url` if there is one, or else the best endpoint's. Fails if the result would
    /// not reach this kiosk from a phone.
    pub(super) fn select_url(&self, saved_url: Option<&str>) -> Result<String> {
        match saved_url {
            Some(url) => self.parse_url(url),
            None => self
                .list_urls()
                .into_iter()
                .next()
                .map_or_else(|| refuse(message!("error-loopback-only")), Ok),
        }
    }

    /// Returns the scheme and authority of `url`. Fails if it has other parts, or a host that the
    /// kiosk does not answer to on the network. Any port is valid, since it may be forwarded.
    pub(super) fn parse_url(&self, url: &str) -> Result<String> {
        let uri = url.trim().parse::<Uri>().unwrap_or_default();
        let has_valid_port =
            uri.port().is_some() || uri.authority().map(Authority::as_str) == uri.host();
        let (Some(scheme @ ("http" | "https")), Some(authority), "/", None, true) = (
            uri.scheme_str(),
            uri.authority(),
            uri.path(),
            uri.query(),
            has_valid_port && !url.contains(['@', '#']),
        ) else {
            return refuse(message!("error-invalid-address", value = quote_excerpt(url)));
        };
        let host = authority.host().to_lowercase();
        let is_served = |address| self.endpoints.iter().any(|(_, socket)| socket.ip() == address);
        match parse_ip_address(authority) {
            Some(address) if is_served(address) => Ok(format!("{scheme}://{authority}")),
            None if self.host_names.contains(&host) => Ok(format!("{scheme}://{authority}")),
            None if host != "localhost" => refuse(message!("error-unknown-host", host = host)),
            _ => refuse(message!("error-unreachable-address", host = host)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_endpoints(owner_address: &str) -> PublicEndpoints {
        let endpoints = [
            ("https", "192.0.2.1:8443"),
            ("http", "127.0.0.1:8080"),
            ("http", "169.254.0.7:8080"),
            ("http", "[fe80::1]:8080"),
            ("http", "[2001:db8::1]:8080"),
            ("http", "192.0.2.1:8080"),
            ("http", "192.0.2.9:8080"),
        ];
        let endpoints = endpoints.map(|(scheme, socket)| (scheme, socket.parse().unwrap()));
        PublicEndpoints::new(
            endpoints.into(),
            vec!["localhost".into()],
            owner_address.parse().unwrap(),
        )
    }

    #[test]
    fn default_url_is_plain_http_on_the_network_address_that_the_owner_uses() {
        for (owner_address, expected_url) in
            [("127.0.0.1", "http://192.0.2.1:8080"), ("192.0.2.9", "http://192.0.2.9:8080")]
        {
            assert_eq!(create_endpoints(owner_address).select_url(None).unwrap(), expected_url);
        }
    }

    #[test]
    fn saved_url_must_have_a_current_network_address() {
        let endpoints = create_endpoints("127.0.0.1");
        for (url, is_valid) in [
            ("http://192.0.2.9", true),
            ("http://[2001:db8::1]:8080/", true),
            ("http://192.0.2.2:8080", false),
            ("http://169.254.0.7:8080", false),
        ] {
            assert_eq!(endpoints.select_url(Some(url)).is_ok(), is_valid, "{url}");
        }
    }
}
