//! The settings with which .NET runs a program.
