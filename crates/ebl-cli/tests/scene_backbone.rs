//! `--backbone`, with a tiny network of seeded random weights and a stand-in for the model hub.
#![cfg(feature = "backbone")]

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use common::{Sandbox, fixture};

const TRAIN: &str = "scene train fixtures/scenes/test --knowledge fixtures/scenes/knowledge.toml --masks fixtures/scenes/masks";
const EVAL: &str = "scene eval m.ebl fixtures/scenes/test --masks fixtures/scenes/masks --no-cache";
const PREDICT: &str = "scene predict m.ebl fixtures/scenes/test/beach/beach-08.jpg --out out";

fn tiny(file: &str) -> Vec<u8> {
    fs::read(fixture(&format!("scenes/backbone/{file}"))).unwrap()
}

#[test]
fn a_backbone_is_cached_found_again_and_told_from_other_weights() {
    let sandbox = Sandbox::new();
    for file in ["config.json", "model.safetensors"] {
        sandbox.write(&format!("net/{file}"), tiny(file));
    }
    let train = format!("{TRAIN} --backbone net --cache cache --out m.ebl");
    sandbox.succeeds(&train);
    let (model, scores) = (sandbox.read("m.ebl"), sandbox.json(&format!("{EVAL} --json")));
    assert!(scores["pixel_accuracy"].as_f64().unwrap() > 0.85, "{scores}");
    assert!(sandbox.succeeds("info m.ebl").stdout.contains("net (SHA-256 "));

    let cached: Vec<_> =
        fs::read_dir(sandbox.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cached.len(), 16);
    fs::write(&cached[0], "damaged").unwrap();
    sandbox.succeeds(&train);
    assert_eq!(sandbox.read("m.ebl"), model);
    // Only a cache that is really read can change the model.
    fs::copy(&cached[0], &cached[1]).unwrap();
    sandbox.succeeds(&train);
    assert_ne!(sandbox.read("m.ebl"), model);

    fs::rename(sandbox.path("net"), sandbox.path("moved")).unwrap();
    sandbox.fails(PREDICT, 1, &["--backbone"]);
    sandbox.succeeds(&format!("{PREDICT} --backbone moved"));
    let mut weights = tiny("model.safetensors");
    *weights.last_mut().unwrap() ^= 1;
    sandbox.write("moved/model.safetensors", &weights);
    sandbox.fails(&format!("{EVAL} --backbone moved"), 1, &["other weights"]);
    sandbox.write("moved/model.safetensors", &weights[..weights.len() / 2]);
    sandbox.fails(&format!("{EVAL} --backbone moved"), 1, &["truncated", "download it again"]);
}

/// Serves the tiny network as `test/tiny`, and as `test/cut` with its weights cut short.
fn hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let words: Vec<_> = lines[0].split([' ', '/']).collect();
            let (status, body) =
                if words[3] == "unknown" { (404, Vec::new()) } else { (200, tiny(words[6])) };
            let length = body.len() + usize::from(words[3] == "cut" && words[6] != "config.json");
            let commit = "c".repeat(40);
            let head = format!(
                "HTTP/1.1 {status} -\r\nconnection: close\r\nx-repo-commit: {commit}\r\ncontent-length: {length}\r\n\r\n"
            );
            stream
                .write_all(
                    &[head.as_bytes(), if words[0] == "HEAD" { &[] } else { &body }].concat(),
                )
                .unwrap();
        }
    });
    address
}

#[test]
fn weights_are_fetched_by_name_once_and_only_when_asked_for() {
    let (sandbox, hub) = (Sandbox::new(), hub());
    let run = |line: &str, offline: &str| {
        let mut command = sandbox.command(line);
        command
            .env_clear()
            .env("HF_HOME", sandbox.path("home"))
            .env("HF_ENDPOINT", &hub)
            .env("HF_HUB_OFFLINE", offline);
        let output = command.output().unwrap();
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    };
    let train = |name: &str| format!("{TRAIN} --backbone test/{name} --no-cache --out m.ebl");
    assert!(run(&train("tiny"), "1").unwrap_err().contains("HF_HUB_OFFLINE"));
    assert!(run(&train("unknown"), "0").unwrap_err().contains("check the name"));
    for _ in 0..2 {
        assert!(run(&train("cut"), "0").unwrap_err().contains("check the network"));
    }
    run(&train("tiny"), "0").unwrap();
    run(PREDICT, "1").unwrap();
    fs::remove_dir_all(sandbox.path("home")).unwrap();
    assert!(run(PREDICT, "0").unwrap_err().contains("its name to download it"));
    run(&format!("{PREDICT} --backbone test/tiny"), "0").unwrap();
}
