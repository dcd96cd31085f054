//! Typing into the focused field.

use super::{Process, Request, World};
use crate::demo::app::{Value, methods};

pub enum Edit {
    Insert(String),
    DeleteBackward,
    DeleteForward,
    SelectAll,
    Enter,
}

impl Process {
    /// `behind` counts the characters behind the cursor.
    pub fn edit_at(&mut self, world: &mut World, edit: Edit, behind: &mut usize) -> Option<Request> {
        let frame = self.stack.last_mut().filter(|frame| frame.choosing.is_none())?;
        let field = frame.focus.clone()?;
        let Some(Value::Text(text)) = frame.variable_mut(world, field.item.var.as_ref()?) else { return None };
        let replaces = std::mem::take(&mut self.all_selected);
        if replaces {
            *behind = 0;
        }
        let cursor = text.char_indices().rev().take(*behind).last().map_or(text.len(), |(at, _)| at);
        match edit {
            Edit::SelectAll => {
                self.all_selected = true;
                return None;
            }
            Edit::Enter => {
                self.keyboard = false;
                return self.handle(world, &field);
            }
            Edit::Insert(typed) if replaces => *text = typed,
            Edit::Insert(typed) => text.insert_str(cursor, &typed),
            Edit::DeleteBackward | Edit::DeleteForward if replaces => text.clear(),
            Edit::DeleteBackward => drop(text[..cursor].char_indices().next_back().map(|(at, _)| text.remove(at))),
            Edit::DeleteForward if cursor == text.len() => return None,
            Edit::DeleteForward => {
                text.remove(cursor);
                *behind -= 1;
            }
        }
        frame.error = None;
        let listener = methods::on_use(&world.app, &frame.page, &field.item);
        self.cover(world, [listener]);
        None
    }
}
