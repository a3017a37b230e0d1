//! What a revert names on a line of its own, where it has no sentence that says "this reverts".

use super::request_number::leading_number;
use super::words::is_hash;

/// How the lines start, in lower case, that give the hashes of a revert. `Refs:` is the convention
/// of Conventional Commits, and "Reverted commit" is what Azure DevOps writes.
#[rustfmt::skip]
const HASH_TRAILERS: &[&str] = &[
    "refs", "ref", "references", "reverted", "reverted commit", "reverted-commit", "reverts",
    "revert-of", "commit", "original commit", "original-commit",
];
/// How the lines start, in lower case, that give the number of a reverted pull request.
const REQUEST_NOTICES: &[&str] = &[
    "this reverts merge request ",
    "this reverts pull request ",
    "this reverts ",
    "reverts ",
];

/// The hashes of lines such as `Refs: 1a2b3c4d, 5e6f7a8b`.
pub fn hashes(body: &str) -> Vec<&str> {
    let mut hashes = Vec::new();
    for line in body.lines() {
        if let Some(values) = HASH_TRAILERS.iter().find_map(|key| hashes_under(key, line)) {
            hashes.extend(values);
        }
    }
    hashes
}

/// `None` unless the line opens with `key` and then a hash, an issue or a ticket.
fn hashes_under<'a>(key: &str, line: &'a str) -> Option<Vec<&'a str>> {
    // A log of squashed commits has lines such as "commit 1a2b3c4d", without a colon.
    let rest = strip_prefix_in_any_case(line.trim_start(), key)?;
    if !rest.starts_with(':') && (key == "commit" || !rest.starts_with(' ')) {
        return None;
    }
    let mut hashes = Vec::new();
    for token in rest.split([' ', ',']) {
        let word = without_commit_url(token).trim_matches([':', '`', '.']);
        if is_hash(word) {
            hashes.push(word);
        } else if word != "and" && !word.is_empty() && !word.contains(['#', '!', '-']) {
            break;
        }
    }
    if hashes.is_empty() {
        None
    } else {
        Some(hashes)
    }
}

/// 7 for GitHub's "Reverts shop/billing#7", GitLab's "This reverts merge request !7", Bitbucket's
/// "This reverts pull request #7." and Azure's "Reverts !7".
pub fn request(body: &str) -> Option<u32> {
    for line in body.lines() {
        let Some(rest) = REQUEST_NOTICES
            .iter()
            .find_map(|notice| strip_prefix_in_any_case(line.trim_start(), notice))
        else {
            continue;
        };
        let reference = rest.split(' ').next().unwrap_or(rest);
        if let Some((_, number)) = reference.split_once(['#', '!']) {
            return leading_number(number);
        }
    }
    None
}

/// The hash of a link such as `https://example.com/shop/commit/1a2b3c4d`, else the token itself.
pub fn without_commit_url(token: &str) -> &str {
    let link = token
        .rsplit_once("/commit/")
        .or_else(|| token.rsplit_once("/commits/"));
    match link {
        Some((_, hash)) => hash,
        None => token,
    }
}

pub fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    if start.eq_ignore_ascii_case(prefix) {
        Some(rest)
    } else {
        None
    }
}
