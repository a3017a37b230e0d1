//! What a commit's words teach: the section it belongs to, and the sentence that explains it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::prose::{cues, sentences};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Pitfalls,
    AntiPatterns,
    Decisions,
    EntryPoints,
    Contracts,
}

/// Two sentences are joined only while they stay this short.
const MOST_CHARS: usize = 380;
/// The scores from which a sentence gives its reason outright, and from which it explains at all.
pub const TELLING: f32 = 3.0;
pub const EXPLAINS: f32 = 1.0;

cues! {
    PREFIX = r"^((\[[^\]]{1,30}\]|[\w./*,+-]{1,40}(\ \w+)?!?(\([^)]*\))?!?:|[^\w\s`'\x22]+)\s+)+";
    NUMBER = r"\s*\((fix(es)?\ |close[sd]?\ |ticket\ )?\#\d+\)";
    OTHER_WORK = r"^(docs?|tests?|ci|style|release|bump|wip|fixup|squash|amend|(chore|build)\(deps\S*\))\b[(:!\ ] | \b(typos?|spelling|rustfmt|gofmt|changelog|readme)\b";
    TIDYING = r"\b(lint(s|er|ing)?|clippy|mypy|ruff|typing|type\ (hints?|annotations?)|review\ (feedback|comments?)|unused|dead\ code|benchmarks?|whitespace\ only)\b
        | ^(enable|fix)\ (?-i:[A-Z]{1,4}\d{3,4})\b | \b(fix(ed)?\ (the\ )?(build|compil\w+)|compiler\ warnings?)\b";
    SQUASHED = r"(?m)^\*\ ";
    REVERTS = r"(?m)^this\ reverts\ commit";
    REVERT = r"^(revert(s|ed)?|back\ ?out|roll\ ?back|undo)\b";
    CONTRACT = r"^\w+(\([^)]*\))?!: | ^merge\ commit\ from\ fork | \bbreaking\b | \bsecurity\b | \bCVE-\d | \bGHSA- | vulnerab | \bmigrat(e|es|ion|ions)\b | \bdeprecate\b
        | \b(xss|csrf|ssrf)\b | (sql|command|shell|header)\ injection | (path|directory)\ traversal | drop\ support";
    CONTRACT_BODY = r"(?m)^\W*breaking([\ -]changes?)?\W*: | \bCVE-\d | \bGHSA- | this\ is\ a\ breaking\ change";
    FASTER = r"^perf\b | \b(speed(s|ed)?\ ?up|faster|optimi[sz]e[sd]?|performance|quadratic)\b | \b(avoid|reduce)\ .{0,30}(alloc|cop(y|ies)|memory)";
    REFACTOR_TYPE = r"^refactor";
    FEATURE_TYPE = r"^feat(ure)?\b";
    REFACTOR = r"^(refactor|restructur|reorgani[sz]|rework|rewr[io]t|redesign|extract|split|unif|consolidat|simplif|mov|replac|switch|convert|decoupl
        | centrali[sz]|factor|inlin|renam|deduplicat|swap)\w*\b | \binstead\ of\b | \bin\ favou?r\ of\b";
    FEATURE = r"^(add(s|ed)?|introduc\w+|implement\w*|support\w*|allow\w*|expos\w+|teach|new|enable\w*|provide\w*)\b";

    REASON = r"\b(because|otherwise|so\ that|in\ order\ to|to\ (avoid|prevent|ensure|keep)|due\ to|caus(e|es|ed|ing)|le(ads?|d|ading)\ to|result(s|ed|ing)\ in
        | which\ means|therefore|thus|the\ (reason|problem)|broke|breaks|since\ (it|the|we|they|a)|as\ (it|they|this))\b | ,\ (so|since)\b";
    RULE = r"\b(must|never|always|ha(s|ve)\ to|needs?\ to|cannot|can't|requires?|assumes?|expects?|relies|guarantee\w*|(un|not\ )safe|should(\ not|n't)?|only\ (when|if|after))\b";
    FACT = r"\b(may|can|does\ not|doesn't|do\ not|is\ not|returns|instead\ of|rather\ than|now|no\ longer)\b";
    CODE = r"`[^`]+` | \w\(\) | (?-i:\b[a-z]+[A-Z]\w+|\b\w+_\w+)";
    PROCESS = r"\b((?-i:I)|my|me|tests?|tested|(next|previous|subsequent|following|preceding|later|parent|future|upcoming)\ (commit|patch|change|step)\w*|this\ series
        | review\w*|todo|probably|maybe|hopefully|not\ sure|seems?|reported|noticed|while\ at\ it|for\ now|will\ soon|about\ to|prepar\w+|lint\w*|comments?|docs?|documentation)\b | \?$ | https?: | cosmetic | no\ functional
        | no\ longer\ (used|needed) | we\ had\ to | should(\ not|n't)\ (cause|affect|matter|change) | \b(harmless|marginal|readab\w+|nicer|cleaner)\b";
    PAST = r"\b(previously|currently|used\ to|before\ this|at\ the\ moment|right\ now|until\ now|today|historically|originally|was|were|had|prior)\b | \b[0-9a-f]{7,40}\b";
    COMPLAINT = r"\b(unfortunately|tedious|awkward|unnecessar\w+|confusing|cumbersome|not\ very|we\ already|a\ bit|somewhat)\b";
    LEANS_BACK = r"^(this|that|these|those|it|they|but|however|so|thus|therefore|hence|instead|otherwise|also|as\ such|as\ a\ result|consequently|and|then|such
        | notably|although|both|here|additionally|moreover|furthermore|likewise|in\ other\ words|as\ a\ (\w+\ )?side\ effect|for\ instance|
        in\ (reality|particular|addition)|for\ (this|that|example)|further|similarly|in\ (this|that|which)\ case|doing\ so|because\ of\ (this|that)|the\ (reason|problem|latter|former|same)|(fix|avoid|solve|address|do)\ (this|that|it|so)|to\ (fix|avoid)\ (this|that))\b";
    REMEDY = r"\b(now|the\ (fix|solution)\ is|(fix|avoid|solve)\ (this|that|it)\ by)\b";
    FAULT = r"\b(caus(e|es|ed|ing)|le(ads?|d|ading)\ to|result(s|ed|ing)\ in|fail(s|ed|ing)?|crash\w*|panic\w*|segfault\w*|leak(s|ed|ing)|bypass\w*
        | incorrect\w*|wrong\w*|silently|blocked|deadlock\w*|dangling|never\ \w+ed|broke|breaks|forg[eo]t\w*|currently|previously|end(s|ed)?\ up|(can|could)\ (yield|trigger|produce))\b";
    PREVENTS = r"\b(otherwise|would|must|avoid\w*|prevent\w*|ensur\w+|no\ longer)\b";
    FRAGMENT = r"^(?-i:from|which|and|or|but|that|of|with|as|than|into|by|where|so)\ ";
    ABOUT_ITSELF = r"^this\ (commit|patch|change|pr|pull\ request)\b";
    MUST_KNOW = r"\b(breaking|no\ longer|removed?|renamed?|instead|attack\w*|must)\b";
}

/// Words that say nothing of their own.
const EMPTY: &str = "a an the and or of to in on for with from by at as is are was be it its this that some more again also \
    when not no now fix fixes fixed fixing bug bugs bugfix hotfix issue issues problem problems error errors wrong stuff \
    thing things code update updates updated change changes changed add adds added new minor small misc various wip tmp \
    temp cleanup clean up refactor refactoring tweak tweaks improve improvement improvements work works working try \
    another one two last final oops feature features file files test tests typo review comments feedback quick real really \
    actually properly broken make it's hopefully attempt part version moved refactored simplified merge commit fork";

/// The words of a text that carry its meaning, in lower case.
pub fn meaning(text: &str) -> BTreeSet<String> {
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(str::to_lowercase);
    // Scripts without spaces hold a word in every few characters.
    let parts = words.flat_map(|word| match word.chars().any(|c| c >= '\u{2e80}') {
        true => word
            .chars()
            .collect::<Vec<_>>()
            .chunks(3)
            .map(String::from_iter)
            .collect(),
        false => vec![word],
    });
    parts
        .filter(|word| {
            word.len() > 1
                && word.contains(char::is_alphabetic)
                && !EMPTY.split_whitespace().any(|it| it == word)
        })
        .collect()
}

/// A subject without its type, scope, ticket and pull request number.
pub fn headline(subject: &str) -> String {
    NUMBER
        .strip(&PREFIX.strip(subject.trim()))
        .trim()
        .to_owned()
}

pub fn section(subject: &str, body: &str, is_fix: bool) -> Option<Section> {
    let title = headline(subject);
    Some(match () {
        () if subject.starts_with("Reapply") || subject.matches("Revert").count() > 1 => {
            return None;
        }
        () if REVERT.is_in(subject) || REVERT.is_in(&title) => Section::AntiPatterns,
        // A revert among squashed commits only undid a step of the same work.
        () if REVERTS.is_in(body) && !SQUASHED.is_in(body) => Section::AntiPatterns,
        () if TIDYING.is_in(subject) => return None,
        () if OTHER_WORK.is_in(subject) && !is_fix => return None,
        () if CONTRACT.is_in(subject) && !REFACTOR_TYPE.is_in(subject)
            || CONTRACT_BODY.is_in(body) =>
        {
            Section::Contracts
        }
        () if subject
            .split(':')
            .next()
            .is_some_and(|kind| kind.ends_with('!')) =>
        {
            Section::Contracts
        }
        () if is_fix || FASTER.is_in(subject) && !FEATURE_TYPE.is_in(subject) => Section::Pitfalls,
        () if FEATURE_TYPE.is_in(subject) => Section::EntryPoints,
        () if REFACTOR_TYPE.is_in(subject) || REFACTOR.is_in(&title) => Section::Decisions,
        () if FEATURE.is_in(&title) => Section::EntryPoints,
        () => return None,
    })
}

/// Whether a sentence describes what went wrong, which messages often do in the present tense, and not the remedy.
pub fn tells_fault(sentence: &str) -> bool {
    FAULT.is_in(sentence) && !REMEDY.is_in(sentence) && !PREVENTS.is_in(sentence)
}

fn score(sentence: &str, section: Section) -> f32 {
    let has = |is_so: bool, weight: f32| if is_so { weight } else { 0.0 };
    let is_lesson = matches!(section, Section::Pitfalls | Section::AntiPatterns);
    1.0 + has(REASON.is_in(sentence), 1.6)
        + has(RULE.is_in(sentence), 1.4)
        + has(FACT.is_in(sentence), 0.4)
        + has(CODE.is_in(sentence), 0.4)
        + has(section == Section::Contracts && MUST_KNOW.is_in(sentence), 1.0)
        + has(REMEDY.is_in(sentence), 0.5)
        // A fragment, or the subject of a squashed commit.
        - has(!sentence.ends_with(['.', '!', ':', ')', '`']), 0.4)
        - has(sentence.starts_with(char::is_lowercase) && !CODE.is_in(sentence.split(' ').next().unwrap_or(sentence)), 0.4)
        - 1.5 * PROCESS.count_in(sentence).min(2) as f32
        // What the code once did is a warning in a pitfall, and anywhere else just false.
        - has(PAST.is_in(sentence), if is_lesson { 1.0 } else { 2.0 })
        // What a change complains of is what it did away with.
        - has(COMPLAINT.is_in(sentence) && section != Section::AntiPatterns, 2.0)
        - has(sentence.ends_with(':'), 2.0)
        - has(FRAGMENT.is_in(sentence), 3.0)
        // How the code works now, and why, outlasts how it failed.
        - has(section != Section::AntiPatterns && tells_fault(sentence), 0.8)
        - has(sentence.len() > MOST_CHARS, 1.0)
        - has(meaning(sentence).len() < 5, 0.3)
}

/// The sentence of `body` that explains most, with its score. One that leans on the sentence before comes with it.
pub fn explanation(title: &str, body: &str, section: Section) -> Option<(f32, String)> {
    let (all, told) = (sentences(body), meaning(title));
    let says_more = |sentence: &str| {
        let words = meaning(&headline(sentence));
        words.len() >= 3 && words.difference(&told).count() >= 2
    };
    let whole = all
        .iter()
        .enumerate()
        .filter(|(_, sentence)| says_more(sentence))
        .map(|(at, sentence)| {
            let leans = LEANS_BACK.is_in(sentence) && !ABOUT_ITSELF.is_in(sentence);
            let earlier = at
                .checked_sub(1)
                .and_then(|at| all.get(at))
                .filter(|_| leans);
            let (text, cost) = match earlier {
                Some(earlier) if earlier.len() + sentence.len() < MOST_CHARS => (
                    format!("{earlier} {sentence}"),
                    if at > 1 && LEANS_BACK.is_in(earlier) || earlier.ends_with(':') {
                        1.5
                    } else {
                        0.3
                    },
                ),
                Some(_) => (sentence.clone(), 1.5),
                None => (sentence.clone(), 0.0),
            };
            // Later sentences take more of the message for granted.
            (
                score(&text, section) - cost - 0.08 * at.min(10) as f32,
                text,
            )
        });
    let least = if section == Section::AntiPatterns {
        f32::MIN
    } else {
        -0.45
    };
    whole
        .rev()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|best| best.0 >= least)
}

/// The names of code that a sentence mentions.
pub fn names(sentence: &str) -> Vec<&str> {
    let words = sentence.split(|c: char| !c.is_alphanumeric() && c != '_');
    words
        .filter(|word| word.len() > 3 && CODE.is_in(word))
        .collect()
}
