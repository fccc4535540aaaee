//! Which column holds the label, when nobody has said.

use crate::survey::Survey;

/// The first column that identifies no row; or the last, if only that can be a label. Where it is in
/// doubt, the error says between which.
pub(crate) fn choose(surveys: &[(usize, &Survey)]) -> Result<usize, String> {
    let is_identifier = |survey: &Survey| {
        survey.numbers_the_rows() || (survey.is_text() && survey.nearly_all_differ())
    };
    let mut candidates = surveys.iter().filter(|column| !is_identifier(column.1));
    let (Some((place, first)), Some((last_place, last))) =
        (candidates.next(), candidates.next_back())
    else {
        return Ok(surveys.first().map_or(0, |first| first.0));
    };
    let doubt =
        |other: &Survey| Err(format!("the label could be {} or {}", first.name, other.name));
    if first.is_named_as_a_label() && !first.is_measurement() {
        return Ok(*place);
    }
    let named =
        surveys.iter().find(|column| column.1.is_named_as_a_label() && column.1.is_like_a_label());
    if first.is_measurement() || first.distinct() < 2 {
        let coarse = surveys.iter().filter(|column| column.1.is_like_a_label());
        return match (named, &Vec::from_iter(coarse)[..]) {
            (Some((named, _)), _) => Ok(*named),
            (None, [(only, _)]) if only == last_place => Ok(*only),
            (None, [.., (_, other)]) => doubt(other),
            (None, []) => Ok(*place),
        };
    }
    // After a column of words, several whole numbers are a count or a grade.
    let is_rival = last.is_like_a_label()
        && (last.is_text()
            || last.distinct() == 2
            || !(first.is_text() || last.is_nearly_constant()));
    match named {
        Some((_, named)) => doubt(named),
        None if is_rival => doubt(last),
        None => Ok(*place),
    }
}
