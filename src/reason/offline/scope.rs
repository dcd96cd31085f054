use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::{Assessment, Mse, MseId, MseKind, Scope};
use crate::reason::{CONFIDENT, Impact, View};
use crate::screen::Role;

pub fn assess(view: View, id: MseId, impacts: &[Impact]) -> Assessment {
    let knowledge = view.knowledge;
    let mse = &knowledge.mses[id];
    let page = &knowledge.pages[knowledge.mse_page(id)];
    let screen = knowledge.screen(mse.at.state);
    let persists = view.insight.values.persists(id);
    let judged = |valid: bool, scope: Scope, reason: String| Assessment { mse: id, valid, scope, reason };
    let local = |reason: &str| judged(true, Scope::IntraPage, reason.to_owned());
    let best = impacts.first().filter(|impact| impact.confidence >= CONFIDENT);
    let kept = if persists == Some(true) { "Its value survives leaving the page. " } else { "" };
    let on_settings = Sense::Settings.within(&format!("{} {}", page.title, page.location));
    let widget_opens_dialog = knowledge.widget(mse.at).role == Role::Button;
    match mse.kind {
        MseKind::Button if !mse.label.chars().any(char::is_alphabetic) => {
            judged(false, Scope::IntraPage, "A key of a keypad or a picker: the press is input, not state.".into())
        }
        MseKind::Button if mse.values[1].sign.is_none() && Sense::Local.leads(&mse.label) => {
            judged(false, Scope::IntraPage, "It redraws the page, and leaves nothing to remember.".into())
        }
        MseKind::Button if is_idle_row(view, mse) => {
            judged(false, Scope::IntraPage, "A row of a list, whose press changed nothing on the screen.".into())
        }
        MseKind::Expandable => local("It folds part of its own page."),
        MseKind::Pager if persists != Some(true) => local("It shows another part of its own page."),
        MseKind::Input if screen.widgets.iter().any(cues::is_confirm) => {
            local("A field of a form: it counts when the form is submitted.")
        }
        MseKind::Input if persists != Some(true) => local("What is typed here has not been seen to outlive the page."),
        _ if persists == Some(false) => local("Its value is lost on leaving the page."),
        _ if Sense::Local.within(&mse.label) && !on_settings => local("It sorts or filters its own page."),
        MseKind::Container => judged(true, Scope::InterPage, "Other pages can use what this list holds.".into()),
        MseKind::Radio | MseKind::Dropdown | MseKind::Picker
            if best.is_none() && (on_settings || widget_opens_dialog) && !Sense::Global.within(&mse.label) =>
        {
            judged(
                true,
                Scope::Global,
                format!("{kept}It is a choice among settings, and no one page shares its words."),
            )
        }
        MseKind::Switch | MseKind::Radio | MseKind::Dropdown | MseKind::Slider if Sense::Global.within(&mse.label) => {
            let word = Sense::Global.find(&mse.label).unwrap_or_default().trim_end_matches('*');
            judged(true, Scope::Global, format!("{kept}\"{word}\" names a setting of the whole app."))
        }
        _ if best.is_some() => {
            judged(true, Scope::InterPage, format!("{kept}{}", best.map_or("", |best| &best.reason)))
        }
        MseKind::Form => {
            judged(true, Scope::InterPage, "A submitted form adds something that other pages may show.".into())
        }
        MseKind::Button if mse.values[1].sign.is_some() => judged(
            true,
            Scope::InterPage,
            format!("{kept}Its label flips, so the app keeps a list of such items somewhere."),
        ),
        MseKind::Button if Sense::Commit.leads(&mse.label) => {
            judged(true, Scope::InterPage, "An app tends to remember such a press.".into())
        }
        MseKind::Button => local("Nothing suggests that the press reaches another page."),
        _ if on_settings || persists == Some(true) => {
            judged(true, Scope::Global, format!("{kept}It is a setting, and no one page shares its words."))
        }
        _ => local("It is not on a settings page, and no other page shares its words."),
    }
}

fn is_idle_row(view: View, mse: &Mse) -> bool {
    let knowledge = view.knowledge;
    let changed_nothing =
        mse.trigger.last().is_some_and(|step| knowledge.steps[*step].from == Some(knowledge.steps[*step].to));
    changed_nothing && knowledge.widget(mse.at).group.is_some() && !Sense::Commit.leads(&mse.label)
}
