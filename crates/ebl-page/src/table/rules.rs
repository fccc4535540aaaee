//! The printed rules of a table. Places are along the rows and across them.

use image::GrayImage;

use crate::Order;
use crate::geometry::Point;
use crate::rulings::{FAINT, Ruling, Rulings};

pub(crate) struct Rules {
    /// Those between columns, each giving the place along the rows for one across them.
    pub(super) columns: Vec<Ruling>,
    /// Those between rows, the other way round.
    pub(super) rows: Vec<Ruling>,
    /// The page before they were erased.
    printed: GrayImage,
    order: Order,
}

impl Rules {
    pub(crate) fn new(
        Rulings { level, upright }: &Rulings,
        printed: GrayImage,
        order: Order,
    ) -> Self {
        let swapped = |[a, b]: Point| [b, a];
        let moved = |rulings: &[Ruling], place: &dyn Fn(Point) -> Point| {
            let mut rulings = rulings.to_vec();
            for ruling in &mut rulings {
                ruling.points.iter_mut().for_each(|point| *point = place(*point));
                ruling.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            }
            rulings
        };
        let (columns, rows) = match order {
            Order::TopToBottom => (
                moved(level, &|point| swapped(order.place(point))),
                moved(upright, &|point| order.place(swapped(point))),
            ),
            _ => (
                moved(upright, &|point| swapped(order.place(swapped(point)))),
                moved(level, &|point| order.place(point)),
            ),
        };
        Self { columns, rows, printed, order }
    }

    /// Whether a thin line, however faint, runs past a row whose glyphs have this size, within `reach` of a place.
    pub(super) fn is_drawn(&self, [along, across]: Point, reach: f32, size: f32) -> bool {
        let shade = |along: f32, across: f32| {
            let [x, y] = self.order.point([along, across]);
            self.printed.get_pixel_checked(x as u32, y as u32).map_or(0, |pixel| pixel[0])
        };
        // It is longer than any stroke.
        let runs_at = |step: i32| {
            let is_inked = |share: &i32| {
                (step..step + 2).any(|step| {
                    shade(along + step as f32, across + 0.075 * *share as f32 * size) >= FAINT / 2
                })
            };
            (-10..=10).filter(is_inked).count() >= 19
        };
        (-reach as i32..=reach as i32).any(runs_at)
    }
}
