//! What an editor's settings add to the options of the command line.

use std::path::{self, Path, PathBuf};

use make::Options;
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    library_folders: Vec<PathBuf>,
    references: Vec<PathBuf>,
    features: Vec<String>,
}

impl Settings {
    pub fn parse(value: &Value) -> serde_json::Result<Settings> {
        Option::deserialize(value).map(Option::unwrap_or_default)
    }

    /// Its paths start from `root`, and those of the command line from the current folder.
    pub fn added_to(self, command_line: &Options, root: Option<&PathBuf>) -> Options {
        let root = root.map_or(Path::new(""), PathBuf::as_path);
        let join = |given: &[PathBuf], set: &[PathBuf]| {
            let paths = (given.iter().cloned()).chain(set.iter().map(|path| root.join(path)));
            let absolute = |path| path::absolute(&path).unwrap_or(path);
            paths.map(absolute).collect()
        };
        Options {
            library_folders: join(&command_line.library_folders, &self.library_folders),
            references: join(&command_line.references, &self.references),
            features: [&command_line.features[..], &self.features].concat(),
            ..command_line.clone()
        }
    }
}
