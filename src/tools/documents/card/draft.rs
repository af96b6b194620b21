//! Applies requests to a plan in memory.

use std::collections::BTreeMap;

use serde_json::Value;

use super::request::Request;
use crate::documents::{Card, Fields, Patch, Plan, handle};
use crate::error::{Error, Result};

/// The cards of a plan with the changes of one call laid over them.
pub(super) struct Draft<'a> {
    pub plan: &'a Plan,
    /// `None` for a card that is deleted.
    pub changed: BTreeMap<String, Option<Card>>,
}

impl Draft<'_> {
    fn get(&self, handle: &str) -> Option<&Card> {
        self.changed
            .get(handle)
            .map_or_else(|| self.plan.get(handle), Option::as_ref)
    }

    fn existing(&self, handle: &str) -> Result<&Card> {
        self.get(handle).ok_or_else(|| {
            let remedy = format!(
                "create it, or name another, such as {}",
                self.plan.nearest(handle).join(" ")
            );
            Error::refusal("CARD", "no such card", remedy).about(handle)
        })
    }

    fn patch(&mut self, handle: &str, patch: &Patch) -> Result<()> {
        let card = self.existing(handle)?;
        let card = Card::parse(&card.path, &patch.apply(card)?);
        self.changed.insert(handle.to_owned(), Some(card));
        Ok(())
    }

    fn set_connections(&mut self, handle: &str, listed: Vec<Value>) -> Result<()> {
        self.patch(
            handle,
            &Patch {
                fields: connections(listed),
                body: None,
            },
        )
    }

    fn names(&self, from: &str, to: &str) -> bool {
        self.get(from)
            .is_some_and(|card| card.links.iter().any(|link| link.handle == to))
    }

    pub fn apply(
        &mut self,
        op: &str,
        Request {
            handle,
            others,
            mut patch,
        }: Request,
    ) -> Result<()> {
        if op == "create" {
            if let Some(card) = self.get(&handle) {
                return Err(Error::refusal(
                    "CARD",
                    format!("{} exists", card.path),
                    "change it with op=update",
                )
                .about(handle));
            }
            self.changed.insert(
                handle.clone(),
                Some(Card::parse(&handle::path_of(&handle), "---\n---\n")),
            );
        }
        self.existing(&handle)?;
        if ["create", "update"].contains(&op) {
            patch.fields.extend(
                others
                    .into_iter()
                    .flat_map(|others| connections(others.into_iter().map(Value::from).collect())),
            );
            return self.patch(&handle, &patch);
        }
        if !patch.fields.is_empty() || patch.body.is_some() {
            return Err(Error::argument(
                "op",
                format!("op={op} takes no content"),
                "change that with op=update",
            ));
        }
        if op == "delete" {
            self.changed.insert(handle, None);
            return Ok(());
        }
        let others = others.filter(|others| !others.is_empty()).ok_or_else(|| {
            Error::argument(
                "to",
                "this argument is missing",
                "give the other cards' handles",
            )
        })?;
        others.iter().try_for_each(|other| {
            if op == "connect" {
                self.connect(&handle, other)
            } else {
                self.disconnect(&handle, other)
            }
        })
    }

    /// Does nothing if the two are connected in any way already.
    fn connect(&mut self, from: &str, to: &str) -> Result<()> {
        if self.existing(to)?.handle == from {
            return Err(Error::argument(
                "to",
                "a card cannot be connected to itself",
                "name another card",
            ));
        }
        if self.names(from, to) || self.names(to, from) {
            return Ok(());
        }
        self.set_connections(
            from,
            [self.existing(from)?.listed_connections(), vec![to.into()]].concat(),
        )
    }

    fn disconnect(&mut self, one: &str, other: &str) -> Result<()> {
        for (from, to) in [(one, other), (other, one)] {
            let listed = self
                .get(from)
                .map(Card::listed_connections)
                .unwrap_or_default();
            if listed.contains(&to.into()) {
                self.set_connections(
                    from,
                    listed.into_iter().filter(|entry| entry != to).collect(),
                )?;
            }
        }
        Ok(())
    }
}

/// A patch that sets `connections`, or deletes the key for an empty list.
fn connections(listed: Vec<Value>) -> Fields {
    Fields::from_iter([(
        "connections".to_owned(),
        Some(listed).filter(|listed| !listed.is_empty()).into(),
    )])
}
