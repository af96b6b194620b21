//! What a kind of syntax node means, as the rules of a `syntax.toml` say it.

use super::selector::Selector;
use crate::facts::{Access, DefFlags, DefKind, ImportKind, Literal, Unary};
use serde::Deserialize;

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// Holds nothing of interest.
    Skip,
    /// Has no meaning of its own; its children have.
    Walk,
    /// Drops some nodes, such as labels, and then applies a rule.
    Skipping(Selector, Box<Rule>),
    Name,
    /// A name that calls a function, unless it is a local.
    BareCall,
    /// A qualified name that the grammar does not take apart.
    Path,
    /// Code that the grammar leaves as a run of tokens, in which only calls are read.
    Tokens,
    /// `this` or `super` as a callee.
    Constructor {
        of_base: bool,
    },
    This,
    Super,
    Builtin,
    /// A value of a library type that the code does not spell, as `A.class` is a `Class<A>`.
    Implied {
        name: String,
        arguments: Selector,
    },
    Text,
    Literal(Literal),
    Member {
        object: Selector,
        name: Selector,
        access: Access,
        sites: MemberSites,
    },
    Tag {
        name: Selector,
    },
    Call(Box<Call>),
    /// Makes an object of a type, or in a field, from a list in parentheses or braces.
    Construct {
        ty: Selector,
        field: Selector,
        list: Selector,
        then: Option<Unary>,
    },
    Send {
        receiver: Selector,
        words: Selector,
        arguments: Selector,
    },
    Instance {
        base: Selector,
        arguments: Selector,
    },
    Index {
        object: Selector,
        index: Selector,
    },
    Same {
        of: Selector,
    },
    Unary {
        op: Unary,
        of: Selector,
    },
    Either {
        left: Selector,
        right: Selector,
    },
    Map {
        key: Selector,
        value: Selector,
    },
    Tuple {
        of: Selector,
    },
    /// A type that a pattern without a name refines.
    Type {
        ty: Selector,
        pattern: Selector,
    },
    Cast {
        ty: Selector,
        value: Selector,
    },
    Aggregate {
        items: Selector,
    },
    Entry {
        key: Selector,
        value: Selector,
    },
    Assign {
        target: Selector,
        value: Selector,
        /// A member as the target may have a setter.
        sets: bool,
    },
    /// An assignment that may give the object at hand a new field.
    SetField {
        target: Selector,
        ty: Selector,
        value: Selector,
    },
    Return {
        value: Selector,
    },
    Parameters,
    /// A function type or, with a body, a lambda.
    Function(Box<Lambda>),
    Scope(Box<Scope>),
    Import(Box<Import>),
    /// An attribute or decorator, which is read with its definition.
    Note {
        key: Selector,
        value: Selector,
    },
    Variable(Box<Variable>),
    Define(Box<Define>),
}

impl Rule {
    /// The rule itself, whatever it skips first.
    pub fn unwrapped(&self) -> &Self {
        match self {
            Self::Skipping(_, rule) => rule,
            rule => rule,
        }
    }
}

/// Which mentions of a member are worth a site.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MemberSites {
    Calls,
    /// Those that are called or passed on, or follow a name or a scope.
    Likely,
    Every,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// The callee is a member of this.
    pub receiver: Selector,
    pub callee: Selector,
    pub generics: Selector,
    pub arguments: Selector,
    pub then: Option<Unary>,
    /// No local hides a function of its name.
    pub ignores_locals: bool,
    /// The arguments go to a constructor of the first type argument.
    pub constructs: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub generics: Generics,
    pub flags: DefFlags,
    /// Read before the rest, as the loops of a comprehension are.
    pub first: Selector,
    /// The value that the patterns inside take apart.
    pub subject: Selector,
    /// The last expression, which is the value of the whole.
    pub value: Selector,
    /// Its variables are locals, even outside a function.
    pub local: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub kind: ImportKind,
    /// Continues the path of the import around it.
    pub path: Selector,
    pub item: Word,
    pub alias: Word,
    /// Each is the name of an item, or has an import rule of its own.
    pub items: Selector,
    /// The node is ordinary code as well.
    pub walks: bool,
}

/// The text of a selected node or, between double quotes, a text of the spec's.
#[derive(Clone, Debug)]
pub(crate) enum Word {
    At(Selector),
    Fixed(String),
}

/// Which neighbouring definitions are clauses of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Clauses {
    SameName,
    SameArity,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Generics {
    pub names: Selector,
    /// From each name to its bound or default.
    pub bound: Selector,
}

#[derive(Clone, Debug)]
pub(crate) struct Lambda {
    /// Read before the parameters, as captures are.
    pub first: Selector,
    pub generics: Generics,
    pub parameters: Selector,
    pub result: Selector,
    pub body: Selector,
}

/// Binds names to types or values: a local inside a body, else a definition.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub kind: VariableKind,
    pub names: Selector,
    pub ty: Selector,
    pub value: Selector,
    /// Applied to the value, as a loop takes its elements.
    pub each: Option<Unary>,
    pub flags: DefFlags,
    /// The names live only inside this node.
    pub scope: bool,
    /// Read before the value, inside that scope.
    pub first: Selector,
    /// Without a type or a value, it repeats those of the one before.
    pub repeats: bool,
    /// Its names are locals, even outside a function.
    pub local: bool,
    /// Only the first of a scope's assignments to a name defines it.
    pub once: bool,
    /// Its value is the subject of the scope around it.
    pub matches: bool,
    /// The name under which a parameter is a field of its type as well.
    pub field: Selector,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VariableKind {
    #[default]
    Variable,
    Constant,
    Field,
    Parameter,
    Alias,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Define {
    pub kind: DefKind,
    pub name: Selector,
    /// The name runs on up to this node, as that of an operator does.
    pub name_until: Selector,
    /// The words of a selector, in place of a name.
    pub words: Selector,
    pub generics: Generics,
    pub receiver: Selector,
    pub parameters: Selector,
    pub ty: Selector,
    pub bases: Selector,
    pub body: Selector,
    pub flags: DefFlags,
    /// Holds the rest of the file, as a package clause does.
    pub rest: bool,
    /// Ends an earlier definition that held the rest of the file.
    pub replaces: bool,
    /// A body that is an expression, and so the result.
    pub value: Selector,
    /// The parameter that stands for the object at hand.
    pub this: Selector,
    /// Read after the parameters and before the body.
    pub first: Selector,
    pub clauses: Option<Clauses>,
    /// Its name outlives the block that defines it.
    pub global: bool,
}

/// One layer of a declarator or of a destructuring pattern.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub inner: Selector,
    pub wrap: Option<Unary>,
    /// Makes a reference one to a temporary.
    pub temporary: Selector,
    /// Makes the type a function's result.
    pub parameters: Selector,
    pub qualifier: Selector,
    pub value: Selector,
    /// The argument list of a constructor.
    pub arguments: Selector,
    /// The arguments that a specialization is for.
    pub specializes: Selector,
    /// Patterns that each take one piece of the value.
    pub pieces: Selector,
    /// As a piece, it takes the member of this name.
    pub key: Selector,
    /// The text before `inner` is the name, as in a conversion operator.
    pub spells_name: bool,
    pub flags: DefFlags,
}
