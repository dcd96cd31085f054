//! Coverage that the device's log cannot give: AndroLog's total, and JaCoCo's reports.

pub mod androlog;
pub mod jacoco;
