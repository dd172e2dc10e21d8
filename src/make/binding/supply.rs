//! Finds and compiles the code that a transformer needs, for its session's next message.
//!
//! The snippet and each library that it reaches become an assembly of their own. They aren't optimized,
//! since most run too briefly to repay it.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, PoisonError};
use std::thread;

use backend::{Options, Request};
use base::diagnostic::Diagnostic;
use base::{Packed, digest_of};
use bind::Refusal;
use bind::snippet::{Snippet, SnippetId, is_evaluated_owner};
use ir::{AssemblyName, External, Level, LibraryName, Module, OutputKind};
use serde_bytes::ByteBuf;

use super::answers::Question;
use super::session::{Provision, SessionTask, add_image};
use crate::linking;
use crate::macros::{Confinement, Runner};
use crate::references::Assembly;

impl<'a> SessionTask<'a> {
    /// Returns the key of the snippet's value.
    pub(super) fn supply_value(
        &mut self,
        snippet: &SnippetId,
        own: &[Snippet],
    ) -> Result<String, Refusal> {
        let library = snippet.library();
        let key = if is_evaluated_owner(&snippet.owner) {
            self.supply_form(snippet, own)?;
            library.to_string()
        } else {
            let assembly = self.supply_snippet(snippet, own)?.name;
            let key = format!("{assembly} {library}");
            let unsent = &mut self.session.unsent;
            unsent.number(Provision::Compiled as usize);
            for text in [&key, &assembly, &library.to_string()] {
                unsent.text(text);
            }
            key
        };
        Ok(key)
    }

    /// The runtime has the snippets of earlier forms already.
    fn supply_form(&mut self, id: &SnippetId, own: &[Snippet]) -> Result<(), Refusal> {
        if let (true, Runner::Program(program)) =
            (id.owner == self.owner, &self.world.macros.runner)
        {
            let snippet = &own[id.number as usize];
            let module = with_copies_as_variables(snippet.module.clone(), id);
            let reply = program.compile(module).map_err(failed)?;
            let unsent = &mut self.session.unsent;
            unsent.number(Provision::Evaluated as usize);
            unsent.flag(snippet.is_top_level);
            unsent.text(&id.library().to_string());
            unsent.bytes(&reply);
        }
        Ok(())
    }

    fn supply_snippet(&mut self, id: &SnippetId, own: &[Snippet]) -> Result<AssemblyName, Refusal> {
        let (name, host) = (id.library(), self.host);
        if let Some(assembly) = self.session.assemblies.get(&name) {
            return Ok(assembly.clone());
        }
        let module = match host.source_library(&id.owner) {
            _ if id.owner == self.owner => own[id.number as usize].module.clone(),
            Some(owner) => {
                host.depend_on(Question::Code(id.owner.clone(), Some(id.number)));
                let module = owner.snippet(id.number).and_then(|it| it.module.as_ref());
                module.ok_or_else(|| missing(&id.owner))?.unpack()
            }
            None => return self.supply(&name),
        };
        for sibling in module.bodies[0]
            .imports
            .iter()
            .filter_map(|it| id.sibling(it))
        {
            self.supply_snippet(&sibling, own)?;
        }
        self.supply_module(module)
    }

    /// Has the session load a library's assembly when it needs it, and those that that needs.
    fn supply(&mut self, name: &LibraryName) -> Result<AssemblyName, Refusal> {
        let (world, host) = (self.world, self.host);
        if let Some(assembly) = self.session.assemblies.get(name) {
            return Ok(assembly.clone());
        }
        if let Some(module) = host.source_library(name).and_then(|it| it.module.as_ref()) {
            host.depend_on(Question::Code(name.clone(), None));
            if host.has_errors(name) {
                host.depend_on(Question::Chance);
                return Err(Refusal::Excused);
            }
            return self.supply_module(module.unpack());
        }
        let assembly = if let Some((assembly, library)) = world.references.holders(name).next() {
            if self.confinement().is_some_and(|it| !it.trusts(assembly)) {
                let path = assembly.path.display();
                return Err(Refusal::Unsafe(format!(
                    "it needs {path}, which wasn't built here"
                )));
            }
            self.supply_imports(&library.imports)?;
            self.supply_reference(assembly);
            assembly.name.clone()
        } else {
            self.supply_standard(name)?;
            world.standard.assembly_of(name)
        };
        self.session
            .assemblies
            .insert(name.clone(), assembly.clone());
        Ok(assembly)
    }

    fn supply_imports(&mut self, imports: &[LibraryName]) -> Result<(), Refusal> {
        for import in imports {
            if import.is_clr() {
                self.supply_dotnet()?;
            } else {
                self.supply(import)?;
            }
        }
        Ok(())
    }

    fn supply_module(&mut self, module: Module) -> Result<AssemblyName, Refusal> {
        let (world, host, body) = (self.world, self.host, &module.bodies[0]);
        // A standard library starts on first use, so one that the code doesn't mention isn't needed.
        let is_standard =
            |it: &LibraryName| world.standard.has(it) && host.source_library(it).is_none();
        let homes = module
            .globals
            .iter()
            .map(|it| &it.library)
            .filter(|it| **it != body.library);
        let needed: BTreeSet<_> = homes
            .chain(body.imports.iter().filter(|it| !is_standard(it)))
            .cloned()
            .collect();
        self.supply_imports(&Vec::from_iter(needed.iter().cloned()))?;

        let external = |library: LibraryName| {
            let standard =
                is_standard(&library).then(|| world.standard.library(&library)?.module.as_ref());
            Some(External {
                assembly: self.session.assemblies.get(&library)?.clone(),
                standard: standard.flatten(),
                library,
            })
        };
        let externals = needed.into_iter().filter_map(external).collect();
        let name = body.library.clone();
        let assembly = AssemblyName {
            name: format!("Feersum.Macros.{}", digest_of(&name)),
            version: [0; 4],
        };
        let options = Options {
            level: Level::O0,
            ..Options::optimized(OutputKind::Library)
        };
        let image = self.compile(module, &Request::new(assembly.clone(), options, externals))?;
        add_image(
            &mut self.session.unsent,
            Provision::Image,
            &assembly.name,
            &image,
        );
        self.session.assemblies.insert(name, assembly.clone());
        Ok(assembly)
    }

    fn compile(&self, mut module: Module, request: &Request<'_>) -> Result<Arc<Vec<u8>>, Refusal> {
        // No other language will call it.
        module.typed_exports.clear();
        module.bodies[0].exports.clear();
        let macros = &self.world.macros;
        let externals: Vec<_> = request.externals.iter().map(|it| &it.assembly).collect();
        let key = digest_of(&(Packed::new(&module).digest(), externals));
        let images = || macros.images.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = images().get(&key) {
            return Ok(image.clone());
        }
        let slot = &request.assembly.name;
        let image = match macros.cache.load::<(_, ByteBuf)>(slot) {
            Some((stored, image)) if key == stored => image,
            _ => {
                let output = self.apart(|| backend::compile(vec![module], request, &()));
                let image = ByteBuf::from(output.map_err(|it| failed(linking::failure(it)))?.image);
                macros.cache.store(slot, &(key, &image));
                image
            }
        };
        Ok(images()
            .entry(key)
            .or_insert(Arc::new(image.into_vec()))
            .clone())
    }

    fn supply_standard(&mut self, name: &LibraryName) -> Result<(), Refusal> {
        let standard = self.world.standard;
        self.apart(|| standard.library(name))
            .ok_or_else(|| missing(name))?;
        let Runner::Helper(helper) = &self.world.macros.runner else {
            return Ok(());
        };
        let images = || {
            helper
                .standard_images
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if images().is_empty() {
            let core = self.apart(|| standard.core_image()).map_err(failed)?;
            images().extend([core]);
        }
        if !images().contains_key(&standard.assembly_of(name).name) {
            let optional = self
                .apart(|| standard.optional_images([name]))
                .map_err(failed)?;
            images().extend(optional);
        }
        Ok(())
    }

    fn supply_dotnet(&mut self) -> Result<(), Refusal> {
        if self.confinement().is_some() {
            return Err(Refusal::Unsafe("it may use .NET".into()));
        }
        self.session.unsent.number(Provision::DotNet as usize);
        let references = self.world.references.assemblies();
        references.for_each(|assembly| self.supply_reference(assembly));
        Ok(())
    }

    fn supply_reference(&mut self, Assembly { name, image, .. }: &Assembly) {
        if let Runner::Helper(_) = self.world.macros.runner
            && self.session.references.insert(name.name.clone())
        {
            self.host.depend_on(Question::Assembly(name.name.clone()));
            add_image(
                &mut self.session.unsent,
                Provision::Image,
                &name.name,
                image,
            );
        }
    }

    fn confinement(&self) -> Option<&'a Confinement> {
        match &self.world.macros.runner {
            Runner::Helper(helper) => helper.confinement.as_ref(),
            Runner::Program(_) => None,
        }
    }

    /// A thread that waits for parallel work takes up other work meanwhile, which might be a unit that
    /// wants the helper. So one that has the helper leaves such work to threads of another pool.
    fn apart<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        static POOL: LazyLock<Option<rayon::ThreadPool>> =
            LazyLock::new(|| crate::process::pool(1).ok());
        let Some(pool) = self.turn.as_ref().and_then(|_| POOL.as_ref()) else {
            return work();
        };
        let result = thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// An evaluated snippet has no library. So a copy of a definition is a variable of the top level, with a
/// name that no identifier has.
fn with_copies_as_variables(mut module: Module, id: &SnippetId) -> Module {
    let is_snippet = |library: &LibraryName| id.sibling(library).is_some();
    for global in module
        .globals
        .iter_mut()
        .filter(|it| is_snippet(&it.library))
    {
        global.library = LibraryName::default();
        global.name = format!("{}\0copy", global.name).into();
    }
    module.bodies[0].imports.retain(|it| !is_snippet(it));
    module
}

fn failed(errors: Vec<Diagnostic>) -> Refusal {
    Refusal::Failed(
        errors
            .into_iter()
            .next()
            .map(|it| it.message)
            .unwrap_or_default(),
    )
}

fn missing(library: &LibraryName) -> Refusal {
    Refusal::Failed(format!("cannot find library {library}, which it needs"))
}
