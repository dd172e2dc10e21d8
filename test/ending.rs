//! How a program ends: errors, signals, exit codes and exhausted resources.
