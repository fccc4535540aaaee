//! What cutting a page promises.

use ebl_page::{Cutter, Error, Mark, Order};
use image::{GrayImage, Luma, Rgb, RgbImage};
use imageproc::drawing::draw_filled_rect_mut;
use imageproc::geometric_transformations::{Interpolation, rotate_about_center};
use imageproc::rect::Rect;
use rand::{Rng, SeedableRng};

const PITCH: i32 = 70;

fn bar(page: &mut GrayImage, [x, y]: [i32; 2], [width, height]: [u32; 2], shade: u8) {
    draw_filled_rect_mut(page, Rect::at(x, y).of_size(width, height), Luma([shade]));
}

fn corner(row: i32, column: i32) -> [i32; 2] {
    [190 + PITCH * column, 170 + PITCH * row]
}

fn blank() -> GrayImage {
    GrayImage::from_pixel(800, 600, Luma([230]))
}

/// Four lines of six Z's, 36 pixels a side. The place (1, 2) stays empty.
fn write(mut page: GrayImage) -> GrayImage {
    for (row, column) in
        (0..24).map(|index| (index / 6, index % 6)).filter(|&place| place != (1, 2))
    {
        let [x, y] = corner(row, column);
        bar(&mut page, [x, y], [36, 4], 40);
        bar(&mut page, [x, y + 32], [36, 4], 40);
        (0..32).for_each(|step| bar(&mut page, [x + 32 - step, y + step], [4, 4], 40));
    }
    page
}

fn ruled(step: usize, [left, top]: [i32; 2], [width, height]: [u32; 2], shade: u8) -> GrayImage {
    let mut page = blank();
    (top..=top + height as i32)
        .step_by(step)
        .for_each(|y| bar(&mut page, [left, y], [width, 2], shade));
    (left..=left + width as i32)
        .step_by(step)
        .for_each(|x| bar(&mut page, [x, top], [2, height + 2], shade));
    page
}

fn form() -> GrayImage {
    write(ruled(PITCH as usize, [173, 153], [420, 280], 30))
}

fn counts(lines: &[Vec<Mark>]) -> Vec<usize> {
    lines.iter().map(|line| line.iter().filter(|mark| mark.image.is_some()).count()).collect()
}

/// Askew on a brown table, half in shadow, with grain and dust.
fn photographed(page: &GrayImage, degrees: f32) -> RgbImage {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let mut table = GrayImage::new(1100, 1000);
    image::imageops::overlay(&mut table, page, 150, 200);
    let turned =
        rotate_about_center(&table, degrees.to_radians(), Interpolation::Bilinear, Luma([0]));
    RgbImage::from_fn(1100, 1000, |x, y| {
        let light = (1.0 - (x + y / 2) as f32 / 40.0 + 20.0).clamp(0.5, 1.0)
            * if random.random_ratio(1, 20_000) { 0.3 } else { 1.0 };
        let colour = match turned[(x, y)][0] {
            0 => [120, 70, 40].map(|channel| channel - (y / 3 % 4 * 10) as u8),
            shade => [shade; 3],
        };
        Rgb(colour
            .map(|channel| (light * f32::from(channel) + random.random_range(0.0..5.0)) as u8))
    })
}

#[test]
fn a_glyph_s_box_is_in_the_photo_s_own_pixels_however_large_it_is() {
    for scale in [1, 4] {
        let page = image::imageops::resize(
            &write(blank()),
            800 * scale,
            600 * scale,
            image::imageops::Nearest,
        );
        let at = Cutter::new().cut(&page.into()).unwrap()[2][3].bounds;
        assert_eq!(
            [at.x, at.y, at.width, at.height],
            [400, 310, 36, 36].map(|length| scale * length)
        );
    }
}

#[test]
fn squared_paper_is_rubbed_out_and_the_strokes_across_it_stay_whole() {
    let [plain, squared] = [blank(), ruled(23, [0, 0], [800, 600], 150)]
        .map(|page| Cutter::new().cut(&write(page).into()).unwrap().concat());
    assert_eq!(plain.len(), 23);
    assert_eq!(squared.len(), 23);
    let ink =
        |mark: &Mark| mark.image.as_ref().unwrap().iter().filter(|&&shade| shade < 128).count();
    assert!(plain.iter().map(ink).eq(squared.iter().map(ink)));
}

#[test]
fn a_page_askew_on_a_table_and_in_shadow_has_the_same_lines() {
    for degrees in [0.0, 4.0, -17.0] {
        let photo = photographed(&write(ruled(47, [0, 0], [800, 600], 170)), degrees);
        assert_eq!(counts(&Cutter::new().cut(&photo.into()).unwrap()), [6, 5, 6, 6], "{degrees}°");
    }
}

#[test]
fn chalk_on_a_board_is_ink() {
    let mut board = write(blank());
    image::imageops::invert(&mut board);
    assert_eq!(counts(&Cutter::new().cut(&board.into()).unwrap()), [6, 5, 6, 6]);
}

#[test]
fn a_bent_grid_gives_every_cell_and_nothing_outside_it() {
    let mut page = form();
    bar(&mut page, [60, 60], [6, 40], 40);
    let bent = GrayImage::from_fn(800, 600, |x, y| {
        page[(x, (y + (12.0 * (x as f32 / 250.0).sin()) as u32).min(599))]
    });
    let rows = Cutter::new().grid(true).cut(&photographed(&bent, 3.0).into()).unwrap();
    assert_eq!(counts(&rows), [6, 5, 6, 6]);
    assert!(rows.iter().all(|row| row.len() == 6) && rows[1][2].image.is_none());
}

#[test]
fn separate_boxes_are_cells_too_and_are_no_glyphs() {
    let mut page = blank();
    for [x, y] in (0..24).map(|index| corner(index / 6, index % 6)) {
        bar(&mut page, [x - 9, y - 9], [54, 54], 30);
        bar(&mut page, [x - 7, y - 7], [50, 50], 230);
    }
    for is_grid in [true, false] {
        let rows = Cutter::new().grid(is_grid).cut(&write(page.clone()).into()).unwrap();
        assert_eq!((counts(&rows), rows[1].len()), (vec![6, 5, 6, 6], 5 + usize::from(is_grid)));
        assert_eq!(rows[0][0].bounds.width, 36);
    }
}

#[test]
fn the_order_decides_which_glyph_is_first_and_which_second() {
    for is_grid in [true, false] {
        for (order, places) in
            [(Order::RightToLeft, [(0, 5), (0, 4)]), (Order::TopToBottom, [(0, 5), (1, 5)])]
        {
            let lines = Cutter::new().grid(is_grid).order(order).cut(&form().into()).unwrap();
            let found = [0, 1]
                .map(|index| [lines[0][index].bounds.x as i32, lines[0][index].bounds.y as i32]);
            assert_eq!(found, places.map(|(row, column)| corner(row, column)), "{order:?}");
        }
    }
}

#[test]
fn a_dot_joins_its_glyph_and_the_judge_settles_a_doubtful_gap() {
    let mut page = write(blank());
    let [x, y] = corner(1, 2);
    bar(&mut page, [x + 10, y], [4, 36], 40);
    bar(&mut page, [x + 21, y], [4, 36], 40);
    bar(&mut page, [205, 160], [5, 5], 40);
    let bars = |image: &GrayImage| {
        let row =
            Vec::from_iter((0..image.width()).map(|x| image[(x, image.height() / 2)][0] < 128));
        row.chunk_by(|a, b| a == b).count() / 2
    };
    for (liked, count) in [(2, 6), (1, 7)] {
        let judge = |image: &GrayImage| if bars(image) == liked { 5.0 } else { -5.0 };
        let cut = |line: ebl_page::Line| {
            let marks =
                Vec::from_iter((0..line.candidates().len()).map(|candidate| line.mark(candidate)));
            let judged = |(score, mark): (f32, &Mark)| {
                if mark.bounds.x.abs_diff(x as u32 + 15) < 9 && mark.bounds.y == y as u32 {
                    score + judge(mark.image.as_ref().unwrap())
                } else {
                    score
                }
            };
            let scores = Vec::from_iter(line.plain_scores().into_iter().zip(&marks).map(judged));
            Vec::from_iter(line.best(&scores).into_iter().map(|candidate| marks[candidate].clone()))
        };
        let lines = Vec::from_iter(
            Cutter::new().propose(&page.clone().into()).unwrap().into_iter().map(cut),
        );
        assert_eq!((counts(&lines), lines[0][0].bounds.y), (vec![6, count, 6, 6], 160));
    }
}

#[test]
fn any_image_is_cut_or_refused_without_a_panic() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    assert_eq!(Cutter::new().cut(&blank().into()), Ok(Vec::new()));
    assert_eq!(Cutter::new().grid(true).cut(&write(blank()).into()), Err(Error::NoGrid));
    for case in 0..120 {
        let [width, height] =
            [(); 2].map(|()| [0, 1, 12, 13, 60, 300, 700][random.random_range(0..7)]);
        let mut page = GrayImage::from_fn(width, height, |_, _| {
            Luma([if case % 5 == 0 { random.random() } else { 200 }])
        });
        for _ in 0..case {
            let mut size = [random.random_range(1..6), random.random_range(1..400)];
            size.rotate_left(random.random_range(0..2));
            bar(
                &mut page,
                [width, height].map(|side| random.random_range(-9..side as i32)),
                size,
                random.random(),
            );
        }
        for mark in Cutter::new().grid(case % 2 == 0).cut(&page.into()).unwrap_or_default().concat()
        {
            assert!(
                mark.bounds.x + mark.bounds.width <= width
                    && mark.bounds.y + mark.bounds.height <= height
            );
        }
    }
}

#[test]
fn a_stroke_of_one_pixel_and_a_point_of_four_are_ink_in_small_print() {
    let mut page = blank();
    for x in (100..400).step_by(30) {
        bar(&mut page, [x, 200], [10, 14], 30);
        bar(&mut page, [x + 2, 202], [6, 10], 230);
    }
    bar(&mut page, [420, 200], [1, 14], 30);
    bar(&mut page, [426, 212], [2, 2], 30);
    bar(&mut page, [432, 200], [4, 14], 30);
    bar(&mut page, [480, 212], [3, 1], 30);
    let lines = Cutter::new().propose(&page.into()).unwrap();
    let has = |size| lines[0].candidates().iter().any(|candidate| candidate.size == size);
    assert!(has([1.0, 14.0]) && has([2.0, 2.0]) && !has([3.0, 1.0]));
}

#[test]
fn the_grain_of_blank_paper_is_no_writing() {
    for seed in 0..8 {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let page = GrayImage::from_fn(400, 300, |_, _| {
            Luma([215 + [(); 3].map(|()| random.random_range(0..11)).iter().sum::<u8>()])
        });
        assert!(Cutter::new().propose(&page.into()).unwrap().is_empty(), "{seed}");
    }
}

#[test]
fn the_serifs_of_a_line_are_no_ruling() {
    let mut page = blank();
    for x in (0..60).filter(|step| step % 10 < 8).map(|step| 100 + 10 * step) {
        bar(&mut page, [x + 3, 200], [3, 16], 30);
        bar(&mut page, [x, 216], [9, 2], 30);
    }
    let marks = Cutter::new().cut(&page.into()).unwrap().concat();
    assert!(!marks.is_empty() && marks.iter().all(|mark| mark.bounds.height == 18));
}

#[test]
fn a_table_loses_an_underline_and_keeps_feet_that_run_together() {
    let width = |has_underline: bool| {
        let (mut page, [x, y]) = (write(blank()), corner(4, 0));
        for stem in 0..3 {
            bar(&mut page, [x + 12 + 30 * stem, y], [6, 36], 40);
        }
        bar(&mut page, [x, y + if has_underline { 36 } else { 30 }], [90, 6], 40);
        let lines = Cutter::new().table(true).cut(&page.into()).unwrap();
        let widths = lines[4].iter().map(|mark| mark.bounds.width);
        widths.sum::<u32>()
    };
    assert!(width(true) < 40);
    assert!(width(false) >= 88);
}
