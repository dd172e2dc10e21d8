//! The compiler's reader and `read` agree.
