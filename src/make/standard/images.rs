//! Compiles the standard libraries to assemblies.

use std::collections::BTreeMap;

use backend::Request;
use base::diagnostic::Fallible;
use ir::LibraryName;
use ir::{AssemblyName, External, OutputKind};
use serde_bytes::ByteBuf;

use super::libraries::{Standard, assembly_named};
use crate::assembly_names::{RUNTIME_ASSEMBLY, STANDARD_ASSEMBLY};
use crate::library::Library;
use crate::linking;

/// An assembly's name, and its bytes.
pub type Image = (String, Vec<u8>);

/// The runtime, and the assemblies of all the standard libraries.
pub fn runtime_assemblies() -> Fallible<Vec<Image>> {
    let standard = Standard::load()?;
    let mut images = standard.optional_images(standard.public_names())?;
    images.push(standard.core_image()?);
    images.push((RUNTIME_ASSEMBLY.into(), runtime_lib::RUNTIME_IMAGE.into()));
    Ok(images)
}

impl Standard {
    pub(crate) fn core_image(&self) -> Fallible<Image> {
        let assembly = assembly_named(STANDARD_ASSEMBLY.into());
        self.image(assembly, self.core.values().collect())
    }

    /// The assemblies, other than the core's, that code needs if it imports `libraries`.
    pub fn optional_images<'a>(
        &self,
        libraries: impl IntoIterator<Item = &'a LibraryName>,
    ) -> Fallible<Vec<Image>> {
        let roots = libraries.into_iter();
        let reached = self.reached_from(roots.filter(|it| self.optional.contains_key(it)))?;
        let needs_assembly =
            |library: &&Library| self.optional.contains_key(&library.name) && library.has_code();
        (reached.into_values().filter(needs_assembly))
            .map(|library| self.image(self.assembly_of(&library.name), vec![library]))
            .collect()
    }

    fn image(&self, assembly: AssemblyName, own: Vec<&Library>) -> Fallible<Image> {
        let compile = || {
            let mut imported = self.reached_from(own.iter().flat_map(|it| &it.imports))?;
            imported.retain(|name, _| own.iter().all(|library| library.name != **name));
            let externals = imported.into_values().filter_map(|library| {
                Some(External {
                    library: library.name.clone(),
                    assembly: self.assembly_of(&library.name),
                    standard: Some(library.module.as_ref()?),
                })
            });
            let modules = own.iter().filter_map(|library| library.module.as_ref());
            let options = backend::Options::optimized(OutputKind::Standard);
            let request = Request::new(assembly.clone(), options, externals.collect());
            backend::compile(modules.map(|it| it.unpack()).collect(), &request, &())
                .map(|output| ByteBuf::from(output.image))
                .map_err(linking::failure)
        };
        let image = self.cache.load_or_compute(&assembly.name, compile)?;
        Ok((assembly.name, image.into_vec()))
    }

    /// `roots`, and all that they import, directly or not.
    fn reached_from<'a>(
        &self,
        roots: impl Iterator<Item = &'a LibraryName>,
    ) -> Fallible<BTreeMap<&LibraryName, &Library>> {
        let (mut reached, mut pending) = (BTreeMap::new(), Vec::from_iter(roots.cloned()));
        while let Some(name) = pending.pop() {
            if let Some(library) = self.try_library(&name)?
                && reached.insert(&library.name, library).is_none()
            {
                pending.extend(library.imports.iter().cloned());
            }
        }
        Ok(reached)
    }
}
