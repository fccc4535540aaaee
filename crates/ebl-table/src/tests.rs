//! Tables as people, Windows and spreadsheets save them.

use ebl_svm::{Row, Vectors};

use crate::layout::Role;
use crate::{Options, Table};

fn with_file<T>(
    bytes: impl AsRef<[u8]>,
    read: impl FnOnce(&std::path::Path) -> Result<T, crate::Error>,
) -> Result<T, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    read(file.path()).map_err(|error| error.to_string())
}

fn read(text: impl AsRef<[u8]>, target: Option<&str>) -> Result<Table, String> {
    with_file(text, |path| {
        Table::read_as(
            path,
            Role::Training,
            &target.into_iter().fold(Options::new(), Options::target),
        )
    })
}

fn clean() -> Vectors {
    [[1.5, 0.0], [0.0, -2.0], [0.0, 0.0]]
        .map(|[a, b]| Row::sparse([(1, a), (2, b)]).unwrap())
        .into_iter()
        .collect()
}

#[test]
fn one_table_saved_in_many_ways_is_read_the_same() {
    let utf16: Vec<u8> = "\u{feff}y\ta\tb\r\nu\t1.5\t0\r\nv\t0\t-2\r\nu\t0\t0\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "u 1:1.5\nv 2:-2\nu\n",
        "\u{feff}My data\r\n# note\r\nu\t2:0 1:1,5 # first\r\n\r\nv 2:-2e0\r\nu",
        "u,1.5,0\nv,0,-2\nu,0,0",
        "y,a,b\ru,1.5,0\rv,0,-2\ru,0,0\r",
        "\u{feff}Results;;\r\n;;\r\ny;a;b\r\nu;1,5;0\r\n;;\r\nv;0;-2\r\n\r\nu;0;0\r\n",
        "sep=;\ny;a;b;\nu;1,5;0;\nv;0;−2;\nu;0;0;\n",
        "#note, with a comma\n\"y\",\"a\",\"b\"\n\"u\",\"1,5\",\"0\"\nv, 0, -2\n# another\nu,0,0\n",
        ",y,a,b\n0,u,1.5,0\n1,v,0,-2\n2,u,0,0\n",
    ];
    for bytes in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let table = read(bytes, None).unwrap();
        assert_eq!(
            (table.vectors(), table.labels().unwrap().concat().as_str()),
            (&clean(), "uvu"),
            "{}",
            String::from_utf8_lossy(bytes)
        );
    }
    for target in ["Y", "3"] {
        assert_eq!(
            read("a,b,y\n1.5,0,u\n0,-2,v\n0,0,u\n", Some(target)).unwrap().vectors(),
            &clean()
        );
    }
}

#[test]
fn a_header_of_numbers_is_no_row() {
    for text in [
        "label,0,1,2\na,5,5,7\nb,1,1,1\n",
        "0,1,2,3\n1,5,5,7\n0,1,1,1\n",
        "y,2019,2021\n1,5,5\n0,1,1\n",
    ] {
        assert_eq!(read(text, None).unwrap().vectors().rows().len(), 2, "{text}");
    }
}

#[test]
fn later_files_are_matched_to_the_training_columns_and_labels() {
    let (_, schema) = read("y,a,b\n+1,1,2\n-1,3,4\n1.0,5,6\n", None)
        .unwrap()
        .into_samples(&Options::new())
        .unwrap();
    assert_eq!(schema.classes(), ["+1", "-1"]);
    assert_eq!(["1", "-1.0", "2"].map(|label| schema.class(label)), [Some(0), Some(1), None]);
    for text in [
        "id,B,A\nx,0,1.5\ny,-2,0\nz,0,0\n",
        "1.5,0\n0,-2\n0,0\n",
        "1,1.5,0\n1,0,-2\n1,0,0\n",
        "1:1.5\n2:-2\n1:0\n",
    ] {
        assert_eq!(
            with_file(text, |path| schema.read(path)).unwrap().vectors(),
            &clean(),
            "{text}"
        );
    }
    assert!(
        with_file("y,a\n1,2\n", |path| schema.read(path)).unwrap_err().contains("no column \"b\"")
    );
    let (_, from_zero) =
        read("1 0:1\n2 1:1\n", None).unwrap().into_samples(&Options::new()).unwrap();
    assert_eq!(
        with_file("7,8\n", |path| from_zero.read(path)).unwrap().vectors().rows()[0].entries(),
        [(0, 7.0), (1, 8.0)]
    );
}

#[test]
fn bad_cells_are_named_by_row_and_column() {
    for (text, message) in [
        ("y,a,b\n1,2,3\n1,2,inf\n", "line 3: column 3 (\"b\"): \"inf\" is not a finite"),
        ("1,2,x\n1,2,3\n", "line 1: column 3"),
        ("1,2,3\n1,2,3\n1,2\n", "line 3: the row has 2 cells"),
        ("1 1:2\n1 4:inf\n", "line 2: feature 4"),
        ("1 1:2 1:3\n", "feature 1 is repeated"),
        ("1 99999999999:1\n", "limit of 4294967295"),
        ("", "no rows"),
    ] {
        let error = read(text, None).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
