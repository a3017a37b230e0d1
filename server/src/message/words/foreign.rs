//! Translates other languages' words for a fix, a bug and the commonest other work into English.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::stem::{Stem, stem};

struct Translation {
    english: &'static str,
    /// The words that mean it, separated by spaces.
    foreign: &'static str,
}

/// Words of the scripts that do not separate their words. They match anywhere in a text.
const UNSPACED_WORDS: &[Translation] = &[
    Translation {
        english: "fix",
        foreign: "修复 修復 修正 修补 解决 解決 纠正 直す 直し 수정 고침 해결 픽스",
    },
    Translation {
        english: "bug",
        foreign: "バグ 不具合 버그 오류 缺陷 漏洞",
    },
    Translation {
        english: "crash",
        foreign: "崩溃 崩潰 闪退 死锁 泄漏 泄露 空指针 クラッシュ 크래시",
    },
    Translation {
        english: "typo",
        foreign: "错别字 代码格式 代码风格 錯別字 错字 錯字 拼写 笔误 誤字 誤記 脱字 タイポ \
            오타",
    },
    Translation {
        english: "docs",
        foreign: "文档 文檔 注释 註解 ドキュメント 문서 주석",
    },
    Translation {
        english: "add",
        foreign: "新增 添加 增加 追加 추가",
    },
    Translation {
        english: "refactor",
        foreign: "重构 重構 リファクタ 리팩",
    },
];

/// The beginnings of words that take too many endings to list.
const WORD_BEGINNINGS: &[Translation] = &[
    Translation {
        english: "fix",
        foreign: "исправ пофикс фикс багфикс хотфикс почин поправ устран виправ düzelt javít \
            διόρθ correç sửa إصلاح اصلاح תיקון",
    },
    Translation {
        english: "bug",
        foreign: "ошибк помилк błąd błęd lỗi باگ",
    },
    Translation {
        english: "typo",
        foreign: "опечат literówk ortográf",
    },
    Translation {
        english: "add",
        foreign: "добав",
    },
];

/// Whole words, among them English compounds and misspellings.
const WHOLE_WORDS: &[Translation] = &[
    Translation {
        english: "fix",
        foreign: "bugfix bugfixes bugfixed bugfixing hotfix hotfixes fixe fixx fixd",
    },
    Translation {
        english: "fix",
        foreign: "corrige corriger corrigé corrigée correctif répare réparer résout corrigir \
            corrigido corrigida corrigindo corrigi correcao conserta consertar \
            consertado corregir corregido corregida corrección correccion arregla \
            arreglar arreglo arreglado soluciona solucionar solucionado corretto \
            corregge correggi correzione risolto risolve behebe behebt beheben behoben \
            gefixt fehlerbehebung korrigiert korrigiere repariert opgelost gerepareerd \
            hersteld napraw naprawa naprawiono poprawka poprawiono oprava opraveno \
            opravena opraven corectat reparat ispravka popravek fixa fixat rätta rättat \
            rettet fiks korjaa korjattu korjaus perbaiki perbaikan memperbaiki",
    },
    Translation {
        english: "bug",
        foreign: "fehler bogue баг бага hata",
    },
    Translation {
        english: "crash",
        foreign: "absturz plantage падение",
    },
    Translation {
        english: "typo",
        foreign: "tippfehler rechtschreibung rechtschreibfehler coquille orthographe \
            refuso digitação ortografía ortografia tipográfico typfout",
    },
];

static ENGLISH_STEMS: LazyLock<FxHashMap<Stem, Stem>> = LazyLock::new(|| {
    let mut english_stems = FxHashMap::default();
    for translation in WHOLE_WORDS {
        for word in translation.foreign.split(' ') {
            english_stems.insert(stem(word), stem(translation.english));
        }
    }
    english_stems
});

/// A known word at the start of a text in Chinese, Japanese or Korean.
pub struct UnspacedWord {
    pub length: usize,
    pub english: &'static str,
}

/// Turns the stem of a word in [`WHOLE_WORDS`] into that of its English. Any other stem stays.
pub fn translate_stem(stem: Stem) -> Stem {
    ENGLISH_STEMS.get(&stem).copied().unwrap_or(stem)
}

/// The English for a word in lower case that is known by its beginning.
pub fn translate_by_beginning(word: &str) -> Option<&'static str> {
    // Every listed beginning has a letter outside ASCII.
    if word.is_ascii() {
        return None;
    }
    for translation in WORD_BEGINNINGS {
        let mut beginnings = translation.foreign.split(' ');
        if beginnings.any(|beginning| word.starts_with(beginning)) {
            return Some(translation.english);
        }
    }
    None
}

/// Whether `c` is Chinese, Japanese or Korean. Those scripts put no space between a word and its
/// neighbours or its endings.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn unspaced_word_at_start(text: &str) -> Option<UnspacedWord> {
    let first = text.chars().next()?;
    for translation in UNSPACED_WORDS {
        if !translation.foreign.contains(first) {
            continue;
        }
        for word in translation.foreign.split(' ') {
            if text.starts_with(word) {
                return Some(UnspacedWord {
                    length: word.len(),
                    english: translation.english,
                });
            }
        }
    }
    None
}

/// Whether `word`, which opens `text`, is "docs" as the start of a longer name: 文档上传 is the
/// upload of documents. A particle or a known word after it leaves it a noun of its own.
pub fn only_qualifies(word: &UnspacedWord, text: &str) -> bool {
    let after = &text[word.length..];
    word.english == "docs"
        && after.starts_with(is_unspaced)
        && !after.starts_with(['を', 'の', '中', '的', '和', '及', '을', '를'])
        && unspaced_word_at_start(after).is_none()
}
