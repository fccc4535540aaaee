//! linfa-svm for `cargo xtask bench`, on the labels 0 and 1: `train C GAMMA`, then `predict`.

use linfa::prelude::*;
use linfa_svm::Svm;
use ndarray::{Array1, Array2};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FEATURES: usize = 20;

fn read(path: &str) -> Result<(Array2<f64>, Array1<bool>)> {
    let text = std::fs::read_to_string(path)?;
    let mut rows = Array2::zeros((text.lines().count(), FEATURES));
    for (row, line) in text.lines().enumerate() {
        for (index, value) in line.split(' ').filter_map(|word| word.split_once(':')) {
            rows[(row, index.parse::<usize>()? - 1)] = value.parse()?;
        }
    }
    Ok((rows, text.lines().map(|line| line.starts_with('1')).collect()))
}

fn main() -> Result<()> {
    if let [_, _, cost, gamma] = &Vec::from_iter(std::env::args())[..] {
        let (cost, gamma): (f64, f64) = (cost.parse()?, gamma.parse()?);
        let (rows, labels) = read("train")?;
        let settings = Svm::<f64, bool>::params().pos_neg_weights(cost, cost).eps(1e-3);
        let model = settings.gaussian_kernel(1.0 / gamma).fit(&Dataset::new(rows, labels))?;
        return Ok(std::fs::write("model", postcard::to_stdvec(&model)?)?);
    }
    let model: Svm<f64, bool> = postcard::from_bytes(&std::fs::read("model")?)?;
    model.predict(&read("test")?.0).iter().for_each(|&label| println!("{}", u8::from(label)));
    Ok(())
}
