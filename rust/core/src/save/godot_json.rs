//! Undoes what GDScript's `JSON.parse_string` and `JSON.stringify` do to a save, before it is
//! parsed.

use crate::foundation::EXACT_IN_JSON;

/// The same document in standard JSON, with its whole numbers written as such: GDScript writes 1
/// back as 1.0.
pub(super) fn standardized(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|c: char| c == '"' || c.is_ascii_digit()) {
        let (before, from_token) = rest.split_at(start);
        let (token, after) = from_token.split_at(token_length(from_token));
        plain.push_str(before);
        match token.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number < EXACT_IN_JSON as f64 => {
                plain += &(number as u64).to_string()
            }
            _ => push_escaped(&mut plain, token),
        }
        rest = after;
    }
    plain + rest
}

/// GDScript leaves most control characters in a string as they are, and writes the vertical tab as
/// `\v`. JSON allows neither.
fn push_escaped(plain: &mut String, token: &str) {
    let mut escaped = false;
    for c in token.chars() {
        match c {
            'v' if escaped => plain.push_str("u000b"),
            ..' ' => plain.push_str(&format!("\\u{:04x}", c as u8)),
            _ => plain.push(c),
        }
        escaped = c == '\\' && !escaped;
    }
}

/// The length of the string or the number that `json` begins with.
fn token_length(json: &str) -> usize {
    let end = if json.starts_with('"') {
        string_length(json)
    } else {
        json.find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'))
    };
    end.unwrap_or(json.len())
}

/// The length of the string that `json` begins with, with both quotes. `None` if it is never
/// closed.
fn string_length(json: &str) -> Option<usize> {
    let mut escaped = false;
    for (index, c) in json.char_indices().skip(1) {
        if c == '"' && !escaped {
            return Some(index + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}
