//! ASCII stand-ins for the workbench's signs, one cell for one cell.

/// Letters, and signs that only an app would use, have none.
pub fn ascii(sign: char) -> Option<char> {
    Some(match sign {
        '─' | '╴' | '╶' | '–' | '—' | '−' => '-',
        '━' | '═' => '=',
        '│' | '┃' | '║' | '╵' | '╷' => '|',
        '┄' | '┈' | '╌' | '┅' | '…' | '⋯' => '~',
        '┊' | '┆' | '╎' | '⋮' => ':',
        '╱' => '/',
        '╲' => '\\',
        // Corners and junctions.
        '\u{2500}'..='\u{257f}' => '+',

        // Bars and shades, lightest first.
        '▁' => '_',
        '▂' | '░' | '·' => '.',
        '▃' | '▒' => ':',
        '▄' => '-',
        '▅' | '▓' => '=',
        '▆' => '+',
        '▇' => '*',
        '\u{2580}'..='\u{259f}' => '#',

        '▸' | '▶' | '→' | '›' | '»' | '⇒' => '>',
        '◂' | '◀' | '←' | '‹' | '«' => '<',
        '▴' | '▲' | '↑' => '^',
        '▾' | '▼' | '↓' => 'v',
        '▹' => ')',
        '⏵' => 'P',
        '↪' => 'J',
        '●' => '@',
        '○' => 'o',
        '◐' => '%',
        '◎' => 'O',
        '◈' => '$',
        '◆' => '&',
        '★' | '•' => '*',
        '✎' => 'e',
        '✓' => 'y',
        '✗' => 'X',
        '×' => 'x',
        '⊘' => '/',
        '☐' => '_',
        '☑' => 'Y',
        '◷' => 't',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{2190}'..='\u{21ff}' | '\u{25a0}'..='\u{25fc}' => '?',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::ascii;

    #[test]
    fn marks_stay_distinct() {
        for marks in ["●○◐◎◈◆★✎✓✗⊘☐☑◷⏵↪▸▹◂▴▾┄┊│─━", "▁▂▃▄▅▆▇█", "░▒▓█"]
        {
            let stand_ins: BTreeSet<char> = marks.chars().filter_map(ascii).collect();
            assert_eq!(stand_ins.len(), marks.chars().count(), "{marks}");
        }
    }

    #[test]
    fn letters_are_left_alone() {
        assert_eq!("aöß设置שלום€👍".chars().find_map(ascii), None);
    }
}
