//! `ebl label` lets nobody else in, and keeps to its own folder. `browser/` has the whole jobs.

mod common;

use std::io::{Read, Write};
use std::net::TcpStream;

use common::{Sandbox, Server};

const PAGE: &str = "label fixtures/pages/digits.jpg --model fixtures/models/glyph-auto.ebl";

/// The status and the rest of the answer. In the request, `HOST` and `TOKEN` stand for the server's.
fn send(server: &Server, head: &str, body: &str) -> (u16, String) {
    let [_, _, host, token, ..] = Vec::from_iter(server.address.split('/'))[..] else {
        unreachable!()
    };
    let head = head
        .replace("HOST", host)
        .replace("TOKEN", token)
        .replacen('\n', " HTTP/1.1\n", 1)
        .replace('\n', "\r\n");
    let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), Vec::new());
    // A refusal may come before all is sent.
    let _ = write!(
        stream,
        "{head}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.read_to_end(&mut answer);
    let answer = String::from_utf8_lossy(&answer).into_owned();
    (answer[9..12].parse().unwrap(), answer)
}

fn post(server: &Server, path: &str, body: &str) -> (u16, String) {
    send(server, &format!("POST /TOKEN/{path}\nHost: HOST\nOrigin: http://HOST"), body)
}

#[test]
fn a_request_needs_the_token_the_host_and_the_origin() {
    let sandbox = Sandbox::new();
    let server = sandbox.serves(&format!("{PAGE} --out digits.labels"));
    for (head, status) in [
        ("GET /TOKEN/\nHost: HOST", 200),
        ("GET /TOKEN/photo/0\nHost: HOST", 200),
        ("GET /TOKEN\nHost: HOST", 303),
        ("GET /\nHost: HOST", 403),
        ("GET /photo/0\nHost: HOST", 403),
        ("GET /TOKEN0/photo/0\nHost: HOST", 403),
        ("GET /TOKEN/photo/0\nHost: example.org", 403),
        ("GET /TOKEN/photo/0\nHost: HOST\nOrigin: http://example.org", 403),
        ("GET /TOKEN/photo/0\nHost: HOST\nOrigin: null", 403),
        ("GET /TOKEN/photo/1\nHost: HOST", 422),
        ("GET /TOKEN/../digits.labels/corrections.json\nHost: HOST", 404),
    ] {
        let (found, answer) = send(&server, head, "");
        assert_eq!(found, status, "{head}");
        assert!(answer.contains("script-src 'self';"), "{head}");
    }
    assert_eq!(post(&server, "corrections", &" ".repeat((32 << 20) + 1)).0, 413);
    assert_eq!(
        post(
            &server,
            "corrections",
            r#"{"remove": [], "add": [{"label": "7", "image": "7.png"}]}"#
        )
        .0,
        422
    );
    assert!(
        !String::from_utf8(sandbox.read("digits.labels/corrections.json")).unwrap().contains('7')
    );

    sandbox.fails(&format!("{PAGE} --out digits.labels"), 1, &["another ebl", "--out"]);
    let other = sandbox.serves(&format!("{PAGE} --out other"));
    assert_ne!(other.address.split('/').nth(3), server.address.split('/').nth(3));
    let port = server.address.split([':', '/']).nth(4).unwrap();
    sandbox.fails(&format!("{PAGE} --out third --port {port}"), 1, &["cannot be used", "--port"]);
    sandbox.fails("label missing.png", 1, &["missing.png"]);
}

#[test]
fn a_user_s_own_knowledge_stays_and_another_image_of_one_name_gets_no_mask() {
    let sandbox = Sandbox::new();
    for (day, photo) in [(1, "beach-08"), (2, "beach-09")] {
        sandbox.write(
            &format!("day{day}/a.jpg"),
            std::fs::read(common::fixture(&format!("scenes/test/beach/{photo}.jpg"))).unwrap(),
        );
    }
    let knowledge = "# mine\n[labels]\nsky = \"#87ceeb\" # blue\n";
    sandbox.write("day1-a.labels/knowledge.toml", knowledge);
    let server = sandbox.serves("label day1/a.jpg");
    assert_eq!(
        [r#""wet \"sand\"""#, r#""Sky""#].map(|name| post(&server, "label", name).0),
        [200, 422]
    );
    let stroke = |label: &str| {
        post(
            &server,
            "stroke",
            &format!(
                r#"{{"image": 0, "label": "{label}", "radius": 3, "points": [[-9, 5], [1e9, 5]]}}"#
            ),
        )
        .0
    };
    assert_eq!([stroke("sky"), stroke("sea")], [200, 422]);
    assert_eq!(
        image::open(sandbox.path("day1-a.labels/masks/a.png")).unwrap().into_rgb8()[(159, 5)].0,
        [0x87, 0xce, 0xeb]
    );
    assert_eq!([(); 3].map(|()| post(&server, "undo", "null").0), [200, 200, 422]);
    assert!(
        sandbox.read("day1-a.labels/knowledge.toml") == knowledge.as_bytes()
            && !sandbox.path("day1-a.labels/masks/a.png").exists()
    );

    let foreign = image::RgbImage::from_fn(160, 120, |x, _| {
        if x < 9 { [0x87, 0xce, 0xeb] } else { [1, 2, 3] }.into()
    });
    foreign.save(sandbox.path("day1-a.labels/masks/a.png")).unwrap();
    let bytes = sandbox.read("day1-a.labels/masks/a.png");
    assert_eq!([stroke("sky"), post(&server, "undo", "null").0], [200; 2]);
    assert!(
        sandbox.read("day1-a.labels/replaced-1/a.png") == bytes
            && !sandbox.path("day1-a.labels/replaced-2").exists()
    );
    drop(server);
    sandbox.fails(
        "label day2/a.jpg --out day1-a.labels",
        1,
        &["painted on another image", "--out"],
    );
}

#[test]
fn an_export_names_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    sandbox.write("digits/3.png", std::fs::read(common::fixture("digits/test/3/00.png")).unwrap());
    sandbox.write("digits/torn.png", "no image");
    let server = sandbox.serves("label digits --model fixtures/models/glyph-auto.ebl");
    assert_eq!(send(&server, "GET /TOKEN/reading/0\nHost: HOST", "").0, 200);
    assert!(post(&server, "export", "null").1.contains("torn.png"));
    assert!(sandbox.path("digits.labels/export-1/labels.csv").exists());
}

#[test]
fn work_that_began_with_a_model_does_not_go_on_without_it() {
    let (sandbox, corrections) = (Sandbox::new(), common::fixture("models/corrections-v2.json"));
    sandbox.write("begun/corrections.json", std::fs::read(corrections).unwrap());
    sandbox.fails(
        "label fixtures/pages/digits.jpg --out begun --no-open",
        1,
        &["began with a model", "--model"],
    );
}
