//! A page on which a person accepts or corrects each answer, and saves the corrections.

use std::hash::{DefaultHasher, Hash, Hasher};

use ebl_glyph::{Entry, Glyph, Prediction, Recogniser};
use ebl_page::Bounds;
use image::{DynamicImage, GrayImage, ImageFormat};
use maud::{Markup, PreEscaped, html};

use crate::figure::data_url;
use crate::{Error, Page};

/// Larger pictures are shrunk to this many pixels a side.
const PHOTO: u32 = 1400;
const GLYPH: u32 = 128;

/// The answers for some glyphs, to be shown with the most doubtful first.
#[derive(Debug)]
pub struct ReviewPage<'a> {
    recogniser: &'a Recogniser,
    photos: Vec<Photo>,
    cards: Vec<Card>,
    seen: usize,
    taken: Vec<Markup>,
}

#[derive(Debug)]
struct Photo {
    name: String,
    url: String,
    size: [u32; 2],
}

#[derive(Debug)]
struct Card {
    name: String,
    url: String,
    /// The two likeliest classes.
    best: [(usize, f64); 2],
    is_outlier: bool,
    /// The lower of its probability and of how well it is known.
    trust: f64,
    place: Option<(usize, Bounds)>,
}

fn shrunk(image: &DynamicImage, side: u32) -> DynamicImage {
    if image.width().max(image.height()) > side {
        image.thumbnail(side, side)
    } else {
        image.clone()
    }
}

/// A normalised glyph as dark ink on white.
fn inked(mut image: GrayImage) -> Result<String, Error> {
    image::imageops::invert(&mut image);
    data_url(&image.into(), ImageFormat::Png)
}

impl<'a> ReviewPage<'a> {
    /// The most glyphs that are shown. Of more, the surest are left out.
    pub const LIMIT: usize = 2000;

    /// An empty page for this model's answers.
    pub fn new(recogniser: &'a Recogniser) -> Self {
        Self { recogniser, photos: Vec::new(), cards: Vec::new(), seen: 0, taken: Vec::new() }
    }

    /// Adds the image of one glyph.
    pub fn add_glyph(
        &mut self,
        name: &str,
        image: &DynamicImage,
        prediction: &Prediction,
    ) -> Result<(), Error> {
        self.add(name.to_owned(), image, prediction, None)
    }

    /// Shows the unlabelled glyphs that were learnt as a class.
    pub fn add_taken(&mut self, class: usize, glyphs: &[Glyph]) -> Result<(), Error> {
        let name = self
            .recogniser
            .classes()
            .get(class)
            .ok_or_else(|| Error::new("the model has no such class"))?;
        let picture = |glyph: &Glyph| inked(glyph.image().clone());
        let pictures = glyphs.iter().map(picture).collect::<Result<Vec<_>, _>>()?;
        self.taken.push(html! {
            div { b { (name) } " " small { (glyphs.len()) } br; @for url in pictures { img src=(url) alt="" width="24" height="24"; } }
        });
        Ok(())
    }

    /// Adds a photo, and the lines that were read from it.
    pub fn add_page(
        &mut self,
        name: &str,
        photo: &DynamicImage,
        lines: &[Vec<Entry>],
    ) -> Result<(), Error> {
        let url = data_url(&shrunk(photo, PHOTO).into_rgb8().into(), ImageFormat::Jpeg)?;
        self.photos.push(Photo {
            name: name.to_owned(),
            url,
            size: [photo.width(), photo.height()],
        });
        for (line, entries) in (1..).zip(lines) {
            for (position, Entry { mark, prediction, .. }) in (1..).zip(entries) {
                if let Some((image, prediction)) = mark.image.clone().zip(prediction.as_ref()) {
                    let place = Some((self.photos.len() - 1, mark.bounds));
                    self.add(
                        format!("{name}, line {line}, position {position}"),
                        &image.into(),
                        prediction,
                        place,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        name: String,
        image: &DynamicImage,
        prediction: &Prediction,
        place: Option<(usize, Bounds)>,
    ) -> Result<(), Error> {
        if prediction.probabilities.len() != self.recogniser.classes().len() {
            return Err(Error::new("the prediction is another model's"));
        }
        let (ranking, image) = (prediction.ranking(), shrunk(image, GLYPH));
        let image =
            if image.color() == image::ColorType::L8 { image } else { image.into_rgba8().into() };
        let card = Card {
            name,
            url: data_url(&image, ImageFormat::Png)?,
            best: [0, 1].map(|rank| (ranking[rank], prediction.probabilities[ranking[rank]])),
            is_outlier: prediction.is_outlier(),
            trust: prediction.probability().min(0.5 + 0.5 * prediction.known.unwrap_or(1.0)),
            place,
        };
        self.cards.insert(self.cards.partition_point(|other| other.trust <= card.trust), card);
        self.cards.truncate(Self::LIMIT);
        self.seen += 1;
        Ok(())
    }

    /// The page, which needs no other file.
    pub fn page(&self) -> Result<Page, Error> {
        // The browser keeps the work under this key, so another page's is never taken for this one's.
        let mut key = DefaultHasher::new();
        self.cards.iter().for_each(|card| (&card.url, &card.name).hash(&mut key));
        let cards = self.cards.iter().enumerate().map(|(index, card)| self.card(index, card));
        let cards = cards.collect::<Result<Vec<_>, _>>()?;
        let mut page = Page::new("Review the answers");
        page.push(html! {
            style { (PreEscaped(include_str!("review.css"))) }
            p {
                "The most doubtful glyphs come first. " kbd { "Enter" } " accepts, " kbd { "2" } " takes the second class, "
                kbd { "n" } " names another or a new one, " kbd { "x" } " marks what is not a glyph, " kbd { "u" }
                " undoes, and the arrow keys move. " kbd { "s" } " saves what you decided, for "
                code style="display:inline-block" { "ebl glyph update MODEL --corrections corrections.json --out NEW" } "."
                @if self.seen > self.cards.len() { " The " (self.seen - self.cards.len()) " surest glyphs are left out." }
            }
            @if !self.taken.is_empty() {
                details #taken open { summary { "What each class took from the unlabelled images" } @for class in &self.taken { (class) } }
            }
            header #bar { span #progress role="status" {} button #save { "Save corrections" } }
            main #review data-key=(key.finish()) {
                div #photos { @for (index, photo) in self.photos.iter().enumerate() { (self.photo(index, photo)) } }
                div #cards { @for card in cards { (card) } }
            }
            datalist #classes { @for class in self.recogniser.classes() { option value=(class) {} } }
            script { (PreEscaped(include_str!("review.js"))) }
        });
        Ok(page)
    }

    fn photo(&self, index: usize, Photo { name, url, size: [width, height] }: &Photo) -> Markup {
        html! {
            figure {
                svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(name) {
                    image href=(url) width=(width) height=(height) {}
                    @for (number, card) in self.cards.iter().enumerate() {
                        @if let Some((_, at)) = card.place.filter(|place| place.0 == index) {
                            rect.doubtful[card.trust < 0.8] data-card=(number) x=(at.x) y=(at.y) width=(at.width) height=(at.height) {}
                        }
                    }
                }
                figcaption { (name) }
            }
        }
    }

    fn card(&self, index: usize, card: &Card) -> Result<Markup, Error> {
        let choice = |(class, probability): (usize, f64)| {
            let example = self.recogniser.example(class).map(inked);
            let name = &self.recogniser.classes()[class];
            Ok::<_, Error>(html! {
                button.choice data-label=(name) tabindex="-1" {
                    @if let Some(url) = example.transpose()? { img src=(url) alt=""; }
                    b { (name) } small { (format!("{:.0} %", 100.0 * probability)) }
                }
            })
        };
        Ok(html! {
            article data-card=(index) tabindex="0" {
                img.glyph src=(card.url) alt=(card.name);
                (choice(card.best[0])?)
                (choice(card.best[1])?)
                div.other {
                    input list="classes" placeholder="another class" aria-label="another class" tabindex="-1" autocapitalize="off";
                    button.none tabindex="-1" { "not a glyph" }
                }
                small.name { output {} (card.name) @if card.is_outlier { "; like none of the classes" } }
            }
        })
    }
}
