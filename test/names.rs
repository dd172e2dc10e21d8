//! Unusual names give valid assemblies.
