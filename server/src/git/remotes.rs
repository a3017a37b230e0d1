//! The URL that git would fetch a remote from.

use super::repo::Repo;

/// The URL of the remote `name` after any `url.<base>.insteadOf`. Such a rule usually stands in the
/// user's own git config, which nothing else here reads. `None` when there is no such remote.
pub fn fetch_url(repo: &Repo, name: &str) -> Option<String> {
    let configured = match gix::open::Options::default().open(repo.git_dir()) {
        Ok(configured) => configured,
        Err(error) => {
            tracing::warn!("cannot read the user's git config for `insteadOf`: {error:#}");
            return None;
        }
    };
    let Ok(remote) = configured.try_find_remote(name)? else {
        // The error quotes the URL, which may hold a password.
        tracing::debug!("the settings of the remote {name} do not parse");
        return None;
    };
    let url = remote.url(gix::remote::Direction::Fetch)?;
    Some(url.to_bstring().to_string())
}
