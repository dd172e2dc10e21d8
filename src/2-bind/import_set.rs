//! The syntax of library names and import sets.

use base::source::Span;
use ir::{Constant, LibraryName, Name};
use parse::{Kind, Syntax};

use super::special::{Shaped, identifier, list, malformed, two};
use super::version::VersionReference;

#[derive(Clone)]
pub struct ImportSet {
    pub library: LibraryName,
    /// The library's name.
    pub span: Span,
    /// What it asks of the library's version.
    pub version: Option<VersionReference>,
    /// The innermost first.
    pub filters: Vec<Filter>,
}

#[derive(Clone)]
pub enum Filter {
    Only(Vec<WrittenName>),
    Except(Vec<WrittenName>),
    Prefix(Name),
    Rename(Vec<(WrittenName, WrittenName)>),
}

/// A name in a declaration.
#[derive(Clone)]
pub struct WrittenName {
    pub name: Name,
    pub span: Span,
}

impl ImportSet {
    /// The library has the name that is written, which may not be the one that it is known by.
    pub fn parse(mut syntax: &Syntax) -> Shaped<ImportSet> {
        let names = |names: &[Syntax]| names.iter().map(WrittenName::parse).collect::<Shaped<_>>();
        let renaming = |pair| {
            let (old, new) = two(pair)?;
            Ok((WrittenName::parse(old)?, WrittenName::parse(new)?))
        };
        let mut filters = Vec::new();
        while let Some((keyword, [inner, rest @ ..])) = syntax.as_named_list()
            && inner.as_list().is_some()
        {
            match (keyword, rest) {
                ("only", _) => filters.push(Filter::Only(names(rest)?)),
                ("except", _) => filters.push(Filter::Except(names(rest)?)),
                ("prefix", [it]) => filters.push(Filter::Prefix(identifier(it)?.name.clone())),
                ("rename", _) => {
                    let pairs = rest.iter().map(renaming).collect::<Shaped<_>>()?;
                    filters.push(Filter::Rename(pairs));
                }
                ("for", levels) => levels.iter().try_for_each(check_level)?,
                ("library", []) => {
                    syntax = inner;
                    break;
                }
                ("prefix" | "library", _) => return malformed(syntax),
                _ => break,
            }
            syntax = inner;
        }
        filters.reverse();
        let (library, version) = versioned_name(syntax)?;
        Ok(ImportSet {
            library,
            version: version.map(VersionReference::parse).transpose()?,
            span: syntax.span.clone(),
            filters,
        })
    }
}

/// Phasing is implicit, so an import level says nothing that matters.
fn check_level(level: &Syntax) -> Shaped<()> {
    match (level.as_name(), level.as_named_list()) {
        (Some("run" | "expand"), _) => Ok(()),
        (_, Some(("meta", [it]))) if matches!(it.kind, Kind::Literal(Constant::Fixnum(_))) => {
            Ok(())
        }
        _ => malformed(level),
    }
}

impl WrittenName {
    pub fn parse(syntax: &Syntax) -> Shaped<WrittenName> {
        Ok(WrittenName {
            name: identifier(syntax)?.name.clone(),
            span: syntax.span.clone(),
        })
    }
}

/// The name as it is written, without any version.
pub fn library_name(syntax: &Syntax) -> Shaped<LibraryName> {
    versioned_name(syntax).map(|(name, _)| name)
}

/// A name, and the list at its end if it has one. That is a version, or a test of one.
pub fn versioned_name(syntax: &Syntax) -> Shaped<(LibraryName, Option<&Syntax>)> {
    let part = |part: &Syntax| match &part.kind {
        Kind::Identifier(identifier) => Ok(identifier.name.clone()),
        Kind::Literal(Constant::Fixnum(number @ 0..)) => Ok(number.to_string().into()),
        _ => malformed(part),
    };
    let (parts, version) = match list(syntax)? {
        [] => return malformed(syntax),
        [first, types @ ..] if first.as_name() == Some("clr") => {
            return Ok((clr_library(types)?, None));
        }
        [parts @ .., last] if !parts.is_empty() && last.as_list().is_some() => (parts, Some(last)),
        parts => (parts, None),
    };
    let parts = parts.iter().map(part).collect::<Shaped<_>>()?;
    Ok((LibraryName(parts), version))
}

/// A part that is a list becomes its text.
fn clr_library(types: &[Syntax]) -> Shaped<LibraryName> {
    /// Labels can make a small tree exponentially long.
    const LARGEST: u32 = 1000;
    fn part(syntax: &Syntax) -> Shaped<Name> {
        match syntax.as_list() {
            Some(items @ [_, ..]) if syntax.size <= LARGEST => {
                let items = items.iter().map(part).collect::<Shaped<Vec<_>>>()?;
                Ok(format!("({})", items.join(" ")).into())
            }
            _ => Ok(identifier(syntax)?.name.clone()),
        }
    }
    let parts = [Ok("clr".into())].into_iter().chain(types.iter().map(part));
    Ok(LibraryName(parts.collect::<Shaped<_>>()?))
}
