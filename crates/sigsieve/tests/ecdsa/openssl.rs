//! The `openssl` program, as an independent verifier that has all our curves.

use std::fs;
use std::process::Command;

use sigsieve::Record;
use tempfile::TempDir;

pub struct OpenSsl(TempDir);

impl OpenSsl {
    /// `None` and a notice if it is absent, or was built without the binary curves.
    pub fn find() -> Option<Self> {
        let listed = Command::new("openssl").args(["ecparam", "-list_curves"]).output();
        if listed.is_ok_and(|listed| String::from_utf8_lossy(&listed.stdout).contains("sect163k1"))
        {
            return Some(Self(TempDir::new().unwrap()));
        }
        sigsieve_vectors::skip("no openssl program with the Koblitz curves");
        None
    }

    /// Its verdict on a record with a SEC 1 key, a digest and a signature in DER.
    pub fn accepts(&self, curve: &str, record: &Record) -> bool {
        let key = crate::spki(curve, record.keys().next().unwrap());
        for (name, bytes) in [
            ("key", &key[..]),
            ("digest", record.digest().unwrap()),
            ("signature", record.signature()),
        ] {
            fs::write(self.0.path().join(name), bytes).unwrap();
        }
        let arguments =
            "pkeyutl -verify -pubin -keyform DER -inkey key -in digest -sigfile signature";
        let output = Command::new("openssl")
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.starts_with("Signature Verifi"), "{output:?}");
        said.starts_with("Signature Verified Successfully")
    }
}
