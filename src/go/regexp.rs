//! Go's regular expressions, rewritten for the `regex` crate.
//!
//! The two dialects look alike and differ widely: in Go `\w` is ASCII, `a{` is literal, `[a&&b]` is a plain class,
//! `\Q…\E` quotes, and `(?x)` is an error.

use std::sync::OnceLock;

use regex::Regex;

use super::time::split_digits;

const MOST_REPEATS: u32 = 1000;
const DEEPEST_GROUP: usize = 60;
const CATEGORIES: &str =
    "Cc Cf Co L Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs Any";
const FOUR_LETTER_SCRIPTS: &str = "Ahom Cham Kawi Lisu Miao Modi Newa Thai Toto";
const POSIX_CLASSES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// Go refuses it, for this reason.
    Invalid(&'static str),
    /// What Go makes of it is not known, for this reason.
    Doubtful(&'static str),
}

use Refusal::{Doubtful, Invalid};

/// A pattern that Go accepts. Its matcher is built on first use, since that takes far longer than checking it.
#[derive(Debug)]
pub struct Pattern {
    rewritten: String,
    /// The largest product of nested repeat counts, by which matching can slow down.
    pub repeats: usize,
    weight: usize,
    matcher: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, Refusal> {
        let mut reader = Reader { rest: source };
        let whole = reader.alternatives(Flags::default(), 0)?;
        if !reader.rest.is_empty() {
            return Err(Invalid("unexpected )"));
        }
        Ok(Self {
            rewritten: whole.text,
            repeats: whole.repeats as usize,
            weight: whole.weight,
            matcher: OnceLock::new(),
        })
    }

    /// Roughly how many steps it takes to build the matcher: 0 once that is done.
    pub fn work_to_build(&self) -> usize {
        if self.matcher.get().is_some() { 0 } else { self.weight }
    }

    /// `None` when the pattern is too large for the `regex` crate.
    pub fn matcher(&self) -> Option<&Regex> {
        self.matcher.get_or_init(|| Regex::new(&self.rewritten).ok()).as_ref()
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    fold_case: bool,
    multiline: bool,
    dot_matches_newline: bool,
    ungreedy: bool,
}

/// A rewritten part of a pattern. The figures are those of [`Pattern`].
struct Piece {
    text: String,
    repeats: u32,
    weight: usize,
}

impl Piece {
    fn atom(text: &str, flags: Flags) -> Self {
        // A class that reaches beyond ASCII takes many states to spell in UTF-8.
        let weight = 20 + 250 * text.matches(['.', '^']).count() + 7000 * text.matches(r"\p").count();
        Self { text: if flags.fold_case { format!("(?i:{text})") } else { text.to_owned() }, repeats: 1, weight }
    }
}

struct Reader<'a> {
    rest: &'a str,
}

fn literal(c: char) -> String {
    if c.is_ascii_alphanumeric() { c.to_string() } else { format!(r"\x{{{:x}}}", u32::from(c)) }
}

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

impl Reader<'_> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// Reads up to a closing parenthesis or the end.
    fn alternatives(&mut self, mut flags: Flags, depth: usize) -> Result<Piece, Refusal> {
        if depth > DEEPEST_GROUP {
            return Err(Doubtful("its groups nest too deeply"));
        }
        let mut pieces: Vec<Piece> = Vec::new();
        let mut just_repeated = false;
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            let counts = self.repetition();
            if let Some(counts) = counts {
                let operand = pieces.last_mut().filter(|piece| piece.text != "|");
                let operand = operand.ok_or(Invalid("missing argument to repetition operator"))?;
                if just_repeated {
                    return Err(Invalid("invalid nested repetition operator"));
                }
                repeat(operand, counts, self.take("?") != flags.ungreedy)?;
            } else if self.take(r"\Q") {
                let quoted;
                (quoted, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                pieces.extend(quoted.chars().map(|c| Piece::atom(&literal(c), flags)));
            } else if self.take("|") {
                pieces.push(Piece::atom("|", Flags::default()));
            } else if self.take("(") {
                pieces.extend(self.group(&mut flags, depth)?);
            } else {
                pieces.push(Piece::atom(&self.atom(flags)?, flags));
            }
            just_repeated = counts.is_some();
        }
        let repeats = pieces.iter().map(|piece| piece.repeats).max().unwrap_or(1);
        let weight = pieces.iter().map(|piece| piece.weight).sum();
        Ok(Piece { text: pieces.into_iter().map(|piece| piece.text).collect(), repeats, weight })
    }

    /// The least and most repeats. A brace that starts no well-formed count is left, to be read as a literal.
    fn repetition(&mut self) -> Option<(u32, Option<u32>)> {
        for (operator, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.take(operator) {
                return Some(counts);
            }
        }
        let count = |digits: &str| {
            (digits == "0" || !digits.is_empty() && !digits.starts_with('0'))
                .then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (least, rest) = split_digits(self.rest.strip_prefix('{')?);
        let (most, rest) = rest.strip_prefix(',').map_or((least, rest), split_digits);
        let counts = (count(least)?, if most.is_empty() { None } else { Some(count(most)?) });
        self.rest = rest.strip_prefix('}')?;
        Some(counts)
    }

    /// `None` for a group that only sets flags.
    fn group(&mut self, outer: &mut Flags, depth: usize) -> Result<Option<Piece>, Refusal> {
        let unsupported = Invalid("invalid or unsupported Perl syntax");
        let mut flags = *outer;
        if self.rest.starts_with("?<=") || self.rest.starts_with("?<!") {
            return Err(unsupported);
        } else if self.take("?P<") || self.take("?<") {
            let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
            let named = self.rest.split_once('>').filter(|(name, _)| is_name(name));
            self.rest = named.ok_or(Invalid("invalid named capture"))?.1;
        } else if self.take("?") {
            let (mut on, mut dangling_minus) = (true, false);
            loop {
                let c = self.next();
                match c {
                    Some('i') => flags.fold_case = on,
                    Some('m') => flags.multiline = on,
                    Some('s') => flags.dot_matches_newline = on,
                    Some('U') => flags.ungreedy = on,
                    Some('-') if on => on = false,
                    Some(':') if !dangling_minus => break,
                    Some(')') if !dangling_minus => {
                        *outer = flags;
                        return Ok(None);
                    }
                    _ => return Err(unsupported),
                }
                dangling_minus = c == Some('-');
            }
        }
        let inner = self.alternatives(flags, depth + 1)?;
        if !self.take(")") {
            return Err(Invalid("missing closing )"));
        }
        Ok(Some(Piece { text: format!("(?:{})", inner.text), ..inner }))
    }

    fn atom(&mut self, flags: Flags) -> Result<String, Refusal> {
        let fixed = [
            ("^", if flags.multiline { "(?m:^)" } else { "^" }),
            ("$", if flags.multiline { "(?m:$)" } else { "$" }),
            (".", if flags.dot_matches_newline { "(?s:.)" } else { "." }),
            (r"\A", "^"),
            (r"\z", "$"),
            (r"\b", r"(?-u:\b)"),
            (r"\B", r"(?-u:\B)"),
        ];
        if let Some((_, rewritten)) = fixed.into_iter().find(|(written, _)| self.take(written)) {
            return Ok(rewritten.to_owned());
        }
        if self.take("[") {
            return self.class();
        }
        self.named_class()?.map_or_else(|| self.character().map(literal), Ok)
    }

    fn class(&mut self) -> Result<String, Refusal> {
        let bad_range = Invalid("invalid character class range");
        let negation = if self.take("^") { "^" } else { "" };
        let mut members = String::new();
        while members.is_empty() || !self.take("]") {
            if let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) {
                if !listed(POSIX_CLASSES, name.strip_prefix('^').unwrap_or(name)) {
                    return Err(bad_range);
                }
                members += &format!("[[:{name}:]]");
                self.rest = rest;
            } else if let Some(class) = self.named_class()? {
                members += &class;
            } else {
                let low = self.character()?;
                let high = if !self.rest.starts_with("-]") && self.take("-") { self.character()? } else { low };
                if high < low {
                    return Err(bad_range);
                }
                members += &format!("{}-{}", literal(low), literal(high));
            }
        }
        Ok(format!("[{negation}{members}]"))
    }

    /// `\d`, `\pL` and their like.
    fn named_class(&mut self) -> Result<Option<String>, Refusal> {
        let letter = self.rest.strip_prefix('\\').and_then(|rest| rest.chars().next());
        let Some(letter) = letter.filter(|&letter| "dDsSwWpP".contains(letter)) else { return Ok(None) };
        self.rest = &self.rest[2..];
        let mut negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            _ if self.take("{") => {
                negated ^= self.take("^");
                let name;
                (name, self.rest) = self.rest.split_once('}').ok_or(Invalid("invalid character class range"))?;
                unicode_class(name)?
            }
            _ => unicode_class(&String::from_iter(self.next()))?,
        };
        Ok(Some(format!("[{}{members}]", if negated { "^" } else { "" })))
    }

    fn character(&mut self) -> Result<char, Refusal> {
        let bad_escape = Invalid("invalid escape sequence");
        if !self.take("\\") {
            return self.next().ok_or(Invalid("missing closing ]"));
        }
        let octal = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let (split, radix) = if octal > 1 || self.rest.starts_with('0') {
            (self.rest.split_at_checked(octal), 8)
        } else if self.take("x{") {
            (self.rest.split_once('}'), 16)
        } else if self.take("x") {
            (self.rest.split_at_checked(2), 16)
        } else {
            let c = self.next().ok_or(Invalid("trailing backslash at end of expression"))?;
            let control = "a tnvfr".find(c).filter(|_| c != ' ').map(|at| char::from(7 + at as u8));
            return control.or((c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c)).ok_or(bad_escape);
        };
        let Some((digits, rest)) = split.filter(|(digits, _)| !digits.starts_with('+')) else { return Err(bad_escape) };
        self.rest = rest;
        let code = u32::from_str_radix(digits, radix).ok().filter(|&code| code <= 0x10_ffff).ok_or(bad_escape)?;
        char::from_u32(code).ok_or(Doubtful("it names half of a surrogate pair"))
    }
}

fn repeat(operand: &mut Piece, (least, most): (u32, Option<u32>), lazy: bool) -> Result<(), Refusal> {
    let count = most.unwrap_or(least);
    operand.repeats = if most == Some(0) { 1 } else { operand.repeats.saturating_mul(count.max(1)) };
    if count < least || operand.repeats > MOST_REPEATS {
        return Err(Invalid("invalid repeat count"));
    }
    operand.weight = operand.weight.saturating_mul(count.max(1) as usize).min(u32::MAX as usize);
    let most = most.map(|most| most.to_string()).unwrap_or_default();
    operand.text = format!("(?:{}){{{least},{most}}}{}", operand.text, if lazy { "?" } else { "" });
    Ok(())
}

fn unicode_class(name: &str) -> Result<String, Refusal> {
    let exists = |class: &str| !name.contains(['=', ':']) && regex_syntax::parse(class).is_ok();
    let (category, script) = (format!(r"\p{{{name}}}"), format!(r"\p{{sc={name}}}"));
    let capitalised = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().skip(1).all(|c| c.is_ascii_lowercase())
    };
    let spelled_out = name.split('_').all(capitalised) && (name.len() != 4 || listed(FOUR_LETTER_SCRIPTS, name));
    if listed(CATEGORIES, name) {
        Ok(category)
    } else if spelled_out && exists(&script) {
        Ok(script)
    } else if name == "Cs" || exists(&category) {
        Err(Doubtful("the meaning of its Unicode class depends on the Go release that built the server"))
    } else {
        Err(Invalid("invalid character class range"))
    }
}
