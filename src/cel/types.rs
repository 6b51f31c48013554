//! CEL's types, as the checker infers them and as signatures declare them.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Dyn,
    /// The type of a claim. Like `dyn`, but macros and `format` refuse it.
    Any,
    /// The type of an expression that has been reported already.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List,
    Map,
    Optional,
    Type,
    Object(Class),
    /// Not inferred yet; in a signature, a type parameter.
    Variable(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Claims,
    /// What `type()` calls an optional in Kubernetes 1.30.
    EarlyOptional,
    User,
    Url,
    Ip,
    Cidr,
    Quantity,
    Semver,
    NamedFormat,
    Authorizer,
    PathCheck,
    GroupCheck,
    ResourceCheck,
    Decision,
}

impl Kind {
    /// The name that CEL's `type()` gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dyn | Self::Variable(_) => "dyn",
            Self::Any => "google.protobuf.Any",
            Self::Error => "error",
            Self::Null => "null_type",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "google.protobuf.Duration",
            Self::Timestamp => "google.protobuf.Timestamp",
            Self::List => "list",
            Self::Map => "map",
            Self::Optional => "optional_type",
            Self::Type => "type",
            Self::Object(Class::Claims) => "kubernetes.claims",
            Self::Object(Class::EarlyOptional) => "optional",
            Self::Object(Class::User) => "kubernetes.UserInfo",
            Self::Object(Class::Url) => "kubernetes.URL",
            Self::Object(Class::Ip) => "net.IP",
            Self::Object(Class::Cidr) => "net.CIDR",
            Self::Object(Class::Quantity) => "kubernetes.Quantity",
            Self::Object(Class::Semver) => "kubernetes.Semver",
            Self::Object(Class::NamedFormat) => "kubernetes.NamedFormat",
            Self::Object(Class::Authorizer) => "kubernetes.authorization.Authorizer",
            Self::Object(Class::PathCheck) => "kubernetes.authorization.PathCheck",
            Self::Object(Class::GroupCheck) => "kubernetes.authorization.GroupCheck",
            Self::Object(Class::ResourceCheck) => "kubernetes.authorization.ResourceCheck",
            Self::Object(Class::Decision) => "kubernetes.authorization.Decision",
        }
    }

    /// The name that compile errors give it.
    pub fn short_name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Null => "null",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            _ => self.name(),
        }
    }

    /// `a string`, `an int`
    pub fn with_article(self) -> String {
        match self {
            Self::Null | Self::Bytes => self.short_name().to_owned(),
            Self::Optional => "an optional".to_owned(),
            Self::Int => "an int".to_owned(),
            Self::Dyn | Self::Any => "of unknown type".to_owned(),
            _ => format!("a {}", self.short_name()),
        }
    }

    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::Dyn | Self::Any)
    }

    /// Whether a value of any type may turn out to stand here.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Dyn | Self::Any | Self::Variable(_))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type {
    pub kind: Kind,
    pub parameters: Vec<Type>,
}

impl Type {
    pub fn of(kind: Kind, parameters: impl Into<Vec<Type>>) -> Self {
        Self { kind, parameters: parameters.into() }
    }

    pub fn parameter(&self, index: usize) -> Type {
        self.parameters.get(index).cloned().unwrap_or_default()
    }

    pub fn size(&self) -> usize {
        1 + self.parameters.iter().map(Self::size).sum::<usize>()
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self::of(kind, [])
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.kind.short_name())?;
        if self.parameters.is_empty() { Ok(()) } else { write!(f, "({})", comma_separated(&self.parameters)) }
    }
}

pub fn comma_separated(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

/// A type in a signature: constant data, so that the libraries cost nothing at start-up.
#[derive(Clone, Copy, Debug)]
pub struct Shape(pub Kind, pub &'static [Shape]);

impl Shape {
    /// As a type, with its type parameters numbered from `first_variable`.
    pub fn instantiate(self, first_variable: u32) -> Type {
        let kind = if let Kind::Variable(index) = self.0 { Kind::Variable(first_variable + index) } else { self.0 };
        Type { kind, parameters: self.1.iter().map(|shape| shape.instantiate(first_variable)).collect() }
    }
}

pub mod shapes {
    use super::{Class, Kind, Shape};

    pub const A: Shape = Shape(Kind::Variable(0), &[]);
    pub const B: Shape = Shape(Kind::Variable(1), &[]);
    pub const DYN: Shape = Shape(Kind::Dyn, &[]);
    pub const BOOL: Shape = Shape(Kind::Bool, &[]);
    pub const INT: Shape = Shape(Kind::Int, &[]);
    pub const UINT: Shape = Shape(Kind::Uint, &[]);
    pub const DOUBLE: Shape = Shape(Kind::Double, &[]);
    pub const STRING: Shape = Shape(Kind::String, &[]);
    pub const BYTES: Shape = Shape(Kind::Bytes, &[]);
    pub const DURATION: Shape = Shape(Kind::Duration, &[]);
    pub const TIMESTAMP: Shape = Shape(Kind::Timestamp, &[]);
    pub const LIST_A: Shape = list(&[A]);
    pub const LIST_DYN: Shape = list(&[DYN]);
    pub const STRINGS: Shape = list(&[STRING]);
    pub const MAP_AB: Shape = Shape(Kind::Map, &[A, B]);
    pub const STRING_LISTS: Shape = Shape(Kind::Map, &[STRING, STRINGS]);
    pub const OPTIONAL_A: Shape = optional(&[A]);

    pub const fn list(element: &'static [Shape; 1]) -> Shape {
        Shape(Kind::List, element)
    }

    pub const fn optional(content: &'static [Shape; 1]) -> Shape {
        Shape(Kind::Optional, content)
    }

    pub const fn object(class: Class) -> Shape {
        Shape(Kind::Object(class), &[])
    }
}
