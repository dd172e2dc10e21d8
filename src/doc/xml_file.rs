//! The XML documentation file, from which editors show C# programmers the comments of a library.

use std::collections::HashMap;

use backend::{Documented, Subject};
use base::diagnostic::Fallible;
use bind::Home;
use ir::OutputKind;
use make::{Options, OutputType};
use xml::escape::{escape_str_attribute, escape_str_pcdata};

use crate::comments::unindent;
use crate::describer::library_comment;
use crate::site::markup::{self, Block, Inline};
use crate::survey::survey;
use crate::{Describer, Descriptions};

/// For the assembly that `options` make. It leaves out whatever has no description.
pub fn xml_file(options: &Options, assembly: &str) -> Fallible<String> {
    let units = survey(options)?;
    let mut descriptions = Descriptions::default();
    let (mut libraries, mut classes) = (HashMap::new(), HashMap::new());
    for surveyed in &units {
        descriptions.add(&surveyed.bound);
        let comment = library_comment(&surveyed.unit.span);
        libraries.insert(surveyed.unit.name.clone(), comment);
        let defined = surveyed.bound.classes.iter();
        classes.extend(defined.map(|it| (it.definition.clone(), it.clone())));
    }
    let has_program = units.iter().any(|it| it.unit.name.is_program());
    let kind = match has_program || options.output_type == Some(OutputType::Exe) {
        true => OutputKind::Program {
            exit_with_value: false,
        },
        false => OutputKind::Library,
    };
    let modules = units.into_iter().map(|it| it.bound.module).collect();
    let mut describer = Describer::default();
    let member = |documented: &Documented| {
        let text = match &documented.subject {
            Subject::Library(name) => libraries.get(name)?.clone()?,
            Subject::Definition(global) => {
                let (library, name) = (global.library.clone(), global.name.clone());
                descriptions
                    .get(&Home { library, name }, &global.name)?
                    .text
            }
            Subject::Class(class) => describer.comment_of(&classes.get(class)?.form.span)?,
            Subject::Field(class, index) => {
                let class = classes.get(class)?;
                describer.comment_of_member(class, class.fields.get(*index)?)?
            }
            Subject::Method(class, index) => {
                let class = classes.get(class)?;
                describer.comment_of_member(class, class.methods.get(*index)?)?
            }
        };
        member(documented, &text)
    };
    let documented = backend::documented(modules, kind);
    let members: String = documented.iter().filter_map(member).collect();
    Ok(format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<doc>\n  <assembly>\n    <name>{}</name>\n  \
         </assembly>\n  <members>\n{members}  </members>\n</doc>\n",
        escape(assembly)
    ))
}

/// The first block of the comment is the summary, and the others are remarks.
fn member(documented: &Documented, comment: &str) -> Option<String> {
    let blocks = markup::blocks(comment);
    let (first, others) = blocks.split_first()?;
    let summary = match first {
        Block::Paragraph(lines) => prose(lines, documented),
        _ => block(first, documented),
    };
    let id = escape_str_attribute(&documented.id);
    let mut text = format!("    <member name=\"{id}\">\n      <summary>{summary}</summary>\n");
    if !others.is_empty() {
        let remarks: String = others.iter().map(|it| block(it, documented)).collect();
        text += &format!("      <remarks>{remarks}</remarks>\n");
    }
    Some(text + "    </member>\n")
}

fn block(block: &Block<'_>, documented: &Documented) -> String {
    match block {
        Block::Paragraph(lines) => format!("<para>{}</para>", prose(lines, documented)),
        Block::List(items) => {
            let items = items.iter().map(|lines| prose(lines, documented));
            let items = items.map(|it| format!("<item><description>{it}</description></item>"));
            format!("<list type=\"bullet\">{}</list>", String::from_iter(items))
        }
        Block::Example(lines) => format!("<code>{}</code>", escape(&unindent(lines))),
    }
}

fn prose(lines: &[&str], documented: &Documented) -> String {
    let inline = |inline: Inline<'_>| match inline {
        Inline::Text(text) => escape(text),
        Inline::Code(code) => match documented.parameter(code) {
            Some(name) => format!("<paramref name=\"{}\"/>", escape_str_attribute(&name)),
            None => format!("<c>{}</c>", escape(code)),
        },
    };
    let text = lines.join(" ");
    markup::inlines(&text).into_iter().map(inline).collect()
}

/// XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let is_banned = |it| matches!(it, '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    escape_str_pcdata(&text.replace(is_banned, "\u{FFFD}")).into_owned()
}
