//! Other languages' words for a fix, a bug and their commonest counter-cues, as English.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{Stem, stem};

/// Scripts that put no space between a word and its neighbours or endings: Chinese, Japanese, Korean.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

const UNSPACED: &[(&str, &str)] = &[
    (
        "fix",
        "修复 修復 修正 修补 解决 解決 纠正 直す 直し 수정 고침 해결 픽스",
    ),
    ("bug", "バグ 不具合 버그 오류 缺陷 漏洞"),
    (
        "crash",
        "崩溃 崩潰 闪退 死锁 泄漏 泄露 空指针 クラッシュ 크래시",
    ),
    (
        "typo",
        "错别字 代码格式 代码风格 錯別字 错字 錯字 拼写 笔误 誤字 誤記 脱字 タイポ 오타",
    ),
    ("docs", "文档 文檔 注释 註解 ドキュメント 문서 주석"),
    ("add", "新增 添加 增加 追加 추가"),
    ("refactor", "重构 重構 リファクタ 리팩"),
];

/// The length and meaning of the known word that `text` starts with.
pub fn unspaced_word(text: &str) -> Option<(usize, &'static str)> {
    let first = text.chars().next()?;
    UNSPACED
        .iter()
        .filter(|(_, words)| words.contains(first))
        .find_map(|(english, words)| {
            words
                .split(' ')
                .find(|word| text.starts_with(word))
                .map(|word| (word.len(), *english))
        })
}

const INFLECTED: &[(&str, &str)] = &[
    (
        "fix",
        "исправ пофикс фикс багфикс хотфикс почин поправ устран виправ düzelt javít διόρθ correç sửa إصلاح اصلاح תיקון",
    ),
    ("bug", "ошибк помилк błąd błęd lỗi باگ"),
    ("typo", "опечат literówk ortográf"),
    ("add", "добав"),
];

const WHOLE: &[(&str, &str)] = &[
    (
        "fix",
        "bugfix bugfixes bugfixed bugfixing hotfix hotfixes fixe fixx fixd",
    ),
    (
        "fix",
        "corrige corriger corrigé corrigée correctif répare réparer résout corrigir corrigido corrigida corrigindo \
         corrigi correcao conserta consertar consertado corregir corregido corregida corrección correccion arregla \
         arreglar arreglo arreglado soluciona solucionar solucionado corretto corregge correggi correzione risolto \
         risolve behebe behebt beheben behoben gefixt fehlerbehebung korrigiert korrigiere repariert opgelost \
         gerepareerd hersteld napraw naprawa naprawiono poprawka poprawiono oprava opraveno opravena opraven \
         corectat reparat ispravka popravek fixa fixat rätta rättat rettet fiks korjaa korjattu korjaus perbaiki \
         perbaikan memperbaiki",
    ),
    ("bug", "fehler bogue баг бага hata"),
    ("crash", "absturz plantage падение"),
    (
        "typo",
        "tippfehler rechtschreibung rechtschreibfehler coquille orthographe frappe refuso digitação ortografía \
         ortografia tipográfico typfout",
    ),
];

static MEANINGS: LazyLock<FxHashMap<Stem, Stem>> = LazyLock::new(|| {
    let meanings = |(english, words): &'static (&str, &str)| {
        words.split(' ').map(|word| (stem(word), stem(english)))
    };
    WHOLE.iter().flat_map(meanings).collect()
});

/// The English for a stem of a language that separates its words, else the stem itself.
pub fn translate(stem: Stem) -> Stem {
    MEANINGS.get(&stem).copied().unwrap_or(stem)
}

/// The meaning of a lower-case word that is known by how it starts.
pub fn inflected_word(word: &str) -> Option<&'static str> {
    let is_known = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
    INFLECTED
        .iter()
        .find(|(_, starts)| !word.is_ascii() && is_known(starts))
        .map(|(english, _)| *english)
}
