//! The file `NAME.eval.json`, by which a build tells the program's compiler process how to compile.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use base::diagnostic::Fallible;
use files::{cannot_read, folder_of, is_absence};
use serde::{Deserialize, Serialize};

pub const SETTINGS_SUFFIX: &str = ".eval.json";

#[derive(Default, Serialize, Deserialize)]
pub struct EvalSettings {
    /// Relative to the program's folder.
    pub references: Vec<String>,
    pub features: Vec<String>,
    /// Searched before the program's folder and the current one.
    pub library_folders: Vec<String>,
}

impl EvalSettings {
    /// The file need not exist. The name `*.eval.json` stands for all such files of its folder,
    /// which is how a program in another language gets the settings of its Scheme libraries.
    pub fn read(path: &Path) -> Fallible<EvalSettings> {
        if !path.ends_with(format!("*{SETTINGS_SUFFIX}")) {
            return EvalSettings::read_one(path);
        }
        let entries = fs::read_dir(folder_of(path))
            .into_iter()
            .flatten()
            .flatten();
        let mut files: BTreeSet<_> = entries.map(|entry| entry.path()).collect();
        files.retain(|file| file.to_string_lossy().ends_with(SETTINGS_SUFFIX));
        let mut all = EvalSettings::default();
        for file in files {
            let settings = EvalSettings::read_one(&file)?;
            all.references.extend(settings.references);
            all.features.extend(settings.features);
        }
        Ok(all)
    }

    fn read_one(path: &Path) -> Fallible<EvalSettings> {
        let settings = match fs::read(path) {
            Err(error) if is_absence(&error) => Ok(EvalSettings::default()),
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        settings.map_err(|error| vec![cannot_read(path, &error)])
    }
}
