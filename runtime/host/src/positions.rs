//! Where the user's code stands, for the trace: through source maps, and under any depth of packages.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::Context;
use minode_engine::UserPosition;
use minode_loop::trace::{OwnLine, Position};
use rustc_hash::FxHashMap;

use crate::Host;
use crate::modules::source_maps;

/// The places that a source map has been asked for and has known.
#[derive(Default)]
struct Originals(RefCell<FxHashMap<UserPosition, UserPosition>>);

/// Whether the user has written this file, and not the author of a package.
pub(crate) fn is_own(file: &str) -> bool {
    !file.contains("/node_modules/")
}

impl Host {
    /// The innermost position in user code.
    pub fn position(&self, context: &Context) -> Option<Position> {
        let mut frames = UserPosition::on_stack(context);
        let position = self.position_at(frames.next()?);
        let own = position.own.or_else(|| frames.find_map(|frame| self.own_line(frame)));
        Some(Position { direct: minode_engine::is_in_user_code(context), own, ..position })
    }

    /// The position of code that acts by itself, with nothing of the library's above it.
    pub(crate) fn position_at(&self, place: UserPosition) -> Position {
        let UserPosition { file, line, column } = self.original_of(place);
        let (is_own, file) = (is_own(&file), self.file_number(file));
        Position { file, line, column, direct: true, own: is_own.then_some(OwnLine { file, line }) }
    }

    /// The line from which `place` was generated, if it is the user's own.
    pub fn own_line(&self, place: UserPosition) -> Option<OwnLine> {
        let place = Some(place).filter(|place| is_own(&place.file)).map(|place| self.original_of(place))?;
        is_own(&place.file).then(|| OwnLine { file: self.file_number(place.file), line: place.line })
    }

    fn original_of(&self, place: UserPosition) -> UserPosition {
        let originals: Rc<Originals> = self.state();
        if let Some(known) = originals.0.borrow().get(&place) {
            return known.clone();
        }
        let Some(mapped) = source_maps::locate(&place.file, place.line, place.column) else { return place };
        let original = UserPosition { file: mapped.file, line: mapped.line, column: mapped.column };
        originals.0.borrow_mut().insert(place, original.clone());
        original
    }
}
