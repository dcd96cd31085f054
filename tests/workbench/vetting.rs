//! The tester's decisions, from the keys to the knowledge that they leave.

use epiweave::analysis::vetting::Request;
use epiweave::engine::link::{Command, Mode, Update};
use epiweave::model::*;

use crate::bench::{Bench, lacks, shows};
use crate::story::{Story, setting};

const LYRICS: DependencyId = DependencyId(2);

fn finished() -> Bench {
    Bench::recorded(Story::finished())
}

#[test]
fn verdicts_move_down_the_list_and_are_undone_and_redone_in_order() {
    let mut bench = finished();
    let verdicts = |bench: &Bench| [LYRICS, DependencyId(1)].map(|id| bench.story.knowledge.verdict(id));
    shows(&bench.edit("4ax"), "You rejected d1.");
    assert_eq!(verdicts(&bench), [Some(Verdict::Accepted), Some(Verdict::Rejected)]);
    shows(&bench.edit("uu"), "Dependency d2");
    assert_eq!(verdicts(&bench), [None, None]);
    shows(&bench.edit("u"), "There is nothing to undo.");
    shows(&bench.edit("U"), "Redone: accepted d2.");
    shows(&bench.edit("cSeen on 2.1\n"), "Comment   Seen on 2.1");
    shows(&bench.edit("U"), "There is nothing to redo.");
    bench.edit("\x08");
    assert_eq!(bench.story.knowledge.vetting(LYRICS), Vetting { comment: "Seen on 2.1".into(), ..Vetting::default() });
}

#[test]
fn the_list_to_vet_empties_as_it_is_worked_through() {
    let mut bench = finished();
    lacks(&bench.edit("4fto vet\n"), "✗ refuted");
    shows(&bench.edit("a"), "None is left to vet.");
    shows(&bench.edit("\x1b"), "★ accepted");
}

#[test]
fn a_dependency_is_added_by_hand_and_taken_back() {
    let mut bench = finished();
    shows(&bench.edit("4Nhigh\nhome\nalbums\n\n"), "When Low on Quality is High, \"Albums\" on Home changes.");
    let added = bench.story.knowledge.dependencies[DependencyId(3)].clone();
    assert_eq!(
        (added.causes, bench.story.knowledge.verdict(added.id)),
        (vec![setting(1, "High")], Some(Verdict::Accepted))
    );
    shows(&bench.edit("u"), "Dependencies 2 ");
    shows(&bench.edit("Nhigh\nhome\n\n\n"), "Dependencies 3 ");
    assert_eq!(bench.story.knowledge.dependencies.len(), 3);
}

#[test]
fn a_retest_with_no_device_is_queued_once() {
    let mut bench = finished();
    shows(&bench.edit("4t"), "It runs when this session is resumed");
    shows(&bench.edit("t"), "d2 is queued already, as plan 2.");
    assert_eq!(bench.story.knowledge.plans[PlanId(2)].tests, Some(LYRICS));
}

#[test]
fn pages_are_renamed_merged_and_split_and_undoing_gives_the_graph_back() {
    let mut bench = finished();
    let graph = |bench: &Bench| {
        let knowledge = &bench.story.knowledge;
        let describe = |page: &Page| (page.title.clone(), knowledge.graph[page.id].clone());
        let nodes = knowledge.live_pages().map(describe);
        nodes
            .map(|(title, node)| format!("{title} {:?} {:?} {:?}", node.states, node.edges, node.arrivals))
            .collect::<Vec<_>>()
    };
    let before = graph(&bench);
    shows(&bench.edit("jr 2\n"), "○ Player 2");
    shows(&bench.edit("s↓\nsplit off\n with lyrics\n"), "Pages 6");
    assert_eq!(bench.story.knowledge.place_name(StateId(7)), "Player with lyrics");
    let screen = bench.edit("/quality\nJsettings\n");
    shows(&screen, "You merged Quality into Settings.");
    lacks(&screen, "○ Quality");
    assert_eq!(bench.story.knowledge.mse_page(MseId(1)), PageId(3));
    bench.edit("uuu");
    assert_eq!(graph(&bench), before);
}

#[test]
fn the_queue_follows_pins_bans_and_scopes() {
    let mut bench = finished();
    let order = |bench: &Bench| bench.story.knowledge.queue().iter().map(|it| it.mse.0).collect::<Vec<_>>();
    assert_eq!(order(&bench), [2, 1]);
    for (keys, expected) in
        [("\tjP", [1, 2]), ("P", [2, 1]), ("kB", [1, 2]), ("D", [1, 2]), ("D", [2, 1]), ("sintra\n", [1, 2])]
    {
        bench.edit(keys);
        assert_eq!(order(&bench), expected, "after {keys:?}");
    }
}

#[test]
fn a_verdict_shows_before_a_busy_engine_answers_and_outlives_its_end() {
    let mut story = Story::finished();
    story.entries.pop();
    let mut bench = Bench::live(story, Mode::Run);
    let screen = bench.press("4a");
    ["★ accepted", "1 edit to record"].into_iter().for_each(|text| shows(&screen, text));
    let asked = [Command::Edit(Request::Judge(LYRICS, Some(Verdict::Accepted)))];
    assert_eq!(bench.app.take_commands(), asked);
    bench.app.engine_ended();
    assert_eq!(bench.app.take_commands(), asked);
    bench.app.update(Update::Answer(Err("The disk is full.".into())));
    lacks(&bench.screen(), "★ accepted");
}
