//! Paths from a syntax node to others, such as `parameters * name | #identifier`.

use crate::parse::{NodeId, SyntaxTree};
use smallvec::SmallVec;

pub(crate) type Nodes = SmallVec<NodeId, 6>;

/// Stands for a name that an inherited spec uses and this grammar lacks.
const ABSENT: u16 = u16::MAX - 1;

/// Paths joined by `|`, of which the first that finds anything counts, or by `+`, which all count.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selector {
    paths: Vec<Vec<Step>>,
    unites: bool,
}

#[derive(Clone, Debug)]
struct Step {
    axis: Axis,
    /// Empty if any kind will do.
    kinds: SmallVec<u16, 4>,
    excludes_kinds: bool,
    /// Empty if any text will do.
    texts: Vec<Text>,
    excludes_texts: bool,
}

#[derive(Clone, Debug)]
enum Text {
    Whole(Box<[u8]>),
    Beginning(Box<[u8]>),
    Capitalised,
}

impl Text {
    fn new(word: &str) -> Self {
        match word.strip_suffix('*') {
            _ if word == "[A-Z]" => Self::Capitalised,
            Some(beginning) if !beginning.is_empty() => {
                Self::Beginning(beginning.as_bytes().into())
            }
            _ => Self::Whole(word.as_bytes().into()),
        }
    }

    fn fits(&self, text: &[u8]) -> bool {
        match self {
            Self::Whole(whole) => **whole == *text,
            Self::Beginning(beginning) => text.starts_with(beginning),
            Self::Capitalised => text.first().is_some_and(u8::is_ascii_uppercase),
        }
    }
}

impl Step {
    #[inline]
    fn admits(&self, tree: &SyntaxTree, node: NodeId) -> bool {
        let has_kind = || self.kinds.iter().any(|&kind| kind == tree[node].kind);
        let has_text = || self.texts.iter().any(|text| text.fits(tree.text(node)));
        (self.kinds.is_empty() || has_kind() != self.excludes_kinds)
            && (self.texts.is_empty() || has_text() != self.excludes_texts)
    }
}

#[derive(Clone, Copy, Debug)]
enum Axis {
    Itself,
    Parent,
    Previous,
    /// The unbroken run of earlier siblings that the step admits.
    RunBefore,
    Next,
    /// The later siblings that are no tokens.
    Later,
    /// The node and all inside it.
    Subtree,
    Field(u16),
    Children,
    NamedChildren,
    Nth(usize),
    Last,
}

/// Turns the names in a spec into a grammar's numbers.
pub(crate) struct Vocabulary<'g> {
    pub grammar: &'g tree_sitter::Language,
    /// Whether a name that the grammar lacks is a mistake.
    pub strict: bool,
    /// By kind: whether the tree keeps it. Tokens are kept only if the spec mentions them.
    pub kept: Vec<bool>,
}

fn token(word: &str) -> Option<&str> {
    word.strip_prefix('\'')?.strip_suffix('\'')
}

impl Vocabulary<'_> {
    fn known(&self, id: u16, what: &str, name: &str) -> Result<u16, String> {
        match id {
            0 if self.strict => Err(format!("the grammar has no {what} `{name}`")),
            0 => Ok(ABSENT),
            id => Ok(id),
        }
    }

    /// A node kind or, between single quotes, a token.
    pub fn kind(&mut self, name: &str) -> Result<u16, String> {
        let Some(token) = token(name) else {
            return self.known(self.grammar.id_for_node_kind(name, true), "node kind", name);
        };
        let kind = self.known(self.grammar.id_for_node_kind(token, false), "token", token)?;
        if let Some(kept) = self.kept.get_mut(usize::from(kind)) {
            *kept = true;
        }
        Ok(kind)
    }

    fn step(&mut self, word: &str) -> Result<Step, String> {
        if token(word).is_some() {
            return Ok(Step {
                axis: Axis::Children,
                kinds: SmallVec::from([self.kind(word)?]),
                excludes_kinds: false,
                texts: Vec::new(),
                excludes_texts: false,
            });
        }
        let (word, texts) = word.split_once('=').unwrap_or((word, ""));
        let (word, excludes_texts) = word
            .strip_suffix('!')
            .map_or((word, false), |word| (word, true));
        let (axis, kinds) = word.split_once('#').unwrap_or((word, ""));
        let (kinds, excludes_kinds) = kinds
            .strip_prefix('!')
            .map_or((kinds, false), |kinds| (kinds, true));
        let axis = match axis {
            "." => Axis::Itself,
            ".." => Axis::Parent,
            "<" => Axis::Previous,
            "<<" => Axis::RunBefore,
            ">" => Axis::Next,
            ">>" => Axis::Later,
            "**" => Axis::Subtree,
            "" | "*" => Axis::NamedChildren,
            "-1" => Axis::Last,
            other => match other.parse() {
                Ok(index) => Axis::Nth(index),
                Err(_) => {
                    let field = self.grammar.field_id_for_name(other).map_or(0, u16::from);
                    Axis::Field(self.known(field, "field", other)?)
                }
            },
        };
        let kinds = kinds.split_terminator(',').map(|kind| self.kind(kind));
        Ok(Step {
            axis,
            kinds: kinds.collect::<Result<_, _>>()?,
            excludes_kinds,
            texts: texts.split_terminator(',').map(Text::new).collect(),
            excludes_texts,
        })
    }

    pub fn selector(&mut self, text: &str) -> Result<Selector, String> {
        let mut path = |path: &str| {
            path.split_whitespace()
                .map(|word| self.step(word))
                .collect()
        };
        let unites = text.contains(" + ");
        let paths = text
            .split(if unites { " + " } else { " | " })
            .map(&mut path);
        Ok(Selector {
            paths: paths.collect::<Result<_, _>>()?,
            unites,
        })
    }
}

impl Selector {
    pub fn is_given(&self) -> bool {
        !self.paths.is_empty()
    }

    #[inline]
    pub fn first(&self, tree: &SyntaxTree, node: NodeId) -> Option<NodeId> {
        let mut first = None;
        for path in &self.paths {
            let stop = &mut |found| {
                first = Some(found);
                true
            };
            if follow(path, tree, node, stop) {
                break;
            }
        }
        first
    }

    pub fn all(&self, tree: &SyntaxTree, node: NodeId) -> Nodes {
        let mut all = Nodes::new();
        for path in &self.paths {
            follow(path, tree, node, &mut |found| {
                all.push(found);
                false
            });
            if !self.unites && !all.is_empty() {
                break;
            }
        }
        all
    }

    pub fn matches(&self, tree: &SyntaxTree, node: NodeId) -> bool {
        self.first(tree, node).is_some()
    }
}

fn following(tree: &SyntaxTree, node: NodeId) -> Option<NodeId> {
    Some(tree[node].after).filter(|&after| after < tree[tree[node].parent].after)
}

/// Gives `found` each node at the end of the path, until it returns true.
fn follow(
    path: &[Step],
    tree: &SyntaxTree,
    node: NodeId,
    found: &mut impl FnMut(NodeId) -> bool,
) -> bool {
    let [step, rest @ ..] = path else {
        return found(node);
    };
    let mut next = |node: NodeId| {
        step.admits(tree, node)
            && if rest.is_empty() {
                found(node)
            } else {
                follow(rest, tree, node, found)
            }
    };
    let named = |node| tree.named_children(node);
    match step.axis {
        Axis::Itself => next(node),
        Axis::Parent => tree.parent(node).is_some_and(next),
        Axis::Previous => tree.previous(node).is_some_and(next),
        Axis::RunBefore => std::iter::successors(tree.previous(node), |&node| tree.previous(node))
            .take_while(|&before| step.admits(tree, before))
            .any(next),
        Axis::Next => following(tree, node).is_some_and(next),
        Axis::Later => std::iter::successors(following(tree, node), |&node| following(tree, node))
            .any(|later| tree[later].named && next(later)),
        Axis::Subtree => (node..tree[node].after).any(next),
        Axis::Field(field) => tree
            .children(node)
            .any(|child| tree[child].field == field && next(child)),
        Axis::Children => tree.children(node).any(next),
        Axis::NamedChildren => named(node).any(next),
        Axis::Nth(index) => named(node).nth(index).is_some_and(next),
        Axis::Last => named(node).last().is_some_and(next),
    }
}
