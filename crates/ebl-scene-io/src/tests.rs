//! The scene formats as people save them, and as they get damaged.

use std::path::Path;

use ebl_scene::Mask;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::masks::{encoded, read_mask};
use crate::regions::read_regions;
use crate::{CaptionKnowledge, KnowledgeFile, tagged_photos};

const KNOWLEDGE: &str = "[labels]\nbuilding = \"#010101\"\nsky = \"#030303\"\n\n[scenes]\nstreet = [\"sky\", \"building\"]\n";
const REGIONS: &str = r#"{"id": 7, "scene": "street", "regions": [{"features": [0.5, 2e3], "position": [0, 1], "label": "sky"}]}"#;
const CAPTIONS: &str = "scene,caption\nstreet,\"Two BUSES, traffic lights\"\nstreet,A light\n";

fn with_file<T>(content: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    read(file.path())
}

fn captions(path: &Path) -> Result<String, crate::Error> {
    let labels = ["bus", "traffic light", "light"].map(|name| (name.to_owned(), Vec::new()));
    CaptionKnowledge::read(path, &labels, 0.0).map(|knowledge| knowledge.to_toml())
}

/// With a byte-order mark and CRLF, with empty lines and no last line end, as UTF-16, and with CR.
fn resaved(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        windows.into(),
        format!("\n{}", text.replace('\n', "\n\n").trim_end()).into(),
        wide,
        text.replace('\n', "\r").into(),
    ]
}

#[test]
fn resaved_text_files_read_the_same() {
    let clean = with_file(KNOWLEDGE, KnowledgeFile::read).unwrap();
    for bytes in resaved(KNOWLEDGE) {
        let file = with_file(bytes, KnowledgeFile::read).unwrap();
        assert_eq!((file.knowledge(), file.palette()), (clean.knowledge(), clean.palette()));
    }
    for bytes in resaved(&format!("{REGIONS}\n{REGIONS}\n")) {
        let records =
            with_file(bytes, |path| read_regions(path, clean.knowledge().labels(), true)).unwrap();
        assert_eq!((records.len(), &*records[1].id, &*records[1].labels), (2, "7", &[Some(1)][..]));
    }
    let spreadsheet = "My photos;;\n;;\nFile;Caption;Scene\na.jpg;Two BUSES, traffic lights;street\nb.jpg;A light; street \n";
    for bytes in resaved(CAPTIONS).into_iter().chain([spreadsheet.into()]) {
        let text = with_file(bytes, captions).unwrap();
        assert!(text.contains("# of 2 captions: bus 1, \"traffic light\" 1, light 1\n"), "{text}");
    }
}

#[test]
fn faults_in_knowledge_name_their_line_and_the_nearest_name() {
    let faults = [
        ("\"building\"]", "\"biulding\"]", 6, "did you mean \"building\"?"),
        ("#030303", "#010101", 3, "which \"building\" has too"),
        ("\"#030303\"", "3", 3, "all colours or all indices"),
        ("#030303", "blue", 3, "neither a colour"),
        ("[\"sky\", \"building\"]", "[]", 6, "allows no label"),
        ("street", "streets", 6, "did you mean \"streets\"?"),
    ];
    for (old, new, line, words) in faults {
        let read = |path: &Path| KnowledgeFile::read(path)?.for_scenes(["street"]);
        let error = with_file(KNOWLEDGE.replace(old, new), read).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_scene_spelt_in_two_ways_is_not_taken_for_two() {
    for other in ["Street", "street.", "ｓｔｒｅｅｔ"] {
        let error = with_file(format!("{CAPTIONS}{other},A bus\n"), captions).unwrap_err();
        assert!(error.line() == Some(4) && error.to_string().contains("one way"), "{error}");
    }
}

#[test]
fn faults_in_regions_name_their_line() {
    let faults = [
        ("2e3", "NaN", "column"),
        ("2e3", "1e99", "out of range"),
        (", 2e3", "", "1 features"),
        ("\"sky\"", "\"skye\"", "did you mean"),
        ("label", "Label", "misspelt"),
    ];
    for (old, new, words) in faults {
        let text = format!("{REGIONS}\n{}", REGIONS.replace(old, new));
        let error =
            with_file(text, |path| read_regions(path, &["sky".to_owned()], true)).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(words), "{error}");
    }
}

/// Reads the mask that `save` writes, for a photo of 3 × 1 pixels.
fn labels(
    knowledge: &KnowledgeFile,
    save: impl FnOnce(&Path),
) -> Result<Vec<Option<usize>>, crate::Error> {
    let (data, masks) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    std::fs::create_dir(data.path().join("street")).unwrap();
    std::fs::write(data.path().join("street/a.jpg"), "").unwrap();
    save(&masks.path().join("a.png"));
    let photo = tagged_photos(data.path(), Some(masks.path()))?.remove(0);
    Ok(read_mask(&photo, (3, 1), knowledge.palette(), &[])?.unwrap().labels().collect())
}

fn png(colour: ColorType, depth: BitDepth, greys: [u8; 4], samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(greys.map(|grey| [grey; 3]).concat());
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

fn in_colours_and_indices() -> [KnowledgeFile; 2] {
    let indices = KNOWLEDGE.replace("\"#010101\"", "1").replace("\"#030303\"", "3");
    [KNOWLEDGE, &indices].map(|text| with_file(text, KnowledgeFile::read).unwrap())
}

#[test]
fn a_mask_of_either_kind_obeys_its_exif_orientation() {
    let quarter_turn = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let save = |path: &Path| {
        let mut encoder = PngEncoder::new(std::fs::File::create(path).unwrap());
        encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
        encoder.write_image(&[1, 2, 3], 1, 3, image::ExtendedColorType::L8).unwrap();
    };
    for file in in_colours_and_indices() {
        assert_eq!(labels(&file, save).unwrap(), [Some(1), None, Some(0)]);
    }
}

#[test]
fn every_kind_of_png_gives_the_same_labels() {
    let (expected, files) = ([Some(1), None, Some(0)], in_colours_and_indices());
    let read =
        |file, bytes: Vec<u8>| labels(file, |path| std::fs::write(path, bytes).unwrap()).unwrap();
    let kinds: [(_, _, &[u8]); 5] = [
        (ColorType::Rgb, BitDepth::Eight, &[3, 3, 3, 9, 0, 0, 1, 1, 1]),
        (ColorType::Rgba, BitDepth::Eight, &[3, 3, 3, 255, 1, 1, 1, 0, 1, 1, 1, 255]),
        (ColorType::Grayscale, BitDepth::Eight, &[3, 2, 1]),
        (ColorType::Indexed, BitDepth::Eight, &[3, 2, 1]),
        (ColorType::Indexed, BitDepth::Two, &[0b1110_0100]),
    ];
    for file in &files {
        for (colour, depth, samples) in kinds {
            assert_eq!(
                read(file, png(colour, depth, [0, 1, 2, 3], samples)),
                expected,
                "{colour:?}"
            );
        }
        let mask = Mask::from_fn(3, 1, |x, _| expected[x as usize]);
        assert_eq!(
            labels(file, |path| std::fs::write(
                path,
                encoded(path, &mask, file.palette()).unwrap()
            )
            .unwrap())
            .unwrap(),
            expected
        );
    }
    // Indices stay indices, whatever colours the palette gives them.
    assert_eq!(
        read(&files[1], png(ColorType::Indexed, BitDepth::Eight, [0, 3, 1, 1], &[3, 2, 1])),
        expected
    );
    assert_eq!(
        read(&files[1], png(ColorType::Grayscale, BitDepth::Sixteen, [0; 4], &[0, 3, 3, 0, 0, 1])),
        expected
    );
}

fn damaged(bytes: &[u8], changes: &[(usize, u8)], cut: Option<usize>) -> Vec<u8> {
    let mut damaged = bytes.to_vec();
    changes.iter().for_each(|&(place, byte)| damaged[place % bytes.len()] = byte);
    damaged.truncate(cut.map_or(bytes.len(), |cut| cut % bytes.len()));
    damaged
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_files_are_read_or_refused_by_name(changes in prop::collection::vec((any::<usize>(), 0..140u8), 0..4), cut: Option<usize>) {
        let named = |path: &Path, error: Option<crate::Error>| error.is_none_or(|error| error.path() == path);
        let damaged = |bytes: &[u8]| damaged(bytes, &changes, cut);
        prop_assert!(with_file(damaged(KNOWLEDGE.as_bytes()), |path| named(path, KnowledgeFile::read(path).err())));
        prop_assert!(with_file(damaged(REGIONS.as_bytes()), |path| named(path, read_regions(path, &["sky".to_owned()], true).err())));
        if let Ok(text) = with_file(damaged(CAPTIONS.as_bytes()), captions) {
            prop_assert!(with_file(text, KnowledgeFile::read).is_ok());
        }
        let mask = damaged(&png(ColorType::Indexed, BitDepth::Two, [0, 1, 2, 3], &[0b1110_0100]));
        for file in in_colours_and_indices() {
            let result = labels(&file, |path| std::fs::write(path, &mask).unwrap());
            prop_assert!(result.map_or_else(|error| error.path().ends_with("a.png"), |labels| labels.len() == 3));
        }
    }

}
