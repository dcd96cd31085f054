//! Gives a command the options of the project file that it was not given itself.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::{Spanned, Value};

use super::file::ProjectFile;
use crate::cli::error::Outcome;

const TARGET: &str = "target";
/// These say what one call is to do, and nothing of the project.
const PER_CALL: [&str; 9] = ["phones", "session", "resume", "from", "json", "only", "shard", "config", "no-config"];
/// These are about one model. With another, they could send its key to the wrong address.
const OF_THE_MODEL: [&str; 2] = ["llm-url", "llm-price"];

/// The command that was called, and what it was given.
pub struct Call<'a> {
    pub command: &'a Command,
    pub given: &'a ArgMatches,
}

impl Call<'_> {
    fn has(&self, option: &Arg) -> bool {
        self.given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
    }

    pub fn text(&self, id: &str) -> Option<&std::ffi::OsStr> {
        self.given.try_get_raw(id).ok()??.next()
    }

    fn overrules(&self, option: &Arg) -> bool {
        let conflict = |a: &Arg, b: &Arg| self.command.get_arg_conflicts_with(a).contains(&b);
        let mut given = self.command.get_arguments().filter(|other| self.has(other));
        given.any(|other| other == option || conflict(option, other) || conflict(other, option))
    }
}

fn named<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    command.get_arguments().find(|option| option.get_long() == Some(name))
}

/// `all` are the commands whose options a file may hold. Every key is checked, whichever command was called.
pub fn arguments(file: &ProjectFile, all: &[&Command], call: &Call) -> Outcome<Vec<OsString>> {
    let is_other_model = call.text("llm").is_some_and(|name| name.to_str() != file.text("llm"));
    let mut arguments = Vec::new();
    for (key, value) in &file.options {
        let name = key.get_ref().as_str();
        if name == TARGET {
            let target =
                file.target().ok_or_else(|| file.fault(key, "target is a package name or an .apk, in quotes"))?;
            let is_wanted = call.command.get_positionals().any(|it| it.get_id() == TARGET && !call.has(it));
            arguments.extend(is_wanted.then_some(target));
            continue;
        }
        let known = all.iter().find_map(|command| named(command, name)).filter(|_| !PER_CALL.contains(&name));
        let option = known.ok_or_else(|| file.fault(key, &format!("{name} is no key of a project file")))?;
        let written = write(file, key, option, value)?;
        let applies = named(call.command, name).is_some_and(|option| !call.overrules(option));
        if applies && !(is_other_model && OF_THE_MODEL.contains(&name)) {
            arguments.extend(written);
        }
    }
    Ok(arguments)
}

fn write(file: &ProjectFile, key: &Spanned<String>, option: &Arg, value: &Value) -> Outcome<Vec<OsString>> {
    let name = key.get_ref();
    if !option.get_action().takes_values() {
        let is_on = value.as_bool().ok_or_else(|| file.fault(key, &format!("{name} is true or false")))?;
        return Ok(Vec::from_iter(is_on.then(|| format!("--{name}").into())));
    }
    let is_list = matches!(option.get_action(), clap::ArgAction::Append);
    let values = value.as_array().filter(|_| is_list).map_or(std::slice::from_ref(value), Vec::as_slice);
    let argument = |value: &Value| {
        let text: OsString = match value {
            Value::String(path) if option.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
                file.resolve(path).into()
            }
            Value::String(text) => text.into(),
            Value::Integer(number) => number.to_string().into(),
            Value::Float(number) => number.to_string().into(),
            _ => return Err(file.fault(key, &format!("{name} takes a text in quotes, or a number"))),
        };
        let mut argument = OsString::from(format!("--{name}="));
        argument.push(text);
        objection(option, &argument).map_or(Ok(argument), |cause| Err(file.fault(key, &format!("{name}: {cause}"))))
    };
    values.iter().map(argument).collect()
}

/// What the option's own parser has against a value.
fn objection(option: &Arg, argument: &OsString) -> Option<String> {
    let alone = option.clone().requires(clap::builder::Resettable::Reset);
    let alone = alone.conflicts_with(clap::builder::Resettable::Reset);
    let error = Command::new("epiweave").no_binary_name(true).arg(alone).try_get_matches_from([argument]).err()?;
    Some(match (error.kind(), error.get(ContextKind::ValidValue), std::error::Error::source(&error)) {
        (ErrorKind::InvalidValue, Some(valid), _) if !valid.to_string().is_empty() => format!("it is one of {valid}"),
        (.., Some(cause)) => cause.to_string(),
        (kind, ..) => kind.to_string(),
    })
}
