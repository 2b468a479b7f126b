//! The owner's commands, and their signatures.

use ed25519_compact::PublicKey;
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// An Ed25519 signature, in two halves.
pub type Signature = [[u8; 32]; 2];

/// The owner's Ed25519 public keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keys {
    /// Verifies updates, and every command except [`Command::ReplaceKeys`].
    pub working: [u8; 32],
    /// Verifies [`Command::ReplaceKeys`].
    pub recovery: [u8; 32],
}

impl Keys {
    /// Checks that `signature` is `key`'s signature of `message`. Not inlined, so that its 6 KiB of
    /// stack are held only while it runs.
    #[inline(never)]
    pub(crate) fn verify(key: [u8; 32], message: &[u8], signature: &[u8]) -> Result<(), Refusal> {
        ed25519_compact::Signature::from_slice(signature)
            .and_then(|signature| PublicKey::new(key).verify(message, &signature))
            .map_err(|_| Refusal::NotAuthorized)
    }
}

/// A nonce that makes a signature valid once, on one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge {
    /// The chip's unique id.
    pub device_id: u64,
    /// A random number from the flash image, which distinguishes chips that have no id.
    pub salt: u64,
    /// A counter in flash that is incremented before each command is executed.
    pub counter: u64,
}

/// A request that requires the owner's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Activate the model in the inactive slot.
    RollBack,
    /// Send a batch of the reviews that have not been cleared.
    ReadLog {
        /// Only reviews with a higher sequence number are sent.
        after: u32,
    },
    /// Allow reviews that the host has saved to be erased.
    ClearLog {
        /// The highest sequence number that may be erased.
        through: u32,
    },
    /// Replace the owner's public keys.
    ReplaceKeys(Keys),
}

impl Command {
    /// Returns the bytes to sign for this command and `challenge`. Their magic number differs from
    /// an update header's, so neither signature is valid for the other.
    pub fn encode_message(&self, challenge: &Challenge) -> [u8; 104] {
        let mut message = [0; 104];
        let written = postcard::to_slice(&(b"\x89LXC", challenge, self), &mut message);
        assert!(written.is_ok(), "an encoded command exceeds 104 bytes");
        message
    }
}
