//! The real server, over loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};
use std::thread;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{Desk, json_lines};

struct Server {
    child: Child,
    address: String,
    log: BufReader<ChildStderr>,
}

#[derive(Debug)]
struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(desk: &Desk, flags: &str) -> Self {
        let mut command =
            desk.command(format!("serve --listen 127.0.0.1:0 {flags}").trim_end(), "");
        let mut child =
            command.env_remove("SIGSIEVE_TOKEN").stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        Self {
            child,
            address: line.trim().strip_prefix("listening on http://").expect(&line).into(),
            log,
        }
    }

    /// Sends the head of a request.
    fn begin(&self, start: &str, headers: &str) -> TcpStream {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        write!(socket, "{start} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n{headers}\r\n")
            .unwrap();
        socket
    }

    fn begin_post(&self, length: usize, headers: &str) -> TcpStream {
        self.begin("POST /v1/verify", &format!("Content-Length: {length}\r\n{headers}"))
    }

    fn post(&self, body: impl AsRef<[u8]>, headers: &str) -> Answer {
        let mut socket = self.begin_post(body.as_ref().len(), headers);
        socket.write_all(body.as_ref()).unwrap();
        Answer::read(socket)
    }

    fn get(&self, path: &str) -> Answer {
        Answer::read(self.begin(&format!("GET {path}"), ""))
    }

    fn metric(&self, name: &str) -> usize {
        let metrics = self.get("/metrics").body;
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(&format!("sigsieve_{name} "))?.parse().ok())
            .unwrap_or(0)
    }

    fn wait_for(&self, name: &str, value: usize) {
        while self.metric(name) != value {
            thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Answer {
    fn read(socket: TcpStream) -> Self {
        let (mut socket, mut head, mut body) =
            (BufReader::new(socket), String::new(), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(socket.read_line(&mut head).unwrap(), 0, "{head}");
        }
        let length =
            head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let chunk_length = |socket: &mut BufReader<TcpStream>| {
            let line = socket.lines().map(Result::unwrap).find(|line| !line.is_empty()).unwrap();
            u64::from_str_radix(&line, 16).unwrap()
        };
        while let wanted @ 1.. = length
            .map_or_else(|| chunk_length(&mut socket), |length: u64| length - body.len() as u64)
        {
            assert_eq!(
                socket.by_ref().take(wanted).read_to_string(&mut body).unwrap() as u64,
                wanted
            );
        }
        Self { status: head[9..12].parse().unwrap(), head, body }
    }

    /// Checks that every record of a sample has exactly one report, which is right.
    #[track_caller]
    fn answers(&self, records: &[Value]) {
        assert_eq!(self.status, 200, "{self:?}");
        let reports: Vec<Value> = if self.head.contains("application/json") {
            serde_json::from_str(&self.body).unwrap()
        } else {
            json_lines(&self.body)
        };
        assert_eq!(reports.len(), records.len());
        for (report, record) in reports.iter().zip(records) {
            let is_bad = record["id"].as_str().unwrap().starts_with("bad-");
            assert_eq!(
                (&report["id"], &report["verdict"]),
                (&record["id"], &json!(if is_bad { "invalid" } else { "valid" }))
            );
        }
    }
}

fn sample(desk: &Desk, workload: &str, count: usize, bad: f64) -> Vec<Value> {
    json_lines(
        &desk.output(&format!("sample --workload {workload} --count {count} --bad {bad}"), ""),
    )
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

#[test]
fn honest_and_forging_clients_share_batches_and_get_their_own_verdicts() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let samples = [0.0, 1.0, 0.3].map(|bad| sample(&desk, "bls-g1-one-signer", 60, bad));
    let long = sample(&desk, "p256-fleet", 6000, 0.01);
    thread::scope(|scope| {
        for client in 0..12 {
            let (server, records) = (&server, &samples[client % 3]);
            scope.spawn(move || {
                for request in records.chunks(1 + client) {
                    let answer = server.post(
                        if client % 2 == 0 { lines(request) } else { json!(request).to_string() },
                        "",
                    );
                    assert_eq!(answer.body.starts_with('['), client % 2 == 1);
                    answer.answers(request);
                }
            });
        }
        scope.spawn(|| server.post(json!(long).to_string(), "").answers(&long));
    });
    let invalid = 4 * (60 + 18) + 60;
    assert_eq!(server.metric("records_total{verdict=\"invalid\"}"), invalid);
    assert_eq!(server.metric("records_total{verdict=\"valid\"}"), 720 + 6000 - invalid);

    assert!(server.post("{}\nnonsense", "").body.matches("malformed").count() == 2);
    for (body, status) in [(&b""[..], 400), (b"[]", 400), (b"[{}, {", 400), (b"\x1f\x8b\x08", 415)]
    {
        assert_eq!(server.post(body, "").status, status);
    }
    assert_eq!(
        ["/healthz", "/v1/verify", "/"].map(|path| server.get(path).status),
        [200, 405, 404]
    );
    let description: Value = serde_json::from_str(&server.get("/openapi.json").body).unwrap();
    assert!(
        description["paths"].as_object().unwrap().keys().all(|path| server.get(path).status != 404)
    );
}

#[test]
fn oversize_requests_and_overload_are_refused_whole() {
    let desk = Desk::new();
    let (server, records) =
        (Server::start(&desk, "--queue 10"), sample(&desk, "k1-one-signer", 30, 0.2));
    let (most, blanks) = (64 << 20, vec![b'\n'; 64 << 20]);
    assert_eq!(server.post([&blanks[..], b" "].concat(), "").status, 413);
    let mut unannounced = server.begin("POST /v1/verify", "Transfer-Encoding: chunked\r\n");
    unannounced
        .write_all(&[format!("{:x}\r\n", most + 1).as_bytes(), &blanks, b" \r\n0\r\n\r\n"].concat())
        .unwrap();
    assert_eq!(Answer::read(unannounced).status, 413);

    let is_overloaded =
        |answer: Answer| answer.status == 429 && answer.head.contains("retry-after: 1");
    let stalled = [(); 2].map(|()| {
        let mut socket = server.begin_post(most, "");
        socket.write_all(&blanks[1..]).map(|()| socket).unwrap()
    });
    server.wait_for("in_flight_bytes", 2 * most - 2);
    assert!(is_overloaded(server.post(lines(&records), "")));
    drop(stalled);
    server.wait_for("in_flight_bytes", 0);

    // This client reads nothing yet, and its answer is more than the sockets hold.
    let mut hog = server.begin_post(600_000, "");
    hog.write_all("{}\n".repeat(200_000).as_bytes()).unwrap();
    server.wait_for("queue_records", 10);
    server.wait_for("requests_total{status=\"200\"}", 1);
    assert_eq!(server.metric("in_flight_bytes"), 600_000);
    assert!(is_overloaded(server.post(lines(&records), "")));
    assert_eq!(Answer::read(hog).body.lines().count(), 200_000);
    server.post(lines(&records), "").answers(&records);
    assert_eq!(server.metric("records_total{verdict=\"valid\"}"), 24);
}

#[test]
fn slow_clients_are_timed_out() {
    let server = Server::start(&Desk::new(), "--timeout 1s");
    let (mut silent, unfinished) =
        (TcpStream::connect(&server.address).unwrap(), server.begin_post(10, ""));
    let mut deaf = server.begin_post(600_000, "");
    deaf.write_all("{}\n".repeat(200_000).as_bytes()).unwrap();
    assert_eq!(Answer::read(unfinished).status, 408);
    silent.read_to_end(&mut Vec::new()).ok();
    server.wait_for("in_flight_bytes", 0);
    assert!(server.metric("records_total{verdict=\"malformed\"}") < 200_000);
}

#[test]
fn sigterm_lets_every_begun_request_finish() {
    let desk = Desk::new();
    let (mut server, records) =
        (Server::start(&desk, ""), sample(&desk, "bls-g1-one-signer", 100, 0.1));
    let body = lines(&records);
    let mut begun = [(); 3].map(|()| server.begin_post(body.len(), ""));
    begun.iter_mut().for_each(|socket| socket.write_all(&body.as_bytes()[..10]).unwrap());
    let idle = TcpStream::connect(&server.address).unwrap();
    server.wait_for("in_flight_bytes", 30);

    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    server.log.read_line(&mut String::new()).unwrap();
    for mut socket in begun {
        socket.write_all(&body.as_bytes()[10..]).unwrap();
        Answer::read(socket).answers(&records);
    }
    assert!(server.child.wait().unwrap().success());
    drop(idle);
}

#[test]
fn a_token_guards_verdicts_and_metrics_and_is_needed_beyond_loopback() {
    let desk = Desk::new();
    // The refusal comes before any socket is opened.
    let exposed =
        crate::Ran::of(desk.command("serve --listen 0.0.0.0:0", "").env_remove("SIGSIEVE_TOKEN"));
    assert!(exposed.status == 2 && exposed.err.contains("needs a bearer token"));
    desk.write("token", "\n");
    desk.refuses("serve --token-file token", "", "one word");

    desk.write("token", "sesame\n");
    let server = Server::start(&desk, "--token-file token");
    let with = |credentials| server.post("{}", &format!("Authorization: {credentials}\r\n")).status;
    assert_eq!(
        ["Bearer sesame", "bearer sesame", "Bearer sesam", "Basic sesame", "Bearer"].map(with),
        [200, 200, 401, 401, 401]
    );
    assert_eq!(
        [
            server.post("{}", "").status,
            server.get("/metrics").status,
            server.get("/healthz").status
        ],
        [401, 401, 200]
    );
}

#[test]
fn a_groups_revoked_signer_is_refused() {
    let desk = Desk::with_group("ecdaa", &["alice", "bob"]);
    desk.output("group revoke-key bob --group group --revocation-list list", "");
    let vote =
        |name| desk.output(&format!("group sign --member {name} --base poll --text yes"), "");
    let server = Server::start(&desk, "--key group --base poll --revocation-list list");
    let reports = json_lines(&server.post(vote("alice") + &vote("bob"), "").body);
    assert_eq!([&reports[0]["verdict"], &reports[1]["reason"]], ["valid", "revoked"]);
}

#[test]
fn an_address_without_a_port_is_refused() {
    for address in ["::1", "127.0.0.1"] {
        Desk::new().refuses(&format!("serve --listen {address}"), "", "an address and a port");
    }
}
