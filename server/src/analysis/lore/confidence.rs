//! Decides by its words whether a quoted text is worth pasting into a folder's notes.

use super::answer::Confidence;
use super::explanation::{
    MAX_TEXT_BYTES, SUBSTANTIAL_KEY_WORDS, code_names, gives_reason_or_rule, is_aside,
    opens_with_reference,
};
use super::section::Section;
use super::tense::{Tense, describes_fault};
use super::wording::key_words;
use crate::message::pattern::wording_patterns;

wording_patterns! {
    /// The text points to something that only the rest of the message shows.
    POINTS_ELSEWHERE = r"
        \b( here | above | below | aforementioned | the\ (latter|former|following) | as\ well
            | (doing|do)\ so | that\ (way|change|commit) | similar | of\ them | step\ \d
            | (any|all|containing|with|for|in)\ such | the\ same\ (problem|issue|reason|thing)
            | (two|three|several)\ (\w+\ )?(problems|issues|bugs|reasons|things|ways)
            | as\ (mentioned|described|explained|noted) | (this|that)\ approach )\b
        | ^( first(ly)? | second(ly)? | third | finally | lastly | next | besides | again | plus
            | note\ that\ (this|it|these) | in\ practice | worse | even\ so | while\ (this|that)
            | another | the\ (other|subsequent) | one\ (of|such) | now\ (it|they)
            | we\ (also|thus|then) )\b
        | ^or, | ^(\w+,|since|because|if|when|while)\ (it|they)\b
        | ^not\ (if|when|for)\b | \bat\ (that|this)\ point\b
        | ^the\ (helper|flag|attribute|field|variable|callback)\ \w+s\b
        | \[\^";
    /// An "it" that comes before anything that it could stand for: "By default it waits".
    EARLY_PRONOUN = r"
        ^( \w+ing | (by|right|at|in|on|for|after|before)(\ \w+){1,3},? )\ (it|they|them)\b";
    /// The text holds a line of a log, or leaves its matter to a commit that it cites.
    ADDRESS_OR_HASH = r"
        \b0x[0-9a-f]{10,}\b | \b(in|by|since|commit|of|from|see)\ [0-9a-f]{7,40}\b";
    /// "These cases" needs an earlier sentence. "This commit" and "this function" do not.
    DEMONSTRATIVE = r"\b(this|these|those|such)\b(\ (\w+))?";
    SELF_EVIDENT = r"^(commit|patch|change|pr|function|as|that|which|who)$";
    /// "That" points back only after a preposition, as in "absent from that set".
    THAT_THING = r"\b(from|in|of|to|with|for|on|by)\ that\ ";
    /// "The flag" says nothing unless the text also names one.
    UNNAMED_CODE = r"
        \bthe\ ( flag | attribute | option | setting | helper | field | variable | parameter
            | function | method | callback | macro )\b";
    /// The text goes on from the subject, and has no main clause: "To keep its type; …".
    LACKS_MAIN_CLAUSE = r"^(to|because|so\ that|in\ order\ to)\ [^,]*(;|$)";
    /// The end of the first clause, after which "this" may point to what that clause names.
    CLAUSE_END = r"[.;:]\ |\ (because|since|so|as|and|but)\ ";

    /// The text tells how code was moved or tidied, which the code itself shows.
    ABOUT_TIDYING = r"
        \b( refactor\w* | renam\w+ | extract(s|ed)?\ | simplif\w+ | clean(s|ed)?\ ?up
            | (de)?duplicat(ion|ed\ code) | boilerplate | consisten(t\ with|cy) | unused
            | (can|could)\ (now\ )?(be\ )?(safely\ )?(re)?(moved?|drop(ped)?) | get\ rid
            | compil(er|es|ation) | warnings? | in\ the\ future | eventually | follow-?up
            | later\ on | (first|next)\ step | easier | clearer | coverage | factor | inline
            | call\ ?sites? | conversion\ is | straight-?forward | we\ can\ (just|simply)
            | align\w*\ with | (stays?|remains?)\ the\ same | unaffected | for\ completeness )\b
        | ^(move|drop|remove|convert|split|adapt)\ ";
    /// The text says why the code is as it is, or what it must keep to.
    LASTING_REASON = r"
        \b( because | so\ that | in\ order\ to | to\ (avoid|prevent|ensure)
            | must | since\ (it|the|we|they|a) | as\ (it|they) )\b
        | ,\ (so|since)\b | ^since\  | \botherwise,?\ ";
    /// The text says what a design is for. A mere "so" or "since" in a refactoring tends to argue
    /// that the step is safe, which is of no use once it is made.
    DESIGN_REASON = r"\b(so\ that|in\ order\ to|to\ (avoid|prevent|ensure)|must|because)\b";
    /// The text says how one thing led to the fault.
    CAUSE = r"
        \b( because | due\ to | caus(es|ed|ing) | le(ads?|d|ading)\ to | result(s|ed|ing)\ in )\b
        | ,\ (so|since|leaving)\b | ^since\ ";
}

/// The confidence that a text earns if its code is still there.
pub fn confidence_in_wording(text: &str, tense: Tense, section: Section) -> Confidence {
    if !is_whole(text) || is_aside(text) {
        return Confidence::Low;
    }
    // "It broke the cache" can only mean the reverted change, which the row names.
    if section == Section::AntiPatterns {
        return Confidence::Medium;
    }
    let is_short = key_words(text).len() < SUBSTANTIAL_KEY_WORDS;
    if is_short || !stands_alone(text) || ABOUT_TIDYING.is_match(text) {
        return Confidence::Low;
    }

    if tense == Tense::Before {
        let is_repair = matches!(section, Section::Pitfalls | Section::Contracts);
        if is_repair && describes_fault(text) && CAUSE.is_match(text) {
            return Confidence::Medium;
        }
        return Confidence::Low;
    }
    let is_lasting = match section {
        // Any rule is news to a caller when a contract has changed.
        Section::Contracts => gives_reason_or_rule(text),
        Section::Decisions => DESIGN_REASON.is_match(text),
        _ => LASTING_REASON.is_match(text),
    };
    if is_lasting {
        Confidence::High
    } else {
        Confidence::Low
    }
}

/// Whether the text fits a table, and does not break off before a list or a block of code.
fn is_whole(text: &str) -> bool {
    text.len() <= MAX_TEXT_BYTES && text.ends_with(['.', '!', ')'])
}

/// Whether the text can be understood without the rest of its message.
fn stands_alone(text: &str) -> bool {
    if opens_with_reference(text) || POINTS_ELSEWHERE.is_match(text) {
        return false;
    }
    if LACKS_MAIN_CLAUSE.is_match(text) || EARLY_PRONOUN.is_match(text) {
        return false;
    }
    if ADDRESS_OR_HASH.is_match(text) {
        return false;
    }
    if UNNAMED_CODE.is_match(text) && code_names(text).is_empty() && !text.contains('`') {
        return false;
    }
    let first_clause = CLAUSE_END.split(text).next().unwrap_or(text);
    if THAT_THING.is_match(first_clause) {
        return false;
    }
    for found in DEMONSTRATIVE.captures_iter(first_clause) {
        let next_word = found.get(3).map_or("", |word| word.as_str());
        if !SELF_EVIDENT.is_match(next_word) {
            return false;
        }
    }
    true
}
