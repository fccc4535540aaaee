//! The sheet of the symbols that were discovered.

use ebl_glyph::{Discovery, Group};
use image::{GrayImage, ImageFormat};
use maud::html;

use super::sheet::shrunk;
use crate::figure::data_url;
use crate::{Error, Page};

/// Larger examples are shrunk to this many pixels a side.
const SIDE: u32 = 80;

/// A row of examples for each group.
pub fn groups_page(Discovery { recogniser, groups, .. }: &Discovery) -> Result<Page, Error> {
    let picture =
        |image: &GrayImage| data_url(&shrunk(&image.clone().into(), SIDE), ImageFormat::Png);
    let pictures =
        |group: &Group| group.examples.iter().map(picture).collect::<Result<Vec<_>, _>>();
    let pictures = groups.iter().map(pictures).collect::<Result<Vec<_>, _>>()?;

    let mut page = Page::new(&format!(
        "Discovered: {} glyphs in {} groups",
        groups.iter().map(|group| group.count).sum::<usize>(),
        groups.len()
    ));
    page.push(html! {
        p {
            "Each row is a class of the model, the commonest first. One symbol may have several rows. Give those one name to merge them, \
            and the name ? to a row that holds no symbol:"
        }
        p { code { "ebl glyph update MODEL --rename 1=e --rename 7=e --rename '9=?' --out NEW" } }
        table.groups {
            thead { tr { th { "class" } th { "glyphs" } th { "examples" } } }
            tbody {
                @for ((name, group), pictures) in recogniser.classes().iter().zip(groups).zip(pictures) {
                    tr { th { (name) } td { (group.count) } td { @for url in pictures { img src=(url) alt=""; } } }
                }
            }
        }
    });
    Ok(page)
}
