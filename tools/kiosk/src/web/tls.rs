//! Loads the owner's TLS certificate, or creates a self-signed one.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lexmote_train::escape::encode_hex;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use sha2::{Digest, Sha256};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

use super::network::{Network, list_addresses};
use crate::directories::{Folders, write_private_file};
use crate::error::{Result, add_path_context};

const DAY: Duration = Duration::from_secs(24 * 3600);
/// Apple's browsers reject a certificate that is valid for more than 825 days.
const VALIDITY_DAYS: u32 = 820;
/// A self-signed certificate older than this is renewed at the next start.
const RENEWAL_AGE_DAYS: u32 = 365;

/// Returns the TLS acceptor, and its certificate's SHA-256 fingerprint.
pub(super) fn build_acceptor(
    network: &Network,
    directories: &Folders,
) -> Result<(TlsAcceptor, String)> {
    let self_signed_path = directories.data.join("tls.pem");
    let (chain_path, key_path) =
        network.certificate.clone().unwrap_or((self_signed_path.clone(), self_signed_path.clone()));
    if network.certificate.is_none() && !is_fresh(&self_signed_path) {
        write_private_file(
            &self_signed_path,
            create_self_signed_pem(network)
                .map_err(add_path_context(&self_signed_path))?
                .as_bytes(),
        )?;
    }
    let certificates: Vec<_> = CertificateDer::pem_file_iter(&chain_path)
        .and_then(Iterator::collect)
        .map_err(add_path_context(&chain_path))?;
    let leaf_certificate = certificates
        .first()
        .ok_or_else(|| add_path_context(&chain_path)("it holds no PEM certificate"))?;
    let fingerprint = encode_hex(&Sha256::digest(leaf_certificate));
    let private_key =
        PrivateKeyDer::from_pem_file(&key_path).map_err(add_path_context(&key_path))?;
    let config = ServerConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| {
            builder.with_no_client_auth().with_single_cert(certificates, private_key)
        });
    Ok((Arc::new(config.map_err(add_path_context(&key_path))?).into(), fingerprint))
}

fn is_fresh(path: &Path) -> bool {
    let modified_at =
        path.metadata().ok().filter(|file| file.len() > 0).and_then(|file| file.modified().ok());
    modified_at.is_some_and(|modified_at| SystemTime::now() < modified_at + RENEWAL_AGE_DAYS * DAY)
}

fn create_self_signed_pem(network: &Network) -> std::result::Result<String, rcgen::Error> {
    let addresses =
        network.https.into_iter().flat_map(list_addresses).map(|address| address.to_string());
    let names = network.list_host_names().into_iter().filter(|name| name.is_ascii());
    let mut params = CertificateParams::new(names.chain(addresses).collect::<Vec<_>>())?;
    params.distinguished_name.push(DnType::CommonName, "lexmote kiosk");
    params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let now = SystemTime::now();
    params.not_before = (now - DAY).into();
    params.not_after = (now + VALIDITY_DAYS * DAY).into();
    let key = KeyPair::generate()?;
    Ok(params.self_signed(&key)?.pem() + &key.serialize_pem())
}
