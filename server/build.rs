//! Stamps the build with a hash of all that it is made from. Each stamp has an index of its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// `server` holds the source and all embedded data. The other two name the version of each grammar
/// and library, whose upgrade can change what is stored.
const INPUTS: [&str; 3] = ["server", "Cargo.toml", "Cargo.lock"];

fn main() -> io::Result<()> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    let stamp = stamp(Path::new("."))?;
    println!("cargo::rustc-env=FIXLENS_BUILD={stamp:016x}");
    Ok(())
}

pub fn stamp(project: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for input in INPUTS {
        hash_contents(&project.join(input), &mut hasher)?;
    }
    Ok(hasher.finish())
}

/// Hashes a file, or all the files below a folder in the order of their names.
fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = Vec::new();
    for entry in fs::read_dir(path)? {
        children.push(entry?.path());
    }
    children.sort();
    for child in children {
        hash_contents(&child, hasher)?;
    }
    Ok(())
}
