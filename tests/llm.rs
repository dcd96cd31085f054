//! The language-model reasoner, through the real binary, against a scripted server on loopback.

#[path = "llm/caching.rs"]
mod caching;
#[path = "llm/faults.rs"]
mod faults;
#[path = "llm/images.rs"]
mod images;
#[path = "llm/mapping.rs"]
mod mapping;
#[path = "llm/protocols.rs"]
mod protocols;
#[path = "llm/running.rs"]
mod running;
#[path = "llm/safety.rs"]
mod safety;
#[path = "llm/secrets.rs"]
mod secrets;
#[path = "llm/server.rs"]
mod server;
#[path = "llm/team.rs"]
mod team;
#[path = "llm/user.rs"]
mod user;
