use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("{} is not a session: it has no session.json. Name a folder made by `epiweave explore`, `demo` or `import`", .0.display())]
    Missing(PathBuf),
    #[error("{} already holds a session. Add --resume to carry on with it, or name another folder", .0.display())]
    Exists(PathBuf),
    #[error("{} is not empty, and is not a session. Name a new or empty folder", .0.display())]
    Occupied(PathBuf),
    #[error("{} is locked: another epiweave is writing it. Wait for that run or end it; `epiweave open` and `summary` can read it meanwhile", .0.display())]
    Locked(PathBuf),
    #[error("{} is in session format {found}, and this epiweave reads formats up to {}. Upgrade epiweave to open it", .path.display(), super::FORMAT)]
    Newer { path: PathBuf, found: u64 },
    #[error("{} is damaged: {cause}. Restore it from a copy", .path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{}, line {line}, is damaged: {cause}. Restore the file from a copy, or copy the session and keep only the lines before that one", .path.display())]
    Line { path: PathBuf, line: u64, cause: String },
    #[error("{} is not a plain file or folder, and could lead out of the session. Put a copy of what it stands for in its place", .0.display())]
    NotPlain(PathBuf),
    #[error("cannot read {}: {source}. Check the path and its permissions", .path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}. Check the path, its permissions and the free space", .path.display())]
    Write { path: PathBuf, source: io::Error },
}

pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> SessionError {
    |source| SessionError::Read { path: path.to_owned(), source }
}

pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> SessionError {
    |source| SessionError::Write { path: path.to_owned(), source }
}
