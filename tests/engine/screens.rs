use epiweave::screen::selector::resolve;
use epiweave::screen::{Node, Role, Screen, Tree, xml};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn screen(body: &str) -> Screen {
    let dump = format!(r#"<hierarchy><node class="FrameLayout" bounds="[0,0][1000,2000]">{body}</node></hierarchy>"#);
    Screen::from_tree(&xml::parse(dump.as_bytes()).unwrap())
}

fn row(top: i32, bottom: i32, inside: &str) -> String {
    format!(r#"<node class="LinearLayout" clickable="true" bounds="[0,{top}][1000,{bottom}]">{inside}</node>"#)
}

fn label(text: &str, top: i32) -> String {
    format!(r#"<node class="TextView" text="{text}" bounds="[40,{top}][600,{}]"/>"#, top + 40)
}

fn read(screen: &Screen) -> Vec<(Role, &str, bool)> {
    screen.widgets.iter().filter(|it| it.role != Role::List).map(|it| (it.role, it.label.as_str(), it.on)).collect()
}

#[test]
fn a_switch_takes_the_label_of_its_row_or_its_neighbour() {
    let tick = |top: i32, clickable: bool| {
        format!(
            r#"<node class="Switch" text="ON" checkable="true" checked="true" clickable="{clickable}" bounds="[800,{top}][950,{}]"/>"#,
            top + 60
        )
    };
    let inside = row(400, 550, &(label("Autoplay", 420) + &label("Plays the next one", 470) + &tick(440, false)));
    let beside = format!(
        r#"<node class="LinearLayout" bounds="[0,600][1000,750]">{}{}</node>"#,
        label("Captions", 640),
        tick(640, true)
    );
    let screen = screen(&(inside + &beside));
    assert_eq!(read(&screen), [(Role::Switch, "Autoplay", true), (Role::Switch, "Captions", true)]);
    assert_eq!(screen.widgets[0].detail, "Plays the next one");
}

#[test]
fn a_description_of_two_lines_is_a_label_and_a_value() {
    let screen =
        screen(r#"<node class="View" clickable="true" content-desc="Quality&#10;High" bounds="[0,400][1000,550]"/>"#);
    assert_eq!((screen.widgets[0].label.as_str(), screen.widgets[0].detail.as_str()), ("Quality", "High"));
}

#[test]
fn the_selected_tab_is_a_tab_though_it_takes_no_tap() {
    let screen = screen(
        r#"<node class="FrameLayout" selected="true" content-desc="Home" bounds="[0,1850][500,2000]"/>
           <node class="View" clickable="true" content-desc="Library" bounds="[500,1850][1000,2000]"/>"#,
    );
    assert_eq!(read(&screen), [(Role::Tab, "Home", true), (Role::Tab, "Library", false)]);
    assert_eq!(screen.tab, "Home");
}

#[test]
fn a_row_cut_by_the_edge_of_its_list_is_left_out() {
    let rows = row(300, 345, &label("the summary only", 302)) + &row(345, 495, &label("Whole", 360));
    let screen =
        screen(&format!(r#"<node class="RecyclerView" scrollable="true" bounds="[0,300][1000,2000]">{rows}</node>"#));
    assert_eq!(read(&screen), [(Role::Button, "Whole", false)]);
}

#[test]
fn a_widget_is_found_again_unless_two_are_as_like_it() {
    let rows = |labels: &[&str]| {
        screen(
            &labels
                .iter()
                .zip([400, 600])
                .map(|(text, top)| row(top, top + 150, &label(text, top)))
                .collect::<String>(),
        )
    };
    let wanted = &rows(&["All my downloads (3)"]).widgets[0];
    assert_eq!(resolve(wanted, &rows(&["History", "All my downloads (12)"])), Some(1));
    assert_eq!(resolve(wanted, &rows(&["History", "All my downloads"])), Some(1));
    assert_eq!(resolve(wanted, &rows(&["All my old downloads", "All my new downloads"])), None);
    assert_eq!(resolve(wanted, &rows(&["History"])), None);
}

fn any_node() -> impl Strategy<Value = Node> {
    let class = prop::sample::select(
        &["View", "Button", "RadioButton", "ListView", "DrawerLayout", "Toolbar", "TextInputLayout"][..],
    );
    let id = prop::sample::select(&["", "title", "snackbar_text", "toolbar"][..]);
    (0..5usize, class, id, "[a1 ~\u{1b}]{0,4}", prop::array::uniform4(-50..300i32), any::<[bool; 5]>()).prop_map(
        |(depth, class, id, text, bounds, flags)| {
            let [clickable, checkable, scrollable, editable, selected] = flags;
            Node {
                depth,
                class: class.into(),
                id: id.into(),
                text,
                bounds: bounds.into(),
                clickable,
                checkable,
                scrollable,
                editable,
                selected,
                ..Node::default()
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tree_gives_printable_widgets_with_distinct_keys(nodes in prop::collection::vec(any_node(), 0..30)) {
        let screen = Screen::from_tree(&Tree { nodes });
        for (index, widget) in screen.widgets.iter().enumerate() {
            prop_assert_eq!(screen.position(&widget.key), Some(index));
            let texts = [&widget.label, &widget.detail, &widget.context];
            prop_assert!(texts.iter().all(|text| !text.contains(char::is_control)));
        }
    }
}
