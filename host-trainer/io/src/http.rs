//! The configuration that every HTTP client starts from.

pub use ureq::Error as HttpError;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Returns the base HTTP client configuration, which uses the system's certificates and proxy.
pub fn create_http_config() -> ConfigBuilder<AgentScope> {
    ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
}
