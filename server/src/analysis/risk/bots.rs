//! Tells the accounts of machines from those of people.

/// How the names of well-known bots start, where they do not say "bot" in a word of its own.
const KNOWN_BOTS: [&str; 8] = [
    "dependabot",
    "renovate",
    "github-actions",
    "github actions",
    "greenkeeper",
    "imgbot",
    "pre-commit-ci",
    "weblate",
];

/// Whether an author's name, or their address before the `@`, is that of a bot.
pub fn is_bot(name: &str, email: &str) -> bool {
    let mailbox = match email.split_once('@') {
        Some((mailbox, _domain)) => mailbox,
        None => email,
    };
    is_bot_name(name) || is_bot_name(mailbox)
}

/// "Release Bot" and "ci-robot" are bots, and "Talbot" is not.
fn is_bot_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let last_word = name.rsplit([' ', '-', '_']).next();
    name.contains("[bot]")
        || matches!(last_word, Some("bot" | "robot"))
        || KNOWN_BOTS.iter().any(|bot| name.starts_with(bot))
}
