//! Reads from the repository what the forge and the tracker need to link a fix.

use crate::forge::FixMessages;
use crate::forge::{Forge, Link, LinkKind};
use crate::history::Scope;
use crate::ledger::Fix;
use crate::model::Id;

/// Names of standards and advisories, which look like keys: "UTF-8", "CVE-2024".
const NOT_PROJECTS: &str = "UTF UCS SHA MD CRC AES RSA ISO IEC IEEE ECMA RFC PEP CVE CWE GHSA \
    HTTP TLS X86 GPL BSD";
/// A message that names more tickets is a list of something else.
const MAX_TICKETS: usize = 5;

/// The web site of the scope's repository, if a remote names one.
pub fn forge_of(scope: &Scope) -> Option<Forge> {
    let branch = scope.head.as_ref().and_then(|head| head.branch.as_deref());
    Forge::of_repository(scope.repo(), branch)
}

/// The links to a fix's commit, then to its pull request if it has one, then to its issues. The
/// tracker's tickets are linked even without a `forge`.
pub fn links_of_fix(forge: Option<&Forge>, scope: &Scope, fix: &Fix) -> Vec<Link> {
    let mut commits = vec![fix.commit];
    commits.extend(fix.merge);
    let tickets = ticket_links(scope, &commits);
    let mut links = match forge {
        Some(forge) => forge_links(forge, scope, fix),
        None => Vec::new(),
    };
    // A number that is the tracker's is no issue of the forge.
    links.retain(|link| {
        link.kind != LinkKind::Issue || tickets.iter().all(|ticket| ticket.label != link.label)
    });
    links.extend(tickets);
    links
}

/// The links to the tickets that the commits are about. There are none without `[tracker] url`.
pub fn ticket_links(scope: &Scope, commits: &[Id]) -> Vec<Link> {
    let mut links = Vec::new();
    let Some(url) = &scope.config.tracker.url else {
        return links;
    };
    for commit in commits.iter().filter_map(|id| scope.facts.commit_info(id)) {
        for key in &scope.facts.message_facts(&commit).tracker_keys {
            let link = Link {
                kind: LinkKind::Issue,
                label: key.clone(),
                url: url.of(key),
            };
            if is_ticket(scope, &link) && !links.contains(&link) {
                links.push(link);
            }
        }
    }
    links.truncate(MAX_TICKETS);
    links
}

/// A key that the export lacks may be newer than the export, so its form decides.
fn is_ticket(scope: &Scope, link: &Link) -> bool {
    let key = &link.label;
    if scope.tracker().is_some_and(|export| export.contains(key)) {
        return true;
    }
    match key.split_once('-') {
        Some((project, _)) => !NOT_PROJECTS.split(' ').any(|name| name == project),
        // Beside Jira, `#12` is the forge's. Azure Boards, Redmine and forges go by numbers.
        None => link.url.contains("/_workitems/") || link.url.contains("/issues/"),
    }
}

fn forge_links(forge: &Forge, scope: &Scope, fix: &Fix) -> Vec<Link> {
    let merge_message = match &fix.merge {
        Some(merge) => scope.facts.message(merge),
        None => String::new(),
    };
    let messages = FixMessages {
        commit_message: &scope.facts.message(&fix.commit),
        merge_message: &merge_message,
        merged_request: fix.merge.and_then(|merge| merged_request(scope, &merge)),
    };
    forge.fix_links(&fix.commit, &messages)
}

fn merged_request(scope: &Scope, merge: &Id) -> Option<u32> {
    let commit = scope.facts.commit_info(merge)?;
    scope
        .facts
        .message_facts(&commit)
        .merge
        .as_ref()?
        .pull_request
}
