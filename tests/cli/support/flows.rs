//! Runs the part of Maestro's language that the export writes, by Maestro's documented rules, on a demo phone.

use epiweave::demo::Phone;
use epiweave::device::android::{AgentChoice, Android, Options};
use epiweave::device::{Device, Input, Launch};
use epiweave::screen::{Node, Point};
use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value};

/// The documents of a YAML file. Every scalar is a string.
pub fn documents(yaml: &str) -> Vec<Value> {
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    for event in Parser::new_from_str(yaml) {
        let value = match event.unwrap_or_else(|error| panic!("{error} in\n{yaml}")).0 {
            Event::Scalar(text, ..) => Value::from(text.as_ref()),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::from(open.pop().unwrap()),
            Event::MappingEnd => {
                let items = open.pop().unwrap();
                Value::from(Map::from_iter(
                    items.chunks(2).map(|pair| (super::text(&pair[0]).to_owned(), pair[1].clone())),
                ))
            }
            _ => continue,
        };
        open.last_mut().unwrap().push(value);
    }
    open.pop().unwrap()
}

/// A whole match that ignores case, for patterns of letters, escapes, `.` and `.*`. Any other sign would be a fault.
fn fits(pattern: &[char], text: &[char]) -> bool {
    match (pattern, text) {
        ([], _) => text.is_empty(),
        (['.', '*', rest @ ..], _) => (0..=text.len()).any(|skip| fits(rest, &text[skip..])),
        (['\\', sign, rest @ ..], [first, more @ ..]) => sign == first && fits(rest, more),
        ([sign, ..], _) if "^$|?*+()[]{}".contains(*sign) => panic!("a bare {sign} in a pattern"),
        ([letter, rest @ ..], [first, more @ ..]) => (*letter == '.' || letter == first) && fits(rest, more),
        _ => false,
    }
}

fn matching(nodes: &[Node], selector: &Value) -> Vec<Node> {
    let letters = |text: &str| Vec::from_iter(text.to_lowercase().replace('\n', " ").chars());
    let any = |key: &str, texts: &[&str]| {
        selector[key].as_str().is_none_or(|pattern| texts.iter().any(|text| fits(&letters(pattern), &letters(text))))
    };
    let is = |key: &str, value: bool| selector[key].as_str().is_none_or(|wanted| wanted == value.to_string());
    let is_it = |it: &&Node| {
        any("text", &[&it.text, &it.hint, &it.description])
            && any("id", &[&it.id, it.short_id()])
            && is("enabled", !it.disabled)
            && (selector["checked"].is_null() || it.checkable)
            && is("checked", it.checked)
    };
    let mut found: Vec<Node> = nodes.iter().filter(|it| it.bounds.area() > 0).filter(is_it).cloned().collect();
    found.sort_by_key(|it| (it.bounds.top, it.bounds.left));
    if let Some(anchor) = selector.get("rightOf") {
        let Some(anchor) = matching(nodes, anchor).into_iter().next() else { return Vec::new() };
        found.retain(|it| it.bounds.left > anchor.bounds.left);
        found.sort_by_key(|it| (it.bounds.centre().y - anchor.bounds.centre().y).abs());
    }
    found.into_iter().skip(selector["index"].as_str().map_or(0, |index| index.parse().unwrap())).collect()
}

struct Runner(Android);

impl Runner {
    fn find(&mut self, selector: &Value) -> Option<Point> {
        if let Some(point) = selector["point"].as_str() {
            return Some(self.point(point));
        }
        // Maestro waits for what it seeks.
        (0..3).find_map(|_| matching(&self.0.look().unwrap().tree.nodes, selector).first().map(|it| it.bounds.centre()))
    }

    fn point(&self, text: &str) -> Point {
        let shares: Vec<i32> = text.split(',').map(|share| share.trim_end_matches('%').parse().unwrap()).collect();
        let (width, height) = self.0.info().size;
        Point { x: width * shares[0] / 100, y: height * shares[1] / 100 }
    }

    fn swipe(&self, from: &str, to: &str) -> Input {
        Input::Swipe { from: self.point(from), to: self.point(to), fling: false }
    }

    fn obey(&mut self, name: &str, argument: &Value) -> Option<()> {
        let input = match name {
            "launchApp" => {
                return self
                    .0
                    .launch(if argument["clearState"] == "true" { Launch::Wipe } else { Launch::Restart })
                    .ok();
            }
            "assertVisible" => return self.find(argument).map(drop),
            "assertNotVisible" => return self.find(argument).is_none().then_some(()),
            "scrollUntilVisible" => {
                return (0..8)
                    .find_map(|_| self.find(&argument["element"]).or_else(|| self.obey("scroll", argument).and(None)))
                    .map(drop);
            }
            "tapOn" if argument["optional"] == "true" && self.find(argument).is_none() => return Some(()),
            "tapOn" => Input::Tap(self.find(argument)?),
            "longPressOn" => Input::LongPress(self.find(argument)?),
            "eraseText" => Input::Erase(super::text(argument).parse().unwrap()),
            "inputText" => Input::Text(super::text(argument).replace("\\${", "${")),
            "back" | "hideKeyboard" => Input::Back,
            "pressKey" => Input::Enter,
            "scroll" => self.swipe("50%,70%", "50%,35%"),
            "swipe" => match argument["direction"].as_str() {
                Some("DOWN") => self.swipe("50%,35%", "50%,70%"),
                Some("LEFT") => self.swipe("90%,50%", "10%,50%"),
                Some(_) => self.swipe("10%,50%", "90%,50%"),
                None => self.swipe(super::text(&argument["start"]), super::text(&argument["end"])),
            },
            _ => panic!("{name} is no command"),
        };
        self.0.send(&input).ok()
    }
}

/// The command that failed, if one did.
pub fn run(phone: &Phone, yaml: &str) -> Result<(), String> {
    let [header, commands] = &documents(yaml)[..] else { panic!("no header in\n{yaml}") };
    let options =
        Options { agent: AgentChoice::Off, ..Options::new(Some(phone.address()), super::text(&header["appId"])) };
    let mut runner = Runner(Android::connect(options, Default::default()).unwrap());
    for command in super::list(commands) {
        let with_argument = command.as_object().and_then(|it| it.iter().next()).map(|(name, it)| (name.as_str(), it));
        let (name, argument) = with_argument.unwrap_or_else(|| (super::text(command), &Value::Null));
        runner.obey(name, argument).ok_or_else(|| command.to_string())?;
    }
    Ok(())
}
