/// Square roots of shares, whose dot product is the Hellinger kernel, as in RootSIFT.
pub(crate) fn root_shares(histogram: &[f32]) -> impl Iterator<Item = f32> {
    let total = histogram.iter().sum::<f32>().max(1e-6);
    histogram.iter().map(move |count| (count / total).sqrt())
}
