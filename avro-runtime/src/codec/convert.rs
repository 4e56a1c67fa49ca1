//! Applies a user's conversion to what an `Option`, a list or a map holds.

#[inline]
pub fn option_to_avro<T, U, E>(
    value: &Option<T>,
    convert: impl FnOnce(&T) -> Result<U, E>,
) -> Result<Option<U>, E> {
    value.as_ref().map(convert).transpose()
}

#[inline]
pub fn option_from_avro<T, U, E>(
    value: Option<T>,
    convert: impl FnOnce(T) -> Result<U, E>,
) -> Result<Option<U>, E> {
    value.map(convert).transpose()
}

#[inline]
pub fn list_to_avro<T, U, E>(
    items: impl IntoIterator<Item = T>,
    convert: impl FnMut(T) -> Result<U, E>,
) -> Result<Vec<U>, E> {
    items.into_iter().map(convert).collect()
}

#[inline]
pub fn list_from_avro<T, U, E, List: FromIterator<U>>(
    items: Vec<T>,
    convert: impl FnMut(T) -> Result<U, E>,
) -> Result<List, E> {
    items.into_iter().map(convert).collect()
}

#[inline]
pub fn map_to_avro<'m, K: Clone + 'm, T, U, E>(
    entries: impl IntoIterator<Item = (&'m K, T)>,
    mut convert: impl FnMut(T) -> Result<U, E>,
) -> Result<Vec<(K, U)>, E> {
    entries.into_iter().map(|(key, value)| Ok((key.clone(), convert(value)?))).collect()
}

#[inline]
pub fn map_from_avro<K, T, U, E, Map: FromIterator<(K, U)>>(
    entries: Vec<(K, T)>,
    mut convert: impl FnMut(T) -> Result<U, E>,
) -> Result<Map, E> {
    entries.into_iter().map(|(key, value)| Ok((key, convert(value)?))).collect()
}
