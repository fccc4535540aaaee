//! One folder of photos, with outlines and tags as tools save them.

mod common;

use common::Sandbox;
use image::{Rgb, RgbImage};
use serde_json::json;

const TRAIN: &str = "scene train photos --out m.ebl";

/// Four photos of 96 × 64 pixels. In each, the sky ends at row 24 and the road begins.
fn survey() -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, name) in (0..).zip(["a", "b", "c", "d"]) {
        let pixel = |x: u32, y: u32| {
            let noise = ((7 * x + 13 * y + number) % 11) as u8;
            Rgb(if y < 24 { [110, 160, 240] } else { [90, 85, 80] }.map(|level: u8| level + noise))
        };
        RgbImage::from_fn(96, 64, pixel).save(sandbox.path(format!("photos/{name}.png"))).unwrap();
    }
    sandbox
}

fn labelme() -> String {
    json!({ "imageWidth": 96, "imageHeight": 64, "shapes": [
        { "label": "road", "shape_type": "rectangle", "points": [[0, 0], [95, 63]] },
        { "label": "sky", "shape_type": "polygon", "points": [[0, 0], [95, 0], [95, 23], [0, 23]] },
    ]})
    .to_string()
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn every_tool_s_file_gives_the_same_pixels() {
    let sandbox = survey();
    sandbox.write("labelme/a.json", labelme());
    let runs = [24, 40].repeat(96);
    let coco = json!({
        "images": [{ "id": 7, "file_name": "C:\\photos\\a.png", "width": 96.0, "height": 64 }, { "id": 8, "file_name": "cam2/a.png" }],
        "categories": [{ "id": 1, "name": "sky" }, { "id": 2, "name": "road" }],
        "annotations": [
            { "image_id": 8, "category_id": 2, "segmentation": [[0, 0, 96, 0, 0, 64]] },
            { "image_id": 7, "category_id": 1, "segmentation": [[0, 0, 96, 0, 96, 24, 0, 24]] },
            { "image_id": 7, "category_id": 2, "segmentation": { "size": [64, 96], "counts": runs } },
        ],
    });
    sandbox.write("coco.json", coco.to_string());
    sandbox.write(
        "cvat.xml",
        r#"<annotations><image id="0" name="a.png" width="96" height="64">
        <mask label="sky" z_order="1" left="0" top="0" width="96" height="24" rle="0, 2304"/>
        <box label="road" z_order="0" xtl="0" ytl="0" xbr="96" ybr="64"/></image></annotations>"#,
    );
    sandbox.write(
        "voc/labelmap.txt",
        "# label:color_rgb:parts:actions\nbackground:0,0,0::\nroad:9,9,9::\nsky:0,0,255::\nignored:224,224,192::\n",
    );
    let painted = RgbImage::from_fn(96, 64, |_, y| Rgb(if y < 24 { [0, 0, 255] } else { [9; 3] }));
    painted.save(sandbox.path("voc/SegmentationClass/a.png")).unwrap();
    painted.save(sandbox.path("voc/SegmentationObject/a.png")).unwrap();

    let scores = ["labelme", "coco.json", "cvat.xml", "voc"].map(|masks| {
        let said = sandbox.succeeds(&format!("{TRAIN} --masks {masks}")).stderr;
        let eval = format!("scene eval m.ebl photos --masks {masks}");
        let printed = sandbox.succeeds(&eval).stdout;
        assert!(!said.contains("scene") && !printed.contains("scene"), "{said}{printed}");
        sandbox.json(&format!("{eval} --json"))
    });
    assert!(scores[0]["pixel_accuracy"].as_f64().unwrap() > 0.99, "{}", scores[0]);
    assert!(scores.iter().all(|other| other["labels"] == scores[0]["labels"]), "{scores:#?}");
}

#[test]
fn answers_go_out_as_areas_and_as_polygons_that_come_back_in() {
    let sandbox = survey();
    sandbox.write("labelme/a.json", labelme());
    sandbox.write("labelme/b.json", labelme().replace("road", "road."));
    sandbox.succeeds(&format!("{TRAIN} --masks labelme"));
    for (format, masks) in [("labelme", "labelme-out"), ("coco", "coco-out/annotations.json")] {
        let printed = sandbox.succeeds(&format!(
            "scene predict m.ebl photos --out {format}-out --polygons {format} --areas areas.csv --confidence --overlay=png"
        ));
        assert!(printed.stdout.starts_with("file,mask\n"));
        let file = if format == "coco" { masks } else { "labelme-out/a.json" };
        sandbox.write(file, text(&sandbox, file).replace("hecksum", ""));
        let scores = sandbox.json(&format!("scene eval m.ebl photos --masks {masks} --json"));
        assert!(scores["pixel_accuracy"].as_f64().unwrap() > 0.98, "{scores}");
    }
    let areas = text(&sandbox, "areas.csv");
    assert_eq!(areas.lines().count(), 1 + 4 * 2, "{areas}");
    let sky = areas.lines().find_map(|line| line.strip_prefix("photos/c.png,sky,")).unwrap();
    assert!((sky.parse::<f64>().unwrap() - 24.0 / 64.0).abs() < 0.01, "{areas}");
    assert!(
        image::open(sandbox.path("coco-out/c.confidence.png")).unwrap().into_luma8()[(48, 60)][0]
            > 200
    );

    // A correction is the user's own work.
    let corrected = text(&sandbox, "labelme-out/b.json").replace("sky", "cloud");
    sandbox.write("labelme-out/b.json", &corrected);
    sandbox.fails(
        "scene predict m.ebl photos --out labelme-out --polygons labelme",
        0,
        &["your own work"],
    );
    assert_eq!(text(&sandbox, "labelme-out/b.json"), corrected);
}

#[test]
fn faults_in_annotations_are_named() {
    let sandbox = survey();
    for (name, content, words) in [
        ("a.json", labelme().replace("96", "48"), &["48", "96"][..]),
        ("a.json", labelme()[..60].to_owned(), &["LabelMe"]),
        ("video.xml", "<annotations><track/></annotations>".to_owned(), &["CVAT for images"]),
        ("boxes.json", r#"{"images":[{"id":1,"file_name":"a.png"}],"categories":[{"id":1,"name":"sky"}],"annotations":[{"image_id":1,"category_id":1}]}"#.to_owned(), &["is a box"]),
        ("runs.json", r#"{"images":[{"id":1,"file_name":"a.png","width":96,"height":64}],"categories":[{"id":1,"name":"shapes"}],"annotations":[{"image_id":1,"category_id":1,"segmentation":{"size":[2,2],"counts":[1,3]}}]}"#.to_owned(), &["2 × 2", "96 × 64"]),
        ("cuboid.xml", r#"<annotations><image name="a.png"><box label="sky" xtl="0" ytl="0" xbr="9" ybr="9"/><cuboid label="car"/></image></annotations>"#.to_owned(), &["cuboid"]),
        ("a.xml", "<annotation><object/></annotation>".to_owned(), &["Pascal VOC", "boxes"]),
    ] {
        sandbox.write(name, content);
        sandbox.fails(&format!("{TRAIN} --masks {name}"), 1, words);
    }
}

#[test]
fn tags_alone_teach_the_labels_of_a_flat_folder() {
    let (sandbox, mut tags) = (Sandbox::new(), "photo,tags\n".to_owned());
    for (scene, labels) in [
        ("beach", "sky;water;sand"),
        ("harbour", "sky;building;water;boat"),
        ("meadow", "sky;grass;tree"),
        ("street", "sky;building;road;tree"),
    ] {
        for name in (0..8).map(|number| format!("{scene}-0{number}.jpg")) {
            std::fs::copy(
                common::fixture(&format!("scenes/train/{scene}/{name}")),
                sandbox.path(format!("photos/{name}")),
            )
            .unwrap();
            tags += &format!("{name},{labels}\n");
        }
    }
    sandbox.write("tags.csv", &tags);
    let knowledge = std::fs::read_to_string(common::fixture("scenes/knowledge.toml")).unwrap();
    sandbox.write("labels.toml", knowledge.split("[scenes]").next().unwrap());
    sandbox.succeeds(&format!("{TRAIN} --knowledge labels.toml --tags tags.csv"));
    let scores = sandbox.json("scene eval m.ebl photos --masks fixtures/scenes/masks --json");
    assert!(scores["pixel_accuracy"].as_f64().unwrap() > 0.8, "{scores}");
    let [plain, tagged] = ["", "--tags tags.csv"].map(|tags| {
        sandbox.succeeds(&format!(
            "{TRAIN} --knowledge labels.toml --masks fixtures/scenes/masks --method mulsc {tags}"
        ));
        sandbox.read("m.ebl")
    });
    assert!(plain != tagged);
    sandbox.write("tags.csv", tags + "beach-00.jpg,watre\n");
    sandbox.fails(
        &format!("{TRAIN} --knowledge labels.toml --tags tags.csv"),
        1,
        &["line 34", "water"],
    );
}

#[test]
fn the_photo_with_something_new_is_suggested_first() {
    let sandbox = survey();
    let mut photo = image::open(sandbox.path("photos/c.png")).unwrap().into_rgb8();
    (0..1500).for_each(|at| photo.put_pixel(20 + at % 50, 30 + at / 50, Rgb([230, 30, 30])));
    photo.save(sandbox.path("photos/c.png")).unwrap();
    sandbox.write("labelme/a.json", labelme());
    sandbox.succeeds(&format!("{TRAIN} --masks labelme"));
    let printed = sandbox.succeeds("scene suggest m.ebl photos --masks labelme").stdout;
    assert!(
        printed.starts_with("file,reason\nphotos/c.png,") && !printed.contains("a.png"),
        "{printed}"
    );
}

#[test]
fn no_annotation_is_passed_over_or_replaced_in_silence() {
    let sandbox = survey();
    sandbox.write("work/a.json", labelme());
    sandbox.write("work/renamed.json", labelme());
    sandbox.fails(&format!("{TRAIN} --masks work"), 0, &["not in the data", "renamed"]);
    sandbox.succeeds("scene predict m.ebl photos --out work");
    assert!(sandbox.succeeds("scene suggest m.ebl photos --masks work").stdout.contains("b.png"));

    sandbox.write("work/labelmap.txt", "road\nsky\n");
    image::GrayImage::new(96, 64).save(sandbox.path("work/a.png")).unwrap();
    for command in [TRAIN, "scene eval m.ebl photos"] {
        sandbox.fails(
            &format!("{command} --masks work"),
            0,
            &["outlines too: work/a.png\n", "left out: work/b.png"],
        );
    }
    sandbox.fails("scene train photos --masks work --out work/labelmap.txt", 1, &["would replace"]);
}

#[test]
fn lines_points_and_turned_boxes_cover_the_pixels_that_labelme_draws() {
    let sandbox = survey();
    sandbox.write("first/a.json", labelme());
    sandbox.succeeds(&format!("{TRAIN} --masks first"));
    for (kind, points, pixels) in [
        ("line", json!([[10, 12], [49, 12]]), 400..=400),
        ("point", json!([[40, 12]]), 81..=101),
        ("rotation", json!([[0, 0], [9, 0], [9, 9], [0, 9]]), 100..=100),
    ] {
        sandbox.write(
            "a.json",
            json!({ "shapes": [{ "label": "sky", "shape_type": kind, "points": points }] })
                .to_string(),
        );
        let count =
            sandbox.json("scene eval m.ebl photos --masks a.json --json")["labels"]["count"]
                .as_u64()
                .unwrap();
        assert!(pixels.contains(&count), "{kind}: {count}");
    }
}

#[test]
fn each_voc_export_has_its_own_label_map() {
    let sandbox = survey();
    for (photo, map, [sky, road]) in [
        ("a", "background\nsky:0,0,255\nroad", [1, 2]),
        ("b", "background\nroad\nsky", [2, 1]),
        ("c", "background\nsky", [0, 255]),
    ] {
        sandbox.write(&format!("voc/{photo}/labelmap.txt"), map);
        let mask =
            image::GrayImage::from_fn(96, 64, |_, y| [if y < 24 { sky } else { road }].into());
        mask.save(sandbox.path(format!("voc/{photo}/SegmentationClass/{photo}.png"))).unwrap();
    }
    sandbox.succeeds(&format!("{TRAIN} --masks voc"));
    let scores = sandbox.json("scene eval m.ebl photos --masks voc --json");
    assert!(
        scores["labels"]["count"] == 2 * 96 * 64 && scores["pixel_accuracy"].as_f64() > Some(0.99),
        "{scores}"
    );
}
