//! Which name a mistyped one was meant to be.

/// No name that a person typed is longer, and the comparison is quadratic.
const LONGEST_NAME: usize = 200;

/// The candidate that `word` is most likely a slip for. Letter case, `_` and `-` make no difference.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_NAME {
        return None;
    }
    let letters = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let wanted = letters(word);
    // In a short name such as `uid`, one changed letter makes another name.
    let allowed = (wanted.len() / 4).min(3);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(wanted.len()) <= 8);
    let scored = near.map(|candidate| (strsim::osa_distance(&wanted, &letters(candidate)), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// The same, among claims. One that adds `_id` to a name, as `repository_id` does, holds something else.
pub fn closest_claim<'a>(name: &str, claims: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let is_id_of =
        |id: &str, thing: &str| id.strip_prefix(thing).is_some_and(|rest| ["_id", "Id", "ID"].contains(&rest));
    closest(name, claims.into_iter().filter(|&it| it != name && !is_id_of(it, name) && !is_id_of(name, it)))
}
