//! The vocabulary of generated apps.

/// A section is about one area and one thing: "Warehouse invoice".
pub const AREAS: &str = "Warehouse Fleet Studio Clinic Campus Retail Harbour Garden Kitchen Office Workshop Field Partner \
    Customer Supplier Regional Seasonal Internal Export Import Training Safety Energy Travel Event Library Museum Hotel \
    Factory Laboratory Marketing Legal Research Volunteer Wholesale Airport Farm Theatre Stadium Depot";
pub const THINGS: &str = "invoice shipment booking contract inspection shift budget ticket survey asset permit route quote \
    project lead audit claim course delivery document expense incident licence meeting milestone proposal rental repair \
    request review sample schedule task timesheet visit voucher warranty campaign checklist forecast";

pub const MONTHS: [&str; 6] = ["January", "March", "May", "July", "September", "November"];

pub const FEATURES: [&str; 20] = [
    "timeline",
    "digest",
    "heat map",
    "scorecard",
    "ledger",
    "snapshot",
    "breakdown",
    "outlook",
    "logbook",
    "ranking",
    "trend",
    "calendar",
    "matrix",
    "briefing",
    "register",
    "tracker",
    "rollup",
    "chart",
    "index",
    "worksheet",
];

/// Switches whose labels name no feature.
pub const MODES: [&str; 12] = [
    "Expert mode",
    "Beta channel",
    "Manager tools",
    "Extended layout",
    "Early previews",
    "Compatibility mode",
    "Hardware acceleration",
    "Background prefetch",
    "Strict validation",
    "Low memory mode",
    "New engine",
    "Parallel loading",
];

pub const DECOY_SWITCHES: [&str; 10] = [
    "Vibrate on change",
    "Play a sound",
    "Confirm before leaving",
    "Sync on Wi-Fi only",
    "Weekly reminder",
    "Keep the screen on",
    "Badge on the app icon",
    "Usage statistics",
    "Quiet at weekends",
    "Remember filters",
];

pub const DECOY_CHOICES: [(&str, [&str; 3]); 3] = [
    ("Sync interval", ["Hourly", "Daily", "Manual"]),
    ("Keep drafts for", ["A week", "A month", "A year"]),
    ("Alert tone", ["Chime", "Bell", "Silent"]),
];

pub fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}
