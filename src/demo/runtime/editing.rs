//! Typing into the focused field. The cursor is always at the end of its text.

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
    pub fn edit(&mut self, world: &mut World, edit: Edit) -> Option<Request> {
        let frame = self.stack.last_mut().filter(|frame| frame.choosing.is_none())?;
        let field = frame.focus.clone()?;
        let Some(Value::Text(text)) = frame.variable_mut(world, field.item.var.as_ref()?) else { return None };
        let replaces = std::mem::take(&mut self.all_selected);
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
            Edit::Insert(typed) => text.push_str(&typed),
            Edit::DeleteBackward | Edit::DeleteForward if replaces => text.clear(),
            Edit::DeleteBackward => drop(text.pop()),
            Edit::DeleteForward => return None,
        }
        frame.error = None;
        let listener = methods::on_use(&world.app, &frame.page, &field.item);
        self.cover(world, [listener]);
        None
    }
}
