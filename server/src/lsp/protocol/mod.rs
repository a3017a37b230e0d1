//! What crosses the wire between the editor and the server.

pub mod buffer;
pub mod capabilities;
mod decode;
pub mod editor;
pub mod extensions;
pub mod parent_process;
pub mod settings;
pub mod transport;
pub mod uri;
