//! The syntax of `.env` files.

/// The assignments in `text`, in order. Lines that are not assignments are skipped.
pub(crate) fn parse_env(text: &str) -> Vec<(String, String)> {
    let text = text.replace('\r', "");
    let mut assignments = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (line, following) = split_line(rest);
        rest = match line.find('=').filter(|_| !line.starts_with('#')) {
            Some(equals) => {
                let name = line[..equals].trim();
                let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
                let (value, following) = value(rest[equals + 1..].trim_start_matches([' ', '\t']));
                assignments.extend((!name.is_empty()).then(|| (name.to_owned(), value)));
                following
            }
            None => following,
        }
        .trim_start();
    }
    assignments
}

/// The value at the start of `text`, and the lines after it.
fn value(text: &str) -> (String, &str) {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'));
    if let Some((inside, after)) = quote.and_then(|quote| text[1..].split_once(quote)) {
        let value = if quote == Some('"') { inside.replace("\\n", "\n") } else { inside.to_owned() };
        return (value, split_line(after).1);
    }
    let (line, following) = split_line(text);
    let value = if quote.is_some() { line } else { line.split('#').next().unwrap_or_default().trim() };
    (value.to_owned(), following)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}
