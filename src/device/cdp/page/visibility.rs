//! What is behind something else. The accessibility tree lists that too.

use super::dom::{Dom, Element, is_viewport};
use super::snapshot::Style;
use crate::screen::{Bounds, Point};

/// Marks what is covered, cuts what is partly covered down to a free part, and tells whether a modal is open.
pub fn mark_covered(dom: &mut Dom) -> bool {
    let elements = &dom.elements;
    let is_solid = |it: &Element| it.is_drawn() && !it.is_text() && it.style(Style::PointerEvents) != "none";
    let mut solids: Vec<usize> = (0..elements.len()).filter(|at| is_solid(&elements[*at])).collect();
    solids.sort_by_key(|at| std::cmp::Reverse((elements[*at].layer, *at)));
    let declared = elements.iter().rposition(|it| it.is("modal") && it.is_drawn() && !it.transparent);
    let cover_at = |index: usize, point: Point| {
        let above = solids.iter().copied().take_while(|other| elements[*other].layer > elements[index].layer);
        above.filter(|other| elements[*other].bounds.contains(point) && !is_viewport(&elements[*other])).find(|other| {
            // What is transparent takes the clicks, and hides no text.
            let shows_through = elements[index].is_text() && is_clear(&elements[*other], dom.frame);
            !dom.holds(index, *other) && !dom.holds(*other, index) && !shows_through
        })
    };
    let (mut covered, mut cut) = (Vec::new(), Vec::new());
    let mut backdrop = None;
    for (index, element) in elements.iter().enumerate() {
        let is_usable = element.control.is_some() && !element.out_of_use;
        if !(is_usable
            || element.has_words()
            || (element.is_drawn() && (element.tag == "label" || element.scrolls_down)))
        {
            continue;
        }
        if let Some(modal) =
            declared.filter(|modal| !dom.holds(*modal, index) && element.layer <= elements[*modal].layer)
        {
            covered.extend((!dom.holds(index, modal) || is_viewport(element)).then_some(index));
            continue;
        }
        let Some(cover) = cover_at(index, element.bounds.centre()) else { continue };
        match halves(element.bounds).into_iter().find(|half| cover_at(index, half.centre()).is_none()) {
            // A field stays whole, since a secret in it is blacked out by its bounds.
            Some(half) => cut.extend((is_usable && element.text.is_empty()).then_some((index, half))),
            None => {
                covered.push(index);
                backdrop = backdrop.or(Some(cover).filter(|_| is_usable && fills(elements[cover].bounds, dom.frame)));
            }
        }
    }
    covered.into_iter().for_each(|index| dom.elements[index].out_of_use = true);
    cut.into_iter().for_each(|(index, half)| dom.elements[index].bounds = half);
    // What sticks out through a backdrop is no part of the dialog that the backdrop came with.
    let has_controls = |at: &usize| dom.inside(*at).iter().any(|it| it.control.is_some() && !it.out_of_use);
    let holder = backdrop.and_then(|backdrop| [backdrop].into_iter().chain(dom.ancestors(backdrop)).find(has_controls));
    if let Some((holder, backdrop)) = holder.zip(backdrop) {
        let end = dom.elements[holder].end;
        // What opens from the dialog is added after it.
        let layer = dom.elements[holder..end].iter().map(|it| it.layer).max().unwrap_or(0);
        for (index, element) in dom.elements.iter_mut().enumerate() {
            element.out_of_use |= index < holder
                || (index >= end && element.layer < layer)
                || index == backdrop && element.control.is_some();
        }
    }
    declared.is_some() || backdrop.is_some()
}

fn is_clear(element: &Element, frame: Bounds) -> bool {
    let is_picture = matches!(element.tag.as_str(), "img" | "canvas" | "video");
    let is_bare = element.style(Style::Background) == "rgba(0, 0, 0, 0)" && !is_picture;
    (element.transparent || is_bare) && !fills(element.bounds, frame)
}

fn fills(bounds: Bounds, frame: Bounds) -> bool {
    bounds.area() * 10 >= frame.area() * 9
}

fn halves(bounds: Bounds) -> [Bounds; 4] {
    let Point { x, y } = bounds.centre();
    [
        Bounds { right: x, ..bounds },
        Bounds { left: x, ..bounds },
        Bounds { bottom: y, ..bounds },
        Bounds { top: y, ..bounds },
    ]
}
