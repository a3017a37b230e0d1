//! Reads the host and the path of a repository's web page from the URL that it is cloned from.

use gix_url::{Scheme, Url};

use crate::model::ForgeSoftware;

/// The forges for which people give SSH aliases such as `github.com-work`.
const PUBLIC_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", AZURE_HOST];
const AZURE_HOST: &str = "dev.azure.com";
/// Azure DevOps used to give each organisation a host with this ending, and still answers there.
const OLD_AZURE_DOMAIN: &str = ".visualstudio.com";
/// The port on which Bitbucket Data Center serves SSH, unless it is told another.
const BITBUCKET_SSH_PORT: u16 = 7999;

/// The part of a host's name that gives its software away. The first that fits wins.
const HOST_NAMES: &[(&str, ForgeSoftware)] = &[
    (AZURE_HOST, ForgeSoftware::AzureDevOps),
    (OLD_AZURE_DOMAIN, ForgeSoftware::AzureDevOps),
    ("github", ForgeSoftware::GitHub),
    (".ghe.com", ForgeSoftware::GitHub),
    ("gitlab", ForgeSoftware::GitLab),
    ("bitbucket.org", ForgeSoftware::BitbucketCloud),
    ("bitbucket", ForgeSoftware::BitbucketDataCenter),
    ("gitea", ForgeSoftware::Gitea),
    ("forgejo", ForgeSoftware::Gitea),
    ("codeberg", ForgeSoftware::Gitea),
];

#[derive(Clone, Debug)]
pub struct RemoteAddress {
    /// For example `https://github.com`. It never holds credentials.
    pub site: String,
    /// For example `shop/billing`.
    pub path: String,
    /// `None` if the address does not tell.
    pub software: Option<ForgeSoftware>,
    /// It is cloned over HTTP, so that its port and its path are those of the web site.
    pub is_web: bool,
}

impl RemoteAddress {
    /// Returns `None` for a local path, and for a URL with characters that no forge's address has.
    /// The result is put into HTML and Markdown, so it must be free of quotes and brackets.
    pub fn parse(remote_url: &str) -> Option<RemoteAddress> {
        let Ok(remote) = gix_url::parse(remote_url.trim()) else {
            // The error quotes the URL, which may hold a password.
            tracing::debug!("the URL of a remote does not parse, so it gives no links");
            return None;
        };
        let mut host = web_host(&remote)?;
        let mut path = repository_path(&remote);
        if let Some(web_path) = path_behind_azure_ssh(&remote, &host, &path) {
            host = AZURE_HOST.to_owned();
            path = web_path;
        }
        if !is_alphanumeric_or(&host, ".-:") || !is_alphanumeric_or(&path, "/._-~%+") {
            return None;
        }

        let scheme = match remote.scheme {
            Scheme::Http => "http",
            _ => "https",
        };
        Some(RemoteAddress {
            site: format!("{scheme}://{host}"),
            software: software_of_host(&host).or_else(|| software_of_path(&remote, &path)),
            is_web: matches!(remote.scheme, Scheme::Http | Scheme::Https),
            path,
        })
    }

    /// The name of the site's host, without its port.
    pub fn host(&self) -> &str {
        let host = self.site.split(':').nth(1).unwrap_or(&self.site);
        host.trim_start_matches('/')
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
    // Azure DevOps allows spaces in names, and once had `_ssh` where its pages have `_git`.
    let path = path.strip_suffix(".git").unwrap_or(path);
    path.replace(' ', "%20").replace("/_ssh/", "/_git/")
}

/// Azure DevOps serves the SSH path `v3/shop/web/billing` at `shop/web/_git/billing`. Its older SSH
/// addresses have the organisation as their user instead.
fn path_behind_azure_ssh(remote: &Url, host: &str, path: &str) -> Option<String> {
    let is_old_host = host.strip_suffix(OLD_AZURE_DOMAIN) == Some("vs-ssh");
    if remote.scheme != Scheme::Ssh || !(host == AZURE_HOST || is_old_host) {
        return None;
    }
    let Some(names) = path.strip_prefix("v3/") else {
        let path = path.trim_start_matches("DefaultCollection/");
        return Some(format!("{}/{path}", remote.user()?));
    };
    let (project, name) = names.rsplit_once('/')?;
    Some(format!("{project}/_git/{name}"))
}

fn software_of_host(host: &str) -> Option<ForgeSoftware> {
    for (name, software) in HOST_NAMES {
        if host.contains(name) {
            return Some(*software);
        }
    }
    None
}

/// A forge on a host such as `code.example.com` may still be known by the form of its clone URLs.
fn software_of_path(remote: &Url, path: &str) -> Option<ForgeSoftware> {
    let folders: Vec<&str> = path.split('/').collect();
    let is_ssh = remote.scheme == Scheme::Ssh;
    match folders[..] {
        [.., "_git", _] => Some(ForgeSoftware::AzureDevOps),
        [.., "scm", _, _] if !is_ssh => Some(ForgeSoftware::BitbucketDataCenter),
        [_, _] if is_ssh && remote.port == Some(BITBUCKET_SSH_PORT) => {
            Some(ForgeSoftware::BitbucketDataCenter)
        }
        ["gitlab", _, _, ..] => Some(ForgeSoftware::GitLab),
        ["gitea" | "forgejo", _, _] => Some(ForgeSoftware::Gitea),
        _ => None,
    }
}

/// Whether `text` is not empty and has only ASCII letters, digits and characters of `marks`.
fn is_alphanumeric_or(text: &str, marks: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}
