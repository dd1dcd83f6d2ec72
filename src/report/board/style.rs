//! How each arm's marbles look. A name, a letter and a sign tell them apart where colour cannot.

use crate::game::MAX_ARMS;

pub(crate) struct Style {
    /// Its first letter stands for a marble in a terminal.
    pub name: &'static str,
    /// From the palette of Okabe and Ito, which is safe for colour-blind readers.
    pub colour: &'static str,
    /// One that shows on the colour.
    pub ink: &'static str,
    /// An SVG path, within 10 pixels of 0.
    pub sign: &'static str,
    /// The terminal's codes for both colours.
    pub ansi: &'static str,
}

pub(crate) const STYLES: [Style; MAX_ARMS] = [
    Style {
        name: "blue",
        colour: "#0072b2",
        ink: "#fff",
        sign: "M-7-7h14v14h-14Z",
        ansi: "1;97;44",
    },
    Style {
        name: "yellow",
        colour: "#f0e442",
        ink: "#000",
        sign: "M-9-6h18l-9 16Z",
        ansi: "30;103",
    },
    Style {
        name: "green",
        colour: "#009e73",
        ink: "#fff",
        sign: "M0-10l10 10-10 10-10-10Z",
        ansi: "30;42",
    },
    Style { name: "red", colour: "#d55e00", ink: "#fff", sign: "M-9 6h18l-9-16Z", ansi: "1;97;41" },
    Style {
        name: "charcoal",
        colour: "#303030",
        ink: "#fff",
        sign: "M-10-3h20v6h-20Z",
        ansi: "1;97;100",
    },
    Style {
        name: "pink",
        colour: "#e9a3c9",
        ink: "#000",
        sign: "M-3-10h6v7h7v6h-7v7h-6v-7h-7v-6h7Z",
        ansi: "30;105",
    },
];

impl Style {
    pub fn letter(&self) -> char {
        char::from(self.name.as_bytes()[0].to_ascii_uppercase())
    }
}
