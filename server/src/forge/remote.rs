//! Turns the URL that a repository is cloned from into the address of its web page.

use gix_url::{Scheme, Url};

use super::software::ForgeSoftware;

/// The forges for which people give SSH aliases such as `github.com-work`.
const PUBLIC_HOSTS: [&str; 3] = ["github.com", "gitlab.com", BITBUCKET_CLOUD];
/// A Bitbucket on any other host is self-hosted, and has other addresses.
const BITBUCKET_CLOUD: &str = "bitbucket.org";

pub struct HomePage {
    /// For example `https://github.com/shop/billing`. It never holds credentials.
    pub url: String,
    pub software: ForgeSoftware,
}

impl HomePage {
    /// Returns `None` for a local path, and for a URL with characters that no forge's address has.
    /// The result is put into HTML and Markdown, so it must be free of quotes and brackets.
    pub fn of_remote(remote_url: &str) -> Option<HomePage> {
        let Ok(remote) = gix_url::parse(remote_url.trim()) else {
            // The error quotes the URL, which may hold a password.
            tracing::debug!("the URL of a remote does not parse, so it gives no links");
            return None;
        };
        let host = web_host(&remote)?;
        let software = ForgeSoftware::of_host(&host);
        let mut path = repository_path(&remote);
        if software == ForgeSoftware::Bitbucket && host != BITBUCKET_CLOUD {
            path = bitbucket_server_path(path);
        }
        if !is_alphanumeric_or(&host, ".-:") || !is_alphanumeric_or(&path, "/._-~%+") {
            return None;
        }

        let scheme = match remote.scheme {
            Scheme::Http => "http",
            _ => "https",
        };
        Some(HomePage {
            url: format!("{scheme}://{host}/{path}"),
            software,
        })
    }
}

/// The host that serves the web pages, with its port if the remote is on the web itself.
fn web_host(remote: &Url) -> Option<String> {
    let host = remote.host()?.to_ascii_lowercase();
    match remote.scheme {
        Scheme::Http | Scheme::Https => match remote.port {
            Some(port) => Some(format!("{host}:{port}")),
            None => Some(host),
        },
        Scheme::Ssh | Scheme::Git => host_behind_ssh(&host).map(str::to_owned),
        _ => None,
    }
}

/// `github.com` for `ssh.github.com` or `github.com-work`. A name without a dot is an alias that
/// only SSH can resolve.
fn host_behind_ssh(ssh_host: &str) -> Option<&str> {
    let without_service = ssh_host
        .strip_prefix("ssh.")
        .or_else(|| ssh_host.strip_prefix("altssh."))
        .unwrap_or(ssh_host);
    for public_host in PUBLIC_HOSTS {
        if let Some(suffix) = without_service.strip_prefix(public_host)
            && (suffix.is_empty() || suffix.starts_with('-'))
        {
            return Some(public_host);
        }
    }
    if ssh_host.contains('.') {
        Some(ssh_host)
    } else {
        None
    }
}

/// `shop/billing` for `/shop/billing.git/?token=1`.
fn repository_path(remote: &Url) -> String {
    // The path goes back into a URL, so its percent escapes must stay.
    let escaped = remote.original_path().to_string();
    let query_start = escaped.find(['?', '#']).unwrap_or(escaped.len());
    let path = escaped[..query_start].trim_matches('/');
    path.strip_suffix(".git").unwrap_or(path).to_owned()
}

/// A self-hosted Bitbucket serves the clone `scm/shop/billing` at `projects/shop/repos/billing`.
fn bitbucket_server_path(clone_path: String) -> String {
    match clone_path.trim_start_matches("scm/").split_once('/') {
        Some((project, name)) => format!("projects/{project}/repos/{name}"),
        None => clone_path,
    }
}

/// Whether `text` is not empty and has only ASCII letters, digits and characters of `marks`.
fn is_alphanumeric_or(text: &str, marks: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}
