//! A workspace as the editor has it, and the translation of its places into UTF-16 ranges.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use lsp_types::{Location, Position as Caret, Range, TextDocumentPositionParams, Uri};
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::documents::{Buffer, Buffers};
use super::server::Server;
use super::text::Text;
use crate::error::Result;
use crate::graph::{Edge, Graph, Node, NodeId, NodeKind};
use crate::index::{FileId, Position, Prototype};
use crate::render::name_span;
use crate::tools::Call;

/// The server with the buffers of one moment.
pub(super) struct Moment {
    pub server: Arc<Server>,
    pub buffers: Arc<Buffers>,
}

impl Moment {
    pub fn view(&self, folder: usize) -> Result<View<'_>> {
        let server = &*self.server;
        let session = server.service.session_at(&server.folders[folder].root)?;
        let texts = self.buffers_in(folder);
        let texts: Vec<_> = texts
            .map(|(path, buffer)| (path, buffer.text.as_bytes()))
            .collect();
        Ok(View {
            graph: Graph::new(session.index().snapshot_with_buffers(&texts)?),
            call: Call::new(&server.service, session, &server.caller),
            moment: self,
            folder,
            sources: RefCell::default(),
        })
    }

    pub fn buffers_in(&self, folder: usize) -> impl Iterator<Item = (&str, &Buffer)> {
        let own = self.buffers.iter().filter(move |(key, _)| key.0 == folder);
        own.map(|((_, path), buffer)| (path.as_str(), buffer))
    }

    /// What `answer` says of a document; nothing if that is not indexed.
    pub fn in_file<T>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&View, FileId) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some((folder, path)) = self.server.key(uri) else {
            return Ok(None);
        };
        let view = self.view(folder)?;
        let file = view.graph.file_id(&path);
        file.map_or(Ok(None), |file| answer(&view, file))
    }

    /// What `answer` says of a place in a document.
    pub fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        answer: impl FnOnce(&View, &Cursor) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.in_file(&place.text_document.uri, |view, file| {
            answer(view, &Cursor::new(view, file, place.position))
        })
    }
}

pub(super) struct View<'a> {
    /// With the unsaved buffers in it.
    pub graph: Graph,
    pub call: Call<'a>,
    pub moment: &'a Moment,
    pub folder: usize,
    sources: RefCell<FxHashMap<String, Rc<Text>>>,
}

impl View<'_> {
    pub fn cross_only(&self) -> bool {
        self.moment.server.cross_only
    }

    fn buffer(&self, path: &str) -> Option<&Buffer> {
        self.moment.buffers.get(&(self.folder, path.to_owned()))
    }

    /// A file's buffer, else its saved text. One that has just vanished reads as empty.
    pub fn source(&self, path: &str) -> Rc<Text> {
        let read = || match self.buffer(path) {
            Some(buffer) => Some(buffer.text.as_bytes().to_vec()),
            None => self.call.workspace().read(path).ok().flatten(),
        };
        let mut sources = self.sources.borrow_mut();
        let source = sources.entry(path.to_owned());
        source
            .or_insert_with(|| Rc::new(Text::new(read().unwrap_or_default())))
            .clone()
    }

    pub fn uri(&self, path: &str) -> Result<Uri> {
        match self.buffer(path) {
            Some(buffer) => Ok(buffer.uri.clone()),
            None => self.moment.server.folders[self.folder].uri(path),
        }
    }

    /// The range of the name that stands at `at`.
    pub fn name_range(&self, path: &str, at: Position, name: &str) -> Range {
        let source = self.source(path);
        let text = source.line(at.line);
        let span = name_span(text, at.column, name);
        let caret = |byte| Caret::new(at.line.saturating_sub(1), source.units(&text[..byte]));
        Range::new(caret(span.start), caret(span.end))
    }

    /// The range of whole lines.
    pub fn lines_range(&self, path: &str, first: u32, last: u32) -> Range {
        let source = self.source(path);
        let length = source.units(source.line(last));
        Range::new(
            Caret::new(first.saturating_sub(1), 0),
            Caret::new(last.saturating_sub(1), length),
        )
    }

    /// The range of a node's name, and that of its whole definition, which holds the first.
    pub fn ranges(&self, node: &Node) -> (Range, Range) {
        let path = &node.file.path;
        let name = match node.kind {
            NodeKind::File => Range::default(),
            _ => self.name_range(path, node.at, node.name),
        };
        let whole = self.lines_range(path, node.first_line, node.last_line);
        let whole = Range::new(whole.start.min(name.start), whole.end.max(name.end));
        (name, whole)
    }

    pub fn location(&self, node: NodeId) -> Result<Location> {
        let node = self.graph.node(node);
        let uri = self.uri(&node.file.path)?;
        Ok(Location::new(uri, self.ranges(&node).0))
    }

    pub fn name_location(&self, file: FileId, at: Position, name: &str) -> Result<Location> {
        let path = &self.graph.file(file).path;
        let range = self.name_range(path, at, name);
        Ok(Location::new(self.uri(path)?, range))
    }

    pub fn prototype_location(&self, prototype: Prototype) -> Result<Location> {
        let name = self.graph.node(prototype.node).name;
        self.name_location(prototype.file, prototype.at, name)
    }

    /// Where an edge's site is, if it has one.
    pub fn site_location(&self, edge: &Edge) -> Option<Result<Location>> {
        let site = self.graph.site(edge)?;
        Some(self.name_location(edge.file, site.at, site.spelling))
    }

    /// Whether this edge is the server's to tell of.
    pub fn serves(&self, edge: &Edge) -> bool {
        !self.cross_only() || super::reach::crosses(&self.graph, edge)
    }
}
