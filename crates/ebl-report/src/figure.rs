use std::io::Cursor;

use base64::Engine;
use image::{DynamicImage, ImageFormat};
use maud::{Markup, html};

use crate::Error;

/// A picture or plot with its caption, ready for a [`Page`](crate::Page).
#[derive(Debug, Clone)]
pub struct Figure {
    content: Markup,
    width: u32,
    caption: String,
}

impl Figure {
    /// `content` is drawn `width` CSS pixels wide, or narrower on a narrow screen.
    pub(crate) fn new(content: Markup, width: u32, caption: &str) -> Self {
        Self { content, width, caption: caption.to_owned() }
    }

    /// A picture, embedded without loss and shown `width` CSS pixels wide.
    pub fn picture(image: &DynamicImage, width: u32, caption: &str) -> Result<Self, Error> {
        let source = data_url(image, ImageFormat::Png)?;
        Ok(Self::new(html! { img src=(source) alt=(caption); }, width, caption))
    }

    pub(crate) fn markup(&self) -> Markup {
        html! {
            figure style={ "width:" (self.width) "px" } { (self.content) figcaption { (self.caption) } }
        }
    }
}

pub(crate) fn data_url(image: &DynamicImage, format: ImageFormat) -> Result<String, Error> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).map_err(Error::new)?;
    Ok(url_of(&bytes.into_inner(), format))
}

pub(crate) fn url_of(bytes: &[u8], format: ImageFormat) -> String {
    format!(
        "data:{};base64,{}",
        format.to_mime_type(),
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}
