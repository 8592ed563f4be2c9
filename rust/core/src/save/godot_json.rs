//! Undoes what GDScript's `JSON.parse_string` and `JSON.stringify` do to a save, before it is parsed.

use crate::foundation::EXACT_IN_JSON;

/// The same document in standard JSON, with its whole numbers written as such: GDScript writes 1 back as 1.0.
pub(super) fn standardized(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|c: char| c == '"' || c.is_ascii_digit()) {
        let (token, after) = rest[start..].split_at(token_length(&rest[start..]));
        plain.push_str(&rest[..start]);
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

/// GDScript leaves most control characters in a string as they are, and writes one as `\v`. JSON has neither.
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
    let mut escaped = true;
    let closes_string = |c: char| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    };
    let end = if json.starts_with('"') {
        json.find(closes_string).map(|quote| quote + 1)
    } else {
        json.find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'))
    };
    end.unwrap_or(json.len())
}
