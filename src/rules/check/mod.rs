//! Semantic analysis: resolves names, checks types and evaluates constants, to build the model.

mod call;
mod declaration;
mod expression;
mod scope;
mod statement;

use scope::Checker;

use super::config::{Config, MoveConfig};
use super::model::{Model, Rule, TypedExpr};
use super::syntax::{self, NamePart, parse, template};
use super::value::Type;
use crate::Invalid;

pub(super) fn check(config: &Config) -> Result<Model, Invalid> {
    let mut checker = Checker::new();
    let state = each_of("state", &config.state, |text| parse(text, syntax::declaration))?;
    if state.is_empty() {
        let error = Invalid::new("a puzzle needs a variable").field("state");
        return Err(error.hint("such as \"x: 0..=9 = 0\""));
    }
    // The givens may use the names that the variables' sets introduce.
    each_of("state", &state, |declaration| checker.introduce_sets(declaration))?;
    each_of("given", &config.given, |text| checker.given(&parse(text, syntax::declaration)?))?;
    each_of("state", &state, |declaration| checker.variable(declaration))?;

    let rules = config.moves.iter().enumerate().map(|(index, rule)| checker.rule(index, rule));
    let rules = rules.collect::<Result<_, _>>()?;
    let goal = checker.field("goal", &config.goal, &Type::Bool)?;
    let mut optional = |field, text: &Option<String>, wanted| {
        text.as_ref().map(|text| checker.field(field, text, wanted)).transpose()
    };
    let always = optional("always", &config.always, &Type::Bool)?;
    let heuristic = optional("heuristic", &config.heuristic, &Type::Number)?;
    let (symbols, is_admissible) = (checker.symbols, config.admissible);
    Ok(Model { symbols, rules, goal, always, heuristic, is_admissible, derive: config.derive })
}

/// Applies `work` to each item of the list in `field`, and points an error at its item.
fn each_of<'a, T, U>(
    field: &str,
    items: &'a [T],
    mut work: impl FnMut(&'a T) -> Result<U, Invalid>,
) -> Result<Vec<U>, Invalid> {
    let locate = |index| move |error: Invalid| error.field(field).item(index);
    items.iter().enumerate().map(|(index, item)| work(item).map_err(locate(index))).collect()
}

impl Checker {
    fn formula(&mut self, text: &str, wanted: &Type) -> Result<TypedExpr, Invalid> {
        self.check_as(&parse(text, syntax::expression)?, wanted)
    }

    fn field(&mut self, field: &str, text: &str, wanted: &Type) -> Result<TypedExpr, Invalid> {
        self.formula(text, wanted).map_err(|error| error.field(field))
    }

    fn rule(&mut self, index: usize, rule: &MoveConfig) -> Result<Rule, Invalid> {
        let locate = |field| move |error: Invalid| error.field("moves").item(index).field(field);
        let each = rule.each.as_ref().map(|text| self.bind_all(&parse(text, syntax::binders)?));
        let each = each.transpose().map_err(locate("each"))?.unwrap_or_default();
        let name = self.move_name(&rule.name).map_err(locate("name"))?;
        let when = self.formula(rule.when.as_deref().unwrap_or("true"), &Type::Bool);
        let when = when.map_err(locate("when"))?;
        let then = parse(&rule.then, syntax::statements).and_then(|then| self.block(&then));
        let then = then.map_err(locate("then"))?;
        let cost = self.formula(rule.cost.as_deref().unwrap_or("1"), &Type::Number);
        let cost = cost.map_err(locate("cost"))?;
        self.locals.clear();
        Ok(Rule { name, each, when, then, cost })
    }

    fn move_name(&mut self, text: &str) -> Result<Vec<NamePart<(TypedExpr, Type)>>, Invalid> {
        let parts = template(text)?.into_iter().map(|part| match part {
            NamePart::Text(text) => Ok(NamePart::Text(text)),
            NamePart::Placeholder(expr) => self.expression(&expr).map(NamePart::Placeholder),
        });
        parts.collect()
    }
}
