//! Whether a control is an MSE, and how far it reaches.

use serde_json::Value;

use super::{Question, describe, sentence};
use crate::model::{Assessment, MseId, Scope};
use crate::reason::View;
use crate::reason::llm::batch::Batch;
use crate::reason::llm::schema::Schema;

pub fn batch(view: View, mses: &[MseId]) -> Batch {
    let item = |mse: &MseId| {
        let mut item = describe::mse(view, *mse);
        item["survives_leaving"] = view.insight.values.persists(*mse).into();
        item
    };
    let scope = Schema::one_of(Scope::ALL.iter().map(|scope| scope.name()));
    let fields = vec![("reason", Schema::Text), ("valid", Schema::Flag), ("scope", scope)];
    Batch::new(Question::Assess, mses.iter().map(item).collect(), fields)
}

/// What the device has shown outranks the model.
pub fn read(view: View, offline: &Assessment, answer: &Value) -> Assessment {
    let (mse, reason) = (offline.mse, sentence(&answer["reason"]));
    let scope = Scope::ALL.iter().copied().find(|scope| answer["scope"] == scope.name()).unwrap_or(offline.scope);
    let valid = answer["valid"] == true;
    let persists = view.insight.values.persists(mse);
    if valid && scope != Scope::IntraPage && offline.scope == Scope::IntraPage && persists == Some(false) {
        let reason = format!("The model takes it for {scope}, but its value is lost on leaving. It said: {reason}");
        return Assessment { reason, ..offline.clone() };
    }
    if !valid && offline.valid && persists == Some(true) {
        let reason =
            format!("The model takes it for no MSE, but its value survives leaving the page. It said: {reason}");
        return Assessment { reason, ..offline.clone() };
    }
    Assessment { mse, valid, scope, reason }
}
