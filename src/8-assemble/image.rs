//! The steps from objects to bytes.

use dotnetdll::prelude as dll;
use emit::object::{Object, Visibility};
use emit::{Error, TargetAssembly};
use ir::OutputKind;
use rustc_hash::FxHashMap;

use crate::bodies::{self, Bases, StandIn, Tokens};
use crate::definitions::methods_of;
use crate::headers;
use crate::members::Joiner;
use crate::output::{Description, Output, Symbols};
use crate::references::Tables;
use crate::seal::{MVID_PLACEHOLDER, stamp};
use crate::sites::Sites;
use crate::strong_name::token_of;
use crate::symbols::{self, DebugDirectory, MethodRow, Pdb};
use crate::workarounds;

/// The CLR refuses a class with many more methods, or fields.
const MOST_MEMBERS: usize = 65_000;

/// An object whose classes and stand-ins are in the tables.
struct Added<'a> {
    tokens: Tokens<'a>,
    stand_ins: Vec<StandIn<'a>>,
}

/// Equal objects in the same order give equal bytes. Of two classes that want one name, the
/// earlier has it.
pub fn assemble(
    units: &[Object],
    target: TargetAssembly<'_>,
    description: Description<'_>,
) -> Result<Output, Error> {
    check_public_names(units, target.kind)?;
    let (constant_table, mut constants) = emit::emit_constant_table(units, target)?;
    constants.push(Vec::new());
    let objects: Vec<_> = units.iter().chain([&constant_table]).collect();
    let mut tables = Tables::new(description.name, target.externals);
    let module_name = tables.resolution.module.name.clone();
    let (mut added, mut sites) = rayon::join(
        || add_objects(&objects, &mut tables),
        || Sites::of(&objects, description.anchors, &module_name),
    );
    workarounds::give_every_type_a_method(&mut tables.resolution);
    check_classes(&tables.resolution)?;

    let rows = method_rows(&tables.resolution);
    for (index, object) in added.iter().enumerate() {
        for stand_in in &object.stand_ins {
            sites.add_calls(index, rows[&stand_in.method], &stand_in.body.calls);
        }
    }
    let (resource_name, resource) = sites.resource();
    describe(&mut tables, description);
    add_resource(&mut tables, &resource_name, &resource);
    let mut image = write(&mut tables).map_err(internal)?;

    let (locations, entry_point) = bodies::locate(&image).map_err(internal)?;
    let mut methods = vec![MethodRow::default(); locations.len()];
    for object in &mut added {
        for stand_in in &object.stand_ins {
            let row = rows[&stand_in.method];
            methods[row] = MethodRow {
                body: Some(stand_in.body),
                locals_signature: object.tokens.read_back(stand_in, &image, locations[row]),
            };
        }
    }
    let finish_image = || {
        for (index, object) in added.iter().enumerate() {
            let bases = Bases {
                first_site: sites.first_rows[index],
                site_key: sites.key,
                constants: &constants[index],
            };
            for stand_in in &object.stand_ins {
                let at = locations[rows[&stand_in.method]];
                object.tokens.write_code(stand_in, &bases, &mut image, at);
            }
        }
        stamp(&mut image)
    };
    let start_pdb = || {
        drop(tables);
        let new = |wanted: &Symbols| {
            Pdb::new(entry_point, &methods, &wanted.sources, description.anchors)
        };
        description.symbols.map(new)
    };
    let (id, pdb) = rayon::join(finish_image, start_pdb);
    let mut pdb = pdb.map(|pdb| pdb.write(id));
    if let Some(wanted) = description.symbols {
        let embedded = pdb.take_if(|_| wanted.is_embedded);
        let embedded = embedded.as_deref().map(symbols::compress_pdb);
        let directory = DebugDirectory {
            pdb_name: &wanted.file_name,
            embedded: embedded.as_deref(),
        };
        directory.add_to(&mut image, id);
    }
    if let Some(strong_name) = &description.attachments.strong_name {
        (strong_name.sign(&mut image)).map_err(|error| Error::Internal(error.to_string()))?;
    }
    // Only here does MSBuild look for the identity of a reference assembly, whose signature nothing checks.
    if description.attachments.are_for_reference_assembly() {
        headers::add_section(&mut image, *b".mvid\0\0\0", &id[..16]);
    }
    Ok(Output {
        image,
        pdb,
        reference: None,
    })
}

fn add_objects<'a: 't, 't>(objects: &[&'a Object], tables: &mut Tables<'t>) -> Vec<Added<'a>> {
    let mut joiner = Joiner::new(tables, objects.iter().flat_map(|it| &it.metadata.classes));
    let placed = Vec::from_iter(objects.iter().map(|it| joiner.add_classes(&it.metadata)));
    let placed = Vec::from_iter(placed.into_iter().map(|it| joiner.add_members(it)));
    let add = |(object, placed): (&&'a Object, _)| {
        let mut tokens = Tokens::new(&object.metadata);
        let bodies = object.bodies.iter();
        let stand_ins = bodies
            .filter_map(|it| tokens.add_stand_in(tables, placed, it))
            .collect();
        Added { tokens, stand_ins }
    };
    objects.iter().zip(&placed).map(add).collect()
}

/// Other assemblies find a library's class by its name, so that can't be given a suffix.
fn check_public_names(units: &[Object], kind: OutputKind) -> Result<(), Error> {
    let (mut identities, mut definitions) = (FxHashMap::default(), FxHashMap::default());
    for class in units.iter().flat_map(|unit| &unit.metadata.classes) {
        if let (Some(identity), Visibility::Public) = (&class.identity, class.visibility)
            && *identities
                .entry((&class.namespace, &class.name))
                .or_insert(identity)
                != identity
        {
            let message = format!("two libraries would both be the class {}", class.name);
            return Err(Error::TooLarge(message));
        }
        if let (Some(own), Visibility::Public, OutputKind::Library) =
            (&class.known_as, class.visibility, kind)
            && *definitions.entry(own.full_name()).or_insert(own) != own
        {
            return Err(Error::TooLarge(format!(
                "two libraries export a class {}; give one a clause such as (namespace Other)",
                own.full_name()
            )));
        }
    }
    Ok(())
}

fn check_classes(resolution: &dll::Resolution<'_>) -> Result<(), Error> {
    for class in &resolution.type_definitions {
        let name = &class.name;
        if (class.methods.len() + class.properties.len()).max(class.fields.len()) > MOST_MEMBERS {
            return Err(Error::TooLarge(format!(
                "the class {name} has more than {MOST_MEMBERS} members"
            )));
        }
        let lacks_body = |method: &&dll::Method| method.body.is_none() && !method.abstract_member;
        if let Some(method) = class.methods.iter().find(lacks_body) {
            return Err(Error::Internal(format!(
                "no unit defines {name}::{}",
                method.name
            )));
        }
    }
    Ok(())
}

/// The index of each method in the table of methods.
fn method_rows(resolution: &dll::Resolution<'_>) -> FxHashMap<dll::MethodIndex, usize> {
    let classes = resolution.enumerate_type_definitions();
    let methods = classes.flat_map(|(class, _)| methods_of(resolution, class));
    methods.zip(0..).collect()
}

fn describe<'a>(tables: &mut Tables<'a>, description: Description<'a>) {
    for (name, content) in &description.attachments.resources {
        add_resource(tables, name, content);
    }
    for attribute in &description.attachments.attributes {
        tables.mark_assembly(attribute);
    }
    if description.is_debuggable {
        tables.mark_debuggable();
    }
    let resolution = &mut tables.resolution;
    if let (Some(strong_name), Some(assembly)) = (
        &description.attachments.strong_name,
        &mut resolution.assembly,
    ) {
        strong_name.name(assembly);
    }
    for (name, key) in &description.attachments.reference_keys {
        if let Some(&reference) = tables.assemblies.get(name) {
            resolution[reference].has_full_public_key = false;
            resolution[reference].public_key_or_token = Some(token_of(key).into());
        }
    }
}

fn add_resource<'a>(tables: &mut Tables<'a>, name: &'a str, content: &'a [u8]) {
    tables
        .resolution
        .manifest_resources
        .push(dll::resource::ManifestResource {
            attributes: Vec::new(),
            name: name.into(),
            visibility: dll::resource::Visibility::Public,
            implementation: dll::resource::Implementation::CurrentFile(content.into()),
        });
}

fn write(tables: &mut Tables<'_>) -> Result<Vec<u8>, dll::DLLError> {
    tables.resolution.module.mvid = MVID_PLACEHOLDER;
    // These options give AnyCPU headers. `dotnet` needs no native entry point.
    let options = dll::WriteOptions {
        is_32_bit: true,
        is_executable: false,
    };
    workarounds::write(tables, options)
}

fn internal(error: dll::DLLError) -> Error {
    Error::Internal(error.to_string())
}
