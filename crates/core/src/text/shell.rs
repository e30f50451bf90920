//! Commands for people to paste into their shell.

use std::borrow::Cow;

/// One word of such a command.
pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word) }
}

/// `cmd` knows only double quotes, and a backslash is no escape, there or in PowerShell.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-=".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }

    // Only before a quote is it one, to the program that splits its command line.
    let final_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{}{final_backslashes}\"", word.replace('"', "\"\"")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_double_quotes_where_it_needs_any() {
        assert_eq!(quote_for_windows(r"C:\结果\snake_9x9"), r"C:\结果\snake_9x9");
        assert_eq!(quote_for_windows(r"O'Neil\my runs"), r#""O'Neil\my runs""#);
        assert_eq!(quote_for_windows(r"my runs\"), r#""my runs\\""#);
        assert_eq!(quote_for_windows(r#"layout=["a","b"]"#), r#""layout=[""a"",""b""]""#);
        assert_eq!(quote_for_windows(""), r#""""#);
    }
}
