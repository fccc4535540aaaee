//! Two points differ in both coordinates, but an explanation says that only the first matters.

use ebl_qp::{Error, Matrix, Solver, Variable};

fn main() -> Result<(), Error> {
    // x₁, x₂, and x₁ − v₁, where v₁ = (1, 0) is x₁ without its second coordinate.
    let vectors = [[1.0_f32, 2.0], [-1.0, -2.0], [0.0, 2.0]];
    let products = vectors.iter().flat_map(|a| vectors.map(|b| a[0] * b[0] + a[1] * b[1]));
    let mut matrix = Matrix::new(3, products.collect())?;
    for confidence in [0.0, 10.0] {
        let variables = [
            Variable::margin(true, 10.0),
            Variable::margin(false, 10.0),
            Variable::explanation(confidence),
        ];
        let solution = Solver::new().solve(&mut matrix, &variables)?;
        let w = |axis: usize| -> f64 {
            vectors.iter().zip(solution.coefficients()).map(|(x, z)| f64::from(x[axis]) * z).sum()
        };
        println!("Q = {confidence}: w = ({:.2}, {:.2}), {:?}", w(0), w(1), solution.status());
    }
    Ok(())
}
