//! `scripts/cluster`, with the real GNU parallel.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};

use crate::support::{BINARY, Desk, each, has_tool, in_checkout};

const SSHD: &str = "/usr/sbin/sshd";

#[track_caller]
fn cluster(desk: &Desk, arguments: &str) -> OutputAssert {
    let script = in_checkout("scripts/cluster");
    let arguments = format!("--binary '{BINARY}' {arguments}");
    Command::from_std(desk.process_of(script.as_ref(), &arguments))
        .env("PARALLEL_HOME", desk.path(""))
        .assert()
}

fn summary(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("cluster-run/summary.json")).unwrap()
}

#[test]
fn local_shards_merge_into_one_corpus_and_one_summary() {
    if !has_tool("parallel") || !has_tool("python3") {
        return;
    }
    let desk = Desk::new();
    cluster(
        &desk,
        "--shards 3 -- blizzard --solver mistake:spell-scores --profile tiny --cases 700",
    )
    .code(1);
    let run = &summary(&desk)["runs"][0];
    assert_eq!(run["cases"], 700);
    assert_eq!(run["reach"]["sizes"]["N"]["compared"], 5);
    assert_eq!(each(&run["findings"], "diagnosis"), ["spell-scores"]);
    desk.run(
        run["findings"][0]["replay"]
            .as_str()
            .unwrap()
            .strip_prefix("sharkfuzz ")
            .unwrap(),
    )
    .code(1);
}

#[test]
fn a_lost_or_failed_shard_is_named_and_resumed_but_never_a_pass() {
    if !has_tool("parallel") || !has_tool("python3") {
        return;
    }
    let desk = Desk::new();
    cluster(&desk, "--shards 1 --run failed -- blizard")
        .code(2)
        .stdout_eq("shard 0 is missing: failed: error: `blizard` is no [..]\nresume: [..]\n");

    cluster(
        &desk,
        "--shards 2 -- blizzard --profile tiny --cases 260 --seed 1",
    )
    .success();
    desk.write("cluster-run/work/shard-0.tar", "cut off on its way back");
    let lost = "blizzard: core is not fully tested (4 cases, 1 of 2 shards, seed [..])\n  only 4 distinct inputs ran; [..]\n  N reached only [..]; leave out --profile\nshard 0 is missing: lost: [..]\nresume: [..]\n";
    // With no host to run on, the shard stays lost.
    cluster(
        desk.write("hosts", "1/false nowhere\n"),
        "--resume --sshloginfile hosts",
    )
    .code(2)
    .stdout_eq(lost);
    cluster(&desk, "--resume")
        .success()
        .stdout_eq("blizzard: core passes only a weak test (260 cases, 2 of 2 shards, seed [..])\n  N reached only 5 of 49, [..]\n");
    assert_eq!(
        desk.read("cluster-run/joblog")
            .matches("sh .shard 1")
            .count(),
        1
    );
}

#[test]
fn the_host_colon_is_this_machine() {
    if !has_tool("parallel") || !has_tool("python3") {
        return;
    }
    let desk = Desk::new();
    let arguments = "--shards 2 --sshloginfile hosts -- blizzard --profile tiny --cases 260";
    cluster(desk.write("hosts", "2/:\n"), arguments).success();
    assert_eq!(summary(&desk)["runs"][0]["cases"], 260);
}

struct Sshd(Child);

impl Drop for Sshd {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// Starts an sshd on loopback with keys of its own, and writes `hosts` to name it.
fn start_sshd(desk: &Desk) -> Sshd {
    let folder = desk.path("").display().to_string();
    for key in ["host-key", "user-key"] {
        Command::new("ssh-keygen")
            .args(["-q", "-t", "ed25519", "-N", "", "-f"])
            .arg(desk.path(key))
            .assert()
            .success();
    }
    // As root, sshd needs this folder, and PAM to let in an account without a password.
    let is_root = rustix::process::geteuid().is_root();
    if is_root {
        std::fs::create_dir_all("/run/sshd").unwrap();
    }
    let pam = if is_root { "yes" } else { "no" };
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    desk.write("sshd.conf", format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {folder}host-key\nAuthorizedKeysFile {folder}user-key.pub\n\
         StrictModes no\nPidFile none\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM {pam}\n"
    ));
    desk.write(
        "known",
        format!("[127.0.0.1]:{port} {}", desk.read("host-key.pub")),
    );
    desk.write("hosts", format!("ssh -F none -p {port} -i {folder}user-key -o UserKnownHostsFile={folder}known -o BatchMode=yes 127.0.0.1\n"));
    let sshd = Sshd(
        std::process::Command::new(SSHD)
            .args(["-D", "-f"])
            .arg(desk.path("sshd.conf"))
            .stdin(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let is_up = (0..200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    assert!(is_up, "sshd did not start");
    sshd
}

#[test]
fn shards_run_over_ssh_and_bring_their_findings_back() {
    if ![SSHD, "ssh", "rsync", "parallel", "python3"]
        .into_iter()
        .all(has_tool)
    {
        return;
    }
    let desk = Desk::new();
    let _sshd = start_sshd(&desk);
    desk.write("my dir/zero.sh", "echo 0");
    let stress =
        r#"blizzard --cmd "sh 'my dir/zero.sh'" --profile tiny --cases 300 --first --seed 1"#;
    cluster(
        &desk,
        &format!("--shards 2 --sshloginfile hosts --ship 'my dir' -- {stress}"),
    )
    .code(1);

    let summary = summary(&desk);
    assert_eq!(summary["missing"], Value::Array(Vec::new()));
    let finding = &summary["runs"][0]["findings"][0];
    assert_eq!(
        (&finding["kind"], &finding["numbers"]),
        (&"wrong-answer".into(), &13.into())
    );
    assert_eq!(
        desk.read(finding["path"].as_str().unwrap()),
        finding["input"]
    );
    assert_eq!(
        desk.read("cluster-run/joblog").matches("127.0.0.1").count(),
        2
    );
}
