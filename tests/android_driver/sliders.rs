//! Sliders on a page that scrolls, in stock dumps and in the agent's, which give their values.

use std::collections::BTreeMap;

use crate::demo::Bench;

const NAMES: [&str; 13] =
    ["Bass", "Drums", "Flute", "Gong", "Harp", "Horn", "Lute", "Oboe", "Organ", "Piano", "Sitar", "Tuba", "Viola"];

fn mixer() -> String {
    let vars = NAMES.map(|name| format!("{name} = '4'")).join(", ");
    let sliders = NAMES.iter().zip(["plain", "material", "bare"].iter().cycle()).map(|(name, style)| {
        format!("{{ kind = 'slider', style = '{style}', label = '{name}', var = '{name}', range = [0, 9] }}")
    });
    let head = "name = 'Mixer'\npackage = 'org.example.mixer'\nversion = '1'\nstart = 'home'";
    format!(
        "{head}\nvars = {{ {vars} }}\n[pages.home]\ntitle = 'Mixer'\nitems = [{}]",
        Vec::from_iter(sliders).join(", ")
    )
}

#[test]
fn each_slider_is_one_mse_with_the_values_that_it_shows() {
    for (agent, bare) in [(false, ["as found", "minimum", "maximum"]), (true, ["4.0", "0.0", "9.0"])] {
        let knowledge = Bench::with_app(&mixer(), "", agent).explore(60).knowledge;
        let values: BTreeMap<&str, Vec<&str>> = BTreeMap::from_iter(
            knowledge
                .mses
                .iter()
                .map(|mse| (&mse.label[..], mse.values.iter().take(3).map(|it| &it.name[..]).collect())),
        );
        assert_eq!((Vec::from_iter(values.keys().copied()), knowledge.mses.len()), (NAMES.to_vec(), NAMES.len()));
        for (index, name) in NAMES.iter().enumerate() {
            assert_eq!(values[name], if index % 3 == 2 { bare } else { ["4", "0", "9"] }, "{name}, agent {agent}");
        }
    }
}
