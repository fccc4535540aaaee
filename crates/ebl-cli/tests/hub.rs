//! Downloading a backbone, from a stand-in for the model hub.
#![cfg(feature = "backbone")]

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use common::{Sandbox, fixture};

const TRAIN: &str = "scene train fixtures/scenes/test --knowledge fixtures/scenes/knowledge.toml --no-cache --out m.ebl --backbone";
const PREDICT: &str = "scene predict m.ebl fixtures/scenes/test/beach/beach-08.jpg --out out";
const COMMIT: &str = "cccccccccccccccccccccccccccccccccccccccc";

/// A server, and the head of each request that it got.
#[derive(Clone)]
struct Server {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

/// Serves the tiny network as `test/tiny`, at its commit alone. `test/cut` and `test/unsized` stop
/// short of the end, and `test/moved` is on the `cdn`.
fn serve(cdn: &str) -> Server {
    let (listener, cdn) = (TcpListener::bind("127.0.0.1:0").unwrap(), cdn.to_owned());
    let server = Server {
        address: format!("http://{}", listener.local_addr().unwrap()),
        requests: Arc::default(),
    };
    let requests = server.requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            requests.lock().unwrap().push(lines.join("\n"));
            let [method, _, _, model, _, revision, file, ..] =
                lines[0].split([' ', '/']).collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let mut body =
                fs::read(fixture(&format!("scenes/backbone/{file}"))).unwrap_or_default();
            let (status, header) = match model {
                _ if model == "unknown"
                    || body.is_empty()
                    || (method == "GET" && revision != COMMIT) =>
                {
                    (404, String::new())
                }
                "moved" => (302, format!("location: {cdn}/test/tiny/resolve/{COMMIT}/{file}\r\n")),
                "unsized" => (200, String::new()),
                _ => (200, format!("content-length: {}\r\n", body.len())),
            };
            let is_cut = ["cut", "unsized"].contains(&model) && file == "model.safetensors";
            body.truncate(if method == "GET" && status == 200 {
                body.len() - usize::from(is_cut)
            } else {
                0
            });
            let commit =
                if cdn.is_empty() { String::new() } else { format!("x-repo-commit: {COMMIT}\r\n") };
            let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n{commit}{header}\r\n");
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    server
}

struct Client {
    sandbox: Sandbox,
    hub: Server,
    cdn: Server,
}

impl Client {
    fn new() -> Self {
        let cdn = serve("");
        Self { sandbox: Sandbox::new(), hub: serve(&cdn.address), cdn }
    }

    /// The error's text, if it fails.
    fn run(&self, line: &str, variables: &[(&str, &str)]) -> Result<(), String> {
        let mut command = self.sandbox.command(line);
        command
            .env_clear()
            .env("HOME", self.sandbox.path("home"))
            .env("HF_ENDPOINT", &self.hub.address)
            .envs(variables.iter().copied());
        let output = command.output().unwrap();
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    }
}

#[test]
fn weights_are_fetched_by_name_once_and_only_when_asked_for() {
    let (client, offline) = (Client::new(), [("HF_HUB_OFFLINE", "1")]);
    assert!(
        client.run(&format!("{TRAIN} test/tiny"), &offline).unwrap_err().contains("HF_HUB_OFFLINE")
    );
    assert!(
        client.run(&format!("{TRAIN} test/unknown"), &[]).unwrap_err().contains("check the name")
    );
    client.run(&format!("{TRAIN} test/tiny"), &[]).unwrap();
    client.run(PREDICT, &offline).unwrap();
    fs::remove_dir_all(client.sandbox.path("home")).unwrap();
    assert!(client.run(PREDICT, &[]).unwrap_err().contains("its name to download it"));
    client.run(&format!("{PREDICT} --backbone test/tiny"), &[]).unwrap();
}

#[test]
fn a_cut_body_leaves_nothing_in_the_cache() {
    let client = Client::new();
    for name in ["cut", "unsized"] {
        let error =
            client.run(&format!("{TRAIN} test/{name}"), &[("HF_HUB_CACHE", "cache")]).unwrap_err();
        assert!(error.contains("check the network"), "{error}");
        let snapshot = fs::read_dir(
            client.sandbox.path(format!("cache/models--test--{name}/snapshots/{COMMIT}")),
        )
        .unwrap();
        assert_eq!(
            Vec::from_iter(snapshot.map(|entry| entry.unwrap().file_name())),
            ["config.json"]
        );
    }
}

#[test]
fn a_redirect_is_followed_without_the_token() {
    let client = Client::new();
    client.run(&format!("{TRAIN} test/moved"), &[("HF_TOKEN", "secret")]).unwrap();
    let [hub, cdn] =
        [&client.hub, &client.cdn].map(|server| server.requests.lock().unwrap().join("\n"));
    assert!(
        hub.contains("Bearer secret")
            && cdn.contains("model.safetensors")
            && !cdn.contains("secret")
    );
}

#[test]
fn the_token_is_found_where_huggingface_hub_finds_it_and_never_printed() {
    let client = Client::new();
    for (file, token) in [
        (".cache/huggingface/token", "usual\n"),
        ("hf/token", "home"),
        ("xdg/huggingface/token", "xdg"),
        ("mine", "path"),
    ] {
        client.sandbox.write(&format!("home/{file}"), token);
    }
    let train = format!("{TRAIN} test/unknown");
    for (variables, token) in [
        (&[("HF_TOKEN", "given\r\n")][..], "given"),
        (&[("HF_TOKEN", "")], "usual"),
        (&[("HF_HOME", "~/hf"), ("HF_HUB_CACHE", "elsewhere")], "home"),
        (&[("XDG_CACHE_HOME", "~/xdg")], "xdg"),
        (&[("HF_TOKEN_PATH", "~/mine")], "path"),
    ] {
        client.run(&train, variables).unwrap_err();
        let request = client.hub.requests.lock().unwrap().pop().unwrap();
        assert!(
            request.lines().any(|line| line == format!("authorization: Bearer {token}")),
            "{request}"
        );
    }
    let error = client.run(&train, &[("HF_TOKEN", "se\u{7}cret")]).unwrap_err();
    assert!(error.contains("HF_TOKEN") && !error.contains("cret"), "{error}");
}

#[test]
fn no_proxy_is_heeded() {
    let client = Client::new();
    for (hosts, proxied) in [("localhost, 127.0.0.1", 0), ("localhost", 1)] {
        client
            .run(
                &format!("{TRAIN} test/unknown"),
                &[("HTTP_PROXY", &client.cdn.address), ("NO_PROXY", hosts)],
            )
            .unwrap_err();
        assert_eq!(client.cdn.requests.lock().unwrap().len(), proxied);
    }
}
