use serde::Deserialize;
use serde_json::json;

use super::{Frozen, matrix};
use crate::Writer;

#[derive(Deserialize)]
pub(super) struct SceneModel {
    model: Labeller,
    palette: Palette,
    backbone: Option<Backbone>,
}

#[derive(Deserialize)]
enum Palette {
    Colours(Vec<[u8; 3]>),
    Indices(Vec<u16>),
}

#[derive(Deserialize)]
struct Backbone {
    name: String,
    checksum: String,
    patches: usize,
}

#[derive(Deserialize)]
struct Labeller {
    method: Method,
    source: FeatureKind,
    scaler: Vec<[f32; 2]>,
    engine: Engine,
}

#[derive(Clone, Copy, Deserialize)]
enum Method {
    Auto,
    Ml,
    Mul,
    Mulsc,
}

#[derive(Clone, Copy, Deserialize)]
enum FeatureKind {
    Photo,
    Patches,
    Regions,
}

#[derive(Deserialize)]
enum Engine {
    Auto(Auto),
    Paper(Crf),
}

#[derive(serde::Serialize, Deserialize)]
struct Knowledge {
    labels: Vec<String>,
    scenes: Vec<(String, Vec<String>)>,
}

#[derive(Deserialize)]
struct Auto {
    knowledge: Knowledge,
    appearance: Vec<Vec<f32>>,
    shares: Vec<Vec<f32>>,
    share_weight: f32,
    edge_weight: f32,
    namer: Namer,
    blend: Blend,
}

#[derive(Deserialize)]
struct Namer {
    scaler: Vec<[f32; 2]>,
    images: Vec<(Vec<f32>, Vec<f32>)>,
}

#[derive(serde::Serialize, Deserialize)]
struct Blend {
    whole: f32,
    regions: f32,
}

#[derive(Deserialize)]
struct Crf {
    knowledge: Knowledge,
    dimension: usize,
    weights: Vec<f64>,
    constrained: bool,
    status: Status,
}

#[derive(Clone, Copy, Deserialize)]
enum Status {
    Converged,
    IterationLimit,
    Stalled,
}

impl Frozen for SceneModel {
    fn migrate(&self, writer: &mut Writer) {
        match &self.palette {
            Palette::Colours(colours) => writer.value("palette.colours", colours),
            Palette::Indices(indices) => writer.value("palette.indices", indices),
        }
        if let Some(Backbone { name, checksum, patches }) = &self.backbone {
            let backbone = json!({
                "name": name, "sha256": checksum, "patches": patches,
                "mean": [0.485, 0.456, 0.406], "deviation": [0.229, 0.224, 0.225],
            });
            writer.value("backbone", &backbone);
            writer.value("backbone.algorithm", "dinov2-last-layer");
        }
        self.model.migrate(writer);
    }
}

impl Frozen for Labeller {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("method", ["auto", "ml", "mul", "mulsc"][self.method as usize]);
        writer.value(
            "features",
            ["colour-texture-139", "pooled-patches", "given-regions"][self.source as usize],
        );
        let regions = match (self.source, &self.engine) {
            (FeatureKind::Patches, Engine::Auto(_)) => 1600,
            (FeatureKind::Patches, _) => 400,
            _ => 100,
        };
        let segmenter = json!({
            "working_pixels": 76800, "regions": regions, "rounds": 4, "compactness": 20.0, "colour_scale": 8.0,
        });
        writer.value("segmenter", &segmenter);
        writer.value("segmenter.algorithm", "slic");
        scaler(writer, "scaler", &self.scaler);
        match &self.engine {
            Engine::Auto(auto) => auto.migrate(writer),
            Engine::Paper(crf) => crf.migrate(writer),
        }
    }
}

fn scaler(writer: &mut Writer, name: &str, entries: &[[f32; 2]]) {
    writer.array(name, &[entries.len(), 2], entries.as_flattened());
    writer.value(&format!("{name}.max_deviations"), &10.0);
}

impl Frozen for Auto {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("algorithm", "self-trained");
        writer.value("knowledge", &self.knowledge);
        matrix(writer, "appearance", self.appearance.iter());
        writer.lists("log_shares", &self.shares);
        let field = json!({
            "share_weight": f64::from(self.share_weight), "edge_weight": f64::from(self.edge_weight),
            "sweeps": 100, "tolerance": 1e-6,
        });
        writer.value("field", &field);
        writer.value("stacking", &self.blend);
        writer.scope("scene_classifier", |writer| {
            writer.value("algorithm", "kernel-ridge-on-zones");
            writer.value("gamma", &0.25);
            writer.value("middle_width", &0.08);
            scaler(writer, "scaler", &self.namer.scaler);
            matrix(writer, "points", self.namer.images.iter().map(|image| &image.0));
            matrix(writer, "coefficients", self.namer.images.iter().map(|image| &image.1));
        });
    }
}

impl Frozen for Crf {
    fn migrate(&self, writer: &mut Writer) {
        writer.value("algorithm", "hidden-crf");
        writer.value("knowledge", &self.knowledge);
        writer.value("dimension", &self.dimension);
        writer.value("constrained", &self.constrained);
        writer.value("status", ["converged", "iteration-limit", "stalled"][self.status as usize]);
        writer.array("weights", &[self.weights.len()], &self.weights);
    }
}
