//! Tells the sentences about today's code from those about the code before the commit.
//!
//! Grammar cannot do that, as many projects describe a fault in the present tense: "The reader
//! skips the last line. Flush it at the end." But messages keep to one order, first the problem
//! and then the change. So a sentence is judged by its words, and by whether it comes before the
//! *turn*, the first sentence that tells of the change.

use regex::Regex;

use crate::message::pattern::wording_patterns;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    /// It describes the code as the commit found it.
    Before,
    /// It describes the change, the code as the commit left it, or a rule that the code keeps.
    Today,
    /// It could be either, and so cannot be quoted.
    Unknown,
}

/// What a commit was made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommitPurpose {
    /// Its message describes the fault unless it shows otherwise, and may say what must hold.
    Fix,
    /// Its message describes the slow code in the same way, but "we must visit each" is the cost.
    SpeedUp,
    OtherWork,
}

wording_patterns! {
    /// The sentence says outright that it is about the code before the change.
    BEFORE_THE_CHANGE = r"
        \b( previously | currently | presently | formerly | historically | originally | so\ far
            | (we|it|they|this|that|which|code)\ used\ to | used\ to\ be
            | (before|prior\ to|without)\ (this|the\ (fix|change|patch|commit))
            | at\ (the\ moment|present) | (right|until|till|up\ to)\ now | today | in\ the\ past
            | the\ (old|original|previous|prior|current|existing)
                \ (code|version|implementation|logic|behaviou?r|approach|check)
            | the\ (bug|problem|issue)\ (is|was) | was | were | had | did | (was|were|did)n't )\b
        | ^before, | ^(since|as\ of|after|in)\ (commit\ )?[0-9a-f]{7,40}\b";
    /// "The reader used to skip it" and "it no longer checked it", but not "the flag is used to
    /// skip it" or "it is no longer checked".
    PAST_HABIT = r"(\w+)\W*\ (used\ to|no\ longer\ \w+[^e\W]ed)\b";
    PASSIVE_AUXILIARY = r"^(is|are|be|been|being|only|also|now|then|not)$";

    /// The sentence names the change as such.
    NAMES_CHANGE = r"
        \b( this\ (commit|patch|change|pr|pull\ request|fix) | the\ (fix|solution)\ is | let['’]s
            | (fix|avoid|solve|address|prevent|resolve)\ (this|that|it)(\ \w+)?\ by
            | to\ (fix|solve|address)\ (this|that|it) | from\ now
            | is\ used\ (instead|rather) )\b";
    /// These words tell of the change, unless they tell of a regression: "It now crashes."
    NOW = r"\b(now|no\ longer)\b";
    /// The sentence, or its second half, gives an order to the code: "Check the length first."
    IMPERATIVE = r"
        ( ^((instead|so|also|then|therefore|thus|now|just|simply),?\ )?
          | ,\ so\ | ^(to|when|if|since|because|as|instead\ of|rather\ than)\ [^,]+,\ )
        ( adapt | add | adjust | allow | always | apply | avoid | bail | call | change | check
            | clear | compute | convert | copy | correct | create | defer | detect | disable
            | do\ not | don't | drop | emit | enable | ensure | expose | extend | extract | factor
            | fix | flush | free | guard | handle | ignore | implement | initiali[sz]e | inline
            | introduce | keep | let | limit | make | mark | modify | move | never | pass | plug
            | prefer | preserve | prevent | provide | refactor | refuse | reject | release
            | remove | rename | replace | require | reset | resolve | restore | restrict | return
            | rewrite | set | simplify | skip | split | stop | store | switch | teach | track
            | treat | unify | update | use | validate | widen | wrap )
        \ (?<next>\S+)";
    /// After one of these, the word before was a noun: "Use of a freed node…".
    FOLLOWS_NOUN = r"^(of|is|are|was|were|can|may|will|has|have|does|fails)$";

    /// The sentence says what must hold, which a fix does not make untrue.
    DEMAND = r"\b(must|should(n't)?|needs?\ to|ha(s|ve)\ to|otherwise)\b";
    /// A demand in words that cannot be a complaint, as "each lookup has to scan the list" is.
    PLAIN_DEMAND = r"\b(must\ (be|not|never|always|have)|should(n't)?|otherwise)\b";
    /// The sentence calls the one before it the fault.
    FIXES_PREVIOUS = r"^(let's\ |to\ )?(fix|avoid|solve|address|prevent|resolve)\ (this|that|it)\b";
    /// The sentence goes on to say that the demand was not met.
    UNMET = r"
        \b(but|however|yet|although|though|even\ if|instead\ it|should\ have|still)\b
        | \bshould\b [^;]* ;\ (it|they)\b";
    /// The demand is the burden that the fault imposed: "Callers have to retry twice."
    BURDEN = r"
        \b(must|needs?\ to|ha(s|ve)\ to)\ (wait|retry|restart|repeat|reload|work\ around)\b
            [^.;]* \b(twice|forever|again|manually|by\ hand|(each|every)\ time)\b";
    /// Where the main clause ends. In "Uploads are cut off because sizes must fit an int", the
    /// demand only explains the fault. "Because otherwise" brings no fact, and ends nothing.
    REASON_CLAUSE = r"\ (because|since)\ (?<next>\w+)?";

    /// The sentence says what went wrong.
    FAULT = r"
        \b( caus(e|es|ed|ing) | le(ads?|d|ading)\ to | result(s|ed|ing)\ in | fail(s|ed|ing)?
            | crash\w* | panic\w* | segfault\w* | leak(s|ed|ing) | bypass\w* | incorrect\w*
            | wrong\w* | silently | blocked | deadlock\w* | dangling | never\ \w+ed | broke
            | breaks | forg[eo]t\w* | end(s|ed)?\ up | hang(s|ing)? | corrupt\w* | mistakenly
            | erroneous\w* | overflow(s|ed) | leaving | stale | lost | missed | unable
            | (can|could)\ (yield|trigger|produce) )\b";
    /// The sentence says what would go wrong without the code.
    PREVENTION = r"
        \b( otherwise | or\ else | avoid\w* | prevent\w* | ensur\w+ | so\ that | no\ longer
            | cannot\ (cause|drop|lose|leak|crash|happen|occur) )\b";
}

/// The tense of each sentence of each paragraph, in one list.
pub fn tenses(paragraphs: &[Vec<String>], purpose: CommitPurpose) -> Vec<Tense> {
    let has_turn = paragraphs.iter().flatten().any(|text| tells_change(text));
    let opens_with_problem = has_turn || purpose != CommitPurpose::OtherWork;
    // The tense of a sentence that shows none of its own.
    let mut running = if opens_with_problem {
        Tense::Before
    } else {
        Tense::Today
    };

    // A message with a turn has a part that is given over to the problem, where more care is due.
    let demand: &Regex = if has_turn { &PLAIN_DEMAND } else { &DEMAND };

    let mut tenses = Vec::new();
    for paragraph in paragraphs {
        // After one remedy, a new paragraph may go on with it or may turn to the next fault.
        if running == Tense::Today && purpose != CommitPurpose::OtherWork {
            running = Tense::Unknown;
        }
        let mut follows_the_past = false;
        for sentence in paragraph {
            if FIXES_PREVIOUS.is_match(sentence)
                && let Some(previous) = tenses.last_mut()
            {
                *previous = Tense::Before;
            }
            if tells_the_past(sentence) {
                follows_the_past = true;
                running = Tense::Before;
                tenses.push(Tense::Before);
            } else if tells_change(sentence) {
                follows_the_past = false;
                running = Tense::Today;
                tenses.push(Tense::Today);
            } else if follows_the_past {
                tenses.push(Tense::Before);
            } else if describes_fault(sentence) {
                // After the turn, "It fails if the file is missing" may be meant as it is.
                tenses.push(match running {
                    Tense::Before => Tense::Before,
                    Tense::Today | Tense::Unknown => Tense::Unknown,
                });
            } else if purpose == CommitPurpose::Fix && states_rule(sentence, demand) {
                tenses.push(Tense::Today);
            } else {
                tenses.push(running);
            }
        }
    }
    tenses
}

fn tells_the_past(sentence: &str) -> bool {
    if BEFORE_THE_CHANGE.is_match(sentence) {
        return true;
    }
    let mut uses = PAST_HABIT.captures_iter(sentence);
    uses.any(|found| !PASSIVE_AUXILIARY.is_match(&found[1]))
}

fn tells_change(sentence: &str) -> bool {
    if NAMES_CHANGE.is_match(sentence) || is_imperative(sentence) {
        return true;
    }
    NOW.is_match(sentence) && !FAULT.is_match(sentence) && !tells_the_past(sentence)
}

pub fn is_imperative(sentence: &str) -> bool {
    let found = IMPERATIVE.captures(sentence);
    found.is_some_and(|found| !FOLLOWS_NOUN.is_match(&found["next"]))
}

fn states_rule(sentence: &str, demand: &Regex) -> bool {
    let mut main_clause = sentence;
    if let Some(found) = REASON_CLAUSE.captures(sentence)
        && found
            .name("next")
            .is_none_or(|word| word.as_str() != "otherwise")
        && let Some(whole) = found.get(0)
    {
        main_clause = &sentence[..whole.start()];
    }
    demand.is_match(main_clause) && !UNMET.is_match(sentence) && !BURDEN.is_match(sentence)
}

/// Whether a text says what went wrong, and not what is kept from going wrong.
pub fn describes_fault(text: &str) -> bool {
    FAULT.is_match(text) && !PREVENTION.is_match(text)
}
