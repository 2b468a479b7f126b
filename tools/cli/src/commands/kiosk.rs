use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lexmote_kiosk::{Folders, Network, Server, set_passphrase};
use lexmote_train::files::read_model;

use crate::args::get_home_directory;
use crate::console;

/// Serve the feedback kiosk: a web page for customers, and a dashboard for the owner
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexmote kiosk\n  lexmote kiosk --name \"Kedai Kopi\" --lang id --listen 0.0.0.0:8080"
)]
pub struct Kiosk {
    #[command(subcommand)]
    subcommand: Option<KioskSubcommand>,
    /// Directory of the reviews and settings [default: kiosk, in lexmote's data directory]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// Directory of the backups, preferably on another disk [default: backups, in --data]
    #[arg(long, value_name = "DIR", global = true)]
    backups: Option<PathBuf>,
    /// Set the name on the customer's page; a later change in Settings overrides it
    #[arg(long)]
    name: Option<String>,
    /// Set the default language: en, id, es, fr, de, pt, or one with a message file; a later change in Settings overrides it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// Serve only these languages, besides --lang; a later change in Settings overrides it [default: all built-in ones]
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    languages: Option<Vec<String>>,
    /// Use this model for the default language; it must predict sentiment, and may have topic tasks
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    #[command(flatten)]
    network: NetworkArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
struct NetworkArgs {
    /// HTTP address and port, or only a port; 0.0.0.0:8080 accepts connections from other devices
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = parse_socket_address)]
    listen: SocketAddr,
    /// HTTPS address and port, or only a port [default: port 8443, if --listen accepts other devices]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_socket_address)]
    https: Option<SocketAddr>,
    /// A host name to accept, besides this computer's; repeatable
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
    /// A certificate chain in PEM [default: a self-signed certificate]
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Rate limit per minute and IP address, for reviews and for calls of /api/classify
    #[arg(long, value_name = "N", default_value_t = Network::DEFAULT_RATE, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
}

#[derive(clap::Subcommand)]
enum KioskSubcommand {
    /// Set or reset the owner's passphrase; the reviews are preserved, and the kiosk may be running
    #[command(after_help = "Example:\n  lexmote kiosk passphrase")]
    Passphrase,
    /// Replace a stopped kiosk's database with a backup; the replaced database is preserved
    #[command(after_help = "Example:\n  lexmote kiosk restore daily-2027-01-31T070000+0000.sqlite")]
    Restore {
        /// A file, or a file name in the backup directory
        backup: PathBuf,
    },
}

/// Parses `ADDRESS:PORT`, or a bare port on the loopback address.
fn parse_socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse()
        .or_else(|_| text.parse().map(|port| (Ipv4Addr::LOCALHOST, port).into()))
        .map_err(|_| "expected an address and a port, as in 0.0.0.0:8080")
}

impl Kiosk {
    pub fn run(self) -> Result<()> {
        let data_directory = match &self.data {
            Some(path) => path.clone(),
            None => get_home_directory()?.join("kiosk"),
        };
        let mut directories = Folders::at(&data_directory);
        directories.backups = self.backups.clone().unwrap_or(directories.backups);
        match &self.subcommand {
            None => return self.serve(&directories),
            Some(KioskSubcommand::Passphrase) => {
                lexmote_kiosk::Kiosk::check_exists(&directories)?;
                set_passphrase(&directories, &read_passphrase()?)?;
                console::print_line(&format!(
                    "the passphrase of the kiosk in {} is set",
                    data_directory.display()
                ))?;
            }
            Some(KioskSubcommand::Restore { backup }) => {
                let named_backup = directories.backups.join(backup);
                let backup =
                    if !backup.exists() && named_backup.exists() { &named_backup } else { backup };
                let replaced_path = lexmote_kiosk::Kiosk::restore(&directories, backup)?;
                console::print_line(&format!(
                    "restored; what was there is in {}",
                    replaced_path.display()
                ))?;
            }
        }
        Ok(())
    }

    fn serve(self, directories: &Folders) -> Result<()> {
        let NetworkArgs { listen, https, host, cert, key, rate } = self.network;
        let defaults = Network::on(listen);
        let https = https.or(defaults.https);
        let certificate = cert.zip(key);
        ensure!(
            https.is_some() || certificate.is_none(),
            "--cert needs --https, or --listen on a network"
        );
        let network = Network { https, hosts: host, certificate, rate, ..defaults };

        let model = self
            .model
            .map(|path| read_model(&path).map(|bytes| (path.display().to_string(), bytes)));
        let model = model.transpose()?;
        let kiosk = lexmote_kiosk::Kiosk::open(directories)?;
        for note in kiosk.apply_startup_options(
            self.name.as_deref(),
            self.lang.as_deref(),
            self.languages.as_deref(),
            model,
        )? {
            console::print_notice("note", &note);
        }
        let server = Server::bind(kiosk, network)?;
        let setup_code =
            server.setup_code()?.map(|code| format!("{code}  (to choose the owner's passphrase)"));
        let properties = [
            ("customers", Some(server.customer_urls().join("  "))),
            ("owner", Some(server.owner_urls().join("  "))),
            ("set-up code", setup_code),
            ("certificate", server.fingerprint().map(|digest| format!("SHA-256 {digest}"))),
            ("data", Some(directories.data.display().to_string())),
        ];
        for (name, value) in properties {
            if let Some(value) = value {
                console::print_line(&format!("{name:12} {value}"))?;
            }
        }
        Ok(server.run()?)
    }
}

/// Prompts twice without echo on a terminal, and otherwise reads one line of standard input.
fn read_passphrase() -> Result<String> {
    if !io::stdin().is_terminal() {
        return Ok(io::stdin().lines().next().transpose()?.unwrap_or_default());
    }
    let passphrase = rpassword::prompt_password("New passphrase: ")?;
    ensure!(
        passphrase == rpassword::prompt_password("Repeat the passphrase: ")?,
        "the two passphrases differ"
    );
    Ok(passphrase)
}
