//! Text for a person, in colour where that is wanted.

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::diagnose::steps::Status;
use crate::finding::{Finding, Id, Reader, Severity};
use crate::source::Excerpt;
use crate::source::secrecy::{escape, scrub};

pub struct Page {
    text: String,
    is_coloured: bool,
}

pub fn clean(text: &str) -> String {
    escape(&scrub(text)).into_owned()
}

/// What becomes of settings that are refused, for a headline.
pub fn refusal(findings: &[Finding], server_error: Option<&str>) -> String {
    let Some(first) = findings.first() else { return String::new() };
    let outcome = match first.reader {
        Reader::Server if server_error.is_none() => "these settings would not take effect",
        Reader::Server => "the server would not start",
        Reader::Controller => "NVKE's controller would refuse these settings",
        Reader::Chart => "Helm would refuse these values",
    };
    format!("{outcome}: {}", first.id.title())
}

impl Page {
    pub fn new(is_coloured: bool) -> Self {
        Self { text: String::new(), is_coloured }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, text: &str) {
        self.text += clean(text).trim_end();
        self.text.push('\n');
    }

    /// One empty line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A line whose start has the colour of `status`.
    pub fn marked(&mut self, status: Status, start: &str, rest: &str) {
        let style = match status {
            _ if !self.is_coloured => Style::new(),
            Status::Passed => AnsiColor::Green.on_default().bold(),
            Status::Failed => AnsiColor::Red.on_default().bold(),
            Status::Unknown => AnsiColor::Yellow.on_default().bold(),
            Status::Skipped => Style::new().dimmed(),
        };
        self.text += &format!("{style}{start}{style:#}");
        self.line(rest);
    }

    pub fn step(&mut self, status: Status, rest: &str) {
        let mark = match status {
            Status::Passed => "  ✓",
            Status::Failed => "  ✗",
            Status::Unknown => "  ?",
            Status::Skipped => "  -",
        };
        self.marked(status, mark, &format!(" {rest}"));
    }

    /// `server_error` belongs to the first.
    pub fn findings(&mut self, findings: &[Finding], mut server_error: Option<&str>) {
        for finding in findings {
            self.gap();
            self.finding(finding, server_error.take());
        }
    }

    fn finding(&mut self, finding: &Finding, server_error: Option<&str>) {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let renderer = if self.is_coloured { Renderer::styled() } else { Renderer::plain() }.term_width(1000);
        let title = level.primary_title(clean(&finding.message)).id(finding.id.name());
        let mut margin = 1;
        let rendered = match finding.at.as_ref().map(|at| at.excerpt()) {
            None => renderer.render(&[Group::with_title(title)]),
            Some(Excerpt { position, text, underline }) => {
                let shown = |part: &str| {
                    part.replace('\r', "").replace('\t', " ").split('\n').map(escape).collect::<Vec<_>>().join("\n")
                };
                let (before, end) = (shown(&text[..underline.start]), shown(&text[..underline.end]).len());
                margin = (position.line + text.matches('\n').count()).to_string().len();
                let snippet = Snippet::source(shown(&text)).path(clean(&position.file)).line_start(position.line);
                let rendered = renderer
                    .render(&[title.element(snippet.annotation(AnnotationKind::Primary.span(before.len()..end)))]);
                // The renderer counts columns in the excerpt, which may lack the start of its line.
                let at = |column: usize| format!(":{}:{column}\n", position.line);
                rendered.replacen(&at(before.chars().count() + 1), &at(position.column), 1)
            }
        };
        self.text += &(rendered + "\n");
        finding.drawing.iter().for_each(|line| self.line(&format!("{:margin$} | {line}", "")));

        let flags = [
            (finding.assumed && finding.id != Id::GkeAssumed).then_some("assumed: the vendor does not document this"),
            finding.unverified.then_some("unverified: this follows from claims whose signature has not verified"),
        ];
        let fix = (!finding.fix.is_empty()).then(|| format!("fix: {}", finding.fix));
        // A CEL error goes on to draw the expression, which the excerpt has already done.
        let speaker = match finding.reader {
            Reader::Server => "the server logs",
            Reader::Controller => "the controller logs",
            Reader::Chart => "Helm says",
        };
        let logged = server_error.map(|words| {
            format!("{speaker}: {}", crate::finding::words::shortened(words.split("\n |").next().unwrap_or(words), 400))
        });
        let notes = finding.notes.iter().map(|note| format!("note: {note}"));
        for line in fix.into_iter().chain(notes).chain(flags.into_iter().flatten().map(str::to_owned)).chain(logged) {
            self.line(&format!("{:margin$} = {line}", ""));
        }
    }
}
