//! Semantic tokens: the colour of each identifier, by what it means.

use std::collections::BTreeMap;

use bind::index::Class;
use ls_types::{
    Position, Range, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensLegend, SemanticTokensParams, SemanticTokensResult,
};

use super::server::Server;

const TYPES: [(Class, SemanticTokenType); 7] = [
    (Class::SpecialForm, SemanticTokenType::KEYWORD),
    (Class::Macro, SemanticTokenType::MACRO),
    (Class::Procedure, SemanticTokenType::FUNCTION),
    (Class::Variable, SemanticTokenType::VARIABLE),
    (Class::Parameter, SemanticTokenType::PARAMETER),
    (Class::PatternVariable, SemanticTokenType::TYPE_PARAMETER),
    (Class::Field, SemanticTokenType::PROPERTY),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, name)| name).into(),
        token_modifiers: vec![
            SemanticTokenModifier::DECLARATION,
            SemanticTokenModifier::DEFAULT_LIBRARY,
        ],
    }
}

pub fn in_document(server: &Server, request: SemanticTokensParams) -> Option<SemanticTokensResult> {
    let source = server.source(&request.text_document.uri)?;
    let mut occurrences = BTreeMap::new();
    for found @ (_, occurrence) in server.analysis.occurrences_in(&source) {
        occurrences.entry(occurrence.span.start).or_insert(found);
    }
    let mut previous = Position::default();
    let tokens = occurrences
        .into_values()
        .filter_map(|(context, occurrence)| {
            let Range { start, end } = server.documents.range(&occurrence.span);
            let referent = &occurrence.referent;
            let is_compiled = context.definition(&referent.symbol).is_none();
            let margin = if start.line == previous.line {
                previous.character
            } else {
                0
            };
            let token = SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - margin,
                length: (start.line == end.line).then(|| end.character - start.character)?,
                token_type: TYPES.iter().position(|(it, _)| *it == referent.class)? as u32,
                token_modifiers_bitset: u32::from(occurrence.is_definition)
                    | u32::from(is_compiled) << 1,
            };
            previous = start;
            Some(token)
        });
    Some(SemanticTokensResult::Tokens(SemanticTokens {
        result_id: None,
        data: tokens.collect(),
    }))
}
