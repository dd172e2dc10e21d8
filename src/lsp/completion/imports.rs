//! What can be written in an `import`: libraries, .NET types, and the names that a filter chooses from.

use std::collections::BTreeMap;

use base::source::Span;
use bind::{Filter, ImportSet, WrittenName};
use ir::Name;
use ls_types::CompletionItemKind;
use parse::{Syntax, written_symbol};

use crate::analysis::Context;
use crate::server::Server;

type Choices = Vec<(String, CompletionItemKind)>;

/// `lists` are those around the cursor that are inside the `import`.
pub fn choices(
    server: &Server,
    context: Context,
    lists: &[Syntax],
    typed: &Span,
) -> Option<Choices> {
    let is_before = |form: &Syntax| {
        form.span.end <= typed.start && !lists.iter().any(|it| it.address() == form.address())
    };
    for list in lists.iter().rev() {
        match list.as_list() {
            Some([head, ..]) if head.as_name() == Some("clr") && head.span.end < typed.start => {
                return Some(types(context, typed.text()));
            }
            Some([head, set, ..]) if set.as_list().is_some() && is_before(set) => {
                match head.as_name() {
                    Some("prefix") => return None,
                    Some("only" | "except" | "rename") => {
                        return exports(server, context, &ImportSet::parse(set).ok()?);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Some(libraries(server, context, lists.last(), typed))
}

/// Whole names, or what may follow the parts that `innermost` already has.
fn libraries(
    server: &Server,
    context: Context,
    innermost: Option<&Syntax>,
    typed: &Span,
) -> Choices {
    let libraries = server.workspace.library_names(context.check);
    let written = innermost.and_then(Syntax::as_list).map(|parts| {
        let before = parts.iter().filter(|part| part.span.end < typed.start);
        before.map(|part| part.span.text()).collect::<Vec<_>>()
    });
    let labels: Vec<_> = match written.as_deref() {
        None | Some(["only" | "except" | "rename" | "prefix"]) => {
            libraries.iter().map(ToString::to_string).collect()
        }
        Some(written) => {
            let rests = libraries.iter().filter_map(|library| {
                let (start, rest) = library.0.split_at_checked(written.len())?;
                let continues = start.iter().map(|it| &**it).eq(written.iter().copied());
                (continues && !rest.is_empty()).then(|| rest.join(" "))
            });
            rests
                .chain(written.is_empty().then(|| "clr".into()))
                .collect()
        }
    };
    labels
        .into_iter()
        .map(|label| (label, CompletionItemKind::MODULE))
        .collect()
}

/// There are thousands, so this gives the types and namespaces that have one more dotted part.
fn types(context: Context, typed: &str) -> Choices {
    let namespace = &typed[..typed.rfind('.').map_or(0, |dot| dot + 1)];
    let mut choices = BTreeMap::new();
    for name in context.check.references.types.names() {
        match name.strip_prefix(namespace).map(|rest| rest.find('.')) {
            None => {}
            Some(None) => _ = choices.insert(name, CompletionItemKind::CLASS),
            Some(Some(dot)) => {
                let inner = choices.entry(&name[..namespace.len() + dot]);
                inner.or_insert(CompletionItemKind::MODULE);
            }
        }
    }
    choices
        .into_iter()
        .map(|(name, kind)| (name.into(), kind))
        .collect()
}

fn exports(server: &Server, context: Context, set: &ImportSet) -> Option<Choices> {
    // An import set that is half typed imports nothing, so the check may lack the library.
    let of_source = || {
        let mut units =
            (context.check.units.values()).chain(server.analysis.units().map(|it| it.unit));
        Some(
            units
                .find(|it| it.unit.name == set.library)?
                .result
                .library
                .externs
                .shared()
                .clone(),
        )
    };
    let externs = (server
        .workspace
        .compiled_externs(context.check, &set.library))
    .or_else(of_source)?;
    let filtered = |name: &Name| set.filters.iter().try_fold(name.clone(), after_filter);
    let names = externs.exported_names().filter_map(filtered);
    Some(
        names
            .map(|name| (written_symbol(&name), CompletionItemKind::VALUE))
            .collect(),
    )
}

fn after_filter(name: Name, filter: &Filter) -> Option<Name> {
    let is_it = |written: &WrittenName| written.name == name;
    match filter {
        Filter::Only(kept) => kept.iter().any(is_it).then_some(name),
        Filter::Except(dropped) => (!dropped.iter().any(is_it)).then_some(name),
        Filter::Prefix(prefix) => Some(format!("{prefix}{name}").into()),
        Filter::Rename(pairs) => {
            let pair = pairs.iter().find(|(old, _)| is_it(old));
            Some(pair.map_or(name.clone(), |(_, new)| new.name.clone()))
        }
    }
}
