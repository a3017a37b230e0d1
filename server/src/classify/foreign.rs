//! Other languages' words for a fix, a bug and their commonest counter-cues, as English.

/// Scripts that put no space between a word and its neighbours or endings: Chinese, Japanese, Korean.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

const UNSPACED: &[(&str, &str)] = &[
    ("fix", "修复 修復 修正 修补 解决 解決 纠正 直す 直し 수정 고침 해결 픽스"),
    ("bug", "バグ 不具合 버그 오류 缺陷 漏洞"),
    ("crash", "崩溃 崩潰 闪退 死锁 泄漏 泄露 空指针 クラッシュ 크래시"),
    ("typo", "错别字 錯別字 错字 錯字 拼写 笔误 誤字 誤記 脱字 タイポ 오타"),
    ("docs", "文档 文檔 注释 註解 ドキュメント 문서 주석"),
    ("add", "新增 添加 增加 追加 추가"),
    ("refactor", "重构 重構 リファクタ 리팩"),
];

/// The length and meaning of the known word that `text` starts with.
pub fn unspaced_word(text: &str) -> Option<(usize, &'static str)> {
    let first = text.chars().next()?;
    UNSPACED.iter().filter(|(_, words)| words.contains(first)).find_map(|(english, words)| {
        words.split(' ').find(|word| text.starts_with(word)).map(|word| (word.len(), *english))
    })
}

const INFLECTED: &[(&str, &str)] = &[
    ("fix", "исправ пофикс фикс багфикс хотфикс почин поправ устран виправ düzelt javít διόρθ correç sửa إصلاح תיקון"),
    ("bug", "ошибк помилк błąd błęd lỗi"),
    ("typo", "опечат literówk ortográf"),
    ("add", "добав"),
];

/// The meaning of a lower-case word of a language that separates its words.
pub fn spaced_word(word: &str) -> Option<&'static str> {
    match word {
        "bugfix" | "bugfixes" | "bugfixed" | "bugfixing" | "hotfix" | "hotfixes" | "fixe" | "fixx" | "fixd" => {
            Some("fix")
        }
        "corrige" | "corriger" | "corrigé" | "corrigée" | "correctif" | "répare" | "réparer" | "résout"
        | "corrigir" | "corrigido" | "corrigida" | "corrigindo" | "corrigi" | "correcao" | "conserta" | "consertar"
        | "consertado" | "corregir" | "corregido" | "corregida" | "corrección" | "correccion" | "arregla"
        | "arreglar" | "arreglo" | "arreglado" | "soluciona" | "solucionar" | "solucionado" | "corretto"
        | "corregge" | "correggi" | "correzione" | "risolto" | "risolve" | "behebe" | "behebt" | "beheben"
        | "behoben" | "gefixt" | "fehlerbehebung" | "korrigiert" | "korrigiere" | "repariert" | "opgelost"
        | "gerepareerd" | "hersteld" | "napraw" | "naprawa" | "naprawiono" | "poprawka" | "poprawiono" | "oprava"
        | "opraveno" | "fixa" | "fixat" | "rätta" | "rättat" | "rettet" | "fiks" | "korjaa" | "korjattu"
        | "korjaus" | "perbaiki" | "perbaikan" | "memperbaiki" => Some("fix"),
        "fehler" | "bogue" | "баг" | "бага" | "hata" => Some("bug"),
        "absturz" | "plantage" | "падение" => Some("crash"),
        "tippfehler" | "rechtschreibung" | "rechtschreibfehler" | "coquille" | "orthographe" | "frappe" | "refuso"
        | "digitação" | "ortografía" | "ortografia" | "tipográfico" | "typfout" => Some("typo"),
        _ if word.is_ascii() => None,
        _ => INFLECTED
            .iter()
            .find(|(_, starts)| starts.split(' ').any(|start| word.starts_with(start)))
            .map(|(english, _)| *english),
    }
}
