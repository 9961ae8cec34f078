//! A group's stores with one row changed, and a checksum that fits.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rusqlite::Connection;
use sha2::{Digest, Sha256};
use sigsieve::group::*;

use super::world::{MESSAGE, WORLDS, World};
use crate::program::{assert_brief, assert_discreet};
use crate::targets::seed;
use crate::{envelope, files};

const STORES: [&str; 3] = ["issuer", "join", "tokens"];

/// A map, a key and a value.
type Row = (u8, Vec<u8>, Vec<u8>);

/// The scheme that uses most of the maps.
fn world() -> &'static World {
    WORLDS.iter().find(|world| world.group().suite() == Suite::Ecdaa).unwrap()
}

static FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| files::fixture("stores", |folder| fill(folder).unwrap()));

/// Ann and Bo have joined, and Cy's request waits.
fn fill(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (world, member) = (world(), &world().member);
    let mut issuer = IssuerStore::create(folder.join("issuer"), &world.issuer)?;
    for name in ["ann", "bo"] {
        let (_, request) =
            JoinStore::create(folder.join(name), world.group(), &issuer.invite(name)?)?;
        let Reply::Credential(credential) = issuer.admit(name, &request)? else { unreachable!() };
        fs::write(folder.join("credential"), credential)?;
        fs::rename(folder.join(name), folder.join("join"))?;
    }
    fs::write(folder.join("request"), Applicant::start(world.group(), &issuer.invite("cy")?)?.1)?;
    issuer.revoke_signature(&world.verified)?;
    let tokens = [member.full_token(&Context::new().with_base("poll"))?, member.partial_token()?];
    Ok(TokenStore::open_or_create(folder.join("tokens"), member)?.add(member, tokens)?)
}

fn rows(store: &Path) -> Vec<Row> {
    let connection = Connection::open(store).unwrap();
    let mut query = connection.prepare("SELECT map, key, value FROM entry").unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

/// Sets a row, or deletes it if its value is empty.
fn change(store: &Path, (map, key, value): Row) -> rusqlite::Result<()> {
    let connection = Connection::open(store)?;
    match value.is_empty() {
        true => connection.execute("DELETE FROM entry WHERE map = ?1 AND key = ?2", (map, key)),
        false => connection.execute("REPLACE INTO entry VALUES (?1, ?2, ?3)", (map, key, value)),
    }?;
    let mut sum = [0; 32];
    for (map, key, value) in rows(store) {
        let hash =
            Sha256::digest([&[map][..], &(key.len() as u64).to_be_bytes(), &key, &value].concat());
        sum.iter_mut().zip(hash).for_each(|(sum, byte)| *sum ^= byte);
    }
    connection.execute("UPDATE checksum SET value = ?1", [sum]).map(drop)
}

/// One command either fails and changes nothing, or leaves a store that opens.
pub fn check(input: &[u8]) {
    let [store, command, map, length, rest @ ..] = input else { return };
    let Some((key, value)) = rest.split_at_checked(usize::from(*length)) else { return };
    let store = STORES[usize::from(*store) % STORES.len()];
    let folder = files::scratch(&[(store, &fs::read(FOLDER.join(store)).unwrap())]);
    let path = folder.path().join(store);
    change(&path, (*map, key.into(), envelope::resealed(value))).unwrap();

    let before = rows(&path);
    match run(store, *command, &path) {
        Ok(()) => assert!(inspect_store(&path).is_ok()),
        Err(error) => {
            assert_brief(&error.to_string());
            assert_discreet(&error.to_string());
            assert!(rows(&path) == before, "{error}, and the store has changed");
        }
    }
}

fn run(store: &str, command: u8, path: &Path) -> Result<(), StoreError> {
    let (message, world) = (|name| fs::read(FOLDER.join(name)).unwrap(), world());
    if store == "join" {
        return JoinStore::open(path, Weak::Allow)?.accept(&message("credential")).map(drop);
    }
    if store == "tokens" {
        let mut tokens = TokenStore::open(path)?;
        let context = ["poll", "other"].map(|base| Context::new().with_base(base));
        let count = rows(path).len();
        tokens.counts()?;
        tokens.sign(&world.member, MESSAGE, &context[usize::from(command % 2)])?;
        assert_eq!(rows(path).len(), count - 1, "a token signs once");
        return Ok(());
    }
    let mut issuer = IssuerStore::open(path, Weak::Allow)?;
    match command % 8 {
        0 => issuer.members().map(drop),
        1 => issuer.handles().map(drop),
        2 => issuer.invite("di").map(drop),
        3 => issuer.admit("cy", &message("request")).map(drop),
        4 => issuer.revoke("bo").map(drop),
        5 => issuer.revoke_signature(&world.verified).map(drop),
        6 => issuer.update(1).map(drop),
        _ => issuer.revocation_list().map(drop),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (store, place) in STORES.into_iter().zip(0..) {
        for ((map, key, value), command) in rows(&FOLDER.join(store)).into_iter().zip(0..) {
            seeds.push(seed(&[place, command, map, key.len() as u8], [key, value].concat()));
        }
    }
    let update = [&1_u64.to_be_bytes()[..], &world().values["update"]].concat();
    seeds.push(seed(&[0, 6, 7, 8], update));
    seeds
}
