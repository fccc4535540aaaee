//! Pages that are written with the test digits.

use image::{GrayImage, Luma};

/// The pixels from one digit to the next.
pub(crate) const STEP: u32 = 30;

pub(crate) struct Paper {
    pub image: GrayImage,
    written: usize,
}

impl Paper {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Self { image: GrayImage::from_pixel(width, height, Luma([235])), written: 0 }
    }

    pub(crate) fn fill(&mut self, [left, top, width, height]: [u32; 4]) {
        (left..left + width)
            .flat_map(|x| (top..top + height).map(move |y| (x, y)))
            .for_each(|at| self.image[at] = Luma([30]));
    }

    /// Each digit in one of three hands. A point takes half a step, and a stubby minus or a space as much.
    pub(crate) fn write(&mut self, text: &str, mut left: u32, top: u32) {
        for letter in text.chars() {
            if !letter.is_ascii_digit() {
                (letter == '.').then(|| self.fill([left + 11, top + 32, 5, 5]));
                (letter == '-').then(|| self.fill([left + 7, top + 21, 11, 4]));
                left += STEP / 2;
                continue;
            }
            self.written += 1;
            let ink = image::open(super::fixture(&format!(
                "digits/train/{letter}/0{}.png",
                self.written % 3
            )))
            .unwrap();
            let ink = ink.resize_exact(38, 44, image::imageops::CatmullRom).into_luma8();
            let inked =
                ink.enumerate_pixels().filter(|pixel| pixel.2[0].abs_diff(ink[(0, 0)][0]) > 110);
            inked.for_each(|(x, y, _)| self.image[(left + x, top + y)] = Luma([30]));
            left += STEP;
        }
    }
}

/// Each scan is a page of half as many points, under a text layer that says something else.
pub(crate) fn pdf(scans: &[&GrayImage]) -> Vec<u8> {
    pdf_with(scans, "3 Tr (777) Tj")
}

/// The same with these operators of text.
pub(crate) fn pdf_with(scans: &[&GrayImage], text: &str) -> Vec<u8> {
    let kids = String::from_iter((0..scans.len()).map(|page| format!("{} 0 R ", 3 + 3 * page)));
    let stream = |keys: &str, data: &[u8]| {
        [format!("<< {keys} /Length {} >>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"]
            .concat()
    };
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", scans.len()).into(),
    ];
    for scan in scans {
        let ((width, height), own) = (scan.dimensions(), objects.len() + 1);
        let [across, down] = [width, height].map(|pixels| f64::from(pixels) / 2.0);
        let resources = format!(
            "/XObject << /Scan {} 0 R >> /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>",
            own + 2
        );
        objects.extend([
            format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {across} {down}] /Contents {} 0 R /Resources << {resources} >> >>", own + 1).into(),
            stream("", format!("q {across} 0 0 {down} 0 0 cm /Scan Do Q BT /F 20 Tf 9 9 Td {text} ET").as_bytes()),
            stream(&format!("/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8"), scan),
        ]);
    }
    let (mut file, mut table) =
        (b"%PDF-1.4\n".to_vec(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let end = format!(
        "{table}trailer << /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF",
        objects.len() + 1,
        file.len()
    );
    [file, end.into()].concat()
}
