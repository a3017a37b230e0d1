//! Objects are read from packs as git wrote them, however they are packed.

use std::fs;
use std::path::PathBuf;

use fixlens::git::{self, Blob};
use fixlens::model::Id;

use crate::support::{Repo, days_ago, feed};

const VERSIONS: usize = 12;

/// Over 128 kB, so that a delta copies runs of the greatest length, from far into its base.
fn version(number: usize) -> String {
    let mut text = String::new();
    for function in 0..3_000 {
        let fixes = if function == 2_900 { number } else { 0 };
        let is_added = function % 7 == 0 && function > 2_000 && function < 2_000 + 50 * number;
        text += &format!("def settle_{function}(total):\n    return total + {fixes} # cents\n");
        if is_added {
            text += &format!("LIMIT_{function} = {function}\n");
        }
    }
    text
}

fn much_fixed(init_flags: &[&str]) -> Repo {
    let mut repo = Repo::init(init_flags).commit(days_ago(400), "Start", "pay.py", &version(0));
    for number in 1..VERSIONS {
        let day = days_ago(50 - number as i64);
        repo = repo.commit(day, "fix: wrong total", "pay.py", &version(number));
    }
    repo
}

fn blob_id(repo: &Repo, revision: &str) -> Id {
    Id::from_hex(repo.hash(revision).as_bytes()).unwrap()
}

fn pack_file(repo: &Repo) -> PathBuf {
    let folder = fs::read_dir(repo.root.join(".git/objects/pack")).unwrap();
    let mut files = folder.map(|entry| entry.unwrap().path());
    files
        .find(|file| file.extension().unwrap() == "pack")
        .unwrap()
}

fn reads_through_gix(repo: &Repo) -> bool {
    let mut command = repo.fixlens(&["show", "pay.py"]);
    let ran = feed(command.env("FIXLENS_LOG", "fixlens::git=trace"), "");
    assert!(ran.stdout.contains("11x"), "{}", ran.stdout);
    ran.stderr.contains("through gix")
}

fn check_every_version(repo: &Repo) {
    let opened = git::Repo::discover(&repo.root).unwrap();
    for number in 0..VERSIONS {
        let id = blob_id(repo, &format!("HEAD~{}:pay.py", VERSIONS - 1 - number));
        assert!(opened.blob(&id).content().unwrap() == version(number).into_bytes());
    }
    assert!(!reads_through_gix(repo));
}

#[test]
fn loose_objects_are_left_to_gix() {
    assert!(reads_through_gix(&much_fixed(&[])));
}

#[test]
fn chains_of_deltas_by_offset_and_by_id_give_every_version() {
    for by_offset in ["true", "false"] {
        let repo = much_fixed(&[]);
        repo.git(&["config", "repack.useDeltaBaseOffset", by_offset]);
        repo.git(&["repack", "-adfq"]);
        let pack = pack_file(&repo);
        let listing = repo.git(&["verify-pack", "-s", pack.to_str().unwrap()]);
        assert!(listing.contains("chain length = 2"), "{listing}");
        check_every_version(&repo);
    }
}

#[test]
fn a_pack_of_sha256_objects_is_read() {
    check_every_version(&much_fixed(&["--object-format=sha256"]).with_git(&["repack", "-adq"]));
}

#[test]
fn a_packed_object_can_be_replaced() {
    let repo = much_fixed(&[]).with_git(&["repack", "-adq"]);
    repo.git(&["replace", "--graft", "HEAD", "HEAD~11"]);
    assert_eq!(repo.fix_count("pay.py"), 1);
}

#[test]
fn objects_that_are_packed_anew_while_the_repository_is_open_are_found() {
    let repo = much_fixed(&[]).with_git(&["repack", "-adq"]);
    let opened = git::Repo::discover(&repo.root).unwrap();
    assert!(
        opened
            .blob(&blob_id(&repo, "HEAD:pay.py"))
            .content()
            .is_some()
    );
    let repo = repo.commit(days_ago(1), "Add tax", "tax.py", "RATE = 2\n");
    repo.git(&["repack", "-dq"]);
    let added = opened.blob(&blob_id(&repo, "HEAD:tax.py"));
    assert_eq!(added.content().unwrap(), b"RATE = 2\n");
}

#[test]
fn a_packed_blob_keeps_to_the_limit_that_is_asked_for() {
    let large = "0123456789\n".repeat(300_000);
    let files = [("large.txt", large.as_str()), ("small.txt", "0123456789")];
    let repo = Repo::new().commit_files(days_ago(1), "Start", &files);
    repo.git(&["repack", "-adq"]);
    let opened = git::Repo::discover(&repo.root).unwrap();
    let small_id = blob_id(&repo, "HEAD:small.txt");
    let large_id = blob_id(&repo, "HEAD:large.txt");
    assert!(matches!(opened.blob_up_to(&small_id, 9), Blob::TooLarge));
    assert!(matches!(opened.blob(&large_id), Blob::TooLarge));
    let whole = opened.blob_up_to(&large_id, large.len()).content();
    assert!(whole.unwrap() == large.into_bytes());
}

#[test]
fn a_damaged_pack_is_named_and_gives_no_wrong_text() {
    let repo = much_fixed(&[]).with_git(&["repack", "-adq"]);
    let file = pack_file(&repo);
    let mut bytes = fs::read(&file).unwrap();
    // The one whole version of the file takes most of the pack.
    let middle = bytes.len() / 2;
    bytes[middle] ^= 0xff;
    fs::remove_file(&file).unwrap();
    fs::write(&file, bytes).unwrap();

    let ran = repo.run(&["show", "pay.py", "--json"]);
    assert!(ran.stderr.contains("git fsck"), "{}", ran.stderr);
    assert!(ran.stdout.contains("partial"), "{}", ran.stdout);
}
