use maud::PreEscaped;
use plotters::prelude::*;

use crate::{Error, Figure};

const SIZE: (u32, u32) = (500, 340);
/// Okabe and Ito's colours, which readers with any kind of colour vision tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// Curves with error bands, over evenly spaced steps.
#[derive(Debug, Clone)]
pub struct Plot {
    x_label: String,
    y_label: String,
    steps: Vec<String>,
    curves: Vec<(String, Vec<(f64, f64)>)>,
}

impl Plot {
    /// An empty plot whose horizontal axis has these steps.
    pub fn new(
        x_label: &str,
        y_label: &str,
        steps: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let steps = steps.into_iter().map(|step| step.to_string()).collect();
        Self { x_label: x_label.to_owned(), y_label: y_label.to_owned(), steps, curves: Vec::new() }
    }

    /// Adds a curve: a value and the half-width of its band at each step.
    pub fn curve(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        self.curves.push((name.to_owned(), points.into_iter().collect()));
        self
    }

    /// Draws the plot as SVG.
    pub fn figure(&self, caption: &str) -> Result<Figure, Error> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(Error::new)?;
        Ok(Figure::new(PreEscaped(svg), SIZE.0, caption))
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let points = || self.curves.iter().flat_map(|curve| &curve.1);
        if points().any(|(value, band)| !(value + band).is_finite()) {
            return Err("a value is not finite".into());
        }
        let top = points().map(|(value, band)| value + band).fold(1e-9, f64::max);
        let bottom = points().map(|(value, _)| *value).fold(0.0, f64::min);
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(14)
            .x_label_area_size(42)
            .y_label_area_size(48)
            .build_cartesian_2d(0..self.steps.len().max(2) - 1, 1.2 * bottom..1.2 * top)?;
        chart
            .configure_mesh()
            // Plotters never returns when it is asked for no lines, or no labels, on a whole-number axis.
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 16))
            .x_labels(self.steps.len().max(2))
            .y_labels(6)
            .x_label_formatter(&|&step| self.steps.get(step).cloned().unwrap_or_default())
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .draw()?;
        for ((name, points), &colour) in self.curves.iter().zip(COLOURS.iter().cycle()) {
            let edge = |side: f64| {
                points.iter().enumerate().map(move |(step, (value, band))| {
                    (step, (value + side * band).max(1.2 * bottom))
                })
            };
            let band: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
            chart.draw_series([Polygon::new(band, colour.mix(0.15))])?;
            chart
                .draw_series(
                    LineSeries::new(edge(0.0), colour.filled().stroke_width(2)).point_size(3),
                )?
                .label(name)
                .legend(move |(x, y)| {
                    PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3))
                });
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).label_font(("sans-serif", 16));
        legend.background_style(WHITE.mix(0.8)).draw()?;
        Ok(area.present()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plot_of_any_length_names_each_step_and_keeps_names_as_text() {
        for count in 0..8 {
            let mut plot = Plot::new("x", "y", (0..count).map(|step| format!("step-{step}")));
            plot.curve("<b>", (0..count).map(|step| (f64::from(step), 0.5)));
            let mut svg = String::new();
            plot.draw(&mut svg).unwrap();
            assert_eq!(svg.matches("step-").count(), count as usize);
            assert!(svg.contains("&lt;b&gt;"));
        }
    }
}
