//! Collects the cues of one message.

use std::sync::LazyLock;

use super::body;
use super::lexicon::{self, Family, Match, Role, class};
use super::references;
use super::subject::{Declared, Kind};
use super::words::{self, CODE, FIX, HASH, ISSUE, Stem, Word, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Subject,
    Body,
}

/// A family's first appearance in one place.
#[derive(Clone, Debug)]
pub struct Cue {
    pub family: usize,
    pub place: Place,
    /// The message's own words; empty when no phrase was matched.
    pub quote: String,
}

impl Cue {
    pub fn family(&self) -> &'static Family {
        &lexicon::families()[self.family]
    }

    pub fn describe(&self) -> String {
        let place = if self.place == Place::Subject {
            "subject"
        } else {
            "body"
        };
        match self.quote.as_str() {
            "" => format!("the {place} {}", self.family().says),
            quote => format!("the {place} {} (\"{quote}\")", self.family().says),
        }
    }
}

/// What the word "fix" in a subject applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Object {
    #[default]
    Anything,
    /// "Fix the build".
    Build,
    /// "Fix imports": may be either.
    Doubtful,
    /// "Fix formatting", "docs fix".
    Chore,
}

#[derive(Debug, Default)]
pub struct Evidence {
    pub declared: Declared,
    pub cues: Vec<Cue>,
    pub object: Object,
    pub body_words: usize,
}

const TERSE_WORDS: usize = 3;
/// A cue of this prior says enough, however short the subject.
const TELLING: f32 = 1.5;
const DETAILED_WORDS: usize = 8;
const LONG_BODY_WORDS: usize = 30;

/// Verbs that change what existing code does.
const ADJUSTING: &[&str] = &[
    "adjust_verb",
    "escape_verb",
    "use_verb",
    "update_verb",
    "allow_verb",
    "state_verb",
    "skip_verb",
    "check_verb",
    "stop_verb",
];

/// Verbs that make a statement of the words before them.
const PREDICATES: &[&str] = &[
    "fails", "throws", "does", "doesn't", "is", "should", "ignores", "returns", "breaks", "can't",
    "crashes", "hangs",
];

struct Classes {
    /// Words before a subject's verb that change nothing.
    preamble: Vec<Stem>,
    /// Words in the object of "fix" that change nothing.
    filler: Vec<Stem>,
    chores: Vec<Stem>,
    builds: Vec<Stem>,
    /// Rarely behaviour, whatever follows.
    checks: Vec<Stem>,
    /// After a chore, these make it the product's own job: "typo detection".
    jobs: Vec<Stem>,
    /// Behaviour when narrowed: "import of CSV files".
    doubtful: Vec<Stem>,
    /// End an object and say where it is.
    places: Vec<Stem>,
    /// End an object and narrow it to a case.
    cases: Vec<Stem>,
}

static CLASSES: LazyLock<Classes> = LazyLock::new(|| Classes {
    preamble: class(
        "also now just minor small tiny quick another a an the some more few further finally hopefully maybe we i this \
         it commit patch change pr let's please possible potential partial partially temporary temporarily slightly \
         explicitly automatically simple trivial various several important critical urgent so and then instead two three",
    ),
    filler: class(
        "a an the some more few minor small tiny various several up all other another remaining two couple code and or \
         error issue problem failure violation broken failing bad wrong incorrect missing outdated stale inconsistent \
         new trailing unit integration again misc trivial my last dead source",
    ),
    chores: class(
        "format formatting fmt style styling cs lint linter linting clippy eslint prettier rubocop pylint ruff black \
         shellcheck whitespace indent indentation spacing spelling grammar punctuation docs doc documentation readme changelog \
         comment javadoc docstring docblock phpdoc copyright license nit naming terminology capitalization casing phrasing \
         isort stylelint phpcs ktlint spotless detekt swiftlint biome",
    ),
    builds: class("ci build compilation compile benchmark"),
    checks: class("warning typing deprecation offense tidy performance perf"),
    jobs: class(
        "detection detector handling handler parsing parser resolution rendering marker tolerance highlighting",
    ),
    doubtful: class(
        "import include type annotation example version dependency deps merge review conflict rebase link name \
         visibility script",
    ),
    places: class("in from at by across throughout"),
    cases: class("of for when with after on if to while during that where under without"),
});

impl Evidence {
    pub fn gather(subject: &str, (declared, sentence): (Declared, &str), body: &str) -> Evidence {
        let mut evidence = Evidence {
            declared,
            ..Evidence::default()
        };
        evidence.read_prefixes();
        evidence.read_sentence(&words::split(sentence));
        let is_feature = evidence.subject_has(&["add_verb", "feature_verb"]);
        let body = if is_feature {
            body::before_list(body)
        } else {
            body
        };
        evidence.read_body(body, !body::lists_commits(subject, body));
        evidence
    }

    pub fn find(&self, name: &str, place: Place) -> Option<&Cue> {
        self.cues
            .iter()
            .find(|cue| cue.place == place && cue.family().name == name)
    }

    pub fn with_role(&self, role: Role, place: Place) -> Option<&Cue> {
        self.cues
            .iter()
            .find(|cue| cue.place == place && cue.family().role == role)
    }

    /// Whether the subject has a cue of one of these families.
    pub fn subject_has(&self, names: &[&str]) -> bool {
        self.cues
            .iter()
            .any(|cue| cue.place == Place::Subject && names.contains(&cue.family().name))
    }

    fn read_prefixes(&mut self) {
        let Declared {
            fix,
            closes_issue,
            bug_number,
            ticket,
            other,
            scope,
        } = self.declared;
        self.mark(fix, "typed_fix", Place::Subject);
        self.mark(closes_issue, "issue_prefix", Place::Subject);
        self.mark(bug_number, "bug_number", Place::Subject);
        self.mark(ticket, "ticket", Place::Subject);
        self.mark(other == Some(Kind::Chore), "typed_chore", Place::Subject);
        self.mark(
            other.is_some_and(|kind| kind != Kind::Chore),
            "typed_other",
            Place::Subject,
        );
        self.mark(scope.is_some(), "other_scope", Place::Subject);
    }

    fn read_sentence(&mut self, words: &[Word]) {
        let verb = leading_verb(words, 0);
        let verb_end = verb.as_ref().map_or(0, |verb| verb.words.end);
        let verb_start = verb.as_ref().map(|verb| verb.words.start);
        if let Some(verb) = verb {
            self.add(&verb, words, Place::Subject);
        }
        for phrase in lexicon::phrases(words) {
            // The verb has been counted already.
            let is_verb = Some(phrase.words.start) == verb_start && phrase.words.end <= verb_end;
            let names_job = lexicon::families()[phrase.family].role == Role::Chore
                && words
                    .get(phrase.words.end)
                    .is_some_and(|next| CLASSES.jobs.contains(&next.stem));
            if !(is_verb
                || names_job
                || verb_start.is_some() && is_adjective(words, phrase.words.start))
            {
                self.add(&phrase, words, Place::Subject);
            }
        }
        let corrects = self.subject_has(&["fix_verb", "correct_verb"]);
        self.object = match words.iter().position(|word| word.stem == FIX) {
            _ if corrects => object(&words[verb_end..]),
            Some(at) if words.get(at + 1).is_none_or(|next| next.opens_clause) => {
                object(&words[..at])
            }
            Some(at) => object(&words[at + 1..]).worse(object(&words[..at])),
            None if self.declared.fix || self.declared.closes_issue => object(words),
            None => Object::Anything,
        };
        self.mark(
            self.object != Object::Anything,
            "chore_object",
            Place::Subject,
        );
        self.read_sentence_form(words, verb_start.is_some());
        let has = |stem: Stem| words.iter().any(|word| word.stem == stem);
        let is_telling = self
            .cues
            .iter()
            .any(|cue| cue.family().priors[0] >= TELLING);
        self.mark(
            words.len() <= TERSE_WORDS && !is_telling,
            "terse",
            Place::Subject,
        );
        self.mark(words.len() >= DETAILED_WORDS, "detailed", Place::Subject);
        self.mark(has(ISSUE), "cites_issue", Place::Subject);
        self.mark(has(CODE), "names_code", Place::Subject);
        self.mark(has(const { stem("and") }), "several_things", Place::Subject);
    }

    /// Cues that only hold together.
    fn read_sentence_form(&mut self, words: &[Word], has_verb: bool) {
        let guards = self.subject_has(&[
            "prevent_verb",
            "avoid_verb",
            "do_not_verb",
            "handle_verb",
            "correct_verb",
        ]) || self.subject_has(&[
            "escape_verb",
            "stop_verb",
            "resolve_verb",
            "remove_verb",
            "purpose",
        ]);
        let guards = guards && !self.subject_has(&["upkeep"]);
        let complains = self.with_role(Role::Defect, Place::Subject).is_some()
            || self.subject_has(&[
                "wrong",
                "failure",
                "negation",
                "did_not",
                "error",
                "missing",
                "should",
                "misbehaves",
            ]);
        self.mark(!has_verb && complains, "symptom_title", Place::Subject);
        let is_quoted = self.declared.ticket || self.declared.bug_number;
        self.mark(
            is_quoted && !has_verb && states_behaviour(words),
            "ticket_statement",
            Place::Subject,
        );
        let is_other_work =
            self.subject_has(&["allow_verb", "use_verb", "update_verb", "remove_verb"]);
        self.mark(
            self.declared.closes_issue && is_other_work,
            "issue_with_change",
            Place::Subject,
        );
        self.mark(
            self.subject_has(ADJUSTING) && self.subject_has(&["condition"]),
            "verb_with_case",
            Place::Subject,
        );
        self.mark(
            guards && self.with_role(Role::Defect, Place::Subject).is_some(),
            "guarded_defect",
            Place::Subject,
        );
    }

    fn read_body(&mut self, text: &str, keep_lists: bool) {
        let body = body::clean(text, keep_lists);
        let words = words::split(&body.prose);
        self.body_words = words.len();
        for at in (0..words.len()).filter(|at| words[*at].opens_sentence) {
            let closes_issue = |verb: &Match| {
                words
                    .get(verb.words.end)
                    .is_some_and(|next| next.stem == ISSUE)
            };
            if let Some(verb) = leading_verb(&words, at).filter(|verb| !closes_issue(verb)) {
                self.add(&verb, &words, Place::Body);
            }
        }
        let first_sentence = words
            .iter()
            .skip(1)
            .take_while(|word| !word.opens_sentence)
            .count()
            + 1;
        let (mut faults, mut opens_with_fault) = (0, false);
        for phrase in lexicon::phrases(&words) {
            let family = &lexicon::families()[phrase.family];
            faults += usize::from(
                family.role == Role::Defect || matches!(family.name, "wrong" | "failure" | "fix"),
            );
            opens_with_fault |= faults > 0 && phrase.words.start < first_sentence;
            self.add(&phrase, &words, Place::Body);
        }
        self.mark(opens_with_fault, "opens_with_fault", Place::Body);
        self.mark(faults >= 3, "many_faults", Place::Body);
        self.mark(body.has_reporter, "reporter", Place::Body);
        self.mark(body.ticks_fix, "ticked_fix", Place::Body);
        let has_hash = words.iter().any(|word| word.stem == HASH) || text.contains("/commit/");
        self.mark(has_hash, "cites_commit", Place::Body);
        self.mark(words.len() >= LONG_BODY_WORDS, "long_body", Place::Body);
        self.mark(
            has_hash && !references::fixed_commits(text).is_empty(),
            "blames",
            Place::Body,
        );
    }

    fn add(&mut self, found: &Match, words: &[Word], place: Place) {
        let is_neutral = lexicon::families()[found.family].role == Role::Neutral;
        if is_neutral
            || self
                .cues
                .iter()
                .any(|cue| cue.family == found.family && cue.place == place)
        {
            return;
        }
        let shown = words[found.words.clone()]
            .iter()
            .filter(|word| !word.text.is_empty());
        let is_plain = |word: &Word| {
            word.stem != CODE && word.text.len() <= 40 && !word.text.contains(char::is_control)
        };
        let mut quote = String::with_capacity(24);
        shown.for_each(|word| quote.extend([if is_plain(word) { word.text } else { "…" }, " "]));
        quote.pop();
        self.cues.push(Cue {
            family: found.family,
            place,
            quote,
        });
    }

    fn mark(&mut self, holds: bool, name: &str, place: Place) {
        if holds
            && let Some(family) = lexicon::families()
                .iter()
                .position(|family| family.name == name)
        {
            self.cues.push(Cue {
                family,
                place,
                quote: String::new(),
            });
        }
    }
}

impl Object {
    fn worse(self, other: Object) -> Object {
        if self == Object::Anything {
            other
        } else {
            self
        }
    }
}

/// "Tailer skips the last line": a ticket's title tells what is, a commit's what has changed.
fn states_behaviour(words: &[Word]) -> bool {
    let is_present_tense =
        |at: usize| words[at].text.ends_with('s') && lexicon::verb_at(words, at).is_some();
    let tells_change = words.iter().any(|word| word.text == "now");
    let is_state = |at: usize| {
        matches!(
            words[at].text,
            "is" | "are" | "was" | "were" | "gets" | "has" | "may"
        )
    };
    !tells_change
        && (1..words.len().saturating_sub(1).min(6)).any(|at| is_present_tense(at) || is_state(at))
}

/// "fixed" inside a clause, as in "parse fixed headers".
fn is_adjective(words: &[Word], at: usize) -> bool {
    let follows_noun = words[..at]
        .last()
        .is_some_and(|word| !matches!(word.text, "and" | "also" | "is" | "be"));
    let precedes_noun = words
        .get(at + 1)
        .is_some_and(|next| !next.opens_clause && next.stem != ISSUE);
    words[at].text == "fixed" && !words[at].opens_clause && follows_noun && precedes_noun
}

/// The verb of the clause at `words[start]`, past words such as "also" and "try to".
fn leading_verb(words: &[Word], start: usize) -> Option<Match> {
    const TRIES: [Stem; 2] = [stem("try"), stem("attempt")];
    let mut at = start;
    while at < start + 4 && at + 1 < words.len() && !words[at + 1].opens_clause {
        if TRIES.contains(&words[at].stem) && words[at + 1].stem == const { stem("to") } {
            at += 2;
        } else if CLASSES.preamble.contains(&words[at].stem) {
            at += 1;
        } else {
            break;
        }
    }
    let verb = lexicon::verb_at(words, at).or_else(|| lexicon::verb_at(words, start))?;
    // In "Export fails on commas" the first word is a noun.
    let next = words
        .get(verb.words.end)
        .filter(|next| !next.opens_clause)
        .map_or("", |next| next.text);
    (words[verb.words.start].stem == FIX || !PREDICATES.contains(&next)).then_some(verb)
}

/// Judges the noun phrase that `words` start with.
fn object(words: &[Word]) -> Object {
    let classes = &*CLASSES;
    let ends =
        |word: &Word| classes.places.contains(&word.stem) || classes.cases.contains(&word.stem);
    let start = usize::from(words.first().is_some_and(ends));
    let words = &words[start..];
    let end = (1..words.len())
        .find(|at| words[*at].opens_clause || ends(&words[*at]))
        .unwrap_or(words.len());
    let nouns: Vec<Stem> = words[..end]
        .iter()
        .map(|word| word.stem)
        .filter(|s| !classes.filler.contains(s))
        .collect();
    let is_narrowed = words[end..]
        .iter()
        .any(|word| classes.cases.contains(&word.stem));
    // "The docs link in the footer returns 404" is a sentence about behaviour.
    let is_narrowed = is_narrowed
        || words[end..]
            .iter()
            .any(|word| PREDICATES.contains(&word.text));
    match nouns.last() {
        Some(_) if !is_narrowed && nouns.iter().all(|noun| classes.chores.contains(noun)) => {
            Object::Chore
        }
        Some(_) if nouns.len() > 3 => Object::Anything,
        Some(head) if classes.builds.contains(head) => Object::Build,
        Some(head) if classes.checks.contains(head) => Object::Doubtful,
        Some(head) if !is_narrowed && classes.doubtful.contains(head) => Object::Doubtful,
        _ => Object::Anything,
    }
}
