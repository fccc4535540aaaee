use crate::Error;

/// A list of feature vectors. Only values other than zero take memory, so any width will do.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vectors(Vec<Row>);

/// One feature vector, of finite values.
#[derive(Debug, Clone, Default)]
pub struct Row {
    entries: Vec<(u32, f32)>,
    squared_norm: f64,
    /// The entries' values before they were rounded, if that changed any.
    precise: Option<Box<[f64]>>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Row {
    /// A vector from its `(index, value)` entries, in rising order of index.
    pub fn sparse(entries: impl IntoIterator<Item = (u32, f32)>) -> Result<Self, Error> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        if let Some(entry) = entries.iter().find(|entry| !entry.1.is_finite()) {
            return Err(Error::NotFinite(entry.0));
        }
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            return Err(Error::Unordered(pair[1].0));
        }
        entries.retain(|entry| entry.1 != 0.0);
        Ok(Self::of_valid(entries))
    }

    /// As [`sparse`](Self::sparse), from double precision. A [block](crate::Kernel::block) sees the rounded values, a single [value](crate::Kernel::value) all
    /// the digits, and whoever centres the features first can have the [`precise_entries`](Self::precise_entries).
    pub fn precise(entries: &[(u32, f64)]) -> Result<Self, Error> {
        let row = Self::sparse(entries.iter().map(|&(index, value)| (index, value as f32)))?;
        let values = || entries.iter().map(|entry| entry.1).filter(|&value| value as f32 != 0.0);
        let is_rounded = values().any(|value| f64::from(value as f32) != value);
        Ok(Self { precise: is_rounded.then(|| values().collect()), ..row })
    }

    /// The [`entries`](Self::entries), with all the digits that they were given.
    pub fn precise_entries(&self) -> impl Iterator<Item = (u32, f64)> {
        let precise = |(at, &(index, value)): (usize, &(u32, f32))| {
            (index, self.precise.as_ref().map_or(value.into(), |all| all[at]))
        };
        self.entries.iter().enumerate().map(precise)
    }

    /// Whether any value was rounded to single precision.
    pub fn is_rounded(&self) -> bool {
        self.precise.is_some()
    }

    /// A vector from all its values.
    pub fn dense(values: &[f32]) -> Result<Self, Error> {
        Self::sparse((0..).zip(values.iter().copied()))
    }

    fn of_valid(mut entries: Vec<(u32, f32)>) -> Self {
        entries.shrink_to_fit();
        let squared_norm = entries.iter().map(|entry| f64::from(entry.1).powi(2)).sum();
        Self { entries, squared_norm, precise: None }
    }

    /// The entries other than zero, in rising order of index.
    pub fn entries(&self) -> &[(u32, f32)] {
        &self.entries
    }

    /// The sum of the squared values.
    pub fn squared_norm(&self) -> f64 {
        self.squared_norm
    }

    /// A copy in which the features that `keep` turns down are zero. It is asked in rising order.
    pub fn masked(&self, mut keep: impl FnMut(u32) -> bool) -> Self {
        Self::of_valid(self.entries.iter().copied().filter(|entry| keep(entry.0)).collect())
    }

    /// A copy with only the features in `set`, which is sorted.
    pub(crate) fn within(&self, set: &[u32]) -> Self {
        let mut rest = set.iter().peekable();
        self.masked(|index| {
            while rest.next_if(|&&member| member < index).is_some() {}
            rest.peek() == Some(&&index)
        })
    }

    /// Σ f(xᵢ, x′ᵢ) over the features that either vector has, with all the digits that they were given.
    pub(crate) fn merge(&self, other: &Self, f: impl Fn(f64, f64) -> f64) -> f64 {
        let (mut rest, mut sum) = (other.precise_entries().peekable(), 0.0);
        for (index, value) in self.precise_entries() {
            while let Some(alone) = rest.next_if(|entry| entry.0 < index) {
                sum += f(0.0, alone.1);
            }
            sum += f(value, rest.next_if(|entry| entry.0 == index).map_or(0.0, |entry| entry.1));
        }
        sum + rest.map(|alone| f(0.0, alone.1)).sum::<f64>()
    }

    pub(crate) fn width(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.0 as usize + 1)
    }
}

impl Vectors {
    /// Vectors from all their values.
    pub fn from_dense(rows: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Result<Self, Error> {
        rows.into_iter().map(|row| Row::dense(row.as_ref())).collect()
    }

    /// The vectors.
    pub fn rows(&self) -> &[Row] {
        &self.0
    }
}

impl FromIterator<Row> for Vectors {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}
