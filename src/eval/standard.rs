//! The standard libraries, which all sessions share.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use base::diagnostic::Fallible;
use base::effort;
use ir::LibraryName;
use make::Standard;

use super::protocol::{EVERY_SESSION, Reply};

static STANDARD: LazyLock<Fallible<Standard>> =
    LazyLock::new(|| effort::unsupervised(Standard::load));

/// The optional libraries whose assemblies the program has been given.
static DELIVERED: Mutex<BTreeSet<LibraryName>> = Mutex::new(BTreeSet::new());

pub fn libraries() -> Fallible<&'static Standard> {
    STANDARD.as_ref().map_err(Vec::clone)
}

/// Sends the assemblies of the optional libraries that any session has loaded since the last time.
/// The runtime has read them before it reads whatever is sent next.
pub fn deliver() -> Fallible<()> {
    let standard = libraries()?;
    let delivered = || DELIVERED.lock().unwrap_or_else(PoisonError::into_inner);
    effort::unsupervised(|| {
        let new = standard.loaded().filter(|it| !delivered().contains(it));
        let new: Vec<_> = new.cloned().collect();
        if !new.is_empty() {
            let mut reply = Reply::default();
            for (name, image) in standard.optional_images(&new)? {
                reply.add_library(&name, image);
            }
            reply.send(EVERY_SESSION);
            delivered().extend(new);
        }
        Ok(())
    })
}
