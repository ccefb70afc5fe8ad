//! An explanation as text: one row a step.

use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::repeats::{Repeats, Row, fold};
use super::{Explanation, Order, Rival, Step};
use crate::Places;
use crate::text::{Palette, counted, grouped, harmless};
use crate::watch::Ending;

const HEADINGS: [&str; 4] = ["#", "when", "callback", "printed"];
/// Widths that suit most rows, for when they are printed before all of them are known.
const USUAL_WIDTHS: [usize; 4] = [2, 14, 22, 16];
const WIDEST_OUTPUT: usize = 40;
const OUTPUT_LINES_SHOWN: usize = 12;
const RACES_SHOWN: usize = 10;

/// Lays steps out in columns.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    palette: Palette,
    /// Whether nothing is folded or cut short.
    whole: bool,
    /// Whether steps are marked by their order, which is known only once the run is over.
    marks: bool,
    widths: [usize; 4],
}

impl Table {
    /// A table. Unless it is `whole`, it folds repeats and cuts long output short.
    pub fn new(palette: Palette, whole: bool) -> Self {
        Self { palette, whole, marks: false, widths: USUAL_WIDTHS }
    }

    /// Writes the whole explanation: the steps, the races and how the run ended. `command` is the script's name as
    /// the user would type it.
    pub fn write(mut self, out: &mut dyn Write, explanation: &Explanation, command: &str) -> io::Result<()> {
        let Explanation { steps, places, .. } = explanation;
        let rows = if self.whole { (0..steps.len()).map(Row::Step).collect() } else { fold(steps) };
        self.marks = true;
        self.fit(&rows, steps, places);
        self.write_headings(out)?;
        for row in rows {
            match row {
                Row::Step(index) => self.write_row(out, index, &steps[index], places)?,
                Row::Repeats(repeats) => self.write_repeats(out, &repeats, explanation)?,
            }
        }
        self.write_races(out, explanation, command)?;
        self.write_footnotes(out, explanation)
    }

    /// Writes the line that names the columns.
    pub fn write_headings(&self, out: &mut dyn Write) -> io::Result<()> {
        let ([number, when, callback, printed], [a, b, c, d]) = (HEADINGS, self.widths);
        let faint = self.palette.faint;
        writeln!(out, "{faint}{number:>a$}  {when:b$}  {callback:c$}  {printed:d$}   why now{faint:#}")
    }

    /// Writes the row of the step at `index`, with a further line for each further line that it printed.
    pub fn write_row(&self, out: &mut dyn Write, index: usize, step: &Step, places: &Places) -> io::Result<()> {
        let Palette { faint, strong, output, doubtful, bad, .. } = self.palette;
        let ([number, when, callback, printed], more) = self.cells(index, step, places);
        let [a, b, c, d] = self.widths;
        let (callback, printed) = (padded(&callback, c), padded(&printed, d));
        write!(
            out,
            "{faint}{number:>a$}{faint:#}  {when:b$}  {strong}{callback}{strong:#}  {output}{printed}{output:#}"
        )?;
        let mark = match step.order {
            Order::Race { .. } if self.marks => '?',
            Order::Unknown if self.marks && step.is_own => '~',
            _ => ' ',
        };
        write!(out, " {doubtful}{mark}{doubtful:#} {}", step.why)?;
        if let Some(via) = step.via {
            write!(out, " {faint}(via {}){faint:#}", harmless(&places.in_package(via).to_string()))?;
        }
        writeln!(out)?;
        let indent = a + b + c + 6;
        more.iter().try_for_each(|line| writeln!(out, "{:indent$}{output}{line}{output:#}", ""))?;
        let Some(error) = &step.error else { return Ok(()) };
        let what = if error.is_rejection { "unhandled rejection" } else { "threw" };
        let at = error.at.map(|line| format!(" at {}", places.short(line))).unwrap_or_default();
        let message = format!("{what}{at}: {}", error.message.lines().next().unwrap_or_default());
        writeln!(out, "{:indent$}{bad}{}{bad:#}", "", harmless(&message), indent = a + b + 4)
    }

    /// The row's cells, and the lines of output after the first.
    fn cells(&self, index: usize, step: &Step, places: &Places) -> ([String; 4], Vec<String>) {
        let writes = step.output.writes();
        let all = || writes.iter().flat_map(|&(fd, text)| text.lines().map(move |line| (fd, line)));
        let total = all().count();
        let shown = if self.whole || total <= OUTPUT_LINES_SHOWN + 1 { total } else { OUTPUT_LINES_SHOWN };
        let lines =
            all().take(shown).map(|(fd, line)| format!("{}{}", if fd == 2 { "stderr: " } else { "" }, harmless(line)));
        let mut lines = lines.map(|line| if self.whole { line } else { shortened(line) });
        let first = lines.next().unwrap_or_default();
        let rest = (shown < total).then(|| format!("… {}", counted((total - shown) as u64, "more line")));
        let cells = [(index + 1).to_string(), step.when().to_string(), harmless(&step.name(places).to_string()), first];
        (cells, lines.chain(rest).collect())
    }

    fn fit(&mut self, rows: &[Row], steps: &[Step], places: &Places) {
        self.widths = HEADINGS.map(str::len);
        for row in rows {
            let Row::Step(index) = *row else { continue };
            let (cells, _) = self.cells(index, &steps[index], places);
            for (width, cell) in self.widths.iter_mut().zip(cells) {
                *width = cell.width().min(WIDEST_OUTPUT).max(*width);
            }
        }
        self.widths[0] += 1;
    }

    fn write_repeats(&self, out: &mut dyn Write, repeats: &Repeats, explanation: &Explanation) -> io::Result<()> {
        let Explanation { steps, places, .. } = explanation;
        let faint = self.palette.faint;
        let names: Vec<_> =
            repeats.cycle.iter().map(|index| harmless(&steps[*index].name(places).to_string())).collect();
        let (times, steps) = (grouped(repeats.rounds as u64), &steps[repeats.steps.clone()]);
        write!(out, "{faint}{:>width$}  {times} more × {}", '⋮', names.join(", "), width = self.widths[0])?;
        match steps.iter().map(|step| step.output.printed.lines().count() as u64).sum() {
            0 => writeln!(out, "{faint:#}"),
            lines => writeln!(out, ", printing {}{faint:#}", counted(lines, "line")),
        }
    }

    fn write_races(&self, out: &mut dyn Write, explanation: &Explanation, command: &str) -> io::Result<()> {
        let Palette { faint, doubtful, .. } = self.palette;
        let (groups, unlisted) = group_races(&explanation.steps);
        if !groups.is_empty() {
            writeln!(out, "\n{doubtful}? Races{doubtful:#}: on Node, something else may come next at these points.")?;
        }
        for Group { index, rival, alike } in &groups {
            let other = rival.step.map_or_else(|| harmless(&rival.name), |other| (other + 1).to_string());
            write!(out, "  {other} in place of {}: {}", index + 1, rival.against(&explanation.steps[*index]))?;
            match *alike {
                0 => writeln!(out)?,
                alike => writeln!(out, " {faint}(and {} like it){faint:#}", grouped(alike))?,
            }
        }
        if unlisted > 0 {
            writeln!(out, "  … and {} more", grouped(unlisted))?;
        }
        if let Some(reason) = &explanation.undecided_because {
            let gap = if groups.is_empty() { "\n" } else { "" };
            writeln!(out, "{gap}{doubtful}~ Unknown{doubtful:#} whether these race: {}.", harmless(reason))?;
        }
        if groups.is_empty() {
            return Ok(());
        }
        writeln!(out, "{faint}Every possible output: minode explore {}{faint:#}", harmless(command))
    }

    fn write_footnotes(&self, out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
        let Palette { bad, .. } = self.palette;
        match explanation.ending {
            Ending::Exited(0) => Ok(()),
            ending @ Ending::Exited(_) => writeln!(out, "\n{bad}The script {ending}.{bad:#}"),
            ending => writeln!(out, "\n{bad}The script was {ending}.{bad:#}"),
        }
    }
}

/// The first race of its kind, with the number of others like it.
struct Group<'a> {
    index: usize,
    rival: &'a Rival,
    alike: u64,
}

/// Also gives how many races are in no group.
fn group_races(steps: &[Step]) -> (Vec<Group<'_>>, u64) {
    let (mut groups, mut unlisted) = (Vec::<Group<'_>>::new(), 0);
    for (index, step) in steps.iter().enumerate() {
        for rival in step.order.rivals() {
            match groups.iter().position(|group| steps[group.index].is_like(step) && group.rival.name == rival.name) {
                Some(group) => groups[group].alike += 1,
                None if groups.len() < RACES_SHOWN => groups.push(Group { index, rival, alike: 0 }),
                None => unlisted += 1,
            }
        }
    }
    (groups, unlisted)
}

/// Pads by what a terminal shows, which for wide characters is not their number.
fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn shortened(line: String) -> String {
    if line.width() <= WIDEST_OUTPUT {
        return line;
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < WIDEST_OUTPUT
    };
    line.chars().take_while(fits).chain(['…']).collect()
}
