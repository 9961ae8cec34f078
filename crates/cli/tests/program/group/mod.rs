//! `sigsieve group`, and group signatures in `verify`.

mod life_cycle;
mod refusals;
mod stores;

use serde_json::Value;

use crate::{Desk, json_lines};

impl Desk {
    /// The output of a group command that must succeed.
    #[track_caller]
    fn group(&self, arguments: &str) -> String {
        self.output(&format!("group --allow-weak {arguments}"), "")
    }

    #[track_caller]
    fn group_refuses(&self, arguments: &str, cause: &str) {
        self.refuses(&format!("group --allow-weak {arguments}"), "", cause);
    }

    /// A folder with the files `issuer` and `group`, and a key under each member's name.
    pub(crate) fn with_group(scheme: &str, members: &[&str]) -> Self {
        let desk = Self::new();
        let mut setup = format!("setup --scheme {scheme} --issuer issuer --out group");
        if scheme.starts_with("bbs04") || scheme.starts_with("isshiki") {
            desk.group(&format!("setup-opener --scheme {scheme} --opener opener --out opener.pub"));
            setup += " --opener-public opener.pub";
        }
        desk.group(&setup);
        for name in members {
            desk.request(name);
            let admit = |message, reply| {
                desk.group(&format!(
                    "admit {name}.{message} --issuer issuer --name {name} --out {name}.{reply}"
                ))
            };
            if scheme.starts_with("canard") || scheme.starts_with("isshiki") {
                admit("request", "challenge");
                desk.group(&format!(
                    "answer {name}.challenge --state {name}.join --out {name}.answer"
                ));
                admit("answer", "credential");
            } else {
                admit("request", "credential");
            }
            desk.accept(name);
        }
        desk
    }

    fn request(&self, name: &str) {
        self.group(&format!("invite --issuer issuer --name {name} --out {name}.invitation"));
        self.group(&format!(
            "join {name}.invitation --group group --state {name}.join --out {name}.request"
        ));
    }

    fn accept(&self, name: &str) {
        self.group(&format!("accept {name}.credential --state {name}.join --out {name}"));
    }

    fn facts(&self, file: &str) -> Value {
        json_lines(&self.group(&format!("inspect {file}"))).remove(0)
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap()
    }

    /// Each record's reason, or `valid`.
    fn outcomes(&self, options: &str, records: &str) -> Vec<String> {
        let ran = self.run(&format!("verify --json --allow-weak {options}"), records);
        let outcome = |report: &Value| report["reason"].as_str().unwrap_or("valid").to_owned();
        json_lines(&ran.out).iter().map(outcome).collect()
    }
}
