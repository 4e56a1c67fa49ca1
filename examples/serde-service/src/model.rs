//! The service's types. They know nothing of avroc, and did not change.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    pub order_id: i64,
    pub status: Status,
    pub payment: Payment,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    New,
    Paid,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub enum Payment {
    Card { last4: String },
    Invoice { days: i32 },
}
