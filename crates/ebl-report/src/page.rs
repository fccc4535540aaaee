use std::fmt::Display;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Figure;

/// An HTML page that needs no other file, built from the top down.
#[derive(Debug, Clone)]
pub struct Page {
    title: String,
    blocks: Vec<Markup>,
}

impl Page {
    /// A page with nothing but its title.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), blocks: Vec::new() }
    }

    pub(crate) fn push(&mut self, block: Markup) -> &mut Self {
        self.blocks.push(block);
        self
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.push(html! { h2 { (text) } })
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(html! { p { (text) } })
    }

    /// Adds a line on each of some terms.
    pub fn terms(&mut self, terms: &[(&str, &str)]) -> &mut Self {
        self.push(
            html! { ul { @for (term, meaning) in terms { li { strong { (term) } " " (meaning) } } } },
        )
    }

    /// Adds a paragraph behind a badge that says whether a claim holds.
    pub fn verdict(&mut self, holds: bool, text: &str) -> &mut Self {
        self.push(html! { p { span.verdict.holds[holds] { @if holds { "holds" } @else { "does not hold" } } " " (text) } })
    }

    /// Adds a table. The first cell of a row names it.
    pub fn table(&mut self, header: &[impl Display], rows: &[Vec<impl Display>]) -> &mut Self {
        self.any_table(false, header, rows)
    }

    /// Adds a table whose cells hold sentences.
    pub fn prose_table(
        &mut self,
        header: &[impl Display],
        rows: &[Vec<impl Display>],
    ) -> &mut Self {
        self.any_table(true, header, rows)
    }

    fn any_table(
        &mut self,
        is_prose: bool,
        header: &[impl Display],
        rows: &[Vec<impl Display>],
    ) -> &mut Self {
        self.push(html! {
            div.scroll { table class=[is_prose.then_some("prose")] {
                thead { tr { @for cell in header { th { (cell.to_string()) } } } }
                tbody { @for row in rows { tr { @for (column, cell) in row.iter().enumerate() {
                    @if column == 0 { th { (cell.to_string()) } } @else { td { (cell.to_string()) } }
                } } } }
            } }
        })
    }

    /// Adds figures side by side; they wrap on a narrow screen.
    pub fn figures(&mut self, figures: &[Figure]) -> &mut Self {
        self.push(html! { div.figures { @for figure in figures { (figure.markup()) } } })
    }

    /// Like [`figures`](Self::figures), with those of each group kept together.
    pub fn figure_groups(&mut self, groups: &[Vec<Figure>]) -> &mut Self {
        self.push(html! { div.figures { @for group in groups { div.group { @for figure in group { (figure.markup()) } } } } })
    }

    /// The whole document.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { h1 { (self.title) } @for block in &self.blocks { (block) } }
            }
        };
        page.into_string()
    }
}
