//! CEL's grammar, over the tokens of the `cel` crate. That crate's own trees keep no positions.

use ::cel::parser::pratt_parser::{Lexer, Token, TokenKind, TokenKind::*};

use super::{Access, Call, Expr, Item, Node, literal, macros};
use crate::cel::Span;
use crate::cel::library::Callee;
use crate::cel::problem::{Cause, Problem};
use crate::cel::spelling::{RESERVED_WORDS, excerpt};
use crate::cel::value::Value;
use crate::version::Version;

const MOST_CODE_POINTS: usize = 100_000;
const DEEPEST: usize = 250;

type Parsed<T = Expr> = Result<T, Problem>;

/// The rules of the server's grammar that nest fastest. Each may be open `DEEPEST` times at once.
#[derive(Clone, Copy)]
enum Rule {
    Expression,
    Relation,
    Arithmetic,
}

struct Parser<'a> {
    text: &'a str,
    version: Version,
    /// Ends with `TokEnd` or `TokError`, which is never consumed.
    tokens: Vec<Token>,
    next: usize,
    open_rules: [usize; 3],
}

pub fn parse(text: &str, version: Version) -> Parsed {
    let size = text.chars().count();
    if size > MOST_CODE_POINTS {
        let message = format!("expression code point size exceeds limit: size: {size}, limit {MOST_CODE_POINTS}");
        return Err(Problem::new(Cause::Other, 0..text.ceil_char_boundary(1), message));
    }
    let mut parser = Parser { text, version, tokens: tokens(text), next: 0, open_rules: [0; 3] };
    let expr = parser.expression()?;
    if parser.peek(0) == TokEnd { Ok(expr) } else { Err(parser.unexpected("an operator or the end")) }
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut lexer, mut tokens) = (Lexer::new(text), Vec::new());
    loop {
        let token = lexer.lex();
        match token.kind {
            TokWhitespace | TokComment => {}
            // Reserved words are fine as field names.
            TokReservedWord => tokens.push(Token { kind: TokIdent, ..token }),
            TokEnd | TokError | TokIdent if token.kind != TokIdent || text[token.start..].starts_with('`') => {
                let kind = if token.kind == TokEnd { TokEnd } else { TokError };
                tokens.push(Token { kind, start: token.start, end: text.ceil_char_boundary(token.end) });
                return tokens;
            }
            _ => tokens.push(token),
        }
    }
}

fn too_deep(span: Span) -> Problem {
    let problem = Problem::new(Cause::Other, span, format!("expression recursion limit exceeded: {DEEPEST}"));
    problem.saying(format!("the expression nests more than {DEEPEST} levels deep"))
}

/// An infix operator's name, and how tightly it binds.
fn infix(kind: TokenKind) -> Option<(&'static str, u8)> {
    Some(match kind {
        TokLess => ("_<_", 0),
        TokLessEqual => ("_<=_", 0),
        TokGreater => ("_>_", 0),
        TokGreaterEqual => ("_>=_", 0),
        TokEqualEqual => ("_==_", 0),
        TokExclamationEqual => ("_!=_", 0),
        TokIn => ("@in", 0),
        TokPlus => ("_+_", 1),
        TokMinus => ("_-_", 1),
        TokAsterisk => ("_*_", 2),
        TokSlash => ("_/_", 2),
        TokPercent => ("_%_", 2),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn token(&self, ahead: usize) -> Token {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn peek(&self, ahead: usize) -> TokenKind {
        self.token(ahead).kind
    }

    fn position(&self) -> usize {
        self.token(0).start
    }

    fn advance(&mut self) -> Span {
        let token = self.token(0);
        self.next += 1;
        token.start..token.end
    }

    fn take(&mut self, kind: TokenKind) -> Option<Span> {
        (self.peek(0) == kind).then(|| self.advance())
    }

    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        self.take(kind).ok_or_else(|| self.unexpected(if kind == TokIdent { "a name" } else { kind.as_str() }))
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Token { kind, start, end } = self.token(0);
        let found = excerpt(&self.text[start..end]);
        let message = match kind {
            TokEnd => format!("the expression ends where {wanted} should follow"),
            TokEqual => "CEL compares with ==, and has no =".to_owned(),
            TokError if found.starts_with('`') => "the server takes no field names in backquotes".to_owned(),
            TokError if found.contains(['\'', '"']) => "this string is never closed".to_owned(),
            _ => format!("expected {wanted}, found {found}"),
        };
        // Nothing can be underlined at the very end, so the last token stands in.
        let last = self.tokens.iter().rev().nth(1).filter(|_| kind == TokEnd);
        let span = last.map_or(start..end, |token| token.start..token.end);
        Problem { at: start, ..Problem::new(Cause::Syntax, span, format!("Syntax error: {message}")).saying(message) }
    }

    fn within(&mut self, rule: Rule, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.open_rules[rule as usize] += 1;
        if self.open_rules[rule as usize] > DEEPEST {
            return Err(too_deep(self.advance()));
        }
        let expr = read(self);
        self.open_rules[rule as usize] -= 1;
        expr
    }

    /// A node from `start` to the last token read. `levels` is what it adds to the server's count of depth.
    fn finish(&self, node: Node, start: usize, at: usize, levels: usize) -> Parsed {
        let mut expr = Expr { at, ..Expr::leaf(node, start..self.tokens[self.next - 1].end) };
        expr.height = levels + expr.children().iter().map(|child| child.height).max().unwrap_or(0);
        if expr.height > DEEPEST { Err(too_deep(expr.span)) } else { Ok(expr) }
    }

    fn call(&self, name: &str, name_span: Span, is_method: bool, arguments: Vec<Expr>) -> Parsed<Node> {
        let call = Call { name: name.to_owned(), name_span, is_method, arguments, callee: Callee::default() };
        macros::expand(call, self.version)
    }

    fn expression(&mut self) -> Parsed {
        self.within(Rule::Expression, |parser| {
            let start = parser.position();
            let condition = parser.logic(true)?;
            let Some(mark) = parser.take(TokQuestion) else { return Ok(condition) };
            let when_true = parser.logic(true)?;
            parser.expect(TokColon)?;
            let parts = [condition, when_true, parser.expression()?];
            parser.finish(Node::Choice(Box::new(parts)), start, mark.start, 1)
        })
    }

    fn logic(&mut self, decisive: bool) -> Parsed {
        let start = self.position();
        let mut terms = Vec::new();
        while terms.is_empty() || self.take(if decisive { TokLogicalOr } else { TokLogicalAnd }).is_some() {
            terms.push(if decisive { self.logic(false)? } else { self.relation()? });
        }
        if terms.len() == 1 {
            Ok(terms.remove(0))
        } else {
            self.finish(Node::Logic { decisive, terms }, start, start, 0)
        }
    }

    fn relation(&mut self) -> Parsed {
        self.within(Rule::Relation, |parser| {
            let start = parser.position();
            let mut left = parser.arithmetic(1)?;
            while let Some((name, 0)) = infix(parser.peek(0)) {
                left = parser.binary(name, start, left, |it| it.within(Rule::Relation, |it| it.arithmetic(1)))?;
            }
            Ok(left)
        })
    }

    fn arithmetic(&mut self, loosest: u8) -> Parsed {
        self.within(Rule::Arithmetic, |parser| {
            let start = parser.position();
            let mut left = parser.unary()?;
            while let Some((name, binding)) = infix(parser.peek(0)).filter(|(_, binding)| *binding >= loosest) {
                left = parser.binary(name, start, left, |it| it.arithmetic(binding + 1))?;
            }
            Ok(left)
        })
    }

    fn binary(&mut self, name: &str, start: usize, left: Expr, right: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let operator = self.advance();
        let operands = vec![left, right(self)?];
        self.finish(self.call(name, operator.clone(), false, operands)?, start, operator.start, 1)
    }

    fn at_negative_number(&self) -> bool {
        self.peek(0) == TokMinus && matches!(self.peek(1), TokInt | TokFloat)
    }

    fn unary(&mut self) -> Parsed {
        let Token { kind, start, end } = self.token(0);
        if !matches!(kind, TokExclamation | TokMinus) || self.at_negative_number() {
            return self.member();
        }
        let count = std::iter::from_fn(|| self.take(kind)).count();
        let operand = self.member()?;
        if count % 2 == 0 {
            return Ok(operand);
        }
        let name = if kind == TokMinus { "-_" } else { "!_" };
        self.finish(self.call(name, start..end, false, vec![operand])?, start, start, 0)
    }

    fn member(&mut self) -> Parsed {
        let start = self.position();
        let mut operand = self.primary()?;
        while matches!(self.peek(0), TokDot | TokLeftBracket) {
            let dotted = self.peek(0) == TokDot;
            let at = self.advance().start;
            let optional = self.take(TokQuestion).is_some();
            let key = if dotted {
                let name = self.expect(TokIdent)?;
                if !optional && let Some(open) = self.take(TokLeftParen) {
                    let arguments = self.arguments(vec![operand])?;
                    let node = self.call(&self.text[name.clone()], name, true, arguments)?;
                    operand = self.finish(node, start, open.start, 1)?;
                    continue;
                }
                Expr::leaf(Node::Constant(self.text[name.clone()].to_owned().into()), name)
            } else {
                let index = self.expression()?;
                self.expect(TokRightBracket)?;
                index
            };
            let access = Access { operand, key, dotted, optional, presence_test: false };
            operand = self.finish(Node::Access(Box::new(access)), start, at, 1)?;
        }
        Ok(operand)
    }

    fn arguments(&mut self, mut arguments: Vec<Expr>) -> Parsed<Vec<Expr>> {
        let given = arguments.len();
        while self.take(TokRightParen).is_none() {
            if arguments.len() > given && self.take(TokComma).is_none() {
                return Err(self.unexpected("a comma or )"));
            }
            arguments.push(self.expression()?);
        }
        Ok(arguments)
    }

    /// Comma-separated entries after an opening bracket, each told whether a `?` marks it.
    fn entries<T>(&mut self, close: TokenKind, read: impl Fn(&mut Self, bool) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.advance();
        let mut entries = Vec::new();
        if self.take(TokComma).is_none() {
            while self.peek(0) != close {
                let optional = self.take(TokQuestion).is_some();
                entries.push(read(self, optional)?);
                if self.take(TokComma).is_none() {
                    break;
                }
            }
        }
        self.expect(close)?;
        Ok(entries)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.position();
        let node = match self.peek(0) {
            TokLeftParen => {
                self.advance();
                let inner = self.expression()?;
                self.expect(TokRightParen)?;
                return Ok(inner);
            }
            TokDot | TokIdent => return self.named(),
            TokLeftBracket => Node::List(
                self.entries(TokRightBracket, |it, optional| Ok(Item { value: it.expression()?, optional }))?,
            ),
            TokLeftBrace => Node::Map(self.entries(TokRightBrace, |parser, optional| {
                let key = parser.expression()?;
                parser.expect(TokColon)?;
                Ok((key, Item { value: parser.expression()?, optional }))
            })?),
            _ => Node::Constant(self.literal()?),
        };
        self.finish(node, start, start, 0)
    }

    fn literal(&mut self) -> Parsed<Value<'static>> {
        let negative = self.at_negative_number() && self.take(TokMinus).is_some();
        let Token { kind, start, end } = self.token(0);
        let token = &self.text[start..end];
        let value = match kind {
            TokNull => Value::Null,
            TokTrue | TokFalse => Value::Bool(kind == TokTrue),
            TokString | TokBytes => literal::quoted(token, start..end, self.version)?,
            TokInt | TokUint | TokFloat => literal::number(kind, token, negative)
                .ok_or_else(|| Problem::new(Cause::Other, start..end, format!("invalid {} literal", kind.as_str())))?,
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(value)
    }

    /// A variable, a function call or a message.
    fn named(&mut self) -> Parsed {
        let start = self.position();
        let rooted = self.take(TokDot).is_some();
        let span = self.expect(TokIdent)?;
        let name: &'a str = &self.text[span.clone()];
        let dots = (0..).take_while(|dot| self.peek(2 * dot) == TokDot && self.peek(2 * dot + 1) == TokIdent).count();
        if self.peek(2 * dots) == TokLeftBrace {
            let name = (0..2 * dots).fold(name.to_owned(), |name, _| name + &self.text[self.advance()]);
            self.entries(TokRightBrace, |parser, _| {
                parser.expect(TokIdent)?;
                parser.expect(TokColon)?;
                parser.expression()
            })?;
            return self.finish(Node::Message(name), start, start, 0);
        }
        if RESERVED_WORDS.contains(&name) {
            return Err(Problem::new(Cause::Other, span, format!("reserved identifier: {name}")));
        }
        let Some(open) = self.take(TokLeftParen) else {
            return self.finish(Node::Name(name.into()), start, span.start, 0);
        };
        let arguments = self.arguments(Vec::new())?;
        // A leading dot asks for a function, and has() is none.
        let node = self.call(if rooted && name == "has" { ".has" } else { name }, span, false, arguments)?;
        let levels = usize::from(matches!(node, Node::Access(_)));
        self.finish(node, start, open.start, levels)
    }
}
