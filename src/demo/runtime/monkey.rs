//! Checks the truth's method counts by using apps at random, with no screen in between.

use std::sync::Arc;

use super::{Edit, Press, Process, Request, Shown, Storage, Target, World};
use crate::demo::app::reach::{self, Guard};
use crate::demo::app::{self, Kind};
use crate::demo::truth::Truth;

fn add_presses(shown: Vec<Shown>, usable: &impl Fn(&Target) -> bool, presses: &mut Vec<Press>) {
    for one in shown {
        let Shown::Item { target, children } = one else { continue };
        add_presses(children, usable, presses);
        if !usable(&target) {
            continue;
        }
        let item = &target.item;
        presses.extend(item.options.iter().map(|option| Press::Pick(target.clone(), option.clone())));
        presses.extend((!item.on_long_press.is_empty()).then(|| Press::Hold(target.clone())));
        presses.extend((item.is_interactive() && item.options.is_empty()).then(|| Press::Use(target.clone())));
    }
}

/// One random press that is not guarded. Returns whether the process lives on.
fn act(process: &mut Process, world: &mut World) -> bool {
    let frame = process.stack.last().unwrap();
    let mut presses = vec![Press::Close];
    presses.extend(frame.page.menu.as_ref().map(|_| Press::Overflow));
    presses.extend(frame.page.drawer.as_ref().map(|_| Press::Drawer));
    if world.app.tabs.contains(&frame.page.id) {
        presses.extend(world.app.tabs.iter().cloned().map(Press::Tab));
    }
    let usable = |target: &Target| !target.item.guarded && frame.scope(world, &target.entry).is_enabled(&target.item);
    for items in [&frame.page.actions, &frame.page.items] {
        add_presses(frame.show(world, items, &frame.subject), &usable, &mut presses);
    }
    let press = world.rng.choice(presses).unwrap();
    let types = matches!(&press, Press::Use(target) if target.item.kind == Kind::Field);
    let mut request = process.press(world, press);
    if types {
        process.edit_at(world, Edit::Insert("a".into()), &mut 0);
        request = process.edit_at(world, Edit::Enter, &mut 0);
    }
    if let Some(Request::Permission(permission, task)) = request {
        world.storage.granted.insert(permission.name);
        request = process.run(world, task);
    }
    let lives = !matches!(request, Some(Request::Crash(..) | Request::Finish));
    if lives {
        process.bind(world);
    }
    lives
}

#[test]
fn unguarded_use_covers_exactly_the_methods_that_are_not_guarded() {
    for name in app::names().into_iter().chain(["generated-5-1", "generated-40-3"]) {
        let app = Arc::new(app::parse(&app::source(name).unwrap()).unwrap());
        let (truth, expected) = (Truth::of(&app), reach::of(&app, Guard::Holds).methods);
        assert_eq!(expected.len(), truth.methods_total - truth.methods_guarded, "{name}");
        assert!(truth.methods_guarded > 0 || name.starts_with("generated"), "{name}");
        let (now, logbook, tally) = Default::default();
        let (storage, rng) = (Storage::fresh(&app), fastrand::Rng::with_seed(1));
        let mut world = World { app: app.clone(), storage, now, rng, logbook, tally };
        for _ in 0..20_000 {
            let mut process = Process::start(&mut world, 1);
            process.open(&mut world, &app.start, "");
            let stopped = (0..60).position(|_| !act(&mut process, &mut world));
            if stopped.is_none() && world.tally.methods.len() >= expected.len() {
                break;
            }
        }
        let differing = Vec::from_iter(world.tally.methods.symmetric_difference(&expected));
        assert!(differing.is_empty(), "{name}: {differing:#?}");
    }
}
