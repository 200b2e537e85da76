//! A program as text, for `check --program`.

use super::{Op, Operand, Program};
use model::Info;
use model::source::SourceFile;

impl Program {
    pub fn listing(&self, info: &Info, files: &[SourceFile]) -> String {
        let mut lines = vec![format!(
            "{} instructions; {} state registers (s), {} temporaries (t), {} constants (c); {} bits to a set",
            self.code.len(),
            self.schema.initial.len(),
            self.changing - self.schema.initial.len(),
            self.constants.len(),
            64 * self.board.width,
        )];
        let mut last_source = None;
        for (index, (instruction, source)) in self.code.iter().zip(&self.sources).enumerate() {
            let mut line = format!("{index:5}  {:14}", instruction.op.name());
            if instruction.op.gives().is_some() {
                line += &format!(" {} =", self.register_name(instruction.to));
            }
            let operands = [instruction.a, instruction.b, instruction.c];
            let used = instruction.op.reads().len();
            line.extend(operands[..used].iter().map(|&register| format!(" {}", self.register_name(register))));
            if instruction.small != 0 {
                line += &format!(" #{}", instruction.small);
            }
            if instruction.op.jumps() {
                line += &format!(" -> {}", instruction.wide);
            } else if instruction.op == Op::Call {
                line += &format!(" -> {}", self.calls[instruction.wide as usize].routine);
            } else if instruction.op.offers() {
                let offer = &self.offers[instruction.wide as usize];
                line += &format!(" {} -> {}", info.moves[offer.action.index()].name, offer.body);
            }
            let has_sets = instruction.op.reads().contains(&Operand::Set) && instruction.op != Op::Restack;
            if has_sets && self.width_of(*instruction) < self.board.width {
                line += &format!(" ({} bits)", 64 * self.width_of(*instruction));
            }
            if last_source.replace(source) != Some(source) && source.end > 0 {
                let file = &files[usize::from(source.file)];
                line = format!("{line:60} {}:{}", file.name, file.line_and_column(source.start).0);
            }
            lines.push(line.trim_end().into());
        }
        let slow: Vec<&str> = self.one_by_one.iter().map(|action| info.moves[action.index()].name.as_str()).collect();
        let slow = if slow.is_empty() { "none".into() } else { slow.join(", ") };
        lines.push(format!("Guards that fell back to testing candidates one by one: {slow}\n"));
        lines.join("\n")
    }

    fn register_name(&self, register: u16) -> String {
        match usize::from(register) {
            state if state < self.schema.initial.len() => format!("s{state}"),
            temporary if temporary < self.changing => format!("t{}", temporary - self.schema.initial.len()),
            constant => format!("c{}", constant - self.changing),
        }
    }
}
